"""Premises that cover one union of classes. Sets of rows are bitsets, and a premise is some of the conditions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughcut.hitting_sets.branching import common_bits

Premise = tuple[int, ...]

PRICE = 0.15  # A condition must mend so many rows, times the root of the number that are still wrong.
# What a wrong row costs a premise, by round. Narrow premises come first, because a broad one leaves no room for better
# ones, and a later strict round breaks up any that has stayed. The best round counts.
ERROR_WEIGHTS = 2, 1, 8, 1
LEAST_TREND = 2.33  # In standard errors. Noise exceeds it once in a hundred times.
MOST_PREDICTIVE, MOST_CONSISTENT = 100, 500  # Premises for one union.


def pack(masks: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    padded = np.zeros((*masks.shape[:-1], -(-masks.shape[-1] // 64) * 64), bool)
    padded[..., : masks.shape[-1]] = masks
    return np.packbits(padded, axis=-1).view(np.uint64)


def _unpack(rows: np.ndarray) -> np.ndarray:
    return np.unpackbits(rows.view(np.uint8)).view(bool)


def size(rows: np.ndarray) -> int:
    return int(np.bitwise_count(rows).sum())


@dataclass(frozen=True)
class Covering:
    """`met` has the rows of each condition, and `everyone` all rows. A premise must be met by `least` of them."""

    met: np.ndarray
    everyone: np.ndarray
    least: int

    def rows(self, premise: Premise) -> np.ndarray:
        return np.bitwise_and.reduce(self.met[list(premise)]) & self.everyone

    def outside(self, premises: Iterable[Premise]) -> np.ndarray:
        """The rows that meet none."""
        rest = self.everyone.copy()
        for premise in premises:
            rest &= ~self.rows(premise)
        return rest

    def consistent(self, members: np.ndarray, wanted: np.ndarray, consistency: float) -> list[Premise]:
        """Cover the `wanted` rows by premises of whose rows that share are `members`, as DomLEM does."""

        def holds(premise: Premise) -> bool:
            rows = self.rows(premise)
            return bool(premise) and size(rows & members) >= consistency * size(rows) - 1e-9

        found: list[Premise] = []
        left, failures = wanted.copy(), 0
        while left.any() and max(len(found), failures) < MOST_CONSISTENT:
            premise: Premise = ()
            for premise in self._grown(left, self.everyone & ~members):
                if holds(premise):
                    break
            if holds(premise):
                for condition in premise:
                    premise = shorter if holds(shorter := _without(premise, condition)) else premise
                found.append(premise)
            else:  # These rows stand out only by a blank, or are too few.
                failures += 1
            left &= ~self.rows(premise)
        return self._needed(found, wanted)

    def _needed(self, premises: list[Premise], wanted: np.ndarray) -> list[Premise]:
        """Without those, tried from the last, whose wanted rows all meet another."""
        covered = [self.rows(premise) & wanted for premise in premises]
        before, after = np.bitwise_or.accumulate([np.zeros_like(wanted), *covered]), np.zeros_like(wanted)
        needed = []
        for at in reversed(range(len(premises))):
            if (covered[at] & ~(before[at] | after)).any():
                needed.append(premises[at])
                after |= covered[at]
        return needed[::-1]

    def predictive(self, members: np.ndarray, others: np.ndarray, columns: int) -> list[Premise] | None:
        """Few premises that few `members` fail and few `others` meet. None if it is better to take in every row.

        Conditions cost more where there are many `columns`, since the best of many gains more by chance.
        """
        found: list[Premise] = []
        if not (self._beats_chance(members, others) or self._has_trend(members, others)):
            return [] if size(members) <= size(others) else None

        def errors() -> int:
            rest = self.outside(found)
            return size(members & rest) + size(others & ~rest)

        def price() -> float:
            return PRICE * math.log10(max(10, columns)) * math.sqrt(min(errors(), size(others))) + 1e-6

        rounds = []
        for weight in ERROR_WEIGHTS:
            for premise in list(found):
                own_price = price()
                found.remove(premise)
                found += self._best(members, others, self.outside(found), weight, own_price, premise)
            while len(found) < MOST_PREDICTIVE and (
                new := self._best(members, others, self.outside(found), weight, price())
            ):
                found += new
            rounds.append((errors() + price() * sum(map(len, found)), found.copy()))
        cost, best = min(rounds)
        return best if cost < size(others) else None

    def _beats_chance(self, members: np.ndarray, others: np.ndarray) -> bool:
        """Whether some condition alone favours the members by more than the best of so many would in noise.

        Without this test, a few premises can fit any small table.
        """
        inside, outside, good, bad = self._counts(members), self._counts(others), size(members), size(others)
        gains = _nats(good, bad) - _nats(inside, outside) - _nats(good - inside, bad - outside)
        favouring = inside / max(1, good) > outside / max(1, bad)
        return bool((gains[favouring] > math.log(max(1, len(gains)))).any())

    def _has_trend(self, members: np.ndarray, others: np.ndarray) -> bool:
        """Whether the members meet more conditions than chance allows, as when many columns each tell a little."""
        good, bad = (self._merits[_unpack(rows)] for rows in (members, others))
        if not len(good) or not len(bad):
            return False
        variance = np.concatenate([good, bad]).var(ddof=1) * (1 / len(good) + 1 / len(bad))
        return bool(good.mean() - bad.mean() > LEAST_TREND * math.sqrt(variance))

    @cached_property
    def _merits(self) -> np.ndarray:
        """How many conditions each row meets."""
        return np.concatenate([_unpack(word).reshape(-1, 64).sum(axis=0) for word in self._by_word])

    def _best(
        self, members: np.ndarray, others: np.ndarray, rest: np.ndarray, weight: int, price: float, start: Premise = ()
    ) -> list[Premise]:
        """The best premise for the `rest` of the rows, if one is worth its price. One condition changes at a time."""
        members, others = members & rest, others & rest

        def worth(premise: Premise) -> float:
            rows = self.rows(premise)
            return size(rows & members) - weight * size(rows & others) - price * len(premise) if premise else -math.inf

        def extended(premise: Premise) -> Premise:
            rows = self.rows(premise)
            gains = self._counts(rows & members) - weight * self._counts(rows & others)
            allowed = self._allowed(rows)
            return (*premise, int(allowed[gains[allowed].argmax()])) if len(allowed) else premise

        best = max([start, *self._grown(members, others)], key=worth)
        while best:
            shorter = [_without(best, condition) for condition in best]
            rival = max([*shorter, *map(extended, [*shorter, best])], key=worth)
            if worth(rival) <= worth(best):
                break
            best = rival
        return [best] if worth(best) > 0 else []

    def _grown(self, members: np.ndarray, others: np.ndarray) -> Iterator[Premise]:
        """Ever narrower premises, by the information that a condition gains on the `members` (Quinlan's FOIL)."""
        premise: Premise = ()
        rows = self.everyone
        while (rows & members).any() and (not premise or (rows & others).any()):
            allowed, kept = self._allowed(rows), self._counts(rows & members)
            if not len(allowed := allowed[kept[allowed] > 0]):
                return
            kept, wrong = kept[allowed], self._counts(rows & others)[allowed]
            before = size(rows & members) / size(rows & (members | others))
            premise = *premise, int(allowed[np.argmax(kept * np.log(kept / (kept + wrong) / before))])
            rows = rows & self.met[premise[-1]]
            yield premise

    def _allowed(self, rows: np.ndarray) -> np.ndarray:
        """The conditions that narrow the rows down, and leave enough."""
        counts = self._counts(rows)
        return np.flatnonzero((counts >= self.least) & (counts < size(rows)))

    def _counts(self, rows: np.ndarray) -> np.ndarray:
        return common_bits(self._by_word, rows.view(np.int64))

    @cached_property
    def _by_word(self) -> np.ndarray:
        return np.ascontiguousarray(self.met.T).view(np.int64)


def _without(premise: Premise, condition: int) -> Premise:
    return tuple(own for own in premise if own != condition)


def _nats(good: np.ndarray | int, bad: np.ndarray | int) -> np.ndarray:
    """The entropy of so many rows of two kinds, times their number."""
    first, second, both = (own * np.log(np.maximum(own, 1)) for own in (good, bad, good + bad))
    return both - first - second
