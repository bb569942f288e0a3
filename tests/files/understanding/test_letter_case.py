"""Words typed in several letter cases."""

import polars as pl
import pytest

import roughcut

from commands import run


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Yes", "yes ", "YES", "yes", "No", "NO", "No", "?"], ["yes"] * 4 + ["No"] * 3 + [None]),
        (["M", "m", "F", "f", "F"], ["M", "M", "F", "F", "F"]),
        (["New York", "new york", "Ely"], ["New York", "New York", "Ely"]),
    ],
)
def test_words_take_their_commonest_spelling(cells, values, column):
    assert column(cells) == values
    assert column(cells[::-1]) == values[::-1]


@pytest.mark.parametrize("cells", [["AABB", "aabb"], ["DCe", "dce", "DCE"], ["A", "a", "b"], ["mM", "mm"]])
def test_codes_stay_apart(cells, column):
    assert column(cells) == cells


def test_the_target_is_merged_and_nominal_keeps_apart(read):
    table = read("x,class\nYes,Died\nyes,died\nNo,Died\n", nominal=["x"])
    assert table.frame.rows() == [("Yes", "Died"), ("yes", "Died"), ("No", "Died")]


@pytest.mark.parametrize("model", ["RuleClassifier", "FuzzyRoughClassifier"])
def test_a_model_takes_words_in_any_case(model):
    fitted = getattr(roughcut, model)().fit(pl.DataFrame({"smokes": ["Yes", "No"] * 6}), ["ill", "well"] * 6)
    assert fitted.predict(pl.DataFrame({"smokes": ["YES", "no"]})).tolist() == ["ill", "well"]


def test_apply_takes_words_in_any_case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text("smokes,y\n" + "Yes,ill\nyes,ill\nYes,ill\nNo,well\n" * 3)
    (tmp_path / "new.csv").write_text("smokes\n" + "YES\nno\n" * 20)
    run("rules", "old.csv", "--save", "model.json")
    run("apply", "model.json", "new.csv", "--output", "out.csv")
    assert pl.read_csv("out.csv")[:, 1].to_list() == ["ill", "well"] * 20
