"""Tells the stretches of a text that are written from right to left."""

import re
from collections.abc import Iterator

_RIGHT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_LEFT_LETTER = re.compile(rf"[^\W\d_{_RIGHT}]")
_RIGHT_LETTER = re.compile(f"[{_RIGHT}]")
# From one such letter to the last before a letter of another direction, a path's slash, or a
# mark with which our own sentences part their items.
_STRETCH = re.compile(rf"([{_RIGHT}](?:(?:[^\w/“”();]|[\d_{_RIGHT}])*[{_RIGHT}])?)")


def is_right_to_left(text: str) -> bool:
    """By most of its letters."""
    right = len(_RIGHT_LETTER.findall(text))
    return right > 0 and right > len(_LEFT_LETTER.findall(text))


def stretches(text: str) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it runs from right to left."""
    return ((piece, at % 2 == 1) for at, piece in enumerate(_STRETCH.split(text)) if piece)
