"""Scores on held-out rows, with all discretizing, selecting and scaling done inside each fold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product, zip_longest
from math import ceil
from statistics import fmean, median, stdev
from time import thread_time
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from roughcut.analysis.export import NOT_IN_JSON
from roughcut.analysis.features import features
from roughcut.analysis.methods import Analysed, Choice, choose, label_of
from roughcut.analysis.resampling import graded, predicting_cells, run_tasks, training_rows
from roughcut.analysis.scores import (
    Difference,
    Performance,
    Predictions,
    accuracies,
    area_under_curve,
    chance_error,
    class_performance,
    corrected_difference,
    number_performance,
)
from roughcut.analysis.splits import Split, make_splits
from roughcut.analysis.study import Study
from roughcut.discretization.method import Discretizer
from roughcut.discretization.quantile import quartile_table
from roughcut.partitions.information import Indiscernibility
from roughcut.reduction.method import Reducer
from roughcut.registry import entry_of
from roughcut.rules.method import ClassRules, NumberRules
from roughcut.runtime.lazy import lazy
from roughcut.table.decision import Decision, DecisionKind
from roughcut.table.method import Method
from roughcut.table.table import Table

if TYPE_CHECKING:
    from roughcut.analysis.classifiers import Judge
    from roughcut.analysis.scoring import Scorer

LineKind = Literal["all", "reducer", "discretizer", "rules", "ranking", "guess"]


@dataclass(frozen=True, kw_only=True)
class Score(Performance):
    """One line of a comparison. `kind` is "all", "reducer", "discretizer", "rules" or "ranking".

    `score` is the one that verdicts rest on, and `fold_scores` has it for each fold in which it is defined.
    `versus_all` and `versus_guessing` hold it against that of all columns and of no column.

    `columns`, `cuts` and `rules` are means over the folds, and `seconds` is the median processor time to find them.
    `auc` is a mean over the folds, and the other scores are over all held-out rows. Each `_sd` is the standard
    deviation between folds. A ranking keeps, in each fold, as many columns as the reducer that it is `matched` with,
    or a quarter of them if that is None. `name` is the registry's name of the method or of that reducer.
    """

    method: str
    kind: LineKind
    columns: float
    cuts: float | None
    rules: float | None
    score: float
    fold_scores: tuple[float | None, ...]
    versus_all: Difference | None = None
    versus_guessing: Difference | None = None
    accuracy_sd: float | None = None
    balanced_accuracy_sd: float | None = None
    fold_accuracies: tuple[float, ...] = ()
    seconds: float
    matched: str | None = None
    name: str | None = field(default=None, metadata=NOT_IN_JSON)


@dataclass(frozen=True)
class _Trial:
    """What one method did in one fold."""

    predictions: Predictions
    columns: int = 0
    cuts: int | None = None
    rules: int | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class _Pick:
    """What one method chose in one fold."""

    fold: int
    choice: Choice
    seconds: float = 0.0

    @property
    def key(self) -> Hashable:
        """Equal for picks that show the judge the same values."""
        return self.fold, tuple(self.choice.columns.tolist()), id(self.choice.coding)

    def trial(self, predictions: Predictions) -> _Trial:
        return _Trial(predictions, len(self.choice.columns), self.choice.cuts, seconds=self.seconds)


@dataclass(frozen=True)
class CrossValidation:
    """The same `splits` of a table for every method. Without a `scorer`, the score is the AUC or R²."""

    table: Table
    splits: Sequence[Split]
    scorer: Scorer | None = None

    @property
    def numeric(self) -> bool:
        return self.table.decision.kind == DecisionKind.NUMBER

    @property
    def scoring(self) -> str:
        """Folds too small to hold two classes have no AUC."""
        if self.scorer:
            return self.scorer.name
        if self.numeric:
            return "r2"
        return "auc" if any(np.ptp(truth.codes) for truth in self._truths) else "balanced_accuracy"

    @property
    def test_to_train(self) -> float:
        return sum(len(split.test) for split in self.splits) / sum(len(split.train) for split in self.splits)

    @lazy
    def guessing(self) -> Score:
        """What no column gives: each fold's shares of the classes, or the mean number, whose R² is 0."""
        if self.numeric:
            guesses = [Predictions(np.full(len(split.test), self._pooled.values.mean())) for split in self.splits]
        elif self.scoring == "balanced_accuracy":  # Leaving a row out would tip the majority against that very row.
            guesses = [_guess(self._pooled, len(split.test)) for split in self.splits]
        else:
            guesses = [_guess(self.table.decision.take(split.train), len(split.test)) for split in self.splits]
        return self._score(list(map(_Trial, guesses)), method="guessing", kind="guess")

    def compare(self, methods: Sequence[Method], judge: Judge, threads: int) -> tuple[Score, ...]:
        """All columns, each method, and then the rankings."""
        picks = self._picks([method for method in methods if isinstance(method, Analysed)], threads)
        judged = self._judged([pick for own in picks.values() for pick in own], judge, threads)
        scores = []
        for method in (None, *methods):
            if isinstance(method, ClassRules | NumberRules):
                scores.append(self.of_rules(method, threads, picks.get((method.find_reducer(), False), ())))
                continue
            for ranking in (False, True):
                if own := picks.get((method, ranking)):
                    scores.append(self._line(method, ranking, [pick.trial(judged[pick.key]) for pick in own]))
        scores[1:] = [replace(own, versus_all=difference(own, scores[0], self.test_to_train)) for own in scores[1:]]
        return tuple(sorted(scores, key=lambda score: score.kind == "ranking"))

    def of_rules(self, method: Method, threads: int, reduced: Sequence[_Pick] = ()) -> Score:
        """Rules need no model to judge them. Their reducer may have `reduced` each fold already."""
        calls = [(self.table, split, self._settled(method), pick) for split, pick in zip_longest(self.splits, reduced)]
        trials = run_tasks("Cross-validating the rules", _try_rules, calls, threads, predicting_cells(self.table))
        return self._line(method, False, trials)

    def _picks(self, methods: Sequence[Analysed], threads: int) -> dict[tuple[Method | None, bool], list[_Pick]]:
        """Each fold's pick, by the method and by whether it is that of the method's ranking. None takes all columns.

        Each reducer is matched by a ranking. If there is none, a ranking goes with all columns.
        """
        ranked: list[Method | None] = [method for method in methods if isinstance(method, Reducer)]
        jobs = list(product(dict.fromkeys([None, *methods]), range(len(self.splits))))
        calls = [(self.table, self.splits[fold], fold, method, method in (ranked or [None])) for method, fold in jobs]
        made = run_tasks("Choosing in each fold", _pick, calls, threads, predicting_cells(self.table))
        picks = defaultdict(list)
        for (method, _), own in zip(jobs, made, strict=True):
            for ranking, pick in enumerate(own):
                picks[method, bool(ranking)].append(pick)
        return picks

    def _judged(self, picks: Sequence[_Pick], judge: Judge, threads: int) -> dict[Hashable, Predictions]:
        """By their `key`, since methods often agree. The widest go first, so that the threads end together."""
        distinct = {pick.key: pick for pick in sorted(picks, key=lambda pick: -len(pick.choice.columns))}
        calls = [(self.table, self.splits[pick.fold], pick.choice, judge) for pick in distinct.values()]
        predictions = run_tasks("Cross-validating", _predict, calls, threads, predicting_cells(self.table))
        return dict(zip(distinct, predictions, strict=True))

    @lazy
    def _truths(self) -> list[Decision]:
        return [self.table.decision.take(split.test) for split in self.splits]

    @lazy
    def _pooled(self) -> Decision:
        return self.table.decision.take(np.concatenate([split.test for split in self.splits]))

    @lazy
    def _chance_error(self) -> float:
        """Groups count as single rows if each has one decision."""
        if self.scoring != "auc":
            return 0.0
        tested = np.unique(np.concatenate([split.test for split in self.splits]))
        y, groups = self.table.y[tested], self.table.row_info.groups
        if groups is not None and len(pairs := np.unique(np.c_[groups[tested], y], axis=0)) == len({*groups[tested]}):
            y = pairs[:, 1]
        return chance_error(np.bincount(y))

    def _settled(self, method: Method | None) -> Method | None:
        """Rules are induced in every fold as they are on the whole table, although a fold has fewer rows."""
        return method.settled(self.table) if isinstance(method, ClassRules) else method

    def _line(self, method: Method | None, ranking: bool, trials: Sequence[_Trial]) -> Score:
        label, kind = _title(method, ranking)
        names = {"matched": label_of(method) if ranking else None, "name": entry_of(method).name} if method else {}
        score = self._score(trials, method=label, kind=kind, **names)
        return replace(score, versus_guessing=difference(score, self.guessing, self.test_to_train, self._chance_error))

    def _score(self, trials: Sequence[_Trial], **title: Any) -> Score:
        predictions = [trial.predictions for trial in trials]
        figures = self._number_figures(predictions) if self.numeric else self._class_figures(predictions)
        if self.scorer:
            by_fold = self.scorer.by_fold(self._truths, predictions)
            figures |= {"score": _mean(by_fold), "fold_scores": tuple(by_fold)}
        return Score(
            columns=fmean(trial.columns for trial in trials),
            cuts=_mean([trial.cuts for trial in trials]),
            rules=_mean([trial.rules for trial in trials]),
            seconds=median(trial.seconds for trial in trials),
            **figures,
            **title,
        )

    def _class_figures(self, predictions: Sequence[Predictions]) -> dict[str, Any]:
        """Probabilities of different folds are not on one scale, so the AUC is not pooled.

        The accuracies are, so that a class which some folds lack weighs as much as any other.
        """
        pairs = [(truth.codes, own) for truth, own in zip(self._truths, predictions, strict=True)]
        areas = tuple(area_under_curve(truth, np.asarray(own.probabilities)) for truth, own in pairs)
        plain, balanced = zip(*(accuracies(truth, own.predicted) for truth, own in pairs), strict=True)
        predicted = np.concatenate([own.predicted for own in predictions])
        pooled = class_performance(self._pooled.codes, predicted, self._pooled.class_names, _mean(areas))
        return vars(pooled) | {
            "score": pooled.balanced_accuracy if pooled.auc is None else pooled.auc,
            "fold_scores": areas if pooled.auc is not None else self._balanced_parts(predictions),
            "accuracy_sd": stdev(plain) if plain[1:] else None,
            "balanced_accuracy_sd": stdev(balanced) if plain[1:] else None,
            "fold_accuracies": plain,
        }

    def _balanced_parts(self, predictions: Sequence[Predictions]) -> tuple[float, ...]:
        """Each fold's part in the pooled balanced accuracy, which is their mean. A fold of one class has no AUC."""
        counts = np.bincount(self._pooled.codes)
        worth = len(predictions) / np.count_nonzero(counts) / counts.clip(1)
        pairs = zip(self._truths, predictions, strict=True)
        return tuple(float(worth[truth.codes][truth.codes == own.predicted].sum()) for truth, own in pairs)

    def _number_figures(self, predictions: Sequence[Predictions]) -> dict[str, Any]:
        """A fold's error is held against the spread of all held-out rows, since its own may be next to none."""
        truth = self._pooled.values
        pooled = number_performance(truth, np.concatenate([own.predicted for own in predictions]))
        spread = number_performance(truth, np.full(len(truth), truth.mean())).rmse
        errors = [
            number_performance(a.values, b.predicted).rmse for a, b in zip(self._truths, predictions, strict=True)
        ]
        by_fold = tuple(1 - ((error or 0) / spread) ** 2 if spread else None for error in errors)
        return vars(pooled) | {"score": pooled.r2 or 0.0, "fold_scores": by_fold}


