# ruff: noqa: E501  (a sample reads best on one line)
import gzip
import struct
from email.message import EmailMessage

import compressed_rtf
import pytest

from whosehand import Document
from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.mail import mailbox
from whosehand.readers.mail.quotations import quoted_spans
from whosehand.readers.texts import read_texts

BO = "Bo Lund <bo@example.org>"


def mail(body, kind="text/plain; charset=utf-8", sender="Ann Lee <ann@example.org>"):
    head = f"From: {sender}\nTo: {BO}\nSubject: Re: the shed\nContent-Type: {kind}\n\n"
    return head.encode() + (body.encode() if isinstance(body, str) else body)


def mbox(*messages):
    return b"".join(b"From - Fri May  3 10:15:00 2024\n" + each + b"\n\n" for each in messages)


QUOTED = [
    f"Am 03.05.2024 um 10:15 schrieb {BO}:\n> Theirs.",
    "Le ven. 3 mai 2024 à 10:15, Bo Lund de la société des jardins <\nbo@example.org> a écrit :\n\n> Theirs.",
    f"On Fri, May 3, 2024 at 10:15 AM {BO}\nwrote:\n\n> Theirs.",
    f"2024年5月3日(金) 10:15 {BO}:\n\n> Theirs.",
    "在 2024年5月3日，上午10:15，Bo 写道：\n\n> Theirs.",
    f"\u202bבתאריך יום ו׳, 3 במאי 2024 ב-10:15 מאת \u202a{BO}\u202c\u200f:\u202c\n\n> Theirs.",
    f"2024/5/3 {BO}\n\n> Theirs.",
    "Bo Lund kirjoitti:\n> Theirs.",
    "In article <1@news.example.org>, Cy writes:\nCy> Theirs.".replace("Cy>", "CY>"),
    f"> On 3 May 2024, at 10:15, {BO} wrote:\n>\n> Theirs.",
    f"On Friday, 3 May 2024, 10:15:02 BST, {BO} wrote:\n\nTheirs.",
    "> A line of theirs that a mail program wrapped once more, which left a word\nalone\n> here.",
    f"Lähettäjä: {BO}\nLähetetty: perjantai 3. toukokuuta 2024 10.15\nAihe: vaja\n\nTheirs.",
    f"보낸 사람: {BO}\n보낸 날짜: 2024년 5월 3일 금요일\n받는 사람: Ann\n제목: x\n\nTheirs.",
    f"من: {BO}\nتاريخ الإرسال: ٣ مايو ٢٠٢٤ ١٠:١٥\nإلى: Ann\nالموضوع: x\n\nTheirs.",
    f"差出人：{BO}\n送信日時：2024年5月3日 10:15\n件名：x\n\nTheirs.",
    f"*От:* {BO}\n*Отправлено:* 3 мая 2024 г. 10:15\n*Кому:* Ann\n*Тема:* x\n\nTheirs.",
    f"________________________________\nVan: {BO}\nVerzonden: vrijdag\nAan: Ann\n\nTheirs.",
    "Od: Bo [mailto:bo@example.org]\nDo: a@example.org; b@example.org;\nc@example.org\nTemat: x\n\nTheirs.",
    "Von: Cy Meier\nGesendet: Freitag, 3. Mai 2024 10:15\nAn: Ann\nBetreff: AW: the shed\n\nTheirs.",
    "-----Mensaje original-----\nDe: Cy\nEnviado el: viernes, 3 de mayo de 2024 10:15\nPara: Ann\nAsunto: x\n\nTheirs.",
    f"-------- Vidarebefordrat meddelande --------\nÄmne: \tx\nDatum: \tFri, 3 May 2024\nFrån: \t{BO}\n\nTheirs.",
    f"Anfang der weitergeleiteten Nachricht:\n\n> Von: {BO}\n> Betreff: x\n>\n> Theirs.",
    "Från: cy@example.org\n\nSkickat: 2024-05-03 10:15\n\nTill: Ann\n\nTheirs.",
    f"Fra: {BO}\nEmne: the shed\n\nTheirs.",
    "----- Forwarded by Cy Dahl/HOU on 05/03/2001 10:15 AM -----\n\nTheirs.",
    "Cy Dahl\n05/03/2001 10:15 AM\nTo: Ann Lee/HOU@ECT\ncc:\nSubject: x\n\nTheirs.",
    "---- On Fri, 03 May 2024 cy@example.org wrote ----\n\nTheirs.",
    "-- \nAnn Lee\nA firm. A street.",
    "--\nAnn Lee\n0113 496 0000",
    "Da: cy@example.org\nA: ann@example.org\nOggetto: x\n\nTheirs.",
    "Da: Cy\nInviato: lunedì\nA: Ann <ann@example.org>\nOggetto: x\n\nTheirs.",
    "On Fri, May 3, 2024, Cy <cy@example.org> wrote:\n\nTheirs.",
    "On 3 May 2024 at 10:15, Cy wrote:\n| Theirs.\n| And more.",
    "-----Ursprüngliche Nachricht-----\nTheirs.",
    "On May 3rd, 2024, Cy said:\n> Theirs.",
    "begin 644 a.gif\nM1TE&.#EA`0`!\n`\nend",
    "Envoyé de mon iPhone",
    "Cy Dahl <cy@example.org> ezt írta (időpont: 2024. máj. 3., P,\n10:15):\n\n> Theirs.",
    "In article <123@news.example.org>,\nCy <cy@example.org> wrote:\n> Theirs.",
    "Le 3 mai 2024 à 10:15, Cy <cy@example.org> a écrit\n> Theirs.",
    "Вы писали 3 мая 2024 г., 10:15:00:\n\nБЛ> Theirs.",
    "＞Theirs.\n＞And more.",
    "---- Cy Dahl wrote ----\n\n> Theirs.",
    ">>> Cy <cy@example.org> 5/3/2024 10:15 AM >>>\nTheirs.",
    "On 3 May 2024 10:15, cy@example.org wrote:\n\nTheirs.",
    "In a message dated 5/3/2004 10:15:00 AM Eastern Standard Time,\ncy@example.org writes:\n\nTheirs.",
    "-------- Messaggio originale --------Da: Cy <cy@example.org> Data: 03/05/24 10:15 Oggetto: x Theirs.",
    "Gesendet: Freitag, 03. Mai 2024 um 10:15 Uhr\nVon: cy@example.org\nAn: Ann\nBetreff: x\nTheirs.",
    "---- 回复 ----\n| 发件人 | Cy<cy@example.org> |\n| 日期 | 2024年05月03日 10:15 |\nTheirs.",
    "Tárgy: x\nDátum: 2024-05-03 10:15\nFeladó: Cy <cy@example.org>\n\nTheirs.",
    "Från: Lund, Bo\nSkickat: den 3 maj 2024 10:15\nTill: Ann\nÄmne: x\n\nTheirs.",
    f"Od: {BO}\nKomu: ann@example.org\n\nTheirs.",
    "[cid:image001.png@01D]",
]
OWN = [
    "On the shed, the committee wrote:\n\nThat it must go.",
    "On 3 May 2024 at 10:15 I wrote to cy@example.org as follows:\n\nThat it must go.",
    "From: Leeds\nTo: York\nDate: 3 May 2024 10:15\nPrice: £20\n\nCome along.",
    "Name: Ann Lee\nEmail: ann@example.org\nPhone: 020 7946 2001\n\nCall me.",
    "Email: ann@example.org\nPhone: 020 7946 2001\nFax: 020 7946 2002\n\nCall me.",
    "Email: ann@example.org\nBorn: 3 May 1980\nTown: Leeds\n\nThat is all.",
    "Chair: Cy <cy@example.org>\nPhone: 0113 496 0000\nHours: 9:00 to 17:00\n\nCall her.",
    "| Item | Price |\n| Shed | 20 |\n\n| a bar\n| and another",
    "Work: ann@example.org\nHome: lee@example.org\n\nEither will do.",
    "Date: 3 May 2024\nTime: 10:15\nRSVP: ann@example.org\n\nDo come.",
    "--- Agenda ---\nWhat: the shed\nWhen: 3 May 2024 19:00\nWhere: the hall\n\nDo come.",
    "-----\n\nPart two.\n\n--\n\nPart three.",
    ">_< that hurt\n\n>50% of us agree.",
    "--- Minutes, 3 May 2024 10:00 ---\n\nAll came.\n\n--- Going forward ---\n\nMore.",
    "Sent from my sickbed, with love",
    f"On 3 May 2024 I sent the following to {BO}:\n\nThat it must go.",
    "What: a party\nWhen: 3 May 2024, 19:00\nWhere: here\nRSVP: ann@example.org\n\nDo come.",
    "See <https://example.org/a> or write to <cy@example.org> at 10:15.",
]


