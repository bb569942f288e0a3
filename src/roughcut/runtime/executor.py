"""Where data is held and functions run on it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Self, TypeVar

from roughcut.runtime.replicas import Held
from roughcut.runtime.threads import run_all

Result = TypeVar("Result")
Task = Callable[..., Any]
Calls = Sequence[tuple[Any, ...]]

SLAB_CELLS = 4_000_000  # Keeps a kernel call short enough for Ctrl-C, and its scratch arrays small.


class Executor:
    """This process's memory and threads. Subclasses keep data in scratch files, or on the workers of a cluster.

    Each method runs `function(*call, *shared)` for each call. What `hold` returns may be a mere handle, which stands
    for its data in later calls. Functions change none of their arguments, so that they can run on
    another machine, and run again if that is lost.
    """

    thread_cells: ClassVar[int] = 50_000  # With fewer cells than this for each, threads cost more than they save.

    def __init__(self, threads: int) -> None:
        self.threads, self.slab_cells = threads, SLAB_CELLS
        self.own_threads = threads  # For the work that stays in this process.
        self.worker_threads = threads  # For the work that each worker does on its own copy of a value.

    def using(self, threads: int) -> Self:
        return type(self)(threads)

    def firsts(self, rows: int, columns: int) -> list[int]:
        """The first column of each slab, then the end: equal slabs, as many for each thread."""
        threads = max(1, min(self.threads, rows * columns // self.thread_cells))
        count = min(columns, threads * -(-max(rows, 1) * columns // (threads * self.slab_cells)))
        return [slab * columns // max(count, 1) for slab in range(count + 1)]

    def call(self, function: Callable[..., Result], call: tuple[Any, ...], shared: tuple[Any, ...]) -> Result:
        return function(*call, *shared)

    def run(self, function: Callable[..., Result], calls: Calls, shared: tuple[Any, ...]) -> list[Result]:
        return run_all(lambda call: self.call(function, call, shared), calls, self.threads)

    def stream(self, function: Callable[..., Result], calls: Calls, shared: tuple[Any, ...]) -> Iterator[Result]:
        """The results of `run`, with only a few in memory at a time."""
        for start in range(0, len(calls), self.threads):
            yield from self.run(function, calls[start : start + self.threads], shared)

    def hold(self, function: Task, calls: Calls, shared: tuple[Any, ...]) -> list[Any]:
        return self.run(function, calls, shared)

    def hold_in_memory(self, function: Task, calls: Calls, shared: tuple[Any, ...]) -> list[Any]:
        """As `hold`, for results that are needed too briefly to be worth a scratch file."""
        return self.run(function, calls, shared)

    def replicate(
        self, function: Callable[..., Result], beside: Sequence[Any], shared: tuple[Any, ...]
    ) -> Held[Result]:
        """`function(*shared)`, in the memory of each worker that holds any of `beside`. See `replicas`."""
        return function(*shared)

    def regroup(
        self, parts: Sequence[Any], pick: Task, keys: Sequence[Any], join: Task, shared: tuple[Any, ...]
    ) -> list[Any]:
        """Turn held parts of the rows into slabs: hold `join([pick(part, key), ...], *shared)` for each key."""
        return self.hold(
            lambda key: join([self.call(pick, (part,), (key,)) for part in parts], *shared), [*zip(keys)], ()
        )


ONE_THREAD = Executor(1)
