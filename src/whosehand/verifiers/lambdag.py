"""LambdaG: Nini et al. 2026. Is the questioned text likelier under the known author's grammar?"""

from dataclasses import dataclass
from itertools import groupby
from math import nan, sqrt
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.centring import AtZero
from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.arrays import Flags, Integers
from whosehand.features.count_cache import CountCache
from whosehand.features.digests import fingerprint
from whosehand.features.masks import Masked
from whosehand.features.text import Text
from whosehand.verifiers.base import Order, Scorer, Verifier
from whosehand.verifiers.kernels.function_words import kept_words
from whosehand.verifiers.kernels.kneser_ney import FIRST_TOKEN, Query, Sentences

_FULL_STOPS = [ord(mark) for mark in ".!?。！？؟۔।॥։።"]
_LONGEST_SENTENCE = 100  # else a text without full stops would count as one sentence
_SYMBOLS_AT_ONCE = 100_000  # keeps the models' working arrays in the processor's cache


class LambdaG(Verifier, frozen=True):
    """How much likelier the questioned text's grammar is for the known author than for others."""

    name = "lambdag"
    most_characters = 10_000_000
    order: Order = 10
    discount: Annotated[float, Meta(ge=0.01, le=1, description="Kneser-Ney discount")] = 0.75
    repetitions: Annotated[int, Meta(ge=1, le=10_000, description="Reference models")] = 30
    function_words: Annotated[
        tuple[str, ...], Meta(description="Words not masked, as @FILE; else the pool's commonest")
    ] = ()
    kept: Annotated[int, Meta(ge=1, le=10_000, description="Words not masked, without a list")] = (
        200
    )

    def fit(self, pool: Pool, library: CountCache, seed: int) -> "GrammarScorer":
        mask = Masked(kept_words(self.function_words, self.kept, pool, library))
        alphabet: dict[int, int] = {}
        texts = {text: sentences_of(library.texts[text], mask, alphabet) for text in pool.texts}
        return GrammarScorer(self, mask, alphabet, texts, seed)

    def untrained(self) -> Calibration:
        return AtZero()


@dataclass
class GrammarScorer(Scorer):
    settings: LambdaG
    mask: Masked
    alphabet: dict[int, int]
    pool: dict[str, Sentences]
    seed: int

    def __post_init__(self) -> None:
        self.reference = Sentences.join(list(self.pool.values()))
        self.sentences_per_text = np.array([text.number for text in self.pool.values()])

    def score(self, batch: Batch) -> Scores:
        alphabet = dict(self.alphabet)
        texts = {
            text: self.pool.get(text)
            or sentences_of(batch.library.texts[text], self.mask, alphabet)
            for text in batch.texts
        }
        raw = np.full(len(batch.trials), nan)
        by_questioned = np.argsort(batch.questioned).tolist()
        for text, rows in groupby(by_questioned, lambda row: batch.trials[row].questioned):
            questioned = Query(texts[text], self.settings.order, FIRST_TOKEN + len(alphabet))
            for row in rows:
                trial = batch.trials[row]
                known = Sentences.join([texts[each] for each in trial.known])
                own, others = self.draw(trial, known.number, batch.allowed[row])
                if questioned.length and own.size:
                    (by_author,) = self._likelihoods(questioned, known, own)
                    by_others = self._likelihoods(questioned, self.reference, others)
                    raw[row] = (by_author - np.mean(by_others)) / sqrt(questioned.length)
        return Scores.plain(raw)

    def draw(self, trial: Trial, known: int, allowed: Flags) -> tuple[Integers, Integers]:
        """Models by sentences: the author's one, and the reference's, which are all as large."""
        random = np.random.default_rng(int(fingerprint(self.seed, trial.texts), 16))
        candidates = np.flatnonzero(np.repeat(allowed, self.sentences_per_text))
        size = min(known, len(candidates))
        others = [
            random.choice(candidates, size, replace=False, shuffle=False)
            for _ in range(self.settings.repetitions)
        ]
        return random.permutation(known)[None, :size], np.array(others)

    def _likelihoods(self, text: Query, training: Sentences, samples: Integers) -> list[float]:
        """The text's log-likelihood under each model."""
        symbols = (
            samples.size * len(training.symbols) // training.number + len(samples) * text.length
        )
        parts = np.array_split(samples, min(symbols // _SYMBOLS_AT_ONCE + 1, len(samples)))
        tables = (text.log_probabilities(training, part, self.settings.discount) for part in parts)
        return [total for table in tables for total in table.sum(axis=1).tolist()]


def sentences_of(string: str, mask: Masked, alphabet: dict[int, int]) -> Sentences:
    """The text with its topic words masked. `alphabet` numbers the tokens, and learns new ones."""
    text = Text(string).folded
    tokens = mask.read(text)
    distinct, places = np.unique(tokens.ids, return_inverse=True)
    numbers = [alphabet.setdefault(each, FIRST_TOKEN + len(alphabet)) for each in distinct.tolist()]
    stops = np.isin(text.codes.take(tokens.spans.starts), _FULL_STOPS)
    return Sentences.of(np.array(numbers, np.int32).take(places), _sentence_lengths(stops))


def _sentence_lengths(stops: Flags) -> Integers:
    """A sentence ends with a run of full stops."""
    places = np.arange(len(stops))
    firsts = np.append(True, stops[:-1] & ~stops[1:])[: len(stops)]
    into_sentence = places - np.maximum.accumulate(places * firsts)
    return np.diff(np.flatnonzero(into_sentence % _LONGEST_SENTENCE == 0), append=len(stops))
