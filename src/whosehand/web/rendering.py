"""Fills the pages' templates."""

from datetime import UTC
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from whosehand.errors import cause_of, on_page
from whosehand.reports.cells import holds_figures, readable
from whosehand.reports.pages import environment
from whosehand.web.kinds import KINDS

GLANCE = 0.4  # seconds that a page waits, so that short work shows no progress bar

_templates = environment(__package__ or "")
_templates.globals.update(kinds=KINDS, holds_figures=holds_figures)
_templates.filters.update(
    number="{:,}".format,
    counted=lambda number, noun: f"{number:,} {noun}{'s' * (number != 1)}",
    moment=lambda moment: f"{moment.replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M}",
    readable=readable,
    said=on_page,
    cause=cause_of,
)


async def page(request: Request, template: str, /, **values: Any) -> Response:
    return HTMLResponse(await run_in_threadpool(_render, request, template, values))


def failure(request: Request, message: str, status: int) -> Response:
    message = "There is no such page." if message == "Not Found" else message
    return HTMLResponse(_render(request, "failure", {"message": message}), status)


def _render(request: Request, template: str, values: dict[str, Any]) -> str:
    shared = {"base": request.scope["base"], "place": request.app.state.workspace.place()}
    return _templates.get_template(f"{template}.html").render(shared | values, page=template)
