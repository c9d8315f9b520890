# ruff: noqa: E501  (a sample reads best on one line)
"""TEI, web pages, word processors' files and e-books, beyond their plainest forms."""

import time

import pytest

from whosehand.errors import WhosehandError
from whosehand.readers import limits

NOTE = "<note>No</note>"


def tei(body, header=""):
    return f"<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<sp><speaker>ANN.</speaker><l>Who?</l></sp>", "Who?"),
        ("a <choice><corr>the</corr> <sic>teh</sic></choice>, b", "a teh, b"),
        ('star<g ref="char:EOLhyphen"/>\nry<ref type="noteAnchor">1</ref>', "starry"),
        ("<forename>Ann</forename><surname>Lee</surname>, a<caesura/>b", "Ann Lee, a b"),
        ('a <formula notation="TeX">x^2</formula>', "a"),
        ("<choice><reg>one</reg><expan>two</expan></choice>", "one"),
        ("<app><rdg>no</rdg><rdgGrp><lem>yes</lem></rdgGrp><wit>A</wit></app>", "yes"),
        ("a <app><lem/><rdg>no</rdg></app> b", "a b"),
        ("<app><note>No</note><rdgGrp><rdg>yes</rdg><rdg>no</rdg></rdgGrp></app>", "yes"),
        (
            "h<subst>\n<del>o</del>\n<add>a</add>\n</subst>t <restore><del>stet</del></restore>",
            "hat stet",
        ),
        ("<u>well<pause/>yes<vocal><desc>laughs</desc></vocal>so</u>", "well yes so"),
        (
            "<cit><quote>Yes</quote><bibl>No</bibl></cit> as <bibl>Milton</bibl> says",
            "Yes as Milton says",
        ),
        (
            "a <supplied reason='omitted'>no</supplied> le<supplied reason='lost'>tt</supplied>er",
            "a letter",
        ),
        (
            "won-<lb/>\n  derful won¬\n<pb/><fw>12</fw><lb/>derful won&shy;<lb/>derful",
            "wonderful " * 3,
        ),
        (
            "well-<lb/>known, well-known, Anglo-<lb/>Saxon -<lb/>so",
            "well-known, well-known, Anglo-Saxon - so",
        ),
        (
            "<w>I</w><w>do</w><w>n't</w><pc>(</pc><w>really</w><pc>)</pc><w>know</w><c>.</c>",
            "I don't (really) know.",
        ),
        ('<w>a</w>\n<pc>"</pc>\n<w>b</w>\n<pc>"</pc>\n<w>c</w>\n<w join="left">d</w>', 'a "b" cd'),
        (
            "<w>gon</w><w>na </w><w>go </w><w>now</w><c>, </c><w>so </w><w>bye</w>",
            "gonna go now, so bye",
        ),
        ("<w>我们</w>\n<w>走</w>\n<pc>。</pc>", "我们走。"),
        ("<div type='commentary'>No</div><div type='letter'>Yes</div>", "Yes"),
        ("<s>One.</s><s>Two.</s><!-- no --><?pi no?>", "One. Two."),
        ("&thorn;&yogh; &agr;&OHgr; &lt;&amp;mdash;", "þȝ αΩ <&mdash;"),
    ],
)
def test_tei(read, body, text):
    assert read("a.xml", tei(f"<p>{body}</p>")).split() == text.split()


def test_what_was_left_out_keeps_its_place(documents):
    (document,) = documents("a.xml", tei(f"<p>  ﬁne   one{NOTE} two</p>{NOTE}<p>three</p>"))
    assert [document.text[: each.at] for each in document.left_out] == ["fine one", "fine one two"]
    shorter = document.without([(0, 5, "a test")])
    assert [shorter.text[: each.at] for each in shorter.left_out] == ["", "one", "one two"]


def test_a_corpus(documents):
    def header(author):
        source = "<sourceDesc><bibl><author>Source</author></bibl></sourceDesc>"
        return f"<fileDesc><titleStmt><title>T</title>{author}</titleStmt>{source * bool(author)}</fileDesc>"

    ann = "<author><forename>Ann</forename><surname>Lee</surname><idno>12</idno></author>"
    inner = f"<teiCorpus><teiHeader>{header('<author>Bo</author>')}</teiHeader>{tei('Two', header(''))}</teiCorpus>"
    corpus = f"<teiCorpus><teiHeader/>{tei('One', header(ann))}{inner}{tei('')}</teiCorpus>"
    found = documents("corpus.txt", corpus)
    assert [(d.author, d.text, d.metadata["title"]) for d in found] == [
        ("Ann Lee", "One", "T"),
        ("Bo", "Two", "T"),
    ]


