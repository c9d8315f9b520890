"""Converts the rates, weights and directions of a background file of the first format."""

from dataclasses import replace

import numpy as np

from whosehand.features.archives import Arrays
from whosehand.features.arrays import Floats
from whosehand.features.counts import orders_of, unigram_keys
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import KIND_OF, LONG, MARK, UNCOMMON, VIEWS, view_keys
from whosehand.style.metric import Metric
from whosehand.style.rates import Rates
from whosehand.style.views import MASKED, PHRASES, PUNCTUATION, STEP, feature_sets
from whosehand.style.word_lists import WordList
from whosehand.style.writers import FACTS, Writers

_SPACE = unigram_keys(np.array([ord(" ")], np.uint64))


def from_first_format(arrays: Arrays, word_list: WordList | None) -> Writers:
    """The file's network is discarded.

    So are its masked phrases if the language has a word list, which masks different words.
    """
    kept, symbols = Vocabulary.checked(arrays["kept"]), _symbols_a_token(arrays)
    views = [at for at, name in enumerate(VIEWS) if not (word_list and name == MASKED)]

    def joined(name: str, power: float = 0) -> Floats:
        """The views' arrays of this name, joined, and rescaled from per symbol to per token."""
        return np.hstack([arrays[f"{name}{at}"] * np.float32(symbols[at] ** power) for at in views])

    keys, kinds, projection = [], [], []
    for at in views:
        own, name = Vocabulary.checked(arrays[f"keys{at}"]).keys, VIEWS[at]
        # Only these traits of a feature's kind can be read from its key.
        traits = LONG * (2 * orders_of(own) > feature_sets(kept)[name].longest)
        traits |= UNCOMMON * (name == PHRASES) * ~kept.contains(own) | MARK * (name == PUNCTUATION)
        keys.append(view_keys(at, own))
        kinds.append(KIND_OF[at].take(traits))
        projection.append(np.zeros((arrays[f"projection{at}"].shape[1], len(own)), np.float32))
        projection[-1][:, arrays[f"columns{at}"]] = arrays[f"projection{at}"].T
    distinct, firsts = np.unique(np.concatenate(keys), return_index=True)
    rates = Rates(distinct, np.concatenate(kinds)[firsts], joined("rates", 1)[None, firsts])
    columns = firsts.argsort()
    places = firsts[columns]
    if not rates.values.min() > 0:
        raise ValueError("a rate is not above 0")
    metric = Metric.of(rates, columns, joined("mean", 0.5)[places], joined("weights")[places])
    directions = STEP * joined("anchors")[:, places]
    metric = replace(
        metric,
        damping=metric.damped(directions, len(directions)),
        projection=metric.projected(rates, np.hstack(projection)[:, places]),
    )
    facts = np.append(0, np.full(FACTS - 1, np.nan))[None]
    return Writers(word_list.kept if word_list else kept, rates, facts, metric.checked())


def _symbols_a_token(arrays: Arrays) -> list[float]:
    """For each view, the usual number of its symbols in a token.

    The file gives a punctuation mark's rate both per character and per token. The ratio of the two
    is the number of characters in a token.
    """
    typed, marks = arrays["keys0"], arrays["keys4"]
    shared, in_typed, in_marks = np.intersect1d(typed, marks, return_indices=True)
    single = orders_of(shared) == 1
    spaces = arrays["rates0"][typed == _SPACE].sum()
    by_token, by_character = arrays["rates4"][in_marks[single]], arrays["rates0"][in_typed[single]]
    # With no marks at all, each token is a word with its space.
    characters = by_token.sum() / by_character.sum() if single.any() else 1 / (spaces or 1)
    return [characters, characters * (1 - spaces) + 1, 1, 1, 1]
