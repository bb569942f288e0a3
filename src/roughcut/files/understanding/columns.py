"""Turning the cells of a file into typed columns, and recording how."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import polars as pl
from msgspec import structs

from roughcut.errors import RoughcutError, listing, option
from roughcut.files.cells import MARKERS, Cells, map_cells, quoted
from roughcut.files.options import WORD_KINDS, CellKind, ColumnReading, DateOrder, DecimalMark, Readings, ReadOptions
from roughcut.files.understanding import dates, numbers, times
from roughcut.files.understanding.judging import Conventions, TextColumn, as_words, judge
from roughcut.files.understanding.letter_case import in_commonest_spelling
from roughcut.files.understanding.markers import Marker, as_numbers
from roughcut.files.understanding.survey import ERROR, LABEL, NO_NUMBER, clean, has_look_alikes, survey
from roughcut.words import Note

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")

# The types that a reader may give, with the kinds that each can stand for, its own first.
_TYPED: dict[object, tuple[CellKind, ...]] = {
    pl.Float64: ("number",),
    pl.Int64: ("number",),
    pl.Date: ("date", "datetime"),
    pl.Datetime: ("date", "datetime"),
    pl.Duration: ("duration", "number"),
    pl.Time: ("time",),
}


@dataclass(frozen=True)
class TypedColumn:
    values: pl.Series
    reading: ColumnReading
    has_limits: bool = False


@dataclass(frozen=True)
class Request:
    """Everything said about the columns, with names resolved to those of the file."""

    options: ReadOptions
    like: Readings
    target: str | None
    nominal: Collection[str]
    missing: Sequence[Marker]
    unused: Collection[str]
    """Columns whose faults do not matter: they stay text instead."""
    decimal: DecimalMark | None = None
    order: DateOrder | None = None
    """What other columns show of the decimal mark and of day and month, where these are typed without them."""

    def wanted(self, name: str, cells: Cells) -> CellKind | None:
        if name in self.like:
            return self.like[name].kind
        return "text" if name in self.nominal else cells.kinds.get(name)

    def further_markers(self, name: str) -> tuple[str, ...]:
        saved = self.like[name].missing if name in self.like else ()
        if not self.missing:
            return saved
        return tuple(dict.fromkeys([*saved, *(text for text, column in self.missing if column in (None, name))]))

    def markers(self, name: str, cells: Cells) -> tuple[str, ...]:
        if not (self.missing or self.options.literal or name in self.like):
            return cells.markers
        literal = set(self.options.literal)
        if saved := self.like.get(name):
            literal.update(saved.literal)
            if saved.kind in WORD_KINDS and cells.markers == MARKERS:
                literal.add(".")  # Among words a dot is missing only if the reading lists it.
        return (*(marker for marker in cells.markers if marker not in literal), *self.further_markers(name))


def grouped(pairs: Iterable[tuple[Key, Item]]) -> Iterable[tuple[Key, list[Item]]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return groups.items()


def type_columns(cells: Cells, request: Request, notes: list[Note]) -> dict[str, TypedColumn]:
    columns, text = _typed_and_text(cells, request)
    conventions = _conventions(columns, text, cells, request)
    text = _in_one_case(text, request, notes)
    readings = _judge_all(text, cells, request, conventions, notes)
    columns.update(_convert(text, readings))
    return {name: _finished(columns[name], request.further_markers(name), name in request.like) for name in cells.names}


def with_conventions(request: Request, sample: Cells) -> Request:
    """The request for typing a few columns at a time, with what some whole rows show."""
    found = _conventions(*_typed_and_text(sample, request), sample, request)
    return replace(request, decimal=found.decimal, order=found.order)


def _typed_and_text(cells: Cells, request: Request) -> tuple[dict[str, TypedColumn], list[TextColumn]]:
    """The columns whose type is already the wanted one, and the others as surveyed text."""
    columns, text, ordinal = {}, {}, set()
    for name, values in zip(cells.names, cells.columns, strict=True):
        wanted, base = request.wanted(name, cells), values.dtype.base_type()
        if (kinds := _TYPED.get(base)) and wanted in (None, *kinds):
            if base == pl.Duration:
                values = values.dt.total_microseconds() / 1e6 if wanted == "number" else values.dt.cast_time_unit("us")
            columns[name] = TypedColumn(values, ColumnReading(wanted or kinds[0]))
        else:
            text[name] = as_text(values)
            if base == pl.Enum and name not in request.like and name not in request.nominal:
                ordinal.add(name)
    surveyed = []
    for markers, names in grouped((request.markers(name, cells), name) for name in text):
        for name, found in zip(names, survey([text[name] for name in names], markers), strict=True):
            wanted, saved = "ordinal" if name in ordinal else request.wanted(name, cells), request.like.get(name)
            is_target, stored = name == request.target, cells.stores_points.get(name)
            column = TextColumn(name, text[name], cells.where, markers, found, wanted, saved, is_target, stored)
            surveyed.append(_without_voids(column, request) if found.odd and cells.markers == MARKERS else column)
    return columns, surveyed


def _without_voids(column: TextColumn, request: Request) -> TextColumn:
    """The column with #DIV/0! as missing, and with words such as n.a. too if that leaves only numbers."""
    if column.saved and column.saved.kind in WORD_KINDS:
        return column
    values, literal = column.values().unique(maintain_order=True), request.options.literal

    def without(pattern: str) -> TextColumn:
        voids = tuple(text for text in values.filter(values.str.contains(pattern)) if text not in literal)
        markers = (*column.markers, *voids)
        return replace(column, markers=markers, survey=survey([column.cells], markers)[0], voids=voids)

    if not values.str.contains(NO_NUMBER).any():
        return column
    bare = without(NO_NUMBER)
    return bare if bare.may_be_numbers() and bare.number_count() == bare.survey.present else without(ERROR)


