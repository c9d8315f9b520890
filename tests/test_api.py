"""What a program or a notebook can rely on."""

import ast
import inspect
import os
import pickle
import re
import subprocess
import sys
import typing
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest
import typer
from support import EXAMPLES, prose

import whosehand
from whosehand import Document, Problem, UsageError, Workspace
from whosehand.cli.app import COMMANDS, app
from whosehand.cli.flags import with_flags
from whosehand.workspace.runs.options import CheckedOptions

CALLS = {name: call for name, call in inspect.getmembers(Workspace) if name[0] != "_"}
HOSTILE = '<script>alert("$x$")</script>'


def types_within(hint, found):
    for part in hint if isinstance(hint, list) else typing.get_args(hint):
        types_within(part, found)
    kind = typing.get_origin(hint) or hint
    if isinstance(kind, type) and kind.__module__.startswith("whosehand") and kind not in found:
        found.add(kind)
        fields = typing.get_type_hints(kind)
        types_within([fields[name] for name in fields if name[0] != "_"], found)
    return found


@pytest.mark.parametrize("name", [*CALLS, *(name for name in whosehand.__all__ if name.islower())])
def test_a_call_is_documented_and_its_types_are_exported(name):
    call = CALLS.get(name) or getattr(whosehand, name)
    hints = typing.get_type_hints(call)
    assert call.__doc__ and "return" in hints
    for kind in types_within([hint for key, hint in hints.items() if key != "context"], set()):
        assert getattr(whosehand, kind.__name__, None) is kind, f"export {kind} in __init__.pyi"
        assert not kind.__module__.startswith("whosehand.store")


def test_a_runs_options_are_typed_as_they_are_checked():
    assert typing.get_type_hints(whosehand.RunOptions) == typing.get_type_hints(CheckedOptions)


def test_every_exported_name_loads():
    assert all(getattr(whosehand, name).__name__ == name for name in whosehand.__all__)


@pytest.mark.parametrize(
    ("program", "unneeded"),
    [
        ("from whosehand.cli import main; main(['--help'])", {"numpy", "sqlalchemy", "rich"}),
        ("from whosehand.cli import main; main(['verify', '--help'])", {"numpy", "sqlalchemy"}),
        ("from whosehand import Document", {"numpy", "sqlalchemy"}),
        ("import whosehand; whosehand.Workspace().distances", {"sqlalchemy"}),
        (
            "import whosehand; whosehand.open().run",
            {"scipy", "matplotlib", "httpx", "jinja2", "lxml"},
        ),
    ],
)
def test_heavy_libraries_wait_until_they_are_needed(program, unneeded):
    command = [sys.executable, "-X", "importtime", "-c", program]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = set(re.findall(r"\| +(\w+)", imports))
    assert "whosehand" in loaded and not loaded & unneeded


@pytest.fixture(scope="module")
def study():
    with whosehand.open(":memory:") as workspace:
        workspace.ingest_pan(EXAMPLES / "pan", "pan")
        texts = [
            Document(prose(author, work), author=f"{HOSTILE} {author}", metadata={"year": 1900})
            for author in range(4)
            for work in range(3)
        ]
        workspace.ingest_texts(texts, "texts")
        workspace.run("pan", name="fusion")
        workspace.run("pan", "gi", {"rounds": 10}, name="gi")
        yield workspace


def sweep(workspace):
    return workspace.sweep("pan", "vebav", {"power": [0.6, 1]})


def case(workspace):
    folder = EXAMPLES / "case"
    return workspace.verify(folder / "letter.txt", folder / "known", reference=folder / "others")


TABLES = {
    "kind words": lambda w: w.corpora(),
    "group with_truth": lambda w: w.groups(),
    "author details_year": lambda w: w.texts("texts"),
    "name truth": lambda w: w.problems("pan"),
    "method settings_rounds": lambda w: w.runs(),
    "group pool_size": lambda w: w.run_record("gi"),
    "problem score decision": lambda w: w.results("fusion"),
    "run group auc auc_low clusters": lambda w: w.evaluate("gi", "fusion", intervals=True),
    "difference low high verdict": lambda w: w.compare("gi", "fusion", measures="auc"),
    "check finding items": lambda w: w.audit("pan"),
    "feature count": lambda w: w.features(Document(prose(1, 1))),
    "power macro": sweep,
    "settings_power held_out": lambda w: sweep(w).best,
    "corpus problems": lambda w: w.make_problems(
        "texts", "made", questioned_words=100, known_words=200, known_texts=1
    ),
    "impostors added": lambda w: w.select_impostors("pan", "texts", "chosen"),
    "text other distance": lambda w: w.distances("texts"),
    "text author cluster": lambda w: w.cluster("texts"),
    "text x y": lambda w: w.map("texts"),
    "work predicted": lambda w: w.classify("texts"),
    "table rows": lambda w: w.info().tables,
    "questioned author log10_lr interval_low verdict": case,
}


