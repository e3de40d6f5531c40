"""Random synthetic tables, written by other libraries and read back exactly; and files that are broken at random."""

import csv
import io
import random
from datetime import date, timedelta

import pandas as pd
import pyreadstat
import pytest

from mvlr_engine.reading import load_text, read
from mvlr_engine.support.notes import Refusal
from tests.engine.reading.cells import table

WORDS = ["North", "Süd", "New York", 'a 3" pipe', "one, two", "p;q", "None", "it's", "Average", "x|y"]


def random_table(rng):
    """The first row settles the decimal mark and the date order, as a file with no note about them must."""
    rows = rng.choice([2, 5, 30, 300])
    makers = {
        "exact": (0.25, lambda: rng.gauss(0, 1) * 10 ** rng.randint(-12, 12)),
        "money": (0.25, lambda: round(rng.uniform(-5000, 5000), rng.randint(1, 3))),
        "count": (7, lambda: rng.randint(-50, 1700)),
        "group": ("North", lambda: rng.choice(WORDS)),
        "day": (date(2020, 1, 31), lambda: date(2020, 1, 1) + timedelta(rng.randrange(2000))),
    }
    kinds = ["money", *rng.choices(list(makers), k=rng.randint(1, 6))]
    gaps = rng.choice([0, 0.1])
    columns = [
        (f"{kind} {place}", [makers[kind][0]] + [makers[kind][1]() for _ in range(rows - 1)])
        for place, kind in enumerate(kinds)
    ]
    for _, values in columns[1:]:
        values[1:] = [None if rng.random() < gaps else value for value in values[1:]]
    rng.shuffle(columns)
    return dict(columns)


def as_read(columns):
    return {name: [str(cell) if isinstance(cell, date) else cell for cell in cells] for name, cells in columns.items()}


def random_text(columns, rng):
    delimiter, mark = rng.choice(",;\t|"), rng.choice(".,")
    date_form = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
    grouping, marker = rng.choice(["", "", ","]), rng.choice(["", "n/a", "#N/A"])

    def written(cell):
        if isinstance(cell, int | float):
            return format(cell, grouping).translate(str.maketrans(".,", ",." if mark == "," else ".,"))
        return cell.strftime(date_form) if isinstance(cell, date) else marker if cell is None else cell

    file = io.StringIO(newline="")
    quoting, line_end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    trailing = rng.choice([[], [], [""]])
    writer.writerows(rng.choice([[], [["A synthetic trial"], []]]))
    writer.writerow([*columns, *trailing])
    writer.writerows([*map(written, row), *trailing] for row in zip(*columns.values(), strict=True))
    writer.writerows(rng.choice([[], [[], ["Source: a random generator"]]]))
    return file.getvalue()


@pytest.mark.parametrize("seed", range(150))
def test_text_in_any_dialect(opened, small_blocks, seed):
    rng = random.Random(seed)
    columns = random_table(rng)
    content = random_text(columns, rng).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    assert table(opened(content).data) == as_read(columns)


def random_top(names, rng):
    """A preamble, the names, and rows about the columns, as instruments, surveys and statistics offices write them."""
    details = [
        lambda at: [f"Synthetic run {at}"],
        lambda at: [f"Setting {at}", round(rng.uniform(0, 99), 1)],
        lambda at: [f"Option {at}:", rng.choice(["on", "slow scan"])],
        lambda at: [f"Checked {at}", "2024-03-01"],
        lambda at: [f"# remark {at}, of sorts"],
        lambda at: [],
    ]
    preamble = [rng.choice(details)(at) for at in range(rng.choice([0, 1, 3, 8, 60, 250]))]
    logger = ["LOG5", "Plot 7", 1234, "v3.2", "met.prg", 555, "Hourly", "a", "b", "c"]
    preamble += rng.choice([[], [[]], [logger]])
    rest = range(1, len(names))
    about = [
        [rng.choice(["kg", "(cm)", "%", "m/s"]) for _ in names],
        [f"What is your {name}?" for name in names],
        [f'{{"id":"Q{at}"}}' for at in range(len(names))],
        ["", *("Response" for _ in rest)],
    ]
    figures = [["Collection month", *(3 for _ in rest)], ["Series ID", *(f"A{at}X" for at in rest)]]
    return [*preamble, names, *rng.sample(about, rng.randint(0, 3)), *rng.choice([[], figures])]


