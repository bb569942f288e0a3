"""What every discretizer has: the table of bins, the encodings, the closed side, and stability."""

import json
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_iris

import roughcut
from roughcut import FixedDiscretizer, QuantileDiscretizer, RoughcutError
from roughcut.discretization.stability import stability_indices
from roughcut.runtime.executor import Executor
from roughcut.table.containers import source_of

from samples import every_estimator, mixed_table

DISCRETIZERS = [model for model in every_estimator() if hasattr(model, "encode")]
each = pytest.mark.parametrize("model", DISCRETIZERS, ids=lambda model: type(model).__name__)
AGES = pl.DataFrame({"age": [20] * 10 + [40] * 10 + [60] * 4})
BAD = [1] * 6 + [0] * 4 + [1] * 2 + [0] * 8 + [0] * 4


@each
@pytest.mark.parametrize("options", [{}, {"closed": "left", "n_jobs": 3}, {"cuts": {"count": [1]}, "closed": "left"}])
def test_bins_count_what_transform_gives(model, options, monkeypatch):
    monkeypatch.setattr(Executor, "thread_cells", 1)
    X, y = mixed_table(rows=400)
    X = X.with_columns(
        blank=pl.lit(None, pl.Float64), same=1.5, grade=pl.col("colour").cast(pl.Enum(["red", "blue", "绿色"]))
    )
    model = clone(model).set_params(encode="label", **options).fit(X, y)
    labels, bins = model.transform(X), model.bins_
    assert bins["column"].unique(maintain_order=True).to_list() == X.columns[1:]
    assert bins["rows"].sum() == 400 * (X.width - 1)
    for column, label, rows, share in bins.select("column", "bin", "rows", "share_yes").iter_rows():
        inside = y.filter(labels[column].cast(pl.String) == label)
        assert (rows, share) == (len(inside), pytest.approx((inside == "yes").mean()))


def test_weights_of_evidence_by_hand():
    model = FixedDiscretizer({"age": [30, 50, 90]}, encode="woe").fit(AGES, BAD)
    # The third bin has no events, so it gains half of one, and a whole other row as in the table's 16 to 8.
    weights = np.log([(4 / 16) / (6 / 8), (8 / 16) / (2 / 8), (5 / 16) / (0.5 / 8), 1])
    assert model.bins_.columns == ["column", "bin", "code", "rows", "share", "share_0", "share_1", "woe", "iv"]
    assert np.allclose(model.bins_["woe"], weights)
    assert np.allclose(model.bins_["iv"], np.array([-0.5, 0.25, 0.25, 0]) * weights)
    assert np.allclose(model.transform(pl.DataFrame({"age": [20, 40, 60, 99, None]}))["age"], [*weights, 0])


def test_a_small_bin_without_the_rare_class_is_nearly_neutral():
    x, y = np.arange(1000.0)[:, None], np.arange(1000) >= 990
    assert 0 < FixedDiscretizer({0: [1]}).fit(x, y).bins_["woe"][0] < 0.05


def test_a_number_and_many_classes():
    model = FixedDiscretizer({"age": [30]}, encode="woe", task="number").fit(AGES, [1.5] * 10 + [3.9] * 14)
    assert model.bins_.select("mean", "woe").to_numpy() == pytest.approx(np.array([[1.5, -1.4], [3.9, 1]]))
    assert model.bins_["iv"].sum() == pytest.approx(1)
    X, y = load_iris(return_X_y=True, as_frame=True)
    many = QuantileDiscretizer(encode="woe").fit_transform(X, y)
    assert many.columns[:3].tolist() == [f"sepal length (cm)_{label}" for label in range(3)]
    assert np.allclose(many.iloc[:, 1::3], QuantileDiscretizer(encode="woe").fit_transform(X, y == 1))


@pytest.mark.parametrize("classes", [None, 2, 12])
def test_saving_keeps_the_last_digit_of_every_weight(classes, tmp_path):
    random = np.random.default_rng(0)
    X, y = random.random((900, 2)), random.integers(classes, size=900) if classes else random.random(900)
    model = roughcut.OptimalDiscretizer(min_bin_size=0.02, alpha=None).fit(X, y, sample_weight=random.random(900))
    roughcut.save(model, tmp_path / "model.json")
    assert roughcut.load(tmp_path / "model.json").bins_.equals(model.bins_)


