"""Removes what a word processor or a line width adds to a text."""

import re

from whosehand.features.digests import text_digest

_TYPED_AS = {
    **dict.fromkeys('‘’‚‛‹›ʼ´`′"“”„‟«»″「」『』', "'"),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("–—―", "--"),
    **dict.fromkeys("\u00ad\u200b\u2060", ""),
    "…": "...",
}
_QUOTES = re.compile("'(?: ?')+")
_DASH = re.compile("--+")
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_UNSPACED_SCRIPT = re.compile(f"[{_UNSPACED}]")
_WRAP_IN_UNSPACED_SCRIPT = re.compile(f" (?:(?<=[{_UNSPACED}] )|(?=[{_UNSPACED}]))")


def fold(text: str) -> str:
    """The text with one kind of quote and of dash, single spaces and no trace of line breaks."""
    for typeset, typed in _TYPED_AS.items():
        text = text.replace(typeset, typed)
    # Lines also break at hyphens and dashes, where the writer put no space.
    text = " ".join(text.split()).replace("- ", "-").replace(" --", "--")
    if not text.isascii() and _UNSPACED_SCRIPT.search(text):
        text = _WRAP_IN_UNSPACED_SCRIPT.sub("", text)
    return _DASH.sub("—", _QUOTES.sub("'", text))


def wording_digest(text: str) -> str:
    """A hash that every layout of the same words shares."""
    return text_digest(fold(text))[:32]
