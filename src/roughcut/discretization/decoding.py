"""From a discretizer's output back to its codes."""

from itertools import groupby

import numpy as np

from roughcut.discretization.encodings import Encoding, Output, encoding_of, outputs
from roughcut.discretization.result import Discretization
from roughcut.errors import RoughcutError
from roughcut.table.source import Source

TOLERANCE = 1e-6  # A weight that has been through a 32-bit float is still found.


def decode(result: Discretization, encode: str, source: Source) -> np.ndarray:
    """(rows x columns) codes. Of several bins with the same output, the first that had fitted rows is taken."""
    encoding, every = encoding_of(encode), list(outputs(result, encode))
    if source.shape[1] != len(every):
        raise RoughcutError(f"X has {source.shape[1]:,} columns, but transform gives {len(every):,}. Pass its output.")
    codes = _as_codes(result, source) if encoding == Encoding.ORDINAL else _looked_up(result, encoding, every, source)
    if (codes < 0).any():
        column, row = np.argwhere(codes.T < 0)[0].tolist()
        raise RoughcutError(
            f"Row {row + 1:,} has a value for column {result.schema.name(column)!r} that stands for none of its bins. "
            "Pass what transform gave."
        )
    return codes


def _as_codes(result: Discretization, source: Source) -> np.ndarray:
    """-1 where a number is no code of its column."""
    numbers = source.numbers(np.arange(source.shape[1])).T
    known = (numbers == np.rint(numbers)) & (numbers >= 0) & (numbers < result.bin_counts + 2)
    return np.where(known, numbers, -1).astype(np.int32)


def _looked_up(result: Discretization, encoding: Encoding, every: list[Output], source: Source) -> np.ndarray:
    """-1 where a value is no output of its column."""
    codes = np.zeros((source.shape[0], len(result.schema)), np.int32)
    for column, own in groupby(range(len(every)), lambda position: every[position].column):
        positions = np.array(list(own))
        values = np.column_stack([every[position].values for position in positions])
        if encoding == Encoding.LABEL:
            rows, texts = source.texts(int(positions[0]))
            known = {label: code for code, label in enumerate(values[:, 0])}
            codes[:, column] = np.array([*(known.get(text, -1) for text in texts), len(values) - 2])[rows]
        else:
            distinct, rows = np.unique(source.numbers(positions).T, axis=0, return_inverse=True)
            order = _likeliest_first(result, column)
            codes[:, column] = np.array([_nearest(values, order, row) for row in distinct], np.int32)[rows.ravel()]
    return codes


def _likeliest_first(result: Discretization, column: int) -> np.ndarray:
    """A column's codes: those that had fitted rows, then unseen if it is nominal, then missing, then empty bins."""
    bins, tally = int(result.bin_counts[column]), result.tally
    rows = np.append(np.ones(bins), 0) if tally is None else tally.rows[tally.lines(column)]
    unmet = [bins + 1, bins] if column in result.text_codes else [bins, bins + 1]
    return np.concatenate([np.flatnonzero(rows), unmet, np.arange(bins)])


def _nearest(values: np.ndarray, order: np.ndarray, row: np.ndarray) -> int:
    distances = np.abs(values - row).max(axis=1)
    code = int(order[distances[order].argmin()])
    return code if distances[code] <= TOLERANCE * max(1, np.abs(row).max()) else -1
