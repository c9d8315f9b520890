"""How well `cluster` finds the authors of books, told only how many there are.

The style distance was chosen on every corpus here but the Polish novels.
"""

import argparse
import json
import lzma
from collections import defaultdict
from pathlib import Path

from sklearn.metrics import adjusted_rand_score

import whosehand
from whosehand.features.words import word_edges
from whosehand.reports.tables import show

CORPORA = "polish-novels", "english-novels", "spanish-novels", "portuguese-novels"
CORPORA += "arabic-books", "japanese-prose"
WORDS = 3000
MOST_BOOKS = 3  # by one author
DELTA_WORDS = 100, 300, 1000, 3000


def books(path: Path) -> list[tuple[str, str]]:
    """Each author's first books, as (author, opening). The Polish novels are all kept."""
    by_author = defaultdict(list)
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for book in map(json.loads, lines):
            edges = word_edges(book["text"])
            by_author[book["author"]].append(book["text"][: edges[min(WORDS, len(edges) - 1)]])
    fewest = 1 if path.name.startswith("polish") else 2
    kept = {author: texts for author, texts in by_author.items() if len(texts) >= fewest}
    return [(author, text) for author, texts in kept.items() for text in texts[:MOST_BOOKS]]


def measure(path: Path) -> dict[str, object]:
    authors, texts = zip(*books(path), strict=True)
    nameless, groups = list(map(whosehand.Document, texts)), len(set(authors))
    with whosehand.open(":memory:") as workspace:

        def agreement(**options: object) -> float:
            return adjusted_rand_score(authors, workspace.cluster(nameless, **options).groups)

        deltas = [agreement(measure="cosine", words=n, groups=groups) for n in DELTA_WORDS]
        return {
            "corpus": path.name.removesuffix(".jsonl.xz"),
            "books": len(texts),
            "authors": groups,
            "style": agreement(groups=groups),
            "style, number of groups not given": agreement(),
            "cosine Delta at its best": max(deltas),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds authors/")
    folder = parser.parse_args().corpora / "authors"
    show([measure(folder / f"{name}.jsonl.xz") for name in CORPORA], "markdown")