def test_entities_across_blocks_and_a_declared_charset(read):
    source = '<?xml version="1.0" encoding="ISO-8859-2"?>' + tei(
        "<p>Łódź " + "&eacute;&amacr; " * 20_000 + "</p>"
    )
    assert read("a.xml", source.encode("iso8859-2")).split() == ["Łódź"] + ["éā"] * 20_000
    assert read("a.xml", source.encode("utf-16")).split()[0] == "Łódź"


@pytest.mark.parametrize("body", ["&unknown;", "<include href='a.xml'/>"])
def test_text_that_lies_elsewhere_is_refused(read, body):
    for doctype in ("", '<!DOCTYPE TEI SYSTEM "tei.dtd">'):
        with pytest.raises(WhosehandError, match=r"never expanded|not well-formed"):
            read("a.xml", doctype + tei(f"<p>a {body}</p>"))


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<title>No</title><section>One</section><p>two</html><p>three", "One two three"),
        ("<b>One<p>two</b>, three <table>first<tr><td>last</table>", "One two, three first last"),
        ('One<a class="sdfootnoteanc">1</a><div id="sdfootnote1">No</div>', "One"),
        ('One<span class=MsoFootnoteReference>[1]</span><div title="footer">3</div>', "One"),
        ("caf&eacute &#150; &notin; &#x1F60A;", "café – ∉ 😊"),
        ("<style>.a, #b {display: none} .c{display:block} @media print {p {display:none}}</style>"
         "<p class=a>No<p id=b>No<p class='a c'>One<p>two", "One two"),
        ("One<dialog>No</dialog><video>No</video><i style='visibility:hidden'>No</i>", "One"),
        ('<?xml version="1.0"?><html><head><title/><script src="a"/></head><p>One<br/>two', "One two"),
        ('Hi <span style="font-family:Wingdings">J</span>', "Hi ☺"),
        ('<section class="pg-boilerplate">No</section>won<span class="pagenum">[2]</span>der', "wonder"),
        ('<span style="display:block">Hi</span><img alt="😊"><img alt="A photo">', "Hi 😊"),
        ('<body style="display:none">One', "One"),
    ],
)  # fmt: skip
def test_html(read, page, text):
    assert read("a.html", page).split() == text.split()


