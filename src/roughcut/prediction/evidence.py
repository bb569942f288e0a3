"""Whether anything predicts at all. Pure noise passes these tests, taken together, about one time in twenty."""

from math import lgamma

import numpy as np

from roughcut.prediction.association import false_discovery_rates
from roughcut.prediction.forest import Forest
from roughcut.prediction.ranking import Backward
from roughcut.prediction.sample import Sample
from roughcut.prediction.teams import find_teams
from roughcut.table.table import Table

FALSE_RATE = 0.03
UNCHOSEN_EVIDENCE, CHOSEN_EVIDENCE = 3, 6  # Logs of likelihood ratios.


def shows_signal(
    table: Table, rows: np.ndarray, forest: Forest, backward: Backward, random: np.random.Generator
) -> bool:
    """A single column may tell, or many a little each, or a few only together."""
    sample, width = forest.sample, len(table.varying)
    if (false_discovery_rates(sample, width)[~np.isin(sample.columns, backward.idle)] <= FALSE_RATE).any():
        return True
    unchosen = backward.fits[0]
    if len(sample.columns) < width:  # The sample's own were screened by the target, which flatters them.
        columns = np.sort(random.choice(table.varying, len(sample.columns), replace=False))
        unchosen = Forest(Sample.of(table, rows, columns, sample.target), random, forest.threads).fit(columns.tolist())
    if sample.target.evidence(unchosen.predictions) > UNCHOSEN_EVIDENCE:
        return True
    teams = find_teams(sample, backward.order, forest.fit([]))
    # The best of many sets has an edge that is no evidence, so more is asked where there were more to choose from.
    return any(
        sample.target.evidence(fit.predictions) > CHOSEN_EVIDENCE + 1.5 * _log_choices(width, len(fit.columns))
        for fit in [*backward.fits, *map(forest.fit, teams)]
    )


def _log_choices(width: int, size: int) -> float:
    return lgamma(width + 1) - lgamma(size + 1) - lgamma(max(width - size, 0) + 1)
