"""What the predictive reducer keeps of tables whose right answer is known."""

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from roughcut import PredictiveReduct, RoughcutError
from roughcut.prediction.assessment import Metric, assess
from roughcut.prediction.selection import select
from roughcut.prediction.stand_ins import find_stand_ins
from roughcut.reduction.predictive import Predictive
from roughcut.runtime.progress import listening

from samples import CASES, mixed_table


def kept(X, y, *, groups=None, sample_weight=None, **options):
    return sorted(PredictiveReduct(**options).fit(X, y, groups=groups, sample_weight=sample_weight).selected_.tolist())


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def assessed(X, y, **row_info):
    method = Predictive()
    table = method.table(X, y, **row_info)
    return assess(table, method.wish(table), select(table, method.wish(table)))


@pytest.mark.parametrize(("case", "right"), [("towns", ["signal"]), ("rare_tail", ["column_0"]), ("visits", [])])
def test_the_cases(case, right):
    frame = pl.read_csv(CASES / f"{case}.csv")
    assert [frame.columns[column] for column in kept(frame[:, :-1], frame[:, -1])] == right


@pytest.mark.parametrize("target", [lambda noise: noise, lambda noise: noise > 0, lambda noise: noise > 1.3])
def test_nothing_is_kept_of_noise_nine_times_in_ten(target):
    found = [kept(normal(100, 10, seed=seed), target(normal(100, seed=100 + seed))) for seed in range(30)]
    assert found.count([]) >= 27


@pytest.mark.parametrize(("parts", "bits"), [(2, False), (2, True), (3, False), (3, True)])
def test_xor_is_found_among_twenty(parts, bits):
    X, right = normal(1000, 20), [3, 11, 17][:parts]
    assert kept(X > 0 if bits else X, (X[:, right] > 0).sum(axis=1) % 2) == right


def test_xor_is_found_whichever_column_leads_by_chance():
    tables = [normal(600, 20, seed=seed) for seed in range(12)]
    assert [kept(X, X[:, 0] * X[:, 1] > 0) for X in tables] == [[0, 1]] * 12


def test_xor_of_three_is_found_in_few_rows():
    tables = [normal(200, 20, seed=seed) for seed in range(10)]
    assert [kept(X, (X[:, 4:7] > 0).sum(axis=1) % 2) for X in tables] == [[4, 5, 6]] * 10


def test_a_pair_that_tells_only_together_is_found_beside_stronger_columns():
    tables = [normal(300, 100, seed=seed) for seed in range(5)]
    assert [kept(X, X[:, 0] + X[:, 1] + X[:, 50] * X[:, 70]) for X in tables] == [[0, 1, 50, 70]] * 5


def test_a_signal_spread_thinly_over_columns_is_kept():
    """Each class is many small clusters, so no column tells alone, and the others nearly make up for any one."""
    centres, classes = normal(100, 12), np.arange(100).repeat(3) % 2
    assert len(kept(centres.repeat(3, axis=0) + 0.4 * normal(300, 12, seed=1), classes, groups=False)) >= 7


def test_blurred_copies_are_dropped():
    X = normal(1000, 8)
    X[:, 2:6] = X[:, [0, 0, 1, 1]] + 0.3 * X[:, 2:6]
    assert kept(X, X[:, 0] + X[:, 1] + 0.5 * normal(1000, seed=1)) == [0, 1]


@pytest.mark.parametrize("shape", [(60, 2000), (200, 30)])
def test_the_path_of_noise_shows_no_skill(shape):
    path = PredictiveReduct().fit(normal(*shape), np.arange(shape[0]) % 2).path_
    assert (path[:, 1] <= 3 * path[:, 2]).all()


def test_many_weak_columns_are_all_kept():
    X = normal(3000, 40)
    assert kept(X, X[:, :25].sum(axis=1) + normal(3000, seed=1)) == list(range(25))


def test_a_column_of_a_thousand_levels_is_kept_only_if_it_tells():
    levels, X = np.random.default_rng(0).integers(1000, size=(2, 6000)), normal(6000, 3)
    y = X[:, 0] + normal(1000, seed=1)[levels[0]]
    assert kept(np.column_stack([X, *levels]), y, nominal=[3, 4]) == [0, 3]


def test_a_gap_can_be_what_tells():
    X, y = normal(300, 5), normal(300, seed=1) > 0
    X[y, 3] = np.nan
    assert kept(X, y) == [3]


def test_a_long_table_keeps_its_rare_class_and_is_not_read_whole():
    X = normal(60_000, 5)
    table = Predictive().table(X, np.where(X[:, 4] > 3.3, 2, X[:, 0] > 0))
    selection = select(table, Predictive().wish(table))
    assert sorted(selection.selected) == [0, 4]
    assert selection.rows <= 6000


def test_a_faint_signal_takes_more_rows():
    X = normal(40_000, 4)
    table = Predictive().table(X, 0.1 * X[:, 2] + normal(40_000, seed=1))
    selection = select(table, Predictive().wish(table))
    assert (selection.selected, selection.rows) == ((2,), 32_000)


def test_a_wide_sparse_table_is_ranked_whole():
    X = sparse.random(600, 2000, 0.2, "csr", random_state=0)
    model = PredictiveReduct().fit(X, (X[:, 5] + X[:, 1700]).toarray().ravel() > 0)
    assert sorted(model.selected_) == [5, 1700]
    assert sorted(model.ranking_) == list(range(2000))


def test_a_slip_of_the_pen_in_a_number_does_not_hide_the_rest():
    X = normal(300, 5)
    first = PredictiveReduct().fit(X, np.r_[1e9, X[1:, 2]]).trace_[0]
    assert first.column == 2
    assert first.gain > 0.7


