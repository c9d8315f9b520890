"""Search services: each turns a query into addresses, best first, a page of results at a time."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

import httpx
import msgspec

from whosehand.errors import WhosehandError, first_few
from whosehand.readers.languages import language_code
from whosehand.readers.sources.locations import describe
from whosehand.readers.web.fetcher import Fetcher, Reply, is_busy

log = logging.getLogger(__name__)

Search = Callable[[Fetcher, str, str], Iterator[str]]
"""From a fetcher, a query and its language to addresses."""
Answer = TypeVar("Answer")

RESULT_PAGES = 10

_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
_LATER = "Repeat the command later to go on."
_LIMITER = (
    "SearXNG's limiter, which allows programs four searches an hour, may be on. Set server.limiter "
    "to false in its settings.yml, or list this machine under pass_ip in its limiter.toml."
)
_CONTACT = "Wikimedia's sites also turn away programs that give no `contact`."
# MediaWiki reports these under status 200, and they pass by themselves.
_PASSING_ERRORS = (
    *("maxlag", "ratelimited", "readonly", "internal_api_error_DB"),
    *("cirrussearch-too-busy", "cirrussearch-backend-error"),
)


class _Hit(msgspec.Struct):
    url: str | None = None


class _Hits(msgspec.Struct):
    results: list[_Hit]
    unresponsive_engines: list[list[str]] = []


class _Article(msgspec.Struct):
    index: int
    fullurl: str


class _Articles(msgspec.Struct):
    pages: list[_Article] = []


class _WikiError(msgspec.Struct):
    info: str
    code: str = ""


class _WikiAnswer(msgspec.Struct):
    query: _Articles = msgspec.field(default_factory=_Articles)
    more: dict[str, str | int] = msgspec.field(default_factory=dict, name="continue")
    error: _WikiError | None = None


def searxng(fetcher: Fetcher, query: str, language: str) -> Iterator[str]:
    endpoint = _endpoint(fetcher.service, "search")
    remedy = "Name a SearXNG that has json among the search formats in its settings.yml."
    seen: set[str] = set()
    for page in range(1, RESULT_PAGES + 1):
        asked = {"q": query, "format": "json", "language": language_code(language) or "all"}
        reply = fetcher.ask(endpoint.copy_merge_params(asked | {"pageno": str(page)}))
        hits = _decoded(reply, _Hits, _LIMITER if reply.status == 429 else remedy)
        fresh = list(dict.fromkeys(h.url for h in hits.results if h.url and h.url not in seen))
        if page == 1 and not fresh and hits.unresponsive_engines:
            failures = first_few([": ".join(failure) for failure in hits.unresponsive_engines])
            log.warning("A search found nothing, and engines failed (%s).", failures)
        if not fresh:  # there is no count of pages, and some engines repeat their last
            return
        seen.update(fresh)
        yield from fresh


def mediawiki(fetcher: Fetcher, query: str, language: str) -> Iterator[str]:
    """A wiki has one language, so `language` plays no part."""
    endpoint = _endpoint(fetcher.service, "api.php").copy_merge_params(
        {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
        | {"generator": "search", "gsrsearch": query, "gsrwhat": "text"}
        | {"gsrlimit": "10", "prop": "info", "inprop": "url"}
    )
    remedy = "Name the wiki's api.php, which its page Special:Version shows."
    more: dict[str, str | int] = {}
    for _ in range(RESULT_PAGES):
        reply = fetcher.ask(endpoint.copy_merge_params(more), _wiki_is_busy)
        refused = reply.status in (403, 429)
        answer = _decoded(reply, _WikiAnswer, f"{_LATER} {_CONTACT}" if refused else remedy)
        if _wiki_is_busy(reply):
            why = answer.error.info[:200] if answer.error else "it lags"
            raise WhosehandError(f"{describe(str(endpoint))} is busy ({why}). {_LATER}")
        if answer.error:
            raise WhosehandError(f"{describe(str(endpoint))} refused: {answer.error.info[:200]}")
        yield from (page.fullurl for page in sorted(answer.query.pages, key=lambda p: p.index))
        if not (more := answer.more):
            return


SERVICES: dict[str, Search] = {"searxng": searxng, "mediawiki": mediawiki}


def _endpoint(service: httpx.URL, name: str) -> httpx.URL:
    folder = service.path.rstrip("/").removesuffix(f"/{name}")
    return service.copy_with(path=f"{folder}/{name}")


def _wiki_is_busy(reply: Reply) -> bool:
    with suppress(*_UNREADABLE):
        error = msgspec.json.decode(reply.content, type=_WikiAnswer).error
        if error and error.code.startswith(_PASSING_ERRORS):
            return True
    return is_busy(reply) or "x-database-lag" in reply.headers


def _decoded(reply: Reply, shape: type[Answer], remedy: str) -> Answer:
    address = describe(str(reply.url))
    if is_busy(reply):
        advice = remedy if reply.status == 429 else _LATER
        raise WhosehandError(f"{address} is busy (HTTP {reply.status}). {advice}")
    if reply.status != 200:
        raise WhosehandError(f"{address} answered with HTTP {reply.status}. {remedy}")
    try:
        return msgspec.json.decode(reply.content, type=shape)
    except _UNREADABLE:
        raise WhosehandError(f"{address} did not answer with search results. {remedy}") from None
