"""The trials that calibrate a background, on authors whom its features never met."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from whosehand.calibration.trials import NEAR, RANDOM, SAME
from whosehand.corpus.draws import draw, two_or_more
from whosehand.corpus.passages import Lengths
from whosehand.corpus.subjects import subject_likeness
from whosehand.features.arrays import Floats, Integers
from whosehand.studies.background.habits import GROUP, Authors, leading_directions, passages_of
from whosehand.style.background import ANCHORS, LONGEST_KNOWN, LONGEST_QUESTIONED, SHORTEST
from whosehand.style.likeness import KNOWN_PARTS, QUESTIONED_PARTS, Profiles, Space
from whosehand.style.model import Placed, compare
from whosehand.style.views import to_directions

_DRAWS = 2400  # in each genre
_MOST_DRAWS = 100  # from one author
_ANCHOR_PASSAGES = 600


class Round(NamedTuple):
    """Trials of one length among one group of authors, who are of one half of their genre.

    `pairs` is trials by (questioned text, known text, kind, known author, questioned author).
    """

    genre: int
    half: int
    questioned: Profiles
    known: Profiles
    products: Floats
    pairs: Integers


def groups_of(authors: Authors) -> list[Authors]:
    """An even number of groups. If there are only two, those who share a subject stay together."""
    if len(authors) > 2 * GROUP:
        number = 2 * -(-len(authors) // (2 * GROUP))
        return [authors[start::number] for start in range(number)]
    distances = 1 - subject_likeness(authors)[np.triu_indices(len(authors), 1)]
    order = leaves_list(linkage(distances.clip(min=0), "average"))
    return [[authors[at] for at in half] for half in np.array_split(order, 2)]


def anchors_of(space: Space, genres: Sequence[Authors]) -> Placed:
    """For each genre in turn, its centre and then the direction of its registers."""
    by_genre = []
    for authors in genres:
        most = max(_ANCHOR_PASSAGES // len(authors), 4)
        cuts = [passages_of(works, most) for works in authors[: _ANCHOR_PASSAGES // 4]]
        placed = space.place([text for own in cuts for _, text in own])[0]
        author_of = np.repeat(np.arange(len(cuts)), [len(own) for own in cuts])
        members = (author_of == np.unique(author_of)[:, None]).astype(np.float32)
        means = members / members.sum(axis=1, keepdims=True)
        within = np.eye(len(author_of), dtype=np.float32) - members.T @ means
        spread = within @ np.sum([view @ view.T for view in placed[:-1]], axis=0) @ within
        mixtures = np.vstack([means.mean(axis=0), leading_directions(spread, ANCHORS - 1)])
        by_genre.append([mixtures @ view for view in placed])
    anchors = [np.concatenate(view) for view in zip(*by_genre, strict=True)]
    for view in anchors:
        to_directions(view)
    return anchors


def rounds(spaces: Sequence[Space], genre: int, groups: Sequence[Authors]) -> Iterator[Round]:
    """`spaces` are for the even and the odd groups: each is anchored on the others."""
    random, total = Random(genre), sum(map(len, groups))
    first = 0
    for number, authors in enumerate(groups):
        nearest = subject_likeness(authors).argmax(axis=1)
        wanted, drawn = min(_DRAWS / total, _MOST_DRAWS) * len(authors), 0
        for _ in range(4 * _MOST_DRAWS):
            lengths = Lengths(
                _length(LONGEST_QUESTIONED, 0.5, random),
                _length(LONGEST_KNOWN, 0.8, random),
                random.choice([1, 1, 2, 4]),
            )
            # Few authors at a time, so that many lengths are tried.
            chosen = random.sample(range(len(authors)), min(len(authors), 24))
            if found := _round(spaces[number % 2], authors, chosen, nearest, lengths, random):
                found[-1][:, 3:] += first
                yield Round(genre, number % 2, *found)
                if (drawn := drawn + len(found[1].words)) >= wanted:
                    break
        first += len(authors)


def _round(
    space: Space,
    authors: Authors,
    chosen: Sequence[int],
    nearest: Integers,
    lengths: Lengths,
    random: Random,
) -> tuple[Profiles, Profiles, Floats, Integers] | None:
    alone = Lengths(lengths.questioned, 1, 1)
    draws = {
        author: (own, rival.questioned)
        for author in chosen
        if (own := draw(authors[author], lengths, random.getrandbits(30)))
        and (rival := draw(two_or_more(authors[nearest[author]]), alone, random.getrandbits(30)))
    }
    if len(draws) < 3:
        return None
    owns, rivals = zip(*draws.values(), strict=True)
    questioned = space.profiles([*(own.questioned for own in owns), *rivals], QUESTIONED_PARTS)
    known = space.profiles([own.known for own in owns], KNOWN_PARTS)
    able, at = np.array(list(draws)), np.arange(len(draws))
    writers = np.append(able, nearest[able])
    kinds = {SAME: at, RANDOM: np.roll(at, 1), NEAR: at + len(at)}
    pairs = [
        np.column_stack([asked, at, np.full(len(at), kind), able, writers[asked]])
        for kind, asked in kinds.items()
    ]
    products = compare(questioned.wholes, known.wholes)
    return questioned.take(np.arange(len(writers))), known.take(at), products, np.vstack(pairs)


def _length(longest: int, usual: float, random: Random) -> int:
    """On a log scale, and most often at the `usual` share of the way."""
    share = random.choice([random.random(), random.triangular(0, 1, usual)])
    return round(float(SHORTEST * (longest / SHORTEST) ** share))
