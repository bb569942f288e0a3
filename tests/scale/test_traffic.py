"""What moves between the processes of a cluster, counted at their sockets, and what stays on its workers."""

import gc
import sys
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import roughcut as rc
from roughcut.partitions.information import Indiscernibility
from roughcut.partitions.partition import Partition
from roughcut.reduction.mibark import Mibark
from roughcut.runtime.progress import listening
from roughcut.scale.cluster import Cluster
from roughcut.scale.frames import hold_frame

sys.path.insert(0, str(Path(__file__).parents[2]))

from benchmarks.traffic import counted

ROWS = 200_000


@pytest.fixture(scope="module")
def table(client):
    """Columns of 8 values, held on the workers, and classes that depend on three of them and on chance."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(8, size=(ROWS, 4)) / 2 + 0.1).add_prefix("x")
    y = (X["x0"] + X["x2"] + X["x3"] + random.normal(size=ROWS) > 5).to_numpy()
    return X, *hold_frame(dd.from_pandas(X, npartitions=2), y)


def test_bytes_are_counted_once_and_by_their_way(client):
    executor, sent = Cluster(client), np.random.default_rng(0).random(1_000_000)
    traffic, _ = counted(client, lambda: executor.run(lambda _, numbers: numbers[:250_000], [(0,), (1,)], (sent,)))
    found = traffic.to_workers, traffic.between_workers, traffic.to_client
    assert found == pytest.approx((8_000_000, 8_000_000, 4_000_000), rel=0.05)


def test_a_step_moves_a_bit_for_each_unsettled_row(client):
    X = pd.DataFrame(np.random.default_rng(0).integers(2, size=(2_000_000, 4), dtype=np.uint8)).add_prefix("x")
    y = (X["x0"] & (X["x1"] ^ X["x3"])).to_numpy()
    held, _ = hold_frame(dd.from_pandas(X, npartitions=2), y)
    state = Indiscernibility.of_classes(Mibark().table(held, y)).add([0])
    state.information_gains(np.arange(4))
    traffic, gains = counted(client, lambda: state.add([3]).information_gains(np.arange(4)))
    assert gains == pytest.approx([0, 0.5, 0, 0], abs=0.001)
    assert len(state.partition) / 8 < traffic.between_workers < 1.1 * len(state.partition) / 8
    assert traffic.to_workers + traffic.to_client < len(X) / 8


@pytest.mark.parametrize(
    "model", [rc.MIBARK(), rc.QuickReduct(discretizer="quantile"), rc.MIBARK(discretizer=None, stop="chance")], ids=repr
)
def test_a_whole_fit_moves_what_a_few_partitions_would_take(model, client, table):
    X, held, y = table
    traffic, there = counted(client, lambda: clone(model).fit(held, y))
    assert there.trace_ == clone(model).fit(X, y).trace_
    assert traffic.total < 100 * ROWS


def test_workers_let_go_of_earlier_partitions(client, table):
    (_, held, y), counts = table, []

    def partitions_held():
        return sum(type(own) is Partition for own in gc.get_objects())

    with listening(lambda *_: counts.append(max(client.run(partitions_held).values()))):
        rc.DiscernibilityDiscretizer().fit(held, y)
    assert len(counts) > 20
    assert 0 < max(counts) < 10
