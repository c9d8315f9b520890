"""The messages of Telegram's JSON export, of one chat or of a whole account."""

from collections.abc import Iterable, Iterator
from typing import Any

from whosehand.errors import WhosehandError
from whosehand.readers.formats.markup import placed
from whosehand.readers.metadata import tidy
from whosehand.readers.records import Document, Omission

_NOT_TYPED = {"blockquote": "quotations", "bot_command": "placeholders"}


def read_telegram(messages: Iterable[Any], path: str) -> Iterator[Document]:
    names: dict[str, str] = {}
    taken: set[str] = set()
    for number, message in enumerate(messages, 1):
        where = f"{path}#{number}"
        try:
            stretches = list(_stretches(message))
        except (AttributeError, KeyError, TypeError):
            raise WhosehandError(
                f"{where} is no Telegram message. Export the chat again."
            ) from None
        row = tidy({key: str(message.get(key) or "") for key in ("from", "from_id", "date")})
        sender, name = row["from_id"] or row["from"], row["from"]
        if sender not in names:  # two people may go by one name
            names[sender] = (
                f"{name} ({sender})" if name and name.casefold() in taken else name or sender
            )
            taken.add(names[sender].casefold())
        kept, omissions = [""], []
        for words, reason in stretches:
            if not reason:
                kept[-1] += words.replace("\xa0", " ")
            elif words:
                omissions.append(Omission(reason, words))
                kept.append("")
        text = "".join(kept).strip()
        if text or omissions:
            aliases = tuple(filter(None, (sender, name, sender.removeprefix("user"))))
            details, left_out = {"date": row["date"]}, placed(omissions, kept, text)
            yield Document(text, where, "", names[sender] or None, details, aliases, left_out)


def _stretches(message: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    reason = None
    if message.get("type") == "service":
        reason = "system lines"
    elif "forwarded_from" in message:  # which is null if the account was deleted
        reason = "forwarded messages"
    elif "via_bot" in message:
        reason = "messages made by bots"
    text = message.get("text") or message.get("text_entities") or []
    for entity in [text] if isinstance(text, str) else text:
        if isinstance(entity, str):
            yield entity, reason
        else:
            yield "" + entity["text"], reason or _NOT_TYPED.get(entity["type"])
