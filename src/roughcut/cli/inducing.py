"""From options on the command line to a method of rules, for `rules` and `report`."""

from __future__ import annotations

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast
from zipfile import BadZipFile

from roughcut.analysis.evaluating_files import evaluate_file
from roughcut.analysis.evaluation import Evaluation
from roughcut.analysis.study import with_subjects
from roughcut.cli.input import Input, open_input
from roughcut.cli.methods import configure, make_reducer, option_names, reducer_options, settings, share_or_word
from roughcut.cli.options import Grouping, Inducing, Reading, Reducing, RoleOptions, Testing, Tuning
from roughcut.cli.results import model_of
from roughcut.errors import RoughcutError, check_choice
from roughcut.files.parts import Part
from roughcut.reduction.default import default_reducer
from roughcut.reduction.method import CrispReducer
from roughcut.reduction.predictive import Predictive
from roughcut.registry import REDUCERS
from roughcut.rules.base import Rules
from roughcut.rules.method import INDUCTIONS, ClassRules, NumberRules
from roughcut.table.decision import DecisionKind
from roughcut.table.method import Method

RULE_OPTIONS = ("induction", "max_rules", "min_support")
SAME_ROWS = "The test rows are the ones that the rules came from. Give another file or sheet."


def make_rules(
    reducing: Reducing, inducing: Inducing, tuning: Tuning, *, reduced: bool, rows: int | None = None
) -> ClassRules:
    """Short rules choose their own columns, unless a reducer is asked for or they must be `reduced`.

    A crisp reducer cuts the columns for LEM2. After any other, or none, the discretizer is the rules' own.
    """
    options = settings(tuning)
    own = {name: options.pop(name) for name in RULE_OPTIONS if name in options} | _given(inducing)
    induction = own.setdefault("induction", "auto")
    check_choice("induction", induction, ["auto", *INDUCTIONS])
    if reducing.method:
        name = reducing.method.lower()
    elif induction == "auto" or induction == "short":
        name = default_reducer(rows if own == {"induction": "auto"} else None, {*reducer_options(reducing), *options})
    else:
        name = induction if induction in REDUCERS else "mibark"
    check_choice("--method", name, [*REDUCERS, "none"])
    if induction == "auto" and (name == "predictive" or len(own) > 1) and name not in INDUCTIONS:
        own["induction"] = "short"
    ordering = {key: value for key, value in reducer_options(reducing).items() if key in ("prefer", "consistency")}
    if not reduced and replace(reducing, prefer=None, consistency=None) == Reducing() and name != "mibark":
        own |= {"induction": "dominance"} if name == "dominance" and induction == "auto" else {}
        return configure(ClassRules(**own), ordering | options, "The method")
    own |= {"consistency": reducing.consistency} if name == "dominance" and induction in ("auto", name) else {}
    if name != "none" and issubclass(REDUCERS[name].method, CrispReducer):
        method, passed = ClassRules(**own), options.keys() - {"boundary"}
    else:
        method = ClassRules(None, (reducing.discretizer or "auto").lower(), **own)
        passed = options.keys() & set(option_names(REDUCERS[name].method()) if name != "none" else ())
        reducing, tuning = replace(reducing, discretizer=None), replace(tuning, cuts=None)
    if name != "none":
        texts = [text for text in tuning.set or () if settings(Tuning([text])).keys() <= passed]
        method.reducer = make_reducer(replace(reducing, method=name), replace(tuning, set=texts))
    elif reducer_options(reducing):
        raise RoughcutError("--method none keeps every column, so it takes no option of a reducer. Leave those out.")
    rest = {key: value for key, value in options.items() if key not in passed or key in ("n_jobs", "random_state")}
    if method.discretizer == "auto" and rest.keys() - set(option_names(method)):
        method.discretizer = "adaptive"  # It takes the options that rules do not have.
    return configure(method, rest, "The method")


