"""Slabs on the workers of a Dask cluster.

Everything that a task needs reaches it as the result of another task, never by `scatter`. So the scheduler can make
again whatever a lost worker held, and nothing here has to.
"""

import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any, ClassVar, Self
from uuid import uuid4

from distributed import Client, Future, KilledWorker, wait

from roughcut import __version__
from roughcut.errors import RoughcutError
from roughcut.runtime.executor import Calls, Executor, Result, Task
from roughcut.runtime.lazy import lazy
from roughcut.runtime.replicas import Replicas
from roughcut.runtime.threads import thread_count
from roughcut.scale import worker
from roughcut.scale.worker import Pickled, SharedPickled

INLINE_BYTES = 1 << 16
MEMORY_A_CELL = 150  # A thread's share of its worker's memory, for each cell of a slab.
FEWEST_CELLS, MOST_CELLS = 1_000_000, 16_000_000
WORKER_SECONDS = 10
NEVER_STOLEN = "split-shuffle"  # Under this name, the scheduler never hands a task and its data to another worker.


class Cluster(Executor):
    """An executor on Dask. Slabs are as large as the workers' memory allows, since each is a task in every step."""

    thread_cells: ClassVar[int] = 1

    def __init__(self, client: Client) -> None:
        workers = _workers(client)
        turns = zip_longest(*([address] * threads for address, (threads, _) in workers.items()))
        self._client, self._homes = client, [address for address in chain.from_iterable(turns) if address]
        self._sent: dict[int, tuple[weakref.ref[Any], _Shared]] = {}
        super().__init__(len(self._homes))
        self.own_threads = thread_count(None)
        self.worker_threads = min(threads for threads, _ in workers.values())
        fitting = [
            (memory - worker.LIBRARY_BYTES) // threads // MEMORY_A_CELL
            for threads, memory in workers.values()
            if memory
        ]
        self.slab_cells = max(FEWEST_CELLS, min([MOST_CELLS, *fitting]))

    def using(self, threads: int) -> Self:
        return self

    def call(self, function: Callable[..., Result], call: tuple[Any, ...], shared: tuple[Any, ...]) -> Result:
        return self.run(function, [call], shared)[0]

    def run(self, function: Callable[..., Result], calls: Calls, shared: tuple[Any, ...]) -> list[Result]:
        return self._gather(self._start(worker.run, function, calls, shared))

    def stream(self, function: Callable[..., Result], calls: Calls, shared: tuple[Any, ...]) -> Iterator[Result]:
        sent, running = self._send(worker.run, function, shared), deque[_Held]()
        for turn, call in enumerate(calls):
            running.append(self._submit(sent, call, turn))
            if len(running) > self.threads:
                yield from self._gather([running.popleft()])
        while running:
            yield from self._gather([running.popleft()])

    def hold(self, function: Task, calls: Calls, shared: tuple[Any, ...]) -> list[Any]:
        return self._start(partial(worker.hold, self.store(len(calls))), function, calls, shared)

    def hold_in_memory(self, function: Task, calls: Calls, shared: tuple[Any, ...]) -> list[Any]:
        return self._start(worker.run, function, calls, shared)

    def replicate(
        self, function: Callable[..., Result], beside: Sequence[Any], shared: tuple[Any, ...]
    ) -> Replicas[Result]:
        sent = replace(self._send(worker.run, function, shared), name=NEVER_STOLEN)
        return Replicas(self, [self._submit_at(home, sent, ()) for home in dict.fromkeys(own.home for own in beside)])

    def regroup(
        self, parts: Sequence[Any], pick: Task, keys: Sequence[Any], join: Task, shared: tuple[Any, ...]
    ) -> list[Any]:
        """Build a few slabs at a time, so that the workers do not hold the pieces of all slabs at once."""
        sent, held = self._send(partial(worker.hold, self.store(len(keys))), join, shared), list[_Held]()
        futures = [_reference(part) for part in parts]
        for turn, key in enumerate(keys):
            if turn >= 2 * self.threads:
                wait(held[turn - 2 * self.threads].future)
            names = [f"{NEVER_STOLEN}-{uuid4().hex}" for _ in parts]
            picking = partial(worker.run, Pickled.of(pick))
            pieces = self._client.map(picking, futures, [Pickled.of(key)] * len(parts), key=names, pure=False)
            held.append(self._submit(sent, (pieces,), turn))
        return held

    def store(self, tasks: int) -> worker.ResultStore:
        return worker.ResultStore(max(1, tasks / len(set(self._homes))))

    def _start(self, task: Task, function: Task, calls: Calls, shared: tuple[Any, ...]) -> list["_Held"]:
        sent = self._send(task, function, shared)
        return [self._submit(sent, call, turn) for turn, call in enumerate(calls)]

    def _submit(self, sent: "_Sent", call: tuple[Any, ...], turn: int) -> "_Held":
        """A task runs where its first slab is. New slabs go to the workers in turn."""
        home = call[0].home if isinstance(call[0], _Held) else self._homes[turn % len(self._homes)]
        return self._submit_at(home, sent, call)

    def _submit_at(self, home: str, sent: "_Sent", call: tuple[Any, ...]) -> "_Held":
        near = {} if call and isinstance(call[0], Future) else _near(home)
        arguments = [_reference(argument) or Pickled.of(argument) for argument in call]
        arguments += [_copy_at(home, argument) for argument in sent.shared]
        return _Held(self._client.submit(sent.task, *arguments, key=sent.key(), pure=False, **near), home)

    def _send(self, task: Task, function: Task, shared: tuple[Any, ...]) -> "_Sent":
        self._sent = {key: sent for key, sent in self._sent.items() if sent[0]() is not None}
        return _Sent(partial(task, Pickled.of(function)), function.__name__.strip("_"), [*map(self._share, shared)])

    def _share(self, argument: Any) -> Any:
        """A large argument is sent once, and stays on the cluster for as long as the client has it."""
        if isinstance(argument, Replicas):
            return argument
        if isinstance(argument, _Held):
            return argument.future
        if id(argument) not in self._sent:
            pickled = Pickled.of(argument)
            if pickled.size <= INLINE_BYTES:
                return pickled
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                shared = _Shared(self._client.submit(Pickled, *pickled.parts, pure=False))
            if not type(argument).__weakrefoffset__:
                return shared
            self._sent[id(argument)] = weakref.ref(argument), shared
        return self._sent[id(argument)][1]

    def _gather(self, held: Sequence["_Held"]) -> list[Any]:
        try:
            return self._client.gather([own.future for own in held], direct=self._direct)
        except KilledWorker as error:
            raise RoughcutError(
                "One worker after another died on the same task, most likely for lack of memory. Give each worker "
                "more, or the table smaller partitions."
            ) from error

    @lazy
    def _direct(self) -> bool:
        """Results come straight from the workers of a cluster on this machine. Others may be behind a firewall."""
        return all("//127.0.0.1:" in address for address in self._homes)


