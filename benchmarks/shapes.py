"""The suite `shapes`: every public job on a base table, and then with one thing changed at a time."""

from dataclasses import dataclass, replace

from benchmarks import peers
from benchmarks.checks import Check, Yardstick, against, against_sort, against_sum, beats
from benchmarks.inputs import CONTAINERS, NUMBER, TWISTS, Input
from benchmarks.jobs import Command, Job, fit, function
from benchmarks.rows_peers import BIREDUCTS, EPSILON
from benchmarks.worker import Case

LIMIT = 60.0
PATIENCE = 0.5

BASE = Input(10_000, 20)
SMALL, LARGE, HUGE, WIDE = Input(100, 20), Input(100_000, 20), Input(1_000_000, 20), Input(100, 50_000)
SHAPES = [SMALL, HUGE, WIDE, *(replace(BASE, twist=name) for name in TWISTS if name != NUMBER)]


@dataclass(frozen=True)
class Cost:
    """The `share` of a table's rows that a kind of job gets, and how much longer ten times the rows may take."""

    share: float
    by_rows: float | None
    fewest_rows: int = 100


LINEAR, RESAMPLING, QUADRATIC, EXACT = Cost(1, 14), Cost(1 / 10, 14), Cost(1 / 10, 140), Cost(1 / 50, None)
BY_HAND = Cost(0, None, 40)  # For results that a person reads. These get no other shapes.


@dataclass(frozen=True)
class Entry:
    """A job and what it is held against: `rivals` in their own environments, a `twin` from scikit-learn, or for a
    command the `work` in it that is neither start-up nor reading. One that is `coded` gets quantile bins.
    One that `takes_numbers` is also run on a numeric target, without rivals.
    """

    job: Job
    rivals: tuple[peers.Peer, ...] = ()
    twin: Job | None = None
    work: Job | None = None
    cost: Cost = LINEAR
    coded: bool = False
    takes_numbers: bool = False

    def on(self, table: Input) -> Case:
        rows = max(round(table.rows * self.cost.share), min(table.rows, self.cost.fewest_rows))
        return Case(self.job, replace(table, rows=rows, coded=self.coded))

    def check(self, table: Input) -> Check:
        return Check(self.on(table), self._yardstick(table))

    def _yardstick(self, table: Input) -> Yardstick:
        # No peer takes text, except as codes, and scikit-learn takes no gaps.
        if self.rivals and table.twist != NUMBER and (self.coded or table.twist != "text columns"):
            return beats(self.rivals, 2, wait=0.5)
        if self.twin and table.twist not in ("text columns", "30% missing"):
            return against(str(self.twin), 1 / 2, job=self.twin)
        if self.job == function("read_table"):
            return against(str(READ), 2, job=READ)
        if self.work:  # Start-up is the same command on 100 rows.
            parts = [self.on(SMALL), *(replace(self.on(table), job=job) for job in (READ, self.work))]
            return against_sum("start-up, read and work", 1.2, parts)
        return against_sort()


READ = function("polars.read_csv")

FITS = [
    Entry(fit("AdaptiveDiscretizer")),
    Entry(fit("AdaptiveDiscretizer", candidates="all")),
    Entry(fit("MinimumDiscretizer"), cost=EXACT),
    Entry(fit("DiscernibilityDiscretizer")),
    Entry(fit("MDLPDiscretizer"), peers.MDLP),
    Entry(fit("CAIMDiscretizer"), peers.CAIM),
    Entry(fit("ChiMergeDiscretizer"), peers.CHIMERGE),
    Entry(fit("QuantileDiscretizer"), twin=function("KBinsDiscretizer", strategy="quantile")),
    Entry(fit("UniformDiscretizer"), twin=function("KBinsDiscretizer", strategy="uniform")),
    Entry(fit("OptimalDiscretizer"), peers.OPTBINNING, takes_numbers=True),
    Entry(fit("KMeansDiscretizer"), twin=function("KBinsDiscretizer", strategy="kmeans")),
    Entry(fit("FixedDiscretizer")),
    Entry(fit("PredictiveReduct"), peers.SELECTION, takes_numbers=True),
    Entry(fit("MIBARK")),
    Entry(fit("MIBARK", discretizer=None), peers.REDUCT + peers.MRMR, coded=True),
    Entry(fit("QuickReduct")),
    Entry(fit("MinimumReduct"), cost=EXACT),
    Entry(fit("FuzzyMIReducer")),
    Entry(fit("FuzzyQuickReduct"), peers.FRFS, cost=QUADRATIC),
    Entry(fit("NeighborhoodReducer"), peers.RELIEFF, cost=QUADRATIC),
    Entry(fit("DominanceReduct"), cost=QUADRATIC),
    Entry(fit("RuleClassifier"), peers.WEKA),
    Entry(fit("RuleClassifier", induction="lem2")),
    Entry(fit("RuleClassifier", induction="dominance"), cost=QUADRATIC),
    Entry(fit("RuleRegressor"), takes_numbers=True),
    Entry(fit("FuzzyRoughClassifier").then("fit and predict"), peers.FRNN, cost=QUADRATIC),
    Entry(fit("FuzzyRoughSampler").then("fit_resample"), peers.FRPS, cost=QUADRATIC),
]

