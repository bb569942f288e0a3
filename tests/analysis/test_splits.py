"""Rows that depend on each other never stand on both sides."""

import numpy as np
import polars as pl
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GroupKFold, PredefinedSplit, StratifiedKFold, TimeSeriesSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

from roughcut import compare, permutation_test, read_table, selection_frequency
from roughcut.analysis.splits import draw_resample, make_splits, shuffle
from roughcut.analysis.study import Study
from roughcut.errors import RoughcutError
from roughcut.table.method import Method

from samples import CASES


def visits(seed, subjects=40):
    """Two to eight nearly equal rows of each subject, whose label is a coin flip."""
    random = np.random.default_rng(seed)
    subject = np.repeat(np.arange(subjects), random.integers(2, 9, subjects))
    X = random.normal(size=(subjects, 4))[subject] + random.normal(size=(len(subject), 4)) / 100
    return X, random.permutation(np.arange(subjects) % 2)[subject], subject


def sample_of(X, y, groups=None, time=None):
    random = np.random.default_rng(0)
    return Study.read(Method(), X, y, groups, time).sample(None, random), random


@pytest.mark.parametrize("ignore", [None, "patient"])
def test_coin_flips_by_patient_are_not_certified_unasked(ignore):
    X, y = read_table(CASES / "visits.csv")
    found = compare(X, y, ["mibark", "rules"], ignore=ignore)
    assert (found.holdout.dependence, found.holdout.group_column, found.holdout.groups) == ("subjects", "patient", 40)
    assert found["all columns"].columns == 3
    assert all(score.versus_guessing.verdict != "better" for score in found.scores)
    assert permutation_test(X, y, "mibark", permutations=19, ignore=ignore).p_value > 0.05
    assert selection_frequency(X, y, "mibark", resamples=3, ignore=ignore).frequency[0] == 0


def test_groups_false_takes_rows_as_independent_and_says_so():
    X, y, _ = visits(0)
    found = compare(X, y, [], groups=False)
    assert found["all columns"].score > 0.95
    assert "independent" in str(found.holdout.notes[0])


def test_with_groups_the_p_values_of_noise_are_spread_evenly():
    found = [permutation_test(X, y, "mibark", groups=own, permutations=9) for X, y, own in map(visits, range(20))]
    assert sum(one.p_value <= 0.1 for one in found) <= 5
    assert 0.35 < np.mean([one.p_value for one in found]) < 0.75


def test_a_real_signal_is_still_found_among_groups():
    X, y, subject = visits(0)
    X[:, 0] += 4 * y
    assert permutation_test(X, y, "mibark", groups=subject, permutations=19).p_value == 0.05
    assert compare(X, y, "mibark", groups=subject)["mibark"].versus_guessing.verdict == "better"


def test_two_sites_predict_each_other():
    X = np.random.default_rng(0).normal(size=(100, 3))
    found = compare(X, X[:, 0] > 0, "predictive", groups=np.arange(100) % 2)
    assert (found.folds, found["predictive"].columns) == (2, 1)
    assert selection_frequency(X, X[:, 0] > 0, groups=np.arange(100) % 2, resamples=2).frequency[0] == 1


