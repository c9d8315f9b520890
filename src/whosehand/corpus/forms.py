"""What a folded text's form cannot show of its writer, and the text without that."""

import enum
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse, islice

from whosehand.corpus.spelling import is_old, respelt
from whosehand.features.folding import fold
from whosehand.features.lexicon import Lexicon
from whosehand.features.words import count_words
from whosehand.progress import take_step

CAPITALISED = 0.8  # of the longer words; German, with its nouns, has about half
LONGEST_CLAUSE = 60  # words to a mark, on average, in a text that somebody punctuated
FEWEST_WORDS = 20  # a shorter text may be one clause
PASSES = 6  # at most, since one respelling can bring another to light

_LONGER_WORD = re.compile(r"[^\W\d_]{4,}")  # a title leaves shorter ones in lower case
_SENTENCE_MARK = re.compile(r"[.,;:!?](?![\d.,;:!?])|[。，、．！？；：،؛؟۔।॥։።፣။។]")
_INSIDE_WORD = re.compile(r"'(?<=\w')(?=\w)|[.,:](?<=\d.)(?=\d)")
_GREEK_ACCENTS = re.compile("[\u0300-\u036f](?<=[α-ω].)[\u0300-\u036f]*")
_WORD = re.compile(r"\w+")


class Aspect(enum.Flag):
    """What may be a typist's, a machine's or an editor's."""

    CAPITALS = enum.auto()
    PUNCTUATION = enum.auto()
    SPELLING = enum.auto()


NOTHING = Aspect(0)


def lacking(text: str, lexicon: Lexicon | None) -> Aspect:
    """The aspects in which a folded text shows nothing of its writer."""
    longer = _LONGER_WORD.findall(text)
    in_capitals = _cased(filterfalse(str.islower, longer)) > CAPITALISED * len(longer)
    if lexicon and is_old(
        reduced(text, Aspect.CAPITALS, lexicon) if in_capitals else text, lexicon
    ):
        return ~NOTHING  # an editor who modernises also repunctuates
    words = count_words(text)
    marks = len([*islice(_SENTENCE_MARK.finditer(text), words // LONGEST_CLAUSE + 1)])  # or more
    if words >= FEWEST_WORDS and marks * LONGEST_CLAUSE < words:
        has_case = 2 * _cased(longer) > len(longer)
        return Aspect.PUNCTUATION | Aspect.CAPITALS if has_case else Aspect.PUNCTUATION
    return Aspect.CAPITALS if in_capitals else NOTHING


def reduced(text: str, aside: Aspect, lexicon: Lexicon | None) -> str:
    """The folded text without those aspects."""
    take_step()
    if not lexicon or Aspect.SPELLING not in aside:
        return _plain(text, aside, lexicon)
    for _ in range(PASSES):
        text, before = _plain(respelt(text, lexicon), aside, lexicon), text
        if text == before:
            break
    return text


def describe(aside: Aspect) -> str:
    """Such as "capitals and punctuation"."""
    *others, last = [str(aspect.name).lower() for aspect in aside] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def _cased(words: Iterable[str]) -> int:
    return sum(word.lower() != word.upper() for word in words)


def _plain(text: str, aside: Aspect, lexicon: Lexicon | None) -> str:
    """Without these aspects. Words get their listed spelling, or "dont" would seem a habit."""
    if not (aside := aside & ~Aspect.SPELLING):
        return text
    text = fold(_stripped(text, aside))
    listed = _listed(lexicon, aside) if lexicon else {}
    return _WORD.sub(lambda word: listed.get(word[0], word[0]), text) if listed else text


@lru_cache(maxsize=16)
def _listed(lexicon: Lexicon, aside: Aspect) -> dict[str, str]:
    """The commonest word that is stripped to each spelling, where the two differ."""
    words = lexicon.words[::-1]
    commonest = dict(zip(_stripped("\n".join(words), aside).split("\n"), words, strict=True))
    return {stripped: word for stripped, word in commonest.items() if stripped != word}


def _stripped(text: str, aside: Aspect) -> str:
    if Aspect.CAPITALS in aside:
        # Capitals tell neither ß from ss nor one Turkish i from the other, and lose Greek accents.
        text = text.casefold().replace("ı", "i").replace("i\u0307", "i")
        text = _GREEK_ACCENTS.sub("", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", text)
    if Aspect.PUNCTUATION in aside:
        text = _INSIDE_WORD.sub("", text)
        for sign in set(text):
            if unicodedata.category(sign)[0] in "PS":
                text = text.replace(sign, " ")
    return text
