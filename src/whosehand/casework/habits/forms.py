"""What a reader can count in a text and would call a habit, each under a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whosehand.casework.habits.records import HabitKind
from whosehand.casework.habits.spellings import MARKS, SPACED_IN_FRENCH, Spellings
from whosehand.features.arrays import Keys
from whosehand.features.counts import unigram_keys
from whosehand.features.lexicon import Lexicon
from whosehand.features.text import LETTER, UNSPACED, Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import VIEWS, view_keys
from whosehand.style.population import Population, Usual
from whosehand.style.rates import LEVEL_RATES
from whosehand.style.views import MASKED, PHRASES, PUNCTUATION, TYPED, feature_sets

Span = tuple[int, int]

_CAPITALISED = 0.1  # a word that has a capital more often, inside sentences, may be a name
_LONGEST_RUN = 4  # marks; longer runs count as this one
_FACE = r"(?<![^\s\w.!?])(?:[:;=]-?[()DPp]|\^_?\^|(?<!\w)[xX]D)(?!\w)|[☺♡♥❤😀-🙏]"
_RUN = r"(?<!\.)(?!\.{6}[\u3000-\u9fff])\.{2,}|。{2,}|[!?！？]{2,}|,{2,}"  # CJK print has six dots
_SPACE_BEFORE = r"(?<=\w) (?:[!?]{1,2}|[,;:](?=\s|$)|\.(?=\s(?!\.)|$))"
_NO_SPACE_AFTER = r"(?<=[^\W\d_]{2})(?:[,;](?=[^\W\d_]{2})|[.!?](?=[^\W\d_]{3}))"
_SMALL_START = r"(?<=[^\W\d_]{5})\. (?=[^\W\d_])"
_LONE_I = r"(?<!\S)i(?= [a-z])"
_NAMES = MARKS | {".": "a full stop"}


class Form(NamedTuple):
    """A population has it about as often as it has the `probe`, in these views.

    Some go on with any letter, and `then` gives that letter's case.
    """

    kind: HabitKind
    feature: str
    description: str
    probe: str
    views: Sequence[str] = (TYPED,)
    then: Callable[[str], str] | None = None

    @property
    def identity(self) -> tuple[HabitKind, str]:
        """The same in any of a language's scripts."""
        return self.kind, self.probe

    @property
    def is_of_words(self) -> bool:
        """Whether its feature is a word or two, in small letters."""
        is_special = self in (_SMALL_I, _SMALL_OPENING)
        return self.kind in ("word", "phrase", "spelling") and not is_special


_SMALL_I = Form("spelling", " i ", "“i” as a small letter", " i ")
_SMALL_OPENING = Form("spelling", ". ", "a small letter after a full stop", ". ", then=str.lower)


class Rarity:
    """How often a population has a form, for each token."""

    def __init__(self, usual: Usual, kept: Vocabulary) -> None:
        self._usual, self._sets = usual, feature_sets(kept)

    def __call__(self, form: Form, letters: str) -> float:
        """`letters` are those of the language."""
        endings = form.then(letters) if form.then else [""]
        return sum(self.of(form.probe + ending, form.views) for ending in endings)

    def of(self, probe: str, views: Sequence[str] = (PHRASES,)) -> float:
        """A string is no commoner than the rarest of its features."""
        keys = np.concatenate([self._keys(view, probe) for view in views])
        return float(LEVEL_RATES[self._usual.levels(keys).min()])

    def _keys(self, view: str, probe: str) -> Keys:
        features = self._sets[view]
        keys = features.keys(features.stream.read(Text(probe)).ids)
        return view_keys(VIEWS.index(view), np.concatenate(list(keys)))


