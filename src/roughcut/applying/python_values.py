"""A file's cells as the values that a model from Python was fitted on.

Such a model has seen no file. It names each category as Python printed it, and a file may spell that otherwise:
` clerk` is trimmed on reading, `true` is saved as `TRUE`, and `2024-01-31 00:00:00` as `31/01/2024`.
"""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

import numpy as np
import polars as pl

from roughcut.files.cells import Cells
from roughcut.files.options import CellKind, ColumnReading
from roughcut.files.understanding.letter_case import as_fitted
from roughcut.table.schema import Schema
from roughcut.table.units import Unit
from roughcut.table.values import factorize, text_of

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]*[1-9])?(e-[0-9]+)?")
_MOMENT = re.compile(r"(19|20)[0-9]{2}-[01][0-9]|[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.+-]+Z?)?")
_SPAN = re.compile(r"(?:(-?[0-9]+) days?,? \+?)?([0-9]+):([0-9]{2}):([0-9]{2}(?:\.[0-9]+)?)")
_INVISIBLE = str.maketrans({"\u00a0": " ", "\u200b": "", "\ufeff": ""})
_KINDS: dict[Unit | None, CellKind] = {
    None: "number",
    Unit.DATE: "datetime",
    Unit.DURATION: "duration",
    Unit.TIME: "time",
}


def categories_of(schema: Schema, column: int) -> Sequence[str] | None:
    """Those of a nominal column, or the levels of an ordinal one."""
    return schema.categories.get(column, schema.levels.get(column))


def reading_of(schema: Schema, column: int) -> ColumnReading:
    """How to read a column, going by what it held in fitting."""
    if (categories := categories_of(schema, column)) is None:
        return ColumnReading(_KINDS[schema.units.get(column)])
    if _are_numbers(categories):
        return ColumnReading("number")
    if all(len(name) > len("2024-01") and isinstance(_meaning(name), datetime) for name in categories):
        return ColumnReading("date")
    return ColumnReading(
        "boolean" if set(categories) <= {"true", "false"} else "text", literal=(*map(_trim, categories),)
    )


def as_in_python(columns: Mapping[str, pl.Series], cells: Cells, schema: Schema) -> dict[str, pl.Series]:
    """The typed `columns` of `cells`, with categories under their fitted names and 32-bit floats as they are stored."""
    originals = dict(zip(cells.names, cells.stored or cells.columns, strict=True))
    found = dict(columns)
    for name, typed in columns.items():
        column, original = schema.positions[name], originals[name].alias("")
        if (categories := categories_of(schema, column)) is not None:
            found[name] = _as_categories(original, typed, categories, had_blanks=column in (schema.gappy or ()))
        elif original.dtype == pl.Float32:
            found[name] = original.set(typed.is_null(), None)
    return found


def as_enum(values: pl.Series, categories: Sequence[str]) -> pl.Series:
    """An enum of the categories if the text holds nothing else, which makes coding it quicker and counting needless."""
    if values.dtype != pl.String:
        return values
    known = values.cast(_enum(tuple(categories)), strict=False)
    return known if known.null_count() == values.null_count() else values


_enum = lru_cache(pl.Enum)  # The columns of a wide table often share their categories.


def in_fitted_case(values: pl.Series, categories: Sequence[str]) -> pl.Series:
    """As `as_enum`, with YES as the category Yes."""
    if (values := as_enum(values, categories)).dtype != pl.String:
        return values
    changes = as_fitted(values.drop_nulls().unique(), categories)
    return as_enum(values.replace(changes), categories) if changes else values


def spelled_loosely(categories: Sequence[str]) -> bool:
    return any(not name or name != _trim(name) for name in categories)


def _as_categories(original: pl.Series, typed: pl.Series, categories: Sequence[str], had_blanks: bool) -> pl.Series:
    """A cell that is spelled exactly like a category is that category. Any other goes by its `typed` value."""
    known = set(categories)
    # Most formats cannot tell empty text from a missing value.
    blank = None if had_blanks else next((name for name in categories if not _trim(name)), None)
    if blank is None and (exactly := as_enum(original, categories)) is not original:
        return exactly
    codes, distinct = factorize(original)
    exact = [text if text in known else None for text in map(text_of, distinct)]
    found = _gathered(exact, codes, blank)
    if None not in exact:
        return found
    codes, distinct = factorize(typed)
    texts = [text_of(value) for value in distinct]
    key = _number_key(categories) if _are_numbers(categories) else _meaning
    by_key: dict[Hashable, str | None] = {"None": None} if had_blanks else {}  # pandas reads this word as missing.
    by_key |= {key(name): name for name in reversed(categories)}
    return found.zip_with(found.is_not_null(), _gathered([by_key.get(key(text), text) for text in texts], codes, blank))


def _gathered(names: list[str | None], codes: np.ndarray, blank: str | None) -> pl.Series:
    return pl.Series([*names, blank], dtype=pl.String).gather(codes)


def _are_numbers(categories: Sequence[str]) -> bool:
    return all(_NUMBER.fullmatch(name) for name in categories)


def _number_key(categories: Sequence[str]) -> type[float] | type[np.float32]:
    """The 32-bit float that a file spells 0.1 is the category 0.10000000149011612."""
    single = any("." in name for name in categories) and all(float(np.float32(n)) == float(n) for n in categories)
    return np.float32 if single else float


def _meaning(text: str) -> Hashable:
    """What is the same in all spellings of a word, a truth value, a moment or a length of time."""
    text = _trim(text)
    if span := _SPAN.fullmatch(text):
        days, hours, minutes, seconds = map(float, span.groups("0"))
        with suppress(OverflowError):
            return timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
    if _MOMENT.fullmatch(text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text if len(text) > len("2024-01") else text + "-01")
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return text.lower() if text.lower() in ("true", "false") else text


def _trim(text: str) -> str:
    return text.translate(_INVISIBLE).strip()
