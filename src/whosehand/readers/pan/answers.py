"""Truth and answers, in the forms of every PAN year and as people type them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import canonical, decode
from whosehand.readers.records import plain_fields
from whosehand.readers.sources.files import File
from whosehand.readers.sources.listing import open_file
from whosehand.readers.sources.uploads import Upload
from whosehand.readers.tables.cells import TITLE_LINES, read_table

Value = TypeVar("Value", bool, float)

_NAME_KEYS = ("id", "problem", "problem id", "name", "problem name", "pair id", "case")
_TRUTH_KEYS = ("same", "truth", "same author", "answer", "label", "value")
_SCORE_KEYS = ("value", "score", "probability", "answer", "same", "prediction")
_WORDS = dict.fromkeys(["y", "yes", "true", "t", "same"], True) | dict.fromkeys(
    ["n", "no", "false", "f", "different"], False
)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_NO_ANSWER = ("", "-", "null", "none", "na", "n/a")
_LONGEST_LINE = 1000
# Read from the right, since a name may hold spaces. PAN 2013 has a decision before the score.
_LINE = re.compile(
    r'(?P<name>"(?:[^"]|"")*"|.*?[^\s,;|])(?P<gap>[\s,;|]+)'
    r'(?:"?(?P<decision>[YyNn-])"?[\s,;|]+(?="?[\d.]))?'
    r'"?(?P<value>[-+]?[01],\d[\deE+-]*|[^\s,;|"]+|(?<=")(?="))"?'
)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


class Entry(NamedTuple):
    """Where in the file, the problem's name, its value as written, and a record's other keys."""

    place: str
    name: str
    value: str
    others: Mapping[str, object] = {}


@dataclass
class Truth:
    """By problem: whether its texts have the same author, and fields such as PAN's `authors`."""

    same: dict[str, bool] = field(default_factory=dict)
    fields: dict[str, Mapping[str, object]] = field(default_factory=dict)

    @classmethod
    def read(cls, paths: Sequence[str | Path]) -> "Truth":
        truth = cls()
        for path in paths:
            with open_file(path) as file:
                truth.add(file)
        return truth

    def add(self, file: File) -> None:
        """Add one file's truth to that of others, which it must not contradict."""
        entries = list(_entries(file, _TRUTH_KEYS, _decision))
        _collect(self.same, file, entries, _decision, "Y or N")
        self.fields |= {e.name: plain_fields(e.others, file.path) for e in entries if e.others}


class Answers(NamedTuple):
    """Each problem's score, the problems that were listed more than once, and the file's name."""

    scores: dict[str, float]
    repeated: list[str]
    file: str

    @classmethod
    def read(cls, source: str | Path | Upload) -> "Answers":
        """Scores lie in [0, 1]. Y is 1 and N is 0. No answer, such as a blank, is 0.5."""
        scores: dict[str, float] = {}
        with open_file(source) as file:
            entries = list(_entries(file, _SCORE_KEYS, _score))
            _collect(scores, file, entries, _score, "a score in [0, 1]")
        listed = Counter(entry.name for entry in entries)
        return cls(scores, [name for name, times in listed.items() if times > 1], file.name)


def read_truth(paths: Sequence[str | Path]) -> dict[str, bool]:
    return Truth.read(paths).same


def read_answers(path: str | Path) -> dict[str, float]:
    return Answers.read(path).scores


def answer_line(name: str, score: float, jsonl: bool) -> str:
    """As PAN's evaluators read it: in JSON since 2020, and plain before that."""
    if jsonl:
        return json.dumps({"id": name, "value": score})
    if re.search(r'[,;|"]|^[#{\[]|\s[YyNn-]$', name):  # these would be misread if left bare
        name = '"' + name.replace('"', '""') + '"'
    return f"{name} {score}"


def _decision(value: str) -> bool | None:
    word = value.partition(" ")[0].lower()
    return _WORDS.get(word) if (number := _number(word)) not in (0, 1) else number == 1


def _score(value: str) -> float | None:
    words = value.lower().split() or [""]
    if words[0] == "-" or " ".join(words) in _NO_ANSWER:
        return 0.5
    if words[-1] in _WORDS:
        return float(_WORDS[words[-1]])
    number = _number(words[-1])
    return number if number is not None and 0 <= number <= 1 else None


def _number(word: str) -> float | None:
    return float(word.replace(",", ".")) if _NUMBER.fullmatch(word) else None


