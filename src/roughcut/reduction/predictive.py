"""The fewest columns that predict as well as all on new rows."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from roughcut.errors import RoughcutError, check_count, option_name
from roughcut.prediction.choice import Wish
from roughcut.prediction.selection import Selection, select
from roughcut.prediction.subjects import grouped_by_subjects
from roughcut.reduction.method import Reducer
from roughcut.reduction.result import Measure, Reduction, Step, StepRole, Stop, Trace
from roughcut.table.decision import DecisionKind
from roughcut.table.table import Table
from roughcut.words import Note


@dataclass(eq=False)
class Predictive(Reducer):
    """The fewest columns that predict the target, classes or a number, as well as any set does on held-out rows.

    Parameters
    ----------
    n_features
        Keep exactly so many columns. None keeps as many as help, and none if nothing predicts.
    max_features
        The most columns to keep.
    require
        Columns, by name or index, that the result must hold.
    ignore
        Columns never to use.
    nominal
        Columns whose numbers are categories.
    keep
        Columns to use although they look like identifiers.
    n_jobs
        Threads. None means every core.
    random_state
        The seed of the random cuts, and of which rows are held out.

    Attributes
    ----------
    selected_
        The indices of the chosen columns, best first.
    ranking_
        The indices of all usable columns, best first. It begins with `selected_`.
    path_
        A row for each size that was tried: the size, its held-out skill from 0 to 1, and the standard error of that.
    trace_
        The skill that each column adds, and why the search stopped.

    Examples
    --------
    >>> import numpy as np
    >>> from roughcut import PredictiveReduct
    >>> X = np.random.default_rng(0).normal(size=(400, 10))
    >>> sorted(PredictiveReduct().fit(X, X[:, 2] * X[:, 7] > 0).selected_.tolist())
    [2, 7]
    """

    n_features: int | None = None

    takes_row_info: ClassVar[bool] = True

    @property
    def takes(self) -> Collection[DecisionKind]:
        return {DecisionKind.CLASSES, DecisionKind.NUMBER}

    @property
    def streams(self) -> bool:
        return True

    def table(self, X: Any, y: Any, *, groups: Any = None, **options: Any) -> Table:
        """Without `groups`, rows are grouped by the subjects that the table shows, if any. False leaves them apart."""
        table = super().table(X, y, groups=groups, **options)
        return grouped_by_subjects(table, self.kept(table.schema)) if groups is None else table

    def wish(self, table: Table) -> Wish:
        """The options, once they are known to agree with each other and with the table."""
        required, name = self.required(table), option_name("n_features")
        if self.n_features is not None:
            check_count("n_features", self.n_features, least=1)
            if self.n_features > len(table.usable):
                raise RoughcutError(f"{name} is {self.n_features}, but only {len(table.usable):,} columns are usable.")
            if self.n_features < len(required):
                raise RoughcutError(f"{name} is {self.n_features}, but {len(required)} columns are required.")
            if self.n_features > (self.max_features or self.n_features):
                raise RoughcutError(f"{name} is above {option_name('max_features')}. Give only one of them.")
        return Wish(required, self.max_features, self.n_features, self.random_state)

    def reduce(self, table: Table) -> Reduction:
        return self.reduction(table, select(table, self.wish(table)))

    def reduction(self, table: Table, selection: Selection) -> Reduction:
        """A selection in the form that every reducer gives."""
        required, skills = self.required(table), [0.0, *selection.skills]
        steps = tuple(
            Step(column, skill - before, skill, role=StepRole.REQUIRED if column in required else StepRole.BEST)
            for column, before, skill in zip(selection.selected, skills, skills[1:], strict=False)
        )
        trace = Trace(steps, *self._stop(selection), Measure.SKILL, selection.path[-1].skill)
        path = np.array([(point.size, point.skill, point.error) for point in selection.path])
        learned = {"ranking": np.array(selection.ranking, np.int64), "path": path}
        return Reduction(table.schema, trace, Note("predictive.searched", rows=selection.rows), learned=learned)

    def _stop(self, selection: Selection) -> tuple[Stop, Note]:
        if self.n_features is not None:
            return Stop.N_FEATURES, Note("predictive.exactly", count=self.n_features)
        if selection.size < selection.enough:
            return Stop.MAX_FEATURES, Note("reason.max_features", limit=self.max_features)
        if not selection.predicts:
            return Stop.UNINFORMATIVE, Note("predictive.nothing")
        return Stop.PREDICTIVE, Note("predictive.enough")