def test_a_pages_charset(read):
    for label, encoding, text in [
        ("latin1", "cp1252", "“é”"),
        ("koi8-r", "koi8-r", "Да"),
        ("latin1", "utf-8", "é"),
    ]:
        assert read("a.html", f"<meta charset={label}><p>{text}".encode(encoding)) == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\n00:00:01,000 --> 00:00:03,000\nHello.", "subtitles"),
        ("WEBVTT\n\n00:01.000 --> 00:03.000\nHello.", "subtitles"),
        ("[Script Info]\nTitle: x", "subtitles"),
        ("% draft\n\\documentclass{article}", "LaTeX"),
        ("<doc>\n<line>Hello</line></doc>", "XML but not TEI"),
        ("\\section{One}\nHello", "LaTeX"),
        ("[00:12.00]One\n[00:15.00]Two\n[00:19.00]Three\n", "timed lyrics"),
        ("Sam, [26.12.2024 14:54]\nHello", "Export it as JSON"),
        ("# text = a a\n" + "1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n" * 2, "treebank"),
        ("BEGIN:VCARD\nFN:Ann", "address card"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old Office file"),
        ('<!DOCTYPE html><div class="message default clearfix">Hi</div>', "Export it as JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_markup_under_a_wrong_name_is_refused_by_name(read, content, message):
    with pytest.raises(WhosehandError, match=message):
        read("a.txt", content)


def test_markup_under_a_wrong_name_is_read(read, word):
    for content in (
        "<!-- saved -->\n<p>Hello.</p>",
        tei("Hello."),
        r"{\rtf1 Hello.}",
        word(run("Hello.")),
    ):
        assert read("a.txt", content) == read("a.doc", content) == "Hello."
    for prose in (
        "<3 you all",
        "<sigh> Well. </sigh>",
        "From: Leeds\nTo: York\n\nHello.",
        "{a} b",
        "From Ann\nP.S.: hello.",
        "From 10:00 to 11:00\nPlace: the hall\n",
        "10:30,11:00 and noon\nare fine.",
        "text, author\tand I",
    ):
        assert read("a.txt", prose) == prose


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.fixture
def word(zipped):
    def pack(paragraph, styles=""):
        space = 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"'
        link = '<Relationship Id="a" Type="x/officeDocument" Target="/word/document2.xml"/>'
        body = f"<w:document {space}><w:body><w:p>{paragraph}</w:p></w:body></w:document>"
        return zipped(
            {
                "_rels/.rels": f"<Relationships>{link}</Relationships>",
                "word/document2.xml": body,
                "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
            }
        )

    return pack


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


SECRET = '<w:rStyle w:val="B"/>'


@pytest.mark.parametrize(
    ("paragraph", "text"),
    [
        (run("a") + run("No", SECRET) + run("b", SECRET + '<w:vanish w:val="0"/>'), "ab"),
        (f'<w:pPr><w:pStyle w:val="A"/></w:pPr>{run("No")}</w:p><w:p>{run("a")}', "a"),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('run')}</w:p><w:p>{run('on')}", "runon"),
        (run("a") + run("No", '<w:rStyle w:val="PlaceholderText"/>'), "a"),
        (field("begin") + run("No") + field("separate") + run("a") + field("end") + run("b"), "ab"),
        (f'<w:pPr><w:pStyle w:val="TOC1"/></w:pPr>{run("No")}</w:p><w:p>{run("a")}', "a"),
        (run("a") + run("J", '<w:rFonts w:ascii="Wingdings"/>'), "a☺"),
        (run("a") + '<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>' + run("b"), "a b"),
        (
            f"<w:AlternateContent><w:Choice>{run('a')}</w:Choice><w:Fallback>{run('a')}</w:Fallback></w:AlternateContent>",
            "a",
        ),
    ],
    ids=range(9),
)
def test_word(read, word, paragraph, text):
    styles = (
        '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    assert read("a.docx", word(paragraph, styles)) == text


def test_markup_has_a_limit(read, word, monkeypatch):
    monkeypatch.setattr(limits, "MARKUP_BYTES", 1000)
    for name, content in (("a.docx", word(run("a " * 1000))), ("a.xml", tei("a " * 1000))):
        with pytest.raises(WhosehandError, match="of markup"):
            read(name, content)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\ansicpg1251 \'c4\'e0\par caf\u233?", "Да\n\ncafé"),
        (r"Hi \u-10179?\u-8694?", "Hi 😊"),
        (r"a{\v No}b \deleted No\deleted0 c{\footnote No}{\header No}", "ab c"),
        (r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{a link}}} b', "a link b"),
        (r"{\listtext 1.\tab}a\cell b\cell\row", "a\n\nb"),
        (r"a{\pict\bin3 }{\}b\~c\-d", "ab cd"),
        ("a\\\nb \xe9", "a\nb é"),
        (r"{\fonttbl{\f0\fnil Arial;}{\f1\fcharset204 Arial;}}\f0\'e9\f1\'e9\plain\'e9", "éйé"),
        (
            r"{\fonttbl{\f0 Arial;}{\f1\fcharset2 Wingdings;}}J {\f1 J}J\f1 L\par\plain L",
            "J ☺J☹\n\nL",
        ),
        (
            r"{\fonttbl{\f1\fnil\fcharset2{\*\panose 05}Wingdings{\*\falt x};}}{\f1\u-4022\'4a\'e0}",
            "☺→",
        ),
        (r"{\fonttbl{\f1\fcharset2 Symbol;}{\f2 Segoe UI Symbol;}}{\f1 a}{\f2 a}{\v\f1 a}", "αa"),
    ],
)
def test_rich_text(read, source, text):
    assert read("a.rtf", (r"{\rtf1\ansi " + source + "}").encode("latin-1")) == text


