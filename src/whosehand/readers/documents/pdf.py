"""The words of a PDF, without what the page layout added to them."""

import logging
import re
from collections import Counter
from contextlib import closing
from functools import partial
from threading import Lock
from typing import Any

import pypdfium2

from whosehand.errors import WhosehandError, first_few
from whosehand.readers import limits
from whosehand.readers.documents.hyphens import BREAK, mend_hyphens
from whosehand.readers.documents.markup import RUN_OCR
from whosehand.readers.documents.right_to_left import RIGHT_TO_LEFT, ordered_lines

log = logging.getLogger(__name__)

_TURN = Lock()  # PDFium may not be called from two threads at once, even on different documents
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ufffd]")
_PAGE_NUMBER = re.compile(r"\W*(page )?0( ?(of|/) ?0)?\W*", re.IGNORECASE)
# What a browser adds when it prints: the date, time and title; the address and the page.
_BROWSER_MARGIN = re.compile(r"0[/.-]0[/.-]0, 0:0\b.*|\w+://\S+ 0/0")
_MARGIN_LINES = 2
_FOOTER_CHARACTERS = 100
_COMBINING = "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
_ACCENTS = dict(zip("`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛", _COMBINING + "\u0327\u0328", strict=True))
_LETTER = r"[^\W\dˆˇ_]"
_LOOSE_ACCENT = re.compile(
    rf"(?P<before>{_LETTER})?(?P<mark>[{''.join(_ACCENTS)}])(?:(?P<space>\s{{1,2}})?(?P<after>{_LETTER}))?"
)


def pdf_text(data: bytes, path: str) -> str:
    pages, covered = _pages(data, path)
    pages = _without_margins(pages)
    # A scanner may print a line of its own on each page.
    pictures = [
        str(number)
        for number, (page, share) in enumerate(zip(pages, covered, strict=True), 1)
        if (share and not page) or (share > 0.5 and len("".join(page)) < _FOOTER_CHARACTERS)
    ]
    if not any(pages) or len(pictures) > len(pages) / 2:
        raise WhosehandError(f"{path} has little or no text: it may be a scan. {RUN_OCR}")
    if pictures:
        log.warning(
            "%s has only pictures on page %s. Run OCR if they show text.", path, first_few(pictures)
        )
    text = "\n".join(line for page in pages for line in page)
    text, unmapped = _UNMAPPED.subn("", _mend_words(text))
    if unmapped > len(text) / 100:
        raise WhosehandError(f"{path} has fonts that do not name their letters. Run OCR on it.")
    return text


def _pages(data: bytes, path: str) -> tuple[list[list[str]], list[float]]:
    """Each page's lines and, if it has few, the share of it that pictures cover."""
    pages, covered, size = [], [], 0
    try:
        with _TURN, closing(pypdfium2.PdfDocument(data)) as document:
            limits.check(path, "pages", len(document), limits.PDF_PAGES)
            for page in document:
                with closing(page):
                    text = _page_text(page.get_textpage(), path)
                    size += len(text)
                    limits.check(path, "characters", size, limits.TEXT_BYTES)
                    pages.append([line.strip() for line in text.splitlines() if line.strip()])
                    covered.append(_covered(page) if len(pages[-1]) <= 2 * _MARGIN_LINES else 0)
    except pypdfium2.PdfiumError:
        raise WhosehandError(
            f"{path} is damaged, protected by a password, or no PDF. Save it again."
        ) from None
    return pages, covered


def _covered(page: Any) -> float:
    boxes = (each.get_bounds() for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(area / max(page.get_width() * page.get_height(), 1))


def _page_text(page: Any, path: str) -> str:
    text: str = page.get_text_range().replace("\x02", BREAK)
    if len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text)) / 3:
        return "\n".join(ordered_lines(page, path))
    return _LOOSE_ACCENT.sub(partial(_accented, page), text)


def _accented(page: Any, accent: re.Match[str]) -> str:
    """TeX prints an accent over a letter. One that stands beside it was typed, as in it´s."""
    index = partial(pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex, page)
    if min(index(accent.start("mark")), index(accent.end() - 1)) < 0:
        return accent[0]
    left, _, right, _ = page.get_charbox(index(accent.start("mark")), loose=True)
    for name in ("after", "before"):
        if accent[name]:
            start, _, stop, _ = page.get_charbox(index(accent.start(name)), loose=True)
            if start < (left + right) / 2 < stop:
                letters = {"before": accent["before"] or "", "after": accent["after"] or ""}
                letters[name] = letters[name].replace("ı", "i") + _ACCENTS[accent["mark"]]
                space = accent["space"] if name == "before" else ""
                return letters["before"] + (space or "") + letters["after"]
    return accent[0]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers, and the heads and feet that most pages repeat."""

    def pattern(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    margins = Counter(
        shape
        for page in pages
        for shape in {pattern(line) for line in page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]}
    )

    def is_margin(line: str, number: int) -> bool:
        # Left and right pages may have different heads, each on half of the pages.
        repeated = margins[pattern(line)] >= max(2, 0.4 * len(pages))
        numbered = _PAGE_NUMBER.fullmatch(pattern(line)) and re.search(rf"\b{number}\b", line)
        return repeated or bool(numbered or _BROWSER_MARGIN.fullmatch(pattern(line)))

    return [
        [
            line
            for i, line in enumerate(page)
            if _MARGIN_LINES <= i < len(page) - _MARGIN_LINES or not is_margin(line, number)
        ]
        for number, page in enumerate(pages, 1)
    ]


def _mend_words(text: str) -> str:
    text = re.sub("(?m)\xad\n|^[•◦▪\uf0a7\uf0b7] ", "", text)  # and the bullets of lists
    text = re.sub(r"(?<=\S--)\n|(?<=\S[–—])\n|(?<=\S-)\n(?=-)", "", text)  # a dash without spaces
    text = re.sub(rf"(?<=\w)(?:[-\u2010]\n|{BREAK}\n?)(?=\w)", BREAK, text)
    return mend_hyphens(text, typeset=False)
