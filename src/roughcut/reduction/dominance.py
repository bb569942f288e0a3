"""Reduction that keeps the quality of the dominance approximations (Greco, Matarazzo and Słowiński)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from roughcut.dominance.order import Order, check_consistency
from roughcut.partitions.context import needed_columns
from roughcut.reduction.chance_test import ChanceTest
from roughcut.reduction.criterion import Criterion
from roughcut.reduction.method import GreedyReducer
from roughcut.reduction.result import Measure, Reduction
from roughcut.runtime.threads import run_all
from roughcut.table.preference import Prefer
from roughcut.table.table import Table
from roughcut.words import Note

SAMPLED_ROWS = 2000


@dataclass(eq=False)
class DominanceReducer(GreedyReducer):
    """The columns that keep the quality of the dominance approximations, for classes with an order.

    A row that is at least as good as another in every column should not have a worse class. The quality is the share
    of rows that never break this order (Greco, Matarazzo and Słowiński).

    Parameters
    ----------
    prefer
        Maps columns to "high", the default, "low", or "none" for one in which rows must be equal to be compared.
    consistency
        The share of the rows that dominate a row which must agree with it. Below 1, it forgives some noise.
    stop, max_features, prune, require, ignore, nominal, ordinal, keep, n_jobs, random_state
        As for `MIBARK`.

    Attributes
    ----------
    selected_
        The indices of the chosen columns, in order of choice.
    quality_
        The quality of approximation with the chosen columns. `trace_.total` is that with all.
    core_
        At a consistency of 1, the columns that are in every reduct.
    trace_
        Each column's gain in quality, and why the search stopped.

    Examples
    --------
    >>> from roughcut import DominanceReduct
    >>> X = [[1, 30], [2, 20], [1, 10], [2, 10]]
    >>> DominanceReduct(prefer={1: "low"}).fit(X, [1, 2, 3, 3]).selected_
    array([1])
    """

    prefer: Prefer = None
    consistency: float = 1

    def cautions(self, table: Table) -> list[Note]:
        return Order.of(table, self.prefer).cautions()

    def reduce(self, table: Table) -> Reduction:
        self.required(table)
        check_consistency(self.consistency)
        order, columns = Order.of(table, self.prefer), table.varying.tolist()
        doubtful = np.less(*order.bounds(columns, self.consistency))
        chance = self.chance_test(table) if self.stops_short else None
        total, everyone = float(np.mean(~doubtful)), np.ones(table.rows, bool)
        start = Quality(order, self.consistency, doubtful, everyone, total, chance, doubted_at=doubtful * len(columns))
        strict = self.consistency == 1  # Otherwise a column can lower the quality, and there is no core.
        core = needed_columns(start, columns, lambda state: state.complete, drop=False) if strict else []
        trace = self.search(table, start, core=core)
        learned: dict[str, object] = {"quality": trace[-1].value if len(trace) else start.value}
        if strict:
            learned["core"] = np.array(core, np.intp)
        about = Note("dominance.searched" if strict else "dominance.searched_at", consistency=self.consistency)
        return Reduction(table.schema, trace, about, learned=learned)


@dataclass(eq=False)
class Quality(Criterion):
    """The share of rows that are in no boundary.

    `always` marks the rows that are in one with all columns, and `suspects` those that are with some of `columns`.
    """

    order: Order
    consistency: float
    always: np.ndarray
    suspects: np.ndarray
    total: float | None
    chance: ChanceTest | None
    columns: tuple[int, ...] = ()
    #: For each row, the most columns with which it has been in a boundary. All states of a search share it.
    doubted_at: np.ndarray = field(kw_only=True)

    unit: ClassVar[Measure] = Measure.DEPENDENCY

    @cached_property
    def doubtful(self) -> np.ndarray:
        if self.consistency == 1:
            return self.order.breaking(self.columns, self.suspects, self.always)
        found = self.order.doubtful(self.columns, self.consistency, np.arange(self.order.table.rows))
        np.maximum(self.doubted_at, found * len(self.columns), out=self.doubted_at)
        return found

    @property
    def complete(self) -> bool:
        """Below a consistency of 1, the likeliest rows are tried first: too many of them are usually in a boundary."""
        allowed = int(self.always.sum())
        tried = 2 * allowed + SAMPLED_ROWS
        if self.consistency < 1 and "doubtful" not in vars(self) and 2 * tried < len(self.always):
            likeliest = np.argpartition(-self.doubted_at, tried)[:tried]
            if self.order.doubtful(self.columns, self.consistency, likeliest).sum() > allowed:
                return False
        return super().complete

    @property
    def value(self) -> float:
        return float(np.mean(~self.doubtful))

    def gains(self, candidates: np.ndarray) -> np.ndarray:
        """Below a consistency of 1 cones must be counted, so a long table's gains are of some rows."""
        if self.consistency == 1:
            value = self.value
            return np.array([self.add([column]).value - value for column in candidates.tolist()])
        rows = self.order.table.canonical_order[:SAMPLED_ROWS]

        def quality(column: int) -> float:
            return np.mean(~self.order.doubtful([*self.columns, column], self.consistency, rows)).item()

        threads = self.order.table.slabs.threads if self.order.table.rows > SAMPLED_ROWS else 1
        return np.array(run_all(quality, candidates.tolist(), threads)) - np.mean(~self.doubtful[rows])

    def add(self, columns: Sequence[int]) -> Self:
        return replace(self, columns=(*self.columns, *columns), suspects=vars(self).get("doubtful", self.suspects))

    def break_tie(self, tied: np.ndarray) -> int:
        """The column that leaves the fewest pairs out of order. Often none frees a row from all its pairs."""
        rows = self.order.table.canonical_order
        rows = rows[self.doubtful[rows]][:SAMPLED_ROWS]
        cones = (self.order.cones([*self.columns, column]) for column in tied.tolist())
        return int(tied[np.argmin([own.sizes(rows, rows, only_lower=True).sum() for own in cones])])
