"""A fitted discretization, and the coding of rows by it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from roughcut.discretization.cuts import Cuts
from roughcut.discretization.intervals import interval_texts, with_special_labels
from roughcut.errors import RoughcutError
from roughcut.runtime.jit import kernel
from roughcut.runtime.lazy import lazy
from roughcut.table.schema import Kind, Schema
from roughcut.table.slab import Slab, code_type
from roughcut.table.source import Batch, MemorySource, Source
from roughcut.table.table import Table

TILE = 512


@dataclass(frozen=True)
class Discretization:
    """`learned` holds what is particular to the method. An estimator shows each entry as an attribute."""

    schema: Schema
    cuts: Cuts
    learned: Mapping[str, Any] = field(default_factory=dict)

    def codes(self, source: Source, threads: int = 1) -> np.ndarray:
        """(rows x columns) codes: 0 to k - 1, k for missing, k + 1 for an unseen category, 0 if set aside."""
        codes = np.zeros(source.shape[::-1], np.int32)
        source.spread(threads).numbered().each(self._fill_codes, self.schema.usable, codes)
        return codes.T

    def labels(self, column: int) -> list[str]:
        """The text of each of a column's codes."""
        if column in self.schema.set_aside:
            return with_special_labels(["any"])
        if column in self.schema.categories:
            return with_special_labels(self.schema.categories[column])
        return with_special_labels(interval_texts(self.cuts[column], column in self.schema.dated))

    def recode(self, table: Table) -> Table:
        """The table that this was fitted on, with the codes that `codes` gives."""
        numeric = self.schema.mask(self.schema.numeric)
        return table.recoded(table.valued.derive(_recode, self.cuts, numeric))

    @lazy
    def _category_codes(self) -> dict[int, dict[str, int]]:
        return {column: {name: code for code, name in enumerate(own)} for column, own in self.schema.categories.items()}

    def _fill_codes(self, source: MemorySource, first: int, picked: np.ndarray, codes: np.ndarray) -> None:
        nominal = self.schema.kinds[first + picked] == Kind.NOMINAL
        batch, columns = source.select(picked[~nominal]).read(), first + picked[~nominal]
        if batch.categories or batch.dated or self.schema.dated:
            self._check_numeric(batch, columns)
        _fill_intervals(batch.numbers, columns, columns, self.cuts.starts, self.cuts.values, codes)
        for position in picked[nominal].tolist():
            known, (found, texts) = self._category_codes[first + position], source.texts(position)
            codes[first + position] = np.array([*map(known.get, texts, repeat(len(known) + 1)), len(known)])[found]

    def _check_numeric(self, batch: Batch, columns: np.ndarray) -> None:
        were_dated = np.flatnonzero(self.schema.mask(self.schema.dated)[columns]).tolist()
        for position in batch.categories.keys() | (batch.dated ^ set(were_dated)):
            if not np.isnan(batch.numbers[position]).all():
                now = "dates" if position in batch.dated else "text" if position in batch.categories else "numbers"
                name, before = self.schema.name(columns[position]), "dates" if position in were_dated else "numbers"
                raise RoughcutError(f"Column {name!r} held {before} in fitting, but now holds {now}. Convert it first.")


def _recode(slab: Slab, source: Source, cuts: Cuts, numeric: np.ndarray) -> Slab:
    columns = slab.first + np.arange(len(slab.codes))
    gappy = slab.facts["missing"] > 0
    own, counts = numeric[columns], cuts.counts[columns]
    sizes = np.where(own, counts + 1 + gappy, slab.sizes)
    codes = np.zeros(slab.codes.shape, code_type(sizes.max()))
    codes[~own] = slab.codes[~own]
    picked = np.flatnonzero(own & (sizes > 1))
    _fill_intervals(source.numbers(picked), columns[picked], picked, cuts.starts, cuts.values, codes)
    return slab.recoded(codes, sizes)


@kernel
def _fill_intervals(
    numbers: np.ndarray, columns: np.ndarray, places: np.ndarray, starts: np.ndarray, cuts: np.ndarray, out: np.ndarray
) -> None:
    """The code of a number is how many cuts lie below it. Many are halved without a branch, a tile of rows in step."""
    below = np.empty(TILE, np.uint32)
    for index in range(len(columns)):
        own = cuts[starts[columns[index]] : starts[columns[index] + 1]]
        for start in range(0, numbers.shape[1], TILE):
            values, codes = numbers[index, start : start + TILE], out[places[index], start:]
            for row in range(len(values)):
                below[row] = 0
            if len(own) <= 24:
                for cut in own:
                    for row in range(len(values)):
                        below[row] += np.uint32(cut < values[row])
            else:
                width = len(own) + 1
                while width > 1:
                    half = width >> 1
                    ahead = own[half - 1 :]
                    for row in range(len(values)):
                        below[row] += np.uint32(half * (ahead[below[row]] < values[row]))
                    width -= half
            for row in range(len(values)):
                codes[row] = below[row] if values[row] == values[row] else len(own) + 1
