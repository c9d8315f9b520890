"""Casework: verify, attribute, screen, link and replay."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from whosehand.casework.case import Case, Heading, Replay
from whosehand.casework.crowd_cases import Links, Screen
from whosehand.casework.request import SMALLEST_WINDOW, Request
from whosehand.errors import Advice, UsageError, WhosehandError
from whosehand.output import expanded
from whosehand.readers.sources.uploads import UploadedFile
from whosehand.workspace.cases.backgrounds import NONE
from whosehand.workspace.cases.headings import ExaminerArgument, heading_of
from whosehand.workspace.cases.pan import candidates_in, own_candidates, questioned_in
from whosehand.workspace.cases.people import People, SamePerson
from whosehand.workspace.cases.sources import Texts
from whosehand.workspace.context import Context


def verify(
    context: Context,
    questioned: Texts,
    known: Texts,
    *,
    reference: Texts | None = None,
    background: str | os.PathLike[str] | UploadedFile | None = None,
    questioned_by: str | Sequence[str] = (),
    known_by: str | Sequence[str] = (),
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
    rolling: bool = False,
    window: int | None = None,
    title: str | None = None,
    examiner: ExaminerArgument = None,
    explain: bool = False,
) -> Case:
    """Weigh whether the author of the known texts wrote the questioned ones, taken together.

    Texts are files, folders, mailboxes, chats, tables, stored corpora or Documents, or a list of
    them. Where a side has several writers, `questioned_by` and `known_by` pick one, by any number
    of names or addresses. `background` is the file of one, or "none"; by default it is the one
    that is shipped for the language, if any. `rolling` follows the evidence along the text,
    `window` words at a time. `title` and `examiner` head a report, and `explain` also works out
    the habits that it shows. `examiner` is a name, a `Statement`, or the TOML file of one. A case
    is stored on a server only if `whosehand.open` was given the server's URL.
    """
    from whosehand.workspace.cases.filing import open_case
    from whosehand.workspace.cases.intake import Intake

    request = Request("verify", _window(rolling, window), True, **_background(background))
    heading = heading_of(title, examiner)
    intake = Intake(context, text_column, author_column, keep_all)
    intake.questioned(questioned, _names(questioned_by), together=True)
    intake.known(known, _names(known_by))
    intake.reference(reference)
    return open_case(context, request, intake, heading, explain)


def attribute(
    context: Context,
    questioned: Texts,
    candidates: Texts | None = None,
    *,
    reference: Texts | None = None,
    background: str | os.PathLike[str] | UploadedFile | None = None,
    closed: bool = False,
    together: bool = False,
    top: int | None = None,
    questioned_by: str | Sequence[str] = (),
    same_person: SamePerson = (),
    by_sender: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
    rolling: bool = False,
    window: int | None = None,
    title: str | None = None,
    examiner: ExaminerArgument = None,
    explain: bool = False,
) -> Case:
    """Rank the candidates for each questioned text, or for all of them `together`.

    `closed` states that the writer is one of the candidates, and `top` lists only the first few.
    A PAN 2018 or 2019 problem folder holds its own candidates. A candidate's folder is one person,
    unless `by_sender` makes each sender in it a candidate. `same_person` gives people's other
    names, as "Ann Lee=annie" or as {"Ann Lee": ["annie"]}. The other arguments are those of
    `verify`.
    """
    from whosehand.workspace.cases.filing import open_case
    from whosehand.workspace.cases.intake import Intake

    request = Request(
        "attribute",
        _window(rolling, window),
        together,
        closed=closed,
        top=_top(top),
        **_background(background),
    )
    candidates = own_candidates(questioned) if candidates is None else candidates_in(candidates)
    heading = heading_of(title, examiner)
    intake = Intake(context, text_column, author_column, keep_all, People(same_person, by_sender))
    intake.questioned(questioned_in(questioned), _names(questioned_by), together=together)
    intake.searched(candidates, request)
    intake.reference(reference)
    if closed and len({each.author for each in intake.exhibits if each.role == "known"}) < 2:
        raise UsageError(
            Advice(
                "",
                "`closed` needs two candidates or more. For one, use `verify()`.",
                "Bring a second candidate, or untick “The writer is one of the candidates”.",
            )
        )
    return open_case(context, request, intake, heading, explain)


def screen(
    context: Context,
    texts: Texts,
    known: Texts | None = None,
    *,
    class_name: str | None = None,
    assignment: str | None = None,
    background: str | os.PathLike[str] | UploadedFile | None = None,
    same_person: SamePerson = (),
    by_sender: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
    title: str | None = None,
    examiner: ExaminerArgument = None,
    explain: bool = False,
) -> Screen:
    """Set each text against the author who claims it, with the other authors as the reference.

    `known` has the authors' earlier texts, matched by name. Without it, each text is set against
    its author's other works. With `class_name`, the texts are weighed against that class's earlier
    ones and then added to it, as is any `known` text; the first call makes the class. `assignment`
    names them there. The other arguments are those of `attribute`.
    """
    from whosehand.workspace.cases.classes import registers, screening
    from whosehand.workspace.cases.filing import home_of, open_case
    from whosehand.workspace.cases.intake import Intake

    if assignment is not None and class_name is None:
        cause = "An assignment is part of a class."
        raise UsageError(Advice(cause, "Give `class_name` too.", "Name the class too."))
    request = Request("screen", **_background(background))
    request = replace(request, class_name=class_name, assignment=assignment)
    with home_of(context) as home:
        register = None if class_name is None else registers.begun(home, class_name)
    heading = heading_of(title, examiner)
    intake = Intake(context, text_column, author_column, keep_all, People(same_person, by_sender))
    intake.claimed(texts, known, register.roll if register else None)
    if not any(each.author for each in intake.exhibits if each.role == "questioned"):
        raise WhosehandError(
            "None of the texts to screen has an author. Give each author a subfolder, name the "
            "files Author_Title, or give a table an author column."
        )
    if register:
        return screening.screen_in_class(context, request, intake, register, heading, explain)
    return cast(Screen, open_case(context, request, intake, heading, explain))


def link(
    context: Context,
    texts: Texts,
    top: int | None = None,
    *,
    background: str | os.PathLike[str] | UploadedFile | None = None,
    same_person: SamePerson = (),
    by_sender: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
    title: str | None = None,
    examiner: ExaminerArgument = None,
    explain: bool = False,
) -> Links:
    """Rank the pairs of authors who may be one hand, and say which of them to believe.

    It lists the `top` pairs, or else all that it weighed, which are those that might be linked.
    The other arguments are those of `attribute`.
    """
    from whosehand.workspace.cases.filing import open_case
    from whosehand.workspace.cases.intake import Intake

    request = Request("link", top=_top(top), **_background(background))
    heading = heading_of(title, examiner)
    intake = Intake(context, text_column, author_column, keep_all, People(same_person, by_sender))
    intake.accounts(texts)
    return cast(Links, open_case(context, request, intake, heading, explain))


def replay(
    context: Context,
    case: str,
    *,
    examiner: ExaminerArgument = None,
    explain: bool = False,
    check_files: bool = True,
) -> Replay:
    """Work a stored case out again from its stored texts, with no cache, and compare.

    `check_files` also looks whether the files at the case's paths have changed. `examiner` takes
    the stored one's place in the result, and is not stored.
    """
    from whosehand.workspace.cases.filing import replay_case

    heading = heading_of(None, examiner)
    again = replay_case(context, case, explain, check_files)
    return replace(again, case=_examined(again.case, heading))


def show_case(
    context: Context, case: str, *, examiner: ExaminerArgument = None, explain: bool = False
) -> Case:
    """A stored case, with its result as it was found.

    `explain` adds the habits for a report, but only if today's method finds that same result.
    `examiner` takes the stored one's place in the result, and is not stored.
    """
    from whosehand.workspace.cases.filing import stored_case

    heading = heading_of(None, examiner)
    return _examined(stored_case(context, case, explain), heading)


def edit_case(
    context: Context, case: str, *, title: str | None = None, examiner: ExaminerArgument = None
) -> Heading:
    """Change a stored case's title, or its examiner and statement. Nothing is weighed again.

    What is not given stays, and an empty string takes it away. The statement goes with its
    examiner, so that nobody gets another's declaration.
    """
    from whosehand.workspace.cases.filing import change_heading

    new = heading_of(title, examiner)

    def changed(old: Heading) -> Heading:
        signed = old if examiner is None else new
        return signed._replace(title=old.title if title is None else new.title)

    return change_heading(context, case, changed)


def _examined(case: Case, heading: Heading) -> Case:
    if not any(heading):
        return case
    return replace(case, heading=heading._replace(title=case.heading.title))


def _background(given: str | os.PathLike[str] | UploadedFile | None) -> dict[str, Any]:
    """A request's fields. A file has its full path, so that a replay finds it from any folder."""
    if isinstance(given, UploadedFile):
        with given.open() as stream:
            return {"background": given.name, "background_content": stream.read()}
    if isinstance(given, str) and given.lower() == NONE:
        return {"background": NONE}
    return {} if given is None else {"background": str(expanded(given).absolute())}


def _window(rolling: bool, window: int | None) -> int | None:
    if window is not None and window < SMALLEST_WINDOW:
        raise UsageError(f"A window needs at least {SMALLEST_WINDOW} words.")
    return window or (0 if rolling else None)


def _top(top: int | None) -> int | None:
    if top is not None and top < 1:
        raise UsageError(Advice("", "`top` must be at least 1.", "At least one must be listed."))
    return top


def _names(names: str | Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names or ())
