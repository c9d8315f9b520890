"""Finds the pairs of authors who may be one hand.

1. The kernel gives every pair a standing, in the form that both authors' texts can show.
2. The pairs that stand highest are weighed, each author against the other.
3. The standing and the weight make one ratio.
4. The ratios, and the number of pairs that there are, say which pairs to believe.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from math import comb
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from whosehand.calibration import crowds
from whosehand.calibration.verdicts import Reason
from whosehand.casework.cleaning.material import material_of
from whosehand.casework.cleaning.questions import Works
from whosehand.casework.cleaning.works import by_author
from whosehand.casework.contest import is_lost
from whosehand.casework.evidence import evidence_of
from whosehand.casework.examination import (
    FEWEST_WORDS,
    Backgrounds,
    is_repetitive,
    populations_of,
)
from whosehand.casework.findings import Outcome, Pair
from whosehand.casework.habits.records import Explanation
from whosehand.casework.request import Exhibit, Request
from whosehand.casework.search.crowd import Crowd
from whosehand.casework.search.sketches import Sketch, Sketcher
from whosehand.corpus.forms import Aspect
from whosehand.corpus.passages import joined
from whosehand.errors import WhosehandError, first_few
from whosehand.features.arrays import Floats
from whosehand.progress import Progress
from whosehand.style.populations import FEWEST_ALONE, MOST_AUTHORS, Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher, Weight

MOST_WRITERS = 5000  # memory grows with the square of their number
FEWEST_IN_CROWD = 10  # among fewer, a standing means nothing

_BATCH = 25  # pairs; more are weighed for as long as the last batch had a link
_MOST_EXPLAINED = 100
_FEWEST_TO_LEND = FEWEST_ALONE + 2  # writers, for some to serve as the others' reference


class Lead(NamedTuple):
    """Two writers, in alphabetical order, before they are weighed."""

    first: str
    second: str
    standing: float


class Linker:
    """Some writers, each of whom has enough words."""

    def __init__(self, writers: Works, populations: Populations, progress: Progress) -> None:
        self._writers, self._progress = writers, progress
        texts = {name: [work.text for work in works] for name, works in writers.items()}
        listed, in_crowd = populations.word_list, len(writers) >= FEWEST_IN_CROWD
        self._sides = {name: Side.known(own, listed, in_crowd) for name, own in texts.items()}
        self._texts, self._language = texts, populations.language
        self.standings = self._standings()
        some = list(self._sides.values())[:MOST_AUTHORS]
        self.weigher = Weigher(populations, some)
        if len(writers) >= _FEWEST_TO_LEND and (not populations or is_lost(self.weigher)):
            # Those who resemble nobody are the safest reference.
            loners = np.argsort(self.standings.max(axis=1), kind="stable")[: len(writers) * 2 // 3]
            everyone = list(texts.values())
            self.weigher = Weigher(populations.lent([everyone[at] for at in loners]), some)

    def leads(self) -> Iterator[Lead]:
        """Every pair, the highest standing first."""
        names, (rows, columns) = list(self._writers), np.triu_indices(len(self._writers), 1)
        for at in np.argsort(-self.standings[rows, columns], kind="stable"):
            first, second = sorted((names[rows[at]], names[columns[at]]))
            yield Lead(first, second, float(self.standings[rows[at], columns[at]]))

    def sides(self, lead: Lead) -> Iterator[tuple[Side, Side, Aspect]]:
        """Each writer in turn as the questioned one, and what is set aside between them."""
        aside = self._sides[lead.first].lacking | self._sides[lead.second].lacking
        for one, other in ((lead.first, lead.second), (lead.second, lead.first)):
            text, listed = joined(self._writers[one]), self.weigher.populations.word_list
            yield Side.questioned(text, listed), self._sides[other], aside
            self._sides[other].forget()

    def weigh(self, lead: Lead) -> Pair:
        """Steps 2 and 3."""
        weight = both_ways([self.weigher.weigh(*each) for each in self.sides(lead)])
        if len(self._writers) >= FEWEST_IN_CROWD:
            line, figures = crowds.shipped().link, np.array([[lead.standing], [weight.ratio]])
            (ratio,) = line(crowds.link_inputs(figures[0], figures[1], len(self._writers))).tolist()
            weight = weight._replace(ratio=ratio, tested=weight.tested._replace(bounds=line.bounds))
        repeats = any(is_repetitive(self._sides[name].text) for name in lead[:2])
        found = evidence_of(lead.first, weight, [Reason.REPETITIVE] * repeats)
        assert found.log10_lr is not None
        about = found.bounded, found.reason_codes, found.set_aside
        return Pair(lead.first, lead.second, found.log10_lr, found.verdict == "same", 0.0, *about)

    def _standings(self) -> Floats:
        """Step 1. A pair of which either lacks anything stands in the form that all can show."""
        lacking = []
        for done, side in enumerate(self._sides.values()):
            self._progress("Looking at each author's form", done, len(self._sides))
            lacking.append(side.lacking)
        common, barest = reduce(and_, lacking), reduce(or_, lacking)
        standings = self._pairs([common] * len(lacking))
        if barest != common:
            # Respelling is slow, and changes only what is in an old spelling.
            bare = self._pairs([barest & ~Aspect.SPELLING | own for own in lacking])
            is_barer = np.array([own != common for own in lacking])
            np.copyto(standings, bare, where=is_barer[:, None] | is_barer)
        return standings

    def _pairs(self, asides: Sequence[Aspect]) -> Floats:
        sketches = list[Sketch]()
        for works, aside in zip(self._texts.values(), asides, strict=True):
            self._progress("Counting each author's habits", len(sketches), len(asides))
            sketches.append(Sketcher(self._language, aside).sketch(works))
        return Crowd(sketches, Sketcher(self._language, asides[0])).pairs()


def both_ways(weights: Sequence[Weight]) -> Weight:
    doubts = {doubt for weight in weights for doubt in weight.doubts}
    return weights[0]._replace(ratio=float(np.mean([w.ratio for w in weights])), doubts=doubts)


def link_authors(
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    backgrounds: Backgrounds,
    progress: Progress,
    explain: bool,
) -> tuple[Outcome, list[Explanation]]:
    """If they are asked for, there is an explanation for each of the first links."""
    authors = {str(each.author) for each in exhibits}
    if len(authors) > MOST_WRITERS:
        raise WhosehandError(
            f"There are {len(authors):,} authors, and at most {MOST_WRITERS:,} can be linked at "
            "once. Give those who wrote most, or set one author's texts against all the others "
            "with `attribute()`."
        )
    material = material_of(exhibits, texts, progress)
    writers = {
        name: works
        for name, works in by_author(material.works).items()
        if sum(work.used for work in works) >= FEWEST_WORDS
    }
    populations = populations_of(material.language, backgrounds)
    if len(writers) < (fewest := 2 if populations else _FEWEST_TO_LEND):
        raise WhosehandError(
            f"Linking needs at least {fewest} authors with {FEWEST_WORDS} words of their own each, "
            f"and these texts have {len(writers)}. Give each author a subfolder, or give a table "
            "an author column."
        )
    linker, total = Linker(writers, populations, progress), comb(len(writers), 2)
    pairs: list[Pair] = []
    leads, fewest = linker.leads(), max(request.top or 0, 2 * _BATCH)
    while batch := list(islice(leads, _BATCH)):
        for lead in batch:
            progress("Weighing the likeliest pairs", len(pairs), None)
            pairs.append(linker.weigh(lead))
        judged, latest = _judged(pairs, total), {lead[:2] for lead in batch}
        if len(pairs) >= fewest and not any((p.first, p.second) in latest for p in _links(judged)):
            break
    judged, short = judged[: request.top], sorted(authors - {*writers})
    warning = f"These authors have too few words of their own to be compared: {first_few(short)}."
    expected = round(sum(1 - pair.probability for pair in _links(judged)), 2)
    outcome = material.outcome(*[warning] * bool(short))
    absent = dict.fromkeys(short, "too little text")
    outcome = replace(outcome, pairs=judged, expected_errors=expected, absent=absent)
    return outcome, _explained(_links(judged), writers, linker) if explain else []


def _judged(pairs: Sequence[Pair], total: int) -> list[Pair]:
    """Step 4, strongest first. Until then, `linked` has only said that the verdict is "same"."""
    ordered = sorted(pairs, key=lambda pair: -pair.log10_lr)
    chances = crowds.chances(np.array([pair.log10_lr for pair in ordered]), total)
    return [
        replace(pair, linked=pair.linked and believed, probability=round(chance, 4))
        for pair, chance, believed in zip(
            ordered, chances.tolist(), crowds.believed(chances).tolist(), strict=True
        )
    ]


def _links(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.linked]


def _explained(links: Sequence[Pair], writers: Works, linker: Linker) -> list[Explanation]:
    """The habits that each pair shares, beside those of authors who are in no link."""
    from whosehand.casework.habits.explanation import Explainer

    linked = {name for pair in links for name in (pair.first, pair.second)}
    others = [works for name, works in writers.items() if name not in linked]
    explainer, found = Explainer(), []
    for pair in links[:_MOST_EXPLAINED]:
        sides = next(linker.sides(Lead(pair.first, pair.second, 0)))
        each = explainer(linker.weigher, sides, writers[pair.first], writers[pair.second], others)
        found.append(replace(each, text="", habits=[h for h in each.habits if h.weight > 0]))
    return found
