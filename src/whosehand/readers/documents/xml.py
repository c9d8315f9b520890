"""XML, whose standard character names are known and whose other entities are never expanded."""

import html.entities
import re
from collections.abc import Iterable, Iterator

from lxml import etree

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.documents.markup import Node

_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split()  # noqa: SIM905
# HTML's names, which take in most of ISO 8879; its Greek letters; and those of early English.
_CHARACTERS = (
    {name[:-1]: text for name, text in html.entities.html5.items() if name.endswith(";")}
    | {f"{name}gr": chr(code) for code, name in enumerate(_GREEK, ord("α"))}
    | {f"{name.upper()}gr": chr(code).upper() for code, name in enumerate(_GREEK, ord("α"))}
    | {"longs": "ſ", "slong": "ſ", "yogh": "ȝ", "YOGH": "Ȝ", "wynn": "ƿ", "WYNN": "Ƿ"}
)
_NAME = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+);")
_SAFE = {"resolve_entities": False, "no_network": True}


def parse(data: bytes) -> Node:
    """A part of a package, which a program wrote."""
    return etree.fromstring(data, etree.XMLParser(huge_tree=True, **_SAFE))


def closed_elements(blocks: Iterable[str], names: list[str], path: str) -> Iterator[Node]:
    """The elements with one of these names, each as soon as it has been read."""
    tags = [f"{{*}}{name}" for name in names]
    parser = etree.XMLPullParser(("end",), tag=tags, encoding="utf-8", huge_tree=True, **_SAFE)
    started, held = False, 0
    try:
        for block in blocks:
            if text := (block if started else block.lstrip()):
                started = True
                parser.feed(_NAME.sub(_character, text).encode())
                if errors := parser.feed_error_log.filter_from_fatals():
                    raise _ill_formed(path, f"{errors[0].message}, line {errors[0].line}")
                held += len(text)
                limits.check(path, "characters of markup in one text", held, limits.MARKUP_BYTES)
                for _, element in parser.read_events():
                    held = 0
                    yield element
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _ill_formed(path, error.msg) from None
    yield from (element for _, element in parser.read_events())


def _character(name: re.Match[str]) -> str:
    return "".join(f"&#{ord(each)};" for each in _CHARACTERS.get(name[1], "")) or name[0]


def _ill_formed(path: str, cause: str) -> WhosehandError:
    return WhosehandError(f"{path} is not well-formed XML ({cause}). Mend it.")
