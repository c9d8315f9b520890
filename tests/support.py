"""Helpers that tests import."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from whosehand.verifiers.contract.samples import prose

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
SHARED_CORPORA = ROOT.parent / "shared" / "corpora"


def need(condition, why):
    """Skip without something that can be installed; in CI its absence is a failure."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def write_pan(folder, numbers=range(24), *, truth=True, genre="essays", words=250):
    """A PAN 2014 dataset. Even problems are by one author; each has one to three known texts."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "contents.json").write_text(json.dumps({"language": "english", "genre": genre}))
    for number in numbers:
        problem = folder / f"P{number:03}"
        problem.mkdir(exist_ok=True)
        questioned_author = number if number % 2 == 0 else f"other {number}"
        (problem / "unknown.txt").write_text(prose(questioned_author, "unknown", words))
        for known in range(1 + number % 3):
            (problem / f"known{known + 1:02}.txt").write_text(prose(number, known, words))
    if truth:
        lines = [f"P{number:03} {'NY'[number % 2 == 0]}\n" for number in numbers]
        (folder / "truth.txt").write_text("".join(lines))
    return folder


def write_texts(folder, authors=range(100, 130), each=1, words=250):
    """One subfolder for each author."""
    for author in authors:
        (folder / f"writer-{author}").mkdir(parents=True, exist_ok=True)
        for text in range(each):
            (folder / f"writer-{author}" / f"{text}.txt").write_text(prose(author, text, words))
    return folder


def typeset(latex, folder):
    """Compile tables in a bare article. Gives the PDF's text, and how far a line overran, in pt."""
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex is not installed")
    document = f"\\documentclass{{article}}\\begin{{document}}\n{latex}\n\\end{{document}}\n"
    (folder / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    overruns = map(float, re.findall(r"Overfull \\hbox \(([\d.]+)pt", done.stdout))
    text = subprocess.check_output(["pdftotext", "-layout", folder / "paper.pdf", "-"], text=True)
    return text, max(overruns, default=0)
