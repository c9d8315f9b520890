"""WhatsApp's exports. Stamps and placeholders are told by their form, since each locale differs."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from whosehand.readers import limits
from whosehand.readers.decoding import canonical
from whosehand.readers.formats.markup import placed
from whosehand.readers.records import Document, Omission

_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"  # of writing direction
_MARK = re.compile(f"[{_MARKS}]")
_SEPARATOR = rf"[{_MARKS}]?[./年月년월-] ?"
_MONTH = r"[^\W\d]{3,9}\.?"
_DATE = (
    rf"(?:[^\W\d]{{2,9}}\.?, )?(?:[RH]?\d{{1,4}}{_SEPARATOR}\d\d?(?:{_SEPARATOR}\d{{1,4}})?"
    rf"|\d\d?\.?(?: de)?[ -]{_MONTH}(?:(?: de)?[ -]\d{{2,4}})?|{_MONTH} \d\d?(?:, \d{{4}})?)"
)
_TIME = r"\d\d?(?:[:.]| h )\d\d(?:(?:[:.]| min )\d\d)?"
_WORDS = r"[^\d\[\]:\n-]{0,18}?"  # a comma, "à", "klo", "下午", "p. m.", "in the evening"
_WHEN = rf"[{_MARKS}]*(?P<when>(?:{_DATE}{_WORDS}{_TIME}|{_WORDS}{_TIME}{_WORDS}{_DATE}){_WORDS})"
_ANDROID = re.compile(rf"{_WHEN}\s[-–—]\s")
_IOS = re.compile(rf"[{_MARKS}]*\[{_WHEN}\]:?\s")
_CLOCK = rf"{_TIME}(?:\s?[AaPp]\.?\s?[Mm]\.?| [nv]\w+m\.)?"
_OLD_IOS = re.compile(rf"[{_MARKS}]*(?P<when>{_DATE}{_WORDS}{_CLOCK}):\s")
# Other programs' logs. An agenda looks much the same, but its speakers do not take turns.
_LOG = re.compile(rf"[\[(]?(?P<when>(?:{_DATE}[, T]+)?{_CLOCK})[\])]?(?: -)?\s")
_SENDER = re.compile(r"(<[^\s<>]{1,30}(?=>)|[^:\n]{1,60}(?=:))[:>](?: |$)")
_TITLE_LINES = 3

_NOTICES = """null|This message was deleted|You deleted this message|Missed (voice|video) call
|Waiting for this message|live location shared|Contact card omitted|image absente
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
    r"|[^\s:]{1,20}: https://maps\.google\.com/\S+$"
    r"|\A[^\W\d]{2,15} ?:\n(?:.*\n){1,3}(?:[^:\n]+: .* \(\d+ \w+\)\n?)+)"  # a poll and its votes
    r"| <(?:[^\W\d][^<>\s]*(?: [^<>\s]+){1,6}|[\u0e00-\u9fff]{4,30})>$",  # "edited"
    re.MULTILINE,
)
_FORWARDED = re.compile(r"\[Forwarded[^\]\n]*\]|Forwarded( many times)?\n")


def chat_style(lines: list[str]) -> re.Pattern[str] | None:
    """The stamp that starts a message, if these first lines are those of a chat."""
    top = list(map(_plainly_spaced, islice(filter(str.strip, lines), _TITLE_LINES + 1)))
    for style in (
        style for line in top for style in (_IOS, _ANDROID, _OLD_IOS) if style.match(line)
    ):
        bodies = [
            line[stamp.end() :]
            for line in map(_plainly_spaced, lines)
            if (stamp := style.match(line))
        ]
        # A diary has stamps too, but no senders.
        sent = sum(_sender(body) is not None for body in bodies)
        # A letter may quote a few lines of a chat.
        is_quoted = not style.match(top[0]) and (len(bodies) < 2 or len(top[0]) > 80)
        return style if 3 * sent >= len(bodies) and not is_quoted else None
    return _LOG if top and _LOG.match(top[0]) and _is_log(lines) else None


