"""The suite `waits`: the longest waits that a user meets, each timed once, without peers.

To time another version, put its `src` on PYTHONPATH. Estimators that it lacks are left out, and so is a numeric
target if it takes none.
"""

import roughcut
from benchmarks.checks import Check, alone
from benchmarks.inputs import NUMBER, Input
from benchmarks.jobs import Command, Estimator, Job, fit, function
from benchmarks.worker import Case

LIMIT = 180.0
PATIENCE = 1.0

WINE, LARGE, HUGE, WIDE = Input(name="wine"), Input(100_000, 20), Input(1_000_000, 20), Input(100, 50_000)
BASE, LARGEST = Input(10_000, 20), Input(1_000_000, 50)
PRICES = Input(3_000, 70, NUMBER)


def _timed(table: Input, *jobs: Job, container: str = "") -> list[Check]:
    known = [job for job in jobs if not isinstance(job, Estimator) or job.name in dir(roughcut)]
    lacking = table.twist == NUMBER and "RuleRegressor" not in dir(roughcut)
    return [] if lacking else [Check(Case(job, table, container), alone) for job in known]


def commands() -> list[Check]:
    reduce, report = Command("reduce FILE"), Command("report FILE --output OUT.html")
    return [
        *_timed(WINE, Command("reduce FILE", empty_cache=True), reduce, Command("rules FILE"), report),
        *_timed(BASE, reduce, Command("rules FILE"), Command("compare FILE"), report),
        *_timed(PRICES, report),
        *_timed(HUGE, reduce, Command("apply REDUCT FILE --output OUT.csv")),
        *_timed(WIDE, reduce),
    ]


def fits() -> list[Check]:
    pairwise = fit("FuzzyQuickReduct"), fit("NeighborhoodReducer")
    cuts = fit("AdaptiveDiscretizer"), fit("MDLPDiscretizer"), fit("OptimalDiscretizer")
    return [
        *_timed(BASE, fit("PredictiveReduct"), fit("MIBARK"), fit("RuleClassifier"), fit("DominanceReduct")),
        *_timed(LARGE, *pairwise),
        *_timed(HUGE, fit("RuleClassifier")),
        *_timed(LARGEST, fit("PredictiveReduct"), fit("MIBARK"), fit("FuzzyMIReducer"), *cuts),
        *_timed(WIDE, fit("PredictiveReduct"), fit("MIBARK"), fit("FuzzyMIReducer")),
    ]


def reading() -> list[Check]:
    return [
        *_timed(HUGE, function("read_table")),
        *_timed(LARGE, function("read_table", saved="with decimal commas")),
        *_timed(BASE, function("read_table", saved="as xlsx")),
        *_timed(WIDE, function("read_table"), function("read_table", saved="as Parquet")),
    ]


SECTIONS = {"Commands": commands, "Fits": fits, "Reading": reading}
