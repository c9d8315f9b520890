"""Runs: incremental work, names, pools and training, on both engines."""

import pytest
from support import prose, write_pan, write_texts

import whosehand
from whosehand import UsageError, WhosehandError
from whosehand.workspace.runs import scoring

QUICK = {"rounds": 10, "impostors": 5}


@pytest.fixture
def filled(workspace, tmp_path):
    workspace.ingest_pan(write_pan(tmp_path / "pan"), "pan")
    workspace.ingest_impostors(write_texts(tmp_path / "pool"), "pool")
    return workspace


def scores(workspace, run):
    return {result.problem: result.score for result in workspace.results(run)}


def work(summary):
    return summary.scored, summary.reused, summary.documents_counted


@pytest.mark.parametrize("method", ["vebav", "gi", "asgalf"])
def test_a_repeated_run_counts_and_scores_nothing(filled, method):
    first = filled.run("pan", method)
    again, renamed = filled.run("pan", method), filled.run("pan", method, name="other")
    assert (work(first), work(again), work(renamed)) == ((24, 0, 72), (0, 24, 0), (0, 24, 0))
    assert again.run == first.run
    assert scores(filled, "other") == scores(filled, first.run)


def test_a_new_seed_scores_anew_from_cached_counts(filled):
    filled.run("pan", "gi", QUICK, name="one")
    assert work(filled.run("pan", "gi", QUICK, seed=1, name="two")) == (24, 0, 0)
    assert scores(filled, "one") != scores(filled, "two")


def test_ten_more_problems_cost_ten_scores_and_move_the_name(filled, tmp_path, caplog):
    filled.run("pan", "gi", QUICK, impostors="pool", name="gi")
    before = scores(filled, "gi")
    added = filled.ingest_pan(write_pan(tmp_path / "pan", range(34)), "pan")
    assert (added.added, added.unchanged) == (10, 24)
    assert work(filled.run("pan", "gi", QUICK, impostors="pool", name="gi")) == (10, 24, 29)
    old = filled.runs()[0].name
    assert old != "gi" and f"now '{old}'" in caplog.text
    assert scores(filled, old) == before
    assert before.items() <= scores(filled, "gi").items()


def test_a_taken_name_needs_replace(filled):
    filled.run("pan", "vebav", name="mine")
    with pytest.raises(WhosehandError, match="replace=True"):
        filled.run("pan", "vebav", {"power": 1}, name="mine")
    filled.run("pan", "vebav", {"power": 1}, name="mine", replace=True)
    assert filled.run_record("mine").run.settings["power"] == 1


def test_new_truth_changes_the_table_without_scoring(workspace, tmp_path):
    workspace.ingest_pan(write_pan(tmp_path / "pan", truth=False), "pan")
    run = workspace.run("pan", "gi", QUICK).run
    before, aucs = scores(workspace, run), []
    for marks in ("NY", "YN"):
        truth = "".join(f"P{n:03} {marks[n % 2 == 0]}\n" for n in range(24))
        (tmp_path / "truth.txt").write_text(truth)
        workspace.ingest_truth(tmp_path / "truth.txt", "pan")
        aucs.append(workspace.evaluate(run)[0].measures.auc)
    assert aucs[0] > 0.9 and sum(aucs) == pytest.approx(1)
    assert workspace.run("pan", "gi", QUICK).run == run
    assert scores(workspace, run) == before


def test_an_interrupted_run_resumes(filled, monkeypatch):
    def interrupt(task, done, total):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(scoring, "_BATCH_TEXTS", 20)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(filled.context, "progress", interrupt)
        filled.run("pan", "vebav", name="run")
    resumed = filled.run("pan", "vebav", name="run")
    assert resumed.scored and resumed.reused and resumed.problems == 24


