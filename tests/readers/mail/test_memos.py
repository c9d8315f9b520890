# ruff: noqa: E501  (a sample reads best on one line)
"""Letters, memos and essays keep their bodies, whatever stands above them."""

import random
import time

import pytest

from whosehand.corpus.omissions import own_words
from whosehand.readers.mail.quotations import quoted_spans

TITLES = [
    "", "MEMORANDUM", "Who owns the river?", "WITNESS STATEMENT\nIn the matter of the boiler.",
    "Harbour Works Ltd.\n4 Quay Street\nLeeds LS1 4AB", "=== Notice ===", "Memo\n----------",
    "notes on heat", "Aktennotiz", "議事録", "Heat. Light. Housing.", "A plea to the council!",
]  # fmt: skip
FIELDS = [
    ["From: Ann Lee", "From: Ann Lee <ann@example.org>", "Von: ann@example.org",
     "Student: Ann Lee (ann@example.org)", "Organiser: Cy Dunn <cy@example.org>",
     "Witness: Ann Lee <ann@example.org>"],
    ["To: All staff", "To: Bo Lund <bo@example.org>", "Course: English 101", "Where: the hall"],
    ["Date: 3 May 2024", "Datum: 03.05.2024", "When: 3 May 2024, 19:00", "Due: 2024-05-03"],
    ["Subject: The boiler", "Re: the boiler", "Betreff: Heizung", "Tutor: Dr Reed"],
]  # fmt: skip
GREETINGS = ["", "Dear Bo,", "Dear Sir:", "To whom it may concern:", "Hallo Bo!", "hi all"]
OPENINGS = ["", "Warning: ", "Note: on 3 May 2024 ", "As ann@example.org told you, "]
SIGN_OFFS = ["", "Yours,\nAnn", "Ann Lee\nann@example.org\n3 May 2024", "Best:\nAnn", "-- Ann"]
HEAD = "From: Ann Lee <ann@example.org>\nTo: Bo Lund <bo@example.org>\nSubject: the boiler\n\n"


def letter(draw):
    """A letter, and the words of its body, each of which occurs once."""
    words = iter(f"w{number}" for number in range(10_000))
    paragraphs = [
        " ".join(next(words) for _ in range(draw.randint(15, 60))) + draw.choice(".?!")
        for _ in range(draw.randint(1, 4))
    ]
    body = [word.rstrip(".?!") for word in " ".join(paragraphs).split()]
    paragraphs[0] = draw.choice(OPENINGS) + paragraphs[0]
    fields = [draw.choice(each) for each in draw.sample(FIELDS, draw.randint(2, 4))]
    if draw.random() < 0.7:
        fields.sort(key=lambda field: [field in each for each in FIELDS].index(True))
    gap = draw.choice(["\n", "\n\n"])  # a word processor parts all lines alike
    above = [gap.join(fields), draw.choice(GREETINGS)][:: draw.choice([1, -1])]
    parts = [draw.choice(TITLES), *above, *paragraphs, draw.choice(SIGN_OFFS)]
    return draw.choice([gap, "\n\n"]).join(filter(None, parts)), body


def body_in(text):
    return [word.rstrip(".?!") for word in text.split() if word[0] == "w" and word[1].isdigit()]


@pytest.mark.parametrize("seed", range(10))
def test_every_word_of_a_letters_body_is_kept(read, seed):
    draw = random.Random(seed)
    for number in range(200):
        text, body = letter(draw)
        texts = [text, read("a.eml", HEAD + text)] if number % 4 == 0 else [text]
        for each in texts:
            assert body_in(own_words([each])[0].text) == body, text


@pytest.mark.parametrize(
    "title", ["Ann Lee\n________________", "Mail - The boiler", "Exhibit 4", "Who Owns the River?"]
)
def test_printed_mail_keeps_its_body_and_loses_what_it_quotes(title):
    header = "From: {}\nSent: 3 May 2024 10:15\nTo: {}\nSubject: RE: the boiler\n\n"
    text = f"{title}\n{header.format('Ann', 'Bo')}Mine.\n\n{header.format('Bo', 'Ann')}Theirs."
    assert own_words([text])[0].text.split("\n") == [title.split("\n")[0], "Mine."]


@pytest.mark.parametrize(
    "own", ["FYI", "Thanks", "Can you do Friday?", "I will be there", "Hi Cy,\nsee this\nAnn"]
)
def test_a_short_answer_is_no_title(read, own):
    text = f"{own}\n\nFrom: Bo\nSent: 3 May 2024 10:15\nTo: Ann\nSubject: x\n\n{'Theirs. ' * 50}"
    assert own_words([text])[0].text == read("a.eml", HEAD + text) == own


