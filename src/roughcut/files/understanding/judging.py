"""Deciding what a column of text holds, and refusing to where that would be a guess."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from roughcut.errors import RoughcutError, listing, option
from roughcut.files.options import WORD_KINDS, CellKind, ColumnReading, DateOrder, DecimalMark, ReadOptions
from roughcut.files.understanding import dates, lists, numbers, times
from roughcut.files.understanding.survey import Survey, clean
from roughcut.runtime.lazy import lazy
from roughcut.words import Note

STRAY_SHARE = 0.05
MOST_LEVELS = 10  # More distinct whole numbers than this are measurements, not the levels of a scale.


@dataclass(frozen=True)
class TextColumn:
    name: str
    cells: pl.Series
    where: Callable[[int], Note]
    markers: tuple[str, ...]
    survey: Survey
    wanted: CellKind | None
    """The kind that the user, the saved reading or the format asks for."""
    saved: ColumnReading | None
    is_target: bool
    stores_points: bool | None
    """Whether some cell is a fraction that a sheet stores as a number. None in other formats."""
    voids: tuple[str, ...] = ()
    """Those of the markers that the column itself showed to stand for no value."""

    def values(self) -> pl.Series:
        return pl.select(clean(pl.lit(self.cells), self.markers)).to_series()

    def example(self, chosen: pl.Series) -> Note:
        """The first chosen cell, with its row."""
        at = int(chosen.arg_true()[0])
        return Note("file.cell", text=self.cells[at].strip()[:60], row=self.where(at))

    def or_as_text(self) -> str:
        """A further way out for an error to offer. A saved reading leaves no such choice."""
        return "" if self.saved else f", or read the column as text with {option('nominal')}"

    def may_be_numbers(self) -> bool:
        codes = self.survey.whole and self.survey.code
        return self.wanted == "number" or (self.wanted is None and not codes and self.number_count() > 0)

    def may_be_dates(self) -> bool:
        return self.wanted in ("date", "datetime") or self._often(self.survey.dated)

    def may_be_times(self) -> bool:
        return self.wanted in ("duration", "time") or self._often(self.survey.timed)

    def _often(self, count: int) -> bool:
        return self.wanted is None and count > self.number_count() and count * 5 >= self.survey.present

    def number_count(self) -> int:
        """Limits are numbers only beside plain ones: <30 and >=30 alone are two categories."""
        count = max(self.survey.point, self.survey.comma)
        return count if count > self.survey.limits else 0

    def proven_decimal(self) -> DecimalMark | None:
        """The only decimal mark with which all cells are numbers."""
        present, point, comma = self.survey.present, self.survey.point, self.survey.comma
        if not self.may_be_numbers() or point == comma or max(point, comma) < present:
            return None
        return "." if point > comma else "," if self.list_evidence() is lists.Evidence.NONE else None

    def list_evidence(self) -> lists.Evidence:
        possible = self.wanted is None and self.survey.list_like and not self.survey.whole
        return lists.evidence(self.values()) if possible else lists.Evidence.NONE

    @lazy
    def date_orders(self) -> list[DateOrder]:
        return dates.possible_orders(self.values()) if self.may_be_dates() else []


@dataclass(frozen=True)
class Conventions:
    """What the user and the rest of the file say, for a column that does not show it by itself."""

    options: ReadOptions
    separator: str | None
    decimal: DecimalMark | None
    order: DateOrder | None


def judge(column: TextColumn, conventions: Conventions, notes: list[Note]) -> ColumnReading:
    """The column's kind, with its decimal mark or order of day and month where it has one."""
    reading = None
    if column.may_be_dates():
        reading = _as_dates(column, conventions, notes)
    elif column.may_be_times():
        reading = _as_times(column, notes)
    elif _holds_lists(column, conventions):
        notes.append(Note("file.lists", column=column.name, cell=column.example(column.cells.str.contains("[,;]"))))
    elif column.may_be_numbers():
        reading = _as_numbers(column, conventions, notes)
    return reading or as_words(column)


