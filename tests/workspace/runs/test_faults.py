"""Kills, restarts, full disks and races: nothing lost, nothing doubled, the same results."""

import multiprocessing
import os
import random
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest
from postgres import PASSWORD, Server, find_binaries
from processes import finish, rows, start, wait_for
from support import need, write_pan

import whosehand
from whosehand.errors import NoDatabaseError, WhosehandError
from whosehand.workspace import additions
from whosehand.workspace.runs import scoring

KILLS = int(os.environ.get("WHOSEHAND_TEST_KILLS", "10"))

# Children start with all that is imported here, so a kill meets work rather than start-up.
children = multiprocessing.get_context("forkserver")
children.set_forkserver_preload(
    [
        "whosehand.workspace",
        "whosehand.readers.pan.problems",
        "alembic.command",
        "scipy.sparse",
        "chardet",
    ]
)

JOB = """
import whosehand
from whosehand.workspace import additions
from whosehand.workspace.runs import scoring
additions._CHARACTERS_AT_ONCE, scoring._BATCH_TEXTS = 10_000, 12
with whosehand.open(database) as workspace:
    if steps > 0:
        workspace.upgrade()
    if steps > 1:
        workspace.ingest_pan(pan, name)
    if steps > 2:
        workspace.run(name, "vebav", name=name + " vebav")
        workspace.run(name, "gi", {"rounds": 10}, cross_validate=2, name=name + " gi")
    if leaves:
        workspace.remove("corpus", name, with_runs=True)
        workspace.prune()
"""


def job(database, pan, steps=3, name="pan", leaves=False):
    """The arguments of `exec` for a migration, then an ingest, then runs, in small batches."""
    return JOB, {"database": database, "pan": pan, "steps": steps, "name": name, "leaves": leaves}


def outcome(database, name="pan"):
    with whosehand.open(database) as workspace:
        assert workspace.check() == []
        return [workspace.results(f"{name} {method}") for method in ("vebav", "gi")]


def timed(*arguments):
    started, child = time.monotonic(), children.Process(target=exec, args=job(*arguments))
    child.start()
    child.join()
    assert child.exitcode == 0
    return time.monotonic() - started


@pytest.fixture(scope="module")
def pan(tmp_path_factory):
    return write_pan(tmp_path_factory.mktemp("pan"), range(20), words=150)


@pytest.fixture(scope="module")
def undisturbed(pan, tmp_path_factory):
    database = tmp_path_factory.mktemp("undisturbed") / "plain.db"
    timed(database, pan)
    return outcome(database)


@pytest.fixture(params=["sqlite", "postgresql"])
def new_database(request, tmp_path):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database
    return (tmp_path / f"{number}.db" for number in range(10_000)).__next__


def test_random_kills(new_database, pan, undisturbed):
    chance, clock = random.Random(0), new_database()
    durations = [timed(clock, pan, steps) for steps in (1, 2, 3)]
    kills = 0
    while kills < KILLS:
        database = new_database()
        for steps, duration in enumerate(durations, 1):
            for _ in range(2):
                child = children.Process(target=exec, args=job(database, pan, steps))
                child.start()
                child.join(chance.uniform(0.1, 0.9) * duration)
                child.kill()
                child.join()
                assert child.exitcode in (0, -signal.SIGKILL)
                kills += child.exitcode == -signal.SIGKILL
                with whosehand.open(database) as workspace:
                    try:
                        assert workspace.check() == []
                    except NoDatabaseError:
                        assert steps == 1
                    else:
                        assert {corpus.problems for corpus in workspace.corpora()} <= {20}
            timed(database, pan, steps)
        assert outcome(database) == undisturbed
        assert (rows(database, "runs"), rows(database, "results")) == (2, 40)


def test_eight_writers_at_once(database, pan, undisturbed):
    names = ["pan", "pan", "pan", "a", "b", "c", "gone", "also gone"]
    with ProcessPoolExecutor(8, children) as pool:
        jobs = [pool.submit(exec, *job(database, pan, 3, n, "gone" in n)) for n in names]
    assert [each.exception() for each in jobs] == [None] * 8
    assert all(outcome(database, name) == undisturbed for name in names[:6])
    counted = [rows(database, table) for table in ("documents", "runs", "results")]
    assert counted == [59, 8, 160]


