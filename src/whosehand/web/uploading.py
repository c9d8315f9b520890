"""The JSON routes that bring a job's texts, correct them, and show what was read."""

from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from whosehand import UploadedFile, WhosehandError
from whosehand.web.jobs import Job
from whosehand.web.material import Change
from whosehand.web.openapi import Operation
from whosehand.web.options import Line
from whosehand.web.requests import (
    State,
    Waiting,
    body_of,
    current_job,
    declared_size,
    in_thread,
    job_of,
    jobs_of,
    query_of,
    reply,
    role_of,
    state_of,
)
from whosehand.web.spool import label
from whosehand.workspace.cases.backgrounds import read_background


class TypedText(Struct, forbid_unknown_fields=True):
    """A text that is read as a file of this name would be."""

    text: str
    name: str = "text.txt"
    author: Line = ""


class Stored(Struct, forbid_unknown_fields=True):
    """A corpus in the database."""

    corpus: Line


class Named(Struct):
    name: Annotated[str, Meta(description="The file's name, after any folders")]


class FileName(Named):
    author: Line = ""
    drop: Annotated[Line, Meta(description="The same for files whose folders go together")] = ""


async def bring(job: Job, role: str, texts: list[TypedText] | Stored) -> None:
    async def whole(text: str) -> AsyncIterator[bytes]:
        yield text.encode()

    if isinstance(texts, Stored):
        job.draft.texts[role].corpus = texts.corpus
    else:
        for each in texts:
            file = await job.spool.add(label(each.name), whole(each.text), 0)
            job.draft.texts[role].add(file, each.author)


async def upload(request: Request) -> Response:
    """Add a file of any format to a role. The request's body is the file."""
    job, role, asked = job_of(request), role_of(request), query_of(request, FileName)
    texts, name = job.draft.texts[role], label(asked.name)
    is_expected = name in texts.missing
    if not is_expected:  # the job cannot start while it is on its way
        texts.expect(asked.drop, [name])
    try:
        texts.add((await _received(request, name))._replace(drop=asked.drop), asked.author)
    except WhosehandError as error:
        texts.refuse(name, str(error))
        raise
    finally:
        if not is_expected:
            texts.missing.pop(name, None)
    job.texts_changed(role)
    return await state_of(job, status=201)


async def background(request: Request) -> Response:
    """Use a background of your own. The request's body is its file, which the case will keep."""
    from whosehand.style.background import LARGEST

    job, name = job_of(request), label(query_of(request, Named).name)
    file = await _received(request, name)
    await in_thread(lambda: read_background(name, file.open().read(LARGEST + 1)))
    job.choose({"background": "own"})
    job.draft.background = file
    return await state_of(job, status=201)


async def correct(request: Request) -> Response:
    """Remove files, correct authors, pick a table's columns, choose a stored corpus, or undo."""
    change = await body_of(request, Change)
    job, role = job_of(request), role_of(request)
    job.check_open()
    if change.drop:  # this looks into archives
        await in_thread(lambda: job.change(role, change))
    else:
        job.change(role, change)
    if change.corpus:
        await jobs_of(request).follow_store([job])
    return await state_of(job)


async def preview(request: Request) -> Response:
    """What is read of a role's files: each text's writer, language and words, and any fault."""
    job, role = await current_job(request), role_of(request)
    if not (task := job.reading(role)):
        raise HTTPException(404, "This role has no texts.")
    await task.wait(query_of(request, Waiting).wait)
    texts, result = job.draft.texts[role], task.result and task.result.as_json()
    about = {"running": task.running, "warnings": task.warnings, "error": task.error}
    corrections = {number: str(each) for number, each in texts.corrections.items()}
    return reply(
        about | {"result": result, "corrections": corrections, "missing": [*texts.missing]}
    )


async def _received(request: Request, name: str) -> UploadedFile:
    (job := job_of(request)).check_open()
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise HTTPException(
            415, "Send the file itself as the body, not a form. In curl, use '--data-binary'."
        )
    file = await job.spool.add(name, request.stream(), declared_size(request))
    job.check_open()
    return file


OPERATIONS = [
    Operation("POST", "/jobs/{id}/texts/{role}", upload, FileName, bytes, State, 201),
    Operation("PATCH", "/jobs/{id}/texts/{role}", correct, body=Change, gives=State),
    Operation("GET", "/jobs/{id}/texts/{role}", preview, Waiting),
    Operation("POST", "/jobs/{id}/background", background, Named, bytes, State, 201),
]
