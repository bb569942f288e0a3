"""Held-out scores, test scores and the rows' ranks, in words and tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from roughcut.analysis.scores import Difference, Performance, Verdict
from roughcut.report.document import Block, Grid, Heading, Paragraph
from roughcut.words import Note, Wording

if TYPE_CHECKING:
    from roughcut.analysis.comparison import Comparison
    from roughcut.analysis.composite import Composite
    from roughcut.analysis.evaluation import Evaluation, Stability
    from roughcut.analysis.folds import Score

MOST_CONFUSED = 20  # The classes of a confusion matrix that can still be read.
MOST_LISTED = 30
SOME_DRIFT, MUCH_DRIFT = 0.1, 0.25  # The usual marks of the population stability index.


def scoring_name(scoring: str, words: Wording) -> str:
    return words.named("scorings", scoring)


def score_text(value: float, scoring: str, sign: str = "") -> str:
    """A user's score may be in any unit."""
    if scoring in ("accuracy", "balanced_accuracy"):
        return f"{value:{sign}z.1%}"
    return (
        f"{value:{sign}z,.3f}"
        if value == 0 or 0.01 <= abs(value) < 1e9 or scoring in ("auc", "r2")
        else f"{value:{sign}.3g}"
    )


def difference_text(difference: Difference, scoring: str, words: Wording) -> str:
    """With its interval, where it has one."""
    value = score_text(difference.value, scoring, "+")
    if difference.low is None or difference.high is None:
        return value
    low, high = (score_text(end, scoring, "+") for end in (difference.low, difference.high))
    if difference.verdict == Verdict.WORSE:  # An end just below zero is rounded to zero, and must keep its sign.
        high = "-" + high[1:]
    return words("scores.interval", value=value, low=low, high=high)


def comparison(found: Comparison, name: Callable[[Score], str], words: Wording) -> Iterator[Block]:
    """`name` gives what each line is called."""
    numeric, scoring = found.majority is None, scoring_name(found.scoring, words)
    judge = words.named("regressors" if numeric else "classifiers", found.classifier)
    yield Paragraph(words("scores.lead", n=found.repeats, folds=found.folds, model=judge), style="lead")
    yield Paragraph(*map(words.note, found.holdout.notes))
    others = {"r2": "number", "rmse": "value", "mae": "value"}
    if not numeric:
        others = {"auc": "number", "balanced_accuracy": "percent", "accuracy": "percent"}
    others.pop(found.scoring, None)
    title = Heading(scoring) if scoring == found.scoring != "accuracy" else f"scorings.{found.scoring}"
    forms: dict[str | Heading, str] = {
        "method": "text",
        "columns": "mean",
        "cut_count": "mean",
        "score_headings.rules": "mean",
    }
    forms[title] = "number"
    forms["score_headings.versus_all"] = forms["score_headings.verdict"] = "text"
    forms |= {f"scorings.{key}": form for key, form in others.items()}
    forms["seconds"] = "number"
    rows = [
        [
            *(name(line), line.columns, line.cuts, line.rules, score_text(line.score, found.scoring)),
            line.versus_all and difference_text(line.versus_all, found.scoring, words),
            _verdict(line, words),
            *(_rounded(getattr(line, key), form) for key, form in others.items()),
            None if line.kind == "all" else line.seconds,
        ]
        for line in found.scores
    ]
    yield Grid("comparison", forms, rows)
    rare = tuple(Note("scores.rare_class", name=name, n=rows) for name, rows in found.rare_classes.items())
    yield Paragraph(
        words("scores.inside"),
        words("scores.own_predictions") if any(line.kind == "rules" for line in found.scores) else None,
        words("scores.guessing", scoring=scoring, score=score_text(found.guessing, found.scoring)),
        None if numeric else words("scores.majority", majority=found.majority),
        words("page.sample", rows=found.rows, total=found.table_rows) if found.rows < found.table_rows else None,
        words("scores.rare", names=rare) if rare else None,
    )
    yield Paragraph(
        words("scores.corrected", scoring=scoring),
        words("scores.about_numbers" if numeric else "scores.about_classes"),
        words("scores.rankings"),
        words("scores.means"),
        style="note",
    )


def class_scores(found: Performance, words: Wording) -> Iterator[Block]:
    shares = ("sensitivity", "specificity", "precision")
    forms = {"class": "text", "rows": "count"} | {f"score_headings.{key}": "percent" for key in shares}
    if rows := [[own.name, own.rows, own.sensitivity, own.specificity, own.precision] for own in found.classes]:
        yield Grid("class_scores", forms, rows)


