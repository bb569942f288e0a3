import numpy as np
import pytest
from sklearn.datasets import make_classification

from roughcut import FuzzyMIReducer
from roughcut.fuzzy import levels
from roughcut.fuzzy.terms import Terms
from roughcut.partitions.information import Indiscernibility
from roughcut.partitions.packed import PackedSlab
from roughcut.reduction.fuzzy_mi import LevelInformation
from roughcut.table.encoding import table_as_it_is

import naive


@pytest.mark.parametrize("seed", range(12))
def test_gains_of_packed_columns_equal_their_definition(seed):
    """The blocks range from hundreds of rows, which need tallies, to a few."""
    random = np.random.default_rng(seed)
    rows, columns = random.choice([63, 64, 500]), random.integers(5, 10)
    X = np.where(random.random((rows, columns)) < 0.1, np.nan, random.normal(size=(rows, columns)))
    y = random.integers(3, size=rows)
    table = table_as_it_is(X, y)
    stack = levels.level_table(table, Terms.of(table), 1)
    assert all(isinstance(slab, PackedSlab) for (slab,) in stack.slabs.items)
    codes = np.transpose([stack.column(column) for column in range(columns)]).tolist()
    for count in range(4):
        chosen, rest = list(range(count)), np.arange(count, columns)
        before = naive.entropy(codes, y.tolist(), chosen)
        expected = [before - naive.entropy(codes, y.tolist(), [*chosen, own]) for own in rest.tolist()]
        assert Indiscernibility.of_classes(stack).add(chosen).information_gains(rest) == pytest.approx(expected)


@pytest.mark.parametrize("stop", ["chance", "lossless", 0.1])
@pytest.mark.parametrize("seed", range(8))
def test_packing_and_pruning_by_one_level_change_nothing(seed, stop, monkeypatch):
    X, y = make_classification(60 * (seed + 1), 14, n_informative=4, n_redundant=6, flip_y=0.05, random_state=seed)
    X[:, 0] = X[:, 1]  # For ties.
    model = FuzzyMIReducer(stop=stop, levels=1 + seed, require=[2] if seed % 2 else None)
    found = model.fit(X, y).trace_
    monkeypatch.setattr(levels, "CODES", 0)
    monkeypatch.setattr(LevelInformation, "plainly_needed", lambda self, columns: [])
    assert model.fit(X, y).trace_ == found


def test_packing_keeps_the_order_that_shuffles_start_from(monkeypatch):
    table = table_as_it_is(*make_classification(200, 7, random_state=0))
    packed = levels.level_table(table, Terms.of(table), 10).canonical_order
    monkeypatch.setattr(levels, "CODES", 0)
    assert levels.level_table(table, Terms.of(table), 10).canonical_order.tolist() == packed.tolist()
