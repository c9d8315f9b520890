"""Storing, erasing and measuring in the library, on each engine."""

import re
import shutil
import time
from pathlib import Path

import pytest
from browsing import bring, check_layout, download, follow, in_sight, open_job, press
from playwright.sync_api import expect
from served import Served, texts_in
from support import EXAMPLES, prose, write_pan

import whosehand
from whosehand.store.engines import Access

LETTER, KNOWN = texts_in(EXAMPLES / "case/letter.txt"), texts_in(EXAMPLES / "case/known")
SECRET = [{"name": f"secret{n}.txt", "text": prose(n, 0)} for n in range(3)]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    is_file = request.param == "sqlite"
    place = folder / "test.db" if is_file else request.getfixturevalue("postgres").new_database()
    with Served(folder, "--db", place) as one:
        one.database = place
        yield one


@pytest.fixture
def terminal(server):
    """The same database, as another process has it. Each test leaves it empty."""
    with whosehand.open(server.database) as workspace:
        workspace.upgrade()
        yield workspace
        lists = {"run": workspace.runs(), "case": workspace.cases(), "corpus": workspace.corpora()}
        for kind, stored in lists.items():
            if stored:
                workspace.remove(kind, *(each.name for each in stored))


def store(terminal, name, numbers=range(4)):
    terminal.ingest_pan(write_pan(Path(name), numbers), name)


def test_an_erasure_names_all_that_goes_and_can_be_clicked_twice(page, terminal):
    store(terminal, "a")
    store(terminal, "b", range(4, 8))
    terminal.run("a", "gi", {"rounds": 2}, impostors="b", name="against b")
    terminal.run("b", "vebav", name="on b")
    follow(page, "Library")
    follow(page, "Erase: b")
    expect(page.locator("form li")).to_have_text(["The run on b"])
    check_layout(page)
    stale = page.url
    page.get_by_label("Erase its runs too").check()
    page.get_by_role("button", name="Erase").evaluate("e => { e.click(); e.click(); }")
    expect(page.locator("h1")).to_have_text("Erased")
    expect(page.locator("main")).to_contain_text("The run against b")
    assert "Erase th" not in page.locator("main").inner_text()
    assert [run.name for run in terminal.runs()] == ["against b"]
    page.goto(stale)
    expect(page.locator("main")).to_contain_text("may be erased already")


def test_a_repeated_erasure_is_no_failure(server, terminal):
    store(terminal, "a")
    asked = {"kind": "corpus", "name": "a", "expected": ["corpus a"]}
    assert [server.result("remove", **asked)["removed"] for _ in "12"] == [["corpus a"], []]


def test_a_waiting_erasure_is_cancelled(server, terminal):
    store(terminal, "a")
    with terminal.context.database.writing(Access.INGEST):
        job = server.job("remove", wait=0.5, kind="corpus", name="a")
        assert server.call("POST", f"/jobs/{job['id']}/cancel?wait=20")["status"] == "cancelled"
    assert len(terminal.corpora()) == 1


def test_a_name_in_use_asks_first(page, terminal):
    store(terminal, "letters")
    follow(page, "Library")
    press(page, "Store a PAN corpus")
    bring(page, "source", shutil.make_archive("more", "zip", write_pan(Path("x"), range(4, 6))))
    page.get_by_label("Name").fill("letters")
    press(page, "Store the corpus")
    expect(page.locator("main")).to_contain_text("already has a corpus named letters")
    assert terminal.corpora()[0].problems == 4
    check_layout(page)
    press(page, "Add to letters")
    expect(page.locator("h1")).to_have_text("letters is in the library")
    assert terminal.corpora()[0].problems == 6


def test_what_the_terminal_erases_is_gone_from_every_job(server, terminal):
    def shown():
        pages = ["/", *(f"{api}/jobs/{job['id']}" for job in jobs for api in ("", "/api"))]
        pages += [f"/api/jobs/{jobs[0]['id']}/texts/known?wait=60"]
        pages += [f"/api/jobs/{job['id']}/answer.html" for job in jobs]
        return ["secret" in server.client.get(each).text for each in pages]

    server.result("ingest_texts", name="theirs", texts=SECRET)
    jobs = [
        server.job("verify", known={"corpus": "theirs"}),
        server.job("explore", texts={"corpus": "theirs"}),
        server.job("verify", questioned=SECRET[:1], known=KNOWN, title="A secret"),
    ]
    assert sum(shown()) > 5
    name = jobs[2]["result"]["case"]
    jobs.append(server.call("POST", "/change", json={"name": name}))
    terminal.remove("corpus", "theirs")
    terminal.remove("case", name)
    terminal.ingest_texts(EXAMPLES / "case/known", "theirs")
    assert not any(shown())


