"""The equivalence classes and the discernibility matrix, written out in full."""

from collections.abc import Collection
from typing import Any

import numpy as np

from roughcut.errors import RoughcutError, check_choice
from roughcut.partitions.labels import lossless_labels
from roughcut.partitions.measures import measured_table, with_only
from roughcut.partitions.region import region_start
from roughcut.table.containers import source_to_fit
from roughcut.table.encoding import table_as_it_is
from roughcut.table.schema import Columns
from roughcut.table.table import Table

MOST_ROWS, MOST_COMPARISONS = 2000, 50_000_000  # Of a matrix: its rows, and its cells times the table's columns.


def equivalence_classes(X: Any, columns: Columns = None) -> list[np.ndarray]:
    """The indices of each set of rows that are equal in the columns, in the order of their first rows.

    >>> equivalence_classes([["a", 1], ["b", 1], ["a", 2]], [0])
    [array([0, 2]), array([1])]
    """
    table = table_as_it_is(X, np.zeros(source_to_fit(X).shape[0], np.int8), columns)
    return blocks_of(table, table.usable.tolist())


def discernibility_matrix(X: Any, y: Any, columns: Columns = None, *, preserve: str = "information") -> np.ndarray:
    """A (rows x rows) array. Each entry is a tuple of the indices of the columns that tell two rows apart.

    It is empty where a reduct need not part the rows: in a consistent table, where they have one class. `preserve` is
    as for `all_reducts`, whose results are the minimal sets that meet every other entry. It takes up to 2,000 rows.

    >>> discernibility_matrix([["a", 1], ["b", 1], ["b", 2]], ["no", "no", "yes"])[2].tolist()
    [(0, 1), (1,), ()]
    """
    rows, width = source_to_fit(X).shape
    if rows > MOST_ROWS:
        raise RoughcutError(
            f"A matrix of {rows:,} rows is too large to write out; the most is {MOST_ROWS:,}. Take fewer rows, or use "
            "all_reducts or core, which need no matrix."
        )
    table = measured_table(X, y, columns)
    if rows * rows * len(table.usable) > MOST_COMPARISONS:
        raise RoughcutError(
            f"A matrix of {rows:,} rows in {len(table.usable):,} of {width:,} columns is too large to write out. Take "
            "fewer rows or columns, or use all_reducts or core, which need no matrix."
        )
    matrix = _empty_matrix(rows)
    matrix[np.ix_(table.input_rows, table.input_rows)] = matrix_of(table, preserve)
    return matrix


def blocks_of(table: Table, columns: Collection[int]) -> list[np.ndarray]:
    block = with_only(table, columns).deciding_itself().y
    blocks = np.split(np.argsort(block, kind="stable"), np.bincount(block).cumsum()[:-1])
    return sorted(blocks, key=lambda rows: rows[0])


def matrix_of(table: Table, preserve: str) -> np.ndarray:
    check_choice("preserve", preserve, ("information", "positive-region"))
    label = lossless_labels(table).label if preserve == "information" else region_start(table).label
    columns, matrix = table.varying, _empty_matrix(table.rows)
    codes = np.array([table.column(column) for column in columns.tolist()]).reshape(-1, table.rows).T
    for row in range(table.rows):
        for other in np.flatnonzero(label[:row] != label[row]).tolist():
            matrix[row, other] = matrix[other, row] = tuple(columns[codes[row] != codes[other]].tolist())
    return matrix


def _empty_matrix(rows: int) -> np.ndarray:
    matrix = np.empty((rows, rows), object)
    matrix.fill(())
    return matrix
