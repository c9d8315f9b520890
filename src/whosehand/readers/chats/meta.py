"""Facebook's and Instagram's JSON: messages, and the account's own posts and comments."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, lru_cache, partial
from pathlib import PurePath
from typing import Any

from whosehand.readers.accounts import is_placeholder
from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import (
    EDITED,
    SYSTEM,
    Message,
    date_of,
    owner_of,
    without_code,
)
from whosehand.readers.chats.meta_notices import is_notice
from whosehand.readers.decoding import well_formed
from whosehand.readers.sources.files import File

LISTS = (
    *("comments_v2", "group_comments_v2", "group_posts_v2", "status_updates"),
    "comments_reels_comments",
)

_CONTENTS = {"data", "attachments", "media", "string_map_data"}
_OF_POSTS = _CONTENTS | {"timestamp", "creation_timestamp", "title", "tags", "media_list_data"}
# "Facebook user", "Utilisateur de Facebook", "Instagram-Nutzer": a closed account, in any language.
_CLOSED = re.compile(
    r"(?i)(?:[^\s\d_.]+ ){0,3}[^\s\d_.]*(?:facebook|instagram|فيسبوك|انستغرام|פייסבוק|אינסטגרם)"
    r"[^\s\d_.]*(?: [^\s\d_.]+)?"
)
_MARK = re.compile(r" ?[(（](?P<word>[^\W\d]{2,16}(?: [^\W\d]{2,16})?)[)）]\Z")
_EDITED = re.compile(
    "edited|bearbeitet|modifié|editad[oa]|modificato|bewerkt|edytowano|изменено|отредактировано"
)
_EDITING_SECONDS = 15 * 60  # how long a message can be edited for
_MOST_HELD = 50


@dataclass
class _Sent:
    name: str
    seconds: int
    text: str
    reason: str | None
    is_edit: bool = False
    """Whether an earlier version was found."""


def is_message(record: dict[str, Any], place: str) -> bool:
    keys = record.keys()
    return (
        {"sender_name", "timestamp_ms"} <= keys
        or ({"senderName", "timestamp"} <= keys and place == "messages.item")
        or (keys <= _OF_POSTS and not keys.isdisjoint(_CONTENTS))
        or place.partition(".")[0] in LISTS
    )


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    if place == "messages.item" or "sender_name" in next(source.items(place)):
        yield from _chat(source, place)
        return
    profiles = map(
        source.file.beside.get, ("profile_information.json", "personal_information.json")
    )
    owner = _owner(next(filter(None, profiles), None)) or owner_of(source.file.folder)
    for record in source.items(place):
        text, seconds = _post(record)
        yield Message(owner, date_of(int(seconds or 0)), [(_mended(text), None)])


def _chat(source: JsonFile, place: str) -> Iterator[Message]:
    sender = cache(partial(_sender, source))
    for sent in _with_edits_found(map(_sent, source.items(place))):
        text = sent.text
        if (mark := _MARK.search(text)) and (sent.is_edit or _EDITED.fullmatch(mark["word"])):
            text = text[: mark.start()]
        words = [(text, sent.reason)] if sent.reason else without_code(text)
        yield Message(sender(sent.name), date_of(sent.seconds), words)


def _sent(record: dict[str, Any]) -> _Sent:
    """Chats that are encrypted from end to end come with other keys, and are not garbled."""
    if "senderName" in record:
        name, text = record["senderName"] or "", record.get("text") or ""
        stamp = record["timestamp"]
    else:
        name, text = (_mended(record.get(key) or "") for key in ("sender_name", "content"))
        stamp = record["timestamp_ms"]
    reason = SYSTEM if is_notice(record, name, text.strip()) else None
    return _Sent(name, int(stamp) // 1000, text, reason)


def _with_edits_found(newest_first: Iterable[_Sent]) -> Iterator[_Sent]:
    """Instagram lists each version of a message, and ends all but the first with "(edited)"."""
    held = deque[_Sent]()
    marked = list[tuple[_Sent, str]]()  # those that may be an edit, and their words
    for sent in newest_first:
        marked = [
            (each, words)
            for each, words in marked[-_MOST_HELD:]
            if not each.is_edit and 0 <= each.seconds - sent.seconds <= _EDITING_SECONDS
        ]
        own = _MARK.sub("", sent.text)
        for later, words in reversed(marked):
            if later.name == sent.name and not sent.reason and _are_alike(words, own):
                later.is_edit, sent.reason = True, EDITED
                break
        if own != sent.text:
            marked.append((sent, own))
        held.append(sent)
        if len(held) > _MOST_HELD:
            yield held.popleft()
    yield from held


def _are_alike(one: str, other: str) -> bool:
    shorter, longer = sorted((one[:300], other[:300]), key=len)
    is_start = len(shorter) > 3 and longer.startswith(shorter)
    return is_start or SequenceMatcher(None, shorter, longer, autojunk=False).ratio() > 0.7


def _sender(source: JsonFile, name: str) -> tuple[str, ...]:
    """All closed accounts have one name. Only in a chat of two is that sure to be one person."""
    if not (_CLOSED.fullmatch(name) or is_placeholder(name)):
        return (name,)
    listed = source.items("participants.item")
    names = [_mended(each["name"]) if isinstance(each, dict) else each for each in listed]
    is_group = any(source.items("joinable_mode")) or "RegularGroup" in source.items("thread_type")
    if is_group or len(names) != 2 or names.count(name) != 1:
        return ()
    chat = re.sub(r"[/\\]message_\d+\.json$|\.json$", "", source.file.path)
    return f"{name} in {chat}", f"{name} in {PurePath(chat).name}"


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
