"""After every way of removing or replacing, no reader of the database finds what is gone."""

import resource
from functools import partial

import pytest
from postgres import query
from processes import finish, start
from support import prose, write_pan, write_texts
from traces import traces

import whosehand
from whosehand import UsageError, WhosehandError
from whosehand.readers.records import Document, Problem


def analyse(database):
    """As the server does by itself, sooner or later."""
    if "://" in database:
        query(database, "ANALYZE documents, sources, case_documents, problems, corpora, runs")


def secret_texts(folder):
    for author, letter in enumerate("abcdefgh"):
        (folder / f"secretauthor{letter} x").mkdir(parents=True)
        for number in range(2):
            path = folder / f"secretauthor{letter} x" / f"secretfile {number}.txt"
            path.write_text(f"{prose(author, number, 120)} The secretword stays.")
    return folder


def test_a_removed_case(workspace, database, tmp_path):
    letter, known = sorted(secret_texts(tmp_path / "t").glob("secretauthora*/*"))
    case = workspace.verify(letter, known)
    analyse(database)
    assert traces(database)
    workspace.remove("case", case.name)
    assert traces(database) == set()


@pytest.mark.parametrize("way", ["remove", "replace", "select"])
@pytest.mark.parametrize("texts_stay", [False, True])
def test_a_pool(workspace, database, tmp_path, way, texts_stay):
    """Its authors and files go even where its texts live on, without them, in another corpus."""
    folder = secret_texts(tmp_path / "t")
    workspace.ingest_pan(write_pan(tmp_path / "pan", range(4)), "pan")
    workspace.ingest_texts(others := write_texts(tmp_path / "others", range(50, 54)), "others")
    workspace.ingest_impostors(folder, "pool")
    if texts_stay:
        texts = [Document(path.read_text(), "text", "0" * 64) for path in folder.glob("*/*")]
        workspace.add_texts(texts, "nameless")
    workspace.run("pan", "gi", {"rounds": 5}, impostors="pool", name="secretrun x")
    analyse(database)
    workspace.remove("run", "secretrun x")
    if way == "remove":
        workspace.remove("impostors", "pool")
    elif way == "replace":
        workspace.ingest_impostors(others, "pool", replace=True)
    else:
        workspace.select_impostors("pan", "others", "pool", replace=True)
    assert traces(database) == ({"secretword"} if texts_stay else set())
    assert workspace.check() == []


def test_a_run_keeps_its_pool_until_it_goes_too(workspace, database, tmp_path):
    workspace.ingest_pan(write_pan(tmp_path / "pan", range(4)), "pan")
    workspace.ingest_texts(secret_texts(tmp_path / "t"), "pool")
    workspace.run("pan", "gi", {"rounds": 5}, impostors="pool", name="gi")
    workspace.ingest_texts(write_texts(tmp_path / "others", [50]), "pool", replace=True)
    assert {"secretword", "secretauthora"} <= traces(database) and workspace.check() == []
    workspace.remove("run", "gi")
    assert traces(database) == set()


def test_a_replaced_problem(workspace, database):
    def problem(questioned, author):
        known = Document(prose(1, 1), f"{author}.txt", "0" * 64, author)
        return Problem(
            "P1", Document(questioned, "q.txt", "0" * 64), (known,), "english", None, None
        )

    workspace.add_problems([problem(f"{prose(1, 0)} A secretword.", "secretauthor")], "pan")
    analyse(database)
    workspace.add_problems([problem(prose(1, 0), "someone")], "pan", replace=True)
    assert traces(database) == set() and workspace.check() == []


def test_removing_one_thing_keeps_the_scores_of_another(workspace, tmp_path):
    workspace.ingest_pan(write_pan(tmp_path / "pan", range(4)), "pan")
    workspace.ingest_impostors(write_texts(tmp_path / "pool", range(50, 58)), "pool")
    run = partial(workspace.run, "pan", "gi", {"rounds": 5}, impostors="pool")
    workspace.remove("run", run().run)
    assert run().scored == 0


def test_only_an_impostor_set_is_removed_as_one(workspace, tmp_path):
    workspace.ingest_pan(write_pan(tmp_path / "pan", range(2)), "pan")
    workspace.ingest_texts(folder := write_texts(tmp_path / "t", [50]), "texts")
    workspace.ingest_impostors(folder, "pool")
    for name in ("pan", "texts"):
        with pytest.raises(WhosehandError, match="not an impostor set"):
            workspace.remove("impostors", "pool", name)
    with pytest.raises(UsageError, match="Did you mean 'run'"):
        workspace.remove("runs", "pan")
    assert len(workspace.corpora()) == 3


def test_no_room_to_compact_is_no_failure(tmp_path):
    """The small corpus lies early in the file, where a limit on its size allows the erasure."""
    with whosehand.open("full.db") as workspace:
        workspace.add_texts([Document(f"{prose(0, 0)} A secretword.", "a", "0" * 64)], "small")
        workspace.add_texts([Document(prose(1, 0) * 2000, "b", "0" * 64)], "large")
    cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, [1_000_000] * 2)
    for command in ("remove corpus small", "db prune"):
        _, warning = finish(start(*command.split(), "--db", "full.db", preexec_fn=cap))
        assert "whosehand db prune" in warning and "Nothing is lost" not in warning
    with whosehand.open("full.db") as workspace:
        assert [corpus.name for corpus in workspace.corpora()] == ["large"]
        assert workspace.check() == [] and traces(str(tmp_path / "full.db")) == set()


def test_a_run_does_not_bring_back_the_names_of_a_pool_removed_meanwhile(database, tmp_path):
    def remove(task, done, total):
        if task == "Scoring" and not done:
            with whosehand.open(database) as other:
                other.remove("impostors", "pool")

    with whosehand.open(database, progress=remove) as workspace:
        workspace.ingest_pan(write_pan(tmp_path / "pan", range(2)), "pan")
        workspace.ingest_impostors(secret_texts(tmp_path / "t"), "pool")
        texts = [Document(path.read_text()) for path in (tmp_path / "t").glob("*/*")]
        workspace.add_texts(texts, "nameless")
        with pytest.raises(WhosehandError, match="removed while it ran"):
            workspace.run("pan", "gi", impostors="pool")
    assert not traces(database) - {"secretword"}
