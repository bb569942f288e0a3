"""`roughcut compare`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from roughcut.cli.options import (
    DISCRETIZER_NAMES,
    METHOD_NAMES,
    File,
    Grouping,
    Json,
    Names,
    Output,
    Reading,
    RoleOptions,
    Spreading,
    Time,
    Tuning,
)
from roughcut.errors import RoughcutError, listing

if TYPE_CHECKING:
    from roughcut.analysis.folds import Score
    from roughcut.table.method import Method
    from roughcut.table.table import Table

WRITTEN = (
    *("method", "kind", "columns", "cuts", "accuracy", "accuracy_sd", "balanced_accuracy", "balanced_accuracy_sd"),
    *("seconds", "rules", "score", "auc", "r2", "rmse", "mae"),
)
DIFFERENCE = {"": "value", "_low": "low", "_high": "high"}

Reducers = Annotated[Names, Option("--method", metavar="NAME", help=f"Any of {METHOD_NAMES}, rules.")]
Discretizers = Annotated[Names, Option("--discretizer", metavar="NAME", help=f"Any of {DISCRETIZER_NAMES}.")]
Classifier = Annotated[
    str, Option(metavar="NAME", help="One of forest, neighbors, tree, logistic (for a number: linear).")
]
Scoring = Annotated[str | None, Option(metavar="NAME", help="A score of scikit-learn's. By default AUC, or R².")]
Folds = Annotated[int, Option(metavar="N", help="The number of folds.")]
Repeats = Annotated[int, Option(metavar="N", help="How often the folds are dealt anew.")]
MaxRows = Annotated[int, Option(metavar="N", help="Judge a larger table on a sample of this size. 0 takes every row.")]


def compare(
    file: File,
    *,
    roles: RoleOptions,
    method: Reducers = None,
    discretizer: Discretizers = None,
    classifier: Classifier = "forest",
    scoring: Scoring = None,
    folds: Folds = 5,
    repeats: Repeats = 1,
    grouping: Grouping,
    time: Time = None,
    max_rows: MaxRows = 10_000,
    output: Output = None,
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
    spreading: Spreading,
) -> None:
    """Cross-validate methods against all columns, choosing columns and cuts inside each fold."""
    import polars as pl

    from roughcut.analysis.comparison import SharedEncoding, comparison_of
    from roughcut.analysis.grading import without_cuts_of
    from roughcut.analysis.study import Study
    from roughcut.cli.input import open_input
    from roughcut.cli.results import check_outputs
    from roughcut.cli.terminal import working
    from roughcut.files import write_table
    from roughcut.files.parts import find_parts
    from roughcut.report import scores

    named = _methods(method, discretizer, tuning, None)
    parts = find_parts(file)
    check_outputs(parts, output)
    with working(), spreading.folds(tuning.n_jobs):
        encoding = SharedEncoding(named, time, n_jobs=tuning.n_jobs)
        source = open_input(parts, encoding, roles, reading, grouping=grouping)
        study = Study.of(source.table, time)
        methods = without_cuts_of(str(source.target), _methods(method, discretizer, tuning, source.table))[0]
        effort = classifier.lower(), folds, repeats, max_rows or None
        result = comparison_of(study, methods, *effort, tuning.random_state or 0, scoring)
    source = replace(source, table=study.table)
    if output:
        frame = pl.DataFrame(list(map(_line, result.scores)), infer_schema_length=None)
        write_table(frame.cast({pl.Null: pl.Float64}), output)
    if json:
        source.show_json({"comparison": result})
        return
    source.show(
        scores.comparison(result, lambda score: score.method, source.words),
        source.words("terminal.all_rows") if result.rows < result.table_rows else None,
        comparison=output,
    )


def _line(score: "Score") -> dict[str, object]:
    """A line's single figures, as a row of a table."""
    gap = score.versus_all
    return {name: getattr(score, name) for name in WRITTEN} | {
        f"difference{suffix}": getattr(gap, name, None) for suffix, name in DIFFERENCE.items()
    }


def _methods(reducers: Names, discretizers: Names, tuning: Tuning, table: "Table | None") -> list["Method | str"]:
    """Each option of `--set` goes to the methods that have it. Rules and the defaults need the `table`."""
    from roughcut.analysis.comparison import default_methods, find_methods, rules_for
    from roughcut.cli.methods import configure, listed_names, option_names, settings
    from roughcut.discretization.fixed import Fixed
    from roughcut.discretization.method import find_discretizer
    from roughcut.reduction.method import CrispReducer

    cutting = dict.fromkeys(listed_names(discretizers) or (["adaptive"] if tuning.cuts else []))
    reducing = (
        default_methods(table) if table and not (reducers or discretizers) else dict.fromkeys(listed_names(reducers))
    )
    options, methods, taken = settings(tuning), list["Method | str"](), set[str]()
    for method in find_methods(reducing, cutting):
        if isinstance(method, str) and table is None:
            methods.append(method)
            continue
        method = rules_for(table) if table and isinstance(method, str) else method
        own = {name: options[name] for name in option_names(method) if name in options}
        if isinstance(method, CrispReducer) and (inner := find_discretizer(own.get("discretizer", method.discretizer))):
            own |= {name: options[name] for name in option_names(inner) if name in options}
        if "fixed" in cutting and not isinstance(method, Fixed):  # The user's cuts are compared with the others'.
            own.pop("cuts", None)
        methods.append(configure(method, own, "The method"))
        taken |= own.keys()
    if table and (unknown := sorted(options.keys() - taken)):
        raise RoughcutError(f"None of the compared methods has the option {listing(unknown)}. Leave it out of --set.")
    return methods
