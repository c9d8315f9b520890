"""The options that `run` and `sweep` have in common, and pass on as they are."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature

from whosehand.cli import options

_SHARED = {
    "impostors": (options.Impostors, None),
    "train": (options.Train, None),
    "cross_validate": (options.CrossValidate, None),
    "groups": (options.Groups, None),
    "pool_size": (options.PoolSize, 1000),
    "seed": (options.Seed, 0),
    "jobs": (options.Jobs, 1),
    "scheduler": (options.Scheduler, None),
}


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show them to Typer in place of the command's `**shared`, before its --db and --format."""
    *own, db, format, _ = signature(command).parameters.values()
    shared = [
        Parameter(name, db.kind, default=default, annotation=hint)
        for name, (hint, default) in _SHARED.items()
    ]
    command.__signature__ = Signature([*own, *shared, db, format])  # type: ignore[attr-defined]
    return command
