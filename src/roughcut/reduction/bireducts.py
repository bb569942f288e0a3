"""Bireducts: a few columns, and the rows that they decide."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, inf, sqrt
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from roughcut.errors import RoughcutError, check_count, option, option_name
from roughcut.partitions.context import needed_columns
from roughcut.partitions.information import Indiscernibility
from roughcut.runtime.jit import kernel
from roughcut.runtime.progress import report
from roughcut.runtime.threads import run_all
from roughcut.table.encoding import table_as_it_is
from roughcut.table.method import as_seed
from roughcut.table.schema import Columns
from roughcut.table.table import Table

USUAL_LOSS = 0.1


class Bireduct(NamedTuple):
    """Indices in rising order. The columns decide the rows; no column can be dropped, and no row added."""

    columns: tuple[int, ...]
    rows: np.ndarray


def bireducts(
    X: Any,
    y: Any,
    columns: Columns = None,
    *,
    n_bireducts: int = 10,
    epsilon: float | None = None,
    candidates: int | None = None,
    ratio: float | None = None,
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> list[Bireduct]:
    """Random pairs of columns and the rows that they decide (Ślęzak and Janusz). Values count as they are.

    Parameters
    ----------
    columns
        The columns that may be used, by default all.
    n_bireducts
        How many to draw. The same one may be drawn again.
    epsilon
        The share of all rows that a bireduct may leave out, or as few more as the table allows. By default it may leave
        out a tenth of the rows that all columns gain over none.
    candidates
        How many columns are drawn at each step, of which the most informative is added. By default, the square root of
        their number.
    ratio
        Use the ordering algorithm instead. The higher the ratio, the fewer the columns and rows; 1 is a fair start.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 0]], [0, 0, 1, 1, 1]
    >>> bireducts(X, y, epsilon=0.2)[0]
    Bireduct(columns=(0,), rows=array([0, 1, 3, 4]))
    """
    search = BireductSearch(n_bireducts, epsilon, candidates, ratio, as_seed(random_state))
    return search.run(table_as_it_is(X, y, columns, n_jobs))


@dataclass(frozen=True)
class BireductSearch:
    """The options are those of `bireducts`."""

    n_bireducts: int = 10
    epsilon: float | None = None
    candidates: int | None = None
    ratio: float | None = None
    random_state: int | None = 0

    def __post_init__(self) -> None:
        check_count("n_bireducts", self.n_bireducts, least=1)
        if self.candidates is not None:
            check_count("candidates", self.candidates, least=1)
        if self.epsilon is not None and not (isinstance(self.epsilon, Real) and 0 <= self.epsilon < 1):
            raise RoughcutError(f"{option_name('epsilon')} must be a share from 0 to below 1, not {self.epsilon!r}.")
        if self.ratio is not None and not (isinstance(self.ratio, Real) and 0 < self.ratio < inf):
            raise RoughcutError(f"{option_name('ratio')} must be a number above 0, not {self.ratio!r}.")
        if self.ratio is not None and (self.epsilon, self.candidates) != (None, None):
            raise RoughcutError(
                f"{option_name('ratio')} chooses the ordering algorithm, which takes neither {option('epsilon')} nor "
                f"{option('candidates')}. Leave it out, or them."
            )

    def run(self, table: Table) -> list[Bireduct]:
        """Of a coded table, by the input's row indices."""
        start, seed = Indiscernibility.of_classes(table), np.random.SeedSequence(self.random_state).entropy
        allowed, canonical = self._allowed(start), table.canonical_order

        def draw(number: int) -> Bireduct:
            report("Drawing bireducts", number, self.n_bireducts)
            random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[number]))
            turns = np.empty(table.rows)
            turns[canonical] = random.standard_exponential(table.rows)
            if self.ratio is None:
                columns = self._greedy(start, allowed, random)
            else:
                rate = 2 * self.ratio * table.rows / max(len(table.varying), 1)
                columns = ordered_columns(start, turns, random.standard_exponential(len(table.varying)) / rate)
            covered = _covered(start.add(columns), turns, by_majority=self.ratio is None)
            return Bireduct(tuple(sorted(columns)), table.input_rows[covered])

        return run_all(draw, range(self.n_bireducts), table.slabs.threads)

    def _allowed(self, start: Indiscernibility) -> int:
        """How many rows may be left out."""
        fewest = _left_out(start.add(start.table.varying.tolist()))
        if self.epsilon is None:
            return fewest + int(USUAL_LOSS * (_left_out(start) - fewest))
        return max(fewest, int(round(self.epsilon * start.table.rows, 6)))

    def _greedy(self, start: Indiscernibility, allowed: int, random: np.random.Generator) -> list[int]:
        """The result is a bireduct: if fewer columns decided its rows, they would leave out no more, and be chosen."""
        state, remaining = start, start.table.varying
        size = self.candidates or ceil(sqrt(len(remaining)))
        while _left_out(state) > allowed:
            drawn = np.sort(random.permutation(remaining)[:size])
            best = int(drawn[state.information_gains(drawn).argmax()])
            state, remaining = state.add([best]), remaining[remaining != best]
        # The columns before the last were not enough, so it is needed whatever else is dropped.
        earlier, last = state.columns[:-1], state.columns[-1:]
        return [
            *needed_columns(start.add(last), earlier[::-1], lambda own: _left_out(own) <= allowed, drop=True),
            *last,
        ]


