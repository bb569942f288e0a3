"""What a few columns should predict: not the noisy target alone, but mostly what many columns predict for it.

That makes a choice depend far less on chance, as in the projection predictive selection of Piironen and Vehtari.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughcut.prediction.forest import Fit
from roughcut.prediction.target import Target, share_below

OWN_SHARE = 0.35  # Of the target itself.
FEWEST_COLUMNS = 8  # Of a fit that has a say.
MOST_EXTRA = 10  # How many times as much a rare class may count.
BRIER_A_MISTAKE = 1.5  # About so much Brier score comes with each wrong class.


@dataclass(frozen=True)
class Aim:
    """`matrix` stands in for that of the `target`."""

    target: Target
    matrix: np.ndarray

    @classmethod
    def of(cls, target: Target, fits: Sequence[Fit]) -> Aim:
        """The fits go from most columns to fewest. Noise among them makes predictions timid, which is undone."""
        heard = [fit for fit in fits if len(fit.columns) >= FEWEST_COLUMNS] or fits[:1]
        says = np.sqrt([len(fit.columns) for fit in heard])
        shift = sum(say * fit.predictions for say, fit in zip(says / says.sum(), heard, strict=True)) - target.mean
        weighted = shift * target.shares[:, np.newaxis]
        boldness = (weighted * (target.matrix - target.mean)).sum() / ((weighted * shift).sum() or 1)
        predicted = target.mean + max(boldness, 1) * shift
        predicted = predicted if target.numeric else predicted.clip(0, 1)
        return cls(target, OWN_SHARE * target.matrix + (1 - OWN_SHARE) * predicted)

    def first(self, count: int) -> Aim:
        rows = np.arange(min(count, len(self.target)))
        return Aim(self.target.take(rows), self.matrix[rows])

    def errors(self, fit: Fit) -> np.ndarray:
        """The mean squared error in each output, as if the trees were countless."""
        return self.target.shares @ ((fit.predictions - self.matrix) ** 2 - fit.wobble**2)

    def points(self, fit: Fit) -> float:
        """The score that users go by, out of 100: R² for a number, AUC for two classes, and about accuracy for more.

        Among more than two classes a rare one counts extra, or the column that finds it would never earn its price.
        """
        target = self.target
        if target.numeric:
            return 100 * (1 - float(self.errors(fit).sum()) / target.variance)
        if target.outputs > 1:
            extra = np.sqrt(1 / np.clip(target.outputs * target.mean, 1 / MOST_EXTRA**2, 1))
            return 100 * (1 - float(self.errors(fit) @ extra) / BRIER_A_MISTAKE)
        halves = self._auc(fit.predictions + fit.wobble) + self._auc(fit.predictions - fit.wobble)
        return 100 * (2 * self._auc(fit.predictions) - halves / 2)

    def _auc(self, predictions: np.ndarray) -> float:
        """Each row is partly of both classes."""
        second = self.target.shares * self.matrix[:, 0]
        below = share_below(predictions, (self.target.shares - second)[np.newaxis])[0]
        return float(second @ below / (second.sum() or 1))
