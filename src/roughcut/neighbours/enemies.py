"""Each row's nearest enemy (a row of another class) under a growing set of columns, without a rows x rows array.

While many pairs of rows are near, rows lie in tiles, and tiles that are too far are skipped. Once the near pairs fit
in bounded memory they are listed, and each further column only shortens the list.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from roughcut.neighbours.distances import TILE, extend_pairs, list_pairs, scan_lines, scan_pairs, scan_tiles
from roughcut.neighbours.space import Space
from roughcut.neighbours.tiles import Tiles, tiled
from roughcut.partitions.sorting import counting_order
from roughcut.runtime.lazy import lazy
from roughcut.runtime.progress import report
from roughcut.runtime.threads import run_all

Result = TypeVar("Result")

#: Given some rows and their (rows x candidates) distances, a sum for each candidate.
Score = Callable[[np.ndarray, np.ndarray], np.ndarray]

PAIRS_PER_ROW = 64  # With more, searching the tiles is as quick as reading a list.
CROWDING = 16  # Rows that lie together may have so many times their share.
MOST_PAIRS = 12_000_000  # 16 bytes each.
BATCH_ROWS, BATCH_CELLS = 256, 200_000


@dataclass(frozen=True)
class Enemies(ABC):
    """Distances matter only below each row's `ceiling`, and only for `rows`: the others have no enemy that near."""

    space: Space
    ceiling: np.ndarray
    columns: tuple[int, ...]
    rows: np.ndarray
    first_list: list[Enemies] = field(default_factory=list, kw_only=True)
    """The first state of a search to list its pairs, once there is one. Pruning comes back to its columns."""

    @staticmethod
    def of(space: Space, ceiling: np.ndarray) -> Enemies:
        """No column yet."""
        return _NoColumns(space, ceiling, (), np.flatnonzero(ceiling > 0))

    @abstractmethod
    def nearest(self, floor: np.ndarray) -> np.ndarray:
        """For each of `rows` the distance, at most its ceiling. Where it is at most `floor`, any such will do."""

    @abstractmethod
    def scores(self, candidates: np.ndarray, floor: np.ndarray, score: Score) -> np.ndarray:
        """The sum over `rows` of `score` of what `nearest` would be with each candidate."""

    def among(self, rows: np.ndarray) -> Enemies:
        """For only those of the rows that still matter."""
        return replace(self, rows=rows)

    def add(self, columns: Sequence[int]) -> Enemies:
        joined = (*self.columns, *columns)
        for listed in self.first_list:
            if {*listed.columns} <= {*joined}:
                further = [column for column in joined if column not in listed.columns]
                return replace(listed.add(further), columns=joined, rows=self.rows)
        in_tiles = _Tiled(
            self.space, self.ceiling, joined, self.rows, Tiles.of(self.space, joined), first_list=self.first_list
        )
        if (found := in_tiles.listed()) and not self.first_list:
            self.first_list.append(found)
        return found or in_tiles

    def _batches(self, work: Callable[[np.ndarray], Result], items: np.ndarray, size: int) -> list[Result]:
        def run(start: int) -> Result:
            report(f"Comparing rows in {len(self.columns) + 1:,} columns", start, len(items))
            return work(items[start : start + size])

        return run_all(run, range(0, len(items), size), self.space.threads)

    def _scored(
        self, scan: Callable[[np.ndarray, np.ndarray], None], rows: np.ndarray, width: int, score: Score
    ) -> np.ndarray:
        def work(batch: np.ndarray) -> np.ndarray:
            out = np.empty((len(batch), width))
            scan(batch, out)
            return score(batch, out)

        return sum(self._batches(work, rows, max(1, min(BATCH_ROWS, BATCH_CELLS // width))), np.zeros(width))


def nearest_enemies(space: Space, columns: Sequence[int], ceiling: float, most: int | None = None) -> np.ndarray:
    """Each row's distance to its nearest enemy, or `ceiling` if that is less. Or that of a sample of `most` rows."""
    floor, rows = np.zeros(len(space.label)), np.arange(len(space.label))[:most]
    if not len(columns):
        return floor[rows]
    return _Tiled(space, floor + ceiling, tuple(columns), rows, Tiles.of(space, columns)).nearest(floor)


class _NoColumns(Enemies):
    def nearest(self, floor: np.ndarray) -> np.ndarray:
        return np.zeros(len(self.rows))

    def scores(self, candidates: np.ndarray, floor: np.ndarray, score: Score) -> np.ndarray:
        def work(columns: np.ndarray) -> np.ndarray:
            values, out = np.ascontiguousarray(self.space.points.T[columns]), np.tile(self.ceiling, (len(columns), 1))
            scan_lines(self.space.join, values, np.argsort(values, axis=1), self.space.label, out)
            return score(self.rows, out.T[self.rows])

        return np.concatenate(self._batches(work, candidates, max(1, BATCH_CELLS // 8 // len(self.ceiling))))


@dataclass(frozen=True)
class _Tiled(Enemies):
    tiles: Tiles

    def nearest(self, floor: np.ndarray) -> np.ndarray:
        out = np.empty(len(self.ceiling))

        def work(rows: np.ndarray) -> None:
            own = np.empty((len(rows), 1))
            self._scan(rows, floor, np.empty((0, 0, TILE)), own)
            out[rows] = own[:, 0]

        self._batches(work, self._by_tile(self.rows), BATCH_ROWS)
        return out[self.rows]

    def scores(self, candidates: np.ndarray, floor: np.ndarray, score: Score) -> np.ndarray:
        extra = tiled(self.space.points.take(candidates, axis=1)[self.tiles.row])
        rows = self._by_tile(self.rows)
        return self._scored(lambda batch, out: self._scan(batch, floor, extra, out), rows, len(candidates), score)

    def listed(self) -> Enemies | None:
        """The near pairs as a list, or None if they are too many, which the first 32 rows nearly always show."""
        share = min(max(PAIRS_PER_ROW, len(self.ceiling) // 500), MOST_PAIRS / max(len(self.rows), 1))
        tiles, full, counts = self.tiles, False, list[int]()

        def work(rows: np.ndarray, crowding: int = CROWDING) -> tuple[np.ndarray, np.ndarray]:
            nonlocal full
            room = 0 if full else int(share * crowding * max(len(rows), 32)) + TILE
            pairs, distances = np.empty((2, room), np.uint32), np.empty(room)
            count = list_pairs(self.space.join, *tiles.arrays, tiles.place[rows], self.ceiling[rows], pairs, distances)
            counts.append(count)
            full = full or count < 0 or sum(counts) > MOST_PAIRS
            order = counting_order(pairs[0, : max(count, 0)], len(rows))
            return np.stack([rows.astype(np.uint32)[pairs[0, order]], tiles.row[pairs[1, order]]]), distances[order]

        parts = [work(self.rows[:32], 1)]
        parts += [] if full else self._batches(work, self._by_tile(self.rows[32:]), BATCH_ROWS)
        if full:
            return None
        first, second = np.concatenate([pairs for pairs, _ in parts], axis=1)
        distances = np.concatenate([own for _, own in parts])
        return _Listed(self.space, self.ceiling, self.columns, self.rows, first, second, distances)

    def _by_tile(self, rows: np.ndarray) -> np.ndarray:
        return self.tiles.row[np.sort(self.tiles.place[rows])]

    def _scan(self, rows: np.ndarray, floor: np.ndarray, extra: np.ndarray, out: np.ndarray) -> None:
        tiles = self.tiles
        scan_tiles(self.space.join, *tiles.arrays, tiles.place[rows], floor[rows], self.ceiling[rows], extra, out)


@dataclass(frozen=True)
class _Listed(Enemies):
    """The row `first[i]` has the enemy `second[i]` at `distances[i]`, below its ceiling. A row's pairs lie together."""

    first: np.ndarray
    second: np.ndarray
    distances: np.ndarray

    def nearest(self, floor: np.ndarray) -> np.ndarray:
        out, starts = self.ceiling.copy(), self._starts
        out[self.first[starts]] = np.minimum.reduceat(self.distances, starts)
        return out[self.rows]

    @lazy
    def _starts(self) -> np.ndarray:
        return np.flatnonzero(np.append(len(self.first) > 0, self.first[1:] != self.first[:-1]))

    def scores(self, candidates: np.ndarray, floor: np.ndarray, score: Score) -> np.ndarray:
        extra, spans = self.space.points.take(candidates, axis=1), np.zeros((len(self.ceiling), 2), np.int64)
        spans[self.first[self._starts]] = np.column_stack([self._starts, np.append(self._starts, len(self.first))[1:]])

        def scan(rows: np.ndarray, out: np.ndarray) -> None:
            join, ceiling = self.space.join, self.ceiling[rows]
            scan_pairs(join, rows, spans[rows], self.second, self.distances, floor[rows], ceiling, extra, out)

        return self._scored(scan, self.rows, len(candidates), score)

    def add(self, columns: Sequence[int]) -> Enemies:
        extra, lists = self.space.points.take(columns, axis=1), (self.first, self.second, self.distances)
        longer = [np.empty_like(own) for own in lists]  # Memory is taken only as far as they are filled.
        count = extend_pairs(self.space.join, extra, self.ceiling, *lists, *longer)
        kept = (own[:count] for own in longer)
        return _Listed(self.space, self.ceiling, (*self.columns, *columns), self.rows, *kept)
