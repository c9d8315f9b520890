import random

import pytest
from support import prose

from whosehand.corpus.omissions import own_words
from whosehand.corpus.works import group_works
from whosehand.features.words import count_words

BOOK = "It was a dark night, and nobody came.\n\nThey waited until the morning."
NOTICE = "This message is meant for its addressee alone, and may hold privileged information."
HEADERS = "From: Ann <ann@example.org>\nDate: 3 May 2021 10:00\nSubject: The shed\n"


def kept(*texts, authors=None):
    return [" ".join(own.text.split()) for own in own_words(texts, authors)]


@pytest.mark.parametrize(
    "text",
    [
        "Mine.\n\nOn 3 May 2021, Ann <ann@example.org> wrote:\n> Hers.\n>> Older.\n\nAlso mine.",
        "Mine.\n2021年5月3日 10:00 安 写道：\n> 她的\nAlso mine.",
        "Ann Smith schrieb:\n> Hers.\nMine.\n  > Hers too.\nAlso mine.",
        "Mine. Also mine.\n\nOd: Ann <ann@example.org>\nWysłano: 3.05.2021\nTemat: Szopa\n\nHers.",
        "Mine. Also mine.\n-----Original Message-----\nFrom: Ann\nSent: 10:00\nTo: Bo\n\nHers.",
    ],
)
def test_quoted_mail_goes_with_what_brings_it_in(text):
    assert kept(text) == ["Mine. Also mine."]


@pytest.mark.parametrize(
    "text",
    [
        "On the shed, the committee wrote:\nthat it must go.\n-----\nI disagree.",
        "From: Leeds\nTo: York\nDate: 3 May 2021\n\nThe fare is too high, says ann@example.org.",
        "Party\nWhen: 3 May, 10:00\nWhere: here\nReply: ann@example.org\n\nDo come.",
        "Ann: you can always write to me at ann@example.org you know\nBo: at 10:00?\nAnn: yes",
        "That was\n>_<\nawful, and\n>50% agree.\n\n>From here on it is easy.",
        "I read it on Project Gutenberg.\n\nProduced by whom, I wonder?\n\n[Illustration]",
    ],
)
def test_what_may_be_the_writers_is_kept(text):
    assert own_words([text])[0] == (text, (), {})


def test_a_writers_own_lead_in_is_kept():
    assert kept("You told me this yourself:\n> Hers.") == ["You told me this yourself:"]


@pytest.mark.parametrize(
    ("front", "back"),
    [
        (
            "Terms.\n*** START OF THE PROJECT GUTENBERG EBOOK NIGHT ***\n",
            "*** END OF THE PROJECT GUTENBERG EBOOK NIGHT ***\nLicence.",
        ),
        (
            "Terms.\n***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nNIGHT***\n\n"
            "Produced by volunteers and\ntheir team\n\n[Transcriber's note: as printed.]\n"
            "CONTENTS\n\nCHAPTER I. Night\nCHAPTER II. Day\n",
            "End of Project Gutenberg's Night, by Anon\n\n"
            "*** END OF THIS PROJECT GUTENBERG EBOOK NIGHT ***\nLicence.",
        ),
        (
            "Terms.\n***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nLicence.\n"
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
            "This etext was prepared by a volunteer.\n",
            "End of the Project Gutenberg Etext of Night",
        ),
        (
            'Project Gutenberg\nSMALL PRINT\n["Small Print" V.12.08.93]\n',
            "<<THIS ELECTRONIC VERSION IS\nCOPYRIGHT>>\n\nEnd of this Etext of Night",
        ),
        (
            "Terms.\nTo contact Project Gutenberg of Australia go to its site\n",
            "This site is full of FREE ebooks - Project Gutenberg Australia",
        ),
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK NIGHT ***\n\n"
            "Bo Lund and the Online Distributed Proofreading Team\n\n"
            "CONTENTS\n\n  PREFACE.\n  The Gate . . . 1\n  The Shed      14\n\n",
            "+-----+\n| Transcriber's Note: none |\n+-----+\n\n"
            "Transcriber's Notes\n\nTypos were mended.\n\nPage 3: teh is the.\n\n"
            "*** END OF THE PROJECT GUTENBERG EBOOK NIGHT ***",
        ),
        (
            "",
            "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN EBOOKS**START***\nLicence.\n"
            "*END THE SMALL PRINT! FOR PUBLIC DOMAIN EBOOKS*Ver.02/11/02*END*\n",
        ),
    ],
)
def test_gutenbergs_matter_goes_in_each_of_its_forms(front, back):
    text = f"{front}\n{BOOK}\n\n{back}"
    (own,) = own_words([text])
    assert own.text == BOOK
    assert sum(own.left_out.values()) == count_words(text) - count_words(BOOK)


@pytest.mark.parametrize("number", [2, 3, 30])
def test_a_signature_goes_however_it_is_wrapped(number):
    letters = [f"{prose(1, seed, 30)} No{seed}." for seed in range(number)]
    signed = [f"{each}\n--\n{NOTICE.replace(' ', chr(10), n)}" for n, each in enumerate(letters)]
    assert kept(*signed) == letters


def test_a_long_disclaimer_goes_from_short_messages():
    messages = [f"Item{number}." for number in range(8)]
    assert kept(*(f"{each} {prose(2, 0, 200)}" for each in messages)) == messages


def test_catchphrases_short_answers_drafts_and_repeats_stay():
    texts = [f"Be that as it may, at the end of the day, no{seed}." for seed in range(9)]
    texts += ["See you soon!"] * 9 + [prose(1, 0, 400) + f" V{n}." for n in range(3)]
    texts += [prose(3, 0, 40)] * 2
    assert kept(*texts) == texts


def test_a_post_that_an_app_makes_goes():
    posts = [f"I just ran {km} km with RunApp https://example.org/{km}x" for km in range(3)]
    assert kept(*posts, "I just ran.", authors="abcd") == ["", "", "", "I just ran."]


@pytest.mark.parametrize("seed", range(20))
def test_omissions_lie_apart_and_account_for_all_that_is_gone(seed):
    draw = random.Random(seed)
    lines = ["> Hers.", "Mine.", NOTICE, HEADERS, "", "Ann wrote:", "*** END OF PROJECT GUTENBERG"]
    texts = ["\n".join(draw.choices(lines, k=8)) for _ in range(4)]
    for text, own in zip(texts, own_words(texts), strict=True):
        edges = [0, *(edge for *span, _ in own.omissions for edge in span), len(text)]
        assert edges == sorted(edges)
        rest = " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        assert rest.split() == own.text.split()


def test_parts_of_a_work_and_short_messages_are_joined():
    assert group_works([900, 900, 900, 900], "aaba", ["x", None, "x", "x"]) == [[0, 3], [1], [2]]
    assert group_works([10] * 100, "a" * 100, [None] * 100) == [[*range(50)], [*range(50, 100)]]
    assert group_works([10, 10], [None, None], [None, None]) == [[0], [1]]
