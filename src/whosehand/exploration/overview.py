"""Everything about a corpus at once, with no settings."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from whosehand.corpus.copies import SHINGLES, near_copies
from whosehand.exploration.collection import Collection
from whosehand.exploration.contrast import Sides
from whosehand.exploration.frequencies import FrequentWords
from whosehand.exploration.maps import principal_components
from whosehand.exploration.measures import measured
from whosehand.exploration.records import Contrast, Distances, Exploration, Placement
from whosehand.exploration.sides import THE_OTHERS
from whosehand.exploration.trees import clustered, with_consensus
from whosehand.features.words import count_words

_CONTRASTED = 12
_MARKERS = 6
_FEWEST_WORDS = 500  # on a side of a contrast


def explored(collection: Collection) -> Exploration:
    distances, variants = measured(collection, "style", FrequentWords(), vary=True)
    clusters = with_consensus(
        clustered(distances, "average", None), variants, "average", collection.progress
    )
    words = [count_words(collection.text(at)) for at in range(len(collection.entries))]
    sides = [each.author for each in collection.entries]
    if len(set(sides) - {None}) < 2:
        sides = [f"Group {group}" for group in clusters.groups]
    # Counted together, these share one reading of each text.
    counted = [FrequentWords(compounds=each).features for each in (False, True)]
    collection.count(
        [*counted, SHINGLES], [parts[0] for parts in collection.parts if not parts[1:]]
    )
    copies = _copies(collection)
    return Exploration(
        clusters,
        principal_components(collection, FrequentWords()),
        placements(distances, words, copies),
        copies,
        _contrasts(collection, sides, words),
        collection.notes,
    )


def placements(
    distances: Distances, words: Sequence[int], copies: Sequence[tuple[int, int]]
) -> list[Placement]:
    """Copies and the parts of one work are alike for their content, so they are no neighbours.

    Nor is a text of no named author any sign that another is misplaced.
    """
    texts, numbers = distances.texts, dict[object, int]()
    named = np.array([bool(each.author) for each in texts])
    authors = np.unique([each.author or "" for each in texts], return_inverse=True)[1]
    works = np.array([numbers.setdefault((e.author, e.work or n), n) for n, e in enumerate(texts)])
    eligible = (works[:, None] != works) & (named | ~named.any())
    for one, other in copies:
        eligible[one, other] = eligible[other, one] = False
    placed = []
    for at, row in enumerate(distances.matrix):
        others = row.argsort(kind="stable")
        others = others[eligible[at, others]]
        own = np.flatnonzero(authors[others] == authors[at])
        rank = int(own[0]) + 1 if named[at] and len(own) else None
        placed.append(Placement(words[at], int(others[0]) if len(others) else None, rank))
    return placed


def _copies(collection: Collection) -> list[tuple[int, int]]:
    owners = [at for at, parts in enumerate(collection.parts) if len(parts) == 1]
    collection.count([SHINGLES], texts := [collection.parts[at][0] for at in owners])
    shingles = collection.library.counts(SHINGLES, texts)
    return [(owners[one], owners[other]) for one, other in near_copies(shingles)]


def _contrasts(
    collection: Collection, sides: Sequence[str | None], words: Sequence[int]
) -> list[Contrast]:
    """The sides with the most texts, each against all the other texts."""
    sizes, members = Counter[str | None](), defaultdict(list)
    for side, size in zip(sides, words, strict=True):
        sizes[side] += size
    ranked = sorted(Counter(sides).most_common(), key=lambda pair: (-pair[1], -sizes[pair[0]]))
    chosen = [side for side, _ in ranked if side and sizes[side] >= _FEWEST_WORDS][:_CONTRASTED]
    rest = sizes.total() - sum(sizes[side] for side in chosen)
    for at, side in enumerate(sides):
        if side in chosen or rest >= _FEWEST_WORDS:
            members[side if side and side in chosen else ""].append(at)
    if len(members) < 2:
        return []
    counted, contrasts = Sides(collection, members), []
    for done, side in enumerate(chosen, 1):
        contrasts.append(counted.against_the_rest(side, THE_OTHERS, _MARKERS))
        collection.progress("Contrasting", done, len(chosen))
    return contrasts
