"""From a tree of markup to its text. Each format says what stands in the place of an element."""

import re
from collections.abc import Callable, Iterable, Iterator
from textwrap import shorten
from typing import Any, NamedTuple

from whosehand.readers.decoding import canonical
from whosehand.readers.records import Division, Omission

Node = Any  # of lxml or of Lexbor
Piece = str | Omission | Division
Pieces = Iterable[Any]
"""Strings, omissions, divisions, and nodes that are still to be expanded."""

RUN_OCR = "Run OCR on it, and check the result."
PARAGRAPH = "\n\n"
OMITTED = "\ufdd0"  # a noncharacter, which holds an omission's place while words are mended

# What typesetting adds to words: ligatures, soft hyphens, and marks that allow or forbid a break.
_TYPESETTING = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"} | {
    "\xad": "",
    "\u200b": "",
    "\u2060": "",
    "\u2010": "-",
    "\u2011": "-",
    "\xa0": " ",
}
_LONGEST_HEADING = 60
_TYPESET = re.compile(f"[{''.join(_TYPESETTING)}]")
_CHARSET = re.compile(
    rb"""(?:<\?xml[^>]*\bencoding|<meta[^>]*\bcharset)\s*=\s*["']?(?!utf-16)([\w:.-]+)""",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    text: str
    left_out: tuple[Omission, ...] = ()
    divisions: tuple[Division, ...] = ()


def declared_charset(data: bytes) -> str | None:
    """What XML or HTML says that it is in. If the claim is legible, it is not in UTF-16."""
    found = _CHARSET.search(data, 0, 2048)
    return found[1].decode() if found else None


def walk(pieces: Pieces, expand: Callable[[Node], Pieces]) -> Iterator[Piece]:
    """Depth first, and without recursion, since markup may be nested to any depth."""
    stack = [iter(pieces)]
    while stack:
        for piece in stack[-1]:
            if not isinstance(piece, Piece):
                stack.append(iter(expand(piece)))
                break
            yield piece
        else:
            stack.pop()


def content(element: Node) -> Pieces:
    """An XML element's text and children. A line break in the source is only a space."""
    if element.text:
        yield element.text.replace("\n", " ")
    for child in element:
        yield child
        if child.tail:
            yield child.tail.replace("\n", " ")


def name_of(element: Node) -> str:
    """Without the namespace. Empty for a comment, an instruction or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Node, name: str) -> str | None:
    """An XML attribute's value, in whatever namespace."""
    return next((v for key, v in element.items() if key.rpartition("}")[2] == name), None)


def assemble(pieces: Iterable[Piece], path: str, mend: Callable[[str], str] = str) -> Reading:
    """With single spaces, a blank line between paragraphs, and each omission in its place."""
    strings, omissions, opened = [], list[Omission](), {}
    for piece in pieces:
        if isinstance(piece, str):
            strings.append(piece.replace(OMITTED, ""))
        elif isinstance(piece, Division):  # it finds its place as an omission does
            strings.append(OMITTED)
            opened[len(omissions)] = piece
            omissions.append(Omission("", ""))
        elif words := " ".join(without_typesetting(piece.text, path).split()):
            strings.append(OMITTED)
            omissions.append(Omission(piece.reason, words))
    marked = without_typesetting(mend("".join(strings)), path)
    lines = (" ".join(line.split()) for line in marked.replace(OMITTED, "").split("\n"))
    text = re.sub(r"\n{3,}", PARAGRAPH, "\n".join(lines)).strip()
    found = placed(omissions, marked.split(OMITTED), text)
    divisions = tuple(each._replace(at=found[number].at) for number, each in opened.items())
    return Reading(text, tuple(each for each in found if each.reason), divisions)


def division(depth: int, heading: str) -> Pieces:
    """One that begins here, if it has a name."""
    name = shorten(heading.replace("\xad", "")[:1000], _LONGEST_HEADING, placeholder="…")
    return [Division(0, depth, name.rstrip("."))] if name else []


def placed(omissions: list[Omission], kept: list[str], text: str) -> tuple[Omission, ...]:
    """Each omission after its stretch of `kept`, which differs from `text` only in spacing."""
    result, at = [], 0
    for omission, before in zip(omissions, kept, strict=False):
        missing = _visible(before)
        while missing and at < len(text):
            at, missing = at + missing, missing - _visible(text[at : at + missing])
        result.append(Omission(omission.reason, omission.text, min(at, len(text))))
    return tuple(result)


def without_typesetting(text: str, path: str) -> str:
    return canonical(_TYPESET.sub(lambda mark: _TYPESETTING[mark[0]], text), path)


def _visible(text: str) -> int:
    return len("".join(text.split()))
