"""Casework: verify, attribute and replay."""

import os
from collections.abc import Sequence

from whosehand.errors import UsageError
from whosehand.studies.cases.records import SMALLEST_WINDOW, Case, Replay, Request
from whosehand.workspace.context import Context

Source = str | os.PathLike[str]


def verify(
    context: Context,
    questioned: Source,
    known: Source | Sequence[Source],
    *,
    reference: Source | None = None,
    rolling: bool = False,
    window: int | None = None,
    explain: bool = False,
) -> Case:
    """Weigh whether the author of the known texts wrote the questioned one.

    `rolling` follows the evidence along the text, `window` words at a time. `reference`
    is a folder, an archive or the name of a stored corpus. `explain` also works out what a report
    shows. A case is stored on a server only if `whosehand.open` was given the server's URL.
    """
    from whosehand.workspace.cases.filing import open_case
    from whosehand.workspace.cases.intake import Intake

    if window is not None and window < SMALLEST_WINDOW:
        raise UsageError(f"A window needs at least {SMALLEST_WINDOW} words.")
    intake = Intake(context.database)
    intake.one_questioned(os.fspath(questioned))
    intake.known(_listed(known))
    intake.reference(reference)
    return open_case(
        context, Request("verify", window or (0 if rolling else None)), intake, explain
    )


def attribute(
    context: Context,
    questioned: Source | Sequence[Source],
    candidates: Source,
    *,
    reference: Source | None = None,
    explain: bool = False,
) -> Case:
    """Rank the candidates for each questioned text. The other arguments are those of `verify`."""
    from whosehand.workspace.cases.filing import open_case
    from whosehand.workspace.cases.intake import Intake

    intake = Intake(context.database)
    intake.questioned(_listed(questioned))
    intake.candidates(os.fspath(candidates))
    intake.reference(reference)
    return open_case(context, Request("attribute"), intake, explain)


def replay(context: Context, case: str, *, explain: bool = False) -> Replay:
    """Work a stored case out again from its stored texts, with no cache, and compare."""

    from whosehand.workspace.cases.filing import replay_case

    return replay_case(context, case, explain)


def _listed(sources: Source | Sequence[Source]) -> list[str]:
    several = [sources] if isinstance(sources, str | os.PathLike) else sources
    if not several:
        raise UsageError("Name at least one file or folder.")
    return [os.fspath(source) for source in several]
