"""A file, read and encoded for a method, and what every command says about it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, Generic

import numpy as np
import polars as pl

from roughcut.analysis.grading import grade, without_cuts_of
from roughcut.analysis.summary import restatements
from roughcut.cli.flags import running_flags
from roughcut.cli.methods import AnyMethod, column_options
from roughcut.cli.options import Grouping, Reading, RoleOptions
from roughcut.cli.terminal import remark, say, show, show_json
from roughcut.errors import RoughcutError, find_column, find_names, listing, option
from roughcut.files import ReadOptions, TableFile
from roughcut.files.joining import read_parts
from roughcut.files.parts import Part
from roughcut.files.reading import Outline, understand
from roughcut.files.understanding.roles import TargetSource
from roughcut.reduction.default import FEWEST_TO_HOLD_OUT
from roughcut.report import account
from roughcut.report.document import Block, Paragraph
from roughcut.runtime.executor import Executor
from roughcut.runtime.scratch import Scratch
from roughcut.runtime.threads import thread_count
from roughcut.scale.scanning import Scan, is_large
from roughcut.table.containers import not_in_memory
from roughcut.table.decision import DecisionKind
from roughcut.table.fuzzy_table import FuzzyTable, may_hold_terms, term_columns
from roughcut.table.identifiers import IDENTIFIERS, RESTATES_TARGET, without_restatements
from roughcut.table.method import Method
from roughcut.table.table import GROUPS, Table
from roughcut.words import IGNORED, Note, Wording

FEW_VALUES = 50  # A number with no more of them may be meant as classes.


@dataclass(frozen=True)
class Input(Generic[AnyMethod]):
    """`method` has the roles of the columns among its options. `terms` lists the columns of each fuzzy attribute.

    `X` and `y` are what `table` was encoded from, with the rows that have no decision.
    """

    parts: list[Part]
    options: ReadOptions
    file: Outline
    method: AnyMethod
    table: Table
    target: str | None
    terms: dict[str, list[str]]
    X: Any
    y: Any

    @property
    def words(self) -> Wording:
        return Wording(flags=running_flags())

    @property
    def notes(self) -> tuple[Note, ...]:
        """How the file was read, and what looks wrong in the options for it."""
        return *self.file.notes, *self.method.cautions(self.table)

    @property
    def ignored(self) -> dict[str, Note]:
        schema = self.table.schema
        return self.file.ignored | {schema.name(column): reason for column, reason in schema.set_aside.items()}

    @property
    def undecided(self) -> tuple[int, ...]:
        """The numbers of the rows that have no decision."""
        decided = self.table.decided
        return () if decided is None else tuple(np.delete(self.file.row_numbers, decided).tolist())

    @property
    def identifiers(self) -> list[str]:
        """The columns that name the rows and their groups."""
        rows = self.table.row_info
        return self.table.schema.names(own for own in (rows.name_column, rows.group_column) if own is not None)

    def columns_of(self, attributes: list[str]) -> list[str]:
        """The file's columns that make up the attributes, and the target's, in the file's order."""
        wanted = {
            column for name in (*attributes, *filter(None, [self.target])) for column in self.terms.get(name, [name])
        }
        return [name for name in self.file.names if name in wanted]

    def show_json(self, *summaries: object) -> None:
        """After the fields that every command has. Notes depend on the file's form, so they go to standard error."""
        for note in self.notes:
            remark(self.words.note(note))
        rows = {"rows": self.table.rows, "rows_without_decision": len(self.undecided)}
        columns = {"columns": len(self.table.usable), "target": self.target, "ignored": self.ignored}
        show_json({"restates_target": restatements(self.table.schema)}, rows, columns, *summaries)

    def show(self, blocks: Iterable[Block], *advice: str | None, **written: Path | None) -> None:
        """How the file was read, the account of a result, any advice, and the files that were `written`."""
        words, table, undecided = self.words, self.table, self.undecided
        first, last = self.parts[0].path, self.parts[-1].path
        name = words("input.stdin") if str(first) == "-" else first.name
        sizes = {"rows": words.count("row", table.rows), "columns": words.count("column", len(table.usable))}
        classes = len(table.decision.classes)
        values = words("input.values" if table.decision.kind == DecisionKind.NUMBER else "count.class", n=classes)
        if table.decision.kind == DecisionKind.NUMBER and classes <= FEW_VALUES:
            values = words("input.whole_values", n=classes, command="--task classes")
        show(account.restated(restatements(table.schema), words))
        say(
            words("undecided.size" if self.target is None else "input.size", n=len(self.parts), name=name, **sizes),
            "bold",
        )
        about = Paragraph(
            words("undecided.no_target")
            if self.target is None
            else words(f"input.target_{self.file.target_source}", target=self.target, values=values),
            words("input.seconds") if self._target_in_seconds else None,
            words("undecided.hint") if self._may_lack_decision else None,
            *map(words.note, self.notes),
            words("input.numbering", first=first.name, last=last.name) if self.parts[1:] else None,
            words("data.undecided", n=len(undecided), rows=undecided) if undecided else None,
        )
        group = None if table.row_info.group_column is None else table.schema.name(table.row_info.group_column)
        others = {name: why for name, why in self.ignored.items() if why != RESTATES_TARGET and name != group}
        show([about, *account.set_aside(others, words, IDENTIFIERS), Paragraph(self._grouped(group))])
        say()
        files = [words(f"wrote.{key}", path=path) for key, path in written.items() if path]
        show([*blocks, Paragraph(*advice, *files)])

    @property
    def _target_in_seconds(self) -> bool:
        timed = isinstance(self.y, pl.Series) and self.y.dtype.is_temporal()
        return timed and self.table.decision.kind == DecisionKind.NUMBER

    @property
    def _may_lack_decision(self) -> bool:
        measured = self.file.target_source == TargetSource.LAST and self.table.decision.kind == DecisionKind.NUMBER
        return measured and "no_target" in running_flags()

    def _grouped(self, column: str | None) -> str | None:
        if column is None or (groups := self.table.row_info.groups) is None:
            return None
        key = "given" if self.ignored[column] == GROUPS else "found"
        return self.words(f"grouped.{key}", column=column, n=int(groups.max()) + 1)


