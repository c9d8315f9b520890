"""What a folded text's form cannot show of its writer, and the text without that."""

import enum
import re
import unicodedata
from functools import lru_cache

from whosehand.corpus.spelling import is_old, respelt
from whosehand.features.folding import fold
from whosehand.features.lexicon import Lexicon
from whosehand.features.words import count_words

CAPITALISED = 0.8  # of the longer words; German, with its nouns, has about half
LONGEST_CLAUSE = 60  # words to a mark, on average, in a text that somebody punctuated
FEWEST_WORDS = 20  # a shorter text may be one clause

_LONGER_WORD = re.compile(r"[^\W\d_]{4,}")  # a title leaves shorter ones in lower case
_SENTENCE_MARK = re.compile(r"[.,;:!?](?![\d.,;:!?])|[。，、．！？；：،؛؟۔।॥։።፣။។]")
_INSIDE_WORD = re.compile(r"'(?<=\w')(?=\w)|[.,:](?<=\d.)(?=\d)")
_GREEK_ACCENTS = re.compile("(?<=[α-ω])[\u0300-\u036f]+")


class Aspect(enum.Flag):
    """What may be a typist's, a machine's or an editor's."""

    CAPITALS = enum.auto()
    PUNCTUATION = enum.auto()
    SPELLING = enum.auto()


def lacking(text: str, lexicon: Lexicon | None) -> Aspect:
    """The aspects in which a folded text shows nothing of its writer."""
    if lexicon and is_old(_caseless(text, lexicon), lexicon):
        return ~Aspect(0)  # an editor who modernises also repunctuates
    longer = _LONGER_WORD.findall(text)
    upper, lower = sum(w[0].isupper() or w[-1].isupper() for w in longer), 0
    lower = sum(map(str.islower, longer))
    words = count_words(text)
    has_case = upper + lower > len(longer) / 2
    if words >= FEWEST_WORDS and len(_SENTENCE_MARK.findall(text)) * LONGEST_CLAUSE < words:
        return Aspect.PUNCTUATION | (Aspect.CAPITALS if has_case else Aspect(0))
    return Aspect.CAPITALS if upper > CAPITALISED * len(longer) else Aspect(0)


def reduced(text: str, aside: Aspect, lexicon: Lexicon | None) -> str:
    """The folded text without those aspects."""
    plain = aside & ~Aspect.SPELLING
    if plain:
        text = fold(_stripped(text, plain))
        if lexicon:
            listed = _listed(lexicon, plain)
            text = " ".join([listed.get(word, word) for word in text.split(" ")])
    return respelt(text, lexicon) if lexicon and Aspect.SPELLING in aside else text


def describe(aside: Aspect) -> str:
    """Such as "capitals and punctuation"."""
    *others, last = [str(aspect.name).lower() for aspect in aside] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def _caseless(text: str, lexicon: Lexicon) -> str:
    return text


def _stripped(text: str, aside: Aspect) -> str:
    if Aspect.CAPITALS in aside:
        # Capitals do not tell ß from ss, or one Turkish i from the other, and Greek's have no accent.
        text = text.casefold().replace("ı", "i").replace("i\u0307", "i")
        if not text.isascii():
            text = _GREEK_ACCENTS.sub("", unicodedata.normalize("NFD", text))
            text = unicodedata.normalize("NFC", text)
    if Aspect.PUNCTUATION in aside:
        text = _INSIDE_WORD.sub("", text)
        for sign in set(text):
            if unicodedata.category(sign)[0] in "PS":
                text = text.replace(sign, " ")
    return text


@lru_cache(maxsize=8)
def _listed(lexicon: Lexicon, aside: Aspect) -> dict[str, str]:
    """The commonest word for each stripped one, so that "dont" is not taken for a rare habit."""
    words = lexicon.words[::-1]
    stripped = _stripped("\n".join(words), aside).split("\n")
    return dict(zip(stripped, words, strict=True))
