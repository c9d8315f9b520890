"""Fetching as a good guest: robots.txt, a pause between requests, Retry-After, and bounds."""

import socket
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx
from protego import Protego
from tenacity import Retrying, retry_if_result, stop_after_attempt, wait_exponential

from whosehand.errors import UsageError, WhosehandError
from whosehand.readers import limits
from whosehand.readers.sources.download import HEADERS, body, explained
from whosehand.readers.sources.locations import describe
from whosehand.readers.web.guard import PublicOnly

ROBOT = "whosehand"
ATTEMPTS = 3
REDIRECTS = 5
LONGEST_WAIT = 120  # seconds; a host that asks for more is left alone


class Disallowed(WhosehandError):
    """robots.txt forbids a page, or cannot be read."""


@dataclass(frozen=True)
class Reply:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    content: bytes

    @property
    def charset(self) -> str | None:
        return httpx.Response(self.status, headers=self.headers).charset_encoding


def is_busy(reply: Reply) -> bool:
    return reply.status in (429, 502, 503, 504)


class Fetcher:
    """Asks the search service at `service`, and fetches the pages that it names.

    Requests to one host are at least `delay` seconds apart. A user and password in `service` go
    to that scheme, host and port alone. `contact` tells every host how to reach the user.
    """

    def __init__(
        self,
        service: str,
        delay: float,
        transport: httpx.BaseTransport | None = None,
        *,
        contact: str | None = None,
    ) -> None:
        with explained(service):
            url = httpx.URL(service)
        if url.scheme not in ("http", "https") or not url.host:
            raise UsageError(f"{describe(service)} is not an address. Start it with https://.")
        self.service = url.copy_with(userinfo=b"")
        self.delay = delay
        self._login = httpx.BasicAuth(url.username, url.password) if url.userinfo else None
        inner = transport or httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        agent = HEADERS["User-Agent"] + (f" ({contact})" if contact else "")
        self._client = httpx.Client(
            transport=PublicOnly(url.host, inner),
            headers=HEADERS | {"User-Agent": agent},
            timeout=limits.PAGE_SECONDS / 2,
        )
        self._rules: dict[httpx.URL, Protego | None] = {}
        self._last_visit: dict[str, float] = defaultdict(lambda: -float("inf"))
        self._closed_until: dict[str, float] = defaultdict(float)

    def close(self) -> None:
        self._client.close()

    def ask(self, url: httpx.URL, busy: Callable[[Reply], bool] = is_busy) -> Reply:
        """An answer of the search service. robots.txt speaks to crawlers, not to an API's users."""
        return self._follow(url, lambda _: self.delay, busy)

    def page(self, address: str) -> Reply:
        """A page, if robots.txt allows it and every redirect on the way."""
        with explained(address):
            url = httpx.URL(address)
        reply = self._follow(url, self._permitted_pace, is_busy)
        if reply.status != 200:
            raise WhosehandError(f"{describe(address)} answered with HTTP {reply.status}.")
        return reply

    def _follow(
        self, url: httpx.URL, pace: Callable[[httpx.URL], float], busy: Callable[[Reply], bool]
    ) -> Reply:
        retrying = Retrying(
            retry=retry_if_result(busy),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(multiplier=self.delay),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        with explained(str(url)):
            for _ in range(REDIRECTS + 1):
                if url.scheme not in ("http", "https") or not url.host:
                    raise httpx.InvalidURL(url.scheme)
                url = url.copy_with(userinfo=b"", fragment=None)
                reply = retrying(self._get, url, pace(url))
                if not (300 <= reply.status < 400 and "location" in reply.headers):
                    return reply
                url = url.join(reply.headers["location"])
            raise httpx.TooManyRedirects("too many redirects")

    def _permitted_pace(self, url: httpx.URL) -> float:
        """The seconds between requests that robots.txt asks for, if it allows `url` at all."""
        site = _site(url)
        if site not in self._rules:
            reply = self.ask(site.join("/robots.txt"))
            # RFC 9309: a missing file allows everything, and a server's error nothing.
            text = reply.content.decode("utf-8-sig", "replace") if reply.status == 200 else ""
            failed = reply.status >= 500 or is_busy(reply)
            self._rules[site] = None if failed else Protego.parse(text)
        rules = self._rules[site]
        if rules is None or not rules.can_fetch(str(url), ROBOT):
            raise Disallowed(f"robots.txt does not allow {describe(str(url))}.")
        rate = rules.request_rate(ROBOT)
        by_rate = rate.seconds / max(rate.requests, 1) if rate else 0
        return max(self.delay, rules.crawl_delay(ROBOT) or 0, by_rate)

    def _get(self, url: httpx.URL, pace: float) -> Reply:
        host = url.host
        wait = max(self._last_visit[host] + pace, self._closed_until[host]) - time.monotonic()
        if wait > max(LONGEST_WAIT, self.delay):
            raise WhosehandError(f"{host} asks for a pause of {wait:.0f} seconds. Try again later.")
        time.sleep(max(wait, 0))
        login = self._login if _site(url) == _site(self.service) else None
        try:
            with (
                _deadline(limits.PAGE_SECONDS) as trace,
                self._client.stream("GET", url, auth=login, extensions={"trace": trace}) as got,
            ):
                reply = Reply(
                    url, got.status_code, got.headers, b"".join(body(got, limits.PAGE_BYTES))
                )
        finally:
            self._last_visit[host] = time.monotonic()
        self._closed_until[host] = time.monotonic() + _retry_after(reply.headers)
        return reply


def _site(url: httpx.URL) -> httpx.URL:
    return url.copy_with(raw_path=b"/", fragment=None)


def _retry_after(headers: httpx.Headers) -> float:
    """Seconds, from either form of the header: a number or a date."""
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(value)
        return mktime_tz(date) - time.time() if date else float(int(value))
    return 0


@contextmanager
def _deadline(seconds: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """A trace hook that cuts the connection in time. httpx's timeouts restart at every byte."""
    expired = threading.Event()

    def cut(connection: socket.socket) -> None:
        expired.set()
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A duplicate, because TLS takes the original over.
            connection = details["return_value"].get_extra_info("socket").dup()
            timer = threading.Timer(seconds, cut, [stack.enter_context(connection)])
            stack.callback(timer.cancel)
            timer.start()

    with ExitStack() as stack:
        try:
            yield trace
        except httpx.TransportError:
            if not expired.is_set():
                raise
    if expired.is_set():  # a cut can also pass for the end of the page
        raise httpx.ReadTimeout(f"it took over {seconds:g} seconds")
