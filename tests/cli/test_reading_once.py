"""A command lists each folder once, and parses each file once."""

from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from roughcut.files import parts
from roughcut.files.formats import source

from commands import run

QUICKLY = "--method mibark --permutations 1 --resamples 1 --folds 2 --classifier tree"


@pytest.mark.parametrize(
    "line",
    [
        "reduce rows --method mibark --output out.csv --save out.json",
        "discretize rows --output out.csv --save out.json --bins bins.csv",
        "apply model.json rows --output out.csv",
        "evaluate model.json rows --output out.csv",
        "inspect rows",
        "explain rows --output out.xlsx",
        "reducts rows",
        "bireducts rows",
        "rules rows --induction lem2 --test new --output out.csv --save out.json",
        "classify rows --save out.json",
        "sample rows --output out.csv",
        "compare rows --method mibark --classifier tree --output out.csv",
        "weights rows --output out.csv",
        f"report rows --test new --output out.xlsx --output other.xlsx {QUICKLY}",
        "report rows --no-target --output out.xlsx",
    ],
)
def test_no_file_is_listed_or_opened_twice(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [Path(folder, name) for folder in ("rows", "new") for name in ("1.csv", "2.csv")]
    for seed, file in enumerate(files):
        file.parent.mkdir(exist_ok=True)
        a, b = np.random.default_rng(seed).integers(3, size=(2, 10))
        pl.DataFrame({"a": a, "b": b, "class": np.where(a > b, "yes", "no")}).write_csv(file)
    run("rules", "rows", "--induction", "lem2", "--save", "model.json")
    counts = Counter()
    for module, name in ((parts, "_expand"), (source, "_raw")):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, call=original: counts.update([path.resolve()]) or call(path))
    run(*line.split())
    read = [file for file in files if file.parent.name in line.split()]
    assert counts == {path.resolve(): 1 for file in read for path in (file, file.parent)}
