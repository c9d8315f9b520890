"""How usual each feature is: in a language at large, and in the genres of a background."""

from functools import cached_property

import numpy as np

from whosehand.corpus.forms import Aspect
from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.tables import Bundle
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import KINDS, Columns, FeatureTable
from whosehand.style.rates import LEVEL_RATES, LEVELS, Rates, levels_of
from whosehand.style.word_lists import KEPT_WORDS, word_list
from whosehand.style.writers import Authors, Writers, passages_of

_COMMON = 1e-3  # a blend is fitted on the features that reach this rate in some genre
_STEPS = 20
_MOST_SAMPLED, _SAMPLE = 200, 12  # authors, and passages by each, that show the common words


class Usual:
    """One rate for each feature, rounded to a level. `numbers` counts them, kinds by levels."""

    def __init__(self, rates: Rates) -> None:
        self._vocabulary, self._kinds = Vocabulary(rates.keys), rates.kinds
        self._levels = levels_of(rates.values.mean(axis=0))
        numbers = np.bincount(rates.kinds * LEVELS + self._levels, minlength=KINDS * LEVELS)
        self.numbers = numbers.reshape(KINDS, LEVELS).astype(float)

    def levels(self, keys: Keys) -> Integers:
        """0 for a feature that is not listed."""
        columns, found = self._vocabulary.find(keys)
        return np.asarray(self._levels.take(columns, mode="clip") * found)

    def find(self, table: FeatureTable) -> tuple[Integers, Integers]:
        """Each feature's level and kind."""
        columns, found = self._vocabulary.find(table.keys)
        kinds = np.where(found, self._kinds.take(columns, mode="clip"), table.kinds)
        return self._levels.take(columns, mode="clip") * found, kinds


class Population:
    """A language's word list and a background, either or both of which may be missing."""

    def __init__(self, language: str, background: Writers | None) -> None:
        self.language, self.word_list, self.background = language, word_list(language), background
        self._first = self.word_list or background

    def __bool__(self) -> bool:
        return self._first is not None

    def kept(self, authors: Authors) -> Vocabulary:
        """The words that stay unmasked. With no word list or background, they are the authors'."""
        return self._first.kept if self._first else common_words(authors)

    @cached_property
    def usual(self) -> Usual:
        """Without a word list, the background's mean rates serve."""
        assert self._first
        return Usual(self._first.rates)

    def writers(self, aside: Aspect) -> Writers | None:
        """The background to use, if any.

        It was learnt with nothing set aside. So if something is, it is used only where the language
        has no word list.
        """
        return None if aside and self.word_list else self.background

    @cached_property
    def columns(self) -> Columns:
        """The features of the background's metric."""
        assert self.background
        return Columns(self.background.keys)

    def blend(self, counts: Floats) -> Floats:
        """Each genre's share in the mixture that best fits a text's counts in the `columns`.

        The last share is that of the language's usual rates.

        The fit is by maximum likelihood for Poisson counts, in multiplicative steps.
        """
        common, rates, totals = self._common
        counts = counts[common] + 1e-9
        # Features that the text lacks affect the fit only through the totals, so they are skipped.
        met = np.flatnonzero(counts >= min(counts.max(initial=0), 1))
        counts, rates = counts.take(met), rates.take(met, axis=1)
        shares = np.full(len(rates), 1 / len(rates))
        for _ in range(_STEPS):
            gains = rates @ (counts / (shares @ rates)) / totals
            shares = shares * np.square(gains / gains.max()) + 1e-9
            shares /= shares.sum()
        return shares

    @cached_property
    def _common(self) -> tuple[Integers, Floats, Floats]:
        assert self.background
        usual = LEVEL_RATES[self.usual.levels(self.background.keys)]
        rates = np.vstack([self.background.genres, usual])
        common = np.flatnonzero(rates.max(axis=0) > _COMMON)
        rates = rates.take(common, axis=1).astype(float) + 1e-6
        return common, rates, rates.sum(axis=1)


def common_words(authors: Authors) -> Vocabulary:
    """The function words of a language with no word list: those found in the most passages.

    Over half the authors must use a word in lower case, so that no name is among them.
    """
    some = authors[:: 1 + len(authors) // _MOST_SAMPLED]
    cuts = [[text for _, text in passages_of(works, _SAMPLE)] for works in some]
    passages = Bundle([text for own in cuts for text in own]).ngrams(LOWER_CASE_WORDS)
    outputs = (
        " ".join(word for word in " ".join(own).split() if word == word.lower()) for own in cuts
    )
    users = Bundle(list(outputs)).ngrams(LOWER_CASE_WORDS).document_frequencies()
    keys, frequencies, _ = passages.document_frequencies()
    shared = Vocabulary(users.keys[2 * users.values > len(some)]).contains(keys)
    return Vocabulary.heaviest(keys[shared], frequencies[shared], KEPT_WORDS)
