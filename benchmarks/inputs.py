"""The tables that are timed, and the containers that they come in."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.datasets import load_wine, make_classification

PUBLIC = Path(os.environ.get("ROUGHCUT_DATA", "absent")) / "tables"

NUMBER = "a numeric target"

# An array, or a frame where some columns are text; and the classes, numbered from 0, or a number.
Table = tuple[Any, np.ndarray]


def _chosen(shape: int | tuple[int, ...], share: float) -> np.ndarray:
    return np.random.default_rng(1).random(shape) < share


def _random_labels(y: np.ndarray) -> np.ndarray:
    return np.random.default_rng(2).integers(3, size=len(y))


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(values, axis=0), axis=0)


def _many_classes(X: np.ndarray, y: np.ndarray) -> Table:
    """Bands of a sum of columns, so that the classes can be learned. A small table gets ten rows a class."""
    return X, _ranks(X[:, :4].sum(axis=1)) * min(200, len(y) // 10) // len(y)


def _number(X: np.ndarray, y: np.ndarray) -> Table:
    """Skewed, as prices are. Eight columns tell most of it."""
    total = X[:, :8].sum(axis=1)
    return X, np.exp((total / total.std() + np.random.default_rng(3).normal(size=len(y)) / 3) / 2)


def _text(X: np.ndarray, y: np.ndarray) -> Table:
    """Every other column as text: up to 5,000 values, each in four rows or more so that none is an identifier."""
    codes = _ranks(X) * min(5000, len(y) // 4) // len(y)
    frame = pl.DataFrame(X)
    return frame.with_columns(
        ("v" + pl.Series(codes[:, at]).cast(pl.String)).alias(frame.columns[at]) for at in range(0, X.shape[1], 2)
    ), y


def _rows(X: np.ndarray, y: np.ndarray, rows: np.ndarray) -> Table:
    return X[rows], y[rows]


TWISTS: dict[str, Callable[[np.ndarray, np.ndarray], Table]] = {
    NUMBER: _number,
    "200 classes": _many_classes,
    "a class of 0.1%": lambda X, y: (X, np.where(X[:, 0] > np.quantile(X[:, 0], 0.999), 3, y)),
    "30% label noise": lambda X, y: (X, np.where(_chosen(len(y), 0.3), _random_labels(y), y)),
    "pure noise": lambda X, y: (X, _random_labels(y)),
    "text columns": _text,
    "30% missing": lambda X, y: (np.where(_chosen(X.shape, 0.3), np.nan, X), y),
    "95% zeros": lambda X, y: (np.where(_chosen(X.shape, 0.95), 0.0, X), y),
    "float32": lambda X, y: (X.astype(np.float32), y),
    "sorted rows": lambda X, y: _rows(X, y, np.argsort(X[:, 0])),
    "duplicate rows": lambda X, y: _rows(X, y, np.arange(len(y)) % (len(y) // 10)),
    "duplicate columns": lambda X, y: (X.take(np.arange(X.shape[1]) % (X.shape[1] // 4), axis=1), y),
}


@dataclass(frozen=True)
class Input:
    """A synthetic table of this size, perhaps with one of the `TWISTS`, or the real table of this name."""

    rows: int = 0
    columns: int = 0
    twist: str = ""
    name: str = ""
    coded: bool = False

    def __str__(self) -> str:
        parts = [self.name or f"{self.rows:,} x {self.columns:,}", self.twist, "codes" if self.coded else ""]
        return ", ".join(filter(None, parts))

    @property
    def available(self) -> bool:
        return self.name in ("", "wine") or PUBLIC.is_dir()

    def as_codes(self) -> "Input":
        return replace(self, coded=True)

    def tiny(self) -> "Input":
        return Input(min(self.rows or 80, 80), 8, self.twist, coded=self.coded)

    def make(self) -> Table:
        X, y = _real(self.name) if self.name else _synthetic(self.rows, self.columns)
        if self.twist:
            X, y = TWISTS[self.twist](X, y)
        return (np.column_stack([_codes(column) for column in pl.DataFrame(X)]) if self.coded else X), y


def _synthetic(rows: int, columns: int) -> Table:
    informative = min(8, columns)
    redundant = min(4, columns - informative)
    return make_classification(
        rows, columns, n_informative=informative, n_redundant=redundant, n_classes=3, flip_y=0.01, random_state=0
    )


def _real(name: str) -> Table:
    if name == "wine":
        return load_wine(return_X_y=True)
    frame = pl.read_csv(PUBLIC / f"{name}.csv.gz", infer_schema_length=None)
    y = np.unique(frame["class"].to_numpy(), return_inverse=True)[1]
    X = frame.drop("class")
    numeric = all(dtype.is_numeric() for dtype in X.dtypes)
    return (X.cast(pl.Float64).to_numpy(order="c", writable=True) if numeric else X), y


def _codes(column: pl.Series) -> np.ndarray:
    """Five quantile bins and one for missing, or a code for each text."""
    if not column.dtype.is_numeric():
        return column.rank("dense").fill_null(0).to_numpy().astype(np.int64)
    values = column.to_numpy()
    edges = np.unique(np.nanquantile(values, [0.2, 0.4, 0.6, 0.8]))
    return np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values, side="right"))


def real_tables(condition: pl.Expr) -> list[Input]:
    """The public tables whose line in `index.csv` meets the condition; only wine without ROUGHCUT_DATA."""
    names = pl.read_csv(PUBLIC / "index.csv").filter(condition)["name"] if PUBLIC.is_dir() else ["wine"]
    return [Input(name=name) for name in names]


CONTAINERS: dict[str, Callable[[Any], Any]] = {
    "": lambda X: X,
    "NumPy by columns": np.asfortranarray,
    "pandas": lambda X: pl.DataFrame(X).to_pandas(),
    "Polars": pl.DataFrame,
}
