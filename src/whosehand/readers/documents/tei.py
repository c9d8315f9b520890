"""The body of a TEI text as its author wrote it, and each text of a teiCorpus."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from whosehand.errors import WhosehandError
from whosehand.readers.documents.hyphens import BREAK, mend_hyphens
from whosehand.readers.documents.markup import (
    OMITTED,
    PARAGRAPH,
    Node,
    Pieces,
    Reading,
    assemble,
    content,
    division,
    name_of,
    walk,
)
from whosehand.readers.documents.xml import closed_elements
from whosehand.readers.records import Omission

_BLOCKS = frozenset(
    """ab addrLine argument body byline cell closer dateline div div1 div2 div3 div4 epigraph head
    item l label lg line opener p postscript row salute signed sp stage text trailer u
    """.split()  # noqa: SIM905
)
_REASONS = {
    name: reason
    for reason, names in {
        "speaker labels": "speaker castList",
        "front and back matter": "front back",
        "notes": "note noteGrp",
        "running heads": "fw",
        "deleted words": "del",
        "index terms": "index",
        "editors' words": """desc figDesc vocal kinesic incident writing interp interpGrp span
            spanGrp certainty respons metamark wit witDetail listWit listApp listPerson listPlace
            listOrg listBibl fs rt""",
    }.items()
    for name in names.split()
}
_NOT_TEXT = frozenset({"teiHeader", "facsimile", "standOff", "binaryObject", "TEI", "TEI.2"})
_GAPS = frozenset(
    {"gap", "space", "caesura", "pause", "shift", "vocal", "kinesic", "incident", "speaker"}
)
_NAME_PARTS = frozenset({"forename", "surname", "roleName", "nameLink", "addName", "genName"})
_SOURCES = frozenset({"bibl", "biblStruct", "biblFull", "ref"})
_EDITORS_DIVISIONS = frozenset(
    {"apparatus", "bibliography", "commentary", "contents", "editorial", "index", "notes", "toc"}
)
_NUMBERED_DIVISIONS = frozenset({"volume", "book", "part", "act", "scene", "chapter", "canto"})
_EDITORIAL = frozenset({"corr", "reg", "expan", "ex", "supplied"})

# Noncharacters: no space here; a line's end; a line's end that is said to be inside a word.
_GLUE, _LINE, _INSIDE = "\ufdd1", "\ufdd2", "\ufdd3"
_HYPHENS = "-\u2010¬\xad⸗"
_CLOSING = re.compile(r"[,.;:!?…)\]}”’%、。，！？；：」』]+|['’](s|d|m|ll|re|ve)|n['’]t")
_OPENING = re.compile(r"[(\[{“„‘¿¡「『$£]+|(?i:[cdjlmnst]|qu|[a-z]*ll|un)['’]")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]+")


def read_tei(blocks: Iterable[str], path: str) -> Iterator[tuple[Reading, dict[str, str] | None]]:
    """Each text, and for one that is part of a corpus its `author` and `title`, where given."""
    for tei in closed_elements(blocks, ["TEI", "TEI.2"], path):
        bodies = tei.findall("{*}text") or tei.findall("{*}sourceDoc")
        if bodies:
            pieces = walk(bodies, _Edition(tei, path).expand)
            yield assemble(pieces, path, _mend), None if tei.getparent() is None else _details(tei)
        tei.clear()


class _Edition:
    def __init__(self, tei: Node, path: str) -> None:
        self.path = path
        self.quote_is_open = False
        # Some editions of tokens put no white space between them at all.
        pairs = [(w, w.getnext()) for w in tei.iter("{*}w")]
        gaps = [
            bool(w.tail or (w.text or "").endswith(" "))
            for w, following in pairs
            if following is not None and name_of(following) == "w"
        ]
        self.space = " " if sum(gaps) < len(gaps) / 2 else ""

    def expand(self, element: Node) -> Pieces:
        name, parent = name_of(element), name_of(element.getparent())
        if element.tag is etree.Entity or name == "include":
            what = f"the entity {element.text}" if not name else "an XInclude"
            raise WhosehandError(
                f"{self.path} uses {what}, and entities are never expanded. "
                "Put its text in its place."
            )
        gap = " " if name in _GAPS else ""
        if not name or name in _NOT_TEXT or (name == "am" and parent == "expan"):
            return ()
        if name in ("lb", "pb", "cb", "milestone"):
            return _break(element, name)
        if name == "g" and element.get("ref") in ("char:EOLhyphen", "char:EOLunhyphen"):
            return (_INSIDE,)
        if name in ("ref", "ptr") and _is_note_mark(element):
            return (_omission("notes", element),)
        if name == "formula" and element.get("notation"):
            return (_omission("formulas' markup", element),)
        if name in _NAME_PARTS and not element.tail and element.getnext() is not None:
            return *content(element), " " * (name_of(element.getnext()) in _NAME_PARTS)
        if name in _REASONS and not (name == "del" and parent == "restore"):
            return gap, _omission(_REASONS[name], element)
        if name.startswith("div") and element.get("type", "").lower() in _EDITORS_DIVISIONS:
            return PARAGRAPH, _omission("editors' words", element)
        if name in _SOURCES and (parent == "cit" or (parent == "epigraph" and name != "ref")):
            return (_omission("citations' sources", element),)
        if gap or (name == "supplied" and _is_editors(element)):
            return gap, _omission("editors' words", element)
        if name in ("choice", "app", "rdgGrp"):
            return _one_reading(element)
        if name == "subst":  # white space between its parts is only indentation
            return list(element)
        if name in ("w", "pc", "c") and parent != "w":
            return self._token(element, name)
        if name in _BLOCKS:
            self.quote_is_open = False
            opening = _opening(element) if name.startswith("div") else ()
            return PARAGRAPH, *opening, *content(element), PARAGRAPH
        return (" ", *content(element), " ") if name == "s" else content(element)

    def _token(self, element: Node, name: str) -> Pieces:
        """A word or a mark, spaced as a person would type it."""
        token, join = (element.text or "").strip(), element.get("join")
        if name == "c" and (not token or token.isalnum()):
            return content(element)
        left, right = bool(_CLOSING.fullmatch(token)), bool(_OPENING.fullmatch(token))
        if token == '"' or (token in ("“", "”") and self.quote_is_open):
            left, right = self.quote_is_open, not self.quote_is_open
        if token in ('"', "„", "“", "”"):
            self.quote_is_open = right
        if _UNSPACED.fullmatch(token):
            left = right = True
        if join:
            left, right = left or join in ("left", "both"), right or join in ("right", "both")
        return _GLUE if left else self.space, *content(element), _GLUE if right else ""


def _opening(div: Node) -> Pieces:
    """Named by its heading, or else by its type and number."""
    kind, head, number = div.get("type", "").lower(), div.find("{*}head"), div.get("n")
    name = "" if head is None else "".join(head.itertext())
    if kind in _NUMBERED_DIVISIONS and not name.strip():
        earlier = (each.get("type") == div.get("type") for each in div.itersiblings(preceding=True))
        name = f"{kind} {number or 1 + sum(earlier)}"
    return division(sum(1 for _ in div.iterancestors()), name)


def _is_note_mark(pointer: Node) -> bool:
    is_raised = any("sup" in each.get("rend", "") for each in pointer.iter("{*}ref", "{*}hi"))
    return is_raised or "note" in pointer.get("type", "").lower()


def _is_editors(supplied: Node) -> bool:
    """Whole words that were never there, as against letters that were lost or skipped."""
    before = supplied.getprevious()
    text = supplied.getparent().text if before is None else before.tail
    is_in_word = (text or " ")[-1].isalpha() or (supplied.tail or " ")[0].isalpha()
    return not is_in_word and not re.search(
        "lost|damage|illegible|faded", supplied.get("reason", "")
    )


def _break(element: Node, name: str) -> Pieces:
    if element.get("break") == "no" or element.get("type") in ("inWord", "worddiv"):
        return (_INSIDE,)
    space = {"lb": "\n", "milestone": ""}.get(name, " ")
    return (space,) if element.get("break") == "yes" or not space else (_LINE + space,)


def _one_reading(element: Node) -> Pieces:
    """The author's spelling, or the lemma, or else the first."""
    readings = [each for each in element if name_of(each) and name_of(each) not in _REASONS]
    best = min(
        readings,
        key=lambda each: (
            name_of(each) != "lem" and each.find("{*}lem") is None,
            name_of(each) in _EDITORIAL,
        ),
        default=None,
    )
    return [
        each if each is best else _omission("other readings", each)
        for each in element
        if name_of(each)
    ]


