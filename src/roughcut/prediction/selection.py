"""A choice of columns as users see it: what was kept, and the skill along the way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from roughcut.errors import RoughcutError, option_name
from roughcut.prediction.choice import FIRST_ROWS, Choice, Wish, choose
from roughcut.prediction.path import Point, path_in_folds, point_of
from roughcut.prediction.ranking import FORWARD_STEPS, sizes_up_to
from roughcut.prediction.sample import shuffled_rows
from roughcut.runtime.progress import report
from roughcut.table.table import Table

EACH_SIZE = 10  # Below it, each kept column's gain is measured.


@dataclass(frozen=True)
class Selection:
    """`ranking` has every usable column, best first, and its first `size` are selected.

    `enough` is the size that the rows call for, whatever was wished. `predicts` is false if no set of columns is shown
    to predict better than none. `skills` is what each selected column reaches with those before it. `rows` were
    looked at.
    """

    ranking: tuple[int, ...]
    size: int
    enough: int
    predicts: bool
    path: tuple[Point, ...]
    skills: tuple[float, ...]
    rows: int

    @property
    def selected(self) -> tuple[int, ...]:
        return self.ranking[: self.size]


def select(table: Table, wish: Wish) -> Selection:
    if (groups := table.row_info.groups) is not None and not groups.any():
        raise RoughcutError(f"All rows are in one group, so none can be held out. Leave {option_name('groups')} out.")
    random, step = np.random.default_rng(wish.random_state), _stepper(len(table.varying))
    choice = choose(table, shuffled_rows(table, random), wish.required, random, step)
    size, forest = wish.size(choice.enough), choice.forest
    own = _own_path(choice, size)
    skills = np.maximum.accumulate(_skills_up_to(own, size))
    if _flatters(choice, len(table.varying)):
        sizes = sizes_up_to(len(forest.sample.columns))
        path = path_in_folds(table, choice.rows, forest, wish.required, sizes, random, step)
        skills *= _skills_up_to(path, size).max() / (skills[-1] or 1)
    else:
        larger = [fit for fit in reversed(choice.backward.fits) if len(fit.columns) > size]
        path = [*own, *(point_of(forest.sample.target, fit) for fit in larger)]
    return Selection(
        choice.ranking, size, choice.enough, choice.predicts, tuple(path), (*skills[1:].tolist(),), len(choice.rows)
    )


def _own_path(choice: Choice, size: int) -> list[Point]:
    """That of the ranking's starts up to this size, as far as its columns were searched."""
    forest, searched = choice.forest, len(choice.forest.sample.columns)
    sizes = sorted({min(own, size, searched) for own in (*range(EACH_SIZE), *sizes_up_to(searched))})
    return [point_of(forest.sample.target, forest.fit(choice.ranking[:own])) for own in sizes]


def _skills_up_to(path: list[Point], size: int) -> np.ndarray:
    return np.interp(np.arange(size + 1), [point.size for point in path], [point.skill for point in path])


def _flatters(choice: Choice, width: int) -> bool:
    """Whether much of the skill on the rows that chose the columns may be luck."""
    target = choice.forest.sample.target
    return 1 < len(target) <= FIRST_ROWS and (not choice.predicts or target.balanced_rows < width)


def _stepper(width: int) -> Callable[[], None]:
    """Reports one more step. Their number is a guess, which grows if it runs out."""
    expected, steps = 2 * len(sizes_up_to(width)) + FORWARD_STEPS, count(1)
    return lambda: report("Choosing columns", done := next(steps), max(expected, done + 1))
