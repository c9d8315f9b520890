"""The table of the most frequent words, made as R's stylo makes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whosehand.errors import WhosehandError
from whosehand.exploration.collection import Collection
from whosehand.exploration.streams import PlainLetters, PlainWords
from whosehand.features.arrays import Floats, Keys
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import Counts, run_starts
from whosehand.features.sets import FeatureSet
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary

USUAL_WORDS = 100
MOST_WORDS = 10_000


@dataclass(frozen=True)
class FrequentWords:
    """Which features a Delta counts. `culling` is the percentage of texts that must have one."""

    words: int = USUAL_WORDS
    culling: float = 0
    characters: int | None = None
    word_ngrams: int = 1
    compounds: bool = False
    without: Sequence[str] = ()

    @property
    def features(self) -> FeatureSet:
        stream = PlainLetters if self.characters else PlainWords
        order = self.characters or self.word_ngrams
        return FeatureSet(stream(self.compounds), order, order)

    def describe(self, number: int | str) -> str:
        kind = f"word {self.word_ngrams}-grams" if self.word_ngrams > 1 else "words"
        kind = f"character {self.characters}-grams" if self.characters else kind
        described = f"the {number} most frequent {kind}"
        described += ", compounds kept whole" * self.compounds
        described += f", {len(self.without)} words left out" * bool(self.without)
        return described + f", culled at {self.culling:g}%" * bool(self.culling)


class Frequencies(NamedTuple):
    """`shares` is texts by features, of all a text's features. The most frequent comes first."""

    shares: Floats
    keys: Keys


def frequencies(collection: Collection, wanted: FrequentWords) -> Frequencies:
    features, library = wanted.features, collection.library
    collection.count([features], texts := collection.all_parts)
    counts = [summed(library.counts(features, parts)) for parts in collection.parts]
    totals = summed(counts)
    document_frequencies = Counts.tally(np.concatenate([text.keys for text in counts]), 0).values
    usable = 100 * document_frequencies.astype(float) >= wanted.culling * len(counts)
    if wanted.without:
        unwanted = [features.count(Text(word)).keys for word in wanted.without]
        usable &= ~np.isin(totals.keys, np.concatenate(unwanted))
    if usable.sum() < 2:
        remedy = "Lower `culling`" if wanted.culling else "Give longer texts"
        raise WhosehandError(f"Fewer than two features are left to count. {remedy}.")
    keys, times = totals.keys[usable], totals.values[usable].astype(np.int64)
    number = min(wanted.words, len(keys))
    often = times >= np.partition(times, -number)[-number]
    keys, times = keys[often], times[often]
    # Equally frequent features go alphabetically, so only they need to be spelt.
    _, kind, alike = np.unique(times, return_inverse=True, return_counts=True)
    tied = keys[alike[kind] > 1]
    spelling = dict(zip(tied.tolist(), spell(tied, features, texts, library), strict=True))
    ranks = sorted(range(len(keys)), key=lambda at: (-times[at], spelling.get(int(keys[at]), "")))
    chosen = ranks[:number]
    table = Vocabulary(keys).matrix(counts, shares=False)[:, chosen].astype(float)
    sizes = np.array([max(text.values.sum(), 1) for text in counts])
    return Frequencies(table / sizes[:, None], keys[chosen])


def summed(texts: Sequence[Counts]) -> Counts:
    """The counts of several texts together."""
    if len(texts) == 1:
        return texts[0]
    keys = np.concatenate([text.keys for text in texts])
    order = keys.argsort()
    keys, values = keys[order], np.concatenate([text.values for text in texts])[order]
    starts = run_starts(keys)[:-1]
    return Counts(keys[starts], np.add.reduceat(values, starts), sum(t.length for t in texts))


def spell(keys: Keys, features: FeatureSet, texts: Sequence[str], library: CountCache) -> list[str]:
    """The features in readable form, from the first of the texts that has each."""
    spelling, missing = dict[int, str](), keys
    for digest, counts in zip(texts, library.counts(features, texts), strict=True):
        if not len(missing):
            break
        if (here := np.isin(missing, counts.keys)).any():
            spelt = features.occurrences(Text(library.texts[digest])).spell_all(missing[here])
            spelling |= dict(zip(missing[here].tolist(), spelt, strict=True))
            missing = missing[~here]
    return [spelling[key] for key in keys.tolist()]


def z_scores(shares: Floats) -> Floats:
    """With the sample's standard deviation, as in R. A feature that never varies scores 0."""
    spread = shares.std(axis=0, ddof=1)
    scores: Floats = (shares - shares.mean(axis=0)) / np.where(spread > 1e-15, spread, np.inf)
    return scores
