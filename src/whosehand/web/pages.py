"""The pages that belong to no job. Pages only show things: every change goes through the API."""

from importlib.resources import files
from typing import Any

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from whosehand import Removal, WhosehandError
from whosehand.progress import Progress
from whosehand.web.classes import class_page
from whosehand.web.library import PATIENCE, home_of
from whosehand.web.questions import QUESTIONS
from whosehand.web.rendering import page
from whosehand.web.requests import in_thread, jobs_of, query_of
from whosehand.web.tasks import Task

_RECENT = 5  # answers on the first page
_CASES = 50  # on a page of the library
_ASSETS = {
    "app.css": ("web/static", "text/css"),
    "icon.svg": ("web/static", "image/svg+xml"),
    "report.css": ("reports/case/templates", "text/css"),
    "corpus.css": ("reports/corpus/templates", "text/css"),
    **{f"{name}.js": ("web/static", "text/javascript") for name in ("app", "forms", "redrawing")},
}


class _Paging(Struct):
    start: int = 0


async def home(request: Request) -> Response:
    await (jobs := jobs_of(request)).follow_store(jobs.all())
    recent = [job for job in jobs.all() if job.draft.holds_texts or job.task]
    recent = [job for job in recent if job.kind.call != "remove" or job.status == "running"]
    recent = [job for at, job in enumerate(recent) if at < _RECENT or job.status != "done"]
    return await page(request, "home", questions=QUESTIONS, recent=recent)


async def library(request: Request) -> Response:
    listing = await request.app.state.library.listing()
    start = max(min(query_of(request, _Paging).start, len(listing.cases) - 1), 0)
    return await page(request, "library", listing=listing, start=start, step=_CASES)


async def run(request: Request) -> Response:
    name, workspace = request.query_params.get("name", ""), request.app.state.workspace
    record, conditions = await in_thread(
        lambda: (workspace.run_record(name), workspace.conditions(name))
    )
    return await page(request, "run", run=record.run, groups=list(record), conditions=conditions)


async def erase(request: Request) -> Response:
    kind: Any = request.query_params.get("kind")
    name = request.query_params.get("name")
    if kind not in ("case", "class", "corpus", "run") or not name:
        raise HTTPException(404, "Choose what to erase in the library.")
    workspace = request.app.state.workspace

    def foresee(progress: Progress) -> list[Removal]:
        """What erasing would remove: first if its runs stay, and then if they go too."""
        if not workspace.holdings([(kind, name)]):
            raise WhosehandError(f"This {kind} is not in the library. It may be erased already.")
        with home_of(workspace, kind) as home:
            return [home.removal(kind, name, with_runs=each) for each in (False, True)]

    await (task := Task(foresee, patient=False)).wait(60 * PATIENCE)
    if task.error:
        raise HTTPException(404, task.error)
    return await page(
        request,
        "erase",
        kind=kind,
        name=name,
        removals=task.result,
        listing=await request.app.state.library.listing(),
        open_work=[job for job in jobs_of(request).all() if (kind, name) in job.uses],
    )


async def asset(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _ASSETS:
        raise HTTPException(404)
    folder, media = _ASSETS[name]
    return Response((files("whosehand") / folder / name).read_bytes(), media_type=media)


ROUTES = [
    Route("/", home),
    Route("/library", library),
    Route("/class", class_page),
    Route("/run", run),
    Route("/erase", erase),
    Route("/static/{name}", asset),
]
