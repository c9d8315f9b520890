"""Students' work as Moodle, Blackboard and Canvas pack it, where a file's name tells its writer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from whosehand.readers import limits
from whosehand.readers.decoding import decode
from whosehand.readers.sources.files import File

# Moodle's number is the student's only within one assignment, so it tells just namesakes apart.
_MOODLE = re.compile(r"(?P<name>.+?)_(?:(?P<id>\d+)_)?assignsubmission_[a-z]")
# The word for "attempt" is translated. A receipt has nothing after its time.
_BLACKBOARD = re.compile(
    r"(?P<front>.+_(?P<name>[^_]+))_(?P<word>[^\W\d_]+)_\d{4}(?:-\d\d){5}"
    r"(?=(?P<receipt>\.txt$)|_|$)"
)
_ATTEMPT = re.compile("(?i)attempt|versuch|intento|tentativ[aeo]|poging|försök|fors[øo][kg]|尝试")
_FIELDS = re.compile(r"\s*(?:[^:\n]{1,40}:.*\n){3}")
_CANVAS = re.compile(r"(?P<name>[^_]+)_(?:(?i:late)_)?(?P<id>\d+)_(?:\d+_.|(?:text|link)\.html$)")
_STUDENT = re.compile(r"\s*[^:\n]+: *(?P<name>.*) \((?P<user>[^()\n]+)\) *\n")
_FIELD = re.compile(r"\n\n(?P<label>[^:\n]+): *\n(?P<text>(?s:.*?))\n\n[^:\n<]{1,30}: *\n")
_TAG = re.compile(r"<(?:p|div|br|span)\b")


class _Submission(NamedTuple):
    assignment: tuple[str, ...]
    name: str
    id: str | None


def is_receipt(file: File, head: str) -> bool:
    found = _BLACKBOARD.match(file.name)
    return bool(found and found["receipt"] and _FIELDS.match(head))


def typed_answer(receipt: str) -> str | None:
    """What the student typed into Blackboard itself, as HTML. Else it has a stock sentence."""
    end = "\n\nComments:" if "\nSubmission Field:" in receipt else None
    if not (field := _FIELD.search(receipt)):
        return None
    text = receipt[field.start("text") :].rpartition(end)[0] if end else field["text"]
    if _TAG.search(text):
        return text
    is_typed = end and not text.startswith("There is no student submission")
    return "<pre>" + text.replace("&", "&amp;").replace("<", "&lt;") if is_typed else None


def students(files: list[File]) -> dict[str, tuple[str, ...]]:
    """By path, the names of the student who handed a file in. The first is the one to show."""
    receipts = {
        match["front"]: (found["user"], found["name"])
        for file in files
        if (match := _BLACKBOARD.match(file.name))
        and match["receipt"]
        and (found := _STUDENT.match(decode(file.read(limits.TEXT_BYTES), file.path)))
    }
    submissions = dict(_canvas(files))
    names: dict[str, tuple[str, ...]] = {}
    for file in files:
        for depth, part in enumerate(file.parts):
            if found := _MOODLE.match(part):
                submissions[file.path] = _Submission(file.parts[:depth], found["name"], found["id"])
            elif (found := _BLACKBOARD.match(part)) and (
                found["front"] in receipts or _ATTEMPT.fullmatch(found["word"])
            ):
                names[file.path] = receipts.get(found["front"], (found["name"],))
    ids = defaultdict(set)
    for each in submissions.values():
        ids[each.assignment, each.name].add(each.id)
    for path, (assignment, name, id) in submissions.items():
        names[path] = (f"{name} ({id})", name) if len(ids[assignment, name]) > 1 else (name,)
    return names


def _canvas(files: list[File]) -> Iterator[tuple[str, _Submission]]:
    """Its names are so plain that they count only where they fill a zip or its usual folder."""
    folders = defaultdict(list)
    for file in files:
        folders[file.parts[:-1]].append(file)
    for folder, inside in folders.items():
        matches = [found for file in inside if (found := _CANVAS.match(file.name))]
        is_packed = ".zip/" in inside[0].path.lower() or "submissions" in "".join(folder[-1:])
        several = min(len({found[key] for found in matches}) for key in ("name", "id")) > 1
        if is_packed and several and len(matches) == len(inside):
            for file, found in zip(inside, matches, strict=True):
                yield file.path, _Submission(folder, found["name"], found["id"])
