"""Deleting every cut without which the table stays lossless."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughcut.discretization.cuts import NO_CUTS
from roughcut.partitions.codings import coding
from roughcut.partitions.context import needed_columns
from roughcut.partitions.information import Indiscernibility
from roughcut.partitions.partition import ColumnCuts, Partition
from roughcut.partitions.sorting import counting_order
from roughcut.runtime.jit import kernel
from roughcut.runtime.progress import report
from roughcut.table.schema import Kind
from roughcut.table.slab import Slab
from roughcut.table.table import Table


def prune_cuts(
    start: Indiscernibility, order: Sequence[int], candidates: Mapping[int, np.ndarray], *, keep_largest: bool = False
) -> dict[int, np.ndarray]:
    """Try the columns in `order` and each one's cuts in rising order; return the ranks of those that must stay.

    A numeric column that is not in `candidates` starts with all its cuts. A column that is not needed at all is not
    in the result, and one that is needed without cuts (it is nominal, or has missing values) has no ranks.
    """
    table = start.table
    numeric = table.schema.kinds != Kind.NOMINAL
    cuts = {column: ranks for column, ranks in candidates.items() if numeric[column]}
    fixed = {column: _largest(table, cuts, column) for column in order if numeric[column]} if keep_largest else {}
    fixed = {column: ranks for column, ranks in fixed.items() if len(ranks)}
    position = {column: index for index, column in enumerate(order)}

    def settle(context: _Context, column: int) -> None:
        report("Pruning cuts", position[column], len(order))
        if numeric[column]:
            needed = table.slabs.one(_needed_cuts, column, context.partition, cuts.get(column))
            if column in fixed:
                needed = np.append(needed[needed < fixed[column][0]], fixed[column])
            cuts[column] = needed

    # Cuts that always stay are context from the start.
    first = _Context(table, start.cut(fixed).partition, cuts)
    needed = needed_columns(first, order, lambda context: not context.partition, drop=True, visit=settle)
    return fixed | {column: cuts.get(column, NO_CUTS) for column in needed}


@dataclass(frozen=True)
class _Context:
    """Columns are added under the `cuts` that they have at the time."""

    table: Table
    partition: Partition
    cuts: ColumnCuts

    def add(self, columns: Sequence[int]) -> _Context:
        return replace(self, partition=self.partition.by_columns(self.table, columns, self.cuts))


def _largest(table: Table, cuts: ColumnCuts, column: int) -> np.ndarray:
    distinct = table.facts["distinct"][column]
    return cuts.get(column, np.arange(max(distinct - 2, 0), distinct - 1))[-1:]


def _needed_cuts(slab: Slab, position: int, context: Partition, ranks: np.ndarray | None) -> np.ndarray:
    """Those of a column's cuts that must stay beside the context. Without `ranks`, it has all its cuts."""
    codes, size = coding(slab, position, ranks)
    keys = codes[context.rows].astype(np.uint32)
    present = size - bool(slab.facts["missing"][position])
    kept = np.zeros(size, dtype=bool)
    memory = np.full((len(context), 2), -1)
    _keep_cuts(counting_order(keys, size), keys, present, context.block, context.label[context.rows], memory, kept)
    return np.flatnonzero(kept) if ranks is None else ranks[kept[: present - 1]]


@kernel
def _keep_cuts(
    order: np.ndarray,
    keys: np.ndarray,
    present: int,
    block: np.ndarray,
    label: np.ndarray,
    memory: np.ndarray,
    kept: np.ndarray,
) -> None:
    """`memory` holds each block's last code and label. The cut just below a code stays if that code brings a new
    label to a block that has been seen since the last cut that stayed.
    """
    interval_start = np.int64(0)
    for position in order:
        code, own = np.int64(keys[position]), memory[block[position]]
        if code >= present:
            break
        if own[0] >= interval_start and own[1] != label[position]:
            kept[code - 1], interval_start = True, code
        own[0], own[1] = code, label[position]
