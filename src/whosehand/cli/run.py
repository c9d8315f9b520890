"""whosehand run, whosehand methods"""

from typing import Annotated, Any

from typer import Argument, Option, Typer

from whosehand.cli import options
from whosehand.cli.session import opened
from whosehand.cli.shared import RUN_OPTIONS, with_options
from whosehand.reports.evaluation import show_evaluation
from whosehand.reports.tables import show, show_one, tell

app = Typer()


@app.command()
@with_options(RUN_OPTIONS)
def run(
    corpus: options.Corpus,
    method: options.Method = "fusion",
    settings: options.Settings = None,
    vote: Annotated[
        list[str] | None,
        Option(metavar="KEY=V1,V2,...", help="Take the median score over these values."),
    ] = None,
    name: Annotated[str | None, Option(metavar="RUN", help="Else one is generated.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Take the name from a run with other settings.")
    ] = False,
    db: options.Db = None,
    format: options.Format = "table",
    **shared: Any,
) -> None:
    """Score a corpus's problems, and evaluate the scores where there is truth.

    Stored counts and scores are reused, so a repeated or interrupted run does only what is left.
    """
    with opened(db) as workspace:
        summary = workspace.run(
            corpus,
            method,
            options.parse_settings(settings),
            vote=options.parse_grid(vote),
            name=name,
            replace=replace,
            **shared,
        )
        evaluated = format != "json" and summary.with_truth
        evaluation = (
            workspace.evaluate(summary.run, cllr_min=format != "table") if evaluated else None
        )
    if evaluation is None:
        show_one(summary, format)
        return
    show_evaluation(evaluation, format, without="cllr_min")
    tell([f"Run {summary.run}: {summary.scored} problems scored, {summary.reused} reused."])


@app.command()
def methods(
    method: Annotated[str | None, Argument(metavar="[METHOD]", help="Only this one.")] = None,
    format: options.Format = "table",
) -> None:
    """List the verifiers and their settings, for --set KEY=VALUE."""
    from whosehand.verifiers.registry import all_methods, describe_settings, verifier_class

    chosen = {(one := verifier_class(method)): describe_settings(one)} if method else all_methods()
    rows = {
        verifier: [
            {
                "method": verifier.name,
                "setting": setting.name,
                "default": setting.default,
                "description": setting.description
                + (f" ({', '.join(setting.choices)})" if len(setting.choices) > 1 else ""),
            }
            for setting in described
        ]
        for verifier, described in chosen.items()
    }
    if format != "table":
        show([row for settings in rows.values() for row in settings], format)
        return
    for verifier, settings in rows.items():
        about = (verifier.__doc__ or "").strip().partition("\n")[0]
        title = f"{verifier.name}: {about}"
        show(settings, format, title=title, columns=["setting", "default", "description"])
        print()