def test_a_huge_target_is_saved_whole(tmp_path):
    roughcut.save(FixedDiscretizer({"age": [30]}, task="number").fit(AGES, AGES["age"] * 1e200), tmp_path / "huge.json")
    assert 0.5 < roughcut.load(tmp_path / "huge.json").bins_["iv"].sum() < 1


@pytest.mark.parametrize("unit", [1, 0.1, 0.3, 1e-7, 7.7e9])
def test_equal_widths_count_values_on_an_edge_below_it(unit):
    x = np.arange(21)[:, None] * unit
    assert roughcut.UniformDiscretizer(10).fit(x).bins_["rows"].to_list() == [3] + [2] * 9


def test_a_target_changes_no_cut_of_a_discretizer_that_needs_none():
    x = np.arange(10.0)[:, None]
    for y in ([None] * 4 + [0, 1] * 3, np.ones((10, 2)), [1] * 10, [1, 2], None):
        model = QuantileDiscretizer(2).fit(x, y)
        assert (model.cuts_[0].tolist(), model.bins_["rows"].to_list()) == ([4.5], [5, 5])
    assert QuantileDiscretizer(2).fit(x, [None] * 4 + [0, 1] * 3).bins_["share_1"].to_list() == [0, 0.6]
    with pytest.raises(RoughcutError, match="Fit it with a target"):
        QuantileDiscretizer(encode="woe").fit(x)


def test_one_hot_columns():
    X = pd.DataFrame({"age": [20, 70, None], "town": ["a", "b", "a"]}, index=[7, 8, 9])
    model = FixedDiscretizer({"age": [60]}, encode="onehot", closed="left").fit(X)
    made = model.transform(X.assign(age=[60, 59, None], town=["new", None, "b"]))
    assert made.columns.tolist() == ["age_-inf_to_60", "age_60_to_inf", "age_missing", "town_a", "town_b"]
    assert made.index.tolist() == [7, 8, 9]
    assert made.to_numpy().tolist() == [[0, 1, 0, 0, 0], [1, 0, 0, 0, 0], [0, 0, 1, 0, 1]]


def test_made_names_have_no_sign_that_boosting_libraries_refuse():
    X = pl.DataFrame({"age": ["<30", "<=40", ">40"], "note": ['a, "b"', "a: {b}", "[c]"]})
    hot = QuantileDiscretizer(encode="onehot", keep=X.columns).fit_transform(X)
    assert sorted(hot.columns) == ["age_>40", "age_under_30", "age_≤40", "note_a_b", "note_a_b_", "note_c"]
    weights = QuantileDiscretizer(encode="woe", keep="age").fit_transform(X[["age"]], ["[0, 5]", "(5, 9]", "<0"])
    assert sorted(weights.columns) == ["age_0_5", "age_5_9", "age_under_0"]


@pytest.mark.parametrize("encode", ["ordinal", "label", "onehot", "woe"])
@pytest.mark.parametrize(
    "container", [pl.DataFrame.clone, pl.DataFrame.to_pandas, lambda X: np.array(X.rows(), object)]
)
def test_inverse_transform_gives_the_labels_and_saving_changes_nothing(encode, container, tmp_path):
    X, y = mixed_table(rows=500)
    X = container(X.drop("id"))
    model = QuantileDiscretizer(3, encode=encode, closed="left").fit(X, y)
    made = model.transform(X)
    labels = clone(model).set_params(encode="label").fit_transform(X)
    assert type(made) is type(X) and made.shape[1] == len(model.get_feature_names_out())
    assert np.array_equal(model.inverse_transform(made), labels)
    roughcut.save(model, tmp_path / "model.json")
    assert np.array_equal(roughcut.load(tmp_path / "model.json").transform(X), made)


def test_what_stands_for_no_bin_is_refused():
    model = FixedDiscretizer({"age": [30]}).fit(AGES)
    with pytest.raises(RoughcutError, match="Row 2 has a value for column 'age'"):
        model.inverse_transform([[0], [9]])
    with pytest.raises(RoughcutError, match="2 columns, but transform gives 1"):
        model.inverse_transform([[0, 1]])


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.dia_array])
def test_sparse_input_gives_sparse_one_hot_columns(form):
    X = np.random.default_rng(0).poisson(0.5, (40, 3))
    model = QuantileDiscretizer(encode="onehot").fit(form(X))
    assert np.array_equal(model.transform(form(X)).toarray(), clone(model).fit_transform(X))


