"""Labels that make any table consistent, so that one algorithm keeps the information of both kinds."""

from dataclasses import dataclass

import numpy as np

from roughcut.partitions.impurity import Impurity, entropy_impurity
from roughcut.partitions.partition import Partition
from roughcut.partitions.scores import ClassCells
from roughcut.runtime.replicas import Held, ask, derive
from roughcut.table.table import Table


@dataclass(frozen=True)
class Labels:
    """A label for each row, which stands for what all usable columns together tell about its class.

    Two rows have the same `label` if the rows indiscernible from each have the same class proportions. Columns are
    lossless exactly when each of their blocks holds one label. `start` is the partition by no column under these
    labels, and `conflicts` the partition by all under the classes. `residue` is each row's share of the entropy that
    no column removes, or None for a consistent table. `twins` marks all rows but one of each conflict, if they are
    many: no column parts them, so the core can be found without them.
    """

    start: Partition
    conflicts: Partition
    residue: Held[np.ndarray] | None = None
    twins: Held[np.ndarray] | None = None

    @property
    def label(self) -> np.ndarray:
        return self.start.label


def lossless_labels(table: Table) -> Labels:
    whole = Partition.whole(table)
    conflicts = whole.by_columns(table, table.usable.tolist())
    if not len(conflicts):
        return Labels(whole, conflicts)
    cells = derive(ClassCells.of, conflicts, table.y)
    label = derive(_proportion_labels, conflicts, cells, table.y)
    residue = derive(_residue, conflicts, cells, entropy_impurity(table.rows, table.levels))
    many = len(conflicts) - ask(getattr, cells, "blocks") > len(table.y) // 10
    return Labels(Partition.whole(table, label), conflicts, residue, derive(_twins, conflicts) if many else None)


def _proportion_labels(conflicts: Partition, cells: ClassCells, y: np.ndarray) -> np.ndarray:
    cell_starts, block_starts = cells.starts.astype(np.int64), conflicts.starts()
    counts, cell_class = np.diff(cell_starts), y[conflicts.rows[cell_starts[:-1]]]
    first_cells = np.searchsorted(cell_starts, block_starts)
    lowest = counts // np.repeat(np.gcd.reduceat(counts, first_cells[:-1]), np.diff(first_cells))
    label = y.copy()
    proportions = _number_sequences(lowest << 32 | cell_class, first_cells)
    label[conflicts.rows] = np.repeat(proportions + int(y.max()) + 1, np.diff(block_starts))
    return label


def _residue(conflicts: Partition, cells: ClassCells, entropy: Impurity) -> np.ndarray:
    def shares(starts: np.ndarray) -> np.ndarray:
        sizes: np.ndarray = np.diff(starts)
        return np.repeat(entropy.of[sizes] // sizes, sizes)

    residue = np.zeros(len(conflicts.label), np.int64)
    residue[conflicts.rows] = shares(conflicts.starts()) - shares(cells.starts)
    return residue


def _twins(conflicts: Partition) -> np.ndarray:
    twins = conflicts.unsettled()
    twins[conflicts.rows[conflicts.starts()[:-1]]] = False
    return twins


def _number_sequences(items: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A number for each stretch of items, the same for equal stretches."""
    lengths = np.diff(starts)
    numbers, taken = np.empty(len(lengths), np.int64), 0
    for length in np.unique(lengths):
        own = np.flatnonzero(lengths == length)
        sequences = items[starts[own] + np.arange(length)[:, np.newaxis]]
        order = np.lexsort(sequences)
        changes = np.cumsum(np.append(0, np.diff(sequences[:, order]).any(axis=0)))
        numbers[own[order]] = taken + changes
        taken += changes[-1] + 1
    return numbers
