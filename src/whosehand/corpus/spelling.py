"""An edition's spelling, found with no rules for any language.

1. A variant is a word that is rare or unlisted, an edit away from a far commoner word.
2. The text must avoid that usual spelling, where a writer who slips also has it right.
3. The edit must recur in several words, as a spelling system's does and a typing error's does not.
4. The edit must not be one that makes other words of the language, as an inflection does.
5. The spelling is old if enough of the running words are such variants.
"""

import re
import unicodedata
from collections import Counter, defaultdict

from whosehand.features.lexicon import COMMONEST, Edit, Lexicon

FAR_COMMONER = 10  # times, by rank
PRODUCTIVE = 0.15  # the share of words from which an inflection makes other listed words
OLD = 0.02  # of the running words
FEWEST_VARIANTS = 4
SAMPLE = 1000  # words, which is enough to tell

_WORD = re.compile(r"[^\W\d_]+")


def is_old(text: str, lexicon: Lexicon) -> bool:
    """Whether the text is spelt by another system than the lexicon's."""
    counts = Counter(_WORD.findall(text[: SAMPLE * 6].casefold()))
    variants = {
        word
        for (old, new), words in _edits(counts, lexicon).items()
        if len(words) > 1 and not _is_haste(old, new)
        for word in words
    }
    running = sum(counts[word] for word in variants)
    return len(variants) >= FEWEST_VARIANTS and running >= OLD * counts.total()


def respelt(text: str, lexicon: Lexicon) -> str:
    """The text with its variants spelt as the lexicon has them."""
    counts = Counter(_WORD.findall(text.casefold()))
    usual: dict[str, str] = {}
    for words in sorted(_edits(counts, lexicon).values(), key=len):
        usual |= words
    return _WORD.sub(lambda word: usual.get(word[0], word[0]), text)


def _edits(counts: Counter[str], lexicon: Lexicon) -> dict[Edit, dict[str, str]]:
    """For each edit, the variants that it explains and their usual spellings."""
    ranks, edits = lexicon.ranks, defaultdict[Edit, dict[str, str]](dict)
    for word, count in counts.items():
        if (rank := ranks.get(word, FAR_COMMONER * len(ranks))) > COMMONEST:
            for usual, edit in lexicon.neighbours(word):
                if ranks[usual] * FAR_COMMONER < rank and counts[usual] < count:
                    edits[edit][word] = usual
    return {e: w for e, w in edits.items() if len(w) > 1 and lexicon.productivity(e) < PRODUCTIVE}


def _is_haste(old: str, new: str) -> bool:
    """Whether the edit drops a letter or an accent, as a writer does who texts."""
    return len(unicodedata.normalize("NFD", old)) < len(unicodedata.normalize("NFD", new))
