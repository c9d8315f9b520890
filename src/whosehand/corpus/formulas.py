"""Formulas: wording that recurs across texts, such as signatures, disclaimers and app-made posts.

A formula is twelve words or more, or a whole message. Anything shorter may be a habit, and stays.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Integers
from whosehand.features.counts import Counts, run_starts
from whosehand.features.phrases import Phrases, PhraseTable
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words

LONG_PHRASES = Phrases(12)

_FEWEST_TEXTS = 3
_LONGEST_SIGNATURE = 250  # what ends two texts alike is a signature, up to so many words
_SHORTEST_MESSAGE = 5  # people do write "see you soon" again and again
_LONGEST_MESSAGE = 400  # characters
# A long text with no passage of its own is a draft or a copy, of which one should be kept.
_SHORTEST_DRAFT, _OWN_PASSAGE, _MOST_DRAFTS = 100, 60, 5
_FILLED_IN = re.compile(r"\b\w+://\S+|@\w+")
_NUMBER = re.compile(r"\b\d+\b")
_WORD = re.compile(r"\w+")


class Formulas(NamedTuple):
    phrases: Vocabulary
    messages: frozenset[str]


NO_FORMULAS = Formulas(Vocabulary(np.empty(0, np.uint64)), frozenset())


def find_formulas(
    texts: Sequence[str], authors: Sequence[Hashable], known: Formulas = NO_FORMULAS
) -> tuple[dict[int, list[tuple[int, int]]], Formulas]:
    """By text, the spans of all formulas, `known` ones included; and the new ones themselves."""
    table = PhraseTable.of(texts, LONG_PHRASES)
    numbers = {author: number for number, author in enumerate(dict.fromkeys(authors))}
    has_lines = np.array(["\n" in text.strip() for text in texts], bool)
    phrases = _recurring(table, np.array([numbers[author] for author in authors], int), has_lines)
    messages = list(map(_message, texts))
    frequent = (message for message, n in Counter(messages).items() if n >= _FEWEST_TEXTS)
    found = Formulas(phrases, frozenset(m for m in frequent if count_words(m) >= _SHORTEST_MESSAGE))
    cut = phrases.contains(table.keys)
    if len(known.phrases):
        cut |= known.phrases.contains(table.keys)
    spans = table.where(cut).stretches()
    for at, message in enumerate(messages):
        if message in found.messages or message in known.messages:
            spans[at] = [(0, len(texts[at]))]
    return spans, found


def _message(text: str) -> str:
    """A short text's words, less what an app fills in: names, a link and figures beside it."""
    if len(text) > _LONGEST_MESSAGE:
        return ""
    fixed = _FILLED_IN.sub(" ", text.lower())
    return " ".join(_WORD.findall(_NUMBER.sub(" ", fixed) if "://" in text else fixed))


def _recurring(table: PhraseTable, authors: Integers, has_lines: Flags) -> Vocabulary:
    ordered = np.sort(table.keys)
    repeated = Vocabulary(Counts.tally(ordered[1:][ordered[1:] == ordered[:-1]], 0).keys)
    columns, found = repeated.find(table.keys)
    places = np.flatnonzero(found)

    def distinct(values: Integers, among: Flags | slice = slice(None)) -> Integers:
        """For each repeated phrase, how many distinct values its occurrences have."""
        pairs = np.sort(columns[places[among]].astype(np.int64) << 32 | values[among])
        return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=len(repeated))

    frequencies = distinct(table.texts[places])
    places = places[frequencies[columns[places]] > 1]
    if not len(places):
        return NO_FORMULAS.phrases
    texts = table.texts[places]
    in_draft, in_signature = _positions(places, table.texts, has_lines)
    formula = (frequencies >= _FEWEST_TEXTS) & (distinct(texts, ~in_draft) > 0)
    formula |= (frequencies > _MOST_DRAFTS) | (distinct(authors[texts]) >= _FEWEST_TEXTS)
    formula |= distinct(texts, in_signature & ~in_draft) > 1
    return Vocabulary(repeated.keys[formula])


def _positions(places: Integers, owners: Integers, has_lines: Flags) -> tuple[Flags, Flags]:
    """For each of these phrases, whether its text is a draft, and whether it is in a signature."""
    texts = owners[places]
    edges = run_starts(texts.astype(np.uint64))
    firsts, sizes = edges[:-1], np.diff(edges)
    starts, stops = (owners.searchsorted(texts[firsts], side) for side in ("left", "right"))
    gaps = np.diff(places, prepend=0)
    gaps[firsts] = np.maximum(places[firsts] - starts, stops - places[edges[1:] - 1])
    drafts = (sizes >= _SHORTEST_DRAFT) & (np.maximum.reduceat(gaps, firsts) < _OWN_PASSAGE)
    # In a run that reaches the end, as many phrases are left of the text as of those given.
    last = np.repeat(stops - edges[1:], sizes) == places - np.arange(len(places))
    lengths = np.add.reduceat(last, firsts, dtype=int)
    # Else it is a repeat; or in a single paragraph, a rewording.
    has_more = (
        np.where(has_lines[texts[firsts]], lengths, 2 * (lengths + LONG_PHRASES.words))
        < stops - starts
    )
    short = (lengths <= _LONGEST_SIGNATURE) & has_more
    return np.repeat(drafts, sizes), last & np.repeat(short, sizes)
