"""Rules for all classes, with bounded effort.

Each rule costs a pass over the table, and noise needs a rule for every few rows, so plain LEM2 is quadratic. Here it
runs on the whole table until `EFFORT` is spent, which a table of up to 4,096 distinct rows never reaches. Whatever
is still uncovered then gets its rules within small parts of the table.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain

import numpy as np

from roughcut.rules.boxes import FREE, Boxes
from roughcut.rules.concepts import Blocks, Concepts
from roughcut.rules.lem2 import Universe
from roughcut.rules.parts import Parts, child_of, divide, groups
from roughcut.runtime.progress import report
from roughcut.runtime.threads import run_all

EFFORT = 4096**2  # Distinct rows times rules.
PART_ROWS = 1024
THREAD_ROWS = 100  # Smaller parts, as a column of many categories makes, are mostly Python, which threads only slow.

_UNBOUNDED = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Found:
    """Rules as boxes, each with its concept and the part in which it was found."""

    boxes: Boxes
    concept: np.ndarray
    part: np.ndarray


@dataclass(frozen=True)
class _Part:
    """Some blocks, their entries, and the conditions that lead to them: each as a column and two ends."""

    parent: int
    blocks: np.ndarray
    concepts: Concepts
    path: tuple[tuple[int, int, int], ...] = ()


def induce(blocks: Blocks, ordered: np.ndarray, boundary: str, threads: int) -> tuple[Found, Parts]:
    """`ordered` gives each column's number of intervals, or 0 for categories."""
    coverer = _Coverer(blocks.codes, blocks.weight, blocks.mixed, ordered)
    whole = _Part(-1, np.arange(blocks.codes.shape[1]), Concepts.of(blocks, boundary))
    report("Finding rules", 0, 1)
    found = [coverer.cover(0, whole, threads, limit=EFFORT // len(whole.blocks))]
    parts, leaves = _nest(whole, blocks, ordered, threads)

    def cover_leaf(position: int) -> Found:
        report("Finding rules", position, len(leaves))
        return coverer.cover(leaves[position], parts[leaves[position]], threads=1, limit=EFFORT)

    tiny = sum(len(parts[leaf].blocks) for leaf in leaves) < THREAD_ROWS * len(leaves)
    found += run_all(cover_leaf, range(len(leaves)), 1 if tiny else threads)
    steps = np.array([(part.parent, *(part.path or [(0, 0, 0)])[-1]) for part in parts])
    return _joined(found), Parts(*np.ascontiguousarray(steps.T))


def _nest(whole: _Part, blocks: Blocks, ordered: np.ndarray, threads: int) -> tuple[list[_Part], list[int]]:
    """Divide until each part is small, of one class, or covered. Gives all parts, and those left to cover."""
    if not whole.concepts.open.any():
        return [whole], []
    label, mixed, parts, done = blocks.commonest, blocks.mixed, [whole], 0

    def children(number: int) -> list[_Part]:
        own, concepts, path = parts[number].blocks, parts[number].concepts, parts[number].path
        if len(own) <= PART_ROWS or not concepts.open.any() or not (np.ptp(label[own]) or mixed[own].any()):
            return []
        column, low, high = divide(blocks.codes, own, label, ordered)
        codes = blocks.codes[column]
        entries = dict(groups(child_of(codes.take(concepts.block), low, high)))
        parts[number] = _Part(parts[number].parent, own[:0].copy(), concepts.take(own[:0]), path)
        return [
            _Part(number, own[at], concepts.take(entries[child]), (*path, (column, int(low[child]), int(high[child]))))
            for child, at in groups(child_of(codes.take(own), low, high))
        ]

    while done < len(parts):  # A generation at a time, so that parents come in rising order.
        generation, done = range(done, len(parts)), len(parts)
        parts += chain.from_iterable(run_all(children, generation, threads))
    return parts, [number for number, part in enumerate(parts) if part.concepts.open.any()]


@dataclass(frozen=True)
class _Coverer:
    codes: np.ndarray
    weight: np.ndarray
    mixed: np.ndarray
    ordered: np.ndarray

    def cover(self, number: int, part: _Part, threads: int, limit: int) -> Found:
        """Rules for each concept of a part, and close the entries that they cover.

        A concept may have its share of `limit` rules by size, or an equal share if that is more.
        """
        size, concepts = len(part.blocks), part.concepts
        universe = Universe.of(self.codes.take(part.blocks, axis=1), self.weight[part.blocks], self.ordered)
        rows, mixed = part.blocks.searchsorted(concepts.block), self.mixed[part.blocks]
        jobs = [(concept, entries) for concept, entries in groups(concepts.concept) if concepts.open[entries].any()]

        def cover_concept(job: tuple[int, np.ndarray]) -> Found:
            concept, entries = job
            members, goal = np.zeros(size, dtype=bool), rows[entries[concepts.open[entries]]]
            members[rows[entries]] = True
            low, high, covered = universe.cover(members, goal, max(limit * len(goal) // size, limit // len(jobs)))
            concepts.open[entries] &= ~np.take(covered.any(axis=0), rows[entries])
            if concept % 2:  # A rule that touches no mixed block says nothing that the certain rules do not.
                doubtful = (covered & mixed).any(axis=1)
                low, high = low[doubtful], high[doubtful]
            return Found(_within(low, high, part), np.full(len(low), concept), np.full(len(low), number))

        return _joined(run_all(cover_concept, jobs, threads))


def _within(low: np.ndarray, high: np.ndarray, part: _Part) -> Boxes:
    """A rule found in a part holds only there, so it takes on the part's conditions."""
    least, most = np.full((2, low.shape[1]), [[FREE], [_UNBOUNDED]], np.int32)
    for column, own_least, own_most in part.path:
        least[column], most[column] = max(least[column], own_least), min(most[column], own_most)
    return Boxes.of(np.maximum(low, least), np.where(low == FREE, most, np.minimum(high, most)))


def _joined(several: list[Found]) -> Found:
    return Found(
        Boxes.joined([own.boxes for own in several]),
        np.concatenate([own.concept for own in several]),
        np.concatenate([own.part for own in several]),
    )
