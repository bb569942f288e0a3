"""Reduction by fuzzy mutual information (Xu, Miao, Wei, Feng and Bi)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from roughcut.errors import RoughcutError, check_choice, option
from roughcut.fuzzy.cells import FuzzyCells
from roughcut.fuzzy.levels import level_table
from roughcut.fuzzy.measures import MEASURES
from roughcut.fuzzy.terms import DEFAULT_TERMS, Terms, TermsOption
from roughcut.partitions.context import needed_columns
from roughcut.partitions.information import Indiscernibility
from roughcut.reduction.criterion import Criterion
from roughcut.reduction.fuzzy_method import FuzzyReducer
from roughcut.reduction.information import Information
from roughcut.reduction.result import Measure, Reduction
from roughcut.runtime.lazy import lazy
from roughcut.table.table import Table
from roughcut.words import Note

PLAIN_LOSS = 1e-6  # In bits: far above rounding.


@dataclass(eq=False)
class FuzzyMI(FuzzyReducer):
    """The columns that tell most by fuzzy mutual information, from raw numbers or a `FuzzyTable` (Xu et al.).

    Parameters
    ----------
    measure
        "level", which never falls as columns are added, or the paper's "min", which stops when no column gains.
    terms
        The number of triangular terms for each numeric column, or a mapping from columns to their peaks.
    levels
        The number of crisp tables that stand for the fuzzy one.
    fuzzy_target
        Take a target of real numbers, and give it fuzzy terms too.
    stop
        "chance", "lossless", or the share of the information that may be lost.
    max_features, prune, require, ignore, nominal, keep, n_jobs, random_state
        As for `MIBARK`.

    Attributes
    ----------
    selected_
        The indices of the chosen columns, in order of choice. There may be none.
    trace_
        Each column's gain, and why the search stopped.

    Examples
    --------
    >>> from roughcut import FuzzyMIReducer
    >>> from sklearn.datasets import load_iris
    >>> FuzzyMIReducer(max_features=1).fit(*load_iris(return_X_y=True)).selected_
    array([3])
    """

    measure: str = "level"
    terms: TermsOption = DEFAULT_TERMS
    levels: int = 10
    fuzzy_target: bool = False
    stop: str | float = field(default="chance", kw_only=True)

    @property
    def streams(self) -> bool:
        return self.measure != "min"

    def reduce(self, table: Table) -> Reduction:
        check_choice("measure", self.measure, MEASURES)
        table, terms = self.fuzzified(table)
        if self.measure == "level":
            stack = level_table(table, terms, self.levels)
            trace = self.search(table, LevelInformation.of(stack, self.chance_test(table)), varying=stack.sizes > 1)
            return Reduction(table.schema, trace, Note("searched.levels", levels=self.levels), fuzzy=True)
        if not isinstance(self.stop, str):
            raise RoughcutError(
                f"{option('measure', 'min')} has no total to take a share of. Use {option('measure', 'level')}, "
                f"or {option('max_features')}."
            )
        trace = replace(self, stop="lossless", prune=False).search(table, MinInformation.of(table, terms))
        return Reduction(table.schema, trace, Note("searched.cells"), fuzzy=True)


class LevelInformation(Information):
    """The information of a table of levels. Fuzzy terms have not seen the decision, so chance is judged on them."""

    @property
    def chance_blocks(self) -> Indiscernibility:
        return self

    def chance_gains(self, candidates: np.ndarray, gains: np.ndarray) -> np.ndarray:
        return gains

    def information_gains(self, candidates: np.ndarray) -> np.ndarray:
        """Kept, because the test of chance asks for the same gains as the search."""
        if len(new := candidates[np.isnan(self._gains[candidates])]):
            self._gains[new] = super().information_gains(new)
        return self._gains[candidates]

    @lazy
    def _gains(self) -> np.ndarray:
        return np.full(len(self.table.sizes), np.nan)

    def add(self, columns: Sequence[int]) -> Self:
        vars(self).pop("cells", None)  # They have served, and would stay in memory beside the next ones.
        return super().add(columns)

    def plainly_needed(self, columns: Sequence[int]) -> list[int]:
        """No level gains by losing a column, so one that the first level needs is needed."""
        table = self.table
        first = replace(table, decision=replace(table.decision, codes=table.y[: table.rows]), levels=1)
        start = Indiscernibility.of_classes(first).add([own for own in self.columns if own not in columns])
        enough = start.add(columns).entropy + PLAIN_LOSS / start.bit
        return needed_columns(start, columns, lambda state: state.entropy <= enough, drop=False)


@dataclass(frozen=True)
class MinInformation(Criterion):
    """H(D) - H(D | columns) by the paper's formula, which can fall as columns are added."""

    table: Table
    terms: Terms
    cells: FuzzyCells
    prior: float
    columns: tuple[int, ...] = ()
    total: None = None

    unit: ClassVar[Measure] = Measure.BITS

    @classmethod
    def of(cls, table: Table, terms: Terms) -> MinInformation:
        whole = FuzzyCells.whole(table.rows)
        return cls(table, terms, whole, whole.entropy(table.decision))

    @lazy
    def value(self) -> float:
        return self.prior - self.cells.entropy(self.table.decision)

    def gains(self, candidates: np.ndarray) -> np.ndarray:
        return np.array([self.add([column]).value for column in candidates.tolist()]) - self.value

    def add(self, columns: Sequence[int]) -> MinInformation:
        cells = self.cells
        for column in columns:
            cells = cells.refine(self.terms.memberships(self.table, column))
        return replace(self, cells=cells, columns=(*self.columns, *columns))
