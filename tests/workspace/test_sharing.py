"""Readers who may not write, and a Dask cluster whose workers may die."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from postgres import PASSWORD, free_port
from processes import wait_for
from support import write_pan

import whosehand
from whosehand.workspace.runs import scoring

READING = [
    "list corpora",
    "list runs",
    "show run gi",
    "show corpus pan",
    "evaluate gi",
    "export gi",
    "compare gi vebav",
    "audit pan",
    "db info",
    "db check",
    "run pan --method gi --name gi",
]


def fill(database, folder):
    with whosehand.open(database) as workspace:
        workspace.ingest_pan(write_pan(folder, range(12)), "pan")
        for method in ("gi", "vebav"):
            workspace.run("pan", method, name=method)


def assert_reads_only(cli, database):
    for line in READING:
        outcome = cli(*line.split(), "--db", database)
        assert outcome.status == 0 and outcome.out, (line, outcome.err)
    refused = cli("run", "pan", "--method", "asgalf", "--db", database)
    assert refused.status == 1 and "needs" in refused.err


def test_a_read_only_role(cli, postgres, tmp_path):
    fill(url := postgres.new_database(), tmp_path / "pan")
    postgres.execute(f"CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}'")
    postgres.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA {url.split('%3D')[1]} TO reader")
    assert_reads_only(cli, url.replace("tester", "reader"))


def test_a_read_only_file_in_a_read_only_folder(cli, tmp_path):
    folder = Path(tempfile.mkdtemp())
    fill(folder / "lab.db", tmp_path / "pan")
    for line in [*READING, "run pan --method asgalf --set rounds=1"]:
        cli(*line.split(), "--db", folder / "lab.db")  # imports all, while that is still allowed
    (folder / "lab.db").chmod(0o444)
    folder.chmod(0o555)
    user = os.geteuid()
    try:
        os.seteuid(user or 65534)  # root may write anything
        assert_reads_only(cli, folder / "lab.db")
    finally:
        os.seteuid(user)
        folder.chmod(0o755)
        shutil.rmtree(folder)


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A real scheduler and two workers on loopback, in a folder apart from the data."""
    address, folder = f"tcp://127.0.0.1:{free_port()}", tmp_path / "elsewhere"
    folder.mkdir()
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "2s")

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
        local = "--dashboard-address", "127.0.0.1:0"
        return subprocess.Popen([*command, *local], cwd=folder, stderr=subprocess.DEVNULL)

    alone = "--no-nanny", "--nthreads", "1", "--host", "127.0.0.1"
    processes = [dask("scheduler", "--host", address)]
    processes += [dask("worker", address, *alone) for _ in range(2)]
    from distributed import Client

    try:
        with Client(address, timeout=90, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == 2)
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_results_though_a_worker_dies(
    cluster, postgres, tmp_path, monkeypatch
):
    address, worker = cluster
    monkeypatch.setattr(scoring, "_BATCH_TEXTS", 15)
    pan, results = write_pan(tmp_path / "pan", range(30)), []

    def kill_a_worker(task, done, total):
        if done:
            worker.kill()

    for database, scheduler in [(postgres.new_database(), address), (tmp_path / "local.db", None)]:
        with whosehand.open(database) as workspace:
            workspace.ingest_pan(pan, "pan")
            workspace.context.progress = kill_a_worker
            for method in ("vebav", "fusion"):
                results.append(
                    workspace.results(workspace.run("pan", method, scheduler=scheduler).run)
                )
            assert workspace.check() == []
    assert worker.poll() is not None
    assert results[:2] == results[2:]