def confusion(found: Performance, words: Wording) -> Iterator[Block]:
    if found.confusion is None or len(found.classes) > MOST_CONFUSED:
        return
    forms: dict[str | Heading, str] = {"score_headings.confusion": "text"}
    forms |= {Heading(own.name): "count" for own in found.classes}
    yield Grid("confusion", forms, [[own.name, *row] for own, row in zip(found.classes, found.confusion, strict=True)])


def evaluation(found: Evaluation, words: Wording, most: int | None = MOST_LISTED) -> Iterator[Block]:
    """The scores on the user's test rows, and at `most` so many of the rows that were missed."""
    numeric, missed = not found.classes, found.missed
    yield Paragraph(*_number_sentences(found, words) if numeric else _class_sentences(found, words), style="lead")
    yield Paragraph(
        words("scores.test_majority", majority=found.majority) if found.majority else None,
        None if found.score is None else _figure(str(found.scoring), found.score, words),
        words("scores.undecided", n=found.rows_without_decision) if found.rows_without_decision else None,
        words("scores.unseen", names=found.unseen_classes) if found.unseen_classes else None,
        *map(words.note, found.notes),
    )
    yield from class_scores(found, words)
    yield from confusion(found, words)
    if missed:
        yield Paragraph(words("scores.far_off" if numeric else "scores.missed", n=len(missed)))
        form = "value" if numeric else "text"
        forms = {"row": "text", "score_headings.actual": form, "score_headings.predicted": form}
        yield Grid("missed", forms, [[own.row, own.actual, own.predicted] for own in missed[:most]], len(missed))


def stability(found: Stability, words: Wording) -> Iterator[Block]:
    marks = {
        name: words("scores.much_drift" if index > MUCH_DRIFT else "scores.some_drift") if index > SOME_DRIFT else None
        for name, index in found.drift.items()
    }
    yield Paragraph(words("scores.drift", rows=words.count("row", found.rows)), style="lead")
    forms = {"column": "text", "score_headings.drift": "number", "note": "text"}
    yield Grid("drift", forms, [[name, index, marks[name]] for name, index in found.drift.items()])
    yield Paragraph(words("scores.about_drift", some=SOME_DRIFT, much=MUCH_DRIFT), *map(words.note, found.notes))


def composite(found: Composite, words: Wording, most: int | None = MOST_LISTED) -> Iterator[Block]:
    """At `most` so many rows, the best first."""
    ranked = found.ranking[: int((found.rank > 0).sum())].tolist()
    if not ranked:
        yield Paragraph(words("scores.no_composite"))
        return
    yield Paragraph(
        words("scores.composite"),
        words("scores.low", names=found.low) if found.low else words("scores.all_high"),
        words("scores.turned", names=found.turned) if found.turned else None,
        words("scores.unscored", names=found.unscored) if found.unscored else None,
        words("scores.incomplete", n=found.incomplete) if found.incomplete else None,
    )
    rows = [[int(found.rank[row]), found.names[row], float(found.score[row])] for row in ranked[:most]]
    yield Grid("composite", {"score_headings.rank": "count", "row": "text", "score": "number"}, rows, len(ranked))


def _class_sentences(found: Evaluation, words: Wording) -> list[str | None]:
    low, high = found.accuracy_interval or (0, 1)
    right = found.rows - len(found.missed)
    return [
        words("scores.right", right=right, n=found.rows, accuracy=found.accuracy, low=low, high=high),
        _figure("balanced_accuracy", found.balanced_accuracy, words),
        _figure("auc", found.auc, words),
    ]


def _number_sentences(found: Evaluation, words: Wording) -> list[str | None]:
    return [
        words("scores.errors", n=found.rows, rmse=_rounded(found.rmse), mae=_rounded(found.mae)),
        _figure("r2", found.r2, words),
    ]


def _figure(scoring: str, value: float | None, words: Wording) -> str | None:
    if value is None:
        return None
    return words("scores.figure", scoring=scoring_name(scoring, words), score=score_text(value, scoring))


def _verdict(line: Score, words: Wording) -> str | None:
    """That a line is no better than guessing matters more than how it stands to all columns."""
    if line.versus_guessing and line.versus_guessing.verdict != Verdict.BETTER:
        return words("scores.like_guessing")
    return words(f"scores.{line.versus_all.verdict}") if line.versus_all else None


def _rounded(value: float | None, form: str = "value") -> float | None:
    """An error is known to a few digits."""
    return float(f"{value:.4g}") if value is not None and form == "value" else value
