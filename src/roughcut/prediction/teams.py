"""Pairs and triples of columns that tell only together. Trees come upon them by luck alone, if rows are few."""

from collections.abc import Sequence
from math import comb, log

import numpy as np

from roughcut.prediction.aim import Aim
from roughcut.prediction.forest import CLEARLY, Fit, Forest
from roughcut.prediction.sample import Sample

ROWS, OUTPUTS = 2048, 3
PAIRED, TRIPLED = 256, 32  # Only so many of the first columns are tried.
MARGIN = 6  # By which a squared standard score must pass what the best of so many teams reaches by chance.


def with_teams(forest: Forest, kept: list[int], order: Sequence[int], price: float) -> list[int]:
    """The kept columns, then the teams that clearly help them and earn the `price` of each new column."""
    target, fit = forest.sample.target, forest.fit(kept)
    points = Aim(target, target.matrix).points  # Of the target itself, since other fits have missed the team too.
    for team in find_teams(forest.sample, order, fit):
        more = list(dict.fromkeys([*kept, *team]))
        gain = points(forest.fit(more)) - points(fit)
        if gain > price * (len(more) - len(kept)) and forest.beats(more, kept, CLEARLY):
            return with_teams(forest, more, order, price)
    return kept


def find_teams(sample: Sample, order: Sequence[int], fit: Fit) -> list[list[int]]:
    """The pair, and the triple, of columns whose product goes most with what `fit` misses, if beyond chance."""
    target, columns = sample.target, np.array(order[:PAIRED], int)
    places, known = sample.places[sample.columns.searchsorted(columns), :ROWS], np.isin(columns, fit.columns)
    missed = ((target.matrix - fit.predictions) * (target.weights / target.weights.mean())[:, np.newaxis])[:ROWS]
    pairs, triples = [], []
    for own in missed.T[np.argsort(-missed.var(axis=0), kind="stable")[:OUTPUTS]].astype(np.float32):
        own -= own.mean()
        pairs.append(_best_pair(places, own, known))
        for last in range(2, min(len(columns), TRIPLED)):
            score, pair = _best_pair(places[:last], own * places[last], known[:last] & known[last])
            triples.append((score, [*pair, last]))
    tried = ((pairs, comb(len(columns), 2)), (triples, comb(min(len(columns), TRIPLED), 3)))
    best = [(*max(found), count) for found, count in tried if count]
    return [columns[team].tolist() for score, team, count in best if score > 2 * log(count) + MARGIN]


def _best_pair(places: np.ndarray, missed: np.ndarray, known: np.ndarray) -> tuple[float, list[int]]:
    """The greatest squared standard score of a product of two columns with `missed`, unless both are `known`."""
    weighted = places * missed
    scores = (weighted @ places.T) ** 2 / (weighted**2 @ places.T**2 + 1e-9)
    scores = np.triu(scores * ~np.outer(known, known), 1)
    return (float(scores.max()), list(divmod(int(scores.argmax()), len(scores)))) if scores.size else (0.0, [])
