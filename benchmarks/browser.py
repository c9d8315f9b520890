"""How soon `whosehand serve` answers: at its start, for a second case, and while it is busy.

Run by itself, it measures the server's memory over many cases, and how soon work can be cancelled:

    python benchmarks/browser.py memory 1000
    python benchmarks/browser.py cancelling CORPORA
"""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median

import httpx
import protocol
from crowd_draws import writers
from timing import IMPORTS, WHOSEHAND, Row, command, python, row, seconds

import whosehand
from whosehand.verifiers.contract.samples import prose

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
                client.process = server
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


def memory(cases):
    """Each case has other texts, and its page is fetched. The figures come from Linux."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder), served() as client:
        for number in range(1, cases + 1):
            letter, *known = ({"text": prose(number, part)} for part in range(3))
            asked = {"questioned": [letter], "known": known}
            job = client.post("/api/verify?wait=600", json=asked).json()
            assert job["status"] == "done", job
            client.get(f"/jobs/{job['id']}").raise_for_status()
            if number % max(cases // 10, 1) == 0:
                status = Path(f"/proc/{client.process.pid}/status").read_text()
                now, peak = (int(re.search(rf"{k}:\s*(\d+)", status)[1]) for k in ("RSS", "HWM"))
                print(f"{number:,} cases: {now // 1024} MB, and at most {peak // 1024}", flush=True)


def long_jobs(corpora):
    """By name: a kind of job, its options, and the texts of its roles."""

    def novels(*names):
        paths = (corpora / "british-fiction" / f"{name}.txt" for name in names)
        return [
            whosehand.Document(p.read_text(), p.name, author=p.name.split("_")[0]) for p in paths
        ]

    def documents(texts):
        return [whosehand.Document(text, author=name) for name, text in texts]

    blogs = protocol.read(corpora, "english-blogs")
    students = writers(blogs, blogs, 60, Random(0))
    new = documents((name, text) for name, (text, _) in students.items())
    earlier = documents((name, text) for name, (_, own) in students.items() for text in own)
    book, known = novels("ABronte_Agnes"), novels("ABronte_Tenant")
    others = novels("Austen_Pride", "Austen_Emma", "CBronte_Professor", "EBronte_Wuthering")
    return {
        "A novel, with a change of hand": ("verify", {"rolling": True}, [book, known]),
        "A post, with a reference": ("verify", {"reference": earlier[9:]}, [new[:1], earlier[:1]]),
        "A novel among four novelists": ("attribute", {"rolling": True}, [book, known + others]),
        "A class of 60": ("screen", {}, [new, earlier]),
        "60 accounts": ("link", {}, [new + earlier]),
        "A collection": ("explore", {}, [new + earlier]),
    }


def cancelling(corpora):
    """Work stops wherever its progress moves, so the longest standstill is the longest wait.

    It is in seconds of CPU time. Each job runs once, and so the first also loads the models.
    """
    from whosehand.web.kinds import KINDS
    from whosehand.web.tasks import Task

    with whosehand.open(":memory:") as workspace:
        for name, (call, options, texts) in long_jobs(corpora).items():
            brought = dict(zip((role.name for role in KINDS[call].roles), texts, strict=False))
            work = partial(KINDS[call]().work, **brought, **options)
            task = Task(lambda progress, work=work: work(workspace.with_progress(progress)))
            moves, seen = [time.process_time()], None
            while task.running:
                time.sleep(0.01)
                if seen != (seen := (task.step, task.steps)):
                    moves.append(time.process_time())
            assert task.result, task.error
            moves.append(time.process_time())
            longest = max(later - first for first, later in pairwise(moves))
            print(
                f"{name}: {moves[-1] - moves[0]:.1f} s, at most {longest:.2f} s still", flush=True
            )


if __name__ == "__main__":
    memory(int(sys.argv[2])) if sys.argv[1] == "memory" else cancelling(Path(sys.argv[2]))
