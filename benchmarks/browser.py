"""How soon `whosehand serve` answers: at its start, for a second case, and while it is busy.

    python benchmarks/browser.py CORPORA

Work is counted in seconds of CPU, which Linux's /proc gives. Waiting is timed by the wall clock.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import httpx
import protocol
from crowd_draws import writers
from timing import IMPORTS, call, seconds

COMMAND = sys.executable, "-m", "whosehand"
CASE = Path(__file__).resolve().parents[1] / "examples/case"


def cpu_of(*command):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    call(*command)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


@contextmanager
def served():
    """A client that has fetched the first page, and the server's CPU so far."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([*COMMAND, "serve", "--no-browser"], **pipes) as server:

        def cpu():
            fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

        origin, token = server.stdout.readline().strip().split("/?token=")
        headers = {"Authorization": f"Bearer {token}"}
        try:
            with httpx.Client(base_url=origin, headers=headers, timeout=600) as client:
                for path in ("/", "/static/report.css", "/static/app.css", "/static/app.js"):
                    client.get(path).raise_for_status()
                yield client, cpu
        finally:
            server.terminate()


def first_page():
    with served() as (_, cpu):
        return cpu()


def case(client, cpu, known):
    before = cpu()
    texts = {
        role: [{"name": path.name, "text": path.read_text()} for path in paths]
        for role, paths in (("questioned", [CASE / "letter.txt"]), ("known", known.iterdir()))
    }
    job = client.post("/api/verify?wait=600", json=texts).json()
    assert "Authorship report" in client.get(f"/jobs/{job['id']}").text
    return cpu() - before


def waits(client, is_busy):
    found = []
    while is_busy():
        found += [seconds(partial(client.get, path)) for path in ("/", "/library")]
        time.sleep(0.2)
    return f"{len(found)} pages, median {median(found):.2f} s, longest {max(found):.2f} s"


def main(corpora):
    authors = protocol.read(corpora, "english-blogs")
    students = writers(authors, authors, 30, Random(0))
    work = {
        "texts": [{"text": new, "author": name} for name, (new, _) in students.items()],
        "known": [{"text": t, "author": name} for name, (_, own) in students.items() for t in own],
    }
    unit = median(cpu_of(sys.executable, "-c", IMPORTS) for _ in range(5))
    print(f"The unit: {unit:.2f} s")
    print(f"The first page: {median(first_page() for _ in range(3)) / unit:.1f} units")
    with served() as (client, cpu):
        case(client, cpu, CASE / "known")
        others = sorted((CASE / "others").iterdir())[:3]
        print(f"A later case: {median(case(client, cpu, k) for k in others) / unit:.1f} units")
        for more in ((), ("--report", "case.html")):
            typed = (cpu_of(*COMMAND, "verify", CASE / "letter.txt", k, *more) for k in others)
            print(f"The command {' '.join(('verify', *more))}: {median(typed) / unit:.1f} units")
        job = f"/api/jobs/{client.post('/api/screen', json=work).json()['id']}"
        print("During a screen:", waits(client, lambda: client.get(job).json()["progress"]))
        assert client.get(job).json()["status"] == "done"
        ingest = *COMMAND, "ingest", "pan", corpora / "pan14-train", "--name", "pan"
        with subprocess.Popen(ingest, stdout=subprocess.DEVNULL) as typed:
            print("During a command's ingest:", waits(client, lambda: typed.poll() is None))
        assert typed.returncode == 0


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as empty:
        os.chdir(empty)
        main(folder)
