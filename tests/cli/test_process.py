"""What can be seen only from outside the process."""

import json
import os
import signal
import subprocess
import sys

import pytest

from samples import WINE

MAIN = "from roughcut.cli import main; main()"


def python(code, *arguments, **options):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )


@pytest.mark.parametrize(
    ("arguments", "absent"), [(["--help"], "numpy polars numba"), (["reduce", WINE], "sklearn pandas matplotlib dask")]
)
def test_a_command_loads_only_what_it_needs(arguments, absent):
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); " + MAIN
    run = python(code, *arguments)
    assert run.returncode == 0
    assert "typer" in run.stderr.split()
    assert not set(absent.split()) & set(run.stderr.split())


def test_standard_input_and_a_terminal_that_knows_only_ascii():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    table = "温度,y\n1.5,a\n2.5,b\n"
    run = python(MAIN, "reduce", "-", "--json", input=table, env=environment, encoding="utf-8")
    assert json.loads(run.stdout)["cuts"] == {"温度": [2.0]}


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("call", ["time.sleep(60)", "hashlib.pbkdf2_hmac('sha512', b'a', b'b', 2**31 - 1)"])
def test_a_signal_ends_any_call_and_leaves_nothing(name, call, tmp_path):
    code = f"""
import hashlib, signal, time
from roughcut.cli.interrupt import watch_for_interrupt
from roughcut.files import replacing
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
with watch_for_interrupt(), replacing({str(tmp_path / "out.csv")!r}) as temporary:
    temporary.write_text("half")
    print("working", flush=True)
    {call}
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
            assert list(tmp_path.iterdir())
            process.send_signal(number := getattr(signal, name))
            assert process.wait(30) == 128 + number
            assert not list(tmp_path.iterdir())
        finally:
            process.kill()


def with_file_size_limit(limit):
    """Code after which writing fails as on a full disk. Python would keep a .pyc file that the limit cuts short."""
    setting = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
    return f"import resource, sys; sys.dont_write_bytecode = True; {setting}; "


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.parametrize(
    "arguments",
    [
        *(["discretize", "--output", f"out.{suffix}"] for suffix in ("csv", "tsv", "xlsx", "parquet", "arff")),
        ["reduce", "--save", "out.json"],
        ["report", "--output", "out.html"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_a_full_disk_gives_one_line(arguments, tmp_path):
    (tmp_path / arguments[-1]).write_text("old")
    run = python(with_file_size_limit(1000) + MAIN, arguments[0], WINE, *arguments[1:], cwd=tmp_path)
    lines = [line for line in run.stderr.splitlines() if not line.startswith("Compiling")]
    assert (run.returncode, lines) == (1, [f"Error: Cannot write {arguments[-1]!r}: File too large."])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.parametrize("arguments", [["--version"], ["reduce", WINE], ["inspect", WINE, "--json"]])
def test_a_full_disk_under_standard_output(arguments, tmp_path):
    with (tmp_path / "out.txt").open("w") as out:
        command = [sys.executable, "-c", with_file_size_limit(5) + MAIN, *map(str, arguments)]
        run = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True)
    lines = [line for line in run.stderr.splitlines() if not line.startswith("Compiling")]
    assert (run.returncode, lines) == (1, ["Error: Cannot write the output: File too large."])


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_kernel_that_cannot_be_cached_runs_and_leaves_no_stale_code(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    # 3,000 bytes hold the cache's index, but not the compiled code.
    for answer, limit in [(1, 10**8), (22, 3000), (22, 10**8)]:
        source = f"from roughcut.runtime.jit import kernel\n@kernel\ndef answer():\n    return {answer}\n"
        if limit == 3000 or answer == 1:
            (tmp_path / "own.py").write_text(source)
        run = python(with_file_size_limit(limit) + "import own; print(own.answer())", cwd=tmp_path, env=environment)
        assert (run.stdout, run.stderr) == (f"{answer}\n", "")


def test_every_method_runs_uncompiled_to_the_same_result():
    code = """
import sys, warnings, roughcut
from roughcut.registry import ENTRIES
warnings.simplefilter("error")
X, y = roughcut.read_table(sys.argv[1])
X, y = X[::3, :5], y[::3]
needs = {"fixed": {"cuts": {"ash": [2]}}, "dominance": {"ordinal": {"y": ["class_1", "class_2", "class_0"]}}}
warnings.filterwarnings("ignore", "The direction")
for entry in ENTRIES:
    target = X["alcohol"] * X["ash"] if entry.role == "regressor" else y
    model = getattr(roughcut, entry.estimator)(**needs.get(entry.name, {})).fit(X, target)
    if entry.estimator == "MinimumDiscretizer":  # Uncompiled, it searches less, and may find another of the fewest.
        print(sum(map(len, model.cuts_)), model.proved_)
    elif entry.role == "regressor":  # NumPy rounds some 32-bit products that compiled code widens first.
        print(model.rules_, model.predict(X).round(6).tolist())
    elif entry.role == "sampler":
        print(model.sample_indices_.tolist())
    else:
        print(entry.name, model.predict(X).tolist() if hasattr(model, "predict") else model.transform(X).rows())
print(list(roughcut.all_reducts(X, y)))
"""
    compiled, plain = (python(code, WINE, env=os.environ | {"NUMBA_DISABLE_JIT": flag}) for flag in "01")
    assert plain.returncode == 0, plain.stderr
    assert plain.stdout == compiled.stdout
