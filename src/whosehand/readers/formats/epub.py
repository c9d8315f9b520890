"""The work in an e-book: its chapters in reading order, without the publisher's pages."""

import re
from collections.abc import Callable, Iterator

from whosehand.errors import WhosehandError
from whosehand.readers.decoding import decode
from whosehand.readers.formats.html import REASONS, Page
from whosehand.readers.formats.markup import (
    PARAGRAPH,
    Node,
    Pieces,
    Reading,
    assemble,
    declared_charset,
)
from whosehand.readers.formats.package import open_markup, resolve
from whosehand.readers.formats.xml import parse
from whosehand.readers.records import Omission

_PAGE_CHARACTERS = 5000
_ENTRIES = frozenset({"p", "li", "tr", "div"})
_PUBLISHERS_PAGE = re.compile(
    r"(?:.*[/_-])?(cover|title-?page|toc|contents|(un)?copyright|licen[cs]e|colophon|imprint)"
    r"([_-]?page)?\.\w+",
    re.IGNORECASE,
)


class _Chapter(Page):
    def expand(self, node: Node) -> Pieces:
        """A line that is nothing but a link into the book is an entry in its contents."""
        if node.tag in _ENTRIES and _is_entry(node):
            return PARAGRAPH, Omission("contents", node.text())
        return super().expand(node)


def read_epub(data: bytes, path: str) -> Reading:
    with open_markup(data, path, "EPUB") as member:
        return assemble(_pieces(member, path), path)


def _pieces(member: Callable[[str], bytes | None], path: str) -> Iterator[str | Omission]:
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
        if entry.get("linear") == "no" or _PUBLISHERS_PAGE.fullmatch(name):
            reason = reason or "front and back matter"
        # The file with the title page or the contents may go on into the first chapter.
        is_long = sum(len(each) for each in pieces if isinstance(each, str)) > _PAGE_CHARACTERS
        if reason and len(spine) > 1 and (not is_long or re.search("licen|copyr", name.lower())):
            yield Omission(reason, "".join(p if isinstance(p, str) else p.text for p in pieces))
        else:
            yield from pieces


def _is_entry(node: Node) -> bool:
    links = (
        [child for child in node.iter() if child.tag == "a"] if node.tag != "tr" else node.css("a")
    )
    inward = [link for link in links if ":" not in (link.attrs.get("href") or ":")]
    linked = sum(len(link.text(strip=True)) for link in inward)
    return linked > 0 and linked >= 0.8 * len(node.text(strip=True))
