"""The conditions that a rule may have: a column is at least as good as a value, or equals one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roughcut.discretization.cuts import as_gaps, place_cuts
from roughcut.rules.coding import Coding, only
from roughcut.rules.short.result import Premises, Term
from roughcut.table.encoding import leave_discrete_whole
from roughcut.table.schema import Kind
from roughcut.table.table import Table


class Span(NamedTuple):
    """Met by the ranks from `low` to `high` of a column, and so never by a blank."""

    column: int
    low: int
    high: int

    def met_by(self, ranks: np.ndarray) -> np.ndarray:
        return (self.low <= ranks) & (ranks <= self.high)


def spans_of(table: Table, column: int, sign: int, most: int) -> np.ndarray:
    """A row for each span. With a `sign` of 1 they are open upwards, and with -1 downwards.

    Beyond the `most`, they lie at quantiles.
    """
    distinct = int(table.facts["distinct"][column])
    counts = np.bincount(table.column(column), minlength=distinct)[:distinct]
    if not sign:
        ranks = np.sort(np.argsort(-counts, kind="stable")[:most])
        return np.column_stack(np.broadcast_arrays(column, ranks, ranks))
    gaps = np.arange(distinct - 1)
    if len(gaps) > most:
        quantiles = counts.cumsum().searchsorted(np.linspace(0, counts.sum(), most + 2)[1:-1])
        gaps = np.unique(np.minimum(quantiles, distinct - 2))
    return np.column_stack(np.broadcast_arrays(column, *((gaps + 1, distinct - 1) if sign > 0 else (0, gaps))))


def joined(spans: Sequence[Span]) -> list[Span]:
    """One for each column."""
    by_column = ([own for own in spans if own.column == column] for column in sorted({own.column for own in spans}))
    return [Span(own[0].column, max(one.low for one in own), min(one.high for one in own)) for own in by_column]


def premises_of(table: Table, rules: Sequence[Sequence[Span]]) -> tuple[Coding, Premises]:
    """On only the columns and cuts that the rules use. A discrete column keeps all, so that its values have names."""
    schema, ends = table.schema, dict[int, set[int]]()
    for span in (span for rule in rules for span in rule):
        ends.setdefault(span.column, set()).update((span.low - 1, span.high))
    columns, gaps = sorted(ends), {}
    for column in columns:
        every = np.arange(table.facts["distinct"][column] - 1)
        if schema.kinds[column] != Kind.NOMINAL:
            gaps[column] = every if schema.kinds[column] == Kind.DISCRETE else every[np.isin(every, list(ends[column]))]
    cuts, named = place_cuts(table, as_gaps(gaps)), leave_discrete_whole(only(table, columns)).schema.categories
    values = {at: named[column] for at, column in enumerate(columns) if schema.kinds[column] == Kind.DISCRETE}
    coding = Coding(schema, np.array(columns, np.int64), cuts.of([cuts[column] for column in columns]), values)

    def term(span: Span) -> Term:
        low, high = gaps[span.column].searchsorted(span[1:]).tolist() if span.column in gaps else span[1:]
        return Term(columns.index(span.column), tuple(range(low, high + 1)))

    return coding, [list(map(term, rule)) for rule in rules]
