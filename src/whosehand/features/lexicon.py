"""A language's commonest words, and the listed words that lie an edit from any word."""

from collections.abc import Iterable, Iterator
from functools import cached_property

COMMONEST = 2000  # words: most of any text, and few enough to index in milliseconds


class Lexicon:
    """`words` are case-folded, and in order of frequency."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(words)

    @cached_property
    def ranks(self) -> dict[str, int]:
        """The commonest word has rank 1."""
        return dict(zip(reversed(self.words), range(len(self.words), 0, -1), strict=True))

    def edits(self, word: str) -> Iterator[tuple[int, int, str]]:
        """Each (start, stop, letter) that makes another listed word, put for word[start:stop].

        Dropping a letter may make any listed word. Putting one in, for none, one or two of the
        word's own, must make one of the commonest.
        """
        ranks, gaps, heads = self.ranks, self._gaps, self._heads
        for start in range(len(word) + 1):
            head, tail = word[:start], word[start:]
            if tail and head + tail[1:] in ranks:
                yield start, start + 1, ""
            for width in range(min(2, len(tail)) + 1) if head in heads else ():
                for letter in gaps.get(f"{head} {tail[width:]}", ""):
                    if letter not in tail[:width]:
                        yield start, start + width, letter

    @cached_property
    def _heads(self) -> set[str]:
        """What can stand before a gap. Most of a long word need not be tried."""
        return {word[:at] for word in self.words[:COMMONEST] for at in range(len(word))}

    @cached_property
    def _gaps(self) -> dict[str, str]:
        """The letters that fill a gap, such as "ha e", to make one of the commonest words."""
        gaps: dict[str, str] = {}
        for word in filter(str.isalpha, self.words[:COMMONEST]):
            for at, letter in enumerate(word):
                gap = f"{word[:at]} {word[at + 1 :]}"
                gaps[gap] = gaps.get(gap, "") + letter
        return gaps
