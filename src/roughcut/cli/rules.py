"""`roughcut rules`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from roughcut.cli.options import File, Grouping, Inducing, Json, Reading, Reducing, RoleOptions, Save, Testing, Tuning
from roughcut.report.document import Block, Paragraph
from roughcut.words import Wording

if TYPE_CHECKING:
    import polars as pl

    from roughcut.analysis.evaluation import Evaluation
    from roughcut.rules.base import Rules

Every = Annotated[bool, Option("--all", help="Show every rule of LEM2's, also those that rest on a row or two.")]
Output = Annotated[Path | None, Option(metavar="FILE", help="Write every rule: .csv, .tsv, .xlsx, .parquet or .arff.")]

FOLDS, SCORED_ROWS = 5, 20_000


def rules(
    file: File,
    *,
    roles: RoleOptions,
    inducing: Inducing,
    reducing: Reducing,
    grouping: Grouping,
    testing: Testing,
    every: Every = False,
    output: Output = None,
    save: Save = None,
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
) -> None:
    """Find a short list of if-then rules that predicts the target. --induction lem2 explains every row instead."""
    from roughcut.analysis.folds import held_out_rules
    from roughcut.analysis.study import Study
    from roughcut.cli.inducing import beside_test_sheet, open_for_rules, try_on_test_rows
    from roughcut.cli.results import check_outputs, save_model
    from roughcut.cli.terminal import working
    from roughcut.files import write_table
    from roughcut.files.parts import find_parts
    from roughcut.reduction.default import FEWEST_TO_HOLD_OUT
    from roughcut.report import rule_account

    parts, test_parts = find_parts(file), find_parts(testing.test) if testing.test else []
    check_outputs(parts + test_parts, output, save)
    with working():
        source = open_for_rules(
            parts, reducing, inducing, tuning, roles, beside_test_sheet(file, reading, testing), grouping
        )
        method, table = source.method, source.table
        result = method.induce(table)
        tested, score = try_on_test_rows(source, result, test_parts, testing), None
        if predicts := result.induction != "lem2" and result.learned.get("consistency") is None:
            score = held_out_rules(Study.of(table), method, FOLDS, SCORED_ROWS, method.random_state)
        if output:
            write_table(_rules_frame(result), output)
        if save:
            save_model(source, result, source.columns_of(result.schema.names(result.coding.columns.tolist())), save)
    if json:
        about = {"question": "predict" if predicts else "describe", "induction": result.induction}
        found = {"selected": result.schema.names(result.learned["selected"]), "rules": list(map(_plain, result))}
        source.show_json(about, found, {"score": score, "test": tested})
        return
    words, shown = source.words, list(result) if every else result.shown()
    if predicts and result.induction == "dominance":
        other = words("dominance.certain", command="--consistency 1")
    elif result.induction == "dominance":
        other = None
    elif predicts:
        other = None if result.classes is None else words("question.every_row", command="--induction lem2")
    elif table.rows < FEWEST_TO_HOLD_OUT:
        other = words("question.few_rows")
    else:
        other = words("question.short_rules", command="--induction short")
    source.show(
        [
            *rule_account.rules(result, rule_account.statements(result, shown, words), words),
            Paragraph(words("terminal.folded", n=len(result) - len(shown)) if len(shown) < len(result) else None),
            Paragraph(*rule_account.held_out(score, result, words) if score else ()),
            *_test_account(tested, words),
        ],
        other,
        rules=output,
        model=save,
    )


def _test_account(tested: "Evaluation | None", words: Wording) -> Iterator[Block]:
    from roughcut.report.scores import evaluation

    if tested:
        yield Paragraph(" ")
        yield from evaluation(tested, words)


def _plain(rule: Any) -> dict[str, Any]:
    """A rule as JSON takes it."""
    from roughcut.applying.frames import plain_class
    from roughcut.rules.rule import NumberRule
    from roughcut.table.values import text_of

    fields = dict(vars(rule))
    if not isinstance(rule, NumberRule):
        fields |= {
            name: plain_class(own) for name in ("decision", "subject", "risk") if (own := fields.get(name)) is not None
        }
    if "shares" in fields:
        fields["shares"] = {text_of(name): share for name, share in rule.shares.items()}
    return fields


def _rules_frame(result: "Rules") -> "pl.DataFrame":
    import polars as pl

    from roughcut.applying.frames import class_names
    from roughcut.files.cells import frame_of
    from roughcut.rules.rule import ShortRule
    from roughcut.table.values import text_of

    listed = list(result)

    def figures(*names: str) -> dict[str, list[Any]]:
        return {name: [getattr(rule, name) for rule in listed] for name in names}

    otherwise = "" if result.induction == "lem2" else "otherwise"
    columns: dict[str, Any] = {
        "rule": [rule.number for rule in listed],
        "if": [" and ".join(map(str, rule.conditions)) or otherwise for rule in listed],
    }
    if result.classes is None:
        columns |= {"then": [rule.decision for rule in listed], **figures("rows", "spread")}
    else:
        codes = {name: code for code, name in enumerate(result.classes.tolist())}
        if result.induction == "dominance":
            columns["bound"] = [{">=": "at least", "<=": "at most"}.get(vars(rule)["relation"]) for rule in listed]
        columns["then"] = class_names(result).gather([codes[rule.decision] for rule in listed])
        columns["kind"] = ["certain" if rule.certain else "possible" for rule in listed]
        columns |= figures("support", "confidence", "coverage")
        if isinstance(listed[0], ShortRule):
            columns |= figures("rows", "lift")
            columns["lift of"] = [text_of(rule.subject) for rule in listed]
            columns["risk of"] = [None if rule.risk is None else text_of(rule.risk) for rule in listed]
            columns |= {f"share of {text_of(name)}": [rule.shares[name] for rule in listed] for name in codes}
    return frame_of({name: pl.Series(values) for name, values in columns.items()})