def _omission(reason: str, element: Node) -> Omission:
    return Omission(reason, " ".join(element.itertext()))


def _mend(text: str) -> str:
    """Rejoin what the ends of lines and pages, or the edges of tokens, have parted."""

    def joint(match: re.Match[str]) -> str:
        hyphen, between = match[1] or "", match[2]
        places = OMITTED * between.count(OMITTED)
        if _INSIDE in between or (_LINE in between and hyphen in ("¬", "\xad")):
            return places
        if _LINE in between and hyphen and text[max(match.start() - 1, 0)].isalpha():
            return BREAK + places
        if _GLUE in between and PARAGRAPH not in between:
            return hyphen + places
        return hyphen + between.replace(_LINE, "").replace(_GLUE, "")

    marks = _GLUE + _LINE + _INSIDE
    run = rf"([{_HYPHENS}])?(?<![\s{OMITTED}])([\s{OMITTED}]*+[{marks}][\s{OMITTED}{marks}]*)"
    return mend_hyphens(re.sub(run, joint, text), typeset=True)


def _details(tei: Node) -> dict[str, str]:
    """A text whose header names no author has the author of its corpus."""
    found = {}
    for key, holders in (("author", [tei, *tei.iterancestors()]), ("title", [tei])):
        for header in (h for holder in holders for h in holder.iterfind("{*}teiHeader")):
            named = header.findall(f".//{{*}}titleStmt/{{*}}{key}")
            named = [each for each in named if each.getparent() is named[0].getparent()]
            names = [_name(each) for each in named or header.findall(f".//{{*}}{key}")[:1]]
            if any(names):
                found[key] = " & ".join(filter(None, names)) if key == "author" else names[0]
                break
    return found


def _name(element: Node) -> str:
    etree.strip_elements(element, "{*}idno", "{*}note", "{*}affiliation", with_tail=False)
    words = " ".join(" ".join(element.itertext()).split()).replace(" ,", ",")
    return words or str(element.get("key") or element.get("ref") or "").lstrip("#")
