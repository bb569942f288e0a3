"""`roughcut reduce`."""

from roughcut.cli.options import (
    Files,
    Grouping,
    Json,
    NoTarget,
    Output,
    Reading,
    Reducing,
    RoleOptions,
    Save,
    Spreading,
    Tuning,
)

MOST_LINES = 12


def reduce(
    files: Files,
    *,
    roles: RoleOptions,
    no_target: NoTarget = False,
    reducing: Reducing,
    grouping: Grouping,
    output: Output = None,
    save: Save = None,
    json: Json = False,
    tuning: Tuning,
    reading: Reading,
    spreading: Spreading,
) -> None:
    """Find the few columns, and their cuts, that predict the target. --method mibark loses nothing instead."""
    from contextlib import nullcontext

    from roughcut.analysis.summary import Question, reduce_and_summarize
    from roughcut.cli.input import open_input
    from roughcut.cli.methods import make_reducer
    from roughcut.cli.results import check_outputs, save_model, write_result
    from roughcut.cli.terminal import working
    from roughcut.cli.warm_up import warming_up
    from roughcut.files.parts import find_parts
    from roughcut.reduction.default import FEWEST_TO_HOLD_OUT
    from roughcut.report import account

    method, lossless = (make_reducer(reducing, tuning, rows, no_target=no_target) for rows in (None, 0))
    parts = find_parts(files)
    check_outputs(parts, output, save)
    held_out = grouping if method.takes_row_info or grouping.group else None
    other = None if type(lossless) is type(method) else lossless
    with working(), spreading.cluster(method.n_jobs) as cluster:
        source = open_input(
            parts,
            method,
            roles,
            reading,
            grouping=held_out,
            if_few_rows=other,
            cluster=cluster,
            scan=True,
            no_target=no_target,
        )
        with warming_up(few_rows=source.table.rows < FEWEST_TO_HOLD_OUT) if other else nullcontext():
            result, summary = reduce_and_summarize(source.table, source.method, source.file.row_numbers)
        columns = source.columns_of([*source.identifiers, *summary.selected])
        if output:
            write_result(source, result, columns, output, cluster)
        if save:
            save_model(source, result, columns, save)
    if json:
        source.show_json(summary)
        return
    words, greedy = source.words, "" if summary.proved is None else "--method mibark "
    other_question: str | None
    if no_target:
        other_question = words("undecided.question")
    elif summary.question == Question.PREDICT:
        other_question = words("question.to_describe", command="--method mibark") if not summary.number else None
    else:
        other_question = words(
            "question.few_rows" if source.table.rows < FEWEST_TO_HOLD_OUT else "question.to_predict",
            command="--method predictive",
        )
    source.show(
        account.reduction(summary, summary.method, words, MOST_LINES),
        words("terminal.stop_chance", method=greedy) if summary.no_better_than_chance else None,
        other_question,
        words("undecided.wrote", path=output) if output and no_target else None,
        kept=None if no_target else output,
        model=save,
    )
