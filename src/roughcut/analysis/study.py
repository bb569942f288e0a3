"""A table, and which of its rows depend on each other: the same subject, copies, or neighbours in time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from roughcut.analysis.resampling import sample_rows, take_sample
from roughcut.errors import RoughcutError, option, option_name
from roughcut.prediction.subjects import REPEATED_SUBJECTS, find_subjects, grouped_by_subjects
from roughcut.runtime.lazy import lazy
from roughcut.table.containers import source_of
from roughcut.table.copies import find_copies
from roughcut.table.method import Method
from roughcut.table.table import GROUPS, Table
from roughcut.words import Note

PERIODS = 20  # Rows in order of time are resampled in so many stretches.


class Dependence(StrEnum):
    """`SUBJECTS` were found in the table, and `GROUPS` were given."""

    NONE = "none"
    SUBJECTS = "subjects"
    GROUPS = "groups"


@dataclass(frozen=True)
class Holdout:
    """How the rows were taken.

    There are that many `groups`, by `group_column` if they come from one. `time` names what put the rows in order.
    `copies` counts the rows that repeat another and were kept with it. A `splitter` is the user's own.
    """

    dependence: Dependence = Dependence.NONE
    group_column: str | None = None
    groups: int | None = None
    time: str | None = None
    copies: int = 0
    splitter: str | None = None

    @property
    def notes(self) -> tuple[Note, ...]:
        """One sentence for each thing that was heeded, or one that says that nothing was."""
        if self.splitter:
            return (Note("holdout.splitter", splitter=self.splitter),)
        notes = [Note("holdout.time", column=self.time)] if self.time else []
        if self.groups:
            key = self.dependence if self.group_column else "labels"
            notes.append(Note(f"holdout.{key}", n=self.groups, column=self.group_column))
        if self.copies:
            notes.append(Note("holdout.copies" if notes else "holdout.only_copies", n=self.copies))
        return tuple(notes) or (Note("holdout.independent"),)


@dataclass(frozen=True)
class Study:
    """`times` has a number for each row, if the rows are in order of time.

    A sample lists its `rows` in the `whole` study, and knows its `copies`: a code for each distinct row.
    """

    table: Table
    holdout: Holdout
    times: np.ndarray | None = None
    whole: Study | None = None
    rows: np.ndarray | None = None
    copies: np.ndarray | None = None

    @classmethod
    def of(cls, table: Table, time: Any = None) -> Study:
        """`time` is the name of a column, which is set aside, or a value for each row of the input."""
        times, holdout = None, Holdout()
        if isinstance(time, str):
            column = table.schema.index(time)
            holdout = Holdout(time=table.schema.name(column))
            times = _times(table.source.select(np.array([column])))
            table = table.setting_aside({column: Note("holdout.time_column")})
        elif time is not None:
            holdout, times = Holdout(time=str(getattr(time, "name", None) or "time")), _given_times(time, table)
        if times is not None and (blank := np.count_nonzero(np.isnan(times))):
            raise RoughcutError(
                f"{holdout.time!r} is blank in {blank:,} rows, which so have no place in time. Fill it in, or leave "
                f"{option('time')} out."
            )
        info = table.row_info
        if info.groups is not None:
            given = info.group_column is None or table.schema.set_aside[info.group_column] == GROUPS
            holdout = replace(
                holdout,
                dependence=Dependence.GROUPS if given else Dependence.SUBJECTS,
                group_column=None if info.group_column is None else table.schema.name(info.group_column),
                groups=int(info.groups.max()) + 1,
            )
        return cls(table, holdout, times)

    @classmethod
    def read(cls, method: Method, X: Any, y: Any, groups: Any = None, time: Any = None) -> Study:
        """The study of a user's table, as the method encodes it."""
        table = method.table(X, y, groups=False if groups is None else groups)
        if groups is None:
            table = with_any_subjects(table, method, X, y, time)
        if not (time is None or isinstance(time, str)) and np.size(time) != (rows := source_of(X).shape[0]):
            raise RoughcutError(
                f"time must be a column's name or hold one value for each row, but has {np.size(time):,} for {rows:,}."
            )
        return cls.of(table, time)

    def sample(self, max_rows: int | None, random: np.random.Generator) -> Study:
        """At most `max_rows` rows, in a random order that does not depend on the order they came in."""
        rows = sample_rows(self.table, max_rows, random)
        table = take_sample(self.table, rows)
        distinct = table.memberships or table.sizes[table.usable].max() == table.rows
        copies = None if distinct else find_copies([codes for codes, _ in table.codings(table.usable.tolist())])
        holdout = replace(self.holdout, copies=0 if copies is None else table.rows - int(copies.max()) - 1)
        return Study(table, holdout, None if self.times is None else self.times[rows], self, rows, copies)

    @property
    def groups(self) -> np.ndarray | None:
        return self.table.row_info.groups

    @lazy
    def units(self) -> np.ndarray:
        """A code from 0 for each row. Rows of one code are drawn together: a group, a stretch of time, or copies."""
        if self.groups is not None:
            if not self.groups.any():
                raise RoughcutError(
                    f"All rows are of one group, so none can be held out. Name another column in {option('group')}."
                )
            return self.groups
        if self.times is not None:
            return periods(self.times, PERIODS)
        return np.arange(self.table.rows) if self.copies is None else self.copies


