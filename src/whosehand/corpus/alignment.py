"""Wording that two texts share in order: a questionnaire's prompts, or the trace of one source.

1. Among all the texts, find the pairs whose shared runs of words deserve a closer look.
2. Runs that stand as sentences are prompts, if most of them come in one order on both sides.
3. Other runs and rare words make a parallel stretch, where they keep in step on both sides.

A writer's pet phrases, and the words of a subject, come in no fixed order and are neither.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from whosehand.corpus.formulas import LONG_PHRASES
from whosehand.corpus.prompts import Sentences, are_enough, covered
from whosehand.corpus.runs import Runs, Wording, runs_among, runs_between
from whosehand.corpus.stretches import stretches
from whosehand.features import spans
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.counts import run_starts

Span = tuple[int, int]  # of characters

# Two shared runs make a step if they are at most so many words apart, and that distance differs
# between the texts by at most so many.
_NEAR, _SHIFT = 100, 25
_FEWEST_STEPS, _WORDS_A_STEP = 4, 150
_SHORT = 1500  # words
_LEAST_MERIT, _STEP_MERIT = 4, 2  # a run has a merit of 1
_PASSAGE = 35  # words


class Alignment(NamedTuple):
    """`prompts` has the spans in each text. The others are pairs of spans, one in each text.

    `passages` are the stretches in short pieces, the most alike first.
    """

    prompts: tuple[Sequence[Span], Sequence[Span]]
    stretches: Sequence[tuple[Span, Span]]
    passages: Sequence[tuple[Span, Span]]

    def reversed(self) -> "Alignment":
        """With the two texts changed round."""
        stretches, passages = ([pair[::-1] for pair in own] for own in self[1:])
        return Alignment(self.prompts[::-1], stretches, passages)


def aligned_with(
    texts: Wording, others: Wording, likeliest: int
) -> Iterator[tuple[int, int, Alignment]]:
    """Each of the texts and each of the others that share wording in order.

    A free paraphrase has few long runs, so a short text is also set beside its `likeliest` few.
    """
    pairs = _promising(texts, others, runs_between(texts, others), likeliest)
    return _aligned(texts, others, pairs)


def aligned_among(texts: Wording) -> Iterator[tuple[int, int, Alignment]]:
    """Such pairs in a collection. Of a large family, each text is paired with only a few."""
    return _aligned(texts, texts, _promising(texts, texts, runs_among(texts), 1))


def _aligned(
    texts: Wording, others: Wording, pairs: Sequence[tuple[int, int]]
) -> Iterator[tuple[int, int, Alignment]]:
    for first, own in groupby(pairs, key=lambda pair: pair[0]):
        one = texts.one(first)
        for _, second in own:
            if found := _align(one, others.one(second)):
                yield first, second, found


def _promising(one: Wording, other: Wording, runs: Runs, likeliest: int) -> list[tuple[int, int]]:
    """Step 1, in the order of the texts."""
    pairs = one.texts[runs.here].astype(np.int64) << 32 | other.texts[runs.there]
    order = np.lexsort((runs.here, pairs))
    runs, edges = runs.where(order), run_starts(pairs[order].view(np.uint64))
    first, second = one.texts[runs.here[edges[:-1]]], other.texts[runs.there[edges[:-1]]]

    def total(values: Floats | Flags) -> Floats:
        return np.diff(np.append(0, values.cumsum())[edges])

    here = np.diff(one.places(runs.here), append=0)
    there = np.diff(other.places(runs.there), append=0)
    is_step = (here > 0) & (here < _NEAR) & (abs(there - here) < _SHIFT)
    is_step[edges[1:] - 1] = False
    steps, sure = total(is_step), Sentences.of(one, other, runs).sure
    shorter, longer = np.sort([one.sizes[first], other.sizes[second]], axis=0)
    found = steps >= np.maximum(shorter / _WORDS_A_STEP, _FEWEST_STEPS)
    found |= are_enough(total(sure > 0), total(sure))
    merit = np.diff(edges) + _STEP_MERIT * steps
    able = np.flatnonzero((merit >= _LEAST_MERIT) & (shorter < _SHORT))
    able = able[np.argsort(-(merit / np.sqrt(shorter * longer))[able], kind="stable")]
    if one is other:
        both = np.column_stack([first[able], second[able]]).ravel()
        found[able[_first_few(both, likeliest) // 2]] = True
    else:
        found[able[_first_few(first[able], likeliest)]] = True
    return list(zip(first[found].tolist(), second[found].tolist(), strict=True))


def _first_few(texts: Integers, most: int) -> Integers:
    """The places of each text's first `most` entries."""
    order = texts.argsort(kind="stable")
    return order[np.arange(len(order)) - texts[order].searchsorted(texts[order]) < most]


def _align(one: Wording, other: Wording) -> Alignment | None:
    """Steps 2 and 3. A quotation or a prompt is no sign that the words around it are shared."""
    runs = runs_between(one, other, rare=True)
    prompts = Sentences.of(one, other, runs).prompts(one)
    here, there = (covered(text, one, prompts.runs) for text in (one, other))
    is_loose, asking = one.words(runs) < LONG_PHRASES.words, runs.here[:0]
    if prompts.stand_apart:
        is_loose &= ~(here[runs.here] | there[runs.there])
        asking = prompts.runs.here
    chains = list(stretches(one, other, runs.where(is_loose), asking))
    if chains and not prompts.stand_apart:
        here[:] = there[:] = False
    elif not chains and not here.any():
        return None
    pieces = [piece for chain in chains for piece in _pieces(one, chain)]
    pieces.sort(key=lambda piece: -piece.size.sum())
    return Alignment(
        (_in_characters(one, *spans.runs(here)), _in_characters(other, *spans.runs(there))),
        [_extent(one, other, chain) for chain in chains],
        [_extent(one, other, piece) for piece in pieces],
    )


def _pieces(one: Wording, chain: Runs) -> Iterator[Runs]:
    places = one.places(chain.here)
    number = max(round((places[-1] - places[0]) / _PASSAGE), 1)
    edges = places.searchsorted(np.linspace(places[0], places[-1] + 1, number + 1))
    return (chain.where(np.arange(*two)) for two in pairwise(edges) if two[0] < two[1])


def _extent(one: Wording, other: Wording, chain: Runs) -> tuple[Span, Span]:
    def span(text: Wording, starts: Integers) -> Span:
        return int(text.starts[starts.min()]), int(text.ends[(starts + chain.size).max() - 1])

    return span(one, chain.here), span(other, chain.there)


def _in_characters(text: Wording, starts: Integers, stops: Integers) -> list[Span]:
    return list(zip(text.starts[starts].tolist(), text.ends[stops - 1].tolist(), strict=True))
