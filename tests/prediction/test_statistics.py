"""The figures that a choice goes by, against SciPy, scikit-learn and plain loops."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import r2_score, roc_auc_score

from roughcut.prediction import association, curves
from roughcut.prediction.aim import Aim
from roughcut.prediction.forest import Fit, Forest
from roughcut.prediction.sample import draw_sample
from roughcut.prediction.teams import find_teams
from roughcut.reduction.predictive import Predictive

ROWS = 200


def sample_of(X, y, *, sample_weight=None, **options):
    return draw_sample(Predictive(**options).table(X, y, sample_weight=sample_weight), np.arange(len(X)), [])[0]


def fit_of(predictions):
    return Fit(np.arange(1), predictions, np.empty(0), np.empty(0), np.empty(0), 0 * predictions)


@pytest.mark.parametrize("classes", [2, 4])
def test_categories_are_tested_as_by_pearson_and_benjamini_and_hochberg(classes):
    random = np.random.default_rng(classes)
    X = random.integers(3, size=(ROWS, 8))
    y = np.where(random.random(ROWS) < 0.3, X[:, 0] % classes, random.integers(classes, size=ROWS))
    chances = [stats.chi2_contingency(stats.contingency.crosstab(own, y).count).pvalue for own in X.T]
    found = association.false_discovery_rates(sample_of(X, y, nominal=range(8)), 8)
    assert found == pytest.approx(stats.false_discovery_control(chances), rel=1e-6)


@pytest.mark.parametrize("shape", [lambda x: x, np.abs, lambda x: np.where(x > 1, np.nan, 0)])
def test_a_slope_a_bend_and_a_gap_are_associations(shape):
    X = np.random.default_rng(0).normal(size=(ROWS, 10))
    effect = shape(X[:, 3])
    X[np.isnan(effect), 3] = np.nan
    y = np.nan_to_num(effect, nan=2) + np.random.default_rng(1).normal(size=ROWS)
    assert association.associated_columns(sample_of(X, y), 10) == {3}


@pytest.mark.parametrize("seed", range(5))
def test_curves_gain_what_least_squares_does(seed):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=(ROWS, 2)), random.integers(5, size=ROWS), random.integers(2, size=ROWS)])
    X[:30, 1] = np.nan
    sample = sample_of(X, random.integers(3, size=ROWS), sample_weight=random.uniform(1, 3, ROWS), nominal=[2])
    aim, roots = random.normal(size=(ROWS, 3)) + X[:, [0, 2, 3]], np.sqrt(sample.target.shares)[:, None]

    def error_and_terms(columns):
        terms = np.vstack([np.ones(ROWS), *(curves._terms(sample, at) for at in columns)]).T * roots
        weights, _, rank, _ = np.linalg.lstsq(terms, aim * roots, rcond=1e-6)
        return np.array([((terms @ weights - aim * roots) ** 2).sum(), rank])

    measure, (first, *others) = curves.Curves(sample, aim), random.permutation(4).tolist()
    measure.add(first)
    before = error_and_terms([first])
    expected = [(before - error_and_terms([first, other])) @ [1, before[0] / ROWS] for other in others]
    assert measure.gains(others) == pytest.approx(expected, abs=2e-3)


def test_points_are_auc_and_r2():
    random = np.random.default_rng(0)
    X, predictions = random.normal(size=(ROWS, 2)), random.random((ROWS, 1)).round(1)
    weights, y = random.uniform(1, 3, ROWS), predictions[:, 0] + X[:, 0]
    number, classes = (sample_of(X, own, sample_weight=weights).target for own in (y, y > 1))
    expected = r2_score(number.value, predictions, sample_weight=weights)
    assert Aim(number, number.matrix).points(fit_of(predictions)) == pytest.approx(100 * expected)
    partly = random.random(ROWS)  # Each row stands once in each class.
    expected = roc_auc_score(
        np.repeat([1, 0], ROWS),
        np.tile(predictions[:, 0], 2),
        sample_weight=np.r_[partly * weights, (1 - partly) * weights],
    )
    assert Aim(classes, partly[:, None]).points(fit_of(predictions)) == pytest.approx(100 * expected)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_teams_are_those_of_a_full_search(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(2 * ROWS, 7))
    y = sum(np.sign(X[:, random.permutation(7)[:size]]).prod(axis=1) for size in (2, 2, 3, 3)) + X[:, 0] / 100
    sample = sample_of(X, y)

    def score(team):
        products = sample.places[list(team)].prod(axis=0) * sample.target.value
        return products.sum() ** 2 / (products**2).sum()

    expected = [list(max(combinations(range(7), size), key=score)) for size in (2, 3)]
    assert find_teams(sample, list(range(7)), Forest(sample, random, 1).fit([])) == expected