def test_a_full_disk(pan, undisturbed, tmp_path):
    def capped(*arguments):
        cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, [database.stat().st_size] * 2)
        return finish(start(*arguments, "--db", database, preexec_fn=cap), 1)[1]

    database = tmp_path / "full.db"
    timed(database, pan, 1)
    assert "Nothing is lost" in capped("ingest", "pan", pan, "--name", "pan")
    assert rows(database, "documents") == 0
    timed(database, pan, 2)
    assert "Nothing is lost" in capped("run", "pan", "--method", "vebav")
    timed(database, pan)
    assert outcome(database) == undisturbed


@pytest.fixture(scope="module")
def long_pan(tmp_path_factory):
    """Long enough to interrupt, with the answers that it should end in."""
    folder = write_pan(tmp_path_factory.mktemp("long"), range(900), words=20)
    with whosehand.open(folder.parent / "long.db") as workspace:
        workspace.ingest_pan(folder, "long")
        return folder, workspace.results(workspace.run("long", "gi", pool_size=100).run)


LONG_RUN = "run", "long", "--method", "gi", "--pool-size", 100, "--name", "gi", "--db"


def resumed(database):
    finish(start(*LONG_RUN, database))
    with whosehand.open(database) as workspace:
        assert workspace.check() == []
        return workspace.results("gi")


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c(long_pan, tmp_path, jobs):
    database = tmp_path / "stopped.db"
    with whosehand.open(database) as workspace:
        workspace.ingest_pan(long_pan[0], "long")
    process = start(*LONG_RUN, database, "--jobs", jobs, start_new_session=True)
    wait_for(lambda: rows(database, "feature_counts"))
    os.killpg(process.pid, signal.SIGINT)
    finish(process, 130)
    assert resumed(database) == long_pan[1]


def test_workers_never_hear_ctrl_c():
    """In a new interpreter, where no helper process of multiprocessing runs yet."""
    probe = (
        "import signal\n"
        "from whosehand.workspace.runs.executors import _processes\n"
        "with _processes(2) as (executor, _):\n"
        "    print(executor.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result())"
    )
    assert "SIGINT" in subprocess.check_output([sys.executable, "-c", probe], text=True)


def test_a_server_restart_in_mid_run(long_pan):
    need(find_binaries(), "no PostgreSQL server is installed")
    server = Server(find_binaries())

    def crash(task, done, total):
        if done:
            server.control("stop", "-m", "immediate")

    try:
        with whosehand.open(server.url()) as workspace:
            workspace.ingest_pan(long_pan[0], "long")
            workspace.context.progress = crash
            with pytest.raises(WhosehandError, match="repeat the command") as failure:
                workspace.run("long", "gi", pool_size=100)
        assert PASSWORD not in str(failure.value)
        server.control("start")
        assert rows(server.url(), "scores") > 0
        assert resumed(server.url()) == long_pan[1]
    finally:
        server.close()


def test_texts_removed_in_mid_run_leave_no_trace(workspace, database, pan, monkeypatch):
    def remove(task, done, total):
        if done and other.corpora():
            other.remove("corpus", "pan")

    monkeypatch.setattr(scoring, "_BATCH_TEXTS", 12)
    workspace.ingest_pan(pan, "pan")
    workspace.context.progress = remove
    with whosehand.open(database) as other, pytest.raises(WhosehandError, match="were removed"):
        workspace.run("pan", "vebav")
    assert rows(database, "feature_counts") == rows(database, "scores") == 0


def test_another_user_may_prune_in_mid_run(workspace, database, pan, monkeypatch):
    monkeypatch.setattr(scoring, "_BATCH_TEXTS", 30)
    workspace.ingest_pan(pan, "pan")
    with whosehand.open(database) as other:
        workspace.context.progress = lambda task, done, total: other.prune()
        assert workspace.run("pan", "gi", cross_validate=2).scored == 20


def test_bad_input_after_good_batches_stores_nothing(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(additions, "_CHARACTERS_AT_ONCE", 2000)
    (write_pan(tmp_path / "bad", range(9)) / "P008/unknown.txt").write_bytes(b"\0\1\2\0")
    with pytest.raises(WhosehandError, match="P008"):
        workspace.ingest_pan(tmp_path / "bad", "bad")
    assert not any(table.rows for table in workspace.info().tables)
