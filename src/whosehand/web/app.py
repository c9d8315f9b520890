"""The routes, what they share, and what becomes of an error."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from whosehand import WhosehandError, Workspace
from whosehand.web import api, pages
from whosehand.web.jobs import Jobs
from whosehand.web.library import StoredCases
from whosehand.web.spool import TooLarge
from whosehand.web.tasks import FAULT


def application(workspace: Workspace) -> Starlette:
    """It checks nobody. Serve it only behind a Guard."""
    jobs = Jobs(workspace)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(jobs.discard_abandoned())
        yield
        sweeping.cancel()
        await jobs.close()

    errors = HTTPException, WhosehandError, msgspec.MsgspecError, ClientDisconnect, Exception
    app = Starlette(
        routes=[*pages.ROUTES, *api.ROUTES],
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
            status, message = 400, f"{error}.".replace("`", "").replace("- at $.", "in ")
        case ClientDisconnect():
            status, message = 400, "The upload was broken off."
        case _:
            status, message = 500, FAULT
    if request.scope["path"].startswith(f"{request.scope['root_path']}/api/"):
        return api.reply({"error": message}, status)
    return pages.failure(request, message, status)
