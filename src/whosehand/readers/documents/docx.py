"""What the pages of a Word file show, as if its tracked changes were accepted."""

import posixpath
import re
from collections.abc import Callable

from whosehand.readers.documents.markup import (
    PARAGRAPH,
    Node,
    Pieces,
    Reading,
    assemble,
    attribute,
    name_of,
    walk,
)
from whosehand.readers.documents.package import open_markup, resolve
from whosehand.readers.documents.symbols import in_font
from whosehand.readers.documents.xml import parse
from whosehand.readers.records import Omission

Embedded = Callable[[bytes, str], str]
"""From the bytes and the name of a file inside the document to its text."""

_FIXED = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = frozenset({"pPr", "rPr", "sdtPr", "tblPr", "trPr", "tcPr", "sectPr", "moveFrom", "rt"})
_OFF = ("0", "false", "off")
_CONTENTS = "Table of Contents"
_ENTRY = re.compile(r"TOC(\d|Heading)")  # styles
_FIELD: dict[str | None, list[bool]] = {"begin": [True], "separate": [False]}


def read_docx(data: bytes, path: str, embedded: Embedded) -> Reading:
    with open_markup(data, path, "Word file") as member:
        word = _Word(member, embedded)
        (body,) = parse(member(word.main) or b"").iterfind("{*}body")
        return assemble(walk([body], word.expand), path)


class _Word:
    """Names are matched in any namespace, since Strict and Transitional files differ in it."""

    def __init__(self, member: Callable[[str], bytes | None], embedded: Embedded) -> None:
        self.member, self.embedded = member, embedded
        self.main = self._links("").get("officeDocument", "word/document.xml")
        self.links = self._links(self.main)
        sheet = member(self.links.get("styles", "word/styles.xml"))
        styles = parse(sheet).iterfind("{*}style") if sheet else ()
        self.styles = {attribute(style, "styleId"): style for style in styles}
        self.hiding = {name: hides for name in self.styles if (hides := self._hides(name))}
        self.paragraph_hides = False
        self.fields: list[bool] = []  # for each open field, whether its code is still being read

    def expand(self, element: Node) -> Pieces:
        name = name_of(element)
        if name == "t":  # other leaves hold field codes, or the positions of pictures
            return () if any(self.fields) else ((element.text or "").replace("\n", " "),)
        if name in _NOT_TEXT:
            return ()
        if name == "r":
            return self._run(element)
        if name == "p" and _ENTRY.fullmatch(_value(element, "pPr", "pStyle") or ""):
            return _omission("contents", element), *element.iter("{*}fldChar")
        if name == "p":
            return self._paragraph(element)
        if name == "del" or (name == "tr" and element.find("{*}trPr/{*}del") is not None):
            return (_omission("deleted words", element),)
        if name == "sdt" and _switch(element, "sdtPr", "showingPlcHdr"):
            return (_omission("placeholders", element),)
        if name == "sdt" and _value(element, "sdtPr", "docPartObj", "docPartGallery") == _CONTENTS:
            return (_omission("contents", element),)
        if name == "AlternateContent":  # each branch shows the same thing
            return [each for each in element if each.find(".//{*}t") is not None][:1] or element[:1]
        if name in ("sym", "symEx"):
            code = chr(int(attribute(element, "char") or "20", 16))
            return (in_font(code, attribute(element, "font") or ""),)
        if name == "fldChar":
            kind = attribute(element, "fldCharType")
            self.fields[len(self.fields) - (kind != "begin") :] = _FIELD.get(kind, [])
        if name == "altChunk":
            target = self.links[attribute(element, "id") or ""]
            return PARAGRAPH, self.embedded(self.member(target) or b"", target), PARAGRAPH
        return element if len(element) else (_FIXED.get(name, ""),)

    def _paragraph(self, paragraph: Node) -> Pieces:
        outer = self.paragraph_hides
        self.paragraph_hides = _value(paragraph, "pPr", "pStyle") in self.hiding
        yield PARAGRAPH if name_of(paragraph.getparent()) == "txbxContent" else ""
        yield from paragraph
        self.paragraph_hides, self.fields = outer, [False] * len(self.fields)
        # A paragraph whose mark was deleted runs on into the next.
        yield "" if paragraph.find("{*}pPr/{*}rPr/{*}del") is not None else PARAGRAPH

    def _run(self, run: Node) -> Pieces:
        style = font = hidden = None
        if len(run) and name_of(settings := run[0]) == "rPr":
            style, hidden = _value(settings, "rStyle"), _switch(settings, "vanish")
            fonts = settings.find("{*}rFonts")
            font = fonts is not None and attribute(fonts, "ascii")
        if style == "PlaceholderText":
            return (_omission("placeholders", run),)
        # The run's own setting is final. Between two styles, hiding is a toggle.
        if hidden if hidden is not None else (style in self.hiding) != self.paragraph_hides:
            return _omission("hidden text", run), *run.iterfind("{*}fldChar")
        if font and not any(self.fields):
            return [in_font(e.text or "", font) if name_of(e) == "t" else e for e in run]
        return run  # type: ignore[no-any-return]

    def _hides(self, name: str | None) -> bool:
        for _ in self.styles:  # bounded, since styles may be based on each other in a circle
            if (style := self.styles.get(name)) is None:
                break
            if (hidden := _switch(style, "rPr", "vanish")) is not None:
                return hidden
            if (name := _value(style, "basedOn")) is None:
                break
        return False

    def _links(self, part: str) -> dict[str, str]:
        """A part's relationships, both by id and by the last word of their type."""
        folder, name = posixpath.split(part)
        listed = self.member(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            key: resolve(part, link.get("Target"))
            for link in (parse(listed).iterfind("{*}Relationship") if listed else ())
            for key in (link.get("Id"), link.get("Type").rpartition("/")[2])
        }


def _value(element: Node, *path: str) -> str | None:
    """The value of a setting below `element`; empty if it is there without one."""
    setting = element.find("/".join(f"{{*}}{name}" for name in path))
    return None if setting is None else attribute(setting, "val") or ""


def _switch(element: Node, *path: str) -> bool | None:
    value = _value(element, *path)
    return None if value is None else value not in _OFF


def _omission(reason: str, element: Node) -> Omission:
    leaves = element.iter("{*}t", "{*}delText", "{*}p", "{*}tab")
    return Omission(reason, "".join(leaf.text or " " for leaf in leaves))
