"""Tables and models that a command writes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from roughcut.cli.input import Input
from roughcut.errors import RoughcutError
from roughcut.files import TableFile, check_output, write_table
from roughcut.files.parts import Part
from roughcut.runtime.executor import Executor
from roughcut.storage.model import Model, Origin, write_model


def check_outputs(parts: Sequence[Part], output: Path | None, save: Path | None = None) -> None:
    """Refuse before the work what could not be written after it."""
    inputs = [part.path for part in parts]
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


def write_result(source: Input[Any], result: Any, columns: list[str], output: Path, cluster: Executor | None) -> None:
    """The table that a result was fitted on, as `apply` would write it. One that is not in memory is read again."""
    from roughcut.applying.application import Application
    from roughcut.applying.streaming import write_applied

    application = Application.of(model_of(source, result, columns))
    if isinstance(source.file, TableFile):
        write_table(application.apply(source.file, output)[0], output)
    else:
        options = replace(source.options, target=None, ignore=(), nominal=())
        write_applied(application, source.parts, options, output, cluster, fitted=True)
