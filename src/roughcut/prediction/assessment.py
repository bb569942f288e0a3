"""How a selection scores against all columns, on rows that took no part in the choice."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from roughcut.prediction.choice import Wish, choose
from roughcut.prediction.forest import Forest
from roughcut.prediction.path import FOLDS
from roughcut.prediction.sample import Sample, draw_rows, draw_sample, shuffled_rows, target_of
from roughcut.prediction.selection import Selection
from roughcut.prediction.target import Target
from roughcut.runtime.progress import report
from roughcut.table.table import Table

TESTED_ROWS, BALANCED_ROWS = 4000, 1000  # No more folds are tested once there are so many of both.


class Metric(StrEnum):
    AUC = "auc"
    ACCURACY = "accuracy"
    R2 = "r2"


@dataclass(frozen=True)
class Assessment:
    """The scores of the `kept` columns, of `all`, and of `none`, on `rows` test rows.

    `error` is the standard error of the difference between the first two.
    """

    metric: Metric
    kept: float
    all: float
    none: float
    error: float
    rows: int


def assess(table: Table, wish: Wish, selection: Selection) -> Assessment:
    """Select anew without each fold of the rows, and predict that fold. One fold is enough in a long table.

    So this scores the way of choosing: each fold may keep other columns than `selection` does.
    """
    random = np.random.default_rng(wish.random_state)
    rows = draw_rows(table, shuffled_rows(table, random), max(2 * selection.rows, FOLDS * TESTED_ROWS))
    sample = draw_sample(table, rows, wish.required)[0]
    target = replace(target_of(table, rows, most_classes=len(rows)), groups=sample.target.groups)
    parts, predictions = target.deal(FOLDS, 1, random)[0], np.zeros((2, *target.matrix.shape), np.float32)
    for part in range(parts.max() + 1):
        report("Scoring on held-out rows", part, FOLDS)
        tested, done = parts == part, np.flatnonzero(parts <= part)
        choice = choose(table, rows[~tested], wish.required, random, lambda: None)
        kept, every = choice.ranking[: wish.size(choice.enough)], choice.forest.sample.columns
        own = Sample.of(table, rows, np.union1d(every, kept).astype(np.int64), target)
        forest = Forest(own, random, table.slabs.executor.own_threads, tested, 24 if len(rows) < TESTED_ROWS else 12)
        for at, columns in enumerate((kept, every.tolist())):
            predictions[at, tested] = forest.fit(columns).predictions[tested]
        if len(done) >= 0.9 * TESTED_ROWS and target.take(done).balanced_rows >= BALANCED_ROWS:
            break
    if not target.numeric:  # Large classes were thinned out, and get their weight back.
        classes = np.unique(table.y[rows], return_inverse=True)[1]
        thinning = np.bincount(table.y)[np.unique(table.y[rows])] / np.bincount(classes)
        target = replace(target, weights=target.weights * thinning[classes])
        predictions *= thinning if target.outputs > 1 else 1
    target = target.take(done)
    kept_parts, all_parts, none_parts = (
        _shortfalls(target, own) for own in (*predictions[:, done], np.broadcast_to(target.mean, target.matrix.shape))
    )
    kept_score, all_score, none_score = (round(1 - float(own.sum()), 9) for own in (kept_parts, all_parts, none_parts))
    metric = Metric.R2 if target.numeric else Metric.AUC if target.outputs == 1 else Metric.ACCURACY
    error = target.error_of(kept_parts - all_parts) * (2 if metric == Metric.AUC else 1)  # A pair counts for two rows.
    return Assessment(metric, kept_score, all_score, none_score, error, len(done))


def _shortfalls(target: Target, predictions: np.ndarray) -> np.ndarray:
    """Each row's part of what the score lacks of 1."""
    if target.numeric:
        return target.losses(predictions)
    if target.outputs == 1:
        return target.misranked(predictions) / 2
    return target.shares * (predictions.argmax(axis=1) != target.output)
