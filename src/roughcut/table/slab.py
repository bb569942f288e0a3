"""Neighbouring columns as codes: what a thread or a worker holds."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from roughcut.runtime.jit import kernel
from roughcut.runtime.lazy import lazy
from roughcut.table.ranks import FACTS, rank_columns, rank_small_integers
from roughcut.table.source import Source
from roughcut.table.values import ColumnTypes


@dataclass(frozen=True)
class Slab:
    """`codes` is (columns x rows), each column's below its entry of `sizes`. `first` is the table's index of the first.

    As encoded, codes are ranks (categories rank in sorted order) and missing is the last code of its column.
    """

    first: int
    codes: np.ndarray
    sizes: np.ndarray
    facts: np.ndarray
    types: ColumnTypes = field(default_factory=ColumnTypes)

    @lazy
    def widest(self) -> int:
        return int(self.sizes.max())

    def column(self, position: int | np.ndarray) -> np.ndarray:
        """The codes of one column, or of several."""
        return self.codes[position]

    def weighted_sums(self, weights: np.ndarray) -> np.ndarray:
        """For each row, the sum of its codes times the (columns x levels) weights."""
        return np.einsum("c,cr->r", weights.ravel(), self.codes.reshape(weights.size, -1))

    def own(self, columns: np.ndarray) -> np.ndarray:
        """The positions here of those of the table's columns that this slab holds."""
        positions = columns - self.first
        return positions[(positions >= 0) & (positions < len(self.codes))]

    def values_at(self, source: Source, positions: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """The value of each rank in the numeric column at each position. `positions` never fall.

        Only one row of `source`, which holds this slab's values, is read for each.
        """
        rows = np.empty(len(ranks), np.int64)
        _find_rows(self.codes, positions, ranks, np.zeros(self.widest, np.int32), rows)
        return source.cells(rows, positions)

    def recoded(self, codes: np.ndarray, sizes: np.ndarray) -> Slab:
        return replace(self, codes=narrowed(codes, sizes), sizes=sizes)


def code_type(size: int) -> type[np.unsignedinteger]:
    """Bytes where they suffice. Each further width would compile every kernel once more."""
    return np.uint8 if size <= 256 else np.uint32


def narrowed(codes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return codes.astype(code_type(sizes.max(initial=0)), copy=False)


def encode_slab(source: Source, first: int, nominal: np.ndarray, unread: np.ndarray, coded: bool) -> Slab:
    """Rank the columns of a source. The masks are over the whole table; unread columns become constants.

    A slab that is not `coded` has facts, but no codes for any row.
    """
    width = source.shape[1]
    read = np.flatnonzero(~unread[first : first + width])
    as_text = set(np.flatnonzero(nominal[first + read]).tolist())
    if len(read) == width and not as_text and (small := rank_small_integers(source.integers())):
        return Slab(first, small[0], small[1]["distinct"].copy(), small[1])
    batch = source.select(read).read(as_text)
    codes, facts = rank_columns(batch.numbers, fractions=coded)
    if merged := _merged_by_floats(source.select(read), facts):
        batch = source.select(read).read(as_text | merged)
        codes, facts = rank_columns(batch.numbers, fractions=coded)
    codes = codes if coded else codes[:, :0]
    if len(read) < width:
        all_codes, all_facts = np.zeros((width, codes.shape[1]), np.uint32), np.zeros(width, FACTS)
        all_facts["distinct"] = 1
        all_codes[read], all_facts[read] = codes, facts
        codes, facts = all_codes, all_facts
    sizes = facts["distinct"] + (facts["missing"] > 0)
    return Slab(first, narrowed(codes, sizes), sizes, facts, batch.types.moved(read.tolist().__getitem__))


def _merged_by_floats(source: Source, facts: np.ndarray) -> set[int]:
    """Columns of integers so long that floats lose their differences. No cut can part them, so they are nominal."""
    largest = np.maximum(-facts["low"], facts["high"])
    suspects = np.flatnonzero(facts["whole"] & (largest >= 2.0**53) & (largest < 2.0**128))
    return {
        position
        for position in suspects.tolist()
        if len(source.select(slice(position, position + 1)).read([0]).types.categories[0]) > facts["distinct"][position]
    }


@kernel
def _find_rows(
    codes: np.ndarray, positions: np.ndarray, ranks: np.ndarray, found: np.ndarray, rows: np.ndarray
) -> None:
    """`found` is -1 for a rank that is sought, then its row. A column is read only until none is sought."""
    start = 0
    while start < len(ranks):
        column, end, sought = codes[positions[start]], start, 0
        while end < len(ranks) and positions[end] == positions[start]:
            sought += found[ranks[end]] >= 0
            found[ranks[end]], end = -1, end + 1
        for row in range(len(column)):
            if found[column[row]] < 0:
                found[column[row]], sought = row, sought - 1
                if not sought:
                    break
        for at in range(start, end):
            rows[at] = found[ranks[at]]
        start = end
