"""A class's page, and the routes by which it is read and changed."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from whosehand import Term, UsageError, WhosehandError, Workspace
from whosehand.web import answers
from whosehand.web.options import Line
from whosehand.web.rendering import page
from whosehand.web.requests import body_of, in_thread, query_of, reply


class ClassName(Struct):
    name: str


class Chosen(Struct, forbid_unknown_fields=True):
    """A student's text, or a whole assignment."""

    student: str | None = None
    assignment: str | None = None
    text: str | None = None


class ClassChange(Struct, forbid_unknown_fields=True):
    """The teacher's word on the `chosen` text, or on a `student` and their `other` name."""

    name: Line
    action: Literal["accept", "hold_back", "take_out", "merge", "separate"]
    chosen: Annotated[Chosen | Literal[""], Meta(description="For the first three actions")] = ""
    student: str = ""
    other: str = ""

    def apply(self, workspace: Workspace) -> None:
        if self.action == "separate":
            workspace.separate_student(self.name, self.other)
        elif self.action == "merge":
            if not self.student or not self.other or self.student == self.other:
                raise UsageError("Choose two different names.")
            workspace.merge_students(self.name, self.student, self.other)
        elif not (chosen := self.chosen) or not (chosen.student or self.action == "take_out"):
            raise UsageError("Choose a text.")
        else:
            act = getattr(workspace, self.action)
            act(self.name, chosen.student, assignment=chosen.assignment, text=chosen.text)


async def class_page(request: Request) -> Response:
    from whosehand.reports.case import terms
    from whosehand.reports.case.page import overview

    term = await _term(request)
    about = {"assignments": list(terms.assignment_rows(term)), "why_held": terms.why_held}
    return await page(request, "class", term=term, overview=overview(term), **about)


async def answer_of(request: Request) -> answers.Answer:
    return answers.term(await _term(request))


async def change_class(request: Request) -> Response:
    """Accept, hold back or take out a class's text, or say which names are one student's."""
    change, workspace = await body_of(request, ClassChange), request.app.state.workspace
    await in_thread(lambda: change.apply(workspace))
    return reply((await in_thread(lambda: workspace.term(change.name))).as_json())


async def _term(request: Request) -> Term:
    name = query_of(request, ClassName).name
    workspace: Workspace = request.app.state.workspace
    try:
        return await in_thread(lambda: workspace.term(name))
    except WhosehandError as error:
        raise HTTPException(404, str(error)) from None
