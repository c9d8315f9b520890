"""The posts and direct messages in an archive of X, which was Twitter."""

import re
from collections.abc import Iterator
from typing import Any

from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import (
    EDITED,
    FORWARDED,
    Message,
    Stretch,
    owner_of,
    stretches,
    unescaped,
)
from whosehand.readers.sources.files import File

_SHORT_LINK = re.compile(r"https?://t\.co/\w+")
_REPOST = re.compile(r"(?:^|(?<=\s))RT @\w+:(?s:.*)")
_CUT_SHORT = re.compile(r"…(?: https?://t\.co/\w+)*\s*\Z")
_GONE = ("0",)  # no account has this id


def is_message(record: dict[str, Any], place: str) -> bool:
    is_wrapped = any(isinstance(record.get(key), dict) for key in ("tweet", "noteTweet"))
    is_bare = {"id_str", "created_at"} <= record.keys() and "source" in record
    return is_wrapped or is_bare or "dmConversation" in record


def messages(source: JsonFile, place: str) -> Iterator[Message]:
    owner = _account(source.file.beside.get("account.js")) or owner_of(source.file.folder)
    if "dmConversation" in next(source.items(place)):
        for message in source.items(f"{place}.dmConversation.messages.item.messageCreate"):
            sender = owner if message["senderId"] == owner[0] else (message["senderId"],)
            words = _words(message["text"], message.get("urls"))
            yield Message(() if sender == _GONE else sender, message["createdAt"], words)
        return
    notes = source.file.beside.get("note-tweet.js")
    long = set(map(_opening, JsonFile(notes).items("item.noteTweet.core.text") if notes else ()))
    for record in source.items(place):
        if note := record.get("noteTweet"):
            yield Message(owner, note.get("createdAt", ""), _words(note["core"]["text"], []))
            continue
        post = record.get("tweet", record)
        text, user = post.get("full_text") or post["text"], post.get("user") or {}
        sender = (user["id_str"], user["screen_name"]) if "screen_name" in user else owner
        if _was_replaced(post):
            yield Message(sender, post.get("created_at", ""), [(text, EDITED)])
        # A long post is cut short here, and stands whole among the notes.
        elif not (_CUT_SHORT.search(text) and _opening(text) in long):
            links = post.get("entities", {}).get("urls")
            yield Message(sender, post.get("created_at", ""), _words(text, links))


def _was_replaced(post: dict[str, Any]) -> bool:
    """Each version of an edited post is a post, which lists the ids of all in their order."""
    edits = post.get("edit_info") or {}
    control = edits.get("initial") or (edits.get("edit") or {}).get("editControlInitial") or {}
    return post.get("id_str", post.get("id")) in (control.get("editTweetIds") or [])[:-1]


def _account(file: File | None) -> tuple[str, ...]:
    account: dict[str, str] = next(JsonFile(file).items("item.account"), {}) if file else {}
    return tuple(filter(None, map(account.get, ("accountId", "username", "accountDisplayName"))))


def _words(text: str, links: list[dict[str, str]] | None) -> Iterator[Stretch]:
    """X shortens each link that was typed, and adds one for a picture."""
    typed = {
        link.get("url"): link.get("expanded_url") or link.get("expanded") for link in links or ()
    }
    text = _SHORT_LINK.sub(lambda link: typed.get(link[0]) or link[0], unescaped(text))
    for words, reason in stretches(text, _REPOST, FORWARDED):
        yield from [(words, reason)] if reason else stretches(words, _SHORT_LINK, "placeholders")


def _opening(text: str) -> str:
    return re.sub(r"@\w+|https?://\S+|\W", "", unescaped(text))[:40]
