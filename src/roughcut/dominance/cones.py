"""Counting the rows that dominate a row, 64 at a time and without an array of all pairs.

The rivals come in blocks. For one column, a block has a bitset for each of its values: the rivals that are at least as
good. A row's cone within the block is the intersection of its columns' bitsets.
"""

from dataclasses import dataclass

import numpy as np

from roughcut.runtime.jit import kernel
from roughcut.runtime.threads import run_all

WORDS = 16
BLOCK = 64 * WORDS
ROWS_A_TASK = 4096, 65_536  # A task builds the bitsets anew, and holds one for each of its rows.
UNLIMITED = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Cones:
    """(columns x rows) `codes` and each row's `label`, all rising from worst to best.

    A column's first `ordered` codes have an order. Any later one, a category or a blank, compares only with itself.
    """

    codes: np.ndarray
    ordered: np.ndarray
    label: np.ndarray
    threads: int = 1

    def sizes(
        self, rows: np.ndarray, rivals: np.ndarray, *, only_lower: bool, enough: np.ndarray | int = UNLIMITED
    ) -> np.ndarray:
        """How many of the rivals, or of those with a lower label, dominate each row. Counting stops above `enough`."""
        return self._scan(rows, rivals, enough, only_lower)[0]

    def lowest_labels(self, rows: np.ndarray, rivals: np.ndarray, excused: np.ndarray | int = 0) -> np.ndarray:
        """The lowest label among each row and the rivals that dominate it, once the lowest few are `excused`."""
        return self._scan(rows, rivals, excused, only_lower=True)[1]

    def _scan(self, rows: np.ndarray, rivals: np.ndarray, excused: np.ndarray | int, only_lower: bool) -> np.ndarray:
        """A row that dominates has no lower score, so with rivals in order of score most blocks can be skipped."""
        score, limits = np.zeros(len(self.label), np.int64), np.zeros(len(rows), np.int64) + excused
        _add_scores(self.codes, self.ordered, score)
        rivals = rivals[np.argsort(self.label[rivals] * only_lower - score[rivals] / (score.max() + 2))]
        codes, labels, scores = self.codes.take(rivals, axis=1), self.label[rivals], score[rivals]
        found = np.stack([np.zeros(len(rows), np.int64), self.label[rows]])
        tasks = max(1, min(self.threads, len(rows) // ROWS_A_TASK[0]), -(-len(rows) // ROWS_A_TASK[1]))
        widths = self.codes.max(axis=1).astype(np.int64) // 64 + 1

        def work(task: int) -> None:
            own = rows[task::tasks]
            ends = labels.searchsorted(self.label[own]) if only_lower else np.full(len(own), len(rivals))
            counts, last = np.zeros(len(own), np.int64), np.full(len(own), -1)
            asked = self.codes.take(own, axis=1), score[own], ends, limits[task::tasks].copy()
            room = _room(len(own), int(widths.max(initial=1)))
            _count(codes, scores, self.ordered, widths, *asked, counts, last, *room)
            found[0, task::tasks] = counts
            found[1, task::tasks][last >= 0] = labels[last[last >= 0]]

        run_all(work, range(tasks), self.threads)
        return found


def _room(rows: int, width: int) -> tuple[np.ndarray, ...]:
    bitsets = np.empty((rows, WORDS), np.uint64), np.empty((BLOCK, WORDS), np.uint64), np.empty(width, np.uint64)
    return *bitsets, np.empty(width, np.int64), np.empty(rows, np.int64), np.empty(rows, np.int64)


@kernel
def _add_scores(codes: np.ndarray, ordered: np.ndarray, score: np.ndarray) -> None:
    for column in range(len(codes)):
        step = 1 + 2**20 // (ordered[column] + 1)
        for row in range(len(score)):
            score[row] += step * codes[column, row] * (codes[column, row] < ordered[column])


@kernel
def _count(
    rivals: np.ndarray,
    rival_scores: np.ndarray,
    ordered: np.ndarray,
    widths: np.ndarray,
    codes: np.ndarray,
    scores: np.ndarray,
    ends: np.ndarray,
    excused: np.ndarray,
    counts: np.ndarray,
    last: np.ndarray,
    cones: np.ndarray,
    as_good: np.ndarray,
    present: np.ndarray,
    before: np.ndarray,
    row_of: np.ndarray,
    live: np.ndarray,
) -> None:
    """Count each row's dominating rivals before its end. At one more than it excuses, note that rival as `last`."""
    words = cones.shape[1]  # A loop of constant length would be unrolled, and not take several words at once.
    for start in range(0, len(rival_scores), BLOCK):
        stop, top, alive = min(start + BLOCK, len(rival_scores)), 0, 0
        for rival in range(start, stop):
            top = max(top, rival_scores[rival])
        for row in range(len(scores)):
            if (ends[row] > start) & (last[row] < 0) & (scores[row] <= top):
                row_of[alive], live[alive] = row, alive
                for word in range(words):
                    cones[alive, word] = ~np.uint64(0)
                for word in range((ends[row] - start) >> 6, words):
                    cones[alive, word] = _below(max(ends[row] - start - 64 * word, 0))
                alive += 1
        for column in range(len(codes)):
            if not alive:
                break
            block, limit = rivals[column, start:stop], ordered[column]
            in_order = _fill_bitsets(block, limit, as_good, present[: widths[column]], before)
            kept = 0
            for at in range(alive):
                own, any_left = live[at], np.uint64(0)
                code = codes[column, row_of[own]]
                slot = before[code >> 6] + _ones(present[code >> 6] & _below(code & 63))
                if slot < in_order if code < limit else present[code >> 6] & _bit(code) != 0:
                    for word in range(words):
                        cones[own, word] = left = cones[own, word] & as_good[slot, word]
                        any_left |= left
                live[kept] = own
                kept += any_left != 0
            alive = kept
        for at in range(alive):
            row, own, members = row_of[live[at]], live[at], np.int64(0)
            for word in range(WORDS):
                members += _ones(cones[own, word])
            if counts[row] + members > excused[row]:
                last[row] = start + _member(cones[own], excused[row] - counts[row])
            counts[row] += members


@kernel
def _member(bitset: np.ndarray, skipped: int) -> int:
    """The position of the first member after so many."""
    word = 0
    while _ones(bitset[word]) <= skipped:
        skipped, word = skipped - int(_ones(bitset[word])), word + 1
    members = bitset[word]
    for _ in range(skipped):
        members &= members - np.uint64(1)
    return 64 * word + int(_ones(~members & (members - np.uint64(1))))


@kernel
def _fill_bitsets(block: np.ndarray, ordered: int, as_good: np.ndarray, present: np.ndarray, before: np.ndarray) -> int:
    """A code's slot in `as_good` is the number of lower codes `present`. Returns how many slots have ordered codes."""
    for word in range(len(present)):
        present[word] = 0
    for code in block:
        present[code >> 6] |= _bit(code)
    slots, in_order = 0, 0
    for word in range(len(present)):
        before[word] = slots
        slots += int(_ones(present[word]))
    for slot in range(slots):
        for word in range(WORDS):
            as_good[slot, word] = 0
    for rival in range(len(block)):
        code = block[rival]
        slot = before[code >> 6] + _ones(present[code >> 6] & _below(code & 63))
        as_good[slot, rival >> 6] |= _bit(rival)
        in_order = max(in_order, (slot + 1) * (code < ordered))
    for slot in range(in_order - 2, -1, -1):
        for word in range(WORDS):
            as_good[slot, word] |= as_good[slot + 1, word]
    return in_order


@kernel
def _bit(position: int | np.int64) -> np.uint64:
    return np.uint64(1) << np.uint64(position & 63)


@kernel
def _below(position: int | np.int64) -> np.uint64:
    return _bit(position) - np.uint64(1)


@kernel
def _ones(word: np.uint64) -> np.int64:
    """The compiler knows this loop, and makes one instruction of it."""
    count = np.int64(0)
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