def _is_log(lines: list[str]) -> bool:
    bodies = [line[stamp.end() :] for line in lines if (stamp := _LOG.match(line))]
    senders = [sender[1] for body in bodies if (sender := _sender(body))]
    return 1 < len(set(senders)) <= len(senders) * 2 / 3 and len(senders) >= 0.7 * len(bodies)


def read_chat(lines: Iterable[str], style: re.Pattern[str], path: str) -> Iterator[Document]:
    stamp, held, size, number = None, list[str](), 0, 0
    for line in map(_plainly_spaced, lines):
        following = style.match(line)
        # A sender's own "27/12 10:00 - dentist" has no name, and is not in the form of the stamps.
        if following and stamp and not _sender(line[following.end() :]):
            following = following if _form(following) == _form(stamp) else None
        if following:
            if stamp or "".join(held).strip():
                yield _message(stamp, "".join(held), style, f"{path}#{(number := number + 1)}")
            stamp, held, size = following, [], 0
        held.append(line)
        size += len(line)
        limits.check(path, "characters in one message", size, limits.TEXT_BYTES)
    yield _message(stamp, "".join(held), style, f"{path}#{number + 1}")


def _plainly_spaced(line: str) -> str:
    return line.replace("\xa0", " ").rstrip() + "\n"


def _form(stamp: re.Match[str]) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\d/,:-]", "", stamp["when"]))


def _sender(body: str) -> re.Match[str] | None:
    """A notice may hold a colon too: Ann changed the subject to "Trip: June"."""
    found = _SENDER.match(body)
    if found is None or len(words := found[1].split()) > 7 or sum(map(str.islower, words)) > 3:
        return None
    return None if len(re.findall('["“”„«»]', found[1])) % 2 else found


def _message(stamp: re.Match[str] | None, raw: str, style: re.Pattern[str], path: str) -> Document:
    raw = canonical(raw, path).rstrip()
    start = stamp.end() if stamp else 0
    sender = _sender(raw[start:]) if stamp else None
    if stamp is None or sender is None:
        return Document("", path, left_out=(Omission("system lines", _MARK.sub("", raw)),))
    start += sender.end()
    kept, omissions = [""], [Omission("time stamps and names", _MARK.sub("", raw[:start]).strip())]
    # iOS marks what it wrote itself, except where any text may need a mark of direction.
    is_marked = style in (_IOS, _OLD_IOS) and "\u200f" not in stamp[0]
    for text, reason in _stretches(raw[start:], is_marked):
        if reason:
            omissions.append(Omission(reason, text.strip()))
            kept.append("")
        else:
            kept[-1] += text
    text = "".join(kept).strip()
    name = " ".join(_MARK.sub("", sender[1]).replace("\u2011", "-").split()).lstrip("~< ") or "~"
    date = " ".join(_MARK.sub("", stamp["when"]).split())
    left_out = placed(omissions, ["", *kept], text)
    return Document(text, path, "", name, {"date": date}, (name,), left_out)


def _stretches(body: str, is_marked: bool) -> Iterator[tuple[str, str]]:
    """The body in stretches, each with the reason for leaving it out, if there is one."""
    text, added = body, ""
    if is_marked and "\u200e" in body:
        text, _, added = body.partition("\u200e")
        if attachment := re.match(r"<[^<>\n]*>", added):  # its caption may follow
            text, added = text + added[attachment.end() :], attachment[0]
        if text.endswith("• ") or re.fullmatch(rf".*\.({_FILES}) ", text):  # a file's name
            text, added = "", body
    text, added = _MARK.sub("", text), _MARK.sub("", added)
    if _FORWARDED.match(text):
        yield text + added, "forwarded messages"
        return
    # Messages that were copied from a chat keep their stamps, in brackets.
    starts = (line.start() for line in re.finditer(r"(?m)^\[", text)) if "[" in text else ()
    pasted = next((at for at in starts if _IOS.match(text, at)), len(text))
    at = 0
    for placeholder in _PLACEHOLDER.finditer(text, 0, pasted):
        yield from ((text[at : placeholder.start()], ""), (placeholder[0], "placeholders"))
        at = placeholder.end()
    yield text[at:pasted], ""
    if text[pasted:]:
        yield text[pasted:], "forwarded messages"
    if added:
        yield added, "placeholders"