@pytest.mark.parametrize("other", QUOTED)
def test_other_peoples_words_are_left_out(documents, other):
    (document,) = documents("a.eml", mail(f"Mine.\nAlso mine.\n\n{other}\n"))
    assert document.text == "Mine.\nAlso mine."
    assert " ".join(each.text for each in document.left_out).split() == other.split()


@pytest.mark.parametrize("own", OWN)
def test_what_only_looks_quoted_is_kept(read, own):
    text = f"Dear Bo,\n\n{own}\n\nYours, Ann"
    assert read("a.eml", mail(text)) == text
    assert quoted_spans(text) == []


@pytest.mark.parametrize(
    "body",
    [
        f"One.\nOn 3 May 2024, {BO} wrote:\n> Theirs.\nTwo.\n>Theirs.\n\nThree.",
        f"One.\n\nDa: {BO}\nData: 3/5/2024\nA: Ann\n\n> Theirs.\n\nTwo.\n\nThree.",
        f"One.\n----- Forwarded message from {BO} -----\nTheirs.\n----- End forwarded message -----\nTwo. Three.",
        "One.\nOn Fri, 3 May 2024 at 10:15, Bo <\nbo@example.org> wrote:\n\n> Theirs.\nTwo. Three.",
        f"One.\nOn Fri, 3 May 2024 at 10:15, {BO}\nwrote:\n\n> Theirs.\n\nTwo. Three.",
        "One.\n\nSent from my iPhone\n\n> Theirs.\n\nTwo. Three.",
    ],
)
def test_answers_between_quotations_are_kept(read, body):
    assert read("a.eml", mail(body)).split() == ["One.", "Two.", "Three."]


