"""Which columns go with the target, each on its own, by more than chance allows among so many."""

import numpy as np
from scipy.special import chdtrc

from roughcut.prediction.sample import Sample
from roughcut.prediction.target import Target
from roughcut.prediction.trees import GAPPED

LEAST_RATE, RATE_EACH, MOST_RATE = 0.01, 0.0075, 0.2  # The false discovery rate allowed, by the columns found.
EDGES = np.array([-0.87, 0.0, 0.87])  # The places that cut ranks into quarters.
FEWEST_ROWS = 5  # Rarer levels are taken as one.


def associated_columns(sample: Sample, width: int) -> set[int]:
    """Where many columns tell, one more is less likely to be noise, and matters less if it is."""
    rates = false_discovery_rates(sample, width)
    allowed = np.clip(RATE_EACH * (rates <= MOST_RATE).sum(), LEAST_RATE, MOST_RATE)
    return set(sample.columns[rates <= allowed].tolist())


def false_discovery_rates(sample: Sample, width: int) -> np.ndarray:
    """Benjamini and Hochberg's rate for each column, if the sample's are the best of `width` columns."""
    chances = np.array([_chance(sample, at) for at in range(len(sample.columns))])
    order = np.argsort(-chances, kind="stable")
    rates = np.empty(len(chances))
    rates[order] = np.minimum.accumulate(chances[order] * width / np.arange(len(chances), 0, -1))
    return rates


def _chance(sample: Sample, at: int) -> float:
    """The p-value of the column's levels. That of an ordered one is the better of its quarters' and its slope's."""
    codes, target = sample.codes[at], sample.target
    if sample.nominal[at] or sample.sizes[at] <= 2:
        rare = np.bincount(codes) < FEWEST_ROWS
        return _chance_of_levels(target, np.where(rare[codes], rare.argmax(), codes))
    places = sample.places[at]
    gaps = (codes == sample.sizes[at] - 1) & (sample.kinds[at] == GAPPED)
    centred = places - places @ target.shares
    products = (centred * target.shares) @ target.matrix
    slope = _chance_of(target, products[np.newaxis] ** 2 / (centred**2 @ target.shares or 1), 1)
    return 2 * min(slope, _chance_of_levels(target, np.where(gaps, len(EDGES) + 1, EDGES.searchsorted(places))))


def _chance_of_levels(target: Target, levels: np.ndarray) -> float:
    shares = np.bincount(levels, target.shares)
    cells = levels.astype(np.int64) * target.outputs + target.output
    sums = np.bincount(cells, target.shares * target.value, len(shares) * target.outputs).reshape(len(shares), -1)
    shares, sums = shares[shares > 0, np.newaxis], sums[shares > 0]
    return _chance_of(target, (sums - shares * target.mean) ** 2 / shares, len(shares) - 1)


def _chance_of(target: Target, explained: np.ndarray, freedom: int) -> float:
    """By Pearson's chi-squared, from parts of each output's variance."""
    scale = target.variance if target.outputs == 1 else np.maximum(target.mean, 1e-12)
    statistic = target.independent_rows * (explained / scale).sum()
    return float(chdtrc(freedom * max(target.outputs - 1, 1), statistic)) if freedom else 1.0
