"""Short rules as their users meet them."""

import json
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.utils import estimator_checks

import roughcut
from roughcut import RoughcutError, RuleClassifier, RuleRegressor
from roughcut.rules.short import induction
from roughcut.runtime.executor import Executor
from roughcut.runtime.progress import listening

from samples import CASES, mixed_table


def loans(rows, seed=0):
    """Columns of which a target may be made, and a generator for its noise."""
    random = np.random.default_rng(seed)
    columns = {name: random.uniform(0, 100, rows).round(1) for name in ("age", "debt", "pay", "height")}
    columns |= {"job": random.choice(list("abcde"), rows), "town": random.choice(list("abcdefghijklmnopqrst"), rows)}
    return pl.DataFrame(columns), random


def sentences(model):
    return [str(rule) for rule in model.rules_]


def mixed_numbers(seed=0):
    X, y = mixed_table(seed, 300)
    return X, ((y == "yes").cast(float) * 10 + X["noise"]).alias("result")


def meets(condition, value):
    """As the manual defines it."""
    if value is None or condition.kind in ("missing", "present"):
        return (value is None) == (condition.kind == "missing")
    if condition.kind == "interval":
        number = (value - date(1970, 1, 1)).total_seconds() if isinstance(value, date) else value
        return (condition.low is None or number > condition.low) and (
            condition.high is None or number <= condition.high
        )
    text = str(value).lower() if isinstance(value, bool) else value
    return (
        text == condition.value
        if condition.kind == "value"
        else (text in condition.values) == (condition.kind == "among")
    )


def first_rule(model, row):
    return next(rule for rule in model.rules_ if all(meets(own, row[own.column]) for own in rule.conditions))


@pytest.mark.parametrize("seed", range(3))
def test_the_first_rule_that_a_row_meets_decides_it_and_has_its_figures(seed):
    X, y = mixed_table(seed, 400)
    model = RuleClassifier().fit(X, y)
    firsts = [first_rule(model, row) for row in X.to_dicts()]
    assert len(model.rules_) > 2
    for rule in model.rules_:
        labels = y.filter([first.number == rule.number for first in firsts])
        assert (rule.rows, rule.support) == (len(labels), (labels == rule.decision).sum())
        assert rule.coverage == pytest.approx(rule.support / (y == rule.decision).sum())
        assert rule.lift == pytest.approx(rule.shares[rule.subject] / (y == rule.subject).mean())
    new = mixed_table(9, 400)[0].with_columns(pl.col("colour").replace({"green": "pink", "blue": None}))
    expected = [first_rule(model, row) for row in new.to_dicts()]
    assert [own.rules for own in model.explain(new)] == [(rule,) for rule in expected]
    assert model.predict(new).tolist() == [rule.decision for rule in expected]
    assert model.predict_proba(new).tolist() == [[rule.shares[name] for name in model.classes_] for rule in expected]


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_planted_rule_comes_back_with_its_round_cuts(noise):
    X, random = loans(3000)
    y = ((X["age"] > 65) & X["job"].is_in(["b", "d"])).to_numpy() ^ (random.random(3000) < noise)
    assert sentences(RuleClassifier().fit(X, y)) == ["if age > 65 and job in {b, d} then true", "otherwise false"]


def test_a_cut_is_exact_where_the_rows_show_it():
    X, _ = loans(4000)
    assert RuleClassifier().fit(X, X["pay"] > 37.3).score(X, X["pay"] > 37.3) == 1
    X, y = roughcut.read_table(CASES / "rare_tail.csv")
    assert RuleClassifier().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_segment_at_risk_gets_a_rule_though_most_of_it_is_well(seed):
    X, random = loans(6000, seed)
    at_risk = ((X["debt"] > 70) & (X["job"] <= "b")).to_numpy()
    model = RuleClassifier().fit(X, np.where(random.random(6000) < np.where(at_risk, 0.18, 0.04), "bad", "good"))
    rule = model.rules_[0]
    assert (rule.decision, rule.risk, {own.column for own in rule.conditions}) == ("good", "bad", {"debt", "job"})
    assert str(rule).endswith("then risk of bad")
    risks = model.predict_proba(X)[:, 0]
    assert (risks[at_risk].mean(), risks[~at_risk].mean()) == pytest.approx((0.18, 0.04), rel=0.25)


