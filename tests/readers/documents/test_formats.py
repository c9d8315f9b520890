import gzip
import html
import io
import random
import unicodedata
from email.message import EmailMessage
from pathlib import Path

import docx
import matplotlib
import pytest
from docx.oxml import parse_xml
from fpdf import FPDF
from PIL import Image

from whosehand.errors import WhosehandError
from whosehand.readers.documents import right_to_left
from whosehand.readers.pan.answers import read_answers, read_truth
from whosehand.readers.pan.problems import read_problems
from whosehand.readers.texts import read_texts

PARAGRAPHS = [
    "It’s a well-known difficulty, said Zoë at the café, that “nobody” finds the first letter.",
    "She paid £20 & left; the office didn't mind. " * 3 + "Then came the flood.",
]
ENGLISH = "\n\n".join(PARAGRAPHS)
GREEK = "Ο δρόμος της πόλης ήταν άδειος και οι άνθρωποι έμεναν στα σπίτια τους όλη την ημέρα.\n"
ROUNDS = 100
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def word_file(paragraphs=(), markup=()):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    for element in markup:
        document.element.body.append(parse_xml(element.replace(">", f" {WORD}>", 1)))
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def pdf_file(*pages, head=None):
    class Paper(FPDF):
        def header(self):
            if head:
                self.cell(text=head, new_x="LMARGIN", new_y="NEXT")

        def footer(self):
            if head:
                self.set_y(-15)
                self.cell(text=str(self.page_no()))

    paper = Paper()
    paper.add_font("serif", fname=Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"))
    paper.set_font("serif", size=11)
    for page in pages:
        paper.add_page()
        if page is None:
            paper.image(Image.new("L", (8, 8)))
        else:
            paper.multi_cell(0, 6, page)
    return bytes(paper.output())


def mail(body, subtype="plain", charset="utf-8"):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", "Re: the letter"
    message.set_content(body, subtype=subtype, charset=charset, cte="quoted-printable")
    message.add_attachment("Not her words.", filename="other.txt")
    return message.as_bytes()


def tei(body):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Head</title></teiHeader>'
        f"<text><front><p>By Ann</p></front><body>{body}</body></text></TEI>"
    )


@pytest.fixture(scope="module")
def samples():
    marked = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in PARAGRAPHS)
    return {
        "a.txt": ENGLISH.encode(),
        "a.md": f"---\ntitle: A\n---\n{ENGLISH.replace('nobody', '*nobody*')}".encode(),
        "a.html": marked.encode(),
        "a.xml": tei(marked).encode(),
        "a.docx": word_file(PARAGRAPHS),
        "a.pdf": pdf_file(ENGLISH.replace("ffi", "ﬃ").replace("fi", "ﬁ")),
        "a.eml": mail(ENGLISH),
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ENGLISH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")]
    + [(GREEK, "cp1253"), (GREEK, "utf-16"), ("Well, it’s over.", "cp1252")],
)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings(read, text, encoding, line_end):
    assert read("a.txt", text.replace("\n", line_end).encode(encoding)) == text


def test_plain_text_changes_no_further(read):
    assert read("a.txt", unicodedata.normalize("NFD", GREEK) + "\ufeff") == GREEK
    kept = "  ﬁne\xa0<b>text</b>\t *as* it\xadis \n\n\n"
    assert read("a.txt", kept) == kept


def test_the_whole_file_decides_its_encoding(read):
    text = "plain words " * 20_000 + "café"
    assert read("a.txt", text) == text


def test_every_format_gives_the_same_words(read, samples):
    for name, content in samples.items():
        assert read(name, content).split() == ENGLISH.split(), name
        assert name == "a.pdf" or read(name, content) == ENGLISH


def test_a_long_pdf_gives_the_words_of_its_text(read, corpora):
    text = (corpora / "british-fiction/Austen_Emma.txt").read_text("utf-8")[:30_000]
    words = text.split()
    assert read("a.pdf", pdf_file(" ".join(words), head="Emma, a draft")).split() == words


