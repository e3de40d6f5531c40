import random

import pytest

from mvlr_engine.preparation.edits import RenameLevels, SetCell
from mvlr_engine.reading import ImportSettings, load_text
from mvlr_engine.reading.settings import codes_key
from tests.engine.reading.cells import cells

ORDERS = [
    ("1_10", "2_1", "3_2"),
    ("-2", "9", "10.5", "1e3"),
    ("10", "9", "inf"),
    ("B", "a", "b10", "b9", "é"),
]


def column_of(labels):
    text = "g\tx\n" + "".join(f"{label}\t1\n" for label in labels)
    return load_text(text, ImportSettings(header_row=1, keep=("codes:g",))).data


@pytest.mark.parametrize("order", ORDERS)
def test_reading_and_editing_order_levels_alike(order):
    labels = list(reversed(order * 2))
    data = column_of(labels)
    corrected = SetCell("g", 0, order[0]).apply(data)
    assert data["g"].levels == corrected["g"].levels == order
    assert cells(corrected["g"]) == [order[0], *labels[1:]]


def test_renaming_the_only_word_puts_the_numbers_in_order():
    data = RenameLevels("g", (("two", "2"),)).apply(column_of(["10", "two", "", "9"]))
    assert data["g"].levels == ("2", "9", "10")
    assert cells(data["g"]) == ["10", "2", None, "9"]


@pytest.mark.parametrize("seed", range(20))
def test_corrections_leave_the_levels_as_a_fresh_reading_would(opened, seed):
    def fresh(texts):
        return opened("id,y\n" + "".join(f"{cell},1.5\n" for cell in texts), keep=(codes_key("id"),)).data

    rng = random.Random(seed)
    labels = ["9", "10", "010", "-2", "1.5", "100", "7", *rng.choice([["x"], ["B", "a", "é", "b10", "b9"]])]
    texts = rng.choices(labels, k=6)
    data = fresh(texts)
    for _ in range(8):
        texts[row := rng.randrange(6)] = rng.choice(labels)
        data, expected = SetCell("id", row, texts[row]).apply(data), fresh(texts)["id"]
        assert (data["id"].levels, data["id"].values.tolist()) == (expected.levels, expected.values.tolist())
