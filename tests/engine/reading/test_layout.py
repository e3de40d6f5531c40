import pytest

from mvlr_engine.reading import ImportSettings, load, load_text
from mvlr_engine.support.notes import Refusal
from tests.engine.reading.cells import cells, said, table

HEADER = "site,x,y\n"
ROWS = "North,1.5,10\nSouth,2.5,30\nNorth,4.5,20\nEast,3.5,60\n"
PLAIN = {"site": ["North", "South", "North", "East"], "x": [1.5, 2.5, 4.5, 3.5], "y": [10, 30, 20, 60]}


@pytest.fixture(params=["text", "workbook"])
def read(request, workbook):
    """The layout rules are the same for every format."""

    def read_as(text, **settings):
        if request.param == "text":
            return load_text(text, ImportSettings(**settings)).data
        rows = [line.split(",") for line in text.splitlines()]
        return load(workbook(rows, options={"strings_to_numbers": True}), ImportSettings(**settings)).data

    return read_as


@pytest.mark.parametrize(
    ("text", "aside"),
    [
        ("Trial 2023\n\n" + HEADER + ROWS, [1]),
        ("Trial\nSamples,4\nGain,2.5\n" + HEADER + ROWS, [1, 2, 3]),
        (HEADER + ",kg,(m/s)\n" + ROWS, [2]),
        (HEADER + "Where,How heavy,How fast\n" + ROWS, [2]),
        (HEADER + ROWS + "Total,12,120\n", [6]),
        (HEADER + ROWS + "Total,3,120\nMean,3,30\nSD,1.29,21.6\n", [6, 7, 8]),
        (HEADER + ROWS + ",12,120\n", [6]),
        (HEADER + "Total,12,120\n" + ROWS, [2]),
        (HEADER + ROWS.replace("30\n", "30\nSubtotal,4,40\n"), [4]),
        (HEADER + ROWS + "\nSource: field book\n* estimated\n", [7, 8]),
        (HEADER + ROWS + "\nn =,4\n", [7]),
        (HEADER + ROWS.replace("30\n", "30\n" + HEADER), [4]),
        (HEADER + ROWS + "\nplot,depth,mass\nA,7,8\nB,9,1\n", [7, 8, 9]),
    ],
)
def test_what_is_not_data_is_set_aside_and_can_be_put_back(read, text, aside):
    data = read(text)
    assert table(data) == PLAIN
    [note] = data.notes
    assert [number for number, _ in note.set_aside] == aside
    assert read(text, keep=(note.put_back,)).row_numbers.tolist() == sorted([*data.row_numbers, *aside])


@pytest.mark.parametrize("last", ["South,9.5,", ",9.5,", "South,,", "\n,9.5,", "West,NA,NA", "Average,9.5,11"])
def test_a_last_row_that_sums_up_nothing_is_data(read, last):
    assert len(read(HEADER + ROWS + last)) == 5


def test_a_rating_of_average_is_data_even_if_its_score_is_the_mean(read):
    data = read("rating,score\nGood,4\nAverage,3\nPoor,2\nAverage,3\n")
    assert cells(data["score"]) == [4, 3, 2, 3]
    assert not data.notes


def test_a_total_that_does_not_add_up_is_kept_with_a_warning(read):
    data = read(HEADER + ROWS + "Total,50,500\n")
    assert [note.rows for note in data.notes] == [(4,)]


@pytest.mark.parametrize("first", ["West,NA,NA", "West,oops,5", "West,,"])
def test_a_poor_first_row_is_data(read, first):
    data = read(HEADER + first + "\n" + ROWS)
    assert (data.names, len(data)) == (["site", "x", "y"], 5)


def test_levels_that_look_like_units_are_data(read):
    assert len(read("sex,size,x\nm,L,NA\nf,m,2\nm,S,3")) == 3


