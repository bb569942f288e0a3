"""From a table to a short list: sample it, let a forest teach, search, and count the rows of each rule."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from roughcut.errors import RoughcutError, check_count, option
from roughcut.prediction.sample import Sample, draw_rows, draw_sample, shuffled_rows, target_of
from roughcut.prediction.target import Target
from roughcut.reduction.result import Reduction
from roughcut.rules.coding import only
from roughcut.rules.method import ClassRules, NumberRules
from roughcut.rules.short.figures import FoundList
from roughcut.rules.short.grid import Axis, axes_of
from roughcut.rules.short.premises import on_finer_axes, premises_of
from roughcut.rules.short.problem import good_loss, strict_problem, taught_problem
from roughcut.rules.short.result import ClassList, NumberList, first_met
from roughcut.rules.short.search import SHORT_LIST, DraftTerms, Limits, ListSearch
from roughcut.rules.short.teacher import Lesson, predicts_when_picked_anew, teach
from roughcut.runtime.lazy import lazy
from roughcut.table.decision import DecisionKind
from roughcut.table.table import Table

MOST_ROWS = 30_000  # The search looks at no more. The figures of the rules are from all rows.
MOST_SHARES = 1_000_000  # Rows times classes.
MOST_RULES = 500
FEWEST_ROWS = 2
PATIENCE, STRICT_PATIENCE = 100, 30
RESTARTS, FEW_RULES = 3, 4  # A few rules are cheap to find anew, and a clumsy form of them is plain to see.
MOST_SKEW, POWERS = 1.2, (3 / 4, 1 / 2, 1 / 3)


@dataclass(frozen=True)
class _Drawn(Target):
    """Of a sample of so many `table_rows`. With all the rows of a rare class, it tells as much as far more would."""

    table_rows: int

    @lazy
    def independent_rows(self) -> float:
        errors = [self.error_of(self.shares * output) ** 2 for output in self.matrix.T]
        return min(self.table_rows, self.variance / (sum(errors) or 1e-300))


def short_rules(method: ClassRules | NumberRules, table: Table, reduction: Reduction | None) -> ClassList | NumberList:
    """On the columns of the reduction, or without one on any."""
    if (max_rules := method.max_rules) is not None:
        check_count("max_rules", max_rules, least=1)
    least, threads = least_rows(method.min_support, table.rows), table.slabs.threads
    random = np.random.default_rng(method.random_state)
    allowed = table if reduction is None else only(table, reduction.selected)
    rows, stands_for, sample = _draw(allowed, random)
    lesson = teach(sample, len(allowed.varying), random, threads)
    limits = Limits(min(max_rules or MOST_RULES, MOST_RULES), least, stands_for)
    axes = axes_of(table, lesson.sample.columns, rows, by_class=not sample.target.numeric)

    def convincing() -> bool:
        picked = len(sample.columns) < lesson.width
        return lesson.sure or (picked and lesson.trusted and predicts_when_picked_anew(allowed, rows, sample, random))

    found, axes, proved = (
        _find(lesson, axes, limits, random, convincing) if axes and limits.rules > 1 else ([], axes, True)
    )
    while True:
        coding, premises = premises_of(found, axes, table.schema)
        first = first_met(coding, premises, coding.select(table.source), threads)
        sizes = np.bincount(first, minlength=len(premises))
        if not found or sizes.min() >= least:  # Only a search on part of the rows can misjudge a size.
            break
        del found[min(int(sizes.argmin()), len(found) - 1)]
    counted = FoundList(table, coding, premises, first, rows, lesson, proved)
    return counted.number_list() if sample.target.numeric else counted.class_list()


def _find(
    lesson: Lesson, axes: list[Axis], limits: Limits, random: np.random.Generator, convincing: Callable[[], bool]
) -> tuple[list[DraftTerms], list[Axis], bool]:
    """The list that the forest teaches, unless what the labels alone prove of it is as good.

    That is so if it predicts as well as the forest, or is far shorter and still fits better. Then the truth is itself
    a list, the rest of the taught one is noise, and the cuts can be placed exactly. If the labels prove nothing, the
    forest must be `convincing`. Returns the rules, their axes, and whether the labels proved them.
    """
    width = lesson.width
    search = ListSearch(
        taught_problem(lesson, axes) if lesson.trusted else strict_problem(lesson, axes, width), limits, random
    )
    if not (found := list(search.run(search.draft_of([]), PATIENCE).terms)):
        return found, axes, False
    moved, finer = on_finer_axes(found, axes)
    search = ListSearch(strict_problem(lesson, finer, width), limits, random)
    taught, bar = search.draft_of(moved), good_loss(lesson) if lesson.trusted else np.inf
    if len(found) <= SHORT_LIST or taught.loss < bar:
        proved = search.run(taught, STRICT_PATIENCE)
        for _ in range(RESTARTS if len(proved.terms) <= FEW_RULES else 0):
            proved = min(proved, search.run(search.draft_of([]), STRICT_PATIENCE), key=lambda own: own.cost)
        if not proved.terms and not convincing():
            return [], axes, True
        # Half the price is about what chance adds to the fit of a chosen list.
        if proved.loss + proved.price / 2 < bar or (proved.loss < taught.loss and proved.price < 0.6 * taught.price):
            return list(proved.terms), finer, True
    return found, axes, False


def least_rows(min_support: float | None, rows: int) -> int:
    if min_support is None:
        return FEWEST_ROWS
    if isinstance(min_support, Real) and not isinstance(min_support, bool):
        if 0 < min_support < 1:
            return math.ceil(round(min_support * rows, 6))
        if min_support >= 1 and float(min_support).is_integer():
            return int(min_support)
    raise RoughcutError(
        f"{option('min_support')} must be a whole number of rows, or a share between 0 and 1, not {min_support!r}."
    )


def _draw(table: Table, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, Sample]:
    """Some rows, how many of the table's each stands for, and their sample. Rare classes keep all their rows."""
    numeric = table.decision.kind == DecisionKind.NUMBER
    classes = 1 if numeric else min(len(table.decision.classes), MOST_RULES)
    rows = draw_rows(table, shuffled_rows(table, random), min(MOST_ROWS, MOST_SHARES // classes))
    labels = np.zeros(table.rows, np.int64) if numeric else table.y
    stands_for = np.bincount(labels)[labels[rows]] / np.bincount(labels[rows])[labels[rows]]
    sample, target = draw_sample(table, rows, [])[0], target_of(table, rows, MOST_RULES)
    weighted = target.weights * stands_for, sample.target.groups, table.rows
    value = _tempered(target.value) if numeric else target.value
    target = _Drawn(target.output, value, target.outputs, target.numeric, *weighted)
    return rows, stands_for, replace(sample, target=target)


def _tempered(scores: np.ndarray) -> np.ndarray:
    """Standard scores with a long tail drawn in by the mildest power that will do. Their order stays.

    Under squared errors, the rules would otherwise single out a few extreme rows and lump all others together.
    """
    side = np.sign(np.mean(scores**3))
    lengths = side * scores - (side * scores).min()
    for power in POWERS:
        if abs(np.mean(scores**3)) <= MOST_SKEW:
            break
        drawn = side * lengths**power
        scores = (drawn - drawn.mean()) / drawn.std()
    return scores
