"""Content hashes: the names under which texts, definitions and scores are kept."""

from hashlib import sha256
from typing import Any

import msgspec


def text_digest(text: str) -> str:
    """The SHA-256 of a text's UTF-8 bytes."""
    return sha256(text.encode()).hexdigest()


def fingerprint(*parts: object) -> str:
    """128 bits that stand for plain data, declarations and anything with a `fingerprint`."""
    encoded = msgspec.json.encode(parts, enc_hook=_own_fingerprint, order="deterministic")
    return sha256(encoded).hexdigest()[:32]


def _own_fingerprint(part: Any) -> Any:
    return part.fingerprint
