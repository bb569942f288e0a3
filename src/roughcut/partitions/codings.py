"""The codes that split blocks: a column's own or those of its intervals, and the packed form in which they travel."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughcut.partitions.sorting import Codes
from roughcut.table.slab import Slab, code_type


def coding(slab: Slab, position: int, ranks: np.ndarray | None) -> Codes:
    """A column's codes and their size: as they are, or under cuts given as ranks, with missing apart."""
    codes = slab.column(position)
    if ranks is None:
        return codes, int(slab.sizes[position])
    facts = slab.facts[position]
    if facts["missing"]:
        ranks = np.append(ranks, facts["distinct"] - 1)
    if len(ranks) <= 4:
        intervals = np.zeros(len(codes), np.uint8)
        for rank in ranks.tolist():
            intervals += codes > rank
        return intervals, len(ranks) + 1
    widths = np.diff(ranks, prepend=-1, append=slab.sizes[position] - 1)
    return np.repeat(np.arange(len(widths), dtype=code_type(len(widths))), widths).take(codes), len(widths)


def bits_for(size: int) -> int:
    """The bits that tell `size` codes apart."""
    return (size - 1).bit_length()


@dataclass(frozen=True)
class PackedCoding:
    """Some rows' codes, in as few bits as their `size` needs. `planes[b]` holds bit b of each, eight to a byte."""

    planes: np.ndarray
    size: int

    @classmethod
    def of(cls, whole: Codes, rows: np.ndarray) -> PackedCoding:
        codes, size = whole[0].take(rows), whole[1]
        return cls(np.array([np.packbits(codes & (1 << bit)) for bit in range(bits_for(size))]), size)

    def unpacked(self, rows: np.ndarray, length: int) -> Codes:
        """A column of that length, in which only the rows that were packed have their codes."""
        codes, column = np.zeros(len(rows), code_type(self.size)), np.zeros(length, code_type(self.size))
        for plane in self.planes[::-1]:
            codes += codes
            codes += np.unpackbits(plane, count=len(rows))
        column[rows] = codes
        return column, self.size
