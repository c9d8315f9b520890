import textwrap

import pytest
from iso639 import Lang

from whosehand.readers import languages
from whosehand.readers.languages import COMMON_NAMES, detect_language, language_name
from whosehand.readers.pan.problems import read_problems

SENTENCES = {
    "english": "We didn't think that the letter would be found, but it was on the table.",
    "french": "L'histoire de cette lettre n'est pas très longue, mais elle nous a étonnés.",
    "german": "Wir dachten nicht, dass der Brief jemals gefunden würde, aber er lag auf dem Tisch.",
    "greek": "Ο δρόμος της πόλης ήταν άδειος και οι άνθρωποι έμεναν στα σπίτια τους.",
    "russian": "Мы не думали, что это письмо когда-нибудь найдут, но оно лежало на столе.",
    "arabic": "لم نكن نعتقد أن الرسالة سوف توجد في يوم من الأيام، ولكنها كانت على الطاولة.",
    "hebrew": "לא חשבנו שהמכתב יימצא אי פעם, אבל הוא היה מונח על השולחן בחדר.",
    "hindi": "हमने नहीं सोचा था कि वह पत्र कभी मिलेगा, लेकिन वह मेज़ पर रखा हुआ था।",
    "chinese": "我们没有想到这封信会被找到，但是它就在桌子上。",
    "japanese": "その手紙が見つかるとは思いませんでしたが、机の上にありました。",
}


def test_many_scripts():
    assert [detect_language(text) for text in SENTENCES.values()] == list(SENTENCES)
    assert detect_language("1234 ... \x1b\x85 ?") == "unknown"


def test_ancient_greek_is_greek_on_every_platform():
    john = "Ἐν ἀρχῇ ἦν ὁ λόγος, καὶ ὁ λόγος ἦν πρὸς τὸν θεόν, καὶ θεὸς ἦν ὁ λόγος."
    assert detect_language(john) == "greek"


def test_capitals_play_no_part():
    assert [detect_language(text.upper()) for text in SENTENCES.values()] == list(SENTENCES)


def test_short_dutch_reviews(corpora):
    problems = read_problems(corpora / "pan14-train/dutch-reviews")
    found = [detect_language(d.text) for p in problems for d in (p.questioned, *p.known)]
    assert found == ["dutch"] * 202


def test_layout_and_quotes_play_no_part():
    text = " ".join([SENTENCES["english"], SENTENCES["french"]] * 40)
    wrapped = textwrap.fill(text, 30).replace("'", "’")
    assert languages._sample(wrapped) == languages._sample(text)


def test_any_character_can_be_given():
    for start in range(0, 0x20000, 1000):
        codes = (code for code in range(start, start + 1000) if not 0xD800 <= code < 0xE000)
        assert detect_language("".join(map(chr, codes))).islower()


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("dutch", ["Dutch", " DUTCH ", "nl", "NL", "nl-BE", "nl_NL", "nld", "dut"]),
        ("greek", ["Greek", "el", "ell", "gre"]),
        ("chinese", ["zh", "zh-Hant"]),
        ("lao", ["Lao", "lo"]),
        ("middle english", ["Middle  English", "enm"]),
    ],
)
def test_names(name, spellings):
    assert {language_name(spelling) for spelling in spellings} == {name}


def test_the_common_names_are_those_of_iso():
    assert {code: Lang(code).name.lower() for code in COMMON_NAMES} == COMMON_NAMES
