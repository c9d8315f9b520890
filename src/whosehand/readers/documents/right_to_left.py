"""A PDF page's Hebrew or Arabic in reading order, which only the places of its letters tell."""

import re
import unicodedata
from bisect import bisect
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from whosehand.errors import WhosehandError

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]")

# Letters that end a word and never start one.
_FINAL = "ךםןףץةى"
_ALEF_LAM = re.compile("[آأإا]ل")
_SPACE, _COLUMN = 0.19, 3.0  # gaps, as shares of a line's height
_MIRRORED = str.maketrans("()[]{}«»<>", ")(][}{»«><")


class _Glyph(NamedTuple):
    left: float
    right: float
    baseline: float
    height: float
    text: str


def ordered_lines(page: Any, path: str) -> list[str]:
    """The lines of PDFium's text page, from the top."""
    rows: list[list[_Glyph]] = []
    for glyph in sorted(_glyphs(page), key=lambda glyph: -glyph.baseline):
        if not rows or rows[-1][0].baseline - glyph.baseline > glyph.height / 2:
            rows.append([])
        rows[-1].append(glyph)
    rows = [_with_marks(row) for row in rows]
    parted = sum(max(_gaps(row), default=0) > _COLUMN for row in rows)
    lines = [_reading_order(row) for row in rows]
    text = " ".join(lines)
    starts, ends = (
        len(re.findall(rf"\b[{_FINAL}]\B", text)),
        len(re.findall(rf"\B[{_FINAL}]\b", text)),
    )
    words = text.split()
    is_scattered = len(words) > 5 and median(map(len, words)) < 2
    if parted > max(2, len(rows) / 4) or starts > ends / 4 or is_scattered:
        raise WhosehandError(
            f"{path} has right-to-left text that comes out reversed, scattered or in columns, and "
            "cannot be put in order. Use the original file, or run OCR on it."
        )
    # Some programs name a bracket by its shape, which is the mirror of its meaning.
    closing, opening = (len(re.findall(rf"(?<!\S){each}\w", text)) for each in (r"[)\]]", r"[(\[]"))
    return [line.translate(_MIRRORED) for line in lines] if closing > opening else lines


def _glyphs(page: Any) -> list[_Glyph]:
    from pypdfium2 import raw

    glyphs: list[_Glyph] = []
    for index in range(page.count_chars()):
        text = chr(raw.FPDFText_GetUnicode(page, index))
        left, bottom, right, top = page.get_charbox(index, loose=True)
        if text.isspace() and (right == left or raw.FPDFText_IsGenerated(page, index)):
            continue
        if glyphs and (left, right, bottom) == glyphs[-1][:3]:  # the letters of one ligature
            text = glyphs.pop().text + text
        glyphs.append(_Glyph(left, right, bottom, max(top - bottom, 1), text))
    return _ligatures_in_order(glyphs)


def _ligatures_in_order(glyphs: list[_Glyph]) -> list[_Glyph]:
    """PDFium may reverse their letters. Alef never joins a lam that follows it, which tells."""
    if not any(_ALEF_LAM.fullmatch(glyph.text) for glyph in glyphs):
        return glyphs
    return [
        glyph._replace(text=glyph.text[::-1])
        if all(map(RIGHT_TO_LEFT.match, glyph.text))
        else glyph
        for glyph in glyphs
    ]


def _gaps(row: list[_Glyph]) -> list[float]:
    height = max(glyph.height for glyph in row)
    return [(second.left - first.right) / height for first, second in pairwise(row)]


def _with_marks(row: list[_Glyph]) -> list[_Glyph]:
    """From the left, with each vowel mark joined to the letter that it is on or follows."""
    letters = [glyph for glyph in row if not unicodedata.combining(glyph.text[0])] or row[:1]
    letters.sort(key=lambda glyph: glyph.left + glyph.right)
    rights = [letter.right for letter in letters]
    for mark in (glyph for glyph in row if unicodedata.combining(glyph.text[0])):
        at = min(bisect(rights, (mark.left + mark.right) / 2), len(letters) - 1)
        left, right, baseline, height, text = letters[at]
        letters[at] = _Glyph(
            min(left, mark.left), max(right, mark.right), baseline, height, text + mark.text
        )
    return letters


def _reading_order(row: list[_Glyph]) -> str:
    """From the right, with numbers and Latin words from their left."""
    units = []
    for glyph, gap in zip(row, [*_gaps(row), 0], strict=True):
        units += [_plain(glyph.text), " "] if gap > _SPACE else [_plain(glyph.text)]
    kinds = "".join(map(_direction, units))
    if "R" not in kinds:
        return "".join(units)
    # Reverse the stretches that run from the left, and then the whole.
    for run in re.finditer(r"L([ LN.]*[LN])?|N(\.?N)*", kinds):
        units[run.start() : run.end()] = units[run.start() : run.end()][::-1]
    line = " ".join("".join(reversed(units)).split())
    # In a paragraph that was left to run from the left, the last marks stand on the right.
    return re.sub(r"^([.,:;!?]{1,2})(\w.*)", r"\2\1", line)


def _plain(text: str) -> str:
    """A letter, where a font has named one of its shapes."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # an emoji's halves
    return unicodedata.normalize("NFKC", text) if "\ufb1d" <= text[0] <= "\ufefc" else text


def _direction(unit: str) -> str:
    kind = unicodedata.bidirectional(unit[0])
    return {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "WS": " "}.get(kind, ".")
