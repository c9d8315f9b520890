"""What kind of file this is: by its first bytes where they tell, and else by its name."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.chats.logs import AS_TABLE
from whosehand.readers.chats.styles import chat_style
from whosehand.readers.decoding import head_text
from whosehand.readers.documents.markup import RUN_OCR
from whosehand.readers.mail.header_blocks import POSTMARK
from whosehand.readers.sources.files import File
from whosehand.readers.sources.submissions import is_receipt
from whosehand.readers.tables.cells import SEPARATORS, TITLE_LINES, column_positions
from whosehand.readers.tables.rows import Columns

HEAD_BYTES = 1 << 14
WHATSAPP_NAME = r"_chat\.txt|.*whatsapp.*\.txt"

_LONG_HEAD_BYTES = 1 << 20  # past a page's styles, or a large group's first notices

_BY_SUFFIX = {
    f".{suffix}": kind
    for kind, suffixes in {
        "markdown": "md markdown",
        "html": "html htm xhtml",
        "xml": "xml tei",
        "docx": "docx docm dotx",
        "odt": "odt ott fodt",
        "epub": "epub",
        "rtf": "rtf",
        "pdf": "pdf",
        "mail": "eml",
        "mailbox": "mbox mbx",
        "outlook": "msg",
        "separated": "csv tsv tab",
        "workbook": "xlsx xlsm",
        "json": "json",
        "json lines": "jsonl ndjson",
    }.items()
    for suffix in suffixes.split()
}
# Some of these decode as text, but their markup would be taken for an author's style.
_NOT_READ = frozenset(
    """.doc .xls .ods .pages .pst .ost .emlx .mht .mhtml .svg .tex .ics .vcf .tar .tgz .7z .rar
    .zst""".split()  # noqa: SIM905
)
_SUBTITLES = frozenset({".srt", ".vtt", ".ass", ".ssa", ".sbv", ".sub", ".ttml"})
_PACKAGES = {"word/": "docx", "xl/": "workbook", "META-INF/container": "epub", "content.xml": "odt"}

# JPEG, PNG, GIF, TIFF, WebP, HEIC and AVIF, and BMP.
_PICTURE = re.compile(
    rb"(?s)\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP"
    rb"|....ftyp(?:hei[cx]|mif1|avif)|BM....\0\0\0\0"
)
# The texts of PAN's attribution problems are fan fiction, which may look like anything.
_PAN_TEXT = re.compile(r"(?:candidate\d{5}[/\\]|unknown[/\\]un)known\d{5}\.txt$")

_PROLOGUE = r"(?:\s*+(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE(?! html)[^>\[]*(?:\[.*?\]\s*)?>))*+\s*+"
_HTML_START = (
    "!doctype html|html|head|body|meta|link|title|style|script|div|p|h[1-6]|table|article|section"
    "|main|header|center|ul|ol|pre|blockquote|span|font|b|i|em|strong|a|br"
    "|nav|aside|footer|form|figure|img|hr|dl"
)
_BY_START = {
    kind: re.compile(pattern, re.DOTALL | re.IGNORECASE)
    for kind, pattern in {
        "rtf": r"\s*{\\rtf",
        "tei": rf"{_PROLOGUE}<(\w+:)?(TEI|teiCorpus)\b",
        "odt": rf"{_PROLOGUE}<office:document\b",
        "sms": rf"{_PROLOGUE}<smses\b",
        "html": rf"{_PROLOGUE}<({_HTML_START})(\s[^<>]*)?>",
        "xml": r"\s*(<\?xml\s|<!DOCTYPE\s|<\w+[^<>]*>\s*<\w+[^<>]*>.*</\w+>)",
        "mailbox": rf"\s*From{POSTMARK}",
        "a file of subtitles": r"\s*(WEBVTT\b|\[Script Info\]|{\d+}{\d+}"
        r"|(\d+\s+)?\d+:[\d:]+([,.]\d+)?( *--> *|(?<=\.\d{3}),)\d+:\d[^\n]*\n)",
        "a file of timed lyrics": r"\s*(\[\w+:[^\]\n]*\]\n)*+(\[\d\d:\d\d\.\d+\][^\n]*\n){3}",
        "text copied from Telegram": r"\s*[^\n]{1,60}, \[[\d./-]{6,10},? \d\d?:\d\d[ APM]*\]\n",
        "Discord's export as text": r"\s*={20,}\nGuild: [^\n]*\nChannel: ",
        "LINE's export": r"\s*\[LINE\] ?[^\n]*\n[^\n]*\d:\d\d",
        "a treebank (CoNLL)": r"(#[^\n]*\n)*+(\d[\d.-]*(\t[^\t\n]+){9}\n){2}",
        "LaTeX": r"(\s*%[^\n]*\n)*+\s*\\(documentclass\b|(begin|chapter|section)\*?{)",
        "a calendar or an address card": r"\s*BEGIN:V(CALENDAR|CARD)\n",
        "PostScript": "%!PS",
        "json": r'\s*(\[\s*)?{\s*"[^"\n]*"\s*:|\s*Grailbird\.data\.tweets'
        r"|\s*window\.YTD\.((deleted_|note_|community_)?tweets?|direct_messages?(_group)?)\.",
        "a part of an X archive that has no posts": r"\s*window\.YTD\.",
    }.items()
}
_EXPORTED_PAGES = {
    "Telegram's export as HTML": re.compile(r'<div class="message default clearfix'),
    "Facebook's or Instagram's export as HTML": re.compile(r'class="[^"]*\b(_a6-g|uiBoxWhite)\b'),
    "Discord's export as HTML": re.compile(r'class="?chatlog__message'),
}
# By their headings. Reddit's two kinds are named for their column of texts.
_EXPORTED_TABLES = {
    "discord": re.compile(
        r"(?im)^(?=.*\bID\b)(?=.*Timestamp)(?=.*Contents)(?=.*Attachments).{,60}$"
    ),
    "reddit body": re.compile(
        r"(?im)^(?=.*permalink)(?=.*(gildings|thread.id))(?=.*\bbody\b).{,200}$"
    ),
    "reddit message": re.compile(
        r"(?im)^(?=.*channel.url)(?=.*subreddit)(?=.*\bmessage\b).{,200}$"
    ),
}
_HEADERS = re.compile(r"\s*(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){2,}")
_SENT = re.compile(
    r"(?mi)^(Received: (from|by)|Message-ID: *<|Return-Path:|MIME-Version:|Content-Type:)"
)
_WHOLE = {
    "html": re.compile(r"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b"),
    "rtf": _BY_START["rtf"],
}
_READ = {*_BY_SUFFIX.values(), "tei", "chat", "sms", "receipt", *_EXPORTED_TABLES}


def kind_of(file: File, columns: Columns | None = None, *, by_content: bool = True) -> str:
    """The name of a reader, "plain" or "verbatim". A file that none can read rightly is refused.

    Without `by_content`, plain text is taken for nothing else but a whole web page or Rich Text.
    """
    if _PAN_TEXT.search(file.path):
        return "verbatim"
    with file.open() as stream:
        head = stream.read(HEAD_BYTES)
    if _PICTURE.match(head):
        raise WhosehandError(
            f"{file.path} is a picture. {RUN_OCR} If it shows no text, move it away."
        )
    named, text = _BY_SUFFIX.get(file.suffix), head_text(head)
    if by_content:
        kind = _binary_kind(file, head, named) or _text_kind(
            file, text, named, columns or Columns()
        )
    else:
        kind = named or next((k for k, start in _WHOLE.items() if start.match(text)), None)
    if kind is None and file.suffix in _NOT_READ | _SUBTITLES:
        kind = "a file of subtitles" if file.suffix in _SUBTITLES else f"a {file.suffix} file"
    if kind and kind not in _READ:
        raise WhosehandError(
            f"{file.path} is {kind}, which is not read as a text. {_remedy(kind)}, or move it away."
        )
    return kind or named or "plain"


def _remedy(kind: str) -> str:
    if "X archive" in kind:
        return "Give the whole archive or its tweets.js"
    if "LINE" in kind:
        return AS_TABLE
    return (
        "Export it as JSON"
        if "Telegram" in kind or "export" in kind
        else "Save its words as plain text"
    )


def _long_head(file: File) -> str:
    with file.open() as stream:
        return head_text(stream.read(_LONG_HEAD_BYTES))


def _binary_kind(file: File, head: bytes, named: str | None) -> str | None:
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"\xd0\xcf\x11\xe0"):  # also any Office file that has a password
        return (
            named if named in ("outlook", "docx", "workbook") else "an old Office file (.doc, .xls)"
        )
    if not head.startswith(b"PK\x03\x04") or file.suffix == ".ods":
        return None
    with suppress(zipfile.BadZipFile, ValueError, RuntimeError):
        names = zipfile.ZipFile(io.BytesIO(file.read(limits.DOCUMENT_BYTES))).namelist()
        for start, kind in _PACKAGES.items():
            if any(name.startswith(start) for name in names):
                return kind
    return None


def _text_kind(file: File, head: str, named: str | None, columns: Columns) -> str | None:
    if named == "json lines" and head.lstrip().startswith("["):
        return "json"
    if named in ("mail", "json lines", "json"):
        return "mailbox" if named == "mail" and _BY_START["mailbox"].match(head) else None
    if is_receipt(file, head):
        return "receipt"
    if file.name.startswith("[LINE]") and file.suffix == ".txt":
        return "LINE's export"
    if named == "html" or _WHOLE["html"].match(head):
        page = _long_head(file)
        if kind := next((k for k, sign in _EXPORTED_PAGES.items() if sign.search(page)), None):
            return kind
    if named in ("separated", None) and not columns.text:
        for kind, header in _EXPORTED_TABLES.items():
            if header.search(head, 0, 1000):
                return kind
    for kind, start in (_BY_START | _WHOLE if named == "xml" else _BY_START).items():
        if start.match(head):  # Markdown may start with HTML, and HTML with anything
            return None if named in ("markdown", "html") and kind in ("html", "xml") else kind
    if named not in (None, "markdown", "outlook"):
        return None
    if (headers := _HEADERS.match(head)) and file.suffix not in _NOT_READ:
        # A few headers at the top of a .txt were typed or pasted, and it stays plain text.
        has_sender = file.suffix != ".txt" and re.search("(?mi)^From:.*@", headers[0])
        if has_sender or _SENT.search(headers[0]):
            return "mail"
    lines = head.split("\n")
    return (
        "chat"
        if chat_style(_lines(file, lines))
        else "separated"
        if _is_table(lines, columns)
        else None
    )


def _lines(file: File, first: list[str]) -> Iterator[str]:
    """The file's first lines, and more only if they are asked for."""
    yield from first[:-1]
    is_whole = sum(map(len, first)) + len(first) < HEAD_BYTES // 8  # in any encoding
    yield from (first if is_whole else _long_head(file).split("\n"))[len(first) - 1 :]


def _is_table(lines: list[str], columns: Columns) -> bool:
    """Whether a first line names the texts' column and their authors', as Excel's .txt does."""
    filled = list(islice(filter(str.strip, lines), TITLE_LINES))
    for line, following in pairwise(filled):
        if len(line) < 500 and (columns.text or "text").lower() in line.lower():
            for separator in (each for each in SEPARATORS if each in line and each in following):
                found = column_positions(line.replace('"', "").split(separator), columns.headings)
                if "text" in found and (columns.text or "author" in found):
                    return True
    return False
