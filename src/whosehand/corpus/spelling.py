"""An edition's spelling, found with no rules for any one language.

1. A variant is a rare or unlisted word that lies an edit from a far commoner one.
2. Its evidence is the log of the ratio of their ranks, if the text avoids the commoner one.
3. A spelling system makes the same edit in many words, so evidence is summed for each edit.
4. Chance and inflection make edits too, so each has a cost, which is less if it keeps the sound.
5. The spelling is old if the edits leave enough evidence over, for the length of the text.
"""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from math import log
from typing import NamedTuple
from unicodedata import normalize

from whosehand.features.lexicon import Lexicon

UNLISTED = 200_000  # the rank of a word that the lexicon lacks
FAR_COMMONER = 5  # times, by rank
COMMON = 500  # a word of this rank or better is no variant
SHORT, PER_LETTER = 5, 2  # a shorter word has neighbours by chance: evidence lost for each letter
COST = 6  # of an edit that keeps the sound; twice that for another, thrice at a word's end
OLD = 0.008  # evidence left over, for each running word
TOUCHED = 0.012  # the least share of the running words that a spelling system changes
SAMPLE = 6000  # characters, which are enough to tell

# Letters that have stood for one another wherever the Latin alphabet is written.
_ALIKE = ["i j y ie", "u v w", "b v", "c s z", "c k q", "g j x", "f ph"]
_ALIKE_PAIRS = {(a, b) for group in _ALIKE for a in group.split() for b in group.split()}
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


class _Edit(NamedTuple):
    """Letters as written and as listed: unless they sound `alike`, with what stands beside them."""

    old: str
    new: str
    alike: bool


class _Variant(NamedTuple):
    usual: str
    edit: _Edit
    evidence: float


def is_old(text: str, lexicon: Lexicon) -> bool:
    """Whether the text is spelt by another system than the lexicon's."""
    words = _WORD.findall(text[:SAMPLE])
    # Among lower-case words, those in capitals are abbreviations.
    plain = [word for word in words if word.islower() or word[1:] == word[1:].lower()]
    counts = _counts(plain, lexicon)
    left_over, explained = _system(counts, lexicon)
    touched = sum(counts[word] for word in explained)
    widespread = len(explained) > 1 and touched >= TOUCHED * len(words)
    return widespread and sum(left_over.values()) > OLD * len(words)


def respelt(text: str, lexicon: Lexicon) -> str:
    """The text with its variants spelt as the lexicon has them, by an edit or two."""
    counts = _counts(_WORD.findall(text), lexicon)
    edits, usual = _system(counts, lexicon)
    for word in counts.keys() - usual.keys():
        if found := _usual(word, list(edits), counts, lexicon):
            usual[word] = found

    def respell(match: re.Match[str]) -> str:
        written = _stem(match[0], lexicon)
        spelt = usual.get(written.casefold(), written)
        if spelt != written and not written.islower():
            spelt = spelt.upper() if written[1:].isupper() else spelt.capitalize()
        return match[0].replace(written, spelt, 1)

    return _WORD.sub(respell, text) if usual else text


def _stem(word: str, lexicon: Lexicon) -> str:
    """Without what an apostrophe joins to it, unless the whole is listed."""
    if "'" not in word or word.casefold() in lexicon.ranks:
        return word
    return max(word.split("'"), key=len)


def _counts(words: list[str], lexicon: Lexicon) -> Counter[str]:
    stems = [_stem(word, lexicon) if "'" in word else word for word in words]
    return Counter(map(str.casefold, stems))


