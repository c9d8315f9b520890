"""How a run's work is divided: workers, progress, and problems that are too large."""

import gc
import os
import time
import weakref
from contextlib import contextmanager

import loky
import pytest
from processes import rows
from support import prose, write_pan

import whosehand
from whosehand import Document, Problem, WhosehandError
from whosehand.verifiers.registry import VERIFIERS
from whosehand.workspace.runs import executors, pool_cache, scoring


@pytest.fixture
def filled(tmp_path):
    with whosehand.open("pan.db") as workspace:
        workspace.ingest_pan(write_pan(tmp_path / "pan", words=100), "pan")
        yield workspace


@pytest.mark.parametrize(("tasks", "cores", "started"), [(1, 8, []), (3, 8, [3]), (30, 4, [4])])
def test_no_more_workers_start_than_there_are_batches_or_cores(monkeypatch, tasks, cores, started):
    asked, processes = [], executors._processes

    @contextmanager
    def counted(jobs):
        asked.append(jobs)
        with processes(1) as pool:
            yield pool

    monkeypatch.setattr(executors, "_processes", counted)
    monkeypatch.setattr(loky, "cpu_count", lambda: cores)
    found = executors.results(pow, ((2, power) for power in range(tasks)), 20, None)
    assert (sorted(found), asked) == ([2**power for power in range(tasks)], started)


def test_a_worker_that_holds_much_memory_is_not_restarted():
    def hold(context, task):
        context.setdefault("held", b"x" * 320_000_000)
        time.sleep(1.1)  # loky looks for leaks once a second
        return os.getpid()

    context = {}
    assert len(set(executors.results(hold, ((context, task) for task in range(5)), 2, None))) <= 2


@pytest.mark.parametrize("method", ["fusion", "gi", "vebav"])
def test_a_batchs_counts_are_freed_without_the_collector_of_cycles(filled, monkeypatch, method):
    """The command line seldom calls it, so memory would grow with the corpus."""
    libraries, score_task = [], scoring.score_task

    def watched(fit, task):
        libraries.append(weakref.ref(task.library))
        return score_task(fit, task)

    monkeypatch.setattr(scoring, "score_task", watched)
    monkeypatch.setattr(scoring, "_BATCH_TEXTS", 20)
    gc.disable()
    try:
        filled.run("pan", method)
        assert len(libraries) > 1 and not any(each() for each in libraries)
    finally:
        gc.enable()


def test_a_slow_method_reports_and_keeps_its_work_in_small_steps(filled, monkeypatch):
    """Here every trial takes longer than a batch should."""
    monkeypatch.setattr(scoring, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(whosehand.verifiers.Scorer, "first_batch", 1)
    kept = []
    filled.context.progress = lambda task, done, total: kept.append(
        (done, rows("pan.db", "scores"))
    )
    filled.run("pan", "lambdag", {"repetitions": 1})
    assert kept == [(done, done) for done in range(25)]


def test_an_interrupted_count_of_the_pool_is_kept(filled, monkeypatch):
    def interrupt(task, done, total):
        if task == "Counting the pool" and done >= 20:
            raise KeyboardInterrupt

    monkeypatch.setattr(pool_cache, "SECONDS_BETWEEN_SAVES", -1)
    filled.context.progress = interrupt
    with pytest.raises(KeyboardInterrupt):
        filled.run("pan", "gi")
    assert rows("pan.db", "feature_counts") == 20


@pytest.mark.parametrize("method", ["coav", "lambdag"])
def test_a_vast_problem_is_refused_before_any_work(filled, monkeypatch, method):
    monkeypatch.setattr(VERIFIERS[method], "most_characters", 20_000)
    texts = Document(prose(0, 0)), (Document(prose(0, 1, 5000)),)
    filled.add_problems([Problem("vast", *texts)], "pan")
    with pytest.raises(WhosehandError, match=r"vast of 'pan' has [\d,]+ characters"):
        filled.run("pan", method)
    assert rows("pan.db", "scores") == rows("pan.db", "feature_counts") == 0


def test_a_vast_setting_is_refused(filled):
    with pytest.raises(WhosehandError, match="out of range"):
        filled.run("pan", "vebav", {"k": 10**22})
