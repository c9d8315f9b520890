"""What an examiner adds to a report, and that nothing is added for them."""

import shutil
from dataclasses import replace
from pathlib import Path

import lxml.html
import pytest
from support import EXAMPLES, write_texts

import whosehand
from whosehand import Statement
from whosehand.web.questions import Verify
from whosehand.workspace.cases import filing

VERIFY = "verify", "letter.txt", "known"
STATEMENT = '''
name = "The examiner"
case_reference = "CV 27/114"
instructions = "The landlord asked who wrote it."
qualifications = "Ten years of casework."
same_author = "The tenant wrote it."
different_author = "A neighbour <script>wrote</script> it."
assumed = ["The known texts are the tenant's.", "Nobody helped {{7*7}}\\u202e."]
declaration = """
My duty is to the court.
The opinions are my own."""
'''


@pytest.fixture(autouse=True)
def example(isolated):
    shutil.copytree(EXAMPLES / "case", ".", dirs_exist_ok=True)
    Path("mine.toml").write_text(STATEMENT, encoding="utf-8-sig")


def said(cli, *command):
    outcome = cli(*command, "--report", "case.html")
    assert outcome.status == 0, outcome.err
    page = lxml.html.parse("case.html").getroot()
    assert not page.xpath("//script")
    return " ".join(" ".join(page.find("body").itertext()).split())


@pytest.mark.parametrize(
    "command",
    [
        VERIFY,
        ("attribute", "letter.txt", "known/train.txt", "--candidates", "texts"),
        ("screen", "texts"),
        ("link", "texts"),
    ],
)
def test_every_report_has_the_examiners_words_once_and_as_text(cli, command):
    write_texts(Path("texts"), range(3), each=2)
    text = said(cli, *command, "--examiner", "mine.toml")
    for words in (
        "Examiner: The examiner",
        "Case reference: CV 27/114",
        "The instructions received The landlord asked who wrote it.",
        "The examiner's qualifications Ten years of casework.",
        "The tenant wrote it. A neighbour <script>wrote</script> it.",
        r"Nobody helped {{7*7}}\u202e.",
        "My duty is to the court. The opinions are my own. Signature",
        "New information may change it",
    ):
        assert text.count(words) == 1, words


def test_without_a_statement_nothing_is_declared_or_signed(cli):
    text = said(cli, *VERIFY, "--examiner", "The examiner")
    assert "New information may change it" in text
    assert not any(word in text for word in ("declaration", "Signature", "examiner assumed"))


def test_a_statement_changes_no_result_and_never_passes_to_another_examiner(cli):
    plain = cli(*VERIFY, "--format", "json").json
    mine = cli(*VERIFY, "--examiner", "mine.toml", "--format", "json").json
    assert mine | {"case": plain["case"]} == plain
    show = "show", "case", mine["case"]
    assert "My duty" not in said(cli, *show, "--examiner", "Another")
    cli(*VERIFY, "--examiner", "Another")
    assert "My duty" in said(cli, *show)
    cli("edit", mine["case"], "--examiner", "Another")
    assert "My duty" not in said(cli, *show)
    assert "My duty" in said(cli, "replay", plain["case"], "--examiner", "mine.toml")


def test_a_declaration_is_not_carried_over_to_other_figures(monkeypatch):
    with whosehand.open(":memory:") as workspace:
        case = workspace.verify("letter.txt", "known", examiner=Path("mine.toml"))
        assert workspace.replay(case.name).case.heading == case.heading
        monkeypatch.setattr(filing, "differences", lambda *_: ["The ratio has changed."])
        statement = workspace.replay(case.name).case.heading.statement
    assert statement == replace(Statement.parse(STATEMENT), declaration="")


def test_a_name_in_the_browser_is_never_a_file_on_the_server():
    with whosehand.open(":memory:") as workspace:
        texts = {"questioned": "letter.txt", "known": "known"}
        named = Verify(examiner="mine.toml").work(workspace, **texts).case
        stated = Verify(statement=STATEMENT).work(workspace, **texts).case
    assert named.heading == (None, "mine.toml", None)
    assert stated.heading.statement == Statement.parse(STATEMENT)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("I declare.", "mine.toml is not TOML"),
        ('declaraton = "x"', "Did you mean 'declaration'?"),
        ('same_author = "x"', "give both"),
        ("assumed = [1]", "'assumed' takes text"),
        ("name = 2027-01-01", "'name' takes text"),
        ('declaration = "\\u0000"', "plain text"),
        ("", "It says nothing"),
        ("#" * 200_000, "too long"),
        (None, "mine.toml"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_faulty_statement_is_explained_before_any_work(cli, content, message):
    path = Path("mine.toml")
    path.unlink() if content is None else path.write_text(content)
    outcome = cli(*VERIFY, "--examiner", path)
    assert outcome.status and message in " ".join(outcome.err.split())
    assert not Path("whosehand.db").exists()
