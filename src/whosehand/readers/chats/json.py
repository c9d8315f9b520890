"""A .json file, streamed: a program's export, or a list of objects that is a table of texts."""

from collections.abc import Iterator

from whosehand.errors import WhosehandError
from whosehand.readers.chats import discord, meta, slack, telegram, twitter
from whosehand.readers.chats.json_stream import JsonFile
from whosehand.readers.chats.messages import read_messages
from whosehand.readers.records import Document
from whosehand.readers.sources.files import File
from whosehand.readers.tables.rows import Columns, object_texts

_EXPORTS = {
    "Telegram": (telegram.is_message, telegram.messages),
    "Meta": (meta.is_message, meta.messages),
    "Discord or DiscordChatExporter": (discord.is_message, discord.messages),
    "Slack": (slack.is_message, slack.messages),
    "X": (twitter.is_message, twitter.messages),
}
_LISTS = {f"{name}.item" for name in ("messages", "data", "texts", *meta.LISTS)} | {"item"}


def read_json(file: File, columns: Columns) -> Iterator[Document]:
    source = JsonFile(file)
    if (place := _place_of_records(source, columns)) is None:
        return iter(())
    if place in telegram.ACCOUNT:
        return read_messages(telegram.messages(source, place), file.path, "Telegram")
    if place and isinstance(first := next(source.items(place), None), dict):
        for program, (is_message, messages) in _EXPORTS.items():
            if is_message(first, place):
                return read_messages(messages(source, place), file.path, program)
    return object_texts(_objects(source, place), file.path, columns)


def _place_of_records(source: JsonFile, columns: Columns) -> str | None:
    """ijson's prefix for the messages or rows: empty if they are in no list, None for no rows."""
    for prefix, event, _ in source.events():
        if event == "string" and prefix.lower() == (columns.text or "text").lower():
            break
        if event == "start_map" and prefix in telegram.ACCOUNT:
            return prefix
        if prefix == "item" or (event == "start_map" and prefix in _LISTS):
            return prefix
        if event == "end_array" and prefix in ("", "messages", *meta.LISTS):
            return None
    return ""


def _objects(source: JsonFile, prefix: str) -> Iterator[tuple[int, dict[str, object]]]:
    for number, item in enumerate(source.items(prefix), 1):
        if not isinstance(item, dict):
            raise WhosehandError(
                f'{source.file.path}, row {number}, is not like {{"text": "..."}}. Mend it.'
            )
        yield number, item
