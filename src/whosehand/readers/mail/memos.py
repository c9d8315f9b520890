"""A writer's own header, as on a memo, a statement or printed mail, as against a quoted one."""

import re
from itertools import islice

from whosehand.readers.mail.attributions import announces
from whosehand.readers.mail.header_blocks import Header, Thread

_MOST_LINES = 15  # of a letterhead
_MOST_WORDS = 40

_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Co|St|Dr|Mr))(?<!\b(?:Ltd|Inc|Esq))[.?!。？！…]$")
_REMARK = re.compile(
    r"(?i)(?:fyi|thanks|ok|okay|yes|no|agreed|approved|done|noted|sounds good|will do)\W*$"
    r"|see (?:below|attached)|.*[:：]$|.*\b(?:(?-i:I) \w|me\b|you\b|please\b)"
)
_GREETING = re.compile(r"(?i)(?:dear|hi|hello|to whom|liebe|sehr geehrte|ch[eè]re?)\b.{0,40}$")
_NAMES_ITS_KIND = re.compile(r"(?i)\W*(?:\w+ ){0,2}(?:memo|memorandum|statement|notice)\b[^.?!]*$")


def heads_own_text(
    lines: list[str], start: int, at: int, header: Header, thread: Thread | None
) -> bool:
    """Of the header at line `at`, whose rules and banners begin at `start`."""
    before = list(islice(filter(None, islice(lines, start)), _MOST_LINES + 1))
    if thread is None and not before:
        return True
    if any(map(announces, lines[start:at])):
        return False
    words = sum(len(line.split()) for line in before)
    is_titled = bool(before and _NAMES_ITS_KIND.match(before[0])) and words <= _MOST_WORDS
    if header.is_mailed:
        is_titled = is_titled and not _REMARK.match(before[0])
        return (is_titled and header.by_writer) if thread else (is_titled or _is_heading(before))
    if header.by_writer or is_titled:
        return True
    if thread and thread.is_answer:
        return len(before) == 1 and bool(_GREETING.match(before[0]))
    # A typed header heads the writer's own memo, unless much of a letter comes before it.
    body = " ".join(lines[header.last_known : header.last_known + 200])
    return _is_heading(before) or words <= min(_MOST_WORDS, len(body.split()) - 1)


def _is_heading(lines: list[str]) -> bool:
    """Whether these are a letterhead or a title, and at most a greeting after them."""
    if lines and _GREETING.match(lines[-1]):
        lines = lines[:-1]
    return len(lines) < _MOST_LINES and all(map(_is_title, lines))


def _is_title(line: str) -> bool:
    words = line.split()
    if len(line) > 150 or _GREETING.match(line):
        return False
    capitals = [word[0].isupper() for word in words[1:] if len(word) > 3]
    is_title_case = len(words) > 3 and len(capitals) > 1 and all(capitals) and line[-1] != "."
    return not _REMARK.match(line) and (is_title_case or not _SENTENCE_END.search(line))
