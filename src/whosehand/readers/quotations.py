"""Quoted and forwarded mail in a text, told by its form in any language."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate, groupby

from whosehand.readers.header_blocks import (
    ADDRESS,
    DATE,
    TIME,
    Thread,
    header_block,
    is_banner,
    is_rule,
)

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_QUOTED = re.compile(r"[|A-Z]{0,3}>")  # some programs put a bar or initials first
# Without a ">", it takes an address, a rule or a second label to bring in quoted mail.
_MAY_QUOTE = re.compile(r"[>@]|--|__|\n[^\n:：]{1,30}+[:：][^\n]*+\n\s*+[^\n:：]{1,30}+[:：]")
_WROTE = re.compile(
    r"(?!(?:I|We|You|He|She|They) )(?:[A-Z][^\s,]* ){1,4}"
    r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał\S*)\s?:"
)
# A face or a comparison: >_<  >:(  >50%  > 5 kg
_NO_QUOTATION = re.compile(r">+(?:[=:;.]?[_.:;-]*[<()]|[=:]| ?[$£€]?\d+(?![\d.)/:]|$))")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DAY = re.compile(rf"^On .*(?:\d {_MONTH}|{_MONTH} \d)")
_FORWARD = re.compile(
    "forward|weitergeleit|transféré|réexpédi|inoltrat|reenviad|encaminhad|doorgestuurd|vidarebef"
    "|videresend|przekaz|пересыл|переадрес|转发|轉寄|転送",
    re.IGNORECASE,
)
_PLAIN_BANNER = re.compile(r"(-{2,} ?(Original|Forwarded) Message ?-{2,}|Begin forwarded message:)")
_END_OF_FORWARD = re.compile(r"-{2,} ?End (of )?(forwarded|original) message", re.IGNORECASE)
_LONGEST_ATTRIBUTION = 250


def quoted_spans(
    text: str, thread: Thread | None = None, own: Collection[int] = ()
) -> list[tuple[int, int, str]]:
    """The (start, stop, reason) of each quotation, with the line or header that brings it in.

    `thread` is what a message's own headers say, and is None for plain text. The lines whose
    numbers are in `own` start with a ">" that is known to be the writer's.
    """
    if not _MAY_QUOTE.search("\n" + text):
        return []
    raw = text.split("\n")
    lines = [line.strip() for line in _DIRECTION_MARKS.sub("", text).split("\n")]
    quoted = [bool(_QUOTED.match(line)) and at not in own for at, line in enumerate(lines)]
    others = [False] * len(lines)
    for start, stop in [*_prefixed(lines, quoted, thread), *_unprefixed(lines, quoted, thread)]:
        others[start:stop] = [True] * (stop - start)
    offsets = [0, *accumulate(len(line) + 1 for line in raw)]
    reason = "quoted mail" if thread else "quotations"
    return [(offsets[a], min(offsets[b], len(text)), reason) for a, b in _runs(others)]


def _runs(flags: list[bool]) -> Iterator[tuple[int, int]]:
    at = 0
    for flag, run in groupby(flags):
        start, at = at, at + len(list(run))
        if flag:
            yield start, at


def _prefixed(lines: list[str], quoted: list[bool], thread: Thread | None) -> list[tuple[int, int]]:
    """Runs of lines that start with ">". A lone ">word" counts only beside a clear quotation."""
    sure: list[tuple[int, int]] = []
    doubtful = []
    for start, stop in _runs(quoted):
        first = _attribution(lines, quoted, start, thread)
        if first == start and all(map(_NO_QUOTATION.match, lines[start:stop])):
            continue
        if sure and _is_overflow(lines, sure[-1][1], start):
            first = sure[-1][1]
        if stop - first > 1 or re.match(r">+(\s|$)", lines[start]):
            sure.append((first, stop))
        elif re.match(">(?!From )", lines[start]):  # as a mailbox writes "From "
            doubtful.append((start, stop))
    return sure and sure + doubtful


def _is_overflow(lines: list[str], at: int, following: int) -> bool:
    """Whether a mail program pushed the last word or two of a quoted line onto a line alone."""
    if (
        following != at + 1
        or not lines[at][:1].islower()
        or lines[at - 1].endswith((".", "?", "!"))
    ):
        return False
    return len(lines[at - 1]) > 60 and len(lines[at].split()) <= 3


def _attribution(lines: list[str], quoted: list[bool], start: int, thread: Thread | None) -> int:
    """The first line of an "On 3 May 2020, Ann wrote:" above `start`; else `start`."""
    stop = _above(lines, start)
    if not stop or quoted[stop - 1] or not (last := lines[stop - 1]).endswith((":", "：", ">")):
        return start
    if len(last) > _LONGEST_ATTRIBUTION:
        return start
    first, found = stop - 1, _clues(last)
    # It may have been wrapped. A line above belongs to it if it adds what is missing.
    for at in (stop - 2, stop - 3):
        if at < 0 or quoted[at] or not 30 < len(lines[at]) < 100 or lines[at][-1] in ".?!。":
            break
        if "date" not in found and (more := _clues(lines[at]) - found):
            first, found = at, found | more
    if last.endswith(">"):
        return first if {"address", "date"} <= found else start
    is_brief = len(last.split()) <= 6
    names_reader = is_brief and thread and any(map(last.lower().startswith, thread.readers))
    return first if found or names_reader or _WROTE.fullmatch(last) or (is_brief and _FORWARD.search(last)) else start


def _clues(line: str) -> set[str]:
    has_date = DATE.search(line) or TIME.search(line) or _DAY.search(line)
    return {clue for clue, seen in (("address", ADDRESS.search(line)), ("date", has_date)) if seen}


def _unprefixed(
    lines: list[str], quoted: list[bool], thread: Thread | None
) -> Iterator[tuple[int, int]]:
    """Mail that follows a header block, a banner or a full attribution, with no mark of its own."""
    at = 0
    while at < len(lines):
        line, stop = lines[at], None
        if len(line) > _LONGEST_ATTRIBUTION or quoted[at] or not line:
            pass
        elif _opens_mail(lines, at):
            stop = at + 1
        elif ":" in line or "：" in line:
            stop = header_block(
                lines, at, lines[above - 1] if (above := _above(lines, at)) else "", thread
            )
        if stop is None:
            at += 1
            continue
        start = _introduction(lines, at)
        body = next((n for n in range(stop, len(lines)) if lines[n]), len(lines) - 1)
        if not _opens_mail(lines, at) and thread is None and not any(lines[:start]):
            at = stop  # a saved message's own headers
        elif quoted[body]:
            at = body
        else:
            ends = (n + 1 for n in range(stop, len(lines)) if _END_OF_FORWARD.match(lines[n]))
            at = next(ends, len(lines))
        yield start, max(at, stop)


def _opens_mail(lines: list[str], at: int) -> bool:
    line = lines[at]
    if is_banner(line) or line.startswith("Begin"):
        is_stamped = bool(DATE.search(line) and TIME.search(line))
        known = _PLAIN_BANNER.fullmatch(line.title()) or _PLAIN_BANNER.fullmatch(line)
        return bool(known or (is_banner(line) and (is_stamped or ADDRESS.search(line))))
    if "<" not in line or not TIME.search(line):
        return False
    whole = line if line.endswith((":", "：")) else " ".join(lines[at : at + 2])
    return bool(DATE.search(whole) and re.search(r"< ?[^<>@]+@[^<>]+>[^.<>]{0,30}[:：]$", whole))


def _introduction(lines: list[str], start: int) -> int:
    """Back over the rules, banners and "Begin forwarded message:" that stand above `start`."""
    while above := _above(lines, start):
        line = lines[above - 1]
        says_so = line.endswith((":", "：")) and len(line.split()) <= 6 and _FORWARD.search(line)
        if not (is_rule(line) or is_banner(line) or says_so):
            break
        start = above - 1
    return start


def _above(lines: list[str], at: int) -> int:
    """Just past the last line above `at` that is not blank."""
    while at and not lines[at - 1]:
        at -= 1
    return at