def test_open_document(read, zipped):
    document = (
        '<office:document xmlns:office="o" xmlns:text="t" xmlns:style="s">'
        '<style:style style:name="T1"><style:text-properties text:display="none"/></style:style>'
        "<office:body><office:text><text:tracked-changes><text:p>No</text:p></text:tracked-changes>"
        "<text:h>Head</text:h><text:p>a<text:s/>b<text:note><text:p>No</text:p></text:note>"
        '<text:span text:style-name="T1">No</text:span><text:line-break/>c<text:span>d</text:span>'
        "<office:annotation><text:p>No</text:p></office:annotation></text:p>"
        "</office:text></office:body></office:document>"
    )
    packed = zipped({"content.xml": document})
    assert read("a.odt", packed) == read("a.fodt", document) == "Head\n\na b\ncd"


def test_an_e_book(documents, zipped):
    pages = {
        "b 2.xhtml": '<p>Two<a epub:type="noteref" href="#n">1</a>.</p><aside epub:type="footnote">No</aside>',
        "a.xhtml": '<div class="pg-boilerplate">No</div><p><a href="b#x">No</a></p><p>One.</p><p class="x">No</p>',
        "rights.xhtml": "<p>No</p>",
        "last.xhtml": '<section epub:type="colophon">No</section><div class="transnote">No</div>',
        "n.xhtml": "<h1>No</h1>",
    }
    items = "".join(
        f'<item id="{name[0]}" href="text/{name.replace(" ", "%20")}"/>' for name in pages
    )
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/p.opf"/></container>',
        "OPS/p.opf": "<package><manifest>"
        + items.replace('id="n"', 'id="n" properties="nav"')
        + '<item id="s" href="s.css" media-type="text/css"/></manifest><spine>'
        + "".join(f'<itemref idref="{key}"/>' for key in "rnabl")
        + '</spine><guide><reference type="copyright-page" href="text/rights.xhtml"/></guide></package>',
        "OPS/s.css": ".x { display: none }",
    } | {f"OPS/text/{name}": page for name, page in pages.items()}
    (book,) = documents("a.epub", zipped(files))
    assert book.text == "One.\n\nTwo."
    assert " ".join(each.text for each in book.left_out).count("No") == 8
    lock = '<encryption><CipherReference URI="OPS/text/a.xhtml"/></encryption>'
    with pytest.raises(WhosehandError, match="locked by DRM"):
        documents("a.epub", zipped(files | {"META-INF/encryption.xml": lock}))


def test_markdowns_footnotes_are_left_out(read):
    assert read("a.md", "One[^1] two.\n\n[^1]: No.\n") == "One two."


def test_a_long_chain_of_styles_takes_linear_time(read):
    styles = "".join(f'<style name="s{n}" parent-style-name="s{n + 1}"/>' for n in range(20_000))
    document = (
        f'<office:document xmlns:office="o">{styles}<style name="a" parent-style-name="a"/>'
        '<style name="s20000"><text-properties display="none"/></style>'
        '<body><text><p style-name="a">One</p><p style-name="s0">No</p></text></body></office:document>'
    )
    start = time.process_time()
    assert read("a.fodt", document) == "One"
    assert time.process_time() - start < 5


RIGHTS = "<p>© 2020 Slipway Books</p><p>All rights reserved.</p><p>ISBN 978-0-00-000000-2</p>"
STORY = "<h1>Two</h1><p>She hid the dinghy beneath a tarpaulin.</p>"


@pytest.mark.parametrize(
    ("name", "page", "is_kept"),
    [
        ("02-under-cover", STORY, True),
        ("poetic_licence", STORY * 200, True),
        ("ch2-contents", STORY, True),
        ("ch2", STORY * 20 + "<p>It said © and all rights reserved.</p>", True),
        ("book_cover", "<h1>The Harbour</h1><p>A Novel</p>", False),
        ("copyright", "<p>Copyright 2020 by the author.</p>", False),
        ("part0001", RIGHTS, False),
        ("x", "<p>Copyright © 2020. Alle Rechte vorbehalten.</p>", False),
    ],
    ids=range(8),
)
def test_a_page_is_judged_by_its_words_and_not_its_name_alone(read, zipped, name, page, is_kept):
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="p.opf"/></container>',
        "p.opf": f'<package><manifest><item id="a" href="a.xhtml"/><item id="b" href="{name}.xhtml"/>'
        '</manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>',
        "a.xhtml": "<p>One.</p>",
        f"{name}.xhtml": page,
    }
    text = read("a.epub", zipped(files))
    assert text.count("dinghy") == page.count("dinghy") and (text != "One.") == is_kept
