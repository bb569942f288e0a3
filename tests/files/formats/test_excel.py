"""Workbooks as Excel and the usual libraries save them."""

import io
import re
from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
import xlwt

from roughcut.errors import RoughcutError
from roughcut.files import read_table

from samples import CASES

SHEET = "xl/worksheets/sheet1.xml"


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for block in merged:
        book.active.merge_cells(block)
    book.save(out := io.BytesIO())
    return out.getvalue()


def formatted(values, number_format, **settings):
    with xlsxwriter.Workbook(out := io.BytesIO(), settings) as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["x", "class"])
        sheet.write_column(3, 1, values, book.add_format({"num_format": number_format}))
        sheet.write_column(3, 2, [f"c{at % 2}" for at in range(len(values))])
    return out.getvalue()


def rewritten(content, change):
    with ZipFile(io.BytesIO(content)) as source, ZipFile(out := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            archive.writestr(name, change(source.read(name).decode()) if name == SHEET else source.read(name))
    return out.getvalue()


SPELLINGS = {
    "plain": lambda xml: xml,
    "prefixed": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "reference last": lambda xml: re.sub(r'<c (r="\w+")([^>]*?)( ?/?)>', r"<c\2 \1\3>", xml),
    "indented": lambda xml: re.sub(r"><(?!/)", ">\n  <", xml),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_spelling_of_the_xml(spelling, read):
    rows = [["g", "x", "class"], ["k", 1, "y"], [None, "=B2", "n"], ["m", "#DIV/0!", "y"]]
    table = read(rewritten(workbook(rows, ["A2:A3"]), SPELLINGS[spelling]))
    assert table.frame.rows() == [("k", 1, "y"), ("k", None, "n"), ("m", None, "y")]
    assert "'B3', 'B4'" in str(table.notes[0])
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(out := io.BytesIO())
    with pytest.raises(RoughcutError, match="more than the limit"):
        read(rewritten(out.getvalue(), SPELLINGS[spelling]))


def test_cells_that_do_not_state_their_place(read):
    def unplaced(xml):
        return re.sub(r' r="\w+"', "", xml)

    table = read(rewritten(workbook([["g", "x", "class"], ["k", 1, "y"], ["m", "=B2", "n"]]), unplaced))
    assert "missing: 'B3'." in str(table.notes[0])
    far = f"<row>{'<c/>' * 16_000}<c><v>1</v></c></row>{'<row/>' * 20_000}<row><c><v>1</v></c></row></sheetData>"
    with pytest.raises(RoughcutError, match="more than the limit"):
        read(rewritten(workbook([[1]]), lambda xml: xml.replace("</sheetData>", far)))


def test_shared_formulas(read):
    follower = '<f t="shared" si="0"/>'
    shared = iter(['<f t="shared" si="0" ref="A2:A4">1+1</f><v>2</v>', follower, follower + "<v>2</v>"])
    content = workbook([["x", "class"], ["=1", "y"], ["=1", "n"], ["=1", "y"]])
    table = read(rewritten(content, lambda xml: re.sub(r"<f>1</f><v( ?/|></v)>", lambda _: next(shared), xml)))
    assert table.frame["x"].to_list() == [2, None, 2]
    assert "missing: 'A3'." in str(table.notes[0])


def test_merged_blocks(read):
    rows = [["Trial"], ["g", "h", "x", "class"], ["k", None, 1, "y"], [None, None, 2, "n"], ["m", "n", 3, "y"]]
    table = read(workbook([*rows, ["Total", None, 6]], ["A1:D1", "A3:B4", "A6:B6"]))
    assert table.frame.rows() == [("k", "k", 1, "y"), ("k", "k", 2, "n"), ("m", "n", 3, "y")]
    assert read_table(CASES / "prefixed.xlsx")[0]["g"].to_list() == ["k", "k", "m", "n"]


def test_failed_checksums(read):
    altered = rewritten(workbook([["x", "class"], [1234, "y"]]), str).replace(b"1234<", b"1235<")
    for content in (altered, (CASES / "bad_checksum.xlsx").read_bytes()):
        with pytest.raises(RoughcutError, match="damaged"):
            read(content)


@pytest.mark.parametrize("date_1904", [False, True])
@pytest.mark.parametrize(
    ("hours", "number_format"),
    [([1, 2.5, 0], "[h]:mm"), ([1, 24, 1440, 20_000, -3], "[h]:mm:ss"), ([9000, 10_000], "[h]"), ([8, 30], "h:mm")],
)
def test_durations(hours, number_format, date_1904, read):
    content = formatted([own / 24 for own in hours], number_format, date_1904=date_1904)
    assert read(content).frame["x"].to_list() == [timedelta(hours=own) for own in hours]


@pytest.mark.parametrize("date_1904", [False, True])
def test_times_of_day(date_1904, read):
    content = formatted([0, 0.5, 86_399 / 86_400], "h:mm AM/PM", date_1904=date_1904)
    assert read(content).frame["x"].to_list() == [time(0), time(12), time(23, 59, 59)]


@pytest.mark.parametrize("days", [[date(1912, 4, 10), date(1912, 4, 15)], [date(1900, 3, 1), date(1984, 1, 2)]])
def test_early_dates_are_no_durations(days, read):
    assert read(formatted([datetime.combine(day, time()) for day in days], "yyyy-mm-dd")).frame["x"].to_list() == days


def test_merged_cells_in_xls(read):
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for column, name in enumerate(["x", "z", "class"], 1):
        sheet.write(1, column, name)
    sheet.write(2, 1, 1)
    sheet.write(2, 2, 2)
    sheet.write_merge(3, 3, 1, 2, 7)
    sheet.write_merge(2, 3, 3, 3, "worn")
    book.save(out := io.BytesIO())
    assert read(out.getvalue()).frame.rows() == [(1, 2, "worn"), (7, 7, "worn")]


def test_durations_in_xls_and_openpyxl(read):
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for row, (value, label) in enumerate([("x", "class"), (0.5, "y"), (1.5, "n")]):
        sheet.write(row, 0, value, xlwt.easyxf(num_format_str="[h]:mm"))
        sheet.write(row, 1, label)
    book.save(out := io.BytesIO())
    assert read(out.getvalue()).frame["x"].to_list() == [timedelta(hours=12), timedelta(hours=36)]
    hours = read_table(CASES / "durations.xlsx")[0]["runtime"].to_list()
    assert hours == [timedelta(hours=own) for own in range(1, 31)]


@pytest.mark.parametrize(
    "values",
    [[1e18, 1.25e19, 6.022e23, -1e300, 2.5, 1e-30], [1e18, 2e18], ["89014103211118510720", "89014103211118510721"]],
)
def test_large_numbers_and_long_codes(values, read):
    assert read(formatted(values, "General")).frame["x"].to_list() == values


def test_a_chart_sheet_is_passed_over_quietly(read, capfd):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet, chart = book.add_worksheet(), book.add_chart({"type": "bar"})
        sheet.write_column("A1", ["x", 1, 2])
        sheet.write_column("B1", ["class", "y", "n"])
        sheet.add_sparkline("D2", {"range": "A2:A3"})
        chart.add_series({"values": "=Sheet1!A2:A3"})
        book.add_chartsheet().set_chart(chart)
    assert [note.key for note in read(out.getvalue()).notes] == ["formats.sheet_chosen"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("cells", "beside", "options", "values"),
    [
        (["40.035", "1.200"], ["12,5", "3,75"], {}, [40035, 1200]),
        (["40.035", 17], ["12,5", "3,75"], {}, [40035, 17]),
        (["40.035", "2.125"], ["a", "b"], {"decimal": ","}, [40035, 2125]),
        (["40.035", "2.125"], ["a", "b"], {}, [40.035, 2.125]),
        ([40.035, 2.125], ["12,5", "3,75"], {}, [40.035, 2.125]),
        ([40.035, 2.125], ["12,5", "3,75"], {"decimal": ","}, [40.035, 2.125]),
    ],
)
def test_only_a_point_in_text_can_part_thousands(cells, beside, options, values, read):
    rows = [["x", "beside", "stored", "class"], *zip(cells, beside, [1.5, 2.25], "ab", strict=True)]
    table = read(workbook(rows), **options)
    assert (table.frame["x"].to_list(), table.frame["stored"].to_list()) == (values, [1.5, 2.25])
    assert read(workbook(rows[:2]), like=table.readings).frame["x"].to_list() == values[:1]


def test_a_stored_fraction_is_not_taken_for_thousands(read):
    with pytest.raises(RoughcutError, match=r"'40\.035' in row 2 and '12,5' in row 3"):
        read(workbook([["x", "class"], [40.035, "a"], ["12,5", "b"]]))
