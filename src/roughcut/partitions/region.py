"""The positive region: labels that keep it, and what each column would add to it."""

import numpy as np

from roughcut.partitions.information import Indiscernibility, conflicts
from roughcut.partitions.partition import Partition
from roughcut.partitions.scores import ClassCells
from roughcut.runtime.jit import kernel
from roughcut.runtime.replicas import derive
from roughcut.table.slab import Slab
from roughcut.table.table import Table

BOUNDARY = np.iinfo(np.uint32).max

_BIT = (1 << np.arange(8)).astype(np.uint8)
_ONES = 0x0101010101010101
_LOW_BITS = 0x7F * _ONES  # Added to a byte's low bits, it carries into the high bit unless they are zero.


def region_start(table: Table) -> Partition:
    """The partition by no column, labelled with the class of each row that all usable columns decide, or BOUNDARY.

    Columns keep the positive region exactly when each of their blocks holds one label.
    """
    return Partition.whole(table, derive(_region_labels, conflicts(table, table.usable.tolist())))


def decided_counts(state: Indiscernibility, columns: np.ndarray) -> np.ndarray:
    """How many unsettled rows each column, in rising order, would put into blocks of one class."""
    slabs = state.table.slabs.for_work(len(state.partition) * len(columns))
    return slabs.map(_decided_counts, columns, state.cells)


def _region_labels(boundary: Partition) -> np.ndarray:
    label = boundary.label.copy()
    label[boundary.rows] = BOUNDARY
    return label


def _decided_counts(slab: Slab, picked: np.ndarray, cells: ClassCells) -> np.ndarray:
    out, sizes = np.zeros(len(picked), np.int64), slab.sizes[picked]
    layout, widest = (cells.rows, cells.block, cells.starts), sizes.max(initial=0)
    if widest <= 8 and len(cells.starts) * 4 * widest >= len(cells.rows):
        _by_bytes(slab.codes, picked, *layout, out)
    else:
        _count_decided(slab.codes, picked, sizes, *layout, cells.cell, np.empty((2, widest), np.uint32), out)
    return out


@kernel
def _count_decided(
    codes: np.ndarray,
    picked: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
    block: np.ndarray,
    starts: np.ndarray,
    cell: np.ndarray,
    scratch: np.ndarray,
    out: np.ndarray,
) -> None:
    for index in range(len(picked)):
        column, size = codes[picked[index]], sizes[index]
        if 1 < size < 63 and len(starts) * 4 * size < len(rows):
            out[index] = _by_masks(column, size, rows, block, starts)
        elif size > 1:
            out[index] = _by_rows(column, rows, block, cell, scratch[0, :size], scratch[1, :size])


@kernel
def _by_masks(column: np.ndarray, size: int, rows: np.ndarray, block: np.ndarray, starts: np.ndarray) -> int:
    """A bit for each code. A large cell soon shows every code, and the rest of it is never read."""
    every, seen, mixed, count = (1 << size) - 1, 0, 0, 0
    for which in range(len(starts) - 1):
        start, end, own = starts[which], starts[which + 1], 0
        for position in range(start, end):
            own |= 1 << int(column[rows[position]])
            if own | mixed == every:
                break
        mixed |= seen & own
        seen |= own
        if end == len(rows) or block[end] == end:
            if seen != mixed:
                for position in range(block[start], end):
                    count += ~mixed >> int(column[rows[position]]) & 1
            seen = mixed = 0
    return count


@kernel
def _by_bytes(
    codes: np.ndarray, picked: np.ndarray, rows: np.ndarray, block: np.ndarray, starts: np.ndarray, out: np.ndarray
) -> None:
    """As `_by_masks` for small cells and up to 8 codes, with a byte of one word for each of 8 columns."""
    bits = np.empty(len(rows), np.int64)
    lanes = bits.view(np.uint8)
    for first in range(0, len(picked), 8):
        width, seen, mixed = min(8, len(picked) - first), 0, 0
        for lane in range(width):
            column = codes[picked[first + lane]]
            for position in range(len(rows)):
                lanes[8 * position + lane] = _BIT[column[rows[position]]]
        for which in range(len(starts) - 1):
            start, end, own = starts[which], starts[which + 1], 0
            for position in range(start, end):
                own |= bits[position]
            mixed, seen = mixed | seen & own, seen | own
            if end == len(rows) or block[end] == end:
                for position in range(block[start], end):
                    bits[position] &= ~mixed
                seen = mixed = 0
        for start in range(0, len(rows), 127):
            counts = 0
            for word in bits[start : start + 127]:
                counts += (word | (word & _LOW_BITS) + _LOW_BITS) >> 7 & _ONES
            for lane in range(width):
                out[first + lane] += counts >> 8 * lane & 255


@kernel
def _by_rows(
    column: np.ndarray, rows: np.ndarray, block: np.ndarray, cell: np.ndarray, last: np.ndarray, held: np.ndarray
) -> int:
    """`held[code]` rows of the block count as decided, until the code turns up in another cell and they are taken back.

    `last[code]` is one past the position at which the code was last seen. Masks stand in for unpredictable branches.
    """
    for code in range(len(last)):
        last[code] = 0
    count = 0
    for position in range(len(rows)):
        code = column[rows[position]]
        fresh = last[code] <= block[position]
        before = np.int64(held[code]) & (np.int64(fresh) - 1)
        after = (before + 1) & -np.int64(fresh | ((last[code] > cell[position]) & (before > 0)))
        last[code], held[code] = position + 1, after
        count += int(after - before)
    return count
