"""QuickReduct: reduction by the size of the positive region (Chouchoulas and Shen)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np

from roughcut.partitions.information import information
from roughcut.partitions.partition import Partition
from roughcut.partitions.region import BOUNDARY, decided_counts, region_start
from roughcut.partitions.tolerance import Leniency
from roughcut.reduction.chance_test import ChanceTest
from roughcut.reduction.information import CrispCriterion
from roughcut.reduction.method import CrispReducer
from roughcut.reduction.result import Measure, Reduction, Stop
from roughcut.runtime.lazy import lazy
from roughcut.runtime.replicas import ask
from roughcut.table.table import Table
from roughcut.words import Note


@dataclass(eq=False, kw_only=True)
class QuickReducer(CrispReducer):
    """A reduct by dependency: the column that decides most rows, until all that can be are (Chouchoulas and Shen).

    Where columns decide equally many rows, or none, the most informative is taken. The attributes are those of
    `MIBARK`, with the positive region in place of the information.

    Parameters
    ----------
    tolerant
        A blank matches any value (Kryszkiewicz). The default cuts are then quantiles, as adaptive ones rely on blanks.
    precision
        Below 1, a block is decided if that share of it has one class (Ziarko). There is then no `core_`.
    discretizer, stop, max_features, prune, require, ignore, nominal, keep, n_jobs, random_state
        As for `MIBARK`.

    Examples
    --------
    >>> from roughcut import QuickReduct
    >>> QuickReduct().fit([[0, 0, 7], [0, 1, 7], [1, 0, 7], [1, 1, 7]], [0, 1, 1, 0]).selected_
    array([0, 1])
    """

    tolerant: bool = False
    precision: float = 1.0

    @property
    def usual_discretizer(self) -> str:
        return "quantile" if self.tolerant else super().usual_discretizer

    def reduce(self, table: Table) -> Reduction:
        leniency, coded, chance = Leniency(self.tolerant, self.precision), self.coded(table), self.chance_test(table)
        start = (
            Dependency.of(coded.table, chance)
            if leniency.classical
            else LenientDependency.under(leniency, coded.table, chance)
        )
        trace = self.search(table, start, varying=coded.table.sizes > 1)
        if trace.stop == Stop.UNINFORMATIVE and not leniency.classical:
            trace = replace(trace, why=Note("reason.majority" if start.value else "reason.undecidable"))
        name = Note("lenient.tolerant", table=coded.name) if self.tolerant else coded.name
        name = Note("lenient.precision", table=name, precision=self.precision) if self.precision < 1 else name
        return Reduction(
            table.schema, trace, name, tuple(start.core()) if start.monotone else None, coded.discretization
        )


@dataclass(frozen=True)
class Dependency(CrispCriterion):
    """The share of rows in the positive region. `decidable` counts those that all usable columns put there."""

    decidable: int = 0

    unit: ClassVar[Measure] = Measure.DEPENDENCY

    @classmethod
    def of(cls, table: Table, chance: ChanceTest | None = None) -> Dependency:
        start = region_start(table)
        return cls(table, start, (), ask(_decidable_rows, start), chance=chance)

    @property
    def total(self) -> float:  # type: ignore[override]
        return self.decidable / self.table.rows

    @lazy
    def value(self) -> float:
        waiting = len(self.partition) if self.decidable == self.table.rows else ask(_waiting_rows, self.partition)
        return (self.decidable - waiting) / self.table.rows

    def gains(self, candidates: np.ndarray) -> np.ndarray:
        return decided_counts(self, candidates) / self.table.rows

    def as_good_as(self, other: Dependency) -> bool:
        """A search that stops short keeps the columns that inform, though they may not decide a row yet."""
        told = partial(information, self.table)
        return self.value >= other.value and told(self.columns) >= told(other.columns)

    def break_tie(self, tied: np.ndarray) -> int:
        """The most informative column, which leads on where no column enlarges the region."""
        return int(tied[self.information_gains(tied).argmax()])


def _decidable_rows(partition: Partition) -> int:
    return int(np.count_nonzero(partition.label != BOUNDARY))


def _waiting_rows(partition: Partition) -> int:
    """The decidable rows that are still unsettled."""
    return int(np.count_nonzero(partition.label[partition.rows] != BOUNDARY))


@dataclass(frozen=True)
class LenientDependency(Dependency):
    """The dependency under tolerance or variable precision. The partition, of plain blocks, only breaks ties.

    Of the rows that are `watched`, some may still be undecided. Of the others, `settled` are decided for good.
    """

    leniency: Leniency = field(default_factory=Leniency)
    watched: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    settled: int = 0

    @classmethod
    def under(cls, leniency: Leniency, table: Table, chance: ChanceTest | None) -> LenientDependency:
        rows = np.arange(table.rows)
        never = leniency.undecided(table, table.usable.tolist(), rows)
        watched = np.delete(rows, never) if leniency.precision == 1 else rows
        return cls(table, Partition.whole(table), (), table.rows - len(never), leniency, watched, chance=chance)

    @property
    def monotone(self) -> bool:
        """Under variable precision, a further column can split a decided block into undecided ones."""
        return self.leniency.precision == 1

    @lazy
    def waiting(self) -> np.ndarray:
        return self.leniency.undecided(self.table, self.columns, self.watched)

    @lazy
    def decided(self) -> int:
        return self.settled + len(self.watched) - len(self.waiting)

    @lazy
    def value(self) -> float:
        return self.decided / self.table.rows

    @property
    def complete(self) -> bool:
        return self.decided >= self.decidable

    def add(self, columns: Sequence[int]) -> Self:
        grown = super().add(columns)
        return replace(grown, watched=self.waiting, settled=self.decided) if self.monotone else grown

    def gains(self, candidates: np.ndarray) -> np.ndarray:
        return np.array([self.add([column]).value for column in candidates.tolist()]) - self.value
