"""Runs of options that several commands have in common, and pass on as they are."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature, signature

from whosehand.cli import options

Command = Callable[..., None]

READING = {
    "text_column": (options.TextColumn, None),
    "author_column": (options.AuthorColumn, None),
    "keep_all": (options.KeepAll, False),
}
RUN_OPTIONS = {
    "impostors": (options.Impostors, None),
    "train": (options.Train, None),
    "cross_validate": (options.CrossValidate, None),
    "groups": (options.Groups, None),
    "pool_size": (options.PoolSize, 1000),
    "seed": (options.Seed, 0),
    "jobs": (options.Jobs, 1),
    "scheduler": (options.Scheduler, None),
}


def with_options(shared: Mapping[str, tuple[object, object]]) -> Callable[[Command], Command]:
    """Show Typer each name's type and default in place of `**shared`, before --db and --format."""

    def extend(command: Command) -> Command:
        *own, db, format, _ = signature(command).parameters.values()
        added = [
            Parameter(name, db.kind, default=default, annotation=hint)
            for name, (hint, default) in shared.items()
        ]
        command.__signature__ = Signature([*own, *added, db, format])  # type: ignore[attr-defined]
        return command

    return extend
