"""How well rules predict rows that they have not seen."""

from dataclasses import dataclass

import numpy as np

from roughcut.analysis.accuracy import accuracies
from roughcut.analysis.resampling import deal_folds, predicting_cells, run_tasks, sample_table
from roughcut.rules.method import Lem2
from roughcut.table.encoding import take_rows
from roughcut.table.table import Table


@dataclass(frozen=True)
class RuleAccuracy:
    """Over the held-out rows of all folds, which are `rows` of the table's."""

    accuracy: float
    balanced_accuracy: float
    rows: int


def validate_rules(table: Table, method: Lem2, folds: int, max_rows: int | None) -> RuleAccuracy:
    """Stratified cross-validation, with cuts, columns and rules all found inside each fold."""
    random = np.random.default_rng(method.random_state)
    sample = sample_table(table, max_rows, random)
    fold = deal_folds(sample.y, min(folds, sample.rows), random)
    calls = [(sample, fold == own, method) for own in np.unique(fold)]
    predicted = run_tasks("Cross-validating the rules", _held_out, calls, table.slabs.threads, predicting_cells(sample))
    truth = sample.y[fold.argsort(kind="stable")]
    return RuleAccuracy(*accuracies(truth, np.concatenate(predicted)), sample.rows)


def _held_out(table: Table, test: np.ndarray, method: Lem2) -> np.ndarray:
    rules = method.induce(take_rows(table, np.flatnonzero(~test)))
    return rules.vote(rules.coding.select(table.source.take(np.flatnonzero(test)))).labels