@pytest.mark.parametrize("rows", [40, 300, 2000])
def test_random_targets_get_only_otherwise(rows):
    lengths = []
    for seed in range(5):
        X, random = loans(rows, seed)
        lengths += [len(RuleClassifier().fit(X, random.integers(2 + seed % 2, size=rows)).rules_)]
        lengths += [len(RuleRegressor().fit(X, random.normal(size=rows)).rules_)]
    assert lengths == [1] * 10


def test_the_best_of_thousands_of_random_columns_is_no_rule():
    for random in map(np.random.default_rng, range(3)):
        assert len(RuleClassifier().fit(random.normal(size=(60, 5000)), random.integers(2, size=60)).rules_) == 1


def test_many_weak_columns_among_thousands_give_rules():
    random, y = np.random.default_rng(0), np.arange(1050) % 2
    X = random.normal(size=(1050, 2000)) + y[:, np.newaxis] * (np.arange(2000) < 100)
    assert RuleClassifier().fit(X[:50], y[:50]).score(X[50:], y[50:]) > 0.62


@pytest.mark.parametrize("seed", range(4))
def test_otherwise_is_the_larger_side_and_takes_a_new_blank(seed):
    X, _ = loans(300, seed)
    model = RuleClassifier().fit(X, X["age"] > 70)
    assert sentences(model)[1:] == ["otherwise false"]
    assert not model.predict(X.with_columns(age=pl.lit(None, pl.Float64))).any()


def test_a_blank_is_named_only_where_it_tells():
    X, random = loans(1500)
    blank, high = random.random(1500) < 0.2, (X["pay"] > 50).to_numpy()
    X = X.with_columns(X["pay"].set(pl.Series(blank), None))
    assert "missing" not in repr(RuleClassifier().fit(X, high).rules_)
    assert sentences(RuleClassifier().fit(X, blank)) in (
        ["if pay is missing then true", "otherwise false"],
        ["if pay is not missing then false", "otherwise true"],
    )


def test_levels_and_dates_are_spoken_of_as_such():
    levels = ["none", "mild", "moderate", "severe"]
    days = [date(2020, 1, 1) + timedelta(day) for day in range(0, 1200, 3)]
    X = pl.DataFrame({"pain": pl.Series(levels * 100, dtype=pl.Enum(levels)), "day": days})
    y = (X["pain"] >= "moderate") & (X["day"] > date(2022, 1, 1))
    rule = RuleClassifier(keep="day").fit(X, y).rules_[0]
    assert (str(rule), rule.conditions[0].values) == (
        "if pain ≥ moderate and day > 2022-01-01 then true",
        ("moderate", "severe"),
    )


def test_one_of_two_columns_that_repeat_each_other_is_used():
    X, random = loans(2000)
    X = X.with_columns(cost=(pl.col("pay") * 0.17).round(2))
    used = RuleRegressor().fit(X, X["pay"] + random.normal(0, 5, 2000)).selected_
    assert len({"pay", "cost"} & {X.columns[at] for at in used}) == 1


