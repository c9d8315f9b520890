"""How soon `whosehand serve` answers: at its start, for a second case, and while it is busy."""

import subprocess
import tempfile
import time
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import httpx
import protocol
from crowd_draws import writers
from timing import IMPORTS, WHOSEHAND, Row, command, python, row, seconds

CASE = Path(__file__).resolve().parents[1] / "examples/case"


@contextmanager
def served():
    """A client that has fetched the first page."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([WHOSEHAND, "serve", "--no-browser", "--port", "0"], **pipes) as server:
        origin, token = server.stdout.readline().strip().split("/?token=")
        headers = {"Authorization": f"Bearer {token}"}
        try:
            # Plain HTTP has no certificates to check, and loading them would be timed.
            with httpx.Client(
                base_url=origin, headers=headers, timeout=600, verify=False
            ) as client:
                for path in ("/", "/static/report.css", "/static/app.css", "/static/app.js"):
                    client.get(path).raise_for_status()
                yield client
        finally:
            server.terminate()


def answer(client, kind, options, **uploads):
    """From the first upload to the answer's page. An upload is a file or a zip."""
    job = client.post(f"/api/{kind}?start=false", json=options).raise_for_status().json()["id"]
    for role, paths in uploads.items():
        for path in paths:
            named = {"params": {"name": path.name}, "content": path.read_bytes()}
            client.post(f"/api/jobs/{job}/texts/{role}", **named).raise_for_status()
    state = client.post(f"/api/jobs/{job}/start?wait=600").json()
    assert state["status"] == "done", state
    client.get(f"/jobs/{job}").raise_for_status()


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        start = min(_start() for _ in range(5))
        with served() as client:
            rows = [*_second_case(client), *_while_busy(client, corpora)]
        return [row("`serve`, up to its first page", start, "the unit", python(IMPORTS)), *rows]


def _start():
    started = time.perf_counter()
    with served():
        return time.perf_counter() - started


def _second_case(client):
    letter, candidates = CASE / "letter.txt", sorted((CASE / "others").iterdir())[:3]

    def case(known):
        answer(client, "verify", {}, questioned=[letter], known=list(known.iterdir()))

    case(CASE / "known")
    ours = median(seconds(partial(case, each)) for each in candidates)
    typed = median(command("typed.db", "verify", letter, each) for each in candidates)
    yield row("A second case through the server, with its report", ours, "`verify` alone", typed)


def _while_busy(client, corpora):
    def longest(is_busy):
        waits = []
        while is_busy():
            waits += [seconds(partial(client.get, path)) for path in ("/", "/library")]
            time.sleep(0.2)
        return max(waits)

    authors = protocol.read(corpora, "english-blogs")
    students = writers(authors, authors, 30, Random(0))
    work = {
        "texts": [{"text": new, "author": name} for name, (new, _) in students.items()],
        "known": [{"text": t, "author": name} for name, (_, own) in students.items() for t in own],
    }
    job = f"/api/jobs/{client.post('/api/screen', json=work).json()['id']}"
    wait = longest(lambda: client.get(job).json()["progress"])
    assert client.get(job).json()["status"] == "done"
    yield row("The slowest page while a class is screened", wait, "the unit", python(IMPORTS))
    ingest = WHOSEHAND, "ingest", "pan", corpora / "pan14-train", "--name", "pan"
    with subprocess.Popen(ingest, stdout=subprocess.DEVNULL) as typed:
        wait = longest(lambda: typed.poll() is None)
    assert typed.returncode == 0
    yield row("The slowest page while a command ingests", wait, "the unit", python(IMPORTS))
