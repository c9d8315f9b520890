import random
import unicodedata

import pytest

from whosehand.features.folding import fold
from whosehand.features.text import Text
from whosehand.features.words import count_words, split_words, word_edges


@pytest.mark.parametrize(
    "printed", ["a ſtrange ﬁeld", "a stran¬\nge field", "a stran\u00ad\r\n  ge fi\u00adeld"]
)
def test_old_print_folds_to_plain_text(printed):
    assert fold(printed) == "a strange field"


@pytest.mark.parametrize("mark", "\u02bc\u0313\u1fbd\u1fbf\u2019")
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_every_mark_of_elision_is_an_apostrophe(mark, form):
    def written(mark):
        return unicodedata.normalize(form, f"παρ{mark} ἐμοὶ δ{mark} οὐ")

    assert fold(written(mark)) == written("'")


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("你好,你来吗?我说:“好!” (真的); 走吧.", "你好，你来吗？我说：“好！”（真的）；走吧。"),
        ("用 R,Python 和 3.5 版", "用Ｒ，Ｐｙｔｈｏｎ和３．５版"),
        ("それは, 私の本です. ﾃﾞｰﾀは｢ない｣｡", "それは、私の本です。データは「ない」。"),
        ("⼈⺠的⼤学︐⼀个", "人⺠的大学，一个"),
        ("\u202bﺍﻟﺴﻼﻡ ﻋﻠﻴﻜﻢ ﻷﻥ ﷲ ﻗﺎﹶﻝ\u202c", "السلام عليكم لأن الله قاَل"),
        ("ĳs ﬂes ﬡ", "ijs fles א"),
    ],
)
def test_width_and_presentation_forms_fold_away(typed, usual):
    assert fold(typed) == fold(usual) == fold(fold(typed))


@pytest.mark.parametrize(
    "text",
    ["你好，你来吗？（真的）走吧。", "それは、私の本です。", "قال ﷺ: نعم، لا؟", "네, 좋아요."],
)
def test_marks_of_the_usual_width_stay(text):
    assert fold(text) == text


def test_a_sign_of_negation_stays():
    assert fold("p and ¬ q") == "p and ¬ q"


def test_a_non_joiner_does_not_split_a_word():
    text = "نامه\u200cها را می\u200cنویسم"
    assert count_words(text) == len(Text(text).words.starts) == len(Text(text).tokens.starts) == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's a well-known fact -- isn't it?", 7),
        ("我们今天下午去图书馆看书，然后回家。", 9),
        ("私は昨日レストランで友達と食事をしました。", 11),
        ("เขาชอบกินข้าว", 4),
        ("", 0),
    ],
)
def test_word_counts_are_near_a_reader_s(text, words):
    assert count_words(text) == pytest.approx(words, rel=0.15)


def test_counts_and_edges_agree_on_any_stretch():
    draw = random.Random(1)
    for alphabet in ("ab, \n\u00a0\x1c", "a 。「书馆のはレーกข้ั"):
        for _ in range(200):
            text = "".join(draw.choices(alphabet, k=40))
            edges = word_edges(text)
            first, last = sorted(draw.choices(range(len(edges)), k=2))
            assert count_words(text[edges[first] : edges[last]]) == last - first
            assert "".join(split_words(text)) == "".join(text.split())


@pytest.mark.parametrize("words", ["one two\n", " żółć\u00a0—\x1cend", "我们今天 go ", "\ud800 "])
def test_a_long_text_is_counted_as_it_is_split(words):
    text = words * 2000
    assert count_words(text) == len(split_words(text)) == len(word_edges(text)) - 1
