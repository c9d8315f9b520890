"""The commands of the main job, as scripts rely on them, on both engines."""

import csv
import io
import os
import pty
import subprocess
import sys

import pytest
from processes import COMMAND
from support import prose, write_pan, write_texts


@pytest.fixture
def pan(cli, database, tmp_path):
    write_pan(tmp_path / "pan/essays", range(12))
    write_pan(tmp_path / "pan/letters", range(12, 24), genre="letters")
    assert cli("ingest", "pan", tmp_path / "pan", "--name", "pan", "--format", "json").json == {
        "corpus": "pan",
        "added": 24,
        "unchanged": 0,
        "changed": 0,
    }


def test_run_then_evaluate_export_and_score(pan, cli, tmp_path):
    run = cli("run", "pan", "--method", "gi", "--set", "rounds=20", "--format", "json").json
    assert run.items() >= {"problems": 24, "scored": 24, "reused": 0}.items()
    assert run["documents_counted"] == 72
    rows = cli("evaluate", run["run"], "--format", "json").json
    groups = ["english-essays", "english-letters", "macro", "micro"]
    assert [row["group"] for row in rows] == groups
    (tmp_path / "answers.txt").write_text(cli("export", run["run"]).out)
    (tmp_path / "truth.txt").write_text("".join(f.read_text() for f in tmp_path.rglob("truth.txt")))
    assert (
        cli("score", "answers.txt", "truth.txt", "--format", "json").json.items() <= rows[3].items()
    )


def test_run_prints_the_evaluation_only_with_truth(pan, cli, tmp_path):
    table = cli("run", "pan", "--method", "gi", "--group", "English-Essays")
    assert "english-essays" in table.out and "english-letters" not in table.out
    assert "uncalibrated" in table.out + table.err
    assert max(map(len, table.out.splitlines())) <= 80
    cli("ingest", "pan", write_pan(tmp_path / "blind", range(6), truth=False), "--name", "blind")
    blind = cli("run", "blind", "--method", "vebav")
    assert blind.status == 0 and "auc" not in blind.out.lower()


def test_looking_and_removing(pan, cli, tmp_path):
    pool = write_texts(tmp_path / "pool", range(100, 110))
    cli("ingest", "impostors", pool, "--name", "pool", "--language", "EN", "--genre", "Essays")
    cli("run", "pan", "--method", "gi", "--impostors", "pool", "--name", "gi")

    def json(line):
        return cli(*line.split(), "--format", "json").json

    assert [json(f"list {what}")[0]["name"] for what in ("corpora", "impostors", "runs")] == [
        "pan",
        "pool",
        "gi",
    ]
    assert json("show impostors pool")[0]["group"] == "english-essays"
    assert json("show run gi")["groups"]["english-letters"]["pool_size"] == 10
    assert len(json("show results gi")) == 24
    document = json("show problem pan P000")[0]["document"]
    assert cli("show", "text", document).out == prose(0, "unknown")
    top = json(f"features {document} --features f1 --top 1")[0]
    assert (top["feature"], top["count"]) == (" ", prose(0, "unknown").count(" "))
    assert json("remove impostors pool")["used_by"] == ["run gi"]
    assert json("list impostors") == []


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("run pam", 1, "Did you mean 'pan'"),
        ("run pan --method gii", 2, "Did you mean 'gi'"),
        ("run pan --method gi --set rounds", 2, "KEY=VALUE"),
        ("run pan --group english", 2, "no group"),
        ("run pan --train other --cross-validate 5", 2, "not both"),
        ("run pan --method vebav --scheduler http://127.0.0.1", 2, "tcp://HOST:PORT"),
        ("run pan --method vebav --scheduler tls://127.0.0.1:1", 2, "certificates"),
        ("run pan --jobs 0", 2, "--jobs"),
        ("run pan --seed -1", 2, "--seed"),
        ("evaluate nothing", 1, "no finished run"),
        ("ingest pan absent --name x", 1, "absent"),
        ("ingest texts pan/essays/P000 --name pan", 1, "holds problems"),
        ("ingest truth pan/essays/P000/unknown.txt --corpus pan", 1, "unknown.txt"),
        ("features pan/essays/P000/unknown.txt --features F15", 2, "F15"),
        ("remove run nothing", 1, "no run"),
        ("evalute", 2, "Did you mean 'evaluate'"),
    ],
)
def test_a_mistake_gets_one_message(cli, tmp_path, line, status, message):
    cli("ingest", "pan", write_pan(tmp_path / "pan/essays", range(2)), "--name", "pan")
    outcome = cli(*line.split())
    assert (outcome.status, outcome.out) == (status, "") and message in outcome.err


def test_users_text_stays_text(cli, database, tmp_path):
    name, author = "[bold]x[/red]'; DROP TABLE runs;--", "=1+1\x1b[31m"
    (tmp_path / "texts" / author).mkdir(parents=True)
    (tmp_path / "texts" / author / "a.txt").write_text(prose(0, 0))
    assert cli("ingest", "texts", "texts", "--name", name, "--authors", "folder").status == 0
    assert name in cli("list", "corpora").out
    assert "\x1b" not in cli("show", "texts", name).out + cli("run", f"{author}?").err
    (row,) = csv.DictReader(io.StringIO(cli("show", "texts", name, "--format", "csv").out))
    assert "=1+1" in row["author"] and not row["author"].startswith("=")


def test_progress_shows_on_a_terminal_only(cli, tmp_path):
    cli("ingest", "pan", write_pan(tmp_path / "pan", range(4)), "--name", "pan")
    assert "Scoring" not in cli("run", "pan", "--method", "vebav").err
    screen, terminal = pty.openpty()
    line = [*COMMAND, "run", "pan", "--method", "vebav", "--set", "power=1"]
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run(line, stderr=terminal, stdout=subprocess.DEVNULL, env=environment, check=True)
    assert b"Scoring" in os.read(screen, 100_000)
    os.close(screen), os.close(terminal)


def test_help_loads_no_heavy_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "Commands" in imports.stdout
    assert not {"numpy", "sqlalchemy"} & set(imports.stderr.split())
