"""An e-mail's sender, and the parts of it that the sender typed."""

import email
import email.errors
import email.header
import email.utils
import re
from collections.abc import Iterator
from email.message import Message
from functools import lru_cache

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import canonical, decode
from whosehand.readers.documents.markup import PARAGRAPH
from whosehand.readers.documents.package import damaged
from whosehand.readers.mail.header_blocks import Thread, bare_subject, has_prefix
from whosehand.readers.mail.replies import html_body, own_words, plain_body
from whosehand.readers.mail.senders import is_path
from whosehand.readers.records import ENCRYPTED, Document, Omission
from whosehand.readers.sources.files import digest

_ENCODED_WORD = re.compile(r"(=\?[\w*:.-]+\?[bqBQ]\?[^?]*\?=)(\s+(?==\?))?")
_SEALED = re.compile("multipart/encrypted|application/(x-)?(pkcs7-mime|microsoft-rpmsg-message)")
_STUB_CHARACTERS = 200  # "Please view this message as HTML."


def read_mail(data: bytes, path: str) -> Document:
    with damaged(path, "e-mail"):
        message = _parsed(data)
        headers = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
        parts = list(_parts(message, path))
        return mail_document(headers, parts, path, digest(data))


def mime_parts(data: bytes, path: str) -> list[str | Omission]:
    return list(_parts(_parsed(data), path))


def mail_document(
    headers: dict[str, str], parts: list[str | Omission], path: str, original: str
) -> Document:
    """`headers` are as a file has them, by their names in lower case."""
    subject = _header_text(headers.get("subject", ""))
    readers = (*_people(headers.get("to", "")), *_people(headers.get("cc", "")))
    aliases = _sender(headers.get("from", ""), headers.get("reply-to", ""))
    to, by = (tuple(map(str.lower, each)) for each in (readers, aliases))
    thread = Thread(bare_subject(subject), to, by, has_prefix(subject) or "in-reply-to" in headers)
    text, left_out, _ = own_words([part for part in parts if isinstance(part, str)], thread)
    enclosed = (part._replace(at=len(text)) for part in parts if isinstance(part, Omission))
    details = {"title": subject, "date": _header_text(headers.get("date", ""))}
    return Document(
        text,
        path,
        original,
        next((each for each in aliases if not is_path(each)), next(iter(aliases), None)),
        {key: value for key, value in details.items() if value},
        aliases,
        (*left_out, *enclosed),
    )


def decode_part(data: bytes, charset: str | None) -> str:
    """Mail often has the wrong charset, and one such message must not stop a whole mailbox."""
    data = data if (charset or "").startswith("utf-16") else data.replace(b"\0", b"")
    unnamed = charset in (None, "us-ascii") and not data.isascii()
    try:
        return decode(data, "", None if unnamed else charset or "utf-8")
    except WhosehandError:
        return canonical(data.replace(b"\0", b"").decode(errors="replace"), "")


def _parsed(data: bytes) -> Message:
    """The default policy parses ten times as fast as the newer ones, and takes broken headers."""
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(b"\r\n"))


def _parts(part: Message, path: str) -> Iterator[str | Omission]:
    kind, payload = part.get_content_type(), part.get_payload()
    inner = [each for each in payload if isinstance(each, Message)] if part.is_multipart() else []
    if _SEALED.fullmatch(kind):
        yield Omission(ENCRYPTED, "")
    elif kind in ("message/rfc822", "multipart/report"):
        reason = "forwarded mail" if kind == "message/rfc822" else "delivery reports"
        texts = (_text(body) for each in inner for body in _parts(each, path))
        yield Omission(reason, PARAGRAPH.join(texts))
    elif kind == "multipart/alternative":
        yield from _best_alternative(inner, path)
    elif kind.startswith("multipart/") and inner:
        for each in inner[:1] if kind == "multipart/related" else inner:
            if not (
                each.get_content_maintype() == "text"
                and each.get_filename()
                and each is not inner[0]
            ):
                yield from _parts(each, path)
    elif kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        limits.check(path, "bytes", len(data), limits.TEXT_BYTES)
        text = decode_part(data, part.get_content_charset())
        if kind == "text/html":
            yield html_body(text, path)
        else:
            settings = {name: str(value).lower() for name, value in part.get_params([])}
            flowed, deletes = settings.get("format") == "flowed", settings.get("delsp") == "yes"
            yield plain_body(text, flowed=flowed, deletes_space=deletes)


def _best_alternative(alternatives: list[Message], path: str) -> list[str | Omission]:
    """The plain one, unless it is empty or only points to the other."""
    best: list[str | Omission] = []
    most = 0
    for each in sorted(alternatives, key=lambda each: each.get_content_type() != "text/plain"):
        parts = list(_parts(each, path))
        if (size := sum(len(_text(part).strip()) for part in parts)) > 3 * most:
            best, most = parts, size
        if most > _STUB_CHARACTERS:
            break
    return best


def _text(part: str | Omission) -> str:
    return part if isinstance(part, str) else part.text


def _sender(sender: str, reply_to: str) -> tuple[str, ...]:
    """The address, then the name. A list that sends as "Ann via List" keeps hers in Reply-To."""
    aliases = _people(sender)[:2]
    if len(aliases) == 2 and " via " in aliases[1]:
        name, real = aliases[1].partition(" via ")[0].strip("'"), _people(reply_to)[:1]
        return (*real, name) if real != aliases[:1] else (name,)
    return aliases


@lru_cache(maxsize=4096)
def _people(header: str) -> tuple[str, ...]:
    """Each person's address, if any, and name, if any."""
    header = " ".join(header[:2000].split())
    header = re.sub(r"^(\S+) at (\S+\.\S+) \(", r"\1@\2 (", header)  # as lists' archives hide it
    if alone := re.fullmatch(r"([^<>@]*)<([^<>]*)>", header):  # a name's comma may lack its quotes
        pairs = [(email.utils.unquote(alone[1].strip()), alone[2].strip())]
    elif "@" in header:
        pairs = email.utils.getaddresses([header])
    else:
        pairs = [(header, "")]
    texts = (_header_text(each) for name, address in pairs for each in (address.lower(), name))
    return tuple(filter(None, texts))


def _header_text(value: str) -> str:
    """Headers hold encoded words, or raw bytes."""
    if not value.isascii():
        value = decode_part(value.encode(errors="surrogateescape"), None)
    return " ".join(_ENCODED_WORD.sub(_decoded_word, value).replace("\0", "").split())


def _decoded_word(word: re.Match[str]) -> str:
    try:
        ((data, charset),) = email.header.decode_header(word[1])
    except (email.errors.HeaderParseError, ValueError):
        return word[1]
    return decode_part(data, charset) if isinstance(data, bytes) else word[1]