def _collect(
    values: dict[str, Value],
    file: File,
    entries: Iterable[Entry],
    parse: Callable[[str], Value | None],
    expected: str,
) -> None:
    name = None
    for place, name, written, _ in entries:
        where = f"{file.path}, {place}"
        if not name or (value := parse(written)) is None:
            found = f"{name} {written}".strip()[:80]
            raise WhosehandError(f"{where}: expected a problem and {expected}, not '{found}'.")
        if values.setdefault(name, value) != value:
            raise WhosehandError(f"{where}: {name} contradicts an earlier entry. Keep one of them.")
    if name is None:
        raise WhosehandError(f"{file.path} is empty. Give a problem and {expected} on each line.")


def _entries(file: File, keys: Sequence[str], parse: Callable[[str], object]) -> Iterable[Entry]:
    text = decode(file.read(limits.TABLE_BYTES), file.path)
    if re.match(r"\s*(\{|\[\s*[{\]])", text):
        return _json_entries(text, keys, file.path)
    if rows := read_table(text, file.path, name=_NAME_KEYS, value=keys):
        return (Entry(f"line {n}", row.get("name", ""), row.get("value", "")) for n, row in rows)
    return _without_titles(list(_line_entries(text, file.path)), parse)


def _line_entries(text: str, path: str) -> Iterator[Entry]:
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        limits.check(f"{path}, line {number},", "characters", len(line), _LONGEST_LINE)
    matches = (_LINE.fullmatch(_trimmed(line)) for line in lines)
    separators = {mark for match in matches if match for mark in match["gap"]} - {" "}
    for number, written in enumerate(lines, 1):
        line, last = _trimmed(written), written.rstrip(" ")[-1:]
        if not line.strip('",;|') or line.startswith("# "):
            continue
        if last in separators and (last not in line or _QUOTED.fullmatch(line)):
            yield Entry(f"line {number}", _unquoted(line), "")  # the value's cell is blank
        elif match := _LINE.fullmatch(line := _unquoted(line)):
            value = " ".join(filter(None, match.group("decision", "value")))
            yield Entry(f"line {number}", _unquoted(match["name"]), value)
        else:
            yield Entry(f"line {number}", line, "")


def _trimmed(line: str) -> str:
    return line.strip().strip(",;|").strip()


def _unquoted(cell: str) -> str:
    """As in CSV: only quotes around the whole cell are not part of it."""
    return match[1].replace('""', '"').strip() if (match := _QUOTED.fullmatch(cell)) else cell


def _without_titles(entries: list[Entry], parse: Callable[[str], object]) -> list[Entry]:
    """Drop the lines above the first entry, unless they look like entries with a mistake."""
    head = entries[:TITLE_LINES]
    answered = (i for i, each in enumerate(head) if each.value and parse(each.value) is not None)
    first = next(answered, 0)

    def shape(name: str) -> str:
        return re.sub(r"\d+", "0", name.partition(" ")[0])

    def is_title(name: str, value: str) -> bool:
        is_score = _number(value) is not None and not re.fullmatch(r"\d{4}", value)
        return not is_score and shape(name) != shape(entries[first].name)

    return [entry for entry in entries[:first] if not is_title(*entry[1:3])] + entries[first:]


def _json_entries(text: str, keys: Sequence[str], path: str) -> Iterator[Entry]:
    for number, record in enumerate(_json_records(text, path), 1):
        fields = record.items() if isinstance(record, dict) else ()
        lowered = {key.lower(): value for key, value in fields}
        given = {key: value for key, value in lowered.items() if value is not None}
        name = next((given[key] for key in _NAME_KEYS if key in given), "")
        absent = "null" if any(key in lowered for key in keys) else "(no value)"
        value = next((given[key] for key in keys if key in given), absent)
        if isinstance(value, list) and len(value) <= 1:
            value = value[0] if value else ""
        yield Entry(
            f"record {number}",
            canonical(str(name), path).strip(),
            canonical(str(value), path).strip(),
            {key: each for key, each in given.items() if key not in (*_NAME_KEYS, *keys)},
        )


def _json_records(text: str, path: str) -> Iterator[object]:
    """The records of JSON Lines, of a list, of PAN's truth.json, or of a map from name to value."""
    decoder, space, position = json.JSONDecoder(), re.compile(r"\s*"), 0
    while (gap := space.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise WhosehandError(f"{path} is not valid JSON ({error}). Mend it.") from None
        if isinstance(value, dict) and "problems" in value:
            value = value["problems"]
        if isinstance(value, dict) and not any(key.lower() in _NAME_KEYS for key in value):
            value = [{"id": name, "value": answer} for name, answer in value.items()]
        yield from value if isinstance(value, list) else [value]
