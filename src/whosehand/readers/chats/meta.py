"""Facebook's and Instagram's JSON: messages, and the account's own posts and comments."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import SYSTEM, Message, date_of, owner_of
from whosehand.readers.decoding import well_formed
from whosehand.readers.sources.files import File

LISTS = (
    *("comments_v2", "group_comments_v2", "group_posts_v2", "status_updates"),
    "comments_reels_comments",
)

_CONTENTS = {"data", "attachments", "media", "string_map_data"}
_OF_POSTS = _CONTENTS | {"timestamp", "creation_timestamp", "title", "tags", "media_list_data"}
_EVENTS = ("Call", "Subscribe", "Unsubscribe", "placeholder")
_NOT_TYPED = ("users", "is_unsent", "isUnsent")
# Notices are written as if the sender had typed them, in the account's language.
_NAME = r"(?!I )[A-ZÀ-ÞĀ-Я][^\s,]*(?: [A-ZÀ-ÞĀ-Я][^\s,]*){0,3}"
_DEEDS = (
    r"sent (an attachment|a (photo|video|link|GIF|sticker|voice message|live location))",
    r"sent \d+ (photos|videos)|shared a (story|post|reel)|(unsent|pinned) a message",
    r"(missed (your|a)|started an?|joined the) (video |audio )?(call|chat)( from .{1,60})?",
    r"left the group|(added|removed) .{1,80} (to|from) the group|named the group .{1,120}",
    r"changed the (group photo|(chat )?theme.{0,40})|created a poll: .{1,200}",
    r"set (the|your|his|her|their)( own)? (nickname|emoji|quick reaction) .{1,120}",
    r"voted for \".{1,200} in the poll.{0,200}",
    r"hat einen Anhang gesendet|a envoyé une pièce jointe|envió un archivo adjunto",
)
_NOTICE = re.compile(
    rf"{_NAME} ({'|'.join(_DEEDS)})\.|\S+ sent an attachment\.|{_NAME} unsent a message"
    rf"|(({_NAME}|\S+) )?([Ll]iked a message|[Rr]eacted \S{{1,8}} to your message)"
    r"|You are now connected on Messenger\.?|(The (video )?|Video |Audio )(call|chat) ended\.?"
)


def is_message(record: dict[str, Any], place: str) -> bool:
    keys = record.keys()
    return (
        {"sender_name", "timestamp_ms"} <= keys
        or ({"senderName", "timestamp"} <= keys and place == "messages.item")
        or (keys <= _OF_POSTS and not keys.isdisjoint(_CONTENTS))
        or place.partition(".")[0] in LISTS
    )


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    profiles = map(
        source.file.beside.get, ("profile_information.json", "personal_information.json")
    )
    owner = _owner(next(filter(None, profiles), None)) or owner_of(source.file.folder)
    for record in source.items(place):
        if "sender_name" in record or place == "messages.item":
            yield _message(record)
        else:
            text, seconds = _post(record)
            yield Message(owner, date_of(int(seconds or 0)), [(_mended(text), None)])


def _message(record: dict[str, Any]) -> Message:
    """Chats that are encrypted from end to end come with other keys, and are not garbled."""
    if "senderName" in record:
        name, text, stamp = record["senderName"], record.get("text") or "", record["timestamp"]
    else:
        name, text = (_mended(record.get(key) or "") for key in ("sender_name", "content"))
        stamp = record["timestamp_ms"]
    is_event = "call_duration" in record or record.get("type") in _EVENTS
    is_notice = is_event or any(map(record.get, _NOT_TYPED))
    reason = SYSTEM if is_notice or _NOTICE.fullmatch(text.strip()) else None
    return Message((name,), date_of(int(stamp) // 1000), [(text.removesuffix(" (edited)"), reason)])


def _post(record: dict[str, Any]) -> tuple[str, Any]:
    """Its words and its time. On Facebook, but not on Instagram, a title is the program's."""
    if fields := list(record.get("string_map_data", {}).values()):  # whose keys are translated
        return fields[0].get("value", ""), fields[-1].get("timestamp")
    if pictures := record.get("media"):
        first = pictures[0]
        return record.get("title") or first.get("title", ""), first["creation_timestamp"]
    parts = record.get("data", [])
    texts = (part.get("post") or part.get("comment", {}).get("comment") for part in parts)
    return "\n\n".join(filter(None, texts)), record.get("timestamp")


@lru_cache(maxsize=1)
def _owner(profile: File | None) -> tuple[str, ...]:
    places = ("profile_v2.name.full_name", "profile_user.item.string_map_data.Name.value")
    names = (name for place in places for name in JsonFile(profile).items(place)) if profile else ()
    return tuple(_mended(name) for name in names if name)


def _mended(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character. A file that was mended already stays so."""
    with suppress(UnicodeError):
        return well_formed(text).encode("latin-1").decode()
    return text
