"""Rows that repeat another. No row may be predicted from its own copy."""

from collections.abc import Sequence

import numpy as np

MOST_COPIES = 10  # In columns of few values, rows that recur more often than this are a pattern that new rows share.


def find_copies(columns: Sequence[np.ndarray] | np.ndarray) -> np.ndarray | None:
    """From each column's codes: a code for each distinct row, or None if none is a copy.

    Where the columns have so few values that rows agree by chance, new rows will agree too, and are no copies.
    """
    factors = np.random.default_rng(0).integers(2**64, size=len(columns), dtype=np.uint64) | 1
    hashes = sum(codes.astype(np.uint64) * factor for codes, factor in zip(columns, factors, strict=True))
    distinct = np.unique(np.ravel(hashes), return_inverse=True)[1]
    if not (pairs := _equal_pairs(distinct)):
        return None
    every = len(distinct) * (len(distinct) - 1) / 2
    by_chance = every * np.prod([_equal_pairs(codes) / every for codes in columns])
    return distinct if by_chance < 0.5 or 2 * by_chance < pairs <= MOST_COPIES * len(distinct) / 2 else None


def _equal_pairs(codes: np.ndarray) -> float:
    counts = np.bincount(codes).astype(np.float64)
    return float(counts @ (counts - 1) / 2)
