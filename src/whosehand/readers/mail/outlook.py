"""An Outlook .msg file. [MS-OXMSG] keeps each property in a stream that is named by its id."""

import email
import io
import struct
from dataclasses import replace

import olefile

from whosehand.readers import limits
from whosehand.readers.documents.markup import declared_charset
from whosehand.readers.documents.package import damaged
from whosehand.readers.mail.mime import decode_part, mail_document, mime_parts
from whosehand.readers.mail.replies import html_body, plain_body
from whosehand.readers.mail.senders import is_path
from whosehand.readers.records import ENCRYPTED, Document, Omission
from whosehand.readers.sources.files import digest

_BODY, _RTF, _HTML, _HEADERS, _SUBJECT, _TO = 0x1000, 0x1009, 0x1013, 0x007D, 0x0037, 0x0E04
_CLASS = 0x001A
_FIRST_ATTACHMENT = "__attach_version1.0_#00000000/__substg1.0_37010102"
# The person in whose name it was sent comes before the one who pressed Send.
_NAMES = (0x0042, 0x0C1A)
_ADDRESSES = (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_MESSAGE_PAGE, _INTERNET_PAGE = 0x3FFD0003, 0x3FDE0003  # the code pages of strings, and of HTML
_CHARSETS = {
    **{866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5"},
    **{10000: "macintosh", 20866: "koi8-r", 21866: "koi8-u", 38598: "iso-8859-8"},
    **{20932: "euc-jp", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030", 65001: "utf-8"},
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    **{28590 + part: f"iso-8859-{part}" for part in (*range(1, 10), 13, 15)},
    **{page: f"windows-{page}" for page in (874, *range(1250, 1259))},
}
_REPORTS = ("report.", "ipm.recall.report", "ipm.outlook.recall")  # classes that nobody types


def read_outlook(data: bytes, path: str) -> Document:
    with damaged(path, "Outlook message"), olefile.OleFileIO(io.BytesIO(data)) as storage:
        message = _Properties(storage, path)
        names = list(filter(None, map(message.string, _NAMES)))
        name = next(iter(names), "")
        own = _ADDRESSES[:2] if len(set(names)) > 1 else _ADDRESSES
        addresses = [each.lower() for each in map(message.string, own)]
        in_directory = next(filter(is_path, addresses), "")
        address = next((each for each in addresses if "@" in each), in_directory)
        headers = {"from": f"{name} <{address}>", "subject": message.string(_SUBJECT)}
        headers["to"] = message.string(_TO)
        received = email.message_from_string(message.string(_HEADERS))
        headers |= {key.lower(): value for key, value in received.raw_items()}
        document = mail_document(headers, _body(message, path), path, digest(data))
    aliases = dict.fromkeys(filter(None, (*document.aliases, in_directory)))
    return replace(document, aliases=tuple(aliases))


class _Properties:
    def __init__(self, storage: olefile.OleFileIO, path: str) -> None:
        self.storage, self.path = storage, path
        if not any(name[0].startswith("__substg1.0_") for name in storage.listdir()):
            raise ValueError("another kind of compound file")
        table = self.stream("__properties_version1.0")[32:]
        numbers = dict(struct.iter_unpack("<I4xI4x", table[: len(table) // 16 * 16]))
        self.html_charset = _CHARSETS.get(numbers.get(_INTERNET_PAGE, 0))
        self.charset = _CHARSETS.get(numbers.get(_MESSAGE_PAGE, 0), self.html_charset)

    def stream(self, name: str) -> bytes:
        if not self.storage.exists(name):
            return b""
        limits.check(self.path, "bytes", self.storage.get_size(name), limits.MARKUP_BYTES)
        return bytes(self.storage.openstream(name).read())

    def binary(self, key: int, kind: str = "0102") -> bytes:
        return self.stream(f"__substg1.0_{key:04X}{kind}")

    def string(self, key: int) -> str:
        wide = self.binary(key, "001F").decode("utf-16-le", "replace").encode()
        return decode_part(wide or self.binary(key, "001E"), "utf-8" if wide else self.charset)


def _body(message: _Properties, path: str) -> list[str | Omission]:
    kind = message.string(_CLASS).lower()
    if kind.startswith(_REPORTS):
        return [Omission("delivery reports", message.string(_BODY))]
    # [MS-OXOSMIME] keeps a signed or encrypted message in its one attachment.
    if kind.endswith(".multipartsigned") and (mime := message.stream(_FIRST_ATTACHMENT)):
        return mime_parts(mime, path)
    text = message.string(_BODY)
    if ".rpmsg" in kind:  # whose body only tells how to open it
        return [Omission(ENCRYPTED, text)]
    if text.strip():
        return [plain_body(text)]
    if page := message.binary(_HTML) or message.string(_HTML).encode():
        charset = message.html_charset or declared_charset(page) or message.charset
        return [html_body(decode_part(page, charset), path)]
    if packed := message.binary(_RTF):
        from compressed_rtf import decompress

        from whosehand.readers.documents.rtf import enclosed_html, read_rtf

        enclosed = enclosed_html(rich := decompress(packed), path)
        text = html_body(enclosed, path) if enclosed else read_rtf(rich, path).text
    is_sealed = kind.endswith((".smime", ".secure"))
    return [Omission(ENCRYPTED, "")] if is_sealed and not text.strip() else [text]