@dataclass(frozen=True)
class _Held:
    future: Future
    home: str


@dataclass(frozen=True)
class _Shared:
    """A large argument on the cluster.

    Each worker's copy is the result of a task of its own. Dask deletes spare copies of a single result every few
    seconds, and would send them again.
    """

    source: Future
    copies: dict[str, Future] = field(default_factory=dict)

    def at(self, home: str) -> Future:
        if home not in self.copies:
            key = f"{NEVER_STOLEN}-{uuid4().hex}"
            self.copies[home] = self.source.client.submit(SharedPickled.copy_of, self.source, key=key, **_near(home))
        return self.copies[home]


@dataclass(frozen=True)
class _Sent:
    task: Task
    name: str
    shared: list[Any]

    def key(self) -> str:
        """The scheduler learns how long tasks take by the start of their keys."""
        return f"{self.name}-{uuid4().hex}"


def _near(home: str) -> dict[str, Any]:
    """The options that run a task on a worker, or anywhere if that is lost."""
    return {"workers": [home], "allow_other_workers": True}


def _copy_at(home: str, shared: Any) -> Any:
    """What a task on a worker gets for a shared argument."""
    if isinstance(shared, Replicas):
        return next((copy for copy in shared.copies if copy.home == home), shared.copies[0]).future
    return shared.at(home) if isinstance(shared, _Shared) else shared


def _reference(argument: Any) -> Future | list[Future] | None:
    if isinstance(argument, _Held):
        return argument.future
    first = argument[0] if isinstance(argument, list) and argument else argument
    return argument if isinstance(first, Future) else None


def _workers(client: Client) -> dict[str, tuple[int, int]]:
    """Each worker's threads and limit on memory."""
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise RoughcutError("The cluster has no workers. Start some, and wait until they have joined.") from None
    found = client.run(worker.describe, on_error="return")
    for address, own in found.items():
        if not isinstance(own, OSError) and (isinstance(own, Exception) or own[0] != __version__):
            raise RoughcutError(f"The worker at {address} needs Roughcut {__version__}, as here. Install it there.")
    return {address: own[1:] for address, own in sorted(found.items()) if not isinstance(own, OSError)}
