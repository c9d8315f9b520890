"""A database of schema 0001, on each engine, as its owner and its readers first meet it."""

import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from postgres import PASSWORD, query
from processes import finish, start
from sqlalchemy import MetaData, func, select
from support import ROOT, prose

import whosehand
from whosehand import WhosehandError
from whosehand.features.digests import text_digest
from whosehand.features.words import count_words
from whosehand.readers.records import Document, Problem
from whosehand.store.database import REVISIONS, Database, migrations_folder
from whosehand.store.documents import measures

FROZEN = ROOT / "tests" / "store" / "frozen"
CORPORA, RUNS, (CASE,) = json.loads((FROZEN / "0001.json").read_text())
# Each with the wording that release 0.1.0 gave it.
OLD_TEXTS = {
    "The ſecret of Congreſs was well kept.": "99188dab498a5a2a03476de76c37353a",
    "今天天气很好，我们去公园散步。": "d542478a29b48a1e066b88c2d15678e1",
}


@contextmanager
def raw(location):
    """A transaction that upgrades nothing."""
    with closing(Database(str(location))) as database, database.migrating() as transaction:
        yield transaction


def sql(location, statement):
    with raw(location) as transaction:
        result = transaction.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def thaw(location, revision="0001"):
    """The frozen file, or its rows on a server, and two texts that are now measured otherwise."""
    on_server, schema = "://" in str(location), MetaData()
    path = Path("frozen.db" if on_server else location)
    path.write_bytes(lzma.decompress((FROZEN / f"{revision}.db.xz").read_bytes()))
    with raw(path) as source:
        schema.reflect(source)
        schema.remove(schema.tables["alembic_version"])
        for text, wording in OLD_TEXTS.items() if revision == "0001" else ():
            row = text_digest(text), wording, len(text), len(text.split()), text
            source.execute(schema.tables["documents"].insert().values(row))
        rows = {
            table: source.execute(select(table)).mappings().all() for table in schema.sorted_tables
        }
    if on_server:
        with raw(location) as target:
            config = Config(attributes={"connection": target})
            config.set_main_option("script_location", str(migrations_folder()))
            command.upgrade(config, revision)
            for table, contents in rows.items():
                target.execute(table.insert(), [dict(row) for row in contents])
                if "id" in table.columns:
                    target.execute(select(func.setval(f"{table.name}_id_seq", 100)))
    return location


@pytest.fixture
def old(database):
    return thaw(database)


def revision(location):
    with closing(Database(str(location))) as database:
        return database.revision()


def test_first_use_upgrades_it_and_changes_nothing_that_was_stored(old, caplog):
    kept = [
        "SELECT digest, text FROM documents ORDER BY digest",
        "SELECT id, name, CAST(request AS text), CAST(outcome AS text), created_at FROM cases",
        "SELECT * FROM run_results ORDER BY run, problem",
        "SELECT * FROM problem_texts ORDER BY problem, position",
        "SELECT * FROM case_documents ORDER BY position",
    ]
    sql(old, "CREATE VIEW my_own AS SELECT name, method FROM runs")
    kept.append("SELECT * FROM my_own ORDER BY name")
    before = [sql(old, statement) for statement in kept]
    with whosehand.open(old) as workspace:
        assert {corpus.name for corpus in workspace.corpora()} == set(CORPORA)
        assert workspace.check() == [] and "Upgraded" in caplog.text
        empty = {table.table for table in workspace.info().tables if not table.rows}
        assert empty == {"classes", "class_documents"}
    assert revision(old) == REVISIONS[-1]
    assert all(before) and [sql(old, statement) for statement in kept] == before
    stored = {row[0]: row[1:] for row in sql(old, "SELECT text, wording, words FROM documents")}
    for text, wording in OLD_TEXTS.items():
        assert stored[text] == (measures(text)["wording"], count_words(text))
        assert stored[text] != (wording, len(text.split()))


@pytest.mark.parametrize("released", ["0001", "0002"])
def test_every_released_schema_takes_a_class_and_keeps_the_rest(database, released):
    kept = "SELECT * FROM run_results ORDER BY run, problem", "SELECT name FROM cases"
    before = [sql(thaw(database, released), kept[0]), sql(database, kept[1])]
    with whosehand.open(database) as workspace:
        workspace.screen([Document(prose(n, 0), author=f"w{n}") for n in range(3)], class_name="7B")
        assert workspace.check() == [] and workspace.classes()[0].students == 3
        assert workspace.remove("class", "7B").erased >= 3
    assert all(before) and [sql(database, statement) for statement in kept] == before


