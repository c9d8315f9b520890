"""The views of style that attribution reads, and each one's share of the say."""

from dataclasses import replace
from itertools import pairwise
from typing import ClassVar

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import run_starts
from whosehand.features.masks import Masked, Respaced, topical
from whosehand.features.sets import FeatureSet
from whosehand.features.spans import Spans
from whosehand.features.streams import Stream, Symbols, Tokens
from whosehand.features.text import DIGIT, LETTER, UPPER, Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.views import Outline, View, to_directions

SHARES = {
    "character 4-grams without names": 0.25,
    "character 5-grams": 0.24,
    "words": 0.24,
    "masked phrases": 0.15,
    "punctuation and capitals": 0.12,
}
_FAVOUR = 0.25
_MARK = 1  # a control code, which no text holds
_INNER_APOSTROPHE = 4


def outlines(kept: Vocabulary) -> dict[str, Outline]:
    """The views by name. `kept` are the words that masking leaves."""
    in_order = [
        (FeatureSet(Nameless(kept), 4, 4, folded=True), 20_000),
        (FeatureSet(Respaced(), 5, 5, folded=True), 25_000),
        (FeatureSet(Tokens(), folded=True), 10_000),
        (FeatureSet(Masked(kept), 1, 4, folded=True), 15_000),
        (FeatureSet(Pointing(), 1, 5, folded=True), 3_000),
    ]
    return {name: Outline(*view, _FAVOUR) for name, view in zip(SHARES, in_order, strict=True)}


def without_subjects(view: View, pieces: Floats, works: Integers, strength: float) -> View:
    """The view with less weight on features that cluster in single works, as a subject does.

    `pieces` are moved to their places in it. `works` numbers them, in order. No author's name is
    used, so that trials stay fair.
    """
    edges = run_starts(works.astype(np.uint64))
    sizes, squares = np.diff(edges), np.einsum("pf,pf->f", pieces, pieces)
    together = sum(np.square(pieces[start:stop].sum(axis=0)) for start, stop in pairwise(edges))
    covariances = (together - squares) / max(sizes @ (sizes - 1), 1)
    correlations = covariances / np.maximum(squares / len(pieces), 1e-12)
    factors = (1 - strength * correlations.clip(0, 1)).astype(np.float32)
    to_directions(pieces, factors)
    return replace(view, weights=view.weights * factors)


class Nameless(Stream, frozen=True):
    """Respaced characters, with one mark for each capitalised word outside the kept ones."""

    kept: Vocabulary
    separator: ClassVar[str] = ""

    def read(self, text: Text) -> Symbols:
        tokens, (codes, spans, _) = text.tokens, Respaced().read(text)
        named = topical(text, self.kept) & text.has(UPPER).take(tokens.starts)
        spaces = codes == ord(" ")
        firsts = np.roll(spaces, 1)
        hidden = named.take(spaces.cumsum() - spaces) & ~spaces
        shown = firsts | ~hidden
        ids = np.where(hidden, _MARK, codes).astype(np.uint64)
        return Symbols(ids[shown], Spans(spans.starts[shown], spans.ends[shown]))


class Pointing(Stream, frozen=True):
    """Punctuation, with a mark for each word that tells capitals and numbers apart.

    Folding leaves one sign for quotes and apostrophes. Between two letters it is the latter.
    """

    def read(self, text: Text) -> Symbols:
        starts, ends = spans = text.tokens
        kinds, ids = text.kinds.take(starts), text.codes.take(starts).astype(np.uint64)
        letters = np.pad(text.has(LETTER), 1)
        ids[(ids == ord("'")) & letters.take(starts) & letters.take(ends + 1)] = _INNER_APOSTROPHE
        for mark, kind in enumerate((LETTER, UPPER, DIGIT), _MARK):
            ids[(kinds & kind) > 0] = mark
        return Symbols(ids, spans)