@pytest.mark.parametrize(
    "page",
    [
        '<div>One.</div><blockquote style="margin:0 0 0 40px;border:none">Two.</blockquote>',
        'One.<div class="gmail_quote"><div>On Fri, 3 May 2024 at 10:15, bo@example.org wrote:</div>'
        '<blockquote class="gmail_quote">Theirs<blockquote>Older</blockquote></blockquote>Two.</div>',
        '<p>One. Two.</p><hr><div id="x_divRplyFwdMsg"><b>Kimden:</b> Bo</div><div>Theirs.</div>',
        '<p>One. Two.</p><div class="yahoo_quoted"><div>Bo yazdı:</div>Theirs.</div>',
        '<p>One. Two.</p><div class="gmail_quote">Theirs.</div>',
        '<p>One. Two.</p><div class="ydp12yahoo_quoted">Theirs.</div>',
        '<p>One. Two.</p><div style="border:none;border-top:solid #E1E1E1 1.0pt"><b>Fra:</b> Cy<br>'
        "<b>Til:</b> Ann<br><b>Emne:</b> x</div><p>Theirs.",
        'One.<div class="moz-cite-prefix">Cy pisze:</div><blockquote>Theirs.</blockquote>Two.',
        '<p>One. Two.</p><div class="gmail_signature">Ann Lee. A firm.</div>',
        "<p>One. Two.<table><tr><th>Feladó:<td>bo@example.org<tr><th>Dátum:<td>2024. 05. 03."
        "<tr><th>Tárgy:<td>x</table><p>Theirs.",
    ],
)
def test_html_replies(read, page):
    assert read("a.eml", mail(page, "text/html")).split() == ["One.", "Two."]


