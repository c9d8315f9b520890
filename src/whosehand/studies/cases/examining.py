"""A case from start to finish: screen the documents, build trials like it, score, judge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log10
from typing import NamedTuple

import numpy as np

from whosehand.corpus.passages import Lengths, Work
from whosehand.errors import first_few
from whosehand.features.arrays import Floats
from whosehand.features.library import Library
from whosehand.progress import Progress
from whosehand.studies.cases.comparing import Bench, Compared, Pair, Passages
from whosehand.studies.cases.judging import Judge, rounded
from whosehand.studies.cases.mimicry import FEWEST_AUTHORS, LONGEST, SHORTEST, design, rung
from whosehand.studies.cases.population import Population, joined, passages, variety, words
from whosehand.studies.cases.records import (
    Evidence,
    Exhibit,
    Explanation,
    Finding,
    Outcome,
    Request,
)
from whosehand.studies.cases.rolling import follow, windows_of
from whosehand.studies.cases.screening import Comparison, screen

FEWEST_QUESTIONED_WORDS = 150
FEWEST_KNOWN_WORDS = 300

_FEWEST_POOL_CHARACTERS = 40_000
_BRING = (
    f"Bring, with --reference, writing of the same kind by at least {FEWEST_AUTHORS} other authors "
    "(better twelve), two or more texts each, in one folder an author."
)


class Judged(NamedTuple):
    """How one questioned text was compared, which an explanation needs. Keys are candidates."""

    judge: Judge | None
    readings: Mapping[str, Floats]
    questioned: Passages
    known: Mapping[str, Passages]

    def pair(self, author: str) -> Pair:
        return Pair(self.questioned, author, self.known[author])


class Item(NamedTuple):
    """A questioned text."""

    name: str
    work: Work
    words: int
    fault: str | None


def examine(
    request: Request,
    exhibits: Sequence[Exhibit],
    library: Library,
    progress: Progress,
    explain: bool,
) -> tuple[Outcome, list[Explanation]]:
    screened = screen(exhibits, library.texts, request.together or request.kind == "verify")
    alike = defaultdict(list)
    for place, each in enumerate(screened.comparisons):
        alike[id(each.known), id(each.reference)].append(place)
    findings: dict[int, Finding] = {}
    explained: dict[int, Explanation] = {}
    warnings = list(screened.warnings)
    for places in alike.values():
        examination = Examination(request, [screened.comparisons[at] for at in places], progress)
        found = examination.findings()
        findings.update(zip(places, found, strict=True))
        warnings += examination.warnings
        if explain:
            from whosehand.studies.cases.explaining import explanations_of

            explained.update(
                zip(places, explanations_of(examination, found, progress), strict=True)
            )
    outcome = Outcome(
        screened.language,
        [findings[place] for place in sorted(findings)],
        list(dict.fromkeys(warnings)),
        [place for place, account in enumerate(screened.accounts) if account.used],
        screened.accounts,
        screened.absent,
    )
    return outcome, [explained[place] for place in sorted(explained)]


class Examination:
    """Weighs comparisons that have the same known texts and reference."""

    def __init__(
        self, request: Request, comparisons: Sequence[Comparison], progress: Progress
    ) -> None:
        self._request, self._progress, self._shared = request, progress, comparisons[0]
        self.questioned = [
            Item(c.name, joined(c.questioned), c.words, c.fault) for c in comparisons
        ]
        self.warnings: list[str] = []
        self._works = {name: list[Work](own) for name, own in self._shared.known.items() if own}
        self.known = {name: joined(works) for name, works in self._works.items()}
        library = Library()
        self._variety = {name: variety(work) for name, work in self.known.items()}
        others, self._labelled = self._others()
        self.bench: Bench | None = None
        if others:
            population = Population(others, library)
            self.warnings += population.caveats
            self.bench = Bench(population, library) if population.passages[1:] else None
        self.judged: dict[Item, Judged] = {}

    def findings(self) -> list[Finding]:
        findings, by_length = {}, defaultdict(list)
        for item in self.questioned:
            if fault := self._fault(item):
                candidates = [Evidence(name, reasons=[fault]) for name in self._shared.known]
                findings[item] = Finding(item.name, item.words, None, candidates)
            else:
                by_length[min(rung(words(item.work)), LONGEST.questioned)].append(item)
        for length, items in by_length.items():
            findings.update(zip(items, self._findings(items, length), strict=True))
        if self._request.window is not None:
            findings |= {item: self._rolled(item, findings[item]) for item in self.judged}
        return [findings[item] for item in self.questioned]

    def _others(self) -> tuple[dict[str, list[Work]], bool]:
        """Whom to learn from, and whether their labels are enough to validate on."""
        others = {name: list[Work](works) for name, works in self._shared.reference.items()}
        nameless = self._shared.nameless
        if self._request.kind == "attribute" and len(others) < FEWEST_AUTHORS:
            others |= self._works
        if len(others) < FEWEST_AUTHORS:
            return others | {work.wording: [work] for work in nameless}, False
        if nameless:
            self.warnings.append(f"{len(nameless)} reference texts have no author and went unused.")
        return others, True

    def _fault(self, item: Item) -> str | None:
        """Why a text cannot even be scored."""
        if item.fault:
            return item.fault
        if (size := variety(item.work)) < SHORTEST:
            return _too_little(item.name, size, FEWEST_QUESTIONED_WORDS)
        if self.bench is None:
            return f"With no other writing to compare, a likeness means nothing. {_BRING}"
        return None

    def _compare(
        self, works: Sequence[Work], length: int
    ) -> tuple[Compared, Judge | None, list[Passages], dict[str, Passages]]:
        """Texts that are longer than the trials can be are cut to the trials' lengths."""
        assert self.bench
        wanted = Lengths(length, *self._known_shape())
        trials = design(self.bench.population.authors, wanted) if self._labelled else None
        lengths = trials.lengths if trials else wanted
        asked = [passages(work, lengths.questioned) for work in works]
        known = {name: passages(work, lengths.known) for name, work in self.known.items()}
        self._progress("Scoring the case and its trials", 0, None)
        compared = self.bench.compare(asked, known, trials)
        judge = Judge(trials, compared.tested) if trials and compared.tested else None
        if trials and not trials.across_works:
            self.warnings.append(
                "Too few reference authors have two texts, so same-author trials compare halves "
                "of one text. They are easier than this case, and the error rates flatter it."
            )
        return compared, judge, asked, known

    def _known_shape(self) -> tuple[int, int]:
        """The words and number of known texts: of the least known candidate who has enough."""
        ample = [name for name in self.known if self._variety[name] >= FEWEST_KNOWN_WORDS]
        name = (min if ample else max)(ample or self.known, key=lambda n: words(self.known[n]))
        sizes = np.array([words(work) for work in self._works[name]])
        length = int(np.clip(rung(sizes.sum()), SHORTEST, LONGEST.known))
        # One long text and two notes are more like one text than three.
        texts = round(length * sizes.sum() / (sizes**2).sum())
        return length, int(np.clip(texts, 1, min(len(sizes), LONGEST.known_texts)))

    def _findings(self, items: Sequence[Item], length: int) -> list[Finding]:
        compared, judge, asked, known = self._compare([item.work for item in items], length)
        findings = []
        for row, item in enumerate(items):
            readings = dict(zip(known, compared.readings[row], strict=True))
            self.judged[item] = Judged(judge, readings, asked[row], known)
            found = [self._evidence(item, compared, judge, row, at) for at in range(len(known))]
            found.sort(key=lambda each: -(each.score or 0))
            gone = "No known text by {} is left once copies and other languages are dropped."
            missing = (name for name in self._shared.known if name not in known)
            found += [Evidence(name, reasons=[gone.format(name)]) for name in missing]
            best, validation = self._best(item, found, judge), judge.validation if judge else None
            findings.append(Finding(item.name, item.words, best, found, validation))
        return findings

    def _evidence(
        self, item: Item, compared: Compared, judge: Judge | None, row: int, column: int
    ) -> Evidence:
        name, score = list(self.known)[column], rounded(compared.readings[row, column, 0])
        whose = "The known texts" + f" by {name}" * (self._request.kind == "attribute")
        doubts = []
        if (size := variety(item.work)) < FEWEST_QUESTIONED_WORDS:
            doubts.append(_too_little(item.name, size, FEWEST_QUESTIONED_WORDS))
        if self._variety[name] < FEWEST_KNOWN_WORDS:
            doubts.append(_too_little(whose, self._variety[name], FEWEST_KNOWN_WORDS))
        if judge is None:
            small = "There are too few labelled authors, or too little of their text, to validate"
            return Evidence(
                name, self._bare(score), reasons=[*doubts, f"{small} a ratio. {_BRING}"]
            )
        distances = compared.questioned_distances[row], compared.known_distances[column]
        return judge.evidence(name, score, distances, doubts)

    def _bare(self, score: float) -> float | None:
        """Beside a scrap of other writing any two texts look alike, so it can only rank."""
        pool = sum(map(len, self.bench.population.texts)) if self.bench else 0
        ranks = self._request.kind == "attribute"
        return score if ranks or pool >= _FEWEST_POOL_CHARACTERS else None

    def _best(self, item: Item, ranked: Sequence[Evidence], judge: Judge | None) -> str | None:
        first = ranked[0]
        if self._request.kind == "verify":
            return first.author if first.verdict == "same" else None
        if judge is None:
            self.warnings.append(
                "The ranking is not validated: the first is only the nearest of these candidates, "
                "and 'none of them' cannot be ruled out."
            )
            enough = variety(item.work) >= FEWEST_QUESTIONED_WORDS and len(self.known) > 1
            return first.author if enough else None
        if len(rivals := [each.author for each in ranked if each.verdict == "same"]) > 1:
            self.warnings.append(
                f"{item.name} fits more than one candidate: {first_few(rivals)}. Each "
                "ratio sets a candidate against writers at large, not against the other candidates."
            )
        # The more candidates, the likelier that one of them fits by chance.
        needed = log10(np.clip(len(ranked), 3, 10))
        return first.author if not first.reasons and (first.log10_lr or 0) >= needed else None

    def _rolled(self, item: Item, finding: Finding) -> Finding:
        size, spans = windows_of(words(item.work), self._request.window or 0)
        if len(spans) < 3:
            self.warnings.append(f"The text is too short to follow in windows of {size} words.")
            return finding
        cut = [Work("", "", item.work.text[slice(*item.work.edges[list(s)])]) for s in spans]
        compared, judge, _, _ = self._compare(cut, min(rung(size), LONGEST.questioned))
        scores = compared.readings[:, 0, 0]
        trusted = judge and not finding.candidates[0].reasons
        rolling = follow(size, spans, scores, judge.ratios(scores) if judge and trusted else None)
        if rolling.joints:
            mixed = (
                "The evidence changes sides along the text, which may be by more than one hand. "
                "The ratio for the whole averages over its parts, and fits none of them."
            )
            whole = replace(finding.candidates[0], verdict="inconclusive", reasons=[mixed])
            finding = replace(finding, best=None, candidates=[whole])
        return replace(finding, rolling=rolling)


def _too_little(what: str, size: int, needed: int) -> str:
    return f"{what}: too little text. It comes to {size} words, and a verdict needs {needed}."
