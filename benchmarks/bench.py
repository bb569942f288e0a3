"""One run's measurements: every table is made once, and every job and peer is timed once on it."""

import pickle
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from benchmarks.inputs import Input
from benchmarks.jobs import Command, Estimator
from benchmarks.outcome import Outcome
from benchmarks.peers import Peer, time_peer
from benchmarks.worker import Case, measure, measure_apart


@dataclass
class Bench:
    """`limit` is the time-out of one call; `patience` is the time after which a call is not repeated.

    A quick bench only shows that the jobs run: it calls each once, on a tiny table, in this process. Only
    estimators get the twists.
    """

    folder: Path
    limit: float
    patience: float
    quick: bool = False
    with_peers: bool = True
    outcomes: dict[Case, Outcome] = field(default_factory=dict)
    _peer_outcomes: dict[tuple[Peer, Input], Outcome] = field(default_factory=dict)

    def as_run(self, case: Case) -> Case:
        if not self.quick:
            return case
        job = replace(case.job, empty_cache=False) if isinstance(case.job, Command) else case.job
        twist = case.input.twist if isinstance(job, Estimator) else ""
        return replace(case, job=job, input=replace(case.input, twist=twist).tiny())

    def ours(self, case: Case) -> Outcome:
        case = self.as_run(case)
        if case not in self.outcomes:
            table = self._stored(case.input)
            self.outcomes[case] = (
                measure(case, table, 0, 0) if self.quick else measure_apart(case, table, self.limit, self.patience)
            )
        return self.outcomes[case]

    def theirs(self, peer: Peer, table: Input, wanted: int, limit: float) -> Outcome:
        if (peer, table) not in self._peer_outcomes:
            X, y = pickle.loads(self._stored(table).read_bytes())
            self._peer_outcomes[peer, table] = (
                time_peer(peer, X, y, wanted, limit, self.patience)
                if isinstance(X, np.ndarray)
                else Outcome(crash="takes no text")
            )
        return self._peer_outcomes[peer, table]

    def _stored(self, table: Input) -> Path:
        path = self.folder / f"{table}.pickle"
        if not path.exists():
            with path.open("wb") as file:
                pickle.dump(table.make(), file, protocol=5)
        return path
