"""Where a database can be, and how a copy arrives there."""

import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from support import prose, write_pan

import whosehand
from whosehand import WhosehandError
from whosehand.errors import NoDatabaseError
from whosehand.readers.records import Document


def text(author, seed=0):
    return Document(prose(author, seed), f"{author}-{seed}", "0" * 64)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.mark.parametrize("location", [":memory:", "sqlite:///:memory:"])
def test_memory_does_everything_and_touches_no_disk(location, tmp_path, tmp_path_factory):
    pan = write_pan(tmp_path_factory.mktemp("pan"), range(6))
    with whosehand.open(location) as workspace, whosehand.open(location) as another:
        workspace.ingest_pan(pan, "pan")
        assert workspace.evaluate(workspace.run("pan", "gi", {"rounds": 5}).run)
        case = workspace.verify(pan / "P002/unknown.txt", pan / "P002/known01.txt")
        assert workspace.replay(case.name).same
        assert workspace.remove("corpus", "pan", with_runs=True).erased == 16
        assert workspace.prune() >= 0 and workspace.check() == [] and workspace.info().bytes
        with pytest.raises(NoDatabaseError):
            another.corpora()
        assert list(tmp_path.iterdir()) == []
        workspace.copy("saved.db")
    with whosehand.open("saved.db") as saved:
        assert saved.replay(case.name).same
    with pytest.raises(NoDatabaseError):
        workspace.cases()


def test_threads_share_a_database_in_memory():
    with whosehand.open(":memory:") as workspace, ThreadPoolExecutor(4) as threads:

        def store(number):
            workspace.add_texts([text(number)], f"corpus {number}", language="english")
            return len(workspace.texts(f"corpus {number}"))

        assert list(threads.map(store, range(24))) == [1] * 24


@pytest.mark.parametrize("name", ["~case.db", "50% of #1?.db", "été.db"])
def test_any_name_is_a_name(cli, name):
    assert cli("db", "upgrade", "--db", name).status == 0
    assert Path(name).stat().st_size


def test_a_unc_path_reaches_sqlite_whole():
    """Here it is one odd file name. As a URI of the usual kind, SQLite refuses its server."""
    from whosehand.store.sqlite import file_address

    path = PureWindowsPath(r"\\server\share\case.db")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect("file://server/share/case.db", uri=True)
    Path(str(path)).touch()
    with closing(sqlite3.connect(file_address(path), uri=True)) as connection:
        connection.execute("CREATE TABLE reached (x)")
    assert Path(str(path)).stat().st_size


@pytest.mark.parametrize("location", ["Dear Sam,\nthe secret", "secret " * 1000, "secret\0"])
def test_a_text_is_not_a_location(location):
    with pytest.raises(WhosehandError) as refusal:
        whosehand.open(location).corpora()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_an_interrupted_copy_leaves_nothing(database, engine, postgres, tmp_path):
    def interrupt(task, done, total):
        if task.startswith("Copying") and done == 10:
            raise KeyboardInterrupt

    target = postgres.new_database() if engine == "postgresql" else tmp_path / "to" / "copy.db"
    with whosehand.open(database, progress=interrupt) as workspace:
        workspace.add_texts([text(1)], "texts")
        with pytest.raises(KeyboardInterrupt):
            workspace.copy(target)
    assert list(tmp_path.glob("to/*")) == []
    with whosehand.open(target) as copy, pytest.raises(NoDatabaseError):
        copy.check()


def test_a_file_that_was_there_empty_becomes_private():
    for name in ("first.db", "copy.db", "schema.db"):
        Path(name).touch(0o644)
    with whosehand.open("first.db") as workspace, whosehand.open("schema.db") as prepared:
        workspace.add_texts([text(1)], "texts")
        prepared.upgrade()
        Path("schema.db").chmod(0o644)
        for target in ("copy.db", "schema.db"):
            workspace.copy(target)
        assert len(prepared.corpora()) == 1
    assert {path.name: mode(path) for path in Path().iterdir()} == dict.fromkeys(
        ["first.db", "copy.db", "schema.db"], 0o600
    )


def test_a_copy_replaces_nothing():
    Path("notes.txt").write_text(notes := "These are my notes. " * 100)
    Path("folder").mkdir()
    with whosehand.open("first.db") as workspace:
        workspace.add_texts([text(1)], "texts")
        for target in ("notes.txt", "folder", "./first.db", ":memory:", ""):
            with pytest.raises(WhosehandError):
                workspace.copy(target)
        assert len(workspace.corpora()) == 1 and Path("notes.txt").read_text() == notes
