"""The saved form of a discretization."""

from dataclasses import replace
from typing import Any

import numpy as np

from roughcut.discretization.cuts import Cuts
from roughcut.discretization.intervals import Side
from roughcut.discretization.result import Discretization
from roughcut.discretization.tally import Tally
from roughcut.storage.schema import Positions, Record, check_categories, check_cuts
from roughcut.storage.values import restore_value, store_value
from roughcut.table.decision import DecisionKind
from roughcut.table.schema import Kind, Schema


class StoredBins(Record):
    """The fields of a `Tally`, with one list of `totals` for each class."""

    target: DecisionKind
    rows: list[float]
    totals: list[list[float]]
    classes: list[str]
    deviation: float


class StoredCuts(Record):
    """`whole` has the values of the discrete columns that a reducer left uncut.

    `groups` has a code for each category of a column.
    """

    cuts: dict[str, list[float]]
    learned: dict[str, Any]
    whole: dict[str, list[str]] = {}  # noqa: RUF012  (msgspec copies it)
    closed: Side = Side.RIGHT
    groups: dict[str, list[int]] = {}  # noqa: RUF012
    special: dict[str, list[Any]] = {}  # noqa: RUF012
    bins: StoredBins | None = None
    plain_names: bool = False


def store(result: Discretization, schema: Schema) -> StoredCuts:
    cuts = {schema.name(column): result.cuts[column].tolist() for column in np.flatnonzero(result.cuts.counts).tolist()}
    categories = result.schema.categories
    whole = {schema.name(column): list(categories[column]) for column in categories if column not in schema.categories}
    groups = {schema.name(column): codes.tolist() for column, codes in result.groups.items()}
    special = {schema.name(column): store_value(values.tolist()) for column, values in result.special.items()}
    bins = None if result.tally is None else _store_bins(result.tally)
    return StoredCuts(
        cuts, store_value(result.learned), whole, result.closed, groups, special, bins, result.plain_names
    )


def restore(stored: StoredCuts, schema: Schema) -> Discretization:
    positions = Positions(schema)
    for name, values in stored.whole.items():
        check_categories(name, values)
    whole = {positions[name]: values for name, values in stored.whole.items()}
    kinds = np.where(schema.mask(whole), np.int8(Kind.NOMINAL), schema.kinds)
    schema = replace(schema, kinds=kinds, categories={**schema.categories, **whole})
    cuts: list[list[float]] = [[] for _ in kinds]
    for name, own in stored.cuts.items():
        check_cuts(schema, positions[name], own)
        cuts[positions[name]] = own
    groups = {positions[name]: np.array(codes, np.int64) for name, codes in stored.groups.items()}
    for column, codes in groups.items():
        if len(codes) != len(schema.categories[column]) or set(codes.tolist()) != set(range(len(np.unique(codes)))):
            raise ValueError(f"the groups of {schema.name(column)!r} do not fit its categories")
    special = {positions[name]: np.array(restore_value(own), np.float64) for name, own in stored.special.items()}
    for column, numbers in special.items():
        _check_special(schema, column, numbers)
    result = Discretization(schema, Cuts.of(cuts), restore_value(stored.learned), stored.closed, groups, special)
    result = replace(result, plain_names=stored.plain_names)
    return result if stored.bins is None else replace(result, tally=_restore_bins(stored.bins, result))


def _check_special(schema: Schema, column: int, values: np.ndarray) -> None:
    possible = np.isin(values, range(len(schema.levels[column]))) if column in schema.levels else ~np.isnan(values)
    if schema.kinds[column] == Kind.NOMINAL or not possible.all() or not np.array_equal(values, np.unique(values)):
        raise ValueError(f"the special values of {schema.name(column)!r} must rise, in a numeric column")


def _store_bins(tally: Tally) -> StoredBins:
    return StoredBins(tally.kind, tally.rows.tolist(), tally.totals.T.tolist(), list(tally.classes), tally.deviation)


def _restore_bins(stored: StoredBins, result: Discretization) -> Tally:
    starts, kind = np.append(0, np.cumsum(result.bin_counts + 1)), stored.target
    width = {DecisionKind.CLASSES: max(len(stored.classes), 2), DecisionKind.NUMBER: 2, DecisionKind.NONE: 0}[kind]
    rows, totals = np.array(stored.rows).reshape(starts[-1]), np.array(stored.totals).reshape(width, starts[-1]).T
    counts = np.column_stack([rows, totals[:, :1] if kind == DecisionKind.NUMBER else totals])
    named = len(set(stored.classes)) == (width if kind == DecisionKind.CLASSES else 0)
    if not named or (counts < 0).any() or not counts[: starts[1]].any(axis=0).all():
        raise ValueError("the rows of its bins do not add up")
    # In the layout of a fresh fit, sums are rounded as they were there.
    return Tally(starts, rows, np.ascontiguousarray(totals), kind, tuple(stored.classes), stored.deviation)
