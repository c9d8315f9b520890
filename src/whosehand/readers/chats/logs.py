"""Logs of stamped messages that no reader knows. They are refused, and never taken for prose."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from whosehand.errors import Advice, WhosehandError
from whosehand.readers.chats.stamps import DATE, MARK, are_days, take_turns

log = logging.getLogger(__name__)

AS_TABLE = "Save it as a table with the columns author and text"

_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?(?: ?(?:UTC|GMT|Z|[+-]\d\d:?\d\d)\b)*"
_DAY = rf"(?:{DATE}[.日일]?|(?i:today|yesterday|(?:mon|tues?|wed|thu|fri|sat|sun)(?:\w*day)?))"
_STAMP = re.compile(
    rf"[\[(]?(?<!\w)(?:{_DAY}[,T\s]*(?:(?:at|um|à|-) )?)?(?:[上下午前後오전후]{{2}} ?)?{_CLOCK}"
    rf"(?:,? {DATE})?[\])]?(?: \(Read by [^)]*\))?"
)
_NAME = r"(?P<name>[^\W\d_][\w.'’#@()-]*(?: [\w.'’#()-]+){0,3}(?<!\.)|\+?\d[\d ()-]{6,})"
_BEFORE = re.compile(rf"[\[<*]*{_NAME}[\]>*]*[\s,·•—–-]*")
_AFTER = re.compile(rf"[\s,;|:·•—–-]*[\[<*]*{_NAME}(?:[\]>*]+| ?[:：]|[\t,;|]| [—–-] |$)")
_ALONE = re.compile(rf"{_NAME}:?")
_SPEAKER = re.compile(rf"{_NAME}: +\S")
_TIME = re.compile(r"(\d\d?):(\d\d)(?::\d\d)?")
_SENTENCE_END = re.compile(r"[^\W\d_][.!?…][\"'”’»]?(?:\s|$)|[。！？]")
_HEADING_LINES = 12
_NARRATED = 0.15  # the least share of a story that is no message
_SHORTEST_PASSAGE = 40  # bytes, which are fairer to Chinese than characters


def refuse_log(head: str, path: str) -> None:
    """`head` is the start of what a file shows."""
    if len(_TIME.findall(head)) < 2 or not (senders := _senders(head)):
        return
    if not is_story(head.split("\n"), senders):
        raise WhosehandError(
            Advice(
                f"{path} is a log of stamped messages by several people, in a layout that is not "
                f"read. {AS_TABLE}. If it is one writer's text,",
                "give `keep_all=True`.",
                "tick “Keep everything”.",
            )
        )
    log.warning(
        "%s shows stamped messages amid prose, and is read as one writer's story. If other people "
        "wrote them, remove them.",
        path,
    )


def is_story(lines: Iterable[str], senders: Iterable[str]) -> bool:
    """Whether somebody narrates between the messages.

    A long message also goes on below its first line. But a log does not open with prose, and
    seldom has a blank line both above and below it.
    """
    names = re.compile("|".join(map(re.escape, sorted(set(senders), key=len, reverse=True))))
    passages, size, follows_heading, has_headings = [""], 0, False, False
    for line in (MARK.sub("", line).strip() for line in lines):
        size += len(line.encode())
        stamp = _STAMP.search(line[:80])
        is_message = stamp and (names.search(line[:80]) or len(stamp[0]) > len(line) / 2)
        if is_message or names.fullmatch(line.rstrip(":")):
            words = names.sub("", _STAMP.sub("", line[:300]))
            follows_heading = line.endswith(":") or not any(map(str.isalpha, words))
            has_headings |= follows_heading
            passages.append("")
        elif follows_heading:  # the message itself
            follows_heading = not line
        else:
            passages[-1] += line + "\n"
    passages[-1] += "\n"
    prose, least = list(filter(_is_prose, passages)), _NARRATED
    if not _is_prose(passages[0]):
        set_off = (each for each in prose if each.startswith("\n") and each.endswith("\n\n"))
        prose, least = [] if has_headings else list(set_off), 2 * _NARRATED
    return len(prose) > 1 and len("".join(prose).encode()) > least * size


def _is_prose(passage: str) -> bool:
    return len(passage.encode()) >= _SHORTEST_PASSAGE and bool(_SENTENCE_END.search(passage))


def _senders(head: str) -> list[str]:
    """Nobody, unless the text has the form of a log."""
    lines = [line[:300] for line in map(str.strip, MARK.sub("", head).split("\n")) if line]
    stamps = {at: found for at, line in enumerate(lines) if (found := _STAMP.search(line))}
    if len(stamps) < 2 or min(stamps) > _HEADING_LINES:
        return []
    # A letter or a report may quote a few messages.
    if len("".join(lines)) > 2 * len("".join(lines[min(stamps) : max(stamps) + 3])) + 100:
        return []
    names = defaultdict(list)
    for at, stamp in stamps.items():
        for place, found in _names_beside(lines, at, stamp, at + 1 in stamps):
            if found:
                names[place].append(found["name"])
    is_quick = _follow_quickly([stamp[0] for stamp in stamps.values()])
    for each in names.values():
        answer = is_quick and len(set(each)) > 1 and not are_days(each)
        if len(each) >= 0.7 * len(stamps) and (answer or take_turns(each)):
            return each
    return []


def _follow_quickly(stamps: list[str]) -> bool:
    """Whether most come within two minutes on one day, as the items of an agenda do not."""
    times = [(_TIME.sub("", stamp), *_TIME.findall(stamp)[0]) for stamp in stamps]
    minutes = [(day, 60 * int(hour) + int(minute)) for day, hour, minute in times]
    quick = sum(a[0] == b[0] and 0 <= b[1] - a[1] <= 2 for a, b in pairwise(minutes))
    is_dated = all(re.search(r"\d{4}", day) for day, _ in minutes)
    return quick > (not is_dated) and 2 * quick >= len(stamps)


def _names_beside(
    lines: list[str], at: int, stamp: re.Match[str], is_last: bool
) -> Iterator[tuple[str, re.Match[str] | None]]:
    """What may be the sender's name, in each place where programs put it.

    `is_last` says that the next line has a stamp too, so this one must hold its own message.
    """
    before, after = lines[at][: stamp.start()], lines[at][stamp.end() :]
    if before:
        yield "speaker", None if after else _SPEAKER.match(before)
        is_set_off = stamp[0][-1] in ")]" or after[:1] in (":", "\t") if after else not is_last
        yield "before", _BEFORE.fullmatch(before) if is_set_off else None
    elif after:
        found = _AFTER.match(after)
        yield "after", None if found and is_last and found.end() == len(after) else found
    else:
        for step in (-2, -1, 1):
            if 0 <= at + step < len(lines):
                yield f"line {step}", _ALONE.fullmatch(lines[at + step])
