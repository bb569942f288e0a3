"""Everything that a report says, found once and kept as plain data."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Unpack

import numpy as np

from roughcut.analysis import comparison, frequency, permutation, weighting
from roughcut.analysis.classifiers import CLASSIFIERS
from roughcut.analysis.evaluation import Evaluation
from roughcut.analysis.export import to_json
from roughcut.analysis.folds import Score
from roughcut.analysis.inspection import ColumnFacts, describe_columns, name_rows
from roughcut.analysis.kept_weights import KeptWeights, kept_weights
from roughcut.analysis.methods import SHARED_OPTIONS, TableOptions, changed_options, label_of, read_study
from roughcut.analysis.splits import is_splitter
from roughcut.analysis.study import Study
from roughcut.analysis.summary import ReductionSummary, reduce_and_summarize
from roughcut.discretization.method import Discretizer
from roughcut.discretization.predictive import predictive_cuts
from roughcut.errors import RoughcutError, check_choice, check_count
from roughcut.reduction.method import Reducer
from roughcut.reduction.predictive import Predictive
from roughcut.reduction.result import Reduction
from roughcut.registry import as_method, entry_of
from roughcut.report.approximations import Approximations, describe_approximations
from roughcut.report.coded import CodedTable, coded_table
from roughcut.report.histograms import Histogram, histogram_of
from roughcut.rules.base import Rules
from roughcut.rules.coding import Coding
from roughcut.rules.method import ClassRules, NumberRules
from roughcut.table.containers import source_of
from roughcut.table.decision import DecisionKind
from roughcut.table.identifiers import without_restatements
from roughcut.table.method import as_seed
from roughcut.table.table import Table
from roughcut.words import Note

MOST_HISTOGRAMS = 30

# A step that repeats the method takes fewer rows of a wide table, down to a size that still tells something.
CELLS_A_ROW, FEWEST_ROWS = 200, 300


@dataclass(frozen=True)
class Effort:
    """`max_rows` is the most rows that a resampling step takes: None for each step's own limit, and 0 for all."""

    folds: Any = 5
    permutations: int = 99
    resamples: int = 20
    classifier: Any = "forest"
    max_rows: int | None = None

    def __post_init__(self) -> None:
        if not is_splitter(self.folds):
            check_count("folds", self.folds, least=2)
        check_count("permutations", self.permutations, least=1)
        check_count("resamples", self.resamples, least=1)
        if isinstance(self.classifier, str):
            check_choice("classifier", self.classifier, [*CLASSIFIERS, "linear"])
        if self.max_rows:
            check_count("max_rows", self.max_rows, least=10)

    def rows(self, table: Table, usual: int) -> int | None:
        if self.max_rows is not None:
            return self.max_rows or None
        return max(FEWEST_ROWS, min(usual, usual * CELLS_A_ROW // max(len(table.usable), 1)))


@dataclass(frozen=True)
class Provenance:
    """Where a table came from, and the `command` that makes its report again.

    `row_numbers` names each row of the input. `ignored` gives the columns that were left out before encoding.
    `flags` are the options that the report names as flags, if it is made by a command.
    """

    name: str | None
    command: str
    row_numbers: np.ndarray
    notes: tuple[Note, ...] = ()
    ignored: Mapping[str, Note] = field(default_factory=dict)
    flags: Collection[str] | None = None


@dataclass(frozen=True)
class Findings:
    """`kept` sums up the reduction, and `undecided` numbers the rows without a decision. A number has no `classes`.

    `method` and `discretizer` are names in the registry, or "predictive" for its cuts, and `label` is the method's name
    in the `comparison`. The histograms, the coded table and the approximations are on the cuts of `coding`. `weights`
    are of all columns, and `test` is of the rules on the user's own test rows.
    """

    provenance: Provenance
    target: str | None
    rows: int
    undecided: tuple[int, ...]
    classes: tuple[str, ...]
    columns: tuple[ColumnFacts, ...]
    method: str
    discretizer: str | None
    label: str
    settings: dict[str, object]
    kept: ReductionSummary
    coding: Coding
    histograms: dict[str, Histogram]
    coded: CodedTable
    kept_weights: KeptWeights
    weights: weighting.Weights
    approximations: Approximations | None
    rules: Rules
    comparison: comparison.Comparison
    chance: permutation.PermutationTest
    frequency: frequency.SelectionFrequency
    test: Evaluation | None = None

    @property
    def score(self) -> Score:
        """The comparison's line for the kept columns."""
        return self.comparison[self.label]

    @property
    def rule_score(self) -> Score:
        """The comparison's line for the rules."""
        return next(line for line in self.comparison.scores if line.kind == "rules")

    @property
    def reduction(self) -> dict[str, Any]:
        """What `roughcut reduce --json` prints about the result, but for its `score`: the `comparison` has that."""
        return json.loads(to_json(self.kept))

    def __repr__(self) -> str:
        return f"<Findings on {self.rows:,} rows: kept {', '.join(self.kept.selected) or 'no column'}>"


def analyze(
    X: Any,
    y: Any,
    method: str | Reducer | None = None,
    *,
    discretizer: str | Discretizer | None = "auto",
    induction: str = "auto",
    max_rules: int | None = None,
    min_support: float | None = None,
    groups: Any = None,
    time: Any = None,
    name: str | None = None,
    random_state: int | None = 0,
    folds: Any = 5,
    permutations: int = 99,
    resamples: int = 20,
    classifier: Any = "forest",
    max_rows: int | None = None,
    **options: Unpack[TableOptions],
) -> Findings:
    """Reduce a table, weigh its columns, find its rules, cross-validate all that, and test it against chance.

    Parameters
    ----------
    method
        A reducer, by name or as an instance. None is "predictive". It is "mibark" for classes in under 30 rows, or if
        a discretizer or LEM2 is asked for.
    discretizer, induction, max_rules, min_support
        As for `RuleClassifier`. The rules use the kept columns, and are short after the predictive reducer.
    groups, time
        As for `compare`.
    name
        What the report calls the table.
    folds, permutations, resamples, classifier
        As for `compare`, `permutation_test` and `selection_frequency`.
    max_rows
        The most rows that a resampling step takes: None for each step's own limit, and 0 for all.
    **options
        `nominal`, `ordinal`, `keep`, `ignore`, `task` and `n_jobs`, as for estimators.

    Examples
    --------
    >>> X = [[row % 2, row % 3] for row in range(60)]
    >>> analyze(X, [row % 3 for row in range(60)], permutations=19, resamples=5, classifier="tree")
    <Findings on 60 rows: kept x1>
    """
    folds = list(folds) if isinstance(folds, Iterator) else folds  # Three steps go through them.
    effort, seed = Effort(folds, permutations, resamples, classifier, max_rows), as_seed(random_state)
    inducing: dict[str, Any] = {"max_rules": max_rules, "min_support": min_support}
    lossless = discretizer != "auto" or induction not in ("auto", "short")
    reducer = as_method("mibark" if method is None and lossless else method)
    if reducer in (None, "predictive") or DecisionKind.NUMBER in getattr(reducer, "takes", ()):
        study, reducer = read_study(reducer, X, y, groups, time, **options, random_state=seed)
    else:
        reader = ClassRules(reducer, discretizer, **options, random_state=seed)
        study = Study.read(reader, X, y, groups, time)
    short = induction == "auto" and (isinstance(reducer, Predictive) or any(inducing.values()))
    rules: ClassRules | NumberRules = ClassRules(
        reducer, discretizer, induction="short" if short else induction, **inducing, **options, random_state=seed
    )
    table = study.table
    if table.decision.kind == DecisionKind.NUMBER and not lossless:
        rules = NumberRules(reducer=reducer, **inducing, **options, random_state=seed)
    rules.check_decision(table.decision)
    if table.schema.given_names is not None:
        kept = [column for own in (rules, rules.find_reducer()) if own for column in own.kept(table.schema)]
        study = replace(study, table=without_restatements(table, kept))
    chosen = {"method": method, "discretizer": discretizer, "induction": induction, **inducing, **options}
    chosen |= {"groups": groups, "time": time, **changed_options(effort), "name": name}
    command = f"analyze(X, y, {_arguments(chosen)}random_state={seed})"
    return findings_of(study, rules, effort, Provenance(name, command, np.arange(source_of(X).shape[0]) + 1))


def findings_of(
    study: Study,
    method: ClassRules | NumberRules,
    effort: Effort,
    provenance: Provenance,
    test: Callable[[Rules], Evaluation | None] = lambda _: None,
) -> Findings:
    """`analyze` on an encoded table. `test` scores the rules on the user's own test rows."""
    table, seed = study.table, method.random_state
    method = method.settled(table)
    if (reducer := method.find_reducer()) is None:
        raise RoughcutError("A report is about the columns that a reducer keeps. Name one, such as predictive.")
    reduction, kept = reduce_and_summarize(table, reducer, provenance.row_numbers, scored=False)
    rules = method.induce(table, reduction)
    tested = test(rules)  # Before the long steps, since the test file may be refused.
    coding, cutting = _coding(table, method, reduction, rules)
    names, numeric = name_rows(table, provenance.row_numbers), table.decision.kind == DecisionKind.NUMBER
    # The table is encoded already, and has the roles of the columns in it.
    repeated, name = replace(reducer, nominal=None, ignore=None, n_jobs=1), entry_of(reducer).name
    others = comparison.default_methods(table)
    rivals = [own for own in others if isinstance(own, Reducer) and entry_of(own).name != name]
    compared = [repeated, *rivals, replace(method, reducer=repeated, n_jobs=1)]
    judged_rows, shuffled_rows, resampled_rows = (
        effort.rows(table, step.MAX_ROWS) for step in (comparison, permutation, frequency)
    )
    splitter = effort.folds if is_splitter(effort.folds) else None
    ignored = (ColumnFacts(own, set_aside=why) for own, why in provenance.ignored.items())
    return Findings(
        provenance=provenance,
        target=table.decision.name,
        rows=table.rows,
        undecided=tuple(np.delete(provenance.row_numbers, table.input_rows).tolist()),
        classes=() if numeric else tuple(table.decision.class_names),
        columns=(*describe_columns(table), *ignored),
        method=name,
        discretizer=cutting,
        label=label_of(reducer),
        settings=_settings(method, reducer, effort),
        kept=kept,
        coding=coding,
        histograms={
            table.schema.name(column): histogram_of(table, column, coding if cutting else None)
            for column in reduction.selected[:MOST_HISTOGRAMS]
        },
        coded=coded_table(table, coding, reduction.selected, names),
        kept_weights=kept_weights(table, reduction, seed),
        weights=weighting.weights_of(table, "auto", weighting.MAX_ROWS, seed),
        approximations=None if numeric else describe_approximations(table, coding, names),
        rules=rules,
        comparison=comparison.comparison_of(study, compared, effort.classifier, effort.folds, 1, judged_rows, seed),
        chance=permutation.permutation_test_of(study, repeated, effort.permutations, shuffled_rows, seed, splitter),
        frequency=frequency.selection_frequency_of(
            study, repeated, effort.resamples, 0.5, resampled_rows, seed, splitter
        ),
        test=tested,
    )


def _coding(
    table: Table, method: ClassRules | NumberRules, reduction: Reduction, rules: Rules
) -> tuple[Coding, str | None]:
    """The cuts of the kept columns, and the name of what made them."""
    reducer, cuts = method.find_reducer(), reduction.discretization
    if isinstance(method, ClassRules) and not isinstance(reducer, Predictive) and (rules.induction == "lem2" or cuts):
        discretizer = method.find_discretizer()
        coding = rules.coding if rules.induction == "lem2" else Coding.of(table, reduction.selected, cuts)
        return coding, entry_of(discretizer).name if discretizer else None
    cuts = cuts or predictive_cuts(table, reduction.selected, random_state=method.random_state, each=True)
    return Coding.of(table, reduction.selected, cuts), "predictive"


def _arguments(chosen: Mapping[str, Any]) -> str:
    """Those that were given, as they would be typed. A value for each row goes by the option's name."""
    given = {key: value for key, value in chosen.items() if value is not None and repr(value) != "'auto'"}
    rows = {key for key in ("groups", "time") if not isinstance(given.get(key), str | bool)}
    rows |= {"folds"} if isinstance(given.get("folds"), list | tuple) else set()
    return "".join(f"{key}={key if key in rows else repr(value)}, " for key, value in given.items() if key != "n_jobs")


def _settings(method: ClassRules | NumberRules, reducer: Reducer, effort: Effort) -> dict[str, object]:
    """The options that bear on the result and have a value."""
    options = _options(reducer)
    if isinstance(method, ClassRules) and (method.induction == "lem2" or "discretizer" in options):
        discretizer = method.find_discretizer()
        options["discretizer"] = entry_of(discretizer).name if discretizer else "none"
        if discretizer:
            options |= {f"discretizer__{name}": value for name, value in _options(discretizer).items()}
    rules = {name: value for name, value in _options(method).items() if name not in ("reducer", "discretizer")}
    options |= {"induction": "short"} | {name: value for name, value in rules.items() if value != "auto"}
    pairs = {"folds": len(effort.folds)} if isinstance(effort.folds, list | tuple) else {}
    return options | _options(effort) | pairs | {"random_state": method.random_state}


def _options(owner: Reducer | Discretizer | ClassRules | NumberRules | Effort) -> dict[str, object]:
    """Those that every method has are left out: the section on the data shows the columns' roles."""
    values = {option.name: getattr(owner, option.name) for option in fields(owner) if option.name not in SHARED_OPTIONS}
    return {name: value for name, value in values.items() if value is not None}
