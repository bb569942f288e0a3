"""The information that a set of columns has about the decision, as a state that grows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from roughcut.partitions.context import needed_columns
from roughcut.partitions.impurity import Impurity, entropy_impurity
from roughcut.partitions.labels import lossless_labels
from roughcut.partitions.partition import ColumnCuts, Partition
from roughcut.partitions.scores import ClassCells, impurities
from roughcut.runtime.lazy import lazy
from roughcut.runtime.replicas import Held, ask, derive
from roughcut.table.table import Table


@dataclass(frozen=True)
class Indiscernibility:
    """The blocks of a table that `columns` leave unsettled. `twins` is as in `Labels`."""

    table: Table
    partition: Partition
    columns: tuple[int, ...] = ()
    twins: Held[np.ndarray] | None = field(default=None, kw_only=True)

    @classmethod
    def of_classes(cls, table: Table) -> Self:
        """No column yet. A block is settled when it holds one class."""
        return cls(table, Partition.whole(table))

    @classmethod
    def lossless(cls, table: Table) -> Self:
        """No column yet. A block is settled when no usable column can tell more about it."""
        labels = lossless_labels(table)
        return cls(table, labels.start, twins=labels.twins)

    def add(self, columns: Sequence[int]) -> Self:
        if not len(columns):
            return self
        partition = self.partition.by_columns(self.table, columns)
        return replace(self, partition=partition, columns=(*self.columns, *columns))

    def cut(self, cuts: ColumnCuts) -> Self:
        """With the blocks split by the intervals of some columns, which do not join `columns`."""
        return replace(self, partition=self.partition.by_columns(self.table, cuts, cuts))

    @property
    def complete(self) -> bool:
        return not len(self.partition)

    @lazy
    def cells(self) -> Held[ClassCells]:
        return derive(ClassCells.of, self.partition, self.table.y)

    @lazy
    def freedom(self) -> int:
        """The degrees of freedom of the classes within the blocks."""
        return ask(ClassCells.freedom, self.cells)

    @lazy
    def measure(self) -> Impurity:
        return entropy_impurity(self.table.rows, self.table.levels)

    @lazy
    def bit(self) -> float:
        """Bits a row for each unit of `measure`."""
        return self.measure.unit / len(self.table.y)

    @lazy
    def entropy(self) -> int:
        """The entropy of the unsettled blocks, in units of `measure`."""
        return ask(ClassCells.impurity, self.cells, self.measure)

    def information_gains(self, candidates: np.ndarray) -> np.ndarray:
        """I(a; D | columns) in bits for each candidate a, which are in rising order."""
        return self.impurity_gains(candidates, self.measure) * self.bit

    def impurity_gains(
        self, candidates: np.ndarray, impurity: Impurity, moved: Held[ClassCells] | None = None
    ) -> np.ndarray:
        """The drop in impurity from splitting by each of the candidates, which are in rising order.

        With cells that were `moved`, it is that of the shuffled candidates.
        """
        before = self.entropy if impurity is self.measure else ask(ClassCells.impurity, self.cells, impurity)
        slabs = self.table.slabs.for_work(len(self.partition) * len(candidates))
        return before - slabs.map(impurities, candidates, moved or self.cells, impurity, before)

    def core(self) -> list[int]:
        """The usable columns without which some block stays unsettled."""
        start = self
        if self.twins is not None:
            start = replace(start, partition=start.partition.restrict(derive(np.logical_not, self.twins)))
        return needed_columns(start, self.table.varying.tolist(), lambda state: state.complete, drop=False)


def information(table: Table, columns: Sequence[int]) -> float:
    """I(columns; D) in bits."""
    start = Indiscernibility.of_classes(table)
    return (start.entropy - start.add(columns).entropy) * start.bit


def conflicts(table: Table, columns: Sequence[int]) -> Partition:
    """The blocks of several classes: everything outside the positive region."""
    return Partition.whole(table).by_columns(table, columns)


def positive_share(table: Table, columns: Sequence[int]) -> float:
    return (len(table.y) - len(conflicts(table, columns))) / len(table.y)