def test_a_level_named_total_is_data_even_where_it_adds_up(read):
    scores = [1, 2, 3, 1, 1, 5, 2, 2, 9, 4, 1, 7, 2, 2, 2]
    rows = [f"{test},{score}" for test, score in zip(["HDL", "LDL", "Total lipids"] * 5, scores, strict=True)]
    assert cells(read("\n".join(["test,score", *rows]))["score"]) == scores


def test_row_numbers_are_those_of_the_sheet(read):
    data = read("\n\n,a,b\n,1,2\n\n,3,5\n")
    assert (table(data), data.row_numbers.tolist()) == ({"a": [1, 3], "b": [2, 5]}, [4, 6])


@pytest.mark.parametrize("names", [["site", "2021", "2022"], ["Q1[a]", "M-ratio", "Cost (£)"], ["NA", "5 mg", "10 mg"]])
def test_names_survive(read, names):
    assert table(read(",".join(names) + "\n" + ROWS)) == dict(zip(names, PLAIN.values(), strict=True))


def test_repeated_and_blank_names(read):
    assert read("a,a,,a (2),a\n1,2,3,4,5\n6,7,8,9,0\n").names == ["a", "a (3)", "Column C", "a (2)", "a (4)"]


def test_group_names_join_the_header(read):
    data = read("who,Before,,After,\n,x,y,x,y\nA,1,2,3,4\nB,5,6,7,9\n")
    assert data.names == ["who", "Before x", "Before y", "After x", "After y"]


def test_no_header(read):
    data = read(ROWS)
    assert list(table(data).values()) == list(PLAIN.values())
    assert "No header" in said(data)
    assert len(read("2001,5.5\n2002,6.5\n2003,7.5\n")) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n1,2", {"x": [1], "y": [2]}),
        ("Title\nx\n1\n2", {"x": [1, 2]}),
        ("Samples,3\n\nname,x\na,1\nb,2\nc,4", {"name": ["a", "b", "c"], "x": [1, 2, 4]}),
        ("a,b\nred,up\nblue,down", {"a": ["red", "blue"], "b": ["up", "down"]}),
    ],
)
def test_small_tables(read, text, expected):
    assert table(read(text)) == expected


def test_chosen_header_and_range(read):
    assert read("1,2\n3,4\n5,7", header_row=1).names == ["1", "2"]
    assert len(read(HEADER + ROWS, header_row=0)) == 5
    data = read(HEADER + ROWS, cell_range="B1:C3")
    assert table(data) == {"x": [1.5, 2.5], "y": [10, 30]}
    assert "cells below" in said(data)
    with pytest.raises(Refusal, match="Row 9 cannot be the header"):
        read(HEADER + ROWS, header_row=9)


@pytest.mark.parametrize("text", ["", "\n \n", HEADER, ",,\n,,\n"])
def test_no_data(read, text):
    with pytest.raises(Refusal, match="empty"):
        read(text)


GROUPS = "g,x,y\nA,1,2\nA,2,7\n{}\nB,4,4\nB,7,8\n{}\n{}\n"


@pytest.mark.parametrize(
    "summaries",
    [
        ("Mean,1.5,4.5", "Mean,5.5,6", ""),
        ("A Average,1.5,4.5", "B Average,5.5,6", "Grand Average,3.5,5.25"),
        ("A Total,3,9", "B Total,11,12", "Grand Total,14,21"),
        ("", "", "Mean,3.5,5.25\nSD,2.65,2.75\nCV,75.6,52.5"),
    ],
)
def test_summaries_of_groups_are_set_aside(read, summaries):
    assert table(read(GROUPS.format(*summaries))) == {"g": list("AABB"), "x": [1, 2, 4, 7], "y": [2, 7, 4, 8]}


def test_a_stale_mean_among_true_ones_is_kept_with_a_warning(read):
    data = read(GROUPS.format("Mean,1.5,4.5", "Mean,5.5,6", "C,1,1\nC,2,4\nMean,9,9\nD,3,3"))
    assert cells(data["g"]) == [*"AABBCC", "Mean", "D"]
    assert (6,) in [note.rows for note in data.notes]


