"""The messages of WhatsApp's exports, and of other logs that have a sender after each stamp."""

import logging
import re
from collections.abc import Iterable, Iterator

from whosehand.errors import Advice
from whosehand.readers import limits
from whosehand.readers.chats.messages import (
    FORWARDED,
    SYSTEM,
    Message,
    Stretch,
    document_of,
    stretches,
    without_code,
)
from whosehand.readers.chats.stamps import IOS, MARK, OLD_IOS
from whosehand.readers.chats.styles import Style, plainly_spaced
from whosehand.readers.decoding import canonical
from whosehand.readers.records import Document, Omission

log = logging.getLogger(__name__)

_NOTICES = """null|This message was deleted|You deleted this message|Missed (voice|video) call
|Waiting for this message(\\. This may take a while)?
|Warte auf diese Nachricht(\\. D\\w+ kann .{1,30} dauern)?|En attente de ce message
|Esperando (el|este) mensaje|Aguardando (esta )?mensagem|In attesa di questo messaggio
|(?i:live location shared|Live-Standort( wird)? geteilt|live[ -]?locatie gedeeld
|(position|localisation) en direct partagée|posizione in tempo reale condivisa
|ubicación en tiempo real compartida|localização (em tempo real|atual) (com)?partilhada)
|Contact card omitted|image absente
|\\w+ (omitted|weggelassen|omitid[oa]|omise?|omess[oa]|weggelaten|ocultad[oa])
|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Verpasster (Sprach|Video)anruf
|Ce message a été supprimé|Vous avez supprimé ce message|Appel (vocal|vidéo) manqué
|Se eliminó este mensaje|Este mensaje fue eliminado|Eliminaste este mensaje
|Mensagem apagada|Es[st]a mensagem foi apagada|Você apagou es[st]a mensagem
|Questo messaggio è stato eliminato|Hai eliminato questo messaggio
|Dit bericht is verwijderd|(U hebt|Je hebt) dit bericht verwijderd
|Данное сообщение удалено|Вы удалили данное сообщение|\\S+( \\S+)? הושמט[הו]?""".replace("\n", "")
_FILES = "jpe?g|png|gif|webp|mp[34]|3gp|opus|ogg|aac|m4a|vcf|pdf|docx?|xlsx?|pptx?|txt|zip|apk|was"
_PLACEHOLDER = re.compile(
    rf"^(?:(?:{_NOTICES})\.?$"
    r"|<[^\W\d][^<>\n]{2,200}>$"  # <Media omitted>
    rf"|[^\n]{{1,200}}\.(?:{_FILES}) \([^\d()\n]{{4,30}}\)$"  # IMG-1.jpg (file attached)
    r"|\A(?:[^\W\d]{2,15} ?: .*\n[^:\n]{1,40}: \d{13}$|EVENT: .*$)(?s:.*)"  # its time is in ms
    r"|[^\s:]{1,20}: https://maps\.google\.com/\S+$"
    r"|\A[^\W\d]{2,15} ?:\n(?:.*\n){1,3}(?:[^:\n]+: .* \(\d+ \w+\)\n?)+)"  # a poll and its votes
    r"| <(?:[^\W\d][^<>\s]*(?: [^<>\s]+){1,6}|[\u0e00-\u9fff]{4,30})>$",  # "edited"
    re.MULTILINE,
)
# The mark also stands before a telephone number, and in text that was pasted.
_MARKED = re.compile(
    r"\u200e<[^<>\n]*>"
    rf"|\A(?:\u200e(?![\W\d]).*|.{{1,255}}?(?:\.(?:{_FILES}) |• )\u200e.{{1,300}})\Z"
    r"|\A\u200e(?![\W\d])(?s:.*?)\n\u200e(?s:.*)"  # a poll or an event
    rf"|\u200e(?:{_NOTICES})\.?\Z"
)
_FIRST_NOTICE = 300  # characters
_FORWARDED = re.compile(r"\[Forwarded[^\]\n]*\]|Forwarded( many times)?\n")


def read_chat(lines: Iterable[str], style: Style, path: str) -> Iterator[Document]:
    sent = unsent = 0
    for number, (stamp, raw) in enumerate(_entries(lines, style, path), 1):
        yield (document := _message(stamp, raw, style, f"{path}#{number}"))
        if document.author or document.text:
            sent += len(raw)
        else:
            unsent += len(raw)
    if unsent > sent + _FIRST_NOTICE:
        log.warning(
            Advice(
                f"Most of {path} was left out as a chat's system lines.",
                "If it is no chat, give `keep_all=True`.",
                "If it is no chat, tick “Keep everything”.",
            )
        )


def _entries(
    lines: Iterable[str], style: Style, path: str
) -> Iterator[tuple[re.Match[str] | None, str]]:
    """Each stamp, with its line and those that follow it."""
    stamp, held, size = None, list[str](), 0
    for line in map(plainly_spaced, lines):
        following = style.stamp.match(line)
        # A sender's own "27/12 10:00 - dentist" has no name, and is not in the form of the stamps.
        if following and stamp and not style.sender(line[following.end() :]):
            following = following if _form(following) == _form(stamp) else None
        if following:
            if stamp or "".join(held).strip():
                yield stamp, "".join(held)
            stamp, held, size = following, [], 0
        held.append(line)
        size += len(line)
        limits.check(path, "characters in one message", size, limits.TEXT_BYTES)
    yield stamp, "".join(held)


def _form(stamp: re.Match[str]) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\d/,:-]", "", stamp["when"]))


def _message(stamp: re.Match[str] | None, raw: str, style: Style, path: str) -> Document:
    sender = style.sender(raw[stamp.end() :]) if stamp else None
    if stamp is None or sender is None:
        notice = MARK.sub("", canonical(raw, path).rstrip())
        return Document("", path, left_out=(Omission(SYSTEM, notice),))
    name, start = sender[0], stamp.end() + sender[1]
    name = MARK.sub("", name).replace("\u2011", "-").strip().lstrip("~< \u202f") or "~"
    # iOS marks what it wrote itself, except where any text may need a mark of direction.
    is_marked = style.stamp in (IOS, OLD_IOS) and "\u200f" not in stamp[0] and "\u200e" in raw
    head = MARK.sub("", raw[:start]), "time stamps and names"
    words = [head, *_stretches(canonical(raw[start:], path).rstrip(), is_marked)]
    return document_of(Message((name,), MARK.sub("", stamp["when"]), words), path)


def _stretches(body: str, is_marked: bool) -> Iterator[Stretch]:
    for words, reason in stretches(body, _MARKED, "placeholders") if is_marked else [(body, None)]:
        text = MARK.sub("", words)
        if reason or _FORWARDED.match(text):
            yield text, reason or FORWARDED
            continue
        # Messages that were copied from a chat keep their stamps, in brackets.
        starts = (line.start() for line in re.finditer(r"(?m)^\[", text)) if "[" in text else ()
        pasted = next((at for at in starts if IOS.match(text, at)), len(text))
        for typed, why in stretches(text[:pasted], _PLACEHOLDER, "placeholders"):
            yield from [(typed, why)] if why else without_code(typed)
        yield text[pasted:], FORWARDED
