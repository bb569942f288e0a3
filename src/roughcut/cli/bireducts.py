"""`roughcut bireducts`."""

from typing import Annotated

from typer import Option

from roughcut.cli.options import DISCRETIZER_NAMES, File, Json, Reading, Reducing, RoleOptions, Tuning
from roughcut.report.document import Grid, Paragraph

SHOWN_BIREDUCTS = 20


def bireducts(
    file: File,
    *,
    roles: RoleOptions,
    n_bireducts: Annotated[int, Option(metavar="N", help="How many to draw.")] = 10,
    epsilon: Annotated[
        float | None, Option(metavar="SHARE", help="The share of rows that each may leave out, such as 0.05.")
    ] = None,
    candidates: Annotated[int | None, Option(metavar="N", help="The columns to choose from at each step.")] = None,
    ratio: Annotated[
        float | None, Option(metavar="X", help="Use the ordering algorithm. A higher ratio gives fewer columns.")
    ] = None,
    discretizer: Annotated[
        str | None, Option(metavar="NAME", help=f"One of {DISCRETIZER_NAMES}, none. By default quantile.")
    ] = None,
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
) -> None:
    """Draw bireducts: fewer columns that decide most rows, and the rows that they leave out."""
    import numpy as np

    from roughcut.cli.input import open_input
    from roughcut.cli.methods import make_reducer
    from roughcut.cli.terminal import working
    from roughcut.files.parts import find_parts
    from roughcut.reduction.bireducts import BireductSearch
    from roughcut.reduction.minimum import MinimumReducer

    method = make_reducer(Reducing("minimum", discretizer), tuning)  # It cuts the table, as for `reducts`.
    assert isinstance(method, MinimumReducer)
    search = BireductSearch(n_bireducts, epsilon, candidates, ratio, method.random_state)
    with working():
        source = open_input(find_parts(file), method, roles, reading)
        table, coded = source.table, source.method.coded(source.table)
        drawn = search.run(coded.table)
    distinct = {own.columns: own for own in sorted(drawn, key=lambda own: len(own.rows))}.values()  # The largest wins.
    found = sorted(distinct, key=lambda own: (len(own.columns), -len(own.rows), own.columns))
    names, numbers = [table.schema.names(own.columns) for own in found], np.array(source.file.row_numbers)
    left_out = [numbers[np.setdiff1d(table.input_rows, own.rows)] for own in found]
    if json:
        listed = [{"columns": own, "left_out": rows.tolist()} for own, rows in zip(names, left_out, strict=True)]
        source.show_json({"table": coded.name, "bireducts": listed})
        return
    words = source.words
    rows = [
        [len(own), len(bireduct.rows), len(bireduct.rows) / table.rows, ", ".join(own) or words("rows.no_column")]
        for own, bireduct in zip(names, found, strict=True)
    ]
    forms = {"size": "count", "rows": "count", "share": "percent", "columns": "text"}
    exceptions, times = np.unique(np.concatenate(left_out), return_counts=True)
    most = tuple(exceptions[times > len(found) / 2].tolist())
    source.show(
        [
            Paragraph(words("rows.bireducts", n=len(found), draws=len(drawn), table=coded.name), style="lead"),
            Grid("bireducts", forms, rows[:SHOWN_BIREDUCTS], len(rows)),
        ],
        words("rows.exceptions", n=len(most), rows=most) if most else None,
    )
