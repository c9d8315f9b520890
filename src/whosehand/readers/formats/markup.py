"""The words of HTML, Markdown, TEI and Word files. One walk serves all four."""

import html.entities
import io
import re
import zipfile
from collections.abc import Callable
from typing import Any

from lxml import etree

from whosehand.errors import WhosehandError
from whosehand.readers import limits

Element = Any  # lxml has no type annotations
Rule = Callable[[str, Element], str | None]
"""From an element's name and the element to what stands in its place; None to go inside it."""

_JOIN = "\0"  # marks a line break inside a word; no parser lets a NUL through

_HTML_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu ol p pre section
    summary table td th tr ul""".split()  # noqa: SIM905
)
_HTML_FIXED = {"br": "\n"} | dict.fromkeys(
    """head title script style template noscript nav svg iframe object select button del rt
    rp""".split(),  # noqa: SIM905
    "",
)
_FRONT_MATTER = re.compile(r"\A\s*--- *\n[\w-]+:.*?\n(---|\.\.\.) *\n", re.DOTALL)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)

_TEI_BLOCKS = frozenset(
    """ab byline cell closer dateline div epigraph head item l label lg opener p postscript row
    salute signed sp speaker stage text trailer u addrLine""".split()  # noqa: SIM905
)
_TEI_OMITTED = frozenset(
    "teiHeader note front back fw del figDesc facsimile standOff rdg gap".split()  # noqa: SIM905
)
_TEI_EDITORIAL = frozenset({"corr", "reg", "expan"})

_WORD_FIXED = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_OMITTED = frozenset({"pPr", "del", "moveFrom", "Fallback", "rt"})


def html_text(source: str, path: str, *, quotations: str | None = None) -> str:
    """What a browser shows, less menus. `quotations` stands in for each block quotation."""

    def rule(name: str, element: Element) -> str | None:
        if "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
            return ""
        return quotations if name == "blockquote" else _HTML_FIXED.get(name)

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(source.encode(), parser)
    if parser.error_log.filter_from_fatals():  # the parser gave up, and the rest would be lost
        raise WhosehandError(f"{path} is HTML that cannot be read whole. Save it as plain text.")
    return "" if root is None else _flatten(root, _HTML_BLOCKS, rule)


def markdown_text(source: str, path: str) -> str:
    from markdown_it import MarkdownIt

    body = _FRONT_MATTER.sub("", source)
    return html_text(MarkdownIt().enable(["table", "strikethrough"]).render(body), path)


def tei_text(source: str, path: str) -> str:
    """The body of a TEI file as its author wrote it: no header, notes or editor's readings."""

    def rule(name: str, element: Element) -> str | None:
        if name in ("lb", "pb", "cb"):
            return _JOIN if element.get("break") == "no" else "\n" if name == "lb" else " "
        editorial = name in _TEI_EDITORIAL and _name(element.getparent()) == "choice"
        return "" if editorial or name in _TEI_OMITTED else None

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(source.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise WhosehandError(f"{path} is not well-formed XML ({error.msg}). Mend it.") from None
    if _name(root) not in ("TEI", "TEI.2", "teiCorpus"):
        raise WhosehandError(f"{path} is XML but not TEI. Save its text as plain text.")
    for entity in root.iter(etree.Entity):
        if entity.name not in html.entities.name2codepoint:
            raise WhosehandError(
                f"{path} uses the entity {entity.text}, and entities are never expanded. "
                "Put its text in its place."
            )
    for choice in root.iter("{*}choice"):  # space between the readings is only indentation
        choice.text = None
        for reading in choice:
            reading.tail = None
    return re.sub(rf"[-¬]?\s?{_JOIN}\s*", "", _flatten(root, _TEI_BLOCKS, rule))


def docx_text(data: bytes, path: str) -> str:
    """A Word file's body with its tables and text boxes, as if tracked changes were accepted."""
    import docx

    def rule(name: str, element: Element) -> str | None:
        if name == "t":
            return str(element.text or "")
        if name in _WORD_OMITTED or (name == "r" and _is_hidden(element)):
            return ""
        # Only w:t holds words. Other leaves hold field codes, or the positions of pictures.
        return None if len(element) else _WORD_FIXED.get(name, "")

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        markup = sum(member.file_size for member in members if "/media/" not in member.filename)
        limits.check(path, "bytes of markup", markup, limits.MARKUP_BYTES)
        unpacked = sum(member.file_size for member in members)
        limits.check(path, "unpacked bytes", unpacked, limits.DOCUMENT_BYTES)
        body = docx.Document(io.BytesIO(data)).element.body
    except WhosehandError:
        raise
    except Exception:  # python-docx passes on whatever zipfile, zlib and lxml raise
        raise WhosehandError(
            f"{path} is damaged, protected by a password, or no Word file. Save it again as .docx."
        ) from None
    return "" if body is None else _flatten(body, frozenset({"p"}), rule, own_text=False)


def _is_hidden(run: Element) -> bool:
    switch = run.find("{*}rPr/{*}vanish")
    return switch is not None and not {"0", "false", "off"} & set(switch.values())


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _flatten(root: Element, blocks: frozenset[str], rule: Rule, *, own_text: bool = True) -> str:
    """The text below `root`, with a blank line between blocks and no space added within a word."""
    pieces: list[str] = []
    preformatted = 0

    def add(text: str | None) -> None:
        if text and own_text:
            pieces.append(text if preformatted else text.replace("\n", " "))

    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        name = _name(element)
        if name in blocks:
            pieces.append("\n\n")
        if name == "pre":
            preformatted += 1 if event == "start" else -1
        if event != "start":
            add(element.tail)
        elif element.tag is etree.Entity:
            add(html.unescape(element.text))
        elif (replacement := rule(name, element)) is None:
            add(element.text)
        else:
            pieces.append(replacement)
            walk.skip_subtree()
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
