"""From labelled texts to a background.

The authors of a large genre are split: some teach the features, and others calibrate. A small genre
only calibrates, which also shows how the features do on writing that they never met.
"""

from collections.abc import Mapping
from dataclasses import replace

from whosehand.errors import WhosehandError
from whosehand.progress import Progress
from whosehand.studies.background.calibration import calibrated
from whosehand.studies.background.habits import PASSAGE, Authors, learn_space
from whosehand.studies.background.trials import Round, anchors_of, groups_of, rounds
from whosehand.style.background import (
    Background,
    Source,
)
from whosehand.style.likeness import Space
from whosehand.style.model import compare

FEWEST_AUTHORS = 12  # with two works or more, to calibrate on
MOST_GENRES = 24

_MANY_AUTHORS = 100
_MOST_LEARNING = 10_000
_MOST_CALIBRATING = 1200


def train(language: str, genres: Mapping[str, Authors], progress: Progress) -> Background:
    learning, calibrating = split(genres)
    return calibrate(language, learn_space(learning, progress), learning, calibrating, progress)


def split(genres: Mapping[str, Authors]) -> tuple[dict[str, Authors], dict[str, Authors]]:
    """The authors to learn from and those to calibrate on, in an order drawn from their texts."""
    learning: dict[str, Authors] = {}
    calibrating: dict[str, Authors] = {}
    any_large = any(len(authors) >= _MANY_AUTHORS for authors in genres.values())
    for name in sorted(genres):
        authors = [sorted(own, key=lambda work: work.wording) for own in genres[name]]
        authors = [own for own in authors if sum(work.words for work in own) >= PASSAGE]
        authors.sort(key=lambda works: works[0].wording)
        if len(genres[name]) >= _MANY_AUTHORS or not any_large:
            number = min(len(authors) // 2, _MOST_CALIBRATING)
            learning[name], authors = authors[number:][:_MOST_LEARNING], authors[:number]
        if sum(len(works) > 1 for works in authors) >= FEWEST_AUTHORS // (2 if any_large else 1):
            calibrating[name] = authors
    if not calibrating:
        raise WhosehandError(
            f"A background needs at least {2 * FEWEST_AUTHORS} authors of one genre, each with two "
            f"or more works and {PASSAGE} words. With fewer, give them as a case's `reference`."
        )
    if len(calibrating) > MOST_GENRES:
        raise WhosehandError(f"A background holds up to {MOST_GENRES} genres. Merge some of them.")
    return {name: authors for name, authors in learning.items() if authors[1:]}, calibrating


def calibrate(
    language: str,
    space: Space,
    learning: Mapping[str, Authors],
    genres: Mapping[str, Authors],
    progress: Progress,
) -> Background:
    groups = [groups_of(authors) for authors in genres.values()]
    halves = [[[a for group in own[half::2] for a in group] for own in groups] for half in (1, 0)]
    spaces = [replace(space, anchors=anchors_of(space, others)) for others in halves]
    tried: list[Round] = []
    for genre, own in enumerate(groups):
        progress("Making trials", genre, len(groups))
        tried += rounds(spaces, genre, own)
    if len({each.genre for each in tried}) < len(genres) or len({e.half for e in tried}) < 2:
        raise WhosehandError(
            "In some genre too few authors have two works, so no trials can be made of it. "
            "Add works, or leave that genre out."
        )
    progress("Calibrating", 0, None)
    sources = []
    for name, authors in genres.items():
        learnt = learning.get(name, ())
        words = sum(work.words for works in (*authors, *learnt) for work in works)
        sources.append(Source(name, len(learnt), len(authors), words))
    anchored = replace(space, anchors=anchors_of(space, list(genres.values())))
    products = [compare(each.anchors, each.anchors) for each in spaces]
    return calibrated(language, sources, anchored, tried, products)
