"""The JSON routes. The pages make every change through them too."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from whosehand import Table
from whosehand.reports.tables import as_csv
from whosehand.tabular import plain
from whosehand.web import classes, examples, uploading
from whosehand.web.answers import Answer
from whosehand.web.kinds import KINDS
from whosehand.web.openapi import Operation, described
from whosehand.web.options import Kind
from whosehand.web.questions import Headed
from whosehand.web.requests import (
    State,
    Waiting,
    body_of,
    current_job,
    in_thread,
    job_of,
    jobs_of,
    query_of,
    reply,
    state_of,
)
from whosehand.web.uploading import Stored, TypedText

_MEDIA = {
    "html": "text/html",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "json": "application/json",
    "csv": "text/csv",
}
_PICTURES = {"svg": "image/svg+xml", "png": "image/png"}


class Creating(Waiting):
    start: Annotated[bool, Meta(description="Start it, if it has the texts that it needs")] = True
    example: Annotated[bool, Meta(description="Use the example's texts")] = False


class CaseName(Struct, forbid_unknown_fields=True):
    name: str


def _creation(kind: type[Kind]) -> Operation:
    roles: list[tuple[str, Any, Any]] = [
        (role.name, Annotated[list[TypedText] | Stored, Meta(description=role.title)], [])
        for role in kind.roles
    ]
    body = msgspec.defstruct(kind.__name__, roles, bases=(kind,), kw_only=True)

    async def create(request: Request) -> Response:
        asked, jobs = query_of(request, Creating), jobs_of(request)
        given = msgspec.structs.asdict(await body_of(request, body))
        brought = {role.name: given.pop(role.name) for role in kind.roles}
        job = jobs.new(kind(**given))
        try:
            if asked.example:
                examples.fill(job)
            for role, texts in brought.items():
                await uploading.bring(job, role, texts)
            await jobs.follow_store([job])
            if asked.start and not job.draft.lacking:
                jobs.start(job)
        except Exception:
            jobs.discard(job)
            raise
        return await state_of(job, asked.wait, 201)

    create.__doc__, create.__name__ = kind.__doc__, kind.call
    return Operation("POST", f"/{kind.call}", create, Creating, body, State, 201)


async def change(request: Request) -> Response:
    """Open a stored case's texts and options as a new job. The case stays as it is."""
    name, workspace = (await body_of(request, CaseName)).name, request.app.state.workspace
    call, draft, options, heading = await in_thread(lambda: workspace.reopen(name))
    options["background"] = "own" if draft.background else options["background"] or ""
    options |= {f"{role}_by": texts.ticked for role, texts in draft.texts.items() if texts.ticked}
    job = jobs_of(request).new(KINDS[call]().changed(options | Headed.options_for(heading)), draft)
    await jobs_of(request).follow_store([job])
    return await state_of(job, status=201)


async def show(request: Request) -> Response:
    """A job's progress, and then its result or its error."""
    return await state_of(await current_job(request), query_of(request, Waiting).wait)


async def choose(request: Request) -> Response:
    """Change some of a job's options."""
    options = await body_of(request, dict[str, Any])
    (job := job_of(request)).choose(options)
    return await state_of(job)


async def start(request: Request) -> Response:
    """Start a job, with these options changed."""
    asked, options = query_of(request, Waiting), await body_of(request, dict[str, Any])
    (job := job_of(request)).choose(options)
    version = job.version
    await jobs_of(request).follow_store([job])
    if job.version != version:
        raise HTTPException(409, "Stored texts of this job have just changed. Look at it again.")
    jobs_of(request).start(job)
    return await state_of(job, asked.wait)


async def cancel(request: Request) -> Response:
    """Stop a job's work. It keeps its texts, and can be started again."""
    if not (task := (job := job_of(request)).task) or not task.running:
        return await show(request)
    task.cancel()
    return await state_of(job, query_of(request, Waiting).wait)


async def discard(request: Request) -> Response:
    """Forget a job and its uploads. What it has stored in the database stays."""
    jobs_of(request).discard(job_of(request))
    return Response(status_code=204)


