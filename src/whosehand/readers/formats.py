"""The texts that one file holds. A format's libraries are loaded only when it is met."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.chats import reddit, whatsapp
from whosehand.readers.chats.logs import refuse_log
from whosehand.readers.chats.messages import read_messages
from whosehand.readers.chats.styles import chat_style
from whosehand.readers.decoding import decode
from whosehand.readers.documents.markup import (
    PARAGRAPH,
    RUN_OCR,
    Reading,
    declared_charset,
    without_typesetting,
)
from whosehand.readers.kinds import HEAD_BYTES, WHATSAPP_NAME, kind_of
from whosehand.readers.records import Document
from whosehand.readers.sources.files import File, digest
from whosehand.readers.sources.lines import blocks, file_encoding, lines
from whosehand.readers.sources.submissions import typed_answer
from whosehand.readers.tables import rows

MESSAGES = ("mail", "outlook")
_PASTED_INTO = ("docx", "odt", "rtf", "pdf", "html")  # as a chat often is
_WITH_PICTURES = ("docx", "odt", "epub", "rtf", "pdf")
# A zip lists its members' names uncompressed.
_HAS_PICTURE = re.compile(rb"media/|Pictures/|\\pict\b|<draw:image|(?<!thumbnail)\.(?:jpe?g|png)")


def read_file(
    file: File, kind: str, columns: rows.Columns, *, guess: bool = True
) -> Iterator[Document]:
    """A message may have no text left. Any other text has words.

    Without `guess`, nothing is taken for a chat but a file that is named as WhatsApp names them.
    """
    if kind == "chat" and not (guess or re.fullmatch(WHATSAPP_NAME, file.name, re.IGNORECASE)):
        kind = "plain"
    match kind:
        case "separated":
            yield from rows.separated_texts(file, columns)
        case "workbook":
            yield from rows.workbook_texts(file, columns)
        case "json lines":
            yield from rows.json_lines_texts(file, columns)
        case "json":
            from whosehand.readers.chats.json import read_json

            yield from read_json(file, columns)
        case "mailbox":
            from whosehand.readers.mail.mailbox import read_mailbox

            yield from read_mailbox(file)
        case "mail":
            from whosehand.readers.mail.mime import read_mail

            yield read_mail(_mail_bytes(file), file.path)
        case "outlook":
            from whosehand.readers.mail.outlook import read_outlook

            yield read_outlook(file.read(limits.DOCUMENT_BYTES), file.path)
        case "chat":
            yield from _chat(file)
        case "sms":
            from whosehand.readers.chats import sms

            yield from read_messages(sms.messages(file), file.path, "SMS Backup & Restore")
        case "reddit body" | "reddit message":
            yield from read_messages(reddit.messages(file, kind.split()[1]), file.path, "Reddit")
        case "discord":
            from whosehand.readers.chats.discord import table_messages

            yield from read_messages(table_messages(file), file.path, "Discord")
        case "receipt":
            data = file.read(limits.TEXT_BYTES)
            answer = typed_answer(file.name, decode(data, file.path)) or ""
            if (reading := _reading(answer.encode(), "html", file.path, "utf-8")).text:
                yield _document(reading, file.path, digest(data))
        case "tei" | "xml":
            yield from _editions(file)
        case _:
            data = file.read(limits.DOCUMENT_BYTES if kind in _WITH_PICTURES else limits.TEXT_BYTES)
            reading = _reading(data, kind, file.path, file.charset) if data else Reading("")
            if kind in _WITH_PICTURES and not reading.text and _HAS_PICTURE.search(data):
                raise WhosehandError(f"{file.path} has only pictures: it may be a scan. {RUN_OCR}")
            if guess and kind in _PASTED_INTO and (style := chat_style(io.StringIO(reading.text))):
                yield from whatsapp.read_chat(io.StringIO(reading.text), style, file.path)
                return
            if guess and kind != "verbatim":
                refuse_log(reading.text[:HEAD_BYTES], file.path)
            yield _document(reading, file.path, digest(data))


def read_document(file: File) -> Document:
    """The one text of a file. Plain text is taken as it is, whatever it looks like."""
    kind = kind_of(file, by_content=False)
    found = list(islice(read_file(file, kind, rows.Columns(), guess=kind in _WITH_PICTURES), 2))
    if len(found) > 1:
        raise WhosehandError(f"{file.path} holds several texts, and one is needed. Save it alone.")
    require_text(found[0].text if found else "", file.path)
    return found[0]


def require_text(text: str, path: str) -> str:
    if not text or text.isspace():
        raise WhosehandError(f"{path} is empty: it has no text. Add its text, or remove it.")
    return text


def _reading(data: bytes, kind: str, path: str, charset: str | None) -> Reading:
    match kind:
        case "html" | "markdown":
            from whosehand.readers.documents.html import read_html, read_markdown

            if kind == "markdown":
                return read_markdown(decode(data, path, charset), path)
            return read_html(decode(data, path, charset or declared_charset(data)), path)
        case "docx":
            from whosehand.readers.documents.docx import read_docx

            return read_docx(data, path, partial(_embedded, path))
        case "odt":
            from whosehand.readers.documents.odt import read_odt

            return read_odt(data, path)
        case "epub":
            from whosehand.readers.documents.epub import read_epub

            return read_epub(data, path)
        case "rtf":
            from whosehand.readers.documents.rtf import read_rtf

            return read_rtf(data, path)
        case "pdf":
            from whosehand.readers.documents.pdf import pdf_text

            return Reading(without_typesetting(pdf_text(data, path), path))
    return Reading(decode(data, path, charset))


def _document(reading: Reading, path: str, original: str, **details: str) -> Document:
    limits.check(path, "characters", len(reading.text), limits.TEXT_BYTES)
    author = details.pop("author", None)
    aliases = (author,) if author else ()
    text = require_text(reading.text, path)
    return Document(
        text, path, original, author, details, aliases, reading.left_out, reading.divisions
    )


def _embedded(path: str, data: bytes, name: str) -> str:
    """The text of a file that a Word file shows as a part of itself."""
    path = f"{path}/{name}"
    limits.check(path, "documents inside one another", path.count("/word/"), limits.ARCHIVE_DEPTH)
    file = File(path, (name,), len(data), partial(io.BytesIO, data))
    kind = "mail" if file.suffix == ".mht" else kind_of(file)  # which is a page in MIME
    return PARAGRAPH.join(each.text for each in read_file(file, kind, rows.Columns()))


def _mail_bytes(file: File) -> bytes:
    """Outlook's "Save as text" may write UTF-16, which is no longer MIME."""
    data = file.read(limits.DOCUMENT_BYTES)
    return decode(data, file.path).encode() if b"\0" in data[:4] else data


def _chat(file: File) -> Iterator[Document]:
    encoding = file_encoding(file)
    if (style := chat_style(lines(file, encoding))) is None:
        raise WhosehandError(
            f"{file.path} starts as a chat but goes on otherwise. Export it again."
        )
    return whatsapp.read_chat(lines(file, encoding), style, file.path)


def _editions(file: File) -> Iterator[Document]:
    from whosehand.readers.documents.tei import read_tei

    with file.open() as stream:
        encoding = file_encoding(file, declared_charset(stream.read(HEAD_BYTES)) or "utf-8")
    number = 0
    for number, (reading, details) in enumerate(read_tei(blocks(file, encoding), file.path), 1):
        if details is None:
            yield _document(reading, file.path, digest(file.read(limits.DOCUMENT_BYTES)))
        elif reading.text:
            yield _document(reading, f"{file.path}#{number}", "", **details)
    if not number:
        raise WhosehandError(f"{file.path} is XML but not TEI. Save its text as plain text.")
