import json
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from datetime import UTC, datetime

import pytest
import wiki_server
from site_server import Reply, serve
from support import need

import whosehand
from whosehand.errors import UsageError, WhosehandError
from whosehand.readers.records import Document, Problem
from whosehand.readers.texts import read_texts
from whosehand.workspace.impostors.sets import HarvestOptions, members_of

COMMON = "the of and that with which they have been would there their about after because"
TOPICS = {
    "sea": "harbour sailor vessel anchor voyage captain island weather current fishing",
    "law": "court judge verdict lawyer appeal witness statute evidence prison hearing",
}
DUTCH = "de het een niet zijn hebben worden omdat tussen altijd mensen gisteren avond huis"


def prose(seed, topic="sea", words=200, stock=None):
    choices = (stock or f"{COMMON} {TOPICS[topic]}").split()
    return " ".join(random.Random(seed).choices(choices, k=words)) + "."


def document(text, path="text", author=None):
    return Document(text, path, "0" * 64, author)


def add_corpus(workspace):
    texts = [document(prose(f"own {number}")) for number in range(8)]
    problems = [
        Problem(f"P{i}", texts[2 * i], (texts[2 * i + 1],), "english", "sea tales", i < 2)
        for i in range(4)
    ]
    workspace.add_problems(problems, "corpus")


@pytest.fixture
def local(tmp_path):
    """The corpus, in the database that commands use by default."""
    with whosehand.open(tmp_path / "whosehand.db") as workspace:
        add_corpus(workspace)
        yield workspace


@pytest.fixture
def searxng():
    """Gives `links` for any query, three to a page, in the form of SearXNG's JSON."""
    with serve() as site:
        site.links = []

        def search(visit):
            start = 3 * (int(visit.query["pageno"]) - 1)
            results = [{"url": link, "title": "", "content": ""} for link in site.links[start:][:3]]
            answer = {"query": visit.query["q"], "results": results, "unresponsive_engines": []}
            return Reply(json.dumps(answer))

        def publish(path, text):
            page = f"<html><body><nav>Menu</nav><article><p>{text}</p></article></body></html>"
            site.routes[path] = Reply(page, headers={"Content-Type": "text/html"})
            site.links.append(site.address + path)

        site.routes["/search"], site.publish = search, publish
        yield site


def harvest(workspace, site, name="web", **options):
    options = HarvestOptions(**{"delay": 0, "queries": 3} | options)
    address = site.address.replace("//", "//ann:s3cret@")
    return workspace.harvest_impostors("corpus", name, "searxng", address, options)[0]


def test_select_takes_the_nearest_and_no_copies(workspace):
    add_corpus(workspace)
    kinds = {"near": ("sea", 200), "topic": ("law", 200), "length": ("sea", 6000)}
    collection = [
        document(prose(f"{kind} {number}", *shape), kind, f"author {number}")
        for kind, shape in kinds.items()
        for number in range(6)
    ]
    collection += [
        document("Reprinted. " + prose("own 0"), "copy"),
        document(prose("near 0") + " The end.", "near", "author 0"),
        document(prose(0, stock=DUTCH), "dutch"),
    ]
    workspace.add_texts(collection, "all")
    (chosen,) = workspace.select_impostors("corpus", "all", "near", size=6)
    assert (chosen.group, chosen.texts, chosen.added) == ("english-sea-tales", 6, 6)
    texts = workspace.texts("near")
    assert {(text.path, text.group) for text in texts} == {("near", "english-sea-tales")}
    assert len({text.author for text in texts}) == 6
    (everything,) = workspace.select_impostors("corpus", "all", "near", size=99)
    assert (everything.texts, everything.added) == (18, 12)
    assert everything.dropped == {"copy of the corpus": 1, "duplicate": 1}
    assert workspace.select_impostors("corpus", "all", "near", size=2, replace=True)[0].texts == 2


def test_select_finds_news_among_novels_and_essays(local, corpora):
    news = list(read_texts([corpora / "reuters"]))[::5]
    local.add_texts(news[:50], "news")
    others = [
        document(" ".join(text.text.split()[start : start + 500]), "other")
        for text in read_texts([corpora / "federalist/known", corpora / "british-fiction"])
        for start in (0, 500)
    ]
    local.add_texts(others + news[-50:], "mixed")
    local.select_impostors("news", "mixed", "near", size=40)
    assert Counter(text.path == "other" for text in local.texts("near")) == {False: 40}


def test_select_refuses(local):
    local.add_texts([document(prose(0, stock=DUTCH))], "dutch")
    for arguments, message in [
        (("corpus", "dutch", "set"), "no english texts"),
        (("corpus", "corpus", "set"), "only copies"),
        (("corpus", "dutch", "dutch"), "the collection itself"),
        (("corpus", "dutch", "corpus"), "holds problems"),
        (("corpus", "duch", "set"), "Did you mean 'dutch'"),
    ]:
        with pytest.raises(WhosehandError, match=message):
            local.select_impostors(*arguments)