def open_for_rules(
    parts: list[Part],
    reducing: Reducing,
    inducing: Inducing,
    tuning: Tuning,
    roles: RoleOptions,
    reading: Reading,
    grouping: Grouping,
    *,
    report: bool = False,
) -> Input[Any]:
    """The reducer reads the file, as it does for `reduce`, so that both commands keep the same columns.

    Repeated subjects are grouped wherever rows are held out: for short rules, and for any `report`.
    """
    method, small = (make_rules(reducing, inducing, tuning, reduced=report, rows=rows) for rows in (None, 0))
    reader, fallback = _reader(method), _reader(small)
    held_out = report or method.induction in ("short", "dominance")
    source = open_input(
        parts,
        reader,
        roles,
        reading,
        grouping=grouping if held_out or grouping.group else None,
        if_few_rows=None if type(fallback) is type(reader) else fallback,
    )
    if type(source.method) is not type(reader):
        method, held_out = small, report
    table, used = source.table, cast(Any, source.method)
    if held_out and not grouping.group:
        table = with_subjects(table, used)
    if isinstance(used, ClassRules):
        return replace(source, table=table)
    if table.decision.kind == DecisionKind.NUMBER and method.induction == "auto":
        method = replace(method, induction="short")
    method = replace(method, **_shared(used)) if method.reducer in ("auto", None) else replace(method, reducer=used)
    if table.decision.kind == DecisionKind.NUMBER and method.induction == "short":
        reducer = None if method.reducer == "auto" else method.reducer
        options = {"max_rules": method.max_rules, "min_support": method.min_support, **_shared(method)}
        return replace(source, table=table, method=NumberRules(reducer=reducer, **options))
    method.check_decision(table.decision)
    return replace(source, table=table, method=method)


def beside_test_sheet(file: str, reading: Reading, testing: Testing) -> Reading:
    """How to read the rows that are not for testing. Of a workbook with two sheets, theirs needs no naming."""
    if testing == Testing() or not Path(file).exists() or Path(testing.test or file).resolve() != Path(file).resolve():
        return reading
    if testing.test_sheet is None:
        raise RoughcutError(SAME_ROWS)
    from fastexcel import FastExcelError

    from roughcut.files.formats.excel import Workbook

    try:
        book = Workbook(Path(file).read_bytes())
    except (OSError, BadZipFile, FastExcelError):
        raise RoughcutError(f"{Path(file).name!r} is no workbook, so it has no test sheet. Use --test FILE.") from None
    others = set(book.reader.sheet_names) - {book.choose(testing.test_sheet, [])}
    if not others or (reading.sheet and book.choose(reading.sheet, []) not in others):
        raise RoughcutError(SAME_ROWS)
    return replace(reading, sheet=others.pop()) if len(others) == 1 else reading


def try_on_test_rows(source: Input[Any], rules: Rules, parts: list[Part], testing: Testing) -> Evaluation | None:
    """The test rows are read with the same options as the others. Without `parts`, they are in the same workbook."""
    if testing.test is None and testing.test_sheet is None:
        return None
    columns = source.columns_of(rules.schema.names(rules.coding.columns.tolist()))
    options = replace(source.options, sheet=testing.test_sheet, target=None)
    found = evaluate_file(model_of(source, rules, columns), parts or source.parts, options)
    assert isinstance(found, Evaluation)
    return found


def _given(inducing: Inducing) -> dict[str, Any]:
    support = inducing.min_support and share_or_word(inducing.min_support)
    if isinstance(support, float) and support >= 1 and support.is_integer():
        support = int(support)
    given = (inducing.induction and inducing.induction.lower(), inducing.max_rules, support)
    return {name: value for name, value in zip(RULE_OPTIONS, given, strict=True) if value is not None}


def _reader(method: ClassRules) -> Method:
    """Short rules without a reducer are read as the predictive one reads, since it takes a number too."""
    if method.reducer not in ("auto", None):
        return method.find_reducer() or method
    return Predictive(**_shared(method)) if method.induction == "short" else method


def _shared(method: Method) -> dict[str, Any]:
    return {option.name: getattr(method, option.name) for option in fields(Method)}
