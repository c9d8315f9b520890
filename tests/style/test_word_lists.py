"""The tables of rates that are shipped for each language."""

import pytest

from whosehand.features.function_words import listed_words
from whosehand.features.vocabulary import Vocabulary
from whosehand.readers.languages import language_name
from whosehand.style.counting import VIEW_OF_KIND, count
from whosehand.style.word_lists import KEPT_WORDS, languages, word_list

CODES = (
    "ar bg bn ca cs da de el en es fa fi tl fr he hi hu id is it ja ko lt lv mk ms no nl pl pt ro "
    "ru sh sk sl sv ta tr uk ur vi zh"
)


def test_each_has_a_table_under_the_name_that_the_detector_gives():
    assert {language_name(code) for code in CODES.split()} == languages()
    for language in languages():
        listed = word_list.__wrapped__(language)
        assert len(listed.kept) == KEPT_WORDS and len(listed.rates.keys) > 30_000, language
        assert listed.kept.contains(listed_words(listed.lexicon.words[:5]).keys).any(), language


@pytest.mark.parametrize("code", ["sr", "hr", "bs", "nb", "fil"])
def test_close_relatives_share_a_table(code):
    assert word_list(language_name(code))


@pytest.mark.parametrize("language", ["latin", "unknown", "../languages/english"])
def test_other_languages_have_none(language):
    assert word_list(language) is None


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("german", "weiß große heißt Straße außerdem dass muss"),
        ("greek", "της τους πως όμως ένας"),
        ("serbian", "није што када може године"),
        ("chinese", "這個國家說我們會來"),
        ("arabic", "هَذَا الَّذِي كَانَ"),
        ("french", "l'homme d'un qu'il"),
        ("romanian", "şi aşa ţară"),
    ],
)
def test_ordinary_spellings_that_a_list_normalises_are_no_rare_habits(language, words):
    listed = word_list(language)
    for word in words.split():
        table = count([listed.spelt(word)], listed.kept)
        in_phrases = table.keys[VIEW_OF_KIND[table.kinds] == 2]
        assert Vocabulary(listed.rates.keys).contains(in_phrases).mean() > 0.5, word
