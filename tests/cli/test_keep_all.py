"""Guesses that take most of a text are announced, and can be switched off."""

from hashlib import sha256
from pathlib import Path

import pytest
from support import EXAMPLES, prose

KNOWN = EXAMPLES / "case" / "known"
THEIRS = prose(2, 0, 200)
REPLY = f"Mine.\n\nOn 3 May 2024 at 10:15, Bo <bo@example.org> wrote:\n\n{THEIRS}\n"
MAIL = f"From: ann@example.org\nTo: bo@example.org\nSubject: Re: x\n\n{REPLY}"


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", REPLY), ("a.eml", MAIL)], ids=["txt", "eml"]
)
def test_show_text_and_a_case(cli, name, content):
    Path(name).write_text(content)
    warning = f"Most of {name} was left out as quoted mail"
    shown, whole = cli("show", "text", name), cli("show", "text", name, "--keep-all")
    assert shown.out.strip() == "Mine." and warning in shown.err
    assert whole.out.split() == REPLY.split() and not whole.err

    case = cli("verify", name, KNOWN, "--format", "json").json
    assert any(warning in each for each in case["warnings"])
    case = cli("verify", name, KNOWN, "--keep-all", "--format", "json", "--report", "a.html").json
    assert (
        case["read"][0]["words"] == len(REPLY.split())
        and "were left in" in Path("a.html").read_text()
    )
    assert cli("replay", case["case"]).status == 0


def test_ingest(cli):
    Path("a.eml").write_text(MAIL)
    assert "Most of a.eml" in cli("ingest", "texts", "a.eml", "--name", "cut").err
    assert not cli("ingest", "texts", "a.eml", "--name", "whole", "--keep-all").err
    (stored,) = cli("show", "texts", "whole", "--format", "json").json
    assert cli("show", "text", stored["document"]).out.split() == REPLY.split()


def test_a_text_that_is_taken_for_a_chat(cli):
    entries = ["Boiler: cold", "Gutter: gone", THEIRS]
    Path("a.txt").write_text(diary := "".join(f"07/05/2024, 09:00 - {e}\n" for e in entries))
    assert "give --keep-all" in cli("show", "text", "a.txt").err
    assert cli("show", "text", "a.txt", "--keep-all").out == diary


def test_a_case_records_every_file_that_it_read(cli, database):
    def chat(day):
        lines = [f"Sam: {prose(1, 0, 100)}", "Bo: ok"]
        text = "".join(f"{day}/05/2024, 09:00 - {' '.join(line.split())}\n" for line in lines)
        Path("chat.txt").write_bytes(data := text.encode())
        return {"path": "chat.txt", "size": len(data), "sha256": sha256(data).hexdigest()}

    names = []
    for day in (10, 11):
        file = chat(day)
        options = "--questioned-by", "Sam", "--format", "json", "--report", "a.html"
        names.append(cli("verify", "chat.txt", KNOWN, *options, "--db", database).json["case"])
        files = cli("show", "case", names[-1], "--files", "--format", "json", "--db", database).json
        assert file in files and len(files) == 4 and file["sha256"] in Path("a.html").read_text()
    assert names[0] != names[1]
    assert "chat.txt has changed since" in cli("replay", names[0], "--db", database).out
