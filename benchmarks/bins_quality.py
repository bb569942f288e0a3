"""Compare optimal bins with optbinning's: `python -m benchmarks.bins_quality [auc] [information] [speed] [memory]`.

The first two read the two-class tables under `applied` in the folder in ROUGHCUT_DATA. optbinning is installed under
`.peers/` on first use, and its answers, but for its times, are kept there.
"""

import hashlib
import pickle
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from benchmarks.discretizers import print_table
from benchmarks.environments import HOME, OPTBINNING, install
from benchmarks.inputs import PUBLIC
from benchmarks.report import machine
from benchmarks.stopwatch import best_time, timed
from roughcut import OptimalDiscretizer

FOLDS, MOST_COLUMNS, INFORMATION_COLUMNS = 5, 80, 25
CONSTRAINTS: list[tuple[int | None, bool | str]] = [
    (None, False),
    (2, False),
    (5, False),
    (5, "rising"),
    (5, "falling"),
    (6, "peak"),
    (None, "valley"),
]


@dataclass(frozen=True)
class Problem:
    name: str
    X: pl.DataFrame
    y: np.ndarray
    groups: np.ndarray | None

    @property
    def columns(self) -> dict[str, np.ndarray]:
        return {column.name: column.to_numpy() for column in self.X}

    @property
    def folds(self) -> list[tuple[np.ndarray, np.ndarray]]:
        splitter = StratifiedKFold if self.groups is None else StratifiedGroupKFold
        return list(splitter(FOLDS, shuffle=True, random_state=0).split(self.y, self.y, self.groups))