def test_a_copy_of_a_kept_column_is_dropped_and_stands_in():
    X = normal(400, 4)
    X[:, 3], y = np.round(-17 * X[:, 0], 1), X[:, 0] + X[:, 1] > 0
    selected = kept(X, y)
    assert selected in ([0, 1], [1, 3])
    twin = 0 if 0 in selected else 3
    assert find_stand_ins(Predictive().table(X, y), selected) == {twin: (3 - twin,), 1: ()}


def test_copied_rows_do_not_predict_each_other():
    assert kept(normal(200, 5).repeat(3, axis=0), normal(200, seed=1).repeat(3) > 0) == []


def test_rows_that_agree_by_chance_do_predict_each_other():
    bits = normal(2000, 6) > 0
    assert kept(bits, bits.sum(axis=1) % 2) == list(range(6))


def test_groups_are_held_out_whole():
    X = normal(60, 4).repeat(8, axis=0) + normal(480, 4) / 100
    coins = [normal(60, seed=seed).repeat(8) > 0 for seed in range(1, 11)]
    assert kept(X, coins[0])
    assert [kept(X, y, groups=np.arange(480) // 8) for y in coins].count([]) >= 9


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_few_large_groups_will_do(count):
    X = normal(300, 5)
    assert kept(X, X[:, 1] > 0, groups=np.arange(300) % count) == [1]


def test_weights_say_which_rows_matter():
    X, early = normal(400, 5), np.arange(400) < 200
    y = np.where(early, X[:, 0], X[:, 3]) > 0
    assert [kept(X, y, sample_weight=np.where(heavy, 1000, 1)) for heavy in (early, ~early)] == [[0], [3]]


@pytest.mark.parametrize("rows", [150, 3000])
def test_neither_row_order_nor_threads_matter(rows):
    (X, y), order = mixed_table(rows=rows), np.random.default_rng(0).permutation(rows)
    first, second = PredictiveReduct(n_jobs=1).fit(X, y), PredictiveReduct(n_jobs=3).fit(X[order], y[order])
    assert first.ranking_.tolist() == second.ranking_.tolist()
    assert first.path_.tolist() == second.path_.tolist()


def test_the_options_cut_one_ranking():
    X = np.column_stack([normal(400, 7), np.ones(400)])
    y = X[:, :3] @ [3, 2, 1]
    free, most, exact = (PredictiveReduct(**own).fit(X, y) for own in ({}, {"max_features": 2}, {"n_features": 8}))
    assert (free.selected_.tolist(), most.selected_.tolist()) == ([0, 1, 2], [0, 1])
    assert exact.selected_.tolist() == free.ranking_.tolist()
    assert free.ranking_[-1] == 7
    assert [own.trace_.stop for own in (free, most, exact)] == ["predictive", "max_features", "n_features"]
    assert [step.gain for step in free.trace_] == pytest.approx([9 / 14, 4 / 14, 1 / 14], abs=0.06)


def test_required_columns_come_first_even_on_noise():
    X = normal(300, 6)
    assert PredictiveReduct(require=[4]).fit(X, X[:, 1] > 0).selected_.tolist() == [4, 1]
    assert kept(X, normal(300, seed=1), require=[4, 2]) == [2, 4]


@pytest.mark.parametrize(
    ("options", "groups", "message"),
    [
        ({"n_features": 4}, None, "only 3 columns are usable"),
        ({"n_features": 1, "require": [0, 1]}, None, "2 columns are required"),
        ({"n_features": 2, "max_features": 1}, None, "Give only one"),
        ({"n_features": 0}, None, "n_features"),
        ({}, np.zeros(50), "one group"),
    ],
)
def test_impossible_wishes_are_refused(options, groups, message):
    with pytest.raises(RoughcutError, match=message):
        kept(normal(50, 3), np.arange(50) % 2, groups=groups, **options)


@pytest.mark.parametrize("X", [normal(2, 3), normal(5, 1), np.zeros((40, 2))])
def test_a_table_with_nothing_to_learn_keeps_nothing(X):
    y = np.arange(len(X)) % 2
    assert kept(X, y) == []
    assert assessed(X, y).kept == pytest.approx(0.5, abs=0.2)


def test_progress_is_reported():
    reports = []
    with listening(lambda *report: reports.append(report)):
        kept(*mixed_table())
    assert len(reports) > 10
    assert all(done <= total for _, done, total in reports if total)


def test_the_score_is_not_flattered_by_the_choice():
    """Twenty of 2,000 noise columns, chosen on all rows, would score above 0.9."""
    method = Predictive(n_features=20)
    table = method.table(normal(100, 2000), np.arange(100) % 2)
    assert assess(table, method.wish(table), select(table, method.wish(table))).kept < 0.65


@pytest.mark.parametrize(
    ("rows", "target", "metric", "best", "none"),
    [
        (1500, lambda signal, noise: signal + noise, Metric.R2, 0.5, 0),
        (1500, lambda signal, noise: signal + noise > 0, Metric.AUC, 0.833, 0.5),
        (40_000, lambda signal, noise: np.where(noise > 1.28, 2, signal > 1.28), Metric.ACCURACY, 0.9, 0.81),
    ],
)
def test_the_score_is_near_the_best_possible(rows, target, metric, best, none):
    X = normal(rows, 4)
    found = assessed(X, target(X[:, 0], normal(rows, seed=1)))
    assert found.metric == metric
    assert (found.kept, found.all, found.none) == pytest.approx((best, best, none), abs=0.04)
