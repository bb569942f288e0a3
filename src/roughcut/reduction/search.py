"""The one greedy search: stopping, pruning, required columns, the limit on columns, and the trace."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from roughcut.partitions.chance import find_pair, worth_trying_pairs
from roughcut.partitions.context import needed_columns
from roughcut.reduction.criterion import TOLERANCE, Criterion
from roughcut.reduction.result import Step, StepRole, Stop, Trace
from roughcut.runtime.progress import report
from roughcut.words import Note

#: The next column and those tied with it, or a pair and no ties, or nothing if the search should stop.
Choice = tuple[list[int], tuple[int, ...]]


@dataclass
class Search:
    """`stop` is "lossless", "chance", or the share that may be lost.

    `refine` adds to plain greed: pairs, pruning, and distrust of many-valued columns if the search may stop short.
    """

    start: Criterion
    candidates: np.ndarray
    stop: str | float = "lossless"
    limit: int | None = None
    required: Sequence[int] = ()
    refine: bool = True
    _pairs_exhausted: bool = False

    def run(self, core: Sequence[int] = ()) -> Trace:
        """A lossless search starts from the core. One that may stop short starts empty, lest the core fill it."""
        if self.stop == "lossless" and core and self._fits(len({*core, *self.required})):
            trace = replace(self, limit=None)._run(core)
            if self._fits(len(trace)):
                return trace
        return self._run(())

    def _run(self, core: Sequence[int]) -> Trace:
        steps: list[Step] = []
        fixed = self.start
        for column in self.required:
            fixed = _take(fixed, column, steps, role=StepRole.REQUIRED)
        remaining = np.array(sorted({*core} - {*self.required}), dtype=np.int64)
        while len(remaining):
            column, tied = _best(fixed, remaining, fixed.gains(remaining))
            fixed, remaining = _take(fixed, column, steps, tied, StepRole.CORE), remaining[remaining != column]
        added: list[Step] = []
        state, stop = self._grow(fixed, added)
        pruned = self._redundant(fixed, state, stop) if self.refine else []
        if pruned:
            for step in added:
                if step.column not in pruned:
                    fixed = _take(fixed, step.column, steps, step.tied, step.role)
        else:
            steps += added
        why = Note(f"reason.{stop.name.lower()}", share=self.stop, limit=self.limit)
        return Trace(tuple(steps), stop, why, state.unit, state.total, tuple(pruned))

    def _grow(self, state: Criterion, steps: list[Step]) -> tuple[Criterion, Stop]:
        candidates = np.setdiff1d(self.candidates, state.columns, assume_unique=True)
        while not (stop := self._reached(state)):
            report("Choosing columns", state.value, state.total or 0)
            columns, tied = self._choose(state, candidates) if len(candidates) else ([], ())
            if not columns:
                return state, Stop.CHANCE if self.stop == "chance" else Stop.NO_GAIN
            for column in columns:
                before, state = state.value, state.add([column])  # The old state is freed before the new is measured.
                role = StepRole.BEST if len(columns) == 1 else StepRole.PAIR
                steps.append(Step(column, state.value - before, state.value, tied, role))
                candidates = candidates[candidates != column]
        return state, stop

    def _reached(self, state: Criterion) -> Stop | None:
        if state.complete:
            return Stop.UNINFORMATIVE if self.start.complete else Stop.LOSSLESS
        if self._within_share(state):
            return Stop.SHARE
        return None if self._fits(len(state.columns) + 1) else Stop.MAX_FEATURES

    def _choose(self, state: Criterion, candidates: np.ndarray) -> Choice:
        gains = state.gains(candidates)
        column, tied = self._best_credible(state, candidates, gains)
        if state.chance is None:
            return ([column], tied) if state.total is not None or gains.max() > TOLERANCE or state.stalled else ([], ())
        pair_fits = self._fits(len(state.columns) + 2)
        if self.stop != "chance":
            pair = self._better_pair(state, column, candidates) if self.refine and pair_fits else []
            return (pair, ()) if pair else ([column], tied)
        passing = np.isin(candidates, state.chance.passing(state.chance_blocks, column, candidates))
        if not passing.any():
            if pair_fits and (pair := find_pair(state.chance_blocks, candidates)):
                return pair, ()
            passing = np.isin(candidates, state.chance.tails.passing(state.columns, candidates))
        if not passing.any():
            return [], ()
        if column not in candidates[passing]:
            column, tied = self._best_credible(state, candidates[passing], gains[passing])
        return [column], tied

    def _best_credible(
        self, state: Criterion, candidates: np.ndarray, gains: np.ndarray
    ) -> tuple[int, tuple[int, ...]]:
        """A column of many values gains much by chance alone, and leaves blocks too small to show any other."""
        column, tied = _best(state, candidates, gains)
        stops_short = self.stop == "chance" or (self.refine and (self.stop != "lossless" or self.limit is not None))
        if state.chance is None or not stops_short or not state.chance.many_valued[column]:
            return column, tied
        credible = ~state.chance.inflated(state.chance_blocks, candidates, state.chance_gains(candidates, gains))
        return _best(state, candidates[credible], gains[credible])

    def _better_pair(self, state: Criterion, best: int, candidates: np.ndarray) -> list[int]:
        """A pair to take in place of a best column that looks like noise. After one search in vain there is no more."""
        if self._pairs_exhausted:
            return []
        blocks = state.blocks
        if not worth_trying_pairs(blocks, best, candidates):
            return []
        pair = find_pair(blocks, candidates)
        self._pairs_exhausted = not pair
        return pair

    def _redundant(self, fixed: Criterion, reached: Criterion, stop: Stop) -> list[int]:
        """The columns, tried from the last chosen to the first, without which the goal is still met."""

        def enough(state: Criterion) -> bool:
            if stop == Stop.LOSSLESS:
                return state.complete
            state = copy(state)  # So that cached arrays are freed during the recursion.
            return self._within_share(state) if stop == Stop.SHARE else state.as_good_as(reached)

        chosen = reached.columns[len(fixed.columns) :][::-1]
        needed = [] if stop == Stop.SHARE else reached.plainly_needed(chosen)
        if doubtful := [column for column in chosen if column not in needed]:
            needed += needed_columns(fixed.add(needed) if needed else fixed, doubtful, enough, drop=True)
        while not reached.monotone:
            fewer = ([other for other in needed if other != column] for column in needed)
            if (smaller := next((own for own in fewer if enough(fixed.add(own))), None)) is None:
                break
            needed = smaller
        return [column for column in chosen if column not in needed]

    def _within_share(self, state: Criterion) -> bool:
        if isinstance(self.stop, str) or state.total is None:
            return False
        return state.total - state.value <= self.stop * (state.total - self.start.value) + TOLERANCE

    def _fits(self, count: int) -> bool:
        return self.limit is None or count <= self.limit


def _best(state: Criterion, candidates: np.ndarray, gains: np.ndarray) -> tuple[int, tuple[int, ...]]:
    tied = candidates[gains >= gains.max() - TOLERANCE]
    column = state.break_tie(tied) if len(tied) > 1 else int(tied[0])
    return column, tuple(tied[tied != column].tolist())


def _take(
    state: Criterion, column: int, steps: list[Step], tied: tuple[int, ...] = (), role: StepRole = StepRole.BEST
) -> Criterion:
    grown = state.add([column])
    steps.append(Step(column, grown.value - state.value, grown.value, tied, role))
    return grown
