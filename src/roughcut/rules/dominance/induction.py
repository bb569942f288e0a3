"""From a table to a list of rules that keeps the order.

The list peels classes off both ends: "at least" the best, "at most" the worst, "at least" the second best, and so on.
Each step gives the best class that is left to rows that are good enough, or the worst to rows that are bad enough, so
no row is predicted worse than one that it dominates.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from roughcut.dominance.order import Order, check_consistency
from roughcut.errors import check_count
from roughcut.reduction.default import FEWEST_TO_HOLD_OUT
from roughcut.reduction.result import Reduction
from roughcut.rules.dominance.conditions import Span, joined, premises_of, spans_of
from roughcut.rules.dominance.covering import Covering, pack, size
from roughcut.rules.dominance.result import DominanceList
from roughcut.rules.method import ClassRules
from roughcut.rules.short.induction import least_rows
from roughcut.table.table import Table

MOST_ROWS = 20_000  # Predictive rules are chosen on no more. Their figures are from all rows.
SPANS_A_COLUMN = 24
SPAN_CELLS = 20_000_000  # A column may have more spans, as long as all spans times the rows stay below this.


@dataclass(frozen=True)
class _Found:
    """A rule for "at least" a class if its `side` is 1, and for "at most" if it is -1."""

    spans: list[Span]
    side: int
    label: int


def dominance_rules(method: ClassRules, table: Table, reduction: Reduction | None) -> DominanceList:
    """On the columns of the reduction or the method's reducer, and without either on any."""
    order, consistency = method.order(table), method.consistency
    if consistency is not None:
        check_consistency(consistency)
    elif table.rows < FEWEST_TO_HOLD_OUT:
        consistency = 1
    least = 1 if method.min_support is None else least_rows(method.min_support, table.rows)
    if method.max_rules is not None:
        check_count("max_rules", method.max_rules, least=1)
    if reduction is None and (reducer := method.find_reducer()):
        reduction = reducer.reduce(table)
    columns = table.varying.tolist() if reduction is None else sorted(reduction.selected)
    found = list(_peel(order, columns, consistency, least, method.random_state))
    if method.max_rules is not None and len(found) >= method.max_rules:
        found = _most_deciding(table, found, method.max_rules - 1)
    return _listed(table, found, consistency)


def _peel(
    order: Order, columns: list[int], consistency: float | None, least: int, seed: int | None
) -> Iterator[_Found]:
    table = order.table
    rows = table.canonical_order
    if consistency is None:
        rows = np.random.default_rng(seed).choice(rows, MOST_ROWS, replace=False) if len(rows) > MOST_ROWS else rows
    else:
        bounds = dict(zip((1, -1), order.bounds(columns, consistency), strict=True))
    most = max(SPANS_A_COLUMN, SPAN_CELLS // len(rows) // max(1, len(columns)))
    y, everyone = table.y[rows].astype(np.int64), pack(np.ones(len(rows), bool))
    spans, coverings = {}, {}
    for side in (1, -1):
        listed, met = [np.empty((0, 3), np.int64)], [np.empty((0, len(everyone)), np.uint64)]
        for column in columns:
            ranks, new = table.column(column)[rows], spans_of(table, column, side * order.signs[column], most)
            listed.append(new)
            met.append(pack(Span(*new.T[..., np.newaxis]).met_by(ranks)))
        spans[side], coverings[side] = np.concatenate(listed), Covering(np.concatenate(met), everyone, least)
    rest, unions = everyone, _unions(np.unique(table.y).tolist())
    for step, (side, label) in enumerate(unions):
        covering, members = coverings[side], pack(side * y >= side * label)
        if consistency is None:
            premises = covering.predictive(rest & members, rest & ~members, len(columns))
        else:
            premises = covering.consistent(members, pack(side * bounds[side][rows] >= side * label), consistency)
        for premise in sorted(premises or (), key=lambda own: -size(covering.rows(own) & members)):
            yield _Found(joined([Span(*spans[side][condition].tolist()) for condition in premise]), side, label)
        if step < len(unions) - 2:  # The last two unions are each other's complement, and are found on the same rows.
            if premises is None:
                return
            rest = rest & covering.outside(premises)


def _unions(labels: list[int]) -> list[tuple[int, int]]:
    """One for each class, from both ends in turn."""
    middle = len(labels) // 2
    upward, downward = [(1, label) for label in labels[middle:][::-1]], [(-1, label) for label in labels[:middle]]
    inner = [upward.pop(), downward.pop()]
    outer = sorted([*enumerate(upward), *enumerate(downward)], key=lambda own: own[0])
    return [union for _, union in outer] + inner


def _meeting(table: Table, rule: _Found) -> np.ndarray:
    return np.all([span.met_by(table.column(span.column)) for span in rule.spans], axis=0)


def _most_deciding(table: Table, found: list[_Found], count: int) -> list[_Found]:
    """Take, one by one, the rule that brings the predictions closest to the classes. Any such part keeps the order."""
    met, y = [np.flatnonzero(_meeting(table, rule)) for rule in found], table.y.astype(np.int64)
    first, predicted = np.full(table.rows, len(found)), np.full(table.rows, _otherwise(found, y, y))
    waiting = list(range(len(found)))

    def gain(at: int) -> int:
        rows = met[at][first[met[at]] > at]
        return int((abs(predicted[rows] - y[rows]) - abs(found[at].label - y[rows])).sum())

    for _ in range(count):
        waiting.remove(best := max(waiting, key=gain))
        rows = met[best][first[met[best]] > best]
        first[rows], predicted[rows] = best, found[best].label
    return [rule for at, rule in enumerate(found) if at not in waiting]


def _otherwise(found: list[_Found], left: np.ndarray, y: np.ndarray) -> int:
    """The median class of the rows that are `left`, but between those of the "at most" and the "at least" rules."""
    low = max((rule.label for rule in found if rule.side < 0), default=int(y.min()))
    high = min((rule.label for rule in found if rule.side > 0), default=int(y.max()))
    return int(np.clip(np.quantile(left if len(left) else y, 0.5, method="lower"), low, high))


def _listed(table: Table, found: list[_Found], consistency: float | None) -> DominanceList:
    classes, left = table.decision.classes, np.ones(table.rows, bool)
    met, decided = (np.zeros((len(found) + 1, len(classes)), np.int64) for _ in range(2))
    for at, rule in enumerate(found):
        rows = _meeting(table, rule)
        met[at], decided[at] = (np.bincount(table.y[own], minlength=len(classes)) for own in (rows, rows & left))
        left &= ~rows
    met[-1] = decided[-1] = np.bincount(table.y[left], minlength=len(classes))
    coding, premises = premises_of(table, [*(rule.spans for rule in found), []])
    sides = np.array([*(rule.side for rule in found), 0])
    labels = np.array([*(rule.label for rule in found), _otherwise(found, table.y[left], table.y)])
    learned = {"selected": coding.columns.astype(np.intp), "consistency": consistency}
    return DominanceList(coding, premises, table.decision.name, classes, sides, labels, met, decided, learned=learned)
