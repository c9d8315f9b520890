"""What Meta writes as if the sender had typed it, in the account's language."""

import re
from typing import Any

_EVENTS = ("Call", "Subscribe", "Unsubscribe", "placeholder")
_NOT_TYPED = ("users", "is_unsent", "isUnsent")
_ATTACHED = ("share", "photos", "videos", "audio_files", "gifs", "files", "sticker")
_NAME = r"(?!I )[A-ZÀ-ÞĀ-Я][^\s,]*(?: [A-ZÀ-ÞĀ-Я][^\s,]*){0,3}"
_DEEDS = (
    r"sent (an attachment|a (photo|video|link|GIF|sticker|voice message|live location))",
    r"sent \d+ (photos|videos)|shared a (story|post|reel)|(unsent|pinned) a message",
    r"(missed (your|a)|started an?|joined the) (video |audio )?(call|chat)( from .{1,60})?",
    r"left the group|(added|removed) .{1,80} (to|from) the group|named the group .{1,120}",
    r"changed the (group photo|(chat )?theme.{0,40})|created a poll: .{1,200}",
    r"set (the|your|his|her|their)( own)? (nickname|emoji|quick reaction) .{1,120}",
    r"voted for \".{1,200} in the poll.{0,200}",
)
# A post that has since been deleted leaves this notice, and nothing beside it.
_SENT_AN_ATTACHMENT = (
    r"sent an attachment|has?t einen Anhang gesendet|a(vez)? envoyé une pièce jointe"
    r"|(envió|enviaste|has? enviado) un archivo adjunto|hai? inviato un allegato|enviou um anexo"
    r"|(heeft|hebt) een bijlage (verzonden|gestuurd)|wysłał\S* załącznik|отправил\S* вложение"
)
_NOTICE = re.compile(
    rf"{_NAME} ({'|'.join(_DEEDS)})\.|{_NAME} unsent a message"
    rf"|(({_NAME}|\S+) )?((?i:{_SENT_AN_ATTACHMENT})\.|[Rr]eacted \S{{1,8}} to your message"
    r"|(?i:liked a message|a aimé un message|curtiu uma mensagem|le gust[aó] un mensaje))"
    r"|You are now connected on Messenger\.?|(The (video )?|Video |Audio )(call|chat) ended\.?"
)
_REACTED = re.compile(
    r"(?i)(?=.* [\u2600-\u27bf\U0001f000-\U0001faff]\S{0,8} )(?=.*(?:r[eé]a[cgkz]|реа[гк]))"
    r".*(?:messag|mensa|nachricht|bericht|meddel|wiadom|zpráv|сообщ).*"
)
_SENTENCE = re.compile(r"[^.!?,\n]{4,}[.。।]|[\u0e00-\u0e7f ]+")  # Thai has no full stop
_LONGEST, _MOST_WORDS = 100, 8


def is_notice(record: dict[str, Any], name: str, text: str) -> bool:
    if "call_duration" in record or record.get("type") in _EVENTS:
        return True
    if any(map(record.get, _NOT_TYPED)) or _NOTICE.fullmatch(text):
        return True
    if len(text) > _LONGEST:
        return False
    is_reaction = not text.isascii() and _REACTED.fullmatch(text)
    return bool(is_reaction) or _announces_attachment(record, name, text)


def _announces_attachment(record: dict[str, Any], name: str, text: str) -> bool:
    """In any language, it is one short sentence that names the sender, or stands beside a post."""
    if not any(map(record.get, _ATTACHED)):
        return False
    deed = text.removeprefix(name) if name in text else text.removeprefix(name.partition(" ")[0])
    words = len(deed.split())
    is_unspaced = max(deed, default="") >= "\u0e00"
    if not (_SENTENCE.fullmatch(deed.strip()) and (words > 1 or is_unspaced)):
        return False
    if deed != text:
        return words <= _MOST_WORDS and not (deed[0].isascii() and deed[0] != " ")
    # A typed link would have a dot of its own, and what goes with a story is a reply to it.
    share = record.get("share") or {}
    is_post = "original_content_owner" in share or (
        "/stories/" not in (share.get("link") or "/stories/")
    )
    return is_post and (2 < words <= _MOST_WORDS or is_unspaced) and not text[0].islower()