@pytest.mark.parametrize(
    "fields",
    [
        "Organiser: Cy Dunn <cy@example.org>\nWhen: 3 May 2024 19:00\nWhere: the hall\nWhat: the boiler",
        "From: Ann Lee\nTo: All staff\nDate: 3 May 2024\nSubject: The boiler",
    ],
)
@pytest.mark.parametrize("prefix", ["the", "Re: a"])
def test_a_senders_own_fields_in_the_middle_of_a_letter(read, fields, prefix):
    text = f"Dear Bo,\n\n{'I have much to say. ' * 20}\n\n{fields}\n\nDo come."
    assert own_words([read("a.eml", HEAD.replace("the", prefix) + text)])[0].text.endswith("come.")


@pytest.mark.parametrize(
    "attribution",
    [
        '"Cy Dahl" <cy@example.org> kirjoitti 6.5.2024 klo 18.40:',
        "Cy Dahl <cy@example.org> skrev følgende den 06/05/2024, 18:40:",
        '"Cy Dahl" <cy@example.org>, 6.05.2024 18:40 tarihinde şunu yazdı:',
        "2024. 05. 06. 18:40 időpontban Cy Dahl (cy@example.org) ezt írta:",
        "Cy Dahl <cy@example.org> ezt írta (időpont: 2024. máj.\n6., H, 18:40):",
        "On May 6, 2024, at 6:40 PM, Cy Dahl\n<cy@example.org>\nwrote:",
        "Am Montag, 6. Mai 2024 um 18:40 Uhr hat\nCy Dahl vom Gartenverein <cy@example.org>\ngeschrieben:",
    ],
)
@pytest.mark.parametrize("mark", ["> ", "    ", ""])
def test_attributions_in_any_order_and_over_several_lines(read, attribution, mark):
    for own in ("Mine.\n", "Friday works for me and for all the others"):
        text = f"{own}\n{attribution}\n\n{mark}Theirs.\n{mark}And more."
        assert own_words([text])[0].text == read("a.eml", HEAD + text) == own.strip()


@pytest.mark.parametrize(
    "text",
    [
        "3 May 2024\nAnn Lee <ann@example.org>\nDear Sir:\n\nIt is cold.",
        "Written at the harbour office, 3 May 2024\nAnn Lee <ann@example.org>\nDear Sir:\n\nIt is cold.",
        "Cy <cy@example.org> told me on 3 May 2024 at 10:15 that we must do this:\n\nMend it.",
        "On 3 May 2024 at 10:15 I told Cy (cy@example.org) this:\n\nMend it.",
        "This message came from outside the firm, so I doubt it.",
        "Warning: the outside tap is frozen. Do not use it.",
        "Warning: my mail to people outside the firm is slow today.",
    ],
)
def test_a_writers_own_lines_that_look_like_a_programs(text):
    assert quoted_spans(text) == []


@pytest.mark.parametrize(
    "warning",
    [
        "CAUTION: This email originated from outside of the organization. Do not click links or\nopen attachments unless you recognize the sender and know the content is safe.",
        "[EXTERNAL EMAIL] DO NOT CLICK links or attachments unless you know the sender.",
        "[EXTERNAL]",
        "*** WARNING: This message was sent from an external address. ***",
        "This email originated from outside the college. Use caution with links.",
        "You don't often get email from ann@example.org. Learn why this is important<https://example.org/a>",
        "[You don't often get email from ann@example.org. Learn why this is important at https://example.org/a ]",
        "This Message Is From an External Sender\nThis message came from outside your organization.",
        "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Öffnen Sie keine Anhänge.",
        "ATTENTION : Ce courriel provient de l'extérieur. Ne cliquez pas sur les liens.",
    ],
)
@pytest.mark.parametrize("layout", ["{0}\n\n{1}", "{0}\n{1}", "{1}\n\n{0}\n"])
def test_a_mail_servers_warning_is_not_the_senders(read, warning, layout):
    text = layout.format(warning, own := "you will regret it. see the attachment")
    assert read("a.eml", HEAD + text) == own_words([text])[0].text == own


def test_many_headers_take_linear_time():
    text = "\n" * 50_000 + "Memo\n\n" + "From: Ann\nTo: Bo\nSubject: x\n\n\n\n\n> x\n" * 5000
    start = time.process_time()
    assert quoted_spans(text)
    assert time.process_time() - start < 5
