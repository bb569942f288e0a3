"""What is to be predicted, in one form for classes and numbers, and how predictions of it are scored."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughcut.runtime.lazy import lazy

OUTLYING_SHARE = 0.005
MOST_TRUST = 0.97  # A prediction is drawn at least so far towards the mean, so that no class is called impossible.


@dataclass(frozen=True)
class Target:
    """Each row's target is its `value` in its `output`, and 0 in the others.

    A number is one output, in standard deviations. Two classes are one output of 0 or 1, and more have one each. So
    the squared error is the Brier score for classes. Rows of one of the `groups`, codes from 0, are held out together.
    """

    output: np.ndarray
    value: np.ndarray
    outputs: int
    numeric: bool
    weights: np.ndarray
    groups: np.ndarray

    @classmethod
    def of_classes(cls, classes: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> Target:
        present, codes = np.unique(classes, return_inverse=True)
        if len(present) <= 2:
            return cls(np.zeros(len(codes), np.uint32), codes.astype(np.float64), 1, False, weights, groups)
        return cls(codes.astype(np.uint32), np.ones(len(codes)), len(present), False, weights, groups)

    @classmethod
    def of_numbers(cls, numbers: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> Target:
        """Values far beyond the rest are drawn in, or one slip of the pen would be all that there is to predict."""
        numbers = numbers / (np.abs(numbers).max() or 1)
        outlying = int(np.ceil(OUTLYING_SHARE * len(numbers)))
        low, high = np.sort(numbers)[[outlying, -1 - outlying]] if len(numbers) > 2 else (0, 0)
        if high > low:
            numbers = numbers.clip(2 * low - high, 2 * high - low)
        scores = (numbers - numbers.mean()) / (numbers.std() or 1)
        return cls(np.zeros(len(scores), np.uint32), scores, 1, True, weights, groups)

    def __len__(self) -> int:
        return len(self.value)

    def take(self, rows: np.ndarray) -> Target:
        groups = group_codes(self.groups[rows])
        return replace(
            self, output=self.output[rows], value=self.value[rows], weights=self.weights[rows], groups=groups
        )

    @lazy
    def shares(self) -> np.ndarray:
        """The weights, adding up to 1."""
        return self.weights / self.weights.sum()

    @lazy
    def matrix(self) -> np.ndarray:
        """Rows x outputs."""
        return (self.output[:, np.newaxis] == np.arange(self.outputs)) * self.value[:, np.newaxis]

    @lazy
    def mean(self) -> np.ndarray:
        """The prediction without any column."""
        return np.bincount(self.output, self.shares * self.value, self.outputs)

    @lazy
    def variance(self) -> float:
        return float((self.shares * ((self.matrix - self.mean) ** 2).sum(axis=1)).sum()) or 1.0

    def losses(self, predictions: np.ndarray) -> np.ndarray:
        """Each row's part of the squared error, scaled so that the `mean` loses 1 in all."""
        return self.shares * ((predictions - self.matrix) ** 2).sum(axis=1) / self.variance

    def fine_losses(self, predictions: np.ndarray) -> np.ndarray:
        """The same, but for classes half is the log loss, which heeds rare ones. For two, the rest is `misranked`."""
        if self.numeric:
            return self.losses(predictions)
        surprises = -self.shares * np.log(self._chances(self.mean + MOST_TRUST * (predictions - self.mean)))
        return (surprises / self._entropy + (self.losses if self.outputs > 1 else self.misranked)(predictions)) / 2

    @lazy
    def fine_losses_of_mean(self) -> np.ndarray:
        return self.fine_losses(np.broadcast_to(self.mean, self.matrix.shape))

    @lazy
    def _entropy(self) -> float:
        return float(-(self.shares * np.log(self._chances(self.mean))).sum()) or 1.0

    def misranked(self, predictions: np.ndarray) -> np.ndarray:
        """For two classes, each row's part of 2 x (1 - AUC): the share of the other class that it is ranked beyond."""
        second = self.value > 0
        below = share_below(predictions, self.shares * np.array([~second, second]))
        return self.shares * np.where(second, 1 - below[0], below[1]) / self._chances(self.mean)

    def error_of(self, parts: np.ndarray) -> float:
        """The standard error of a weighted mean, from each row's part of it. Groups count as the observations."""
        by_group = np.bincount(self.groups, parts - self.shares * parts.sum())
        return float(np.sqrt((by_group**2).sum()))

    @lazy
    def independent_rows(self) -> float:
        """As many independent rows of equal weight would tell as much about the mean target."""
        residuals = (self.matrix - self.mean) * self.shares[:, np.newaxis]
        spread = sum((np.bincount(self.groups, own) ** 2).sum() for own in residuals.T)
        return min(len(self), self.variance / (spread or 1e-300))

    @property
    def balanced_rows(self) -> float:
        """The same, but fewer where nearly all rows are of one class."""
        return self.independent_rows * (1 if self.numeric else min(1, 4 * self.variance))

    def evidence(self, predictions: np.ndarray) -> float:
        """The log of how much likelier the targets are under these held-out predictions than under the mean.

        Predictions that are too bold are first drawn towards the mean.
        """
        best = 0.0
        for trust in (0.25, 0.5, 0.75, MOST_TRUST):
            drawn = self.mean + trust * (predictions - self.mean)
            if self.numeric:
                gain = -np.log(self.losses(drawn).sum() or 1) / 2  # Only a constant target loses nothing.
            else:
                gain = (self.shares * np.log(self._chances(drawn) / self._chances(self.mean))).sum()
            best = max(best, float(gain))
        return best * self.independent_rows

    def _chances(self, predictions: np.ndarray) -> np.ndarray:
        """The share that is predicted for each row's own class."""
        own = np.broadcast_to(predictions, self.matrix.shape)[np.arange(len(self)), self.output]
        return np.maximum(np.where(self.value > 0, own, 1 - own), 1e-12)

    def deal(self, parts: int, deals: int, random: np.random.Generator) -> np.ndarray:
        """Each row's part in each deal. Groups stay whole, and each class is spread evenly."""
        classes = np.zeros(self.groups.max() + 1)
        if not self.numeric:
            np.maximum.at(classes, self.groups, self.output + self.value)
        order = np.argsort(classes + random.random((deals, len(classes))) / 2, axis=1)
        dealt = np.empty(order.shape, np.uint8)
        np.put_along_axis(dealt, order, np.arange(len(classes)) % parts, axis=1)
        return np.ascontiguousarray(dealt[:, self.groups])


def share_below(predictions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each line of `weights` and each row, the share of the weight with a lower prediction. Ties count half."""
    ranks = np.unique(predictions[:, 0], return_inverse=True)[1]
    shares = np.array([np.bincount(ranks, own) / (own.sum() or 1) for own in weights])
    return (shares.cumsum(axis=1) - shares / 2)[:, ranks]


def group_codes(labels: np.ndarray) -> np.ndarray:
    """Codes from 0. The rows of a lone group can only be held out from each other, so each gets its own."""
    codes = np.unique(labels, return_inverse=True)[1]
    return codes if codes.any() else np.arange(len(codes))
