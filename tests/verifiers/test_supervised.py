"""Plug-ins that learn from answered problems, and what they must never be given."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, prose, typeset

import whosehand
from whosehand import Document, Problem, UsageError, WhosehandError
from whosehand.features.digests import text_digest
from whosehand.verifiers import Scorer, Scores, SupervisedVerifier, Verifier
from whosehand.verifiers.contract import CHECKS

PAGE = (ROOT / "docs/plugins.md").read_text()
SECTION = PAGE.partition("## Learning from")[2].partition("\n## ")[0]
CLASSES, RUNS = (block.partition("```")[0] for block in SECTION.split("```python\n")[1:])
GIVEN = []  # all that the spies were passed, as bytes
TAUGHT = []  # for each lesson, the answers by questioned text


def note(*things):
    GIVEN.append(pickle.dumps(things))


def note_batch(batch):
    note(batch.trials, batch.allowed.tolist(), sorted(batch.library.texts.items()))


@dataclass
class Parrot(Scorer):
    """Repeats any answer that it was taught."""

    answers: dict
    otherwise: float = 0.5

    def score(self, batch):
        note_batch(batch)
        return Scores.plain([self.answers.get(t.questioned, self.otherwise) for t in batch.trials])


class Spy(SupervisedVerifier, frozen=True):
    name = "spy"
    otherwise: float = 0.5

    def learn(self, training, pool, library, seed):
        note(training.truth.tolist(), training.pool.authors, pool.texts, pool.authors, seed)
        note_batch(training.batch)
        questioned = (trial.questioned for trial in training.batch.trials)
        TAUGHT.append(dict(zip(questioned, training.truth.astype(float), strict=True)))
        return Parrot(TAUGHT[-1], self.otherwise)


class PlainSpy(Verifier, frozen=True):
    name = "plain"

    def fit(self, pool, library, seed):
        note(pool.texts, pool.authors, seed)
        return Parrot({})


def problems(numbers, flipped=False):
    """Labels and fields that each give the truth away. Flipping them leaves the texts alone."""
    for n in numbers:
        same = (n % 2 == 0) != flipped
        authors = [f"a{n}", f"a{n}" if same else f"b{n}"]
        known, questioned = (Document(prose(n, at, 40), author=a) for at, a in enumerate(authors))
        yield Problem(f"p{n}", questioned, [known], "english", None, same, {"authors": authors})


def filled(measured, training):
    GIVEN.clear(), TAUGHT.clear()
    workspace = whosehand.open(":memory:")
    workspace.add_problems(measured, "measured")
    workspace.add_problems(training, "training")
    return workspace


def answers_of(numbers):
    return {text_digest(each.questioned.text): each.truth for each in problems(numbers)}


@pytest.mark.parametrize("verifier", [Spy(), PlainSpy()])
def test_what_a_plugin_is_given_is_the_same_whatever_the_measured_answers_are(verifier):
    def given(measured, training):
        with filled(measured, training) as workspace:
            workspace.run("measured", verifier, train="training")
        return list(GIVEN)

    first = given(problems(range(8)), problems(range(8, 20)))
    assert first and first == given(problems(range(8), True), problems(range(8, 20)))
    # The record is keen enough to show a change in the answers that may be learnt.
    other = given(problems(range(8)), problems(range(8, 20), True))
    assert (first != other) == isinstance(verifier, Spy)


def test_a_training_problem_that_is_also_measured_is_left_out(caplog):
    turned = [replace(p, questioned=p.known[0], known=[p.questioned]) for p in problems([0, 1])]
    with filled(problems(range(8)), [*turned, *problems(range(4, 20))]) as workspace:
        run = workspace.run("measured", Spy(), train="training").run
        assert {result.score for result in workspace.results(run)} == {0.5}
    assert [answers_of(range(8, 20))] == TAUGHT and "6 problems" in caplog.text


def test_each_fold_learns_from_all_the_others_and_not_from_itself():
    with filled(problems(range(20)), problems([30])) as workspace:
        summary = workspace.run("measured", Spy(), cross_validate=4)
        assert {result.raw for result in workspace.results(summary.run)} == {0.5}
    every = answers_of(range(20))
    assert summary.scored == 20 and [len(lesson) for lesson in TAUGHT] == [15] * 4
    assert all(lesson.items() <= every.items() for lesson in TAUGHT)
    assert sorted(text for lesson in TAUGHT for text in every.keys() - lesson) == sorted(every)


def test_stored_scores_serve_only_while_the_training_answers_stand(monkeypatch):
    monkeypatch.setattr("whosehand.workspace.runs.scoring.code_fingerprint", lambda _: "as it was")
    with filled(problems(range(8)), problems(range(8, 20))) as workspace:
        first, again = (workspace.run("measured", Spy(), train="training", name=n) for n in "ab")
        Path("truth.txt").write_text("p8 N\n")
        workspace.ingest_truth("truth.txt", "training")
        changed = workspace.run("measured", Spy(), train="training")
    assert (first.scored, again.scored, changed.scored, len(TAUGHT)) == (8, 0, 8, 2)


def test_mistakes_get_one_message():
    with filled(problems(range(8)), problems(range(8, 20))) as workspace:
        with pytest.raises(UsageError, match="spy learns from answered problems"):
            workspace.run("measured", Spy())
        with pytest.raises(WhosehandError, match="chances from 0 to 1"):
            workspace.run("measured", Spy(otherwise=-2.0), train="training")
        workspace.add_problems(problems(range(8)), "twin")
        with pytest.raises(WhosehandError, match="but those that are measured"):
            workspace.run("measured", Spy(), train="twin")


@pytest.fixture
def manual():
    exec(CLASSES, names := {"__name__": "__main__"})
    return names


def test_the_manuals_plugin_keeps_the_contract_and_travels_to_workers(manual):
    for check in CHECKS[:6]:
        check(manual["Regression"]())
    scores = []
    for jobs in 1, 2:
        with filled(problems(range(8)), problems(range(8, 20))) as workspace:
            run = workspace.run("measured", manual["Regression"](), train="training", jobs=jobs)
            scores.append([result.score for result in workspace.results(run.run)])
    assert scores[0] == scores[1] and np.ptp(scores[0]) > 0


def test_the_manuals_plugin_stands_beside_fusion_and_gi_on_pan(manual, corpora, cli, tmp_path):
    for name in "pan14-train", "pan15-train":
        Path(name).symlink_to(corpora / name)
    exec(RUNS, manual)
    command = "evaluate", "regression", "fusion", "gi", "--matrix", "auc", "--format"
    macro = {c["method"]: c for c in cli(*command, "json").json if c["group"] == "macro"}
    assert macro["regression"]["low"] > 0.5, "what it learnt should beat guessing"
    text, overrun = typeset(cli(*command, "latex").out, tmp_path)
    assert overrun == 0
    for method, cell in macro.items():
        (line,) = (line for line in text.splitlines() if line.split()[:1] == [method])
        assert "pan14" in line and f"{cell['value']:.3f}" in line
