"""Leaves other people's words out of plain text. What may be the author's is kept."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from whosehand.corpus.formulas import NO_FORMULAS, Formulas, find_formulas
from whosehand.corpus.gutenberg import gutenberg_matter
from whosehand.features.words import count_words
from whosehand.readers.mail.quotations import quoted_spans

FORMULAS = "recurring formulas"
BEYOND_SAMPLE = "text beyond a sample"

_OPENING = re.compile(r"(?<!\S)[\W_]*\Z")
_CLOSING = re.compile(r"[\W_]*\Z|[^\w\s]*")

Span = tuple[int, int, str]


class OwnWords(NamedTuple):
    """What is left of a text. `omissions` are (start, stop, reason) in the text as it was."""

    text: str
    omissions: Sequence[Span]
    left_out: dict[str, int]
    """Words, by reason."""


def own_words(texts: Sequence[str], authors: Sequence[Hashable] | None = None) -> list[OwnWords]:
    """Each text without quotations, a distributor's matter and the formulas that recur in them."""
    return own_words_and_formulas(texts, authors or [None] * len(texts))[0]


def own_words_and_formulas(
    texts: Sequence[str], authors: Sequence[Hashable], known: Formulas = NO_FORMULAS
) -> tuple[list[OwnWords], Formulas]:
    """Formulas that are `known` from other texts are left out too."""
    marked = [apart([*gutenberg_matter(text), *quoted_spans(text)]) for text in texts]
    blanked = list(map(_blanked, texts, marked))
    recurring, formulas = find_formulas(blanked, authors, known)
    for at, spans in recurring.items():
        found = ((*with_punctuation(blanked[at], *span), FORMULAS) for span in spans)
        marked[at] = apart([*marked[at], *found])
    return list(map(without, texts, marked)), formulas


def with_punctuation(text: str, start: int, stop: int) -> tuple[int, int]:
    """A span of words, with the marks that open and close it."""
    opening, closing = _OPENING.search(text, max(start - 100, 0), start), _CLOSING.match(text, stop)
    return opening.start() if opening else start, closing.end() if closing else stop


def without(text: str, spans: Sequence[Span]) -> OwnWords:
    """The spans are in order, and apart."""
    if not spans:
        return OwnWords(text, (), {})
    kept, left_out, position = [], Counter[str](), 0
    for start, stop, reason in spans:
        kept.append(text[position:start])
        left_out[reason] += count_words(text[start:stop])
        position = stop
    pieces = (piece.strip() for piece in [*kept, text[position:]])
    return OwnWords("\n".join(filter(None, pieces)), spans, dict(+left_out))


def apart(spans: Iterable[Span]) -> list[Span]:
    """In order, each without what an earlier one covers."""
    kept: list[Span] = []
    for start, stop, reason in sorted(spans):
        if (start := max(start, kept[-1][1] if kept else 0)) < stop:
            kept.append((start, stop, reason))
    return kept


def _blanked(text: str, spans: Sequence[Span]) -> str:
    """With spaces for the spans, so that every word keeps its place."""
    pieces, position = list[str](), 0
    for start, stop, _ in spans:
        pieces += text[position:start], " " * (stop - start)
        position = stop
    return "".join([*pieces, text[position:]])
