"""How usual each feature is: in the language at large, and among writers like those of a case."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import KINDS, FeatureTable
from whosehand.style.rates import LEVELS, Rates, levels_of
from whosehand.style.word_lists import WordList
from whosehand.style.writers import Writers

_COMMON = 2e-4  # a blend is fitted on the features that reach this rate in some genre
_STEPS = 30


class Usual(NamedTuple):
    """Each feature's level of rate, and lastly 0. `numbers` counts them, kinds by levels."""

    levels: Integers
    numbers: Floats

    @classmethod
    def of(cls, rates: Floats, kinds: Integers) -> Self:
        levels = levels_of(rates)
        numbers = np.bincount(kinds * LEVELS + levels, minlength=KINDS * LEVELS)
        return cls(np.append(levels, np.uint8(0)), numbers.reshape(KINDS, LEVELS).astype(float))


class Blend(NamedTuple):
    """The mixture of genres that fits some texts best.

    `shares` has the weight of each of the population's writers beside the others, and `levels`
    their metrics' own rates. `facts` describe the mixture to the calibration.
    """

    usual: Usual
    shares: Floats
    levels: Sequence[Integers]
    facts: Floats


class Population:
    """A word list, some writers, or both. Without a list, the first writers' kept words serve."""

    def __init__(self, word_list: WordList | None, writers: Sequence[Writers]) -> None:
        sources: list[WordList | Writers] = [*([word_list] if word_list else []), *writers]
        self.kept, self.writers = sources[0].kept, writers
        self.rates = Rates.stacked([each.rates for each in sources])
        self._vocabulary, values = Vocabulary(self.rates.keys), self.rates.values
        self.at_large = Usual.of(values[0], self.rates.kinds) if word_list else None
        for genre in values[1:] if word_list else ():
            # What a genre does not list is no commoner there than the rarer things that it does.
            rare = np.quantile(genre[genre > 0][::16], 0.1) / 2
            np.copyto(genre, np.minimum(values[0], rare), where=genre == 0)
        self._common = np.flatnonzero(values.max(axis=0) > _COMMON)
        # For each of the writers, each feature's place in their metric, or the place after it.
        self.places = []
        for each in writers:
            own = self._vocabulary.find(each.rates.keys[each.metric.columns])[0]
            self.places.append(np.full(len(self._vocabulary) + 1, len(own), np.int32))
            self.places[-1][own] = np.arange(len(own))

    def find(self, table: FeatureTable) -> tuple[Integers, Integers]:
        """Each feature's column, or the one after the last; and its kind."""
        columns, found = self._vocabulary.find(table.keys)
        kinds = np.where(found, self.rates.kinds.take(columns, mode="clip"), table.kinds)
        return np.where(found, columns, len(self._vocabulary)), kinds

    def blend(self, tables: Iterable[FeatureTable]) -> Blend | None:
        """None if there is only a word list."""
        if not self.writers:
            return None
        shares = self._shares(tables)
        of_genres = shares[bool(self.at_large) :] + 1e-6
        edges = np.cumsum([len(each.facts) for each in self.writers[:-1]], dtype=int)
        by_writers = np.split(of_genres / of_genres.sum(), edges)
        levels = [
            levels_of(own @ each.rates.values[:, each.metric.columns] / own.sum())
            for each, own in zip(self.writers, by_writers, strict=True)
        ]
        facts = np.vstack([each.facts for each in self.writers])
        known = np.isfinite(facts) * of_genres[:, None]
        with np.errstate(invalid="ignore"):
            means = (np.nan_to_num(facts) * known).sum(axis=0) / known.sum(axis=0)
        return Blend(
            Usual.of(shares @ self.rates.values, self.rates.kinds),
            np.array([own.sum() for own in by_writers]),
            levels,
            np.array([bool(self.at_large), of_genres.sum(), of_genres.max(), *means]),
        )

    def _shares(self, tables: Iterable[FeatureTable]) -> Floats:
        """Each genre's, by maximum likelihood for Poisson counts, in multiplicative steps."""
        counts = np.zeros(len(self._vocabulary) + 1, np.float32)
        for table in tables:
            counts[self.find(table)[0]] += table.totals()
        counts = counts[self._common]
        rates = self.rates.values[:, self._common]
        totals, rates, counts = rates.sum(axis=1), rates[:, counts > 0] + 1e-6, counts[counts > 0]
        shares = np.full(len(rates), 1 / len(rates), np.float32)
        for _ in range(_STEPS if len(counts) else 0):
            gains = rates @ (counts / (shares @ rates)) / totals
            shares = shares * np.square(gains / gains.max()) + 1e-9
            shares /= shares.sum()
        return shares
