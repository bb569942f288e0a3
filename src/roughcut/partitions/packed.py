"""Columns of at most four codes, four to a byte: a quarter of the memory, and one pass scores all four."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from roughcut.partitions.impurity import Impurity
from roughcut.partitions.splits import FIELD, FIELD_BITS
from roughcut.runtime.jit import inner_kernel, kernel
from roughcut.table.slab import Slab

CODES = 4
COLUMNS = 4
_TWO_FIELDS = (1 << 2 * FIELD_BITS) - 1
_HALF = CODES * COLUMNS // 2  # One integer has a field for each code of two columns.
_CODE_IN_BYTE = np.arange(256) >> 2 * np.arange(COLUMNS)[:, np.newaxis] & 3
_ONE_IN_FIELDS = (1 << _CODE_IN_BYTE[::2] * FIELD_BITS) + (1 << (_CODE_IN_BYTE[1::2] + CODES) * FIELD_BITS)


@dataclass(frozen=True)
class PackedSlab:
    """Stands for a `Slab` in a table that is only partitioned and scored. `packs` is (columns / 4 x rows) bytes."""

    first: int
    packs: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, slab: Slab) -> PackedSlab:
        packs = slab.codes[::COLUMNS].copy()
        for place in range(1, COLUMNS):
            codes = slab.codes[place::COLUMNS]
            packs[: len(codes)] += codes * np.uint8(CODES**place)
        return cls(slab.first, packs, slab.sizes)

    def column(self, position: int | np.ndarray) -> np.ndarray:
        codes = self.packs[position // COLUMNS] >> np.array(position % COLUMNS * 2, np.uint8)[..., np.newaxis]
        return np.bitwise_and(codes, 3, out=codes)

    def weighted_sums(self, weights: np.ndarray) -> np.ndarray:
        levels = weights.shape[1]
        sums = np.zeros(self.packs.shape[1] // levels, np.uint64)
        _add_weighted(self.packs.reshape(len(self.packs), levels, -1), weights, sums)
        return sums

    def impurities(
        self, picked: np.ndarray, rows: np.ndarray, block: np.ndarray, starts: np.ndarray, impurity: Impurity
    ) -> np.ndarray:
        """The impurity that is left when each picked column splits the blocks, given as in `ClassCells`."""
        out = np.zeros((len(self.packs), COLUMNS), np.int64)
        wanted = np.flatnonzero(np.bincount(picked // COLUMNS))
        _score_packs(self.packs, wanted, rows, block, starts, impurity.of, impurity.of_two, out)
        return out.ravel()[picked]


@kernel
def _add_weighted(packs: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
    for column in range(len(weights)):
        for level in range(weights.shape[1]):
            pack, shift, weight = packs[column // COLUMNS, level], column % COLUMNS * 2, weights[column, level]
            for row in range(len(sums)):
                sums[row] += weight * np.uint64(pack[row] >> shift & 3)


@kernel
def _score_packs(
    packs: np.ndarray,
    wanted: np.ndarray,
    rows: np.ndarray,
    block: np.ndarray,
    starts: np.ndarray,
    f: np.ndarray,
    f_of_two: np.ndarray,
    out: np.ndarray,
) -> None:
    """The sum of f over the counts of each code in each block, less that over the cells.

    The counts of a block of up to FIELD rows stay in their fields. Those of a larger one are added up in tallies.
    """
    in_cell, in_block = np.zeros(CODES * COLUMNS, np.uint32), np.zeros(CODES * COLUMNS, np.uint32)
    in_order = np.empty(len(rows), np.uint8)
    for index in wanted:
        pack, totals, cell = packs[index], out[index], 0
        for position in range(len(rows)):  # In a loop of its own, many of these reads are under way at once.
            in_order[position] = pack[rows[position]]
        while cell < len(starts) - 1:
            first = starts[cell]
            small = first + FIELD >= len(rows) or block[first + FIELD] != first
            block_low = block_high = 0
            while cell < len(starts) - 1 and block[starts[cell]] == first:
                start: Any = np.int64(starts[cell])
                end: Any = np.int64(starts[cell + 1])
                if small:
                    low, high = _count(in_order, start, end)
                    _add_fields(totals, -1, low, high, f_of_two)
                    block_low, block_high = block_low + low, block_high + high
                else:
                    for piece in range(start, end, FIELD):
                        low, high = _count(in_order, piece, min(piece + FIELD, end))
                        for field in range(_HALF):
                            in_cell[field] += low >> field * FIELD_BITS & FIELD
                            in_cell[_HALF + field] += high >> field * FIELD_BITS & FIELD
                    for field in range(CODES * COLUMNS):
                        in_block[field] += in_cell[field]
                    _add_tally(totals, -1, in_cell, f)
                cell += 1
            if small:
                _add_fields(totals, 1, block_low, block_high, f_of_two)
            else:
                _add_tally(totals, 1, in_block, f)


@inner_kernel
def _count(pack: np.ndarray, start: int, end: int) -> tuple[int, int]:
    low = high = 0
    for position in range(start, end):
        byte = pack[np.uint32(position)]
        low, high = low + _ONE_IN_FIELDS[0, byte], high + _ONE_IN_FIELDS[1, byte]
    return low, high


@inner_kernel
def _add_fields(totals: np.ndarray, sign: int, low: int, high: int, f_of_two: np.ndarray) -> None:
    for place in range(COLUMNS):
        counts = (low if place < 2 else high) >> place % 2 * CODES * FIELD_BITS
        totals[place] += sign * (f_of_two[counts & _TWO_FIELDS] + f_of_two[counts >> 2 * FIELD_BITS & _TWO_FIELDS])


@inner_kernel
def _add_tally(totals: np.ndarray, sign: int, tally: np.ndarray, f: np.ndarray) -> None:
    """Leaves the tally at zero."""
    for field in range(CODES * COLUMNS):
        totals[field // CODES] += sign * f[tally[field]]
        tally[field] = 0
