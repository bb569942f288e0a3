"""How well a set of columns predicts held-out rows, and what each of them is worth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughcut.prediction.additive import with_additive_rest
from roughcut.prediction.sample import Sample
from roughcut.prediction.trees import MANY_LEVELS, PARTS, TEST, grow_trees
from roughcut.runtime.executor import Executor

STRENGTHS = np.array([0.3, 4.0, 30.0])  # In rows of average weight. A fit takes the one that predicts best.
FEWEST_DEALS, MOST_DEALS, DEALT_ROWS = 4, 16, 31_000
HEAVIEST, VALUE_UNIT = 2**12, 2**10  # Weights and values as integers, whose product must fit 32 bits.
TRUSTS = (1.0, 0.3)  # In the trees, before the additive step.
CLEARLY = 2  # The standard errors by which one set of columns must lead another.
CALL_ROWS = 2000  # A kernel call takes about as many deals as make so many rows.


@dataclass(frozen=True)
class Fit:
    """The held-out `predictions` from `columns`, each row's part of the loss, and each column's worth.

    `deep_worth` is that with the least shrinking, which alone shows what columns tell only together, in small blocks.
    Half of the trees predict `wobble` more, and the others as much less.
    """

    columns: np.ndarray
    predictions: np.ndarray
    losses: np.ndarray
    worth: np.ndarray
    deep_worth: np.ndarray
    wobble: np.ndarray

    @property
    def loss(self) -> float:
        """1 for no better than the mean, 0 for no error."""
        return float(self.losses.sum())

    def by_worth(self) -> list[int]:
        return self.columns[np.argsort(-(self.worth + self.deep_worth), kind="stable")].tolist()


class Forest:
    """Fits sets of a sample's columns. All get the same deals of the rows, so their losses differ little by chance.

    Each deal grows a tree for each part of the rows; by default there are fewer deals for more rows. The `tested` rows
    are predicted, but take no other part.
    """

    def __init__(
        self,
        sample: Sample,
        random: np.random.Generator,
        threads: int,
        tested: np.ndarray | None = None,
        deals: int | None = None,
    ) -> None:
        target = sample.target
        self.sample, self.threads = sample, threads
        deals = deals or _deals_for(sample, DEALT_ROWS)
        self.tested = np.zeros(len(target), bool) if tested is None else tested
        self._deals = np.full((deals, len(target)), TEST, np.uint8)
        self._deals[:, ~self.tested] = target.take(np.flatnonzero(~self.tested)).deal(PARTS, deals, random)
        self._seeds = random.integers(1, 2**64, size=deals, dtype=np.uint64)
        self._weight = np.ceil(target.weights / target.weights.max() * HEAVIEST).clip(1).astype(np.int32)
        self._value = np.round(target.value * VALUE_UNIT).astype(np.int32)
        self._fits: dict[tuple[int, ...], Fit] = {}

    def smaller(self, sample: Sample, dealt_rows: int) -> Forest:
        """A quicker forest for a part of the sample. This one, if it is as quick."""
        deals = _deals_for(sample, dealt_rows)
        if (deals, len(sample.target)) == self._deals.shape:
            return self
        return Forest(sample, np.random.default_rng(self._seeds), self.threads, deals=deals)

    def fit(self, columns: Sequence[int]) -> Fit:
        key = (*sorted(map(int, columns)),)
        if key not in self._fits:
            self._fits[key] = self._fit(self.sample.only(key))
        return self._fits[key]

    def beats(self, columns: Sequence[int], others: Sequence[int], errors: float, least: float = 0) -> bool:
        """Whether the columns lose less than the others, by so many standard errors and by `least`."""
        lead = self.fit(others).losses - self.fit(columns).losses
        return bool(lead.sum() > max(errors * self.sample.target.error_of(lead), least))

    def _fit(self, sample: Sample) -> Fit:
        target, deals = sample.target, len(self._deals)
        if not len(sample.columns):
            mean = np.broadcast_to(target.mean, target.matrix.shape)
            return Fit(sample.columns, mean, target.losses(mean), np.empty(0), np.empty(0), 0 * mean)
        calls = 2 * int(np.clip(deals * len(target) // (2 * CALL_ROWS), 1, max(deals // 2, 1)))
        halves = np.zeros((2, len(target), len(STRENGTHS), target.outputs))
        worth = np.zeros((len(sample.columns), len(STRENGTHS)))
        dealt = [(np.arange(call, deals, calls), sample) for call in range(calls)]
        for call, (own_sums, own_worth) in enumerate(Executor(self.threads).stream(self._grow, dealt, ())):
            halves[call % 2] += own_sums
            worth += own_worth
        halves /= (deals * VALUE_UNIT * np.where(self.tested, PARTS, 1))[:, np.newaxis, np.newaxis]
        worth /= deals * VALUE_UNIT**2 * self._weight.sum()
        means = halves.sum(axis=0).swapaxes(0, 1)
        best = int(np.argmin([target.losses(own)[~self.tested].sum() for own in means]))
        # Where effects add up, it is better to leave most of them to the additive step.
        stepped = {
            trust: with_additive_rest(sample, self._deals[0], target.mean + trust * (means[best] - target.mean))
            for trust in TRUSTS
        }
        trust = min(stepped, key=lambda own: target.losses(stepped[own][0])[~self.tested].sum())
        predictions, added = stepped[trust]
        wobble = (trust * (halves[0, :, best] - halves[1, :, best])).astype(np.float32)
        losses = target.losses(predictions)
        return Fit(sample.columns, predictions.astype(np.float32), losses, worth[:, best] + added, worth[:, 0], wobble)

    def _grow(self, deals: np.ndarray, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
        target, width = sample.target, len(sample.columns)
        sums, worth = np.zeros((len(target), len(STRENGTHS), target.outputs)), np.zeros((width, len(STRENGTHS)))
        grow_trees(
            sample.codes,
            sample.codes.copy() if MANY_LEVELS in sample.kinds else sample.codes,
            sample.sizes,
            sample.kinds,
            target.output,
            self._value,
            self._weight,
            self._deals[deals],
            STRENGTHS * self._weight.mean(),
            int(np.ceil(1.5 * width**0.5)),
            self._seeds[deals],
            sums,
            worth,
        )
        return sums, worth


def _deals_for(sample: Sample, dealt_rows: int) -> int:
    return int(np.clip(dealt_rows // len(sample.target), FEWEST_DEALS, MOST_DEALS)) // 2 * 2
