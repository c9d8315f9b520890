import re
from random import Random

import pytest

from whosehand.corpus.forms import Aspect, describe, lacking, reduced
from whosehand.features.lexicon import Lexicon

NOTHING, EVERYTHING = Aspect(0), ~Aspect(0)
DICTATION = Aspect.CAPITALS | Aspect.PUNCTUATION
MODERN = (
    "I have never loved the river, and I don't give it a thought. Every evening we go up to the "
    "house, where my uncle lives, and leave the boat under the wall until morning."
)
OLD = (
    "I haue neuer loued the riuer, and I don't giue it a thought. Euery euening we go vp to the "
    "house, where my vncle liues, and leaue the boat vnder the wall vntil morning."
)
CHINESE = (
    "今天早上下了很大的雨，我们没有出门。中午吃了面条，下午看书，晚上给家里打了电话。明天再说吧！"
)


def lexicon_of(text):
    return Lexicon(dict.fromkeys(re.findall(r"[\w']+", text.casefold())))


LEXICON = lexicon_of(MODERN)


@pytest.mark.parametrize(
    ("copy", "lacks"),
    [
        (MODERN, NOTHING),
        (MODERN.lower(), NOTHING),
        (MODERN.upper(), Aspect.CAPITALS),
        (MODERN.title(), Aspect.CAPITALS),
        (MODERN.upper().replace("BOAT", "boat"), Aspect.CAPITALS),
        (re.sub("[.,]", "", MODERN.lower()), DICTATION),
        (re.sub("[.,']", "", MODERN.lower()), DICTATION),
        (OLD, EVERYTHING),
        (OLD.upper(), EVERYTHING),
    ],
)
def test_a_copy_reduces_to_its_source(copy, lacks):
    assert lacking(copy, LEXICON) == lacks
    aside = lacks or Aspect.CAPITALS
    assert reduced(copy, aside, LEXICON) == reduced(MODERN, aside, LEXICON)


@pytest.mark.parametrize(
    ("text", "capitals"),
    [
        ("Die Straße ist weiß.", "DIE STRASSE IST WEISS."),
        ("İyi bir ılık gün.", "İYİ BİR ILIK GÜN."),
        ("Ο δρόμος είναι στενός.", "Ο ΔΡΟΜΟΣ ΕΙΝΑΙ ΣΤΕΝΟΣ."),
    ],
)
def test_letters_that_capitals_merge(text, capitals):
    assert reduced(capitals, Aspect.CAPITALS, None) == reduced(text, Aspect.CAPITALS, None)


def test_reduced_words_are_spelt_as_listed():
    assert reduced("Ο ΔΡΟΜΟΣ.", Aspect.CAPITALS, Lexicon(["ο", "δρόμοσ"])) == "ο δρόμοσ."
    assert reduced("I DONT GO", DICTATION, LEXICON) == "i don't go"


def test_a_script_without_case_or_spaces():
    dictated = re.sub("[，。！]", "", CHINESE)
    assert lacking(CHINESE, None) == NOTHING
    assert lacking(dictated, None) == Aspect.PUNCTUATION
    assert reduced(CHINESE, Aspect.PUNCTUATION, None) == dictated


def test_an_old_spelling_in_another_alphabet():
    modern = "Вечером человек пришел в город, где летом был его дом, и сел обедать."
    old = "Вечеромъ человѣкъ пришелъ въ городъ, гдѣ лѣтомъ былъ его домъ, и сѣлъ обѣдать."
    lexicon = lexicon_of(modern)
    assert lacking(old, lexicon) == EVERYTHING
    assert reduced(old, EVERYTHING, lexicon).startswith("вечером человек пришел в город")


@pytest.mark.parametrize(
    "text",
    [
        MODERN.replace("thought", "thuoght").replace("until", "untill").replace("house", "hoyse"),
        MODERN.replace("ing", "in").replace("have", "hav").replace("never", "nevr"),
    ],
)
def test_a_writers_slips_and_texting_are_evidence(text):
    assert lacking(text, LEXICON) == NOTHING


def test_respelling_alone_keeps_capitals_and_punctuation():
    assert reduced("Euery riuer, neuer.", Aspect.SPELLING, LEXICON) == "Every river, never."


def test_reducing_is_idempotent_and_keeps_the_words():
    random, words = Random(0), f"{MODERN} {OLD} {OLD.upper()} Straße İyi δρόμος 3.5".split()
    for _ in range(200):
        text, aside = " ".join(random.choices(words, k=40)), Aspect(random.randrange(8))
        once = reduced(text, aside, LEXICON)
        assert reduced(once, aside, LEXICON) == once
        assert len(once.split()) == 40


def test_describe():
    assert describe(Aspect.SPELLING) == "spelling"
    assert describe(DICTATION) == "capitals and punctuation"
    assert describe(EVERYTHING) == "capitals, punctuation and spelling"