def _system(counts: Counter[str], lexicon: Lexicon) -> tuple[dict[_Edit, float], dict[str, str]]:
    """The edits whose evidence exceeds their cost, with that excess; and the usual spellings."""
    by_edit = defaultdict[_Edit, dict[str, _Variant]](dict)
    for word, count in counts.items():
        for variant in _variants(word, lexicon):
            if counts.get(variant.usual, 0) < count and not _is_haste(word, variant.usual):
                by_edit[variant.edit][word] = variant
    listed = "".join([f" {word} " for word in filter(lexicon.ranks.__contains__, counts)])
    evidence = {}
    for edit, variants in by_edit.items():
        if edit.alike or len(variants) > 1:
            # An edit that changes the sound counts for less if the text often does not make it.
            doubt = 0 if edit.alike else log(1 + (listed.count(edit.new) + 1) / len(variants))
            evidence[edit] = {
                word: (variant.evidence - doubt) * (1 + log(counts[word]) / 2)
                for word, variant in variants.items()
                if variant.evidence > doubt
            }
    left_over, usual = {}, dict[str, str]()
    for edit in sorted(evidence, key=lambda edit: _cost(edit) - sum(evidence[edit].values())):
        if (gain := sum(e for w, e in evidence[edit].items() if w not in usual) - _cost(edit)) > 0:
            left_over[edit] = gain
            usual = {word: variant.usual for word, variant in by_edit[edit].items()} | usual
    return left_over, usual


def _cost(edit: _Edit) -> int:
    return COST * (1 if edit.alike else 3 if edit.old.endswith(" ") else 2)


@lru_cache(maxsize=2**16)
def _is_haste(word: str, usual: str) -> bool:
    """Whether the word drops a letter or an accent, or drawls, as a writer does who texts."""
    accents = [len(normalize("NFD", spelling)) - len(spelling) for spelling in (word, usual)]
    return len(word) < len(usual) or accents[0] < accents[1] or bool(re.search(r"(.)\1\1", word))


@lru_cache(maxsize=2**16)
def _variants(word: str, lexicon: Lexicon) -> list[_Variant]:
    """Every way in which the word may be a variant. Scripts without case have none."""
    rank, padded, variants = lexicon.ranks.get(word, UNLISTED), f" {word} ", []
    if rank <= COMMON or not (word.isalpha() and word.islower()):
        return []
    for start, stop, new in lexicon.edits(word):
        usual = word[:start] + new + word[stop:]
        if lexicon.ranks[usual] * FAR_COMMONER > rank:
            continue
        before, old, after = padded[start], word[start:stop], padded[stop + 1]
        if after == " " and rank < UNLISTED and _bare(old) == (_bare(new) or before):
            continue  # a listed word's last accent or doubled letter is its inflection
        if old in (before, after) and not new:
            edits = [_Edit("", "", True)]  # any doubled letter
        elif sound_alike(old, new):
            edits = [_Edit(old, new, True)]
        elif after == " ":
            edits = [_Edit(old + after, new + after, False)]
        elif start or new:  # a first letter too many is an elided word or a prefix
            edits = [
                _Edit(before + old, before + new, False),
                _Edit(old + after, new + after, False),
            ]
        else:
            continue
        evidence = log(rank / lexicon.ranks[usual]) - PER_LETTER * max(SHORT - len(word), 0)
        variants += [_Variant(usual, edit, evidence) for edit in edits]
    return variants


@lru_cache(maxsize=2**12)
def sound_alike(old: str, new: str) -> bool:
    """Whether the two differ by an accent, a silent h or a kindred letter."""
    old, new = _bare(old), _bare(new)
    return old in (new, new + "h") or (old, new) in _ALIKE_PAIRS


def _bare(letters: str) -> str:
    return "".join(normalize("NFD", letter)[0] for letter in letters)


def _usual(word: str, edits: list[_Edit], counts: Counter[str], lexicon: Lexicon) -> str | None:
    """The likeliest listed spelling of a word that is no evidence, given the text's edits."""
    ranks, spellings, padded = lexicon.ranks, {word}, f" {word} "
    short = len(word) < SHORT  # such a word has little evidence, unless it recurs
    if word not in ranks:
        for old, new, _ in (edit for edit in edits if edit.old and edit.old in padded):
            places = (at for at in range(len(padded)) if padded.startswith(old, at))
            spellings |= {(padded[:at] + new + padded[at + len(old) :]).strip() for at in places}
    found = {spelling for spelling in spellings - {word} if spelling in ranks} or {
        variant.usual
        for spelling in spellings
        for variant in _variants(spelling, lexicon)
        if (variant.edit in edits and word not in ranks)
        or variant.evidence > (0 if variant.edit.alike else COST)
        or (variant.edit.alike and counts[word] > 1 and not counts[variant.usual] and short)
    }
    return min(found, key=ranks.__getitem__, default=None)
