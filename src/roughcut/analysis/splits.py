"""Folds, resamples and shuffles of a study, which keep dependent rows together."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from roughcut.analysis.resampling import deal_folds, draw_rows, strata, turns
from roughcut.analysis.study import Holdout, Study, periods
from roughcut.errors import RoughcutError, check_count, option
from roughcut.table.decision import DecisionKind


class Split(NamedTuple):
    """Positions of rows."""

    train: np.ndarray
    test: np.ndarray


def is_splitter(folds: Any) -> bool:
    """Whether the folds are the user's own: a scikit-learn splitter, or pairs of training and test rows."""
    return not isinstance(folds, str) and (hasattr(folds, "split") or isinstance(folds, Iterable))


def holdout_of(sample: Study, folds: Any) -> Holdout:
    if not is_splitter(folds):
        return sample.holdout
    return replace(sample.holdout, copies=0, splitter=type(folds).__name__)


def make_splits(sample: Study, folds: Any, repeats: int, random: np.random.Generator) -> list[Split]:
    """The user's own folds are taken as they are, and once."""
    check_count("repeats", repeats, least=1)
    if is_splitter(folds):
        splits = list(_given_splits(sample, folds))
    else:
        check_count("folds", folds, least=2)
        dealt = repeats if sample.times is None or sample.groups is not None else 1
        splits = [split for _ in range(dealt) for split in _deal(sample, folds, random)]
    if splits := [split for split in splits if len(split.train) and len(split.test)]:
        return splits
    raise RoughcutError(f"No fold has both training and test rows. Give more rows, or change {option('folds')}.")


def draw_resample(sample: Study, size: int, random: np.random.Generator) -> np.ndarray:
    """About `size` rows, in whole units, each class in proportion."""
    units = sample.units
    if units.max() + 1 == len(units):
        return draw_rows(sample.table, size, random)
    shuffled = random.permutation(units.max() + 1)
    order = shuffled[np.argsort(turns(_unit_strata(sample)[shuffled], random), kind="stable")]
    count = np.abs(np.cumsum(np.bincount(units)[order])[:-1] - size).argmin() + 1
    return random.permutation(np.flatnonzero(np.isin(units, order[:count])))


def shuffle(sample: Study, random: np.random.Generator) -> np.ndarray:
    """For each row, the row whose decision it takes. The decisions of dependent rows stay as alike as they were.

    A unit with one decision takes another unit's. If decisions vary within units, units of equal size trade theirs.
    In time they also slide, and a table without groups is one unit.
    """
    rows, y, times = sample.table.rows, sample.table.y, sample.times
    units = np.zeros(rows, np.int64) if sample.groups is None and times is not None else sample.units
    first = np.unique(units, return_index=True)[1]
    if (y == y[first][units]).all():
        return random.permutation(first)[units]
    sizes, taken = np.bincount(units)[units], np.empty(rows, np.int64)
    own = np.lexsort([units, sizes] if times is None else [times, units, sizes])
    other = np.lexsort([random.random(rows) if times is None else times, random.permutation(len(first))[units], sizes])
    while True:  # A slide may miss all but one class, which leaves nothing to predict.
        taken[own] = other if times is None else other[_slide(sizes[own], 2 * random.random())]
        if np.ptp(y[taken]):
            return taken


def _slide(sizes: np.ndarray, shift: float) -> np.ndarray:
    """Positions in series that lie end to end, the shortest first, where `sizes` has the length of each row's series.

    Each is read from `shift` times its length on, and backwards from its end. To go on from its start would put a jump
    into a series that drifts, and so make it harder to predict than the real one.

    >>> _slide(np.array([2, 2, 4, 4, 4, 4]), 0.5).tolist()
    [1, 1, 4, 5, 5, 4]
    """
    positions = np.arange(len(sizes))
    places = (positions - sizes.searchsorted(sizes)) % sizes
    slid = (places + (shift * sizes).astype(np.int64)) % (2 * sizes)
    return positions - places + np.minimum(slid, 2 * sizes - 1 - slid)


def _deal(sample: Study, folds: int, random: np.random.Generator) -> Iterator[Split]:
    """In time, each stretch but the first is predicted from those before it, and with groups from other groups."""
    period = None if sample.times is None else periods(sample.times, folds + 1)
    count = min(folds, int(sample.units.max()) + 1) if period is None else int(period.max())
    fold = None
    if period is None or sample.groups is not None:
        hands = max(2, min(count, int(sample.units.max()) + 1))
        fold = deal_folds(_unit_strata(sample), hands, random)[sample.units]
    for own in range(count):
        train, test = np.ones((2, sample.table.rows), bool)
        if fold is not None:
            train, test = fold != own % hands, fold == own % hands
        if period is not None:
            train, test = train & (period <= own), test & (period == own + 1)
        if sample.copies is not None:
            train &= ~np.isin(sample.copies, sample.copies[test])
        yield Split(np.flatnonzero(train), np.flatnonzero(test))


def _unit_strata(sample: Study) -> np.ndarray:
    """The rarest class of each unit."""
    own = strata(sample.table)
    rarest_first = np.argsort(np.bincount(own)[own], kind="stable")
    return own[rarest_first[np.unique(sample.units[rarest_first], return_index=True)[1]]]


def _given_splits(sample: Study, folds: Any) -> Iterator[Split]:
    """A splitter sees the rows that have a decision, in their own order. Listed rows count those of the input."""
    whole = sample.whole or sample
    table, decision = whole.table, whole.table.decision
    listed = not hasattr(folds, "split") or hasattr(folds, "test_fold")
    rows = (table.input_rows if listed else np.arange(table.rows))[sample.rows].ravel()
    y = decision.values if decision.kind == DecisionKind.NUMBER else table.y
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            pairs = list(folds.split(np.zeros((table.rows, 1)), y, whole.groups) if hasattr(folds, "split") else folds)
        splits = [Split(_among(rows, train), _among(rows, test)) for train, test in pairs]
    except (ValueError, TypeError) as error:
        raise RoughcutError(
            f"folds must be a number, a splitter or pairs of training and test rows: {error}"
        ) from error
    yield from splits


def _among(rows: np.ndarray, given: Any) -> np.ndarray:
    given = np.asarray(given)
    return np.flatnonzero(np.isin(rows, np.flatnonzero(given) if given.dtype == bool else given))
