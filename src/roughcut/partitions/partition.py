"""Blocks of indiscernible rows, of which only the unsettled are kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from roughcut.partitions.sorting import Codes, counting_order, drop_settled, join_pieces, split_blocks
from roughcut.runtime.threads import Result, run_all
from roughcut.table.slab import Slab
from roughcut.table.table import Table

FETCHED_COLUMNS = 4
STRETCH = 32_768  # Rows that one thread splits at a time, so that they stay in its cache.
KEY_VALUES = 4096  # Columns are joined into one key while the counts for sorting by it stay in the fastest cache.


@dataclass(frozen=True)
class Partition:
    """The blocks that hold more than one `label`. Any other block is settled: no further column matters to it.

    `rows` lists their rows block by block, in a block class by class, and `block[i]` is the position in `rows` at
    which the block of `rows[i]` starts.
    """

    rows: np.ndarray
    block: np.ndarray
    label: np.ndarray
    threads: int = 1

    @classmethod
    def whole(cls, table: Table, label: np.ndarray | None = None) -> Partition:
        """The partition by no column, which has one block for each level. Labels default to the classes."""
        label, threads = table.y if label is None else label, table.slabs.executor.own_threads
        by_level, classes = label.reshape(table.levels, -1), int(table.y.max()) + 1
        mixed = np.flatnonzero(by_level.min(axis=1) != by_level.max(axis=1)).tolist()
        rows = np.empty((len(mixed), table.rows), np.uint32)

        def sort(at: int) -> None:
            first = mixed[at] * table.rows
            np.add(counting_order(table.y[first : first + table.rows], classes), first, out=rows[at])

        run_all(sort, range(len(mixed)), threads)
        block = np.arange(0, rows.size, table.rows, dtype=np.uint32).repeat(table.rows)
        return cls(rows.ravel(), block, label, threads)

    def __len__(self) -> int:
        return len(self.rows)

    def refine(self, codings: Iterable[Codes]) -> Partition:
        """Split the blocks by columns, given as codes and their size. Reads no more of them once all is settled."""
        partition, joined, size, count = self, list[Codes](), 1, len(self.rows)
        for coding in codings if count else ():
            if joined and size * coding[1] > max(1024, min(count, KEY_VALUES)):
                partition, joined, size = partition._split(joined, size), [], 1
                if not (count := len(partition.rows)):
                    return partition
            joined.append(coding)
            size *= coding[1]
        return partition._split(joined, size) if joined else partition

    def by_columns(self, table: Table, columns: Iterable[int]) -> Partition:
        """`refine` by columns of the table. On a cluster, it runs where they are unless they are few to fetch."""
        if not table.slabs.executor.remote:
            return self.refine(table.codings(columns))
        partition = self
        for _, group in groupby(columns, table.slabs.holder) if len(self) else ():
            own = np.sort(np.array([column for column in group if table.sizes[column] > 1], np.int64))
            if len(own) > FETCHED_COLUMNS:
                [blocks] = table.slabs.each(_refined, own, partition.rows, partition.block, self.label)
                partition = Partition(*blocks, self.label, self.threads)
            elif len(own):
                partition = partition.refine(*table.slabs.each(_codings, own))
            if not len(partition):
                break
        return partition

    def restrict(self, kept: np.ndarray) -> Partition:
        """Only the rows at the positions where `kept` is true."""
        return Partition(*drop_settled(self.rows[kept], self.block[kept], self.label), self.label, self.threads)

    def starts(self) -> np.ndarray:
        """The position at which each block starts, then the end."""
        return np.append(np.flatnonzero(self.block == np.arange(len(self), dtype=np.uint32)), len(self))

    def each_stretch(self, function: Callable[[slice], Result], least: int = 0) -> dict[int, Result]:
        """`function` of runs of whole blocks, each a job for one thread and its cache, by where they start."""
        if len(self.rows) <= STRETCH:
            return {0: function(slice(0, len(self.rows)))}
        starts = list(dict.fromkeys(self.block[:: max(STRETCH, least)].tolist()))
        stretches = list(map(slice, starts, [*starts[1:], len(self.rows)]))
        return dict(zip(starts, run_all(function, stretches, self.threads), strict=True))

    def _split(self, codings: list[Codes], size: int) -> Partition:
        rows, block, label = self.rows, self.block, self.label
        pieces = self.each_stretch(lambda own: split_blocks(rows[own], block[own], label, codings, size), 2 * size)
        return Partition(*join_pieces(list(pieces.values()), self.threads), label, self.threads)


def _codings(slab: Slab, picked: np.ndarray) -> list[Codes]:
    return [(slab.column(position), int(slab.sizes[position])) for position in picked.tolist()]


def _refined(
    slab: Slab, picked: np.ndarray, rows: np.ndarray, block: np.ndarray, label: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    finer = Partition(rows, block, label).refine(_codings(slab, picked))
    return finer.rows, finer.block
