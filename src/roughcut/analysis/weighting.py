"""How much each column matters."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from roughcut.analysis.coding import Screening, WeighedTable, code_table
from roughcut.analysis.composite import Composite, composite_of
from roughcut.analysis.methods import TableOptions
from roughcut.analysis.resampling import GRADES, graded, sample_table
from roughcut.analysis.shapley import shapley_values
from roughcut.analysis.study import Study, with_subjects
from roughcut.discretization.adaptive import significance
from roughcut.discretization.method import Discretizer, find_discretizer
from roughcut.errors import RoughcutError, option
from roughcut.partitions.context import needed_columns
from roughcut.partitions.information import Indiscernibility, conflicts, information
from roughcut.table.decision import Decision, DecisionKind
from roughcut.table.encoding import take_rows
from roughcut.table.method import Method, as_seed
from roughcut.table.preference import Prefer
from roughcut.table.schema import Columns, Schema
from roughcut.table.table import Table
from roughcut.words import Note

MAX_ROWS = 50_000
MOST_INFLATION = 0.5  # By this share, a subject's further rows may raise what noise seems to tell (Kish's effect).


@dataclass(frozen=True)
class Weights:
    """Three measures for each of the input's columns, all taken after the discretization that `coding` names.

    `weight` is the column's Shapley share of the `information`, which is in bits. The shares sum to 1, or are all 0
    for the given `reason`. They are estimated from that many random `orders` of the columns, or exact if that is None.
    `significance` is the dependency that is lost without the column, and `region_share` its own positive region over
    the sum of all columns' (Yang et al.). `rows` of the `table_rows` took part, and `notes` say how they were coded.
    `composite` scores and ranks every row by these weights.
    """

    names: tuple[str, ...]
    weight: np.ndarray
    significance: np.ndarray
    region_share: np.ndarray
    coding: str
    information: float
    orders: int | None
    rows: int
    table_rows: int
    reason: str | None
    screening: Screening
    notes: tuple[Note, ...]
    composite: Composite | None = None

    @property
    def drop(self) -> np.ndarray:
        """Another name for `significance`."""
        return self.significance

    @property
    def sample_note(self) -> Note | None:
        """That a long table was sampled. Fewer rows also take part where subjects repeat, which `notes` tell."""
        return Note("page.sample", rows=self.rows, total=self.table_rows) if self.table_rows > MAX_ROWS else None

    @property
    def ranking(self) -> np.ndarray:
        """The columns, the heaviest first."""
        return np.argsort(-self.weight, kind="stable")


def weights(
    X: Any,
    y: Any,
    discretizer: str | Discretizer | None = "auto",
    *,
    columns: Columns = None,
    prefer: Prefer = None,
    groups: Any = None,
    max_rows: int | None = MAX_ROWS,
    random_state: int | None = 0,
    **options: Unpack[TableOptions],
) -> Weights:
    """Each column's share of the information about the decision, its significance, and a score for each row.

    Parameters
    ----------
    y
        Classes, or a number, which is graded by its quartiles. With None, the information is what tells rows apart.
    discretizer
        The coding of continuous columns. "auto" takes MDLP's cuts, and gives no weight to columns that tell no more
        than chance. Otherwise a name, an instance, or None for the values as they are. It should cut column by
        column: on raw numbers noise ranks high, and a lossless discretizer leaves most columns nothing.
    columns
        Share the weight among these alone, such as a reducer's `selected_`. None of them is screened out.
    prefer
        For the rows' scores: "high", "low" or "none" for each column that is named. The default is "high", or "low"
        for a column that clearly runs against the decision.
    groups
        As for `compare`. The more alike a group's decisions are, the fewer of its rows take part.
    max_rows
        A larger table is weighed on a stratified sample of this size. None takes every row.
    **options
        `nominal`, `ordinal`, `keep`, `ignore`, `task` and `n_jobs`, as for estimators.

    Examples
    --------
    >>> X = [["a", "a", "p"], ["a", "a", "q"], ["b", "b", "p"], ["b", "b", "q"]]
    >>> found = weights(X, ["no", "no", "yes", "yes"])
    >>> found.weight, found.significance
    (array([0.5, 0.5, 0. ]), array([0., 0., 0.]))
    """
    method = Weighing(discretizer, columns, y is not None, **options)
    table = Study.read(method, X, y, groups).table
    found = method.weigh(table, max_rows, as_seed(random_state))
    return replace(found, composite=composite_of(with_every_row(table, method, X), table, found.weight, prefer))


@dataclass(eq=False)
class Weighing(Method):
    """The options of `weights`. A table that is not `supervised` has no decision."""

    discretizer: str | Discretizer | None = "auto"
    columns: Columns = None
    supervised: bool = True

    @property
    def takes(self) -> Collection[DecisionKind]:
        return {DecisionKind.CLASSES, DecisionKind.NUMBER} if self.supervised else {DecisionKind.NONE}

    def table(self, X: Any, y: Any, *, groups: Any = None, **rows: Any) -> Table:
        """Without `groups`, a column that names repeated subjects is found and set aside."""
        table = super().table(X, y, groups=groups, **rows)
        return with_subjects(table, self) if groups is None else table

    def kept(self, schema: Schema) -> list[int]:
        cutter = None if self.discretizer == "auto" else find_discretizer(self.discretizer)
        return super().kept(schema) + schema.find(self.columns) + (cutter.named_columns(schema) if cutter else [])

    def weigh(self, table: Table, max_rows: int | None, seed: int | None) -> Weights:
        chosen = None if self.columns is None else table.schema.find(self.columns)
        return weights_of(table, self.discretizer, max_rows, seed, chosen)


def with_every_row(table: Table, method: Method, X: Any) -> Table:
    """The table that a method made of X, with the rows that have no decision, which can be scored all the same."""
    if table.decided is None:
        return table
    schema = table.schema
    roles = {"nominal": method.nominal, "ignore": method.ignore, "keep": table.usable.tolist()}
    orders = {schema.name(column): levels for column, levels in schema.levels.items()}
    return Weighing(supervised=False, ordinal=orders, **roles).table(X, None, groups=False)


def weights_of(
    table: Table,
    discretizer: str | Discretizer | None,
    max_rows: int | None,
    seed: int | None,
    columns: list[int] | None = None,
) -> Weights:
    """`weights` on an encoded table, without the rows' scores."""
    if columns is not None:
        if not columns:
            raise RoughcutError(f"There is no column to weigh. Name some, or leave {option('columns')} out.")
        table = table.setting_aside(dict.fromkeys(set(table.usable.tolist()) - {*columns}, Note("aside.not_chosen")))
    random = np.random.default_rng(seed)
    sample = sample_table(table, max_rows, random, table.slabs.threads)
    each = _rows_each(sample)
    sample = graded(sample if each is None else _first_rows(sample, each))
    coding = code_table(sample, discretizer, screen=columns is None)
    values, orders = shapley_values(coding.table, coding.sharing, random)
    notes = _notes(table.decision, coding, discretizer == "auto", columns is not None, orders)
    return Weights(
        tuple(table.schema.names()),
        values / (values.sum() or 1),
        drops(coding.table),
        significance(coding.table),
        coding.name,
        information(coding.table, coding.sharing.tolist()),
        orders,
        sample.rows,
        table.rows,
        None if values.any() else "the coded columns tell nothing about the decision",
        coding.screening,
        notes if each is None else (Note("weighing.rows_each", n=each), *notes),
    )


