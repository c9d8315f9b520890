"""Bytes to canonical text."""

import re
import unicodedata

from whosehand.errors import WhosehandError

_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes, path: str) -> str:
    """The canonical text of a file in any encoding in use today."""
    try:
        return canonical(data.decode(encoding_of(data, path)), path)
    except UnicodeError:
        raise mixed_encodings(path) from None


def encoding_of(data: bytes, path: str) -> str:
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


def mixed_encodings(path: str) -> WhosehandError:
    return WhosehandError(f"{path} is cut short, or mixes encodings. Save it again as UTF-8.")


def canonical(text: str, path: str) -> str:
    """Without byte-order marks, with LF line ends, in NFC, and fit for any database."""
    if "\0" in text:
        raise WhosehandError(f"{path} holds NUL bytes. Save it again as UTF-8 text, or remove it.")
    return well_formed(text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n"))


def well_formed(text: str) -> str:
    """In NFC, with U+FFFD for the lone surrogates that JSON and file names can carry."""
    try:
        text.encode()  # many times faster than searching
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return unicodedata.normalize("NFC", text)


def _is_mostly_utf8(data: bytes) -> bool:
    """One stray byte makes UTF-8 pass for a code page, which would garble every other accent."""
    plain = len(data.decode("ascii", "ignore"))
    valid = len(data.decode("utf-8", "ignore").encode())
    return valid - plain > 0.6 * (len(data) - plain)
