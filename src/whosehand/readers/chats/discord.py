"""Discord's messages: DiscordChatExporter's JSON, and the data package of one's own account."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import (
    BOTS,
    FENCED,
    SYSTEM,
    Message,
    Stretch,
    owner_of,
    stretches,
)
from whosehand.readers.sources.files import File
from whosehand.readers.tables.rows import Columns, separated_rows

# A type that the exporter has no name for is a number. Of those, only 0 and 19 are typed.
_NOTICE = re.compile(r"(Recipient|Call|Channel|Guild|ThreadCreated|Poll).*|(?!(0|19)$)\d+")
_CODE_OR_QUOTATION = re.compile(rf"{FENCED}|^>>> (?s:.*)|^> .*", re.MULTILINE)
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_REFERENCE = re.compile(r"<(?:@[!&]?|#|t:)\d+(?::\w)?>")  # to a person, a channel or a time
_DELETED = "456226577798135808"  # the id that all deleted accounts are given


def is_message(record: dict[str, Any], place: str) -> bool:
    is_exported = {"content", "timestamp"} <= record.keys() and isinstance(
        record.get("author"), dict
    )
    return is_exported or {"ID", "Timestamp", "Contents"} <= record.keys()


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    deleted = None
    for message in source.items(place):
        if "Contents" in message:
            yield _own(source.file, message["Timestamp"], message["Contents"] or "")
            continue
        author, text = message["author"], message["content"] or ""
        words: Iterable[Stretch] = _words(text)
        if _NOTICE.fullmatch(str(message.get("type"))):
            words = [(text, SYSTEM)]
        elif author.get("isBot") or author.get("bot"):
            words = [(text, BOTS)]
        sender: tuple[object, ...]
        sender = author.get("id"), author.get("username") or author["name"], author.get("nickname")
        if str(sender[0]) == _DELETED:
            sender = deleted = _deleted(source, place) if deleted is None else deleted
        yield Message(sender, message["timestamp"], words)


def table_messages(file: File) -> Iterator[Message]:
    """Older data packages have a table for each channel."""
    for _, row in separated_rows(file, Columns("Contents"), has_authors=False):
        yield _own(file, row.get("timestamp") or row.get("date", ""), row.get("text", ""))


def _own(file: File, date: str, text: str) -> Message:
    """A data package holds only what its owner sent."""
    owner = _account(file.beside.get("user.json")) or owner_of(file.folder)
    return Message(owner, date, _words(text))


@lru_cache(maxsize=1)
def _account(file: File | None) -> tuple[str, ...]:
    user: dict[str, str] = next(JsonFile(file).items(""), {}) if file else {}
    return tuple(filter(None, map(user.get, ("id", "username", "global_name"))))


def _deleted(source: JsonFile, place: str) -> tuple[str, ...]:
    """Only in a chat of two is a deleted account sure to be one person."""
    channel: dict[str, Any] = next(source.items("channel"), {}) if place != "item" else {}
    return (f"Deleted User in {channel['id']}",) if channel.get("type") == "DirectTextChat" else ()


def _words(text: str) -> Iterator[Stretch]:
    for words, reason in stretches(_EMOJI.sub(r"\1", text), _CODE_OR_QUOTATION, "quotations"):
        yield from [(words, reason)] if reason else stretches(words, _REFERENCE, "placeholders")
