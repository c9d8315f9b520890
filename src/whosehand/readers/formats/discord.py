"""The messages of DiscordChatExporter's JSON."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from whosehand.readers.formats.json_stream import JsonFile
from whosehand.readers.formats.messages import BOTS, SYSTEM, Message, Stretch, stretches

_TYPED = ("Default", "Reply", "0", "19")  # a type that the exporter does not know is a number
_QUOTATION = re.compile(r"^>>> (?s:.*)|^> .*", re.MULTILINE)


def is_message(record: dict[str, Any], place: str) -> bool:
    return "content" in record and "timestamp" in record and isinstance(record.get("author"), dict)


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    for message in source.items(place):
        author, text = message["author"], message["content"] or ""
        words: Iterable[Stretch] = stretches(text, _QUOTATION, "quotations")
        if str(message.get("type", "Default")) not in _TYPED:
            words = [(text, SYSTEM)]
        elif author.get("isBot"):
            words = [(text, BOTS)]
        sender = author.get("id"), author["name"], author.get("nickname")
        yield Message(sender, message["timestamp"], words)
