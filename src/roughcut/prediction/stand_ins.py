"""The dropped columns that could take the place of a kept one."""

from collections.abc import Sequence

import numpy as np

from roughcut.prediction.forest import Forest
from roughcut.prediction.sample import Sample, draw_rows, draw_sample, shuffled_rows
from roughcut.runtime.progress import report
from roughcut.table.table import Table

ROWS, DEALS = 2000, 8
LEAST_LIKENESS = 0.7
CLASS_TOLERANCE, NUMBER_TOLERANCE = 0.01, 0.002  # The skill that a stand-in may lose, and less of a weak signal.
MOST_TRIED, MOST_KEPT = 3, 30  # Stand-ins for each column, and the columns that they are sought for.


def find_stand_ins(table: Table, selected: Sequence[int], random_state: int | None = 0) -> dict[int, tuple[int, ...]]:
    """For each selected column, those most like it with which, in its place, the set predicts as well."""
    random = np.random.default_rng(random_state)
    sample = draw_sample(table, draw_rows(table, shuffled_rows(table, random), ROWS), selected)[0]
    forest, target = Forest(sample, random, table.slabs.executor.own_threads, deals=DEALS), sample.target
    losses = target.fine_losses(forest.fit(selected).predictions)
    allowed = (NUMBER_TOLERANCE if target.numeric else CLASS_TOLERANCE) * max(1 - losses.sum(), 0) ** 2

    def stands_in(other: int, column: int) -> bool:
        swapped = forest.fit([other if own == column else own for own in selected])
        lost = target.fine_losses(swapped.predictions) - losses
        return bool(lost.sum() <= allowed + target.error_of(lost))

    found: dict[int, tuple[int, ...]] = dict.fromkeys(selected, ())
    for done, column in enumerate(selected[:MOST_KEPT]):
        report("Looking for stand-ins", done, len(selected[:MOST_KEPT]))
        likeness = _likeness(sample, int(sample.columns.searchsorted(column)))
        likeness[np.isin(sample.columns, selected)] = 0
        likest = np.argsort(-likeness, kind="stable")[:MOST_TRIED]
        others = sample.columns[likest[likeness[likest] >= LEAST_LIKENESS]].tolist()
        found[column] = tuple(other for other in others if stands_in(other, column))
    return found


def _likeness(sample: Sample, at: int) -> np.ndarray:
    """The share of a column's variation that each column accounts for.

    Between numbers that is the square of the rank correlation. Otherwise it is how much less the column differs
    between rows that are neighbours in the other than between any rows.
    """
    nominal, places = sample.nominal, sample.places
    likeness, own = (places * places[at]).mean(axis=1) ** 2, sample.codes[at]
    for other in np.flatnonzero(nominal | nominal[at]):
        order = np.argsort(sample.codes[other], kind="stable")
        if nominal[at]:
            likeness[other] = 1 - (np.diff(own[order]) != 0).mean() / max((np.diff(own) != 0).mean(), 1e-9)
        else:
            likeness[other] = 1 - (np.diff(places[at, order]) ** 2).mean() / 2
    return likeness
