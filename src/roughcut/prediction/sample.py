"""The rows and columns that a search looks at, fetched from wherever the table is held."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughcut.prediction.screening import by_relevance
from roughcut.prediction.target import Target, group_codes
from roughcut.prediction.trees import FEW_LEVELS, GAPPED, MANY_LEVELS, MOST_FEW_LEVELS, ORDERED
from roughcut.table.copies import find_copies
from roughcut.table.decision import DecisionKind
from roughcut.table.schema import Kind
from roughcut.table.slab import Slab
from roughcut.table.table import Table

MOST_CODES = 2**16
MOST_CLASSES = 64
FEWEST_DISTINCT = 30  # With fewer distinct rows, too few would be left to predict a held-out one from.
FEWEST_COLUMNS, MOST_COLUMNS = 256, 1500  # Of a wider table, a search looks at half as many columns as rows.


@dataclass(frozen=True)
class Sample:
    """`codes` is (columns x rows), below `sizes`. `kinds` says how each is split, and `columns` which it is, rising.

    `places` are `places_of` the codes.
    """

    columns: np.ndarray
    codes: np.ndarray
    sizes: np.ndarray
    kinds: np.ndarray
    places: np.ndarray
    target: Target

    @classmethod
    def of(cls, table: Table, rows: np.ndarray, columns: np.ndarray, target: Target) -> Sample:
        nominal = table.schema.kinds == Kind.NOMINAL
        sizes = np.minimum(table.sizes[columns], MOST_CODES).astype(np.int64)
        ordered = np.where(table.facts["missing"][columns] > 0, GAPPED, ORDERED)
        kinds = np.where(nominal[columns], np.where(sizes > MOST_FEW_LEVELS, MANY_LEVELS, FEW_LEVELS), ordered)
        codes = table.slabs.map(_fetch, columns, rows, nominal)
        kinds = np.where(sizes > 2, kinds, ORDERED)
        return cls(columns, codes, sizes, kinds, places_of(codes, sizes, kinds), target)

    @property
    def nominal(self) -> np.ndarray:
        return (self.kinds == FEW_LEVELS) | (self.kinds == MANY_LEVELS)

    def only(self, columns: Sequence[int] | np.ndarray) -> Sample:
        at = self.columns.searchsorted(np.sort(columns))
        return Sample(self.columns[at], self.codes[at], self.sizes[at], self.kinds[at], self.places[at], self.target)

    def take(self, rows: np.ndarray) -> Sample:
        codes, places = self.codes.take(rows, axis=1), self.places.take(rows, axis=1)
        return replace(self, codes=codes, places=places, target=self.target.take(rows))


def draw_rows(table: Table, rows: np.ndarray, count: int) -> np.ndarray:
    """About the first `count` of the shuffled rows. Large classes give up rows first, so that rare ones keep theirs."""
    if len(rows) <= count or table.decision.kind == DecisionKind.NUMBER:
        return rows[:count]
    classes = table.y[rows]
    sizes = np.bincount(classes)
    rising = np.sort(sizes)
    taken = np.cumsum(rising) - rising
    each = max(2, int(((count - taken) / np.arange(len(rising), 0, -1)).max()))
    order = np.argsort(classes.astype(np.uint16) if len(sizes) <= 2**16 else classes, kind="stable")
    starts = np.cumsum(sizes) - sizes
    firsts = [order[start : start + min(size, each)] for start, size in zip(starts, sizes, strict=True)]
    return rows[np.sort(np.concatenate(firsts))]


def shuffled_rows(table: Table, random: np.random.Generator) -> np.ndarray:
    """In an order that does not depend on the order of the input."""
    return random.permutation(table.canonical_order)


def target_of(table: Table, rows: np.ndarray, most_classes: int = MOST_CLASSES) -> Target:
    """More classes than `most_classes` share outputs. What tells them apart still shows, in far less time."""
    info, decision = table.row_info, table.decision
    weights = np.ones(len(rows)) if info.weights is None else info.weights[rows] / info.weights[rows].max()
    groups = np.arange(len(rows)) if info.groups is None else group_codes(info.groups[rows])
    if decision.kind == DecisionKind.NUMBER:
        return Target.of_numbers(decision.classes[table.y[rows]].astype(np.float64), weights, groups)
    return Target.of_classes(np.unique(table.y[rows], return_inverse=True)[1] % most_classes, weights, groups)


def draw_sample(table: Table, rows: np.ndarray, required: Sequence[int]) -> tuple[Sample, list[int]]:
    """These rows of the columns that are worth a search. Then the other columns, best first."""
    width = len(required) + int(np.clip(len(rows) // 2, FEWEST_COLUMNS, MOST_COLUMNS))
    columns, others = searched_columns(table, rows, required, width)
    sample = Sample.of(table, rows, columns, target_of(table, rows))
    copies = find_copies(sample.codes) if table.row_info.groups is None else None
    if copies is not None and copies.max() + 1 >= FEWEST_DISTINCT:
        sample = replace(sample, target=replace(sample.target, groups=copies))
    return sample, others


def searched_columns(
    table: Table, rows: np.ndarray, required: Sequence[int], width: int
) -> tuple[np.ndarray, list[int]]:
    """The required columns and the most relevant, up to `width` in all and in rising order. Then the others."""
    columns, room = np.setdiff1d(table.varying, required), width - len(required)
    if len(columns) > room:
        columns = by_relevance(table, rows, columns, target_of(table, rows))
    return np.union1d(columns[:room], required).astype(np.int64), columns[room:].tolist()


def places_of(codes: np.ndarray, sizes: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """The standard score of each cell's rank in its column, with missing in the middle."""
    places = np.empty(codes.shape, np.float32)
    for at, own in enumerate(codes):
        shares = np.bincount(own, minlength=sizes[at]) / len(own)
        ranks = shares.cumsum() - shares / 2
        if kinds[at] == GAPPED:
            ranks[-1] = (1 - shares[-1]) / 2
        ranks -= (shares * ranks).sum()
        places[at] = ranks[own] / max(np.sqrt((shares * ranks**2).sum()), 1e-9)
    return places


def _fetch(slab: Slab, picked: np.ndarray, rows: np.ndarray, nominal: np.ndarray) -> np.ndarray:
    """Codes in two bytes. Past that, categories share codes, and ranks are merged with their neighbours."""
    fetched = np.empty((len(picked), len(rows)), np.uint16)
    for at, position in enumerate(picked.tolist()):
        codes, size = slab.codes[position].take(rows), int(slab.sizes[position])
        if size > MOST_CODES and not nominal[slab.first + position]:
            codes = codes.astype(np.int64) * (MOST_CODES - 1) // (size - 1)
        fetched[at] = codes
    return fetched
