"""What a browser shows of a page, less menus and a publisher's additions."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from whosehand.readers.documents.markup import (
    PARAGRAPH,
    Node,
    Piece,
    Pieces,
    Reading,
    assemble,
    division,
    walk,
)
from whosehand.readers.documents.symbols import in_font
from whosehand.readers.records import Omission

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing
    main menu ol p plaintext pre search section summary table td textarea th tr ul xmp
    """.split()  # noqa: SIM905
)
_NOT_SHOWN = frozenset(
    """head title script style template noscript noembed noframes svg iframe object audio video
    canvas select datalist button del rt rp annotation annotation-xml""".split()  # noqa: SIM905
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4"})
_PREFORMATTED = frozenset({"pre", "listing", "plaintext", "xmp", "textarea"})
# By epub:type, by the role doc-..., or by the classes that Project Gutenberg's books use.
REASONS = {
    label: reason
    for reason, labels in {
        "the distributor's header and licence": "pg-boilerplate pgheader pgfooter",
        "front and back matter": """cover titlepage title-page halftitlepage copyright-page imprint
            colophon imprimatur contributors other-credits seriespage index""",
        "contents": "toc toc-brief landmarks page-list pagelist loi lot",
        "transcribers' notes": "transnote tnote tnotes transcriber transcribers-note",
        "notes": """footnote footnotes endnote endnotes rearnote rearnotes noteref fnanchor
            footnote-ref sdfootnoteanc sdendnoteanc MsoFootnoteReference MsoFootnoteText
            MsoEndnoteReference MsoEndnoteText""",
        "page numbers": "pagebreak pagenum pageno x-ebookmaker-pageno",
    }.items()
    for label in labels.split()
}
_EVERYDAY_CLASSES = frozenset({"cover", "index", "pagebreak", "lot", "contributors", "titlepage"})

_HIDDEN = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SHOWN_AS_BLOCK = re.compile(r"display\s*:\s*(block|flex|grid|list-item|table)", re.IGNORECASE)
_EMOJI = re.compile("[\u200d\u2600-\u27bf\u2b50\ufe0f\U0001f000-\U0001faff]+")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(pre|break-spaces)", re.IGNORECASE)
_SYMBOL_FONT = re.compile(r"font-family\s*:\s*['\"]?(wingdings|symbol)\b", re.IGNORECASE)
_CSS_TOKEN = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|([{};])", re.DOTALL)
_XHTML = re.compile(r"\s*<\?xml|.{0,1000}<html[^>]*xmlns=", re.DOTALL)
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][\w:-]*+)((?:\s[^<>]*)?)/>")
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n[\w-]+ ?[:=].*?\n(\1|\.\.\.) *\n", re.DOTALL)


class Page:
    """Mail and e-books leave out more than a page does, and override `expand`."""

    def __init__(self, source: str, css: str = "") -> None:
        if _XHTML.match(source):  # to an HTML parser, <title/> would swallow the whole page
            source = _SELF_CLOSED.sub(r"<\1\2></\1>", source)
        self.tree = LexborHTMLParser(source)
        self.preformatted = 0
        self.hidden: set[int] = set()
        sheets = [s for s in self.tree.css("style") if "print" not in (s.attrs.get("media") or "")]
        for selector, hides in _display_rules("\n".join([css, *(s.text() for s in sheets)])):
            try:
                found = {node.mem_id for node in self.tree.css(selector)}
            except SelectolaxError:  # a browser, too, skips a rule that it cannot follow
                continue
            (self.hidden.update if hides else self.hidden.difference_update)(found)

    def pieces(self) -> Iterator[Piece]:
        return walk([self.tree.body] if self.tree.body else [], self.expand)

    def expand(self, node: Node) -> Pieces:
        name, attributes = node.tag, node.attributes
        style = attributes.get("style") or ""
        edge = PARAGRAPH if name in _BLOCKS or _SHOWN_AS_BLOCK.search(style) else ""
        if name == "br":
            yield "\n"
        elif name == "img":  # many sites draw an emoji as a picture
            yield alt if _EMOJI.fullmatch(alt := attributes.get("alt") or "") else ""
        elif name in _NOT_SHOWN or (name == "dialog" and "open" not in attributes):
            return
        elif name != "body" and self._is_hidden(node, attributes, style):
            yield Omission("hidden text", _words(node))
        elif reason := _reason(name, attributes):
            yield from (edge, Omission(reason, _words(node)))
        elif font := _SYMBOL_FONT.search(f"{style};font-family:{attributes.get('face')}"):
            yield from (edge, in_font(node.text(), font[1]), edge)
        else:
            keeps_lines = name in _PREFORMATTED or bool(_KEEPS_LINES.search(style))
            self.preformatted += keeps_lines
            yield edge
            if name in _HEADINGS:
                yield from division(int(name[1]), _words(node))
            yield from self.children(node)
            yield edge
            self.preformatted -= keeps_lines

    def children(self, node: Node) -> Pieces:
        for child in node.iter(include_text=True):
            if child.is_text_node:
                text = child.text_content
                yield text if self.preformatted else text.replace("\n", " ")
            elif child.is_element_node:
                yield child

    def _is_hidden(self, node: Node, attributes: dict[str, str | None], style: str) -> bool:
        if attributes.get("hidden", "until-found") != "until-found" or _HIDDEN.search(style):
            return True
        return node.mem_id in self.hidden and "display" not in style


def read_html(source: str, path: str) -> Reading:
    return assemble(Page(source).pieces(), path)


def read_markdown(source: str, path: str) -> Reading:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    body = _FRONT_MATTER.sub("", source)
    markdown = MarkdownIt().enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)
    return read_html(markdown.render(body), path)


def _reason(name: str, attributes: dict[str, str | None]) -> str | None:
    if not attributes:
        return "menus" if name == "nav" else None
    classes = (attributes.get("class") or "").split() if name != "body" else []
    labels = [
        *(attributes.get("epub:type") or "").split(),
        (attributes.get("role") or "").removeprefix("doc-"),
        *(label for label in classes if label not in _EVERYDAY_CLASSES),
    ]
    if name == "div" and (attributes.get("id") or "").startswith(("sdfootnote", "sdendnote")):
        return "notes"  # as LibreOffice saves them
    if name == "div" and attributes.get("title") in ("header", "footer"):
        return "running heads"
    is_menu = name == "nav" or attributes.get("role") == "navigation"
    return next(filter(None, map(REASONS.get, labels)), "menus" if is_menu else None)


def _words(node: Node) -> str:
    return str(node.text(separator=" "))


def _display_rules(css: str) -> Iterator[tuple[str, bool]]:
    """The selectors that hide or show an element on any screen, in order."""
    if "none" not in css and "hidden" not in css:
        return
    depth, start, selector, text = 0, 0, "", ""
    for token in _CSS_TOKEN.finditer(css):
        text, start = text + css[start : token.start()], token.end()
        if token[1] == "{":
            depth += 1
            selector = text.strip() if depth == 1 else "@"
        elif token[1]:
            if depth == 1 and not selector.startswith("@") and re.search("display|visib", text):
                yield selector, bool(_HIDDEN.search(text))
            depth = max(0, depth - (token[1] == "}"))
        text = "" if token[1] else text