def _in_one_case(columns: list[TextColumn], request: Request, notes: list[Note]) -> list[TextColumn]:
    """Yes, yes and YES in their commonest spelling, unless the column is declared or has a saved reading."""
    found, changed = [], []
    for column in columns:
        free = not column.wanted and column.name not in request.unused and not column.survey.boolean
        if free and column.survey.mixed_case and (changes := in_commonest_spelling(values := column.values())):
            cells = values.replace(changes).fill_null(column.cells)
            column = replace(column, cells=cells, survey=survey([cells], column.markers)[0])
            changed.append(column.name)
        found.append(column)
    notes += [Note("alike.merged", columns=quoted(changed))] if changed else []
    return found


def as_text(values: pl.Series) -> pl.Series:
    if values.dtype == pl.Float64:
        return pl.select(numbers.as_text(pl.lit(values))).to_series()
    if values.dtype == pl.Time:
        return values.dt.to_string("%H:%M:%S%.f")
    return times.as_text(values) if values.dtype == pl.Duration else values.cast(pl.String)


def _only(found: Iterable[Item | None]) -> Item | None:
    distinct = set(found) - {None}
    return distinct.pop() if len(distinct) == 1 else None


def _conventions(typed: dict[str, TypedColumn], text: list[TextColumn], cells: Cells, request: Request) -> Conventions:
    proven = [(column.stores_points, mark) for column in text if (mark := column.proven_decimal())]
    # How a sheet stores numbers says less of its text than other text does, or a saved reading.
    typed_in = [mark for stored, mark in proven if not stored]
    marks = [request.decimal, *(typed_in if typed_in or request.like else [mark for _, mark in proven])]
    if cells.separator is not None and any(column.values.dtype == pl.Float64 for column in typed.values()):
        marks.append(".")
    orders = [request.order, *(column.date_orders[0] for column in text if len(column.date_orders) == 1)]
    return Conventions(request.options, cells.separator, _only(marks), _only(orders))


def _judge_all(
    columns: list[TextColumn], cells: Cells, request: Request, conventions: Conventions, notes: list[Note]
) -> list[ColumnReading]:
    _check_levels([c for c in columns if c.name in cells.levels and c.name not in request.unused], cells)
    _check_upright(columns, cells, request)
    readings, cased, alike, dotted = [], [], [], []
    for column in columns:
        found, used = column.survey, column.name not in request.unused
        try:
            reading = judge(column, conventions, notes if used else [])
        except RoughcutError:
            if used:
                raise
            reading = as_words(column)
        if column.wanted == "ordinal" and not column.saved:
            declared = cells.columns[cells.names.index(column.name)].dtype.categories  # type: ignore[attr-defined]
            reading = ColumnReading("ordinal", levels=_cleaned(declared, column.markers))
        if found.marker_like:
            reading = structs.replace(reading, literal=tuple(sorted(set(MARKERS) & set(column.values().unique()))))
        if found.dots and "." in column.markers and reading.kind in WORD_KINDS:
            reading = structs.replace(reading, missing=(".",))
            dotted += [column.name] * (used and "." not in request.further_markers(column.name))
        if column.voids:
            reading = structs.replace(reading, missing=reading.missing + column.voids)
            notes += [Note("voids.missing", column=column.name, cells=quoted(column.voids))] * used
        cased += [column.name] * (used and found.mixed_case and not found.boolean)
        alike += [column.name] * (used and found.odd and has_look_alikes(column.values()))
        readings.append(reading)
    for key, names in (("file.letter_case", cased), ("alike.values", alike), ("file.dots", dotted)):
        notes += [Note(key, columns=quoted(names))] if names else []
    return readings


