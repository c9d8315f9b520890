"""The wheel, installed outside the checkout and run with the network off."""

import json
import re
import subprocess
from importlib.metadata import distributions
from pathlib import Path

from installation import run
from support import EXAMPLES, ROOT

from whosehand import __version__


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


def test_the_wheel_carries_the_credits_and_terms_of_all_its_data(installed):
    _, site, _ = installed
    (wheel,) = distributions(name="whosehand", path=[str(site)])
    assert wheel.metadata.get_all("License-File") == ["LICENSE", "NOTICE.md"]
    notice = wheel.read_text("licenses/NOTICE.md")
    code, lists, fitted = wheel.metadata["License-Expression"].split(" AND ")
    assert (code, lists) == ("MIT", "CC-BY-SA-4.0") and fitted in notice
    assert "MIT License" in wheel.read_text("licenses/LICENSE")
    for credit in (
        "Robyn Speer",
        "licenses/by-sa/4.0",
        "SUBTLEX is freely available",
        "OpenSubtitles",
    ):
        assert credit in notice
    manifest = json.loads((site / "whosehand/calibration/manifest.json").read_text())
    data = {*manifest["files"], *(str(file) for file in wheel.files if file.suffix == ".npz")}
    patterns = re.findall(r"`([\w/*]+\.(?:npz|json))`", notice)
    assert [file for file in data if not any(map(Path(file).match, patterns))] == []
    credited = re.findall(r"[\w-]+", " ".join(re.findall(r"^\| (.*?) \|", notice, re.MULTILINE)))
    assert {Path(corpus).name.partition(".")[0] for corpus in manifest["inputs"]} <= set(credited)


def test_the_citation_names_this_version_and_no_person():
    citation = (ROOT / "CITATION.cff").read_text()
    assert f"\nversion: {__version__}\n" in citation
    assert "family-names" not in citation and "- name: The whosehand project" in citation
