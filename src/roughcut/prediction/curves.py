"""How much a column adds to those before it, if each has a curve of its own and the curves add up.

Least squares needs few rows, so this sees small effects that similar rows and trees miss among many columns.
"""

from collections.abc import Sequence

import numpy as np

from roughcut.prediction.sample import Sample
from roughcut.prediction.trees import GAPPED, MOST_FEW_LEVELS

BENDS = (-0.6, 0.6)  # The places at which the curve of an ordered column may bend: about the thirds of its ranks.
RIDGE = 1e-6  # A term that varies by less is one that earlier terms already give.


class Curves:
    """The products of all terms with each other and with the aim, less what the columns added so far account for."""

    def __init__(self, sample: Sample, aim: np.ndarray) -> None:
        terms = [_terms(sample, at) for at in range(len(sample.columns))]
        counts, shares = np.array([len(own) for own in terms], int), sample.target.shares
        stacked = np.vstack([*terms, np.zeros(len(aim)), aim.T])
        stacked = (stacked - (stacked @ shares)[:, np.newaxis]) * np.sqrt(shares)
        self._products, self._aim = stacked @ stacked.T, slice(counts.sum() + 1, None)
        # Where each column's terms are, filled up with the term that is all zeros.
        slots, starts = np.arange(counts.max(initial=0)), counts.cumsum() - counts
        self._terms = np.where(slots < counts[:, np.newaxis], starts[:, np.newaxis] + slots, counts.sum())
        self._columns, self._rows = sample.columns, len(aim)

    @property
    def by_chance(self) -> float:
        """What one term of noise would gain."""
        return float(np.trace(self._products[self._aim, self._aim])) / self._rows

    def gains(self, candidates: Sequence[int]) -> np.ndarray:
        """How much each would lower the mean squared error, beyond what as many terms of noise would."""
        terms, own, inverses = self._blocks(candidates)
        with_aim = self._products[terms, self._aim]
        return (with_aim * (inverses @ with_aim)).sum(axis=(1, 2)) - self.by_chance * (own * inverses).sum(axis=(1, 2))

    def add(self, column: int) -> None:
        (terms,), _, (inverse,) = self._blocks([column])
        self._products -= self._products[:, terms] @ inverse @ self._products[terms]

    def _blocks(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each column: its terms, their products with each other, and the inverse of those."""
        terms = self._terms[self._columns.searchsorted(columns)]
        own = self._products[terms[:, :, np.newaxis], terms[:, np.newaxis]]
        return terms, own, np.linalg.inv(own + RIDGE * np.eye(terms.shape[1]))


def _terms(sample: Sample, at: int) -> np.ndarray:
    """Terms x rows: the commonest levels of a category, or else a line, its bends, and whether the cell is missing."""
    codes, places = sample.codes[at], sample.places[at].astype(np.float64)
    if sample.nominal[at]:
        return codes == np.argsort(-np.bincount(codes), kind="stable")[:MOST_FEW_LEVELS, np.newaxis]
    bends = [np.maximum(places, bend) for bend in BENDS if sample.sizes[at] > 2]
    gaps = [codes == sample.sizes[at] - 1] if sample.kinds[at] == GAPPED else []
    return np.array([places, *bends, *gaps])
