"""What runs on a Dask worker around each of our functions."""

import pickle
import weakref
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

import numpy as np
import polars as pl
from dask.sizeof import sizeof
from distributed import get_worker
from distributed.protocol import dask_deserialize, dask_serialize
from distributed.protocol.pickle import dumps

from roughcut import __version__
from roughcut.discretization.sweep import BlockCounters, SortedSlab
from roughcut.files.cells import Cells
from roughcut.partitions.codings import PackedCoding
from roughcut.partitions.packed import PackedSlab
from roughcut.partitions.partition import Partition
from roughcut.partitions.scores import ClassCells
from roughcut.runtime.lazy import lazy
from roughcut.runtime.scratch import ScratchFile, loaded
from roughcut.table.frames import FrameSource
from roughcut.table.slab import Slab

HELD_SHARE = 0.5  # Of a worker's memory, beside what Python and its libraries take.
LIBRARY_BYTES = 500_000_000

_files: weakref.WeakValueDictionary[str, ScratchFile] = weakref.WeakValueDictionary()
_stored: dict[str, object] = {}  # The handle of each item that is on disk.


class Pickled:
    """A pickled argument, which the scheduler does not search. Dask keeps finished tasks, so it caches no value."""

    def __init__(self, pickled: bytes, *arrays: np.ndarray) -> None:
        self.parts: tuple[Any, ...] = (pickled, *arrays)
        self.size = sum(map(len, self.parts))

    @classmethod
    def of(cls, value: Any) -> Self:
        """The value's arrays stay arrays, which travel without being copied."""
        buffers: list[pickle.PickleBuffer] = []
        pickled = dumps(value, buffer_callback=buffers.append)
        return cls(pickled, *(np.asarray(buffer.raw()) for buffer in buffers))

    @property
    def value(self) -> Any:
        # Kernels would compile anew for an array that is not writable or aligned.
        return pickle.loads(self.parts[0], buffers=[np.array(part) for part in self.parts[1:]])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts


class SharedPickled(Pickled):
    """A large argument that is sent as a task's result. A worker unpickles it once for all its slabs."""

    @classmethod
    def copy_of(cls, pickled: Pickled) -> Self:
        return cls(*pickled.parts)

    @lazy
    def value(self) -> Any:
        return super().value


@dataclass(frozen=True)
class _OnDisk:
    """Stands for a task's result that is in this worker's scratch files."""

    token: str


def run(function: Pickled, *arguments: Any) -> Any:
    return loaded(function.value(*map(_opened, arguments)))


def _opened(argument: Any) -> Any:
    if isinstance(argument, _OnDisk):
        return loaded(_stored[argument.token])
    return argument.value if isinstance(argument, Pickled) else argument


def hold(store: "ResultStore", function: Pickled, *arguments: Any) -> Any:
    return store.keep(run(function, *arguments))


@dataclass(frozen=True)
class ResultStore:
    """Keeps the results of one set of tasks, of which each worker gets about `count`."""

    count: float
    name: str = field(default_factory=lambda: uuid4().hex)

    def keep(self, item: Any) -> Any:
        """Without room for them all, they go to a scratch file. Dask would write them out again after every step."""
        worker = get_worker()
        limit = worker.memory_manager.memory_limit
        if not limit or worker.state.nbytes + self.count * sizeof(item) <= HELD_SHARE * (limit - LIBRARY_BYTES):
            return item
        file = _files.get(self.name) or _files.setdefault(self.name, ScratchFile(worker.local_directory))
        on_disk = _OnDisk(uuid4().hex)
        _stored[on_disk.token] = file.put(item)
        weakref.finalize(worker.state.tasks[worker.get_current_task()], _stored.pop, on_disk.token)
        return on_disk


@dask_serialize.register(_OnDisk)
def _pack(on_disk: _OnDisk, context: Any = None) -> tuple[dict[str, object], list[bytes]]:
    """Another worker gets the item itself. Without a context, Dask only moves the token to its own disk."""
    return {}, [pickle.dumps(_stored[on_disk.token] if context else on_disk, 5)]


@dask_deserialize.register(_OnDisk)
def _unpack(header: dict[str, object], frames: list[bytes]) -> Any:
    return pickle.loads(frames[0])


def describe(dask_worker: Any) -> tuple[str, int, int]:
    """Its release of Roughcut, its threads, and its limit on memory."""
    return __version__, dask_worker.state.nthreads, dask_worker.memory_manager.memory_limit or 0


# Workers move data to disk, and the scheduler moves tasks, by these sizes.
sizeof.register((pl.DataFrame, pl.Series), lambda data: int(data.estimated_size()))
sizeof.register(
    (Slab, PackedSlab, SortedSlab, FrameSource, Cells), lambda item: sum(map(sizeof, [*vars(item).values()]))
)
sizeof.register(Partition, lambda partition: partition.rows.nbytes + partition.block.nbytes)
sizeof.register(ClassCells, lambda cells: cells.cell.nbytes + cells.starts.nbytes)  # The rest is the partition's.
sizeof.register(BlockCounters, lambda counters: 4 * counters.rows)
sizeof.register(PackedCoding, lambda packed: packed.planes.nbytes)
sizeof.register(Pickled, lambda pickled: pickled.size)
