"""`roughcut reducts`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from roughcut.cli.options import DISCRETIZER_NAMES, File, Json, Names, NoTarget, Reading, Reducing, RoleOptions, Tuning
from roughcut.report.document import Block, Grid, Paragraph
from roughcut.words import Wording

if TYPE_CHECKING:
    from roughcut.analysis.reducts import ReductList

USUAL_LIMIT = 1000
SHOWN_REDUCTS, SHOWN_COLUMNS = 20, 40


def reducts(
    file: File,
    *,
    roles: RoleOptions,
    no_target: NoTarget = False,
    limit: Annotated[
        int | None, Option(metavar="N", help=f"The most to find and list. By default {USUAL_LIMIT:,} are found.")
    ] = None,
    discretizer: Annotated[
        str | None, Option(metavar="NAME", help=f"One of {DISCRETIZER_NAMES}, none. By default quantile.")
    ] = None,
    preserve: Annotated[str, Option(metavar="WHAT", help="information or positive-region.")] = "information",
    max_features: Annotated[int | None, Option(metavar="N", help="Leave out reducts of more columns.")] = None,
    effort: Annotated[
        float | None, Option(metavar="X", help="A factor on the work that --max-features may take.")
    ] = None,
    require: Annotated[Names, Option(metavar="NAME", help="A column that every result must hold.")] = None,
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
) -> None:
    """List the reducts: every set of columns that decides the target and has none to spare."""
    from roughcut.analysis.reducts import list_reducts
    from roughcut.cli.input import open_input
    from roughcut.cli.methods import configure, make_reducer
    from roughcut.cli.terminal import working
    from roughcut.files.parts import find_parts
    from roughcut.reduction.minimum import MinimumReducer

    reducing = Reducing("minimum", discretizer, max_features=max_features, require=require)
    options = {"preserve": preserve.lower()} | ({} if effort is None else {"effort": effort})
    method = configure(make_reducer(reducing, tuning, no_target=no_target), options, "reducts")
    assert isinstance(method, MinimumReducer)
    with working():
        source = open_input(find_parts(file), method, roles, reading, no_target=no_target)
        found = list_reducts(source.table, source.method, USUAL_LIMIT if limit is None else limit)
    if json:
        source.show_json(found)
    else:
        source.show(_account(source.words, found, limit or SHOWN_REDUCTS, max_features, no_target))


def _account(
    words: Wording, found: "ReductList", shown: int, max_features: int | None, no_target: bool
) -> Iterator[Block]:
    from roughcut.reduction.reducts import RAN_OUT
    from roughcut.report.account import core_sentence

    size = words("reducts.size", n=max_features) if max_features else ""
    kept = words("undecided.kept" if no_target else f"reducts.{found.preserve}")
    yield Paragraph(words("reducts.lead", n=found.count, size=size, kept=kept, table=found.table), style="lead")
    yield Paragraph(words.note(RAN_OUT) if found.ran_out else words("reducts.more") if found.more else None)
    rows = [[len(names), ", ".join(names) or words("reducts.empty")] for names in found.reducts[:shown]]
    yield Grid("reducts", {"size": "count", "columns": "text"}, rows, found.count)
    used = [[name, count, count / found.count] for name, count in found.occurrences.items() if count]
    yield Grid(
        "occurrences", {"column": "text", "reducts": "count", "share": "percent"}, used[:SHOWN_COLUMNS], len(used)
    )
    yield Paragraph(
        words("reducts.biased") if used and found.more else None,
        words("reducts.by_construction") if found.core_by_construction else core_sentence(found.core, words),
    )
