"""`roughcut inspect`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from roughcut.cli.options import File, Json, NoTarget, Reading, RoleOptions
from roughcut.errors import spell_options
from roughcut.report.document import Block, Grid, Paragraph
from roughcut.words import Wording

if TYPE_CHECKING:
    from roughcut.analysis.inspection import Inspection

MOST_COLUMNS = 100
MOST_GROUPS = 10
MOST_ROWS = 12


def inspect(
    file: File, *, roles: RoleOptions, no_target: NoTarget = False, json: Json = False, reading: Reading
) -> None:
    """Show how a file was understood, and its duplicates, conflicts and approximations."""
    from roughcut.analysis.inspection import AnyTarget, WithoutTarget, inspect_table, name_rows
    from roughcut.cli.input import open_input
    from roughcut.cli.terminal import working
    from roughcut.files.parts import find_parts

    with working():
        source = open_input(
            find_parts(file), WithoutTarget() if no_target else AnyTarget(), roles, reading, no_target=no_target
        )
        found = inspect_table(source.table, source.file.row_numbers)
    found = replace(
        found, target_problem=found.target_problem and spell_options(found.target_problem, source.words.flags)
    )
    if json:
        source.show_json(found)
    else:
        table, numbers = source.table, source.file.row_numbers
        named = table.row_info.name_column is not None
        names = dict(zip(numbers[table.input_rows].tolist(), name_rows(table, numbers), strict=True)) if named else {}
        source.show(_account(source.words, found, names))


def _account(words: Wording, found: "Inspection", names: dict[int, str]) -> Iterator[Block]:
    """`names` has what an identifier calls the rows, by their numbers."""

    def named(numbers: list[int]) -> tuple[str | int, ...]:
        return tuple(names.get(number, number) for number in numbers)

    def listed(numbers: list[int]) -> str:
        count = words.count("row", len(numbers))
        return words("join.pair", name=count, value=named(numbers)) if 0 < len(numbers) <= MOST_ROWS else count

    forms = {"column": "text", "kind": "text", "distinct": "count", "missing": "count", "set_aside": "text"}
    columns = [
        [own.name, own.kind, own.distinct, own.missing, own.set_aside and words.note(own.set_aside)]
        for own in found.attributes[:MOST_COLUMNS]
    ]
    yield Grid("columns", forms, columns, len(found.attributes))
    forms = {"class": "text", "rows": "count", "lower_rows": "text", "upper_rows": "text"}
    classes = [[own.name, own.rows, listed(own.lower), listed(own.upper)] for own in found.classes or ()]
    yield Grid("approximations", forms, classes)
    listings = {"undecided.duplicates": found.duplicates}
    if found.dependency is not None:
        yield Paragraph(found.target_problem, words("inspection.dependency", share=found.dependency))
        listings = {"inspection.duplicates": found.duplicates, "inspection.conflicts": found.conflicts}
    for key, groups in listings.items():
        sizes = {"rows": words.count("row", sum(map(len, groups))), "groups": words.count("group", len(groups))}
        yield Paragraph(
            words(key, found=words("inspection.some" if groups else "inspection.none", **sizes)),
            *("  " + words("inspection.group", rows=named(group)) for group in groups[:MOST_GROUPS]),
            "  " + words("terminal.more", n=len(groups) - MOST_GROUPS) if groups[MOST_GROUPS:] else None,
        )