async def edit(request: Request) -> Response:
    """Change the title, examiner or statement of a job's case. Nothing is weighed again."""
    options, job = await body_of(request, dict[str, Any]), await current_job(request)
    if not (case := job.answer and job.answer.case):
        raise HTTPException(409, "This job has no finished case.")
    new = Headed().changed(Headed.options_for(case.heading) | options)
    workspace, signed = request.app.state.workspace, new.signed()
    await in_thread(lambda: workspace.edit_case(case.name, title=new.title, examiner=signed))
    return await show(request)


async def download(request: Request) -> Response:
    """A job's answer as a file, in the format html or docx (the report), json or csv."""
    return await _file((await current_job(request)).answer, request.path_params["format"])


async def download_class(request: Request) -> Response:
    """Each student's ratios over the term, in the format html or docx (the report), json or csv."""
    return await _file(await classes.answer_of(request), request.path_params["format"])


async def _file(answer: Answer | None, format: str) -> Response:
    content: str | bytes
    if answer and format == "json":
        content = msgspec.json.format(bytes(reply(answer.json).body))
    elif answer and format == "csv":
        content = as_csv(answer.rows)
    elif answer and format in answer.reports:
        content = await in_thread(answer.reports[format])
    else:
        raise HTTPException(404, "There is no answer in that format.")
    return _attachment(content, f"{answer.name}.{format}", _MEDIA[format])


async def plot(request: Request) -> Response:
    """One of an answer's plots, in the format svg or png."""
    answer = (await current_job(request)).answer
    name, format = request.path_params["name"], request.path_params["format"]
    if not answer or name not in answer.plots or format not in _PICTURES:
        raise HTTPException(404, "This job has no such plot.")
    content = await in_thread(lambda: answer.plots[name](format))
    return _attachment(content, f"{answer.name}-{name}.{format}", _PICTURES[format])


async def library(request: Request) -> Response:
    """The stored cases, classes, corpora and runs."""
    listing = await request.app.state.library.listing()
    if listing.busy or listing.error:
        raise HTTPException(503, listing.error or "Another process holds the database. Try again.")
    kinds = "cases", "classes", "corpora", "runs"
    return reply({kind: Table(getattr(listing, kind)).as_json() for kind in kinds})


async def methods(request: Request) -> Response:
    """The verifiers, each with its settings."""
    from whosehand.verifiers.registry import all_methods

    return reply({each.name: plain(settings) for each, settings in all_methods().items()})


async def description(request: Request) -> Response:
    """This description."""
    return reply(described(_OPERATIONS))


_OPERATIONS = [
    *map(_creation, KINDS.values()),
    Operation("POST", "/change", change, body=CaseName, gives=State, status=201),
    Operation("GET", "/jobs/{id}", show, Waiting, gives=State),
    Operation("PATCH", "/jobs/{id}", choose, body=dict[str, Any], gives=State),
    Operation("DELETE", "/jobs/{id}", discard, gives=None, status=204),
    Operation("POST", "/jobs/{id}/start", start, Waiting, dict[str, Any], State),
    Operation("POST", "/jobs/{id}/cancel", cancel, Waiting, gives=State),
    Operation("PATCH", "/jobs/{id}/heading", edit, body=Headed, gives=State),
    *uploading.OPERATIONS,
    Operation("GET", "/jobs/{id}/answer.{format}", download, gives=bytes),
    Operation("GET", "/jobs/{id}/plots/{name}.{format}", plot, gives=bytes),
    Operation("GET", "/class.{format}", download_class, classes.ClassName, gives=bytes),
    Operation("PATCH", "/class", classes.change_class, body=classes.ClassChange),
    Operation("GET", "/library", library),
    Operation("GET", "/methods", methods),
    Operation("GET", "/openapi.json", description),
]
ROUTES = [Route(f"/api{each.path}", each.endpoint, methods=[each.method]) for each in _OPERATIONS]


def _attachment(content: str | bytes, name: str, media: str) -> Response:
    saving = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=saving, media_type=media)
