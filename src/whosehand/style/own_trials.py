"""Trials among a case's own writers, which show what a likeness is worth at the case's lengths.

A trial's questioned text is from one half of a writer's texts. Its known text is from that writer's
other works, or from another writer's. The pair is compared as the case's own is: what the remaining
writers' texts account for is taken away first.
"""

from collections.abc import Iterator
from functools import cached_property
from math import log2
from typing import NamedTuple

import numpy as np

from whosehand.calibration.network import K_WHOLE, Q_WHOLE, comparisons, tamed
from whosehand.corpus.cuts import cut
from whosehand.features.arrays import Floats, Integers
from whosehand.features.tables import blocks
from whosehand.features.threads import in_threads
from whosehand.features.words import count_words
from whosehand.progress import take_step
from whosehand.style.counting import count
from whosehand.style.panel import Panel, Remainders, Texts

# About how many questioned texts there are, and the range for each half of a writer's texts.
_TEXTS, _TURNS = 96, (1, 8)
_OUT = 4  # one writer in so many is left out at a time, and at least two
_LEAST_SPREAD = 0.004  # very few trials could otherwise give a spread of 0


class Questioned(NamedTuple):
    """The trials' questioned `texts`, with each one's writer and number of words.

    `barred` has the pieces of the works that each text came from, which its known side may not use.
    """

    texts: Texts
    writers: Integers
    words: Floats
    barred: list[Integers]


def step(words: int) -> int:
    """A length rounded to 1,000 times a power of two, so that like lengths share their trials."""
    return round(1000 * 2.0 ** round(log2(max(words, 2) / 1000)))


def questioned_texts(panel: Panel, words: int) -> Questioned:
    """Questioned texts of about so many words, by every writer.

    A text of two pieces or more reuses their counts. A shorter one is cut out and counted anew.
    """
    texts = [text for own in panel.pieces for text in own.texts]
    sizes, whole, short = panel.words, list[Integers](), list[Integers]()
    for pieces in _turns(panel):
        is_short = words < 1.5 * sizes[pieces[0]] or len(pieces) < 2
        number = 1 + (words > sizes[pieces[0]]) if is_short else round(words / sizes[pieces].mean())
        (short if is_short else whole).append(pieces[: max(number, 1 + (not is_short))])
    placed, lengths = [], [sizes[pieces].sum() for pieces in whole]
    if whole:
        placed.append(panel.place_own([half for own in whole for half in np.array_split(own, 2)]))
    if short:
        halves = []
        for pieces in short:
            lengths.append(size := min(words, sizes[pieces].sum()))
            halves += _halves(" ".join(texts[at] for at in pieces), size)
        runs = list(blocks(halves))
        tables = in_threads(lambda run: count([halves[at] for at in run], panel.kept), runs)
        placed.append(panel.place(tables, np.arange(len(halves))))
    sources = [*whole, *short]
    return Questioned(
        Texts._make(map(np.concatenate, zip(*placed, strict=True))),
        np.array([panel.writers[pieces[0]] for pieces in sources]),
        np.array(lengths, float),
        [np.flatnonzero(np.isin(panel.works, panel.works[pieces])) for pieces in sources],
    )


