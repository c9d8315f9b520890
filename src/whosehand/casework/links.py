"""Finds the pairs of authors who may be one hand.

1. Each author's texts are weighed against each other author's, with the rest as the reference.
   In a crowd, that is done only for the pairs who stand out, each beside their nearest.
2. A pair's ratio is the mean of its two directions.
3. The ratios, and the number of pairs that there are, say which pairs to believe.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import combinations, islice
from math import comb
from operator import and_, or_

import numpy as np

from whosehand.calibration.chances import believed, chances
from whosehand.calibration.verdicts import Reason
from whosehand.casework.cleaning.material import material_of
from whosehand.casework.cleaning.questions import Works
from whosehand.casework.cleaning.works import by_author
from whosehand.casework.evidence import evidence_of
from whosehand.casework.examination import FEWEST_WORDS, Backgrounds, is_repetitive, population_of
from whosehand.casework.findings import Outcome, Pair, Parallel
from whosehand.casework.habits.records import Explanation
from whosehand.casework.request import Exhibit, Request
from whosehand.casework.search.crowd import SHORTLIST, Crowd
from whosehand.casework.search.sketches import Sketch, Sketcher
from whosehand.corpus.forms import Aspect
from whosehand.errors import Advice, WhosehandError, first_few
from whosehand.features.arrays import Floats
from whosehand.progress import Progress
from whosehand.style.population import Population
from whosehand.style.sides import Side
from whosehand.style.weighing import FEWEST_ALONE, MOST_WRITERS, Ratio, Standing, Weigher

MOST_LINKED = 5000  # authors: memory grows with the square of their number

_BATCH = 25  # pairs; in a crowd, more are weighed for as long as the last batch had a link
_MOST_EXPLAINED = 100

_Names = tuple[str, str]  # in alphabetical order


class Linker:
    """Some writers, each of whom has enough words."""

    def __init__(self, writers: Works, population: Population, progress: Progress) -> None:
        self._population, self._progress, self._names = population, progress, list(writers)
        self.sides = {
            name: Side([work.text for work in works], population.word_list)
            for name, works in writers.items()
        }
        self._repeats = {name: is_repetitive(side.text) for name, side in self.sides.items()}
        self._is_crowd, self._weighed = len(writers) > MOST_WRITERS, 0

    def batches(self) -> Iterator[list[_Names]]:
        """All the pairs at once; or in a crowd a few at a time, the highest standing first."""
        if not self._is_crowd:
            yield list(combinations(sorted(self._names), 2))
            return
        rows, columns = np.triu_indices(len(self._names), 1)
        both = self._standings[rows, columns] + self._standings[columns, rows]
        pairs = ((self._names[rows[at]], self._names[columns[at]]) for at in np.argsort(-both))
        while batch := [(min(two), max(two)) for two in islice(pairs, _BATCH)]:
            yield batch

    def weigher(self, name: str, candidates: Sequence[str]) -> Weigher:
        """For one writer's texts: all the others, or in a crowd the nearest and the candidates."""
        if not self._is_crowd:
            return Weigher(self._population, [s for n, s in self.sides.items() if n != name])
        own = dict(zip(self._names, self._standings[self._names.index(name)].tolist(), strict=True))
        nearest = sorted(own.keys() - {name}, key=lambda n: (-own[n], self._names.index(n)))
        standings = {self.sides[n]: own[n] for n in (*nearest[:SHORTLIST], *candidates)}
        return Weigher(self._population, list(standings), Standing(standings, len(own) - 1))

    def weigh(self, pairs: Sequence[_Names]) -> Iterator[Pair]:
        """Steps 1 and 2. A pair is skipped if too few other writers can show the same form."""
        partners, ratios = defaultdict(list), dict[_Names, Ratio | None]()
        for first, second in pairs:
            partners[first].append(second)
            partners[second].append(first)
        for name, others in partners.items():
            self._progress("Weighing the pairs", self._weighed + len(ratios) // 2, None)
            weigher = self.weigher(name, others)
            ratios |= {(name, n): weigher.weigh(self.sides[name], self.sides[n]) for n in others}
            for side in weigher.writers if self._is_crowd else ():
                side.forget()
        self._weighed += len(pairs)
        for first, second in pairs:
            if (one := ratios[first, second]) and (other := ratios[second, first]):
                repeats = self._repeats[first] or self._repeats[second]
                found = evidence_of(first, _both_ways(one, other), [Reason.REPETITIVE] * repeats)
                about = found.bounded, found.reason_codes, found.set_aside
                yield Pair(first, second, found.log10_lr or 0, found.verdict == "same", 0, *about)

    @cached_property
    def _standings(self) -> Floats:
        """Writers by writers: how far each stands out as a match for each other.

        If either of two writers lacks an aspect, such as capitals, their standing is worked out in
        the barest form, which every writer can show.
        """
        lacking = []
        for done, side in enumerate(self.sides.values()):
            self._progress("Looking at each author's form", done, len(self.sides))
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
        sketches, language = list[Sketch](), self._population.language
        for side, aside in zip(self.sides.values(), asides, strict=True):
            self._progress("Counting each author's habits", len(sketches), len(asides))
            sketches.append(Sketcher(language, aside).sketch(side.works))
        return Crowd(sketches, Sketcher(language, asides[0])).pairs()


def _both_ways(one: Ratio, other: Ratio) -> Ratio:
    """The mean of both directions, with the narrower bounds, so the order does not matter."""
    return min(one, other, key=lambda ratio: ratio.tested.bounds[::-1])._replace(
        log10=(one.log10 + other.log10) / 2,
        spread=(one.spread + other.spread) / 2,
        doubts={*one.doubts, *other.doubts},
    )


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
    if len(authors) > MOST_LINKED:
        raise WhosehandError(
            Advice(
                f"There are {len(authors):,} authors, and at most {MOST_LINKED:,} can be linked at "
                "once. Give those who wrote most, or set one author's texts against all the others",
                "with `attribute()`.",
                "under “Which of these people wrote it?”",
            )
        )
    material = material_of(exhibits, texts, progress)
    writers = {
        name: works
        for name, works in by_author(material.works).items()
        if sum(work.used for work in works) >= FEWEST_WORDS
    }
    population = population_of(material.language, backgrounds)
    unweighed = _of_one_source(material.parallels, writers)
    is_enough = len(writers) >= (fewest := 2 if population else FEWEST_ALONE + 2)
    if not is_enough and not unweighed:
        raise WhosehandError(
            f"Linking needs at least {fewest} authors with {FEWEST_WORDS} words of their own each, "
            f"and these texts have {len(writers)}. Give each author a subfolder, or give a table "
            "an author column."
        )
    linker, total = Linker(writers, population, progress), comb(len(writers), 2)
    pairs, judged, fewest = list[Pair](), list[Pair](), max(request.top or 0, 2 * _BATCH)
    for batch in linker.batches() if is_enough else ():
        pairs += linker.weigh(batch)
        judged = _judged(pairs, total)
        if len(pairs) >= fewest and not any((p.first, p.second) in batch for p in _links(judged)):
            break
    judged = judged[: request.top or len(_links(judged)) + fewest]
    short = sorted(authors - {*writers})
    warning = f"These authors have too few words of their own to be compared: {first_few(short)}."
    expected = round(sum(1 - pair.probability for pair in _links(judged)), 2)
    outcome = material.outcome(*[warning] * bool(short))
    absent = dict.fromkeys(short, "too little text")
    outcome = replace(outcome, pairs=[*judged, *unweighed], expected_errors=expected, absent=absent)
    return outcome, _explained(_links(judged), writers, linker) if explain else []


def _of_one_source(parallels: Sequence[Parallel], writers: Works) -> list[Pair]:
    """The pairs in which an author has no text left once the parallel texts are dropped."""
    names = ({str(each.author), str(each.other_author)} for each in parallels if not each.is_copy)
    pairs = {(min(two), max(two)) for two in names if not two <= writers.keys()}
    return [
        Pair(*two, None, False, 0, False, [Reason.ONE_SOURCE.value], []) for two in sorted(pairs)
    ]


def _judged(pairs: Sequence[Pair], total: int) -> list[Pair]:
    """Step 3, strongest first. Until then, `linked` has only said that the verdict is "same"."""
    ordered = sorted(pairs, key=lambda pair: -(pair.log10_lr or 0))
    found = chances(np.array([pair.log10_lr for pair in ordered]), total)
    return [
        replace(pair, linked=pair.linked and likely, probability=round(chance, 4))
        for pair, chance, likely in zip(
            ordered, found.tolist(), believed(found).tolist(), strict=True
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
        one, other = pair.first, pair.second
        sides, works = (linker.sides[one], linker.sides[other]), (writers[one], writers[other])
        each = explainer(linker.weigher(one, [other]), sides, works, others)
        found.append(replace(each, text="", habits=[h for h in each.habits if h.weight > 0]))
    return found