def ordered_columns(start: Indiscernibility, row_turns: np.ndarray, column_turns: np.ndarray) -> list[int]:
    """The ordering algorithm: in turn, add each row that the columns decide, and drop each column that is not needed.

    The first row of a block is always added, so at any time the rows are those that came and share its class.
    """
    kept = dict.fromkeys(varying := start.table.varying.tolist())
    covered, blocks = None, start.add(varying)
    for at in np.argsort(column_turns).tolist():
        covered = _covered(blocks, row_turns, by_majority=False) if covered is None else covered
        came = Indiscernibility(start.table, start.partition.restrict(covered & (row_turns < column_turns[at])))
        if came.add(others := [column for column in kept if column != varying[at]]).complete:
            del kept[varying[at]]
            covered, blocks = None, start.add(others)
    return list(kept)


def _left_out(state: Indiscernibility) -> int:
    """The number of rows that are not of their block's largest class."""
    return _count_minorities(state.partition.rows, state.partition.block, state.table.y)


def _covered(state: Indiscernibility, turns: np.ndarray, *, by_majority: bool) -> np.ndarray:
    covered = np.ones(state.table.rows, dtype=bool)
    _unmark_losers(state.partition.rows, state.partition.block, state.table.y, turns, by_majority, covered)
    return covered


@kernel
def _count_minorities(rows: np.ndarray, block: np.ndarray, y: np.ndarray) -> int:
    """A row raises the count of its block's largest class whenever its own class's run is longer than any before."""
    minorities, run, longest, last = len(rows), 0, 0, -1
    for position in range(len(rows)):
        label, same_block = y[rows[position]], block[position] != position
        run, longest = run * (same_block & (label == last)) + 1, longest * same_block
        minorities -= run > longest
        longest, last = max(longest, run), label
    return minorities


@kernel
def _unmark_losers(
    rows: np.ndarray, block: np.ndarray, y: np.ndarray, turns: np.ndarray, by_majority: bool, covered: np.ndarray
) -> None:
    """In each block one class wins: that of the row whose turn is first, among the largest classes if `by_majority`."""
    winners = np.empty(len(rows), y.dtype)
    run, first, longest, earliest, last = 0, 0.0, 0, 0.0, -1
    for position in range(len(rows)):
        row, new_block = rows[position], block[position] == position
        if new_block or y[row] != last:
            run, first, last = 0, np.inf, y[row]
        run, first = run + by_majority, min(first, turns[row])
        if new_block or run > longest or (run == longest and first < earliest):
            longest, earliest, winners[block[position]] = run, first, last
    for position in range(len(rows)):
        covered[rows[position]] = y[rows[position]] == winners[block[position]]
