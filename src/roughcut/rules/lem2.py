"""LEM2 (Grzymala-Busse): short rules that together cover a concept and nothing outside it.

An ordered column offers the conditions "at most" and "at least" each of its codes, as in MLEM2, so that a rule's
neighbouring intervals are one. Any other code, a category or missing, offers "equals". A rule in the making has two
*slots* for each column: `2 * column` holds "at most" or "equals", and the next one "at least".
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from roughcut.rules.boxes import FREE, Boxes, starts_of
from roughcut.runtime.jit import kernel
from roughcut.table.ranks import rank_columns

_LOW, _HIGH, _STEP = 0, 1, 2  # What a slot holds. It is empty while its step is 0.


class Universe(NamedTuple):
    """Distinct rows as (columns x rows) `codes`, of which each stands for `weight` rows of the table.

    The first `ordered[column]` codes of a column are ordered. The (column, code) pairs that occur are numbered:
    `pairs` is (rows x columns), `code` gives each pair's code, and `before` the weight of all pairs before it. A
    column's ordered pairs are `spans[column, 0]` to `spans[column, 1]`, and its others go on to `spans[column, 2]`.
    """

    codes: np.ndarray
    weight: np.ndarray
    ordered: np.ndarray
    pairs: np.ndarray
    code: np.ndarray
    before: np.ndarray
    spans: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray, weight: np.ndarray, ordered: np.ndarray) -> Universe:
        ranks, facts = rank_columns(codes.astype(np.float64))
        starts = starts_of(facts["distinct"])
        pairs = np.ascontiguousarray((ranks + starts[:-1, np.newaxis].astype(np.uint32)).T)
        code, totals = np.empty(starts[-1], np.int32), np.zeros(starts[-1], np.int64)
        spans = np.column_stack([starts[:-1], starts[:-1], starts[1:]])
        _describe_pairs(codes, pairs, weight, ordered, code, totals, spans)
        return cls(codes, weight, ordered, pairs, code, starts_of(totals), spans)

    def cover(self, concept: np.ndarray, goal: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Up to `limit` rules that cover the `goal` rows and stay within the mask `concept`.

        Gives their lower and upper ends as (rules x columns) arrays, and for each the rows that it covers.
        """
        low = np.empty((min(limit, len(goal)), len(self.codes)), np.int32)
        high, others = np.empty_like(low), self.codes.compress(~concept, axis=1)
        found = _cover(self, others, goal.copy(), low, high)
        covered = Boxes.of(low[:found], high[:found]).misses(self.codes) == 0
        needed = _needed(covered.take(goal, axis=1))
        return low[needed], high[needed], covered[needed]


def _needed(covered: np.ndarray) -> np.ndarray:
    """The rules that remain when, first to last, each is dropped whose rows the others cover."""
    times = covered.sum(axis=0, dtype=np.int32)
    needed = np.asarray((covered & (times == 1)).any(axis=1))
    for rule in np.flatnonzero(~needed):
        needed[rule] = (times[covered[rule]] == 1).any()
        if not needed[rule]:
            times -= covered[rule]
    return np.flatnonzero(needed)


@kernel
def _describe_pairs(
    codes: np.ndarray,
    pairs: np.ndarray,
    weight: np.ndarray,
    ordered: np.ndarray,
    code: np.ndarray,
    totals: np.ndarray,
    spans: np.ndarray,
) -> None:
    for row in range(len(pairs)):
        for column in range(len(codes)):
            code[pairs[row, column]] = codes[column, row]
            totals[pairs[row, column]] += weight[row]
    for column in range(len(codes)):
        for pair in range(spans[column, 0], spans[column, 2]):
            spans[column, 1] += code[pair] < ordered[column]


@kernel
def _cover(universe: Universe, others: np.ndarray, goal: np.ndarray, low: np.ndarray, high: np.ndarray) -> int:
    """Find rules until the goal is covered or `low` is full. `others` has the codes of the rows outside the concept."""
    left, links = len(goal), np.empty((len(universe.codes), len(goal)), np.int32)
    for rule in range(len(low)):
        slots = np.zeros((2 * len(universe.codes), 3), np.int32)
        _grow(universe, others, goal[:left], links, slots)
        _relax(others, universe.ordered, slots)
        _merge_slots(slots, low[rule], high[rule])
        kept = 0
        for row in goal[:left]:
            goal[kept] = row
            kept += _fails(universe.codes, row, slots)
        left = kept
        if not left:
            return rule + 1
    return len(low)


@kernel
def _grow(universe: Universe, others: np.ndarray, goal: np.ndarray, links: np.ndarray, slots: np.ndarray) -> None:
    """Add conditions until all `others` fail one. The rule only narrows, so each is looked at until it first does.

    `counts` weighs each pair in what is left of the goal. The goal's rows with a pair are chained from `heads` through
    `links`, so that a condition costs only the rows that it sheds.
    """
    pairs, code, spans, before = universe.pairs, universe.code, universe.spans, universe.before
    counts, heads, total = np.zeros(len(code), np.int64), np.zeros(len(code), np.int32), 0
    weights = np.empty(len(goal), np.int64)
    for member in range(len(goal)):
        row = goal[member]
        weights[member] = weight = universe.weight[row]
        total += weight
        for each in range(len(links)):
            pair = pairs[row, each]
            counts[pair] += weight
            links[each, member], heads[pair] = heads[pair], member
    ends, step = spans.copy(), 0
    for other in range(others.shape[1]):
        while not _fails(others, other, slots):
            slot, chosen, total = _best_condition(counts, total, code, before, spans, ends, slots)
            column, step = slot >> 1, step + 1
            at_least = slot & 1 == 1
            at_most = not at_least and chosen < spans[column, 1]
            slots[slot, _LOW] = 0 if at_most else code[chosen]
            slots[slot, _HIGH] = universe.ordered[column] - 1 if at_least else code[chosen]
            slots[slot, _STEP] = step
            first = chosen + 1 if at_most else ends[column, 0]
            for shed in range(first, chosen if at_least else ends[column, 1]):
                _shed(pairs, goal, links[column], np.int64(heads[shed]), shed, weights, counts)
            for shed in range(spans[column, 1], spans[column, 2]):
                if shed != chosen:
                    _shed(pairs, goal, links[column], np.int64(heads[shed]), shed, weights, counts)


