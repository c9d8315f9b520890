"""The sender's own words in the body of an e-mail: no quotations, signature or placeholders."""

import re
from collections.abc import Iterator

from whosehand.readers.documents.html import Page
from whosehand.readers.documents.markup import (
    PARAGRAPH,
    Node,
    Pieces,
    Reading,
    assemble,
    placed,
    walk,
    without_typesetting,
)
from whosehand.readers.mail.header_blocks import Thread
from whosehand.readers.mail.quotations import quoted_spans
from whosehand.readers.records import ENCRYPTED, Omission

Span = tuple[int, int, str]

_DELIMITER = re.compile(r"--(?<![^\n]--) *$", re.MULTILINE)
_SENT_FROM = (
    "Sent (?:from|via|with)|Get Outlook|Envoyé (?:de|depuis)|Von meinem|Gesendet von|Inviato d"
    "|Enviado d|Verstuurd van|Verzonden van|Skickat från|Sendt fra|Lähetetty|Wysłane z"
    "|Отправлено|发自我的|從我的|iP(?:hone|ad)から"
)
_DEVICES = "iP(?:hone|ad)|Android|BlackBerry|Samsung|Galaxy|Outlook|Mail|Windows|[Pp]hone|mobile"
_ADDED = re.compile(
    r"(?:^|(?=[\[<\ufffc]))(?:"  # which lets the search pass quickly over all else
    rf"(?P<signatures>^(?=(?:{_SENT_FROM})[^,\n]{{0,70}}$).*(?:{_DEVICES}).*"
    r"|^-----BEGIN PGP (?:SIGNED MESSAGE-----(?:\n.+)*|SIGNATURE-----[^-]*-----END PGP .*))"
    r"|(?P<encrypted>^-----BEGIN PGP MESSAGE-----(?:\n(?!-----).*)*+\n-----END PGP .*)"
    # What a mail program writes for a picture or a link when it makes plain text of HTML.
    r"|\[(?:cid:|image: )[^\[\]\n]*\]|\ufffc|<mailto:[^<>\s]*>"
    r"|(?<=[^\s:(])<(?:https?|tel):[^<>\s]*>"
    r"|^begin [0-7]{3} .*(?:\n[ -`]*+)+?\nend$)",  # a uuencoded file
    re.MULTILINE,
)
_REASONS = {"signatures": "signatures", "encrypted": ENCRYPTED, None: "placeholders"}
_PAGE = re.compile(r"\s*<(!doctype html|html)\b", re.IGNORECASE)
_QUOTING_CLASSES = ("yahoo_quoted", "protonmail_quote")  # Yahoo adds prefixes to classes
_SIGNATURE_CLASSES = frozenset({"gmail_signature", "moz-signature"})
_HEADER_IDS = ("divRplyFwdMsg", "OLK_SRC_BODY_SECTION", "mail-editor-reference-message-container")


def plain_body(text: str, *, flowed: bool = False, deletes_space: bool = False) -> str:
    """A mailbox's ">From " is undone, and flowed lines are rejoined as RFC 3676 has it."""
    text = without_typesetting(text, "")
    if ">From " in text:
        text = re.sub(r"(?m)(^>.*\n)?^>(From .*)(?=(\n>)?)", _unescaped, text)
    if _PAGE.match(text):
        return html_body(text, "")
    if not flowed:
        return text
    lines: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if not depth and open_depth != 0 and words.lstrip().startswith(">"):
            _run_on(lines)
        elif depth != open_depth or words == "-- ":
            lines.append([">" * depth + " " if depth else ""])
        open_depth = depth if words.endswith(" ") and words != "-- " else None
        lines[-1].append(words[:-1] if deletes_space and open_depth is not None else words)
    return "\n".join(map("".join, lines))


def _run_on(lines: list[list[str]]) -> None:
    """A ">" that the sender typed must not start a line, or it would pass for a quotation."""
    while lines and not any(lines[-1]):
        lines.pop()
    if lines and not lines[-1][0].startswith(">") and lines[-1][1] != "-- ":
        lines[-1].append(" ")
    else:
        lines.append(["\u2060", ""])  # a word joiner, which folding removes


