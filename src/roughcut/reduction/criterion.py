"""What the search asks of a method."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from roughcut.partitions.information import Indiscernibility
from roughcut.reduction.chance_test import ChanceTest
from roughcut.reduction.result import Measure

TOLERANCE = 1e-12


class Criterion(ABC):
    """How well some `columns` decide a table. Adding columns gives a new one and leaves this one as it is."""

    columns: tuple[int, ...]

    #: What `value` is counted in.
    unit: ClassVar[Measure]

    #: The value of all usable columns. None if the value can fall as columns are added, so that there is no goal.
    total: float | None

    #: None if the criterion has no test of chance. A search then neither stops at chance nor looks for pairs.
    chance: ChanceTest | None = None

    @property
    @abstractmethod
    def value(self) -> float: ...

    @abstractmethod
    def gains(self, candidates: np.ndarray) -> np.ndarray:
        """What each of the candidates, which are in rising order, would add to the value."""

    @abstractmethod
    def add(self, columns: Sequence[int]) -> Self: ...

    @property
    def complete(self) -> bool:
        """Whether the columns decide the table as well as all do."""
        return self.total is not None and self.value >= self.total - TOLERANCE

    @property
    def monotone(self) -> bool:
        """Whether a column that is needed beside some others is also needed beside fewer."""
        return True

    @property
    def stalled(self) -> bool:
        """Whether to go on though no column gains, where there is no total to reach."""
        return False

    @property
    def chance_blocks(self) -> Indiscernibility:
        """The blocks of the columns that the test of chance is given."""
        assert self.chance
        return self.chance.quartiles.blocks(self.columns)

    def chance_gains(self, candidates: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """The information that the candidates add to `chance_blocks`. `gains` are this criterion's own for them."""
        return self.chance_blocks.information_gains(candidates)

    @property
    def blocks(self) -> Indiscernibility:
        """The crisp blocks of the columns, in which to look for pairs."""
        return self.chance_blocks

    def as_good_as(self, other: Self) -> bool:
        return self.value >= other.value - TOLERANCE

    def plainly_needed(self, columns: Sequence[int]) -> list[int]:
        """Some of these of its columns without which the value falls, if there is a quick way to tell."""
        return []

    def break_tie(self, tied: np.ndarray) -> int:
        return int(tied[0])
