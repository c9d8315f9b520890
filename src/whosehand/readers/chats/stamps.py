"""The stamps that open a chat's messages, told by their form since each locale differs."""

import re

MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"  # of writing direction
MARK = re.compile(f"[{MARKS}]")
_SEPARATOR = rf"[{MARKS}]?[./年月년월-] ?"
_MONTH = r"[^\W\d]{3,9}\.?"
DATE = (
    rf"(?:[^\W\d]{{2,9}}\.?, )?(?:[RH]?\d{{1,4}}{_SEPARATOR}\d\d?(?:{_SEPARATOR}\d{{1,4}})?"
    rf"|\d\d?\.?(?: de)?[ -]{_MONTH}(?:(?: de)?[ -]\d{{2,4}})?|{_MONTH} \d\d?(?:, \d{{4}})?)"
)
_TIME = r"\d\d?(?:[:.]| h )\d\d(?:(?:[:.]| min )\d\d)?"
_WORDS = r"[^\d\[\]:\n-]{0,18}?"  # a comma, "à", "klo", "下午", "p. m.", "in the evening"
_WHEN = rf"[{MARKS}]*(?P<when>(?:{DATE}{_WORDS}{_TIME}|{_WORDS}{_TIME}{_WORDS}{DATE}){_WORDS})"
ANDROID = re.compile(rf"{_WHEN}\s[-–—]\s")
IOS = re.compile(rf"[{MARKS}]*\[{_WHEN}\]:?\s")
CLOCK = rf"{_TIME}(?:\s?[AaPp]\.?\s?[Mm]\.?| [nv]\w+m\.)?"
OLD_IOS = re.compile(rf"[{MARKS}]*(?P<when>{DATE}{_WORDS}{CLOCK}):\s")
# Other programs' logs. An agenda looks much the same, but its speakers do not take turns.
LOG = re.compile(rf"[\[(]?(?P<when>(?:{DATE}[, T]+)?{CLOCK})[\])]?(?: -)?\s")

# What a diarist writes where a chat has a name.
_DAYS = re.compile(
    r"(?i)(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|mon|tues?|wed|thu(?:rs)?|fri|sat"
    r"|morning|afternoon|evening|night|noon|later|notes?|weather|mood|update|day \d+"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|lunes|martes|miércoles|jueves|viernes|sábado|domingo|(?:lune|marte|mercole|giove|vener)dì"
    r"|sabato|domenica|\w+-feira|(?:maan|dins|woens|donder|vrij|zater|zon)dag"
)


def take_turns(names: list[str]) -> bool:
    """Whether several people come back to speak, unlike the speakers of an agenda."""
    return 1 < len(set(names)) <= len(names) * 2 / 3 and not are_days(names)


def are_days(names: list[str]) -> bool:
    return 2 * sum(bool(_DAYS.fullmatch(name)) for name in set(names)) > len(set(names))
