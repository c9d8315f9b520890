"""What a Rich Text file shows. striprtf reads it, once what it would misread is set right."""

import re
from collections.abc import Iterator

from striprtf.striprtf import font_table_group, rtf_to_text

from whosehand.readers.formats.markup import Reading, assemble
from whosehand.readers.formats.package import damaged
from whosehand.readers.records import Omission

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_CONCEALING = {"v": "hidden text", "deleted": "deleted words"}
_PARAGRAPH_ENDS = frozenset({"par", "cell", "nestcell"})
_GENERATED = frozenset({"listtext", "pntext", "xe", "tc"})  # list numbers and index entries
_PAGES = {None: "mac_roman", "10000": "mac_roman", "0": "cp1252", "1200": "cp1252"}
_EDGE = "\ufdd1"  # a noncharacter at each change between shown and concealed text


def read_rtf(data: bytes, path: str) -> Reading:
    with damaged(path, "Rich Text file"):
        source = data[data.index(b"{\\rtf") :].decode("latin-1")
        source = _explicit_fonts("".join(_tokens(source)))
        named = re.search(r"\\ansicpg(\d+)|\\mac\b", source[:200])
        page = "cp1252" if not named else _PAGES.get(named[1], f"cp{named[1]}")
        text = rtf_to_text(re.sub(r"\\ansicpg\d+", r"\\ansi", source), page, errors="replace")  # type: ignore[no-untyped-call]
    # An emoji is written as its two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
    reasons = {control[0]: reason for control, reason in _CONCEALING.items()}
    first, *rest = text.split(_EDGE)
    pieces = (Omission(reasons[run[0]], run[1:]) if run[0] in reasons else run[1:] for run in rest)
    return assemble([first, *pieces], path)


def _tokens(source: str) -> Iterator[str]:
    """The source, with each stretch of hidden or deleted text marked by a letter and `_EDGE`."""
    groups, at = [""], 0  # the control word that conceals each open group's text, if any
    while groups and (token := _TOKEN.match(source, at)):
        text, word, at, before = token[0], token[1], token.end(), groups[-1]
        if text == "{":
            groups.append(before)
        elif text == "}":
            groups.pop()
        elif word == "bin":
            text, at = "", at + max(0, int(token[2] or 0))
        elif word in _CONCEALING or word == "plain":
            groups[-1] = "" if word == "plain" or token[2] == "0" else word
        elif word in _PARAGRAPH_ENDS:
            text = r"\par\par "
        elif word in _GENERATED:
            text = "\\*" + text
        elif text[0] != "\\":
            text = _plain(text)
        if groups and groups[-1] != before:
            text += _EDGE + (groups[-1][:1] or "-")
        yield text
    if len(groups) > 1:
        raise ValueError("cut short")


def _explicit_fonts(source: str) -> str:
    """striprtf gives a font without a charset that of the next, and keeps a font past \\plain."""
    table = font_table_group(source)  # type: ignore[no-untyped-call]
    named = re.sub(r"(\\f\d++)(?![^;]*\\fcharset)", r"\1\\fcharset1", table)
    default = re.search(r"\\deff(\d+)", source)
    plain = rf"\\plain\\f{default[1] if default else 0}"
    return re.sub(r"(?<!\\)\\plain\b", plain, source.replace(table, named, 1))


def _plain(text: str) -> str:
    if len(text) > 200 and re.fullmatch(r"[0-9a-fA-F\r\n]+", text.strip()):
        return ""  # a picture
    text = re.sub(r'^\s*HYPERLINK(?= ")', "", text)  # or striprtf would add the link's address
    return re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", text)
