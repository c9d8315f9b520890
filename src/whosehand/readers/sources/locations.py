"""The path or address of a source, as it may be shown."""

import os
import re
from pathlib import Path

from whosehand.readers.decoding import well_formed

# A line break, a very long name, or a sentence: one that ends as such, or has no extension.
_TEXT = re.compile(
    r"[\n\0]|[^/\\]{150}|[^./\\][.!?…。！？][\"'”’]?\s*$|( [^ /\\]+){4}$(?<!\.\w{3})(?<!\.\w{4})"
)


def is_address(source: str | Path) -> bool:
    return bool(re.match(r"https?://[^\n]*\Z", str(source), re.IGNORECASE))


def describe(source: str | Path) -> str:
    """A source as it may be shown: an address loses its user, password and query, and a text
    that was passed in place of a path is cut to its first few letters."""
    text = well_formed(str(source))
    if is_text(source):
        return " ".join(text[: min(16, len(text) // 3)].partition("://")[0].split()) + "…"
    if re.match(r"\w{2,}:/", text):  # any scheme; and Path() drops one of the slashes
        return re.split(r"[?#]", re.sub(r"(?s)(:/+).*@", r"\1", text, count=1))[0]
    return text


def is_text(source: str | Path) -> bool:
    name = str(source)
    is_one_word_address = is_address(name) and " " not in name
    return not is_one_word_address and bool(_TEXT.search(name)) and not os.path.lexists(name)
