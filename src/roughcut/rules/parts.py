"""Nested parts of a table, which keep the cost of finding and of matching rules near linear in its rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

SAMPLE_ROWS = 1024  # A division is chosen on this many rows.
LARGEST_SHARE = 0.8  # Below this, a division counts as even.


@dataclass(frozen=True)
class Parts:
    """Part 0 is the whole table. Any other is those rows of its `parent` with `low <= code <= high` in `column`.

    Parents are in rising order, so that a part's children are side by side.
    """

    parent: np.ndarray
    column: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def __len__(self) -> int:
        return len(self.parent)

    def walk(self, codes: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each part that some rows of the (columns x rows) codes enter, with those rows.

        A row that fits no child of a part enters the first, which is the largest, to be matched partly there.
        """
        waiting = [(0, np.arange(codes.shape[1]))]
        while waiting:
            part, rows = waiting.pop()
            yield part, rows
            first, end = self.parent.searchsorted([part, part + 1]).tolist()
            if first < end:
                values = codes[self.column[first]].take(rows)
                child = child_of(values, self.low[first:end], self.high[first:end])
                waiting.extend((first + own, rows[at]) for own, at in groups(child))


def child_of(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The position of the range that holds each value, or 0."""
    if len(low) == 2:
        return ((low[1] <= values) & (values <= high[1])).view(np.uint8)
    order = low.argsort()
    child = order[low[order].searchsorted(values, "right") - 1]
    return np.where((low[child] <= values) & (values <= high[child]), child, 0)


def groups(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each key that occurs, with its positions in rising order."""
    if len(keys) == 1:  # Sorting would be most of the time that one row's prediction takes.
        yield int(keys[0]), np.zeros(1, np.intp)
        return
    order = keys.astype(np.min_scalar_type(keys.max(initial=0))).argsort(kind="stable")
    ordered = keys[order]
    starts = [0, *(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1).tolist()] if len(keys) else []
    for start, end in zip(starts, [*starts[1:], len(keys)], strict=False):
        yield int(ordered[start]), order[start:end]


def divide(
    codes: np.ndarray, rows: np.ndarray, label: np.ndarray, ordered: np.ndarray
) -> tuple[int, np.ndarray, np.ndarray]:
    """A column, and ranges of its codes that share out some distinct rows, the fullest first.

    An ordered column is halved, and each other code is a range. Of the even divisions, the one whose pieces are
    purest wins, less what chance gives to so many pieces.
    """
    sample = rows[:: -(-len(rows) // SAMPLE_ROWS)]
    own, limits = codes.take(sample, axis=1), ordered[:, np.newaxis]
    middle = _middles(own, limits)
    pieces = np.where(own < limits, own > middle[:, np.newaxis], own - limits + 2).astype(np.int64)
    largest, gain = _merits(pieces, label[sample])
    column = int(np.lexsort([-gain, np.maximum(largest, LARGEST_SHARE)])[0])

    values, count, cut = codes[column].take(rows), ordered[column], middle[column]
    sizes = np.bincount(np.where(values < count, values > cut, values - count + 2))
    found = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    low = np.select([found == 0, found == 1], [0, cut + 1], found + count - 2)
    return column, low, np.select([found == 0, found == 1], [cut, count - 1], low)


def _middles(codes: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """For each column, the code after which its ordered codes part most evenly."""
    present = (codes < limits).sum(axis=1)
    median = np.sort(codes, axis=1)[np.arange(len(codes)), np.maximum(present - 1, 0) // 2][:, np.newaxis]
    below, above = (codes < median).sum(axis=1), present - (codes <= median).sum(axis=1)
    return median[:, 0] - (below > above)


def _merits(pieces: np.ndarray, label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each way to divide: the share of its largest piece, and its drop in Gini impurity beyond chance."""
    ways, rows = pieces.shape
    piece_count, label_count = int(pieces.max()) + 1, int(label.max()) + 1
    keys = (pieces + piece_count * np.arange(ways)[:, np.newaxis]) * label_count + label
    cells, counts = np.unique(keys, return_counts=True)
    found, starts = np.unique(cells // label_count, return_index=True)
    sizes, way = np.add.reduceat(counts, starts), found // piece_count
    purity = np.bincount(way, np.add.reduceat(counts**2, starts) / sizes)
    impurity = 1 - ((np.bincount(label) / rows) ** 2).sum()
    largest = np.maximum.reduceat(sizes, way.searchsorted(np.arange(ways)))
    return largest / rows, purity - impurity * np.bincount(way)
