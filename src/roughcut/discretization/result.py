"""A fitted discretization, and the coding of rows by it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from roughcut.discretization.cuts import Cuts
from roughcut.discretization.intervals import Side, group_text, interval_texts, with_special_labels
from roughcut.discretization.locating import fill_intervals
from roughcut.discretization.tally import Tally
from roughcut.errors import RoughcutError, option
from roughcut.files.understanding.letter_case import as_fitted
from roughcut.runtime.lazy import lazy
from roughcut.table.schema import Schema
from roughcut.table.slab import Slab, code_type
from roughcut.table.source import Batch, Source
from roughcut.table.table import Table
from roughcut.table.units import Unit

_HOLDINGS = {None: "numbers", Unit.DATE: "dates", Unit.DURATION: "durations", Unit.TIME: "times of day"}


@dataclass(frozen=True)
class Discretization:
    """A column's k bins have the codes 0 to k - 1. Then k stands for missing, and k + 1 for an unseen category.

    A numeric column's bins are its intervals, `closed` on one side, and then each of its `special` values. A nominal
    column's are its categories, unless `groups` has a code for each of them. A column that is set aside has one bin.
    `tally` is None inside a reducer and in a model of format 1. `learned` holds what is particular to the method, and
    an estimator shows each entry as an attribute.
    """

    schema: Schema
    cuts: Cuts
    learned: Mapping[str, Any] = field(default_factory=dict)
    closed: Side = Side.RIGHT
    groups: Mapping[int, np.ndarray] = field(default_factory=dict)
    special: Mapping[int, np.ndarray] = field(default_factory=dict)
    tally: Tally | None = None
    plain_names: bool = True
    """False in a saved model whose one-hot columns end in the labels as they are, brackets included."""

    @lazy
    def bin_counts(self) -> np.ndarray:
        """The k of each column."""
        counts = self.cuts.counts + 1
        for column, names in self.schema.categories.items():
            counts[column] = self.groups[column].max() + 1 if column in self.groups else len(names)
        for column, values in self.special.items():
            counts[column] += len(values)
        counts[list(self.schema.set_aside)] = 1
        return counts

    @lazy
    def upper_ends(self) -> Cuts:
        """The largest number of each interval but a column's last."""
        cuts = self.cuts
        return cuts if self.closed == Side.RIGHT else Cuts(cuts.starts, np.nextafter(cuts.values, -np.inf))

    def codes(self, source: Source, threads: int = 1) -> np.ndarray:
        """(rows x columns) codes."""
        codes = np.zeros(source.shape[::-1], np.int32)
        source.spread(threads).numbered().each(self._fill_codes, self.schema.usable, codes)
        return codes.T

    def column_codes(self, source: Source, position: int, column: int) -> np.ndarray:
        """The codes of one usable column, which lies at a position of the source."""
        if column in self.text_codes:
            (found, texts), missing = source.texts(position), int(self.bin_counts[column])
            known = self.text_codes[column]
            fitted = map(as_fitted(texts, known).get, texts, texts)
            return np.array([*map(known.get, fitted, repeat(missing + 1)), missing])[found]
        codes = np.zeros((1, source.shape[0]), np.int32)
        self._fill_numeric(source.select(np.array([position])), np.array([column]), np.array([0]), codes)
        return codes[0]

    def labels(self, column: int) -> list[str]:
        """The text of each of a column's codes."""
        schema = self.schema
        if column in schema.set_aside:
            return with_special_labels(["any"])
        if column in schema.categories:
            grouped = column in self.groups
            return with_special_labels(map(group_text, self.members(column)) if grouped else schema.categories[column])
        special = schema.texts(column, self.special[column]) if column in self.special else []
        return with_special_labels(interval_texts(schema, column, self.cuts[column], self.closed, special) + special)

    def members(self, column: int) -> list[list[str]]:
        """The categories or levels in each bin of a nominal or ordinal column."""
        found: list[list[str]] = [[] for _ in range(self.bin_counts[column])]
        for name, code in self.text_codes[column].items():
            found[code].append(name)
        return found

    def recode(self, table: Table) -> Table:
        """The table that this was fitted on, with the codes that `codes` gives."""
        return table.recoded(table.valued.derive(_recode, self))

    def regrouped(self, column: int, ranks: np.ndarray) -> np.ndarray:
        """The codes of a nominal column from its ranks in the table that was fitted."""
        return np.append(self.groups[column], self.bin_counts[column])[ranks] if column in self.groups else ranks

    def counted(self) -> Tally:
        if self.tally is None:
            raise RoughcutError("This discretizer was saved without the rows of its bins, so fit and save it again.")
        return self.tally

    def check_suits_rules(self) -> None:
        """Rules take only the cuts, and name each category on its own."""
        if self.closed == Side.LEFT or self.special:
            name = option("closed", "left") if self.closed == Side.LEFT else option("special")
            raise RoughcutError(
                f"Rules cannot take a discretizer with {name}, because they word every cut as ≤ and >. Leave it out, "
                f"or make rules of the table that the discretizer gives with {option('encode', 'label')}."
            )

    @lazy
    def text_codes(self) -> dict[int, dict[str, int]]:
        """For each nominal or ordinal column, the code of each of its categories or levels."""
        found = {}
        for column, levels in self.schema.levels.items():
            positions = np.arange(len(levels), dtype=np.float64)
            codes = self.cuts[column].searchsorted(positions)
            if column in self.special:
                self._set_apart(column, positions, codes)
            found[column] = dict(zip(levels, codes.tolist(), strict=True))
        for column, names in self.schema.categories.items():
            found[column] = dict(zip(names, self.regrouped(column, np.arange(len(names))).tolist(), strict=True))
        return found

    def _fill_codes(self, source: Source, first: int, picked: np.ndarray, codes: np.ndarray) -> None:
        as_text = self.schema.mask(self.text_codes)[first + picked]
        columns = first + picked[~as_text]
        self._fill_numeric(source.select(picked[~as_text]), columns, columns, codes)
        for position in picked[as_text].tolist():
            codes[first + position] = self.column_codes(source, position, first + position)

    def _fill_numeric(self, source: Source, columns: np.ndarray, places: np.ndarray, codes: np.ndarray) -> None:
        """The source holds just these columns, whose codes go to those places."""
        batch = source.read()
        self._check_numeric(batch, columns)
        numbers, single = batch.numbers, self.schema.mask(self.schema.single)[columns]
        if single.any() and len(batch.types.single) < len(columns):
            with np.errstate(over="ignore"):  # 0.1 from a file must fall where the 32-bit 0.1 fell in fitting.
                numbers = np.where(single[:, np.newaxis], numbers.astype(np.float32), numbers)
        fill_intervals(numbers, columns, places, self.upper_ends.starts, self.upper_ends.values, codes)
        for at in np.flatnonzero(self.schema.mask(self.special)[columns]).tolist():
            self._set_apart(columns[at], numbers[at], codes[places[at]])

    def _set_apart(self, column: int, numbers: np.ndarray, codes: np.ndarray) -> None:
        """Turn the codes of a column's intervals into those that allow for its special values."""
        codes[np.isnan(numbers)] = self.bin_counts[column]
        for code, value in enumerate(self.special[column].tolist(), len(self.cuts[column]) + 1):
            codes[numbers == value] = code

    def _check_numeric(self, batch: Batch, columns: np.ndarray) -> None:
        types, had_units = batch.types, np.flatnonzero(self.schema.mask(self.schema.units)[columns]).tolist()
        for position in sorted({*types.categories, *types.levels, *types.units, *had_units}):
            text = position in types.categories or position in types.levels
            before = _HOLDINGS[self.schema.units.get(columns[position])]
            now = "text" if text else _HOLDINGS[types.units.get(position)]
            # A model of format 1 knows durations as plain seconds.
            if (
                now != before
                and (before, now) != ("numbers", "durations")
                and not np.isnan(batch.numbers[position]).all()
            ):
                name = self.schema.name(columns[position])
                raise RoughcutError(f"Column {name!r} held {before} in fitting, but now holds {now}. Convert it first.")


def _recode(slab: Slab, source: Source, result: Discretization) -> Slab:
    schema, ends, columns = result.schema, result.upper_ends, slab.first + np.arange(len(slab.codes))
    numeric, grouped = schema.mask(schema.numeric)[columns], schema.mask(result.groups)[columns]
    sizes = np.where(numeric | grouped, result.bin_counts[columns] + (slab.facts["missing"] > 0), slab.sizes)
    codes = np.zeros(slab.codes.shape, code_type(sizes.max()))
    codes[~numeric] = slab.codes[~numeric]
    for position in np.flatnonzero(grouped).tolist():
        codes[position] = result.regrouped(slab.first + position, slab.codes[position])
    picked = np.flatnonzero(numeric & (sizes > 1))
    numbers = source.numbers(picked)
    fill_intervals(numbers, columns[picked], picked, ends.starts, ends.values, codes)
    for at in np.flatnonzero(schema.mask(result.special)[columns[picked]]).tolist():
        result._set_apart(columns[picked[at]], numbers[at], codes[picked[at]])
    return slab.recoded(codes, sizes)
