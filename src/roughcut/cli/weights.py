"""`roughcut weights`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from roughcut.cli.options import (
    DISCRETIZER_NAMES,
    METHOD_NAMES,
    File,
    Grouping,
    Json,
    Names,
    NoTarget,
    Prefer,
    Reading,
    Reducing,
    RoleOptions,
    Tuning,
)
from roughcut.errors import RoughcutError
from roughcut.report.document import Block, Grid, Paragraph
from roughcut.words import Note, Wording

if TYPE_CHECKING:
    import numpy as np

    from roughcut.cli.input import Input
    from roughcut.table.method import Method

Columns = Annotated[Names, Option("--column", metavar="NAME", help="Share the weight among these columns alone.")]
Reducer = Annotated[str | None, Option(metavar="NAME", help=f"Weigh the columns that one of {METHOD_NAMES} keeps.")]
Cutter = Annotated[str | None, Option(metavar="NAME", help=f"The coding: one of {DISCRETIZER_NAMES}, none.")]
Every = Annotated[bool, Option("--all", help="Show every row's score.")]
Output = Annotated[Path | None, Option(metavar="FILE", help="Write each row's name, score and rank.")]


@dataclass(frozen=True)
class _Weighed:
    """`weight` and `significance` have an entry for each of the table's columns. The `listed` ones are shown."""

    weight: "np.ndarray"
    significance: "np.ndarray | None"
    listed: list[int]
    lead: Note
    notes: tuple[Note, ...]


def weights(
    file: File,
    *,
    roles: RoleOptions,
    no_target: NoTarget = False,
    column: Columns = None,
    method: Reducer = None,
    discretizer: Cutter = None,
    prefer: Prefer = None,
    grouping: Grouping,
    every: Every = False,
    output: Output = None,
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
) -> None:
    """Weigh the columns, and score and rank the rows by those weights."""
    import polars as pl

    from roughcut.analysis.composite import composite_of
    from roughcut.analysis.weighting import Weighing, with_every_row
    from roughcut.cli.input import open_input
    from roughcut.cli.methods import preferences
    from roughcut.cli.results import check_outputs
    from roughcut.cli.terminal import working
    from roughcut.files import TableFile, write_table
    from roughcut.files.parts import find_parts
    from roughcut.report import scores

    if method and column:
        raise RoughcutError("--method and --column both choose the columns to weigh. Give one of them.")
    chosen, preferred = _method(method, discretizer, tuning, supervised=not no_target), preferences(prefer)
    parts = find_parts(file)
    check_outputs(parts, output)
    with working():
        roles = replace(roles, keep=[*(roles.keep or ()), *(column or ())])
        sought = None if no_target and not grouping.group else grouping
        source = open_input(parts, chosen, roles, reading, grouping=sought, no_target=no_target)
        found = _all_columns(source, column) if isinstance(source.method, Weighing) else _kept_columns(source)
        assert isinstance(source.file, TableFile)
        table = with_every_row(source.table, source.method, source.file.frame[source.file.attributes])
        composite = composite_of(table, source.table, found.weight, preferred)
    if table.row_info.name_column is None:
        composite = replace(composite, names=tuple(map(str, source.file.row_numbers.tolist())))
    title = "row" if table.row_info.name_column is None else table.schema.name(table.row_info.name_column)
    ranked = pl.DataFrame({"row": composite.names, "score": composite.score, "rank": composite.rank}, nan_to_null=True)
    ranked = ranked.cast({"rank": pl.Int64})
    if output:
        write_table(ranked.rename({"row": "row" if title in ("score", "rank") else title}), output)
    names = table.schema.names()
    if json:
        measures = {"weights": found.weight, "significance": found.significance}
        source.show_json(
            {
                key: None if own is None else {names[at]: float(own[at]) for at in found.listed}
                for key, own in measures.items()
            },
            {"about": found.notes, "low": composite.low, "scores": ranked.to_dicts()},
        )
        return
    words = source.words
    rows = scores.composite(composite, words, None if every else scores.MOST_LISTED) if found.weight.any() else ()
    source.show([*_blocks(found, names, words), *rows], intervals=output)


def _method(reducer: str | None, discretizer: str | None, tuning: Tuning, *, supervised: bool) -> "Method":
    from roughcut.analysis.weighting import Weighing
    from roughcut.cli.methods import check_has_cuts, make_discretizer, make_reducer, settings

    if reducer:
        return make_reducer(Reducing(method=reducer, discretizer=discretizer), tuning, no_target=not supervised)
    options = settings(tuning)
    shared = {name: options.pop(name) for name in ("n_jobs", "random_state") if name in options}
    name = (discretizer or ("auto" if not options else "mdlp" if supervised else "quantile")).lower()
    check_has_cuts(name, options)
    coding: Any = name if name in ("auto", "none") and not options else make_discretizer(name, options)
    return Weighing(coding, supervised=supervised, **shared)


def _all_columns(source: "Input[Any]", columns: Names) -> _Weighed:
    from roughcut.analysis.weighting import MAX_ROWS
    from roughcut.errors import find_names

    table, method = source.table, source.method
    chosen = table.schema.find(find_names(columns, table.schema.names())) if columns else None
    found = replace(method, columns=chosen).weigh(table, MAX_ROWS, method.random_state)
    among = set(chosen or table.usable.tolist())
    lead = "no_weights" if found.reason else "weights" if method.supervised else "weights_undecided"
    sample = [found.sample_note] if found.sample_note else []
    listed = [column for column in found.ranking.tolist() if column in among]
    return _Weighed(found.weight, found.significance, listed, Note(f"scores.{lead}"), (*found.notes, *sample))


def _kept_columns(source: "Input[Any]") -> _Weighed:
    import numpy as np

    from roughcut.analysis.kept_weights import kept_weights
    from roughcut.analysis.methods import label_of

    table, method = source.table, source.method
    found = kept_weights(table, method.reduce(table), method.random_state)

    def by_column(values: np.ndarray) -> np.ndarray:
        return np.bincount(found.columns, values, len(table.schema))

    significance = None if found.significance is None else by_column(found.significance)
    lead = (
        Note("scores.kept_weights", n=len(found.names), method=label_of(method))
        if found.names
        else Note("scores.no_weights")
    )
    return _Weighed(by_column(found.weight), significance, found.columns.tolist(), lead, (found.about,))


def _blocks(found: _Weighed, names: list[str], words: Wording) -> Iterator[Block]:
    yield Paragraph(words.note(found.lead), style="lead")
    if not found.weight.any():
        return
    significance = [None] * len(names) if found.significance is None else found.significance.tolist()
    rows = [[names[at], float(found.weight[at]), significance[at]] for at in found.listed if found.weight[at]]
    yield Grid("weights", {"column": "text", "weight": "number", "significance": "number"}, rows)
    idle = tuple(names[at] for at in found.listed if not found.weight[at])
    yield Paragraph(
        words("scores.weightless", n=len(idle), names=idle) if idle else None,
        *map(words.note, found.notes),
        None if found.significance is None else words("scores.significance"),
    )
