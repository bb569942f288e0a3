"""The benchmarks run, and report honestly. No test here looks at how fast anything is."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

if sys.platform != "linux":
    pytest.skip("the benchmarks read /proc", allow_module_level=True)

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from benchmarks import environments, peers, report  # noqa: E402
from benchmarks.bench import Bench  # noqa: E402
from benchmarks.checks import beats  # noqa: E402
from benchmarks.inputs import Input  # noqa: E402
from benchmarks.jobs import SORT, function  # noqa: E402
from benchmarks.outcome import Outcome  # noqa: E402
from benchmarks.plain_neighborhood import neighborhood_reduct  # noqa: E402
from benchmarks.worker import Case, measure_apart  # noqa: E402


@pytest.mark.parametrize(
    ("suite", "last_section"), [("waits", "## Reading"), ("targets", "## Commands"), ("shapes", "## The ten worst")]
)
def test_quick_suite_runs_every_job(suite, last_section):
    command = [sys.executable, "-m", "benchmarks", suite, "--quick"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert last_section in done.stdout
    assert "crashed" not in done.stdout


def test_shapes_has_every_public_job():
    import roughcut
    from benchmarks.jobs import Command, Estimator
    from benchmarks.shapes import EVERY
    from roughcut.cli.app import COMMANDS

    jobs = [entry.job for entry in EVERY]
    called = {job.name for job in jobs if not isinstance(job, Command)}
    called |= {job.use for job in jobs if isinstance(job, Estimator)}
    assert set(roughcut.__all__) - called == {"RoughcutError"}
    assert {job.line.split()[0] for job in jobs if isinstance(job, Command)} == {own.__name__ for own in COMMANDS}


def test_worker_reports_memory_time_outs_and_crashes(tmp_path):
    table, path = Input(200_000, 10), tmp_path / "table"
    path.write_bytes(pickle.dumps(table.make()))
    sort = measure_apart(Case(SORT, table), path, limit=60, patience=0.01)
    assert sort.input_bytes == 16_000_000
    assert 0.9 * sort.input_bytes < sort.added_bytes < 2 * sort.input_bytes
    assert measure_apart(Case(SORT, table), path, limit=1e-5, patience=0.01) == Outcome(1e-5, timed_out=True)
    assert "absent" in measure_apart(Case(function("absent"), table), path, limit=60, patience=0.01).crash


@pytest.mark.parametrize(
    ("ours", "first", "second", "ratio", "verdict"),
    [
        (Outcome(0.01), Outcome(0.1), Outcome(30), "10x faster", ""),
        (Outcome(1), Outcome(30), Outcome(10), "10x faster", "**missed**"),
        (Outcome(1), Outcome(30), Outcome(crash="SIGSEGV"), "30x faster", "met"),
        (Outcome(1), Outcome(25, timed_out=True), Outcome(crash="SIGSEGV"), "more than 25x faster", "met"),
        (Outcome(1), Outcome(5, timed_out=True), Outcome(30), "more than 5x faster", "open"),
        (Outcome(1), Outcome(crash="SIGSEGV"), Outcome(crash="SIGSEGV"), "", ""),
        (Outcome(1, timed_out=True), Outcome(30), Outcome(40), "less than 30x faster", "**missed**"),
        (Outcome(crash="ValueError"), Outcome(30), Outcome(40), "", "**missed**"),
    ],
)
def test_the_fastest_peer_decides(tmp_path, monkeypatch, ours, first, second, ratio, verdict):
    case = Case(SORT, Input(100, 8))
    bench = Bench(tmp_path, limit=60, patience=1, outcomes={case: ours})
    monkeypatch.setattr(bench, "theirs", lambda peer, *_: first if peer == peers.REDUCT[0] else second)
    finding = beats(peers.REDUCT, 20, wait=1)(bench, case)
    assert (report.ratio(finding), report.verdict(finding)) == (ratio, verdict)


def test_missing_micromamba_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(environments, "HOME", tmp_path)
    with pytest.raises(SystemExit, match=r"micromamba.*--no-peers"):
        environments.install(environments.PRAZNIK)


def test_plain_neighborhood_reducer_finds_the_deciding_columns():
    rng = np.random.default_rng(0)
    high = rng.integers(2, size=(200, 5))
    X = (high + rng.random((200, 5)) / 10) * [1, 1000, 1, 0.001, 1]
    assert neighborhood_reduct(X, high[:, 1] & high[:, 3], radius=0.15) in ([1, 3], [3, 1])
