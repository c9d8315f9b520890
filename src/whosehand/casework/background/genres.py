"""What is learnt from one genre's authors: each feature's rate, and how steady it is.

A feature is steady if one author's works agree on it more than they agree with the works of the
stranger who is nearest in subject.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.casework.background.privacy import anonymous
from whosehand.corpus.subjects import subject_likeness
from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import LONG, TRAITS_OF_KIND, UNCOMMON, FeatureTable
from whosehand.style.metric import by_view
from whosehand.style.rates import Rates
from whosehand.style.writers import Authors, Genre, Passages, Writers, passages_of

GROUP = 80  # authors among whom the nearest in subject is sought

_PASSAGES, _EACH = 3000, (8, 48)  # in a genre, and by one author
_SAMPLE_AUTHORS, _SAMPLE = 40, 320
_USERS = 8, 20  # a feature is listed if over half the authors use it, within these numbers
_LISTED, _WEIGHTED = 60_000, 24_000  # features
_SUBJECT_WEIGHT = 1.3
_EXPONENT = 0.3
_MOST_COUNTED = 1500  # authors


class Learnt(NamedTuple):
    """`moments` has, for each listed feature, four means over the genre's passages.

    They are: whether a passage has it; its variance; and its covariance between one author's works,
    and with the nearest stranger's. `pairs` is the number of pairs of works behind the third.
    """

    genre: Genre
    moments: Floats
    authors: int
    passages: int
    pairs: float


def learn_genre(authors: Authors, kept: Vocabulary) -> Learnt:
    most = int(np.clip(_PASSAGES // len(authors), *_EACH))
    groups, nearest, sample = [], [], None
    for rows in np.array_split(np.arange(len(authors)), -(-len(authors) // GROUP)):
        works = [_by_work(passages_of(authors[at], most)) for at in rows]
        works = [own for own in anonymous(works, kept) if own]
        groups.append(Passages.of(works, most, kept))
        nearest.append(subject_likeness(works).argmax(axis=1))
        few = works[:_SAMPLE_AUTHORS]
        sample = sample or Passages.of(few, _SAMPLE // len(few), kept)
    outputs = [group.table.merged(group.authors) for group in groups]
    listed = _listed(outputs, int(np.clip(len(authors) // 2 + 1, *_USERS)))

    def within(table: FeatureTable) -> FeatureTable:
        return table.where(Vocabulary(listed.keys).contains(table.keys))

    sums, numbers = np.zeros((4, len(listed.keys))), np.zeros((4, 1))
    for group, near in zip(groups, nearest, strict=True):
        own = _moments(group._replace(table=within(group.table)), near, listed.keys)
        sums, numbers = sums + own[0], numbers + own[1][:, None]
    assert sample
    genre = Genre(listed, sample, list(map(within, outputs)))
    moments = (sums / numbers.clip(min=1)).astype(np.float32)
    return Learnt(genre, moments, len(authors), int(numbers[0, 0]), numbers[2, 0])


def combined(learnt: Sequence[Learnt], kept: Vocabulary) -> Writers:
    """A small genre counts for more than its size, but not for as much as a large one."""
    rates = Rates.stacked([each.genre.rates for each in learnt])
    moments = Rates.stacked([each.genre.rates._replace(values=each.moments) for each in learnt])
    by_genre = moments.values.reshape(len(learnt), 4, -1)
    sizes, weights = np.array(
        [(each.passages**0.5, min(each.authors, _MOST_COUNTED) ** 0.75) for each in learnt]
    ).T
    frequency = sizes @ by_genre[:, 0] / sizes.sum()
    variance, same, near = np.tensordot(weights / weights.sum(), by_genre[:, 1:], 1)
    # Few authors give a noisy estimate, so then no feature is ruled out.
    floor = 0.002 + max(sum(each.pairs for each in learnt), 1) ** -0.5
    worth = (
        ((same - _SUBJECT_WEIGHT * near) / (variance + 1e-12)).clip(min=0) + floor
    ) * frequency**_EXPONENT
    listed = frequency >= np.sort(frequency)[-_LISTED:][0]
    rates, worth, variance = rates.where(listed), worth[listed], variance[listed]
    columns = by_view(rates, worth, _WEIGHTED)
    genres = [each.genre for each in learnt]
    return Writers.learn(
        kept, rates, genres, columns, worth[columns] ** 0.5, variance[columns] ** 0.5
    )


def _by_work(passages: Sequence[tuple[int, str]]) -> list[str]:
    return [" ".join(text for at, text in passages if at == work) for work in dict(passages)]


def _listed(outputs: Sequence[FeatureTable], fewest: int) -> Rates:
    """The features that enough authors use.

    Pairs of words with an uncommon one are left out, since sentences could be rebuilt from them.
    """
    keys, firsts, columns = np.unique(
        np.concatenate([table.keys for table in outputs]), return_index=True, return_inverse=True
    )
    kinds = np.concatenate([table.kinds for table in outputs])[firsts]
    users = np.bincount(columns, np.concatenate([t.document_frequencies() for t in outputs]))
    totals = np.bincount(columns, np.concatenate([table.totals() for table in outputs]))
    values = (totals / sum(table.lengths.sum() for table in outputs)).astype(np.float32)
    chained = TRAITS_OF_KIND[kinds] & (LONG | UNCOMMON) == LONG | UNCOMMON
    return Rates(keys, kinds, values[None]).where((users >= fewest) & ~chained)


def _moments(group: Passages, nearest: Integers, keys: Keys) -> tuple[Floats, Floats]:
    """The sums behind `Learnt.moments`, around the group's own mean, and their numbers of terms."""
    table = group.table
    roots = table._replace(counts=np.sqrt(table.counts / table.lengths.take(table.rows)))
    each, in_work = np.bincount(group.authors), np.bincount(group.works)
    total = len(group.authors)

    def summed(own: FeatureTable, values: Floats) -> Floats:
        whole = own._replace(counts=values).merged(np.zeros(len(own.lengths), int))
        return whole.dense(keys).ravel()

    authors, works = roots.merged(group.authors).dense(keys), roots.merged(group.works)
    mean = authors.sum(axis=0) / total
    authors -= each[:, None] * mean
    in_works = summed(works, works.counts**2) + mean * (
        mean * (in_work @ in_work) - 2 * summed(works, works.counts * in_work.take(works.rows))
    )
    sums = [
        summed(table, np.ones_like(table.counts)),
        summed(roots, roots.counts**2) - total * mean**2,
        np.einsum("af,af->f", authors, authors) - in_works,
        np.einsum("af,af->f", authors, authors[nearest]),
    ]
    numbers = total, total, each @ each - in_work @ in_work, each @ each[nearest]
    return np.array(sums), np.array(numbers, float)
