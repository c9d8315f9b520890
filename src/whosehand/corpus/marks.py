"""Marks that nobody wrote: time stamps, numbering and redaction marks, told by their form.

A number or a time is a mark only in a series of one shape that runs through the text.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

STAMPS, NUMBERING, REDACTIONS = "time stamps", "numbering", "redaction marks"

FEWEST = 3  # marks in a series
MANY = 8  # marks: more than a writer's own short list, wherever they stand
MOST = 0.8  # the share of the numbers that must fit a pattern; the rest may be the writer's own
LONGEST_STEP = 10  # lines may be numbered in fives or tens
LONGEST_LABEL = 24  # characters beside a number, as in "Page"
PART = 1000  # 3:16 has the value 3 * PART + 16
YEARS = range(1500, 2100)

_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:T|,? )"
_CLOCK = (
    r"(?:\d{1,3}(?:[:：]\d\d){1,2}(?:[.,]\d{1,6})?(?:Z|\+\d\d:?\d\d)?(?: ?[AaPp]\.?[Mm]\b\.?)?"
    r"|\d\d?\.[0-5]\d(?:\.[0-5]\d)?(?: ?[AaPp][Mm])?"
    r"|\d\d?[hm] ?\d\d?(?:m ?\d\d?)?[ms]?|\d{1,4}\.\d{1,3}s)"
)
_TIME = re.compile(rf"(?:{_DATE})?(?P<value>{_CLOCK})(?: ?(?:-*>|[-–,]) ?{_CLOCK})?")
_NUMBER = re.compile(r"(?!0+:)(?P<value>\d{1,5}(?:[.:]\d{1,3}){0,3}|[⁰¹²³⁴-⁹]{1,4}|[①-⑳])")
_FIGURES = re.compile(r"[\d⁰¹²³⁴-⁹①-⑳][\d⁰¹²³⁴-⁹]*")
_ROMAN = re.compile(r"[IVXLCivxlc](?<![\w'’].)(?:[IVXLC]{0,8}|[ivxlc]{0,8})(?=[.)\]:\n])")
_ROMAN_DIGITS = dict(zip("ivxlc", (1, 5, 10, 50, 100), strict=True))

_OPEN, _CLOSE = r"(\[{<（［【〔", r")\]}>）］】〕"
_WIDE = "\u3000-\u9fff\uff00-\uffef"  # scripts with no spaces
_OPENING = re.compile(
    rf"((?<![A-Za-z])[{_OPEN}]{{1,2}}(?:[^\W\d]{{1,9}}\.? )?"
    rf"|[§¶№]{{1,2}} ?|(?<!\S)(?:[#*|@]{{1,3}}|[A-Z]))\Z"
)
_OPEN_ONLY = re.compile(rf"[{_OPEN}]")
_CLOSING = re.compile(
    rf"(?:(?P<total>(?: [a-z]{{1,4}} | ?/ ?)\d{{1,4}}[{_CLOSE}]?(?!\S))"  # as in "3 of 9"
    rf"|-\d#|[{_CLOSE}]{{1,2}}[.:]?|[.:*#|/°-]{{1,3}}\)?(?!\S)|[、．]|(?<=[⁰¹²³⁴-⁹①-⑳])"
    rf"|(?!\S)|\.?(?=[A-Z][a-z]))"
)
_BREAK = re.compile(r"(?:^|\n|[.!?…؟।۔][\W_]*\s|[。！？]\W*)\s*\Z")
_OWN_LINE = re.compile(r"(?:^|\n)[^\w\n]*(?:\w+\.? )?\Z")  # perhaps with "Page"
_LINE_END = re.compile(r"[^\w\n]{0,4}(?:\n|\Z)")
_WORD_BEFORE = re.compile(r"(?<!\S)(?![.!?…]+ )(\S+) +\Z")
_LABEL_AFTER = re.compile(r" +([^\w\s]+|\w+ \d+\S*|[A-Z]{2,5}|Uhr)(?!\S)")

# Each starts with its own first character, which makes the search fast.
_REDACTION = re.compile(
    r"[\[<{(［【█▇▆▓▒░■▮⬛●Xx*_#R](?:"
    r"(?P<sure>(?<=[█▇▆▓▒░])[█▇▆▓▒░]*|(?<=[■▮⬛])[■▮⬛]+|(?<=R)(?<!\wR)EDACTED\b"
    r"|(?<=\()b\) ?\(\d\)(?: ?\([A-Fa-f]\))?|(?<=\[)(?:[.…*?_X-] ?){1,30}\](?<!\[[^…]\]))"
    r"|(?<=[\[<{［【])(?<![a-z\d$^}].)[\[<{]?(?P<label>[^\W\d_][\w:-]{2,29}(?: [\w:]{1,20}){0,3})"
    r"[\]>}］】]{1,2}"
    r"|(?<=\()(?<![A-Za-z].)(?P<aside>[^\W\d_]{4,30}|\.\.\.|…)\)"
    r"|(?<![A-Za-z\d*_#●].)(?<=(?P<blank>[Xx*_#●]))(?P=blank){2,}+(?![A-Za-z\d]))"
)
_WORD_END = re.compile(rf"[\s{_WIDE}]")
_INSIDE_SENTENCE = re.compile(rf"(?:\w,? |[{_WIDE}])\0(?:,? \w|[{_WIDE}])")

Span = tuple[int, int, str]


class _Mark(NamedTuple):
    start: int
    stop: int
    value: int
    apart: bool
    """Whether it stands outside the sentences: between two, or in brackets."""


def unwritten_spans(text: str) -> list[Span]:
    """The (start, stop, reason) of each mark that nobody wrote, in order and apart."""
    found = [(REDACTIONS, list(_redactions(text)))]
    for (reason, *_), marks in _by_shape(text).items():
        if len(marks) >= FEWEST and (series := _series(text, marks, reason)):
            found.append((reason, [mark[:2] for mark in series]))
    # Verse 3:16 is also a time. The longer series wins, and of equal ones the numbering.
    found.sort(key=lambda series: (-len(series[1]), series[0]))
    taken, spans = bytearray(len(text)), []
    for reason, places in found:
        for start, stop in places:
            if reason == REDACTIONS:  # two in one word share the punctuation between them
                start += taken[start:stop].rfind(1) + 1
            if start < stop and not any(taken[start:stop]):
                taken[start:stop] = b"\1" * (stop - start)
                spans.append((start, stop, reason))
    return sorted(spans)


def _by_shape(text: str) -> dict[tuple[str, str, str], list[_Mark]]:
    """Every number and time, by its kind and the signs around it."""
    shapes = defaultdict(list)
    for reason, start, stop, value in _numerals(text):
        if not (closing := _CLOSING.match(text, stop)):
            continue
        near = max(start - LONGEST_LABEL, 0)
        opening = match[0] if (match := _OPENING.search(text, near, start)) else ""
        if not closing[0] and _OPEN_ONLY.match(opening):
            opening = ""
        start, stop = start - len(opening), closing.end()
        between = bool(_BREAK.search(text, near, start))
        if between or opening or text[start - 1].isspace():
            signed = bool(closing["total"] or (opening and closing[0])) or opening[:1] in ("§", "¶")
            # Prose seldom gives seconds.
            signed |= reason == STAMPS and text.count(":", start, stop) > 1
            apart = (
                between
                or signed
                or bool(_OWN_LINE.search(text, near, start) and _LINE_END.match(text, stop))
            )
            shapes[reason, opening, closing[0]].append(_Mark(start, stop, value, apart))
    return shapes


def _numerals(text: str) -> Iterator[tuple[str, int, int, int]]:
    """What each numeral may be, its start and stop, and its value."""
    reached = 0
    for figures in _FIGURES.finditer(text):
        if (start := figures.start()) < reached:
            continue
        for reason, pattern in (STAMPS, _TIME), (NUMBERING, _NUMBER):
            if match := pattern.match(text, start):
                reached = max(reached, match.end())
                parts = re.findall(r"\d+", unicodedata.normalize("NFKC", match["value"]))
                value = sum(int(part) * PART**at for at, part in enumerate(reversed(parts)))
                yield reason, start, match.end(), value
    for match in _ROMAN.finditer(text):
        digits = [_ROMAN_DIGITS[letter] for letter in match[0].lower()]
        value = sum(-one if one < after else one for one, after in pairwise([*digits, 0]))
        yield NUMBERING, *match.span(), value


def _series(text: str, marks: list[_Mark], reason: str) -> list[_Mark]:
    """Those marks of one shape that nobody wrote."""
    apart = [mark for mark in marks if mark.apart]
    if reason == NUMBERING:
        apart = _counting(apart, range(1, LONGEST_STEP + 1))
        loose = _counting(marks, (1, LONGEST_STEP // 2))
    else:
        loose = _running(marks)
    if len(apart) < MOST * len(loose) and _interrupts(text, loose):
        return _labelled(text, loose)
    if len(apart) >= MANY or (len(apart) >= FEWEST and _spreads(text, apart)):
        gaps = {a.value + 1: (a, b) for a, b in pairwise(apart) if b.value == a.value + 2}
        for mark in marks:  # as after a heading, which has no full stop
            if (gap := gaps.get(mark.value)) and gap[0] < mark < gap[1]:
                apart.append(mark)
                del gaps[mark.value]
        return _labelled(text, apart)
    return []


def _counting(marks: list[_Mark], steps: Sequence[int]) -> list[_Mark]:
    """The numbers that form a rising series with their neighbours, if most of them do."""

    def follows(a: _Mark, b: _Mark) -> bool:
        if a.value < PART:
            return b.value - a.value in steps
        return b.value == a.value + 1 or (b.value > a.value and b.value % PART == 1)

    pairs = [*pairwise(marks), *zip(marks, marks[2:], strict=False)]
    series = sorted({mark for pair in pairs if follows(*pair) for mark in pair})
    rises = [b.value - a.value if follows(a, b) else 0 for a, b in pairwise(series)]
    if all(mark.value in YEARS for mark in series) or 2 * len(series) < len(marks):
        return []
    even = all(rises) and len({rise for rise in rises if rise <= LONGEST_STEP}) == 1
    return series if even or (len(series) >= MANY and median(rises) > 0) else []


def _running(marks: list[_Mark]) -> list[_Mark]:
    """The times in order, if nearly all are and they are not the round times that people name."""
    steps = [b.value - a.value for a, b in pairwise(marks)]
    round_times = sum(mark.value % 5 == 0 for mark in marks) > MOST * len(marks)
    if sum(step > 0 for step in steps) < MOST * len(steps) or (
        round_times and marks[0].value >= PART
    ):
        return []
    trios = zip(marks, marks[1:], marks[2:], strict=False)
    strays = {b for a, b, c in trios if a.value <= c.value and not a.value <= b.value <= c.value}
    return [mark for mark in marks if mark not in strays]


def _spreads(text: str, series: list[_Mark]) -> bool:
    """Whether the series runs through the text, which a writer's own list does not."""
    longest = max(b.start - a.start for a, b in pairwise(series))
    before, after = series[0].start, len(text) - series[-1].stop
    return min(before, after) <= longest and max(before, after) <= FEWEST * longest


