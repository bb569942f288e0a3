"""The peers, each run in a process of its own on the arrays that Roughcut gets."""

import contextlib
import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import environments
from benchmarks.outcome import Outcome, cap_memory, failure
from benchmarks.stopwatch import WARM_UP_LIMIT


@dataclass(frozen=True)
class Peer:
    """A name for the reports, where it is installed, and its entry in peer_calls.py or peer_calls.R."""

    name: str
    environment: environments.Environment
    call: str


REDUCT = (Peer("scikit-rough", environments.SCIKIT_ROUGH, "scikit_rough"), Peer("praznik", environments.PRAZNIK, "cmi"))
ORANGE = (Peer("Orange", environments.ORANGE, "orange"),)
MDLP = (*ORANGE, Peer("R mdlp", environments.DISCRETIZATION, "mdlp"))
CAIM = (Peer("caimcaim", environments.CAIMCAIM, "caimcaim"), Peer("R CAIM", environments.DISCRETIZATION, "caim"))
CHIMERGE = (Peer("R chiM", environments.DISCRETIZATION, "chimerge"),)
FRFS = (Peer("FRFS", environments.FUZZY_ROUGH_LEARN, "frfs"),)
FRNN, FRPS = ((Peer(name, environments.FUZZY_ROUGH_LEARN, name),) for name in ("FRNN", "FRPS"))
BIREDUCTS = (Peer("scikit-rough", environments.SCIKIT_ROUGH, "bireducts"),)
OPTBINNING = (Peer("optbinning", environments.OPTBINNING, "optbinning"),)
MRMR, RELIEFF = ((Peer(f"fast-select's {name}", environments.SELECTORS, name),) for name in ("mRMR", "ReliefF"))
SELECTION = (
    Peer("one LightGBM fit", environments.SELECTORS, "lightgbm"),
    *(Peer(name, environments.SELECTORS, name) for name in ("Boruta", "RFECV")),
)
WEKA = tuple(Peer(name, environments.SELECTORS, name) for name in ("JRip", "PART"))


def time_peer(peer: Peer, X: np.ndarray, y: np.ndarray, wanted: int, limit: float, patience: float) -> Outcome:
    """Time the peer's warm call. `wanted` is the number of columns to ask of a peer that has no rule to stop by."""
    environments.install(peer.environment)
    with tempfile.TemporaryDirectory() as folder:
        np.ascontiguousarray(X.T, dtype=np.float64).tofile(Path(folder, "X"))
        y.astype(np.int32).tofile(Path(folder, "y"))
        arguments = [peer.call, folder, *X.shape, max(wanted, 1), limit, patience]
        errors = Path(folder, "errors")
        with errors.open("w") as log:
            process = subprocess.Popen(
                [*peer.environment.command(), *map(str, arguments)],
                cwd=environments.HERE.parent,
                env=os.environ | {"TMPDIR": folder},
                stdout=subprocess.DEVNULL,
                stderr=log,
                preexec_fn=cap_memory,
                process_group=0,
            )
        try:
            # R cannot interrupt compiled code, so its own limit needs this one behind it.
            status = process.wait(WARM_UP_LIMIT / 3 + limit + 2 * patience)
        except subprocess.TimeoutExpired:
            return Outcome(limit, timed_out=True)
        finally:
            with contextlib.suppress(ProcessLookupError):  # The group holds any Java or workers that it started.
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if status:
            return failure(status, limit, errors.read_text())
        return Outcome(float(Path(folder, "seconds").read_text()))
