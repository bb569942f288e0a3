"""An exhaustive search for a few items that hit every set, over bits.

Where sets are large and few items hit them all, a linear relaxation bounds almost nothing, and plain branching is
thousands of times quicker than a solver.
"""

import numpy as np

from roughcut.runtime.jit import kernel

STEPS_PER_CALL = 50_000_000
FOUND, NONE, PAUSED = range(3)


def choice_below(sets: np.ndarray, costs: np.ndarray, limit: float, steps: int) -> tuple[np.ndarray | None, int]:
    """A choice that hits all (sets x items) booleans and costs less than `limit`, or None, and the steps left.

    No item costs less than 1, and there is a set. A step reads one word. If none are left, None proves nothing.
    """
    padded = np.pad(sets[np.argsort(sets.sum(axis=1), kind="stable")], ((0, 0), (0, -len(costs) % 64)))
    words = np.packbits(padded, axis=1, bitorder="little").view("<i8")
    levels = int(min(limit, len(costs), len(sets))) + 2
    missed, masks = np.empty((levels, len(sets)), np.int64), np.full((2, levels, words.shape[1]), -1)
    counts, path, spent = np.zeros(levels, np.int64), np.full(levels, -1), np.zeros(levels)
    missed[0], counts[0] = np.arange(len(sets)), len(sets)
    outcome, depth = PAUSED, 0
    while outcome == PAUSED and steps > 0:
        outcome, depth, used = _search(words, costs, limit, depth, missed, counts, masks[0], masks[1], path, spent)
        steps -= used
    return np.sort(path[:depth]) if outcome == FOUND else None, steps if outcome == PAUSED else max(steps, 1)


@kernel
def _bit_count(word: int) -> int:
    word -= word >> 1 & 0x5555555555555555
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333)
    return ((word + (word >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56


@kernel
def _choose_branches(words: np.ndarray, missed: np.ndarray, allowed: np.ndarray, last: bool, out: np.ndarray) -> int:
    """The allowed items of the missed set that has fewest, or for the `last` item those of all. Returns the steps."""
    if last:
        steps = 0
        for word in range(len(out)):
            out[word] = allowed[word]
            for which in missed:
                out[word] &= words[which, word]
                steps += 1
                if not out[word]:
                    break
        return steps
    fewest, best = 64 * len(out) + 1, 0
    for which in missed:
        count = 0
        for word in range(len(out)):
            count += _bit_count(words[which, word] & allowed[word])
        if count < fewest:
            fewest, best = count, which
    for word in range(len(out)):
        out[word] = words[best, word] & allowed[word]
    return len(missed) * len(out)


@kernel
def _search(
    words: np.ndarray,
    costs: np.ndarray,
    limit: float,
    depth: int,
    missed: np.ndarray,
    counts: np.ndarray,
    allowed: np.ndarray,
    branches: np.ndarray,
    path: np.ndarray,
    spent: np.ndarray,
) -> tuple[int, int, int]:
    """Go on from `depth`, where `path` is -1 if no branch has been tried. A tried item is not allowed in later ones."""
    steps = 0
    while steps < STEPS_PER_CALL:
        if not counts[depth]:
            return FOUND, depth, steps
        if path[depth] < 0:
            last = spent[depth] + 2 >= limit
            steps += _choose_branches(words, missed[depth, : counts[depth]], allowed[depth], last, branches[depth])
        word = max(path[depth], 0) >> 6
        while word < words.shape[1] and not branches[depth, word]:
            word += 1
        if word == words.shape[1]:
            if not depth:
                return NONE, depth, steps
            depth -= 1
            continue
        bit = branches[depth, word] & -branches[depth, word]
        branches[depth, word] ^= bit
        allowed[depth, word] ^= bit
        path[depth] = 64 * word + _bit_count(bit - 1)
        spent[depth + 1] = spent[depth] + costs[path[depth]]
        steps += 20
        if spent[depth + 1] < limit:
            count = 0
            for which in missed[depth, : counts[depth]]:
                missed[depth + 1, count] = which
                count += words[which, word] & bit == 0
            for other in range(words.shape[1]):
                allowed[depth + 1, other] = allowed[depth, other]
            steps += counts[depth]
            depth += 1
            counts[depth], path[depth] = count, -1
    return PAUSED, depth, steps


@kernel
def common_bits(by_word: np.ndarray, bitset: np.ndarray) -> np.ndarray:
    """How many bits each of the (words x sets) has in common with the bitset."""
    counts = np.zeros(by_word.shape[1], np.int64)
    for word in range(len(bitset)):
        sets, mask = by_word[word], bitset[word]
        if mask:
            for which in range(len(sets)):
                counts[which] += _bit_count(sets[which] & mask)
    return counts
