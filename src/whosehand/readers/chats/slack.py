"""The messages of a Slack export, which has a file for each channel and day."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import (
    BOTS,
    FENCED,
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
_CODE_OR_QUOTATION = re.compile(
    rf"{FENCED}|^&gt;&gt;&gt;(?s:.*)|^&gt;(?![_.;]*&lt;|[:=]).*", re.MULTILINE
)
_LINK = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def is_message(record: dict[str, Any], place: str) -> bool:
    return "ts" in record and (record.get("type") == "message" or "subtype" in record)


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    users, bots = _users(*map(source.file.beside.get, ("org_users.json", "users.json")))
    for message in source.items(place):
        user, text = message.get("user"), message.get("text") or ""
        words: Iterable[Stretch] = stretches(text, _CODE_OR_QUOTATION, "quotations")
        if message.get("bot_id") or message.get("subtype") == "bot_message" or user in bots:
            words = [(text, BOTS)]
        elif (message.get("subtype") or None) not in _TYPED or _UPLOAD.match(text):
            words = [(text, SYSTEM)]
        names = users.get(user) or _names(message.get("user_profile") or {})
        shown = [(unescaped(_LINK.sub(partial(_typed, users), s)), why) for s, why in words]
        yield Message((user, *(names or [user])), date_of(float(message["ts"])), shown)


@lru_cache(maxsize=1)  # a large export has thousands of days
def _users(*files: File | None) -> tuple[Users, set[str]]:
    """Everybody's names, and the bots' ids. A large firm has one list for all its workspaces."""
    users, bots = {}, {"USLACKBOT"}
    for file in filter(None, files):
        for user in JsonFile(file).items("item"):
            users[user["id"]] = _names(user | (user.get("profile") or {}))
            if user.get("is_bot"):
                bots.add(user["id"])
    return users, bots


def _names(profile: dict[str, Any]) -> tuple[str, ...]:
    return tuple(filter(None, map(profile.get, ("real_name", "display_name", "name"))))


def _typed(users: Users, link: re.Match[str]) -> str:
    """A mention or a link as Slack shows it."""
    sign, target, label = link.groups()
    shown = label or next(iter(users.get(target, ())), target)
    return sign.replace("!", "@") + shown.removeprefix("@")