def _rows_each(sample: Table) -> int | None:
    """How many rows of a subject may take part, or None for all.

    The more alike a subject's decisions are, the fewer: further rows would let a column tell them by naming subjects.
    """
    if (groups := sample.row_info.groups) is None:
        return None
    sizes, y = np.bincount(groups), graded(sample).y.astype(np.int64)
    if not (pairs := sizes @ (sizes - 1)) or not np.ptp(y):
        return None
    cells = np.unique(groups * (y.max() + 1) + y, return_counts=True)[1]
    if len(cells) == len(sizes):
        return 1
    if sample.decision.kind == DecisionKind.NUMBER:
        scores = (y - y.mean()) / y.std()
        likeness = (np.square(np.bincount(groups, scores)).sum() - len(y)) / pairs
    else:
        by_chance = np.square(np.bincount(y) / len(y)).sum()
        likeness = (cells @ (cells - 1) / pairs - by_chance) / (1 - by_chance)
    return 1 + int(MOST_INFLATION / likeness) if likeness * (sizes.max() - 1) > MOST_INFLATION else None


def _first_rows(sample: Table, count: int) -> Table:
    """So many rows of each group."""
    groups = np.asarray(sample.row_info.groups)
    order = np.argsort(groups, kind="stable")
    place = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return take_rows(sample, np.sort(order[place < count]))


def drops(table: Table) -> np.ndarray:
    """The dependency that the usable columns lose without each one."""
    columns = table.usable.tolist()
    found, undecided = np.zeros(len(table.schema)), len(conflicts(table, columns))

    def record(others: Indiscernibility, column: int) -> None:
        found[column] = (len(others.partition) - undecided) / table.rows

    start = Indiscernibility.of_classes(table)
    needed_columns(start, columns, lambda state: len(state.partition) == undecided, drop=False, visit=record)
    return found


def _notes(decision: Decision, coding: WeighedTable, auto: bool, chosen: bool, orders: int | None) -> tuple[Note, ...]:
    notes = [Note("weighing.graded", n=GRADES)] if decision.kind == DecisionKind.NUMBER else []
    if coding.screening != Screening.UNSCREENED:
        notes.append(Note(f"weighing.{coding.screening}"))
    else:
        notes.append(Note("weighing.tertiles") if auto else Note("weighing.named", discretizer=coding.name))
    if decision.kind != DecisionKind.NONE and not chosen:
        bar = "strict" if coding.strictness == 1 else "lenient" if coding.strictness else "unscreened"
        notes.append(Note(f"weighing.{bar}"))
    return (*notes, Note("weighing.sampled", n=orders) if orders else Note("weighing.exact"))
