"""What the reader of each format hands on: named columns whose values are not yet interpreted."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from roughcut.errors import RoughcutError
from roughcut.files.limits import check_shape
from roughcut.files.options import CellKind
from roughcut.words import Note

MARKERS = ("?", ".", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "NULL", "Null", "<null>")
BATCH_CELLS = 1_000_000
LONG_ROWS = 5_000  # Columns as long are worked on side by side, on all threads.

Row = tuple[int, Sequence[str | None]]


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[pl.Series]
    """Text, or typed already where that loses nothing. An Enum is ordinal. A column without a name has ""."""
    row_numbers: np.ndarray
    kinds: dict[str, CellKind] = field(default_factory=dict)
    """The declared kinds."""
    levels: dict[str, list[str]] = field(default_factory=dict)
    """The declared values of nominal columns."""
    targets: list[str] = field(default_factory=list)
    ignored: dict[str, Note] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    markers: tuple[str, ...] = MARKERS
    """What stands for a missing value, besides an empty cell."""
    separator: str | None = None
    """None where the format itself writes numbers, and so with a decimal point."""
    stores_points: Mapping[str, bool] = field(default_factory=dict)
    """For each column of a sheet, whether it has a fraction stored as a number. Any other point was typed as text."""
    respell: Callable[[Sequence[int]], list[pl.Series]] | None = None
    """Fetches the columns at some positions as text, where the reader went straight to numbers."""
    stored: list[pl.Series] | None = None
    """The columns in Parquet's own types."""
    files: Sequence[tuple[int, str]] = ()
    """In a table of several files, each one's name after the number of rows before it."""

    def __post_init__(self) -> None:
        # Most methods of a Polars series fail if its own name looks like a pattern.
        if any(name == "*" or name.startswith("^") for name in self.names):
            object.__setattr__(self, "columns", [column.alias("") for column in self.columns])

    def select(self, positions: Sequence[int]) -> "Cells":
        def pick(items: Sequence[Any]) -> list[Any]:
            return [items[at] for at in positions]

        whole = self.respell
        respell = whole and (lambda wanted: whole([positions[at] for at in wanted]))
        stored = self.stored and pick(self.stored)
        return replace(self, names=pick(self.names), columns=pick(self.columns), respell=respell, stored=stored)

    def spelled(self, positions: Sequence[int]) -> list[pl.Series]:
        """Some columns as the file has them."""
        return self.respell(positions) if self.respell and positions else [self.columns[at] for at in positions]

    def where(self, at: int) -> Note:
        """The row at a position, as its file numbers it."""
        number = int(self.row_numbers[at])
        if not self.files:
            return Note("file.row", row=number)
        before, name = self.files[bisect_right(self.files, number - 1, key=lambda file: file[0]) - 1]
        return Note("file.row_of", row=number - before, file=name)


class NoRows(RoughcutError):
    """An error for a table, but not for one of its several files."""

    def __init__(self, message: str = "None of the files has any rows.") -> None:
        super().__init__(message)


def numbered_name(position: int) -> str:
    return f"column_{position + 1}"


def frame_of(columns: Mapping[str, pl.Series]) -> pl.DataFrame:
    """Polars takes a list several times as fast as a mapping, which tells on a wide table."""
    return pl.DataFrame(list(columns.values()), schema=list(columns))


def quoted(texts: Iterable[str], most: int = 8) -> Note:
    """The first few names or cells for a note, and how many more there are."""
    shown = tuple(map(repr, texts))
    if len(shown) <= most:
        return Note("join.verbatim", text=shown)
    return Note("join.more", items=shown[:most], n=len(shown) - most, total=len(shown))


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, times in Counter(names).items() if times > 1]


def wrong_length(number: int, found: int, expected: int, way_out: str = "Mend that row.") -> RoughcutError:
    return RoughcutError(f"Row {number} has {found} cell{'s' * (found != 1)} where {expected} are expected. {way_out}")


def transpose(rows: Iterable[Row], width: int) -> tuple[list[pl.Series], np.ndarray]:
    """Numbered rows as text columns and their row numbers. Only a batch of cells is ever held as Python strings."""
    numbers: list[int] = []
    parts = []
    batch: list[str | None] = []
    for number, row in rows:
        if len(row) != width:
            raise wrong_length(number, len(row), width)
        numbers.append(number)
        batch += row
        if len(batch) >= BATCH_CELLS:
            check_shape(len(numbers), width)
            parts.append(pl.Series(batch, dtype=pl.String))
            batch = []
    check_shape(len(numbers), width)
    flat = pl.concat([*parts, pl.Series(batch, dtype=pl.String)], rechunk=True)
    return split_columns(flat, width), np.array(numbers, dtype=np.int64)


def split_columns(cells: pl.Series, width: int) -> list[pl.Series]:
    """The columns of a table whose cells are given row after row."""
    by_column = np.arange(len(cells), dtype=np.uint32).reshape(len(cells) // max(1, width), width).T.ravel()
    return _split(cells.gather(by_column), width)


def batches(columns: Sequence[pl.Series]) -> Iterator[Sequence[pl.Series]]:
    size = max(1, BATCH_CELLS // max([1, *map(len, columns)]))
    return (columns[at : at + size] for at in range(0, len(columns), size))


def map_cells(columns: Sequence[pl.Series], change: Callable[[pl.Expr], pl.Expr]) -> list[pl.Series]:
    """Change every cell of some columns. Laid end to end, 50,000 short columns cost no more than a long one."""
    if columns and len(columns[0]) >= LONG_ROWS:
        frame = pl.DataFrame({str(at): column for at, column in enumerate(columns)})
        return frame.select(change(pl.col(name)).alias(name) for name in frame.columns).get_columns()
    changed = []
    for batch in batches(columns):
        flat = pl.concat(batch, rechunk=True).to_frame("cell")
        changed += _split(flat.select(change(pl.col("cell"))).to_series(), len(batch))
    return changed


def _split(flat: pl.Series, width: int) -> list[pl.Series]:
    height = len(flat) // max(1, width)
    return [flat.slice(position * height, height) for position in range(width)]
