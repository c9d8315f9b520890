"""Removes what a printer, a word processor or a line width adds to a text."""

import re

from whosehand.features.digests import text_digest

_TYPED_AS = {
    **dict.fromkeys('‘’‚‛‹›ʼ´`′"“”„‟«»″「」『』', "'"),
    **dict.fromkeys("\u1fbd\u1fbf\u0384", "'"),  # Greek marks of elision
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("–—―", "--"),
    **dict.fromkeys("\u00ad\u200b\u200d\u200e\u200f\u2060\ufeff", ""),
    **dict(zip("ſﬀﬁﬂﬃﬄﬅﬆ", ["s", "ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True)),
    "…": "...",
}
_BROKEN_WORD = re.compile(r"[¬\u00ad](?<=\w.)\s*(?=\w)")
# A breathing on a word's last consonant marks elision. Unicode composes it with rho.
_ELISION = re.compile(r"(?:\u0313(?<=[βγδζθκλμνξπρσςτφχψΒΓΔΖΘΚΛΜΝΞΠΡΣΤΦΧΨ].)|ῤ)(?!\w)")
_QUOTES = re.compile("'(?: ?')+")
_DASH = re.compile("--+")
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_UNSPACED_SCRIPT = re.compile(f"[{_UNSPACED}]")
_WRAP_IN_UNSPACED_SCRIPT = re.compile(f" (?:(?<=[{_UNSPACED}] )|(?=[{_UNSPACED}]))")


def fold(text: str) -> str:
    """The text with one kind of quote and of dash, single spaces and no trace of line breaks."""
    # Looking for one character is many times as quick as a search for a pattern.
    if "¬" in text or "\u00ad" in text:
        text = _BROKEN_WORD.sub("", text)
    if "\u0313" in text or "ῤ" in text:
        text = _ELISION.sub(lambda mark: "ρ'" if mark[0] == "ῤ" else "'", text)
    for typeset in '"`' if text.isascii() else _TYPED_AS:
        text = text.replace(typeset, _TYPED_AS[typeset])
    # Lines also break at hyphens and dashes, where the writer put no space.
    text = " ".join(text.split()).replace("- ", "-").replace(" --", "--")
    if not text.isascii() and _UNSPACED_SCRIPT.search(text):
        text = _WRAP_IN_UNSPACED_SCRIPT.sub("", text)
    return _DASH.sub("—", _QUOTES.sub("'", text))


def wording_digest(text: str) -> str:
    """A hash that every layout of the same words shares."""
    return text_digest(fold(text))[:32]
