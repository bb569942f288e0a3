"""The distinct rows of a coded table, and the approximations of its classes that rules must cover."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

BOUNDARIES = ("majority", "upper")


@dataclass(frozen=True)
class Blocks:
    """Indiscernible rows: (columns x blocks) `codes`, and their cells. Cell i is `count[i]` rows of one class."""

    codes: np.ndarray
    block: np.ndarray
    label: np.ndarray
    count: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray, y: np.ndarray) -> Blocks:
        """Blocks come in the order of their codes, so nothing that follows depends on the order of the rows."""
        keys, size = np.zeros(len(y), np.int64), 1
        for values in (*codes, y):
            own = int(values.max()) + 1
            if size * own >= 2**63:
                distinct, keys = np.unique(keys, return_inverse=True)
                size = len(distinct)
            keys, size = keys * own + values, size * own
        cells, rows, count = np.unique(keys, return_index=True, return_counts=True)
        opens = np.diff(cells // own, prepend=-1) > 0
        return cls(codes.take(rows[opens], axis=1), np.cumsum(opens) - 1, cells % own, count)

    @property
    def starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.block, prepend=-1))

    @property
    def weight(self) -> np.ndarray:
        return np.add.reduceat(self.count, self.starts)

    @property
    def mixed(self) -> np.ndarray:
        return np.bincount(self.block) > 1

    @property
    def majority(self) -> np.ndarray:
        """For each cell, whether no class is more frequent in its block."""
        return self.count == np.maximum.reduceat(self.count, self.starts)[self.block]

    @property
    def commonest(self) -> np.ndarray:
        return np.maximum.reduceat(self.label * self.majority, self.starts)


@dataclass(frozen=True)
class Concepts:
    """Entry i puts `block[i]` in `concept[i]`, and is `open` while no rule of that concept covers the block.

    Concept `2 * label` is a class's lower approximation. The next one is what its possible rules cover.
    """

    block: np.ndarray
    concept: np.ndarray
    open: np.ndarray

    @classmethod
    def of(cls, blocks: Blocks, boundary: str) -> Concepts:
        certain = ~blocks.mixed[blocks.block]
        possible = blocks.majority | (boundary == "upper")
        possible &= np.isin(blocks.label, blocks.label[possible & ~certain])
        block = np.concatenate([blocks.block[certain], blocks.block[possible]])
        concept = np.concatenate([2 * blocks.label[certain], 2 * blocks.label[possible] + 1])
        return cls(block, concept, np.ones(len(block), dtype=bool))

    def take(self, entries: np.ndarray) -> Concepts:
        return Concepts(self.block[entries], self.concept[entries], self.open[entries])
