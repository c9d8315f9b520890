"""Finds quoted mail in plain text by its form, so in any language."""

import re
from collections.abc import Iterator

from whosehand.features.words import count_words

REASON = "quoted mail"

_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_DATE = re.compile(r"\d:\d\d|\d[./-]\d\d?[./-]\d|\b(?:19|20)\d\d(?!\d)")
_QUOTED_LINES = re.compile(r"(?:^[ \t]*(?:[|A-Z]{1,3})?>.*\n?)+", re.MULTILINE)
# A face, a comparison, or a line that a mailbox has escaped.
_OWN_LINE = re.compile(r"\s*(?:[A-Z]+>|>(?:From |[_.:;=<(-]| ?\d)).*\n?")
_WROTE = re.compile(
    r"(?:[^\s,]+ ){1,4}"
    r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał\S*) ?:"
)
_HEADERS = re.compile(
    r"^(?P<rule>[ \t]*(?:-{2,}[^\n-]{3,60}-{2,}|_{20,})\s*\n)?"
    r"(?P<first>(?=[^\n:：]{1,25}[:：]).+\n)"
    r"(?:[^\n:：]{1,25}[:：].*(?:\n[ \t]+\S.*)*(?:\n|\Z)){2,11}",
    re.MULTILINE,
)
_LONGEST_LINE = 200
_LONGEST_SENDER = 8  # words; more, and it is somebody's turn in a dialogue


def quotations(text: str) -> Iterator[tuple[int, int, str]]:
    """`>` lines and pasted messages, each with what brings it in. Spans may overlap."""
    if ">" in text:
        for block in _QUOTED_LINES.finditer(text):
            start = _introduction(text, block.start())
            if start < block.start() or not _OWN_LINE.fullmatch(block[0]):
                yield start, block.end(), REASON
    if "@" in text or "-----" in text:
        yield from _pasted(text)


def _introduction(text: str, quotation: int) -> int:
    """Where the one or two lines start that say who is quoted; else where the quotation does."""
    offset = max(quotation - 3 * _LONGEST_LINE, 0)
    before = text[offset:quotation].rstrip()
    earlier, _, last = before.rpartition("\n")
    if not last.endswith((":", "：")) or len(last) > _LONGEST_LINE:
        return quotation
    previous = earlier.rpartition("\n")[2]
    wrapped = _is_stamp(previous) and not previous.rstrip().endswith((".", "!", "?"))
    if wrapped and len(previous) < _LONGEST_LINE and not _DATE.search(last):
        return offset + len(earlier) - len(previous)
    named = _is_stamp(last) or _WROTE.fullmatch(last.strip())
    return offset + len(before) - len(last) if named else quotation


def _is_stamp(line: str) -> bool:
    return bool(_ADDRESS.search(line) or _DATE.search(line))


def _pasted(text: str) -> Iterator[tuple[int, int, str]]:
    """From a block of headers to the end.

    A text that opens with headers is a saved message: its sender's words follow them, and any
    later headers that name that sender.
    """
    blocks = [
        block
        for block in _HEADERS.finditer(text)
        if ((block["rule"] and "-" in block["rule"]) or _ADDRESS.search(block["first"]))
        and _DATE.search(block[0])
        and count_words(block["first"]) <= _LONGEST_SENDER
    ]
    sender = blocks[0]["first"] if blocks and not text[: blocks[0].start("first")].strip() else None
    for block, stop in zip(blocks, [*(b.start() for b in blocks[1:]), len(text)], strict=False):
        own = block["first"] == sender
        yield block.start(), block.end() if own else stop, "mail headers" if own else REASON
