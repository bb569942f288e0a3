"""`roughcut report`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from roughcut.cli.compare import Classifier, Folds
from roughcut.cli.flags import running_flags
from roughcut.cli.options import (
    File,
    Grouping,
    Inducing,
    NoTarget,
    Reading,
    Reducing,
    RoleOptions,
    Spreading,
    Testing,
    Time,
    Tuning,
)
from roughcut.errors import RoughcutError

Outputs = Annotated[list[Path], Option(metavar="FILE", help="A .html page, a .docx or an .xlsx. It can be repeated.")]
Language = Annotated[str, Option(metavar="CODE", help="en for English, or zh for Chinese.")]
Permutations = Annotated[int, Option(metavar="N", help="How often the decision is shuffled to test for chance.")]
Resamples = Annotated[int, Option(metavar="N", help="How often columns are chosen anew on half of the rows.")]
MaxRows = Annotated[int | None, Option(metavar="N", help="The most rows that resampling takes. 0 takes every row.")]


def report(
    file: File,
    *,
    output: Outputs,
    language: Language = "en",
    roles: RoleOptions,
    no_target: NoTarget = False,
    reducing: Reducing,
    inducing: Inducing,
    grouping: Grouping,
    time: Time = None,
    testing: Testing,
    classifier: Classifier = "forest",
    folds: Folds = 5,
    permutations: Permutations = 99,
    resamples: Resamples = 20,
    max_rows: MaxRows = None,
    tuning: Tuning,
    reading: Reading,
    spreading: Spreading,
) -> None:
    """Write a results section: kept columns, weights, rules, held-out scores and a test against chance."""
    from dataclasses import replace
    from functools import partial

    from roughcut.analysis.study import Study
    from roughcut.cli.inducing import beside_test_sheet, open_for_rules, try_on_test_rows
    from roughcut.cli.terminal import working
    from roughcut.files import check_output
    from roughcut.files.parts import find_parts
    from roughcut.report.findings import Effort, Provenance, findings_of
    from roughcut.report.output import SUFFIXES, write_report
    from roughcut.report.summary import better_rival, summary
    from roughcut.words import Wording

    words = Wording(language.lower(), running_flags())
    effort = Effort(folds, permutations, resamples, classifier.lower(), max_rows)
    parts, test_parts = find_parts(file), find_parts(testing.test) if testing.test else []
    for path in output:
        check_output(path, [part.path for part in parts + test_parts], SUFFIXES)
    # Folders are left out: the report is for other people, on other machines.
    name = Path(file).name
    typed = ["./" * (name.startswith("-") and file != "-") + name, *_option("output", [path.name for path in output])]
    typed += _option("language", words.language) + _changed(
        roles, reducing, inducing, grouping, effort, tuning, reading
    )
    typed += _option("time", [time] if time else []) + _changed(
        replace(testing, test=testing.test and Path(testing.test).name)
    )
    if no_target:
        from roughcut.cli.undecided import report_undecided

        if time or (unfit := _changed(inducing, grouping, testing)):
            raise RoughcutError(
                f"{'--time' if time else unfit[0]} is for predicting, and --no-target predicts nothing."
            )
        command = " ".join(["roughcut report", *map(_quoted, typed), "--no-target"])
        report_undecided(parts, None if file == "-" else name, output, command, words, roles, reducing, tuning, reading)
        return
    with working(), spreading.folds(tuning.n_jobs):
        reading = beside_test_sheet(file, reading, testing)
        source = open_for_rules(parts, reducing, inducing, tuning, roles, reading, grouping, report=True)
        study = Study.of(source.table, time)
        source = replace(source, table=study.table)
        provenance = Provenance(
            None if file == "-" else name,
            " ".join(["roughcut report", *map(_quoted, typed)]),
            source.file.row_numbers,
            source.notes,
            source.file.ignored,
            words.flags,
        )
        test = partial(try_on_test_rows, source, parts=test_parts, testing=testing)
        findings = replace(findings_of(study, source.method, effort, provenance, test), target=source.target)
        for path in output:
            write_report(findings, path, words.language)
    advice = None
    if rival := better_rival(findings):
        advice = source.words("terminal.rival", method=rival.name)
    elif findings.kept.no_better_than_chance and findings.kept.proved is None:
        advice = source.words("terminal.stop_chance", method="")
    source.show(summary(findings, words), advice, *(source.words("wrote.report", path=path) for path in output))


def _changed(*groups: object) -> list[str]:
    """The options that are not at their defaults, as they would be typed."""
    from roughcut.analysis.methods import changed_options

    typed = [(name, value) for group in groups for name, value in changed_options(group).items() if name != "n_jobs"]
    return [word for name, value in typed for word in _option(name, value)]


def _option(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    return [word for own in (value if isinstance(value, list) else [value]) for word in (flag, str(own))]


def _quoted(word: str) -> str:
    """Unlike `shlex.quote`, this leaves letters of any script bare and quotes a leading =, which zsh expands.

    A Windows prompt would take needless quotes for part of the name.
    """
    return word if re.fullmatch(r"(?!=)[\w.=,/-]+", word) else "'" + word.replace("'", "'\\''") + "'"