def test_it_then_scores_as_a_new_database_does(old):
    """If this fails, counting or scoring changed without a rise in its version."""

    def scores(workspace):
        runs = [workspace.run("pan", method).run for method in ("vebav", "gi", "fusion")]
        return [(r.problem, r.raw, r.score) for run in runs for r in workspace.results(run)]

    with whosehand.open(old) as upgraded, whosehand.open(":memory:") as new:
        for problem in upgraded.problems("pan"):
            questioned, *known = (Document(upgraded.text(digest)) for digest in problem.texts)
            made = Problem(problem.name, questioned, tuple(known), "english", None, problem.truth)
            new.add_problems([made], "pan")
        assert scores(upgraded) == scores(new)


def test_an_upgrade_that_fails_changes_nothing(old, monkeypatch):
    def interrupt(text):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("whosehand.store.documents.measures", interrupt)
        with whosehand.open(old) as workspace, pytest.raises(KeyboardInterrupt):
            workspace.runs()
    assert revision(old) == "0001" and len(sql(old, "SELECT * FROM run_results")) == 24


@pytest.mark.parametrize("room", [16_000, 40_000])
def test_an_upgrade_that_runs_out_of_disk_says_so(room):
    resource, old = pytest.importorskip("resource"), thaw("old.db")
    upgrade = subprocess.run(
        [sys.executable, "-B", "-m", "whosehand", "db", "upgrade", "--db", old],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert upgrade.returncode == 1 and "check that the disk has room" in upgrade.stderr
    assert revision(old) == "0001" and len(sql(old, "SELECT * FROM run_results")) == 24


def test_first_users_at_once(old):
    users = [start("list", "runs", "--format", "json", "--db", old) for _ in range(3)]
    outs, errors = zip(*map(finish, users), strict=True)
    assert [len(json.loads(out)) for out in outs] == [len(RUNS)] * 3
    assert "".join(errors).count("Upgraded") == 1 and "as it is" not in "".join(errors)


def test_a_backup_leaves_it_as_it_is(old):
    with whosehand.open(old) as workspace:
        workspace.copy("copy.db")
    with whosehand.open("copy.db") as copy:
        assert copy.check() == [] and len(copy.runs()) == len(RUNS)
    assert (revision(old), revision("copy.db")) == ("0001", REVISIONS[-1])


def reads_but_cannot_write(location, caplog):
    with whosehand.open(location) as workspace:
        assert workspace.evaluate("gi", intervals=True) and workspace.check() == []
        assert workspace.info().schema == "0001" and caplog.text.count("read as it is") == 1
        with pytest.raises(WhosehandError, match=r"writable|owner"):
            workspace.remove("case", CASE)


def test_a_read_only_file_is_read_as_it_is(caplog, monkeypatch):
    with whosehand.open(thaw("writable.db")) as workspace:
        workspace.evaluate("gi", intervals=True)  # these import what another user might not reach
        workspace.check()
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        (path := thaw(Path(folder, "old.db"))).chmod(0o444)
        # The checkout may lie where only its owner can read.
        migrations = shutil.copytree(migrations_folder(), Path(folder, "migrations"))
        monkeypatch.setattr("whosehand.store.database.migrations_folder", lambda: migrations)
        for each in (Path(folder), migrations, *migrations.rglob("*")):
            each.chmod(0o555)
        os.seteuid(user or 65534)  # no mode stops root
        try:
            reads_but_cannot_write(path, caplog)
        finally:
            os.seteuid(user)


def test_a_guest_reads_before_and_after_but_sees_no_statistics_after(postgres, caplog):
    url = thaw(postgres.new_database())
    ((schema,),) = query(url, "SELECT current_schema")
    owner, guest = (url.replace("tester", f"{role}_{schema}") for role in ("owner", "guest"))
    for role in ("owner", "guest"):
        query(url, f"CREATE ROLE {role}_{schema} LOGIN PASSWORD '{PASSWORD}'")
    query(url, f"ALTER SCHEMA {schema} OWNER TO owner_{schema}")
    tables = f"SELECT table_name FROM information_schema.tables WHERE table_schema = '{schema}'"
    for (table,) in query(url, tables):
        query(url, f"ALTER TABLE {table} OWNER TO owner_{schema}; ANALYZE {table}")
    query(url, f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO guest_{schema}")

    def seen():
        samples = str(query(guest, "SELECT * FROM pg_stats WHERE schemaname = current_schema"))
        return [word for word in ("Congre", "writer-100", "known01", "P002") if word in samples]

    assert len(seen()) == 4
    reads_but_cannot_write(guest, caplog)
    with whosehand.open(owner) as workspace:
        assert workspace.upgrade() == ("0001", REVISIONS[-1]) and seen() == []
    query(owner, "ANALYZE documents, sources, problems, case_documents")
    assert seen() == [] and len(query(guest, "SELECT * FROM run_results")) == 24
    with whosehand.open(guest) as workspace:  # the new tables have the old ones' grants
        assert workspace.check() == [] and not workspace.classes()
