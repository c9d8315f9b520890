"""From labelled texts to a background, which is then tried on authors whom it never met."""

import logging
from collections.abc import Mapping

import numpy as np

from whosehand.calibration.trials import NEAR, RANDOM, SAME
from whosehand.casework.background.genres import GROUP, Learnt, combined, learn_genre
from whosehand.casework.evidence import evidence_of
from whosehand.corpus.subjects import subject_likeness
from whosehand.errors import WhosehandError, first_few
from whosehand.features.digests import text_digest
from whosehand.features.words import count_words
from whosehand.metrics.measures import cllr
from whosehand.progress import Progress
from whosehand.style.background import Background, GenreSource
from whosehand.style.metric import PASSAGE
from whosehand.style.population import Population, common_words
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list
from whosehand.style.writers import Authors, passages_of

FEWEST_AUTHORS = 24  # with two works or more: in the largest genre, and half as many in any other
MOST_GENRES = 24

_MOST_LEARNING = 3000
_KNOWN_PASSAGES = 4  # in a trial
_HELD_BACK = 4  # one author in so many

_log = logging.getLogger(__name__)


def train(language: str, genres: Mapping[str, Authors], progress: Progress) -> Background:
    listed, split = word_list(language), _split(genres)
    learning = [
        [list(map(listed.spelt, w)) for w in own] if listed else own for own, _ in split.values()
    ]
    kept = listed.kept if listed else common_words([works for own in learning for works in own])
    learnt = list[Learnt]()
    for authors in learning:
        progress("Learning the genres", len(learnt), len(learning))
        learnt.append(learn_genre(authors, kept))
    writers, sources = combined(learnt, kept), list[GenreSource]()
    population = Population(language, writers)
    for name, (authors, held_back) in split.items():
        progress("Trying the background", len(sources), len(split))
        words = sum(count_words(work) for works in (*authors, *held_back) for work in works)
        figures = _tried(population, held_back)
        sources.append(GenreSource(name, len(authors), len(held_back), words, *figures))
    return Background(language, sources, writers)


def _split(genres: Mapping[str, Authors]) -> Mapping[str, tuple[Authors, Authors]]:
    """By genre, the authors to learn from and to try on, in an order drawn from their texts."""
    split = {}
    for name in sorted(genres):
        authors = [sorted(works, key=text_digest) for works in genres[name]]
        authors = [own for own in authors if count_words(" ".join(own)[:10_000]) >= PASSAGE]
        authors.sort(key=lambda works: (len(works) < 2, text_digest(works[0])))
        several = sum(len(works) > 1 for works in authors)
        number = min(several // _HELD_BACK, GROUP)
        split[name] = several, authors[number:][:_MOST_LEARNING], authors[:number]
    if max(several for several, _, _ in split.values()) < FEWEST_AUTHORS:
        raise WhosehandError(
            f"A background needs at least {FEWEST_AUTHORS} authors of one genre, each with two "
            f"or more works and {PASSAGE} words. With fewer, give them as a case's `reference`."
        )
    large = {name: own[1:] for name, own in split.items() if 2 * own[0] >= FEWEST_AUTHORS}
    if len(large) > MOST_GENRES:
        raise WhosehandError(f"A background holds up to {MOST_GENRES} genres. Merge some of them.")
    if small := sorted(split.keys() - large.keys()):
        _log.warning(
            "These genres went unused, as fewer than %s of their authors have two works: %s.",
            *(FEWEST_AUTHORS // 2, first_few(small)),
        )
    return large


def _tried(population: Population, authors: Authors) -> list[float | None]:
    """Each author's passages in turn, and two strangers', against passages of their other works."""
    cuts = [passages_of(works, 3 * _KNOWN_PASSAGES) for works in authors]
    nearest, found = subject_likeness(authors).argmax(axis=1), []
    for author, own in enumerate(cuts):
        for turn, (work, _) in list(enumerate(own))[:: -(-len(own) * len(cuts) // (2 * GROUP))]:
            others = [text for at, text in own[turn:] + own[:turn] if at != work][:_KNOWN_PASSAGES]
            writers = {SAME: author, RANDOM: author - 1, NEAR: nearest[author]}
            if others:
                known = Side(others, population.word_list)
                weigher = Weigher(population, [known])
                for kind, writer in writers.items():
                    text = cuts[writer][turn % len(cuts[writer])][1]
                    asked = Side([text], population.word_list)
                    evidence = evidence_of("", weigher.weigh(asked, known))
                    found.append((kind, evidence.log10_lr, evidence.verdict))
    if not found:
        return []
    kinds, ratios, verdicts = map(np.array, zip(*found, strict=True))
    figures = (
        cllr(kinds == SAME, 1 / (1 + 10**-ratios)),
        (verdicts[kinds == SAME] == "same").mean(),
        (verdicts[kinds == NEAR] == "same").mean(),
        (verdicts[kinds == SAME] == "different").mean(),
    )
    return [round(float(each), 3) for each in figures]
