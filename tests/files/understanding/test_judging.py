"""What the cells of a column are taken for."""

from datetime import date, datetime, time, timedelta

import pytest

from roughcut.errors import RoughcutError
from roughcut.files import ReadOptions, read_file

from samples import CASES

DAYS = [date(2024, 1, 2), date(2023, 12, 31)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", " 2 ", "+3", "-4"], [1, 2, 3, -4]),
        (["1.0", "2e3"], [1, 2000]),
        ([".5", "1e-3", "−2", "-inf"], [0.5, 0.001, -2, float("-inf")]),
        (["1,5", "2"], [1.5, 2]),
        (["1,234.5", "12,34,567"], [1234.5, 1234567]),
        (["1.234,5", "1.000.000"], [1234.5, 1e6]),
        (["1 234,5", "1\u202f000", "2'000"], [1234.5, 1000, 2000]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["12.3%", "7 %", "0"], [0.123, 0.07, 0]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["1", "", "?", "NA", "N/A", "NaN", "null", " "], [1, *[None] * 7]),
        (["None", "none", "NA", "Na"], ["None", "None", None, "Na"]),
        (["007", "12", "?"], ["007", "12", None]),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
        (["12500000000000000000", "1e18", "2E+20"], [1.25e19, 1e18, 2e20]),
        (["1000000000000000000", "5"], [1e18, 5]),
        (["１２", "－０．５", "3"], [12, -0.5, 3]),
        (["1", ".", "3"], [1, None, 3]),
        (["yes", ".", "no"], ["yes", None, "no"]),
        (["<0.05", "0.05", "≤ 0.10", ">100", ">=1,000.5", "?"], [0.049, 0.05, 0.09, 100.1, 1000.51, None]),
        (["< 0,05", "0,3", "≥ 5"], [0.049, 0.3, 5.1]),
        (["<5%", "7%"], [0.049, 0.07]),
        (["<30", ">=30"], ["<30", ">=30"]),
        (["<30", "30-40", ">40"], ["<30", "30-40", ">40"]),
        (["1", "1,2", "1,10"], ["1", "1,2", "1,10"]),
        (["1,2,3", "2,4", "1"], ["1,2,3", "2,4", "1"]),
        (["1;2", "3", "1"], ["1;2", "3", "1"]),
        (["3,50", "4,25", "7"], [3.5, 4.25, 7]),
        (["1,2", "2,2", "1"], [1.2, 2.2, 1]),
        (["08:30", "9:05 PM", "12:00 am"], [time(8, 30), time(21, 5), time(0)]),
        (["26:15", "08:30"], [timedelta(hours=26.25), timedelta(hours=8.5)]),
        (["1:30:00", "-0:00:01.5"], [timedelta(hours=1.5), timedelta(seconds=-1.5)]),
        (["59:30", "1:02:00"], [timedelta(minutes=59.5), timedelta(minutes=62)]),
        (["1:23.45", "?"], [timedelta(seconds=83.45), None]),
        (["-1 days +23:00:00", "1 day, 2:00:00"], [timedelta(hours=-1), timedelta(hours=26)]),
        (["1:10", "1:20", "1:80"], ["1:10", "1:20", "1:80"]),
        (["TRUE", "false", "True"], ["true", "false", "true"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["New\u00a0York", " New York\u200b"], ["New York", "New York"]),
        (["2", "4", "more"] * 5, ["2", "4", "more"] * 5),
        (["10-19", "20-29"], ["10-19", "20-29"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["2024-01-02", "2023-12-31 00:00:00"], DAYS),
        (["2024/1/2", "2023年12月31日"], DAYS),
        (["2/1/2024", "31/12/2023"], DAYS),
        (["1/2/24", "12/31/23"], DAYS),
        (["02.01.2024"], DAYS[:1]),
        (["2 Jan 2024", "31-Dec-23"], DAYS),
        (["January 2nd, 2024", "Sun, Dec 31 2023"], DAYS),
        (["2024-01", "Mar 2024"], [date(2024, 1, 1), date(2024, 3, 1)]),
        (["2024-01-02T03:04:05.5+01:00", "?"], [datetime(2024, 1, 2, 2, 4, 5, 500000), None]),
        (["1/13/2024 12:30 AM", "1/2/2024 1:05 PM"], [datetime(2024, 1, 13, 0, 30), datetime(2024, 1, 2, 13, 5)]),
    ],
)
def test_values(cells, expected, column):
    assert column(cells) == expected


@pytest.mark.parametrize(
    ("cells", "separator", "message", "option", "expected"),
    [
        (["1.234", "7"], ";", "'1.234' in row 2.*decimal option", {"decimal": ","}, [1234, 7]),
        (["7", "1,234"], "\t", "'1,234' in row 3.*decimal option", {"decimal": ","}, [7, 1.234]),
        (["1.5", "2,5"], ";", "'2,5' in row 3.*nominal option", {"nominal": "X"}, ["1.5", "2,5"]),
        (["1", "2", "n.d."], ",", "'n.d.' in row 4.*missing option", {"missing": "n.d."}, [1, 2, None]),
        (["1.5", "-", "-", "2.5"], ",", "'-' in row 3", {"missing": ["-"]}, [1.5, None, None, 2.5]),
        (["1", "2", "x"], ",", "nominal option", {"nominal": ["x"]}, ["1", "2", "x"]),
        (["1,2", "2,3", "1"], ",", "list of answers.*nominal option", {"nominal": ["x"]}, ["1,2", "2,3", "1"]),
        (["1,2", "2,3", "1"], ";", "list of answers.*decimal=','", {"decimal": ","}, [1.2, 2.3, 1]),
        (["12%", "15"], ",", "'12%' in row 2 but '15' in row 3", {"nominal": ["x"]}, ["12%", "15"]),
        (["01/01/2024", "02/01/2024"], ",", "row 3.*dates option", {"dates": "dmy"}, [date(2024, 1, 1), DAYS[0]]),
        (["2024-01-02", "2023-12-31", "2023-02-30"], ",", "row 4", {"missing": ["2023-02-30"]}, [*DAYS, None]),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(cells, separator, message, option, expected, column):
    with pytest.raises(RoughcutError, match=f"'x'.*{message}"):
        column(cells, separator)
    assert column(cells, separator, **option) == expected


def test_other_columns_settle_a_doubt(read):
    frame = read("a;b;c;d;class\n1.234;0,5;01/02/2024;01/13/2024;y\n").frame
    assert frame.row(0)[:3] == (1234, 0.5, date(2024, 1, 2))


def test_year_first(column):
    assert column(["24-01-02", "23-12-31"], dates="ymd") == DAYS


def test_markers(column):
    assert column(["-999.0", "1.5", "?"], missing=[-999]) == [None, 1.5, None]
    assert column(["NA", "EU", "?"], literal=["NA"]) == ["NA", "EU", None]


def test_mostly_numbers_is_noted(read):
    tickets = [*range(100, 112), *(f"PC {number}" for number in range(6))]
    assert "mostly numbers" in str(read("ticket,class\n" + "".join(f"{t},a\n" for t in tickets), header=1).notes[0])


def test_nominal_whole_numbers_have_one_spelling(column):
    assert column(["1.0", "2"], nominal=["x"]) == ["1", "2"]
    assert column(["1.0", "1.10"], nominal=["x"]) == ["1.0", "1.10"]


def test_assumptions_are_noted(read):
    notes = " ".join(map(str, read('a,b,c,class\n"1,234",Yes,31/12/70,p\n5,yes,,q\n').notes))
    assert "thousands" in notes
    assert "letter case" in notes
    assert "1970-12-31" in notes


def test_classes_keep_a_limit_in_their_name(read):
    assert read("x,class\n1,1\n2,2\n3,>2\n").frame["class"].to_list() == ["1", "2", ">2"]


@pytest.mark.parametrize(
    ("name", "column", "first", "note"),
    [
        ("detection_limit.csv", "lead", [0.049, 0.049], "file.limits"),
        ("dot_missing.csv", "agree", [None, 2], None),
        ("multi_select.csv", "reasons", ["1", "1,2"], "file.lists"),
        ("large_numbers.xlsx", "density", [1e19, 1.25e19], None),
    ],
)
def test_cases(name, column, first, note):
    table = read_file(CASES / name, ReadOptions())
    assert table.frame[column][:2].to_list() == first
    assert [own.key for own in table.notes] == [note] * bool(note)


def test_an_ignored_column_may_hold_anything(read):
    assert read("a,b,class\n1,1,y\n2,2,n\nx,3,y\n", ignore=["A"]).frame["a"].to_list() == ["1", "2", "x"]


@pytest.mark.parametrize(("late", "first", "last"), [("1.5", 1, 1.5), ("?", 1, None), ("007", "1", "007")])
def test_a_late_surprise(late, first, last, read):
    values = read("x,class\n" + "1,a\n2,b\n" * 100_000 + f"{late},a\n").frame["x"]
    assert (values[0], values[-1], len(values)) == (first, last, 200_001)