def test_a_sentence_that_mentions_a_time_brings_in_no_quotation(read):
    own = "As you said at 10:15 yesterday, and I quote it here:"
    assert read("a.eml", mail(f"{own}\n> Theirs.\n")) == own


def test_saved_mail_in_plain_text():
    ann, bo = (
        f"From: {who}\nDate: 3 May 2024 10:15\nSubject: x\n\n" for who in ("ann@example.org", BO)
    )
    saved = Document(f"{ann}One.\n\n{bo}Theirs.\n\n{ann}Two.")
    assert saved.without(quoted_spans(saved.text)).text.split() == ["One.", "Two."]


def test_flowed_lines(read):
    body = "A long wo \nrd and  \nmore.\n >own\n> quoted \n> on\nlast \n-- \nAnn"
    kind = "text/plain; format=Flowed; DelSp=yes"
    assert read("a.eml", mail(body, kind)) == "A long word and more. >own\nlast"


def test_parts(documents):
    message = EmailMessage()
    message.set_content("See the HTML.")
    message.add_alternative("<p>" + "Mine. " * 20, subtype="html")
    message.add_attachment(b"\x89PNG", "image", "png", disposition="inline")
    message.add_attachment("After the picture.", disposition="inline")
    message.add_attachment("A file.", disposition="inline", filename="notes.txt")
    (enclosed := EmailMessage()).set_content("Theirs.")
    message.add_attachment(enclosed)
    (document,) = documents("a.eml", message.as_bytes())
    assert document.text.split() == ["Mine."] * 20 + ["After", "the", "picture."]
    assert [(o.reason, o.text.strip()) for o in document.left_out] == [
        ("forwarded mail", "Theirs.")
    ]


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("us-ascii", "cp1252", "It’s “fine”, said Zoë."),
        ("iso-8859-9", "cp1254", "“Ağaç”"),
        ("gb2312", "gb18030", "朱镕基 😀"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("x-sjis", "cp932", "①手紙"),
        ("iso-2022-jp", "iso2022_jp", "手紙です"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("latin1", "utf-8", "Zoë’s"),
        ("utf-7", "utf-7", "Zoë’s café"),
        ("no-such-charset", "utf-8", "Zoë’s café"),
    ],
)
def test_charsets(read, label, encoding, text):
    assert read("a.eml", mail(text.encode(encoding), f"text/plain; charset={label}")) == text


@pytest.mark.parametrize(
    ("sender", "aliases"),
    [
        ("Lee, Ann <ANN@example.org>", ("ann@example.org", "Lee, Ann")),
        ("ann@example.org (Ann Lee)", ("ann@example.org", "Ann Lee")),
        (
            "=?utf-8?q?Zo=C3=AB?=\n =?latin1?b?IExlZQ==?= <z@example.org>",
            ("z@example.org", "Zoë Lee"),
        ),
        ('"Zoë" <z@example.org>', ("z@example.org", "Zoë")),
        ("Ann Lee", ("Ann Lee",)),
        ("ann at example.org (Ann Lee)", ("ann@example.org", "Ann Lee")),
        (
            "'Ann' via Sheds <list@example.org>\nReply-To: ann@example.org",
            ("ann@example.org", "Ann"),
        ),
    ],
)
def test_senders(documents, sender, aliases):
    (document,) = documents("a.eml", mail("Mine.", sender=sender))
    assert (document.author, document.aliases) == (aliases[0], aliases)
    assert all(document.is_by(alias.upper()) for alias in aliases)
    assert not document.is_by("Lee")


