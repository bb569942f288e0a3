"""A saved model, evaluated on the rows of a file."""

from dataclasses import replace
from typing import Any

from roughcut.analysis.evaluation import REDUCER_REFUSAL, Evaluation, Stability, evaluation_of, row_names, stability_of
from roughcut.analysis.scores import Predictions
from roughcut.applying.application import Application
from roughcut.applying.drift import Drift
from roughcut.applying.frames import fitted_source, used_source
from roughcut.discretization.result import Discretization
from roughcut.errors import RoughcutError, option
from roughcut.files import ReadOptions
from roughcut.files.joining import read_parts
from roughcut.files.parts import Part
from roughcut.files.reading import understand
from roughcut.reduction.result import Reduction
from roughcut.runtime.threads import thread_count
from roughcut.storage.model import Model
from roughcut.table.containers import source_of
from roughcut.table.decision import read_decision


def evaluate_file(model: Model, parts: list[Part], options: ReadOptions, scoring: Any = None) -> Evaluation | Stability:
    """The file is read as `apply` reads it. Its target is the one in `options`, or else the model's own."""
    result = model.result
    if isinstance(result, Reduction):
        raise RoughcutError(REDUCER_REFUSAL)
    application = Application.of(model)
    target = options.target or (model.origin.target if model.origin else getattr(result, "target", None))
    options, padded = replace(options, target=target, ignore=(), nominal=()), application.padded_names
    cells = read_parts(parts, options, {name.strip(): own for name, own in application.readings.items()})
    cells = replace(cells, names=[padded.get(name, name) for name in cells.names])
    file = understand(cells, options, application.readings)
    needed = application.inputs(file, cells)
    drift = Drift.of(needed, file.frame.height, result.schema)
    notes = (*file.notes, *drift.notes(result.schema))
    if isinstance(result, Discretization):
        return replace(stability_of(result, result.codes(fitted_source(file, needed, result))), notes=notes)
    if file.target is None:
        lack = f"has no column {target!r}" if target else "does not say which column is the decision"
        raise RoughcutError(
            f"The test file {lack}, so there is nothing to score. Head that column as in fitting, or give its name to "
            f"roughcut evaluate with {option('target')}."
        )
    drift.check(result.schema)
    verdicts = result.decide(used_source(file, needed, result), thread_count(None))
    names = row_names(source_of(file.frame), result.schema, file.row_numbers.tolist())
    truth = read_decision(file.frame.get_column(file.target), fuzzy=False)
    predictions = Predictions(verdicts.predicted, verdicts.probabilities)
    return replace(evaluation_of(predictions, result.classes, truth, names, scoring), notes=notes)
