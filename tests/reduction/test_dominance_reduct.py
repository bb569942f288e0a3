import naive_dominance as naive
import numpy as np
import pytest

import roughcut
from roughcut import DominanceReduct
from roughcut.reduction import dominance
from roughcut.reduction.criterion import Criterion

pytestmark = pytest.mark.filterwarnings("ignore:The direction")


@pytest.mark.parametrize("consistency", [1, 0.8])
def test_a_reduct_keeps_the_quality(consistency):
    for seed in range(40):
        X, y, signs = naive.ordered_table(seed)
        model = DominanceReduct(naive.prefer(signs), consistency).fit(X, y)

        def quality(columns, X=X, y=y, signs=signs):
            return naive.quality(X[:, sorted(columns)], y, signs[sorted(columns)], consistency)

        every, kept = set(range(X.shape[1])), set(model.selected_.tolist())
        assert model.quality_ == pytest.approx(quality(kept))
        assert model.trace_.total == pytest.approx(quality(every))
        assert quality(kept) >= quality(every)
        if consistency == 1:
            assert all(quality(kept - {column}) < quality(every) for column in kept)
            assert set(model.core_) == {column for column in every if quality(every - {column}) < quality(every)}


def test_a_limit_takes_the_columns_that_matter_even_where_none_gains_alone():
    X = np.random.default_rng(0).integers(1, 6, (3000, 8))
    y = np.digitize(X[:, [3, 5, 6, 7]].sum(axis=1), [10, 12, 14])
    assert sorted(DominanceReduct().fit(X, y).selected_) == [3, 5, 6, 7]
    assert set(DominanceReduct(max_features=2).fit(X, y).selected_) < {3, 5, 6, 7}


def test_it_warns_of_a_reversed_column_and_is_saved(tmp_path):
    X = np.random.default_rng(0).integers(1, 6, (100, 3))
    y = X[:, 0] > X[:, 2]
    with pytest.warns(UserWarning, match="direction of x2 looks reversed"):
        DominanceReduct().fit(X, y)
    roughcut.save(DominanceReduct({2: "low"}).fit(X, y), tmp_path / "model.json")
    loaded = roughcut.load(tmp_path / "model.json")
    assert (loaded.prefer, loaded.quality_, loaded.core_.tolist()) == ({2: "low"}, 1, [0, 2])
    assert (loaded.transform(X) == X[:, [0, 2]]).all()


def test_trying_the_likeliest_rows_first_changes_nothing(monkeypatch):
    monkeypatch.setattr(dominance, "SAMPLED_ROWS", 20)
    tables = [np.random.default_rng(seed).normal(size=(400, 7)) for seed in range(10)]

    def traces():
        return [DominanceReduct(consistency=0.8).fit(X[:, 1:], X[:, :4] @ [1, 3, 2, 1] > 0).trace_ for X in tables]

    found = traces()
    monkeypatch.setattr(dominance.Quality, "complete", Criterion.complete)
    assert traces() == found
