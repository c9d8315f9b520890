"""One side of a comparison: what its form lacks, and its passages, each counted once."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil
from typing import Self

import numpy as np

from whosehand.corpus.cuts import cut
from whosehand.corpus.forms import Aspect, lacking, reduced
from whosehand.corpus.templates import Templates
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.style.counting import FeatureTable
from whosehand.style.pair import KNOWN_PARTS, QUESTIONED_PARTS, Profile, counted, profile
from whosehand.style.population import Blend, Population
from whosehand.style.word_lists import WordList

LONGEST_QUESTIONED, LONGEST_KNOWN = 2000, 3000  # words, in the calibration's trials

_MOST_PASSAGES = 12
_MOST_IN_CROWD = 2  # there, the ranking reads the rest
_SLACK = 1.25
_TELLING_SHARE = 0.25  # of a side's words: works that have more speak for the side


class Side:
    """Folded works by one hand. What is longer than a trial can be is weighed in passages."""

    def __init__(
        self, works: Sequence[str], word_list: WordList | None, longest: int, parts: int, most: int
    ) -> None:
        self._works = [word_list.spelt(work) for work in works] if word_list else works
        self._lexicon, self._parts = word_list.lexicon if word_list else None, parts
        self.text, self._sizes = " ".join(self._works), np.array(list(map(count_words, works)))
        self._passages = _passages(self.text, longest, parts if parts == KNOWN_PARTS else 1, most)
        self.words = min(int(self._sizes.sum()), longest)
        self._reduced: dict[tuple[str, Aspect], str] = {}
        self._tables: dict[tuple[Aspect, Vocabulary], list[FeatureTable]] = {}
        self._profiles: dict[Population, tuple[Blend | None, list[Profile]]] = {}

    @classmethod
    def questioned(cls, text: str, word_list: WordList | None) -> Self:
        return cls([text], word_list, LONGEST_QUESTIONED, QUESTIONED_PARTS, _MOST_PASSAGES)

    @classmethod
    def known(
        cls, works: Sequence[str], word_list: WordList | None, in_crowd: bool = False
    ) -> Self:
        """Each passage has parts from all over the works, which show how the hand varies."""
        most = _MOST_IN_CROWD if in_crowd else _MOST_PASSAGES
        return cls(works, word_list, LONGEST_KNOWN, KNOWN_PARTS, most)

    @cached_property
    def lacking(self) -> Aspect:
        """What the whole cannot show, or a good share of its works."""
        aside = lacking(self._passages[len(self._passages) // 2], self._lexicon)
        by_work = [lacking(work[:5000], None) for work in self._works] if self._works[1:] else []
        for aspect in Aspect:
            words = sum(
                size for size, own in zip(self._sizes, by_work, strict=False) if aspect in own
            )
            aside |= aspect if words > _TELLING_SHARE * self._sizes.sum() else aside
        return aside

    @property
    def has_several_works(self) -> bool:
        """One long text and two notes are more like one text than three."""
        return bool(self._sizes.max() < (1 - _TELLING_SHARE / 2) * self._sizes.sum())

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.text)

    def reduced(self, text: str, aside: Aspect) -> str:
        """One of its works or passages without these aspects. Respelling is slow, so it is kept."""
        if (text, aside) not in self._reduced:
            self._reduced[text, aside] = reduced(text, aside, self._lexicon)
        return self._reduced[text, aside]

    def tables(self, aside: Aspect, kept: Vocabulary) -> list[FeatureTable]:
        if (aside, kept) not in self._tables:
            texts = (self.reduced(text, aside) for text in self._passages)
            self._tables[aside, kept] = [counted(text, self._parts, kept) for text in texts]
        return self._tables[aside, kept]

    def profiles(self, aside: Aspect, population: Population, blend: Blend | None) -> list[Profile]:
        """`population` is the one for `aside`."""
        if population not in self._profiles or self._profiles[population][0] is not blend:
            tables = self.tables(aside, population.kept)
            self._profiles[population] = blend, [profile(t, population, blend) for t in tables]
        return self._profiles[population][1]

    def forget(self) -> None:
        """Let go of the counts, where sides are too many to keep them all."""
        self._reduced, self._tables, self._profiles = {}, {}, {}


def _passages(text: str, size: int, parts: int, most: int) -> list[str]:
    if (words := count_words(text)) <= _SLACK * size:
        return [text]
    number, part = min(ceil(words / size), most), size // parts
    starts = np.linspace(0, words - part, number * parts).astype(int).tolist()
    pieces = cut(text, [(start, start + part) for start in starts])
    return [" ".join(pieces[first::number]) for first in range(number)]
