"""The routes, what they share, and what becomes of an error."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Match

from whosehand import WhosehandError, Workspace
from whosehand.errors import Advice
from whosehand.web import api, job_pages, pages
from whosehand.web.jobs import Jobs
from whosehand.web.library import StoredCases
from whosehand.web.rendering import failure
from whosehand.web.requests import reply
from whosehand.web.spool import TooLarge
from whosehand.web.tasks import FAULT

_ROUTES = [*pages.ROUTES, *job_pages.ROUTES, *api.ROUTES]
_UNFIT = "That entry cannot be used. A name takes one line of at most 200 characters."


def application(workspace: Workspace) -> Starlette:
    """It does no authentication. Serve it only behind a Guard."""
    jobs = Jobs(workspace)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(jobs.discard_abandoned())
        yield
        sweeping.cancel()
        await jobs.close()

    errors = HTTPException, WhosehandError, msgspec.MsgspecError, ClientDisconnect, Exception
    app = Starlette(
        routes=_ROUTES,
        exception_handlers=dict.fromkeys(errors, _failed),
        lifespan=lifespan,
    )
    app.state.workspace, app.state.jobs, app.state.library = workspace, jobs, StoredCases(workspace)
    return app


async def _failed(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
        case WhosehandError():
            status, message = 413 if isinstance(error, TooLarge) else 400, str(error)
        case msgspec.MsgspecError():
            status, message = 400, Advice("", f"{error}.", _UNFIT)
        case ClientDisconnect():
            status, message = 400, "The upload was broken off."
        case _:
            status, message = 500, FAULT
    if request.scope["path"].startswith(f"{request.scope['root_path']}/api/"):
        for_page = {"on_page": message.on_page} if isinstance(message, Advice) else {}
        response = reply({"error": message} | for_page, status)
    else:
        response = failure(request, message, status)
    if status == 405:  # a path has a route for each of its methods
        fitting = (route for route in _ROUTES if route.matches(request.scope)[0] != Match.NONE)
        allowed = {method for route in fitting for method in route.methods or ()}
        response.headers["Allow"] = ", ".join(sorted(allowed))
    return response
