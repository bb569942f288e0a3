"""Reducers and discretizers as an analysis sees them: found by name, labelled, and run on a part of a table."""

from dataclasses import dataclass, fields, replace
from typing import Any, TypedDict

import numpy as np

from roughcut.analysis.study import Study
from roughcut.discretization.method import Discretizer
from roughcut.discretization.result import Discretization
from roughcut.errors import RoughcutError, check_choice
from roughcut.reduction.default import default_reducer
from roughcut.reduction.method import Reducer
from roughcut.reduction.predictive import Predictive
from roughcut.reduction.result import Reduction
from roughcut.registry import DISCRETIZERS, REDUCERS, as_method, entry_of
from roughcut.table.decision import DecisionKind
from roughcut.table.method import Method
from roughcut.table.ordinal import Ordinal
from roughcut.table.schema import Columns
from roughcut.table.table import Table

Analysed = Reducer | Discretizer

RULES = "rules"

#: The options that every method has, which say nothing about the method.
SHARED_OPTIONS = {option.name for option in fields(Method)} | {"encode"}


class TableOptions(TypedDict, total=False):
    """The estimators' options that every analysis takes too."""

    nominal: Columns
    ordinal: Ordinal
    keep: Columns
    ignore: Columns
    task: str
    n_jobs: int | None


@dataclass(frozen=True)
class Choice:
    """The columns that a method keeps, in rising order, and their cuts, if it makes any.

    `coding` is what a discretizer turns the values into. A reducer passes them on untouched, and has its
    `reduction`.
    """

    columns: np.ndarray
    cuts: int | None = None
    coding: Discretization | None = None
    reduction: Reduction | None = None


def find_method(option: str | Analysed, **shared: Any) -> Analysed:
    """With those of the `shared` options that are not None. "minimum" stands for the reducer."""
    given = {name: value for name, value in shared.items() if value is not None}
    if isinstance(method := as_method(option), Analysed):
        return replace(method, **given) if given else method
    if isinstance(method, Method):
        raise RoughcutError(f"method must be a reducer or a discretizer, not a {entry_of(method).estimator}.")
    entries = DISCRETIZERS | REDUCERS
    check_choice("method", method, entries)
    return entries[method].method(**given)


def read_study(
    given: str | Analysed | None, X: Any, y: Any, groups: Any, time: Any, **shared: Any
) -> tuple[Study, Analysed]:
    """A user's table, and the method for it. None stands for the default reducer, which depends on the table."""
    method = find_method(default_reducer(None) if given is None else given, **shared)
    study = Study.read(method, X, y, groups, time)
    if given is None and study.table.decision.kind != DecisionKind.NUMBER:
        method = find_method(default_reducer(study.table.rows), **shared)
    return study, method


def passes(method: Method) -> int:
    """About how many times as long as the others a method takes over the same cells."""
    return 20 if isinstance(method, Predictive) else 1


def label_of(method: Method) -> str:
    """The method's name, with the options that are not at their defaults."""
    name = entry_of(method).name if isinstance(method, Analysed) else RULES
    own = {key: value for key, value in changed_options(method).items() if key not in SHARED_OPTIONS}
    options = [f"{key}={label_of(value) if isinstance(value, Analysed) else value}" for key, value in own.items()]
    return f"{name} ({', '.join(options)})" if options else name


def changed_options(owner: Any) -> dict[str, Any]:
    """The fields of a dataclass that are not at their defaults."""
    return {own.name: value for own in fields(owner) if repr(value := getattr(owner, own.name)) != repr(own.default)}


def choose(method: Analysed, table: Table) -> Choice:
    """A discretizer keeps the columns that still part any rows."""
    if isinstance(method, Discretizer):
        coding = method.discretize(table)
        parting = coding.recode(table).sizes[table.usable] > 1
        return Choice(table.usable[parting], len(coding.cuts.values), coding)
    reduction = method.reduce(table)
    columns = np.sort(np.array(reduction.selected, dtype=np.int64))
    cuts = None if reduction.discretization is None else int(reduction.discretization.cuts.counts[columns].sum())
    return Choice(columns, cuts, reduction=reduction)
