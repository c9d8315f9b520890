"""The messages of DiscordChatExporter's JSON."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import BOTS, SYSTEM, Message, Stretch, stretches

# A type that the exporter has no name for is a number. Of those, only 0 and 19 are typed.
_NOTICE = re.compile(r"(Recipient|Call|Channel|Guild|ThreadCreated|Poll).*|(?!(0|19)$)\d+")
_QUOTATION = re.compile(r"^>>> (?s:.*)|^> .*", re.MULTILINE)


def is_message(record: dict[str, Any], place: str) -> bool:
    return "content" in record and "timestamp" in record and isinstance(record.get("author"), dict)


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    for message in source.items(place):
        author, text = message["author"], message["content"] or ""
        words: Iterable[Stretch] = stretches(text, _QUOTATION, "quotations")
        if _NOTICE.fullmatch(str(message.get("type"))):
            words = [(text, SYSTEM)]
        elif author.get("isBot") or author.get("bot"):
            words = [(text, BOTS)]
        sender = author.get("id"), author.get("username") or author["name"], author.get("nickname")
        yield Message(sender, message["timestamp"], words)
