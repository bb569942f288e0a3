"""Drop the kept columns that got in by luck, or as copies of others."""

from collections.abc import Sequence

import numpy as np

from roughcut.prediction.curves import Curves
from roughcut.prediction.forest import CLEARLY, Forest
from roughcut.prediction.sample import Sample

AHEAD, SOME_HELP = 1.5, 0.25  # In standard errors.
ALIKE = 0.85  # A rank correlation.
OWN_CURVE = 2  # A column is no copy if its curve gains as much as so many more terms of noise.


def pruned(forest: Forest, kept: Sequence[int], required: int, associated: set[int], every: Sequence[int]) -> list[int]:
    """A blurred copy stays only if the others clearly need it. The first so many columns are `required`.

    The same goes for a column that is not `associated` with the target, once the others beat `every` column. Until they
    do, the signal is spread thinly over such columns, and any real help will do.
    """
    kept = list(kept)
    for column in reversed(kept[required:]):
        others = [other for other in kept if other != column]
        if not others or (column in associated and not _is_blurred_copy(forest.sample.only(kept), column)):
            continue
        strict = column in associated or forest.beats(others, every, AHEAD)
        if not forest.beats(kept, others, CLEARLY if strict else SOME_HELP):
            kept = others
    return kept


def _is_blurred_copy(sample: Sample, column: int) -> bool:
    """Trees gain a little from any near copy of a column. Least squares gains only from what is new."""
    target, others = sample.target, sample.columns != column
    if not (abs(sample.places[others] @ sample.places[~others][0]) > ALIKE * len(target)).any():
        return False
    curves = Curves(sample, target.matrix)
    for other in sample.columns[others].tolist():
        curves.add(other)
    return bool(curves.gains([column])[0] <= OWN_CURVE * curves.by_chance / np.sqrt(target.outputs))
