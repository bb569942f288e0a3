"""Attributes that the user gives as memberships in fuzzy terms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np

from roughcut.errors import RoughcutError
from roughcut.table.schema import Columns, Schema


class FuzzyTable:
    """A table whose attributes are sets of fuzzy terms.

    Parameters
    ----------
    attributes
        A list of (rows x terms) arrays of memberships, or a mapping from each attribute's name to such an array or
        to a mapping from term to memberships. A row of zeros or NaN is a missing value. An attribute given as a plain
        column of values gets the terms that it would get in any other table.
    names
        The names of a list's attributes.

    Examples
    --------
    >>> table = FuzzyTable({"wind": {"calm": [1, 0.7, 0.1], "stormy": [0, 0.3, 0.9]}, "day": ["Mon", "Tue", "Mon"]})
    >>> table.shape, table.names, table.terms
    ((3, 3), ['wind', 'day'], {0: ['calm', 'stormy']})
    """

    def __init__(self, attributes: Mapping[str, Any] | Iterable[Any], names: Sequence[str] | None = None) -> None:
        if not isinstance(attributes, Mapping):
            if nw.dependencies.is_into_dataframe(attributes):
                attributes = _group_terms(attributes)
            else:
                listed = list(attributes)
                if names is not None and len(set(names)) != len(listed):
                    raise RoughcutError(f"{len(listed)} attributes need as many different names, not {list(names)}.")
                attributes = dict(zip(names or [f"x{index}" for index in range(len(listed))], listed, strict=True))
        self.names = [str(name) for name in attributes]
        self.terms: dict[int, list[str]] = {}
        self.memberships: dict[int, np.ndarray] = {}
        self._plain: dict[int, np.ndarray] = {}
        for index, (name, given) in enumerate(attributes.items()):
            self._add(index, name, given)
        self._rows = _common_length([*self.memberships.values(), *self._plain.values()])

    def _add(self, index: int, name: str, given: Any) -> None:
        if isinstance(given, Mapping):
            _common_length(given.values())
            terms, given = [str(term) for term in given], np.column_stack([np.asarray(own) for own in given.values()])
        elif np.ndim(given) == 1:
            self._plain[index] = np.asarray(given, dtype=object if isinstance(given, list) else None)
            return
        else:
            terms = None
        self.memberships[index] = check_memberships(given, repr(name), terms)
        self.terms[index] = terms or [str(term) for term in range(self.memberships[index].shape[1])]

    @classmethod
    def from_frame(cls, frame: Any) -> FuzzyTable:
        """Gather a data frame's columns named `Attribute:Term` into attributes. Other columns stay as they are."""
        return cls(_group_terms(frame))

    def __len__(self) -> int:
        return self._rows

    @property
    def shape(self) -> tuple[int, int]:
        """That of the array with all terms side by side."""
        return self._rows, len(self._plain) + sum(map(len, self.terms.values()))

    def __repr__(self) -> str:
        return f"<FuzzyTable of {len(self):,} rows: {', '.join(self.names)}>"

    def __getitem__(self, rows: Any) -> FuzzyTable:
        """Some of the rows, as scikit-learn's cross-validation asks for them."""
        return self._part(rows[0] if isinstance(rows, tuple) else rows, range(len(self.names)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """All terms side by side, as a following step of a pipeline takes them."""
        own = self._plain | self.memberships
        return np.column_stack([np.empty((len(self), 0)), *(own[index] for index in sorted(own))]).astype(dtype)

    def select(self, attributes: Columns) -> FuzzyTable:
        """Some of the attributes, by name or index."""
        return self._part(slice(None), Schema.bare(self.names, len(self.names)).find(attributes))

    def strongest(self) -> np.ndarray:
        """The crisp table: for a fuzzy attribute the name of each row's strongest term."""
        crisp = np.empty((len(self), len(self.names)), dtype=object)
        for index, values in self._plain.items():
            crisp[:, index] = values.astype("datetime64[us]") if values.dtype.kind == "M" else values
        for index, own in self.memberships.items():
            crisp[:, index] = np.array([*self.terms[index], None])[np.where(own.any(axis=1), own.argmax(axis=1), -1)]
        return crisp

    def _part(self, rows: Any, attributes: Iterable[int]) -> FuzzyTable:
        def attribute(index: int) -> Any:
            if index in self._plain:
                return self._plain[index][rows]
            return dict(zip(self.terms[index], self.memberships[index][rows].T, strict=True))

        part = FuzzyTable({self.names[index]: attribute(index) for index in attributes})
        part._rows = len(np.arange(len(self))[rows])
        return part


def split_term(name: str) -> tuple[str, str | None]:
    """The attribute and the term in a column's name. A name without a term is its own attribute."""
    attribute, _, term = (part.strip() for part in name.replace("：", ":").rpartition(":"))
    return (attribute, term) if attribute and term else (name, None)


def check_memberships(given: Any, title: str, terms: Sequence[str] | None = None) -> np.ndarray:
    """A (rows x terms) array of floats from 0 to 1, with zero for NaN."""
    try:
        memberships = np.array(given, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise RoughcutError(f"The memberships of {title} must be numbers from 0 to 1 ({error}).") from error
    if memberships.ndim != 2 or not memberships.shape[1]:
        raise RoughcutError(f"The memberships of {title} must be (rows x terms), not of shape {memberships.shape}.")
    memberships[np.isnan(memberships)] = 0
    if (outside := (memberships < 0) | (memberships > 1)).any():
        row, term = np.argwhere(outside)[0].tolist()
        raise RoughcutError(
            f"Memberships must lie in [0, 1], but {title} has {memberships[row, term]:g} for the term "
            f"{terms[term] if terms else term!r} in data row {row + 1}. "
            "Scale them, or pass the raw values as one column."
        )
    return memberships


def _common_length(columns: Iterable[Any]) -> int:
    lengths = sorted({len(column) for column in columns})
    if len(lengths) > 1:
        raise RoughcutError(f"All attributes and terms need the same number of rows, but their lengths are {lengths}.")
    return lengths[0] if lengths else 0


def term_columns(frame: Any) -> dict[str, list[str]]:
    """The columns of each fuzzy attribute: two or more that hold numbers and are named `Attribute:Term`."""
    groups: dict[str, list[str]] = {}
    for name, dtype in nw.from_native(frame).schema.items():
        attribute, term = split_term(str(name))
        if term and dtype.is_numeric():
            groups.setdefault(attribute, []).append(name)
    return {attribute: names for attribute, names in groups.items() if len(names) > 1}


def may_hold_terms(names: Iterable[str]) -> bool:
    """Whether `term_columns` could find any, going by the names alone."""
    attributes = [attribute for attribute, term in map(split_term, names) if term]
    return len(set(attributes)) < len(attributes)


def _group_terms(frame: Any) -> dict[str, Any]:
    fuzzy = {name: attribute for attribute, names in term_columns(frame).items() for name in names}
    columns = {series.name: series.to_numpy() for series in nw.from_native(frame).iter_columns()}
    attributes: dict[str, Any] = {}
    for name, values in columns.items():
        if name not in fuzzy:
            attributes[str(name)] = values
        elif fuzzy[name] in columns:
            raise RoughcutError(f"{fuzzy[name]!r} is both a column and an attribute with terms. Rename one of them.")
        else:
            attributes.setdefault(fuzzy[name], {})[split_term(name)[1]] = values
    return attributes
