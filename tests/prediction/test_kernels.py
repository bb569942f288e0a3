"""The kernels and the scores, against slow definitions."""

from dataclasses import replace
from itertools import product

import naive_prediction as naive
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from roughcut.prediction import additive, similarity
from roughcut.prediction.forest import Forest
from roughcut.prediction.sample import draw_rows, draw_sample, target_of
from roughcut.prediction.screening import by_relevance
from roughcut.prediction.target import Target
from roughcut.prediction.trees import FEW_LEVELS, ORDERED, PARTS, TEST, grow_trees
from roughcut.reduction.predictive import Predictive

STRENGTHS = np.array([0.5, 20.0])


def grown(codes, output, value, weight, parts, kind=ORDERED):
    predictions, worth = np.zeros((len(parts), 2, output.max() + 1)), np.zeros((len(codes), 2))
    codes, sizes, kinds = codes.astype(np.uint16), codes.max(axis=1) + 1, np.full(len(codes), kind)
    rows = output.astype(np.uint32), value.astype(np.int32), weight.astype(np.int32), parts.astype(np.uint8)[np.newaxis]
    grow_trees(
        codes, codes, sizes, kinds, *rows, STRENGTHS, len(codes), np.array([9**19], np.uint64), predictions, worth
    )
    return predictions, worth


@pytest.mark.parametrize(("seed", "outputs", "kind"), list(product(range(3), (1, 3), (ORDERED, FEW_LEVELS))))
def test_a_tree_predicts_the_shrunk_means_of_blocks(seed, outputs, kind):
    random = np.random.default_rng(seed)
    codes, output, parts = (random.integers(size, size=80) for size in (2, outputs, PARTS + 1))
    value, weight = random.integers(-9, 9, size=80), random.integers(1, 5, size=80)
    targets = np.eye(outputs)[output] * value[:, np.newaxis]
    predictions, worth = grown(codes[np.newaxis], output, value, weight, parts, kind)
    for level, strength in enumerate(STRENGTHS):
        expected, moved = np.zeros(targets.shape), 0
        for part in range(PARTS):
            held = (parts == part) | (parts == TEST)
            root, means = naive.block_means(codes, targets, weight, ~held, strength)
            expected[held] += means[held]
            moved += (weight * (parts == part)) @ ((means - root) * (targets - root)).sum(axis=1)
        assert predictions[:, level] == pytest.approx(expected)
        assert worth[0, level] == pytest.approx(moved)


def test_a_tree_takes_the_better_split_first_and_shrinks_towards_the_parent():
    random = np.random.default_rng(0)
    codes, parts, weight = random.integers(2, size=(3, 300)), random.integers(PARTS, size=300), np.ones(300, int)
    value = np.array([100, 10, 1]) @ codes
    predictions = grown(codes[::-1], np.zeros(300, int), value, weight, parts)[0]
    for row in range(0, 300, 10):
        expected = naive.nested_means(codes, value[:, np.newaxis], weight, parts != parts[row], STRENGTHS[1], row)
        assert predictions[row, 1] == pytest.approx(expected)