# All discretizers share one `transform`, and so do all reducers.
APPLIED = [
    Entry(fit("AdaptiveDiscretizer").then("transform"), twin=function("KBinsDiscretizer.transform")),
    Entry(fit("MIBARK").then("transform"), twin=function("SelectKBest.transform")),
    *(Entry(fit(name).then("inverse_transform")) for name in ("AdaptiveDiscretizer", "MIBARK")),
    *(Entry(fit("RuleClassifier").then(use)) for use in ("predict", "predict_proba", "explain")),
    Entry(fit("RuleRegressor").then("predict"), takes_numbers=True),
    Entry(fit("RuleClassifier", induction="dominance").then("predict"), cost=QUADRATIC),
    Entry(fit("RuleClassifier", induction="lem2").then("predict")),
    Entry(fit("FuzzyRoughClassifier").then("predict"), cost=QUADRATIC),
]

MEASURES = [
    *(Entry(function(name), coded=True) for name in ("dependency", "mutual_information", "approximations", "core")),
    Entry(function("all_reducts", limit=100), cost=EXACT, coded=True),
    Entry(function("equivalence_classes"), coded=True),
    Entry(function("discernibility_matrix"), cost=BY_HAND, coded=True),
    Entry(function("bireducts"), coded=True),
    Entry(function("bireducts", n_bireducts=BIREDUCTS, epsilon=EPSILON), peers.BIREDUCTS, coded=True),
    Entry(function("dominance_approximations"), cost=QUADRATIC),
]

ANALYSES = [
    Entry(function(name), cost=RESAMPLING, takes_numbers=True)
    for name in ("weights", "permutation_test", "selection_frequency", "compare", "analyze")
]

FUNCTIONS = [
    *(Entry(function(name)) for name in ("fuzzy_mutual_information", "FuzzyTable", "read_table", "scan_table")),
    *(Entry(fit(name).then(use)) for name in ("MIBARK", "RuleClassifier") for use in ("save", "load", "to_sql")),
    Entry(fit("RuleClassifier").then("evaluate")),
    Entry(function("write_report"), cost=RESAMPLING),
]

COMMANDS = [
    Entry(Command("reduce FILE"), work=fit("PredictiveReduct"), takes_numbers=True),
    Entry(Command("reduce FILE --method mibark"), work=fit("MIBARK")),
    Entry(Command("discretize FILE"), work=fit("AdaptiveDiscretizer")),
    Entry(Command("apply REDUCT FILE --output OUT.csv"), work=fit("MIBARK").then("transform")),
    Entry(Command("rules FILE"), work=fit("RuleClassifier")),
    Entry(Command("rules FILE --induction lem2"), work=fit("RuleClassifier", induction="lem2")),
    Entry(Command("inspect FILE"), work=function("dependency")),
    Entry(Command("reducts FILE"), cost=EXACT),
    Entry(Command("explain FILE"), cost=BY_HAND, coded=True),
    Entry(Command("bireducts FILE"), work=function("bireducts"), coded=True),
    Entry(Command("classify FILE"), cost=QUADRATIC),
    Entry(Command("sample FILE"), work=fit("FuzzyRoughSampler"), cost=QUADRATIC),
    Entry(Command("evaluate RULES FILE"), work=fit("RuleClassifier").then("evaluate")),
    Entry(Command("export RULES"), cost=BY_HAND),
    Entry(Command("weights FILE"), work=function("weights"), cost=RESAMPLING),
    Entry(Command("compare FILE"), work=function("compare"), cost=RESAMPLING),
    Entry(Command("report FILE --output OUT.html"), work=function("analyze"), cost=RESAMPLING, takes_numbers=True),
]

EVERY = [*FITS, *APPLIED, *MEASURES, *ANALYSES, *FUNCTIONS, *COMMANDS]
SCALING = [entry for entry in EVERY if entry.cost != BY_HAND]
MAIN = [Entry(fit(name)) for name in ("PredictiveReduct", "AdaptiveDiscretizer", "MIBARK", "FuzzyMIReducer")]


def base() -> list[Check]:
    return [entry.check(BASE) for entry in EVERY]


def shapes() -> list[Check]:
    return [entry.check(table) for entry in SCALING for table in SHAPES]


def numbers() -> list[Check]:
    tables = [replace(table, twist=NUMBER) for table in (BASE, WIDE)]
    return [entry.check(table) for entry in EVERY if entry.takes_numbers for table in tables]


def growth() -> list[Check]:
    """Ten times the work may take 14 times as long, and a hundred times the work 140. Exact methods have no bound."""

    def grown(entry: Entry, table: Input, allowed: float | None, **size: int) -> Check:
        small = entry.on(table).input
        return Check(entry.on(replace(table, **size)), against(f"{small}:", allowed, input=small))

    checks = []
    for entry in SCALING:
        tables = (
            [BASE, replace(BASE, twist="pure noise")] if entry in MAIN or entry.job == fit("RuleClassifier") else [BASE]
        )
        checks += [grown(entry, table, entry.cost.by_rows, rows=10 * BASE.rows) for table in tables]
        checks.append(grown(entry, BASE, entry.cost.by_rows and 14, columns=10 * BASE.columns))
    return checks


def containers() -> list[Check]:
    cases = [entry.on(LARGE) for entry in [*FITS, *APPLIED, *MEASURES]]
    cases += [entry.on(BASE) for entry in ANALYSES]
    cases += [entry.on(WIDE) for entry in MAIN]
    return [
        Check(replace(case, container=name), against("NumPy by rows", 1.3, container=""))
        for case in cases
        for name in CONTAINERS
        if name
    ]


def threads() -> list[Check]:
    return [
        Check(replace(entry.on(table), threads=2), against("one thread", 1 / 1.6, threads=1))
        for entry in FITS
        for table in {LINEAR: [LARGE, HUGE], QUADRATIC: [LARGE]}.get(entry.cost, [])
    ]


SECTIONS = {
    "The base table": base,
    "Other shapes": shapes,
    "Numbers": numbers,
    "Growth": growth,
    "Containers": containers,
    "Threads": threads,
}
