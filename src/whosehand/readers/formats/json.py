"""A .json file, streamed: Telegram's export, or a list of objects that is a table of texts."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import ijson

from whosehand.errors import WhosehandError
from whosehand.readers.files import File
from whosehand.readers.formats.rows import Columns, object_texts
from whosehand.readers.formats.telegram import read_telegram
from whosehand.readers.lines import blocks, json_encoding
from whosehand.readers.records import Document

_TELEGRAM = {"from", "from_id", "actor", "action", "date_unixtime"}
_ACCOUNT = ("chats.list.item.messages.item", "left_chats.list.item.messages.item")


def read_json(file: File, columns: Columns) -> Iterator[Document]:
    try:
        place = _place_of_records(file, columns)
        if place in _ACCOUNT:
            yield from read_telegram(chain(*(_items(file, each) for each in _ACCOUNT)), file.path)
            return
        first = next(_items(file, place), None)
        if place == "messages.item" and isinstance(first, dict) and _TELEGRAM & first.keys():
            yield from read_telegram(_items(file, place), file.path)
        else:
            yield from object_texts(_objects(file, place), file.path, columns)
    except ijson.JSONError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise WhosehandError(f"{file.path} is not valid JSON ({cause}). Mend it.") from None


def _place_of_records(file: File, columns: Columns) -> str:
    """ijson's prefix for the messages or rows. It is empty if they are not in a list."""
    for prefix, event, _ in ijson.parse(_Utf8(file), multiple_values=True):
        if event == "string" and prefix.lower() == (columns.text or "text").lower():
            break
        if event == "start_map" and prefix in ("chats", "left_chats"):
            return _ACCOUNT[0]
        if event == "start_map" and prefix in ("item", "messages.item", "data.item", "texts.item"):
            return str(prefix)
    return ""


def _items(file: File, prefix: str) -> Iterator[Any]:
    yield from ijson.items(_Utf8(file), prefix, multiple_values=True)


def _objects(file: File, prefix: str) -> Iterator[tuple[int, dict[str, object]]]:
    for number, item in enumerate(_items(file, prefix), 1):
        if not isinstance(item, dict):
            raise WhosehandError(
                f'{file.path}, row {number}, is not like {{"text": "..."}}. Mend it.'
            )
        yield number, item


class _Utf8:
    """A file as ijson needs it: in UTF-8, without a byte-order mark."""

    def __init__(self, file: File) -> None:
        self.blocks = (block.encode() for block in blocks(file, json_encoding(file)))

    def read(self, size: int) -> bytes:
        return next(self.blocks, b"") if size else b""
