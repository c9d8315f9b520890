"""The lines that bring in quoted mail: "On 3 May 2020, Ann wrote:", or a banner."""

import re

from whosehand.readers.mail.header_blocks import ADDRESS, DATE, TIME, Thread, is_banner, is_rule

LONGEST_LINE = 250
COLONS = (":", "：")

_NAMED = r"< ?[^<>@]+@[^<>]+>"
_BRACKETED = re.compile(rf"{_NAMED}|[(\[](?:mailto:)?[^\s()\[\]@]+@[^\s()\[\]]+[)\]]")
_BROKEN_BRACKET = re.compile(r"(?<=[(\[<]) | (?=[)\]>])")
_PARTICLE = re.compile(r"\b(?:van|von|de[rnl]?|d[aiu]|dos|l[ae]|ter|bin|al)\b")  # of a name
_SENDER_AND_COLON = re.compile(rf"(?:{_BRACKETED.pattern})[^.<>]{{0,30}}[:：]$")
_TIME_AND_SENDER = re.compile(r"\d:\d\d(?:[ ,]+[A-Z]\w*){0,4}[ ,]+\S+@\S+(?: [^\s.]+){1,2} ?[:：]$")
# Android's mail programs run a banner, the header and the quoted mail together.
_RUN_TOGETHER = re.compile(r"-{4,} ?[^\W\d][^-]{2,40}-{4,} ?[^\s:：]{1,20} ?[:：][^:：]{1,100}@")
# Where a line has no address or full date, only its words can tell. These are the commonest.
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DAY = re.compile(rf"^On .*(?:\d {_MONTH}|{_MONTH} \d).* wrote:")
_WROTE = re.compile(
    r"(?!(?:I|We|You|He|She|They) )(?:[A-Z][^\s,]* ){1,4}"
    r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał\S*)\s?:"
)
_FORWARDED = re.compile(
    "forwarded|weitergeleit|transféré|réexpédi|inoltrat|reenviad|encaminhad|doorgestuurd|vidarebef"
    "|videresend|przekaz|пересыл|переадрес|转发|轉寄|転送"
)
_ORIGINAL = re.compile("origin|ursprüng|oorspronk|oryginal|исходн|原始")
_MESSAGE = re.compile(
    "messag|mensa|nachricht|bericht|meddel|melding|wiadom|сообщ|邮件|郵件|メッセージ"
)


def attribution(lines: list[str], quoted: list[bool], start: int, thread: Thread | None) -> int:
    """Where the attribution of the quoted lines at `start` begins; else `start`."""
    stop = above(lines, start)
    if not stop or quoted[stop - 1] or len(last := lines[stop - 1]) > LONGEST_LINE:
        return start
    first, found = stop - 1, _clues(last)
    if is_banner(last):
        return first
    # It may have been wrapped. A line above belongs to it if it adds what is missing.
    for at in (stop - 2, stop - 3):
        if at < 0 or quoted[at] or not _is_wrapped(lines[at]) or lines[at][-1] in ".?!。":
            break
        more = _clues(lines[at]) - found
        if (more and "date" not in found) or (
            lines[at][-1] == "," and re.search(_NAMED, lines[at])
        ):
            first, found = at, found | more
    if not last.endswith(COLONS):
        is_whole = last.endswith(">") or (re.search(_NAMED, last) and last[-1] not in ".?!。")
        return first if is_whole and {"address", "date"} <= found else start
    if found == {"date"} and first == stop - 1 and not _has_day(last) and len(last.split()) > 8:
        return start  # a sentence that mentions a time
    readers = thread.readers if thread and len(last.split()) <= 6 else ()
    is_named = last.lower().startswith(tuple(f"{name} " for name in readers)) or _WROTE.fullmatch(
        last
    )
    return first if found or is_named or announces(last) else start


