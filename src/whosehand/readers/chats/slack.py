"""The messages of a Slack export, which has a file for each channel and day."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import (
    BOTS,
    SYSTEM,
    Message,
    Stretch,
    date_of,
    stretches,
    unescaped,
)
from whosehand.readers.sources.files import File

Users = dict[str, tuple[str, ...]]

_TYPED = (None, "thread_broadcast", "reply_broadcast", "me_message", "file_share")
_UPLOAD = re.compile(r"<@[^>]*> (?:uploaded|shared) a file")
_QUOTATION = re.compile(r"^&gt;&gt;&gt;(?s:.*)|^&gt;(?![_.;]*&lt;|[:=]).*", re.MULTILINE)
_LINK = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def is_message(record: dict[str, Any], place: str) -> bool:
    return "ts" in record and (record.get("type") == "message" or "subtype" in record)


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    users = _users(source.file.beside.get("users.json"))
    for message in source.items(place):
        user, text = message.get("user"), message.get("text") or ""
        words: Iterable[Stretch] = stretches(text, _QUOTATION, "quotations")
        if "bot_id" in message or message.get("subtype") == "bot_message" or user == "USLACKBOT":
            words = [(text, BOTS)]
        elif message.get("subtype") not in _TYPED or _UPLOAD.match(text):
            words = [(text, SYSTEM)]
        names = users.get(user) or _names(message.get("user_profile") or {})
        shown = [(unescaped(_LINK.sub(partial(_typed, users), s)), why) for s, why in words]
        yield Message((user, *(names or [user])), date_of(float(message["ts"])), shown)


@lru_cache(maxsize=1)  # a large export has thousands of days
def _users(file: File | None) -> Users:
    listed = JsonFile(file).items("item") if file else ()
    return {user["id"]: _names(user | user.get("profile", {})) for user in listed}


def _names(profile: dict[str, Any]) -> tuple[str, ...]:
    return tuple(filter(None, map(profile.get, ("real_name", "display_name", "name"))))


def _typed(users: Users, link: re.Match[str]) -> str:
    """A mention or a link as Slack shows it."""
    sign, target, label = link.groups()
    shown = label or next(iter(users.get(target, ())), target)
    return sign.replace("!", "@") + shown.removeprefix("@")
