import json

import pytest

from whosehand.errors import WhosehandError
from whosehand.readers.texts import read_texts

STAMPS = [
    "26/12/2024, 14:54 - ",
    "12/26/24, 2:54\u202fPM - ",
    "26.12.24, 14:54 - ",
    "26.12.24, 2:54 nachm. - ",
    "26-12-2024 14:54 - ",
    "2024-12-26, 2:54 p.m. - ",
    "26/12/24, 2:54 p.\xa0m. - ",
    "26/12/2024 à 14:54 - ",
    "2024-12-26 14 h 54 - ",
    "26/12/2024 2:54 da tarde - ",
    "26.12.2024 klo 14.54 - ",
    "26/12/24 14.54 - ",
    "2024. 12. 26. 오후 2:54 - ",
    "2024/12/26 下午2:54 - ",
    "2024年12月26日 14:54 - ",
    "26.12.24 г., 14:54 ч. - ",
    "26/12/2024, 2:54 μ.μ. - ",
    "26/12/24, दोपहर 2:54 - ",
    "\u200f٢٦\u200f/١٢\u200f/٢٠٢٤، ٢:٥٤ م - ",
    "۱۴۰۳/۱۰/۶،\u200f ۱۴:۵۴ - ",
    "14:54, 26/12/2024 - ",
    "Dec 26, 2024, 2:54 PM - ",
    "[26/12/2024, 14:54:07] ",
    "[12/26/24, 2:54:07\u202fPM] ",
    "[26.12.2024 klo 14.54.07] ",
    "[2024/12/26 午後2:54:07] ",
    "[26/12/2567 BE, 14:54:07] ",
    "[14:54, 26/12/2024] ",
    "[26/12, 14:54] ",
    "26/12/24, 14:54:07: ",
]


def said(documents):
    return [(document.author, document.text) for document in documents]


@pytest.mark.parametrize("stamp", STAMPS)
def test_every_locales_stamp(documents, stamp):
    lines = [
        "Messages are end-to-end encrypted.",
        'Sam changed the subject to "Trip: June"',
        "Sam changed the group description: June",
        "Sam: One: two.\n\nAt 14:54 - or later.",
        "\u202a+44\xa07700\xa0900123\u202c: <3 you",
        "~\u202fZoë: Three",
    ]
    chat = "".join(f"{stamp}{line}\n" for line in lines)
    found = documents("chat.txt", chat)
    assert said(found) == [
        ("Sam", "One: two.\n\nAt 14:54 - or later."),
        ("+44 7700 900123", "<3 you"),
        ("Zoë", "Three"),
    ]
    assert found[1].is_by("+447700900123")
    assert said(documents("chat", chat.replace("\n", "\r\n").encode("utf-16"))) == said(found)


@pytest.mark.parametrize(
    ("body", "own"),
    [
        ("<Media omitted>", ""),
        ("Bild weggelassen", ""),
        ("<Без медиафайлов>", ""),
        ("<省略多媒體檔案>\nA caption", "A caption"),
        ("\u200eIMG-20241226-WA0001.jpg (Datei angehängt)\nA caption", "A caption"),
        ("Mine <Se editó este mensaje.>", "Mine"),
        ("This message was deleted", ""),
        ("好 <此消息已编辑>", "好"),
        ("null", ""),
        ("\nMine <This message was edited>", "Mine"),
        ("location: https://maps.google.com/?q=53.8,-1.5", ""),
        ("POLL:\nLunch?\nOPTION: Yes (2 votes)\nOPTION: No (0 votes)", ""),
        ("[Forwarded] Theirs", ""),
        ("See this\n[25/12, 09:00] Bo: Theirs\nand more", "See this"),
        ("Plan:\n27/12 10:00 - dentist", "Plan:\n27/12 10:00 - dentist"),
        ("Oh great <sarcasm>", "Oh great <sarcasm>"),
        ("Look at example.org (it is good)", "Look at example.org (it is good)"),
    ],
)
def test_what_android_adds(documents, body, own):
    chat = f"26/12/2024, 14:54 - Sam: {body}\n26/12/2024, 14:55 - Bo: Hi\n"
    first, _ = documents("chat.txt", chat, keep_empty=True)
    assert first.text == own
    assert len(first.left_out) == 1 + (own != body)


