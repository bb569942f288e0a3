"""`roughcut discretize`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from roughcut.cli.options import (
    DISCRETIZER_NAMES,
    Files,
    Grouping,
    Json,
    Names,
    NoTarget,
    Output,
    Reading,
    RoleOptions,
    Save,
    Spreading,
    Tuning,
)
from roughcut.errors import RoughcutError, check_choice
from roughcut.report.document import Block, Grid, Paragraph
from roughcut.words import IGNORED, Wording

if TYPE_CHECKING:
    from roughcut.analysis.summary import DiscretizationSummary
    from roughcut.cli.input import Input
    from roughcut.discretization.method import Discretizer
    from roughcut.discretization.result import Discretization

MOST_SHOWN = 60

Discretizers = Annotated[
    Names,
    Option("--discretizer", "--method", metavar="NAME", help=f"One of {DISCRETIZER_NAMES}; several are compared."),
]
Encode = Annotated[
    str, Option(metavar="AS", help="What --output holds: ordinal codes, label for intervals, onehot, or woe.")
]
Bins = Annotated[
    Path | None,
    Option(metavar="FILE", help="Write the table of bins, in any format of --output.", show_default=False),
]


def discretize(
    files: Files,
    *,
    roles: RoleOptions,
    no_target: NoTarget = False,
    discretizer: Discretizers = None,
    output: Output = None,
    encode: Encode = "ordinal",
    bins: Bins = None,
    save: Save = None,
    json: Json = False,
    grouping: Grouping,
    tuning: Tuning,
    reading: Reading,
    spreading: Spreading,
) -> None:
    """Cut numeric columns into intervals, or compare ways of doing so."""
    from dataclasses import replace

    from roughcut.analysis.summary import summarize_discretization
    from roughcut.cli.input import open_input
    from roughcut.cli.methods import configure
    from roughcut.cli.results import check_outputs, save_model, write_result
    from roughcut.cli.terminal import working
    from roughcut.discretization.bins import bin_table
    from roughcut.files import write_table
    from roughcut.files.parts import find_parts
    from roughcut.report import account
    from roughcut.report.bins import bin_blocks
    from roughcut.table.decision import DecisionKind

    methods = _methods(discretizer or ["quantile" if no_target else "adaptive"], tuning, encode)
    if no_target and (supervised := [name for name, method in methods.items() if method.supervised]):
        raise RoughcutError(
            f"{supervised[0]} cuts by the decision. With --no-target, use --discretizer quantile, uniform or kmeans."
        )
    if no_target and encode == "woe":
        raise RoughcutError("Weights of evidence need a decision. With --no-target, use another --encode.")
    if len(methods) > 1 and (output or save or bins):
        raise RoughcutError(
            "--output, --bins and --save take one discretizer. Name only the one that you want to keep."
        )
    parts = find_parts(files)
    check_outputs(parts, output, save)
    check_outputs(parts, bins)
    if bins and bins.resolve() in (own.resolve() for own in (output, save) if own):
        raise RoughcutError("--bins names the same file as --output or --save. Give each its own.")
    # The table is read for the method that asks most: all of it in memory, and classes as the target.
    reader = min(methods.values(), key=lambda method: (method.streams, len(method.takes)))
    # Lossless cuts need classes. Beside the user's cuts and a numeric target, the other columns get predictive ones.
    by_default = tuning.cuts and not (discretizer or tuning.set or no_target)
    reader = configure(reader, {"stop": "predictive"}, "adaptive") if by_default else reader
    with working(), spreading.cluster(tuning.n_jobs) as cluster:
        grouped = grouping if grouping.group or "optimal" in methods else None
        source = open_input(
            parts, reader, roles, reading, grouping=grouped, cluster=cluster, scan=True, no_target=no_target
        )
        if by_default and source.table.decision.kind == DecisionKind.NUMBER:
            methods = {"adaptive": reader}
        results = {name: _fit(method, source) for name, method in methods.items()}
        summaries = {name: summarize_discretization(source.table, result) for name, result in results.items()}
        name, result = next(iter(results.items()))
        columns = [column for column in source.file.names if source.file.ignored.get(column) != IGNORED]
        if output:
            write_result(source, result, columns, output, cluster)
        if bins:
            write_table(bin_table(result), bins)
        if save:
            save_model(source, result, columns, save)
    words = source.words
    # These measures would count each value of a number as a class, and say nothing about bins for a model.
    if (source.table.decision.kind == DecisionKind.NUMBER or [*methods] == ["optimal"]) and not json:
        summaries = {
            key: replace(own, conflicts=None, dependency=None, information=None) for key, own in summaries.items()
        }
    if json:
        source.show_json(
            *([{"discretizers": summaries}] if len(methods) > 1 else [{"discretizer": name}, summaries[name]])
        )
    elif len(methods) > 1:
        source.show(_side_by_side(summaries, words))
    else:
        table = source.table
        uncuttable = len(table.schema.numeric) < len(table.usable) or table.facts["missing"][table.usable].any()
        source.show(
            [*bin_blocks(result, words), *account.discretization(summaries[name], name, words, MOST_SHOWN)],
            words("cuts.bound_assumes") if uncuttable and summaries[name].proved is not None else None,
            words("bins.wrote", path=bins) if bins else None,
            **{"codes" if encode == "ordinal" else "intervals": output},
            model=save,
        )


def _fit(method: "Discretizer", source: "Input[Discretizer]") -> "Discretization":
    """As in Python, a method that needs no target also cuts the rows that have none."""
    from dataclasses import replace

    from roughcut.analysis.grading import without_cuts_of

    read = source.method
    if source.target:  # Its cuts have graded it already.
        method = without_cuts_of(source.target, method)[0]
    method = replace(method, keep=read.keep, ordinal=read.ordinal, task=read.task)
    if method.supervised or source.table.decided is None:
        return method.fit(source.table)
    return method.fit_all_rows(source.X, source.y)


def _methods(typed: list[str], tuning: Tuning, encode: str) -> dict[str, "Discretizer"]:
    """Among several methods, an option goes to those that have it."""
    from roughcut.cli.methods import check_has_cuts, listed_names, make_discretizer, option_names, settings
    from roughcut.discretization.encodings import ENCODINGS

    check_choice("--encode", encode, ENCODINGS)
    names = listed_names(typed)
    known = {name: option_names(make_discretizer(name, {})) for name in names}
    options = settings(tuning) | {"encode": encode}
    for name in names:
        check_has_cuts(name, options)
    unknown = options.keys() - {option for own in known.values() for option in own}
    if "fixed" in known:  # The user's cuts are then compared with the others'.
        known = {name: [key for key in own if key != "cuts" or name == "fixed"] for name, own in known.items()}
    return {
        name: make_discretizer(name, {key: value for key, value in options.items() if key in own or key in unknown})
        for name, own in known.items()
    }


def _side_by_side(summaries: dict[str, "DiscretizationSummary"], words: Wording) -> Iterator[Block]:
    from roughcut.report.account import cell_count

    each = list(summaries.values())
    cut = [column for column in each[0].cuts if any(own.cuts[column] for own in each)]
    rows: list[list[object]] = [[column, *(len(own.cuts[column]) for own in each)] for column in cut[:MOST_SHOWN]]
    totals: dict[str, list[object]] = {
        "cuts": [own.total_cuts for own in each],
        "cells": [cell_count(own) for own in each],
        "conflicts": [own.conflicts for own in each],
        "before": [own.dependency and f"{own.dependency.before:.4f}" for own in each],
        "after": [own.dependency and f"{own.dependency.after:.4f}" for own in each],
    }
    forms = dict.fromkeys(summaries, "count")
    yield Paragraph(words("totals.lead"), style="lead")
    yield Grid("cuts", {"column": "text"} | forms, rows, len(cut))
    rows = [[words(f"totals.{key}"), *own] for key, own in totals.items() if None not in own]
    yield Grid("totals", {"measure": "text"} | forms, rows)
