"""The "Label: value" lines that head a quoted message, as against a writer's own list."""

import re
from typing import NamedTuple


def _labels(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


# What mail programs call the fields of a header, in lower case.
SENDER = _labels(
    """from sender von absender de de_la da van fra från frá od nadawca mittente expéditeur
    expeditorul remitente remetente lähettäjä feladó saatja no nuo šalje pošiljatelj kimden gönderen
    kimdən nga oddi_wrth ó nork dari daripada mula_kay kutoka từ người_gửi από от от_кого
    отправитель від від_кого од ад кімнен მისგან من از منجانب מאת से प्रेषक থেকে จาก 发件人 寄件者
    寄件人 發件人 差出人 送信元 送信者 보낸_사람 보낸사람"""
)
SUBJECT = _labels(
    """subject re betreff objet sujet asunto assunto assumpte oggetto onderwerp emne ämne efni aihe
    tárgy temat téma teema tema tēma předmět predmet zadeva naslov subiect subiectul konu subjek
    perihal chủ_đề θέμα тема относно الموضوع موضوع נושא विषय เรื่อง 主题 主旨 主題 件名 제목"""
)
OTHER = _labels(
    """to cc bcc sent date reply-to importance attachments message-id an gesendet datum à pour
    envoyé para enviado fecha data a inviato aan verzonden кому дата отправлено"""
)

ADDRESS = re.compile(r"[\w+-]@[\w-]+\.\w")
TIME = re.compile(r"(?<![\d.])\d\d?(?::| ?h ?|\.(?=\d\d(?![\d.])))[0-5]\d(?!\d)")
DATE = re.compile(
    r"(?<!\d)(?:\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}(?![\d-])|\d{4} ?[年년]"  # 3/5/2024, 2024年
    r"|\d\d?\.?(?:[ ,-]++[^\W\d][^\d\s]*+){1,3}[ ,-]+\d{4}(?!\d)"  # 3 de mayo de 2024
    r"|\d\d?\w{0,2},? \d{4}(?!\d)(?<![\d ]{7})"  # May 3rd, 2024
    r"|\d{4}\.? [^\W\d]{3,12}\.? \d\d?\.)"  # 2024. május 3.
)
# What follows "From" above a mailbox's message: a sender or a full date, and then a header.
# Thunderbird may write neither, and may keep an earlier postmark below its own.
POSTMARK = (
    r"(?: (?:-|MAILER-DAEMON|\S+@\S+"
    r"|(?=[^\r\n]{0,200}\d{4})[^\r\n]{1,200}? \d\d?:\d\d[^\r\n]{0,40})"
    r"|(?= *[\r\n]+(?:>From |(?i:X-[\w-]+|Received|Return-Path|Delivered-To|Message-ID|MIME-Version"
    r"|(?:From|Date|To|Subject):[^\r\n]*[\r\n]+[\w-]+):)))"
    r" *(?:\r\n?|\n)(?:>+From [^\r\n]*(?:\r\n?|\n))*(?=[!-9;-~]+:)"
)

_FIELD = re.compile(r"\**([^\W\d_][^\s:：*,]*(?: [^\s:：*,]+){0,3})\s*\**[:：](?!//)\**\s*(.*)")
_TABLE_ROW = re.compile(r"\| ([^\W\d]+) \| (.*) \|$")
_NAMED_ADDRESS = re.compile(r"[^\s<\[(]\s*[<\[(] ?(?:mailto:)?[^\s<>@]+@")
_CONTACT = re.compile(
    r".*(mail|rsvp|[ck]onta[ck]t|correo|courriel|почта|邮箱|メール)\w*( address)?"
)
_NUMBER_OR_SITE = re.compile(r"\+?[\d ()]{7,}[\d ()-]*|(https?://|www\.)\S+")
_REPLY_PREFIXES = re.compile(r"^(\s*(\w{1,6} ?[:：]|\[[^\]]*\]))*\s*")
_WORD = re.compile(r"[\w@.+-]+")
_RULE = re.compile(r"[_=–—-]{5,}")
_BANNER = re.compile(r"[_=–—-]{2,}+ ?[^\W\d_].*[^_=–—-][_=–—-]{2,}")
_OCCASIONS = frozenset({"when", "time", "due", "wann", "quand", "cuándo", "quando"})
_LONGEST_LABEL = 32
_MOST_LINES = 40


class Thread(NamedTuple):
    """What a message's headers tell of the mail that it may quote, in lower case."""

    subject: str = ""
    readers: tuple[str, ...] = ()
    """The names and addresses that it went to."""
    sender: tuple[str, ...] = ()
    is_answer: bool = False
    """Whether its subject has a prefix such as "Re:" or "Fwd:"."""


class Header(NamedTuple):
    """A block of fields that heads either quoted mail or the writer's own memo."""

    stop: int
    last_known: int
    """Just past the last line that is surely the header's, and no first line of the body."""
    is_mailed: bool
    """Whether a mail program seems to have written it, or the message seems to answer it."""
    by_writer: bool


def bare_subject(subject: str) -> str:
    """Without "Re:", "AW:" or "[list]"."""
    return " ".join(_REPLY_PREFIXES.sub("", subject[:500]).lower().split())


def has_prefix(subject: str) -> bool:
    return bool(re.match(r"\s*(\[[^\]]*\]\s*)*\w{1,6} ?[:：]", subject[:500]))


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def is_banner(line: str) -> bool:
    """Words between two rules, such as "-----Messaggio originale-----"."""
    return bool(_BANNER.fullmatch(line))


def header_block(lines: list[str], start: int, above: str, thread: Thread | None) -> Header | None:
    """The header that starts at this line, if one does. `above` is the line before."""
    labels, values, stop = _fields(lines, start)
    if len(labels) < 2 or not values[0]:
        return None
    # In a list of contact details an address has a label such as "E-mail", unlike in a header.
    addresses = [
        _names_someone(value) and not _CONTACT.fullmatch(label)
        for label, value in zip(labels, values, strict=True)
    ]
    is_dated = any(map(DATE.search, values))
    is_timed = any(DATE.search(value) and TIME.search(value) for value in values)
    # Outlook's order: who, then exactly when, to whom, and about what.
    as_outlook = len(values) >= 4 and bool(DATE.search(values[1]) and TIME.search(values[1]))
    same_subject = bool(thread and thread.subject in filter(None, map(bare_subject, values[1:])))
    is_list = any(map(_NUMBER_OR_SITE.fullmatch, values)) or all(addresses)
    is_list = is_list or len(set(labels)) < len(labels)  # as in a dialogue
    # Quoted mail is usually from this message's recipient, and to its sender.
    sent = next((value for value in values if ADDRESS.search(value)), values[0])
    by_reader = bool(thread and _is_one_of(sent, thread.readers))
    to_writer = bool(thread and any(_is_one_of(value, thread.sender) for value in values[1:]))
    if lines[start][0] == "|":
        is_header = any(addresses) and is_dated and is_banner(above)
    elif not any(addresses):
        signs = as_outlook + same_subject + (is_banner(above) or is_rule(above))
        is_header = is_dated and len(values) > 3 and (signs + by_reader > 1 or same_subject)
    elif as_outlook or same_subject or is_banner(above):
        is_header = True
    elif addresses[0]:
        is_named = bool(_NAMED_ADDRESS.search(values[0]))
        is_header = (is_dated or is_named or len(values) > 2) and not is_list
        is_header = is_header or (by_reader and to_writer)
    elif addresses[1] and len(values) > 3 and DATE.search(values[0]) and TIME.search(values[0]):
        is_header = not is_list  # as GMX has it
    else:  # the sender has only a name, but a reader has an address, and the subject follows
        is_header = addresses.index(True) in range(2, len(values) - 1) and not is_list
        is_header = is_header or (
            is_timed and not is_list and (by_reader or bool(_NAMED_ADDRESS.search(sent)))
        )
    # Within one firm, Outlook and Notes show no addresses, and may show no date.
    in_english = labels[:2] in (["from", "sent"], ["from", "to"], ["from", "date"], ["to", "cc"])
    is_memo = not above and thread is not None and not same_subject and labels[1] != "sent"
    is_answered = bool(thread and thread.is_answer and (same_subject or by_reader))
    if SENDER.isdisjoint(labels):  # cover lines and invitations have a header's form too
        is_set_off = is_banner(above) or is_rule(above)
        is_header = is_header and (is_answered or (as_outlook and (is_set_off or addresses[2])))
    if not (is_header or (in_english and "subject" in labels and not is_memo)):
        return None
    senders = (value for label, value in zip(labels, values, strict=True) if label in SENDER)
    by_writer = bool(thread and _is_one_of(next(senders, ""), thread.sender))
    is_stamped = _OCCASIONS.isdisjoint(labels) and (as_outlook or (is_timed and any(addresses)))
    is_mailed = "sent" in labels or is_stamped
    is_mailed = is_mailed or (is_answered and not by_writer)
    return Header(stop, _last_known(lines, start, stop), is_mailed, by_writer)


def _last_known(lines: list[str], start: int, stop: int) -> int:
    """A body may open with "Dear Bo:" or "Warning: ...", and so pass for further fields."""
    known, seen = start, set[str]()
    for at in range(start, stop):
        field = _FIELD.match(lines[at][:500])
        label = field[1].lower() if field else ""
        if label in seen or (not field and lines[at] and not _names_someone(lines[at])):
            break
        if field and any(label in labels for labels in (SENDER, SUBJECT, OTHER)):
            known = at + 1
            seen.add(label)
    return known


def _is_one_of(value: str, people: tuple[str, ...]) -> bool:
    """By an address or a whole name, as in "Lund, Bo" for Bo Lund."""
    words = set(_WORD.findall(value.lower()))
    return any(
        each in words if "@" in each else set(_WORD.findall(each)) == words for each in people
    )


def _names_someone(value: str) -> bool:
    """An address with at most a name, as against a sentence that mentions one."""
    if not (address := ADDRESS.search(value)):
        return False
    before = value[: address.start() + 1].split()[:-1]
    return bool(_NAMED_ADDRESS.search(value)) or not any(map(str.islower, before))


def _fields(lines: list[str], start: int) -> tuple[list[str], list[str], int]:
    """A value may be wrapped. Blank lines may part the fields only if they part them all."""
    labels: list[str] = []
    values: list[str] = []
    stop, is_spaced = start, not "".join(lines[start + 1 : start + 2])
    for at in range(start, min(start + _MOST_LINES, len(lines))):
        field = _FIELD.match(lines[at][:500]) or _TABLE_ROW.match(lines[at][:500])
        if field and len(field[1]) <= _LONGEST_LABEL:
            if values:
                values[-1] = " ".join([values[-1], *lines[stop:at]]).strip()
            labels.append(field[1].lower())
            values.append(field[2])
            stop = at + 1
        elif not values or at - stop >= 3 or bool(lines[at]) == is_spaced:
            break
    return labels, values, stop
