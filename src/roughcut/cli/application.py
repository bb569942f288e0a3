"""A saved model, applied to the columns of a file by name."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from roughcut.cli.results import discretized_frame
from roughcut.cli.rules import predicted_frame
from roughcut.discretization.method import Discretizer
from roughcut.discretization.result import Discretization
from roughcut.errors import RoughcutError, listing
from roughcut.files import TableFile
from roughcut.reduction.result import Reduction
from roughcut.rules.result import RuleSet
from roughcut.runtime.lazy import lazy
from roughcut.storage.model import Model
from roughcut.table.fuzzy_table import split_term
from roughcut.table.schema import Schema


@dataclass(frozen=True)
class Application:
    """`needed` are the columns that a file must have, `readings` says how to read them."""

    model: Model
    needed: list[str]
    readings: dict[str, dict[str, Any]]

    @classmethod
    def of(cls, model: Model) -> Application:
        schema = model.result.schema
        columns = _columns_read(model.result)
        needed = schema.names(columns)
        if not model.origin:
            return cls(model, needed, {schema.name(column): _reading(schema, column) for column in columns})
        written, fuzzy = model.origin.columns, set(needed) - set(model.origin.columns)
        terms = {name: attribute for name in written if (attribute := split_term(name)[0]) in fuzzy}
        needed = [name for name in needed if name not in terms.values()] + list(terms)
        return cls(model, needed, model.origin.readings)

    @lazy
    def unread(self) -> set[str]:
        """The fitted columns that neither the result nor the output needs."""
        model = self.model
        fitted = model.result.schema.names() if isinstance(model.result, Reduction) else ()
        return set(fitted) - {*self.needed, *(model.origin.columns if model.origin else ())}

    def apply(self, file: TableFile, output: Path) -> pl.DataFrame:
        """The columns come in the order that they had in fitting. The target is copied if the file has it."""
        model, present = self.model, set(file.frame.columns)
        if absent := [name for name in self.needed if name not in present]:
            unnamed = " It was fitted on an array: name the columns x0, x1, ..." * (
                model.result.schema.given_names is None
            )
            raise RoughcutError(f"The model needs columns that the file lacks: {listing(absent, 30)}.{unnamed}")
        if isinstance(model.result, RuleSet):
            return predicted_frame(file, model.result, self.needed, output)
        columns = [name for name in self._written(file) if name in present]
        if not columns:
            raise RoughcutError("The model kept no column, so there is nothing to write.")
        if isinstance(model.method, Discretizer):
            return discretized_frame(file, model.result, model.method.encode, columns, output)
        return file.kept(columns, output)

    def _written(self, file: TableFile) -> list[str]:
        """A model from Python does not know its target, so any column that it never saw is copied."""
        if self.model.origin:
            return list(dict.fromkeys([*self.model.origin.columns, *self.needed]))
        fitted = self.model.result.schema.names()
        own = self.needed if isinstance(self.model.result, Reduction) else fitted
        return own + sorted(set(file.frame.columns) - set(fitted), key=file.frame.columns.index)


def _columns_read(result: Discretization | Reduction | RuleSet) -> list[int]:
    if isinstance(result, Reduction):
        return sorted(result.selected)
    return (result.coding.columns if isinstance(result, RuleSet) else result.schema.usable).tolist()


def _reading(schema: Schema, column: int) -> dict[str, Any]:
    if column not in schema.categories:
        return {"kind": "datetime" if column in schema.dated else "number"}
    categories = schema.categories[column]
    if all(re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?", name) for name in categories):
        return {"kind": "number"}  # These were numbers, which a file may spell as 3 or as 3.0.
    return {"kind": "boolean" if set(categories) <= {"true", "false"} else "text", "literal": list(categories)}
