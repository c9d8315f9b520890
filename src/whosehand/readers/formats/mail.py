"""The sender's own words in an e-mail: no headers, quotations, signature or attachments."""

import email
import email.policy
import re

import quotequail

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import canonical, decode
from whosehand.readers.formats.markup import html_text

_SIGNATURE = re.compile(r"^(-- +|Sent from my \w+( \w+)?|Get Outlook for \w+.*)$", re.MULTILINE)
_QUOTED = re.compile(r"^ *>(?!From ).*\n?", re.MULTILINE)
# "On 3 May, Ann wrote:" in any language is a line with a date or an address, a colon, a quotation.
_ATTRIBUTION = re.compile(r"^(?=.*(?:\d:\d\d|\d{4}|@))[^>\n].*: *\n+(?= *>)", re.MULTILINE)


def mail_text(data: bytes, path: str) -> str:
    text = _body(data, path)
    if parts := quotequail.unwrap(text):
        text = "\n\n".join(parts[key] for key in ("text_top", "text_bottom") if key in parts)
    # Answers between quotations are the sender's too.
    text = _QUOTED.sub("", _ATTRIBUTION.sub("", text))
    text = _SIGNATURE.split(text + "\n", maxsplit=1)[0].strip()
    if not text:
        raise WhosehandError(f"{path} has no words of its sender's own. Remove it.")
    return text


def _body(data: bytes, path: str) -> str:
    try:
        message = email.message_from_bytes(
            data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default
        )
        part = message.get_body(("plain", "html"))
        if part is None:
            return ""
        payload = part.get_payload(decode=True)
        charset, kind = part.get_content_charset("ascii"), part.get_content_subtype()
        deletes_space = str(part.get_param("delsp")).lower() == "yes"
    except Exception:  # the header parser has no error of its own for what it cannot follow
        raise WhosehandError(f"{path} is a damaged e-mail. Save it again.") from None
    if not isinstance(payload, bytes):
        return ""
    limits.check(path, "bytes", len(payload), limits.TEXT_BYTES)
    try:
        # What is called Latin-1 is nearly always Windows-1252, with its curly quotes.
        text = canonical(payload.decode("cp1252" if charset == "iso-8859-1" else charset), path)
    except (LookupError, ValueError):  # mail programs often name no charset, or a wrong one
        text = decode(payload, path)
    if kind == "html":
        return re.sub("(?m)^--$", "-- ", html_text(text, path, quotations="> quoted"))
    return re.sub(r"(?m)^(?!>|-- $)(.*) \n", r"\1", text) if deletes_space else text
