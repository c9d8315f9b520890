"""Whose words a case is judged on, through the command line."""

import csv
import shutil
from pathlib import Path

import pytest
from support import EXAMPLES, prose

import whosehand

CASE = EXAMPLES / "case"
LETTER = (CASE / "letter.txt").read_text()
KNOWN = [path.read_text() for path in sorted((CASE / "known").iterdir())]


@pytest.fixture
def verify(cli):
    shutil.copytree(CASE, ".", dirs_exist_ok=True)

    def call(*arguments, reference="others"):
        return cli("verify", *arguments, "--reference", reference, "--format", "json").json

    return call


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")
    return path


def write_table(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def first_words(text, number):
    return " ".join(text.split()[:number])


def test_a_stock_phrase_removes_no_reference_author(verify):
    write("known/note.txt", "Sorry, I was only going to say that it rained")
    for number in range(1, 6):
        write(
            f"others/writer-0{number}/note.txt",
            f"Well{number}, I was only going to say that thing{number}",
        )
    result = verify("letter.txt", "known")
    assert (result["verdict"], result["warnings"]) == ("same", [])


def test_quoting_the_suspect_does_not_convict_a_stranger(verify):
    shutil.move("others/writer-03", "stranger")
    own = first_words(Path("stranger/boiler.txt").read_text(), 200)
    result = verify(write("q.txt", f"{own}\n\n{first_words(KNOWN[1], 150)}"), "known")
    # The passage is cut from the known text too.
    (source,) = (path for path in Path("known").iterdir() if path.read_text() == KNOWN[1])
    write(source, KNOWN[1].split(maxsplit=150)[-1])
    unquoted = verify(write("own.txt", own), "known")["log10_lr"]
    assert result["log10_lr"] == pytest.approx(unquoted, abs=0.1)
    assert "and from q.txt (150 words)" in " ".join(result["warnings"])
    assert [role["left_out"] for role in result["read"][:2]] == [
        {"passages on both sides": 150}
    ] * 2


def test_a_copy_of_a_known_text_gets_no_confident_answer(verify):
    write("known/draft.txt", LETTER.replace(" and ", " & ", 2))
    result = verify("letter.txt", "known")
    assert (result["verdict"], result["log10_lr"]) == ("inconclusive", None)
    assert "copy of a known text" in result["warnings"][0]


def test_a_finding_does_not_depend_on_the_batch(cli, verify):
    shutil.move("others/writer-02/train.txt", "train.txt")
    write("excerpt.txt", first_words(min(Path("others/writer-02").iterdir()).read_text(), 180))
    alone, batch = (
        cli("attribute", *texts, "--candidates", "others", "--format", "json").json[-1]
        for texts in (["train.txt"], ["excerpt.txt", "train.txt"])
    )
    assert (batch["best"], batch["candidates"]) == (alone["best"], alone["candidates"])


def test_a_reference_that_folding_lengthens_is_used(verify):
    words = prose(1, 0, 20_000).split()
    words[:17_850:6] = [f"{word}…" for word in words[:17_850:6]]
    write("others/dots/long.txt", " ".join(words))
    assert verify("letter.txt", "known")["verdict"] == "same"


def test_one_table_serves_in_every_role_and_replays(cli, verify):
    rows = [("Who", "Body"), ("anon", LETTER), ("Ann at work", KNOWN[0])]
    rows += [("Ann", text) for text in KNOWN[1:]]
    rows += [(path.parent.name, path.read_text()) for path in Path("others").glob("*/*")]
    table, columns = write_table("all.csv", rows), ("--text-column=Body", "--author-column=Who")
    refused = cli("verify", "letter.txt", table, *columns)
    assert all(words in refused.err for words in ("13 writers", "writer-01 (", "--known-by"))
    assert "is by 'Anne'" in cli("verify", "letter.txt", table, *columns, "--known-by=Anne").err
    by = "--questioned-by=anon", "--known-by=ann", "--known-by=Ann at work"
    result = verify(table, table, *columns, *by, reference=table)
    assert result["log10_lr"] == verify("letter.txt", "known")["log10_lr"]
    assert len(result["absent_authors"]) >= 2
    assert cli("replay", result["case"]).status == 0


def test_folders_and_underscores_do_not_make_several_writers(verify):
    clean = verify("letter.txt", "known")["log10_lr"]
    for number, text in enumerate(KNOWN):
        write(f"kinds/{('letters', 'essays')[number % 2]}/{number}.txt", text)
        write(f"names/{('to', 'on')[number % 2]}_{'xyzuvw'[number]}.txt", text)
    assert [verify("letter.txt", known)["log10_lr"] for known in ("kinds", "names")] == [clean] * 2


def test_documents_and_stored_corpora_stand_for_files(cli, verify):
    clean = verify("letter.txt", "known")["log10_lr"]
    assert cli("ingest", "texts", "known", "--name", "hers").status == 0
    with whosehand.open("whosehand.db") as workspace:
        for known in ("hers", [whosehand.Document(text) for text in KNOWN]):
            case = workspace.verify(whosehand.Document(LETTER), known, reference="others")
            assert case.evidence.log10_lr == clean
        two = [whosehand.Document(LETTER, author=name) for name in ("a", "b")]
        with pytest.raises(whosehand.WhosehandError, match="questioned texts are by 2 writers"):
            workspace.verify(two, "known")


def test_several_questioned_texts_are_weighed_together_and_the_roles_come_first(cli, verify):
    for number, paragraph in enumerate(LETTER.strip().split("\n\n")):
        write(f"notes/{number}.txt", f"{paragraph}\n\n> What somebody else said, {number}.")
    assert verify("notes", "known")["verdict"] == "same"
    out = " ".join(cli("verify", "notes", "known", "--reference", "others").out.split())
    assert out.startswith(f"Questioned: {number + 1} texts (notes/0.txt")
    assert f"{len(LETTER.split())} words. Left out: {6 * (number + 1)} words of quotations." in out
    assert out.index("Known: ") < out.index("Reference: ") < out.index("Verdict: ")
