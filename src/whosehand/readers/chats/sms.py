"""The text messages in the XML of SMS Backup & Restore."""

import re
from collections.abc import Iterator

from whosehand.readers.chats.messages import Message, date_of, owner_of
from whosehand.readers.documents.markup import Node
from whosehand.readers.documents.xml import closed_elements
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import blocks, file_encoding

_RECEIVED, _SENDER = "1", "137"
_NOBODY = (None, "", "null", "(Unknown)")
# The app writes an emoji as its two surrogates, which XML forbids, as it does control characters.
_REFERENCE = re.compile(r"&#(\d{1,7});")
_HELD = re.compile("\ufdd2(\\d+);")
# What a phone sends in the place of a reaction quotes the other party.
_REACTION = re.compile(
    r"(?s)(?:(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Removed an? .{1,20} from"
    r"|Reacted \S{1,8} to|[^\w\s]{1,8}\s+to)\s+[“\"].*[”\"]\s*"
    r"|(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned) an? (?:image|movie|attachment))"
)


def messages(file: File) -> Iterator[Message]:
    source = (_REFERENCE.sub(_held, block) for block in blocks(file, file_encoding(file, "utf-8")))
    contacts: dict[str, tuple[str, str]] = {}
    for message in closed_elements(source, ["sms", "mms"], file.path):
        is_received = (message.get("type") or message.get("msg_box")) == _RECEIVED
        contact = _contact(message, contacts)
        parts = (
            part.get("text") for part in message.iter("part") if part.get("ct") == "text/plain"
        )
        text = _restored(message.get("body") or "\n".join(p for p in parts if p not in _NOBODY))
        reason = "reactions" if _REACTION.fullmatch(text.replace("\u200b", "")) else None
        date = date_of(int(float(message.get("date") or 0)) // 1000)
        yield Message(contact if is_received else owner_of(file.path), date, [(text, reason)])
        message.clear()
        while message.getprevious() is not None:
            del message.getparent()[0]


def _contact(message: Node, contacts: dict[str, tuple[str, str]]) -> tuple[str, ...]:
    """The other party, whose number may come with or without its country's code."""
    parties, name = message.get("address") or "", message.get("contact_name")
    senders = (each.get("address") for each in message.iter("addr") if each.get("type") == _SENDER)
    is_group = "~" in parties
    number = next(senders, parties) if is_group else parties
    name = number if is_group or name in _NOBODY else _restored(name)
    key = number if re.search("[A-Za-z]", number) else re.sub(r"\D", "", number)[-9:]
    return *contacts.setdefault(key, (number, name)), name, number


def _held(reference: re.Match[str]) -> str:
    code = int(reference[1])
    is_forbidden = 0xD800 <= code <= 0xDFFF or (code < 32 and chr(code) not in "\t\n\r")
    return f"\ufdd2{code};" if is_forbidden else reference[0]


def _restored(text: str) -> str:
    halves = _HELD.sub(lambda held: chr(int(held[1])), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
