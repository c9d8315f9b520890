"""Where cases are kept, replaying them, and erasing them."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from support import EXAMPLES

import whosehand
from whosehand.style import own_trials

CASE = EXAMPLES / "case"
TEXTS = CASE / "letter.txt", CASE / "known"
VERIFY = "verify", *TEXTS, "--reference", CASE / "others", "--format", "json"


def test_a_case_replays_from_its_stored_texts_alone(workspace, tmp_path):
    folder = shutil.copytree(CASE, tmp_path / "case")
    asked = folder / "letter.txt", folder / "known"
    case = workspace.verify(*asked, reference=folder / "others", rolling=True)
    cached = workspace.verify(*asked, reference=folder / "others", rolling=True)
    assert (cached.name, cached.outcome) == (case.name, case.outcome)
    shutil.rmtree(folder / "others")
    asked[0].write_text("Rewritten since.")
    replay = workspace.replay(case.name)
    assert replay.same
    assert replay.case.outcome == case.outcome
    assert ["letter.txt has changed" in note for note in replay.notes] == [True]
    assert [each.name for each in workspace.cases()] == [case.name]
    assert workspace.check() == []


def test_replay_says_what_changed(cli, monkeypatch):
    name = cli(*VERIFY).json["case"]
    assert "is the same" in cli("replay", name).out
    monkeypatch.setattr(own_trials, "_LEAST_SPREAD", 0.5)
    outcome = cli("replay", name)
    assert outcome.status == 1
    assert "findings[0].candidates[0].log10_lr was" in outcome.out


def test_replay_notices_a_stored_text_that_was_altered(cli):
    name = cli(*VERIFY).json["case"]
    with closing(sqlite3.connect("whosehand.db")) as connection, connection:
        connection.execute("UPDATE documents SET text = replace(text, 'sofa', 'sofa ')")
    outcome = cli("replay", name)
    assert outcome.status == 1
    assert "no longer matches its hash" in " ".join(outcome.out.split())


def test_removing_a_case_erases_its_texts_and_their_counts(cli):
    name, file = cli(*VERIFY).json["case"], Path("whosehand.db")
    assert file.stat().st_mode & 0o777 == 0o600
    assert b"remarkably like a sofa" in file.read_bytes()
    assert cli("remove", "case", name).status == 0
    assert b"sofa" not in file.read_bytes()
    with whosehand.open() as workspace:
        assert not any(t.rows for t in workspace.info().tables if t.table != "alembic_version")


def test_a_server_in_the_environment_lends_a_corpus_and_gets_nothing(cli, postgres, monkeypatch):
    url = postgres.new_database()
    monkeypatch.setenv("WHOSEHAND_DB", url)
    cli("ingest", "texts", CASE / "others", "--name", "neighbours")

    def rows():
        with whosehand.open(url) as server:
            return [table.rows for table in server.info().tables]

    before = rows()
    outcome = cli("verify", *TEXTS, "--reference", "neighbours", "--format", "json")
    assert outcome.json["log10_lr"] == cli(*VERIFY).json["log10_lr"]
    assert "stays in the local file" in outcome.err
    assert cli("replay", outcome.json["case"]).status == 0
    assert rows() == before

    named = cli(*VERIFY, "--db", url)
    assert "administrators can read it" in named.err
    assert [each["name"] for each in cli("list", "cases", "--format", "json").json] == [
        named.json["case"]
    ]