def test_harvest_keeps_only_impostors(workspace, searxng):
    add_corpus(workspace)
    searxng.routes["/robots.txt"] = Reply("User-agent: *\nDisallow: /closed")
    for path, text in {
        "/long": prose(1, words=900),
        "/mirror": "From elsewhere: " + prose(1, words=900),
        "/closed": prose(2),
        "/copy": prose(3, words=400) + " " + prose("own 5"),
        "/dutch": prose(4, stock=DUTCH),
        "/stub": prose(5, words=60),
        "/good": prose(6),
    }.items():
        searxng.publish(path, text)
    searxng.links += [f"{searxng.address}/gone", "not an address"]
    result = harvest(workspace, searxng, words=300)
    reasons = ["duplicate", "robots.txt", "copy of the corpus", "other language", "too short"]
    assert result.dropped == dict.fromkeys(reasons, 1) | {"unreadable": 2}
    good, long = sorted(workspace.texts("web"), key=lambda text: text.path)
    assert (long.path, long.words, long.group) == (searxng.links[0], 300, "english-sea-tales")
    assert workspace.text(good.digest) == prose(6)
    assert (datetime.now(UTC) - datetime.fromisoformat(good.details["retrieved"])).seconds < 600
    assert "s3cret" not in repr(good)
    assert "/closed" not in searxng.paths
    assert searxng.paths.count("/long") == 1


def test_harvest_sends_only_what_a_dry_run_shows(local, searxng):
    (planned,) = local.harvest_queries("corpus", HarvestOptions(queries=3)).values()
    with pytest.raises(WhosehandError, match="no results"):
        harvest(local, searxng)
    beginnings = [" ".join(query.split()[:n]) for query in planned for n in (5, 4, 3, 2, 1)]
    assert [visit.query["q"] for visit in searxng.visits] == beginnings
    assert len(planned) == 3


def test_a_failed_harvest_resumes_to_the_undisturbed_set(local, searxng):
    for number in range(12):
        searxng.publish(f"/{number}", prose(number, words=40 if number == 1 else 200))
    options = {"per_query": 4, "size": 8}
    assert harvest(local, searxng, "whole", **options).texts == 8
    search = searxng.routes["/search"]
    searxng.routes["/search"] = [search] * 4 + [Reply(status=500)]
    with pytest.raises(WhosehandError, match="HTTP 500"):
        harvest(local, searxng, **options)
    first = {text.path for text in local.texts("web")}
    searxng.routes["/search"], searxng.visits[:] = search, []
    assert 0 < harvest(local, searxng, **options).added == 8 - len(first) < 8
    assert [t.digest for t in local.texts("web")] == [t.digest for t in local.texts("whole")]
    assert not first & {searxng.address + path for path in searxng.paths}
    searxng.visits.clear()
    assert (harvest(local, searxng, **options).added, searxng.visits) == (0, [])


def test_harvest_stops_in_time(local, searxng, caplog):
    searxng.publish("/a", prose(1))
    harvest(local, searxng)
    searxng.publish("/b", prose(2))
    assert harvest(local, searxng, minutes=1e-9).added == 0
    assert "Repeat the command" in caplog.text


def test_harvest_checks_its_request_before_it_sends(local, searxng):
    with pytest.raises(WhosehandError, match="holds problems"):
        harvest(local, searxng, "corpus")
    for options in ({"groups": ["dutch"]}, {"size": 0}, {"delay": float("nan")}):
        with pytest.raises(UsageError):
            harvest(local, searxng, **options)
    assert searxng.visits == []


def test_there_is_no_default_service(local, cli):
    status, _, errors = cli("impostors", "harvest", "corpus", "--name", "web")
    assert (status, "There is no default" in errors) == (2, True)
    (planned,) = local.harvest_queries("corpus").values()
    rows = cli("impostors", "harvest", "corpus", "--dry-run", "--format", "json").json
    assert [row["query"] for row in rows] == planned


def test_the_select_command(local, cli):
    local.add_texts([document(prose(0)), document(prose(1)), document(prose("own 1"))], "all")
    status, table, _ = cli("impostors", "select", "corpus", "--from", "all", "--name", "near")
    assert (status, len(local.texts("near"))) == (0, 2)
    assert "1 copy of the corpus" in table


def test_a_killed_harvest_of_a_real_wiki_resumes_and_serves_gi(local, cli, tmp_path):
    need(wiki_server.INSTALLED, "MediaWiki and PHP are not installed")
    articles = {f"Story {number}": prose(number) for number in range(30)}
    articles |= {"Reprint": prose(0), "Our own": prose("own 0")}
    with wiki_server.wiki(tmp_path, articles) as address:
        asked = ["impostors", "harvest", "corpus", "--name", "wiki", "--mediawiki", address]
        asked += ["--queries", "1", "--per-query", "40", "--format", "json", "--delay"]
        program = [sys.executable, "-c", "from whosehand.cli import main; main()"]
        with subprocess.Popen([*program, *asked, "0.1"]) as process:
            while process.poll() is None and len(members_of(local.context, "wiki")) < 3:
                time.sleep(0.05)
            process.kill()
        assert process.returncode == -signal.SIGKILL
        kept = len(local.texts("wiki"))
        (resumed,) = cli(*asked, 0).json
    assert (resumed["texts"], resumed["added"]) == (30, 30 - kept)
    assert resumed["dropped"] == {"duplicate": 1, "copy of the corpus": 1}
    stored = [local.text(text.digest) for text in local.texts("wiki")]
    assert sorted(stored) == sorted(map(prose, range(30)))
    run = cli("run", "corpus", "--method", "gi", "--impostors", "wiki", "--format", "json").json
    assert run["scored"] == 4


def test_every_request_gives_the_contact(local, searxng, cli):
    searxng.publish("/page", prose("page"))
    command = "impostors", "harvest", "corpus", "--name", "web", "--searxng", searxng.address
    options = "--delay", 0, "--size", 1, "--contact"
    assert cli(*command, *options, "lab@example.org\nX: y").status == 2 and not searxng.visits
    assert cli(*command, *options, "lab@example.org").status == 0
    agents = {visit.headers["User-Agent"] for visit in searxng.visits}
    assert agents == {f"whosehand/{whosehand.__version__} (lab@example.org)"}
