"""Several files as one table. Cells are joined before they are typed, so the result is that of one long file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from roughcut.errors import RoughcutError, listing
from roughcut.files.cells import Cells, NoRows, quoted
from roughcut.files.formats.detection import read_cells
from roughcut.files.limits import check_shape
from roughcut.files.options import CellKind, Readings, ReadOptions
from roughcut.files.parts import Part
from roughcut.files.understanding.columns import as_text, grouped
from roughcut.files.understanding.roles import named
from roughcut.words import Note

MOST_NOTES = 10


def read_parts(parts: Sequence[Part], options: ReadOptions, like: Readings | None) -> Cells:
    """All the files in memory, with their columns named."""
    found: list[tuple[Part, Cells]] = []
    rows = 0
    for part in parts:
        if cells := read_part(part, options, like):
            found.append((part, aligned(part, cells, found[0][1]) if found else cells))
            rows += len(cells.row_numbers)
            check_shape(rows, len(cells.names))
    return join(found)


def read_part(part: Part, options: ReadOptions, like: Readings | None) -> Cells | None:
    """None for a file without rows among others."""
    with part.blamed():
        return part.with_keys(named(read_cells(part.path, options, like or {}), options, like))
    return None


def aligned(part: Part, cells: Cells, first: Cells) -> Cells:
    """The columns in the order of the first file."""
    if cells.separator != first.separator:
        raise RoughcutError(f"{part.label!r} has another format or separator than the first file. Save them alike.")
    return cells if cells.names == first.names else cells.select(positions(part, cells.names, first.names))


def positions(part: Part, names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    position = {name: at for at, name in enumerate(names)}
    if absent := [name for name in wanted if name not in position]:
        raise RoughcutError(f"{part.label!r} lacks columns of the first file: {listing(absent)}. Add them.")
    if len(names) > len(wanted):
        further = sorted(position.keys() - set(wanted))
        raise RoughcutError(f"{part.label!r} has columns that the first file lacks: {listing(further)}. Remove them.")
    return [position[name] for name in wanted]


def join(parts: Sequence[tuple[Part, Cells]]) -> Cells:
    """Files with the same columns, one under another. Row numbers run on from file to file."""
    if not parts:
        raise NoRows
    first, each = parts[0][1], [cells for _, cells in parts]
    if not parts[0][0].label:
        return first
    befores = np.cumsum([0, *(cells.row_numbers[-1] for cells in each[:-1])]).tolist()

    def respell(wanted: Sequence[int]) -> list[pl.Series]:
        return _stacked([cells.spelled(wanted) for cells in each])

    return replace(
        first,
        columns=_stacked(_comparable(each)),
        row_numbers=np.concatenate([cells.row_numbers + before for cells, before in zip(each, befores, strict=True)]),
        kinds=_agreed_kinds(each),
        levels={name: own for name, own in first.levels.items() if all(c.levels.get(name) == own for c in each)},
        stores_points={name: any(c.stores_points.get(name, True) for c in each) for name in first.stores_points},
        notes=merged_notes([(part, note) for part, cells in parts for note in cells.notes]),
        respell=respell if any(cells.respell for cells in each) else None,
        stored=_stacked([cells.stored or [] for cells in each]) if all(cells.stored for cells in each) else None,
        files=[(before, part.label) for before, (part, _) in zip(befores, parts, strict=True)],
    )


def merged_notes(notes: Sequence[tuple[Part, Note]]) -> list[Note]:
    """Each note once, after the files that it is about."""
    found = [
        Note("file.in_files", files=quoted(dict.fromkeys(labels), most=2), note=note) if labels[0] else note
        for note, labels in grouped((note, part.label) for part, note in notes)
    ]
    more = len(found) - MOST_NOTES
    return found[:MOST_NOTES] + [Note("file.more_notes", n=more)] * (more > 0)


def _agreed_kinds(each: Sequence[Cells]) -> dict[str, CellKind]:
    kinds = {}
    for at, name in enumerate(each[0].names if any(cells.kinds for cells in each) else ()):
        declared = {cells.kinds.get(name) for cells in each if _has_values(cells.columns[at])}
        if len(declared) == 1 and (kind := declared.pop()):
            kinds[name] = kind
    return kinds


def _has_values(column: pl.Series) -> bool:
    return column.null_count() < len(column)


def _comparable(each: Sequence[Cells]) -> list[list[pl.Series]]:
    """Each file's columns. A column that is text in one file is taken as spelled in all, so 250.10 keeps its zero."""
    text = {at for cells in each for at, own in enumerate(cells.columns) if own.dtype == pl.String and _has_values(own)}
    files = []
    for cells in each:
        parsed = [at for at in sorted(text) if cells.columns[at].dtype != pl.String]
        spelled = dict(zip(parsed, cells.spelled(parsed), strict=True))
        files.append([spelled.get(at, column) for at, column in enumerate(cells.columns)])
    return files


def _stacked(files: Sequence[Sequence[pl.Series]]) -> list[pl.Series]:
    return [_in_one_type(pieces) for pieces in zip(*files, strict=True)]


def _in_one_type(pieces: Sequence[pl.Series]) -> pl.Series:
    """Pieces without values take the type of the others. Text holds whatever no narrower type does."""
    types = {piece.dtype for piece in pieces if _has_values(piece)} or {pieces[0].dtype}
    if len(types) > 1 and all(own.is_numeric() for own in types):
        types = {pl.Int64() if all(own.is_integer() for own in types) else pl.Float64()}
    elif len(types) > 1 and all(own in (pl.Date, pl.Datetime) for own in types):
        types = {next(own for own in sorted(types, key=str, reverse=True) if own == pl.Datetime)}
    elif len(types) > 1 and all(own == pl.Duration for own in types):
        types = {pl.Duration("us")}
    if len(types) > 1:
        return pl.concat(map(as_text, pieces))
    [dtype] = types
    return pl.concat(piece if piece.dtype == dtype else piece.cast(dtype) for piece in pieces)
