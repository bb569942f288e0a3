"""The one seam between the algorithms and the place where columns are held."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from roughcut.runtime.executor import ONE_THREAD, Calls, Executor
from roughcut.runtime.replicas import Held

Result = TypeVar("Result")


class Slabs:
    """Something for each slab of neighbouring columns: its values, its codes, its sorted rows.

    `firsts` lists each slab's first column, then the end. Each of `items` holds the leading arguments for one slab.
    """

    def __init__(self, items: Calls, firsts: list[int], executor: Executor) -> None:
        self.items, self.firsts, self.executor = items, firsts, executor

    @classmethod
    def of(cls, held: Sequence[Any], firsts: list[int], executor: Executor) -> Slabs:
        return cls([(item,) for item in held], firsts, executor)

    @property
    def threads(self) -> int:
        return self.executor.threads

    def for_work(self, cells: int) -> Slabs:
        """These slabs, on one thread if a pass over so few cells is done before another could help."""
        idle = cells < 2 * Executor.thread_cells and type(self.executor) is Executor
        return Slabs(self.items, self.firsts, ONE_THREAD) if idle else self

    def beside(self, other: Slabs) -> Slabs:
        """Slabs whose functions get what these hold and then what the others hold."""
        return Slabs(
            [own + more for own, more in zip(self.items, other.items, strict=True)], self.firsts, self.executor
        )

    def numbered(self) -> Slabs:
        """Slabs whose functions also get the index of the slab's first column."""
        return self.beside(Slabs.of(self.firsts[:-1], self.firsts, self.executor))

    def holder(self, column: int) -> int:
        return bisect_right(self.firsts, column) - 1

    def each(self, function: Callable[..., Result], columns: np.ndarray, *shared: Any) -> list[Result]:
        """`function(slab, picked, *shared)` for each slab that holds some of the columns, which are in rising order.

        `picked` gives their positions within the slab.
        """
        return self.executor.run(function, self._calls(columns), shared)

    def map(self, function: Callable[..., np.ndarray], columns: np.ndarray, *shared: Any) -> np.ndarray:
        """The arrays of `each`, end to end."""
        if len(self.items) == 1:
            return self.executor.call(function, (*self.items[0], columns), shared)
        return np.concatenate(self.each(function, columns, *shared))

    def sum(self, function: Callable[..., np.ndarray], columns: np.ndarray, *shared: Any) -> Any:
        """The arrays of `each`, added up as they come."""
        return sum(self.executor.stream(function, self._calls(columns), shared))

    def one(self, function: Callable[..., Result], column: int, *shared: Any) -> Result:
        """`function(slab, position, *shared)` for a single column."""
        slab = self.holder(column)
        return self.executor.call(function, (*self.items[slab], column - self.firsts[slab]), shared)

    def derive(self, function: Callable[..., Any], *shared: Any) -> Slabs:
        """New slabs, `function(slab, *shared)` of each, which stay where the old ones are."""
        return Slabs.of(self.executor.hold(function, self.items, shared), self.firsts, self.executor)

    def prepare(self, function: Callable[..., Any], columns: np.ndarray, *shared: Any) -> list[Any]:
        """Handles to the results of `each`. As arguments of later calls, they go straight from worker to worker."""
        return self.executor.hold_in_memory(function, self._calls(columns), shared)

    def replicate(self, function: Callable[..., Result], *shared: Any) -> Held[Result]:
        """`function(*shared)`, computed and kept wherever there are slabs."""
        return self.executor.replicate(function, [item[0] for item in self.items], shared)

    def _calls(self, columns: np.ndarray) -> Calls:
        ends = columns.searchsorted(self.firsts).tolist()
        calls = [
            (*item, columns[start:end] - first)
            for item, first, start, end in zip(self.items, self.firsts, ends, ends[1:], strict=False)
            if end > start
        ]
        return calls or [(*self.items[0], columns)]
