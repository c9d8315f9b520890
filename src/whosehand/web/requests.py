"""What the routes share: finding a request's job, reading its query and body, and replying."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from whosehand import UsageError, WhosehandError
from whosehand.errors import Advice
from whosehand.readers import limits
from whosehand.web.jobs import Job, Jobs, Status
from whosehand.web.spool import TooLarge
from whosehand.web.tasks import Task

T = TypeVar("T")

_LARGEST_JSON = 2 * limits.TEXT_BYTES


class Waiting(Struct):
    wait: Annotated[float, Meta(ge=0, le=3600, description="Seconds to wait for the end")] = 0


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
    encoded = msgspec.json.encode(content, enc_hook=_plain)
    return Response(encoded, status, media_type="application/json")


async def state_of(job: Job, wait: float = 0, status: int = 200) -> Response:
    if task := job.task:
        await task.wait(wait)
    now = job.status
    state = State(
        job.id,
        job.kind.call,
        now,
        msgspec.structs.asdict(job.kind),
        task.step._asdict() | {"steps": task.steps} if task and now == "running" else None,
        task.warnings if task else [],
        task.error if task else None,
        job.answer and job.answer.json,
    )
    return reply(state, status)


def jobs_of(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


def job_of(request: Request) -> Job:
    return jobs_of(request).find(request.path_params["id"])


async def current_job(request: Request) -> Job:
    """For a route that shows what a job holds, which may have been erased since."""
    await jobs_of(request).follow_store([job_of(request)])
    return job_of(request)


def role_of(request: Request) -> str:
    if (role := request.path_params["role"]) not in job_of(request).draft.texts:
        raise HTTPException(404, "This job takes no texts in that role.")
    return str(role)


async def in_thread(work: Callable[[], T]) -> T:
    """For work that may warn or wait, and so is given up when the server stops."""
    task = Task(lambda _: [work()])
    while task.running:
        await task.wait(60)
    if not task.result:
        raise WhosehandError(task.error)
    return task.result[0]


def query_of(request: Request, kind: type[T]) -> T:
    return msgspec.convert(dict(request.query_params), kind, strict=False)


def declared_size(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


async def body_of(request: Request, kind: type[T]) -> T:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if max(len(data), declared_size(request)) > _LARGEST_JSON:
            raise TooLarge(
                Advice(
                    f"A request may have {_LARGEST_JSON:,} bytes.",
                    "Upload large texts as files.",
                    "Bring so long a text as a file.",
                )
            )
    try:
        return msgspec.json.decode(data or b"{}", type=kind)
    except (UnicodeError, RecursionError):
        raise UsageError("The request's body must be plain JSON, in UTF-8.") from None


def _plain(advice: Advice) -> str:
    """msgspec encodes no subclass of str."""
    return str.__str__(advice)