def test_an_open_report_follows_the_terminal(page, server, terminal):
    job = server.job("verify", questioned=LETTER, known=KNOWN, title="Before")
    open_job(page, job)
    terminal.edit_case(job["result"]["case"], title="After")
    expect(page.locator(".report .title")).to_have_text("After")
    terminal.remove("case", job["result"]["case"])
    expect(page.locator("main")).to_contain_text("no longer here")


def test_a_run_stops_when_its_corpus_is_erased(server, terminal):
    store(terminal, "a", range(24))
    job = server.job("run", wait=0.3, corpus="a", method="gi", settings={"rounds": 3000})
    server.result("remove", kind="corpus", name="a")
    ended = server.call("GET", f"/jobs/{job['id']}?wait=100")
    assert ended["status"] != "done" and "constraint" not in str(ended["error"])
    assert "has been erased" in server.client.get(f"/jobs/{job['id']}").text


def test_cases_are_listed_by_their_finding_and_a_redraw_keeps_ticks(page, server, terminal):
    case = server.result("verify", questioned=LETTER, known=KNOWN)
    store(terminal, "a")
    terminal.run("a", "vebav", name="one")
    follow(page, "Library")
    row = page.locator(".shelf tr", has_text=case["case"])
    for words in ("letter.txt", case["conclusion"], time.strftime("%Y-%m-")):
        expect(row).to_contain_text(words)
    press(page, "Measure and compare")
    expect(page.locator("#measuring .fault")).to_contain_text("No run is chosen")
    page.get_by_label("one", exact=True).check()
    terminal.run("a", "delta", name="two")
    expect(page.get_by_label("two", exact=True)).not_to_be_checked()
    expect(page.get_by_label("one", exact=True)).to_be_checked()
    expect(page.locator("#measuring .fault")).to_contain_text("No run is chosen")
    check_layout(page)
    follow(page, "Erase: letter.txt")
    expect(page.locator("main li").first).to_contain_text(case["conclusion"])


def test_a_run_has_its_own_words_its_page_and_its_plots(page, server, terminal):
    store(terminal, "a", range(8))
    words = " ".join(sorted(set(re.findall(r"\b[a-z]{1,4}\b", prose(0, 0)))))
    follow(page, "Library")
    press(page, "Run a verifier")
    page.locator("[name=method][value=lambdag]").check()
    page.get_by_label("function_words").fill(words)
    page.get_by_label("Seed").fill("77")
    page.get_by_label("Name of the run").fill("a run with a rather long name")
    page.get_by_role("button", name="Run", exact=True).click()
    follow(page, "a run with")
    for shown in ("77", "own texts", ", ".join(words.split())):
        expect(page.locator("main")).to_contain_text(shown)
    check_layout(page)
    other = terminal.run("a", "vebav").run
    open_job(page, server.job("evaluate", runs=[terminal.runs()[0].name, other], intervals=True))
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        for measure in ("final", "Cllr"):
            assert in_sight(page.get_by_role("button", name=measure, exact=True))
    page.locator(".plots section:not(:first-child)").evaluate_all(
        "all => all.forEach(e => e.remove())"
    )
    assert "<svg" in download(page, "SVG")
    assert download(page, "PNG", Path.read_bytes).startswith(b"\x89PNG")


def test_answers_from_outside_are_stored_and_set_against_corpora(page, terminal):
    store(terminal, "a")
    Path("answers.txt").write_text("P000 0.9\nP001 0.2\nP002 0.6\nP003 0.7\n")
    follow(page, "Library")
    press(page, "Store answers")
    bring(page, "answers", "answers.txt")
    page.get_by_label("Name").fill("theirs")
    press(page, "Store the answers")
    follow(page, "Go to the library")
    page.get_by_label("theirs", exact=True).check()
    page.get_by_label("Methods against corpora").select_option("By AUC")
    press(page, "Measure and compare")
    expect(page.locator(".wide tbody tr")).to_contain_text(
        re.compile(r"theirs \(outside\)[^$]*0\.750")
    )
