"""What each rule of a list predicts, from all the rows that it decides.

A rule was chosen because its rows stand out, so their own mean flatters it. It is drawn towards what the forest
predicts for those rows without having seen them.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from roughcut.rules.coding import Coding
from roughcut.rules.short.problem import spread
from roughcut.rules.short.result import ClassList, NumberList, Premises
from roughcut.rules.short.teacher import Lesson
from roughcut.table.table import Table

FOREST_ROWS, FOREST_ROWS_IF_PROVED = 10, 2  # The forest's prediction counts as so many more independent rows.
PRIOR_ROWS = 0.5  # So many rows, divided as the classes are, keep every probability above 0.


@dataclass(frozen=True)
class FoundList:
    """`first` is the rule of each of the table's rows, and the `lesson` is about those that were `sampled`.

    In a `proved` list, the labels alone bear out every condition.
    """

    table: Table
    coding: Coding
    premises: Premises
    first: np.ndarray
    sampled: np.ndarray
    lesson: Lesson
    proved: bool

    def class_list(self) -> ClassList:
        decision, (order, weights) = self.table.decision, self._weights()
        cells, shape = self.first * len(decision.classes) + decision.codes, (len(self.premises), len(decision.classes))
        counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        sums = np.bincount(cells[order], weights, math.prod(shape)).reshape(shape)
        totals, base = sums.sum(axis=1, keepdims=True), (sums.sum(axis=0) / sums.sum()).clip(1e-12)
        shares, seen = sums / totals.clip(1e-300), np.unique(decision.codes[self.sampled])
        taught, trust = self._taught(totals[:, 0])
        if taught.shape[1] == len(seen):  # Past the most classes that it tells apart, the forest cannot say.
            shares[:, seen] += trust[:, np.newaxis] * (taught - shares[:, seen])
        shares = shares * totals + PRIOR_ROWS * base
        shares /= shares.sum(axis=1, keepdims=True)
        figures = decision.classes, counts, shares, base
        return ClassList(self.coding, self.premises, decision.name, *figures, learned=self._learned())

    def number_list(self) -> NumberList:
        decision, (order, weights) = self.table.decision, self._weights()
        scale = 2.0 ** (np.frexp(np.abs(decision.values).max())[1] - 1)  # So that no square overflows.
        values, rules = decision.values / scale, self.first[order]
        totals, means = np.bincount(rules, weights).clip(1e-300), np.zeros(len(self.premises))
        means[rules] = values[order]  # Starting from one of its values, the mean of equal ones is exact.
        means += np.bincount(rules, weights * (values[order] - means[rules])) / totals
        spreads = np.sqrt(np.bincount(rules, weights * (values[order] - means[rules]) ** 2) / totals)
        taught, trust = self._taught(totals)
        in_units = np.interp(taught[:, 1], np.sort(self.lesson.sample.target.value), np.sort(values[self.sampled]))
        # A few extreme rows may agree by chance, so their own spread limits the pull only where the list is exact.
        within = totals @ spreads**2
        between = totals @ (means - np.average(means, weights=totals)) ** 2
        reach = spreads + np.abs(in_units - means) * np.sqrt(within / (within + between or 1))
        means += trust * (in_units - means).clip(-reach, reach)
        figures = np.bincount(self.first), means * scale, spreads * scale
        return NumberList(self.coding, self.premises, decision.name, *figures, learned=self._learned())

    def _weights(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows in a fixed order, since sums of floats depend on it, and weights that sum to their worth in rows."""
        order, weights = self.table.canonical_order, self.table.row_info.weights
        weights = np.ones(len(order)) if weights is None else weights[order] / weights.max()
        return order, weights * (weights.sum() / np.square(weights).sum())

    def _taught(self, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each rule, whose rows weigh `totals`: their mean held-out prediction, and its share in the rule's."""
        target, rules = self.lesson.sample.target, self.first[self.sampled]
        weighted = spread(target, self.lesson.held_out) * target.shares[:, np.newaxis]
        sums = np.column_stack([np.bincount(rules, own, len(totals)) for own in weighted.T])
        shares = np.bincount(rules, target.shares, len(totals))
        strength = (FOREST_ROWS_IF_PROVED if self.proved else FOREST_ROWS) * len(target) / len(np.unique(target.groups))
        usable = (shares > 0) & (self.lesson.trusted and len(totals) > 1)
        return sums / shares.clip(1e-300)[:, np.newaxis], usable * strength / (strength + totals)

    def _learned(self) -> dict[str, np.ndarray]:
        return {"selected": self.coding.columns.astype(np.intp)}