@pytest.mark.parametrize("name", ["Quantile", "MDLP", "Optimal", "KMeans", "Adaptive"])
def test_the_closed_side_moves_no_fitted_row_across_a_cut_that_was_found(name):
    half = np.arange(40) >= 20
    days = [date(2024, 1, 1 + later) for later in half.tolist()]
    X = pl.DataFrame({"day": days, "close": np.where(half, 0.1 + 0.2, 0.3), "far": np.where(half, np.inf, 5)})
    for column in X.columns[: 2 if name == "KMeans" else 3]:  # An infinity has no distance from a mean.
        left = getattr(roughcut, f"{name}Discretizer")(closed="left").fit(X[[column]], half)
        assert left.transform(X[[column]])[column].to_list() == half.tolist()
        assert column != "day" or left.labels(0)[1] == "[2024-01-02, inf)"


def test_a_value_on_a_given_cut_goes_up_when_closed_on_the_left():
    X = pl.DataFrame({"ratio": pl.Series([0.1, 0.7, 0.05], dtype=pl.Float32), "size": ["M", "L", "S"]})
    cuts = {"ratio": [0.1, 0.7], "size": ["M", "L"]}
    model = FixedDiscretizer(cuts, closed="left", ordinal={"size": list("SML")}).fit(X)
    assert model.transform(X).rows() == [(1, 1), (2, 2), (0, 0)]
    assert model.labels("ratio")[:3] == ["(-inf, 0.1)", "[0.1, 0.7)", "[0.7, inf)"]
    edges = np.arange(11)[:, None] * 0.3
    assert roughcut.UniformDiscretizer(10, closed="left").fit_transform(edges).ravel().tolist() == [*range(10), 9]


@pytest.mark.parametrize("name", ["ChiMerge", "MDLP", "CAIM"])
def test_min_bin_size_binds(name):
    kind, bound = getattr(roughcut, f"{name}Discretizer"), 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        x = random.integers(random.integers(5, 400), size=(300, 1))
        y = np.where(random.random(300) < 0.9, (x[:, 0] / x.max()).clip(0, 0.99) ** 6 * 3 // 1, 0)
        bound += kind().fit(x, y).bins_["rows"].min() < 45
        assert kind(min_bin_size=0.15).fit(x, y).bins_["rows"].min() >= 45
        assert kind(min_bin_size=45).fit(x, y).bins_.equals(kind(min_bin_size=0.15).fit(x, y).bins_)
    assert bound > 10
    x = np.arange(100)[:, None]
    assert kind(min_bin_size=20).fit(x, x[:, 0] >= 80).cuts_[0].tolist() == [79.5]


def test_stability_by_hand():
    result = FixedDiscretizer({"age": [30, 50]}).fit(AGES).result_
    batches = [result.codes(source_of(pl.DataFrame({"age": ages}))) for ages in ([20] * 6, [40, 40, 60, None])]
    before, after = np.array([10, 10, 4]) / 24, np.array([0.6, 0.2, 0.1])
    expected = (after - before) @ np.log(after / before) + 0.1 * np.log(0.1 / (0.5 / 24))
    assert stability_indices(result, batches) == {"age": pytest.approx(expected)}
    assert stability_indices(result, [result.codes(source_of(AGES))]) == {"age": 0}


@pytest.mark.parametrize(
    "damage",
    [
        {"groups": {"colour": [0, 2, 2]}},
        {"groups": {"colour": [0]}},
        {"groups": {"noise": [0]}},
        {"special": {"colour": [1]}},
        {"special": {"noise": [1]}},
        {"closed": "both"},
        {"bins": {"target": "classes", "rows": [1], "totals": [], "classes": [], "deviation": 0}},
    ],
)
def test_a_damaged_file_is_refused(damage, tmp_path):
    roughcut.save(roughcut.OptimalDiscretizer().fit(*mixed_table()), path := tmp_path / "model.json")
    saved = json.loads(path.read_text("utf-8"))
    path.write_text(json.dumps(saved | {"result": saved["result"] | damage}))
    with pytest.raises(RoughcutError, match="is damaged"):
        roughcut.load(path)
