"""What kind of file this is: by its first bytes where they tell, and else by its name."""

import io
import re
import zipfile
from contextlib import suppress

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import head_text
from whosehand.readers.files import File
from whosehand.readers.formats.whatsapp import chat_style

HEAD_BYTES = 1 << 14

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

_PROLOGUE = r"(?:\s*+(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE(?! html)[^>\[]*(?:\[.*?\]\s*)?>))*+\s*+"
_HTML_START = "!doctype html|html|head|body|meta|title|style|div|p|h[1-6]|table|article|section"
_BY_START = {
    kind: re.compile(pattern, re.DOTALL | re.IGNORECASE)
    for kind, pattern in {
        "rtf": r"\s*{\\rtf",
        "tei": rf"{_PROLOGUE}<(\w+:)?(TEI|teiCorpus)\b",
        "odt": rf"{_PROLOGUE}<office:document\b",
        "Telegram's export as HTML": r"\s*<!doctype html.*<div class=\"message default clearfix",
        "html": rf"{_PROLOGUE}<({_HTML_START})(\s[^<>]*)?>",
        "xml": r"\s*(<\?xml\s|<!DOCTYPE\s|<(\w+)[^<>]*>\s*<\w+[^<>]*>.*</\w+>)",
        "mailbox": r"\s*From \S[^\n]*\n([!-9;-~]+:[^\n]*\n([ \t][^\n]*\n)*)*?(From|Received):",
        "a file of subtitles": r"\s*(WEBVTT\b|\[Script Info\]|(\d+\s+)?[\d:]+[,.]\d+( +--> |,\d+:\d))",
        "LaTeX": r"(\s*%[^\n]*\n)*+\s*\\documentclass\b",
        "a calendar or an address card": r"\s*BEGIN:V(CALENDAR|CARD)\b",
        "PostScript": "%!PS",
        "json": r'\s*(\[\s*)?{\s*"[^"\n]*"\s*:',
    }.items()
}
_HEADERS = re.compile(r"\s*(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){2,}")
_SENT = re.compile(
    r"(?mi)^(From:.*@|Received: (from|by)|Message-ID: *<|Return-Path:|MIME-Version:)"
)
_TABLE = re.compile(
    r'(?i)\A\s*(?=.*\bauthor\b)(?=.*\btext\b)(?:"?[\w ]{0,30}"?(?:[\t;,|]|\n)){2,}?(?<=\n)'
)
_READ = {*_BY_SUFFIX.values(), "tei"}


def kind_of(file: File, *, by_content: bool = True) -> str:
    """The name of a reader, or "plain". A file that none can read rightly is refused.

    Without `by_content`, plain text is taken for nothing else but a whole web page or Rich Text.
    """
    with file.open() as stream:
        head = stream.read(HEAD_BYTES)
    named = _BY_SUFFIX.get(file.suffix)
    kind = _binary_kind(file, head, named) or _text_kind(head_text(head), named, by_content)
    if kind is None and file.suffix in _NOT_READ | _SUBTITLES:
        kind = "a file of subtitles" if file.suffix in _SUBTITLES else f"a {file.suffix} file"
    if kind and kind not in _READ | {"chat", "plain"}:
        remedy = (
            "Export it as JSON" if "Telegram" in kind else "Save its words as plain text or .docx"
        )
        raise WhosehandError(
            f"{file.path} is {kind}, which is not read as a text. {remedy}, or move it away."
        )
    return kind or named or "plain"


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


def _text_kind(head: str, named: str | None, by_content: bool) -> str | None:
    if not by_content:
        is_page = re.match(r"(?i)\s*<(!doctype html|html)\b", head)
        return (
            None if named else "html" if is_page else "rtf" if head.startswith("{\\rtf") else None
        )
    if named in ("mail", "json lines", "json"):
        return "mailbox" if named == "mail" and _BY_START["mailbox"].match(head) else None
    for kind, start in _BY_START.items():
        if start.match(head):  # Markdown may start with HTML, and HTML with anything
            return None if named in ("markdown", "html") and kind in ("html", "xml") else kind
    if (headers := _HEADERS.match(head)) and _SENT.search(headers[0]) and named != "separated":
        return "a web archive" if "Snapshot-Content-Location:" in headers[0] else "mail"
    if named in (None, "markdown") and chat_style(head.split("\n")):
        return "chat"
    return "separated" if named is None and _TABLE.match(head) else None
