"""Which words and marks show a writer's choice rather than a subject.

They are the commonest words, and the rarer ways of writing a common one. Only English has a list.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from unicodedata import combining, normalize

from whosehand.corpus.spelling import FAR_COMMONER, UNLISTED, sound_alike
from whosehand.features.lexicon import COMMONEST, Lexicon
from whosehand.style.word_lists import KEPT_WORDS

_FUNCTION_WORDS = 75  # the commonest: further down a list, nouns come in
_FUNCTION_CHARACTERS = 30  # the same, where a character may be a word or a part of one
_PREFIXES = 25  # the commonest words also begin others, as "con" does "contiene"
_SHORT_WORD, _LONG_WORD = 5, 7  # letters; the shorter a word, the more neighbours it has by chance
_RARE = 10_000  # the rank from which a listed word may be a common mistake
_ACCENT = 200  # the least combining class of one; lower ones are parts of a letter
_VOWELS = frozenset("aeiouy")
_DRAWL = re.compile(r"(\w)\1{2,}")

# Function words, and spellings that writers choose between. "He" and "she" follow the subject.
_LISTED = """
a an the this that these those some any each every either neither no all both few many much more
most less least several such another other enough own same
i me my mine myself we us our ours ourselves you your yours yourself
it its itself they them their theirs themselves who whom whose which what whatever whoever
someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
about above across after against along amid amidst among amongst around as at before behind below
beside besides between beyond by despite down during except for from in inside into near of off on
onto out outside over per since than through throughout till to toward towards under until unto up
upon versus via with within without
and but or nor so yet because although though while whilst whereas if unless whether when whenever
where wherever why how lest
am is are was were be been being have has had having do does did doing can cannot could may might
must shall should will would ought
not never ever always often sometimes usually already still again also too very quite rather fairly
really just only even almost nearly somewhat here there then now thus hence therefore however
moreover furthermore nevertheless nonetheless meanwhile otherwise instead indeed anyway anyways
perhaps maybe probably actually basically certainly simply else thereby therein thereof whereby
yes yeah yep yup nope ok okay oh ah um hey please pls plz etc
im ive dont doesnt didnt cant wont isnt wasnt arent havent hasnt couldnt wouldnt shouldnt thats
theres youre theyre alot u ur ya cos coz cuz thru tho til gonna wanna gotta kinda dunno lol haha btw
"""
_ENGLISH = frozenset(_LISTED.split())
# What English contractions are made of, besides function words.
_ENGLISH_STEMS = frozenset(
    {"ain", "aren", "couldn", "didn", "doesn", "don", "hadn", "hasn", "haven", "isn", "let"}
    | {"mustn", "shan", "shouldn", "wasn", "weren", "won", "wouldn"}
)
_ENGLISH_ENDINGS = frozenset({"d", "ll", "m", "re", "s", "t", "ve"})
# Words in their own right, which look like contractions without their apostrophes.
_ENGLISH_LOOKALIKES = frozenset({"hell", "id", "ill", "lets", "shed", "shell", "wed"})

MARKS = {
    mark: name
    for marks, name in {
        ",،、，": "a comma",
        ";؛；": "a semicolon",
        ":：": "a colon",
        "?؟？": "a question mark",
        "!！": "an exclamation mark",
        "(（": "an opening bracket",
        "—": "a dash",
        "&": "an ampersand",
        "~～": "a tilde",
        "¿": "an opening question mark",
        "¡": "an opening exclamation mark",
    }.items()
    for mark in marks
}

# French print has a space before these, and its word list, whose marks are borrowed, does not.
SPACED_IN_FRENCH = ";:!?"

# Letters that are written for one another, in any language that has both.
_STAND_INS = (("ss", "ß"), ("ß", "ss"), ("ae", "ä"), ("oe", "ö"), ("ue", "ü"), ("oe", "œ"))


class Spellings:
    """Words are given in lower case. `rate` says how usual one is.

    Without it, the `lexicon` has only a few common words, so a word that it lacks need not be rare.
    """

    def __init__(
        self, language: str, lexicon: Lexicon, rate: Callable[[str], float] | None
    ) -> None:
        self._english, self._lexicon, self._complete = language == "english", lexicon, bool(rate)
        self._rate = rate or (lambda word: float(word in lexicon.ranks))

    def is_function_word(self, word: str, unspaced: bool = False) -> bool:
        """Or a contraction of some."""
        first, *rest = word.split("'")
        if self._english:
            is_stem = first in _ENGLISH or (rest and first in _ENGLISH_STEMS)
            return bool(is_stem) and _ENGLISH_ENDINGS.issuperset(rest)
        most = _FUNCTION_CHARACTERS if unspaced or not self._complete else _FUNCTION_WORDS
        return all(self._rank(piece) <= most for piece in (first, *rest))

    def is_common(self, word: str) -> bool:
        return self._complete and self._rank(word) <= COMMONEST

    def usual(self, word: str) -> str | None:
        """The commoner spelling of which this word seems to be a variant."""
        if "'" in word or (self._english and word in _ENGLISH_LOOKALIKES):
            return None
        # In a script without capitals, nothing but its rarity tells a name from a word.
        most = COMMONEST if word.islower() else KEPT_WORDS
        for spelling in self._same_letters(word):
            is_common = self._rank(spelling) <= most
            if is_common and self._rate(spelling) > FAR_COMMONER * self._rate(word):
                return spelling
        slips = (each for each in self._slips(word) if self._rank(each) <= most)
        return min(slips, key=self._rank, default=None) or next(self._joined(word), None)

    def _same_letters(self, word: str) -> Iterator[str]:
        """With a stand-in replaced, a drawl cut short, or the accents and apostrophes mended."""
        yield from (word.replace(*pair) for pair in _STAND_INS if pair[0] in word)
        if _DRAWL.search(word) and len({*word}) > 1:
            yield from (_DRAWL.sub(r"\1" * times, word) for times in (1, 2))
        if (listed := self._by_letters.get(_letters(word), word)) == word:
            return
        # Another accent may make another word, above all in an ending.
        if word == _letters(word):
            is_variant = word[:-1] != listed[:-1] or len(word) < _LONG_WORD - 1
        else:
            is_variant = self._rank(word) == UNLISTED and word[-2:] == listed[-2:]
        if is_variant:
            yield listed

    def _joined(self, word: str) -> Iterator[str]:
        """A small word and a function word, written as one."""
        if (rank := self._rank(word)) <= (_RARE if self._english else KEPT_WORDS):
            return
        for first, last in ((word[:at], word[at:]) for at in range(2, len(word) - 2)):
            if not self.is_function_word(last) or self._rank(first) > KEPT_WORDS:
                continue
            if self.is_function_word(first):
                is_prefix = len(first) < 3 or self._rank(first) <= _PREFIXES
                fits = self._english or rank == UNLISTED or not is_prefix
            else:
                fits = not self._english and 2 < len(first) <= _SHORT_WORD
            inflections = {word[:-1] + ending for ending in ("", *_VOWELS)} - {word}
            if fits and min(map(self._rank, inflections)) >= min(3 * rank, UNLISTED):
                yield f"{first} {last}"

    def _slips(self, word: str) -> Iterator[str]:
        """Words that differ by two letters' order, a doubling, or a letter that sounds the same."""
        if not self._complete or len(word) < _SHORT_WORD or self._rank(word) < _RARE:
            return
        edits = [(at, at + 2, word[at + 1] + word[at]) for at in range(1, len(word) - 2)]
        for start, stop, new in (edit for edit in self._lexicon.edits(word) if edit[0]):
            old, beside = word[start:stop], word[start - 1] + word[stop : stop + 1]
            doubled = len(old + new) == 1 and old + new in beside
            silent = old + new == "h" and _letters(word[start - 1]) in _VOWELS
            unstressed = self._english and {old, new} <= _VOWELS and start > 2
            alike = sound_alike(old, new) and self._rank(word) == UNLISTED
            # A change near the end is likelier an inflection.
            if doubled or (stop < len(word) - 2 and (silent or unstressed or alike)):
                edits.append((start, stop, new))
        for spelling in (word[:start] + new + word[stop:] for start, stop, new in edits):
            if len(word) >= _LONG_WORD or self._rank(spelling) <= 2 * KEPT_WORDS:
                yield spelling

    def _rank(self, word: str) -> int:
        return self._lexicon.ranks.get(word.casefold(), UNLISTED)

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {_letters(word): word for word in self._lexicon.words[:COMMONEST][::-1]}


def _letters(word: str) -> str:
    """Without apostrophes, or the accents of the European alphabets and of Arabic."""
    if word.isascii():
        return word.replace("'", "")
    signs = normalize("NFD", word.replace("'", "").replace("ł", "l"))
    return normalize("NFC", "".join(each for each in signs if combining(each) < _ACCENT))
