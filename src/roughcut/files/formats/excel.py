"""Excel workbooks, xlsx and xls."""

import io
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import fastexcel
import numpy as np
import polars as pl

from roughcut.errors import RoughcutError, find_column, listing, option
from roughcut.files.cells import Cells, map_cells, numbered_name, quoted
from roughcut.files.formats import xlsx
from roughcut.files.formats.layout import drop_empty, find_header, take_head
from roughcut.files.limits import check_bytes, check_shape
from roughcut.files.options import CellKind, Readings, ReadOptions
from roughcut.files.understanding import numbers, times
from roughcut.words import Note

_DAMAGE = (fastexcel.FastExcelError, BadZipFile, ParseError, ExpatError, zlib.error, pl.exceptions.PolarsError)
_MISREAD = (EOFError, OSError, RuntimeError, ValueError, LookupError, StopIteration)
_ROUNDED = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]{0,8}[1-9])?$"
_NOT_THOUSANDS = r"\.([0-9]{1,2}|[0-9]{4,})$|^-?0\."
_HUGE = r"^-?[1-9][0-9]{18,}$"
# Excel counts time from 1900 or 1904, so fastexcel gives any duration of under 25 years as such a date.
_EARLY_DATE = r"^(18[0-9]{2}|19[012][0-9])-[0-9]{2}-[0-9]{2} [0-9:.]+$"


@dataclass(frozen=True)
class SheetCells:
    """Every cell of a sheet as text, from its first row on."""

    columns: list[pl.Series]
    merged: list[xlsx.MergedBlock]
    durations: list[int]
    """The positions of the columns that hold durations."""
    stores_points: list[bool]


def read(data: bytes, options: ReadOptions, like: Readings) -> Cells:
    notes: list[Note] = []
    try:
        book = Workbook(data)
        grid = book.grid(book.choose(options.sheet, notes), notes)
    except RoughcutError:
        raise
    except BaseException as error:  # A panic in fastexcel's Rust has no class that could be imported.
        if not isinstance(error, _DAMAGE + _MISREAD) and "Panic" not in type(error).__name__:
            raise
        raise RoughcutError("The file is no workbook, or is damaged or locked. Save it again as xlsx.") from error
    frame = pl.DataFrame({str(at): column for at, column in enumerate(_fill_down(grid))})
    rows = ((number, [cell or "" for cell in row]) for number, row in enumerate(frame.iter_rows(buffer_size=50), 1))
    header = find_header(take_head(rows, options), options, like)
    columns = frame.slice(header.last_row).get_columns()
    names = header.names or [numbered_name(at) if column.count() else "" for at, column in enumerate(columns)]
    row_numbers = np.arange(header.last_row + 1, frame.height + 1)
    kinds: dict[str, CellKind] = {names[at]: "duration" for at in grid.durations}
    points = dict(zip(names, grid.stores_points, strict=True))
    cells = Cells(names, columns, row_numbers, kinds=kinds, notes=notes + header.notes, stores_points=points)
    cells, kept = drop_empty(cells)
    return _fill_across(cells, kept, grid.merged)


class Workbook:
    def __init__(self, data: bytes) -> None:
        self.data = data
        archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if archive:
            check_bytes(sum(part.file_size for part in archive.infolist()))
            xlsx.check_sums(archive)
        self.examine = cache(partial(xlsx.examine, archive) if archive else partial(_examine_xls, data))
        self.reader = fastexcel.read_excel(data)

    def choose(self, wanted: str | int | None, notes: list[Note]) -> str:
        names = self.reader.sheet_names
        if wanted is not None:
            try:
                return names[find_column(str(wanted), names)]
            except RoughcutError:
                if str(wanted) in map(str, range(1, len(names) + 1)):
                    return names[int(wanted) - 1]
                raise RoughcutError(f"There is no sheet {wanted!r}. The sheets are {listing(names)}.") from None
        tables = names if len(names) == 1 else [name for name in names if self._holds_table(name)]
        if len(tables) != 1:
            raise RoughcutError(
                f"{'Several' if tables else 'No'} sheets hold a table: {listing(tables or names)}. "
                f"Choose one with {option('sheet')}."
            )
        if others := [name for name in names if name != tables[0]]:
            notes.append(Note("formats.sheet_chosen", sheet=tables[0], others=quoted(others)))
        return tables[0]

    def _holds_table(self, name: str) -> bool:
        if self.examine(name).empty:  # Such as a chart's sheet, about which fastexcel prints a complaint.
            return False
        sheet = self.reader.load_sheet(name, header_row=None, dtypes="string")
        return sheet.visible == "visible" and sheet.height > 1 and sheet.width > 1

    def grid(self, name: str, notes: list[Note]) -> SheetCells:
        facts = self.examine(name)
        if facts.failed:
            notes.append(Note("formats.failed_cells", cells=quoted(facts.failed)))
        with ThreadPoolExecutor(1) as pool:  # A reader loads one sheet at a time, so the thread opens its own.
            exact = pool.submit(lambda: _load(fastexcel.read_excel(self.data), name, "float")[0])
            text, left = _load(self.reader, name, "string")
        durations = self._spell_times(name, text)
        pairs = [pl.DataFrame({"text": a, "exact": b}).to_struct() for a, b in zip(text, exact.result(), strict=True)]
        columns = list(map(_huge_as_numbers, map_cells(pairs, _cell_text), exact.result()))
        merged = [
            replace(own, columns=range(own.columns.start - left, own.columns.stop - left)) for own in facts.merged
        ]
        merged = [block for block in merged if block.columns.start in range(len(columns))]
        return SheetCells(columns, merged, durations, self._stores_points(name, columns))

    def _stores_points(self, name: str, columns: list[pl.Series]) -> list[bool]:
        """The number 40.035 is a fraction, but that text may part thousands. Only such doubt is worth another load."""
        pointed = map_cells(columns, lambda cell: cell.str.contains(r"^-?[0-9]+\.[0-9]+$"))
        clear = map_cells(columns, lambda cell: cell.str.contains(_NOT_THOUSANDS))
        if any(own.any() and not (own & sure).any() for own, sure in zip(pointed, clear, strict=True)):
            flags = _load(self.reader, name, "boolean")[0]  # A number can be read as true or false, and text cannot.
            pointed = [own & flag.is_not_null() for own, flag in zip(pointed, flags, strict=True)]
        return [own.any() for own in pointed]

    def _spell_times(self, name: str, text: list[pl.Series]) -> list[int]:
        """Put hours, minutes and seconds for the dates that stand for them, and tell which columns are durations."""
        early = map_cells(text, lambda cell: cell.str.contains(_EARLY_DATE))
        suspects = {at: int(found.arg_true()[0]) for at, found in enumerate(early) if found.any()}
        spans = _load(self.reader, name, "duration")[0] if suspects else []
        durations, cell_types = [], cache(partial(self._cell_types, name))
        for at, row in suspects.items():
            days = spans[at].drop_nulls().dt.total_days().to_numpy()
            if not len(days):
                continue  # Text that looks like a date.
            # Hours in a time-of-day format may pass 24 as well. Only the format tells a year or more from a date.
            declared = cell_types(row)[at] == "duration"
            if declared or days.max() < 366:
                text[at] = times.as_text(spans[at]).fill_null(text[at])
                durations += [at] * declared
        return durations

    def _cell_types(self, name: str, row: int) -> list[str]:
        """The type of each cell in a row, as its number format shows it."""
        sheet = self.reader.load_sheet(name, header_row=None, skip_rows=row, n_rows=1)
        return [column.dtype for column in sheet.available_columns()]


