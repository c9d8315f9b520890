import itertools
import json
import time
from email.utils import formatdate

import pytest
from site_server import Reply

from whosehand.errors import UsageError, WhosehandError
from whosehand.readers import limits
from whosehand.readers.web.fetcher import Disallowed, Fetcher
from whosehand.readers.web.pages import main_text
from whosehand.readers.web.queries import make_queries
from whosehand.readers.web.search import mediawiki, searxng


@pytest.fixture
def fetcher(site):
    site.routes["/a"] = site.routes["/b"] = Reply("page")
    return Fetcher(site.address, 0)


@pytest.fixture
def pauses(monkeypatch):
    """The pauses that were asked for, in whole seconds. None is made."""
    asked = []
    monkeypatch.setattr(time, "sleep", lambda s: asked.append(round(s)) if s >= 0.5 else None)
    return asked


def test_a_service_needs_an_address():
    with pytest.raises(UsageError, match="Start it with https"):
        Fetcher("wiki.example", 0)


def test_robots_txt_is_read_once_and_holds_after_a_redirect(site, fetcher):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: whosehand\nDisallow: /b*"
    site.routes["/robots.txt"] = Reply(rules)
    site.routes["/moved"] = Reply(status=301, headers={"Location": "b"})
    assert fetcher.page(f"{site.address}/a").content == b"page"
    for path in ("b", "moved"):
        with pytest.raises(Disallowed):
            fetcher.page(f"{site.address}/{path}")
    assert site.paths == ["/robots.txt", "/a", "/moved"]
    assert site.visits[1].headers["User-Agent"].startswith("whosehand/")


def test_a_failing_robots_txt_allows_nothing(site, fetcher):
    site.routes["/robots.txt"] = Reply(status=500)
    with pytest.raises(Disallowed):
        fetcher.page(f"{site.address}/a")


@pytest.mark.parametrize(
    ("rule", "expected"), [("", 20), ("Crawl-delay: 50", 50), ("Request-rate: 2/1m", 30)]
)
def test_requests_are_spaced(site, fetcher, pauses, rule, expected):
    site.routes["/robots.txt"] = Reply(f"User-agent: *\n{rule}\nAllow: /")
    fetcher.delay = 20
    fetcher.page(f"{site.address}/a")
    fetcher.page(f"{site.address}/b")
    assert pauses == pytest.approx([expected] * 2, abs=2)


@pytest.mark.parametrize("form", [str, lambda wait: formatdate(time.time() + wait, usegmt=True)])
def test_retry_after(site, fetcher, pauses, form):
    site.routes["/a"] = [Reply(status=429, headers={"Retry-After": form(60)}), Reply("late")]
    assert fetcher.page(f"{site.address}/a").content == b"late"
    assert pauses == pytest.approx([60], abs=3)


def test_a_host_that_wants_a_long_pause_is_left_alone(site, fetcher):
    site.routes["/a"] = Reply(status=503, headers={"Retry-After": 3600})
    for path in "ab":
        with pytest.raises(WhosehandError, match="asks for a pause"):
            fetcher.page(f"{site.address}/{path}")
    assert site.paths == ["/robots.txt", "/a"]


def drip():
    while True:
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize(
    ("reply", "message", "visits"),
    [
        (Reply(status=503, headers={"Retry-After": "soon"}), "HTTP 503", 3),
        (Reply(status=302, headers={"Location": "/a"}), "too many redirects", 6),
        (Reply(itertools.repeat(b"x" * 100_000)), "past the limit", 1),
        (Reply(drip()), "took over", 1),
    ],
)
def test_every_page_ends(site, fetcher, monkeypatch, reply, message, visits):
    if message == "took over":
        monkeypatch.setattr(limits, "PAGE_SECONDS", 0.5)
    site.routes["/a"] = reply
    with pytest.raises(WhosehandError, match=message):
        fetcher.page(f"{site.address}/a")
    assert site.paths.count("/a") == visits


def test_main_text(site, fetcher):
    prose = "The council met on Monday, and after a long debate it voted for the new bridge. " * 8
    page = (
        "<html><body><nav><a href='/'>Home</a></nav><article><h1>Bridge</h1>"
        f"<p>{prose}<sup><a href='#1'>[1]</a></sup></p></article>"
        "<footer>Legal</footer></body></html>"
    )
    site.routes["/a"] = Reply(page, headers={"Content-Type": "text/html; charset=utf-8"})
    site.routes["/b"] = Reply(page, headers={"Content-Type": "image/png"})
    assert main_text(fetcher.page(f"{site.address}/a")) == prose.strip()
    assert main_text(fetcher.page(f"{site.address}/b")) == ""


