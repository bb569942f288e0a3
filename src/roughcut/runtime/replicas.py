"""The state of a search, kept where the slabs are: as itself on one machine, and as a copy on each worker of a cluster.

`Slabs.replicate` makes such a value, `derive` makes the next from it, and `ask` brings back something small about it.
Given as an argument to these or to any call of `Slabs`, it stands for the copy on the worker that runs the call.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

if TYPE_CHECKING:
    from roughcut.runtime.executor import Executor

Value = TypeVar("Value")
Result = TypeVar("Result")


class Replicas(Generic[Value]):
    """The executor's handles to equal copies of a value, one for each worker that holds slabs."""

    def __init__(self, executor: Executor, copies: Sequence[Any]) -> None:
        self.executor, self.copies = executor, copies


Held: TypeAlias = Value | Replicas[Value]


def derive(function: Callable[..., Result], held: Any, *arguments: Any) -> Held[Result]:
    """`function(value, *arguments)`, which every worker computes from its own copy, and keeps."""
    if isinstance(held, Replicas):
        return held.executor.replicate(function, held.copies, (held, *arguments))
    return function(held, *arguments)


def ask(function: Callable[..., Result], held: Any, *arguments: Any) -> Result:
    """`function(value, *arguments)`, which one worker computes and sends back."""
    if isinstance(held, Replicas):
        return held.executor.call(function, (held.copies[0],), arguments)
    return function(held, *arguments)
