"""One person's mail under one address, though Exchange often gives only its directory's path."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from whosehand.readers.records import Document

_PATH = re.compile(r"/o=|imceaex-", re.IGNORECASE)


def is_path(address: str) -> bool:
    """Such as /O=CLUB/OU=STAFF/CN=RECIPIENTS/CN=IDA, or that wrapped up as an address."""
    return bool(_PATH.match(address))


def lacks_address(message: Document) -> bool:
    return any("@" not in first or is_path(first) for first in message.aliases[:1])


class AddressBook:
    """Finds the address that goes with a path or a name, where the messages show only one."""

    def __init__(self, messages: Iterable[Document]) -> None:
        self._addresses = defaultdict[str, set[str]](set)
        self._paths = defaultdict[str, set[str]](set)
        for message in messages:
            for key in map(_key, message.aliases):
                self._paths[key].update(filter(is_path, message.aliases))
                if not lacks_address(message):
                    self._addresses[key].add(message.aliases[0])

    def completed(self, message: Document) -> Document:
        for key in map(_key, message.aliases if lacks_address(message) else ()):
            # A name with two paths is two people's.
            if len(self._addresses[key]) == 1 and len(self._paths[key]) <= 1:
                (address,) = self._addresses[key]
                return replace(message, author=address, aliases=(address, *message.aliases[::-1]))
        return message


def _key(alias: str) -> str:
    """A directory has "Marsh, Ida" for Ida Marsh."""
    return " ".join(sorted(alias.casefold().replace(",", " ").split()))
