"""Jobs through the JSON routes: what they leave behind, and how they share the machine."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest
from processes import wait_for
from served import Served, texts_in
from support import EXAMPLES, need, prose, write_texts
from traces import MARKER, traces

import whosehand
from whosehand import WhosehandError
from whosehand.readers import limits
from whosehand.web import jobs
from whosehand.web.kinds import KINDS
from whosehand.web.questions import QUESTIONS, Explore
from whosehand.web.spool import Spool
from whosehand.web.tasks import FAULT, Task

LETTER, KNOWN = texts_in(EXAMPLES / "case/letter.txt"), texts_in(EXAMPLES / "case/known")


async def chunks(*parts):
    for part in parts:
        yield part


def test_an_erased_case_leaves_no_marker_anywhere(database, tmp_path):
    need(sys.platform == "linux", "a process's open files are found through /proc")
    with Served(tmp_path / "server", "--db", database) as server:
        job = server.job("verify", known=[each | {"author": "secretwriter A"} for each in KNOWN])
        page = server.client.get(f"/jobs/{job['id']}").text
        assert ("administrators can read it" in page) == ("://" in database)
        server.upload(job, "questioned", "secretname.txt", LETTER[0]["text"] + " secretword")
        server.upload(job, "reference", "secretbad.pdf", "secretbytes")
        start = "POST", f"/jobs/{job['id']}/start?wait=100"
        assert "secretbad.pdf" in server.call(*start, json={"title": "secrettitle"})["error"]
        assert b"secretword" in server.on_disk()
        server.call("PATCH", f"/jobs/{job['id']}/texts/reference", json={"drop": ["secretbad.pdf"]})
        name = server.call(*start)["result"]["case"]
        assert traces(database) == {"secretwriter", "secretname", "secretword", "secrettitle"}
        assert server.on_disk() == b""
        assert server.call("GET", "/library")["cases"][0]["title"] == "secrettitle"

        opened = server.job("case", name=name)
        assert server.result("remove", kind="case", name=name)["erased"] == 4
        for each in (job, opened):
            server.call("GET", f"/jobs/{each['id']}", 404)
        pages = server.client.get("/").text + server.client.get("/library").text
        assert not traces(database) and not server.on_disk()
        assert not MARKER.search(pages + server.log.read_text())


def test_a_server_that_only_the_environment_names_is_given_no_case(postgres, tmp_path):
    url = postgres.new_database()
    with Served(tmp_path / "server", WHOSEHAND_DB=url) as server:
        server.result("ingest_texts", name="theirs", texts=KNOWN)
        assert "in <bdi>whosehand.db</bdi>, on this machine" in server.client.get("/").text
        name = server.result("verify", questioned=LETTER, known={"corpus": "theirs"})["case"]
        assert [each["name"] for each in server.call("GET", "/library")["cases"]] == [name]
        with whosehand.open(url) as shared:
            assert not shared.cases()
        assert server.result("remove", kind="case", name=name)["erased"] == 4


def test_uploads_go_when_a_job_is_discarded_or_the_server_is_killed(tmp_path):
    need(sys.platform == "linux", "a process's open files are found through /proc")
    with Served(tmp_path / "server") as server:
        for text in ("secretone", "secrettwo"):
            server.upload(job := server.job("explore"), "texts", "a.txt", text)
        server.call("DELETE", f"/jobs/{job['id']}")
        assert server.on_disk() == b"secretone"
        server.process.kill()
        server.process.wait()
        assert {path.name for path in server.folder.rglob("*")} == {"log", "temporary"}


def test_an_abandoned_job_lets_its_uploads_go(monkeypatch):
    monkeypatch.setattr(jobs, "IDLE_SECONDS", 0.05)

    async def abandon():
        kept = jobs.Jobs(whosehand.Workspace(":memory:"))
        file = await kept.new(Explore()).spool.add("a.txt", chunks(b"some ", b"words"), 0)
        assert file.open().read() == b"some words"
        sweeping = asyncio.create_task(kept.discard_abandoned())
        await asyncio.sleep(0.3)
        sweeping.cancel()
        assert not kept.all() and file.open().read() == b""

    asyncio.run(abandon())


def test_an_upload_of_no_stated_size_stops_at_the_limit_and_spares_the_others(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 10)

    async def upload():
        spool = Spool()
        first = await spool.add("a", chunks(b"1234"), 0)
        with pytest.raises(WhosehandError, match="past the limit of 10 bytes"):
            await spool.add("b", chunks(b"xxxx", b"xxxx"), 0)
        assert spool.read(0, 99) == b"1234"
        last = await spool.add("c", chunks(b"567890"), 6)
        assert (first.open().read(), last.open().read()) == (b"1234", b"567890")
        spool.close()

    asyncio.run(upload())


def test_a_fault_is_logged_without_its_words(capsys):
    text = "secretword"
    task = Task(lambda _: {}[text])
    wait_for(lambda: not task.running)
    log = capsys.readouterr().err
    assert task.error == FAULT and "KeyError" in log and not MARKER.search(log)


def test_pages_answer_while_a_class_is_screened_and_it_can_be_cancelled(served):
    def work(number):
        return [{"name": f"s{s}/{number}.txt", "text": prose(s, number, 500)} for s in range(75)]

    before = served.call("GET", "/library")["cases"]
    job = served.job("screen", wait=0, texts=work(0), known=work(1) + work(2))
    path = f"/jobs/{job['id']}"
    wait_for(lambda: served.call("GET", path)["progress"]["task"] == "Weighing the texts")
    assert "Library" in served.client.get("/library").text
    assert job["id"] in served.client.get("/").text
    assert 0 < served.call("GET", path)["progress"]["done"] < 75
    served.upload(job, "texts", "late.txt", "Too late.", 409)
    assert served.call("POST", f"{path}/cancel?wait=100")["status"] == "cancelled"
    assert served.call("GET", "/library")["cases"] == before
    assert len(served.call("GET", f"{path}/texts/known?wait=100")["result"]["files"]) == 150
    served.call("DELETE", path)


def test_pages_answer_while_another_process_writes(served, cli):
    database = served.folder / "test.db"
    texts = write_texts(Path("texts"), range(3))
    assert cli("--db", database, "ingest", "texts", texts, "--name", "typed").status == 0
    assert "typed" in served.client.get("/library").text
    with closing(sqlite3.connect(database, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")  # as a long ingest does
        job = served.job("ingest_texts", wait=0, name="waited", texts=KNOWN)
        library = served.client.get("/library").text
        assert "Other work is using the database" in library and "typed" in library
        assert "<progress" in served.client.get(f"/jobs/{job['id']}").text
    assert served.call("GET", f"/jobs/{job['id']}?wait=100")["result"]["added"] == 3
    assert "waited" in cli("--db", database, "list", "corpora").out


def test_the_description_has_every_job_and_no_loose_end(served):
    response = served.client.get("/api/openapi.json")
    described, references = response.json(), response.text.split('"#/components/schemas/')[1:]
    assert {f"/api/{call}" for call in KINDS} <= described["paths"].keys()
    assert {each.partition('"')[0] for each in references} == {*described["components"]["schemas"]}
    assert {"known", "known_by"} <= {*described["components"]["schemas"]["Verify"]["properties"]}
    assert "rounds" in [each["name"] for each in served.call("GET", "/methods")["gi"]]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"{", "truncated"),
        (b'{"titel": "a"}', "titel"),
        (b'{"title": "\xff"}', "UTF-8"),
        (b'{"texts": [{"name": "..", "text": "a"}]}', "needs a name"),
    ],
)
def test_a_bad_request_gets_one_message(served, body, message):
    assert message in served.call("POST", "/explore", 400, content=body)["error"]


def test_each_question_has_an_example_that_is_ready_to_start(served):
    for kind in QUESTIONS:
        job = served.call("POST", f"/{kind.call}?example=true&start=false")
        for role in (role for role in kind.roles if role.required):
            read = served.call("GET", f"/jobs/{job['id']}/texts/{role.name}?wait=100")["result"]
            assert read["files"] and all(each["words"] > 200 for each in read["files"])
        served.call("DELETE", f"/jobs/{job['id']}")


def test_a_form_is_not_taken_for_a_file(served):
    job = served.job("explore")
    path = f"/jobs/{job['id']}/texts/texts?name=a.txt"
    assert "--data-binary" in served.call("POST", path, 415, files={"file": b"Words."})["error"]


def test_a_stalled_upload_blocks_no_other_and_cannot_be_weighed(served):
    def stalling():
        yield LETTER[0]["text"][:500].encode()
        served.upload(job, "known", "a.txt", KNOWN[0]["text"])
        wait_for(lambda: served.call("GET", f"{path}/texts/known")["missing"])
        assert "not finished" in served.call("POST", f"{path}/start", 400)["error"]
        served.upload(job, "known", "b.txt", KNOWN[1]["text"])
        yield LETTER[0]["text"][500:].encode()

    job = served.job("verify", questioned=KNOWN[2:])
    path = f"/jobs/{job['id']}"
    served.upload(job, "known", "slow.txt", stalling())
    read = served.call("GET", f"{path}/texts/known?wait=100")["result"]["files"]
    texts = ["".join(words for _, words in each["shown"][0]["passages"]) for each in read]
    assert texts == [each["text"] for each in (*KNOWN[:2], *LETTER)]


def test_a_wrong_method_is_told_the_right_ones(served):
    response = served.client.put("/api/jobs/1")
    assert (response.status_code, response.headers["allow"]) == (405, "DELETE, GET, HEAD, PATCH")


def test_the_server_ignores_a_setting_for_other_servers(tmp_path):
    with Served(tmp_path / "server", WEB_CONCURRENCY="") as server:
        assert server.client.get("/").status_code == 200


def test_a_search_for_a_change_of_hand_shows_its_windows_and_stops_at_once(served):
    long = [{"text": prose(1, 0, 30_000)}]
    job = served.job("verify", wait=0, questioned=long, known=KNOWN, rolling=True)
    path = f"/jobs/{job['id']}"
    wait_for(lambda: "change of hand" in served.call("GET", path)["progress"]["task"])
    assert served.call("POST", f"{path}/cancel")["status"] == "cancelled"
    served.call("DELETE", path)


def test_work_is_cancelled_or_stored_but_never_both():
    def storing(_):
        reached.wait(30)
        workspace.add_texts([whosehand.Document("Some words.")], "late")

    def stored(_):
        workspace.add_texts([whosehand.Document("Some words.")], "early")
        return reached.wait(30)

    with whosehand.open(":memory:") as workspace:
        reached = Event()
        workspace.upgrade()
        late, early = Task(storing), Task(stored)
        wait_for(workspace.corpora)
        assert (late.cancel(), early.cancel()) == (True, False)
        reached.set()
        for each in (late, early):
            each.thread.join(30)
        assert early.result and [each.name for each in workspace.corpora()] == ["early"]


def test_finished_cases_do_not_pile_up_in_memory(served):
    def megabytes_after(numbers):
        for number in numbers:
            letter, *known = ({"text": prose(number, part)} for part in range(3))
            served.result("verify", questioned=[letter], known=known)
        status = Path(f"/proc/{served.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024

    need(sys.platform == "linux", "a process's memory is found through /proc")
    before = megabytes_after(range(3))
    assert megabytes_after(range(3, 23)) - before < 50


def test_a_photograph_is_sent_through_ocr(served):
    job = served.job("explore")
    served.upload(job, "texts", "letter.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(99))
    read = served.call("GET", f"/jobs/{job['id']}/texts/texts?wait=100")["result"]
    assert "OCR" in read["files"][0]["fault"]
