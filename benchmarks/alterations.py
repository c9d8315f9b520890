"""Alters a trial's texts in the ways that can mislead a ratio."""

import re
from collections import Counter

import reforming

from whosehand.features.function_words import listed_words
from whosehand.features.masks import topical
from whosehand.features.text import Text
from whosehand.readers.languages import language_name
from whosehand.style.word_lists import word_list

# Works are folded, so every quotation mark has become an apostrophe.
_QUOTED = re.compile(r"(?<![\w.,!?])'(?=\w)(.{10,900}?)(?<=\S)'(?!\w)")
_BLOCK = 300  # characters


def topic_swapped(text, model, language, chance):
    """With a share of its uncommon words swapped for ones that the model text repeats."""
    common, share = listed_words(word_list(language).lexicon.words[:500]), chance.uniform(0.05, 0.4)

    def uncommon(string):
        read = Text(string)
        return list(zip(*read.tokens.where(topical(read, common)), strict=True))

    repeated = Counter(model[start:stop] for start, stop in uncommon(model[:30_000]))
    words = [word for word, times in repeated.items() for _ in range(times * times - times)]
    pieces, position = [], 0
    for start, stop in uncommon(text) if words else ():
        if chance.random() < share:
            pieces += text[position:start], chance.choice(words)
            position = stop
    return "".join([*pieces, text[position:]])


def register(work, speech):
    """A story's speech alone, or its narration."""
    return " ".join(_QUOTED.findall(work)) if speech else _QUOTED.sub(" ", work)


def of_one_school(own, other, chance):
    """What a stranger who learnt to write beside the author might write: the author's own text,
    with a share of its passages swapped for another's."""
    share, starts = chance.uniform(0.05, 0.5), range(0, len(own), _BLOCK)
    texts = (other if chance.random() < share and at < len(other) else own for at in starts)
    return "".join(
        text[_edge(text, at) : _edge(text, at + _BLOCK)]
        for text, at in zip(texts, starts, strict=True)
    )


def _edge(text, at):
    return max(text.find(" ", at, at + 30), at)


def forms_of(language):
    """Forms that hide capitals, punctuation or spelling."""
    fitted = reforming.FITTED
    old = [f for code, f in fitted["old spelling"].items() if language_name(code[:2]) == language]
    return [*fitted["capitals"].values(), *fitted["dictation"].values(), *old * 3]


def refiled(works, chance):
    """People also put several works in one file, and one work in several."""
    if (lot := chance.random()) < 0.15:
        return ["\n".join(works)]
    if lot < 0.2 and not works[1:]:
        return [works[0][: len(works[0]) // 2], works[0][len(works[0]) // 2 :]]
    return works
