"""`roughcut classify` and `roughcut sample`."""

from dataclasses import replace
from typing import TYPE_CHECKING

from roughcut.cli.options import File, Grouping, Json, Output, Reading, RoleOptions, Save, Tuning
from roughcut.report.document import Grid, Heading, Paragraph

if TYPE_CHECKING:
    import numpy as np

    from roughcut.instances.classifier import FuzzyRoughNeighbours
    from roughcut.table.table import Table

JUDGED_ROWS = 2000
GROUP_FOLDS = 10


def classify(
    file: File,
    *,
    roles: RoleOptions,
    grouping: Grouping,
    save: Save = None,
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
) -> None:
    """Predict the target from each row's fuzzy-rough nearest neighbours."""
    from roughcut.analysis.study import with_subjects
    from roughcut.cli.input import open_input
    from roughcut.cli.methods import configure, settings
    from roughcut.cli.results import check_outputs, save_model
    from roughcut.cli.terminal import working
    from roughcut.files.parts import find_parts
    from roughcut.instances.classifier import FuzzyRoughNeighbours

    method = configure(FuzzyRoughNeighbours(), settings(tuning), "classify")
    parts = find_parts(file)
    check_outputs(parts, None, save)
    with working():
        source = open_input(parts, method, roles, reading, grouping=grouping)
        if not grouping.group:
            source = replace(source, table=with_subjects(source.table, source.method))
        result, grouped = source.method.remember(source.table), source.table.row_info.groups is not None
        if grouped:
            labels, predicted = _held_out_in_groups(source.table, source.method)
        else:
            labels, found = result.held_out(JUDGED_ROWS, source.table.slabs.threads)
            predicted = result.verdicts(found).predicted
        right = predicted == labels
        if save:
            save_model(source, result, source.columns_of(result.schema.names(result.coding.columns.tolist())), save)
    counts, words = _counts_by_class(source.table, labels, labels[right]), source.words
    if json:
        classes = [{"class": name, "rows": rows, "right": own} for name, rows, own in counts]
        source.show_json({"accuracy": float(right.mean()), "classes": classes})
        return
    key = "neighbours.grouped" if grouped else "rows.classified"
    lead = words(key, n=len(labels), accuracy=right.mean(), largest=max(own[1] for own in counts) / len(labels))
    grid = _grid(counts, words("rows.right"))
    source.show([Paragraph(lead, style="lead"), grid], words("rows.holds_rows") if save else None, model=save)


def _held_out_in_groups(table: "Table", method: "FuzzyRoughNeighbours") -> tuple["np.ndarray", "np.ndarray"]:
    """The classes of rows from all over the table, and those that the rows of other groups predict."""
    import numpy as np

    from roughcut.analysis.resampling import training_rows
    from roughcut.analysis.splits import make_splits
    from roughcut.analysis.study import Study
    from roughcut.table.encoding import take_rows

    labels, predicted = [], []
    for split in make_splits(Study.of(table, None), GROUP_FOLDS, 1, np.random.default_rng(method.random_state)):
        model = method.remember(training_rows(table, split.train))
        tested = take_rows(table, split.test[:: -(-table.rows // JUDGED_ROWS)])
        labels.append(tested.y)
        predicted.append(model.decide(model.coding.select(tested.source), table.slabs.threads).predicted)
    return np.concatenate(labels), np.concatenate(predicted)


def sample(
    file: File, *, roles: RoleOptions, output: Output = None, json: Json = False, tuning: Tuning, reading: Reading
) -> None:
    """Keep the typical rows, and drop those that lie among other classes."""
    import numpy as np

    from roughcut.cli.input import open_input
    from roughcut.cli.methods import configure, settings
    from roughcut.cli.results import check_outputs
    from roughcut.cli.terminal import working
    from roughcut.files import TableFile, write_table
    from roughcut.files.parts import find_parts
    from roughcut.instances.sampler import PrototypeSelection

    method = configure(PrototypeSelection(), settings(tuning), "sample")
    parts = find_parts(file)
    check_outputs(parts, output)
    with working():
        source = open_input(parts, method, roles, reading)
        table, kept = source.table, source.method.select(source.table).kept
        if output:
            assert isinstance(source.file, TableFile)
            write_table(source.file.kept(source.file.frame.columns, output)[kept], output)
    stays, words = np.isin(table.input_rows, kept), source.words
    dropped = np.take(source.file.row_numbers, table.input_rows[~stays]).tolist()
    counts = _counts_by_class(table, table.y, table.y[stays])
    if json:
        classes = [{"class": name, "rows": rows, "kept": own} for name, rows, own in counts]
        source.show_json({"classes": classes, "dropped": dropped})
        return
    source.show(
        [
            Paragraph(words("rows.sampled", n=len(kept), rows=table.rows), style="lead"),
            _grid(counts, words("rows.kept")),
        ],
        words("rows.dropped", n=len(dropped), rows=tuple(dropped)) if dropped else None,
        words("rows.written", path=output) if output else None,
    )


def _counts_by_class(table: "Table", labels: "np.ndarray", some: "np.ndarray") -> list[tuple[str, int, int]]:
    """Each class that is among the labels, how often, and how often among some of them."""
    import numpy as np

    names = table.decision.class_names
    counts = (np.bincount(own, minlength=len(names)).tolist() for own in (labels, some))
    return [row for row in zip(names, *counts, strict=True) if row[1]]


def _grid(counts: list[tuple[str, int, int]], heading: str) -> Grid:
    forms: dict[str | Heading, str] = {"class": "text", "rows": "count", Heading(heading): "count", "share": "percent"}
    return Grid("classes", forms, [[name, rows, own, own / rows] for name, rows, own in counts])
