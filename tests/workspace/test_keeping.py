"""What is stored stays until it is edited or erased, and an erasure takes nothing else."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path

import pytest
from support import EXAMPLES, write_pan

import whosehand
from whosehand import Heading, Statement, WhosehandError
from whosehand.progress import Watcher, watcher
from whosehand.store.engines import Access

ASKED = EXAMPLES / "case/letter.txt", EXAMPLES / "case/known"
MINE = Statement("The first", declaration="My own opinion.")


def test_cases_on_the_same_texts_keep_their_own_headings(workspace):
    headings = [("One", MINE), ("Two", None), ("One", "The second"), (None, None)]
    cases = [workspace.verify(*ASKED, title=title, examiner=who) for title, who in headings]
    assert len({case.name for case in cases}) == 4
    assert [workspace.case(case.name).heading for case in cases] == [c.heading for c in cases]
    assert workspace.verify(*ASKED, title="Two").name == cases[1].name
    listed = workspace.cases()[0]
    assert (listed.title, listed.finding) == ("One", cases[0].summary["conclusion"])
    assert listed.texts.endswith("letter.txt")


def test_an_edit_changes_only_what_it_names(workspace):
    name = workspace.verify(*ASKED, title="One", examiner=MINE).name
    workspace.edit_case(name, title="Two")
    assert workspace.case(name).heading == Heading("Two", "The first", MINE)
    workspace.edit_case(name, examiner="The second")
    assert workspace.case(name).heading == Heading("Two", "The second")
    assert workspace.replay(name).same


def test_a_corpus_goes_with_its_own_runs_only(workspace):
    def store(name, numbers):
        workspace.ingest_pan(write_pan(Path(f"{name}{numbers[0]}"), numbers), name)

    store("b", range(4))
    workspace.run("b", "vebav", name="on an earlier b")
    workspace.remove("corpus", "b")
    store("a", range(4, 8))
    store("b", range(8, 12))
    workspace.run("a", "gi", {"rounds": 2}, impostors="b", name="against b")
    workspace.run("b", "vebav", name="on b")
    foreseen = workspace.removal("corpus", "b", with_runs=True)
    assert (foreseen.removed, foreseen.used_by) == (["corpus b", "run on b"], ["run against b"])
    with pytest.raises(WhosehandError, match="run on b would now go too"):
        workspace.remove("corpus", "b", with_runs=True, expected=["corpus b"])
    assert workspace.remove("corpus", "b", with_runs=True, expected=foreseen.removed) == foreseen
    assert [run.name for run in workspace.runs()] == ["on an earlier b", "against b"]


def test_an_erasure_that_waits_for_the_database_can_be_cancelled(workspace):
    workspace.ingest_pan(write_pan(Path("pan"), range(2)), "pan")
    cancelled, watching = copy_context(), Watcher()
    watching.cancelled = True
    cancelled.run(watcher.set, watching)
    with ThreadPoolExecutor() as threads, workspace.context.database.writing(Access.INGEST):
        waiting = threads.submit(cancelled.run, workspace.remove, "corpus", "pan")
        assert isinstance(waiting.exception(30), whosehand.Cancelled)
    assert len(workspace.corpora()) == 1


def test_a_run_whose_corpus_is_erased_at_any_step_says_so(workspace):
    pan, steps = write_pan(Path("a"), range(4)), []

    def run(erased_at):
        def follow(*step):
            steps.append(step)
            if len(steps) == erased_at:
                workspace.remove("corpus", "a")

        steps.clear()
        workspace.ingest_pan(pan, "a")
        workspace.with_progress(follow).run("a", "gi", {"rounds": 2})

    run(None)
    workspace.remove("corpus", "a", with_runs=True)
    for step in range(len(steps)):
        with pytest.raises(WhosehandError, match="while it ran"):
            run(step + 1)
