"""The decision column: classes as codes, and the checks that it can be learned from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from roughcut.errors import RoughcutError
from roughcut.table.containers import as_array, check_in_memory
from roughcut.table.fuzzy_table import FuzzyTable, check_memberships
from roughcut.table.ranks import rank_columns
from roughcut.table.values import factorize, sort_categories, text_of

UNDECIDED = np.iinfo(np.uint32).max


@dataclass(frozen=True)
class Decision:
    """`codes` index `classes`. A fuzzy decision has (rows x classes) `memberships`, and its strongest class as code."""

    codes: np.ndarray
    classes: np.ndarray
    memberships: np.ndarray | None = None
    name: str | None = None
    numeric: bool = False

    @property
    def class_names(self) -> list[str]:
        return list(map(text_of, self.classes.tolist()))

    def take(self, rows: np.ndarray) -> Decision:
        memberships = None if self.memberships is None else self.memberships[rows]
        return replace(self, codes=self.codes[rows], memberships=memberships)

    def check_varies(self) -> None:
        if (self.codes == self.codes[0]).all() and (
            self.memberships is None or not np.ptp(self.memberships, axis=0).any()
        ):
            raise RoughcutError(
                f"{self._title} has only one class, {text_of(self.classes[self.codes[0]])!r}, so there is nothing to "
                "decide. Choose another target, or add rows of another class."
            )

    def check_not_measured(self) -> None:
        if not self.numeric:
            return
        fractions = bool((self.classes != np.floor(self.classes)).any())
        if fractions or (len(self.classes) > 20 and len(self.codes) < 5 * len(self.classes)):
            raise RoughcutError(
                f"{self._title} looks like a continuous measurement, not classes: it has {len(self.classes):,} "
                f"values in {len(self.codes):,} rows{', with fractions' if fractions else ''}. Choose another target "
                "(--target), group its values into classes, or declare it nominal (pass it as text, or use --nominal). "
                "To keep it as a number, use FuzzyMIReducer(fuzzy_target=True) (--method fuzzy-mi --fuzzy-target)."
            )

    @property
    def _title(self) -> str:
        return f"The target {self.name!r}" if self.name else "The target"


def read_decision(y: Any) -> Decision:
    """Labels of any kind, or memberships in classes. Rows without a decision get the code UNDECIDED."""
    if y is None:
        raise RoughcutError("Fitting requires y to be passed, but the target y is None.")
    if isinstance(y, FuzzyTable):
        if len(y.names) != 1:
            raise RoughcutError(f"A fuzzy decision is one attribute, but this one has {len(y.names)}.")
        return _fuzzy(y.memberships[0], y.terms[0], y.names[0])
    if isinstance(y, str):
        raise RoughcutError(f"y must hold one label for each row, not a name. Pass X without it, and X[{y!r}] as y.")
    check_in_memory(y)
    wrapped = y if isinstance(y, np.ndarray) else nw.from_native(y, allow_series=True, pass_through=True)
    terms = wrapped.columns if isinstance(wrapped, nw.DataFrame) else None
    if terms is not None and len(terms) == 1:
        wrapped = wrapped[:, 0]
    if isinstance(wrapped, nw.Series):
        name = str(wrapped.name or "") or None
        if wrapped.dtype.is_integer() or wrapped.dtype.is_float():
            return _labels(wrapped.to_numpy(), name)
        return _labels(wrapped.to_native() if wrapped.implementation.is_pandas() else wrapped.to_polars(), name)
    array = as_array(y)
    if array.ndim == 2 and array.shape[1] > 1:
        return _fuzzy(check_memberships(array, "the decision"), terms or range(array.shape[1]), None)
    if array.ndim not in (1, 2):
        raise RoughcutError(f"y must hold one label for each row, but has shape {array.shape}.")
    return _labels(array.ravel(), None)


def _labels(column: Any, name: str | None) -> Decision:
    numbers = isinstance(column, np.ndarray) and column.dtype.kind in "iuf"
    if numbers and len(column) and not (np.abs(column) >= 2**53).any():
        ranks, facts = rank_columns(column.astype(np.float64)[np.newaxis])
        codes, count = ranks[0], facts["distinct"][0]
        classes = np.empty(count + 1, column.dtype)
        classes[codes] = column
        if facts["missing"][0]:
            codes[codes == count] = UNDECIDED
        return Decision(codes, classes[:count], name=name, numeric=True)
    codes, distinct = factorize(column)
    texts = [text_of(value) for value in distinct]
    by_text = dict(zip(texts, distinct, strict=True))
    position = {text: index for index, text in enumerate(sort_categories(texts))}
    ordered = [by_text[text] for text in position]
    classes = np.array(ordered, dtype=None if len(set(map(type, ordered))) == 1 else object)
    numeric = numbers or (str(column.dtype) == "object" and classes.dtype.kind in "iuf")
    recoded = np.array([*map(position.__getitem__, texts), UNDECIDED], dtype=np.uint32)[codes]
    return Decision(recoded, classes, name=name, numeric=numeric)


def _fuzzy(memberships: np.ndarray, terms: Any, name: str | None) -> Decision:
    codes = np.where(memberships.any(axis=1), memberships.argmax(axis=1), UNDECIDED).astype(np.uint32)
    return Decision(codes, np.array(list(terms)), memberships, name)
