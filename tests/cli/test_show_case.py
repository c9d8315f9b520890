"""A stored case is shown as it was found, whatever has changed since."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT

import whosehand
from whosehand.workspace.cases import filing

CASE = EXAMPLES / "case"
VERIFY = "verify", CASE / "letter.txt", CASE / "known", "--format", "json"
ATTRIBUTE = "attribute", CASE / "letter.txt", "--candidates", CASE / "others", "--format", "json"


def page():
    return " ".join(Path("case.html").read_text().split())


def test_the_api_gives_back_what_was_found(workspace):
    asked = CASE / "letter.txt", CASE / "known"
    workspace.verify(*asked, rolling=True)
    found = workspace.verify(*asked, rolling=True, title="The letter", explain=True)
    stored = workspace.case(found.name, explain=True)
    assert list(stored) == list(found)
    assert (stored.heading, stored.explanations) == (found.heading, found.explanations)
    with pytest.raises(whosehand.WhosehandError, match="There is no case"):
        workspace.case("case-0")


@pytest.mark.parametrize("command", [VERIFY, ATTRIBUTE])
def test_it_is_not_worked_out_again(cli, monkeypatch, command):
    found = cli(*command, "--rolling").json
    monkeypatch.delattr(filing.examination, "examine")
    name = (found[0] if isinstance(found, list) else found)["case"]
    assert cli("show", "case", name, "--format", "json").json == found


def test_a_new_background_is_named_and_lends_the_old_report_nothing(cli):
    name = cli(*VERIFY).json["case"]
    with closing(sqlite3.connect("whosehand.db")) as connection, connection:
        connection.execute(
            "UPDATE cases SET versions = json_set(versions, '$.background', 'earlier'), "
            "outcome = json_set(outcome, '$.findings[0].candidates[0].log10_lr', 4.0)"
        )
    assert "10,000 to 1" in " ".join(cli("show", "case", name, "--report", "case.html").out.split())
    assert "10,000 to 1" in page()
    assert "shows no habits" in page()
    replay = cli("replay", name, "--report", "case.html")
    assert "The background has changed since" in replay.out
    assert "This is a replay" in page()


def test_a_case_of_the_first_release(cli):
    frozen = ROOT / "tests" / "store" / "frozen" / "0001.db.xz"
    Path("whosehand.db").write_bytes(lzma.decompress(frozen.read_bytes()))
    # The evidence and validation as that release stored them, for a ratio at its bound.
    evidence = {"author": "the candidate", "score": 0.7, "log10_lr": 1.69, "interval": [1.69, 1.69]}
    validation = {"authors": 9, "same_trials": 27, "different_trials": 200, "known_texts": 1}
    validation |= {"questioned_words": 250, "known_words": 500, "across_works": True}
    validation |= {"cllr": 0.4, "auc": 0.9, "false_same": 0.01, "false_different": 0.012}
    validation |= {"misleading_same": 0.1, "misleading_different": 0.1, "inconclusive": 0.3}
    with closing(sqlite3.connect("whosehand.db")) as connection, connection:
        name, outcome = connection.execute("SELECT name, outcome FROM cases").fetchone()
        outcome = json.loads(outcome)
        outcome["findings"][0]["candidates"] = [evidence | {"verdict": "same", "reasons": []}]
        outcome["findings"][0]["validation"] = validation | {"bounds": [-1.3, 1.69]}
        connection.execute("UPDATE cases SET outcome = ?", [json.dumps(outcome)])
    shown = cli("show", "case", name, "--report", "case.html")
    for text in (" ".join(shown.out.split()), page()):
        assert "earlier version of the method" in text
        assert "at least 49 to 1" in text
        assert "like the reference authors" in text
        assert "on the same subject" not in text
    assert cli("show", "case", name, "--format", "json").json["log10_lr"] == 1.69
    replay = cli("replay", name)
    assert replay.status == 1
    assert "The method has changed since" in replay.out