@pytest.mark.parametrize("kind", [RuleClassifier, RuleRegressor])
def test_limits_hold_and_the_rules_within_them_still_predict(kind):
    X, _ = loans(1000)
    y = (X["age"] + X["pay"]) // 50 if kind is RuleClassifier else X["age"] + X["pay"]
    assert len(kind().fit(X, y).rules_) > 8
    assert [len(kind(max_rules=most).fit(X, y).rules_) for most in (1, 2, 5)] == [1, 2, 5]
    for support, rows, score in ((120, 120, 0.5), (0.3, 300, 0.3)):
        model = kind(min_support=support).fit(X, y)
        assert min(rule.rows for rule in model.rules_) >= rows
        assert model.score(X, y) > score
    assert sentences(kind(min_support=5000).fit(X, y))[0].startswith("otherwise")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_rules": 0}, "max_rules"),
        ({"min_support": 1.5}, "min_support.* a share between 0 and 1"),
        ({"induction": "long"}, "induction must be one of"),
        ({"induction": "short", "boundary": "upper"}, "Only induction='lem2' heeds"),
        ({"discretizer": "mdlp", "max_rules": 3}, "does not go with"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(RoughcutError, match=message):
        RuleClassifier(**options).fit(*mixed_table())


@pytest.mark.parametrize(
    ("options", "rows", "expected"),
    [
        ({}, 30, "short"),
        ({}, 29, "lem2"),
        ({"max_rules": 3}, 20, "short"),
        ({"reducer": "mibark"}, 120, "lem2"),
        ({"discretizer": None}, 120, "lem2"),
        ({"boundary": "majority"}, 120, "lem2"),
    ],
)
def test_the_options_and_the_rows_choose_the_induction(options, rows, expected):
    assert RuleClassifier(**options).fit(*mixed_table(0, rows)).rules_.induction == expected


def test_repeated_subjects_are_found_and_teach_nothing():
    X, y = roughcut.read_table(CASES / "visits.csv")
    model = RuleClassifier().fit(X, y)
    assert (len(model.rules_), list(model.ignored_)) == (1, ["patient"])
    assert len(RuleClassifier().fit(X.drop("patient"), y, groups=X["patient"]).rules_) == 1
    assert len(RuleClassifier().fit(X, y, groups=False).rules_) > 1


def test_whole_weights_count_rows_and_others_weigh_them():
    X, y = pl.DataFrame({"sex": list("ffmm")}), ["lived", "died"] * 2
    counted = RuleClassifier().fit(X, y, sample_weight=[340, 130, 370, 1360])
    assert sorted(rule.rows for rule in counted.rules_) == [470, 1730]
    assert counted.predict_proba(X)[[0, 2], 1] == pytest.approx([340 / 470, 370 / 1730], abs=0.01)
    X, random = loans(2000)
    first_half = np.arange(2000) < 1000
    y = np.where(first_half, X["age"] > 50, X["pay"] > 50)
    for weights, column in ((first_half + 0.001, "age"), (1.001 - first_half, "pay")):
        assert RuleClassifier().fit(X, y, sample_weight=weights).score(X, X[column] > 50) > 0.98
    with pytest.raises(RoughcutError, match="Only short rules heed"):
        RuleClassifier(induction="lem2").fit(X, y, sample_weight=random.random(2000))


def test_a_surveys_whole_weights_do_not_turn_noise_into_rules():
    random = np.random.default_rng(0)
    X, y, weights = random.normal(size=(120, 4)), random.integers(2, size=120), random.integers(50, 500, 120)
    assert [rule.rows for rule in RuleClassifier().fit(X, y, sample_weight=weights).rules_] == [120]


def test_a_column_may_have_more_values_than_the_forest_has_codes(monkeypatch):
    monkeypatch.setattr(induction, "MOST_ROWS", 1000)
    X = np.random.default_rng(0).normal(size=(70_000, 2))
    assert RuleClassifier().fit(X, X[:, 1] > 1).score(X, X[:, 1] > 1) > 0.995


def test_a_search_on_part_of_the_rows_keeps_a_rare_class_and_counts_all(monkeypatch):
    monkeypatch.setattr(induction, "MOST_ROWS", 600)
    X, random = loans(20_000)
    y = random.random(20_000) < np.where(X["debt"] > 90, 0.1, 0.005)
    model = RuleClassifier(min_support=500).fit(X, y)
    assert sum(rule.rows for rule in model.rules_) == 20_000
    assert min(rule.rows for rule in model.rules_) >= 500
    assert model.predict_proba(X.filter(X["debt"] > 92))[:, 1].mean() == pytest.approx(0.1, abs=0.02)


def test_numbers_are_predicted_in_their_own_units():
    X, random = loans(1000)
    model = RuleRegressor().fit(X, np.where(X["age"] > 60, 250_000, 100_000) + random.normal(0, 9000, 1000))
    assert {own.text for rule in model.rules_ for own in rule.conditions} <= {"age > 60", "age ≤ 60"}
    assert sorted(rule.decision for rule in model.rules_) == pytest.approx([100_000, 250_000], rel=0.01)
    assert [rule.spread for rule in model.rules_] == pytest.approx([9000] * 2, rel=0.1)
    assert [own.decision for own in model.explain(X)] == model.predict(X).tolist()
    with pytest.raises(RoughcutError, match="Use RuleClassifier"):
        RuleRegressor().fit(X, X["job"])


@pytest.mark.parametrize("kind", [RuleClassifier, RuleRegressor])
@pytest.mark.parametrize(
    "column",
    [
        [1.0] * 60,
        [None] * 59 + [1.0],
        [-np.inf] * 30 + [np.inf] * 30,
        [-1.7e308] * 30 + [1.7e308] * 30,
        [5e-324] * 30 + [1e-323] * 30,
        [1.0] * 30 + [np.nextafter(1, 2)] * 30,
        [None] * 30 + ["a"] * 30,
    ],
)
def test_odd_columns_are_split_if_they_can_be(kind, column):
    X, y = pl.DataFrame({"odd": column}), [0] * 30 + [1] * 30
    assert (kind().fit(X, y).score(X, y) == 1) == (column[0] != column[30])


@pytest.mark.filterwarnings("ignore")
def test_the_regressor_passes_scikit_learns_checks():
    estimator_checks.check_estimator(RuleRegressor())
    estimator_checks.check_dataframe_column_names_consistency("RuleRegressor", RuleRegressor())


def test_the_regressor_depends_on_neither_row_order_nor_threads(monkeypatch):
    X, y = mixed_numbers()
    weights, order = np.random.default_rng(0).random(300), np.random.default_rng(1).permutation(300)
    expected = list(RuleRegressor(n_jobs=1).fit(X, y, sample_weight=weights).rules_)
    monkeypatch.setattr(Executor, "thread_cells", 1)
    assert list(RuleRegressor(n_jobs=3).fit(X[order], y[order], sample_weight=weights[order]).rules_) == expected


def test_the_search_reports_its_progress():
    stages = set()
    with listening(lambda stage, done, total: stages.add((stage, done <= total))):
        RuleClassifier().fit(*mixed_table())
    assert {("Growing a forest", True), ("Finding rules", True)} == stages


@pytest.fixture(scope="module", params=[RuleClassifier, RuleRegressor])
def saved(request, tmp_path_factory):
    model = request.param().fit(*(mixed_numbers() if request.param is RuleRegressor else mixed_table(0, 300)))
    roughcut.save(model, path := tmp_path_factory.mktemp("rules") / "rules.json")
    return model, path


def test_saved_rules_come_back_whole(saved):
    (model, path), new = saved, mixed_table(1)[0]
    assert list(roughcut.load(path).rules_) == list(model.rules_)
    assert roughcut.load(path).explain(new) == model.explain(new)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.data())