def opening(lines: list[str], at: int) -> int | None:
    """Where a banner or a full attribution stops that needs no ">" after it, if one starts here."""
    line = lines[at]
    if is_banner(line):
        clues = len(_clues(line)) + bool(_FORWARDED.search(line.lower()))
        return at + 1 if clues > 1 or announces(line) else None
    if line == "Begin forwarded message:":
        return at + 1
    if line.startswith(">>> ") and line.endswith(" >>>") and len(_clues(line)) > 1:  # GroupWise
        return at + 1
    if "@" not in "".join(lines[at : at + 3]):
        return None
    for stop in range(at + 1, min(at + 3, len(lines)) + 1):
        if (last := lines[stop - 1]).endswith(COLONS):
            # Neither a line of the writer's above an attribution, nor a greeting below a date.
            is_rest = not _attributes(lines[at + 1 : stop]) and (
                _clues(last) or last == last.lower()
            )
            return stop if (stop == at + 1 or is_rest) and _attributes(lines[at:stop]) else None
        if not _is_wrapped(last) or (last[-1] in ".?!。" and not _BRACKETED.search(last)):
            break
    return None


def _is_wrapped(line: str) -> bool:
    """Whether a line is as long as one that was broken, or is an address that went on its own."""
    return len(line) < 120 and (len(line) > 30 or bool(re.search(r"@\S+[>)\]]|^\S+@\S+$", line)))


def _attributes(lines: list[str]) -> bool:
    """Whether these lines give a sender's address and a date, and are no sentence."""
    whole = _BROKEN_BRACKET.sub("", " ".join(lines)[: 2 * LONGEST_LINE])
    if not (date := DATE.search(whole)):
        return False
    sender = _BRACKETED.search(whole)
    if sender and sender.end() <= date.start():
        name, rest = whole[: sender.start()], whole[sender.end() :]
        is_name = len(name.split()) <= 6 and _lower_words(name) <= 1 and "@" in lines[0]
        return is_name and _lower_words(rest) <= (5 if TIME.search(rest) else 3)
    if date.start() >= len(lines[0]):
        return False
    if not (sender := _SENDER_AND_COLON.search(whole)):
        return bool(_TIME_AND_SENDER.search(whole))
    words = _lower_words(whole[: sender.start()])
    if sender[0][0] != "<":  # people, too, put an address in round brackets
        time = TIME.search(whole)
        return bool(time and (words <= 1 or _is_bare(whole, date, time, sender)))
    return words <= 3 or bool(TIME.search(whole))


def _is_bare(line: str, date: re.Match[str], time: re.Match[str], sender: re.Match[str]) -> bool:
    """Whether it has only a date, a time, a name, and "wrote" either before the name or after."""
    name = _PARTICLE.sub("", line[max(date.end(), time.end()) : sender.start()])
    is_last = not any(map(str.isalpha, _BRACKETED.sub("", sender[0])))
    return (
        _lower_words(line[: min(date.start(), time.start())]) <= 1
        and _lower_words(line[date.end() : time.start()]) <= 3
        and _lower_words(name) <= is_last
    )


def _lower_words(text: str) -> int:
    return sum(map(str.islower, text.split()))


def is_run_together(line: str) -> bool:
    return bool(_RUN_TOGETHER.match(line))


def introduction(lines: list[str], start: int) -> int:
    """Back over the rules, banners and announcements that stand above a header at `start`."""
    # Lotus Notes has the sender and the time above its labels.
    stamp = lines[start - 1] if start > 1 and lines[start].startswith("To:") else ""
    if len(stamp) < 80 and DATE.search(stamp) and TIME.search(stamp):
        start -= 1 + (stamp[0].isdigit() and 0 < len(lines[start - 2].split()) < 7)
    while stop := above(lines, start):
        line = lines[stop - 1][:LONGEST_LINE]
        if not (is_rule(line) or is_banner(line) or (line.endswith(COLONS) and announces(line))):
            break
        start = stop - 1
    return start


def above(lines: list[str], at: int) -> int:
    """Just past the last line above `at` that is not blank."""
    while at and not lines[at - 1]:
        at -= 1
    return at


def _clues(line: str) -> set[str]:
    has_date = _has_day(line) or TIME.search(line)
    return {clue for clue, seen in (("address", ADDRESS.search(line)), ("date", has_date)) if seen}


def _has_day(line: str) -> bool:
    return bool(DATE.search(line) or _DAY.search(line))


def announces(line: str) -> bool:
    """Whether a short line says "forwarded message", or a banner "original message"."""
    line = line.lower()
    says_so = _FORWARDED.search(line) or (is_banner(line) and _ORIGINAL.search(line))
    return len(line.split()) <= 6 and bool(says_so and _MESSAGE.search(line))
