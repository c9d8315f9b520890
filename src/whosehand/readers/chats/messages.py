"""What the readers of chats and posts share: a message, and the text that is made of it."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.accounts import UNNAMED, is_placeholder
from whosehand.readers.documents.markup import placed
from whosehand.readers.records import Document, Omission
from whosehand.readers.tables.metadata import one_line

Stretch = tuple[str, str | None]
"""Some words, and the reason for leaving them out if there is one."""

OWNER = "owner"
"""The name of whoever made an export that does not name them."""
SYSTEM, FORWARDED, BOTS = "system lines", "forwarded messages", "messages made by bots"
CODE, EDITED = "pasted code", "earlier versions of edited messages"
FENCED = r"(?P<code>```(?s:.+?)```)"

_FENCED = re.compile(FENCED)


class Message(NamedTuple):
    sender: tuple[object, ...]
    """What tells the sender from all others, then the name to show, then any other names. An
    account that the service does not name has none."""
    date: str
    stretches: Iterable[Stretch]


def read_messages(messages: Iterable[Message], path: str, program: str) -> Iterator[Document]:
    """`messages` may index a record as the program writes it, and fail on any other."""
    number = 1
    try:
        for message in messages:
            document = document_of(message, f"{path}#{number}")
            if document.text or document.left_out:
                yield document
            number += 1
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        raise WhosehandError(
            f"{path}#{number} is not a message as {program} writes one. Export it again."
        ) from None


def document_of(message: Message, path: str) -> Document:
    kept, omissions = [""], []
    for words, reason in message.stretches:
        if not reason:
            kept[-1] += words.replace("\xa0", " ").replace("\0", "")
        elif words := words.strip():
            omissions.append(Omission(reason, words))
            kept.append("")
    text = "".join(kept).strip()
    limits.check(path, "characters in one message", len(text), limits.TEXT_BYTES)
    shown = (one_line(str(each)) for each in message.sender if each)
    names = [name for name in shown if not is_placeholder(name)]
    author = next(iter(names[1:] or names), None)
    aliases, details = tuple(dict.fromkeys(names)), {"date": one_line(message.date)}
    details |= {} if names else UNNAMED
    return Document(text, path, "", author, details, aliases, placed(omissions, kept, text))


def stretches(text: str, others: re.Pattern[str], reason: str) -> Iterator[Stretch]:
    """The text, with this reason wherever the pattern matches. Its group `code` is pasted code."""
    at = 0
    for found in others.finditer(text):
        yield from (
            (text[at : found.start()], None),
            (found[0], CODE if found.lastgroup == "code" else reason),
        )
        at = found.end()
    yield text[at:], None


def without_code(text: str) -> Iterator[Stretch]:
    """For a program in which backticks also set a word in another font: code has several lines."""
    for words, reason in stretches(text, _FENCED, CODE) if "```" in text else [(text, None)]:
        yield words, reason if "\n" in words else None


def owner_of(place: str) -> tuple[str, ...]:
    return f"{OWNER} of {place}", OWNER


def date_of(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds else ""


def unescaped(text: str) -> str:
    """Slack, X and Reddit write these three characters, and no others, as HTML does."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