@pytest.mark.parametrize("columns", TABLES)
def test_a_result_is_flat_in_pandas_and_a_table_in_a_notebook(study, columns):
    result = TABLES[columns](study)
    frame = pd.DataFrame(result)
    assert len(frame) and [name for name in frame if name in columns.split()] == columns.split()
    assert all(map(pd.api.types.is_scalar, frame.to_numpy().ravel()))
    page = lxml.html.fromstring(result._repr_html_())
    assert page.xpath("//th/text()") == list(frame) and len(page.xpath("//tr")) == len(frame) + 1
    assert pd.DataFrame(pickle.loads(pickle.dumps(result))).equals(frame)


def test_rows_keep_their_nested_fields(study):
    row = study.evaluate("gi", intervals=True)[0]
    assert row.measures.auc == row["auc"] and row.intervals["auc"].low == row["auc_low"]
    assert study.runs()[1].settings["rounds"] == 10


def test_users_text_stays_text_in_a_notebook(study):
    page = lxml.html.fromstring(study.texts("texts")._repr_html_())
    assert not page.xpath("//script") and HOSTILE in page.text_content()


def test_a_study_of_texts_in_memory_touches_no_disk():
    frame = pd.DataFrame({"id": range(8), "same": [True, False] * 4})
    problems = [
        Problem(n, Document(prose(n if same else -n, 0)), [Document(prose(n, 1))], "en", truth=same)
        for n, same in frame.to_numpy()
    ]
    with whosehand.open(":memory:") as workspace:
        workspace.add_problems(problems, "typed")
        workspace.run("typed", "gi", name="gi")
        first = workspace.evaluate("gi")[0]
        assert first.group == "english" and first.measures.auc > 0.9
        assert workspace.text(Document("a\r\nb")) == "a\nb"
        workspace.ingest_impostors(Document(prose(0, 0), author=np.int64(7)), "one")
        assert workspace.texts("one")[0].author == "7"
    assert not list(Path().iterdir())


ONE, OTHER = Document(prose(0, 0)), Document(prose(0, 1))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda w: Problem("p", ONE, []), "at least one known"),
        (lambda w: Problem("p", "a text", ["another"]), "questioned Document"),
        (lambda w: Problem("p", ONE, [OTHER], truth="N"), "True, False or None"),
        (lambda w: w.add_problems([Problem("p", ONE, [OTHER])] * 2, "c"), "name of its own"),
        (lambda w: w.add_texts(["a text"], "c"), "Document, not str"),
        (lambda w: w.run("pan", pool_size=0), "^`pool_size` must"),
    ],
)
def test_a_mistake_is_named(study, mistake, message):
    with pytest.raises(UsageError, match=message):
        mistake(study)


def test_the_command_line_names_flags(cli):
    cli("ingest", "pan", EXAMPLES / "pan", "--name", "pan")
    assert "--pool-size must" in cli("run", "pan", "--pool-size", 0).err
    assert "--cross-validate 5" in cli("run", "pan", "--train", "pan").err
    assert "`draft`.txt" in cli("show", "text", "`draft`.txt").err


def messages():
    """Every string below the command line that is no docstring, and no sentence of a report."""
    package = Path(whosehand.__file__).parent
    for path in package.rglob("*.py"):
        if not path.relative_to(package).as_posix().startswith(("cli", "reports", "casework")):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            prose_ = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(getattr(node, "value", None), str) and node not in prose_:
                    yield node.value


def commands(group, names, above="whosehand"):
    for name in names:
        command = group.get_command(None, name)
        yield f"{above} {name}", command
        yield from commands(command, getattr(command, "commands", ()), f"{above} {name}")


def test_messages_name_real_arguments_and_calls_that_have_real_flags_and_commands():
    typed = dict(commands(typer.main.get_group(app), COMMANDS))
    flags = {flag for command in typed.values() for each in command.params for flag in each.opts}
    takers = [*CALLS.values(), whosehand.open, whosehand.HarvestOptions]
    arguments = {name for call in takers for name in inspect.signature(call).parameters}
    for options in (whosehand.WordOptions, whosehand.RunOptions):
        arguments |= set(typing.get_type_hints(options))
    text = "\n".join(messages())
    assert not re.findall(r".*(?:(?<![^\s(])--[a-z]|'whosehand [a-z]).*", text)
    named = set(re.findall(r"`([a-z_]+)(?:=[^`]+)?`", text))
    assert "pool_size" in named and named <= arguments
    assert {with_flags(f"`{name}`") for name in named} <= flags
    for call in set(re.findall(r"`([a-z_]+)\(\)`", text)):
        assert call in CALLS and with_flags(f"`{call}()`").strip("'") in typed


def test_redirected_output_is_utf8_whatever_the_code_page():
    Path("a.txt").write_text("Ἐν ἀρχῇ ἦν ὁ λόγος, café", encoding="utf-8")

    def show(name):
        command = [sys.executable, "-m", "whosehand", "show", "text", name]
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, capture_output=True, env=environment)

    assert show("a.txt").stdout.decode().strip() == "Ἐν ἀρχῇ ἦν ὁ λόγος, café"
    assert "λόγος.txt" in show("λόγος.txt").stderr.decode()