def _check_upright(columns: list[TextColumn], cells: Cells, request: Request) -> None:
    """Refuse a table whose first column holds names, and whose rows, not columns, are all words or all numbers."""
    others = (column for column in columns if column.name != cells.names[0] and column.name not in request.unused)
    mixed = [column for column in others if not column.wanted and 0 < column.number_count() < column.survey.present]
    if (
        request.options.transpose
        or len(mixed) < max(3, 0.9 * (len(cells.names) - 1))
        or cells.columns[0].dtype != pl.String
    ):
        return
    first, number = cells.columns[0], f"{numbers.pattern('.')}|{numbers.pattern(',')}"
    words = pl.DataFrame({str(at): ~column.values().str.contains(number) for at, column in enumerate(mixed[:50])})
    share = words.mean_horizontal()
    uniform = share.is_in([0.0, 1.0]).sum() >= 0.9 * share.count()
    if uniform and (share == 1).any() and first.n_unique() >= 0.9 * len(first) and not first.str.contains(number).all():
        row = int((share == 1).arg_true()[0])
        raise RoughcutError(
            f"The table seems to lie on its side: {cells.where(row)} ({first[row]!r}) holds words where other rows "
            f"hold numbers. If each row is a variable, use {option('transpose', True)}. If not, mend that row, or "
            f"list its words in {option('missing')}."
        )


def _cleaned(levels: Iterable[str], markers: Sequence[str]) -> tuple[str, ...]:
    cleaned = pl.select(clean(pl.lit(pl.Series(list(levels), dtype=pl.String)), markers)).to_series()
    return tuple(dict.fromkeys(cleaned.drop_nulls()))


def _check_levels(columns: list[TextColumn], cells: Cells) -> None:
    for (levels, markers), group in grouped(((tuple(cells.levels[c.name]), c.markers), c) for c in columns):
        undeclared = partial(clean, markers=[*markers, *_cleaned(levels, ())])
        for column, strays in zip(group, map_cells([column.cells for column in group], undeclared), strict=True):
            if strays.null_count() < len(strays):
                raise RoughcutError(
                    f"Column {column.name!r} has {column.example(strays.is_not_null())}, which is not among its "
                    f"declared values, {listing(levels)}. Declare it, or list it in {option('missing')}."
                )


def _convert(columns: list[TextColumn], readings: list[ColumnReading]) -> Iterator[tuple[str, TypedColumn]]:
    """Columns that take the same expression are converted together."""
    pending = []
    for column, reading in zip(columns, readings, strict=True):
        if (values := _converted_alone(column, reading)) is not None:
            yield column.name, TypedColumn(values, reading, reading.kind == "number")
        else:
            found = column.survey
            kind = "whole" if reading.kind == "number" and found.whole and not found.huge else reading.kind
            pending.append(((kind, reading.decimal or ".", column.markers), (column, reading)))
    for (kind, decimal, markers), group in grouped(pending):
        change = partial(_value, kind=kind, decimal=decimal, markers=markers)
        for (column, reading), values in zip(group, map_cells([c.cells for c, _ in group], change), strict=True):
            yield column.name, TypedColumn(values, reading)


def _converted_alone(column: TextColumn, reading: ColumnReading) -> pl.Series | None:
    kind, found = reading.kind, column.survey
    if kind in ("date", "datetime"):
        return dates.parse(column.values(), reading.order or "dmy")
    if kind in ("duration", "time"):
        return times.typed(times.parse(column.values(), minutes=reading.minutes), kind)
    if kind == "ordinal":
        values = column.values()
        return values.cast(pl.Enum(reading.levels)) if values.is_in(reading.levels).all() else values
    if kind == "number" and found.limits:
        return numbers.parse_with_limits(column.values(), reading.decimal or ".")
    return column.cells if found.clean and (kind == "text" or (kind == "label" and found.whole)) else None


def _value(cell: pl.Expr, kind: str, decimal: str, markers: Sequence[str]) -> pl.Expr:
    cell = clean(cell, markers)
    lower = cell.str.to_lowercase()
    return {
        "whole": cell.cast(pl.Int64),
        "number": numbers.parse(cell, decimal),
        "boolean": pl.when(lower.is_in(["true", "false"])).then(lower).otherwise(cell),
        "label": cell.str.replace(LABEL, "$1"),
        "text": cell,
    }[kind]


def _finished(column: TypedColumn, missing: tuple[str, ...], saved: bool) -> TypedColumn:
    """The column in its narrowest type, with the further markers applied to numbers and recorded."""
    values, reading = column.values, column.reading
    if reading.kind == "number":
        values = numbers.narrowed(values, as_numbers(missing))
    elif reading.kind in ("date", "datetime"):
        values = dates.narrowed(values, keep_time=saved and reading.kind == "datetime")
        reading = structs.replace(reading, kind="date" if values.dtype == pl.Date else "datetime")
    if missing:
        reading = structs.replace(reading, missing=tuple(dict.fromkeys(missing + reading.missing)))
    return TypedColumn(values, reading, column.has_limits)