def test_pdf_hyphens(read):
    typeset = (
        "The author-\nship of the ques-\ntion is a well-\nknown question of well-known authorship."
    )
    assert read("a.pdf", pdf_file(typeset)).split()[1:8] == [
        *("authorship", "of", "the", "question", "is", "a", "well-known")
    ]
    assert read("a.pdf", pdf_file("A short-\nlived plan.")) == "A short-lived plan."
    assert read("a.pdf", pdf_file("Hers—\none, his--\ntwo")) == "Hers—one, his--two"


def test_a_pdf_printed_by_a_browser(read):
    page = "Dear Ann,\nNo.\nBob\n1/2/27, 3:09 AM Letter\nfile:///letter.html 1/1"
    assert read("a.pdf", pdf_file(page)) == "Dear Ann,\nNo.\nBob"


def placed_letters(letters):
    """A PDF that shows these letters from the left, but prints them in any order."""
    paper = FPDF(unit="pt")
    paper.add_font("sans", fname=Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))
    paper.set_font("sans", size=10)
    paper.add_page()
    x, places = 50, []
    for letter in letters:
        places.append((x, letter))
        x += paper.get_string_width(letter)
    for x, letter in random.Random(0).sample(places, len(places)):
        if letter != " ":
            paper.text(x, 100, letter)
    return bytes(paper.output())


def test_right_to_left_text_is_put_in_order_or_refused(read):
    from_the_left = ".Ann 2024 רפס ארקו ,ךלה דליה"
    assert read("a.pdf", placed_letters(from_the_left)) == ("הילד הלך, וקרא ספר Ann 2024.")
    with pytest.raises(WhosehandError, match="right-to-left text that comes out reversed"):
        read("a.pdf", placed_letters("הילד הלך עם החברים"))
    assert read("a.pdf", placed_letters("ךלה דליה.")) == "הילד הלך."


@pytest.mark.parametrize("ligature", ["لا", "ال"])
def test_a_ligatures_letters_come_in_order(ligature):
    glyphs = [right_to_left._Glyph(0, 1, 0, 1, text) for text in ("و", ligature, "fi")]
    assert [each.text for each in right_to_left._ligatures_in_order(glyphs)] == ["و", "لا", "fi"]