def test_training_uses_the_other_corpus_only(filled, tmp_path):
    filled.ingest_pan(write_pan(tmp_path / "new", range(50, 70)), "labelled")
    filled.ingest_pan(write_pan(tmp_path / "blind", range(50, 70), truth=False), "blind")
    labelled, blind = (filled.run(name, "gi", QUICK, train="pan") for name in ("labelled", "blind"))
    assert scores(filled, labelled.run) == scores(filled, blind.run)
    assert labelled.calibration == "fitted on 'pan'"
    assert filled.evaluate(labelled.run)[0].measures.accuracy > 0.85
    with pytest.raises(UsageError, match="cross_validate"):
        filled.run("pan", "gi", train="pan")
    with pytest.raises(WhosehandError, match="ingest_truth"):
        filled.run("pan", "gi", train="blind")


def test_a_problems_own_truth_never_moves_its_out_of_fold_score(filled, tmp_path):
    first = filled.run("pan", "gi", QUICK, cross_validate=4)
    before = scores(filled, first.run)
    (tmp_path / "truth.txt").write_text("P000 N")
    filled.ingest_truth(tmp_path / "truth.txt", "pan")
    second = filled.run("pan", "gi", QUICK, cross_validate=4)
    after = scores(filled, second.run)
    assert "out-of-fold" in first.calibration and second.scored == 0
    assert after["P000"] == before["P000"] and after != before


def test_a_vote_is_its_members_median(filled):
    sets = ["F1", "F5", "F12"]
    vote = filled.run("pan", "vebav", vote={"features": sets})
    members = [filled.run("pan", "vebav", {"features": name}) for name in sets]
    assert [member.scored for member in members] == [0, 0, 0]
    alone = [scores(filled, member.run) for member in members]
    assert scores(filled, vote.run) == {p: sorted(s[p] for s in alone)[1] for p in alone[0]}


def test_a_replaced_problem_leaves_old_runs_true(filled, tmp_path):
    filled.run("pan", "gi", QUICK, name="old")
    before = scores(filled, "old"), filled.run_record("old")
    (tmp_path / "pan/P000/unknown.txt").write_text(prose("someone", 0))
    with pytest.raises(WhosehandError, match=r"P000.*replace=True"):
        filled.ingest_pan(tmp_path / "pan", "pan")
    assert filled.ingest_pan(tmp_path / "pan", "pan", replace=True).changed == 1
    assert len(filled.texts("pan")) == 72
    assert (scores(filled, "old"), filled.run_record("old")) == before


def test_unusable_pools_are_named_and_store_no_run(filled, tmp_path):
    filled.ingest_impostors(tmp_path / "pool", "dutch", language="NL")
    filled.ingest_pan(write_pan(tmp_path / "lone", [1]), "lone")
    with pytest.raises(WhosehandError, match="another language"):
        filled.run("pan", "gi", impostors="dutch")
    with pytest.raises(WhosehandError, match="Nothing is left in the pool for P001"):
        filled.run("lone", "gi")
    assert filled.runs() == []


@pytest.mark.parametrize(
    "options", [{}, {"impostors": "pool"}, {"train": "pan"}, {"cross_validate": 2}]
)
def test_a_stray_problem_goes_unanswered_and_stops_nothing(tmp_path, options, caplog):
    (write_pan(tmp_path / "big/b", [999]) / "contents.json").write_text('{"language": "French"}')
    write_pan(tmp_path / "big/a", range(101), words=40)
    with whosehand.open() as workspace:
        workspace.ingest_pan(tmp_path / "big", "big")
        workspace.ingest_pan(write_pan(tmp_path / "pan", range(200, 208)), "pan")
        workspace.ingest_impostors(write_texts(tmp_path / "pool"), "pool")
        found = scores(workspace, workspace.run("big", "gi", QUICK, **options).run)
    assert found["P999"] == 0.5 != found["P000"] and "unanswered: french" in caplog.text


def test_a_large_pool_is_sampled(filled):
    run = filled.run("pan", "gi", QUICK, pool_size=20).run
    assert list(filled.run_record(run).pool_sizes) == [20]


def test_a_failed_ingest_stores_nothing(filled, tmp_path):
    write_pan(tmp_path / "pan", range(30))
    (tmp_path / "pan/P029/unknown.txt").write_bytes(b"")
    before = filled.info().tables
    with pytest.raises(WhosehandError, match="P029"):
        filled.ingest_pan(tmp_path / "pan", "pan")
    assert filled.info().tables == before
