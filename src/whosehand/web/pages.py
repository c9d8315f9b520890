"""The pages. They only show things: every change goes through the JSON routes."""

import asyncio
from importlib.resources import files
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

import whosehand
from whosehand.reports.cells import holds_figures, readable
from whosehand.reports.pages import environment
from whosehand.web import controls
from whosehand.web.answers import Answer, body_of
from whosehand.web.api import job_of, material_of
from whosehand.web.guard import POLICY
from whosehand.web.jobs import Job
from whosehand.web.kinds import KINDS, QUESTIONS

_GLANCE = 0.4  # seconds that a page waits, so that short work shows no progress bar
_RECENT = 5  # answers on the first page
_ASSETS = {
    "app.css": ("web/static", "text/css"),
    "app.js": ("web/static", "text/javascript"),
    "icon.svg": ("web/static", "image/svg+xml"),
    "report.css": ("reports/case/templates", "text/css"),
}

_templates = environment(__package__ or "")
_templates.globals.update(kinds=KINDS, labels=controls.LABELS, holds_figures=holds_figures)
_templates.filters.update(
    number="{:,}".format,
    counted=lambda number, noun: f"{number:,} {noun}{'s' * (number != 1)}",
    moment=lambda moment: f"{moment.astimezone():%Y-%m-%d %H:%M}",
    readable=readable,
    body=body_of,
    said=controls.in_page_words,
)


async def home(request: Request) -> Response:
    jobs = request.app.state.jobs.all()
    recent = [job for job in jobs if job.holds_texts or (job.task and job.kind.call != "remove")]
    recent = [job for at, job in enumerate(recent) if at < _RECENT or job.status != "done"]
    return await _page(request, "home", questions=QUESTIONS, recent=recent)


async def library(request: Request) -> Response:
    return await _page(request, "library", listing=await request.app.state.library.listing())


async def erase(request: Request) -> Response:
    kind, name = request.query_params.get("kind"), request.query_params.get("name")
    if kind not in ("case", "corpus", "run") or not name:
        raise HTTPException(404, "Choose what to erase in the library.")
    return await _page(request, "erase", kind=kind, name=name)


async def job(request: Request) -> Response:
    if task := (job := job_of(request)).task:
        await task.wait(_GLANCE)
    if job.status == "running":
        return await _page(request, "running", job=job)
    return await (_answer(request, job, job.answer) if job.answer else _draft(request, job))


async def texts(request: Request) -> Response:
    """The texts of one file, as they were read."""
    job, material = job_of(request), material_of(request)
    if task := material.reading(request.app.state.workspace, job.keep_all):
        await task.wait(_GLANCE)
    for file in material.preview.files if material.preview else ():
        if file.path == request.query_params.get("file"):
            return await _page(request, "texts", job=job, file=file, **request.path_params)
    raise HTTPException(404, "That file is no longer among this job's texts.")


async def style(request: Request) -> Response:
    answer = job_of(request).answer
    return Response(answer.style if answer else "", media_type="text/css")


async def asset(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _ASSETS:
        raise HTTPException(404)
    folder, media = _ASSETS[name]
    return Response((files("whosehand") / folder / name).read_bytes(), media_type=media)


def failure(request: Request, message: str, status: int) -> Response:
    message = "There is no such page." if message == "Not Found" else message
    return HTMLResponse(_render(request, "failure", {"message": message}), status)


ROUTES = [
    Route("/", home),
    Route("/library", library),
    Route("/erase", erase),
    Route("/jobs/{id}", job),
    Route("/jobs/{id}/texts/{role}", texts),
    Route("/jobs/{id}/report.css", style),
    Route("/static/{name}", asset),
]


async def _draft(request: Request, job: Job) -> Response:
    state, roles = request.app.state, [role.name for role in job.kind.roles if role.read]
    tasks = {name: job.material[name].reading(state.workspace, job.keep_all) for name in roles}
    waits = (task.wait(_GLANCE) for task in tasks.values() if task)
    listing, *_ = await asyncio.gather(state.library.listing(), *waits)
    return await _page(
        request,
        "draft",
        job=job,
        readings=tasks,
        busy={name for name, task in tasks.items() if task and task.running},
        listing=listing,
        controls=[*controls.controls(type(job.kind))],
        verifiers=await run_in_threadpool(controls.verifiers) if job.kind.call == "run" else None,
        every="all" in request.query_params,
    )


async def _answer(request: Request, job: Job, answer: Answer) -> Response:
    if (number := request.query_params.get("part")) is not None:
        if not (linked := answer.linked) or not (part := linked.parts.get(number)):
            raise HTTPException(404, "This report has no such part.")
        if isinstance(part, whosehand.Habit):
            from whosehand.reports.case.habits import rarity

            about = {"habit": part, "rarity": rarity(part), "case": linked.case}
            return await _page(request, "habit", job=job, **about)
        return await _page(request, "claim", job=job, report=linked.page(part))
    response = await _page(request, "answer", job=job, answer=answer)
    if ' style="' in answer.page:  # matplotlib styles each shape of a plot in place
        response.headers["Content-Security-Policy"] = f"{POLICY}; style-src-attr 'unsafe-inline'"
    return response


async def _page(request: Request, template: str, /, **values: Any) -> Response:
    return HTMLResponse(await run_in_threadpool(_render, request, template, values))


def _render(request: Request, template: str, values: dict[str, Any]) -> str:
    shared = {"base": request.scope["base"], "place": request.app.state.workspace.place()}
    return _templates.get_template(f"{template}.html").render(shared | values, page=template)