def test_searxng_pages_until_nothing_is_new(site, fetcher):
    def results(visit):
        urls = {"1": ["u1", None, "u2"], "2": ["u2", "u3"]}.get(visit.query["pageno"], ["u3"])
        return Reply(json.dumps({"results": [{"url": url} for url in urls], "answers": []}))

    site.routes["/search"] = results
    assert list(searxng(fetcher, "één twee", "dutch")) == ["u1", "u2", "u3"]
    asked = {"q": "één twee", "format": "json", "language": "nl", "pageno": "3"}
    assert (len(site.visits), site.visits[-1].query) == (3, asked)


def test_failed_engines_are_named(site, fetcher, caplog):
    site.routes["/search"] = Reply('{"results": [], "unresponsive_engines": [["x", "CAPTCHA"]]}')
    assert list(searxng(fetcher, "word", "english")) == []
    assert "x: CAPTCHA" in caplog.text


@pytest.mark.parametrize(
    ("search", "reply", "message"),
    [
        (searxng, Reply(status=403), "HTTP 403. .* json among the search formats"),
        (searxng, Reply('{"results": 3}'), "did not answer with search results"),
        (searxng, Reply(status=429), "is busy .* limiter"),
        (searxng, Reply(status=503), "is busy .* later"),
        (mediawiki, Reply(status=403), "HTTP 403.* `contact`"),
        (mediawiki, Reply("<html>"), "Name the wiki's api.php"),
        (mediawiki, Reply('{"error": {"code": "x", "info": "Log in."}}'), "refused: Log in."),
        (mediawiki, Reply("{}", headers={"X-Database-Lag": 9}), "is busy"),
    ],
)
def test_a_service_that_fails(site, fetcher, search, reply, message):
    site.routes["/search"] = site.routes["/api.php"] = reply
    with pytest.raises(WhosehandError, match=message):
        list(search(fetcher, "word", "english"))


@pytest.mark.parametrize(
    "code", ["cirrussearch-too-busy-error", "ratelimited", "internal_api_error_DBQueryTimeoutError"]
)
def test_a_passing_error_of_a_wiki_is_tried_again(site, fetcher, code):
    busy = Reply(json.dumps({"error": {"code": code, "info": "Too busy."}}))
    found = Reply(json.dumps({"query": {"pages": [{"index": 1, "fullurl": "address"}]}}))
    site.routes["/api.php"] = [busy, busy, found, busy, busy, busy]
    assert list(mediawiki(fetcher, "word", "english")) == ["address"]
    with pytest.raises(WhosehandError, match=r"is busy \(Too busy"):
        list(mediawiki(fetcher, "word", "english"))
    assert len(site.visits) == 6


@pytest.mark.parametrize("kind", ["text/plain", "text/html"])
def test_a_page_is_read_in_the_charset_that_its_server_names(site, fetcher, kind):
    """Nothing but the header tells this Polish letter from the ³ of Windows-1252."""
    text = "The harbour dues came to forty zł for each vessel, and the captain paid them all."
    page = text if kind == "text/plain" else f"<html><body><article><p>{text}</p></article></html>"
    headers = {"Content-Type": f'{kind}; Charset="ISO-8859-2"'}
    site.routes["/a"] = Reply(page.encode("iso-8859-2"), headers=headers)
    assert main_text(fetcher.page(f"{site.address}/a")).strip() == text.strip()


def test_queries_hold_common_words_of_one_text_each():
    texts = ["Anna paid 4000 pounds when those letters came from Leeds", "deze brief kwam gisteren"]
    first, second = make_queries(texts, 2, 3, seed=0)
    assert len(set(first.split())) == 3
    assert set(first.split()) < {"paid", "pounds", "when", "those", "letters", "came", "from"}
    assert set(second.split()) < set(texts[1].split())
    assert make_queries(texts, 9, 3, seed=0)[:2] == [first, second]
    assert make_queries(texts, 9, 3, seed=1) != make_queries(texts, 9, 3, seed=0)
    assert make_queries(["我们没有想到这封信"], 1, 5, seed=0) == ["我们"]
    assert make_queries(["A B 1"], 5, 5, seed=0) == []
