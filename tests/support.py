"""Helpers that tests import."""

import json
import os
import random
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
SHARED_CORPORA = ROOT.parent / "shared" / "corpora"


def need(condition, why):
    """Skip without something that can be installed; in CI its absence is a failure."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def prose(author, seed, words=250):
    """Random sentences in which each author has habits of their own."""
    habits, chance = random.Random(f"author {author}"), random.Random(f"text {author} {seed}")
    common = """the of and to in that it was for with but as on not by at from which when there
    however because while upon very quite rather so then also would could this they we had"""
    topics = """house river market letter garden window morning road winter table paper engine
    harbour school forest candle bridge dinner walked opened carried noticed waited green old"""
    vocabulary = common.split() + topics.split()
    weights = [habits.lognormvariate(0, 0.8) for _ in vocabulary]
    commas, length = habits.uniform(0.02, 0.2), habits.randint(7, 20)
    sentences = []
    while words > 0:
        drawn = chance.choices(vocabulary, weights, k=max(3, int(chance.gauss(length, 3))))
        body = [word + "," * (chance.random() < commas) for word in drawn[:-1]]
        sentences.append(" ".join([*body, drawn[-1]]).capitalize() + ".")
        words -= len(drawn)
    return " ".join(sentences)


def write_pan(folder, numbers=range(24), *, truth=True, genre="essays", words=250):
    """A PAN 2014 dataset. Even problems are by one author; each has one to three known texts."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "contents.json").write_text(json.dumps({"language": "english", "genre": genre}))
    for number in numbers:
        problem = folder / f"P{number:03}"
        problem.mkdir(exist_ok=True)
        questioned_author = number if number % 2 == 0 else f"other {number}"
        (problem / "unknown.txt").write_text(prose(questioned_author, "unknown", words))
        for known in range(1 + number % 3):
            (problem / f"known{known + 1:02}.txt").write_text(prose(number, known, words))
    if truth:
        lines = [f"P{number:03} {'NY'[number % 2 == 0]}\n" for number in numbers]
        (folder / "truth.txt").write_text("".join(lines))
    return folder


def write_texts(folder, authors=range(100, 130), each=1, words=250):
    """One subfolder for each author."""
    for author in authors:
        (folder / f"writer-{author}").mkdir(parents=True, exist_ok=True)
        for text in range(each):
            (folder / f"writer-{author}" / f"{text}.txt").write_text(prose(author, text, words))
    return folder
