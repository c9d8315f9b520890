"""The messages of Telegram's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator
from typing import Any

from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import BOTS, CODE, FORWARDED, SYSTEM, Message, Stretch

ACCOUNT = ("chats", "left_chats")

_KEYS = {"from", "from_id", "actor", "action", "date_unixtime"}
_NOT_TYPED = {"blockquote": "quotations", "bot_command": "placeholders", "pre": CODE}
_SERVICE = "user777000"  # Telegram itself


def is_message(record: dict[str, Any], place: str) -> bool:
    return place == "messages.item" and not _KEYS.isdisjoint(record)


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    chats = [f"{each}.list.item." for each in ACCOUNT] if place in ACCOUNT else [""]
    bots = {_SERVICE, *_bots(source, chats[0])}
    for chat in chats:
        for message in source.items(f"{chat}messages.item"):
            sender = str(message.get("from_id") or message.get("from") or "")
            names = sender, message.get("from") or sender, sender.removeprefix("user")
            if signature := message.get("author"):  # one of those who write for a channel
                names = f"{signature} in {sender}", signature, ""
            stretches = _stretches(message, sender in bots)
            yield Message(names, str(message.get("date") or ""), stretches)


def _bots(source: JsonFile, chat: str) -> Iterator[str]:
    """A chat with a bot has the bot's id."""
    kinds = source.items(f"{chat}type")
    if "bot_chat" in (kinds if chat else [next(kinds, None)]):
        found = {}
        for prefix, event, value in source.events():
            if prefix in (f"{chat}type", f"{chat}id"):
                found[prefix.removeprefix(chat)] = value
            elif event == "end_map" and prefix == chat[:-1] and found.pop("type", "") == "bot_chat":
                yield f"user{found.get('id')}"


def _stretches(message: dict[str, Any], by_bot: bool) -> Iterator[Stretch]:
    reason = None
    # Only a bot can put buttons under a message, but it may do so for a channel's writer.
    has_buttons = "inline_bot_buttons" in message and str(message.get("from_id"))[:4] == "user"
    if message.get("type") == "service":
        reason = SYSTEM
    elif "forwarded_from" in message:  # which is null if the account was deleted
        reason = FORWARDED
    elif by_bot or has_buttons or "via_bot" in message:
        reason = BOTS
    text = message.get("text") or message.get("text_entities") or []
    for entity in [text] if isinstance(text, str) else text:
        if isinstance(entity, str):
            yield entity, reason
        elif entity["type"] == "code" and "\n" in entity["text"].strip():
            yield entity["text"], reason or CODE
        else:
            yield entity["text"], reason or _NOT_TYPED.get(entity["type"])