def _interrupts(text: str, series: list[_Mark]) -> bool:
    """Whether the marks fall at even distances, heedless of the sentences that they are in."""
    gaps = [b.start - a.stop for a, b in pairwise(series)]
    usual = median(gaps)
    if sum(usual / 2 < gap < usual * 2 for gap in gaps) < MOST * len(gaps):
        return False
    if _labelled(text, series)[-1].start < series[-1].start:  # as in "at 7:32" or "figure 3"
        return False
    return len(series) >= MANY and (usual > LONGEST_LABEL or _spreads(text, series))


def _labelled(text: str, series: list[_Mark]) -> list[_Mark]:
    """With what stands beside nearly every mark: "Page", a date or a dash."""
    for _ in range(FEWEST):
        before = [
            _WORD_BEFORE.search(text, max(mark.start - LONGEST_LABEL, 0), mark.start)
            for mark in series
        ]
        after = [_LABEL_AFTER.match(text, mark.stop) for mark in series]
        series = [
            mark._replace(start=mark.start - left, stop=mark.stop + right)
            for mark, left, right in zip(series, _shared(before), _shared(after), strict=True)
        ]
    return series


def _shared(labels: list[re.Match[str] | None]) -> list[int]:
    """Each label's length if nearly all are alike, and otherwise 0."""
    shapes = [_FIGURES.sub("0", label[1]) if label else "" for label in labels]
    usual, count = Counter(shapes).most_common(1)[0]
    return [
        len(label[0]) if label and shape == usual and count > MOST * len(labels) else 0
        for label, shape in zip(labels, shapes, strict=True)
    ]


