"""The peers' environments, which are installed on first use: under `.peers/`, or the folder in ROUGHCUT_PEERS."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = Path(os.environ.get("ROUGHCUT_PEERS", HERE.parent / ".peers"))


@dataclass(frozen=True)
class PythonEnvironment:
    """A virtual environment with a peer from PyPI."""

    name: str
    packages: tuple[str, ...]
    without_dependencies: tuple[str, ...] = ()

    def installation(self) -> list[list[str]]:
        pip = [str(HOME / self.name / "bin" / "python"), "-m", "pip", "install", "--no-compile"]
        steps = [[sys.executable, "-m", "venv", str(HOME / self.name)], [*pip, *self.packages]]
        if self.without_dependencies:
            steps.append([*pip, "--no-deps", *self.without_dependencies])
        return steps

    def command(self) -> list[str]:
        return [str(HOME / self.name / "bin" / "python"), "-m", "benchmarks.peer_calls"]


@dataclass(frozen=True)
class REnvironment:
    """R with a peer from conda-forge."""

    name: str
    packages: tuple[str, ...]

    def installation(self) -> list[list[str]]:
        if shutil.which("micromamba") is None:
            sys.exit(f"{self.name} needs R, which micromamba installs. Put micromamba on the PATH or pass --no-peers.")
        return [["micromamba", "create", "-y", "-p", str(HOME / self.name), "-c", "conda-forge", *self.packages]]

    def command(self) -> list[str]:
        return [str(HOME / self.name / "bin" / "Rscript"), str(HERE / "peer_calls.R")]


Environment = PythonEnvironment | REnvironment

SCIKIT_ROUGH = PythonEnvironment("scikit-rough", ("scikit-rough==0.1.3", "numpy<2", "scikit-learn<1.7"))
ORANGE = PythonEnvironment("orange", ("orange3",))
FUZZY_ROUGH_LEARN = PythonEnvironment("fuzzy-rough-learn", ("fuzzy-rough-learn",))
CAIMCAIM = PythonEnvironment("caimcaim", ("pandas", "scikit-learn"), without_dependencies=("caimcaim",))
OPTBINNING = PythonEnvironment("optbinning", ("optbinning",))
# Weka is called from this one too. It needs Java, and Debian's `weka` or a jar that WEKA_JAR names.
SELECTORS = PythonEnvironment("selectors", ("lightgbm", "boruta", "fast-select", "scikit-learn", "polars"))
PRAZNIK = REnvironment("praznik", ("r-praznik",))
DISCRETIZATION = REnvironment("discretization", ("r-discretization",))


def install(environment: Environment) -> None:
    """Install the environment unless it is complete; one that was cut short starts afresh."""
    complete = HOME / environment.name / "complete"
    if complete.exists():
        return
    steps = environment.installation()
    print(f"Installing {environment.name} in {complete.parent}", file=sys.stderr)
    shutil.rmtree(complete.parent, ignore_errors=True)
    for step in steps:
        done = subprocess.run(step, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{done.stdout}{done.stderr}\nCould not install {environment.name}; --no-peers runs without it.")
    complete.touch()
