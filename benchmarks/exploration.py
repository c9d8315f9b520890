"""Trees of whole novels beside bitig's, `explore` on 2,000 texts, and agreement with bitig.

`speed.py --only exploration` gives the times. `exploration.py CORPORA PEER_PYTHON` gives the
agreement.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import IMPORTS, Row, call, command, command_with_memory, peer, python, row, seconds

import whosehand
from whosehand.corpus.cuts import passages
from whosehand.readers.texts import read_texts
from whosehand.reports.cells import Figure
from whosehand.reports.tables import show

WORDS = 500  # bitig's default
SEGMENT = 2000
SIDES = "Austen", "Dickens"
TEXTS = 2000


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    novels, against = corpora / "british-fiction", "bitig cluster"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        theirs = peer_python.with_name("bitig"), "cluster", novels, "--n-clusters", 11
        bitig = seconds(lambda: call(*theirs, cwd=folder), 2)

        def tree(*options: object) -> float:
            ours = "cluster", novels, "--groups", 11, "--newick", folder / "tree.nwk", *options
            return min(command(":memory:", *ours) for _ in range(3))

        cosine = tree("--measure", "cosine", "--words", WORDS)
        page = "explore", _passages(novels, folder), "--report", folder / "page.html"
        taken, peak = command_with_memory(":memory:", *page)
        return [
            row("A tree of 26 novels by the style distance", tree(), against, bitig),
            row("A tree of 26 novels by cosine Delta on every word", cosine, against, bitig),
            row(f"Explore {TEXTS:,} texts", taken, "importing the libraries", python(IMPORTS)),
            row(f"Explore {TEXTS:,} texts, MB", peak, "the limit", 2000),
        ]


def _passages(novels: Path, folder: Path) -> Path:
    rows = [
        {"author": novel.author, "work": Path(novel.path).stem, "text": passage}
        for novel in read_texts([novels])
        for passage in passages(novel.text, 2700)
    ]
    assert len(rows) >= TEXTS
    (table := folder / "passages.jsonl").write_text("\n".join(map(json.dumps, rows[:TEXTS])))
    return table


def agreement(corpora: Path, peer_python: Path) -> list[Row]:
    """bitig reads only UTF-8, and its Zeta cuts no segments, so it is given files that suit it."""
    with tempfile.TemporaryDirectory() as name, whosehand.open(":memory:") as workspace:
        (novels := Path(name, "novels")).mkdir()
        for novel in read_texts([corpora / "british-fiction"]):
            stem, words = Path(novel.path).stem, re.findall(r"[^\W\d_]+", novel.text)
            (novels / f"{stem}.txt").write_text(novel.text, encoding="utf-8")
            (side := Path(name, "segments", novel.author)).mkdir(parents=True, exist_ok=True)
            for at in range(SEGMENT, len(words) + 1, SEGMENT) if novel.author in SIDES else ():
                (side / f"{stem}-{at}").write_text(" ".join(words[at - SEGMENT : at]))
        bitig = peer(peer_python, "bitig_corpus.py", novels, WORDS, *SIDES)
        chart = workspace.map(novels, words=WORDS)
        order = [[Path(t.name).stem for t in chart.texts].index(n) for n in bitig["names"]]
        pairs, rows = np.triu_indices(len(order), 1), []
        for measure in ("burrows", "cosine", "eder"):
            ours = workspace.distances(novels, measure, words=WORDS).matrix[np.ix_(order, order)]
            for way in ("scaled as stylo", "scaled as bitig"):
                theirs = np.array(bitig[way][measure])
                rows.append(_beside(f"{measure}, {way}", ours[pairs], theirs[pairs]))
        rows.append(_beside("PCA, up to sign", abs(chart.points[order]), np.abs(bitig["pca"])))
        markers = workspace.contrast(novels, *SIDES, segment=SEGMENT, top=200, compounds=False)
        zetas = [(m.zeta, bitig["zeta"][m.feature]) for m in markers if m.kind == "word"]
        return [*rows, _beside("Zeta of 400 words", *np.array(zetas).T)]


def _beside(measure: str, ours: np.ndarray, theirs: np.ndarray) -> Row:
    return {
        "measure": measure,
        "largest difference": Figure(f"{np.abs(ours - theirs).max():.2g}"),
        "correlation": Figure(f"{np.corrcoef(ours.ravel(), theirs.ravel())[0, 1]:.5f}"),
    }


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    show(agreement(Path(sys.argv[1]), Path(sys.argv[2]).absolute()), "markdown")
