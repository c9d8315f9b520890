"""How well `attribute` ranks, names and abstains: on PAN's problems and the Federalist Papers.

Usage: python benchmarks/attribution.py CORPORA [pan18] [pan19] [federalist]
"""

import json
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from sklearn.metrics import f1_score

import whosehand

STRANGER = "<UNK>"


def attribute(*texts, **options):
    with whosehand.open(":memory:") as workspace:
        return workspace.attribute(*texts, **options).findings


def problems(archive, **options):
    """Each problem's findings, paired with the true authors."""
    with TemporaryDirectory() as folder, ZipFile(archive) as zipped:
        zipped.extractall(folder)
        for problem in sorted(Path(folder).glob("problem*")):
            listed = json.loads((problem / "ground-truth.json").read_bytes())["ground_truth"]
            truth = {each["unknown-text"]: each["true-author"] for each in listed}
            findings = attribute(problem, problem, **options)
            yield problem.name, [(truth[Path(each.questioned).name], each) for each in findings]


def naming(pairs):
    named = [(author, finding.best) for author, finding in pairs if finding.best]
    right = sum(author == best for author, best in named)
    by_candidates = sum(author != STRANGER for author, _ in pairs)
    return (
        f"named {len(named)} of {len(pairs)}, {1 - right / max(len(named), 1):.1%} wrongly; "
        f"found {right / by_candidates:.1%} of the {by_candidates} texts by a candidate"
    )


def pan18(corpora):
    scores, every = [], []
    for name, pairs in problems(corpora / "pan18-attribution.zip", closed=True):
        truth, firsts = zip(*((a, each.candidates[0].author) for a, each in pairs), strict=True)
        scores.append(f1_score(truth, firsts, average="macro"))
        every += pairs
        print(f"{name}: macro F1 {scores[-1]:.3f}")
    print(f"PAN 2018, closed: macro F1 {fmean(scores):.3f}; {naming(every)}")


def pan19(corpora):
    every = []
    for name, pairs in problems(corpora / "pan19-attribution.zip"):
        every += pairs
        print(f"{name}: {naming(pairs)}")
    print(f"PAN 2019, open: {naming(every)}")


def federalist(corpora):
    known, disputed = corpora / "federalist/known", corpora / "federalist/questioned/disputed"
    for title, candidates, closed in (
        ("Closed", known, True),
        ("Closed, without Jay", [known / "hamilton", known / "madison"], True),
        ("Open", known, False),
        ("Open, without Madison", [known / "hamilton", known / "jay"], False),
    ):
        named = Counter(each.best for each in attribute(disputed, candidates, closed=closed))
        print(f"{title}: {dict(named)}")
    novels = sorted((corpora / "british-fiction").glob("*.txt"))
    novelists = list(dict.fromkeys(path.stem.partition("_")[0] for path in novels))
    for names in (novelists[:1], novelists[1:3], novelists[:4], novelists[4:8], novelists):
        rivals = [
            whosehand.Document(path.read_text("utf-8", "replace"), path.name, author=name)
            for name in names
            for path in novels
            if path.stem.startswith(f"{name}_")
        ]
        findings = attribute(disputed, [known / "hamilton", known / "jay", *rivals])
        print(f"The same, with {len(names)} novelists: {dict(Counter(f.best for f in findings))}")
    for name in ("hamilton", "madison"):
        with whosehand.open(":memory:") as workspace:
            cases = [workspace.verify(paper, known / name) for paper in sorted(disputed.iterdir())]
        print(f"`verify` against {name}: {dict(Counter(each.evidence.verdict for each in cases))}")


if __name__ == "__main__":
    for job in sys.argv[2:] or ("pan18", "pan19", "federalist"):
        {"pan18": pan18, "pan19": pan19, "federalist": federalist}[job](Path(sys.argv[1]))
