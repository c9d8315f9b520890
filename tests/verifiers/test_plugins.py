"""Other people's verifiers: installed, or defined in a script or a notebook, and then edited."""

import importlib
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT

import whosehand
from whosehand import WhosehandError
from whosehand.verifiers import Scorer, Scores, Verifier, code
from whosehand.verifiers.code import code_fingerprint
from whosehand.verifiers.gi import GeneralImpostors

PAGE = (ROOT / "docs/plugins.md").read_text()
PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "commas"
version = "1.0"

[project.entry-points."whosehand.verifiers"]
commas = "commas:Commas"
broken = "commas.broken:Broken"
"""


def shown(language, number=0):
    """A block of code from the manual."""
    return PAGE.split(f"```{language}\n")[1 + number].partition("```")[0]


def flipped(source):
    assert "-abs(" in source
    return source.replace("-abs(", "+abs(")


def raw(workspace, summary):
    return [result.raw for result in workspace.results(summary.run)]


def negated(scores):
    assert any(scores)
    return [-score for score in scores]


@pytest.fixture
def letters():
    with whosehand.open("letters.db") as workspace:
        workspace.ingest_pan(EXAMPLES / "pan", "letters")
        yield workspace


def test_an_installed_package_runs_and_its_edits_give_fresh_scores(letters):
    Path("project/commas").mkdir(parents=True)
    Path("project/pyproject.toml").write_text(PROJECT)
    Path("project/commas/__init__.py").write_text(shown("python"))
    Path("project/commas/broken.py").write_text("raise SystemExit('no licence')")
    install = "install --no-deps --no-index --no-build-isolation --target site ./project"
    subprocess.run([sys.executable, "-m", "pip", *install.split()], check=True, capture_output=True)

    def command(line, status=0):
        arguments = [sys.executable, "-m", "whosehand", "--db", "letters.db", *line.split()]
        environment = os.environ | {"PYTHONPATH": "site"}
        done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def run(options=""):
        summary = json.loads(command(f"run letters --method commas --format json {options}").stdout)
        return summary["scored"], [result.raw for result in letters.results(summary["run"])]

    scored, first = run("--jobs 2 --name first")
    assert (scored, run("--name again")) == (20, (0, first))
    Path("site/commas/__init__.py").write_text(flipped(shown("python")) + "\n")
    assert run("--name second") == (20, negated(first))
    assert letters.compare("first", "second")
    assert "cannot be loaded" in command("run letters --method broken", 1).stderr
    listed = command("methods")
    assert "commas: " in listed.stdout and "gi: " in listed.stdout and "no licence" in listed.stderr


def notebook(source):
    """Runs a cell. What it defines has no file, and no worker can import it."""
    cell = {"__name__": "__main__"}
    exec(source, cell)
    return cell


def test_a_notebooks_verifier_works_in_every_call(letters):
    cell = notebook(shown("python"))
    exec(shown("python", 1).replace('"examples/pan"', repr(str(EXAMPLES / "pan"))), cell)
    exec(shown("python", 2), cell)
    in_workers = letters.run("letters", cell["Commas"](mark="'"), jobs=2)
    with whosehand.open(":memory:") as other:
        other.ingest_pan(EXAMPLES / "pan", "letters")
        here = other.run("letters", cell["Commas"](), {"mark": "'"})
        assert raw(other, here) == raw(letters, in_workers)


def test_a_notebooks_verifier_has_no_file_and_is_always_scored_afresh(letters):
    cell = notebook(shown("python"))
    verifier = cell["Commas"]()
    first = letters.run("letters", verifier)
    assert (first.scored, letters.run("letters", verifier).scored) == (20, 20)
    exec("def rate(text, mark, plain=rate): return 2 * plain(text, mark)", cell)
    doubled = letters.run("letters", verifier)
    assert raw(letters, doubled) == [2 * score for score in raw(letters, first)]


@pytest.fixture
def restart(monkeypatch):
    """Imports the package `helped` from the folder code/, as a new process would."""
    Path("code/helped").mkdir(parents=True)
    monkeypatch.syspath_prepend(Path("code").absolute())

    def forget():
        for name in ("helped", "helped.sign", "beside"):
            sys.modules.pop(name, None)

    def imported():
        forget()
        importlib.invalidate_caches()
        monkeypatch.setattr(code, "IMPORTED_AT", time.time())
        time.sleep(0.02)  # files are stamped by a coarser clock
        return importlib.import_module("helped")

    yield imported
    forget()


@pytest.mark.parametrize(
    ("path", "matters"),
    [
        ("helped/sign.py", True),
        ("helped/data/weights.txt", True),
        ("beside.py", True),
        ("library-2.0.dist-info/METADATA", True),
        ("helped/__pycache__/sign.pyc", False),
        ("notes.txt", False),
    ],
)
def test_the_fingerprint_covers_the_files_and_the_libraries(restart, path, matters):
    Path("code/helped/__init__.py").write_text(shown("python"))
    before = code_fingerprint(restart().Commas)
    Path("code", path).parent.mkdir(exist_ok=True)
    Path("code", path).write_text("1")
    after = code_fingerprint(restart().Commas)
    assert (after != before, code_fingerprint(restart().Commas)) == (matters, after)


def test_scores_of_old_code_are_not_kept_for_the_new_code_on_disk(restart):
    Path("code/helped/__init__.py").write_text(shown("python"))
    old = restart().Commas
    Path("code/helped/__init__.py").write_text(flipped(shown("python")))
    assert code_fingerprint(old) != code_fingerprint(restart().Commas)


def test_a_class_that_a_function_makes_is_never_reused(restart):
    maker = "def make(n):\n    class Made(Commas):\n        weight = n\n    return Made"
    Path("code/helped/__init__.py").write_text(shown("python") + maker)
    make = restart().make
    assert code_fingerprint(make(1)) != code_fingerprint(make(2))


@pytest.mark.parametrize(
    ("helper", "use"),
    [
        ("helped/sign.py", "from helped import sign\nSIGN = lambda: sign.sign()"),
        ("helped/sign.py", "def SIGN():\n    from . import sign\n    return sign.sign()"),
        ("beside.py", "def SIGN():\n    from beside import sign\n    return sign()"),
    ],
)
def test_a_helper_that_is_edited_and_only_later_reloaded(letters, restart, helper, use):
    """In between, the old code runs while the new code lies on disk."""
    source = shown("python").replace("-abs(", "SIGN() * abs(")
    Path("code/helped/__init__.py").write_text(source + use)
    Path("code", helper).write_text("def sign(): return -1")
    verifier = restart().Commas()
    first = raw(letters, letters.run("letters", verifier))
    assert letters.run("letters", verifier).scored == 0
    Path("code", helper).write_text("def sign(): return 1")
    assert raw(letters, letters.run("letters", verifier)) == first
    importlib.reload(sys.modules[helper.removesuffix(".py").replace("/", ".")])
    assert raw(letters, letters.run("letters", verifier)) == negated(first)


def test_scores_out_of_range_and_infinite_ones_are_stored_safely(letters):
    cell = notebook(shown("python"))
    cell["Commas"].untrained = lambda self: whosehand.verifiers.Calibration()
    cell["rate"] = lambda text, mark: float("inf") if len(text) % 3 == 0 else len(text)
    results = letters.results(letters.run("letters", cell["Commas"]()).run)
    assert {(result.raw is None, result.score) for result in results} == {(True, 0.5), (False, 0)}


class Renamed(GeneralImpostors):
    pass


class Listed(Verifier):
    name = "listed"
    words: list[str] = []  # noqa: RUF012


class Locked(Verifier):
    name = "locked"
    uses_pool = False

    def fit(self, pool, library, seed):
        scorer = Scorer()
        scorer.lock, scorer.score = threading.Lock(), lambda batch: Scores.plain(batch.questioned)
        return scorer


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (Listed, "add \\(\\) to a class"),
        (Renamed(), "needs a name of its own"),
        (Listed(), "a number, a string or a tuple"),
        (Locked(), "cannot be sent to a worker"),
    ],
)
def test_an_authors_mistakes_are_named(letters, method, message):
    with pytest.raises(WhosehandError, match=message):
        letters.run("letters", method, jobs=2)
