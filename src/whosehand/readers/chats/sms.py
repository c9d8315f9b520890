"""The text messages in the XML of SMS Backup & Restore."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from whosehand.readers.chats.messages import Message, date_of, owner_of
from whosehand.readers.chats.reactions import Reactions
from whosehand.readers.documents.markup import Node
from whosehand.readers.documents.xml import closed_elements
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import blocks, file_encoding

_RECEIVED, _SENDER = "1", "137"
_NOTHING = (None, "", "null", "(Unknown)")
_WITHHELD = re.compile(
    r"(?i)|-\d|null|insert-address-token|\(?unknown(?:[ _]\w+)?\)?|anonymous|private(?: number)?"
    r"|restricted|withheld|.*UNKNOWN_SENDER.*"
)
# The app writes an emoji as its two surrogates, which XML forbids, as it does control characters.
_REFERENCE = re.compile(r"&#(\d{1,7});")
_HELD = re.compile("\ufdd2(\\d+);")
_FEWEST_DIGITS, _ENOUGH_DIGITS = 7, 9  # of a number without its country's code


class _Record(NamedTuple):
    is_received: bool
    number: str
    """The other party's, or in a group the sender's."""
    name: str
    """Empty in a group, whose names are not tied to its numbers."""
    milliseconds: str
    text: str


def messages(file: File) -> Iterator[Message]:
    """It is read twice, since a contact's name or the message that is reacted to may come later."""
    contacts, reactions = _Contacts(), Reactions()
    for record in _records(file):
        contacts.find(record)
        reactions.note(record.text)
    for record in _records(file):
        sender = contacts.find(record) if record.is_received else owner_of(file.path)
        reason = "reactions" if reactions.is_reaction(record.text) else None
        date = date_of(int(float(record.milliseconds)) // 1000)
        yield Message(sender, date, [(record.text, reason)])


def _records(file: File) -> Iterator[_Record]:
    source = (_REFERENCE.sub(_held, block) for block in blocks(file, file_encoding(file, "utf-8")))
    for message in closed_elements(source, ["sms", "mms"], file.path):
        is_received = (message.get("type") or message.get("msg_box")) == _RECEIVED
        parts = (
            part.get("text") for part in message.iter("part") if part.get("ct") == "text/plain"
        )
        text = _restored(message.get("body") or "\n".join(p for p in parts if p not in _NOTHING))
        yield _Record(is_received, *_party(message), message.get("date") or "0", text)
        message.clear()
        while message.getprevious() is not None:
            del message.getparent()[0]


def _party(message: Node) -> tuple[str, str]:
    parties, name = message.get("address") or "", message.get("contact_name")
    if "~" not in parties:
        return parties, "" if name in _NOTHING else _restored(name)
    senders = (each.get("address") for each in message.iter("addr") if each.get("type") == _SENDER)
    return next(senders, None) or "", ""


@dataclass
class _Contact:
    digits: str
    number: str
    name: str = ""


class _Contacts:
    """One contact for a number, with or without its country's code."""

    def __init__(self) -> None:
        self._by_ending = defaultdict[str, list[_Contact]](list)

    def find(self, record: _Record) -> tuple[str, ...]:
        """The names of the record's party. A withheld number has none."""
        if _WITHHELD.fullmatch(number := record.number.strip()):
            return ()
        is_word = any(map(str.isalpha, number))  # a firm's name, or an e-mail address
        digits = "" if is_word else re.sub(r"\D", "", number).lstrip("0")[-_ENOUGH_DIGITS:]
        alike = self._by_ending[digits[-_FEWEST_DIGITS:] or number]
        same = (c for c in alike if c.digits.endswith(digits) or digits.endswith(c.digits))
        if (contact := next(same, None)) is None:
            alike.append(contact := _Contact(digits, number))
        # The longer form tells it from the same number in another country.
        contact.digits = max(contact.digits, digits, key=len)
        contact.name = contact.name or record.name
        return contact.number, contact.name or contact.number, record.name, number


def _held(reference: re.Match[str]) -> str:
    code = int(reference[1])
    is_forbidden = 0xD800 <= code <= 0xDFFF or (code < 32 and chr(code) not in "\t\n\r")
    return f"\ufdd2{code};" if is_forbidden else reference[0]


def _restored(text: str) -> str:
    halves = _HELD.sub(lambda held: chr(int(held[1])), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