def html_body(source: str, path: str) -> str:
    """As plain text in which a quoted line starts with ">"."""
    text = assemble(_Message(source).pieces(), path).text
    is_signed = re.search(r"--( |&nbsp;|\xa0)\s*<|(gmail_|moz-)signature", source)
    return _DELIMITER.sub("-- ", text) if is_signed else text


def own_words(bodies: list[str], thread: Thread) -> Reading:
    text = PARAGRAPH.join(body.rstrip("\n") for body in bodies)
    kept, omissions, at = [], [], 0
    for start, stop, reason in _spans(text, quoted_spans(text, thread)):
        kept.append(text[at:start])
        omissions.append(Omission(reason, text[start:stop].strip()))
        at = stop
    words = re.sub(r"\n\s*\n", PARAGRAPH, "".join([*kept, text[at:]])).strip()
    return Reading(words, placed(omissions, kept, words))


class _Message(Page):
    """Writes HTML's quotations and signatures as plain mail has them."""

    quoting = False

    def expand(self, node: Node) -> Pieces:
        classes = (node.attributes.get("class") or "").split()
        if self.quoting:
            yield from super().expand(node)
        elif _is_quotation(node, classes):
            self.quoting = True
            quotation = assemble(walk([node], self.expand), "").text
            self.quoting = False
            yield PARAGRAPH + re.sub("(?m)^", "> ", quotation) + PARAGRAPH
        elif _is_header(node):
            yield from ("\n\n-----Original Message-----\n", *super().expand(node))
        elif _SIGNATURE_CLASSES.intersection(classes):
            yield from ("\n\n--\n", *super().expand(node))
        elif node.tag == "tr" and (cell := next(node.iter(), None)) and _is_label(cell):
            for cell in node.iter():
                yield from (" ", *self.children(cell))
            yield "\n"
        else:
            yield from super().expand(node)


def _is_quotation(node: Node, classes: list[str]) -> bool:
    if node.tag == "blockquote":  # Gmail's button for indenting makes one without a border
        return bool(classes) or not re.search("border: ?none", node.attrs.get("style") or "")
    if "gmail_quote" in classes:  # between its block quotations, the sender may have answered
        return node.css_first("blockquote") is None
    if "gmail_attr" in classes or "moz-cite-prefix" in classes:
        return _is_label(node) and len(node.text(separator=" ").split()) < 8
    return any(name.endswith(_QUOTING_CLASSES) for name in classes)


def _is_header(node: Node) -> bool:
    """Outlook for the desktop gives it no id, only a rule above its bold labels."""
    if re.match(r"border: ?none; ?border-top: ?solid", node.attrs.get("style") or ""):
        return sum(map(_is_label, node.css("b"))) > 2
    return bool((node.attrs.get("id") or "").endswith(_HEADER_IDS))


def _is_label(node: Node) -> bool:
    return bool(node.text().rstrip().endswith((":", "：")))


def _unescaped(match: re.Match[str]) -> str:
    """Between quoted lines, ">From " is quoted too."""
    before = match[1] or ""
    return match[0] if before and (match[3] or before[1] != " ") else before + match[2]


def _spans(text: str, quotations: list[Span]) -> Iterator[Span]:
    """The quotations, and what programs added to the stretches between them."""
    at = 0
    for quotation in [*quotations, (len(text), len(text), "")]:
        stop = quotation[0]
        signature = next(
            (m.start() for m in _DELIMITER.finditer(text, at, stop) if _signs(m, stop)), stop
        )
        for added in _ADDED.finditer(text, at, signature):
            yield *added.span(), _REASONS[added.lastgroup]
        if signature < stop:
            yield signature, stop, "signatures"
        if quotation[2]:
            yield quotation
        at = quotation[1]


def _signs(delimiter: re.Match[str], stop: int) -> bool:
    """Without its space, the delimiter may be a rule, so what follows must look like a name."""
    if delimiter[0] != "--":
        return True
    rest = delimiter.string[delimiter.end() + 1 : min(stop, delimiter.end() + 400)]
    return len(rest.split()) <= 40 and not re.search(r"\A\s*\n|[.?!。]\s*\Z", rest)
