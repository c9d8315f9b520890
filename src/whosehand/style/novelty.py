"""How far a trial's texts lie outside what the pool knows: in subject, genre or language.

Two texts that are both unlike the pool seem alike for that alone, whoever wrote them.
"""

from collections.abc import Sequence

import numpy as np

from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Floats
from whosehand.features.counts import Counts
from whosehand.features.library import Library
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.views import WORDS, View, expected_root

_HALF_FAMILIAR = 0.03  # the share of the pool's texts that hold a half-familiar phrase
_COMMONEST = 50
# The log ratios, in wording and in grammar, that texts of the pool's own genre seldom pass.
_UNITS = np.array([0.4, 0.9])


class Strangeness:
    """Two measures of a text, each over what is usual for a pool text of its length."""

    def __init__(self, phrases: View, pool: Pool, library: Library) -> None:
        self._measures = _Wording(phrases, pool, library), _Grammar(pool, library)

    def __call__(self, batch: Batch) -> Floats:
        """By trial: from 0, and past 1 where the pool is of another kind."""
        ratios = [each(batch.library.counts(each.features, batch.texts)) for each in self._measures]
        by_text = (np.log(np.column_stack(ratios).clip(min=1)) / _UNITS).sum(axis=1)
        known = batch.mean_over_known(by_text[batch.pair_known])
        # With the milder side, a text would lose by growing more like a strange partner.
        return np.asarray(np.maximum(by_text[batch.questioned], known))


class _Wording:
    """The share of a text's phrases that few pool texts hold."""

    def __init__(self, phrases: View, pool: Pool, library: Library) -> None:
        self.features, self._vocabulary = phrases.features, phrases.vocabulary
        holders, half = phrases.holders, _HALF_FAMILIAR * len(pool)
        self._familiarity = holders / (holders + half)
        # A pool text is measured against the others.
        to_others = (holders - 1) / (holders - 1 + half)
        counts = library.counts(self.features, pool.texts)
        self._usual = np.mean([self._unfamiliar(text, to_others) for text in counts])

    def __call__(self, texts: Sequence[Counts]) -> Floats:
        return np.array([self._unfamiliar(text, self._familiarity) / self._usual for text in texts])

    def _unfamiliar(self, text: Counts, familiarity: Floats) -> float:
        columns, found = self._vocabulary.find(text.keys)
        familiar = (familiarity[columns[found]] * text.values[found]).sum()
        return float(1 - familiar / max(int(text.values.sum()), 1))


class _Grammar:
    """How far a text's counts of the commonest words and marks stray from the pool's rates."""

    features = WORDS

    def __init__(self, pool: Pool, library: Library) -> None:
        counts = library.counts(WORDS, pool.texts)
        self._vocabulary = Vocabulary.most_widespread(counts, _COMMONEST)
        tokens = max(sum(text.length for text in counts), 1)
        self._rates = self._vocabulary.matrix(counts, shares=False).sum(axis=0) / tokens
        strays, by_chance = self._strays(counts)
        self._beyond_chance = max(float((strays - by_chance).mean()), 1e-6)

    def __call__(self, texts: Sequence[Counts]) -> Floats:
        strays, by_chance = self._strays(texts)
        return strays / (by_chance + self._beyond_chance)

    def _strays(self, texts: Sequence[Counts]) -> tuple[Floats, Floats]:
        """By text: the squared distance in root frequencies, and what Poisson counts would give."""
        lengths = np.array([max(text.length, 1) for text in texts], float)
        means = np.outer(lengths, self._rates)
        roots, expected = (
            np.sqrt(self._vocabulary.matrix(texts, shares=False)),
            expected_root(means),
        )
        squares, variances = (roots - expected) ** 2, means - expected**2
        return squares.sum(axis=1) / lengths, variances.sum(axis=1) / lengths
