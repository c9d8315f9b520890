"""The trials that calibrate a background, on authors whom its features never met."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from whosehand.calibration.trials import NEAR, RANDOM, SAME
from whosehand.corpus.draws import Draw, draw, two_or_more
from whosehand.corpus.passages import Lengths
from whosehand.corpus.subjects import on_subject_of, subject_likeness
from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import orders_of
from whosehand.features.vocabulary import Vocabulary
from whosehand.studies.background.habits import GROUP, Authors, leading_directions, passages_of
from whosehand.style.background import ANCHORS, LONGEST_KNOWN, LONGEST_QUESTIONED, SHORTEST
from whosehand.style.likeness import KNOWN_PARTS, QUESTIONED_PARTS, Profiles, Space
from whosehand.style.model import Placed, compare
from whosehand.style.views import PHRASES, to_directions

_DRAWS = 2400  # in each genre
_MOST_DRAWS = 100  # from one author
_ANCHOR_PASSAGES = 600
_COMMON_WORDS = 500
_GRAFTED = 0.05, 0.4  # the share of the other words


class Round(NamedTuple):
    """Trials of one length among one group of authors, who are of one half of their genre.

    `pairs` is trials by (questioned text, known text, kind, known author, questioned author).
    In a `grafted` round, every questioned text was given some of the known text's subject. Such
    rounds teach that a subject is no evidence, and count for no error rate.
    """

    genre: int
    half: int
    questioned: Profiles
    known: Profiles
    products: Floats
    pairs: Integers
    grafted: bool = False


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
    random, total, first = Random(genre), sum(map(len, groups)), 0
    common = _common_words(spaces[0])
    for number, authors in enumerate(groups):
        space, nearest = spaces[number % 2], subject_likeness(authors).argmax(axis=1)
        wanted = min(_DRAWS / total, _MOST_DRAWS) * len(authors)
        for _ in range(4 * _MOST_DRAWS):
            if len(draws := _draws(authors, nearest, random)) < 3:
                continue
            known = space.profiles([own.known for own, _ in draws.values()], KNOWN_PARTS)
            texts = [each[side].questioned for side in (0, 1) for each in draws.values()]
            pairs = _pairs(np.array(list(draws)), nearest, first)
            yield _round(genre, number % 2, space, texts, known, pairs)
            if random.random() < 0.5:
                subjects = [(own.known, random.uniform(*_GRAFTED)) for own, _ in draws.values()] * 2
                texts = [
                    on_subject_of(model, text, common, share, random)
                    for text, (model, share) in zip(texts, subjects, strict=True)
                ]
                pairs = pairs[pairs[:, 2] != RANDOM]
                yield _round(genre, number % 2, space, texts, known, pairs)._replace(grafted=True)
            if (wanted := wanted - len(draws)) <= 0:
                break
        first += len(authors)


def _draws(authors: Authors, nearest: Integers, random: Random) -> dict[int, tuple[Draw, Draw]]:
    """By author, their own draw and their nearest's. Few at a time, so many lengths are tried."""
    asked, held = _length(LONGEST_QUESTIONED, 0.5, random), _length(LONGEST_KNOWN, 0.8, random)
    lengths, alone = Lengths(asked, held, random.choice([1, 1, 2, 4])), Lengths(asked, 1, 1)
    return {
        author: (own, rival)
        for author in random.sample(range(len(authors)), min(len(authors), 24))
        if (own := draw(authors[author], lengths, random.getrandbits(30)))
        and (rival := draw(two_or_more(authors[nearest[author]]), alone, random.getrandbits(30)))
    }


def _pairs(authors: Integers, nearest: Integers, first: int) -> Integers:
    """The questioned texts are the authors' own, and then those of their nearest."""
    at, writers = np.arange(len(authors)), first + np.append(authors, nearest[authors])
    kinds = {SAME: at, RANDOM: np.roll(at, 1), NEAR: at + len(at)}
    return np.vstack(
        [
            np.column_stack([asked, at, np.full(len(at), kind), writers[at], writers[asked]])
            for kind, asked in kinds.items()
        ]
    )


def _round(
    genre: int, half: int, space: Space, texts: Sequence[str], known: Profiles, pairs: Integers
) -> Round:
    asked = space.profiles(texts, QUESTIONED_PARTS)
    products = compare(asked.wholes, known.wholes)
    return Round(genre, half, asked._replace(wholes=[]), known._replace(wholes=[]), products, pairs)


def _common_words(space: Space) -> Vocabulary:
    view = space.model.views[PHRASES]
    single = orders_of(view.vocabulary.keys) == 1
    return Vocabulary.heaviest(view.vocabulary.keys[single], view.holders[single], _COMMON_WORDS)


def _length(longest: int, usual: float, random: Random) -> int:
    """On a log scale, and most often at the `usual` share of the way."""
    share = random.choice([random.random(), random.triangular(0, 1, usual)])
    return round(float(SHORTEST * (longest / SHORTEST) ** share))