def problems(most_columns: int) -> Iterator[Problem]:
    """A wide table gives evenly spaced columns, since optbinning takes a tenth of a second for each."""
    index = pl.read_csv(PUBLIC.with_name("applied") / "index.csv").filter(kind="classes")
    for name, target, group in index.select("name", "target", "group").iter_rows():
        frame = pl.read_csv(PUBLIC.with_name("applied") / f"{name}.csv.gz", infer_schema_length=None)
        X = frame.drop(target, group or target).cast({pl.Boolean: pl.String, pl.Int64: pl.Float64})
        y = (frame[target].rank("dense") - 1).to_numpy().astype(int)
        yield Problem(name, X[:, :: -(-X.width // most_columns)], y, frame[group].to_numpy() if group else None)


def ask_peer(calls: list[tuple[str, tuple[Any, ...]]]) -> list[Any]:
    install(OPTBINNING)
    with tempfile.TemporaryDirectory() as folder:
        request, answer = Path(folder, "request"), Path(folder, "answer")
        request.write_bytes(pickle.dumps(calls))
        subprocess.run([OPTBINNING.command()[0], "-m", "benchmarks.bins_peer", request, answer], check=True)
        return pickle.loads(answer.read_bytes())


def ask_peer_once(calls: list[tuple[str, tuple[Any, ...]]]) -> list[Any]:
    kept = HOME / OPTBINNING.name / hashlib.sha256(pickle.dumps(calls)).hexdigest()
    if not kept.exists():
        kept.write_bytes(pickle.dumps(ask_peer(calls)))
    return pickle.loads(kept.read_bytes())


def held_out_auc(weights: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
    model = LogisticRegression(max_iter=1000).fit(weights[train], y[train])
    return roc_auc_score(y[test], model.decision_function(weights[test]))


def auc(**options: Any) -> None:
    """Bins are counted without those of missing values, which both sides keep apart."""
    every, rows = list(problems(MOST_COLUMNS)), []
    answers = ask_peer_once([("evidence", (own.columns, own.y, own.folds)) for own in every])
    for problem, theirs in zip(every, answers, strict=True):
        X, y, figures = problem.X, problem.y, []
        for (train, test), (their_weights, their_bins) in zip(problem.folds, theirs, strict=True):
            model = OptimalDiscretizer(encode="woe", **options).fit(X[train], y[train])
            scores = [held_out_auc(own, y, train, test) for own in (model.transform(X).to_numpy(), their_weights)]
            figures.append([*scores, model.result_.bin_counts.sum(), their_bins])
        rows.append((problem.name, np.mean(figures, axis=0)))
    rows.append(("Mean", np.mean([own for _, own in rows], axis=0)))
    lines = [[name, f"{own[0]:.4f}", f"{own[1]:.4f}", f"{own[2]:.0f}", f"{own[3]:.0f}"] for name, own in rows]
    print_table(["Table", "AUC", "optbinning's AUC", "Bins", "optbinning's bins"], lines)


def information_value(codes: np.ndarray, y: np.ndarray, present: np.ndarray) -> float:
    """As `bins_` has it, of the bins that hold values."""
    counts = np.array([np.bincount(y[present & (codes == code)], minlength=2) for code in np.unique(codes[present])])
    shares = counts / np.bincount(y)
    smoothed = shares + ((counts == 0) * 0.5 / np.bincount(y)).sum(axis=1, keepdims=True)
    return float((shares[:, 0] - shares[:, 1]) @ np.log(smoothed[:, 0] / smoothed[:, 1]))


def information() -> None:
    """Without the test against chance, which optbinning does not make. Categories have no trend."""
    lines, losses = [], []
    for max_bins, monotonic in CONSTRAINTS:
        every = [
            Problem(own.name, own.X.select(pl.selectors.numeric()) if monotonic else own.X, own.y, None)
            for own in problems(INFORMATION_COLUMNS)
        ]
        answers, pairs = ask_peer_once([("codes", (own.columns, own.y, max_bins, monotonic)) for own in every]), []
        for problem, theirs in zip(every, answers, strict=True):
            model = OptimalDiscretizer(max_bins, 0.05, monotonic, alpha=None, keep=problem.X.columns)
            for ours in model.fit_transform(problem.X, problem.y):
                present = problem.X[ours.name].is_not_null().to_numpy()
                pair = [information_value(own, problem.y, present) for own in (ours.to_numpy(), theirs[ours.name])]
                pairs.append(pair)
                if pair[0] < pair[1] - 1e-9:
                    losses.append(
                        f"{problem.name}, {ours.name}, {max_bins}, {monotonic}: {pair[0]:.5f} < {pair[1]:.5f}"
                    )
        gains, means = np.subtract(*np.transpose(pairs)), np.mean(pairs, axis=0)
        counts = [np.sum(own) for own in (gains > 1e-9, abs(gains) <= 1e-9, gains < -1e-9)]
        lines.append([*map(str, [max_bins, monotonic, *counts]), f"{means[0]:.3f}", f"{means[1]:.3f}"])
    print_table(["`max_bins`", "`monotonic`", "More", "Equal", "Less", "Mean IV", "optbinning's mean IV"], lines)
    print(*losses, sep="\n")


def synthetic(rows: int, columns: int = 50) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(rows, columns, n_informative=8, n_redundant=4, flip_y=0.01, random_state=0)


def speed() -> None:
    lines = []
    for rows in (20_000, 200_000):
        X, y = synthetic(rows)
        (theirs,), line = ask_peer([("seconds", (X, y))]), []
        for monotonic in (False, True):
            fit = partial(OptimalDiscretizer(monotonic=monotonic).fit, X, y)
            fit()
            ours = best_time(fit, timed(fit, 0)[0], 10)
            line += [f"{ours:.3f}", f"{theirs / ours:.0f}"]
        lines.append([f"{rows:,} x 50", f"{theirs:.1f}", *line])
    print_table(["Table", "optbinning (s)", "Default (s)", "Times faster", "Monotonic (s)", "Times faster"], lines)


def memory() -> None:
    """Kernels allocate next to nothing, so NumPy's arrays are the whole of it."""
    X, y = synthetic(1_000_000)
    OptimalDiscretizer().fit(X[:1000], y[:1000])
    tracemalloc.start()
    OptimalDiscretizer().fit(X, y)
    print(
        f"1,000,000 x 50: the peak is {1 + tracemalloc.get_traced_memory()[1] / X.nbytes:.2f} times the input, with it."
    )
    tracemalloc.stop()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (auc, information, speed, memory)}
    print(machine())
    for name in sys.argv[1:] or parts:
        parts[name]()
