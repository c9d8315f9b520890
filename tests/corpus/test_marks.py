from itertools import pairwise
from random import Random

import pytest

from whosehand.corpus.marks import unwritten_spans
from whosehand.corpus.omissions import without
from whosehand.features.folding import fold

SENTENCES = [
    "The ferry was late again, so we waited in the shed.",
    "My sister wants to meet at 10:30 tomorrow.",
    "Nobody has painted the railings since 1987.",
    "It cost 4 pounds, which is *far* too much.",
    "Was the harbour master even awake?",
    "We walked home along the wall in the end.",
    "A dog followed us as far as the chapel.",
    "I have not been so cold in years!",
    "Bring a coat if you come.",
]
CLEAN = " ".join(SENTENCES)
ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]


def cleaned(text):
    spans = unwritten_spans(text)
    return fold(without(text, spans).text), {reason for _, _, reason in spans}


def marked(layout, joint):
    return joint.join(
        layout.format(n=n, s=n * 6 + 1, roman=ROMAN[n - 1], arabic=chr(0x660 + n)) + sentence
        for n, sentence in enumerate(SENTENCES, 1)
    )


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize(
    "layout",
    [
        "[00:01:{s:02}] ",
        "(12:{s:02}) ",
        "00:01:{s:02}.450 --> 00:01:{s:02}.900 ",
        "10:{s:02} AM - ",
        "2021-03-14T09:{s:02}:00Z ",
        "Mar 14 09:03:{s:02} ",
        "1m{s:02}s ",
        "<00:{s:02}> ",
    ],
)
def test_time_stamps_are_left_out(layout, joint):
    assert cleaned(marked(layout, joint)) == (CLEAN, {"time stamps"})


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize(
    "layout",
    [
        *["{n}. ", "({n}) ", "[{n}] ", "{n}) ", "§{n} ", "¶ {n} ", "{{{n}}} ", "3:1{n} "],
        *["1.2.{n} ", "{n} ", "{roman}. ", "{arabic}. ", "Page {n} of 9\n"],
    ],
)
def test_numbering_is_left_out(layout, joint):
    assert cleaned(marked(layout, joint)) == (CLEAN, {"numbering"})


@pytest.mark.parametrize(
    "mark",
    [
        "[REDACTED]",
        "<PERSON>",
        "█████",
        "XXXXX",
        "*****",
        "____",
        "[...]",
        "[geschwärzt]",
        "(b)(6)",
    ],
)
def test_redaction_marks_go_with_their_punctuation(mark):
    text = f"We told {mark} about the boat, and {mark} told {mark}, who laughed."
    assert cleaned(text) == ("We told about the boat, and told who laughed.", {"redaction marks"})


def test_a_script_without_spaces():
    sentences = ["今天下雨了。", "我们没有出门。", "晚上吃了面条。", "明天再说吧。"]
    text = "".join(f"（{n}）{sentence}" for n, sentence in enumerate(sentences, 1))
    assert cleaned(text) == ("".join(sentences), {"numbering"})


@pytest.mark.parametrize(
    "text",
    [
        "",
        CLEAN,
        "I woke at 7:30, ate at 8:00, left at 8:45 and was back at 11:15 for lunch.",
        f"{CLEAN}\n1. eggs\n2. flour\n3. string\n{CLEAN}",
        "1998 was wet.\n1999 was wetter.\n2000 was dry.\n2001 was the worst.",
        "See you soon xxx\nLove you too xxx\nNight night XXXX",
        "It was ***very*** odd, and he wrote 'freind' [sic] on it.",
        "First part.\n*****\nSecond part.\n*****\nThird part.",
    ],
)
def test_a_writers_own_marks_stay(text):
    assert unwritten_spans(text) == []


def test_spans_are_in_order_and_apart_in_any_jumble():
    random, found = Random(0), 0
    pieces = [*"[]()<>.:\n  §█*x²①", "1", "2", "3", "IV.", "0:12", "[NAME]", "Page ", "word ", "\n"]
    for _ in range(500):
        text = "".join(random.choices(pieces, k=random.randrange(150)))
        spans = unwritten_spans(text)
        found += len(spans)
        assert all(0 <= start < stop <= len(text) for start, stop, _ in spans)
        assert all(a[1] <= b[0] for a, b in pairwise(spans))
    assert found
