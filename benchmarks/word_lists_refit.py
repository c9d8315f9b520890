"""Remakes the tables of rates that are shipped for each language. Needs wordfreq 3.1 and regex.

    python benchmarks/word_lists_refit.py CORPORA

Words are drawn at random from a language's frequency list, and put in the places of the words in
passages of other languages. So a table owes nothing to any text in its own language.
"""

import gzip
import re
import sys
import unicodedata
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import protocol
import regex
import wordfreq
from wordfreq.transliterate import SR_LATN_TABLE

from whosehand.features.folding import fold
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.lexicon import Lexicon
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.readers.languages import language_name
from whosehand.style.counting import count
from whosehand.style.rates import Rates
from whosehand.style.word_lists import FOLDER, KEPT_WORDS, WordList

PASSAGES, WORDS_DRAWN_FROM, LISTED_WORDS = 1900, 60_000, 20_000
FEWEST_TIMES, MOST_FEATURES = 4, 110_000
# German passages are not borrowed from, since they would put a capital on every noun.
PUNCTUATED_IN = "english", "spanish", "french", "portuguese", "dutch", "polish"
NAMES = {"fil": "tagalog", "sh": "serbo-croatian"}

# The lists are normalised and split. These rules give back the spellings that people write.
JOINS = "\0"
ELIDED = {
    "fr": "l d c qu j n s t m jusqu lorsqu puisqu",
    "it": "l d c dell all dall nell sull quest",
    "ca": "l d s n m",
}
KOREAN_ENDINGS = [
    "이",
    "는",
    "을",
    "에",
    "다",
    "의",
    "고",
    "은",
    "가",
    "를",
    "들",
    "도",
    "어",
    "게",
    "에서",
    "으로",
    "로",
    "지",
    "었",
    "아",
    "과",
    "기",
    "면",
    "와",
    "적",
    "만",
    "요",
    "습니다",
    "니",
    "지만",
    "겠",
    "는데",
    "야",
    "던",
    "에게",
    "라고",
    "며",
    "네",
    "라",
    "았",
    "했",
    "하",
    "한",
    "해",
    "할",
    "한다",
    "합니다",
    "된",
    "되",
    "까지",
    "부터",
]
SHARP_S = re.compile(
    "(ei|eu|äu|[rk]au|^au(?=sse[rn])|ie|gro|grö|stra|ma|fu|fü|gru|grü|blo|sto|spa|sü|mä)"
    "ss(?=$|[etblnir])"
)
MARKS = {
    "zh": (".,?!:;()", "。，？！：；（）"),
    "ja": (".,?!:;()", "。、？！：；（）"),
    **dict.fromkeys(("ar", "fa"), (",?;", "،؟؛")),
    "ur": (",?;.", "،؟؛۔"),
    **dict.fromkeys(("hi", "bn"), (".", "।")),
    "el": (";?", "·;"),
}


def as_written(word, code):
    if code == "de":
        return SHARP_S.sub(r"\1ß", word)
    if code == "el":
        return re.sub("(?<=.)σ$", "ς", word)
    if code == "ko" and word in KOREAN_ENDINGS:
        return JOINS + word
    return f"{word}'{JOINS}" if word in ELIDED.get(code, "").split() else word


def letters(code):
    """What wordfreq does to a word before it looks it up, beyond folding its case."""
    if code == "zh":
        mapping = Path(wordfreq.__file__).with_name("data") / "_chinese_mapping.msgpack.gz"
        return msgspec.msgpack.decode(gzip.decompress(mapping.read_bytes()))
    if code in ("ar", "fa", "he", "ur"):
        signs = (at for at in range(0x590, 0x700) if unicodedata.category(chr(at)) == "Mn")
        return dict.fromkeys([*signs, ord("\N{ARABIC TATWEEL}")], "")
    commas, cedillas = "șțȘȚ", "şţŞŢ"
    others = {"ro": zip(cedillas, commas, strict=True), "tr": zip(commas, cedillas, strict=True)}
    return SR_LATN_TABLE if code == "sh" else {ord(a): b for a, b in others.get(code, ())}


def patterns(corpora):
    """By corpus, some passages whose punctuation and capitals are to be borrowed."""
    found = {}
    for name in (name for name in protocol.EXCERPTS if name.startswith(PUNCTUATED_IN)):
        works = [work for own in list(protocol.read(corpora, name).values())[:400] for work in own]
        chosen = Random(0).sample(works, min(len(works), 200))
        found[name] = [fold(" ".join(work[:6000].split()[:250])) for work in chosen]
    return found


def made_up_text(code, frequencies, passages):
    words, chances = (
        [as_written(word, code) for word in frequencies],
        np.array([*frequencies.values()]),
    )
    draws = iter(np.random.default_rng(0).choice(len(words), 10**6, p=chances / chances.sum()))

    def replace(match):
        word = words[next(draws)]
        return word.capitalize() if match[0][0].isupper() else word

    text = regex.sub(r"\p{L}[\p{L}\p{M}']*", replace, " ".join(passages))
    text = re.sub(f" ?{JOINS} ?", "", text)
    text = text.translate(str.maketrans(*MARKS.get(code, ("", ""))))
    return fold(text.replace(" ", "") if code in ("zh", "ja") else text)


def word_list(code, language, borrowed):
    others = [own for name, own in borrowed.items() if not name.startswith(language)]
    passages = [text for own in others for text in own[: PASSAGES // len(others)]]
    every = wordfreq.get_frequency_dict(code)
    words = [word for word in every if word[0].isalpha() and not re.search(r"\d", word)]
    text = made_up_text(code, {word: every[word] for word in words[:WORDS_DRAWN_FROM]}, passages)
    common = LOWER_CASE_WORDS.count(Text(re.sub(r"\d", "0", text)))
    kept = Vocabulary.heaviest(common.keys, common.values, KEPT_WORDS)
    table = count([text], kept)
    totals = table.totals()
    listed = totals >= max(FEWEST_TIMES, np.sort(totals)[-MOST_FEATURES] + 1)
    return WordList(
        kept, Rates.of(table).where(listed), Lexicon(words[:LISTED_WORDS]), letters(code)
    )


if __name__ == "__main__":
    borrowed = patterns(Path(sys.argv[1]))
    for code in sorted(wordfreq.available_languages()):
        language = NAMES.get(code) or language_name(code)
        made = word_list(code, language, borrowed)
        size = Path(str(FOLDER), f"{language}.npz").write_bytes(made.packed())
        print(f"{language}: {len(made.rates.keys):,} features, {size:,} bytes", flush=True)
