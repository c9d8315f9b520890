"""The wheel, installed outside the checkout and run with the network off."""

import subprocess
from pathlib import Path

from installation import run
from support import EXAMPLES


def test_the_wheel_does_the_main_jobs_with_the_network_off(installed):
    python, site, environment = installed
    assert str(site) in run(python, "-c", "import whosehand; print(whosehand)", env=environment)
    look_up = "import socket; socket.getaddrinfo(None, 0)"
    refused = subprocess.run([python, "-c", look_up], env=environment, capture_output=True)
    assert b"The network is off" in refused.stderr

    def whosehand(*arguments):
        return run(python.with_name("whosehand"), *arguments, env=environment)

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
