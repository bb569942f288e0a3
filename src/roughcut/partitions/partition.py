"""Blocks of indiscernible rows, of which only the unsettled are kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from types import MappingProxyType

import numpy as np

from roughcut.partitions.codings import PackedCoding, bits_for, coding
from roughcut.partitions.sorting import Codes, counting_order, drop_settled, join_pieces, split_blocks
from roughcut.runtime.lazy import lazy
from roughcut.runtime.replicas import Held, Replicas, ask, derive
from roughcut.runtime.threads import Result, run_all
from roughcut.table.slab import Slab
from roughcut.table.table import Table

STRETCH = 32_768  # Rows that one thread splits at a time, so that they stay in its cache.
KEY_VALUES = 4096  # Columns are joined into one key while the counts for sorting by it stay in the fastest cache.
ROW_BITS, FEW_BYTES = (
    12,
    1 << 16,
)  # Workers exchange so many bits a row, or so many bytes, before they drop settled rows.

#: The ranks of the cuts of those columns that split by their intervals, and not by their values.
ColumnCuts = Mapping[int, np.ndarray]
UNCUT: ColumnCuts = MappingProxyType({})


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

    @staticmethod
    def whole(table: Table, label: Held[np.ndarray] | None = None) -> Partition:
        """The partition by no column, which has one block for each level. Labels default to the classes."""
        label, threads = table.y if label is None else label, table.slabs.executor.worker_threads
        return _as_partition(table.slabs.replicate(_whole, table.y, label, table.levels, threads))

    def __len__(self) -> int:
        return len(self.rows)

    def refine(self, codings: Iterable[Codes]) -> Partition:
        """Split the blocks by columns, given as codes and their size. Reads no more of them once all is settled."""
        partition, joined, size, count = self, list[Codes](), 1, len(self.rows)
        for own in codings if count else ():
            if joined and size * own[1] > max(1024, min(count, KEY_VALUES)):
                partition, joined, size = partition._split(joined, size), [], 1
                if not (count := len(partition.rows)):
                    return partition
            joined.append(own)
            size *= own[1]
        return partition._split(joined, size) if joined else partition

    def by_columns(self, table: Table, columns: Iterable[int], cuts: ColumnCuts = UNCUT) -> Partition:
        """`refine` by columns of the table."""
        sizes, fetch = table.sizes, table.slabs.one
        return self.refine(fetch(coding, column, cuts.get(column)) for column in columns if sizes[column] > 1)

    def restrict(self, kept: Held[np.ndarray]) -> Partition:
        """Only the rows that a mask marks. One as long as a level serves for every level."""
        return _as_partition(derive(_restricted, self, kept))

    def unsettled(self) -> np.ndarray:
        """A mask of the table's rows that are here."""
        mask = np.zeros(len(self.label), dtype=bool)
        mask[self.rows] = True
        return mask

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


class ReplicatedPartition(Replicas[Partition], Partition):
    """A partition of which each worker of a cluster keeps a copy. Its arrays come to the client only if read there."""

    def __len__(self) -> int:
        return self._length

    def by_columns(self, table: Table, columns: Iterable[int], cuts: ColumnCuts = UNCUT) -> Partition:
        """The worker that holds a column packs the codes of the unsettled rows. Each worker splits its copy by them."""
        partition: Partition = self
        waiting = (column for column in columns if table.sizes[column] > 1)
        while len(partition) and (batch := _next_batch(table, waiting, cuts, len(partition))):
            own_cuts = {column: cuts[column] for column in batch if column in cuts}
            packed = table.slabs.prepare(_packed_codings, np.unique(batch), partition, own_cuts)
            partition = _as_partition(derive(_refined, partition, *packed))
        return partition

    @lazy
    def _length(self) -> int:
        return ask(len, self)

    @lazy
    def rows(self) -> np.ndarray:
        return ask(getattr, self, "rows")

    @lazy
    def block(self) -> np.ndarray:
        return ask(getattr, self, "block")

    @lazy
    def label(self) -> np.ndarray:
        return ask(getattr, self, "label")


def _as_partition(held: Held[Partition]) -> Partition:
    return ReplicatedPartition(held.executor, held.copies) if isinstance(held, Replicas) else held


def _whole(y: np.ndarray, label: np.ndarray, levels: int, threads: int) -> Partition:
    by_level, classes, count = label.reshape(levels, -1), int(y.max()) + 1, len(y) // levels
    mixed = np.flatnonzero(by_level.min(axis=1) != by_level.max(axis=1)).tolist()
    rows = np.empty((len(mixed), count), np.uint32)

    def sort(at: int) -> None:
        first = mixed[at] * count
        np.add(counting_order(y[first : first + count], classes), first, out=rows[at])

    run_all(sort, range(len(mixed)), threads)
    return Partition(rows.ravel(), np.arange(0, rows.size, count, dtype=np.uint32).repeat(count), label, threads)


def _restricted(partition: Partition, kept: np.ndarray) -> Partition:
    kept, label = kept.take(partition.rows, mode="wrap"), partition.label
    return Partition(*drop_settled(partition.rows[kept], partition.block[kept], label), label, partition.threads)


def _next_batch(table: Table, waiting: Iterator[int], cuts: ColumnCuts, rows: int) -> list[int]:
    """The columns for one exchange. More could be sent in vain, for rows that the first ones settle."""
    batch, bits = [], 0
    for column in waiting:
        batch.append(column)
        bits += bits_for(len(cuts[column]) + 1 if column in cuts else int(table.sizes[column]))
        if bits >= max(ROW_BITS, 8 * FEW_BYTES // rows):
            break
    return batch


def _packed_codings(slab: Slab, picked: np.ndarray, partition: Partition, cuts: ColumnCuts) -> list[PackedCoding]:
    codings = (coding(slab, position, cuts.get(slab.first + position)) for position in picked.tolist())
    return [PackedCoding.of(own, partition.rows) for own in codings]


def _refined(partition: Partition, *packed: list[PackedCoding]) -> Partition:
    return partition.refine(own.unpacked(partition.rows, len(partition.label)) for own in chain(*packed))
