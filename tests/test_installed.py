"""The wheel, installed outside the checkout and run with the network off."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import numpy
from support import EXAMPLES, ROOT

# Python runs this at start-up. It exits at once, so that no library can catch the refusal.
NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event.startswith(("socket.connect", "socket.send", "socket.getaddr", "socket.gethostby")):
        os.write(2, f"The network is off: {event}".encode())
        os._exit(1)

sys.addaudithook(refuse)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_does_the_main_jobs_with_the_network_off(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT)
    venv.create("env")
    python, (wheel,) = tmp_path / "env/bin/python", Path("dist").glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    # The libraries are borrowed from this environment; its link to the checkout is not followed.
    (site,) = Path("env").glob("lib/*/site-packages")
    (site / "no_network.py").write_text(NO_NETWORK)
    (site / "libraries.pth").write_text(f"{Path(numpy.__file__).parents[1]}\nimport no_network\n")
    # An empty home holds no model that an earlier run could have downloaded.
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "OPENBLAS_NUM_THREADS": "1"}
    assert str(site) in run(python, "-c", "import whosehand; print(whosehand)", env=environment)
    look_up = "import socket; socket.getaddrinfo(None, 0)"
    refused = subprocess.run([python, "-c", look_up], env=environment, capture_output=True)
    assert b"The network is off" in refused.stderr

    def whosehand(*arguments):
        return run(tmp_path / "env/bin/whosehand", *arguments, env=environment)

    case = EXAMPLES / "case"
    verify = "verify", case / "letter.txt", case / "known"
    assert "The likelihood ratio is" in whosehand(*verify)
    assert "Verdict: same" in whosehand(
        *verify, "--reference", case / "others", "--report", "a.html"
    )
    assert "likelihood ratio" in Path("a.html").read_text().lower()

    assert "30 texts" in whosehand("explore", case / "others", "--report", "corpus.html")
    assert "<svg" in Path("corpus.html").read_text()

    whosehand("ingest", "pan", EXAMPLES / "pan", "--name", "letters")
    whosehand("run", "letters", "--name", "default")
    assert "english-letters" in whosehand("evaluate", "default")
