"""Two orders of a sample's columns: by dropping the worst, and by adding the best."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from roughcut.prediction.aim import Aim
from roughcut.prediction.curves import Curves
from roughcut.prediction.forest import Fit, Forest
from roughcut.prediction.sample import Sample
from roughcut.prediction.similarity import NEIGHBOURS, Similarity
from roughcut.prediction.trees import MANY_LEVELS

KEPT_SHARE = 0.8
HALVED_ABOVE = 100
CANDIDATES = 40
FORWARD_STEPS = 18
TRIAL_STEPS, TRIED = 8, 3  # For so many columns, trees are grown with each of the best few candidates.
TRIAL_ROWS = 8000  # Rows x deals of such a trial.
CURVES_SAY = 0.5  # Beside 1 each for similar rows and for trees.
CLOSE = 0.5  # A candidate is tried if it gains this share of what the best one does.
MOST_NOISE, NOISE_SHARE = 2, 0.15  # Of the columns that are let through, so many may be noise.
TWINS = 0.999  # The rank correlation from which two columns are suspected of being one.
LEVELS_EVIDENCE = 3


@dataclass(frozen=True)
class Backward:
    """`order` has the required columns, then the others from the last dropped on, then the `idle` ones.

    `fits` are those of its starts, from the longest to the shortest.
    """

    order: list[int]
    idle: list[int]
    fits: list[Fit]

    @property
    def best(self) -> Fit:
        return min(self.fits, key=lambda fit: fit.loss)


def sizes_up_to(width: int) -> list[int]:
    """The sizes of set that are tried.

    >>> sizes_up_to(30)
    [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 19, 24, 30]
    """
    sizes = [width]
    while width:
        width = min(width - 1, round(width * (0.5 if width > HALVED_ABOVE else KEPT_SHARE)))
        sizes.insert(0, width)
    return sizes


def go_backward(forest: Forest, required: Sequence[int], step: Callable[[], None]) -> Backward:
    """Drop the columns of least worth, again and again. This finds columns that tell only together."""
    others, fits = [column for column in forest.sample.columns.tolist() if column not in required], []
    idle = _idle_levels(forest, others)
    others = [column for column in others if column not in idle]
    for size in sorted({*sizes_up_to(len(required) + len(others)), len(required)}, reverse=True):
        if (free := size - len(required)) >= 0:
            fits.append(forest.fit([*required, *others[:free]]))
            others[:free] = [column for column in fits[-1].by_worth() if column not in required]
            step()
    return Backward([*required, *others, *idle], idle, fits)


def go_forward(
    forest: Forest,
    required: Sequence[int],
    backward: Backward,
    associated: set[int],
    aim: Aim,
    step: Callable[[], None],
) -> list[int]:
    """The required columns, then those that stand out of noise, in an order that passes over what repeats others.

    Last come those that are only `associated` with the target.
    """
    others = [column for column in backward.order[len(required) :] if column not in backward.idle]
    above_noise = _above_noise(backward.fits[0]) | {*others[:1]}
    telling = [column for column in others if column in above_noise]
    telling += [column for column in others if column in associated and column not in above_noise]
    telling = _without_twins(forest.sample, telling, required)
    candidates = [column for column in telling if column in above_noise][:CANDIDATES]
    return list(dict.fromkeys([*required, *_first_columns(forest, required, candidates, aim, step), *telling]))


def _above_noise(fit: Fit) -> set[int]:
    """Noise is as likely to harm held-out rows as to help them, so the most harmful columns show how far it reaches."""
    harms = np.append(-np.sort(fit.worth[fit.worth < 0]), np.zeros(MOST_NOISE + 1))
    for noise in range(MOST_NOISE, -1, -1):
        above = fit.columns[fit.worth > harms[noise]]
        if noise <= NOISE_SHARE * len(above):
            break
    return set(above.tolist())


def _without_twins(sample: Sample, columns: list[int], required: Sequence[int]) -> list[int]:
    """Without those that never go against a required or earlier one, as a charge follows the minutes."""
    own = sample.only([*required, *columns])
    correlations = own.places @ own.places.T / len(own.target)

    def in_step(first: np.intp, second: np.intp) -> bool:
        codes = own.codes[second] * np.sign(correlations[first, second])
        return bool((np.diff(codes[np.lexsort((codes, own.codes[first]))]) >= 0).all())

    kept = np.isin(own.columns, required)
    for at in own.columns.searchsorted(columns):
        kept[at] = not any(in_step(at, other) for other in np.flatnonzero(kept & (abs(correlations[at]) > TWINS)))
    return [column for column in columns if kept[own.columns.searchsorted(column)]]


def _idle_levels(forest: Forest, columns: list[int]) -> list[int]:
    """The columns of many levels that predict nothing alone. Trees order levels by just that, so these cannot help."""
    sample, rows = forest.sample, np.flatnonzero(~forest.tested)
    target, many = (
        sample.target.take(rows),
        np.intersect1d(sample.columns[sample.kinds == MANY_LEVELS], columns).tolist(),
    )
    return [own for own in many if target.evidence(forest.fit([own]).predictions[rows]) < LEVELS_EVIDENCE]


def _first_columns(
    forest: Forest, required: Sequence[int], candidates: list[int], aim: Aim, step: Callable[[], None]
) -> list[int]:
    """Similar rows and curves judge every candidate, and trees the best few. Each errs where the others do not."""
    aim, chosen = aim.first(NEIGHBOURS), list[int]()
    sample = forest.sample.only([*required, *candidates]).take(np.arange(len(aim.target)))
    similarity, curves = Similarity(sample, aim.matrix, forest.threads), Curves(sample, aim.matrix)
    trees = forest.smaller(sample, TRIAL_ROWS)
    for column in required:
        similarity.add(column)
        curves.add(column)
    while len(chosen) < FORWARD_STEPS and len(set(chosen)) < len(candidates) - 1:
        # A column may be taken twice, to count double. Otherwise a near copy of it would be taken for that.
        free = [column for column in candidates if chosen.count(column) < 2]
        gains = dict(zip(free, similarity.gains(free) + CURVES_SAY * curves.gains(free), strict=True))
        best = sorted(free, key=lambda column: -gains[column])
        if best[0] not in chosen and len(set(chosen)) < TRIAL_STEPS:
            least = gains[best[0]] * CLOSE if gains[best[0]] > 0 else -np.inf
            best = [column for column in best if column not in chosen and gains[column] >= least][:TRIED]
            if len(best) > 1:
                errors = {column: aim.errors(trees.fit([*{*required, *chosen, column}])).sum() for column in best}
                best.sort(key=lambda column: errors[column] - gains[column])
        chosen.append(best[0])
        similarity.add(best[0])
        curves.add(best[0])
        step()
    return chosen
