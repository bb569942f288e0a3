"""The peers of short rules: Weka's JRip and PART, and scikit-learn's trees. Their answers are kept on disk."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from joblib import Memory
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.selection_tables import Dataset, load

WEKA = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
FOLDER = Path(os.environ.get("ROUGHCUT_RULES_CACHE", Path(tempfile.gettempdir()) / "roughcut-rules"))
LEAVES = 12


@dataclass(frozen=True)
class Answer:
    """`predicted` holds numbers, or (rows x classes) probabilities. A tree has a rule for each leaf."""

    predicted: np.ndarray
    rules: float
    conditions: float
    seconds: float


@Memory(FOLDER, verbose=0).cache
def peer_answer(peer: str, name: str, train: np.ndarray, test: np.ndarray) -> Answer:
    return (weka if peer in ("JRip", "PART") else tree)(peer, load(name), train, test)


def weka(peer: str, data: Dataset, train: np.ndarray, test: np.ndarray) -> Answer:
    return weka_call(peer, data, train, test)()


def weka_call(peer: str, data: Dataset, train: np.ndarray, test: np.ndarray) -> Callable[[], Answer]:
    """Writes the files at once. They last as long as the call does."""
    folder, names = tempfile.TemporaryDirectory(), ("train.arff", "test.arff")
    for name, rows in zip(names, (train, test), strict=True):
        Path(folder.name, name).write_text(_arff(data, rows))

    def call() -> Answer:
        print(peer, *(Path(folder.name, name) for name in names), sep="\t", file=_java().stdin, flush=True)
        rules, conditions, seconds, *labels = _java().stdout.readline().split()
        predicted = np.eye(data.y.max() + 1)[np.array(labels, int)]
        return Answer(predicted, float(rules), float(conditions), float(seconds))

    return call


def tree(peer: str, data: Dataset, train: np.ndarray, test: np.ndarray) -> Answer:
    """A "pruned tree" chooses its cost of a leaf by cross-validation. A "small tree" grows 12 leaves, best first."""
    columns = zip(data.numbers.T, data.nominal, strict=True)
    X = np.column_stack([own[:, None] == np.unique(own) if nominal else own for own, nominal in columns])
    X, y, start = X.astype(np.float32), data.y[train], time.process_time()
    model = (DecisionTreeRegressor if data.numeric else DecisionTreeClassifier)(random_state=0)
    if peer == "small tree":
        model.set_params(max_leaf_nodes=LEAVES).fit(X[train], y)
    else:
        costs = {"ccp_alpha": [0, *np.geomspace(0.5, 16, 6) / len(train)]}
        model = GridSearchCV(model, costs, cv=KFold(4, shuffle=True, random_state=0)).fit(X[train], y).best_estimator_
    seconds, leaves = time.process_time() - start, model.tree_.children_left < 0
    if data.numeric:
        predicted = model.predict(X[test])
    else:
        predicted = np.zeros((len(test), data.y.max() + 1))
        predicted[:, model.classes_] = model.predict_proba(X[test])
    return Answer(predicted, leaves.sum(), (model.tree_.compute_node_depths()[leaves] - 1).sum(), seconds)


@cache
def _java() -> subprocess.Popen:
    command = ["java", "-XX:+UseSerialGC", "-cp", WEKA, str(Path(__file__).with_name("RulePeers.java"))]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _arff(data: Dataset, rows: np.ndarray) -> str:
    numbers = np.where(data.nominal & (data.numbers == 0), np.nan, data.numbers)
    columns, nominal = [*numbers.T, data.y.astype(float)], [*data.nominal, True]
    lines = ["@relation table"]
    for at, column in enumerate(columns):
        kind = "{" + ",".join(map(str, np.unique(column[~np.isnan(column)]))) + "}" if nominal[at] else "numeric"
        lines.append(f"@attribute a{at} {kind}")
    cells = (",".join(map(str, row)).replace("nan", "?") for row in np.column_stack(columns)[rows].tolist())
    return "\n".join([*lines, "@data", *cells, ""])
