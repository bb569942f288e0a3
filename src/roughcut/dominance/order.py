"""A table whose classes have an order, and whose columns have a better end."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from statistics import NormalDist

import numpy as np

from roughcut.dominance.cones import Cones
from roughcut.errors import RoughcutError, listing, option, option_name
from roughcut.table.decision import Decision, DecisionKind
from roughcut.table.preference import Prefer, preference_signs, sign_of
from roughcut.table.schema import Kind
from roughcut.table.table import Table
from roughcut.words import Note

FALSE_ALARMS = 0.01  # The share of tables of pure noise in which some column looks reversed.
FAINT_CORRELATION = 0.05


@dataclass(frozen=True)
class Order:
    """`signs` has for each column 1 if the class should rise with it, -1 if it should fall, and 0 if neither."""

    table: Table
    signs: np.ndarray

    @classmethod
    def of(cls, table: Table, prefer: Prefer) -> Order:
        """To prefer a low target is to turn every column round: the classes keep their own order."""
        _check_ordered(table.decision)
        sign = 1
        if isinstance(prefer, Mapping):
            prefer = dict(prefer)
            for name in [name for name in prefer if _names_target(name, table)]:
                if not (sign := sign_of(prefer.pop(name))):
                    raise RoughcutError(f"The target needs an order: {option('prefer')} may call it high or low.")
        signs = preference_signs(prefer, table.schema)
        _check_some_column_ordered(table)
        return cls(table, sign * signs)

    def cones(self, columns: Sequence[int], *, upward: bool = True) -> Cones:
        """Unless `upward`, all is upside down, so that the rows that dominate there are the dominated ones here."""
        table, signs = self.table, self.signs[list(columns)] * (1 if upward else -1)
        ordered = table.facts["distinct"][list(columns)] * (signs != 0)
        codes = np.empty((len(columns), table.rows), np.uint32)
        for at, column in enumerate(columns):
            own = table.column(column).astype(np.int32)
            codes[at] = own if signs[at] >= 0 else np.where(own < ordered[at], np.int32(ordered[at] - 1) - own, own)
        return Cones(codes, ordered, table.y.astype(np.int64) * (1 if upward else -1), table.slabs.threads)

    def bounds(self, columns: Sequence[int], consistency: float = 1) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the class that it certainly has at least, and the one that it has at most."""
        everyone, found = np.arange(self.table.rows), []
        for cones in (self.cones(columns), self.cones(columns, upward=False)):
            rows, excused = _contradicted(cones, everyone, consistency) if consistency < 1 else (everyone, 0)
            found.append(np.abs(cones.label))
            found[-1][rows] = np.abs(cones.lowest_labels(rows, everyone, excused))
        return found[0], found[1]

    def doubtful(self, columns: Sequence[int], consistency: float, rows: np.ndarray) -> np.ndarray:
        """A mask of those of the rows whose `bounds` differ, at a consistency below 1."""
        found = np.zeros(self.table.rows, bool)
        for upward in (True, False):
            found[_contradicted(self.cones(columns, upward=upward), rows[~found[rows]], consistency)[0]] = True
        return found[rows]

    def breaking(self, columns: Sequence[int], suspects: np.ndarray, known: np.ndarray) -> np.ndarray:
        """A mask of the rows that break the order. They are among the `suspects`, and include the `known` ones."""
        found, rivals = known.copy(), suspects
        for upward in (True, False):
            if len(rows := np.flatnonzero(suspects & ~found)):
                cones = self.cones(columns, upward=upward)
                found[rows] = cones.lowest_labels(rows, np.flatnonzero(rivals)) < cones.label[rows]
            rivals = found  # The other row of each remaining pair has just been found.
        return found

    def reversed_columns(self) -> list[int]:
        """Those whose rank correlation with the class has the wrong sign, beyond what chance would give."""
        table = self.table
        columns = table.varying[self.signs[table.varying] != 0].tolist()
        limit, found = NormalDist().inv_cdf(FALSE_ALARMS / max(1, len(columns))), []
        for column in columns:
            codes = table.column(column)
            filled = codes < table.facts["distinct"][column]
            x, y = _centred_ranks(codes[filled]), _centred_ranks(table.y[filled])
            if len(x) > 4 and x.any() and y.any():
                correlation = self.signs[column] * (x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum())
                if correlation < min(-FAINT_CORRELATION, np.tanh(limit / np.sqrt(len(x) - 3))):
                    found.append(column)
        return found

    def cautions(self) -> list[Note]:
        names = tuple(self.table.schema.names(self.reversed_columns()))
        return [Note("dominance.reversed", n=len(names), names=names)] if names else []


def check_consistency(consistency: object) -> None:
    if not isinstance(consistency, Real) or isinstance(consistency, bool) or not 0 < float(consistency) <= 1:
        raise RoughcutError(
            f"{option_name('consistency')} must be a share above 0 and at most 1, such as 0.9, not {consistency!r}."
        )


def _contradicted(cones: Cones, rows: np.ndarray, consistency: float) -> tuple[np.ndarray, np.ndarray]:
    """Those of the rows whose cones hold more rows of a lower label than they excuse, and how many they excuse.

    Most cones hold few such rows or none, and are counted only until they are large enough to excuse them all.
    """
    everyone = np.arange(len(cones.label))
    lower = cones.sizes(rows, everyone, only_lower=True)
    rows, lower = rows[lower > 0], lower[lower > 0]
    enough = np.minimum(lower / (1 - consistency), len(everyone)).astype(np.int64) + 1
    sizes = cones.sizes(rows, everyone, only_lower=False, enough=enough)
    excused = (sizes * (1 - consistency) + 1e-9).astype(np.int64)
    return rows[lower > excused], excused[lower > excused]


def _check_ordered(decision: Decision) -> None:
    if decision.kind in (DecisionKind.NONE, DecisionKind.MEMBERSHIPS):
        raise RoughcutError("Dominance needs a target with one ordered class for each row.")
    if not (decision.ordered or decision.numeric or decision.classes.dtype.kind in "biu"):
        name = decision.name or "y"
        raise RoughcutError(
            f"Dominance needs classes with an order, but the target has {listing(decision.class_names)}. List them "
            f"from lowest to highest in {option('ordinal')}: {name}=A,B,C in a command, "
            f"or {{{name!r}: [...]}} in Python."
        )


def _check_some_column_ordered(table: Table) -> None:
    """Otherwise only equal rows are compared, and any table of distinct rows seems to keep the order."""
    if len(columns := table.varying) and (table.schema.kinds[columns] == Kind.NOMINAL).all():
        names = table.schema.names(columns.tolist())
        raise RoughcutError(
            f"Dominance needs a column with an order, but there are only categories, in {listing(names)}. List each "
            f"one's levels from lowest to highest in {option('ordinal')}: {names[0]}=A,B,C in a command, "
            f"or {{{names[0]!r}: [...]}} in Python."
        )


def _names_target(name: object, table: Table) -> bool:
    target = (table.decision.name or "y").casefold()
    return name not in table.schema.positions and str(name).strip().casefold() in ("y", target)


def _centred_ranks(codes: np.ndarray) -> np.ndarray:
    counts = np.bincount(codes)
    return (counts.cumsum() - counts / 2 - len(codes) / 2)[codes]
