"""What the pages of an OpenDocument text show, as if its tracked changes were accepted."""

from whosehand.readers.documents.markup import (
    PARAGRAPH,
    Node,
    Pieces,
    Reading,
    assemble,
    attribute,
    content,
    name_of,
    walk,
)
from whosehand.readers.documents.package import damaged, open_markup
from whosehand.readers.documents.symbols import in_font
from whosehand.readers.documents.xml import parse
from whosehand.readers.records import Omission

_KIND = "OpenDocument text"
_FIXED = {"s": " ", "tab": "\t", "line-break": "\n"} | dict.fromkeys(
    ("", "desc", "binary-data", "forms", "number", "ruby-text", "script", "object"), ""
)
_REASONS = {
    "note": "notes",
    "annotation": "comments",
    "tracked-changes": "deleted words",
    "placeholder": "placeholders",
    "table-of-content": "contents",
    "alphabetical-index": "index terms",
}


def read_odt(data: bytes, path: str) -> Reading:
    """From a package, or from the flat form, which is one XML file."""
    if not data.startswith(b"PK"):
        with damaged(path, _KIND):
            return _read([parse(data)], path)
    with open_markup(data, path, _KIND) as member:
        parts = (member("styles.xml") or b"<none/>", member("content.xml") or b"")
        return _read([parse(part) for part in parts], path)


def _read(parts: list[Node], path: str) -> Reading:
    styles = {attribute(s, "name"): s for part in parts for s in part.iter("{*}style")}
    displays, fonts = _inherited(styles, "display"), _inherited(styles, "font-name")

    def expand(element: Node) -> Pieces:
        name, style = name_of(element), element.attrib and attribute(element, "style-name")
        if name in _FIXED or (name == "title" and "svg" in element.tag):
            return (_FIXED.get(name, ""),)
        if name in _REASONS:
            return (_omission(_REASONS[name], element),)
        if displays.get(style or "") == "none" or _hides_itself(element, name):
            return (_omission("hidden text", element),)
        pieces = content(element)
        if font := fonts.get(style or ""):
            pieces = (in_font(each, font) if isinstance(each, str) else each for each in pieces)
        return (PARAGRAPH, *pieces, PARAGRAPH) if name in ("p", "h") else pieces

    (body,) = parts[-1].iterfind("{*}body/{*}text")
    return assemble(walk([body], expand), path)


def _inherited(styles: dict[str | None, Node], key: str) -> dict[str | None, str | None]:
    """Each style's value of a text property: its own, or its nearest ancestor's."""
    values: dict[str | None, str | None] = {None: None}
    for name in styles:
        heirs = []
        while name in styles and name not in values:
            own = (attribute(each, key) for each in styles[name].iterfind("{*}text-properties"))
            values[name] = next(filter(None, own), None)  # which also ends a circle of parents
            if not values[name]:
                heirs.append(name)
                name = attribute(styles[name], "parent-style-name")
        values |= dict.fromkeys(heirs, values.get(name))
    return values


def _hides_itself(element: Node, name: str) -> bool:
    if name == "section":
        return attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true"
    field = element.find("{*}hidden-paragraph") if name == "p" else element
    return field is not None and attribute(field, "is-hidden") == "true"


def _omission(reason: str, element: Node) -> Omission:
    paragraphs = list(element.iter("{*}p", "{*}h")) or [element]
    return Omission(reason, " ".join("".join(each.itertext()) for each in paragraphs))
