"""What a phone sends in the place of a reaction: a few stock words around the message it is to."""

import re
from collections.abc import Iterator

# Google Messages puts hair spaces around the quotation, in every language.
_GOOGLE = re.compile(r"(?s)(?=.*[\u200b\u200c])(?:[^\u200a]*\u200a){2}")
_ENGLISH = "Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned"
_TO_MEDIA = re.compile(
    rf"(?:{_ENGLISH}|Reacted \S{{1,8}} to|Removed an? .{{1,20}} from)"
    r" an? (?:image|movie|attachment|audio message|sticker)"
)
_OPENS, _CLOSES = re.compile('["“”„«»‹「『]'), re.compile('["“”«»›」』]')
_EMOJI = "[\u203c\u2049\u2600-\u27bf\u2b50\U0001f000-\U0001faff]"
# These count as reactions even when the message that they quote is not in the backup.
_STOCK = re.compile(
    rf"{_ENGLISH}|Removed an? .{{1,20}} from|Reacted with a sticker to"
    rf"|(?:Reacted|Removed|A réagi avec|A retiré|Entfernte|Zareagował|Usunął)? ?{_EMOJI}\S{{0,8}}"
    r"\s+(?:to|from|à|de|aus|na|z|reagált erre:)|Gefällt(?: nicht)?:|A (?:aimé|adoré)"
    r"|Le (?:gust|encant)[aó]|(?:Очень п|Не п|П)онравилось|Посмеялись над|Polubił|Pokochał"
)
_MOST_WORDS, _LONGEST_STOCK = 8, 60
_OPENING = 20  # characters. A long message is quoted by its start and an ellipsis.


class Reactions:
    """Tells a reaction in any language, since it quotes the whole of another message."""

    def __init__(self) -> None:
        self._wholes, self._openings = set[int](), set[int]()

    def note(self, text: str) -> None:
        """Every message is noted first: a backup lists SMS before MMS, whatever their dates."""
        self._wholes.add(hash(text := _plain(text)))
        self._openings.add(hash(text[:_OPENING]))

    def is_reaction(self, text: str) -> bool:
        if ("\u200a" in text and _GOOGLE.match(text)) or _TO_MEDIA.fullmatch(text := _plain(text)):
            return True
        return any(
            _STOCK.fullmatch(stock) or (quoted and self._was_sent(quoted))
            for stock, quoted in _readings(text)
        )

    def _was_sent(self, quoted: str) -> bool:
        is_cut = quoted.endswith(("…", "...")) and hash(quoted[:_OPENING]) in self._openings
        return is_cut or hash(quoted) in self._wholes


def _readings(text: str) -> Iterator[tuple[str, str]]:
    """Each way to part it into stock words and a quotation. Both may hold quotation marks."""
    for start in _OPENS.finditer(text, 0, _LONGEST_STOCK):
        for stop in _CLOSES.finditer(text, max(start.end() + 1, len(text) - _LONGEST_STOCK)):
            stock = f"{text[: start.start()]} {text[stop.end() :]}".strip()
            if 0 < len(stock.split()) <= _MOST_WORDS and not re.search("[?？]", stock):
                yield stock, text[start.end() : stop.start()].strip()


def _plain(text: str) -> str:
    return " ".join(re.sub("[\u200b\u200e\u200f\u2066-\u2069\ufffc]", "", text).split())