@pytest.mark.parametrize("seed", range(150))
def test_any_rows_above_the_body(opened, workbook, seed):
    rng = random.Random(seed)
    rows = rng.choice([12, 40, 300])
    makers = {
        "mass": lambda row: round(rng.gauss(50, 9), 2),
        "count": lambda row: rng.randint(0, 900),
        "site": lambda row: rng.choice(["North", "South"]),
        "name": lambda row: f"P{row}",
        "day": lambda row: str(date(2020, 1, 1) + timedelta(row)),
    }
    kinds = [*rng.choices(list(makers), k=rng.randint(1, 5)), "mass", "count"]
    columns = {f"{kind} {at}": list(map(makers[kind], range(rows))) for at, kind in enumerate(kinds)}
    sheet = [*random_top(list(columns), rng), *zip(*columns.values(), strict=True)]
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=rng.choice(",;\t")).writerows(sheet)
    assert table(opened(file.getvalue()).data if seed % 4 else read(workbook(sheet))) == columns


@pytest.mark.parametrize("seed", range(15))
def test_aligned_numbers(small_blocks, seed):
    rng = random.Random(seed)
    columns = {f"v{place}": [round(rng.gauss(0, 99), 2) for _ in range(200)] for place in range(rng.randint(2, 6))}
    align, end = rng.choice("<>"), rng.choice(["\n", "\r\n", " \n"])
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    assert table(load_text("".join("".join(f"{cell:{align}9}" for cell in row) + end for row in rows)).data) == columns


@pytest.mark.parametrize("seed", range(20))
def test_xlsx(workbook, small_blocks, seed):
    rng = random.Random(seed)
    columns = random_table(rng)
    for cells in columns.values():  # the writer keeps 16 digits
        cells[:] = [float(f"{cell:.15g}") if isinstance(cell, float) else cell for cell in cells]
    margin = [None] * rng.randint(0, 2)
    rows = [[]] * rng.randint(0, 2) + [[*margin, *row] for row in (columns, *zip(*columns.values(), strict=True))]
    assert table(read(workbook(rows, options={"constant_memory": seed % 2}))) == as_read(columns)


def assert_table_or_refusal(opened, content):
    try:
        data = opened(content).data
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        assert {len(column.values) for column in data} == {len(data)} != {0}


@pytest.mark.parametrize("seed", range(10))
def test_random_bytes(opened, small_blocks, seed):
    rng = random.Random(seed)
    pieces = [*',,;\t"" \n\n\n\r.-|0112\0é', "NA", "Total", "kg", "2021", "1/2/24", "a"]
    for _ in range(10):
        start = rng.choice([b"", b"PK\3\4", b"\xd0\xcf\x11\xe0", b"PAR1", b"$FL2", b"<stata_dta>", b"\xff\xfe"])
        assert_table_or_refusal(opened, start + rng.randbytes(rng.randint(1, 600)))
        for length in (8, 40, 900):
            assert_table_or_refusal(opened, "".join(rng.choices(pieces, k=length)))


@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet", "sav", "dta"])
def test_files_cut_short_or_spoilt(opened, tmp_path, form):
    frame = pd.DataFrame({"x": [row / 7 for row in range(40)], "g": ["a", "b"] * 20})
    path = tmp_path / f"whole.{form}"
    write = {
        "csv": pd.DataFrame.to_csv,
        "xlsx": lambda frame, path: frame.to_excel(path),
        "parquet": pd.DataFrame.to_parquet,
    }
    (write | {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta})[form](frame, path)
    content, rng = path.read_bytes(), random.Random(1)
    for _ in range(25):
        place = rng.randrange(len(content))
        assert_table_or_refusal(opened, content[:place])
        assert_table_or_refusal(opened, content[:place] + rng.randbytes(1) + content[place + 1 :])
