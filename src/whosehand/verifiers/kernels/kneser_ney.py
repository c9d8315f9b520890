"""Interpolated Kneser-Ney models (Chen and Goodman 1999), many at once, for one text.

No model is ever built whole. Order by order, only those places in the training sentences are
kept whose context also occurs in the text, and one sort counts them for all the models.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import run_starts, unigram_keys
from whosehand.features.vocabulary import Vocabulary

START, END, FIRST_TOKEN = 0, 1, 2

_LARGEST_TABLE = 2**22


class Sentences(NamedTuple):
    """Sentences end to end, each as START, its tokens and END. `edges` bound them in `symbols`."""

    symbols: Integers
    edges: Integers

    @classmethod
    def of(cls, tokens: Integers, lengths: Integers) -> "Sentences":
        """`tokens` are numbered from FIRST_TOKEN; `lengths` has each sentence's number of them."""
        edges = np.append(0, np.cumsum(lengths + 2))
        symbols = np.full(edges[-1], FIRST_TOKEN, np.int32)
        symbols[edges[:-1]], symbols[edges[1:] - 1] = START, END
        symbols[symbols == FIRST_TOKEN] = tokens
        return cls(symbols, edges)

    @classmethod
    def join(cls, parts: Sequence["Sentences"]) -> "Sentences":
        sizes = np.concatenate([np.diff(part.edges) for part in parts])
        return cls(np.concatenate([part.symbols for part in parts]), np.append(0, sizes.cumsum()))

    @property
    def number(self) -> int:
        return len(self.edges) - 1

    def places(self, samples: Integers) -> tuple[Integers, Integers]:
        """Where the sampled sentences' tokens and ENDs are, and each one's row of `samples`."""
        firsts = self.edges[samples] + 1
        sizes = self.edges[samples + 1] - firsts
        shifts = firsts.ravel() - (sizes.cumsum() - sizes.ravel())
        places = np.repeat(shifts, sizes.ravel()) + np.arange(sizes.sum())
        return places, np.repeat(np.arange(len(samples)), sizes.sum(axis=1))


class _Numbering:
    """Numbers the distinct values of an array, so that others can be looked up among them.

    It borrows `table`, all zeros and longer than any value. Too long a text has none, and hashes.
    """

    def __init__(self, values: Integers, table: Integers | None) -> None:
        self._table = table
        self._keys, self.numbers = np.unique(self._keyed(values), return_inverse=True)
        self._vocabulary = Vocabulary(self._keys)
        self.size = len(self._keys)

    def find(self, values: Integers) -> tuple[Integers, Integers]:
        """Which values are there, and their numbers."""
        if self._table is None:
            numbers, found = self._vocabulary.find(self._keyed(values))
        else:
            self._table[self._keys] = np.arange(-self.size, 0)
            numbers = self._table.take(values)
            self._table[self._keys] = 0
            found = numbers < 0
            numbers += self.size
        which = found.nonzero()[0]
        return which, numbers.take(which).astype(np.int64)

    def _keyed(self, values: Integers) -> np.ndarray:
        return unigram_keys(values.view(np.uint64)) if self._table is None else values


class Query:
    """A text's contexts and n-grams of each order, over symbols below `alphabet`."""

    def __init__(self, text: Sentences, order: int, alphabet: int) -> None:
        self._alphabet = alphabet
        places = np.flatnonzero(text.symbols != START)
        tokens = text.symbols[places]
        self.length = len(tokens)
        self._orders: list[tuple[_Numbering, _Numbering]] = []
        longer = np.zeros(len(places), np.int64)
        bound = self.length * alphabet
        table = np.zeros(bound, np.int32) if bound <= _LARGEST_TABLE else None
        for _ in range(order):
            contexts = _Numbering(longer, table)
            self._orders.append((contexts, _Numbering(contexts.numbers * alphabet + tokens, table)))
            places -= text.symbols[places] != START
            longer = contexts.numbers * alphabet + text.symbols[places]

    def log_probabilities(self, training: Sentences, samples: Integers, discount: float) -> Floats:
        """Models by the text's tokens and ENDs, to base 10.

        `samples` is models by the numbers of the sentences that each is trained on. Below the
        lowest order, all of a model's own symbols and one for the unseen are equally likely.
        """
        alphabet, models = self._alphabet, len(samples)
        places, model = training.places(samples)
        before = training.symbols.take(places)
        predictions: Integers = model * alphabet + before
        seen = np.bincount(predictions, minlength=models * alphabet).reshape(models, alphabet)
        chances = np.tile(1 / (np.count_nonzero(seen, axis=1) + 1), (self.length, 1))
        context: Integers = np.zeros(len(places), np.int64)
        for order, (contexts, ngrams) in enumerate(self._orders, 1):
            # Stopping at START pads each sentence with as many as the order needs.
            places -= before != START
            before = training.symbols.take(places)
            highest = order == len(self._orders)
            keys, counts = _count(
                context * (models * alphabet) + predictions,
                None if highest else before,
                alphabet,
                contexts.size * models * alphabet,
            )
            cells = keys // alphabet  # a context and a model
            totals = np.bincount(cells, counts, contexts.size * models)
            followers = np.bincount(cells, minlength=len(totals))
            met = (totals > 0).nonzero()[0]
            left_over = np.ones(len(totals))
            left_over[met] = discount * followers.take(met) / totals.take(met)
            of_context = cells // models
            which, ngram = ngrams.find(of_context * alphabet + (keys - cells * alphabet))
            cells, own = cells.take(which), np.zeros(ngrams.size * models)
            own[(ngram - of_context.take(which)) * models + cells] = (
                counts.take(which) - discount
            ) / totals.take(cells)
            chances *= left_over.reshape(-1, models).take(contexts.numbers, axis=0)
            chances += own.reshape(-1, models).take(ngrams.numbers, axis=0)
            if not highest:
                which, context = self._orders[order][0].find(context * alphabet + before)
                places, before, predictions = (a.take(which) for a in (places, before, predictions))
        logarithms: Floats = np.log10(np.ascontiguousarray(chances.T))
        return logarithms


def _count(
    ngrams: Integers, before: Integers | None, alphabet: int, bound: int
) -> tuple[Integers, Integers]:
    """Distinct n-grams, below `bound`: how many different symbols come `before`, else how often."""
    # Narrow numbers sort twice as fast.
    keys: np.ndarray = ngrams.astype(np.int32 if bound * alphabet < 2**31 else np.int64)
    if before is not None:
        keys = keys * alphabet + before
    keys.sort()
    if before is not None:
        keys = keys.take(run_starts(keys)[:-1]) // alphabet
    starts = run_starts(keys)
    return keys.take(starts[:-1]).astype(np.int64), starts[1:] - starts[:-1]