def open_input(
    parts: list[Part],
    method: AnyMethod,
    roles: RoleOptions,
    reading: Reading,
    *,
    grouping: Grouping | None = None,
    if_few_rows: AnyMethod | None = None,
    cluster: Executor | None = None,
    scan: bool = False,
    no_target: bool = False,
) -> Input[AnyMethod]:
    """A cluster holds any table. With `scan`, scratch files hold a large one if the method can do with that.

    `grouping` is given if rows will be held out. The method `if_few_rows` takes over classes in too few rows for that.
    """
    group = grouping.group if grouping else None
    # Levels are read as they are spelled, also those that look like numbers.
    as_text = [*(roles.nominal or ()), *column_options(roles).get("ordinal", ())]
    ignore = [name for name in roles.ignore or () if name.casefold() != (group or "").casefold()]
    options = ReadOptions(roles.target, ignore, as_text, **asdict(reading), no_target=no_target)
    terms: dict[str, list[str]] = {}
    if cluster and not method.streams:
        raise not_in_memory("This method")
    scan = scan and not no_target
    found = Scan.of(parts, options) if cluster or (scan and method.streams and is_large(parts, options)) else None
    if found and method.takes_terms and may_hold_terms(found.roles.names):
        if cluster:
            raise not_in_memory("A table of fuzzy terms")
        found = None
    X: Any
    y: Any
    if found:
        file, X, y = found.hold(cluster or Scratch(thread_count(method.n_jobs)))
        target = file.target
    else:
        file = understand(read_parts(parts, options, None), options, None)
        X, y, target, terms = _attributes_and_decision(file, method.takes_terms)
    names = X.names if terms or found else X.columns
    groups = _groups(group, file, names)
    own = _with_roles(method, roles, file, names)
    if target and isinstance(y, pl.Series):
        own, grades = without_cuts_of(target, own)
        y = grade(y, grades) if grades else y
    table = own.table(X, y, groups=groups)
    if if_few_rows and table.rows < FEWEST_TO_HOLD_OUT and table.decision.kind == DecisionKind.CLASSES:
        own = _with_roles(if_few_rows, roles, file, names)
        table = own.table(X, y, groups=groups)
        grouping = None
    ungrouped = target and grouping and groups is None and table.row_info.groups is None and not terms
    if ungrouped and isinstance(file, TableFile) and (subjects := _ignored_subjects(file, own, y)):
        file = replace(file, ignored={name: why for name, why in file.ignored.items() if name != subjects})
        table = own.table(file.frame[file.attributes], y, groups=subjects)
    if (
        target
        and file.target_source == TargetSource.LAST
        and not roles.task
        and target not in find_names(as_text, file.names)
    ):
        _check_last_column(table, target, dated=isinstance(y, pl.Series) and y.dtype in (pl.Date, pl.Datetime))
    if DecisionKind.NONE not in own.takes:
        table = without_restatements(table, [*own.kept(table.schema), *table.memberships])
    return Input(parts, options, file, own, table, target, terms, X, y)


