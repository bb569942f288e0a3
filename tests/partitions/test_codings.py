import numpy as np
import pytest

from roughcut.partitions.codings import PackedCoding
from roughcut.table.slab import code_type


@pytest.mark.parametrize("count", [1, 8, 61])
@pytest.mark.parametrize(("size", "bits"), [(1, 0), (2, 1), (3, 2), (256, 8), (257, 9), (2**31, 31)])
def test_packing_keeps_the_codes_of_its_rows(size, bits, count):
    random = np.random.default_rng(size)
    codes, rows = random.integers(size, size=100, dtype=code_type(size)), random.permutation(100)[:count]
    codes[rows[0]] = size - 1
    packed = PackedCoding.of((codes, size), rows)
    column, found_size = packed.unpacked(rows, 100)
    assert (column[rows].tolist(), found_size) == (codes[rows].tolist(), size)
    assert packed.planes.nbytes == bits * -(-count // 8)
