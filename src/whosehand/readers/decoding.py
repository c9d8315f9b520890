"""Bytes to canonical text."""

import io
import json
import re
import unicodedata
from contextlib import suppress

from whosehand.errors import WhosehandError

_SURROGATE = re.compile("[\ud800-\udfff]")
# WHATWG decodes these with a wider table than Python does, and refuses the "replacement" ones.
_WIDER = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext", "replacement": "none"}
_OLD_CHARSET = re.compile(r"utf-7|(cp|ibm)\d+", re.IGNORECASE)  # known to mail but not to the web
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def decode(data: bytes, path: str, charset: str | None = None) -> str:
    """The canonical text of a file in any encoding in use today, or in the one that it names."""
    try:
        return canonical(data.decode(encoding_of(data, path, charset)), path)
    except UnicodeError:
        raise mixed_encodings(path) from None


def encoding_of(data: bytes, path: str, charset: str | None = None) -> str:
    if charset and (declared := _declared(data, charset)):
        return declared
    import chardet

    # Mac, DOS and mainframe code pages would win short Windows-1252 texts by accident.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(
        data,
        encoding_era=eras,
        max_bytes=len(data) or 1,
        prefer_superset=True,
        no_match_encoding=None,
    )
    if found["encoding"] is None:
        cause = "holds NUL bytes" if b"\0" in data else "holds binary data"
        raise WhosehandError(f"{path} {cause}, so it is not text. Save it as UTF-8, or remove it.")
    if found["encoding"][:3].lower() != "utf" and _is_mostly_utf8(data):
        raise mixed_encodings(path)
    return found["encoding"]


def head_text(head: bytes) -> str:
    """A file's first bytes, legible enough to tell its format by."""
    text = head.decode(json.detect_encoding(head), "replace")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def mixed_encodings(path: str) -> WhosehandError:
    return WhosehandError(f"{path} is cut short, or mixes encodings. Save it again as UTF-8.")


def canonical(text: str, path: str) -> str:
    """Without byte-order marks, with LF line ends, in NFC, and fit for any database."""
    if "\0" in text:
        raise WhosehandError(f"{path} holds NUL bytes. Save it again as UTF-8 text, or remove it.")
    text = text.replace("\ufeff", "")
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return well_formed(text)


def well_formed(text: str) -> str:
    """In NFC, with U+FFFD for the lone surrogates that JSON and file names can carry."""
    if text.isascii():
        return text
    try:
        text.encode()  # many times faster than searching
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return unicodedata.normalize("NFC", text)


def _declared(data: bytes, label: str) -> str | None:
    """The encoding that WHATWG gives a label, unless the file was since saved in another."""
    import webencodings

    found = webencodings.lookup(label)
    name = found.name if found else label
    if data.startswith(_UTF16_MARKS) or not (found or _OLD_CHARSET.fullmatch(label)):
        return None
    name = _WIDER.get(name) or (found.codec_info.name if found else label)
    for encoding in (name,) if data.isascii() else ("utf-8", name):
        with suppress(UnicodeError, LookupError):
            data.decode(encoding)
            return encoding
    return None


def _is_mostly_utf8(data: bytes) -> bool:
    """One stray byte makes UTF-8 pass for a code page, which would garble every other accent."""
    plain = len(data.decode("ascii", "ignore"))
    valid = len(data.decode("utf-8", "ignore").encode())
    return valid - plain > 0.6 * (len(data) - plain)
