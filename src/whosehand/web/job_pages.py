"""A job's pages: its draft, what was read, its progress, its answer, and that answer's parts."""

import asyncio
from contextlib import suppress
from typing import Any

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

import whosehand
from whosehand.web.answers import Answer
from whosehand.web.guard import POLICY
from whosehand.web.jobs import Job
from whosehand.web.options import verifiers
from whosehand.web.questions import Headed
from whosehand.web.rendering import GLANCE, page
from whosehand.web.requests import current_job, in_thread, job_of, query_of, role_of

_TEXTS = 50  # on a page of one file


class _Shown(Struct):
    """Without a `writer`, the senders who are ticked. An empty one stands for everybody."""

    file: str = ""
    start: int = 0
    writer: str | None = None


async def job(request: Request) -> Response:
    if task := job_of(request).task:
        await task.wait(GLANCE)
    if (job := await current_job(request)).status == "running":
        return await page(request, "running", job=job)
    return await (_answer(request, job, job.answer) if job.answer else _draft(request, job))


async def version(request: Request) -> Response:
    """An open page asks for this, and so also says that its job is not abandoned."""
    with suppress(HTTPException):
        return PlainTextResponse(str((await current_job(request)).version))
    return PlainTextResponse("gone")


async def texts(request: Request) -> Response:
    """The texts of one file, as they were read."""
    job, role, asked = await current_job(request), role_of(request), query_of(request, _Shown)
    if task := job.reading(role):
        await task.wait(60)
    read = job.readings[role].preview
    file = next((each for each in read.files if each.path == asked.file), None) if read else None
    if not read or not file:
        raise HTTPException(404, "That file is no longer among this job's texts.")
    own = job.draft.texts[role]
    ticked = [each.name for each in read.senders if {each.key, each.name} & {*own.ticked}]
    wanted = ticked if asked.writer is None else [asked.writer]
    writers = [name for name in wanted if name in file.authors]
    total = sum(map(file.authors.__getitem__, writers)) or file.texts
    start = max(min(asked.start, total - 1), 0)
    only = whosehand.Selection(file.path, start, _TEXTS, writers)
    if (shown := file.selected(only)) is None:
        workspace, sources = request.app.state.workspace, own.sources
        again = await in_thread(
            lambda: workspace.preview(sources, keep_all=job.keep_all, only=only)
        )
        shown = [text for each in again.files for text in each.shown]
    values = {"file": file, "shown": shown, "only": only, "total": total, "asked": asked}
    return await page(request, "texts", job=job, role=role, **values)


async def heading(request: Request) -> Response:
    job = await current_job(request)
    if not (case := job.answer and job.answer.case):
        raise HTTPException(404, "This job has no finished case.")
    return await page(request, "heading", job=job, kind=Headed(**Headed.options_for(case.heading)))


ROUTES = [
    Route("/jobs/{id}", job),
    Route("/jobs/{id}/version", version),
    Route("/jobs/{id}/heading", heading),
    Route("/jobs/{id}/texts/{role}", texts),
]


async def _draft(request: Request, job: Job) -> Response:
    tasks = {role.name: job.reading(role.name) for role in job.kind.roles if role.read}
    matching = job.matching()
    waits = (task.wait(GLANCE) for task in (*tasks.values(), matching) if task)
    listing, *_ = await asyncio.gather(request.app.state.library.listing(), *waits)
    return await page(
        request,
        "draft",
        job=job,
        readings=tasks,
        matching=matching,
        busy={name for name, task in tasks.items() if task and task.running},
        listing=listing,
        verifiers=await run_in_threadpool(verifiers) if job.kind.call == "run" else None,
        every="all" in request.query_params,
    )


async def _answer(request: Request, job: Job, answer: Answer) -> Response:
    values: dict[str, Any] = {"job": job, "answer": answer, "report": None}
    if answer.case:
        path = request.query_params.get("part")
        numbers, workspace = path.split(".") if path else [], request.app.state.workspace
        template, shown = await in_thread(lambda: _part(workspace, answer.case, numbers))
        return await page(request, template, **values | shown)
    if answer.template == "removal":
        values["listing"] = await request.app.state.library.listing()
    response = await page(request, "answer", **values)
    if answer.template == "exploration":  # matplotlib styles each shape of a plot in place
        response.headers["Content-Security-Policy"] = f"{POLICY}; style-src-attr 'unsafe-inline'"
    return response


def _part(
    workspace: whosehand.Workspace, case: Any, numbers: list[str]
) -> tuple[str, dict[str, Any]]:
    """The template and values of a part of a report.

    `numbers` is a path of links: the first picks one in the report, the next one on that page.
    """
    from whosehand.reports.case.habits import rarity
    from whosehand.reports.case.page import body

    report, parts = body(case, address="?part={}")
    template, values = "answer", dict[str, Any](report=report)
    for depth, number in enumerate(numbers, 1):
        if not number.isdecimal() or int(number) >= len(parts):
            raise whosehand.UsageError("This report has no such part.")
        address = f"?part={'.'.join(numbers[:depth])}."
        match part := parts[int(number)]:
            case whosehand.Claim():
                report, parts = body(case, only=part, address=address + "{}")
                template, values = "claim", {"report": report}
            case whosehand.Habit():
                parts = [*part.places[0], *part.places[1]]
                about = {"habit": part, "rarity": rarity(part), "address": address}
                template, values = "habit", about
            case _:
                parts = []
                template, values = "place", {"passages": workspace.surroundings(case, part)}
    return template, values | {"case": case}
