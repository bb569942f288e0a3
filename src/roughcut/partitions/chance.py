"""Whether a gain is more than noise would give, and pairs of columns that tell only together."""

from __future__ import annotations

from collections.abc import Mapping
from math import log
from operator import getitem
from statistics import NormalDist
from typing import Any

import numpy as np

from roughcut.partitions.information import Indiscernibility
from roughcut.partitions.scores import ClassCells
from roughcut.runtime.replicas import ask, derive
from roughcut.table.schema import Kind
from roughcut.table.table import Table

FEWEST_ROWS = 30  # Below this, chance cannot be judged.
COPIES = 39  # Noise beats all of them one time in forty.
FALSE_ALARMS = 0.002  # For gains that are accepted without shuffling.
PAIR_COLUMNS = 100
PAIR_ROWS = 2000
MANY_VALUES = 10
LONG_TABLE = 10_000  # From so many rows on, one shuffle shows what a column gains by chance. Below, it takes three.


def clearly_beyond_chance(state: Indiscernibility, gain: Any, size: Any, tests: int) -> Any:
    """Whether the best of `tests` noise columns of `size` codes would hardly ever gain this much.

    The G statistic is held against the chi-square quantile (by Wilson and Hilferty's formula), raised where cells
    are so sparse that G runs above it. A table of levels is judged by its mean level.
    """
    table = state.table
    freedom = np.maximum(state.freedom / table.levels * (size - 1), 1)
    spread = 2 / (9 * freedom)
    quantile = freedom * (1 - spread - NormalDist().inv_cdf(FALSE_ALARMS / tests) * np.sqrt(spread)) ** 3
    sparseness = np.minimum(1, 5 * freedom * table.levels / max(len(state.partition), 1))
    return 2 * log(2) * gain * table.rows > quantile + 0.5 * freedom * sparseness


def beat_shuffled(
    state: Indiscernibility, rivals: np.ndarray, wanted: np.ndarray, least: float, random: np.random.Generator
) -> np.ndarray:
    """Those `wanted` columns that gain more than `least`, and than the best of any row-shuffled copy of all `rivals`.

    Each gain is first measured against its own column's usual one, so that noise with many values does not hide a
    real column with few. Shuffling ends as soon as the answer is plain.
    """
    gains, count = np.empty((1 + COPIES, len(rivals))), 1
    gains[0] = state.information_gains(rivals)
    passing = among = np.isin(rivals, wanted) & (gains[0] > least)
    while passing.any() and count <= COPIES:
        gains[count], count = _shuffled_gains(state, rivals, random), count + 1
        if count > 2:
            usual = gains[:count].sum(axis=0) / count
            excess = (gains[:count] - usual) / np.sqrt(np.maximum(usual, 1e-300))
            line = excess[1:].max()
            passing = among & (excess[0] > line)
            if excess[1:].size >= 100 and (plain := among & (excess[0] > 2 * line)).any():
                return rivals[plain]
    return rivals[passing]


def many_valued(table: Table) -> np.ndarray:
    """A mask of the nominal columns with so many values that their gains may be mostly chance."""
    values = np.minimum(table.facts["distinct"], table.sizes)  # Missing is no value, and given cuts merge values.
    return (table.schema.kinds == Kind.NOMINAL) & (values > MANY_VALUES) & (table.rows >= FEWEST_ROWS)


