"""Reducers and discretizers as an analysis sees them: found by name, labelled, and run on a part of a table."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from roughcut.discretization.catalogue import DISCRETIZERS
from roughcut.discretization.method import Discretizer
from roughcut.discretization.result import Discretization
from roughcut.errors import check_choice
from roughcut.reduction.catalogue import REDUCERS
from roughcut.reduction.method import Reducer
from roughcut.table.encoding import Method
from roughcut.table.table import Table

Analysed = Reducer | Discretizer

#: The options that every method has, which say nothing about the method.
SHARED_OPTIONS = {option.name for option in fields(Method)} | {"encode"}


@dataclass(frozen=True)
class Choice:
    """The columns that a method keeps, in rising order, and their cuts, if it makes any.

    `coding` is what a discretizer turns the values into. A reducer passes them on untouched.
    """

    columns: np.ndarray
    cuts: int | None = None
    coding: Discretization | None = None


def find_method(option: str | Analysed, **shared: Any) -> Analysed:
    """With those of the `shared` options that are not None. A name that both catalogues hold stands for the reducer."""
    given = {name: value for name, value in shared.items() if value is not None}
    if isinstance(option, Analysed):
        return replace(option, **given) if given else option
    catalogue: dict[str, type[Analysed]] = {**DISCRETIZERS, **REDUCERS}
    check_choice("method", option, catalogue)
    return catalogue[option](**given)


def label_of(method: Analysed) -> str:
    """The catalogue's name, with the options that are not at their defaults."""
    catalogue = [*REDUCERS.items(), *DISCRETIZERS.items()]
    known = {kind: name for name, kind in catalogue}
    name = next((known[kind] for kind in type(method).__mro__ if kind in known), type(method).__name__)
    options = [
        f"{option.name}={label_of(value) if isinstance(value, Analysed) else value}"
        for option in fields(method)
        if option.name not in SHARED_OPTIONS and repr(value := getattr(method, option.name)) != repr(option.default)
    ]
    return f"{name} ({', '.join(options)})" if options else name


def choose(method: Analysed, table: Table) -> Choice:
    """A discretizer keeps the columns that still part any rows."""
    if isinstance(method, Discretizer):
        coding = method.discretize(table)
        parting = coding.recode(table).sizes[table.usable] > 1
        return Choice(table.usable[parting], len(coding.cuts.values), coding)
    reduction = method.reduce(table)
    columns = np.sort(np.array(reduction.selected, dtype=np.int64))
    if reduction.discretization is None:
        return Choice(columns)
    return Choice(columns, int(reduction.discretization.cuts.counts[columns].sum()))