@pytest.mark.parametrize(
    "printed",
    [
        rb"[(caf) -55 (\264) 388 (e Ecole)] TJ",
        rb"[(cafe) 388 (\264) -55 ( Ecole)] TJ",
        rb"(caf) Tj 16.6 3 Td (\264) Tj -0.6 -3 Td (e Ecole) Tj",
    ],
)
def test_an_accent_printed_over_a_letter(read, printed):
    font = (
        b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding/WinAnsiEncoding>>>>>>"
    )
    stream = b"BT /F 12 Tf 72 700 Td " + printed + b" ET"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources%s>>" % font,
        b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    assert read("a.pdf", b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>") == "café Ecole"


def test_a_typed_accent_stays_beside_its_letter(read):
    assert read("a.pdf", pdf_file("It´s x^a or `a`.")) == "It´s x^a or `a`."


def test_a_scanned_page_is_named(read, caplog):
    assert read("a.pdf", pdf_file("One.", None, "Three.")).split() == ["One.", "Three."]
    assert "only pictures on page 2" in caplog.text
    with pytest.raises(WhosehandError, match="may be a scan"):
        read("a.pdf", pdf_file(None))


def test_word_markup(read):
    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    paragraph = (
        '<w:p><w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr>'
        f"{run('Un')}{run('split ')}<w:ins>{run('added ')}</w:ins>"
        "<w:del><w:r><w:delText>deleted </w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('moved ')}</w:moveFrom><w:hyperlink>{run('link')}</w:hyperlink>"
        "<w:r><w:instrText>PAGE</w:instrText><w:br/><w:t>so</w:t><w:softHyphen/><w:t>ft</w:t>"
        "<w:tab/><w:t>e</w:t><w:noBreakHyphen/><w:t>mail</w:t></w:r>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r></w:p>"
    )
    cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in ("left", "right"))
    control = f"<w:sdt><w:sdtContent><w:p>{run('form')}</w:p></w:sdtContent></w:sdt>"
    content = word_file(markup=[paragraph, f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>", control])
    assert read("a.docx", content) == "Unsplit added link\nsoft e-mail\n\nleft\n\nright\n\nform"


def test_html_markup(read):
    page = (
        "<!DOCTYPE html><title>T</title><style>p{}</style><nav>Menu</nav><h1>Head</h1>"
        "<p>Un<b>split</b><!-- no --> so&shy;ft&nbsp;one<br>two\nthree<script>no()</script> four"
        "<p hidden>no<table><tr><td>left<td>right</table><pre>a\nb</pre>"
    ).replace("no<table", "no</p><table")
    expected = "Head\n\nUnsplit soft one\ntwo three four\n\nleft\n\nright\n\na\nb"
    assert read("a.html", page) == read("saved-as.txt", page) == expected
    assert read("a.html", "<p>one" + "<div>" * 400 + "two").split() == ["one", "two"]


def test_tei_markup(read):
    body = (
        '<p>One<note>no</note> bro-\n  <lb break="no"/>ken <choice>\n<sic>teh</sic>\n'
        "<corr>the</corr>\n</choice>, <del>no</del>end</p><lg><l>a</l><l>b</l></lg>"
    )
    assert read("a.xml", tei(body)) == "One broken teh, end\n\na\n\nb"
    declared = '<!DOCTYPE TEI SYSTEM "tei.dtd">'
    assert read("a.xml", declared + tei("<p>caf&eacute; au lait</p>")) == "café au lait"


def test_entities_never_expand(read, tree):
    secret = tree({"secret": "hidden words"}, "elsewhere") / "secret"
    for entity in ('"inner words"', f'SYSTEM "{secret.as_uri()}"'):
        with pytest.raises(WhosehandError, match="entities are never expanded"):
            read("a.xml", f"<!DOCTYPE TEI [<!ENTITY e {entity}>]>" + tei("<p>&e;</p>"))


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("Mine.\nAlso mine.\n\nOn 3 May 2020, Bob <b@example.org> wrote:\n> His.\n", "plain"),
        ("On 3 May 2020, Bob wrote:\n> His.\n\nMine.\n> His.\n\nAlso mine.\n-- \nAnn", "plain"),
        ("Mine.\n\nIl 03/05/2020 10:00, Bob ha scritto:\n> His.\n\nAlso mine.", "plain"),
        ("Mine. Also mine.\n\n-----Original Message-----\nFrom: Bob\nTo: Ann\n\nHis.", "plain"),
        ("Mine. Also mine.\n\nFrom: Bob\nSent: Monday\nTo: Ann\nSubject: x\n\nHis.", "plain"),
        ("Mine. Also mine.\n\nSent from my iPhone\n", "plain"),
        ("<p>Mine.<div>On 3 May, Bob wrote:</div><blockquote>His.</blockquote>Also mine.", "html"),
    ],
)
def test_mail_keeps_the_senders_words(read, body, subtype):
    assert read("a.eml", mail(body, subtype)).split() == ["Mine.", "Also", "mine."]


def test_mail_charsets(read):
    assert read("a.eml", mail(GREEK, charset="iso-8859-7")) == GREEK.strip()
    for header in ("Subject: x", "Content-Type: text/plain; charset=iso-8859-1"):
        assert read("a.eml", f"{header}\n\n{ENGLISH}".encode("cp1252")) == ENGLISH


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "is empty"),
        ("a.html", "<p> </p>", "is empty"),
        ("a.txt", ENGLISH + "\0", "NUL bytes"),
        ("a.txt", random.Random(0).randbytes(2000), "not text"),
        ("a.txt", r"{\rtf1\ansi words", "no Rich Text"),
        ("a.txt", ENGLISH.encode() + b" caf\xe9 au lait", "mixes encodings"),
        ("a.txt", ENGLISH.encode("utf-16")[:-1], "cut short"),
        ("a.txt", GREEK.encode() + b" caf\xe9 au lait", "mixes encodings"),
        ("a.doc", "words", "a .doc file"),
        ("a.docx", "words", "no Word file"),
        ("a.pdf", "words", "no PDF"),
        ("a.xml", "<a>words</a>", "not TEI"),
        ("a.xml", "<TEI>words", "not well-formed"),
        ("a.eml", mail("> Only his."), "no words of its sender's own"),
    ],
    ids=range(14),
)
def test_faults(read, name, content, message):
    with pytest.raises(WhosehandError, match=f"{name} .*{message}"):
        read(name, content)


