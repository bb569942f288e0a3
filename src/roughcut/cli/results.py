"""Tables and models that a command writes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from roughcut.cli.input import Input
from roughcut.discretization.result import Discretization
from roughcut.errors import RoughcutError
from roughcut.files import TableFile, check_output
from roughcut.files.cells import frame_of
from roughcut.files.parts import find_parts
from roughcut.storage.model import Model, Origin, write_model
from roughcut.table.containers import as_source


def check_outputs(inputs: Sequence[str | Path], output: Path | None, save: Path | None = None) -> None:
    """Refuse before the work what could not be written after it."""
    inputs = [part.path for part in find_parts(inputs)] if output or save else []
    if output:
        check_output(output, inputs)
    if save:
        check_output(save, inputs, suffixes=None)
    if output and save and output.resolve() == save.resolve():
        raise RoughcutError("--output and --save name the same file. Give each its own.")


def model_of(source: Input[Any], result: Any, columns: list[str]) -> Model:
    """`columns` are the file's columns that applying the model reads or writes."""
    readings = {name: source.file.readings[name] for name in columns}
    return Model(source.method, result, Origin(source.target, columns, readings))


def save_model(source: Input[Any], result: Any, columns: list[str], path: Path) -> None:
    write_model(model_of(source, result, columns), path)


def discretized_frame(
    file: TableFile, result: Discretization, encode: str, columns: list[str], output: Path
) -> pl.DataFrame:
    """The columns in order: those that the result uses as codes or labels, the others as they are."""
    schema = result.schema
    usable = dict(zip(schema.names(schema.usable.tolist()), schema.usable.tolist(), strict=True))
    blank = pl.Series(np.zeros(file.frame.height))
    codes = result.codes(
        as_source(frame_of({name: file.frame[name] if name in usable else blank for name in schema.names()}))
    )
    coded = {name: pl.Series(codes[:, column]) for name, column in usable.items()}
    if encode == "label":
        coded = {name: pl.Series(result.labels(usable[name])).gather(own) for name, own in coded.items()}
    kept = file.kept([name for name in columns if name not in usable], output).to_dict()
    return frame_of({name: coded[name] if name in coded else kept[name] for name in columns})
