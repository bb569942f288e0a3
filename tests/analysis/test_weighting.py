from itertools import permutations

import numpy as np
import polars as pl
import pytest
from sklearn.datasets import load_wine, make_classification

from roughcut import read_table
from roughcut.analysis.shapley import exact_values, sampled_values
from roughcut.analysis.weighting import weights
from roughcut.errors import RoughcutError
from roughcut.partitions.information import Indiscernibility
from roughcut.partitions.measures import dependency, mutual_information
from roughcut.table.method import Method

from samples import CASES, EXAMPLES


def slow_shapley(X, y):
    width = X.shape[1]
    known, values = {}, np.zeros(width)

    def told(columns):
        key = frozenset(columns)
        if key not in known:
            known[key] = mutual_information(X, y, list(key))
        return known[key]

    orders = list(permutations(range(width)))
    for order in orders:
        for place, column in enumerate(order):
            values[column] += told(order[: place + 1]) - told(order[:place])
    return values / len(orders)


@pytest.mark.parametrize("seed", range(8))
def test_the_three_measures_match_their_definitions(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(3, size=(random.integers(8, 60), 5)), random.integers(3, size=60)
    X[0, 0], y = 7, y[: len(X)]
    found = weights(X, y, None)
    shapley = slow_shapley(X, y)
    alone = np.array([dependency(X, y, [column]) for column in range(5)])
    without = np.array([dependency(np.delete(X, column, axis=1), y) for column in range(5)])
    assert found.orders is None
    assert found.information == pytest.approx(shapley.sum())
    np.testing.assert_allclose(found.weight, shapley / shapley.sum())
    np.testing.assert_allclose(found.region_share, alone / (alone.sum() or 1))
    np.testing.assert_allclose(found.significance, dependency(X, y) - without, atol=1e-12)


def test_the_region_share_is_the_papers_significance_on_its_table():
    frame = pl.read_csv(EXAMPLES / "yang.csv")
    found = weights(frame[:, :-1], frame[:, -1], None)
    np.testing.assert_allclose(found.region_share, [0.3846, 0.2308, 0.3846], atol=1e-4)


def test_sampling_agrees_with_the_exact_values_where_positions_are_thinned():
    random = np.random.default_rng(0)
    X = (random.random((200, 12)) < np.linspace(0.05, 0.4, 12)).astype(int)
    start = Indiscernibility.lossless(Method().table(X, X[:, :8].sum(axis=1) % 3))
    exact = exact_values(start, np.arange(12))
    np.testing.assert_allclose(sampled_values(start, np.arange(12), 500, random), exact, rtol=0.06)


@pytest.mark.parametrize("width", [4, 13])
def test_copies_share_equally_and_a_constant_gets_nothing(width):
    X, y = load_wine(return_X_y=True)
    X = np.column_stack([X[:, :width], X[:, 0] * 1000 + 5, np.ones(len(y))])
    found = weights(X, y)
    assert (found.orders is None) == (width == 4)
    assert found.weight.sum() == pytest.approx(1)
    assert found.weight[0] == found.weight[-2] > 0
    assert found.weight[-1] == found.drop[0] == 0


NOISES = {
    "numbers": lambda random, rows: random.normal(size=rows),
    "with blanks": lambda random, rows: np.where(random.random(rows) < 0.3, np.nan, random.random(rows)),
    "two grades": lambda random, rows: random.integers(2, size=rows),
    "ten grades": lambda random, rows: random.integers(10, size=rows),
    "forty towns": lambda random, rows: [f"town {code}" for code in random.integers(40, size=rows)],
}


@pytest.mark.parametrize("kind", NOISES)
def test_noise_added_to_wine_comes_last(kind):
    X, y = load_wine(return_X_y=True)
    for seed in range(2):
        frame = pl.DataFrame(X).with_columns(noise=pl.Series(NOISES[kind](np.random.default_rng(seed), len(y))))
        found = weights(frame, y)
        assert found.names[found.ranking[-1]] == "noise"
        assert found.weight[-1] < found.weight[:-1].min()


def test_many_noise_columns_do_not_outweigh_a_few_real_ones():
    X, y = make_classification(2000, 60, n_informative=4, n_redundant=0, shuffle=False, random_state=0)
    assert weights(X, y).weight[:4].sum() > 0.95


def test_columns_that_tell_only_together_get_their_share():
    X = np.random.default_rng(0).normal(size=(300, 8))
    found = weights(X, ((X[:, 0] > 0) ^ (X[:, 1] > 0)) + 2 * (X[:, 2] > 0))
    assert found.coding == "mdlp and quartiles"
    np.testing.assert_allclose(found.weight, [0.25, 0.25, 0.5, 0, 0, 0, 0, 0], atol=0.04)


def test_three_columns_that_tell_only_all_together_are_not_taken_for_noise():
    X = np.indices((5, 5, 5)).reshape(3, -1).T
    np.testing.assert_allclose(weights(X, X.sum(axis=1) % 5).weight, 1 / 3)


def test_a_small_table_gives_every_column_a_share_and_thirty_rows_are_coded_like_fewer():
    X = np.random.default_rng(0).normal(size=(32, 4))
    found = [weights(X[:rows], X[:rows, 2] > 0) for rows in (28, 29, 30, 31)]
    assert {(own.coding, own.ranking[0]) for own in found} == {("mdlp and medians", 2)}
    assert min(own.weight.min() for own in found[:3]) > 0


def test_coin_flips_get_next_to_nothing_beside_weak_columns():
    X, y = make_classification(3000, 8, n_informative=5, flip_y=0.5, weights=[0.95], random_state=0)
    assert weights(np.hstack([X, np.random.default_rng(0).integers(2, size=(3000, 20))]), y).weight[8:].sum() < 0.05


def test_given_columns_share_all_the_weight_and_none_is_screened_out():
    X, y = load_wine(return_X_y=True)
    X[:, 1] = np.random.default_rng(0).random(len(y))
    found = weights(X, y, columns=[6, 1, 12])
    assert found.ranking[:3].tolist() == [6, 12, 1]
    assert np.flatnonzero(found.weight).tolist() == [1, 6, 12]
    np.testing.assert_allclose(found.weight[[1, 6, 12]].sum(), 1)


def test_a_subject_with_one_decision_counts_once():
    found = weights(*read_table(CASES / "visits.csv"))
    assert (found.rows, found.table_rows, found.weight[0]) == (40, 320, 0)


def test_a_number_is_weighed_by_its_grades():
    X = np.random.default_rng(0).normal(size=(1000, 5))
    found = weights(X, np.exp(2 * X[:, 3] + X[:, 0]))
    assert found.ranking[:2].tolist() == [3, 0]
    assert np.count_nonzero(found.weight) == 2


def test_without_a_decision_the_weights_share_what_tells_rows_apart():
    X = np.array([[first, first, second, 0] for first in (0, 1) for second in range(4)])
    found = weights(X, None)
    assert found.information == pytest.approx(3)
    np.testing.assert_allclose(found.weight, [1 / 6, 1 / 6, 2 / 3, 0])
    assert found.significance.tolist() == [0, 0, 1, 0]
    with pytest.raises(RoughcutError, match="need a decision"):
        weights(X, None, "mdlp")


def test_rows_are_scored_and_ranked_by_name_also_without_a_decision():
    frame = pl.DataFrame(
        {
            "city": list("abcdefgh"),
            "income": [10.5, 20.5, 30.5, 40.5, 50.5, 60.5, 60.5, None],
            "smog": [9.5, 7.5, 8.5, 1.5, 5.5, 3.5, 3.5, 2.5],
            "coast": list("nynyyyyy"),
        }
    )
    found = weights(frame, [0, 0, 0, 1, 1, 1, None, 1], prefer={"smog": "low"})
    scores, (income, smog) = found.composite, found.weight[1:3]
    expected = ((frame["income"] - 10.5) / 50 * income + (9.5 - frame["smog"]) / 8 * smog) / (income + smog)
    np.testing.assert_allclose(scores.score, expected.fill_null(7 / 8))
    assert (scores.names, scores.low, scores.unscored, scores.incomplete) == (
        tuple("abcdefgh"),
        ("smog",),
        ("coast",),
        1,
    )
    assert scores.rank[[0, 5, 6]].tolist() == [8, scores.rank[5], scores.rank[5]]
    assert scores.rank.tolist() == [1 + sum(scores.score > own) for own in scores.score]


@pytest.mark.parametrize("X", [[["a"], ["a"], ["b"], ["b"]], [[1.5]] * 4])
def test_without_information_all_weights_are_zero_with_the_reason(X):
    found = weights(X, [0, 1, 0, 1])
    assert found.weight.tolist() == [0]
    assert "tell nothing" in found.reason


def test_identifiers_and_ignored_columns_get_nothing():
    X, y = load_wine(return_X_y=True)
    frame = pl.DataFrame({"id": np.arange(len(y)), "leak": y, "a": X[:, 0], "b": X[:, 6]})
    found = weights(frame, y, ignore="leak")
    assert not np.any([found.weight[:2], found.significance[:2], found.region_share[:2]])
    assert found.weight[2:].sum() == pytest.approx(1)


def test_a_sample_does_not_depend_on_row_order_or_threads():
    X, y = make_classification(600, 20, n_informative=15, n_redundant=0, random_state=0)
    order = np.random.default_rng(0).permutation(600)
    first, second = weights(X, y, max_rows=400, n_jobs=1), weights(X[order], y[order], max_rows=400, n_jobs=2)
    assert (first.rows, first.table_rows) == (400, 600)
    np.testing.assert_array_equal(first.weight, second.weight)


def test_an_unknown_coding_is_refused():
    with pytest.raises(RoughcutError, match="mdlp"):
        weights([[0], [1]], [0, 1], "median")


def test_a_weak_trend_counts_beside_a_strong_one():
    found = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        X = random.normal(size=(350, 12))
        found.append(weights(X, X[:, :3] @ [1.5, 0.7, 0.6] + random.logistic(size=350) > 0).weight)
    assert (np.array(found)[:, 1:3] > 0).mean() >= 0.5
    assert np.array(found)[:, 3:].sum(axis=1).mean() < 0.02


@pytest.mark.parametrize("as_classes", [False, True])
def test_noise_does_not_tell_a_varying_decision_by_naming_its_subjects(as_classes):
    random, subject = np.random.default_rng(0), np.arange(2400) // 12
    X = np.c_[random.normal(size=2400), random.normal(size=(200, 6))[subject]]
    y = X[:, 0] + 1.5 * random.normal(size=200)[subject]
    y = y > 0 if as_classes else y
    assert weights(X, y, groups=subject).weight[0] == 1
    assert weights(X, y, groups=False).weight[0] < 0.8
    assert weights(X, X[:, 0] > 0, groups=subject).rows == 2400


@pytest.mark.parametrize(
    ("target", "prefer", "low"),
    [
        ("quality", None, ("smog",)),
        ("label", None, ("smog",)),
        ("quality", "high", ()),
        ("quality", {"smog": "high", "income": "high"}, ()),
        ("rank", {"income": "high"}, ("smog",)),
        ("rank", {"smog": "none"}, ()),
    ],
)
def test_less_is_better_in_a_column_that_runs_against_the_decision(target, prefer, low):
    random = np.random.default_rng(0)
    X = pl.DataFrame(random.normal(size=(300, 4)), ["income", "parks", "smog", "noise"])
    quality = (2 * X["income"] + X["parks"] - X["smog"]).to_numpy()
    y = {"quality": quality, "rank": (-quality).argsort().argsort() + 1, "label": np.where(quality > 0, "good", "poor")}
    task = "classes" if target == "label" else "number"
    found = weights(X, y[target], prefer=prefer, task=task).composite
    assert found.low == found.turned == low
    if low:
        told = weights(X, y[target], prefer={"income": "high", "parks": "high", "smog": "low"}, task=task).composite
        assert (found.score.tolist(), told.turned) == (told.score.tolist(), ())
