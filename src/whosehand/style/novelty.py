"""How far a text lies outside what a style model was fitted on: in subject, genre or language.

Two texts that are both unlike those seem alike for that alone, whoever wrote them.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import orders_of
from whosehand.features.tables import CountTable
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.views import expected_root

_HALF_FAMILIAR = 0.03  # a phrase counts as half familiar if this share of the fitted texts have it
_COMMONEST = 50
# The log ratios, in wording and in grammar, that texts of the fitted genre seldom pass.
_UNITS = np.array([0.4, 0.9])


@dataclass(frozen=True)
class Novelty:
    """Two measures on a view of words and pairs, each over what is usual at a text's length.

    Wording is the share of a text's phrases that few fitted texts hold. Grammar is how far its
    counts of the `commonest` words and marks stray from their `rates`.
    """

    familiarity: Floats
    commonest: Integers
    rates: Floats
    usual: Floats

    @classmethod
    def fit(cls, vocabulary: Vocabulary, table: CountTable) -> Self:
        document_frequencies = np.count_nonzero(table.counts, axis=0)
        half = _HALF_FAMILIAR * len(table.counts)
        single = orders_of(vocabulary.keys) == 1
        commonest = np.argsort(-document_frequencies * single, kind="stable")[:_COMMONEST]
        # A fitted text is measured against the others.
        others = (document_frequencies - 1).clip(min=0)
        rates = table.counts[:, commonest].sum(axis=0) / max(int(table.lengths.sum()), 1)
        among = cls(others / (others + half), commonest, rates, np.ones(2))
        strays, by_chance = among._strays(table)
        usual = np.array([among._unfamiliar(table).mean(), (strays - by_chance).mean()])
        familiarity = document_frequencies / (document_frequencies + half)
        return replace(among, familiarity=familiarity, usual=usual.clip(min=1e-6))

    def __call__(self, table: CountTable) -> Floats:
        """By text: from 0, and past 1 where the fitted texts are of another kind."""
        strays, by_chance = self._strays(table)
        ratios = self._unfamiliar(table) / self.usual[0], strays / (by_chance + self.usual[1])
        return np.asarray((np.log(np.column_stack(ratios).clip(min=1)) / _UNITS).sum(axis=1))

    def _unfamiliar(self, table: CountTable) -> Floats:
        familiar = np.array([np.einsum("f,f", row, self.familiarity) for row in table.counts])
        return np.asarray(1 - familiar / np.maximum(2 * table.lengths - 1, 1))

    def _strays(self, table: CountTable) -> tuple[Floats, Floats]:
        """By text: the squared distance in root frequencies, and what Poisson counts would give."""
        lengths = np.maximum(table.lengths, 1).astype(float)
        means = np.outer(lengths, self.rates)
        expected = expected_root(means)
        squares = (np.sqrt(table.counts.take(self.commonest, axis=1)) - expected) ** 2
        return squares.sum(axis=1) / lengths, (means - expected**2).sum(axis=1) / lengths
