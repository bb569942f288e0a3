"""`roughcut evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from roughcut.cli.flags import running_flags
from roughcut.cli.options import Files, Json, Reading
from roughcut.errors import RoughcutError

Target = Annotated[str | None, Option(metavar="NAME", help="The true decision. By default the model's own target.")]
Scoring = Annotated[str | None, Option(metavar="NAME", help="One more score, by its name in scikit-learn.")]
Output = Annotated[Path | None, Option(metavar="FILE", help="Write the missed rows, or each column's drift.")]


def evaluate(
    model: Annotated[Path, Argument(metavar="MODEL", help="Rules or cuts saved by --save or roughcut.save.")],
    files: Files,
    *,
    target: Target = None,
    scoring: Scoring = None,
    output: Output = None,
    json: Json = False,
    reading: Reading,
) -> None:
    """Score saved rules on your own test rows, or see how far new rows have moved from saved cuts."""
    from dataclasses import asdict

    import polars as pl

    from roughcut.analysis.evaluating_files import evaluate_file
    from roughcut.analysis.evaluation import Stability
    from roughcut.cli.results import check_outputs
    from roughcut.cli.terminal import remark, say, show, show_json, working
    from roughcut.files import ReadOptions, write_table
    from roughcut.files.parts import Part, find_parts
    from roughcut.report import scores
    from roughcut.storage.model import read_model
    from roughcut.words import Wording

    if model.suffix.lower() != ".json" and files[-1].lower().endswith(".json"):
        raise RoughcutError("The saved model comes first: roughcut evaluate MODEL FILE.")
    parts = find_parts(files)
    check_outputs([*parts, Part(model)], output)
    with working():
        found = evaluate_file(read_model(model), parts, ReadOptions(target, **asdict(reading)), scoring)
    words = Wording(flags=running_flags())
    columns: dict[str, list[object]]
    if isinstance(found, Stability):
        blocks, columns = scores.stability(found, words), {"column": [*found.drift], "drift": [*found.drift.values()]}
    else:
        blocks = scores.evaluation(found, words)
        columns = {name: [getattr(miss, name) for miss in found.missed] for name in ("row", "actual", "predicted")}
    if output:
        write_table(
            pl.DataFrame({name: pl.Series(own, dtype=None if own else pl.String) for name, own in columns.items()}),
            output,
        )
    if json:
        for note in found.notes:
            remark(words.note(note))
        show_json(found)
        return
    show(blocks)
    if output:
        say(words("wrote.intervals", path=output))