@kernel
def _shed(
    pairs: np.ndarray,
    goal: np.ndarray,
    links: np.ndarray,
    member: np.int64,
    pair: int,
    weights: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Take the rows of a chain out of the goal, where a row that is out weighs nothing."""
    while counts[pair]:
        weight, row = weights[member], goal[member]
        if weight:
            weights[member] = 0
            for column in range(pairs.shape[1]):
                counts[pairs[row, column]] -= weight
        member = np.int64(links[member])


@kernel
def _best_condition(
    counts: np.ndarray,
    total: int,
    code: np.ndarray,
    before: np.ndarray,
    spans: np.ndarray,
    ends: np.ndarray,
    slots: np.ndarray,
) -> tuple[int, int, int]:
    """The slot and pair that keep most of the goal, and how much. On a tie the fewest rows win, then the first.

    Conditions of one slot are nested, so only the loosest that it does not imply yet can win. `ends` remembers the
    stretch of each column's ordered pairs that the goal still touches.
    """
    best, best_slot, best_pair = (0, 0), 0, 0
    for column in range(len(spans)):
        first, end, present = spans[column, 0], spans[column, 1], total
        for pair in range(end, spans[column, 2] if slots[2 * column, _STEP] == 0 else end):
            present -= counts[pair]
            merit = (counts[pair], before[pair] - before[pair + 1])
            if merit > best:
                best, best_slot, best_pair = merit, 2 * column, pair
        bottom, top = ends[column, 0], ends[column, 1] - 1
        while bottom <= top and counts[bottom] == 0:
            bottom += 1
        while bottom <= top and counts[top] == 0:
            top -= 1
        ends[column, 0], ends[column, 1] = bottom, top + 1
        for side in range(2 if bottom <= top else 0):
            slot, pair, keeps = 2 * column + side, bottom if side else top, present
            if slots[slot, _STEP] and slots[slot, _LOW if side else _HIGH] == code[pair]:
                keeps -= counts[pair]
                if keeps < max(best[0], 1):
                    continue
                pair += 2 * side - 1
                while counts[pair] == 0:
                    pair += 2 * side - 1
            merit = (keeps, before[pair] - before[end] if side else before[first] - before[pair + 1])
            if merit > best:
                best, best_slot, best_pair = merit, slot, pair
    return best_slot, best_pair, best[0]


@kernel
def _relax(others: np.ndarray, ordered: np.ndarray, slots: np.ndarray) -> None:
    """In the order chosen, drop each condition that keeps no row out alone. Then widen the rest as far as they go."""
    order, count = np.empty(len(slots), np.int64), 0
    misses = np.zeros(others.shape[1], np.int32)
    for slot in range(len(slots)):
        if slots[slot, _STEP]:
            place = count
            while place and slots[order[place - 1], _STEP] > slots[slot, _STEP]:
                order[place], place = order[place - 1], place - 1
            order[place], count = slot, count + 1
            _tally(misses, others[slot >> 1], slots[slot], True)
    for widening in range(2):
        for slot in order[:count]:
            values, own = others[slot >> 1], slots[slot]
            if not own[_STEP]:
                continue
            _tally(misses, values, own, False)
            least, most, below, above, alone = own[_LOW], own[_HIGH], np.int32(-1), ordered[slot >> 1], False
            for row in range(len(values)):
                value, inside = values[row], misses[row] == 0
                alone |= inside
                below = max(below, value if inside & (value < least) else np.int32(-1))
                above = min(above, value if inside & (value > most) else above)
            if not alone:
                own[_STEP] = 0
                continue
            if widening and most < ordered[slot >> 1]:
                own[_LOW], own[_HIGH] = below + 1, above - 1
            _tally(misses, values, own, True)


@kernel
def _tally(misses: np.ndarray, values: np.ndarray, condition: np.ndarray, adding: bool) -> None:
    least, most, change = condition[_LOW], condition[_HIGH], np.int32(1 if adding else -1)
    for row in range(len(values)):
        misses[row] += change if (values[row] < least) | (values[row] > most) else np.int32(0)


@kernel
def _fails(codes: np.ndarray, row: int, slots: np.ndarray) -> bool:
    for slot in range(len(slots)):
        if slots[slot, _STEP] and not slots[slot, _LOW] <= codes[slot >> 1, row] <= slots[slot, _HIGH]:
            return True
    return False


@kernel
def _merge_slots(slots: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    for column in range(len(low)):
        upper, lower = slots[2 * column], slots[2 * column + 1]
        low[column] = lower[_LOW] if lower[_STEP] else upper[_LOW] if upper[_STEP] else FREE
        high[column] = upper[_HIGH] if upper[_STEP] else lower[_HIGH]
