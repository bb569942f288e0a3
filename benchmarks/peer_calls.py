"""Time one Python peer, inside its own environment: `peer_calls CALL FOLDER ROWS COLUMNS WANTED LIMIT PATIENCE`.

Each call builds the peer's own form of the table first, so that only the work itself is timed.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import rows_peers
from benchmarks.stopwatch import best_time, timed

Call = Callable[[], Any]


def scikit_rough(X: np.ndarray, y: np.ndarray) -> Call:
    from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
    from skrough.disorder_measures import entropy

    codes = X.astype(np.int64)
    return lambda: get_approx_reduct_greedy_heuristic(codes, y, entropy, epsilon=0.0, seed=0)


def orange(X: np.ndarray, y: np.ndarray) -> Call:
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
    from Orange.preprocess.discretize import EntropyMDL

    attributes = [ContinuousVariable(f"x{column}") for column in range(X.shape[1])]
    decision = DiscreteVariable("class", [str(label) for label in range(y.max() + 1)])
    table = Table.from_numpy(Domain(attributes, decision), X, y.astype(float))
    # `Discretize` would transform the table as well, which `fit` does not.
    return lambda: [EntropyMDL()(table, attribute) for attribute in attributes]


def frfs(X: np.ndarray, y: np.ndarray) -> Call:
    from frlearn.feature_preprocessors import FRFS

    return lambda: FRFS()(X, y)


def caimcaim(X: np.ndarray, y: np.ndarray) -> Call:
    from caimcaim import CAIMD

    # By default it skips any column with fewer than twice as many values as there are classes.
    return lambda: CAIMD(categorical_features=[]).fit(X, y)


def optbinning(X: np.ndarray, y: np.ndarray) -> Call:
    from benchmarks.bins_peer import fit

    return lambda: fit(X, y)


def lightgbm(X: np.ndarray, y: np.ndarray) -> Call:
    from lightgbm import LGBMClassifier

    return lambda: LGBMClassifier(verbose=-1).fit(X, y)


def wrapper(name: str, X: np.ndarray, y: np.ndarray) -> Call:
    from benchmarks.selection_peers import WRAPPERS

    return partial(WRAPPERS[name], _dataset(X, y), np.arange(len(y)))


def weka(name: str, X: np.ndarray, y: np.ndarray) -> Call:
    from benchmarks.rule_peers import weka_call

    return weka_call(name, _dataset(X, y), np.arange(len(y)), np.arange(1))


def fast_select(name: str, X: np.ndarray, y: np.ndarray, wanted: int) -> Call:
    import fast_select

    X = X.astype(np.int64) if name == "mRMR" else X
    return lambda: getattr(fast_select, name)(min(wanted, X.shape[1])).fit(X, y)


def on_rows(make: Callable[..., Call], X: np.ndarray, y: np.ndarray, kind: type = float) -> Call:
    """One of `rows_peers`. A classifier predicts the rows that it was fitted on."""
    X = np.ascontiguousarray(X, kind)
    return make(X, y, X)


def _dataset(X: np.ndarray, y: np.ndarray) -> Any:
    import polars as pl

    from benchmarks.selection_tables import Dataset

    return Dataset(pl.DataFrame(X), y, False, None)


def calls(wanted: int) -> dict[str, Callable[[np.ndarray, np.ndarray], Call]]:
    return {
        **{call.__name__: call for call in (scikit_rough, orange, frfs, caimcaim, optbinning, lightgbm)},
        **{name: partial(wrapper, name) for name in ("Boruta", "RFECV")},
        **{name: partial(weka, name) for name in ("JRip", "PART")},
        **{name: partial(fast_select, name, wanted=wanted) for name in ("mRMR", "ReliefF")},
        "FRNN": partial(on_rows, rows_peers.classifier),
        "FRPS": partial(on_rows, rows_peers.sampler),
        "bireducts": partial(on_rows, rows_peers.greedy_among_8, kind=np.int64),
    }


def main(name: str, folder: str, rows: str, columns: str, wanted: str, limit: str, patience: str) -> None:
    X = np.fromfile(Path(folder, "X")).reshape((int(rows), int(columns)), order="F")
    y = np.fromfile(Path(folder, "y"), dtype=np.int32).astype(np.int64)
    sample = np.asfortranarray(np.random.default_rng(0).integers(20, size=(60, 3)), dtype=float)
    make = calls(int(wanted))[name]
    make(sample, sample[:, 0].astype(np.int64) // 10)()
    call = make(X, y)
    first, result = timed(call, float(limit))
    # Weka gives the time of its fit, without that of reading the files.
    seconds = result.seconds if name in ("JRip", "PART") else best_time(call, first, float(patience))
    Path(folder, "seconds").write_text(str(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
