"""A score and a rank for each row, from the weights of its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from roughcut.dominance.order import Order
from roughcut.table.decision import DecisionKind
from roughcut.table.preference import Prefer, preference_signs
from roughcut.table.table import Table


@dataclass(frozen=True)
class Composite:
    """The row called `names[i]` has `score[i]`, from 0 to 1, and `rank[i]`, from 1. Tied rows share the better rank.

    The score is the weighted mean of the row's values, each on a scale from its column's worst to its best. A row
    that has none of them has NaN for both. `low` lists the columns in which less is better, and `unscored` those
    that have a weight but no better end. `incomplete` counts the rows that were scored on only some columns.
    Those of `low` that were `turned` are so because they run against the decision.
    """

    names: tuple[str, ...]
    score: np.ndarray
    rank: np.ndarray
    low: tuple[str, ...]
    unscored: tuple[str, ...]
    incomplete: int
    turned: tuple[str, ...] = ()

    @property
    def ranking(self) -> np.ndarray:
        """The rows, the best first."""
        return np.argsort(self.rank, kind="stable")


def composite_of(table: Table, weighed: Table, weight: np.ndarray, prefer: Prefer) -> Composite:
    """`weight` has an entry for each column. It is from the rows that have a decision, which `weighed` holds."""
    schema, signs = table.schema, preference_signs(prefer, table.schema)
    turned = _contrary(Order(weighed, signs * (weight > 0)), weight, prefer)
    signs[turned] = -1
    scored = np.flatnonzero((weight > 0) & (signs != 0))
    sums, weights, blank = np.zeros(table.rows), np.zeros(table.rows), np.zeros(table.rows, bool)
    for columns in np.array_split(scored, len(scored) // 16 + 1):  # A few at a time, to bound the memory.
        for column, numbers in zip(columns, table.source.numbers(columns), strict=True):
            shares = _scaled(signs[column] * numbers)
            present = ~np.isnan(shares)
            np.add(sums, weight[column] * shares, out=sums, where=present)
            weights += weight[column] * present
            blank |= ~present
    score = np.divide(sums, weights, out=np.full(table.rows, np.nan), where=weights > 0).round(12)
    order, rank = np.argsort(-score), np.empty(table.rows)
    rank[order] = np.searchsorted(-score[order], -score[order]) + 1
    return Composite(
        tuple(table.row_names()),
        score,
        np.where(weights > 0, rank, np.nan),
        tuple(schema.names(scored[signs[scored] < 0])),
        tuple(schema.names(np.flatnonzero((weight > 0) & (signs == 0)))),
        int(np.count_nonzero(blank & (weights > 0))),
        tuple(schema.names(turned)),
    )


def _contrary(order: Order, weight: np.ndarray, prefer: Prefer) -> list[int]:
    """The columns that `prefer` leaves open, and in which less clearly goes with the decision's better end.

    The columns in `prefer` show which end that is. Failing those, it is the high end of an ordered decision, unless no
    column rises with it, as with ranks. Of two classes without an order, it is the one that more of the weight favours.
    """
    schema, decision = order.table.schema, order.table.decision
    ordered = decision.ordered or decision.numeric
    if isinstance(prefer, str) or decision.kind == DecisionKind.NONE or not (ordered or len(decision.classes) == 2):
        return []
    named = schema.mask([schema.index(name) for name in prefer] if isinstance(prefer, Mapping) else [])
    falling, rising = (schema.mask(replace(order, signs=sign * order.signs).reversed_columns()) for sign in (1, -1))
    leaning = weight * rising - weight * falling
    high_end = leaning[named].sum() or (1 if ordered and rising.any() else leaning.sum())
    return np.flatnonzero((falling if high_end >= 0 else rising) & ~named).tolist()


def _scaled(numbers: np.ndarray) -> np.ndarray:
    """From 0 for the least to 1 for the greatest. Infinity counts as the finite end."""
    halves, finite = numbers / 2, np.isfinite(numbers)  # Halved, so that no difference overflows.
    low, high = halves.min(where=finite, initial=np.inf), halves.max(where=finite, initial=-np.inf)
    return ((halves - low) / (high - low)).clip(0, 1) if low < high else np.where(np.isnan(numbers), np.nan, 0.5)
