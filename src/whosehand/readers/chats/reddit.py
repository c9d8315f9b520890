"""The posts, comments and messages in the tables that Reddit gives of an account."""

import re
from collections.abc import Iterator

from whosehand.readers.chats.messages import Message, owner_of, stretches, unescaped
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import file_encoding, lines
from whosehand.readers.tables.rows import Columns, separated_rows

_GONE = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]")
_QUOTATION = re.compile(r"^ {0,3}>(?!!|[_.]*<).*", re.MULTILINE)  # ">!" opens a spoiler
_ACCOUNT = re.compile(r'(?i)"?account name"?[,;\t]"?([\w-]+)')


def messages(file: File, body: str) -> Iterator[Message]:
    """`body` is the heading of the column of texts."""
    owner = _account(file.beside.get("statistics.csv")) or owner_of(file.folder)
    for _, row in separated_rows(file, Columns(body), has_authors=False):
        parts = (row.get(key, "") for key in ("title", "text"))
        text = "\n\n".join(part for part in parts if part and part not in _GONE)
        text = unescaped(text).replace("&#x200B;", "")  # which Reddit's editor writes for a gap
        name = row.get("from") or row.get("username")
        sender = (name.removeprefix("/").removeprefix("u/"),) if name else owner
        date = row.get("date") or row.get("created_at", "")
        yield Message(sender, date, stretches(text, _QUOTATION, "quotations"))


def _account(statistics: File | None) -> tuple[str, ...]:
    rows = lines(statistics, file_encoding(statistics)) if statistics else ()
    return tuple(found[1] for found in map(_ACCOUNT.match, rows) if found)
