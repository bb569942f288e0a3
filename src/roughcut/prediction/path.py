"""The held-out skill of the best so many columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from roughcut.prediction.forest import Fit, Forest
from roughcut.prediction.ranking import go_backward
from roughcut.prediction.sample import Sample, searched_columns
from roughcut.prediction.target import Target
from roughcut.table.table import Table

FOLDS, FOLD_DEALS = 4, 8


@dataclass(frozen=True)
class Point:
    """`skill` is the share of the loss that so many columns remove, and `error` is its standard error."""

    size: int
    skill: float
    error: float


def point_of(target: Target, fit: Fit) -> Point:
    return _point(target, len(fit.columns), fit.predictions, fit.wobble)


def path_in_folds(
    table: Table,
    rows: np.ndarray,
    forest: Forest,
    required: Sequence[int],
    sizes: Sequence[int],
    random: np.random.Generator,
    step: Callable[[], None],
) -> list[Point]:
    """Order the columns backward without each fold of the rows, and predict that fold. So no choice flatters it."""
    sample, target = forest.sample, forest.sample.target
    parts = target.deal(FOLDS, 1, random)[0]
    predictions, wobbles = np.zeros((2, len(sizes), *target.matrix.shape), np.float32)
    for part in range(parts.max() + 1):
        tested = parts == part
        if len(sample.columns) < len(table.varying):
            columns = searched_columns(table, rows[~tested], required, len(sample.columns))[0]
            sample = Sample.of(table, rows, columns, target)
        own = Forest(sample, random, forest.threads, tested, FOLD_DEALS)
        order = go_backward(own, required, step).order
        for at, size in enumerate(sizes):
            fit = own.fit(order[:size])
            predictions[at, tested], wobbles[at, tested] = fit.predictions[tested], fit.wobble[tested]
    return [_point(target, *own) for own in zip(sizes, predictions, wobbles, strict=True)]


def _point(target: Target, size: int, predictions: np.ndarray, wobble: np.ndarray) -> Point:
    """As if the trees were countless: half of them lose twice as much by their randomness as all do."""
    if not size:
        return Point(0, 0.0, 0.0)
    loss = target.fine_losses
    losses = 2 * loss(predictions) - (loss(predictions + wobble) + loss(predictions - wobble)) / 2
    gains = target.fine_losses_of_mean - losses
    return Point(size, float(gains.sum()), target.error_of(gains))