def _with_roles(method: AnyMethod, roles: RoleOptions, file: Outline, names: list[str]) -> AnyMethod:
    named = {"keep": roles.keep, "require": getattr(method, "require", None)}
    wanted = {name.casefold() for name in chain(*filter(None, named.values()))}
    if both := [name for name in file.ignored if name.casefold() in wanted]:
        raise RoughcutError(f"{listing(both)} cannot be both left out ({file.ignored[both[0]]}) and kept or required.")
    resolved: dict[str, Any] = {option: find_names(typed, names) for option, typed in named.items() if typed}
    options = column_options(roles)
    if orders := options.get("ordinal"):  # One order may serve several columns, as on a survey.
        options["ordinal"] = {name: own for typed, own in orders.items() for name in find_names([typed], file.names)}
    return replace(method, **options, **resolved)


def _groups(typed: str | None, file: Outline, names: list[str]) -> str | bool | None:
    """What `--group` means to `Method.table`."""
    if typed is None or typed in names:
        return typed
    if typed.lower() == "none":
        return False
    if (name := file.names[find_column(typed, file.names)]) not in names:
        why = "it is the target" if name == file.target else f"it is left out ({file.ignored.get(name)})"
        raise RoughcutError(f"{name!r} cannot group the rows, because {why}. Give {option('group')} another column.")
    return name


def _ignored_subjects(file: TableFile, method: Method, y: Any) -> str | None:
    """A method is not shown the columns that the file was read without. Those that repeat a value are put back."""
    ignored = [name for name, why in file.ignored.items() if why == IGNORED]
    if not (repeating := [name for name in ignored if file.frame[name].n_unique() < file.frame.height]):
        return None
    from roughcut.analysis.study import ignored_subjects

    names = [*file.attributes, *repeating]
    column = ignored_subjects(replace(method, ignore=repeating), file.frame[names], y)
    return None if column is None else names[column]


def _check_last_column(table: Table, target: str, *, dated: bool) -> None:
    if dated and table.decision.kind == DecisionKind.NUMBER:
        raise RoughcutError(f"The last column, {target!r}, holds dates. Name the decision with {option('target')}.")
    if not table.decision.numeric and len(table.decision.classes) >= max(10, 0.9 * table.rows):
        raise RoughcutError(
            f"The last column, {target!r}, hardly repeats a value, so it looks like names or notes. "
            f"Name the decision with {option('target')}."
        )


def _attributes_and_decision(file: TableFile, fuzzy: bool) -> tuple[Any, Any, str | None, dict[str, list[str]]]:
    """With the target's name, and the columns of each fuzzy attribute."""
    if (target := file.target) is None:
        return file.frame[file.attributes], None, None, {}
    X, y = file.frame[file.attributes], file.frame[target]
    terms = term_columns(file.frame[[name for name in file.frame.columns if name not in file.ignored]]) if fuzzy else {}
    if not terms:
        return X, y, target, terms
    target = next((name for name, columns in terms.items() if target in columns), target)
    if target not in terms:
        return FuzzyTable.from_frame(X), y, target, terms
    attributes = FuzzyTable.from_frame(X[[name for name in X.columns if name not in terms[target]]])
    return attributes, FuzzyTable.from_frame(file.frame[terms[target]]), target, terms
