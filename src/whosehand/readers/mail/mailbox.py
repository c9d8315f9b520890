"""The messages of an mbox file, one at a time."""

import re
from collections.abc import Iterator

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.mail.header_blocks import POSTMARK
from whosehand.readers.mail.mime import read_mail
from whosehand.readers.records import Document
from whosehand.readers.sources.files import File

# Not every program escapes a sender's "From here on", so the line must look like a postmark.
_NEXT = re.compile(rb"From(?<=[\r\n]From)" + POSTMARK.encode())
_FIRST = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*From" + POSTMARK.encode())
_BLOCK = 1 << 22
_OVERLAP = 1000
# Thunderbird keeps a deleted message until it compacts the folder; some servers keep a dummy.
_NOT_MAIL = re.compile(
    rb"(?m)^(X-Mozilla-Status: \w{3}[89a-fA-F]\b|Subject: DON'T DELETE THIS MESSAGE)"
)


def read_mailbox(file: File) -> Iterator[Document]:
    for number, message in enumerate(_messages(file), 1):
        if not _NOT_MAIL.search(message, 0, 1000):
            yield read_mail(message, f"{file.path}#{number}")


def _messages(file: File) -> Iterator[bytes]:
    """The standard library's mailbox needs a file on disk, and reads it twice."""
    with file.open() as stream:
        held, searched = bytearray(_FIRST.sub(b"", stream.read(_BLOCK))), 0
        if b"\0" in held[:4]:
            raise WhosehandError(f"{file.path} is a mailbox in UTF-16. Export it again.")
        while True:
            start = 0
            for stop, following in [postmark.span() for postmark in _NEXT.finditer(held, searched)]:
                yield bytes(held[start:stop])
                start = following
            del held[:start]
            limits.check(file.path, "bytes in one message", len(held), limits.DOCUMENT_BYTES)
            searched = max(0, len(held) - _OVERLAP)
            if not (block := stream.read(_BLOCK)):
                break
            held += block
    yield bytes(held)
