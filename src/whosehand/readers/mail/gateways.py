"""The warnings that a firm's mail server puts above or below mail from outside."""

import re
from collections.abc import Iterator

REASON = "mail servers' warnings"

_STEMS = (
    *("outside", "extern", "extér", "estern", "außerhalb", "ausserhalb", "fuera de", "fora d"),
    *("buiten", "utanför", "udenfor", "utenfor", "ulkopuol", "spoza", "zewnętrz", "внешн", "外部"),
)
_OUTSIDE = f"(?i:{'|'.join(_STEMS)})"
_MAIL = (
    r"(?i:mail|messag|mensa|nachricht|courriel|correo|bericht|meddel|melding|e-?post|viesti|wiadom"
    r"|sender|письм|邮件|メール)"
)
_ADVICE = (
    r"(?i:\blinks?\b|attachment|phishing|use caution|anh[äa]ng|anlagen|\bliens?\b|pièces? jointe"
    r"|enlace|vínculo|adjunt|anexo|allegat|bijlage|bilag|vedlegg|linkk|załącz|ссылк|附件|添付)"
)
_ALARM = (
    r"(?i:caution|warning|attention|alert|notice|e[xs]tern\w*|achtung|vorsicht|warnung|atenci[óo]n"
    r"|precaución|advertencia|aviso|atenção|cuidado|attenzione|avertissement|let op|waarschuwing"
    r"|varning|advarsel|varoitus|uwaga|внимание)"
)
_REST = r"[^.!?。]{0,200}+(?:[.!?。]|\Z)"
_LABEL = rf"(?=\W{{0,5}}{_ALARM}(?: \w+){{0,2}} ?(?:[:!*\]]|[-–] ))(?:[^.!?]{{0,30}}!)?"
_CLAIM = rf"(?=[^.!?。]{{0,150}}{_MAIL})(?=[^.!?。]{{0,150}}{_OUTSIDE}){_REST}"
_WARNING = re.compile(
    rf"(?:{_LABEL}|(?=(?i:this (?:e-?mail|message) (?:originated|came|is|was|has)).{{0,200}}"
    rf"(?i:do not|don['’]t|caution).{{0,60}}{_ADVICE}))(?![^.!?]*\b(?:I|my|me)\b){_CLAIM}"
    rf"(?:\s*(?=[^.!?。]{{0,200}}(?:{_ADVICE}|(?i:suspicious|the sender))){_REST})*(?: ?[\]*]+)?",
    re.DOTALL,
)
_FIXED = re.compile(
    r"(?:[\[*]+ ?(?i:external(?: e-?mail| sender| message)?) ?[\]*]+|EXTERNAL (?:E-?MAIL|SENDER))$"
    r"|\[?(?:You|Some people who received this message) don['’]t often get email from\s+\S+\s+"
    r"Learn\s+why\s+this\s+is\s+important(?:\s+at\s+\S+ ?\]|\s?<\S+>)?"
    r"|This Message Is From an (?:External|Untrusted) Sender\s+"
    r"(?:This message came from outside your organi[sz]ation|You have not previously[^.]*)\."
    r"|\w*pfptBannerStart(?s:.{0,600}?)pfptBannerEnd",
    re.MULTILINE,
)
_HINTS = (*_STEMS, "often get", "pfpt", "untrusted")
_PARAGRAPH = re.compile(r"\S.*(?:\n.*\S.*)*")
_REACH = 1500  # characters from either end


def warning_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Each opens a paragraph near the text's start or end. The writer's words may run on."""
    tail = max(len(text) - _REACH // 3, 0)
    ends = (text[:_REACH] + text[max(tail, _REACH) :]).lower()
    if not any(hint in ends for hint in _HINTS):
        return
    at = 0
    for paragraph in _PARAGRAPH.finditer(text):
        start, stop = paragraph.span()
        if at <= start and (start < _REACH or start >= tail):
            while found := _FIXED.match(text, start) or _WARNING.match(text, start, stop):
                yield start, (at := found.end()), REASON
                start = at + text[at : at + 1].isspace()