def _redactions(text: str) -> Iterator[tuple[int, int]]:
    """Each with the punctuation that clings to it, which alone would look like a habit."""
    kinds = defaultdict(list)
    for match in _REDACTION.finditer(text):
        if match["sure"] is not None or (match["label"] or "").isupper():
            kinds["sure"].append(match)
        else:
            kinds[match["blank"] or match["aside"] or match[0][0]].append(match)
    for kind, matches in kinds.items():
        if kind == "sure" or _recurs(text, matches):
            for match in matches:
                start, stop = match.span()
                before = text[max(start - LONGEST_LABEL, 0) : start][::-1]
                after = text[stop : stop + LONGEST_LABEL]
                yield start - _clinging(before), stop + _clinging(after)


def _clinging(beside: str) -> int:
    """How many attached characters to cut with a mark. An attached whole word stays."""
    attached = _WORD_END.split(beside)[0]
    return 0 if sum(map(str.isalpha, attached)) > 2 else len(attached)


def _recurs(text: str, matches: list[re.Match[str]]) -> bool:
    """Whether the matches recur as redactions do.

    A row such as XXXX must stand inside sentences. Between them, it may be kisses or a rule.
    """
    if not matches[0]["blank"]:
        return len(matches) >= (FEWEST if matches[0]["aside"] else 2)
    around = (
        f"{text[max(m.start() - 3, 0) : m.start()]}\0{text[m.end() : m.end() + 3]}" for m in matches
    )
    return sum(bool(_INSIDE_SENTENCE.search(place)) for place in around) >= 2
