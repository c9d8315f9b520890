"""Finds what Project Gutenberg adds to a book, in the forms that it has had since 1991."""

import re
from collections.abc import Iterator

REASON = "Project Gutenberg's front and back matter"

_NAME = r"PROJE[CK]T\s+GUTENBERG"
_MARK = re.compile(
    rf"""(?P<start>
        \*\*\*\s*START\s+OF\s+(?:\w+\s+){{0,2}}{_NAME}(?:[^*]{{0,400}}\*{{3,}}|.*)
      | \*END[*\s]+THE\s+SMALL\s+PRINT!(?:[^\n]{{0,80}}\*END\*|.*)
      | ^\["Small\ Print"\ V.*
      | ^To\ contact\ {_NAME}\ of\ Australia.*
    ) | \*\*\*\s*END\s+OF\s+(?:\w+\s+){{0,2}}{_NAME}
      | ^[ \t*]*(?:THE\s+)?ENDE?\s+(?:OF|DIESES|DES)\s+(?:THE\s+|THIS\s+)?["']?{_NAME}
      | ^(?:End\ of\ this\ Etext\b|This\ site\ is\ full\ of\ FREE\ ebooks)
      | \*\*\*\s*START[:*\s]+(?:FULL\s+LICENSE|THE\s+SMALL\s+PRINT)
      | ^[ \t]*(?:START:\s+FULL\s+LICENSE|THE\s+FULL\s+{_NAME}\S*\s+LICENSE)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_PARAGRAPH = r"(?:.+\n){0,7}.+(?=\n[ \t]*\n)"
_CREDITS = re.compile(
    rf"""(?:\s*(?:
        (?:This\s+)?(?:e-?(?:text|book)\s+|file\s+)?(?:was\s+)?
        (?:Produced|Prepared|Transcribed|Scanned|Typed|Digitized)\s+(?:and\s+\w+\s+)?(?:by|from)\b
      | Note:\s+{_NAME} | (?=(?:.+\n){{0,2}}.*Distributed\s+Proofread) ){_PARAGRAPH})+""",
    re.IGNORECASE | re.VERBOSE,
)
_TRANSCRIBER = r"Transcriber['’]?s?['’]?\s+Note"
_INSERTIONS = re.compile(
    rf"""\[(?:Illustration|{_TRANSCRIBER})[^\[\]]{{0,3000}}\]
      | <<THIS\ ELECTRONIC\ VERSION[^<>]{{0,1000}}>>
      | ^[ \t]*\+-+\+\n(?=(?:.*\n)?.*{_TRANSCRIBER})(?:[ \t]*\|.*\n)+[ \t]*\+-+\+
      | ^[ \t]*{_TRANSCRIBER}s?\b[:.]?
        \s*{_PARAGRAPH}(?:\s*\n[ \t]*(?:Page|Pg|p\.)\ ?\d{_PARAGRAPH})*
      | ^[ \t]*(?:Table\ of\ )?Contents[.:]?[ \t]*$
        (?:\s*\n[ \t]*(?:
            (?:(?:Chapter|Book|Part|Volume|Letter)\s+\w+|(?:[IVXLC]+|\d+)(?:\.|\ \ )).{{0,70}}
          | (?:Preface|Introduction|Prologue|Epilogue|Conclusion|Appendix|Index|Page)\.?
          | \S.{{0,70}}[ .]\ \d{{1,4}}
        )$){{2,}}""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_LONGEST_HEADER = 30_000


def gutenberg_matter(text: str) -> Iterator[tuple[int, int, str]]:
    """Headers, licences, credits, contents and transcribers' notes. Spans may overlap."""
    if not any(word in text for word in ("GUTENBERG", "Gutenberg", "SMALL PRINT")):
        return
    if not (marks := list(_MARK.finditer(text))):
        return
    # The old licence stood before the book or after it.
    header = any(mark["start"] and _opens_a_book(mark) for mark in marks)
    outside: int | None = 0 if header else None
    for mark in marks:
        if not mark["start"]:
            outside = mark.start() if outside is None else outside
        elif text[mark.end() : mark.end() + 200].strip():
            credits = _CREDITS.match(text, mark.end())
            yield (mark.start() if outside is None else outside), (credits or mark).end(), REASON
            outside = None
    if outside is not None:
        yield outside, len(text), REASON
    yield from ((*insertion.span(), REASON) for insertion in _INSERTIONS.finditer(text))


def _opens_a_book(mark: re.Match[str]) -> bool:
    return mark.start() < _LONGEST_HEADER and bool(mark.string[mark.end() :][:200].strip())