def _examine_xls(data: bytes, sheet: str) -> xlsx.SheetFacts:
    """fastexcel does not hand on the merged cells that its parser, calamine, finds."""
    from python_calamine import CalamineError, load_workbook

    try:
        loaded = load_workbook(io.BytesIO(data)).get_sheet_by_name(sheet, load_merged_cells=True)
    except CalamineError as error:
        raise ValueError(error) from error
    corners = loaded.merged_cell_ranges or []
    merged = [xlsx.MergedBlock(range(top, low + 1), range(left, right + 1)) for (top, left), (low, right) in corners]
    return xlsx.SheetFacts(merged=merged)


def _load(reader: fastexcel.ExcelReader, name: str, dtype: Any) -> tuple[list[pl.Series], int]:
    """A sheet's columns, with null for the cells that are not of this type, and the place of the first column."""
    sheet = reader.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)
    if not sheet.width:
        raise RoughcutError(f"Sheet {name!r} is empty.")
    check_shape(sheet.height, sheet.width)
    return sheet.to_polars().get_columns(), sheet.selected_columns[0].absolute_index


def _cell_text(pair: pl.Expr) -> pl.Expr:
    """fastexcel rounds a number to nine places for text, and reads the text 007 as a number. So both are consulted."""
    text, exact = pair.struct.field("text"), pair.struct.field("exact")
    is_number = text.str.contains(_ROUNDED) & exact.is_not_null()
    return pl.when(is_number).then(numbers.as_text(exact)).otherwise(text.str.strip_suffix(" 00:00:00"))


def _huge_as_numbers(text: pl.Series, exact: pl.Series) -> pl.Series:
    """fastexcel spells 1e23 as 99999999999999991611392. A long code stored as text is hardly ever a float exactly."""
    if not (np.abs(exact.to_numpy()) >= 1e18).any():
        return text
    huge = text.str.contains(_HUGE).fill_null(False)
    if any(int(digits) != value for digits, value in zip(text.filter(huge), exact.filter(huge), strict=True)):
        return text
    return text.scatter(huge.arg_true(), [np.format_float_scientific(value, trim="-") for value in exact.filter(huge)])


def _fill_down(grid: SheetCells) -> list[pl.Series]:
    """A merged block shows its value beside each of its rows, but stores it in its first cell."""
    tall = [block for block in grid.merged if len(block.rows) > 1]
    sources = {at: np.arange(len(grid.columns[0])) for at in {block.columns.start for block in tall}}
    for block in tall:
        sources[block.columns.start][block.rows.start : block.rows.stop] = block.rows.start
    return [column.gather(sources[at]) if at in sources else column for at, column in enumerate(grid.columns)]


def _fill_across(cells: Cells, kept: list[int], merged: list[xlsx.MergedBlock]) -> Cells:
    """Within the table a block also holds for each of its columns. Titles, totals and footnotes are gone by now."""
    covered: dict[int, list[np.ndarray]] = {}
    for block in (block for block in merged if len(block.columns) > 1):
        rows = np.arange(*np.searchsorted(cells.row_numbers, (block.rows.start + 1, block.rows.stop + 1)))
        first, end = np.searchsorted(kept, (block.columns.start, block.columns.stop)).tolist()
        if end - first < len(kept):  # A block across the whole table is a heading.
            for at in range(first + 1, end):
                covered.setdefault(at, []).append(rows)
    columns = list(cells.columns)
    for at in sorted(covered):
        rows = np.unique(np.concatenate(covered[at]))
        columns[at] = columns[at].clone().scatter(rows, columns[at - 1].gather(rows))
    return replace(cells, columns=columns)
