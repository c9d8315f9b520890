"""One writer's texts: what their form lacks, their two halves, and their counted pieces."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whosehand.corpus.cuts import passages, spread_over
from whosehand.corpus.forms import Aspect, lacking, reduced
from whosehand.corpus.templates import Templates
from whosehand.features.arrays import Integers
from whosehand.features.digests import text_digest
from whosehand.features.sharing import even_share
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.style.counting import FeatureTable, count
from whosehand.style.word_lists import WordList

MOST_WORDS = 50_000  # of a side, as in the calibration's trials

_MOST_WORKS = 200  # of a longer side, at most so many works are sampled, unless they are short
# The least share of the words in a half; else the text is cut in the middle instead.
_SMALLEST_HALF = 0.2
# If works with more than this share of the words lack an aspect, the whole side does.
_TELLING_SHARE = 0.25
_SAMPLE = 18_000  # characters that are read to tell a side's form


class Pieces(NamedTuple):
    """A side's counts. For each of the `texts`: its `words`, and its half and work by number."""

    texts: Sequence[str]
    table: FeatureTable
    words: Integers
    halves: Integers
    works: Integers


class Side:
    """Folded works by one hand. Where they are too long, passages from all over them count."""

    def __init__(
        self, works: Sequence[str], word_list: WordList | None, most: int = MOST_WORDS
    ) -> None:
        self._lexicon = word_list.lexicon if word_list else None
        self.works = [word_list.spelt(work) for work in works] if word_list else list(works)
        self.sizes = np.array([*map(count_words, self.works)])
        if self.sizes.sum() > most:
            share = max(even_share(self.sizes.tolist(), most), most // _MOST_WORKS)
            taken = self.sizes.clip(max=share).cumsum().searchsorted(most) + 1
            self.works = [spread_over(work, share) for work in self.works[:taken]]
            self.sizes = np.array([*map(count_words, self.works)])
        self.text, self.words = " ".join(self.works), int(self.sizes.sum())
        self._halves, self.across_works = _halves(self.works, self.sizes)
        self._pieces: dict[tuple[Aspect, Vocabulary, float, int], Pieces] = {}
        self._reduced: dict[tuple[str, Aspect], str] = {}

    @cached_property
    def digest(self) -> str:
        return text_digest(self.text)

    @cached_property
    def variety(self) -> float:
        """The effective number of works: one long work and a few notes count as about one."""
        return float(max(self.words, 1) ** 2 / max(self.sizes @ self.sizes, 1))

    @cached_property
    def lacking(self) -> Aspect:
        """The aspects that are missing from the text as a whole, or from a good share of it."""
        aside = lacking(self.text[max(len(self.text) - _SAMPLE, 0) // 2 :][:_SAMPLE], self._lexicon)
        by_work = [lacking(work[:5000], None) for work in self.works] if self.works[1:] else []
        for aspect in Aspect:
            words = sum(n for n, own in zip(self.sizes, by_work, strict=False) if aspect in own)
            aside |= aspect if words > _TELLING_SHARE * self.words else aside
        return aside

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.text)

    def pieces(self, aside: Aspect, kept: Vocabulary, size: float, fewest: int = 1) -> Pieces:
        """Pieces of about `size` words, without these aspects. A half has at least `fewest`."""
        if (key := (aside, kept, size, fewest)) not in self._pieces:
            texts, origins = list[str](), []
            for half, works in enumerate(self._halves):
                own = min(size, max(sum(map(count_words, works)) / fewest, 1))
                for run in _runs(works, own):
                    cut, work = passages(self._without(run, aside), own), len(texts)
                    texts += cut
                    origins += [(half, work)] * len(cut)
            halves, firsts = np.array(origins).T
            words, numbers = np.array([*map(count_words, texts)]), np.unique_inverse(firsts)[1]
            self._pieces[key] = Pieces(texts, count(texts, kept), words, halves, numbers)
        return self._pieces[key]

    def forget(self) -> None:
        """Let go of the counts, where sides are too many to keep them all."""
        self._pieces, self._reduced = {}, {}

    def _without(self, text: str, aside: Aspect) -> str:
        """The text without these aspects. It is cached, since respelling is slow."""
        if aside and (text, aside) not in self._reduced:
            self._reduced[text, aside] = reduced(text, aside, self._lexicon)
        return self._reduced.get((text, aside), text)


def _halves(works: Sequence[str], sizes: Integers) -> tuple[Sequence[Sequence[str]], bool]:
    """Two halves of the works, and whether they have no work in common.

    Works stay whole unless one half would be too small. Then the text is cut in the middle.
    """
    halves, totals = (list[str](), list[str]()), [0, 0]
    for at in np.argsort(-sizes, kind="stable"):
        halves[smaller := int(totals[1] < totals[0])].append(works[at])
        totals[smaller] += sizes[at]
    if min(totals) >= _SMALLEST_HALF * sum(totals) > 0:
        return halves, True
    first, *second = passages(" ".join(works), max(sum(totals), 1) / 2)
    return ([first], [" ".join(second)]), False


def _runs(works: Sequence[str], size: float) -> list[str]:
    """Short works in a row count as one."""
    runs, words = list[list[str]](), 0
    for work in works:
        if not runs or words >= 0.7 * size:
            runs.append([])
            words = 0
        runs[-1].append(work)
        words += count_words(work)
    if runs[1:] and words < 0.4 * size:
        runs[-2:] = [runs[-2] + runs[-1]]
    return list(map(" ".join, runs))
