"""How much each column would lower the impurity of a partition."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughcut.partitions.impurity import Impurity
from roughcut.partitions.packed import PackedSlab
from roughcut.partitions.partition import Partition
from roughcut.partitions.splits import PACKED_CODES, list_spans, score_any, score_packed
from roughcut.runtime.jit import kernel
from roughcut.runtime.lazy import lazy
from roughcut.table.slab import Slab
from roughcut.table.table import Table

TILE = 262_144


@dataclass(frozen=True)
class ClassCells:
    """A partition with its blocks divided by class. `cell[i]` is where the cell of `rows[i]` starts, as `block[i]`.

    `starts` lists where each cell starts, then the end.
    """

    rows: np.ndarray
    block: np.ndarray
    cell: np.ndarray
    starts: np.ndarray
    blocks: int

    @classmethod
    def of(cls, partition: Partition, y: np.ndarray) -> ClassCells:
        rows, block, count = partition.rows, partition.block, len(partition.rows)
        cell = np.empty(count, np.uint32)

        def find(own: slice) -> tuple[np.ndarray, int]:
            starts = np.empty(own.stop - own.start, np.uint32)
            cells, blocks = _find_cells(rows[own], block[own], y, own.start, cell[own], starts)
            return starts[:cells].copy(), blocks

        starts, blocks = zip(*partition.each_stretch(find).values(), strict=True)
        return cls(rows, block, cell, np.concatenate([*starts, np.array([count], np.uint32)]), sum(blocks))

    def freedom(self) -> int:
        return len(self.starts) - 1 - self.blocks

    @lazy
    def spans(self) -> np.ndarray:
        spans = np.empty((len(self.starts) + self.blocks + 1, 3), np.uint32)
        return spans[: list_spans(self.block, self.starts, spans)]

    def impurity(self, impurity: Impurity) -> int:
        return _impurity(self.block, self.starts, impurity.of)

    def moved(self, destination: np.ndarray) -> ClassCells:
        """The same cells, each row reading its codes from another: as good as shuffling every column."""
        return replace(self, rows=destination[self.rows])


def count_blocks(table: Table, partition: Partition, columns: np.ndarray) -> np.ndarray:
    """How many blocks those of the partition would become with each column."""
    return table.slabs.for_work(len(partition) * len(columns)).map(_block_counts, columns, partition)


def positive_counts(table: Table, columns: np.ndarray) -> np.ndarray:
    """The size of each single column's positive region."""
    return table.slabs.map(_positive_counts, columns, table.y)


def impurities(
    slab: Slab | PackedSlab, picked: np.ndarray, cells: ClassCells, impurity: Impurity, before: int
) -> np.ndarray:
    """What each picked column leaves of the cells' impurity, which is `before`."""
    if isinstance(slab, PackedSlab):
        return slab.impurities(picked, cells.rows, cells.block, cells.starts, impurity)
    sizes, out = slab.sizes[picked], np.full(len(picked), before)
    running = np.empty(len(cells.rows) + 1, np.int64)
    score_packed(slab.codes, picked, sizes, cells.rows, cells.spans, impurity.of, impurity.of_two, TILE, running, out)
    if slab.widest > PACKED_CODES:
        scratch = np.empty((2, slab.widest), np.uint32)
        layout = cells.rows, cells.block, cells.cell, cells.starts
        score_any(slab.codes, picked, sizes, *layout, impurity.of, impurity.step, scratch, out)
    return out


def _block_counts(slab: Slab, picked: np.ndarray, partition: Partition) -> np.ndarray:
    out, rows, block = np.empty(len(picked), np.int64), partition.rows, partition.block
    _count_blocks(slab.column(picked), slab.sizes[picked], rows, block, np.empty(slab.sizes.max(), np.uint32), out)
    return out


def _positive_counts(slab: Slab, picked: np.ndarray, y: np.ndarray) -> np.ndarray:
    out = slab.sizes[picked]
    repeating = out < len(y)  # Any other column tells all rows apart.
    counts = np.empty(repeating.sum(), np.int64)
    _count_positive(slab.codes, picked[repeating], slab.sizes, y, np.empty((slab.widest, 3), np.uint32), counts)
    out[repeating] = counts
    return out


@kernel
def _find_cells(
    rows: np.ndarray, block: np.ndarray, y: np.ndarray, first: int, cell: np.ndarray, starts: np.ndarray
) -> tuple[int, int]:
    """For a stretch of a partition that starts at the position `first`."""
    for at in range(len(rows)):
        cell[at] = y[rows[at]]
    cells, blocks, start, last = 0, 0, 0, 0
    for at in range(len(rows)):
        position, own = first + at, cell[at]
        new_block = block[at] == position
        new_cell = new_block | (own != last)
        start, last = start + (position - start) * new_cell, own
        cell[at], starts[np.uint32(cells)] = start, position
        cells += new_cell
        blocks += new_block
    return cells, blocks


@kernel
def _impurity(block: np.ndarray, starts: np.ndarray, f: np.ndarray) -> int:
    total = 0
    for index in range(len(starts) - 1):
        start, end = starts[index], starts[index + 1]
        total += f[end - block[start]] - f[start - block[start]] - f[end - start]
    return total


@kernel
def _count_blocks(
    codes: np.ndarray, sizes: np.ndarray, rows: np.ndarray, block: np.ndarray, seen: np.ndarray, out: np.ndarray
) -> None:
    for index in range(len(codes)):
        column, count = codes[index], 0
        for code in range(sizes[index]):
            seen[code] = len(rows)
        for position in range(len(rows)):
            count += seen[column[rows[position]]] != block[position]
            seen[column[rows[position]]] = block[position]
        out[index] = count


@kernel
def _count_positive(
    codes: np.ndarray, picked: np.ndarray, sizes: np.ndarray, y: np.ndarray, tally: np.ndarray, out: np.ndarray
) -> None:
    """A value decides its rows if their classes have the same bits: the AND of them all equals the OR."""
    for index in range(len(picked)):
        column, size, count = codes[picked[index]], sizes[picked[index]], 0
        for code in range(size):
            tally[code, 0], tally[code, 1], tally[code, 2] = 0, 0, 0xFFFFFFFF
        for row in range(len(y)):
            tally[column[row], 0] += 1
            tally[column[row], 1] |= y[row]
            tally[column[row], 2] &= y[row]
        for code in range(size):
            count += np.int64(tally[code, 0]) * (tally[code, 1] == tally[code, 2])
        out[index] = count
