"""The public tables on which columns are selected, their folds, and the three models that judge a selection."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from benchmarks.further_tables import FURTHER, TUNING, UNSEEN, read_further

DATA = Path(os.environ.get("ROUGHCUT_DATA", "absent"))
FOLDS = 5
MAX_ROWS = 3000
JUDGES = ("forest", "LightGBM", "neighbours")


@dataclass(frozen=True)
class Dataset:
    """`y` is a number, or classes numbered from 0."""

    X: pl.DataFrame
    y: np.ndarray
    numeric: bool
    groups: np.ndarray | None

    @cached_property
    def nominal(self) -> np.ndarray:
        return np.array([not dtype.is_numeric() for dtype in self.X.dtypes])

    @cached_property
    def numbers(self) -> np.ndarray:
        """Categories are numbered from 0, with missing as one of them. A missing number is NaN."""
        columns = [own if own.dtype.is_numeric() else own.rank("dense").fill_null(0) for own in self.X]
        return np.column_stack([column.cast(pl.Float64).to_numpy() for column in columns])

    def filled(self, train: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(self.numbers), np.nanmedian(self.numbers[train], axis=0), self.numbers)

    def fold(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """The training and the test rows, at most MAX_ROWS of each. From index FOLDS on, the rows are dealt anew."""
        kind = GroupKFold if self.groups is not None else KFold if self.numeric else StratifiedKFold
        folds = list(kind(FOLDS, shuffle=True, random_state=index // FOLDS).split(self.y, self.y, self.groups))
        train, test = (np.random.default_rng(index).permutation(rows)[:MAX_ROWS] for rows in folds[index % FOLDS])
        return train, test


@cache
def catalogue() -> dict[str, dict[str, str]]:
    """Every table's line of its index, the narrowest first."""
    lines = [
        {"target": "class", "kind": "classes", "group": None, "folder": folder, **line}
        for folder in ("tables", "applied")
        for line in pl.read_csv(DATA / folder / "index.csv").iter_rows(named=True)
    ]
    return {line["name"]: line for line in sorted(lines, key=lambda line: (line["attributes"], line["name"]))}


def names(part: str) -> list[str]:
    tuning = [*catalogue(), *TUNING]
    return {"tuning": tuning, "unseen": [*UNSEEN], "all": [*tuning, *UNSEEN]}[part]


@cache
def load(name: str) -> Dataset:
    if name in FURTHER:
        (X, y), numeric, groups = read_further(name), FURTHER[name].numeric, None
    else:
        line = catalogue()[name]
        frame = pl.read_csv(DATA / line["folder"] / f"{name}.csv.gz", infer_schema_length=None)
        X, y = frame.drop(filter(None, [line["target"], line["group"]])), frame[line["target"]]
        numeric, groups = line["kind"] == "number", frame[line["group"]].to_numpy() if line["group"] else None
    return Dataset(
        X.with_columns(pl.col(pl.Boolean).cast(pl.String)),
        y.to_numpy().astype(float) if numeric else np.unique(y.to_numpy(), return_inverse=True)[1],
        numeric,
        groups,
    )


def forest(data: Dataset, **options):
    if data.numeric:
        return RandomForestRegressor(max_features=1 / 3, random_state=0, **options)
    return RandomForestClassifier(random_state=0, **options)


def lightgbm(data: Dataset, **options):
    from lightgbm import LGBMClassifier, LGBMRegressor

    return (LGBMRegressor if data.numeric else LGBMClassifier)(n_jobs=1, verbose=-1, random_state=0, **options)


def scaled(data: Dataset, train: np.ndarray, columns: list[int]) -> np.ndarray:
    """Standard scores, and a column of 0 and 1 for each category."""
    parts = [
        column[:, None] == np.unique(column)
        if nominal
        else (column - column[train].mean()) / (column[train].std() or 1)
        for column, nominal in zip(data.filled(train).T[columns], data.nominal[columns], strict=True)
    ]
    return np.column_stack(parts).astype(float)


def judge(data: Dataset, fold: int, columns: list[int]) -> list[float]:
    """The score of each of JUDGES in points: R² for a number, AUC for two classes, accuracy for more."""
    train, test = data.fold(fold)
    if not columns:
        inputs = [np.zeros((len(data.y), 1))] * 3
    else:
        inputs = [data.filled(train)[:, columns], data.numbers[:, columns], scaled(data, train, columns)]
    neighbours = (KNeighborsRegressor if data.numeric else KNeighborsClassifier)()
    scores = []
    for model, X in zip((forest(data), lightgbm(data), neighbours), inputs, strict=True):
        model.fit(X[train], data.y[train])
        if not data.numeric and data.y.max() == 1:
            scores.append(roc_auc_score(data.y[test], model.predict_proba(X[test])[:, 1]))
        else:
            scores.append((r2_score if data.numeric else accuracy_score)(data.y[test], model.predict(X[test])))
    return [100 * float(score) for score in scores]
