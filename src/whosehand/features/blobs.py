"""The envelope of every cached blob: an encoding's number, then a checksum of the rest."""

import struct
import zlib

from whosehand.errors import WhosehandError

_ENCODING = 1
_HEADER = struct.Struct("<II")


def seal(content: bytes) -> bytes:
    return _HEADER.pack(_ENCODING, zlib.crc32(content)) + content


def is_intact(blob: bytes) -> bool:
    return blob[: _HEADER.size] == _HEADER.pack(_ENCODING, zlib.crc32(_content(blob)))


def unseal(blob: bytes) -> memoryview:
    if not is_intact(blob):
        raise WhosehandError("Cached counts are damaged. Drop them with `prune()`.")
    return _content(blob)


def _content(blob: bytes) -> memoryview:
    return memoryview(blob)[_HEADER.size :]
