"""The bytes that pass through the sockets of a Dask cluster's workers."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from distributed import Client
from tornado.iostream import IOStream

Result = TypeVar("Result")

_counts: Counter[tuple[str, str]] = Counter()  # In a worker: by "read" or "written", and the other end's address.


@dataclass(frozen=True)
class Traffic:
    """Dask's own messages are included. What the scheduler passes on between the client and a worker counts once."""

    to_workers: int
    to_client: int
    between_workers: int

    @property
    def total(self) -> int:
        return self.to_workers + self.to_client + self.between_workers


def counted(client: Client, work: Callable[[], Result]) -> tuple[Traffic, Result]:
    client.run(_start_counting)
    result = work()
    by_worker = client.run(_counted)
    counts = sum(by_worker.values(), Counter[tuple[str, str]]())
    # The worker that opens a connection sees the other's address, and so tells all that passes between the two.
    between = sum(count for (_, peer), count in counts.items() if peer in by_worker)
    read = sum(count for (way, _), count in counts.items() if way == "read")
    return Traffic(read - between, counts.total() - read - between, between), result


def _start_counting() -> None:
    if IOStream.read_from_fd.__module__ != __name__:
        IOStream.read_from_fd = _counting(IOStream.read_from_fd, "read")
        IOStream.write_to_fd = _counting(IOStream.write_to_fd, "written")
    _counts.clear()


def _counting(transfer: Callable[[IOStream, Any], int | None], way: str) -> Callable[[IOStream, Any], int | None]:
    def counting(stream: IOStream, buffer: Any) -> int | None:
        peer = "tcp://{}:{}".format(*stream.socket.getpeername())
        count = transfer(stream, buffer)
        _counts[way, peer] += count or 0
        return count

    return counting


def _counted() -> Counter[tuple[str, str]]:
    return _counts
