"""Order columns from the first on: each next one is that with which similar rows predict best.

A row is predicted by the mean target of the rows of other groups, weighted by a fuzzy similarity that falls with the
distance in the chosen columns. That costs about as much as one tree, so every candidate can be tried at every step.
"""

from collections.abc import Sequence

import numpy as np

from roughcut.prediction.sample import Sample
from roughcut.runtime.jit import kernel
from roughcut.runtime.threads import run_all

QUERIES, NEIGHBOURS = 1536, 2048  # The most rows that are predicted, and that they are predicted from.
SHRINKAGES = np.array([1e-30, 0.01, 0.3], np.float32)  # The weight of the overall mean. The best one counts.
SHARPNESS_STEPS = np.array([0.4, 0.67, 1.0, 1.5])
CALL_PAIRS = 1_000_000  # Fewer pairs of rows are not worth a thread.
FAR = 1e9


class Similarity:
    """The squared distances between rows in the columns added so far. Each column adds 2 on average."""

    def __init__(self, sample: Sample, aim: np.ndarray, threads: int) -> None:
        target = sample.target
        self._threads, self._sharpness = threads, 2.0
        places, caps = sample.places.copy(), np.full(len(sample.codes), FAR, np.float32)
        for at in np.flatnonzero(sample.nominal):  # Unlike categories are all as far apart as the cap.
            agreement = ((np.bincount(sample.codes[at]) / len(sample.target)) ** 2).sum()
            places[at], caps[at] = 100.0 * sample.codes[at], 2 / max(1 - agreement, 0.2)
        self._columns, self._places, self._caps = sample.columns, places, caps
        self._distances = (target.groups[:, np.newaxis] == target.groups[:QUERIES]) * np.float32(FAR)
        self._rows = (
            target.output,
            (aim[:, 0] if target.outputs == 1 else target.value).astype(np.float32),
            (target.weights / target.weights.mean()).astype(np.float32),
            np.ascontiguousarray(aim[:QUERIES].T, np.float32),
            target.mean.astype(np.float32),
        )
        weights = self._rows[2][:QUERIES]
        self._weight = weights.sum()
        self._loss = weights @ ((aim[:QUERIES] - target.mean) ** 2).sum(axis=1)

    def gains(self, candidates: Sequence[int]) -> np.ndarray:
        """How much each would lower the mean squared error."""
        return (self._loss - self._losses(candidates, np.full(len(candidates), self._sharpness))) / self._weight

    def add(self, column: int) -> None:
        """More columns put rows further apart, so the sharpness is chosen anew."""
        tried, at = self._sharpness * SHARPNESS_STEPS, self._columns.searchsorted(column)
        losses = self._losses([column] * len(tried), tried)
        self._sharpness, self._loss = tried[losses.argmin()], losses.min()
        _add_distances(self._distances, self._places[at], self._caps[at])

    def _losses(self, columns: Sequence[int], sharpness: np.ndarray) -> np.ndarray:
        """The loss with each column added, at its own sharpness."""
        at, losses = self._columns.searchsorted(columns), np.empty(len(columns))
        places, caps, sharpness = self._places[at], self._caps[at], sharpness.astype(np.float32)
        step = max(-(-len(at) // self._threads), CALL_PAIRS // self._distances.size)
        run_all(
            lambda own: _score(self._distances, places[own], caps[own], sharpness[own], *self._rows, losses[own]),
            [slice(start, start + step) for start in range(0, len(at), step)],
            self._threads,
        )
        return losses


@kernel
def _add_distances(distances: np.ndarray, places: np.ndarray, cap: np.float32) -> None:
    for row in range(len(places)):
        place = places[row]
        for query in range(distances.shape[1]):
            distances[row, query] += min((places[query] - place) * (places[query] - place), cap)


@kernel
def _score(
    distances: np.ndarray,
    places: np.ndarray,
    caps: np.ndarray,
    sharpnesses: np.ndarray,
    output: np.ndarray,
    value: np.ndarray,
    weight: np.ndarray,
    aim: np.ndarray,
    mean: np.ndarray,
    losses: np.ndarray,
) -> None:
    """The queries' squared error with each column of `places` added. Similarity is (1 + sharpness x distance) ** -8."""
    (outputs, queries), one = aim.shape, np.float32(1)
    for column in range(len(places)):
        sums, cap, sharpness = np.zeros((outputs + 1, queries), np.float32), caps[column], sharpnesses[column]
        for row in range(places.shape[1]):
            place, own, own_weight, own_value = places[column, row], output[row], weight[row], value[row]
            for query in range(queries):
                apart = places[column, query] - place
                distance = distances[row, query] + min(apart * apart, cap)
                similarity = max(one / (one + sharpness * distance), np.float32(1e-4))  # Smaller floats are slow.
                similarity *= similarity
                similarity *= similarity
                similarity *= similarity * own_weight
                sums[outputs, query] += similarity
                sums[own, query] += similarity * own_value
        losses[column] = np.inf
        for shrinkage in SHRINKAGES:
            loss = 0.0
            for own in range(outputs):
                for query in range(queries):
                    predicted = (sums[own, query] + shrinkage * mean[own]) / (sums[outputs, query] + shrinkage)
                    loss += weight[query] * (predicted - aim[own, query]) * (predicted - aim[own, query])
            losses[column] = min(losses[column], loss)
