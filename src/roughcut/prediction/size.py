"""How many columns of an order to keep."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from roughcut.prediction.aim import Aim
from roughcut.prediction.forest import Fit, Forest
from roughcut.prediction.ranking import sizes_up_to

PRICE = 0.75  # Of a column, in points, times the root of the table's width. That counts only within WIDTHS.
WIDTHS = 30, 300
FLATTERY = 65  # Scales the allowance for larger sizes. It is fitted to how other models score on new rows.
MOST_PULL, KNEE = 0.5, 2  # In points: how far a neighbouring size counts in smoothing, and the rise that does not.


def price_of_a_column(width: int) -> float:
    return PRICE / float(np.sqrt(np.clip(width, *WIDTHS)))


def enough_columns(
    forest: Forest, aim: Aim, order: Sequence[int], least: int, best: Fit, price: float, step: Callable[[], None]
) -> int:
    """The start of the order, from `least` on, with the most points less its price. No start will beat `best` by much.

    The first columns look better than they are, having been chosen on these rows: the more so, the fewer the rows and
    the more of the target is left to chance. Larger sizes get an allowance for that.
    """
    sizes = np.arange(len(order) + 1)
    extra = FLATTERY * min(best.loss, 1) / np.sqrt(aim.target.balanced_rows) * np.log(sizes + 1) - price * sizes
    ceiling, points = aim.points(best), dict[int, float]()
    for size in sorted(size for size in {least, *sizes_up_to(len(order))} if size >= least):
        points[size] = aim.points(forest.fit(order[:size]))
        step()
        reached = sizes[least : size + 1]
        net = np.interp(reached, list(points), _smoothed(list(points.values()))) + extra[reached]
        if net.max() >= max(ceiling, *points.values()) + extra[size + 1 :].max(initial=-np.inf):
            break
    return int(reached[net.argmax()])


def _smoothed(points: list[float]) -> np.ndarray:
    """Each drawn towards its neighbours, so that no lucky size wins. A sharp rise leaves its top standing."""
    rises = np.diff(points)
    pulls = np.where(rises > KNEE, 0, rises.clip(-MOST_PULL, MOST_PULL)) / 4
    return points + np.append(pulls, 0) - np.append(0, pulls)
