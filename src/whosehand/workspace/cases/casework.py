"""Casework: verify, attribute and replay."""

import os
from collections.abc import Sequence

from whosehand.errors import UsageError
from whosehand.output import expanded
from whosehand.studies.cases.records import SMALLEST_WINDOW, Case, Replay, Request
from whosehand.workspace.cases.backgrounds import NONE
from whosehand.workspace.cases.intake import Intake
from whosehand.workspace.cases.sources import Texts
from whosehand.workspace.context import Context


def verify(
    context: Context,
    questioned: Texts,
    known: Texts,
    *,
    reference: Texts | None = None,
    background: str | os.PathLike[str] | None = None,
    questioned_by: str | Sequence[str] = (),
    known_by: str | Sequence[str] = (),
    text_column: str | None = None,
    author_column: str | None = None,
    rolling: bool = False,
    window: int | None = None,
    explain: bool = False,
) -> Case:
    """Weigh whether the author of the known texts wrote the questioned ones, taken together.

    Texts are files, folders, mailboxes, chats, tables, stored corpora or Documents, or a list of
    them. Where a side has several writers, `questioned_by` and `known_by` pick one, by any number
    of names or addresses. `background` is the file of one, or "none"; by default it is the one
    that is shipped for the language, if any. `rolling` follows the evidence along the text,
    `window` words at a time. `explain` also works out what a report shows. A case is stored on a
    server only if `whosehand.open` was given the server's URL.
    """
    from whosehand.workspace.cases.filing import open_case

    if window is not None and window < SMALLEST_WINDOW:
        raise UsageError(f"A window needs at least {SMALLEST_WINDOW} words.")
    intake = Intake(context, text_column, author_column)
    intake.questioned(questioned, _names(questioned_by), together=True)
    intake.known(known, _names(known_by))
    intake.reference(reference)
    request = Request(
        "verify", window or (0 if rolling else None), together=True, background=_file(background)
    )
    return open_case(context, request, intake, explain)


def attribute(
    context: Context,
    questioned: Texts,
    candidates: Texts,
    *,
    reference: Texts | None = None,
    background: str | os.PathLike[str] | None = None,
    together: bool = False,
    questioned_by: str | Sequence[str] = (),
    text_column: str | None = None,
    author_column: str | None = None,
    explain: bool = False,
) -> Case:
    """Rank the candidates for each questioned text, or for all of them `together`.

    The other arguments are those of `verify`.
    """
    from whosehand.workspace.cases.filing import open_case

    intake = Intake(context, text_column, author_column)
    intake.questioned(questioned, _names(questioned_by), together=together)
    intake.candidates(candidates)
    intake.reference(reference)
    return open_case(
        context,
        Request("attribute", together=together, background=_file(background)),
        intake,
        explain,
    )


def replay(context: Context, case: str, *, explain: bool = False) -> Replay:
    """Work a stored case out again from its stored texts, with no cache, and compare."""
    from whosehand.workspace.cases.filing import replay_case

    return replay_case(context, case, explain)


def _file(background: str | os.PathLike[str] | None) -> str | None:
    """A full path, so that a replay finds it from any folder."""
    if isinstance(background, str) and background.lower() == NONE:
        return NONE
    return None if background is None else str(expanded(background).absolute())


def _names(names: str | Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names or ())
