"""whosehand run, whosehand methods"""

from typing import Annotated

from typer import Argument, Option, Typer

from whosehand.cli import options
from whosehand.cli.session import opened
from whosehand.reports.evaluation import show_evaluation
from whosehand.reports.tables import show, show_one, tell

app = Typer()


@app.command()
def run(
    corpus: options.Corpus,
    method: options.Method = "fusion",
    settings: options.Settings = None,
    vote: Annotated[
        list[str] | None,
        Option(metavar="KEY=V1,V2,...", help="Take the median score over these values."),
    ] = None,
    impostors: options.Impostors = None,
    train: options.Train = None,
    cross_validate: options.CrossValidate = None,
    groups: options.Groups = None,
    name: Annotated[str | None, Option(metavar="RUN", help="Else one is generated.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Take the name from a run with other settings.")
    ] = False,
    pool_size: options.PoolSize = 1000,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    db: options.Db = None,
    format: options.Format = "table",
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
            impostors=impostors,
            train=train,
            cross_validate=cross_validate,
            groups=groups or (),
            pool_size=pool_size,
            seed=seed,
            name=name,
            replace=replace,
            jobs=jobs,
            scheduler=scheduler,
        )
        evaluated = format != "json" and summary.with_truth
        evaluation = workspace.evaluate(summary.run) if evaluated else None
    if evaluation is None:
        show_one(summary, format)
        return
    show_evaluation(evaluation, format)
    tell([f"Run {summary.run}: {summary.scored} problems scored, {summary.reused} reused."])


@app.command()
def methods(
    method: Annotated[str | None, Argument(metavar="[METHOD]", help="Only this one.")] = None,
    format: options.Format = "table",
) -> None:
    """List the verifiers and their settings, for --set KEY=VALUE."""
    from whosehand.verifiers.registry import VERIFIERS, describe_settings, verifier_class

    chosen = [verifier_class(method)] if method else list(VERIFIERS.values())
    rows = {
        verifier: [
            {
                "method": verifier.name,
                "setting": setting.name,
                "default": setting.default,
                "description": setting.description
                + (f" ({', '.join(setting.choices)})" if len(setting.choices) > 1 else ""),
            }
            for setting in describe_settings(verifier.name)
        ]
        for verifier in chosen
    }
    if format != "table":
        show([row for settings in rows.values() for row in settings], format)
        return
    for verifier, settings in rows.items():
        title = f"{verifier.name}: {str(verifier.__doc__).splitlines()[0]}"
        show(settings, format, title=title, columns=["setting", "default", "description"])
        print()
