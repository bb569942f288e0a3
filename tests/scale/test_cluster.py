"""Estimators on a real cluster of separate processes."""

import gc
import http.client
import os
import signal
import time
from contextlib import closing
from dataclasses import replace

import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import roughcut as rc
from roughcut.partitions import partition
from roughcut.runtime.progress import listening
from roughcut.scale import cluster, worker

STREAMING = [
    rc.AdaptiveDiscretizer(),
    rc.AdaptiveDiscretizer(candidates="all", keep_largest_cut=True),
    rc.DiscernibilityDiscretizer(),
    rc.CAIMDiscretizer(),
    rc.MDLPDiscretizer(encode="label"),
    rc.ChiMergeDiscretizer(),
    rc.QuantileDiscretizer(),
    rc.UniformDiscretizer(),
    rc.FixedDiscretizer({"sensor 0": [0.5]}),
    rc.MIBARK(),
    rc.MIBARK(discretizer=rc.QuantileDiscretizer(n_bins=2), ignore="day"),
    rc.MIBARK(discretizer=None, stop="chance", nominal="count"),
    rc.QuickReduct(discretizer="mdlp"),
    rc.QuickReduct(discretizer="uniform", ignore=["day", "sensor 2", "sensor 3", "late"]),
    rc.QuickReduct(tolerant=True, max_features=2),
    rc.FuzzyMIReducer(),
]


def partitioned(frame, ends):
    """Each partition knows only its own categories. Equal ends make an empty one."""
    parts = [frame.iloc[start:end].astype({"站点": "category"}) for start, end in zip([0, *ends], ends, strict=False)]
    table = dd.from_map(lambda at: parts[at], range(len(parts)), meta=parts[0].iloc[:0])
    table["站点"] = table["站点"].cat.as_unknown()
    return table.drop(columns="state"), table["state"]


def eventually(holds):
    """Dask lets go of things on its own threads."""
    return any(holds() or time.sleep(0.05) for _ in range(200))


def found(model):
    cutting = getattr(model, "discretizer_", model)
    cuts = [own.tolist() for own in getattr(cutting, "cuts_", [])]
    return (
        cuts,
        getattr(model, "trace_", None),
        list(getattr(model, "core_", [])),
        model.ignored_,
        model.n_rows_left_out_,
    )


@pytest.mark.parametrize("model", STREAMING, ids=repr)
def test_equals_one_machine(model, client, logs):
    X, y = partitioned(logs, [0, 100, 100, 550, 600])
    here, there = clone(model).fit(logs.drop(columns="state"), logs["state"]), clone(model).fit(X, y)
    assert found(there) == found(here)
    lazy = there.transform(X)
    assert isinstance(lazy, dd.DataFrame)
    expected = here.transform(logs.drop(columns="state"))
    pd.testing.assert_frame_equal(lazy.compute(), expected, check_dtype=False, check_categorical=False)


@pytest.mark.parametrize("model", [rc.MIBARK(stop="chance"), rc.FuzzyMIReducer()], ids=repr)
def test_a_pair_and_a_rare_tail_are_found_as_on_one_machine(model, client):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(4000, 5))).add_prefix("x")
    y = np.where(X["x2"] > 2.7, 2, (X["x0"] > 0) ^ (X["x4"] > 0))
    here, there = clone(model).fit(X, y), clone(model).fit(dd.from_pandas(X, npartitions=2), y)
    assert sorted(here.selected_) == [0, 2, 4]
    assert found(there) == found(here)


@pytest.mark.parametrize("cells", [1, 2000])
@pytest.mark.parametrize("ends", [[600], [*range(50, 601, 50)]])
def test_any_partitions_and_slabs(cells, ends, client, logs, monkeypatch):
    monkeypatch.setattr(cluster, "FEWEST_CELLS", 1)
    monkeypatch.setattr(cluster, "MOST_CELLS", cells)
    monkeypatch.setattr(cluster, "INLINE_BYTES", 500)
    monkeypatch.setattr(partition, "FEW_BYTES", 1)
    model = rc.MIBARK(max_features=3, discretizer="caim")
    expected = found(clone(model).fit(logs.drop(columns="state"), logs["state"]))
    assert found(model.fit(partitioned(logs, ends)[0], logs["state"].to_numpy())) == expected


@pytest.fixture
def cramped(client):
    """Workers with no room for any slab. Gives a function that counts their scratch files."""

    def files_with_share(share):
        gc.collect()
        worker.HELD_SHARE = share
        return len(worker._files)

    client.run(files_with_share, 0)
    yield lambda: sum(client.run(files_with_share, 0).values())
    client.run(files_with_share, worker.HELD_SHARE)


