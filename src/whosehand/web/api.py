"""The JSON routes. The pages make every change through them too."""

from collections.abc import AsyncIterator
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from whosehand import Table, UsageError
from whosehand.readers import limits
from whosehand.reports.tables import as_csv
from whosehand.tabular import plain
from whosehand.web import examples
from whosehand.web.jobs import Job, Jobs, Status
from whosehand.web.kinds import KINDS, Kind
from whosehand.web.material import Change, Line, RoleTexts
from whosehand.web.openapi import Operation, described
from whosehand.web.spool import TooLarge, label

T = TypeVar("T")

_LARGEST_JSON = 2 * limits.TEXT_BYTES


class TypedText(Struct, forbid_unknown_fields=True):
    """A text that is read as a file of this name would be."""

    text: str
    name: str = "text.txt"
    author: Line = ""


class Stored(Struct, forbid_unknown_fields=True):
    """A corpus in the database."""

    corpus: Line


class Waiting(Struct):
    wait: Annotated[float, Meta(ge=0, le=3600, description="Seconds to wait for the end")] = 0


class Creating(Waiting):
    start: Annotated[bool, Meta(description="Start it, if it has the texts that it needs")] = True
    example: Annotated[bool, Meta(description="Use the example's texts")] = False


class FileName(Struct):
    name: Annotated[str, Meta(description="The file's name, after any folders")]
    author: Line = ""


class State(Struct):
    """A job. Once it is done, its result is what the command prints as JSON."""

    id: str
    kind: str
    status: Status
    options: dict[str, Any]
    progress: dict[str, Any] | None
    warnings: list[str]
    error: str | None
    result: Any