def as_words(column: TextColumn) -> ColumnReading:
    survey, saved = column.survey, column.saved
    if saved and (saved.kind in WORD_KINDS or not survey.present):
        return ColumnReading(saved.kind, levels=saved.levels)
    if not survey.present:
        return ColumnReading("text")
    return ColumnReading("boolean" if survey.boolean else "label" if survey.labels else "text")


def _holds_lists(column: TextColumn, conventions: Conventions) -> bool:
    if (evidence := column.list_evidence()) is lists.Evidence.NONE:
        return False
    if conventions.options.decimal == "," and column.survey.comma == column.survey.present:
        return False
    known = conventions.options.decimal or conventions.decimal
    if evidence is lists.Evidence.SOME and not known:
        raise RoughcutError(
            f"Column {column.name!r} has {column.example(column.cells.str.contains(','))}, which could be a number "
            f"or a list of answers. Set {option('decimal', ',')} for numbers, or give the column to "
            f"{option('nominal')}."
        )
    return evidence is lists.Evidence.CLEAR or known == "."


def _as_numbers(column: TextColumn, conventions: Conventions, notes: list[Note]) -> ColumnReading | None:
    survey, asked = column.survey, conventions.options.decimal
    if _are_own_numbers(column, conventions) and survey.point == survey.present:
        asked = None
    decimal: DecimalMark | None = asked or ("." if survey.point >= survey.comma else ",")
    if (survey.point if decimal == "." else survey.comma) < survey.present:
        _check_misfits(column, decimal or ".", notes)
        return None
    if survey.units > 1:
        values = column.values()
        first = values.str.extract(numbers.UNIT, 0).drop_nulls()[0]
        has_unit = values.str.contains(first, literal=True)
        raise RoughcutError(
            f"Column {column.name!r} mixes units: {column.example(has_unit)} but "
            f"{column.example(~has_unit & values.str.contains('[1-9]'))}. Use one unit{column.or_as_text()}."
        )
    if survey.limits:
        values = column.values()
        if column.is_target and not column.wanted and values.drop_nulls().n_unique() <= MOST_LEVELS:
            return None  # Classes such as 1, 2 and >2 keep their names.
        notes.append(Note("file.limits", column=column.name, cell=column.example(values.str.contains(numbers.LIMIT))))
    if not asked and survey.point == survey.comma:
        marked = survey.has_point or survey.has_comma
        decimal = _ambiguous_decimal(column, conventions, notes) if marked else conventions.decimal
    if decimal == "," and column.stores_points:
        point, comma = (column.example(column.cells.str.contains(mark, literal=True)) for mark in ".,")
        raise RoughcutError(
            f"Column {column.name!r} mixes numbers with text that has a decimal comma: {point} and {comma}. "
            "Store them all as numbers."
        )
    return ColumnReading("number", decimal, conventions.separator if decimal else None)


def _are_own_numbers(column: TextColumn, conventions: Conventions) -> bool:
    """Whether the format itself wrote the cells, with a decimal point that no option changes."""
    typed_in = column.survey.has_comma or (column.survey.has_point and column.stores_points is False)
    return conventions.separator is None and not typed_in


def _check_misfits(column: TextColumn, decimal: str, notes: list[Note]) -> None:
    values = column.values()
    fits, other = (values.str.contains(numbers.pattern(mark)) for mark in (decimal, "." if decimal == "," else ","))
    if (fits | other).all():
        raise RoughcutError(
            f"Column {column.name!r} has {column.example(~fits)}, which is no number if the decimal mark is "
            f"{decimal!r}. Use one mark throughout, or check {option('decimal')}{column.or_as_text()}."
        )
    fits = fits | other
    good = values.filter(fits)
    whole = good.str.replace(numbers.LIMIT, "").str.contains(numbers.WHOLE).all()
    if column.wanted or not (whole and good.str.contains(r"^0[0-9]").any()):
        _refuse_strays(column, values, fits, "numbers", may_be_levels=whole)
        if fits.sum() > (~fits).sum():
            notes.append(Note("file.mostly_numbers", column=column.name, cell=column.example(~fits)))