def held_out_gains(state: Indiscernibility, columns: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """About what is left of the columns' `gains` on new rows, where many-valued ones gain less.

    What such a column gains when shuffled is taken off twice, as in Akaike's criterion: once because that much of its
    gain is chance, and once because class shares that were fitted to chance are wrong for new rows.
    """
    table, gains, random = state.table, gains.copy(), np.random.default_rng(0)
    wide, copies = many_valued(table)[columns], 3 if table.rows < LONG_TABLE else 1
    for _ in range(copies if wide.any() else 0):
        gains[wide] -= 2 * _shuffled_gains(state, columns[wide], random) / copies
    return gains


def many_valued_noise(table: Table) -> np.ndarray:
    """The many-valued columns that would tell nothing about new rows, if there is a numeric one to take their place."""
    columns = table.usable[many_valued(table)[table.usable]]
    if not len(columns) or not len(table.schema.numeric):
        return columns[:0]
    start = Indiscernibility.of_classes(table)
    return columns[held_out_gains(start, columns, start.information_gains(columns)) <= 0]


def worth_trying_pairs(state: Indiscernibility, best: int, candidates: np.ndarray) -> bool:
    """Whether the best candidate looks like noise, and a pair could still be seen."""
    sizes = state.table.sizes
    return could_show_pair(state, len(candidates), max(2, sizes[candidates].min())) and not clearly_beyond_chance(
        state, state.information_gains(np.array([best]))[0], sizes[best], len(candidates)
    )


def could_show_pair(state: Indiscernibility, columns: int, size: int) -> bool:
    """Whether the columns are few enough to try all pairs, and the blocks large enough for two of `size` codes."""
    rows = min(len(state.partition) / state.table.levels, PAIR_ROWS)
    freedom = state.freedom / state.table.levels * (size * size - 1)
    return 2 <= columns <= PAIR_COLUMNS and rows >= max(FEWEST_ROWS, 3 * freedom)


def find_pair(state: Indiscernibility, candidates: np.ndarray) -> list[int]:
    """The two columns that together gain most clearly beyond what they gain apart, as in XOR, or none."""
    sizes = state.table.sizes
    candidates = candidates[sizes[candidates] > 1]
    if not could_show_pair(state, len(candidates), sizes[candidates].min(initial=state.table.rows)):
        return []
    state = _sampled(state)
    count, alone = len(candidates), state.information_gains(candidates)
    synergy = np.zeros((count, count))
    for index, first in enumerate(candidates[:-1].tolist()):
        synergy[index, index + 1 :] = state.add([first]).impurity_gains(candidates[index + 1 :], state.measure)
    synergy = np.triu(synergy * state.bit - alone, 1)
    pair_sizes = np.outer(sizes[candidates], sizes[candidates])
    synergy *= clearly_beyond_chance(state, synergy, pair_sizes, count * (count - 1) // 2)
    return candidates[list(divmod(synergy.argmax(), count))].tolist() if synergy.any() else []


def _sampled(state: Indiscernibility) -> Indiscernibility:
    """The blocks of some of the rows, without what a criterion keeps beside them."""
    table, partition = state.table, state.partition
    share = PAIR_ROWS * table.levels / len(partition)
    if share < 1:
        drawn = np.empty(table.rows, dtype=bool)
        drawn[table.canonical_order] = np.random.default_rng(0).random(table.rows) < share
        partition = partition.restrict(drawn)
    return Indiscernibility(table, partition)


def _shuffled_gains(state: Indiscernibility, columns: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The information gains of the columns after one shuffle of their rows.

    Each worker draws the same shuffle from the generator's state, which is far smaller than the shuffle itself.
    """
    table = state.table
    shuffle = derive(_shuffle, state.cells, table.canonical_order, table.levels, random.bit_generator.state)
    gains = state.impurity_gains(columns, state.measure, derive(getitem, shuffle, 0))
    random.bit_generator.state = ask(getitem, shuffle, 1)
    return gains * state.bit


def _shuffle(
    cells: ClassCells, order: np.ndarray, levels: int, before: Mapping[str, Any]
) -> tuple[ClassCells, Mapping[str, Any]]:
    """The cells with their rows moved, alike at every level, and the generator's state after the draw."""
    random, destination = np.random.default_rng(0), np.empty(len(order), np.uint32)
    random.bit_generator.state = before
    destination[order] = random.permutation(order)
    firsts = np.arange(levels, dtype=np.uint32)[:, np.newaxis] * np.uint32(len(order))
    return cells.moved((destination + firsts).ravel()), random.bit_generator.state