def reply(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def job_of(request: Request) -> Job:
    return _jobs(request).find(request.path_params["id"])


def material_of(request: Request) -> RoleTexts:
    if not (material := job_of(request).material.get(request.path_params["role"])):
        raise HTTPException(404, "This job takes no texts in that role.")
    return material


def _creation(kind: type[Kind]) -> Operation:
    roles: list[tuple[str, Any, Any]] = [
        (role.name, Annotated[list[TypedText] | Stored, Meta(description=role.title)], [])
        for role in kind.roles
    ]
    body = msgspec.defstruct(kind.__name__, roles, bases=(kind,), kw_only=True)

    async def create(request: Request) -> Response:
        asked, given = _query(request, Creating), msgspec.structs.asdict(await _body(request, body))
        brought = {role.name: given.pop(role.name) for role in kind.roles}
        job = _jobs(request).new(kind(**given))
        try:
            if asked.example:
                examples.fill(job)
            for role, texts in brought.items():
                await _bring(job, job.material[role], texts)
            if asked.start and not job.lacking:
                _jobs(request).start(job)
        except Exception:
            _jobs(request).discard(job)
            raise
        return await _state(job, asked.wait, 201)

    create.__doc__, create.__name__ = kind.__doc__, kind.call
    return Operation("POST", f"/{kind.call}", create, Creating, body, State, 201)


async def show(request: Request) -> Response:
    """A job's progress, and then its result or its error."""
    return await _state(job_of(request), _query(request, Waiting).wait)


async def choose(request: Request) -> Response:
    """Change some of a job's options."""
    options = await _body(request, dict[str, Any])
    (job := job_of(request)).choose(options)
    return await _state(job)


async def start(request: Request) -> Response:
    """Start a job, with these options changed."""
    asked, options = _query(request, Waiting), await _body(request, dict[str, Any])
    (job := job_of(request)).choose(options)
    _jobs(request).start(job)
    return await _state(job, asked.wait)


async def cancel(request: Request) -> Response:
    """Stop a job's work. It keeps its texts, and can be started again."""
    if task := (job := job_of(request)).task:
        task.cancel()
    return await _state(job, _query(request, Waiting).wait)


async def discard(request: Request) -> Response:
    """Forget a job and its uploads. What it has stored in the database stays."""
    _jobs(request).discard(job_of(request))
    return Response(status_code=204)


async def upload(request: Request) -> Response:
    """Add a file of any format to a role. The request's body is the file."""
    job, material, asked = job_of(request), material_of(request), _query(request, FileName)
    job.check_open()
    file = await job.spool.add(label(asked.name), request.stream(), _declared(request))
    job.check_open()
    material.add(file, asked.author)
    return await _state(job, status=201)


async def correct(request: Request) -> Response:
    """Drop files, correct authors, name a table's columns or choose a stored corpus."""
    change = await _body(request, Change)
    (job := job_of(request)).check_open()
    material_of(request).change(change)
    return await _state(job)


async def preview(request: Request) -> Response:
    """What is read of a role's files: each text's writer, language and words, and any fault."""
    job, workspace = job_of(request), request.app.state.workspace
    if not (task := material_of(request).reading(workspace, job.keep_all)):
        raise HTTPException(404, "This role has no texts.")
    await task.wait(_query(request, Waiting).wait)
    result = task.result and task.result.as_json()
    about = {"running": task.running, "warnings": task.warnings, "error": task.error}
    return reply(about | {"result": result})


async def download(request: Request) -> Response:
    """A job's answer as a file, in the format html (the report), json or csv."""
    answer, format = job_of(request).answer, request.path_params["format"]
    if answer and format == "json":
        content, media = msgspec.json.format(msgspec.json.encode(answer.json)), "application/json"
    elif answer and format == "csv":
        content, media = as_csv(answer.rows).encode(), "text/csv"
    elif answer and answer.report and format == "html":
        content, media = (await run_in_threadpool(answer.report)).encode(), "text/html"
    else:
        raise HTTPException(404, "This job has no answer in that format.")
    saving = {"Content-Disposition": f'attachment; filename="{answer.name}.{format}"'}
    return Response(content, headers=saving, media_type=media)


async def library(request: Request) -> Response:
    """The stored cases, corpora and runs."""
    listing = await request.app.state.library.listing()
    if listing.busy or listing.error:
        raise HTTPException(503, listing.error or "Another process holds the database. Try again.")
    return reply({n: Table(getattr(listing, n)).as_json() for n in ("cases", "corpora", "runs")})


async def methods(request: Request) -> Response:
    """The verifiers, each with its settings."""
    from whosehand.verifiers.registry import all_methods

    return reply({each.name: plain(settings) for each, settings in all_methods().items()})


async def description(request: Request) -> Response:
    """This description."""
    return reply(described(_OPERATIONS))


_OPERATIONS = [
    *map(_creation, KINDS.values()),
    Operation("GET", "/jobs/{id}", show, Waiting, gives=State),
    Operation("PATCH", "/jobs/{id}", choose, body=dict[str, Any], gives=State),
    Operation("DELETE", "/jobs/{id}", discard, gives=None, status=204),
    Operation("POST", "/jobs/{id}/start", start, Waiting, dict[str, Any], State),
    Operation("POST", "/jobs/{id}/cancel", cancel, Waiting, gives=State),
    Operation("POST", "/jobs/{id}/texts/{role}", upload, FileName, bytes, State, 201),
    Operation("PATCH", "/jobs/{id}/texts/{role}", correct, body=Change, gives=State),
    Operation("GET", "/jobs/{id}/texts/{role}", preview, Waiting),
    Operation("GET", "/jobs/{id}/answer.{format}", download, gives=bytes),
    Operation("GET", "/library", library),
    Operation("GET", "/methods", methods),
    Operation("GET", "/openapi.json", description),
]
ROUTES = [Route(f"/api{each.path}", each.endpoint, methods=[each.method]) for each in _OPERATIONS]


async def _bring(job: Job, material: RoleTexts, texts: list[TypedText] | Stored) -> None:
    async def whole(text: str) -> AsyncIterator[bytes]:
        yield text.encode()

    if isinstance(texts, Stored):
        material.change(Change(corpus=texts.corpus))
    else:
        for each in texts:
            material.add(await job.spool.add(label(each.name), whole(each.text), 0), each.author)


async def _state(job: Job, wait: float = 0, status: int = 200) -> Response:
    if task := job.task:
        await task.wait(wait)
    now = job.status
    state = State(
        job.id,
        job.kind.call,
        now,
        msgspec.structs.asdict(job.kind),
        task.step._asdict() if task and now == "running" else None,
        task.warnings if task else [],
        task.error if task else None,
        job.answer and job.answer.json,
    )
    return reply(state, status)


def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


def _query(request: Request, kind: type[T]) -> T:
    return msgspec.convert(dict(request.query_params), kind, strict=False)


def _declared(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


async def _body(request: Request, kind: type[T]) -> T:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if max(len(data), _declared(request)) > _LARGEST_JSON:
            raise TooLarge(f"JSON may have {_LARGEST_JSON:,} bytes. Upload large texts as files.")
    try:
        return msgspec.json.decode(data or b"{}", type=kind)
    except (UnicodeError, RecursionError):
        raise UsageError("The request's body must be plain JSON, in UTF-8.") from None