def held_out_rules(study: Study, method: Method, folds: Any, max_rows: int | None, seed: int | None) -> Score:
    """The line that a comparison has for rules, without the others and without scikit-learn."""
    random = np.random.default_rng(seed)
    sample = study.sample(max_rows, random)
    validation = CrossValidation(sample.table, make_splits(sample, folds, 1, random))
    return validation.of_rules(method, study.table.slabs.threads)


def difference(first: Score, second: Score, test_to_train: float, least_error: float = 0) -> Difference:
    value = first.score - second.score
    return corrected_difference(value, first.fold_scores, second.fold_scores, test_to_train, least_error)


def _pick(table: Table, split: Split, fold: int, method: Analysed | None, ranked: bool) -> list[_Pick]:
    """That of a method, or all columns for None, and that of its ranking if it is `ranked`."""
    known = training_rows(table, split.train)
    if _is_constant(known.decision):
        return [_Pick(fold, Choice(known.usable[:0]))] * (1 + ranked)

    def timed(choosing: Callable[[], Choice]) -> _Pick:
        start = thread_time()
        return _Pick(fold, choosing(), thread_time() - start)

    own = timed(lambda: choose(method, known) if method else Choice(known.usable))
    count = len(own.choice.columns) if method else ceil(len(known.usable) / 4)
    return [own, timed(lambda: _top_ranked(known, count))] if ranked else [own]


