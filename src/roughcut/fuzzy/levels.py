"""A fuzzy table as a stack of crisp ones, on which the crisp kernels run."""

from dataclasses import replace
from numbers import Integral

import numpy as np

from roughcut.errors import RoughcutError, option_name
from roughcut.fuzzy.terms import Terms
from roughcut.partitions.packed import CODES, PackedSlab
from roughcut.runtime.jit import kernel
from roughcut.table.slab import Slab, code_type
from roughcut.table.source import Source
from roughcut.table.table import Table

MOST_LEVELS = 1000
TILE = 1024
ROUNDING = 1e-12  # A stretch that ends on a level, up to rounding, does not hold it.


def level_table(table: Table, terms: Terms, levels: int) -> Table:
    """At each of evenly spaced levels, a row takes the one term whose stretch of [0, 1] holds that level."""
    if not isinstance(levels, Integral) or not 1 <= levels <= MOST_LEVELS or levels * table.rows >= 2**31:
        raise RoughcutError(
            f"{option_name('levels')} must be from 1 to {MOST_LEVELS}, and levels x rows under 2**31, not {levels!r}."
        )
    levels = int(levels)
    fuzzy = table.decision.memberships
    y = np.empty((1, levels, table.rows), np.uint32)
    _stack((table.y if fuzzy is None else fuzzy)[np.newaxis], np.zeros(1, np.int64), y)
    stacked = table.recoded(table.valued.derive(_stack_slab, terms, table.usable, levels))
    return replace(stacked, decision=replace(table.decision, codes=y.ravel(), memberships=None), levels=levels)


def _stack_slab(slab: Slab, source: Source, terms: Terms, usable: np.ndarray, levels: int) -> Slab | PackedSlab:
    picked = slab.own(usable)
    crisp = picked[~terms.numeric[slab.first + picked]]
    widest = max([slab.sizes[crisp].max(initial=1), *(own.shape[1] + 1 for own in terms.given.values())])
    codes = np.zeros((len(slab.codes), levels, slab.codes.shape[1]), code_type(widest))
    for positions, memberships in terms.batches(slab, source, picked):
        _stack(memberships, positions, codes)
    flat = codes.reshape(len(codes), -1)
    largest = flat.max(axis=1).astype(np.int64)
    constant = flat.min(axis=1) == largest
    flat[constant] = 0
    stacked = slab.recoded(flat, np.where(constant, 1, largest + 1))
    return PackedSlab.of(stacked) if stacked.widest <= CODES else stacked


def _stack(memberships: np.ndarray, positions: np.ndarray, codes: np.ndarray) -> None:
    """Fill in some of (columns x levels x rows) codes, from a batch as `Terms.batches` gives it."""
    if memberships.ndim == 2:
        codes[positions] = memberships[:, np.newaxis]
    else:
        terms = memberships.shape[2]
        order = np.array([*range(1, terms, 2), *range(0, terms, 2), terms], codes.dtype)
        _terms_at_levels(memberships, order, positions, codes)


@kernel
def _terms_at_levels(memberships: np.ndarray, order: np.ndarray, positions: np.ndarray, codes: np.ndarray) -> None:
    """Terms lie end to end in `order`, so a level's term is the one after the last stretch that ends below it.

    A row of zeros is missing, and takes the code after the last term, which ends `order`.
    """
    columns, rows, terms = memberships.shape
    levels, tops, since = codes.shape[1], np.zeros((terms + 1, TILE)), np.empty((terms + 1, TILE), np.int16)
    totals = tops[terms]
    for column in range(columns):
        for start in range(0, rows, TILE):
            tile = memberships[column, start : start + TILE]
            for place in range(terms):
                below, top, term = tops[place], tops[place + 1], order[place]
                for row in range(len(tile)):
                    top[row] = below[row] + tile[row, term]
            for place in range(1, terms):  # The first level that each later stretch holds.
                top, first = tops[place], since[place]
                for row in range(len(tile)):
                    share = top[row] / totals[row] if totals[row] > 0 else 0.0
                    first[row] = np.int32(np.ceil((share - ROUNDING) * levels - 0.5))
            for row in range(len(tile)):
                since[terms, row] = levels if totals[row] > 0 else 0
            for level in range(levels):
                out = codes[positions[column], level, start:]
                for row in range(len(tile)):
                    out[row] = order[0]
                for place in range(1, terms + 1):
                    first, step = since[place], order[place] - order[place - 1]
                    for row in range(len(tile)):
                        out[row] += step * (first[row] <= np.int16(level))