def test_folds_resamples_and_shuffles_keep_groups_whole():
    sample, random = sample_of(*visits(1))
    groups, y = sample.groups, sample.table.y
    splits = make_splits(sample, 5, 1, random)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(y)))
    assert not any(np.isin(groups[split.test], groups[split.train]).any() for split in splits)
    drawn = draw_resample(sample, len(y) // 2, random)
    assert np.isin(groups, groups[drawn]).sum() == len(drawn) == pytest.approx(len(y) / 2, abs=4)
    shuffled = y[shuffle(sample, random)]
    assert len({*zip(groups, shuffled, strict=True)}) == 40
    assert (shuffled != y).any()


def test_groups_whose_decisions_vary_trade_them_with_groups_of_their_size():
    X, _, subject = visits(2)
    sample, random = sample_of(X, np.random.default_rng(0).integers(2, size=len(X)), subject)
    order, groups = shuffle(sample, random), sample.groups
    assert sorted(order) == list(range(len(X)))
    assert len({*zip(groups, groups[order], strict=True)}) == 40
    assert (groups[order] != groups).any()


@pytest.mark.parametrize("values", [2, 1000])
def test_copies_of_noise_predict_nothing(values):
    random = np.random.default_rng(0)
    X, y = np.tile(random.integers(values, size=(150, 10)), (3, 1)), np.tile(random.integers(2, size=150), 3)
    found = compare(X, y, [])
    assert found.holdout.copies >= 300
    assert found["all columns"].score < 0.65


def test_with_copies_the_p_values_of_noise_are_spread_evenly():
    random = np.random.default_rng(0)
    tables = [(np.tile(random.random((50, 4)), (3, 1)), np.tile(random.integers(2, size=50), 3)) for _ in range(20)]
    assert 0.35 < np.mean([permutation_test(X, y, "mibark", permutations=9).p_value for X, y in tables]) < 0.75


def test_rows_that_agree_by_chance_are_no_copies():
    X = np.random.default_rng(0).integers(2, size=(300, 3))
    found = compare(X, X.sum(axis=1) % 2, [], classifier="tree")
    assert (found.holdout.copies, found["all columns"].accuracy) == (0, 1)


@pytest.mark.parametrize("grouped", [False, True])
def test_in_time_rows_are_predicted_from_earlier_ones(grouped):
    X, y, subject = visits(0)
    days = np.datetime64("2024-01-01") + np.random.default_rng(0).integers(50, size=len(y))
    sample, random = sample_of(X, y, subject if grouped else False, days)
    splits = make_splits(sample, 4, 1, random)
    assert len(splits) == 4
    for train, test in splits:
        assert sample.times[train].max() < sample.times[test].min()
        assert not grouped or not np.isin(sample.groups[test], sample.groups[train]).any()


def test_a_drift_in_time_is_no_prediction():
    walks = np.random.default_rng(0).normal(size=(400, 5)).cumsum(axis=0)
    X = pl.DataFrame(walks[:, 1:]).with_row_index("step").sample(fraction=1, shuffle=True, seed=0)
    y = walks[X["step"], 0]
    assert compare(X, y, [])["all columns"].r2 > 0.9
    found = compare(X, y, [], time="step")
    assert (found.holdout.time, found["all columns"].columns) == ("step", 4)
    assert found["all columns"].versus_guessing.verdict != "better"
    assert permutation_test(X, y, "quantile", time="step", permutations=19).p_value > 0.05
    assert selection_frequency(X, y, "quantile", time="step", resamples=2).rows == 200


@pytest.mark.parametrize("series", [1, 4])
def test_shuffles_in_time_put_no_jump_into_a_series(series):
    step, group = np.tile(np.arange(60), series), np.arange(series).repeat(60)
    X = np.random.default_rng(0).normal(size=(len(step), 2))
    sample, random = sample_of(X, step // 20, group if series > 1 else False, step)
    sources = np.array([sample.rows[shuffle(sample, random)][sample.rows.argsort()] for _ in range(20)])
    assert np.abs(np.diff(sources.reshape(20, series, 60))).max() == 1
    assert len(np.unique(sources[:, 0])) > 10


def test_no_shuffle_in_time_loses_the_only_fault():
    step = np.arange(100)
    sample, random = sample_of(np.random.default_rng(0).normal(size=(100, 2)), step >= 95, False, step)
    assert all(np.ptp(sample.table.y[shuffle(sample, random)]) for _ in range(30))


def test_in_time_the_p_values_of_unrelated_random_walks_are_spread_evenly():
    walks = np.random.default_rng(0).normal(size=(60, 120, 2)).cumsum(axis=1)
    tables = [(own[:, :1], own[:, 1] > np.median(own[:, 1])) for own in walks]
    found = [permutation_test(X, y, "quantile", time=np.arange(120), permutations=9).p_value for X, y in tables]
    assert np.mean(np.array(found) <= 0.1) <= 0.15


@pytest.mark.parametrize("folds", [StratifiedKFold(3), GroupKFold(4), TimeSeriesSplit(3)], ids=str)
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_a_splitter_gives_scikit_learns_scores(folds):
    X, y, subject = visits(3)
    X = X.clip(-0.5, 0.5)  # So that no fold has values beyond its training rows', which `compare` would draw in.
    found = compare(X, y, [], classifier=GaussianNB(), folds=folds, groups=subject, scoring="f1_macro")
    expected = cross_val_score(GaussianNB(), X, y, groups=subject, cv=folds, scoring="f1_macro")
    assert found["all columns"].fold_scores == pytest.approx(expected)
    assert (found.folds, found.holdout.splitter) == (len(expected), type(folds).__name__)
    assert len(selection_frequency(X, y, "mibark", folds=folds, groups=subject).sizes) == len(expected)
    assert permutation_test(X, y, "mibark", folds=folds, groups=subject, permutations=2).holdout.splitter


def test_listed_folds_count_the_rows_without_a_decision_too():
    X, y = load_iris(return_X_y=True)
    y = np.where(np.arange(150) < 10, np.nan, y)
    for folds in ([(np.arange(140), np.arange(140, 150))], PredefinedSplit([-1] * 140 + [0] * 10)):
        found = compare(X, y, [], folds=folds)["all columns"]
        assert [own.rows for own in found.classes] == [0, 0, 10]
        assert found.versus_guessing.low is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": [1] * 150}, "one group"),
        ({"groups": [1, 2]}, "one value for each"),
        ({"time": [1] * 150}, "same time"),
        ({"time": [1, 2]}, "one value for each"),
        ({"time": [None, *range(149)]}, "blank in 1 row"),
        ({"time": ["soon", "late"] * 75}, "dates or numbers"),
        ({"folds": [1, 2]}, "splitter"),
        ({"folds": GroupKFold()}, "groups"),
    ],
)
def test_bad_groups_times_and_folds_are_named(options, message):
    with pytest.raises(RoughcutError, match=message):
        compare(*load_iris(return_X_y=True), [], **options)