class OwnTrials:
    """`products` is nine by trials. `writers` is two by trials: the questioned, then the known."""

    def __init__(self, panel: Panel, questioned: Questioned, known_words: int) -> None:
        sizes, known = panel.words, []
        for writer, barred in zip(questioned.writers, questioned.barred, strict=True):
            rest = np.setdiff1d(np.flatnonzero(panel.writers == writer), barred, True)
            number = np.clip(round(known_words / sizes[rest].mean()), 2, max(len(rest), 2))
            known.append(rest[np.linspace(0, len(rest) - 1, number).round().astype(int)])
        products, pairs = [], []
        for out in _folds(len(panel.sides)):
            rows = np.flatnonzero(np.isin(questioned.writers, out))
            halves = [np.array_split(known[row], 2) for row in rows]
            pieces = np.flatnonzero(np.isin(panel.writers, out))
            found = Remainders(panel.model.kernel.inverse, pieces, halves)
            # A questioned text meets every stranger's known text, but of its writer's only the one
            # that was made for it, since the others may share a work with it.
            own = questioned.writers[rows]
            one, other = np.nonzero((own[:, None] != own) | np.eye(len(own), dtype=bool))
            products.append(found.products(questioned.texts.where(rows))[:, one, other])
            pairs.append([rows[one], rows[other]])
        self.products, (one, other) = np.hstack(products), np.hstack(pairs)
        self.writers, self.number = questioned.writers[[one, other]], len(panel.sides)
        self.same = one == other
        known_sizes = np.array([sizes[pieces].sum() for pieces in known])
        self.words = np.array([questioned.words[one], known_sizes[other]]).clip(min=1)
        self.across_works = np.array([side.across_works for side in panel.sides])[self.writers[1]]

    def beside(self, products: Floats, words: Floats, shares: Floats) -> tuple[Floats, Floats]:
        """Sets comparisons beside the trials, and gives their scores and their conditions.

        Both results are figures by comparisons. `products` is nine by comparisons, and `words` is
        two by comparisons. `shares` is comparisons by writers: how much each writer's trials count.
        """
        take_step()
        own, strangers, pairs = self._means
        means = (shares @ own / shares.sum(axis=1, keepdims=True)).T
        both = shares[:, pairs[0]] * shares[:, pairs[1]]
        theirs = (both @ strangers / both.sum(axis=1, keepdims=True)).T
        (same, same_spread), (other, other_spread) = (_spread(each) for each in (means, theirs))
        spread = np.sqrt((same_spread**2 + other_spread**2) / 2)
        gap = np.maximum(same - other, spread / 3)
        likeness, distances, traits = _figures(products, words)
        above = likeness - other
        from_same = tamed((likeness - same) / same_spread)
        # Its size counts too, so that being less alike than one writer's texts can weigh more
        # than being more alike.
        beside = tamed(above / gap), tamed(above / other_spread), from_same, np.abs(from_same)
        scores = likeness, *beside, distances
        conditions = traits[:4], traits - means[4:-1], np.log(gap / spread), np.log(gap), means[-1:]
        return np.vstack(scores), np.vstack(conditions)

    @cached_property
    def _means(self) -> tuple[Floats, Floats, Integers]:
        """The means of each writer's own trials, and of each pair of strangers; and those pairs."""
        likeness, _, traits = _figures(self.products, self.words)
        values = np.vstack([likeness, likeness**2, traits, self.across_works]).T
        pairs, pair_of = np.unique(self.writers, axis=1, return_inverse=True)
        sums = np.zeros((pairs.shape[1], values.shape[1]))
        np.add.at(sums, pair_of.ravel(), values)
        means, same = sums / np.bincount(pair_of.ravel())[:, None], pairs[0] == pairs[1]
        return means[same], means[~same, :4], pairs[:, ~same]


def _figures(products: Floats, words: Floats) -> tuple[Floats, Floats, Floats]:
    """Two likenesses; the distances beside each side's own halves; and each side's traits."""
    compared = comparisons(products[:8])
    sizes = np.log(np.array([Q_WHOLE, K_WHOLE]) @ products[:8].clip(min=1e-4))
    traits = np.vstack([np.log(words), compared[4:6], sizes])
    return np.array([compared[0].clip(-1, 1), products[8]]), compared[1:4], traits


def _spread(moments: Floats) -> tuple[Floats, Floats]:
    mean = moments[:2]
    return mean, np.sqrt((moments[2:4] - mean**2).clip(min=0) + _LEAST_SPREAD**2)


def _turns(panel: Panel) -> Iterator[Integers]:
    """Each half of each writer's pieces, starting from a few places."""
    turns = np.clip(_TEXTS // (2 * len(panel.sides)), *_TURNS)
    for writer, own in enumerate(panel.pieces):
        for half in range(2):
            pieces = np.flatnonzero(panel.writers == writer)[own.halves == half]
            for start in np.unique(np.arange(turns) * len(pieces) // turns):
                yield np.roll(pieces, -start)


def _folds(writers: int) -> list[Integers]:
    """The groups of writers who are left out together. Each group overlaps the next."""
    size = max(writers // _OUT, 2)
    starts = range(0, writers if writers > size else 1, max(size // 2, 1))
    return [(start + np.arange(size)) % writers for start in starts]


def _halves(text: str, words: int) -> list[str]:
    words = min(words, count_words(text))
    return cut(text, [(0, words // 2), (words // 2, words)])
