"""Removes what a printer, a word processor, a keyboard or a line width adds to a text."""

import re
import unicodedata

from whosehand.features.digests import text_digest

_ASCII = bytes(range(128))
_TYPED_AS = {
    **dict.fromkeys('‘’‚‛‹›ʼ´`′"“”„‟«»″「」『』', "'"),
    **dict.fromkeys("\u1fbd\u1fbf\u0384", "'"),  # Greek marks of elision
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("–—―", "--"),
    **dict.fromkeys("\u00ad\u200b\u200d\u200e\u200f\u2060\ufeff", ""),
    "ſ": "s",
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

# Shapes of other characters: ligatures, the radicals that a PDF gives for Chinese characters,
# presentation forms, and wide and narrow forms. People type the Arabic blessings at FDFA and FDFB.
_SHAPES = "ĲĳǄ-ǌ\u2f00-\u2fdf\ufb00-\ufdf9\ufe10-\ufe19\ufe30-\ufefc\uff01-\uffee"
_DIRECTIONS = "\u061c\u202a-\u202e\u2066-\u2069"
_SHAPED = re.compile(f"[{_SHAPES}{_DIRECTIONS}]+")
_NOT_WRITTEN = re.compile(f"[ {_DIRECTIONS}]")  # a vowel sign by itself decomposes with a space

_CJK = "\u3005\u3041-\u30ff\u3400-\u9fff"
_MARKS_BESIDE_CJK = re.compile(rf"(?<=[{_CJK}])\W+|(?<!\W)\W++(?=[{_CJK}])")
_WIDE = str.maketrans(",?!:;()~", "，？！：；（）～")
_FULL_STOP = re.compile(r"(?<!\.)\.(?!\.)")
_HIRAGANA = re.compile("[\u3041-\u309f]")


def fold(text: str) -> str:
    """The text with one kind of quote and of dash, single spaces and no trace of line breaks."""
    # A search of the few characters beyond ASCII is far quicker than one of the whole text.
    if _SHAPED.search(beyond_ascii := _beyond_ascii(text)):
        beyond_ascii = text = _unshaped(text)
    # Looking for one character is many times as quick as a search for a pattern.
    if "¬" in text or "\u00ad" in text:
        text = _BROKEN_WORD.sub("", text)
    if "\u0313" in text or "ῤ" in text:
        text = _ELISION.sub(lambda mark: "ρ'" if mark[0] == "ῤ" else "'", text)
    for typeset in '"`' if text.isascii() else _TYPED_AS:
        text = text.replace(typeset, _TYPED_AS[typeset])
    # Lines also break at hyphens and dashes, where the writer put no space.
    text = _single_spaced(text).replace("- ", "-").replace(" --", "--")
    if _UNSPACED_SCRIPT.search(beyond_ascii) and _UNSPACED_SCRIPT.search(text):
        text = _WRAP_IN_UNSPACED_SCRIPT.sub("", _widened(text))
    return _DASH.sub("—", _QUOTES.sub("'", text))


def _beyond_ascii(text: str) -> str:
    if text.isascii():
        return ""
    encoded = text.encode(errors="surrogatepass")
    return encoded.translate(None, _ASCII).decode(errors="surrogatepass")


def _single_spaced(text: str) -> str:
    """Splitting is slow, and much text needs none. Of white space, only a space is printable."""
    line = text.replace("\n", " ")
    return line.strip() if "  " not in line and line.isprintable() else " ".join(text.split())


def _unshaped(text: str) -> str:
    plain = _SHAPED.sub(
        lambda shapes: _NOT_WRITTEN.sub("", unicodedata.normalize("NFKC", shapes[0])), text
    )
    return unicodedata.normalize("NFC", plain)


def _widened(text: str) -> str:
    """A mark is wide beside Chinese or Japanese, and narrow elsewhere, however it was typed."""
    commas = text.count(",")
    is_japanese = commas and len(_HIRAGANA.findall(text)) > commas
    wide = _WIDE | {ord(","): ord("、")} if is_japanese else _WIDE
    return _MARKS_BESIDE_CJK.sub(lambda marks: _FULL_STOP.sub("。", marks[0]).translate(wide), text)


def wording_digest(text: str) -> str:
    """A hash that every layout of the same words shares."""
    return text_digest(fold(text))[:32]