class Forms:
    """Finds them in texts of one language. Without a word list, `texts` show its common words."""

    def __init__(self, population: Population, kept: Vocabulary, texts: Sequence[str]) -> None:
        listed = population.word_list
        self._language, self._spelt = population.language, listed.spelt if listed else str
        if listed:
            rate = Rarity(population.usual, kept).of
            self._spellings = Spellings(self._language, listed.lexicon, rate)
        else:
            self._spellings = Spellings(self._language, _kept_words(kept, texts), None)
        self._word = cache(self._new_word)

    def __call__(self, string: str) -> tuple[dict[Form, list[Span]], set[Form]]:
        """Each form's places; and the forms that this text seems to use as names."""
        text, found = Text(string), defaultdict[Form, list[Span]](list)
        words, inside, small = [], Counter[Form](), set()
        for start, stop, unspaced in _words(text):
            if form := self._word(string[start:stop].lower(), unspaced):
                found[form].append((start, stop))
                if not self._has_capital(word := string[start:stop]):
                    small.add(form)
                elif _is_inside_sentence(string, start) or word[1:].isupper():
                    inside[form] += 1
                if form.kind == "word" and not unspaced:
                    words.append((form.feature, start, stop))
        names = {form for form, times in inside.items() if times > _CAPITALISED * len(found[form])}
        names |= {form for form in found if form.kind == "spelling"} - small
        for form, span in (*self._phrases(string, words), *self.marks(string)):
            found[form].append(span)
        return found, names

    def _new_word(self, word: str, unspaced: bool) -> Form | None:
        listed, views = self._spelt(word), (PHRASES, MASKED) if "'" in word else (PHRASES,)
        if not unspaced and (usual := self._spellings.usual(listed)):
            # A common compound may be a form of its own, and no other way to write two words.
            stands_alone = " " in usual and self._spellings.is_common(listed)
            said = f"“{word}”" + f" (compare “{usual}”)" * (not stands_alone)
            return Form("spelling", word, said, listed, views)
        if self._spellings.is_function_word(listed, unspaced):
            # Only the English list has contractions whole. The others know nothing of "c'est".
            is_phrase = "'" in word and self._language != "english"
            said = f"“{self._shown(word)}”"
            return Form("phrase" if is_phrase else "word", word, said, listed, views)
        return None

    def _has_capital(self, word: str) -> bool:
        return word[0].isupper() and self._shown(word.lower()) != word

    def _shown(self, words: str) -> str:
        return re.sub(r"\bi\b", "I", words) if self._language == "english" else words

    def _phrases(
        self, string: str, words: Sequence[tuple[str, int, int]]
    ) -> Iterator[tuple[Form, Span]]:
        """Two function words in a row, or one after a mark."""
        for (first, start, end), (second, begin, stop) in pairwise(words):
            if string[end:begin] == " " and "'" not in (both := f"{first} {second}"):
                yield self._phrase(both, f"“{self._shown(both)}”"), (start, stop)
        for word, start, stop in words:
            mark, gap = string[start - 2 : start - 1], string[start - 1 : start]
            if mark in MARKS and gap == " " and "'" not in word:
                said = f"“{self._shown(word)}” after {MARKS[mark]}"
                yield self._phrase(f"{mark} {word}", said), (start - 2, stop)

    def _phrase(self, feature: str, said: str) -> Form:
        return Form("phrase", feature, said, self._spelt(feature), (PHRASES,))

    def marks(self, string: str) -> Iterator[tuple[Form, Span]]:
        """The forms that are not of words."""
        for match in re.finditer(_LONE_I, string) if self._language == "english" else ():
            yield _SMALL_I, match.span()
        for match in re.finditer(_FACE, string):
            yield Form("punctuation", match[0], f"“{match[0]}”", match[0]), match.span()
        plain = re.sub(_FACE, lambda face: "\0" * len(face[0]), string)
        for match in re.finditer(rf"[{''.join(MARKS)}](?!(?<=\d.)\d)", plain):
            said = MARKS[match[0]] + f" (“{match[0]}”)" * (match[0] > "\u3000")
            yield Form("mark", match[0], said, match[0]), match.span()
        for match in re.finditer(_RUN, plain):
            run, is_long = match[0][:_LONGEST_RUN], len(match[0]) >= _LONGEST_RUN
            said, probe = f"“{run}”" + " or longer" * is_long, f"a{run}" + "a" * (not is_long)
            yield Form("punctuation", run, said, probe, (PUNCTUATION,)), match.span()
        for match in re.finditer(_SPACE_BEFORE, plain):
            if self._language != "french" or match[0][1] not in SPACED_IN_FRENCH:
                said = f"a space before {_NAMES.get(match[0][1:], f'“{match[0][1:]}”')}"
                yield Form("spacing", match[0], said, f"{match[0]} "[:3]), match.span()
        for match in re.finditer(_NO_SPACE_AFTER, plain):
            mark, word = match[0], plain[match.end() : match.end() + 3]
            # A point before a small letter is mostly in an address or a file's name.
            if word.istitle() if mark == "." else word.lower() != word.upper():
                said, case = (
                    f"no space after {_NAMES[mark]}",
                    str.upper if mark == "." else str.lower,
                )
                yield Form("spacing", mark, said, mark, then=case), match.span()
        for match in re.finditer(_SMALL_START, plain):
            if plain[match.end()].islower():
                yield _SMALL_OPENING, (match.start(), match.end() + 1)


def _words(text: Text) -> Iterator[tuple[int, int, bool]]:
    """Each one's start and stop, and whether its script has no spaces. A contraction is one."""
    letters = text.has(LETTER)
    words = text.tokens.where(letters.take(text.tokens.starts))
    starts, ends = words
    joined = (starts[1:] == ends[:-1] + 1) & (text.codes.take(ends[:-1]) == ord("'"))
    joined &= ~text.has(UNSPACED).take(starts[1:])
    if len(starts):
        starts, ends = starts[np.append(True, ~joined)], ends[np.append(~joined, True)]
    return zip(starts.tolist(), ends.tolist(), text.has(UNSPACED)[starts].tolist(), strict=True)


def _is_inside_sentence(string: str, start: int) -> bool:
    before = string[max(start - 2, 0) : start].strip(" ")[-1:]
    return before.isalnum() or before in (",", ";")


def _kept_words(kept: Vocabulary, texts: Sequence[str]) -> Lexicon:
    """Those of the population's common words that the texts have, the commonest first."""
    text = Text(" ".join(texts))
    words = text.tokens.where(kept.contains(unigram_keys(text.caseless(text.tokens))))
    counts = Counter(text.string[start:stop].casefold() for start, stop in zip(*words, strict=True))
    return Lexicon(word for word, _ in counts.most_common())