def mixed_sample(classes, rows=90):
    """A number, a colour and a town of many levels, in groups and with weights."""
    random = np.random.default_rng(classes)
    X = np.column_stack([random.normal(size=rows), random.integers(4, size=rows), random.integers(25, size=rows)])
    y = X[:, 0] + X[:, 1] + random.normal(size=rows)
    y = np.argsort(np.argsort(y)) * classes // rows if classes else y
    info = {"groups": np.arange(rows) // 2, "sample_weight": random.uniform(1, 3, rows)}
    return draw_sample(Predictive(nominal=[1, 2]).table(X, y, **info), np.arange(rows), [])[0]


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_similarity_scores_each_candidate_as_defined(classes):
    sample = mixed_sample(classes)
    target, aim = sample.target, np.random.default_rng(0).random(sample.target.matrix.shape)
    measure = similarity.Similarity(sample, aim, threads=1)
    measure.add(0)
    first = np.where(
        target.groups[:, None] == target.groups, np.inf, (sample.places[0, :, None] - sample.places[0]) ** 2
    )
    for column in (1, 2):
        unlike = sample.codes[column, :, None] != sample.codes[column]
        rows = target.matrix if classes > 2 else aim, target.weights / target.weights.mean(), aim, target.mean
        expected = naive.similarity_loss(first + 2 * unlike / unlike.mean(), *rows, 0.7, similarity.SHRINKAGES)
        assert measure._losses([column], np.array([0.7]))[0] == pytest.approx(expected, rel=1e-4)


def test_the_additive_step_is_fitted_on_the_other_parts():
    sample, parts = mixed_sample(0), (np.arange(90) // 2 % (PARTS + 1)).astype(np.uint8)
    target = sample.target
    terms = [sample.places[0], *(codes == level for codes in sample.codes[1:] for level in np.unique(codes))]
    steps = np.zeros((90, 1))
    for part in range(PARTS + 1):
        others = (parts != part) & (parts != TEST)
        steps[parts == part] = naive.column_fit(terms, target.matrix, target.shares, others, additive.NOISE)[
            parts == part
        ]
    counted = target.shares * (parts != TEST)
    length = (counted @ (steps * target.matrix)) / (counted @ steps**2)
    stepped, worth = additive.with_additive_rest(sample, parts, np.zeros((90, 1)))
    assert stepped == pytest.approx(length * steps, abs=1e-6)
    assert worth[:2].min() > abs(worth[2])


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_targets_of_tested_rows_change_no_prediction(classes):
    sample, tested = mixed_sample(classes), np.arange(90) >= 70
    even = replace(sample.target, weights=np.ones(90))
    first, second = (
        Forest(replace(sample, target=target), np.random.default_rng(0), 1, tested).fit([0, 1, 2])
        for target in (even, even.take(np.r_[:70, 89:69:-1]))
    )
    assert first.predictions == pytest.approx(second.predictions)
    assert first.worth == pytest.approx(second.worth)


def test_misranked_pairs_give_the_auc_with_ties_and_weights():
    random = np.random.default_rng(0)
    classes, weights, scores = random.random(200) < 0.2, random.random(200), random.integers(9, size=(200, 1))
    target = Target.of_classes(classes, weights, np.arange(200))
    assert 1 - target.misranked(scores).sum() / 2 == pytest.approx(
        roc_auc_score(classes, scores, sample_weight=weights)
    )


def test_copies_in_a_group_add_no_certainty():
    values = np.random.default_rng(0).normal(size=50)
    apart, grouped = (
        Target.of_numbers(values.repeat(each), np.ones(50 * each), np.arange(50).repeat(each)) for each in (1, 6)
    )
    assert grouped.independent_rows == pytest.approx(50)
    assert grouped.error_of(grouped.losses(0)) == pytest.approx(apart.error_of(apart.losses(0)))


def test_a_deal_keeps_groups_whole_and_spreads_a_rare_class():
    groups = np.arange(400) // 4
    deals = Target.of_classes(groups < 8, np.ones(400), groups).deal(4, 5, np.random.default_rng(0))
    assert (deals.reshape(5, 100, 4) == deals[:, ::4, np.newaxis]).all()
    assert all(np.bincount(deal[:32]).tolist() == [8] * 4 for deal in deals)


def test_large_classes_give_up_rows_first():
    y = np.repeat([0, 1, 2], [900, 300, 20])
    table = Predictive().table(np.arange(1220.0)[:, np.newaxis], y)
    assert np.bincount(y[draw_rows(table, np.arange(1220), 220)]).tolist() == [100, 100, 20]


def test_screening_orders_columns_by_their_best_split():
    random = np.random.default_rng(0)
    X = random.integers(2, size=(200, 30))
    y = X @ random.normal(size=30)
    table, rows = Predictive().table(X, y), np.arange(200)
    expected = np.argsort([-(np.corrcoef(column, y)[0, 1] ** 2) for column in X.T])
    assert by_relevance(table, rows, table.varying, target_of(table, rows)).tolist() == expected.tolist()
