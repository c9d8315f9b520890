"""The one guard that stands before every route.

A program shows the token in each request. A browser shows it once, or a ticket, and is then known
by a key in its addresses together with a cookie. Neither is enough alone: an address is kept in
the history and beside downloads, and a cookie is sent to every port of this host.
"""

import secrets
import time

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whosehand.web.logs import log_fault

HOST = "127.0.0.1"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)

_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, our own posts may have no Origin
    "X-Content-Type-Options": "nosniff",
}
_COOKIE = "whosehand"
_TICKET_SECONDS = 120
_NO_TOKEN = "Open the address that whosehand printed when it started. It is new at each start."
_FOREIGN = "whosehand answers only its own pages, at the address that it printed."


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._origin = app, f"http://{HOST}:{port}"
        names = HOST, "localhost"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in names}
        self._token, self._cookie = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        self._base = f"/{secrets.token_urlsafe(16)}"
        self._ticket, self._ticket_ends = "", 0.0

    @property
    def address(self) -> str:
        return f"{self._origin}/?token={self._token}"

    def link(self) -> str:
        """An address that works once, and only for a short while."""
        self._ticket = secrets.token_urlsafe(32)
        self._ticket_ends = time.monotonic() + _TICKET_SECONDS
        return f"{self._origin}/?ticket={self._ticket}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, added = Request(scope), dict(_HEADERS)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in added.items():
                    headers.setdefault(name, value)
            await send(message)

        app, scope["base"] = self._app, self._base
        if not self._is_own(request):
            app = _refusal(request, 403, _FOREIGN)
        elif self._has_key_and_cookie(request):
            scope["root_path"] = self._base
        elif self._signs_in(request):
            cookie = f"{_COOKIE}={self._cookie}; Path={self._base}/; HttpOnly; SameSite=Lax"
            added["Set-Cookie"] = cookie
        elif self._has_token(request):
            scope["base"] = ""
        else:
            app = _refusal(request, 401, _NO_TOKEN)
        try:
            await app(scope, receive, send_guarded)
        except Exception as error:  # the server would log its message, which may quote a text
            log_fault(error)

    def _is_own(self, request: Request) -> bool:
        host = request.headers.get("host", "").lower()
        own = f"http://{host}"
        return host in self._hosts and request.headers.get("origin", own) == own

    def _has_token(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and _same(token.strip(), self._token)

    def _has_key_and_cookie(self, request: Request) -> bool:
        start = request.scope["path"][: len(self._base) + 1]
        return _same(start, f"{self._base}/") and _same(request.cookies.get(_COOKIE), self._cookie)

    def _signs_in(self, request: Request) -> bool:
        if (request.method, request.scope["path"]) != ("GET", "/"):
            return False
        asked = request.query_params
        if time.monotonic() < self._ticket_ends and _same(asked.get("ticket"), self._ticket):
            self._ticket_ends = 0.0
            return True
        return _same(asked.get("token"), self._token)


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())


def _refusal(request: Request, status: int, message: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if "text/html" in request.headers.get("accept", ""):
        return PlainTextResponse(message, status, headers)
    return JSONResponse({"error": message}, status, headers)
