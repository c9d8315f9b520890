"""Opening, migrating, checking, copying and erasing."""

import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from postgres import PASSWORD, free_port
from support import prose, write_pan, write_texts

import whosehand
from whosehand import WhosehandError
from whosehand.store.database import REVISIONS, migrations_folder
from whosehand.store.engines import Access
from whosehand.store.models import Base


def sql(workspace, statement):
    with workspace.context.database.writing(Access.ALONE) as transaction:
        result = transaction.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


@pytest.fixture
def filled(workspace, tmp_path):
    workspace.ingest_pan(write_pan(tmp_path / "pan", range(8)), "pan")
    workspace.ingest_impostors(write_texts(tmp_path / "pool", range(100, 108)), "pool")
    workspace.run("pan", "vebav", name="vebav")
    workspace.run("pan", "gi", impostors="pool", name="gi")
    return workspace


def test_the_migrations_make_the_models(workspace):
    scripts = ScriptDirectory(str(migrations_folder())).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == REVISIONS
    assert workspace.upgrade() == (None, REVISIONS[-1])
    with workspace.context.database.reading() as transaction:
        assert compare_metadata(MigrationContext.configure(transaction), Base.metadata) == []


def test_the_views_answer_plain_sql(filled):
    assert sql(filled, "SELECT count(*) FROM run_results WHERE run = 'gi' AND truth") == [(4,)]
    query = "SELECT text FROM problem_texts WHERE problem = 'P000' AND role = 'unknown'"
    assert sql(filled, query) == [(prose(0, "unknown"),)]


def test_a_read_creates_nothing_and_a_write_is_private(cli, tmp_path):
    assert cli("list", "runs", "--format", "json").json == []
    assert [cli(*line.split()).status for line in ("evaluate x", "run x", "db info")] == [1, 1, 1]
    assert list(tmp_path.iterdir()) == []
    cli("db", "upgrade")
    assert stat.S_IMODE(Path("whosehand.db").stat().st_mode) == 0o600


def test_a_newer_database_is_refused(filled, database):
    sql(filled, "UPDATE alembic_version SET version_num = '9999'")
    with whosehand.open(database) as later:
        for attempt in (later.runs, later.upgrade):
            with pytest.raises(WhosehandError, match="newer release"):
                attempt()


def test_other_files_are_left_alone(cli, tmp_path):
    Path("notes.txt").write_text("These are my notes. " * 100)
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE mine (x)")
    with closing(sqlite3.connect("alembic.db")) as other:
        other.execute("CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
    foreign = dict.fromkeys(["other.db", "alembic.db"], "another program")
    for name, message in {"notes.txt": "not a database", **foreign}.items():
        before = Path(name).read_bytes()
        outcome = cli(
            "ingest", "pan", write_pan(tmp_path / "pan", [0]), "--name", "x", "--db", name
        )
        assert outcome.status == 1 and message in outcome.err
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2%25@127.0.0.1:{port}/lab",
        "postgresql://me@127.0.0.1:{port}/lab?password=hunter2",
        "postgresql://me:a@hunter2@127.0.0.1:{port}/lab",
        "postgresql://me:hunter2@127.0.0.1:port/lab",
        "postgresql:/me:hunter2@127.0.0.1/lab",
        "mysql://me:hunter2@127.0.0.1/lab",
    ],
)
def test_passwords_never_show(cli, url):
    outcome = cli("db", "info", "--db", url.format(port=free_port()))
    assert outcome.status in (1, 2) and "hunter2" not in outcome.out + outcome.err


def test_info_shows_where_the_space_goes(filled, cli, database):
    outcome = cli("db", "info", "--format", "json")
    sizes = {table["table"]: table for table in outcome.json["tables"]}
    assert sizes["results"]["rows"] == 16
    assert sizes["feature_counts"]["bytes"] > sizes["documents"]["bytes"] > 30_000
    assert PASSWORD not in outcome.out


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE documents SET text = text || '!'", "does not match its hash"),
        ("DELETE FROM problem_documents WHERE position = 2", "does not match its hash"),
        ("UPDATE documents SET words = words + 1", "does not match its wording or its length"),
        ("DELETE FROM problem_documents", "lost their texts"),
        ("DELETE FROM impostor_members WHERE position = 1", "does not match its fingerprint"),
        ("UPDATE feature_counts SET data = substr(data, 2)", "damaged"),
        ("DELETE FROM chunks", "belong to no text"),
    ],
)
def test_check_finds_damage(filled, damage, fault):
    assert filled.check() == []
    sql(filled, damage)
    assert any(fault in found for found in filled.check())


def test_prune_frees_only_what_can_be_rebuilt(filled):
    before = filled.results("gi"), filled.run_record("gi")
    assert filled.prune() > 100_000
    assert (filled.results("gi"), filled.run_record("gi")) == before
    again = filled.run("pan", "gi", impostors="pool", name="again")
    assert again.scored == 8 and filled.results("again") == before[0]


def test_a_copy_is_whole_and_usable(filled, postgres, tmp_path):
    for target in (tmp_path / "copy.db", postgres.new_database()):
        filled.copy(target)
        with whosehand.open(target) as copy:
            assert copy.runs() == filled.runs() and copy.check() == []
            assert copy.results("gi") == filled.results("gi")
            assert copy.run("pan", "gi", impostors="pool", name="again").scored == 0
            assert copy.ingest_pan(tmp_path / "pan", "another").added == 8
        with pytest.raises(WhosehandError, match="not empty"):
            filled.copy(target)


def test_removal_erases_texts_once_nothing_uses_them(filled, database):
    kept = filled.remove("corpus", "pan")
    assert (kept.erased, kept.used_by) == (0, ["run gi", "run vebav"])
    assert filled.remove("run", "vebav").erased == 0
    assert filled.remove("impostors", "pool", with_runs=True).erased == 23 + 8
    assert {table.table for table in filled.info().tables if table.rows} <= {"scorers"}
    if not filled.context.database.backend.is_server:
        leftovers = b"".join(file.read_bytes() for file in Path(database).parent.glob("test.db*"))
        assert prose(0, "unknown")[:40].encode() not in leftovers
