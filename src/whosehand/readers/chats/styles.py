"""Whether stamped lines are a chat with a sender after each stamp, or else a diary or an agenda."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, tee
from typing import NamedTuple

from whosehand.readers.chats.logs import is_story
from whosehand.readers.chats.stamps import ANDROID, CLOCK, IOS, LOG, OLD_IOS, are_days, take_turns

_SENDER = re.compile(r"(<[^\s<>]{1,30}(?=>)|[^:\n]{1,80}(?=:))[:>](?:\s|$)")
# Of the notices, only those about a group's name or description may hold a colon.
_CHANGE = re.compile(
    r"(?i)\b(?:changed|created|geändert|erstellt|hat d(?:ie|en)|a (?:modifié|changé|créé)|cambió"
    r"|creó|mudou|alterou|criou|ha (?:cambiato|modificato|creato)|heeft de|изменил\w*|создал\w*)\b"
)
_NOTICE = re.compile(
    "end-to-end|Ende-zu-Ende|de bout en bout|extremo a extremo|ponta a ponta|invite link"
    '|created (the )?group ["“]'
)
_FROM_AND_TO = re.compile(r"^\s*From +(.+?) +[Tt]o +.+")  # as Zoom has it
_TITLE_LINES = 3
_STORY_LINES = 400
_SAMPLE_LINES, _SAMPLE_SENT = 20_000, 200


class Style(NamedTuple):
    stamp: re.Pattern[str]
    prefixes: frozenset[str] = frozenset()
    """What stands before a colon within contacts' names, as in "Work: Ann"."""

    def sender(self, body: str) -> tuple[str, int] | None:
        """The name that opens what follows a stamp, and where the message starts."""
        found = _SENDER.match(body)
        if not found or len(re.findall('["“”„«»]', name := found[1])) % 2:
            return None
        if (words := len(name.split())) > 12 or (words > 3 and _CHANGE.search(name)):
            return None
        if name in self.prefixes and (rest := _SENDER.match(body, found.end())):
            return f"{name}: {rest[1]}", rest.end()
        return (zoom[1] if (zoom := _FROM_AND_TO.match(name)) else name), found.end()


class _Entry(NamedTuple):
    day: str
    sender: str | None
    words: str


def chat_style(lines: Iterable[str]) -> Style | None:
    """The style of the chat that these lines begin, if they do. Few are read unless one does."""
    lines, again = tee(lines)
    filled = map(plainly_spaced, filter(str.strip, lines))
    top = list(islice(filled, _TITLE_LINES + 1))
    stamps = (IOS, ANDROID, OLD_IOS)
    found = [
        stamp for kinds in (stamps, [LOG]) for line in top for stamp in kinds if stamp.match(line)
    ]
    if not found:
        return None
    stamp = found[0]
    entries = list(_entries(islice(chain(top, filled), _SAMPLE_LINES), Style(stamp)))
    names = [entry.sender for entry in entries if entry.sender]
    # A letter may quote a few lines of a chat.
    is_quoted = not stamp.match(top[0]) and (len(entries) < 2 or len(top[0]) > 80)
    if stamp is LOG:
        is_quoted = is_quoted or (not stamp.match(top[0]) and top[0].endswith((",\n", ".\n")))
        is_chat = take_turns(names) and len(names) >= 0.7 * len(entries)
    else:
        is_chat = bool(names) and not are_days(names) and not _is_diary(entries, names)
    if not is_chat or is_quoted:
        return None
    is_export = stamp is not LOG and stamp.match(top[0])
    if not is_export and is_story(islice(again, _STORY_LINES), names):
        return None
    return Style(stamp, _prefixes(entries))


def plainly_spaced(line: str) -> str:
    return line.replace("\xa0", " ").rstrip() + "\n"


def _entries(lines: Iterable[str], style: Style) -> Iterator[_Entry]:
    """A group may open with any number of notices, so the sample is of its messages."""
    sent = 0
    for line in lines:
        if stamp := style.stamp.match(line):
            body = line[stamp.end() :]
            name, start = style.sender(body) or (None, 0)
            day = re.sub(r"\D", "", re.sub(rf"(?<![\d.]){CLOCK}(?![\d.])", "", stamp["when"]))
            yield _Entry(day, name, body[start:].strip())
            if (sent := sent + bool(name)) == _SAMPLE_SENT:
                return


def _is_diary(entries: list[_Entry], names: list[str]) -> bool:
    """Whether what looks like "name:" is only chance, as in a diary.

    There nobody answers, and the entries with no colon are sentences rather than notices.
    """
    if any(_NOTICE.search(entry.words) for entry in entries if not entry.sender):
        return False
    sent = [entry for entry in entries if entry.sender]
    if any(a.day == b.day and a.sender != b.sender for a, b in pairwise(sent)):
        days = {entry.day for entry in sent}
    elif len(set(names)) == len(names) and len(entries) > 2 + (not entries[0].sender):
        return len({entry.day for entry in entries}) > 1
    else:
        days = set()
    # The program's notices end alike, and the first of them is about encryption.
    unsent = (each.words for each in entries[1:] if not each.sender and each.day not in days)
    return len({tuple(words.split()[-2:]) for words in unsent if _is_prose(words)}) >= len(names)


def _is_prose(words: str) -> bool:
    return words.endswith((".", "?", "!", "。")) or len(words.split()) > 12


def _prefixes(entries: list[_Entry]) -> frozenset[str]:
    """The senders whose every message goes on with a name and a colon."""
    following = defaultdict[str, list[str]](list)
    for entry in entries:
        if entry.sender:
            rest = _SENDER.match(entry.words)
            following[entry.sender].append(rest[1] if rest and len(rest[1].split()) < 4 else "")
    return frozenset(name for name, rests in following.items() if _are_names(rests))


def _are_names(labels: list[str]) -> bool:
    if len(labels) < 2 or not all(labels) or are_days(labels):
        return False
    return len(set(labels)) < len(labels) or all(map(str.istitle, labels))
