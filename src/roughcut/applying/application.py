"""A saved model, applied to the columns of a file by name."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from roughcut.applying.drift import Drift
from roughcut.applying.frames import discretized_frame, predicted_frame
from roughcut.applying.python_values import as_in_python, categories_of, in_fitted_case, reading_of, spelled_loosely
from roughcut.discretization.method import Discretizer
from roughcut.discretization.result import Discretization
from roughcut.errors import RoughcutError, listing
from roughcut.files import TableFile
from roughcut.files.cells import Cells, frame_of
from roughcut.files.options import Readings
from roughcut.instances.classifier import Neighbours
from roughcut.reduction.result import Reduction
from roughcut.rules.base import Rules
from roughcut.runtime.lazy import lazy
from roughcut.storage.model import Model
from roughcut.table.fuzzy_table import split_term
from roughcut.table.schema import Schema


@dataclass(frozen=True)
class Application:
    """`needed` are the columns that a file must have, `readings` says how to read them."""

    model: Model
    needed: list[str]
    readings: Readings

    @classmethod
    def of(cls, model: Model) -> Application:
        schema = model.result.schema
        columns = _columns_read(model.result)
        needed = schema.names(columns)
        if not model.origin:
            return cls(model, needed, {schema.name(column): reading_of(schema, column) for column in columns})
        written, fuzzy = model.origin.columns, set(needed) - set(model.origin.columns)
        terms = {name: attribute for name in written if (attribute := split_term(name)[0]) in fuzzy}
        needed = [name for name in needed if name not in terms.values()] + list(terms)
        return cls(model, needed, model.origin.readings)

    @property
    def schema(self) -> Schema:
        return self.model.result.schema

    @lazy
    def unread(self) -> set[str]:
        """The fitted columns that neither the result nor the output needs."""
        model = self.model
        fitted = self.schema.names() if isinstance(model.result, Reduction) else ()
        return set(fitted) - {*self.needed, *(model.origin.columns if model.origin else ())}

    @lazy
    def padded_names(self) -> dict[str, str]:
        """A frame's names that have spaces around them, each under the name that reading a file gives it."""
        return {name.strip(): name for name in self.schema.names() if name.strip() not in self.schema.positions}

    def inputs(self, file: TableFile, cells: Cells | None = None) -> dict[str, pl.Series]:
        """The needed columns, as the model knows them.

        A model from Python needs the file's `cells`, which reading has not yet trimmed or rounded.
        """
        present = set(file.frame.columns)
        if absent := [name for name in self.needed if name not in present]:
            hint = " It was fitted on an array: name the columns x0, x1, ..." if self.schema.given_names is None else ""
            raise RoughcutError(f"The model needs columns that the file lacks: {listing(absent, 30)}.{hint}")
        # The series lose their names, because Polars takes one such as ^a$ for a pattern.
        needed = {name: file.frame.get_column(name).alias("") for name in self.needed}
        if cells and not self.model.origin:
            needed = as_in_python(needed, cells, self.schema)
        nominal = {self.schema.name(column): own for column, own in self.schema.categories.items()}
        return needed | {name: in_fitted_case(needed[name], nominal[name]) for name in needed.keys() & nominal.keys()}

    def apply(self, file: TableFile, output: Path, cells: Cells | None = None) -> tuple[pl.DataFrame, Drift]:
        """The columns come in the order that they had in fitting. The target is copied if the file has it."""
        needed, present = self.inputs(file, cells), set(file.frame.columns)
        result, method, drift = self.model.result, self.model.method, Drift.of(needed, file.frame.height, self.schema)
        if isinstance(result, Rules | Neighbours):
            frame, unmatched = predicted_frame(file, needed, result, output)
            return frame, replace(drift, unmatched=unmatched)
        if not (columns := [name for name in self._written(file) if name in present]):
            raise RoughcutError("The model kept no column, so there is nothing to write.")
        if isinstance(method, Discretizer):
            return discretized_frame(file, needed, result, method.encode, columns, output), drift
        kept = file.kept(columns, output)
        loose = {
            name: needed[name].cast(pl.String)
            for name in self._loosely_spelled
            if kept.get_column(name).dtype == pl.String
        }
        return frame_of(kept.to_dict() | loose) if loose else kept, drift

    @lazy
    def _loosely_spelled(self) -> list[str]:
        """The columns whose categories reading would trim, although `transform` leaves them as they are."""
        schema, names = self.schema, () if self.model.origin else self.needed
        return [name for name in names if spelled_loosely(categories_of(schema, schema.positions[name]) or ())]

    def _written(self, file: TableFile) -> list[str]:
        """A model from Python does not know its target, so any column that it never saw is copied."""
        if self.model.origin:
            return list(dict.fromkeys([*self.model.origin.columns, *self.needed]))
        own = self.needed if isinstance(self.model.result, Reduction) else self.schema.names()
        return own + [name for name in file.frame.columns if name not in self.schema.positions]


def _columns_read(result: Discretization | Reduction | Rules | Neighbours) -> list[int]:
    if isinstance(result, Reduction):
        return sorted(result.selected)
    return (result.coding.columns if isinstance(result, Rules | Neighbours) else result.schema.usable).tolist()
