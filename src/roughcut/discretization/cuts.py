"""Cut points, and their placement between neighbouring values."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from roughcut.discretization.midpoints import between, between_times
from roughcut.partitions.codings import coding
from roughcut.partitions.partition import Partition
from roughcut.table.schema import Kind
from roughcut.table.slab import Slab
from roughcut.table.source import Source
from roughcut.table.table import Table

NO_CUTS = np.empty(0, np.int64)


@dataclass(frozen=True)
class Cuts:
    """All columns' cuts in one array, each column's rising: those of column j are `values[starts[j]:starts[j + 1]]`.

    `ranks` has the rank just below each cut in the table that was fitted, if that is known.
    """

    starts: np.ndarray
    values: np.ndarray
    ranks: np.ndarray | None = None

    @classmethod
    def of(cls, columns: Sequence[Sequence[float] | np.ndarray]) -> Cuts:
        starts = np.append(0, np.cumsum([len(own) for own in columns], dtype=np.int64))
        return cls(starts, np.concatenate([np.empty(0), *columns], dtype=np.float64))

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.starts)

    def __getitem__(self, column: int) -> np.ndarray:
        return self.values[self.starts[column] : self.starts[column + 1]]

    def by_column(self) -> list[np.ndarray]:
        starts = self.starts.tolist()
        return [self.values[start:end] for start, end in itertools.pairwise(starts)]


def place_cuts(table: Table, gaps: np.ndarray) -> Cuts:
    """Cuts from sorted (column, rank) pairs, each of which parts that rank from the next.

    A third entry, if there is one, is the rank above the cut, for a cut that was chosen on a sample of the values.
    """
    if gaps.shape[1] == 2:
        gaps = np.column_stack([gaps, gaps[:, 1] + 1])
    columns = np.unique(gaps[:, 0])
    values = table.valued.map(_place, columns, gaps) if len(columns) else np.empty(0)
    ranks = gaps[:, 1] if (gaps[:, 2] == gaps[:, 1] + 1).all() else None
    return Cuts(np.searchsorted(gaps[:, 0], np.arange(len(table.schema) + 1)), values, ranks)


def as_gaps(ranks: Mapping[int, np.ndarray]) -> np.ndarray:
    """The sorted (column, rank) pairs of each column's rising ranks."""
    pairs = (np.column_stack([np.full(len(own), column), own]) for column, own in sorted(ranks.items()))
    return np.concatenate([np.empty((0, 2), np.int64), *pairs]).astype(np.int64)


def interval_codes(table: Table, column: int, ranks: np.ndarray) -> tuple[np.ndarray, int]:
    """A column's codes and their size under cuts given as ranks, with missing apart."""
    return table.slabs.one(coding, column, ranks)


def split_without_cuts(table: Table, partition: Partition, columns: Sequence[int]) -> Partition:
    """Split by the values of nominal columns, and by whether numeric ones are missing."""
    numeric = [column for column in columns if table.schema.kinds[column] != Kind.NOMINAL]
    return partition.by_columns(table, columns, dict.fromkeys(numeric, NO_CUTS))


def _place(slab: Slab, source: Source, picked: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    start, end = np.searchsorted(gaps[:, 0], [slab.first, slab.first + len(slab.codes)])
    positions, ranks = gaps[start:end, 0] - slab.first, gaps[start:end, 1:]
    low, high = slab.values_at(source, positions.repeat(2), ranks.ravel()).reshape(-1, 2).T
    cuts = between(low, high)
    if slab.types.units:
        timed = np.isin(positions, list(slab.types.units))
        cuts[timed] = between_times(low[timed], high[timed])
    return cuts
