"""Shapley values of the information: what a column adds to those before it, on average over all orders."""

from collections.abc import Iterator
from math import comb

import numpy as np

from roughcut.partitions.information import Indiscernibility
from roughcut.runtime.progress import report
from roughcut.table.table import Table

EXACT_COLUMNS = 12
EXACT_WORK = 50_000_000  # Subsets times rows.
SAMPLED_WORK = 50_000_000  # Orders times cells.
FEWEST_ORDERS, MOST_ORDERS = 20, 200
MOST_TURNS = 40
STRIDE = 8  # The depth up to which every position of an order is measured. Later ones are thinned in proportion.


def shapley_values(table: Table, columns: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int | None]:
    """The bits of each of a coded table's columns when these share them, and the orders that were sampled, if any."""
    start, orders = Indiscernibility.lossless(table), count_orders(table.rows, len(columns))
    values = np.zeros(len(table.schema))
    values[columns] = exact_values(start, columns) if orders is None else sampled_values(start, columns, orders, random)
    return values, orders


def count_orders(rows: int, columns: int) -> int | None:
    """How many orders to sample, or None if every subset of the columns can be measured."""
    if columns <= EXACT_COLUMNS and rows * 2**columns <= EXACT_WORK:
        return None
    return min(max(SAMPLED_WORK // (rows * columns), FEWEST_ORDERS), MOST_ORDERS)


def exact_values(start: Indiscernibility, columns: np.ndarray) -> np.ndarray:
    """In bits, from each column's gain after each subset of the others."""
    count = len(columns)
    gains = np.zeros((count + 1, count), dtype=object)  # By size of subset, in whole units, so that copies tie exactly.

    def visit(state: Indiscernibility, later: int) -> None:
        if not state.complete:
            gains[len(state.columns)] += state.impurity_gains(columns, state.measure).astype(object)
            for index in range(later, count):
                visit(state.add([columns[index]]), index + 1)

    visit(start, 0)
    shares = (gains[size].astype(np.float64) / (count * comb(count - 1, size)) for size in range(count))
    return sum(shares, np.zeros(count)) * start.bit


def sampled_values(
    start: Indiscernibility, columns: np.ndarray, orders: int, random: np.random.Generator
) -> np.ndarray:
    """An unbiased estimate in bits.

    A few columns settle a small table, so crediting only the next column of an order would leave most of a wide table
    unmeasured. At each position, every column that could come next gets its gain times the chance that it does.
    """
    values = np.zeros(len(columns))
    for done, order in enumerate(_draw_orders(columns, orders, random)):
        report("Weighing columns", done, orders)
        state, depth = start, 0
        while depth < len(columns) and not state.complete:
            stride = min(1 + depth // STRIDE, len(columns) - depth)
            position = depth + int(random.integers(stride))
            state = state.add(order[len(state.columns) : position].tolist())
            values += state.information_gains(columns) * (stride / (len(columns) - position))
            depth += stride
    return values / orders


def _draw_orders(columns: np.ndarray, count: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Rotations of a few random orders, so that no column comes early more often than another."""
    turns = min(len(columns), count, MOST_TURNS)
    for index in range(count):
        if index % turns == 0:
            order = random.permutation(columns)
        yield np.roll(order, index % turns * len(columns) // turns)
