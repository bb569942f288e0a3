"""The kinds of work that can be timed. A job prepares whatever is not to be timed, and returns the call that is."""

import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.feature_selection import SelectKBest
from sklearn.preprocessing import KBinsDiscretizer

import roughcut
from benchmarks.environments import HERE
from benchmarks.plain_neighborhood import neighborhood_reduct

Call = Callable[[], Any]

FILES: dict[str, tuple[str, Callable[[pl.DataFrame, Path], object]]] = {
    "as CSV": ("table.csv", pl.DataFrame.write_csv),
    "with decimal commas": ("table.csv", partial(pl.DataFrame.write_csv, separator=";", decimal_comma=True)),
    "as xlsx": ("table.xlsx", pl.DataFrame.write_excel),
    "as Parquet": ("table.parquet", pl.DataFrame.write_parquet),
}


@dataclass(frozen=True)
class Setting:
    """What a job is given: the table, a folder for its files, and `n_jobs` unless that is left to its default."""

    X: Any
    y: np.ndarray
    folder: Path
    threads: int | None = None

    def file(self, saved: str = "as CSV") -> Path:
        name, write = FILES[saved]
        write(pl.DataFrame(self.X).fill_nan(None).with_columns(decision=self.y), self.folder / name)
        return self.folder / name


@dataclass(frozen=True)
class Estimator:
    """An estimator's `fit`, or one of the `USES` of the fitted estimator."""

    name: str
    options: tuple[tuple[str, Any], ...] = ()
    use: str = "fit"

    def __str__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.options)
        return f"`{self.name}({options})`" + ("" if self.use == "fit" else f" {self.use}")

    def then(self, use: str) -> "Estimator":
        return Estimator(self.name, self.options, use)

    def prepare(self, given: Setting) -> Call:
        options = dict(self.options) | ({"n_jobs": given.threads} if given.threads else {})
        if self.name == "FixedDiscretizer":
            options["cuts"] = [None if kind == pl.String else [-1.0, 0.0, 1.0] for kind in pl.DataFrame(given.X).dtypes]

        def fit() -> Any:
            return getattr(roughcut, self.name)(**options).fit(given.X, given.y)

        return fit if self.use == "fit" else USES[self.use](fit(), given)


def fit(name: str, **options: Any) -> Estimator:
    return Estimator(name, tuple(options.items()))


def _apply(model: Any, X: Any) -> Call:
    method = model.predict if hasattr(model, "predict") else model.transform
    return lambda: method(X)


def _save(model: Any, given: Setting) -> Call:
    return lambda: roughcut.save(model, given.folder / "model.json")


def _load(model: Any, given: Setting) -> Call:
    _save(model, given)()
    return lambda: roughcut.load(given.folder / "model.json")


USES: dict[str, Callable[[Any, Setting], Call]] = {
    "transform": lambda model, given: _apply(model, given.X),
    "predict": lambda model, given: _apply(model, given.X),
    "predict_proba": lambda model, given: lambda: model.predict_proba(given.X),
    "fit and predict": lambda model, given: lambda: model.fit(given.X, given.y).predict(given.X),
    "fit_resample": lambda model, given: lambda: model.fit_resample(given.X, given.y),
    "explain": lambda model, given: lambda: model.explain(given.X),
    "inverse_transform": lambda model, given: partial(model.inverse_transform, model.transform(given.X)),
    "on one row": lambda model, given: _apply(model, given.X[:1]),
    "save": _save,
    "load": _load,
    "to_sql": lambda model, given: lambda: roughcut.to_sql(model, "data"),
    "evaluate": lambda model, given: lambda: roughcut.evaluate(model, given.X, given.y),
}


@dataclass(frozen=True)
class Function:
    """One of the `CALLS`, or else a public function of `(X, y)`, run to its end: `all_reducts` is lazy."""

    name: str
    options: tuple[tuple[str, Any], ...] = ()

    def __str__(self) -> str:
        return f"`{self.name}`" + "".join(f", {name} {value}" for name, value in self.options)

    def prepare(self, given: Setting) -> Call:
        if self.name in CALLS:
            return CALLS[self.name](given, **dict(self.options))

        def call() -> Any:
            result = getattr(roughcut, self.name)(given.X, given.y, **dict(self.options))
            return list(result) if self.name == "all_reducts" else result

        return call


def function(name: str, **options: Any) -> Function:
    return Function(name, tuple(options.items()))


