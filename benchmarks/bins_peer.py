"""optbinning's side of the comparison of bins: `python -m benchmarks.bins_peer REQUEST ANSWER`, both pickles.

It runs in optbinning's environment, so it imports nothing of Roughcut's.
"""

import pickle
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from optbinning import BinningProcess, OptimalBinning

Columns = dict[str, np.ndarray]
TRENDS = {False: None, "rising": "ascending", "falling": "descending", "peak": "peak", "valley": "valley"}


def evidence(columns: Columns, y: np.ndarray, folds: list[tuple[np.ndarray, np.ndarray]]) -> list[Any]:
    """For each fold, with default options: the weights of evidence of all rows, and the number of bins."""
    X, found = pd.DataFrame(columns), []
    text = [name for name, values in columns.items() if values.dtype == object]
    for train, _ in folds:
        process = BinningProcess(list(columns), categorical_variables=text).fit(X.iloc[train], y[train])
        weights = process.transform(X, metric_missing="empirical").to_numpy()
        found.append((weights, int(process.summary()["n_bins"].sum())))
    return found


def codes(columns: Columns, y: np.ndarray, max_bins: int | None, monotonic: bool | str) -> Columns:
    """The bin of each row, in each column."""
    found = {}
    for name, values in columns.items():
        kind = "categorical" if values.dtype == object else "numerical"
        binning = OptimalBinning(dtype=kind, max_n_bins=max_bins, min_bin_size=0.05, monotonic_trend=TRENDS[monotonic])
        found[name] = binning.fit_transform(values, y, metric="indices", metric_missing="empirical")
    return found


def fit(X: np.ndarray, y: np.ndarray) -> BinningProcess:
    """With default options, on all cores."""
    return BinningProcess([f"x{column}" for column in range(X.shape[1])], n_jobs=-1).fit(X, y)


def seconds(X: np.ndarray, y: np.ndarray) -> float:
    """Of one fit, after a small one that starts its processes."""
    fit(X[:1000, :4], y[:1000])
    start = time.perf_counter()
    fit(X, y)
    return time.perf_counter() - start


if __name__ == "__main__":
    calls = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps([globals()[name](*arguments) for name, arguments in calls]))
