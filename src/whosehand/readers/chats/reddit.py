"""The posts, comments and messages in the tables that Reddit gives of an account."""

import re
from collections.abc import Iterator

from whosehand.readers.chats.messages import Message, Stretch, owner_of, stretches, unescaped
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import file_encoding, lines
from whosehand.readers.tables.rows import Columns, separated_rows

_GONE = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]")
# As Markdown has them. A quotation runs on to a blank line, a heading or a list, and ">!" opens
# a spoiler.
_CODE_OR_QUOTATION = re.compile(
    r"(?P<code>```(?s:.+?)```|^~~~.*\n(?s:.*?)^~~~$"
    r"|(?<=\n\n)(?: {4}|\t)(?!\s*(?:[*+-]|\d+\.) ).*(?:\n+(?: {4}|\t).*)*)"
    r"|^ {0,3}>(?!!|[_.]*<).*(?:\n(?![^\S\n]*$|#+ |[*+-] |```).*)*",
    re.MULTILINE,
)
_TARGET = r"\((?:\\.|[^()\\\n]|\([^()\n]*\)){0,2000}+\)"
_LINK = re.compile(
    rf"!\[[^\[\]\n]*\]{_TARGET}|(?<!\\)\[(?P<label>(?:\\.|[^\[\]\\\n])*+)\](?:{_TARGET}|\[\d+\])"
    r"|^\[[^\[\]\n]+\]: +https?://.*",
    re.MULTILINE,
)
_ESCAPE = re.compile(r"\\([\\_*~^#>\[\]()`.+-])")  # which the editor puts before what was typed
_ACCOUNT = re.compile(r'(?i)"?account name"?[,;\t]"?([\w-]+)')


def messages(file: File, body: str) -> Iterator[Message]:
    """`body` is the heading of the column of texts."""
    owner = _account(file.beside.get("statistics.csv")) or owner_of(file.folder)
    for _, row in separated_rows(file, Columns(body), has_authors=False):
        parts = (row.get(key, "") for key in ("title", "text"))
        text = "\n\n".join(part for part in parts if part and part not in _GONE)
        text = unescaped(text).replace("&#x200B;", "").replace("&nbsp;", " ")  # the editor's gaps
        name = row.get("from") or row.get("username")
        sender = (name.removeprefix("/").removeprefix("u/"),) if name else owner
        date = row.get("date") or row.get("created_at", "")
        yield Message(sender, date, _words(text))


def _words(text: str) -> Iterator[Stretch]:
    for words, reason in stretches(text, _CODE_OR_QUOTATION, "quotations"):
        if reason:
            yield words, reason
            continue
        for part, is_link in stretches(words, _LINK, "placeholders"):
            link = _LINK.match(part) if is_link else None
            if link and link["label"]:
                yield _ESCAPE.sub(r"\1", link["label"]), None
                yield part[link.end("label") + 1 :], "link targets"
            else:
                yield _ESCAPE.sub(r"\1", part), is_link


def _account(statistics: File | None) -> tuple[str, ...]:
    rows = lines(statistics, file_encoding(statistics)) if statistics else ()
    return tuple(found[1] for found in map(_ACCOUNT.match, rows) if found)
