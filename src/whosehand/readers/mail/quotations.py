"""Quoted and forwarded mail in a text, told by its form in any language."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import TypeVar

from whosehand.readers.mail.attributions import (
    LONGEST_LINE,
    above,
    attribution,
    introduction,
    is_run_together,
    opening,
)
from whosehand.readers.mail.gateways import warning_spans
from whosehand.readers.mail.header_blocks import Thread, header_block
from whosehand.readers.mail.memos import heads_own_text

T = TypeVar("T")

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_QUOTED = re.compile(
    r"[|A-ZÀ-ÞΑ-ΩЁ-Я]{0,3}[>＞](?!>> .*@.* >>>$)|\|(?!.*\|$)"
)  # after initials too; or a bar
_TWO_LABELS = re.compile(r"\n[^\n:：]{1,30}+[:：].*+\n\s*+[^\n:：]{1,30}+[:：]")
_BANNER_OR_QUOTATION = re.compile(r"\n[^\S\n]*+\W{0,2}(?:\w{0,3}+[>＞]|\||[_=–—-]{2}|Begin forw)")
# Unless an attribution says otherwise: a bar, a face such as >_<, a comparison such as >50%.
_NO_QUOTATION = re.compile(r"\|(?!>)|>+(?:[_.;-]*[<()]|[=:]| ?[$£€]?\d++(?![.)/:]|$)(?!.{40}))|>\d")
_END_OF_FORWARD = re.compile(r"-{2,} ?End (of )?(forwarded|original) message", re.IGNORECASE)


def quoted_spans(text: str, thread: Thread | None = None) -> list[tuple[int, int, str]]:
    """The (start, stop, reason) of each quotation, with the line or header that brings it in, and
    of each warning that a mail server added. They are in order, and apart.

    `thread` is what a message's own headers say, and is None for plain text.
    """
    spans = _quotations(text, thread)
    warnings = [
        warning
        for warning in warning_spans(text)
        if not any(start < warning[1] and warning[0] < stop for start, stop, _ in spans)
    ]
    return sorted(spans + warnings)


def _quotations(text: str, thread: Thread | None) -> list[tuple[int, int, str]]:
    lined = "\n" + text
    if not ("@" in text or _BANNER_OR_QUOTATION.search(lined) or _TWO_LABELS.search(lined)):
        return []
    lines = [line.strip() for line in _DIRECTION_MARKS.sub("", text).split("\n")]
    quoted = [bool(_QUOTED.match(line)) for line in lines]
    reasons = [""] * len(lines)
    for start, stop in _prefixed(lines, quoted, thread):
        reasons[start:stop] = ["quoted mail" if thread else "quotations"] * (stop - start)
    for start, stop, reason in _unprefixed(lines, quoted, thread):
        reasons[start:stop] = [reason] * (stop - start)
    offsets = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    return [(offsets[a], min(offsets[b], len(text)), reason) for a, b, reason in _runs(reasons)]


def _runs(values: list[T]) -> Iterator[tuple[int, int, T]]:
    """The runs of one true value."""
    at = 0
    for value, run in groupby(values):
        start, at = at, at + len(list(run))
        if value:
            yield start, at, value


def _prefixed(lines: list[str], quoted: list[bool], thread: Thread | None) -> list[tuple[int, int]]:
    """Runs of lines that start with ">". A lone ">word" counts only beside a clear quotation."""
    sure: list[tuple[int, int]] = []
    doubtful: list[tuple[int, int]] = []
    for start, stop, _ in _runs(quoted):
        first = attribution(lines, quoted, start, thread)
        if first == start and all(map(_NO_QUOTATION.match, lines[start:stop])):
            continue
        if sure and sure[-1][1] == start - 1 and _is_overflow(lines[start - 2], lines[start - 1]):
            first = start - 1
        line = lines[start]
        if stop - first > 1 or re.match(r">+(\s|$)", line):
            sure.append((first, stop))
        elif re.match(">(?!From )", line):  # which is how a mailbox writes "From "
            (sure if len(line) > 60 else doubtful).append((start, stop))
    return sure and sure + doubtful


def _is_overflow(quoted: str, line: str) -> bool:
    """Whether a mail program pushed the last word or two of a quoted line onto a line alone."""
    runs_on = len(quoted) > 60 and not quoted.endswith((".", "?", "!"))
    return runs_on and line[:1].islower() and len(line.split()) <= 3


def _unprefixed(
    lines: list[str], quoted: list[bool], thread: Thread | None
) -> Iterator[tuple[int, int, str]]:
    """Mail that follows a header block, a banner or a full attribution, with no mark of its own.

    What follows the writer's own header is kept. In plain text that is saved mail, so is what
    follows that sender's later headers.
    """
    at, sender = 0, None
    while at < len(lines):
        line, header = lines[at], None
        if is_run_together(line):
            yield at, len(lines), "quoted mail"
            return
        if not line or quoted[at] or len(line) > LONGEST_LINE:
            at += 1
            continue
        if ":" in line or "：" in line or line[0] == "|":
            before = above(lines, at)
            header = header_block(lines, at, lines[before - 1] if before else "", thread)
        if (stop := header.stop if header else opening(lines, at)) is None:
            at += 1
            continue
        start = introduction(lines, at)
        if header and (line == sender or heads_own_text(lines, start, at, header, thread)):
            yield start, header.last_known, "mail headers"
            at, sender = stop, None if thread else line
            continue
        at = next((n for n in range(stop, len(lines)) if lines[n]), len(lines))
        if at < len(lines) and not quoted[at]:
            at = _end_of_message(lines, at, sender)
        yield start, at, "quoted mail"


def _end_of_message(lines: list[str], start: int, sender: str | None) -> int:
    for at in range(start, len(lines)):
        if lines[at] == sender or _END_OF_FORWARD.match(lines[at]):
            return at + (lines[at] != sender)
    return len(lines)