def _sort(given: Setting) -> Call:
    if isinstance(given.X, pl.DataFrame):
        return lambda: [column.arg_sort() for column in given.X]
    return lambda: np.argsort(given.X, axis=0)


def _read(reader: Callable[[Path], Any], given: Setting, **how: str) -> Call:
    path = given.file(**how)
    return lambda: reader(path)


def _memberships(given: Setting) -> list[np.ndarray]:
    X = (
        given.X.select(pl.all().rank("dense")).to_numpy() / len(given.y)
        if isinstance(given.X, pl.DataFrame)
        else given.X
    )
    high = 1 / (1 + np.exp(-X.T))
    return [np.column_stack([1 - column, column]) for column in high]


def _fuzzy_table(given: Setting) -> Call:
    memberships = enumerate(_memberships(given))
    frame = pl.DataFrame({f"x{at}:{term}": own[:, term] for at, own in memberships for term in (0, 1)})
    return lambda: roughcut.FuzzyTable.from_frame(frame)


def _scan(given: Setting) -> Call:
    return _read(roughcut.scan_table, given, saved="as Parquet")


def _write_report(given: Setting) -> Call:
    findings = roughcut.analyze(given.X, given.y, permutations=9, resamples=5, folds=2, classifier="tree")
    return lambda: roughcut.write_report(findings, given.folder / "report.html")


def _bins(given: Setting, strategy: str = "quantile") -> Call:
    """By default it would only estimate the edges, from 200,000 rows."""
    bins = KBinsDiscretizer(encode="ordinal", strategy=strategy, subsample=None)
    warnings.filterwarnings("ignore", module="sklearn")
    return lambda: bins.fit(given.X)


def _select(given: Setting) -> Call:
    kept = len(roughcut.MIBARK().fit(given.X, given.y).selected_)
    return _apply(SelectKBest(k=kept).fit(given.X, given.y), given.X)


CALLS: dict[str, Callable[..., Call]] = {
    "KBinsDiscretizer": _bins,
    "KBinsDiscretizer.transform": lambda given: _apply(_bins(given)(), given.X),
    "SelectKBest.transform": _select,
    "argsort": _sort,
    "NumPy neighborhood": lambda given, radius: lambda: neighborhood_reduct(given.X, given.y, radius),
    "polars.read_csv": lambda given: _read(pl.read_csv, given),
    "read_table": lambda given, **how: _read(roughcut.read_table, given, **how),
    "scan_table": _scan,
    "equivalence_classes": lambda given: lambda: roughcut.equivalence_classes(given.X),
    "write_report": _write_report,
    "fuzzy_mutual_information": lambda given: partial(roughcut.fuzzy_mutual_information, _memberships(given), given.y),
    "FuzzyTable": _fuzzy_table,
}

# What the installed script does, and a note of its memory: `getrusage` would count the parent's as well.
LAUNCHER = """
import atexit, os
atexit.register(lambda: open(os.environ["STATUS_FILE"], "w").write(open("/proc/self/status").read()))
from roughcut.cli import main
main()
"""


MODELS = {"REDUCT": "reduce --method mibark", "RULES": "rules"}


@dataclass(frozen=True)
class Command:
    """A `roughcut` command in a new process. FILE and OUT.* stand for the table and a result; see also `MODELS`."""

    line: str
    empty_cache: bool = False

    def __str__(self) -> str:
        return f"`roughcut {self.line}`" + (", first run" if self.empty_cache else "")

    def prepare(self, given: Setting) -> Call:
        words = self.line.split()
        paths = {word: given.folder / word for word in words if word.startswith("OUT.")}
        models = MODELS.keys() & words
        if "FILE" in words or models:
            paths["FILE"] = given.file()
        for model in models:
            paths[model] = given.folder / "model.json"
            self._run([*MODELS[model].split(), paths["FILE"], "--save", paths[model]], given.folder)
        return lambda: self._run([paths.get(word, word) for word in words], given.folder)

    def _run(self, arguments: list[Any], folder: Path) -> Path:
        for result in folder.glob("OUT.*"):
            result.unlink()
        environment = os.environ | {"STATUS_FILE": str(folder / "status")}
        if self.empty_cache:
            environment["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)
        command = [sys.executable, "-c", LAUNCHER, *arguments]
        done = subprocess.run(command, cwd=HERE.parent, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr.strip()[-200:])
        return folder / "status"


Job = Estimator | Function | Command
SORT = function("argsort")
DISCRETIZERS = [fit(name) for name in dir(roughcut) if name.endswith("Discretizer")]