def test_an_unknown_label_after_summaries_does_not_hide_them(read):
    data = read(GROUPS.format("", "", "Mean,3.5,5.25\nSD,2.65,2.75\nSkew,0.9,0.3"))
    assert cells(data["g"]) == [*"AABB", "Skew"]
    assert [note.rows for note in data.notes if "Skew" in note.text] == [(4,)]


@pytest.mark.parametrize(
    "text",
    [
        "rating,x\nPoor,2\nGood,2\nAverage,2\n",
        "rating,dose,y\nPoor,1,3\nGood,3,9\nAverage,2,4\nPoor,1,2\nGood,3,8\nAverage,2,7\n",
        "x,y\n<0.1,<0.5\n1,2\n2,3\n3,5\n4,4\n5,7\n",
        "g,x,y\nA,1,2\nA,2,3\nA,3,5\n\nB,ND,ND\nB,4,4\nB,5,7\n",
    ],
)
def test_ratings_and_readings_below_a_limit_are_data(read, text):
    assert len(read(text)) == len(text.split()) - 1


def test_rows_about_the_columns_describe_them(read):
    data = read(HEADER + "Where,How heavy,How fast\n,kg,m/s\n" + ROWS)
    assert [column.description for column in data] == ["Where", "How heavy · kg", "How fast · m/s"]


def test_figures_under_the_descriptions_are_asked_about(read):
    text = "day,x,y\nUnit,kg,cm\nValues,2,2\n2024-01-01,1,5\n2024-01-02,3,4\n2024-01-03,3,4\n"
    [question] = [note for note in read(text).notes if note.answers]
    assert (len(read(text)), len(read(text, keep=[question.put_back]))) == (3, 4)


def test_a_control_group_under_the_units_is_data(read):
    rows = "".join(f"{dose},{at}\n" for at, dose in enumerate(["Control"] * 3 + ["1", "2", "5"] * 3))
    assert cells(read("dose,y\n(mg),(cm)\n" + rows)["y"]) == list(range(12))


def test_a_title_of_two_cells_is_not_a_row_of_group_names(read):
    assert read("Refreshed,March,\nsite,x,x\n" + ROWS).names == ["site", "x", "x (2)"]


def lines(form, count=12):
    return "".join(form.format(row) + "\n" for row in range(count))


@pytest.mark.parametrize(
    ("text", "names", "count"),
    [
        ("x,y\n1,2\n3,4\n5,7\n\na,b,c\n1,2,3\n4,5,6\n", ["x", "y"], 3),
        ("name,y\n" + lines("P{0},{0}") + "\nstat,b,c\nu,2,3\nv,5,6\n", ["name", "y"], 12),
        ("id,a,b,c\n" + lines("P{0},{0},,") + "P99,x,y,z\n" + lines("Q{0},{0},2,3"), ["id", "a", "b", "c"], 25),
        ("Operator,Smith\n" + lines("Key {0},{0}.5") + "nm,abs\n" + lines("4{0},0.{0}", 50), ["nm", "abs"], 50),
        (lines("Key {0},on", 90) + "nm,abs\n" + lines("4{0},0.{0}", 20), ["nm", "abs"], 20),
        ("Gain,2,3\nRate,50,4\nsite,a,b\n" + lines("N,1.{0},2.{0}"), ["site", "a", "b"], 12),
        ("nm,abs\nGain,3\n>>>Begin<<<\n" + lines("4{0},0.{0}"), ["nm", "abs"], 12),
    ],
    ids=range(7),
)
def test_details_are_told_from_data(read, text, names, count):
    assert (read(text).names, len(read(text))) == (names, count)


def test_a_surveys_options_under_its_questions(read):
    data = read("ID,Which?,,Score\n,Cats,Dogs,Open-Ended Response\n" + lines("90{0},Cats,Dogs,{0}.5"))
    assert (data.names[:3], len(data)) == (["ID", "Which? Cats", "Which? Dogs"], 12)
