"""A writer's own header, as on a memo, a statement or printed mail, as against a quoted one."""

import re
from itertools import islice

from whosehand.readers.attributions import announces
from whosehand.readers.header_blocks import Header, Thread

_MOST_LINES = 15  # of a letterhead
_MOST_WORDS = 40

_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Co|St|Dr|Mr))(?<!\b(?:Ltd|Inc|Esq))[.?!。？！…]$")
_REMARK = re.compile(
    r"(?i)(?:fyi|thanks|thank you|ok|okay|yes|no|agreed|approved|done|noted)\W*$"
    r"|(?:please )?see (?:below|attached)|.*[:：]$"
)
_GREETING = re.compile(r"(?i)(?:dear|hi|hello|to whom|liebe|sehr geehrte|ch[eè]re?)\b.{0,40}$")


def heads_own_text(
    lines: list[str], start: int, at: int, header: Header, thread: Thread | None
) -> bool:
    """Of the header at line `at`, whose rules and banners begin at `start`."""
    before = list(islice(filter(None, islice(lines, start)), _MOST_LINES + 1))
    if thread is None and not before:
        return True
    if any(map(announces, lines[start:at])):
        return False
    if header.is_mailed:
        return thread is None and _is_heading(before)
    if header.by_writer:
        return True
    if thread and thread.is_answer and not before:
        return False
    # Typed by hand, it is a memo's unless it stands in a letter that has got under way.
    words = sum(len(line.split()) for line in before)
    is_most = words <= _MOST_WORDS and words < len(
        " ".join(lines[header.last_known : header.last_known + 200]).split()
    )
    return _is_heading(before) or (is_most and not (thread and thread.is_answer))


def _is_title_case(line: str) -> bool:
    words = [word for word in line.split() if len(word) > 3]
    return len(words) > 1 and all(word[0].isupper() for word in words[1:]) and len(line.split()) > 3


def _is_heading(lines: list[str]) -> bool:
    """Whether these are a letterhead or a title, and at most a greeting after them."""
    if lines and _GREETING.match(lines[-1]):
        lines = lines[:-1]
    return len(lines) < _MOST_LINES and not any(
        len(line) > 150
        or (_SENTENCE_END.search(line) and not _is_title_case(line))
        or _REMARK.match(line)
        or _GREETING.match(line)
        for line in lines
    )
