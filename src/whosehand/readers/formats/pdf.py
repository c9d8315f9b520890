"""The words of a PDF, without what the page layout added to them."""

import logging
import re
from collections import Counter
from contextlib import closing

import pypdfium2

from whosehand.errors import WhosehandError, first_few
from whosehand.readers import limits

log = logging.getLogger(__name__)

_BREAK = "\ufffe"  # how PDFium writes a hyphen that ends a line
_BROKEN_WORD = re.compile(rf"\b(\w+){_BREAK}(\w+)")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ufffd]")
_PAGE_NUMBER = re.compile(r"\W*(page )?0( ?(of|/) ?0)?\W*", re.IGNORECASE)
# What a browser adds when it prints: the date, time and title; the address and the page.
_BROWSER_MARGIN = re.compile(r"0[/.-]0[/.-]0, 0:0\b.*|\w+://\S+ 0/0")
_MARGIN_LINES = 2


def pdf_text(data: bytes, path: str) -> str:
    pages, pictures = _pages(data, path)
    if not any(pages) or len(pictures) > len(pages) / 2:
        raise WhosehandError(
            f"{path} has little or no text: it may be a scan. Run OCR on it, and check the result."
        )
    if pictures:
        log.warning(
            "%s has only pictures on page %s. Run OCR if they show text.", path, first_few(pictures)
        )
    text = "\n".join(line for page in _without_margins(pages) for line in page)
    text, unmapped = _UNMAPPED.subn("", _mend_words(text))
    if unmapped > len(text) / 100:
        raise WhosehandError(f"{path} has fonts that do not name their letters. Run OCR on it.")
    return text


def _pages(data: bytes, path: str) -> tuple[list[list[str]], list[str]]:
    """Each page's lines, and the numbers of the pages that have content but no text."""
    pages, pictures, size = [], [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            limits.check(path, "pages", len(document), limits.PDF_PAGES)
            for number, page in enumerate(document, 1):
                with closing(page):
                    text = page.get_textpage().get_text_range().replace("\x02", _BREAK)
                    size += len(text)
                    limits.check(path, "characters", size, limits.TEXT_BYTES)
                    pages.append([line.strip() for line in text.splitlines() if line.strip()])
                    if not pages[-1] and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                        pictures.append(str(number))
    except pypdfium2.PdfiumError:
        raise WhosehandError(
            f"{path} is damaged, protected by a password, or no PDF. Save it again."
        ) from None
    return pages, pictures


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
    """Tell the typesetter's "author-ship" from the author's "well-known" by the other words."""
    text = re.sub("\xad\n", "", text)
    text = re.sub(r"(?<=\S--)\n|(?<=\S[–—])\n|(?<=\S-)\n(?=-)", "", text)  # a dash without spaces
    text = re.sub(rf"(?<=\w)(?:[-\u2010]\n|{_BREAK}\n?)(?=\w)", _BREAK, text)
    rest = _BROKEN_WORD.sub(" ", text).lower()
    words = set(re.findall(r"\w+", rest))
    compounds = set(re.findall(r"\b(?=(\w+-\w+))", rest))

    def is_compound(match: re.Match[str]) -> bool | None:
        left, right = match[1].lower(), match[2].lower()
        if f"{left}-{right}" in compounds or (match[2].istitle() or match[2].isdigit()):
            return True
        if left + right in words:
            return False
        return True if left in words and right in words and min(len(left), len(right)) > 3 else None

    # Most word processors never break a word, and then every hyphen is the author's.
    votes = Counter(map(is_compound, _BROKEN_WORD.finditer(text)))
    usually = votes[True] >= votes[False]

    def mend(match: re.Match[str]) -> str:
        verdict = is_compound(match)
        return match[1] + ("-" if (usually if verdict is None else verdict) else "") + match[2]

    return _BROKEN_WORD.sub(mend, text).replace(_BREAK, "-")
