"""The encoded decision table that every algorithm works on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from roughcut.runtime.lazy import lazy
from roughcut.runtime.slabs import Slabs
from roughcut.table.decision import Decision
from roughcut.table.rows import RowInfo, group_codes
from roughcut.table.schema import Schema
from roughcut.table.slab import Slab
from roughcut.table.source import Source
from roughcut.words import Note

GROUPS = Note("aside.groups")


@dataclass(frozen=True)
class Table:
    """Rows that have a decision, as codes.

    `slabs` hold the codes, which `sizes` bound. `values` hold the `source` in the same slabs, `facts` (see
    `ranks.FACTS`) describe it, and `memberships` holds the attributes that were given as fuzzy terms. `decided` lists
    the input's rows that are here, if any was left out. A table of several `levels` is that many crisp tables of the
    same rows, one under another.
    """

    schema: Schema
    slabs: Slabs
    values: Slabs
    sizes: np.ndarray
    facts: np.ndarray
    decision: Decision
    source: Source
    memberships: Mapping[int, np.ndarray] = field(default_factory=dict)
    decided: np.ndarray | None = None
    levels: int = 1
    row_info: RowInfo = field(default_factory=RowInfo)

    @lazy
    def y(self) -> np.ndarray:
        return self.decision.codes

    @lazy
    def rows(self) -> int:
        return len(self.y) // self.levels

    @property
    def usable(self) -> np.ndarray:
        return self.schema.usable

    @lazy
    def varying(self) -> np.ndarray:
        """The usable columns that part any rows."""
        return self.usable[self.sizes[self.usable] > 1]

    @property
    def input_rows(self) -> np.ndarray:
        """The index that each row has in the input."""
        return np.arange(self.rows) if self.decided is None else self.decided

    @property
    def valued(self) -> Slabs:
        """Each slab beside its values, which are read again from the source because a copy would double the memory."""
        return self.slabs.beside(self.values)

    def column(self, column: int) -> np.ndarray:
        return self.slabs.one(_codes, column)

    def codings(self, columns: Iterable[int]) -> Iterator[tuple[np.ndarray, int]]:
        """The codes and size of each column that parts any rows, fetched only when asked for."""
        sizes, fetch = self.sizes, self.slabs.one
        return ((fetch(_codes, column), size) for column in columns if (size := int(sizes[column])) > 1)

    def row_names(self) -> list[str]:
        """What the identifier calls each row, or else its number in the input, from 1."""
        numbers = [str(row + 1) for row in self.input_rows.tolist()]
        if (column := self.row_info.name_column) is None:
            return numbers
        codes, names = self.values.one(_texts, column)
        return [names[code] if code >= 0 else number for code, number in zip(codes.tolist(), numbers, strict=True)]

    def setting_aside(self, reasons: Mapping[int, Note]) -> Table:
        """With more columns set aside. Their categories are dropped, since they may be as many as the rows."""
        categories = {column: names for column, names in self.schema.categories.items() if column not in reasons}
        set_aside = dict(sorted({**reasons, **self.schema.set_aside}.items()))
        return replace(self, schema=replace(self.schema, categories=categories, set_aside=set_aside))

    def grouped_by(self, column: int, reason: Note = GROUPS) -> Table:
        """With the rows in groups by a column, which is set aside."""
        codes = self.column(column)
        groups = group_codes(np.where(codes < self.facts["distinct"][column], codes, np.nan))
        row_info = replace(self.row_info, groups=groups, group_column=column)
        return replace(self.setting_aside({column: reason}), row_info=row_info)

    def recoded(self, slabs: Slabs) -> Table:
        return replace(self, slabs=slabs, sizes=slabs.map(_sizes, np.arange(len(self.schema))))

    def decided_by(self, codes: np.ndarray) -> Table:
        """The same columns with other decisions: labels that make it consistent, or shuffled classes."""
        return replace(self, decision=Decision(codes, np.arange(int(codes.max()) + 1)))

    def deciding_itself(self) -> Table:
        """For a table without a target: equal rows are a class, so that lossless columns keep all others apart."""
        classes = np.zeros(self.rows, np.int64)
        for codes, size in self.codings(self.usable.tolist()):
            classes = np.unique(classes * size + codes, return_inverse=True)[1]
            if classes.max() == self.rows - 1:
                break
        return self.decided_by(classes.astype(np.uint32))

    @lazy
    def canonical_order(self) -> np.ndarray:
        """The rows in an order fixed by their codes alone, from which random draws start."""
        weights = np.random.default_rng(0).integers(2**64, size=len(self.schema) + 1 + self.levels, dtype=np.uint64) | 1
        by_level, own = weights[-self.levels :], np.zeros(self.rows, np.uint64)
        if (row_weights := self.row_info.weights) is not None:  # By rank, so that their unit changes nothing.
            own += np.unique(row_weights, return_inverse=True)[1].astype(np.uint64) << np.uint64(32)
        if (groups := self.row_info.groups) is not None:
            own += groups.astype(np.uint64)
        classes = np.einsum("l,lr->r", by_level * weights[len(self.schema)], self.y.reshape(self.levels, -1))
        return np.argsort(own * by_level.sum() + classes + self.slabs.sum(_hashes, self.usable, weights, by_level))


def _codes(slab: Slab, position: int) -> np.ndarray:
    return slab.column(position)


def _texts(source: Source, position: int) -> tuple[np.ndarray, list[str]]:
    return source.texts(position)


def _sizes(slab: Slab, picked: np.ndarray) -> np.ndarray:
    return slab.sizes[picked]


def _hashes(slab: Slab, picked: np.ndarray, weights: np.ndarray, by_level: np.ndarray) -> np.ndarray:
    own = np.zeros((len(slab.sizes), len(by_level)), np.uint64)
    own[picked] = np.outer(weights[slab.first + picked], by_level)
    return slab.weighted_sums(own)
