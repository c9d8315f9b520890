"""One file to one document, by the format that its extension names."""

import re

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import canonical, decode
from whosehand.readers.files import File, digest
from whosehand.readers.records import Document

_MARKUP = {".html", ".htm", ".xhtml", ".xml", ".tei", ".md", ".markdown"}
_CONTAINERS = {".docx", ".pdf", ".eml"}
# These decode as text, but their markup or their columns would be taken for an author's style.
_NOT_PROSE = {".rtf", ".csv", ".tsv", ".json", ".jsonl", ".mbox", ".mht", ".mhtml", ".svg", ".tex"}
_NOT_READ = {".doc", ".odt", ".pages", ".epub", ".msg", ".xlsx", ".tar", ".7z", ".rar"}
# What typesetting adds to words: ligatures, soft hyphens, and marks that allow or forbid a break.
_TYPESETTING = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | {"\xad": "", "\u200b": "", "\u2060": "", "\u2010": "-", "\u2011": "-", "\xa0": " "}
)
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)\b", re.IGNORECASE)


def read_document(file: File) -> Document:
    """A file's words. Plain text is kept as it is; other formats lose their markup."""
    if file.suffix in _NOT_PROSE | _NOT_READ:
        raise _unsupported(file.path, f"a {file.suffix} file")
    data = file.read(limits.DOCUMENT_BYTES if file.suffix in _CONTAINERS else limits.TEXT_BYTES)
    text = extract(data, file.suffix, file.path) if data else ""
    return Document(require_text(text, file.path), file.path, digest(data))


def extract(data: bytes, suffix: str, path: str) -> str:
    """The canonical text of `data`, in the format of files that end in `suffix`."""
    if suffix in _CONTAINERS:
        text = _container_text(data, suffix, path)
    else:
        text = decode(data, path)
        if text.startswith("{\\rtf"):
            raise _unsupported(path, "Rich Text")
        if suffix not in _MARKUP and not _WEB_PAGE.match(text):
            return text
        text = _markup_text(text, suffix, path)
    limits.check(path, "characters", len(text), limits.TEXT_BYTES)
    return without_typesetting(text, path)


def without_typesetting(text: str, path: str) -> str:
    return canonical(text.translate(_TYPESETTING), path)


def require_text(text: str, path: str) -> str:
    if not text or text.isspace():
        raise WhosehandError(f"{path} is empty: it has no text. Add its text, or remove it.")
    return text


def _container_text(data: bytes, suffix: str, path: str) -> str:
    if suffix == ".pdf":
        from whosehand.readers.formats.pdf import pdf_text

        return pdf_text(data, path)
    if suffix == ".eml":
        from whosehand.readers.formats.mail import mail_text

        return mail_text(data, path)
    from whosehand.readers.formats.markup import docx_text

    return docx_text(data, path)


def _markup_text(text: str, suffix: str, path: str) -> str:
    from whosehand.readers.formats import markup

    if suffix in (".md", ".markdown"):
        return markup.markdown_text(text, path)
    if suffix in (".xml", ".tei"):
        return markup.tei_text(text, path)
    return markup.html_text(text, path)


def _unsupported(path: str, kind: str) -> WhosehandError:
    return WhosehandError(
        f"{path} is {kind}, which is not read as a text. Save it as plain text, Markdown, .docx, "
        "PDF, HTML, TEI or .eml, or move it away."
    )