def _predict(table: Table, split: Split, choice: Choice, judge: Judge) -> Predictions:
    values, known = features(table, choice, split.train), table.decision.take(split.train)
    if not values.shape[1]:
        return _guess(known, len(split.test))
    return judge.predict(values[split.train], known, values[split.test])


def _try_rules(table: Table, split: Split, method: Any, reduced: _Pick | None) -> _Trial:
    known = training_rows(table, split.train)
    if _is_constant(known.decision):
        return _Trial(_guess(known.decision, len(split.test)))
    start, rules = thread_time(), method.induce(known, reduced and reduced.choice.reduction)
    seconds = thread_time() - start + (reduced.seconds if reduced else 0)
    verdicts = rules.decide(rules.coding.select(table.source.take(split.test)))
    predictions = Predictions(verdicts.predicted, verdicts.probabilities)
    return _Trial(predictions, len(rules.coding.columns), rules=len(rules), seconds=seconds)


def _is_constant(known: Decision) -> bool:
    return known.memberships is None and not np.ptp(known.codes)


def _guess(known: Decision, rows: int) -> Predictions:
    """With nothing to learn from: the mean, or the commonest class."""
    if known.kind == DecisionKind.NUMBER:
        return Predictions(np.full(rows, known.values.mean()))
    shares = np.bincount(known.codes, minlength=len(known.classes)) / len(known.codes)
    return Predictions(np.full(rows, shares.argmax()), np.broadcast_to(shares, (rows, len(shares))))


def _title(method: Method | None, ranking: bool) -> tuple[str, LineKind]:
    if method is None:
        return ("ranking, a quarter of the columns", "ranking") if ranking else ("all columns", "all")
    label = label_of(method)
    if not isinstance(method, Analysed):
        return label, "rules"
    if ranking:
        return f"ranking, as many as {label}", "ranking"
    return (f"{label} cuts", "discretizer") if isinstance(method, Discretizer) else (label, "reducer")


def _top_ranked(table: Table, count: int) -> Choice:
    """The columns that tell most on their own, by mutual information on quartiles, less what chance gives each."""
    coded = quartile_table(graded(table))
    freedom = (coded.sizes[table.usable] - 1.0) * (len(np.unique(coded.y)) - 1)
    gains = Indiscernibility.of_classes(coded).information_gains(table.usable) - freedom / (2 * table.rows * np.log(2))
    return Choice(np.sort(table.usable[np.argsort(-gains, kind="stable")[:count]]))


def _mean(values: Sequence[float | None]) -> float | None:
    """Of those that are defined."""
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
