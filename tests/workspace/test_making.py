import shutil
from pathlib import Path

import pytest
from support import prose, write_texts

import whosehand

SMALL = "--questioned-words", 100, "--known-words", 300, "--known-texts", 2
LENGTHS = {"questioned_words": 100, "known_words": 300, "known_texts": 2}


@pytest.fixture
def writers():
    return write_texts(Path("writers"), range(8), each=5, words=180)


def writers_of(workspace, corpus):
    return {text.digest: text.details["writer"] for text in workspace.texts(corpus)}


def test_problems_are_stored_with_true_truth_and_no_labels(workspace, writers):
    workspace.ingest_texts(writers, "texts", genre="short story")
    (made,) = workspace.make_problems("texts", "made", number=22, **LENGTHS)
    assert (made.group, made.problems, made.authors) == ("english-short-story", 22, 8)
    problems, writer = workspace.problems("made"), writers_of(workspace, "made")
    assert sum(problem.truth for problem in problems) == 11
    for problem in problems:
        assert problem.truth == (len({writer[text] for text in problem.texts}) == 1)
        assert [len(workspace.text(text).split()) for text in problem.texts] == [100, 150, 150]
        assert problem.known_author is None
    assert {text.author for text in workspace.texts("made")} == {None}
    assert [problem.truth for problem in problems] != [True, False] * 11


def test_splits_share_no_author_and_can_be_run(cli, writers):
    cli("ingest", "texts", writers, "--name", "texts")
    splits = "--split", "train=5", "--split", "test=3"
    made = cli("problems", "make", "texts", "--name", "m", *SMALL, *splits, "--format", "json").json
    assert [(row["corpus"], row["authors"]) for row in made] == [("m-train", 5), ("m-test", 3)]
    assert cli("run", "m-test", "--method", "delta", "--train", "m-train").status == 0
    with whosehand.open("whosehand.db") as workspace:
        train, test = (set(writers_of(workspace, name).values()) for name in ("m-train", "m-test"))
    assert train.isdisjoint(test)


def test_names_and_order_of_ingest_change_nothing(workspace, writers):
    workspace.ingest_texts(writers, "texts")
    for number, folder in enumerate(sorted(writers.iterdir(), reverse=True)):
        shutil.copytree(folder, f"other/name-{number}")
    workspace.ingest_texts("other", "other")

    def made(source, name, seed):
        workspace.make_problems(source, name, splits={"a": 1, "b": 1}, seed=seed, **LENGTHS)
        return [(each.name, each.texts, each.truth) for each in workspace.problems(f"{name}-a")]

    assert made("texts", "x", 0) == made("texts", "x", 0) == made("other", "y", 0)
    assert made("texts", "x", 0) != made("texts", "z", 1)


def test_copies_and_parts_of_one_work_are_not_different_works(cli):
    write_texts(Path("writers"), range(2), each=2, words=400)
    for author, second in [
        ("copier", prose("copier", 0, 400) + " More."),
        ("serial", prose(5, 1, 400)),
    ]:
        Path("writers", author).mkdir()
        Path("writers", author, f"{author}-1.txt").write_text(prose(author, 0, 400))
        Path("writers", author, f"{author}-2.txt").write_text(second)
    Path("works.csv").write_text("file,work\nserial-1.txt,Saga\nserial-2.txt,Saga\n")
    cli("ingest", "texts", "writers", "--name", "texts", "--metadata", "works.csv")
    made = cli("problems", "make", "texts", "--name", "made", *SMALL, "--format", "json")
    assert made.json[0]["authors"] == 2
    assert "near copies" in made.err
    assert "in others: copier, serial." in made.err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["texts", "--name", "new"], 1, "has 0 such. Ask for fewer words"),
        (["texts", "--name", "new", *SMALL, "--problems", 500], 1, "not 500"),
        (["texts", "--name", "new", *SMALL, "--problems", 7], 2, "even number"),
        (["texts", "--name", "new", "--known-texts", 0], 2, "at least one known text"),
        (["texts", "--name", "new", *SMALL, "--split", "a=9", "--split", "b=1"], 1, "larger share"),
        (["texts", "--name", "new", "--split", "a"], 2, "no share"),
        (["texts", "--name", "new", "--split", "a=nan"], 2, "above 0"),
        (["texts", "--name", "new", "--split", "a=1", "--split", "a=2"], 2, "name of its own"),
        (["texts", "--name", "no", *SMALL, "--split", "a=1", "--split", "one=1"], 1, "already"),
        (["no-one", "--name", "new"], 1, "have no authors"),
        (["text", "--name", "new"], 1, "Did you mean 'texts'"),
    ],
)
def test_what_cannot_be_made_is_refused_and_nothing_stored(
    cli, writers, arguments, status, message
):
    cli("ingest", "texts", writers, "--name", "texts")
    cli("ingest", "texts", writers, "--name", "no-one", "--authors", "none")
    refused = cli("problems", "make", *arguments)
    assert (refused.status, message in refused.err) == (status, True), refused.err
    assert len(cli("list", "corpora", "--format", "json").json) == 2
