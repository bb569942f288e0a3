"""`roughcut report --no-target`."""

from pathlib import Path

from roughcut.cli.input import open_input
from roughcut.cli.methods import make_reducer
from roughcut.cli.options import Reading, Reducing, RoleOptions, Tuning
from roughcut.cli.terminal import working
from roughcut.files.parts import Part
from roughcut.reduction.unsupervised import MaybeSupervised
from roughcut.report.findings import Provenance
from roughcut.report.output import write_document
from roughcut.report.undecided import undecided_document, undecided_findings, undecided_summary
from roughcut.words import Wording


def report_undecided(
    parts: list[Part],
    name: str | None,
    outputs: list[Path],
    command: str,
    words: Wording,
    roles: RoleOptions,
    reducing: Reducing,
    tuning: Tuning,
    reading: Reading,
) -> None:
    """`name` is what the report calls the table, and `command` what makes the report again."""
    method = make_reducer(reducing, tuning, no_target=True)
    assert isinstance(method, MaybeSupervised)
    with working():
        source = open_input(parts, method, roles, reading, no_target=True)
        read = source.file
        provenance = Provenance(name, command, read.row_numbers, tuple(read.notes), read.ignored, words.flags)
        found = undecided_findings(source.table, source.method, provenance)
        document = undecided_document(found, words)
        for path in outputs:
            write_document(document, words, path)
    source.show([undecided_summary(found, words)], *(source.words("wrote.report", path=path) for path in outputs))
