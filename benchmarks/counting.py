"""Counting beside scikit-learn, and VEBAV beside a plain version with collections.Counter."""

import math
import shutil
import statistics
import tempfile
import unicodedata
from collections import Counter
from itertools import pairwise
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from timing import Row, command, row, seconds

import whosehand
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Characters
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.readers.pan.problems import read_problems
from whosehand.readers.records import Problem

PLAIN = "one plain F12 run"
GRID = (
    f"--grid=features={','.join(f'F{number}' for number in range(1, 15))}",
    "--grid=power=0.2,0.4,0.6,0.8,1,2,3,4,5,6,7,8,9,10",
)


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    return [*_four_grams(corpora / "pan14-train/english-essays"), *_vebav(corpora / "pan14-train")]


def _four_grams(essays: Path) -> list[Row]:
    texts = list({d.text for each in read_problems(essays) for d in (each.questioned, *each.known)})
    features = FeatureSet(Characters(), 4, 4)
    vectorizer = CountVectorizer(
        analyzer="char", ngram_range=(4, 4), lowercase=False, max_features=10_000
    )

    def count() -> list:
        return [features.count(Text(text)) for text in texts]

    def tabulate() -> object:
        counts = count()
        return Vocabulary.most_frequent(counts, 10_000).matrix(counts, shares=False)

    theirs = "CountVectorizer", seconds(lambda: vectorizer.fit_transform(texts), 2)
    return [
        row("Count the essays' character 4-grams", seconds(count, 5), *theirs),
        row("The same, with the top 10,000 as a matrix", seconds(tabulate, 5), *theirs),
    ]


def _vebav(pan14: Path) -> list[Row]:
    problems, expected = list(read_problems(pan14)), {}
    plain = seconds(lambda: expected.update({each.name: _plain_f12(each) for each in problems}))
    with tempfile.TemporaryDirectory() as folder:
        grid, times = Path(folder, "grid.db"), []
        command(grid, "ingest", "pan", pan14, "--name", "pan14")
        for _ in range(3):
            one = shutil.copy(grid, Path(folder, "one.db"))
            times.append(command(one, "run", "pan14", "--method", "vebav", "--name", "F12"))
        alone = statistics.median(times)
        swept = command(grid, "sweep", "pan14", "--method", "vebav", *GRID)
        with whosehand.open(one) as workspace:
            if any(abs(r.score - expected[r.problem]) > 1e-9 for r in workspace.results("F12")):
                raise SystemExit("VEBAV's scores differ from the plain version's.")
    return [
        row("VEBAV F12 on pan14, cold", alone, PLAIN, plain),
        row("VEBAV's grid of 196 cells, cold", swept, PLAIN, plain),
    ]


def _plain_f12(problem: Problem) -> float:
    known = "\n".join(document.text for document in problem.known)
    number = 5 if len(known) > 15_000 else 3
    edges = [index * len(known) // number for index in range(number + 1)]
    texts = [*(known[start:stop] for start, stop in pairwise(edges)), problem.questioned.text]
    counts = [
        Counter(("F1", each) for each in text)
        + Counter(("F3", each) for each in text if unicodedata.category(each)[0] == "P")
        + Counter(("F6", text[at : at + 3]) for at in range(len(text) - 2))
        for text in texts
    ]
    shared = list(set.intersection(*map(set, counts)))
    *chunks, questioned = (
        [each[feature] / len(text) for feature in shared]
        for each, text in zip(counts, texts, strict=True)
    )

    def cosine(x: list[float], y: list[float]) -> float:
        return sum(a * b for a, b in zip(x, y, strict=True)) / (math.hypot(*x) * math.hypot(*y))

    representative = min(chunks, key=lambda x: sum(cosine(x, y) for y in chunks))
    *near, far = (
        sum(abs(a - b) ** 0.6 for a, b in zip(representative, x, strict=True)) ** (1 / 0.6)
        for x in [*chunks, questioned]
    )
    limit = statistics.fmean(near) + statistics.pstdev(near)
    return 0.5 if abs(limit - far) < 0.001 else limit / (limit + far)
