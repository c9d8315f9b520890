"""Measure casework through the public API: the Federalist Papers, then cases with known answers.

    python benchmarks/casework.py ../shared/corpora

The method was settled on cases by the TUNING authors. By default, cases are by the others.
"""

import argparse
import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

import whosehand
from whosehand.corpus.passages import Lengths, Oeuvre, Sample, Work
from whosehand.metrics.measures import auc, cllr
from whosehand.readers.texts import read_texts
from whosehand.reports.tables import show

TUNING = {
    *("Austen", "CBronte", "Eliot", "Fielding", "Thackeray"),
    *("AaronPressman", "BernardHickey", "EdnaFernandes", "HeatherScoffield", "JoWinterbottom"),
    *("KarlPenhaul", "KirstinRidley", "LynnleyBrowning", "MatthewBunce", "PatriciaCommins"),
    *("RogerFillion", "SimonCowell", "ToddNissen"),
}
# How many other authors make a reference, and how many known texts a case may have.
CORPORA = {"reuters": (12, 6), "british-fiction": (None, 3)}


def federalist(folder: Path) -> str:
    with TemporaryDirectory() as scratch, whosehand.open(Path(scratch, "cases.db")) as workspace:
        case = workspace.attribute(folder / "questioned" / "disputed", folder / "known")
    firsts = [finding.candidates[0].author for finding in case.findings]
    return f"Madison comes first for {firsts.count('madison')} of {len(firsts)} disputed papers."


def samples(
    works: dict[str, list[Work]], authors: Sequence[str], most_texts: int, random: Random
) -> Iterator[Sample]:
    """Same-author and different-author cases in turn, never with one work on both sides."""
    same = True
    while True:
        known_words = random.randint(500, 3000)
        texts = random.randint(1, min(most_texts, known_words // 250))
        lengths = Lengths(random.randint(200, 1000), known_words, texts)
        pair = random.sample(authors, 2)
        # Twice over, the only work of an author can serve on one side of a different-author case.
        offered = [works[name] * (1 if same or works[name][1:] else 2) for name in pair]
        one, other = (Oeuvre(each, lengths, random.getrandbits(32)).draw() for each in offered)
        if one and other:
            sample = one if same else Sample(other.questioned, one.known)
            if not any(map(sample.questioned.is_near_copy, sample.known)):
                yield sample
                same = not same


def verify(sample: Sample, reference: Sequence[Work], scratch: Path) -> tuple[float, str]:
    """The log10 ratio, 0 where there is none, and the verdict."""
    files = {"questioned.txt": sample.questioned.text}
    files |= {f"known/{at}.txt": passage.text for at, passage in enumerate(sample.known)}
    files |= {f"reference/{work.author}/{work.name}": work.text for work in reference}
    folder = scratch / "case"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    with whosehand.open(scratch / "cases.db") as workspace:
        paths = folder / "questioned.txt", folder / "known"
        evidence = workspace.verify(*paths, reference=folder / "reference").evidence
    shutil.rmtree(folder)
    return evidence.log10_lr or 0.0, evidence.verdict


def measure(folder: Path, options: argparse.Namespace) -> dict[str, object]:
    (size, most_texts), works = CORPORA[folder.name], dict[str, list[Work]]()
    for text in read_texts([folder]):
        work = Work(text.author or "", Path(text.path).name, text.text)
        works.setdefault(work.author, []).append(work)
    eligible = {"held-out": works.keys() - TUNING, "tuning": works.keys() & TUNING, "all": works}
    random, results = Random(options.seed), []
    drawn = samples(works, sorted(eligible[options.authors]), most_texts, random)
    with TemporaryDirectory() as scratch:
        for _, sample in zip(range(options.cases), drawn, strict=False):
            own = {passage.works[0].author for passage in (sample.questioned, *sample.known)}
            others = sorted(works.keys() - own)
            chosen = random.sample(others, size) if size else others
            reference = [work for author in chosen for work in works[author]]
            results.append((sample.same_author, *verify(sample, reference, Path(scratch))))
    same, ratios, verdicts = map(np.array, zip(*results, strict=True))
    return {
        "corpus": folder.name,
        "cases": len(same),
        "cllr": cllr(same, 1 / (1 + 10**-ratios)),
        "auc": auc(same, ratios),
        "wrong past 100:1": int((np.where(same, -ratios, ratios) > 2).sum()),
        "wrong verdicts": int((verdicts == np.where(same, "different", "same")).sum()),
        "inconclusive": int((verdicts == "inconclusive").sum()),
        "no ratio": int((ratios == 0).sum()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path, help="holds federalist, reuters and british-fiction")
    parser.add_argument("--only", choices=CORPORA)
    parser.add_argument("--authors", choices=["held-out", "tuning", "all"], default="held-out")
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("whosehand").setLevel(logging.ERROR)
    print(federalist(options.corpora / "federalist"), flush=True)
    names = [options.only] if options.only else CORPORA
    show([measure(options.corpora / name, options) for name in names], "markdown")


if __name__ == "__main__":
    main()
