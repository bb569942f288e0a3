"""Whether bins tell more about the target than the best cuts through noise would."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from roughcut.discretization.optimal.recurrence import Shape
from roughcut.discretization.optimal.target import BinTarget
from roughcut.runtime.jit import kernel

#: The cuts between two quantiles are as likely to find a difference as this many independent tests, for each unit of
#: the quantiles' distance in log odds. It is close to the approximation of Miller and Siegmund at the 5% level.
TESTS_PER_LOG_ODDS = 3.5
#: A cut after which the rate turns round costs so many times its price on top: noise turns, and few causes do.
TURN = 2.0
#: Along a slope, neighbours need only differ by one standard error.
SLOPE_PRICE = 1.0
#: Sorting noisy categories and cutting them in two keeps about 2 / pi of their chi-square. Thin ones, which expect
#: fewer rows than THIN_ROWS outside the commonest class, keep all of it, and have more than its distribution says.
KEPT, KEPT_IF_THIN, THIN_ROWS = 0.7, 1.2, 3


@dataclass(frozen=True)
class BinChanceTest:
    """Each cut has a price: the chi-square that chance exceeds with probability `alpha`, given how it was chosen.

    The ratings take the sums of some bins and the places of their edges, and give what is left after the prices.
    """

    target: BinTarget
    alpha: float
    least: float

    def of_steps(self, sums: np.ndarray, edges: np.ndarray) -> float:
        """The level is shared among the cuts that could have been chosen in place of each."""
        target, rows, levels = self.target, self.target.rows(sums), np.empty(len(sums) - 1)
        _share_level(self.alpha, rows, edges, max(float(self.least), 1 / target.evidence), levels)
        prices = _critical(target.freedom, levels)
        if (surplus := self._surplus(sums, prices)) <= 0:
            return 0.0
        return surplus - TURN * _price_of_turns(sums[:, 1] / rows, prices) if target.freedom == 1 else surplus

    def of_slope(self, sums: np.ndarray, edges: np.ndarray) -> float:
        """Any cut along a slope parts rates that really differ."""
        return self._surplus(sums, np.full(len(sums) - 1, SLOPE_PRICE))

    def of_groups(self, below: np.ndarray, sums: np.ndarray, edges: np.ndarray) -> float:
        """The categories were sorted by the target, so the more two groups hold, the more they differ by chance."""
        target, counts = self.target, edges[2:] - edges[:-2]
        thin = np.zeros(len(counts))
        for at, both in enumerate(sums[:-1] + sums[1:]):
            minority = 1 if target.is_number else 1 - both.max() / both.sum()
            thin[at] = np.mean(np.diff(below[edges[at] : edges[at + 2] + 1]) * target.evidence * minority < THIN_ROWS)
        one, every = _critical(target.freedom, self.alpha), _critical(target.freedom * (counts - 1), self.alpha)
        return self._surplus(sums, one + (KEPT + (KEPT_IF_THIN - KEPT) * thin) * (every - one))

    def slope(self, running: np.ndarray, chosen: np.ndarray) -> Shape | None:
        """The shape of the bins between the chosen edges, if it goes on within them by Mantel's test for trend."""
        target, sums = self.target, np.diff(running[chosen], axis=0)
        steps = target.steps(sums)
        directions = tuple(step for step, _ in groupby(steps))
        if directions not in [shape.value for shape in Shape]:
            return None
        pieces, owner = np.diff(running, axis=0), np.repeat(np.arange(len(sums)), np.diff(chosen))
        below = target.rows(running)
        # A piece's distance from the middle of its bin, signed by the way that the bins on both sides go.
        distance = below[:-1] + below[1:] - (below[chosen[:-1]] + below[chosen[1:]])[owner]
        distance *= np.sign(np.append(steps[0], steps) + np.append(steps, steps[-1]))[owner] / below[-1]
        trend, variance = distance @ pieces[:, 1], (np.diff(below) * distance**2) @ target.variances(sums)[owner]
        limit = _critical(1, min(2 * self.alpha, 1))  # The test is one-sided.
        return Shape(directions) if min(trend, variance) > 0 and target.evidence * trend**2 > variance * limit else None

    def _surplus(self, sums: np.ndarray, prices: np.ndarray) -> float:
        """Nothing if any two neighbours differ by less than the price of their cut."""
        return _less_prices(*self.target.chi_squares(sums), prices)


def _critical(freedom: int | np.ndarray, alpha: float | np.ndarray) -> np.ndarray:
    from scipy.special import chdtri  # Applying a saved model does not need it.

    return chdtri(freedom, alpha)


# A column's search rates dozens of short lists of bins. NumPy's calls would take longer than the search itself, and
# keep other threads waiting.


@kernel
def _share_level(alpha: float, rows: np.ndarray, edges: np.ndarray, least: float, levels: np.ndarray) -> None:
    for cut in range(len(levels)):
        span = 2 * np.log(max((rows[cut] + rows[cut + 1]) / least - 1, 1.0))
        levels[cut] = alpha / min(edges[cut + 2] - edges[cut] - 1, 1 + TESTS_PER_LOG_ODDS * span)


@kernel
def _less_prices(ratio: float, differences: np.ndarray, prices: np.ndarray) -> float:
    total = 0.0
    for cut in range(len(prices)):
        if not differences[cut] > prices[cut]:
            return 0.0
        total += prices[cut]
    return ratio - total


@kernel
def _price_of_turns(means: np.ndarray, prices: np.ndarray) -> float:
    total = 0.0
    for cut in range(1, len(prices)):
        total += prices[cut] * (np.sign(means[cut + 1] - means[cut]) != np.sign(means[cut] - means[cut - 1]))
    return total
