"""The work in an e-book: its chapters in reading order, without the publisher's pages."""

import re
from collections.abc import Callable, Iterator

from whosehand.errors import WhosehandError
from whosehand.readers.decoding import decode
from whosehand.readers.documents.html import REASONS, Page
from whosehand.readers.documents.markup import (
    PARAGRAPH,
    Node,
    Piece,
    Pieces,
    Reading,
    assemble,
    declared_charset,
)
from whosehand.readers.documents.package import open_markup, resolve
from whosehand.readers.documents.xml import parse
from whosehand.readers.records import Omission

_MATTER = "front and back matter"
_PAGE_CHARACTERS = 5000
_ENTRIES = frozenset({"p", "li", "tr", "div"})
_NOTICE_CLASSES = frozenset({"copyright", "legalnotice"})  # as DocBook marks them
_TELLING_NAME = re.compile(
    r"(?:.*[/_-])?(?:cover|title-?page|toc|contents"
    r"|(?P<legal>(?:un)?copyright|licen[cs]e|colophon|imprint))(?:[_-]?page)?\.\w+",
    re.IGNORECASE,
)
_LEGAL = re.compile(
    r"(?P<claim>©|\(c\) ?\d{4}|copyright,? (?:\d{4}|by\b))|(?P<number>\bISBN\b)"
    r"|(?P<reserved>rights reserved|Rechte vorbehalten|droits réservés|derechos reservados"
    r"|reservados todos|diritti riservati|direitos reservados|rechten voorbehouden|права защищены)"
    r"|(?P<ban>no part of this|public domain|creative commons|licen[cs]ed (?:under|for)"
    r"|this licen[cs]e|terms of (?:use|the))"
    r"|(?P<printing>first (?:published|edition)|published (?:by|in)|printed (?:in|by|and)|typeset"
    r"|library of congress|british library)",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r" [^\sA-Z]+ \S+[.?!…][\"'”’»]?(?: |$)|\w[。？！]")


class _Chapter(Page):
    def expand(self, node: Node) -> Pieces:
        """A line that is nothing but a link into the book is an entry in its contents."""
        if node.tag in _ENTRIES and _is_entry(node):
            return PARAGRAPH, Omission("contents", node.text())
        classes = (node.attrs.get("class") or "").lower().split()
        if _NOTICE_CLASSES.intersection(classes) and len(node.text()) < _PAGE_CHARACTERS:
            return PARAGRAPH, Omission(_MATTER, node.text(separator=" "))
        return super().expand(node)


def read_epub(data: bytes, path: str) -> Reading:
    with open_markup(data, path, "EPUB") as member:
        return assemble(_pieces(member, path), path)


def _pieces(member: Callable[[str], bytes | None], path: str) -> Iterator[Piece]:
    container = parse(member("META-INF/container.xml") or b"")
    root = container.find(".//{*}rootfile").get("full-path")
    package = parse(member(root) or b"")
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    sheets = (item for item in items.values() if item.get("media-type") == "text/css")
    css = b"\n".join(member(resolve(root, item.get("href"))) or b"" for item in sheets)
    locks = parse(member("META-INF/encryption.xml") or b"<none/>").iter("{*}CipherReference")
    locked = {resolve("", lock.get("URI")) for lock in locks}
    guide = {
        resolve(root, page.get("href")): REASONS.get(page.get("type"))
        for page in package.iterfind("{*}guide/{*}reference")
        if "#" not in page.get("href")  # else it is only a place in a chapter
    }
    spine = package.findall("{*}spine/{*}itemref")
    for entry in spine:
        item = items[entry.get("idref")]
        name = resolve(root, item.get("href"))
        if name in locked:
            raise WhosehandError(f"{path} is locked by DRM. Get a copy that is not.")
        if "image/" in item.get("media-type", ""):
            continue
        if (markup := member(name)) is None:
            raise WhosehandError(f"{path} lacks its chapter {name}. Get a fresh copy.")
        source = decode(markup, path, declared_charset(markup) or "utf-8")
        pieces = list(_Chapter(source, css.decode(errors="replace")).pieces())
        reason = "contents" if "nav" in item.get("properties", "").split() else guide.get(name)
        words = (each for each in pieces if isinstance(each, str | Omission))
        page = "".join(each if isinstance(each, str) else each.text for each in words)
        if entry.get("linear") == "no" or _is_publishers(name, page):
            reason = reason or _MATTER
        # The file with the title page or the contents may go on into the first chapter.
        is_long = sum(len(each) for each in pieces if isinstance(each, str)) > _PAGE_CHARACTERS
        if reason and len(spine) > 1 and (not is_long or re.search("licen|copyr", name.lower())):
            yield Omission(reason, page)
        else:
            yield from pieces


def _is_publishers(name: str, page: str) -> bool:
    """A file's name is only a hint, since a chapter may be called "Under cover"."""
    signs = {sign.lastgroup for sign in _LEGAL.finditer(page)}
    paragraphs = [" ".join(each.split()) for each in page.split(PARAGRAPH)]
    prose = [each for each in paragraphs if _SENTENCE.search(each)]
    own = sum(len(each) for each in prose if not _LEGAL.search(each))
    legal = sum(len(each) for each in paragraphs if _LEGAL.search(each))
    if not (named := _TELLING_NAME.fullmatch(name)):
        return len(signs) > 1 and own < 2 * legal
    return not prose or own < 2 * legal or bool(named["legal"] and len(signs) > 1)


def _is_entry(node: Node) -> bool:
    links = (
        [child for child in node.iter() if child.tag == "a"] if node.tag != "tr" else node.css("a")
    )
    inward = [link for link in links if ":" not in (link.attrs.get("href") or ":")]
    linked = sum(len(link.text(strip=True)) for link in inward)
    return linked > 0 and linked >= 0.8 * len(node.text(strip=True))