def with_subjects(table: Table, method: Method, time: Any = None) -> Table:
    """With the rows grouped by the subjects that the table shows, unless they have groups already."""
    if table.row_info.groups is not None:
        return table
    kept = method.kept(table.schema) + table.schema.find(time if isinstance(time, str) else None)
    return grouped_by_subjects(table, kept)


def with_any_subjects(
    table: Table, method: Method, X: Any, y: Any, time: Any = None, sample_weight: Any = None
) -> Table:
    """As `with_subjects`, also by an ignored column."""
    table = with_subjects(table, method, time)
    if table.row_info.groups is not None or not table.schema.find(method.ignore):
        return table
    if (column := ignored_subjects(method, X, y, sample_weight)) is None:
        return table
    table = method.table(X, y, groups=table.schema.name(column), sample_weight=sample_weight)
    set_aside = {**table.schema.set_aside, column: REPEATED_SUBJECTS}
    return replace(table, schema=replace(table.schema, set_aside=set_aside))


def ignored_subjects(method: Method, X: Any, y: Any, sample_weight: Any = None) -> int | None:
    """The ignored column that names repeated subjects. Their rows are no less alike for its being left out."""
    try:
        whole = Method.table(replace(method, ignore=None), X, y, sample_weight=sample_weight)
    except RoughcutError:  # A column may be ignored because it cannot be read.
        return None
    return find_subjects(whole, set(range(len(whole.schema))) - set(whole.schema.find(method.ignore)))


def periods(times: np.ndarray, count: int) -> np.ndarray:
    """Each row's stretch of time, of at most `count` about equally full ones. Rows of one moment are in the same."""
    moments, moment, sizes = np.unique(times, return_inverse=True, return_counts=True)
    if len(moments) < 2:
        raise RoughcutError(f"All rows have the same time, so none comes first. Leave {option('time')} out.")
    if len(moments) <= count:
        return moment
    middles = np.cumsum(sizes) - sizes / 2
    return np.unique(middles * count // len(times), return_inverse=True)[1][moment]


def _times(source: Any) -> np.ndarray:
    batch = source.read()
    if batch.types.categories:
        raise RoughcutError(
            f"{option_name('time')} must hold dates or numbers, but has text such as "
            f"{batch.types.categories[0][0]!r}. Convert it, or give its order with {option('ordinal')}."
        )
    return batch.numbers[0]


def _given_times(given: Any, table: Table) -> np.ndarray:
    column = given.to_frame() if hasattr(given, "to_frame") else np.asarray(given).reshape(-1, 1)
    return _times(source_of(column))[table.input_rows]
