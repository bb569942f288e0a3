"""The fewest columns that predict as well as any set does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from roughcut.prediction.aim import Aim
from roughcut.prediction.association import associated_columns
from roughcut.prediction.evidence import shows_signal
from roughcut.prediction.forest import Forest
from roughcut.prediction.pruning import pruned
from roughcut.prediction.ranking import Backward, go_backward, go_forward
from roughcut.prediction.sample import MOST_CLASSES, MOST_COLUMNS, draw_rows, draw_sample
from roughcut.prediction.size import enough_columns, price_of_a_column
from roughcut.prediction.teams import with_teams
from roughcut.table.decision import DecisionKind
from roughcut.table.schema import Kind
from roughcut.table.table import Table

FIRST_ROWS, MOST_ROWS = 4000, 32_000
MOST_PREDICTIONS = 512_000  # Rows x classes, which are held for each set that is tried.
MOST_CELLS = 8_000_000  # Rows x columns searched.
ROWS_A_LEVEL, ROWS_A_COLUMN = 8, 40
ROWS_A_SKILL = 2500  # Wanted where columns remove half of the loss. A weaker signal needs more.
FAR_LEAD, LEAST_LEAD = 5, 0.015  # In standard errors, and as a share of the loss.


@dataclass(frozen=True)
class Wish:
    """What the caller asks of a selection. `exactly` and `most` count the `required` columns too."""

    required: Sequence[int] = ()
    most: int | None = None
    exactly: int | None = None
    random_state: int | None = 0

    def size(self, enough: int) -> int:
        return self.exactly or min(enough, self.most or enough)


@dataclass(frozen=True)
class Choice:
    """`ranking` has every usable column, best first, and the `rows` call for the first `enough` of them.

    `predicts` is false if no set of columns is shown to predict better than none. The `forest` has judged them.
    """

    ranking: tuple[int, ...]
    enough: int
    predicts: bool
    rows: np.ndarray
    forest: Forest
    backward: Backward


def choose(
    table: Table, rows: np.ndarray, required: Sequence[int], random: np.random.Generator, step: Callable[[], None]
) -> Choice:
    """Choose on the first of these shuffled rows: on as many as the answer needs."""
    width = len(table.varying)
    levels = table.sizes[table.usable][table.schema.kinds[table.usable] == Kind.NOMINAL].max(initial=0)
    wanted = max(FIRST_ROWS, min(max(len(rows) // 10, ROWS_A_COLUMN * width), MOST_ROWS // 2), ROWS_A_LEVEL * levels)
    classes = 1 if table.decision.kind == DecisionKind.NUMBER else min(len(table.decision.classes), MOST_CLASSES)
    most = min(MOST_ROWS, MOST_PREDICTIONS // classes, MOST_CELLS // min(width or 1, MOST_COLUMNS))
    while True:
        taken = min(wanted, most)
        drawn = draw_rows(table, rows, taken)
        sample, unsearched = draw_sample(table, drawn, required)
        forest = Forest(sample, random, table.slabs.executor.own_threads)
        backward = go_backward(forest, required, step)
        predicts = shows_signal(table, drawn, forest, backward, random)
        skill = 1 - sample.target.fine_losses(backward.best.predictions).sum()
        wanted = int(ROWS_A_SKILL * (1 - skill) / skill) if predicts and skill > 0 else MOST_ROWS
        if min(wanted, most, len(rows)) < 1.5 * taken:
            break
    kept, order = _best_set(forest, required, backward, width, step) if predicts else (required, [])
    ranking = dict.fromkeys([*kept, *order, *backward.order, *unsearched, *table.usable.tolist()])
    return Choice(tuple(ranking), len(kept), predicts, drawn, forest, backward)


def _best_set(
    forest: Forest,
    required: Sequence[int],
    backward: Backward,
    width: int,
    step: Callable[[], None],
) -> tuple[list[int], list[int]]:
    """The columns to keep, and the order that they came from."""
    associated = associated_columns(forest.sample, width)
    aim, every = Aim.of(forest.sample.target, backward.fits), backward.fits[0].columns.tolist()
    order = _mended(forest, go_forward(forest, required, backward, associated, aim, step), backward)
    price, least = price_of_a_column(width), min(max(len(required), 1), len(order))
    size = enough_columns(forest, aim, order, least, backward.best, price, step)
    prune = partial(pruned, forest, required=len(required), associated=associated, every=every)
    kept = prune(order[:size])
    more = with_teams(forest, kept, backward.order, price)
    return kept if more == kept else prune(more), order


def _mended(forest: Forest, order: list[int], backward: Backward) -> list[int]:
    """The forward order, but first the fewest backward columns that do about as well as any, if they lead by far."""
    starts = [backward.order[: len(fit.columns)] for fit in reversed(backward.fits)]
    first = next(own for own in starts if not forest.beats(backward.best.columns.tolist(), own, 1, LEAST_LEAD))
    if not forest.beats(first, order[: len(first)], FAR_LEAD, LEAST_LEAD):
        return order
    return sorted(dict.fromkeys([*order, *first]), key=lambda column: column not in first)
