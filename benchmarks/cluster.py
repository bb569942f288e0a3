"""Print the figures of docs/cluster.md: `python -m benchmarks.cluster [traffic|speed|steps|memory|scratch ...]`.

Tables are written as Parquet to the temporary folder, which needs room for 30 GB for the last two parts.
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import dask.dataframe as dd
import numpy as np
import polars as pl
from sklearn.datasets import make_classification

import roughcut
from benchmarks.report import machine
from benchmarks.traffic import counted
from roughcut.files import ReadOptions
from roughcut.files.parts import find_parts
from roughcut.scale.cluster import NEVER_STOLEN, Cluster
from roughcut.scale.connection import local_client
from roughcut.scale.frames import hold_frame
from roughcut.scale.scanning import Scan

ROWS, COLUMNS, FILES = 1_000_000, 50, 16
TRAFFIC_ROWS, LARGE_ROWS = 200_000, 2_000_000
WORKER_MEMORY = 1_000_000_000


def write_table(folder: Path, columns: int, files: int, rows: int = ROWS) -> Path:
    """The usual synthetic table, widened with columns of noise."""
    X, y = make_classification(rows, COLUMNS, n_informative=8, n_redundant=4, n_classes=3, flip_y=0.01, random_state=0)
    folder, random = folder / f"{rows}-by-{columns}", np.random.default_rng(0)
    if not folder.exists():
        folder.mkdir()
        for number, own in enumerate(np.array_split(np.arange(rows), files)):
            values = np.hstack([X[own], random.normal(size=(len(own), columns - COLUMNS))])
            pl.from_numpy(values).with_columns(pl.Series("class", y[own])).write_parquet(
                folder / f"{number:03}.parquet"
            )
    return folder


def from_polars(model: Any, folder: Path) -> Any:
    table = pl.read_parquet(folder)
    return model.fit(table.drop("class"), table["class"])


def from_dask(model: Any, folder: Path) -> Any:
    table = dd.read_parquet(folder)
    return model.fit(table.drop(columns="class"), table["class"])


def from_files(model: Any, folder: Path, cluster: Cluster) -> Any:
    """As the commands do it."""
    return model.fit(*Scan.of(find_parts(folder), ReadOptions()).hold(cluster)[1:])


def timed(fit: Callable[..., Any], model: Any, table: Path, *more: Any) -> tuple[float, Any]:
    """One fit, after another on the first file has loaded the kernels."""
    fit(model, table / "000.parquet", *more)
    start = time.perf_counter()
    trace = fit(model, table, *more).trace_
    return time.perf_counter() - start, trace


def traffic(folder: Path) -> None:
    """The bytes that loading a table moves, and those of each fit after that, on two workers."""
    table = write_table(folder, COLUMNS, FILES, TRAFFIC_ROWS)
    frame = dd.read_parquet(table)
    print("\n| Bytes a row | To the workers | Back | Between workers | In all |\n| --- | ---: | ---: | ---: | ---: |")

    def show(name: str, work: Callable[[], Any]) -> None:
        moved, _ = counted(client, work)
        print(f"| {name} |", *(f"{count / TRAFFIC_ROWS:.0f} |" for count in (*astuple(moved), moved.total)))

    def load_frame() -> None:
        held, _ = hold_frame(frame.drop(columns="class"), frame["class"])
        held.spread(1).each(lambda *_: None, np.arange(COLUMNS))  # Waits for every slab.

    def load_files() -> tuple[Any, ...]:
        return Scan.of(find_parts(table), ReadOptions()).hold(Cluster(client))[1:]

    with local_client(2, n_jobs=1) as client:
        show("Loading files", load_files)
        show("Loading a Dask DataFrame", load_frame)
        for model in (roughcut.MIBARK, roughcut.QuickReduct, roughcut.AdaptiveDiscretizer, roughcut.FuzzyMIReducer):
            show(f"`{model.__name__}()`", partial(model().fit, *load_files()))


def speed(folder: Path) -> None:
    table, models = write_table(folder, COLUMNS, FILES), [roughcut.MIBARK(n_jobs=2), roughcut.FuzzyMIReducer(n_jobs=2)]
    found = {(model, 0, ""): timed(from_polars, model, table) for model in models}
    for workers in (1, 2):
        with local_client(workers, n_jobs=1) as client:
            for model in models:
                found[model, workers, "Dask DataFrame"] = timed(from_dask, model, table)
                found[model, workers, "files"] = timed(from_files, model, table, Cluster(client))
    print("\n| Fit | From | Two threads (s) | One worker (s) | Two workers (s) | Over two threads | Speed-up |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    for model in models:
        for door in ("Dask DataFrame", "files"):
            (here, trace), (one, first), (two, second) = (
                found[model, 0, ""],
                found[model, 1, door],
                found[model, 2, door],
            )
            assert trace == first == second
            name = type(model).__name__
            print(f"| `{name}` | {door} | {here:.1f} | {one:.1f} | {two:.1f} | {two / here:.2f} | {one / two:.2f} |")


def steps(folder: Path) -> None:
    """Where the time of one `MIBARK()` fit on two workers goes."""
    table, waits, gather = write_table(folder, COLUMNS, FILES), {}, Cluster._gather

    def gathering(self: Cluster, held: Any) -> Any:
        start, results = time.perf_counter(), gather(self, held)
        waits.setdefault(held[0].future.key.rpartition("-")[0], []).append(time.perf_counter() - start)
        return results

    with local_client(2, n_jobs=1) as client:
        from_files(roughcut.MIBARK(max_features=1, discretizer="uniform"), table, Cluster(client))
        with patch.object(Cluster, "_gather", gathering):
            start, computed = time.perf_counter(), _computed(client)
            moved, model = counted(client, lambda: from_files(roughcut.MIBARK(), table, Cluster(client)))
            seconds, computed = time.perf_counter() - start, _computed(client) - computed
    cuts, total = sum(map(len, model.discretizer_.cuts_)), sum(computed.values())
    print(f"\nThe fit took {seconds:.1f} s, kept {cuts} cuts and moved {moved.total / ROWS:.0f} bytes a row.")
    print(
        f"Each worker computed for {total / 2:.1f} s, of which {computed[NEVER_STOLEN] / 2:.1f} s on its own copies.\n"
    )
    print("| Call | Times | Waited in all (s) | Longest (s) | Shortest (s) |\n| --- | ---: | ---: | ---: | ---: |")
    for name, own in sorted(waits.items(), key=lambda item: -sum(item[1])):
        print(f"| {name} | {len(own)} | {sum(own):.2f} | {max(own):.3f} | {min(own):.3f} |")


def _computed(client: Any) -> Counter[str]:
    """The seconds of all tasks so far, by their name."""
    prefixes = list(client.cluster.scheduler.task_prefixes.values())
    return Counter({own.name: own.all_durations["compute"] for own in prefixes})


def memory(folder: Path) -> None:
    columns = -(-3 * 2 * WORKER_MEMORY // (8 * LARGE_ROWS))
    table = write_table(folder, columns, 125, LARGE_ROWS)
    with local_client(2, n_jobs=1, memory=WORKER_MEMORY) as client:
        for name, fit in (("a Dask DataFrame", from_dask), ("files", partial(from_files, cluster=Cluster(client)))):
            start, workers = time.perf_counter(), client.nthreads().keys()
            kept = len(fit(roughcut.MIBARK(), table).selected_)
            print(
                f"\nFrom {name} of {LARGE_ROWS:,} x {columns} ({8 * LARGE_ROWS * columns / 1e9:.1f} GB), two workers "
                f"of {WORKER_MEMORY / 1e9} GB each kept {kept} columns in {time.perf_counter() - start:.0f} s. "
                f"Workers lost: {len(workers - client.nthreads().keys())}."
            )


def scratch(folder: Path) -> None:
    columns = -(-3 * 2 * WORKER_MEMORY // (8 * LARGE_ROWS))
    table, model = write_table(folder, columns, 125, LARGE_ROWS), folder / "model.json"
    print(f"\nOne machine, {LARGE_ROWS:,} x {columns} ({8 * LARGE_ROWS * columns / 1e9:.1f} GB):")
    for arguments in (["reduce", table, "--save", model], ["apply", model, table, "--output", folder / "out.parquet"]):
        start = time.perf_counter()
        peak = subprocess.run([sys.executable, "-c", _PEAK, *arguments], check=True, capture_output=True).stdout
        print(f"`{arguments[0]}` took {time.perf_counter() - start:.0f} s and {int(peak) / 1e6:.2f} GB at its peak.")


# A process inherits the peak of the one that starts it, so a small one stands in between.
_PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "roughcut", *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory(prefix="roughcut-benchmarks-") as scratch_folder:
        for part in (traffic, speed, steps, memory, scratch):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(scratch_folder))
