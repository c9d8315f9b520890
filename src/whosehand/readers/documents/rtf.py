"""What a Rich Text file shows. striprtf reads it, once what it would misread is set right."""

import re
from collections.abc import Iterator

from striprtf.striprtf import font_table_group, rtf_to_text

from whosehand.readers.documents.markup import Reading, assemble
from whosehand.readers.documents.package import damaged
from whosehand.readers.documents.symbols import in_font
from whosehand.readers.records import Omission

_KIND = "Rich Text file"
_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_CONCEALING = {"v": "hidden text", "deleted": "deleted words"}
_PARAGRAPH_ENDS = frozenset({"par", "cell", "nestcell"})
_GENERATED = frozenset({"listtext", "pntext", "xe", "tc"})  # list numbers and index entries
_PAGES = {None: "mac_roman", "10000": "mac_roman", "0": "cp1252", "1200": "cp1252"}
_EDGE = "\ufdd1"  # a noncharacter on each side of the name of a run's concealment or symbol font


def read_rtf(data: bytes, path: str) -> Reading:
    with damaged(path, _KIND):
        first, *rest = _shown("".join(_marked(_source(data)))).split(_EDGE)
        return assemble([first, *map(_run, rest[::2], rest[1::2])], path)


def enclosed_html(data: bytes, path: str) -> str | None:
    """The page that Outlook has wrapped in Rich Text, as [MS-OXRTFEX] has it, if there is one."""
    if b"\\fromhtml" not in data[:200]:
        return None
    with damaged(path, _KIND):
        return _shown("".join(_unwrapped(_source(data))))


def _source(data: bytes) -> str:
    return data[data.index(b"{\\rtf") :].decode("latin-1")


def _shown(source: str) -> str:
    source = _explicit_fonts(source)
    named = re.search(r"\\ansicpg(\d+)|\\mac\b", source[:200])
    page = "cp1252" if not named else _PAGES.get(named[1], f"cp{named[1]}")
    text: str = rtf_to_text(re.sub(r"\\ansicpg\d+", r"\\ansi", source), page, errors="replace")  # type: ignore[no-untyped-call]
    # An emoji is written as its two surrogates.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def _run(mark: str, text: str) -> str | Omission:
    if mark in _CONCEALING:
        return Omission(_CONCEALING[mark], text)
    return "\n".join(in_font(line, mark) for line in text.split("\n"))


def _marked(source: str) -> Iterator[str]:
    """The source, with a mark wherever hidden or deleted text or a symbol font starts or stops."""
    table = font_table_group(source)  # type: ignore[no-untyped-call]
    body = source.find(table) + len(table)
    fonts = _symbol_fonts(table)
    groups, at = [("", "")], 0  # for each open group: what conceals its text, and its symbol font
    while groups and (token := _TOKEN.match(source, at)):
        text, word, at, before = token[0], token[1], token.end(), groups[-1]
        if text == "{":
            groups.append(before)
        elif text == "}":
            groups.pop()
        elif word == "bin":
            text, at = "", at + max(0, int(token[2] or 0))
        elif word == "plain":
            groups[-1] = "", ""
        elif word in _CONCEALING:
            groups[-1] = "" if token[2] == "0" else word, before[1]
        elif word == "f" and at > body:
            groups[-1] = before[0], fonts.get(token[2], "")
        elif word in _PARAGRAPH_ENDS:
            text = r"\par\par "
        elif word in _GENERATED:
            text = "\\*" + text
        elif text[0] != "\\":
            text = _plain(text)
        if groups and groups[-1] != before:
            text += _EDGE + (groups[-1][0] or groups[-1][1]) + _EDGE
        yield text
    if len(groups) > 1:
        raise ValueError("cut short")


def _symbol_fonts(table: str) -> dict[str, str]:
    """The names of the fonts that draw symbols for letters, by their numbers."""
    entries = re.sub(r"{\\\*[^{}]*}", "", table).split(";")
    named = (
        (number[1], re.sub(r"\\[a-z]+-?\d* ?|[{}\r\n]", "", entry).strip())
        for entry in entries
        if (number := re.search(r"\\f(\d+)", entry))
    )
    return {number: name for number, name in named if in_font("a", name) != "a"}


def _unwrapped(source: str) -> Iterator[str]:
    """The source with its HTML tags shown, and without what stands in for them in Rich Text."""
    standing_in = [False]
    for token in _TOKEN.finditer(re.sub(r"{\\\*\\htmltag\d* ?", r"{\\htmlrtf0 ", source)):
        text, word = token[0], token[1]
        if text == "{":
            standing_in.append(standing_in[-1])
        elif text == "}":
            standing_in[1:] = standing_in[1:-1]
        elif word == "htmlrtf":
            standing_in[-1] = token[2] != "0"
        elif standing_in[-1] and word != "f":
            continue
        yield f"\\{word}{token[2] or ''} " if word else _escaped(text)


def _explicit_fonts(source: str) -> str:
    """striprtf gives a font without a charset that of the next, and keeps a font past \\plain."""
    table = font_table_group(source)  # type: ignore[no-untyped-call]
    named = re.sub(r"(\\f\d++)(?![^;]*\\fcharset)", r"\1\\fcharset1", table)
    named = re.sub(r"\\fcharset2\b", r"\\fcharset0", named)  # a symbol's code is mapped later
    default = re.search(r"\\deff(\d+)", source)
    plain = rf"\\plain\\f{default[1] if default else 0}"
    return re.sub(r"(?<!\\)\\plain\b", plain, source.replace(table, named, 1))


def _plain(text: str) -> str:
    if len(text) > 200 and re.fullmatch(r"[0-9a-fA-F\r\n]+", text.strip()):
        return ""  # a picture
    # Or striprtf would add the link's address.
    return _escaped(re.sub(r'^\s*HYPERLINK(?= ")', "", text))


def _escaped(text: str) -> str:
    return re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", text)
