"""What a command holds between its transactions keeps its meaning, and every number fits."""

from pathlib import Path

import pytest
from support import write_pan

import whosehand
from whosehand import WhosehandError


def ids(workspace):
    with workspace.context.database.reading() as transaction:
        return set(transaction.exec_driver_sql("SELECT id FROM problems").scalars())


def swapping(database, tmp_path, clear):
    """A progress hook that, as scoring begins, ingests the corpus again with one more in front."""

    def swap(task, done, total):
        if task == "Scoring" and not done:
            with whosehand.open(database) as other:
                clear(other)
            with whosehand.open(database) as other:
                other.ingest_pan(write_pan(tmp_path / "pan", [0]), "pan")

    return swap


def test_scores_never_land_on_other_problems(database, tmp_path):
    swap = swapping(database, tmp_path, lambda other: other.remove("corpus", "pan"))
    with whosehand.open(database, progress=swap) as workspace:
        workspace.ingest_pan(write_pan(tmp_path / "pan", range(1, 6)), "pan")
        first = ids(workspace)
        with pytest.raises(WhosehandError, match="removed or replaced while it ran"):
            workspace.run("pan", "vebav")
        assert first.isdisjoint(ids(workspace))
        assert workspace.runs() == [] and workspace.check() == []


def test_nor_when_the_file_itself_is_made_again(tmp_path):
    swap = swapping("test.db", tmp_path, lambda _: Path("test.db").unlink())
    with whosehand.open("test.db", progress=swap) as workspace:
        workspace.ingest_pan(write_pan(tmp_path / "pan", range(1, 6)), "pan")
        with pytest.raises(WhosehandError, match="removed or replaced while it ran"):
            workspace.run("pan", "vebav")


def test_the_largest_seed_is_stored_and_copied(workspace, postgres, tmp_path):
    workspace.ingest_pan(write_pan(tmp_path / "pan", range(2)), "pan")
    workspace.run("pan", "vebav", seed=2**32 - 1)
    workspace.copy(url := postgres.new_database())
    with whosehand.open(url) as copy:
        assert [run.seed for run in copy.runs()] == [2**32 - 1]