def test_slabs_for_which_workers_have_no_room_go_to_scratch_files(cramped, logs):
    expected, counts = found(rc.MIBARK(discretizer="mdlp").fit(logs.drop(columns="state"), logs["state"])), []
    with listening(lambda *_: counts or counts.append(cramped())):
        model = rc.MIBARK(discretizer="mdlp", max_features=2).fit(*partitioned(logs, [0, 300, 600]))
    assert counts[0] > 0
    assert found(model)[0] == expected[0]
    assert eventually(lambda: not cramped())


def test_a_stored_slab_outlasts_a_spill_and_can_go_to_another_worker(client, cramped):
    executor = cluster.Cluster(client)
    [held] = executor.hold(np.arange, [(100_000,)], ())
    assert executor.call(np.sum, (held,), ()) == 4_999_950_000
    client.run(lambda dask_worker: [dask_worker.data.evict() for _ in list(dask_worker.data.fast)])
    assert 0 < sum(client.run(lambda dask_worker: dask_worker.data.spilled_total.disk).values()) < 10_000
    for home in client.nthreads():
        assert executor.call(np.sum, (replace(held, home=home),), ()) == 4_999_950_000


def test_a_pipeline_stays_lazy_and_a_later_fit_changes_nothing(client, logs):
    X, y = partitioned(logs, [300, 600])
    pipeline = make_pipeline(rc.FuzzyMIReducer(), rc.MDLPDiscretizer())
    expected = clone(pipeline).fit_transform(logs.drop(columns="state"), logs["state"])
    lazy = pipeline.fit_transform(X, y)
    pipeline.fit(logs[["count", "sensor 2"]], logs["state"])
    pd.testing.assert_frame_equal(lazy.compute(), expected)


@pytest.mark.parametrize(
    "model",
    [
        rc.MinimumDiscretizer(),
        rc.MinimumReduct(),
        rc.MIBARK(discretizer="minimum"),
        rc.FuzzyMIReducer(measure="min"),
        rc.FuzzyQuickReduct(),
        rc.NeighborhoodReducer(),
        rc.RuleClassifier(),
    ],
    ids=repr,
)
def test_a_method_that_would_gather_says_so(model, client, logs):
    with pytest.raises(rc.RoughcutError, match="will not gather"):
        model.fit(*partitioned(logs, [600]))


@pytest.mark.parametrize("function", [rc.dependency, rc.core, rc.all_reducts, rc.compare, rc.weights])
def test_a_function_that_would_gather_says_so(function, client, logs):
    with pytest.raises(rc.RoughcutError, match="will not gather"):
        function(*partitioned(logs, [600]))


def test_bad_input_keeps_its_message(client, logs):
    X, y = partitioned(logs, [300, 600])
    for arguments, message in [
        ((X[X["id"] < 0], y[X["id"] < 0]), "no rows"),
        ((X[[]], y), "no columns"),
        ((X, logs["state"][:10]), "600 rows but y has 10"),
        ((X, X["sensor 3"]), "continuous measurement"),
        ((X[["count"]].to_dask_array(), y), "must be a Dask DataFrame"),
    ]:
        with pytest.raises(rc.RoughcutError, match=message):
            rc.MIBARK().fit(*arguments)


def test_the_cluster_listens_on_loopback_alone_and_has_no_dashboard(client):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [own for process in processes for own in process.net_connections() if own.status == "LISTEN"]
    assert {own.laddr.ip for own in sockets} == {"127.0.0.1"}
    page = http.client.HTTPConnection("127.0.0.1", client.cluster.scheduler.http_server.port)
    with closing(page):
        page.request("GET", "/status")
        assert page.getresponse().status == 404


@pytest.mark.parametrize("model", [rc.MDLPDiscretizer(), rc.MIBARK(discretizer="uniform")], ids=repr)
def test_nothing_stays_on_the_workers(model, client, logs):
    model.fit(*partitioned(logs, [300, 600]))
    assert eventually(lambda: not client.futures)


@pytest.mark.parametrize(("stage", "step"), [("Choosing cuts", 4), ("Pruning cuts", 2), ("Choosing columns", 2)])
def test_a_worker_may_die_in_the_middle(stage, step, client):
    client.wait_for_workers(2)
    random = np.random.default_rng(1)
    X = pd.DataFrame(random.normal(size=(30_000, 6))).add_prefix("x")
    y = ((X["x0"] > 0.3) & (X["x4"] < 1)) ^ (X["x2"] > X["x5"] + 4)
    model, steps = rc.MIBARK(stop=0.001), []
    expected = found(clone(model).fit(X, y))

    def end_a_worker(now, done, total):
        steps.append(now)
        if now == stage and steps.count(stage) == step:
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)

    with listening(end_a_worker):
        model.fit(dd.from_pandas(X, npartitions=3), y)
    assert steps.count(stage) >= step
    assert found(model) == expected
