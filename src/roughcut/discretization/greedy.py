"""Cuts chosen forward, each time the one that lowers the impurity of the unsettled blocks most."""

from dataclasses import replace

import numpy as np

from roughcut.discretization.cuts import NO_CUTS
from roughcut.discretization.quantile import QUARTILES, quartile_table
from roughcut.discretization.sweep import (
    CUTS_TRIED,
    MISSING_ONLY,
    BlockCounters,
    best_cuts,
    cut_gains,
    shed_settled,
    sort_slab,
)
from roughcut.partitions.chance import clearly_beyond_chance, could_show_pair, find_pair, many_valued_noise
from roughcut.partitions.impurity import Impurity, pair_impurity
from roughcut.partitions.information import Indiscernibility
from roughcut.partitions.partition import Partition
from roughcut.runtime.lazy import lazy
from roughcut.runtime.progress import report
from roughcut.runtime.replicas import Held, derive
from roughcut.table.schema import Kind

SINGLE_CUTS = 200  # Noise in few columns needs about as many cuts as rows; one at a time, that would be quadratic.
SHED_AT = 0.7  # Settled rows leave the sorted columns once the unsettled are fewer than this share of them.


def choose_cuts(start: Indiscernibility, *, by_pairs: bool = False) -> dict[int, np.ndarray]:
    """Lossless cuts, as rising ranks for each column that they rely on.

    A nominal column, or a numeric one of which only "is missing" was chosen, has no ranks. Impurity is entropy, or
    with `by_pairs` the number of pairs of rows with different classes. Many-valued noise would settle the
    table at once and leave real columns uncut, so it is used only when no other column can part any rows.
    """
    search = _Forward(start, by_pairs)
    while not search.state.complete:
        report("Choosing cuts", len(start.partition) - len(search.state.partition), len(start.partition))
        search.step()
    return search.ranks


class _Forward:
    def __init__(self, start: Indiscernibility, by_pairs: bool) -> None:
        self.state, self.table = start, start.table
        self.by_pairs, self.looking_ahead = by_pairs, not by_pairs
        self.ranks: dict[int, np.ndarray] = {}
        self.count = 0
        self.candidates = np.setdiff1d(self.table.varying, many_valued_noise(self.table), assume_unique=True)
        self.nominal = self.table.schema.kinds == Kind.NOMINAL
        self.sorted = self.table.slabs.derive(sort_slab, self.table.schema.numeric)
        self.listed = self.table.rows

    @lazy
    def pairs(self) -> Impurity:
        return pair_impurity(self.table.rows)

    def step(self) -> None:
        self._shed()
        if not len(self.candidates):
            self.candidates = self.table.varying
        state, counters = self.state, self._counters(self.state)
        in_batches = self.count >= SINGLE_CUTS
        impurity = self.pairs if self.by_pairs or in_batches else state.measure
        gain, column, rank = self._best(state, counters, self.candidates, impurity)
        if self.looking_ahead and not in_batches and (pair := self._look_ahead(gain, column)):
            column, rank = pair
        elif gain == 0:  # Entropy can stall, as on XOR, but any split of an unsettled block parts some pair.
            gain, column, rank = self._best(state, counters, self.candidates, self.pairs)
            if gain == 0:  # Only the many-valued noise is left to try.
                self.candidates = self.table.varying
                return
        if rank == MISSING_ONLY:
            self._take(column, NO_CUTS)
        else:
            self._take(column, self._batch(column, counters) if in_batches else np.array([rank]))

    def _counters(self, state: Indiscernibility) -> Held[BlockCounters]:
        return derive(BlockCounters, state.cells, self.table.rows, self.listed)

    def _best(
        self, state: Indiscernibility, counters: Held[BlockCounters], columns: np.ndarray, impurity: Impurity
    ) -> tuple[int, int, int]:
        best = np.full((len(columns), 2), MISSING_ONLY)
        nominal = self.nominal[columns]
        if nominal.any():
            best[nominal, 0] = state.impurity_gains(columns[nominal], impurity)
        if not nominal.all():
            slabs = self.table.slabs.beside(self.sorted).for_work(self.listed * len(columns))
            best[~nominal] = slabs.map(best_cuts, columns[~nominal], counters, impurity)
        winner = best[:, 0].argmax()
        return int(best[winner, 0]), int(columns[winner]), int(best[winner, 1])

    def _look_ahead(self, gain: int, column: int) -> tuple[int, int] | None:
        """Where the best split looks like noise: the best split of a column that tells together with another."""
        state, sizes = self.state, self.table.sizes
        if not could_show_pair(state, len(self.candidates), min(QUARTILES, sizes[self.candidates].min())):
            return None
        size = sizes[column] if self.nominal[column] else 2
        if clearly_beyond_chance(state, gain * state.bit, size, len(self.candidates) * min(sizes[column], CUTS_TRIED)):
            return None
        quartiles = replace(state, table=quartile_table(self.table))
        pair = find_pair(quartiles, self.candidates)
        self.looking_ahead = bool(pair)
        if not pair:
            return None
        ahead = replace(state, partition=quartiles.add(pair[:1]).partition)
        gain, column, rank = self._best(ahead, self._counters(ahead), np.array(pair[1:]), state.measure)
        return (column, rank) if gain else None

    def _batch(self, column: int, counters: Held[BlockCounters]) -> np.ndarray:
        """The best cut of each of the column's most rewarding intervals. They split different blocks."""
        gains = self.table.slabs.beside(self.sorted).one(cut_gains, column, counters, self.pairs)
        starts = np.append(0, self.ranks.get(column, NO_CUTS) + 1)
        starts = starts[starts < len(gains)]
        largest = np.maximum.reduceat(gains, starts)
        tops = np.flatnonzero(gains == np.repeat(largest, np.diff(starts, append=len(gains))))
        chosen = np.argsort(-largest, kind="stable")[: self.count // 8]
        chosen = np.sort(chosen[4 * largest[chosen] >= largest.max()])
        return tops[np.searchsorted(tops, starts[chosen])]

    def _take(self, column: int, ranks: np.ndarray) -> None:
        self.ranks[column] = np.sort(np.append(self.ranks.get(column, NO_CUTS), ranks))
        self.count += max(len(ranks), 1)
        if self.nominal[column]:
            self.candidates = self.candidates[self.candidates != column]
            self.state = self.state.add([column])
        else:
            self.state = self.state.cut({column: ranks})

    def _shed(self) -> None:
        partition = self.state.partition
        if len(partition) < SHED_AT * self.listed:
            unsettled = derive(Partition.unsettled, partition)
            self.sorted, self.listed = self.sorted.derive(shed_settled, unsettled), len(partition)
