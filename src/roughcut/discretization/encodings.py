"""The columns that a discretizer gives, each as a value for every code of one input column."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from roughcut.discretization.result import Discretization
from roughcut.discretization.tally import Tally
from roughcut.errors import RoughcutError, check_choice, option
from roughcut.table.decision import DecisionKind


class Encoding(StrEnum):
    ORDINAL = "ordinal"
    LABEL = "label"
    ONEHOT = "onehot"
    WOE = "woe"


ENCODINGS = tuple(map(str, Encoding))


@dataclass(frozen=True)
class Output:
    """A column of the output, which is `values[code]` for a row that has that code in the input's `column`."""

    name: str
    column: int
    values: np.ndarray


def encoding_of(encode: str) -> Encoding:
    check_choice("encode", encode, ENCODINGS)
    return Encoding(encode)


def outputs(result: Discretization, encode: str, names: Sequence[str] | None = None) -> Iterator[Output]:
    """In order. `names` are the input's, by default as in fitting."""
    encoding, taken = encoding_of(encode), set[str]()
    for column, name in enumerate(result.schema.names() if names is None else names):
        for ending, values in _values(result, encoding, column):
            own = name + (_plain(ending) if result.plain_names else ending)
            while own in taken:
                own += "_"
            taken.add(own)
            yield Output(own, column, values)


def hot_codes(result: Discretization, column: int) -> range:
    """The codes that get a one-hot column: every bin, and missing if the fitted rows had any."""
    if column in result.schema.set_aside:
        return range(0)
    return range(result.bin_counts[column] + (column in (result.schema.gappy or ())))


def with_evidence(tally: Tally | None) -> Tally:
    """The tally, if it gives weights of evidence."""
    if tally is None or tally.kind == DecisionKind.NONE:
        raise RoughcutError(
            f"{option('encode', 'woe')} needs the target of each bin's rows, which this discretizer has not counted. "
            "Fit it with a target of two or more classes, or of numbers."
        )
    return tally


def _plain(ending: str) -> str:
    """Without the signs that LightGBM or XGBoost refuse in a name."""
    worded = ending.replace("<=", "≤").replace("<", "under ")
    return re.sub(r'[][(){}",:\s_]+', "_", worded).removesuffix("_")


def _values(result: Discretization, encoding: Encoding, column: int) -> Iterator[tuple[str, np.ndarray]]:
    """The ending of each output's name, and its values."""
    codes = np.arange(result.bin_counts[column] + 2, dtype=np.int32)
    if encoding == Encoding.ORDINAL:
        yield "", codes
    elif encoding == Encoding.LABEL:
        yield "", np.array(result.labels(column), dtype=object)
    elif encoding == Encoding.ONEHOT:
        for code, label in zip(hot_codes(result, column), result.labels(column), strict=False):
            is_range = result.plain_names and column not in result.schema.categories
            name = label.replace(", ", " to ") if is_range else label
            yield f"_{name}", (codes == code).astype(np.int8)
    else:
        tally = with_evidence(result.tally)
        for ending, weights in zip(tally.endings, tally.evidence[tally.lines(column)].T, strict=True):
            yield ending, np.append(weights, 0.0)