@pytest.mark.parametrize(
    ("body", "own"),
    [
        ("\u200eNachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.", ""),
        ("\u200ekuva jätetty pois", ""),
        ("A caption \u200e<attached: 00000012-PHOTO.jpg>", "A caption"),
        ("Plans.pdf • \u200e3 pages \u200edocument omitted", ""),
        ("Mine\nand more \u200e<This message was edited>", "Mine\nand more"),
        ("Hi @\u2068Bo\u2069", "Hi @Bo"),
    ],
)
def test_what_ios_adds(documents, body, own):
    chat = f"\u200e[26/12/2024, 14:54:07] Sam: {body}\n[26/12/2024, 14:55:00] Bo: Hi\n"
    assert documents("_chat.txt", chat, keep_empty=True)[0].text == own


def test_a_chat_pasted_into_a_document(documents):
    pasted = r"{\rtf1 [26/12/2024, 14:54:07] Sam: One\par [26/12/2024, 14:55:00] Bo: Two\par}"
    assert said(documents("a.rtf", pasted)) == [("Sam", "One"), ("Bo", "Two")]


def test_a_diary_is_no_chat(read):
    diary = "26/12/2024, 14:54 - Went to market.\n27/12/2024, 09:00 - Rain.\n"
    assert read("diary.txt", diary) == diary


def test_an_export_with_its_media(tree, zipped):
    chat = (
        "[26/12/2024, 14:54:07] Sam: \u200e<attached: 01-Plans.txt>\n[26/12/2024, 14:55:00] Sam: Hi"
    )
    files = {"_chat.txt": chat, "01-Plans.txt": "Not Sam's.", "02-PHOTO.jpg": b"\xff\xd8\0"}
    assert said(read_texts([tree({"a.zip": zipped(files)})])) == [("Sam", "Hi")]


def message(text, name="Sam", user=1, **more):
    return {
        "id": 1,
        "type": "message",
        "from": name,
        "from_id": f"user{user}",
        "text": text,
        **more,
    }


MESSAGES = [
    {"id": 0, "type": "service", "actor": "Sam", "action": "create_group", "text": ""},
    message(["One ", {"type": "bold", "text": "two"}, {"type": "blockquote", "text": "Theirs"}]),
    message("Theirs", forwarded_from=None),
    message("A result", via_bot="@gif"),
    message("", photo="photos/1.jpg"),
    message("Three", user=2),
    message("Four", name=None, user=3),
    message("Five", name="Samuel"),
]


@pytest.mark.parametrize(
    "export",
    [
        {"name": "Trip", "type": "private_group", "id": 7, "messages": MESSAGES},
        {
            "about": "Your data",
            "chats": {"list": [{"messages": MESSAGES[:3]}, {"messages": MESSAGES[3:6]}]},
            "left_chats": {"list": [{"messages": MESSAGES[6:]}]},
        },
    ],
)
def test_telegram(tree, documents, export):
    folder = tree({"result.json": json.dumps(export), "photos/1.jpg": b"\xff\xd8\0"}, "export")
    found = list(read_texts([folder]))
    assert said(found) == [
        ("Sam", "One two"), ("Sam (user2)", "Three"), ("user3", "Four"), ("Sam", "Five")
    ]  # fmt: skip
    assert found[3].is_by("Samuel")
    everything = documents("a.txt", json.dumps(export).encode("utf-8-sig"), keep_empty=True)
    assert [each.reason for d in everything for each in d.left_out] == [
        "quotations", "forwarded messages", "messages made by bots"
    ]  # fmt: skip
    with pytest.raises(WhosehandError, match="not valid JSON"):
        documents("result.json", json.dumps(export)[:-20])


@pytest.mark.parametrize(
    "line",
    [
        "2:54PM, Dec 26 - {}: {}",
        "26 de dez de 2024 14:54 - {}: {}",
        "2024년 12월 26일 오후 2:54 - {}: {}",
        "26/12/2024, 14:54 — {}: {}",
        "[R6/12/26 14:54:01] {}: {}",
        "[Thu, 26 Dec 2024 14:54] {}: {}",
        "2024-12-26 14:54:01 {}: {}",
        "(14:54:01) {}: {}",
        "[14:54] <{}> {}",
        "14:54:01 From {} to Everyone:\n\t{}",
    ],
)
def test_older_stamps_and_other_programs_logs(documents, line):
    sent = [("Sam", "One: two"), ("Bo", "Three"), ("Sam", "Four")]
    found = documents("a.txt", "\n".join(line.format(*each) for each in sent))
    assert [(each.author, each.text) for each in found] == sent


def test_an_agenda_is_no_log(read):
    agenda = "10:00 Welcome: by Ann\n10:15 The shed: a vote\n11:00 Tea: in the hall"
    assert read("a.txt", agenda) == agenda


def android(*lines):
    """Each line is what follows the stamp, or a day of the month and that."""
    days = (line if isinstance(line, tuple) else (7, line) for line in lines)
    return "".join(f"{day:02}/05/2024, 09:00 - {line}\n" for day, line in days)