@pytest.mark.parametrize("name", ["Inbox", "a.mbox", "saved.txt", "a.eml", "a.mbox.gz"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox(documents, monkeypatch, name, line_end):
    monkeypatch.setattr(mailbox, "_BLOCK", 97)
    box = mbox(
        mail("One.\n\n>From here on.\n\nFrom there at 10:15 too.\nSo."),
        mail("> Only theirs."),
        b"X-Mozilla-Status: 0009\n" + mail("Deleted."),
        mail("Two.", sender=BO),
    ).replace(b"\n", line_end)
    box = gzip.compress(box) if name.endswith(".gz") else box
    assert [(d.path[-2:], d.author, d.text) for d in documents(name, box)] == [
        ("#1", "ann@example.org", "One.\n\nFrom here on.\n\nFrom there at 10:15 too.\nSo."),
        ("#4", "bo@example.org", "Two."),
    ]
    assert [d.text for d in documents(name, box, keep_empty=True)][1] == ""


def test_one_huge_message_is_refused(documents, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1000)
    with pytest.raises(WhosehandError, match="1,000 bytes in one message"):
        documents("Inbox", mbox(mail("word " * 500)))


def test_a_maildir_and_a_mail_programs_folder(tree, zipped):
    files = {
        "cur/1714731300.M1P2.host_a:2,S": mail("One."),
        "new/1714731301.M1P2.host_b": mail("Two.", sender=BO),
        ".Sent/cur/1714731302.M1P2.host:2,S": mail("Three."),
        ".Sent/maildirfolder": "",
        "tmp/1714731303.M1P2.host": "From: half",
        "dovecot-uidlist": "3 V1 N2",
    }
    for source in (tree(files), tree({"a.zip": zipped(files)}, "packed")):
        assert {d.text: d.author[:3] for d in read_texts([source])} == {
            "One.": "ann", "Two.": "bo@", "Three.": "ann"
        }  # fmt: skip
    folder = {"Inbox": mbox(mail("One.")), "Inbox.msf": "index", "Trash": "", "Trash.msf": "index"}
    assert [d.text for d in read_texts([tree(folder, "profile")])] == ["One."]


def test_folders_name_authors_only_if_each_has_one_sender(tree):
    def authors(name, **senders):
        files = {
            f"{path.replace('__', '/')}.eml": mail("Hi.", sender=s) for path, s in senders.items()
        }
        return [d.author for d in read_texts([tree(files, name)])]

    ann, bo = "ann@example.org", "bo@example.org"
    assert authors("a", ann__1=ann, bo__1=bo) == ["ann", "bo"]
    assert authors("b", in__1=ann, in__2=bo, out__1=ann) == [ann, bo, ann]
    assert authors("c", Fwd_shed=ann, Re_shed=ann) == [ann, ann]


def compound_file(streams):
    """[MS-CFB] at its smallest: a header, two tables, a directory, and small streams in a row."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, sibling, child, start, size):
        name = (name + "\0").encode("utf-16-le")
        return struct.pack(
            "<64sHBB3I36xIQ", name, len(name), kind, 1, free, sibling, child, start, size
        )

    def table(lengths, first=()):
        links = list(first)
        for length in lengths:
            links += [*range(len(links) + 1, len(links) + length), end]
        return struct.pack("<128I", *links, *[free] * (128 - len(links)))

    def padded(data, size):
        return data + bytes(-len(data) % size)

    small, entries = b"", b""
    for number, (name, data) in enumerate(streams.items(), 1):
        sibling = number + 1 if number < len(streams) else free
        entries += entry(name, 2, sibling, free, len(small) // 64, len(data))
        small += padded(data, 64)
    sectors = len(streams) // 4 + 1
    directory = padded(entry("Root Entry", 5, free, 1, 2 + sectors, len(small)) + entries, 512)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9I", 62, 3, 0xFFFE, 9, 6, 1, 2, 0, 4096, 1, 1, end, 0, 0
    )
    small = padded(small, 512)
    tables = table([1, sectors, len(small) // 512], [0xFFFFFFFD])
    tables += table([(len(data) + 63) // 64 for data in streams.values()])
    return header.ljust(512, b"\xff") + tables + directory + small


@pytest.mark.parametrize(
    ("key", "body"),
    [
        (
            "1000001F",
            f"Ça va.\r\n\r\nDe : {BO}\r\nObjet : the shed\r\n\r\nTheirs.".encode("utf-16-le"),
        ),
        ("1000001E", "Ça va.\0".encode("cp1252")),
        ("10130102", "<p>Ça va.<blockquote>Theirs.</blockquote>".encode("cp1252")),
        ("10090102", compressed_rtf.compress(rb"{\rtf1\ansi \'c7a va.\par}")),
    ],
    ids=range(4),
)
def test_outlook(documents, key, body):
    strings = {
        "0C1A": "Ann Lee",
        "0C1F": "/O=FIRM/CN=AL",
        "5D01": "ann@example.org",
        "0037": "RE: the shed",
    }
    streams = {f"__substg1.0_{tag}001F": text.encode("utf-16-le") for tag, text in strings.items()}
    streams["__properties_version1.0"] = bytes(32) + struct.pack("<I4xI4x", 0x3FFD0003, 1252)
    (document,) = documents("a.msg", compound_file(streams | {f"__substg1.0_{key}": body}))
    assert (document.text, document.aliases[:2]) == ("Ça va.", ("ann@example.org", "Ann Lee"))
    with pytest.raises(WhosehandError, match="no Outlook message"):
        documents("a.msg", compound_file({"WordDocument": b"words"}))


@pytest.mark.parametrize("before", ["", "One.\n\n", "> Theirs.\n"])
def test_a_senders_own_arrows_survive_a_cases_cleaning_too(read, before):
    body = f"{before} > not a quote \nat all\n > nor this\n"
    text = read("a.eml", mail(body, "text/plain; format=flowed"))
    assert quoted_spans(text) == []
    assert text.endswith("> not a quote at all > nor this")


def test_a_page_that_is_sent_as_plain_text(read):
    assert read("a.eml", mail("<html><body><p>One &amp; two</p></body></html>")) == "One & two"


@pytest.mark.parametrize(
    "postmark",
    [b"From \n", b"From\n", b"From ann@example.org Fri May  3 10:15:00 2024\n>From - Fri May 03\n"],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_thunderbirds_postmarks(documents, monkeypatch, postmark, line_end):
    monkeypatch.setattr(mailbox, "_BLOCK", 97)
    texts = ["One.", "From \nName: Ann\nTown: Leeds", "Three."]
    heads = [b"X-Mozilla-Status: 0001\n", b"", b"Received: by example.org\n"]
    box = b"".join(postmark + a + mail(b) + b"\n\n" for a, b in zip(heads, texts, strict=True))
    assert [each.text for each in documents("Inbox", box.replace(b"\n", line_end))] == texts


def outlook(kind="IPM.Note", rich=b""):
    streams = {"__substg1.0_001A001F": kind.encode("utf-16-le")}
    return compound_file(
        streams | ({"__substg1.0_10090102": compressed_rtf.compress(rich)} if rich else {})
    )


def test_outlooks_html_inside_rich_text(read):
    rich = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1 {\fonttbl{\f0\fswiss Arial;}}{\*\htmltag64 <p>}"
        rb"\htmlrtf {\htmlrtf0 \'c7a {\*\htmltag84 &amp;}\htmlrtf &\htmlrtf0  va.\htmlrtf\par}\htmlrtf0 "
        rb'{\*\mhtmltag84 <img src="cid:1">}{\*\htmltag96 <blockquote>Theirs.</blockquote>}}'
    )
    assert read("a.msg", outlook(rich=rich)) == "Ça & va."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.msg", outlook("IPM.Note.SMIME")),
        ("a.eml", mail("MIAGCSqG", "application/pkcs7-mime; smime-type=enveloped-data")),
        ("a.eml", mail("--b\n\nVersion: 1\n--b--", "multipart/encrypted; boundary=b")),
        ("a.eml", mail("-----BEGIN PGP MESSAGE-----\nVersion: a-1\n\nhQ\n-----END PGP MESSAGE-----")),
    ],
    ids=range(4),
)  # fmt: skip
def test_encrypted_mail_is_called_so(tree, documents, caplog, name, content):
    with pytest.raises(WhosehandError, match="is encrypted"):
        documents(name, content)
    assert [each.text for each in read_texts([tree({"b.eml": mail("Mine.")})])] == ["Mine."]
    assert "Encrypted mail" in caplog.text and name in caplog.text


def item(text="Words.", kind="IPM.Note", **strings):
    """An Outlook file. Each keyword is a property's id, after an underscore."""
    strings = {"001A": kind, "1000": text} | {key[1:]: each for key, each in strings.items()}
    return compound_file(
        {f"__substg1.0_{k}001F": v.encode("utf-16-le") for k, v in strings.items()}
    )


@pytest.mark.parametrize(
    ("page", "codec", "text"),
    [
        (28592, "iso-8859-2", "Žák šel."),
        (20866, "koi8-r", "Да."),
        (50220, "iso2022_jp", "手紙です。"),
        (51932, "euc-jp", "手紙"),
        (1253, "cp1253", "Ναι."),
    ],
)
def test_outlooks_html_has_a_code_page_of_its_own(read, page, codec, text):
    numbers = struct.pack("<I4xI4xI4xI4x", 0x3FFD0003, 1252, 0x3FDE0003, page)
    body = f"<meta charset=windows-1252><p>{text}".encode(codec)
    streams = {"__properties_version1.0": bytes(32) + numbers, "__substg1.0_10130102": body}
    assert read("a.msg", compound_file(streams)) == text


@pytest.mark.parametrize(
    "kind", ["REPORT.IPM.Note.IPNRN", "REPORT.IPM.Schedule.Meeting.Request.NDR"]
)
def test_outlooks_reports_are_nobodys_words(tree, kind):
    folder = tree({"a.msg": item("Your message was read.", kind), "b.msg": item()})
    assert [each.text for each in read_texts([folder])] == ["Words."]


def test_a_sender_in_exchanges_directory_is_one_writer(tree):
    def authors(name, *files):
        named = {f"{n}.{'eml' if b'From' in f[:5] else 'msg'}": f for n, f in enumerate(files)}
        return [each.author for each in read_texts([tree(named, name)])]

    ann, path, other = "ann@example.org", "/O=FIRM/CN=AL", "/O=FIRM/CN=AL2"
    sent = item(_0C1A="Lee, Ann", _0C1F=path)
    assert authors("by name", sent, item(_0C1A="Ann Lee", _0C1F=ann)) == [ann] * 2
    assert authors("as mime", sent, f"From: Ann Lee <{ann}>\n\nHi.".encode()) == [ann] * 2
    assert authors("by path", sent, item(_0C1A="Ann Ray", _0C1F=path, _5D01=ann)) == [ann] * 2
    assert authors("namesake", sent, item(_0C1A="Ann Lee", _0C1F=other, _5D01=ann)) == [
        "Lee, Ann",
        ann,
    ]
    assert len(set(authors("no address", sent, item(_0C1A="Lee, Ann", _0C1F=other)))) == 2
    for_her = item(_0042="Bo Lund", _0065=other, _0C1A="Ann Lee", _0C1F=path, _5D01=ann)
    assert authors("secretary", for_her, sent) == ["Bo Lund", "Lee, Ann"]


@pytest.mark.parametrize(
    "line",
    [
        "El 2 de mayo de 2024 a las 18:40:03, Bo Lund - Astillero (\nbo@example.org) escribió:",
        "Le 2 mai 2024 à 18:40:03, Bo van der Berg (bo@example.org\n) a écrit:",
        "Em 2 de maio de 2024 às 18:40:03, Bo Lund (\nbo@example.org\n) escreveu:",
        "Am 2. Mai 2024 um 18:40:03 schrieb Bo Lund von der Werft (\nbo@example.org):",
        "Il giorno 2 maggio 2024 alle ore 18:40, Bo Lund [\nmailto:bo@example.org] ha scritto:",
        "On Thu, 2 May 2024 at 18:40, Bo Lund of the Boat Club <\nbo@example.org> wrote:",
        "On Thu, 2 May 2024 at 18:40, Bo Lund of the Boat Club <bo@example.org\n> wrote:",
        "On Thu, 2 May 2024 at 18:40, Bo Lund - Boat Club\n(bo@example.org)\nwrote:",
    ],
)
@pytest.mark.parametrize("mark", ["", "> "])
def test_an_attribution_that_wraps_at_its_brackets(read, line, mark):
    assert (
        read("a.eml", mail(f"Thursday suits me.\n\n{line}\n\n{mark}Theirs."))
        == "Thursday suits me."
    )