def _ambiguous_decimal(column: TextColumn, conventions: Conventions, notes: list[Note]) -> DecimalMark:
    """The decimal mark of a column in which every mark has three digits after it, as in 1.234."""
    separator, mark = conventions.separator, "," if column.survey.has_comma else "."
    if _are_own_numbers(column, conventions):
        return "."
    # A file with another separator comes from another program, whose decimal mark may differ too.
    saved = column.saved.decimal if column.saved and column.saved.separator == separator else None
    if known := conventions.decimal or saved:
        return known
    if mark == "." and separator != ";":
        return "."
    example = column.example(column.cells.str.contains(mark, literal=True))
    if separator == ",":
        notes.append(Note("file.thousands", column=column.name, cell=example))
        return "."
    raise RoughcutError(
        f"Column {column.name!r} has {example}, whose {mark!r} could mark decimals or thousands. "
        f"Set {option('decimal')} to '.' or ','."
    )


def _as_dates(column: TextColumn, conventions: Conventions, notes: list[Note]) -> ColumnReading | None:
    orders = column.date_orders
    saved, proven = column.saved.order if column.saved else None, orders[0] if len(orders) == 1 else None
    # Nothing in a file proves or disproves that a year of two digits comes first.
    known = conventions.options.dates or (saved if saved == "ymd" else proven or conventions.order or saved)
    values = column.values()
    moments = dates.parse(values, known or "dmy")
    if moments.null_count() > values.null_count():
        _refuse_strays(column, values, _parsed(values, moments), "dates", may_be_levels=False)
        return None
    if orders and not known:
        raise RoughcutError(
            f"Column {column.name!r} has {column.example(moments != dates.parse(values, 'mdy'))}, in which day and "
            f"month cannot be told apart. Set {option('dates')} to 'dmy' or 'mdy'."
        )
    if (short := values.str.contains(dates.SHORT_YEAR)).any():
        date = f"{moments.filter(short)[0]:%Y-%m-%d}"
        notes.append(Note("file.short_year", column=column.name, cell=column.example(short), date=date))
    return ColumnReading(column.wanted or "date", order=known)


def _as_times(column: TextColumn, notes: list[Note]) -> ColumnReading | None:
    values = column.values()
    if column.survey.timed < column.survey.present:
        fits = values.str.contains(times.PATTERN)
        if column.wanted or not values.filter(~fits).str.contains(":").any():  # Ratios such as 1:80 are no slips.
            _refuse_strays(column, values, fits, "times", may_be_levels=True)
        return None
    short, full = values.str.contains(times.TWO_PARTS), values.str.contains(times.THREE_PARTS)
    minutes = column.saved.minutes if column.saved else False
    if not column.saved and short.any() and full.any():
        minutes = times.counts_minutes(values.filter(short), values.filter(full))
        notes.append(Note("file.minutes" if minutes else "file.hours", column=column.name, cell=column.example(short)))
    of_day = not minutes and times.are_times_of_day(values, times.parse(values, minutes=minutes))
    return ColumnReading(column.wanted or ("time" if of_day else "duration"), minutes=minutes)


def _parsed(values: pl.Series, results: pl.Series) -> pl.Series:
    """Whether each value gave a result; null where there is no value."""
    return pl.select(pl.when(values.is_not_null()).then(results.is_not_null())).to_series()


def _refuse_strays(column: TextColumn, values: pl.Series, fits: pl.Series, kind: str, *, may_be_levels: bool) -> None:
    """Raise if the cells that do not fit are slips. Levels such as 2, 4 and "more" are not."""
    good, strays = values.filter(fits), values.filter(~fits)
    words = strays.unique(maintain_order=True)
    rare = len(good) > len(strays) and len(strays) <= max(1, STRAY_SHARE * len(good))
    measured = good.n_unique() > (MOST_LEVELS if may_be_levels else len(words))
    few = len(words) <= 3 or len(strays) * (4 if may_be_levels else 1) <= len(good)
    if column.wanted or rare or (measured and few):
        others = f" (all such cells: {listing(word[:30] for word in words)})" if len(words) > 1 else ""
        order = f" Check {option('dates')} too." if kind == "dates" else ""
        raise RoughcutError(
            f"Column {column.name!r} holds {kind}, but has {column.example(~fits)}{others}. "
            f"Mend it, or list it in {option('missing')}{column.or_as_text()}.{order}"
        )
