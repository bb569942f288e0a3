"""`roughcut explain`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from roughcut.cli.options import DISCRETIZER_NAMES, File, Json, NoTarget, Reading, RoleOptions, Tuning

Cutter = Annotated[
    str | None, Option(metavar="NAME", help=f"One of {DISCRETIZER_NAMES}, none. By default the paper's adaptive.")
]


def explain(
    file: File,
    *,
    roles: RoleOptions,
    no_target: NoTarget = False,
    discretizer: Cutter = None,
    preserve: Annotated[str, Option(metavar="WHAT", help="information or positive-region.")] = "information",
    output: Annotated[Path | None, Option(metavar="FILE", help="Write the steps as the sheets of an .xlsx.")] = None,
    language: Annotated[str, Option(metavar="CODE", help="en for English, or zh for Chinese.")] = "en",
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
) -> None:
    """Work a small table step by step: equivalence classes, approximations, discernibility matrix and reducts."""

    from roughcut.analysis.explanation import Explaining, explain_table
    from roughcut.cli.flags import running_flags
    from roughcut.cli.input import open_input
    from roughcut.cli.methods import check_has_cuts, make_discretizer, settings
    from roughcut.cli.terminal import say, show, working
    from roughcut.files import check_output, write_workbook
    from roughcut.files.parts import find_parts
    from roughcut.report.document import Paragraph
    from roughcut.report.explanation import Working
    from roughcut.words import Wording

    words, options = Wording(language.lower(), running_flags()), settings(tuning)
    name = (discretizer or ("quantile" if no_target else "adaptive")).lower()
    check_has_cuts(name, options)
    options = ({"candidates": "all"} if name == "adaptive" else {}) | options
    cutter = None if name == "none" and not options else make_discretizer(name, options)
    method = Explaining(cutter, preserve=preserve.lower(), supervised=not no_target, chosen_cuts=bool(discretizer))
    parts = find_parts(file)
    if output:
        check_output(output, [part.path for part in parts], (".xlsx",))
    with working():
        source = open_input(parts, method, roles, reading, no_target=no_target)
        found = explain_table(source.table, source.method, source.table.row_names())
        if output:
            write_workbook(Working(found, words, source.target, whole=True).sheets(), output)
    if json:
        source.show_json(found)
        return
    source.show([])
    for number, (title, blocks) in enumerate(Working(found, words, source.target, whole=False).sections().items(), 1):
        show([Paragraph(f"{number}. {title}", style="lead"), *blocks])
        if isinstance(blocks[-1], Paragraph):
            say()
    if output:
        say(words("worked.wrote", path=output))
