"""A score is a function of content, whatever happens around it."""

import random
import shutil

import pytest
from support import write_pan, write_texts

import whosehand
from whosehand.workspace.runs import scoring

METHODS = ["vebav", "gi", "asgalf", "fusion"]


def answers(workspace, run):
    return {result.problem[-3:]: (result.raw, result.score) for result in workspace.results(run)}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_pan(folder / "pan", range(16), words=120)
    write_texts(folder / "pool", range(100, 120), words=120)
    return folder


@pytest.fixture(scope="module")
def undisturbed(data):
    with whosehand.open(data / "plain.db") as workspace:
        workspace.ingest_pan(data / "pan", "pan")
        workspace.ingest_impostors(data / "pool", "pool")
        return {
            (method, pool): answers(workspace, workspace.run("pan", method, impostors=pool).run)
            for method in METHODS
            for pool in (None, "pool")
        }


@pytest.mark.parametrize("seed", range(2))
def test_names_order_batches_and_history_change_no_score(
    workspace, data, undisturbed, tmp_path, monkeypatch, seed
):
    chance = random.Random(seed)
    monkeypatch.setattr(scoring, "_BATCH_TEXTS", chance.randint(25, 45))
    for file in chance.sample(sorted((data / "pool").rglob("*.txt")), 20):
        workspace.ingest_impostors(shutil.copy(file, tmp_path / "renamed.txt"), "others")
    numbers, history = chance.sample(range(16), 16), {}
    for part in range(2):
        folder = write_pan(tmp_path / str(part), numbers[part::2], truth=False, words=120)
        for problem in folder.glob("P*"):
            problem.rename(folder / f"{chance.choice('XYZ')}{problem.name}")
        workspace.ingest_pan(folder, "renamed")
        run = workspace.run("renamed", method := chance.choice(METHODS), impostors="others").run
        history[run] = answers(workspace, run)
        assert history[run].items() <= undisturbed[method, "pool"].items()
        if chance.random() < 0.5:
            workspace.prune()
    for method in METHODS:
        run = workspace.run("renamed", method).run
        assert answers(workspace, run) == undisturbed[method, None]
        assert workspace.run("renamed", method, name=method).scored == 0
    workspace.remove("corpus", "renamed", "others")
    assert {run: answers(workspace, run) for run in history} == history
    assert workspace.check() == []


def test_two_jobs_give_the_same_scores(workspace, data, undisturbed, monkeypatch):
    monkeypatch.setattr(scoring, "_BATCH_TEXTS", 30)
    workspace.ingest_pan(data / "pan", "pan")
    workspace.ingest_impostors(data / "pool", "pool")
    for method in ("vebav", "asgalf"):
        summary = workspace.run("pan", method, impostors="pool", jobs=2)
        assert answers(workspace, summary.run) == undisturbed[method, "pool"]
        again = workspace.run(
            "pan", method, {"k" if method == "vebav" else "rounds": 4}, impostors="pool"
        )
        assert (again.scored, again.documents_counted) == (16, 0)