def test_any_changed_value_gives_rules_or_our_error(saved, data):
    whole = json.loads(saved[1].read_text("utf-8"))
    node = whole["result"]
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list)) or data.draw(st.integers(0, 4)) == 0:
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, 0, 1, 2, 10**6, 0.5, "x", True, [], {}]))
    saved[1].with_name("changed.json").write_text(json.dumps(whole))
    try:
        model = roughcut.load(saved[1].with_name("changed.json"))
    except RoughcutError:
        return
    assert len(model.predict(mixed_table()[0])) == 120
    assert repr(model.rules_).count("\n") == len(model.rules_) - 1


@pytest.mark.parametrize("sign", [1, -1])
def test_a_long_tail_does_not_take_all_the_rules(sign):
    random = np.random.default_rng(0)
    X = random.normal(size=(11_000, 6))
    y = sign * np.exp(X[:, 0] + 0.7 * X[:, 1] + random.normal(size=len(X)))
    predicted = RuleRegressor().fit(X[:1000], y[:1000]).predict(X[1000:])
    assert spearmanr(predicted, y[1000:]).statistic > 0.65  # The true means reach 0.76.
    assert np.mean((predicted - y[1000:]) ** 2) < 0.95 * y[1000:].var()
    assert predicted.mean() == pytest.approx(y.mean(), rel=0.2)
