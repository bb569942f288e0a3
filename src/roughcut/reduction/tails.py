"""Columns whose few highest or lowest values hold a rare class. Quartiles and fuzzy terms are too coarse to see it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughcut.discretization.sweep import CUTS_TRIED, BlockCounters, best_cuts, sort_slab
from roughcut.partitions.chance import clearly_beyond_chance
from roughcut.partitions.information import Indiscernibility
from roughcut.reduction.quartiles import Quartiles
from roughcut.runtime.lazy import lazy
from roughcut.runtime.replicas import derive
from roughcut.runtime.slabs import Slabs

RARITY = 5  # A class is rare if the largest has at least this many times its rows.
MOST_CLASSES = 5
LEAST_SHARE = 0.2  # Of the entropy of "is of the rare class". Coarse codings see a weaker effect as well as a cut does.


class RareTails:
    """Tests a column's best single cut between a rare class and all others, allowing for the number of cuts tried."""

    def __init__(self, quartiles: Quartiles) -> None:
        self._quartiles, self._table = quartiles, quartiles.uncut
        counts = np.bincount(self._table.y)
        rare = np.flatnonzero((counts > 1) & (RARITY * counts <= counts.max()))
        self._rare = rare[np.argsort(counts[rare], kind="stable")][:MOST_CLASSES]
        self._numeric = np.setdiff1d(self._table.schema.numeric, list(self._table.memberships))

    def passing(self, chosen: Sequence[int], candidates: np.ndarray) -> np.ndarray:
        """The candidates with a cut that sets a rare class apart where the chosen columns do not."""
        table, candidates = self._table, np.intersect1d(candidates, self._numeric)
        found = np.zeros(len(candidates), dtype=bool)
        for rare in self._rare if len(candidates) and table.decision.memberships is None else ():
            start = Indiscernibility.of_classes(self._quartiles.table.decided_by((table.y == rare).astype(np.uint32)))
            state = start
            for column in np.intersect1d(chosen, self._numeric)[:, np.newaxis]:
                rank = self._best_cuts(start, column)[0, 1:]
                cuts = {int(column[0]): rank[rank >= 0]}
                state = replace(state, partition=state.partition.by_columns(table, cuts, cuts))
            state = state.add(chosen)
            gains = self._best_cuts(state, candidates)[:, 0]
            tests = CUTS_TRIED * len(table.usable) * len(self._rare)
            beyond = clearly_beyond_chance(state, gains * state.bit, 2, tests)
            found |= beyond & (gains > LEAST_SHARE * start.entropy)
        return candidates[found]

    def _best_cuts(self, state: Indiscernibility, columns: np.ndarray) -> np.ndarray:
        counters = derive(BlockCounters, state.cells, self._table.rows, self._table.rows)
        return self._sorted.map(best_cuts, columns, counters, state.measure)

    @lazy
    def _sorted(self) -> Slabs:
        return self._table.slabs.beside(self._table.slabs.derive(sort_slab, self._numeric))