def damaged(content, rng):
    """`content` with a few bytes changed, added, repeated or cut."""
    data = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        noise = [
            rng.randbytes(2),
            b"",
            data[start : start + 30] * 2,
            bytes([rng.choice(b'\0\n"<>{[,;=\\')]),
        ]
        data[start : start + rng.choice([0, 1, 2, 20])] = rng.choice(noise)
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


def test_damaged_files_give_storable_text_or_a_message(tree, samples, zipped):
    def texts(path):
        return [text for d in read_texts([path]) for text in (d.text, d.path)]

    def problems(path):
        return [text for p in read_problems(path) for text in (p.name, p.questioned.text)]

    def described(path):
        documents = read_texts([tree({"a.txt": "words"}, "described")], metadata=path)
        return [text for d in documents for text in (d.author or "", *d.metadata.values())]

    corpus = {"P/unknown.txt": "q", "P/known1.txt": "k", "truth.txt": "P Y"}
    cases = [(name, content, texts) for name, content in samples.items()] + [
        ("a.zip", zipped({"inner.zip": zipped(corpus)}), problems),
        ("Inbox", (b"From - Fri May  3 10:15:00 2024\n" + samples["a.eml"]) * 2, texts),
        ("chat.txt", "[26/12/2024, 14:54:07] Zoë: Hi \u200e<attached: a>\n".encode() * 3, texts),
        (
            "a.json",
            b'{"messages": [{"id": 1, "type": "message", "from": "A", "text": ["a"]}]}',
            texts,
        ),
        ("a.csv", b'author;text\nAnn;"One; two"\nBo;Three\n', texts),
        ("a.jsonl.gz", gzip.compress(b'{"author": "Ann", "text": "One"}\n' * 2), texts),
        ("a.rtf", rb"{\rtf1\ansi{\fonttbl{\f0 A;}}caf\'e9 {\v no} \u233?\par}", texts),
        ("pairs.jsonl", b'{"id": "a\\u00e9", "pair": ["x \\ud83d\\ude00", "y"]}\n' * 2, problems),
        ("t.json", b'{"problems": [{"name": "a", "answer": "Y"}]}', lambda p: read_truth([p])),
        ("t.txt", b"Answers\nEN01 Y 0.9\nEN02;0,25\nEN03 -\n", read_answers),
        ("m.csv", b'file;author;language\na.txt;"Berg; van der";nl\n', described),
    ]
    rng = random.Random(0)
    for name, content, reader in cases:
        refused = 0
        for _ in range(ROUNDS):
            try:
                found = reader(tree({name: damaged(content, rng)}) / name)
            except WhosehandError as error:
                assert name in str(error)
                refused += 1
            else:
                assert all(b"\0" not in text.encode() for text in found)
        assert refused, name


def picture(kind="PNG"):
    Image.new("RGB", (60, 80), "grey").save(saved := io.BytesIO(), kind)
    return saved


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "TIFF", "WEBP", "BMP"])
def test_a_photograph_needs_ocr(read, kind):
    with pytest.raises(WhosehandError, match=r"is a picture. Run OCR"):
        read("letter", picture(kind).getvalue())


@pytest.mark.parametrize("pages", [1, 3])
def test_a_scan_with_only_a_footer_needs_ocr(read, pages):
    def saved(width):
        (pdf := FPDF()).set_font("helvetica")
        for _ in range(pages):
            pdf.add_page()
            pdf.image(picture(), 0, 0, width)
            pdf.text(10, 290, "Scanned with a phone")
        return bytes(pdf.output())

    with pytest.raises(WhosehandError, match=r"may be a scan. Run OCR"):
        read("a.pdf", saved(200))
    if pages == 1:  # a note with a small logo
        assert read("a.pdf", saved(20)) == "Scanned with a phone"


def test_a_word_file_of_one_picture_needs_ocr(read):
    (document := docx.Document()).save(empty := io.BytesIO())
    with pytest.raises(WhosehandError, match="is empty"):
        read("a.docx", empty.getvalue())
    document.add_picture(picture())
    document.save(scan := io.BytesIO())
    with pytest.raises(WhosehandError, match=r"only pictures.*Run OCR"):
        read("a.docx", scan.getvalue())
