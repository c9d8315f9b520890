"""How well `--rolling` finds the joint between two novelists, and how seldom it invents one.

Usage: python benchmarks/joints.py CORPORA [attribute] [verify] [TEXTS]

A splice has 6,000 words by each novelist. Their known texts are 15,000 words from each of their
other novels. A passage starts at a random word, so a joint seldom falls between two windows.
"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median

import whosehand
from whosehand import Document

PASSAGE = 6000
KNOWN = 15_000
MARGIN = 2000  # clear of title pages and licences


def novelists(corpora):
    """Those with two novels or more."""
    novels = defaultdict(list)
    for path in sorted((corpora / "british-fiction").glob("*.txt")):
        novels[path.stem.partition("_")[0]].append(path.read_text("utf-8", "replace").split())
    return {name: own for name, own in novels.items() if len(own) > 1}


def passage(novel, words, chance):
    start = chance.randrange(MARGIN, len(novel) - MARGIN - words)
    return " ".join(novel[start : start + words])


def rolled(command, text, known):
    with whosehand.open(":memory:") as workspace:
        if command == "verify":
            case = workspace.verify(Document(text), known[0], rolling=True)
        else:
            case = workspace.attribute(Document(text), known[0] + known[1], rolling=True)
    return case.findings[0].rolling


def measure(command, novels, texts):
    chance, widths, found, invented = Random(0), [], 0, 0
    for number in range(texts):
        names = chance.sample(sorted(novels), 2)
        own = [chance.sample(novels[name], len(novels[name])) for name in names]
        known = [
            [Document(passage(novel, KNOWN, chance), author=name) for novel in works[1:]]
            for name, works in zip(names, own, strict=True)
        ]
        halves = chance.sample([passage(works[0], PASSAGE, chance) for works in own], 2)
        ranges = rolled(command, " ".join(halves), known).ranges
        found += len(ranges) == 1 and ranges[0][0] <= PASSAGE <= ranges[0][1]
        widths += [last - first for first, last in ranges]
        # For verify, every other whole text is by a stranger.
        whole = passage(own[number % 2][0], 2 * PASSAGE, chance)
        invented += bool(rolled(command, whole, known).joints)
    print(
        f"{command}: {found} of {texts} splices have one range, and the joint is in it; the median "
        f"range is {median(widths or [0]):.0f} words; {invented} of {texts} whole texts get a joint"
    )


if __name__ == "__main__":
    novels, asked = novelists(Path(sys.argv[1])), sys.argv[2:]
    texts = int(asked.pop()) if asked and asked[-1].isdigit() else 60
    for command in asked or ("attribute", "verify"):
        measure(command, novels, texts)
