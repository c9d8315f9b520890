"""A language's commonest words, and the look-ups that find a word's usual spelling."""

from collections.abc import Iterable, Iterator
from functools import cached_property

COMMONEST = 1500  # words, which make up about three quarters of a text

Edit = tuple[str, str]
"""Letters as written and as usually spelt, with a neighbouring letter or the space at an end."""


class Lexicon:
    """`words` are case-folded, and in order of frequency."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(words)
        self._yields: dict[Edit, float] = {}

    @cached_property
    def ranks(self) -> dict[str, int]:
        """The commonest word has rank 1."""
        return dict(zip(reversed(self.words), range(len(self.words), 0, -1), strict=True))

    def neighbours(self, word: str) -> Iterator[tuple[str, Edit]]:
        """The commonest words that have one letter or none for up to two of this word's."""
        padded, gapped = f" {word} ", self._gapped
        for start in range(1, len(padded)):
            head = padded[:start]
            for stop in range(start, min(start + 3, len(padded))):
                for usual in gapped.get(head + "\0" + padded[stop:], ()):
                    old, new = (
                        padded[start:stop],
                        usual[start - 1 : len(usual) + stop - len(word) - 1],
                    )
                    if not new or new not in old:
                        yield usual, (head[-1] + old, head[-1] + new)
                        yield usual, (old + padded[stop], new + padded[stop])

    def productivity(self, edit: Edit) -> float:
        """Of the commonest words that could be so written, the share that become other words."""
        if edit not in self._yields:
            old, new = edit
            written = [word.replace(new, old, 1).strip() for word in self._padded if new in word]
            self._yields[edit] = sum(map(self.ranks.__contains__, written)) / max(len(written), 1)
        return self._yields[edit]

    @cached_property
    def _padded(self) -> list[str]:
        return [f" {word} " for word in self.words[:COMMONEST] if word.isalpha()]

    @cached_property
    def _gapped(self) -> dict[str, list[str]]:
        """The commonest words, by what is left with a gap for one letter or between two."""
        gapped: dict[str, list[str]] = {}
        for padded in self._padded:
            word = padded.strip()
            for at in range(1, len(padded)):
                head = padded[:at] + "\0"
                gapped.setdefault(head + padded[at:], []).append(word)
                gapped.setdefault(head + padded[at + 1 :], []).append(word)
        return gapped