@pytest.mark.parametrize(
    "name", ["tom from the boat club", "the man who came to look at the boiler", "Club: Tom"]
)
def test_a_contact_may_have_any_name(documents, name):
    sent = [("Ida", "one"), (name, "two"), ("Ida", "three: four"), (name, "five")]
    assert said(documents("a.txt", android(*map(": ".join, sent)))) == sent


@pytest.mark.parametrize("joins", [10, 2000])
def test_a_group_may_open_with_any_number_of_notices(documents, joins):
    notices = [(1 + n % 6, f"Member {n} joined using this group's link") for n in range(joins)]
    chat = android(*notices, "Ida: one", "Tom: two")
    assert said(documents("a.txt", chat)) == [("Ida", "one"), ("Tom", "two")]


def test_a_quiet_group_is_no_diary(documents):
    chat = android(
        (1, "Messages are end-to-end encrypted."), (2, "Bo left"), "Ida: one", (9, "Tom: 2")
    )
    assert said(documents("a.txt", chat)) == [("Ida", "one"), ("Tom", "2")]


def test_one_senders_messages_on_several_days_are_a_chat(documents):
    chat = android((1, "Messages are encrypted."), (1, "Tom: one"), (2, "Tom: two"), (3, "Tom: 3"))
    assert said(documents("a.txt", chat)) == [("Tom", "one"), ("Tom", "two"), ("Tom", "3")]


@pytest.mark.parametrize(
    "entries",
    [
        ["Tuesday: rain.", "The boiler is cold.", "Nobody came.", "Friday: a man came."],
        ["Montag: Regen", "Dienstag: Sonne", "Montag: Nebel"],
        ["Boiler: cold", "went to market", "Gutter: gave way", "slept"],
        ["Boiler: cold.", "We went out.", "Boiler: still cold.", "Nobody came.", "So it goes."],
        ["Boiler: cold", "Gutter: gave way", "Roof: leaks"],
    ],
)
def test_a_diary_with_colons_is_no_chat(read, entries):
    diary = android(*enumerate(entries, 1))
    assert read("a.txt", diary) == diary


@pytest.mark.parametrize(
    "notice",
    [
        "Live-Standort wird geteilt.",
        "ubicación en tiempo real compartida",
        "Waiting for this message. This may take a while.",
        "EVENT: Launch\nEvent Start time: 1715073120000\nEvent Cancelled: false",
    ],
)
def test_notices_of_locations_and_events(documents, notice):
    assert said(documents("a.txt", android(f"Tom: {notice}", "Ida: ok"))) == [("Ida", "ok")]


@pytest.mark.parametrize(
    ("body", "own"),
    [
        ("ring \u200e555 0100 and ask", "ring 555 0100 and ask"),
        ("\u200e+44 7700 900123 is mine", "+44 7700 900123 is mine"),
        ("ask \u200eBo\nor \u200eCy", "ask Bo\nor Cy"),
        ("A caption \u200eimage omitted", "A caption"),
        ("\u200ePOLL:\nLunch?\n\u200eOPTION: Yes (2 votes)", ""),
        ("\u200e<attached: 1.jpg>\nA caption", "A caption"),
    ],
)
def test_a_mark_of_direction_within_a_message(documents, body, own):
    chat = f"[26/12/2024, 14:54:07] Sam: {body}\n[26/12/2024, 14:55:00] Bo: Hi\n"
    assert documents("_chat.txt", chat, keep_empty=True)[0].text == own


def test_a_log_below_a_title(documents):
    log = "--- Log opened Tue May 07\n09:10 <sam> One\n09:11 <bo> Two\n09:12 <sam> Three\n"
    assert said(documents("a.txt", log)) == [("sam", "One"), ("bo", "Two"), ("sam", "Three")]


def test_a_signed_channel_has_several_writers(documents):
    posts = [message("One", author="Ida"), message("Two", author="Tom"), message("Three")]
    export = json.dumps({"type": "public_channel", "messages": posts})
    assert said(documents("a.json", export)) == [("Ida", "One"), ("Tom", "Two"), ("Sam", "Three")]


def test_a_bots_messages_are_left_out(documents):
    chat = {"id": 2, "messages": [message("One"), message("No", "Bot", 2)], "type": "bot_chat"}
    group = {"type": "private_group", "id": 1, "messages": [message("No", "Bot", 2)]}
    for export in (chat, {"chats": {"list": [{"type": "saved_messages"}, group, chat]}}):
        assert said(documents("a.json", json.dumps(export))) == [("Sam", "One")]
