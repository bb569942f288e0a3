"""Mutual information as the criterion of a search."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from roughcut.partitions.information import Indiscernibility
from roughcut.partitions.labels import lossless_labels
from roughcut.partitions.partition import Partition
from roughcut.partitions.scores import count_blocks
from roughcut.reduction.chance_test import ChanceTest
from roughcut.reduction.criterion import Criterion
from roughcut.reduction.result import Measure
from roughcut.runtime.jit import kernel
from roughcut.runtime.lazy import lazy
from roughcut.runtime.replicas import Held, ask
from roughcut.table.table import Table


@dataclass(frozen=True)
class CrispCriterion(Indiscernibility, Criterion):
    """A criterion of a coded table, which holds the blocks of its columns itself."""

    chance: ChanceTest | None = field(default=None, kw_only=True)

    @property
    def blocks(self) -> Indiscernibility:
        return self


@dataclass(frozen=True)
class Information(CrispCriterion):
    """I(columns; D). `available` is I(all; D) in units of the measure, as is `residue`: see `Labels`."""

    residue: Held[np.ndarray] | None = None
    available: int = 0

    unit: ClassVar[Measure] = Measure.BITS

    @classmethod
    def of(cls, table: Table, chance: ChanceTest | None = None) -> Self:
        labels = lossless_labels(table)
        start = cls(table, labels.start, (), labels.residue)
        return cls(table, labels.start, (), labels.residue, start.lost, twins=labels.twins, chance=chance)

    @lazy
    def lost(self) -> int:
        """H(D | columns) - H(D | all), to which settled blocks add nothing."""
        return self.entropy - (0 if self.residue is None else ask(_unsettled_sum, self.partition, self.residue))

    @property
    def total(self) -> float:  # type: ignore[override]
        return self.available * self.bit

    @lazy
    def value(self) -> float:
        return (self.available - self.lost) * self.bit

    def gains(self, candidates: np.ndarray) -> np.ndarray:
        return self.information_gains(candidates)

    def break_tie(self, tied: np.ndarray) -> int:
        """The column that forms the fewest combinations of values. A row alone in its block counts one for each."""
        alone = self.table.slabs.replicate(np.arange, 0, len(self.table.y), 1, np.uint32)
        blocks = Partition.whole(self.table, alone).by_columns(self.table, self.columns)
        return int(tied[count_blocks(self.table, blocks, tied).argmin()])


def _unsettled_sum(partition: Partition, values: np.ndarray) -> int:
    return sum(partition.each_stretch(lambda own: _sum_at(values, partition.rows[own])).values())


@kernel
def _sum_at(values: np.ndarray, rows: np.ndarray) -> int:
    total = 0
    for row in rows:
        total += values[row]
    return total
