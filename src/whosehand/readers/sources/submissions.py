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
# Under anonymous marking there is no name, and "LATE" comes first.
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[A-Za-z\d]{5})|(?P<name>[^_]+)_(?:(?i:late)_)?(?P<id>\d+))"
    r"_(?:(?:question_)?\d+_.|(?P<page>text|link)\.html$)"
)
_HEADING = re.compile(r"(?s)<body>\s*<h1>.*?</h1>")  # of the assignment and the student
_STUDENT = re.compile(r"\s*[^:\n]+: *(?P<name>.*) \((?P<user>[^()\n]+)\) *\n")
_FIELD = re.compile(r"\n\n(?P<label>[^:\n]+): *\n(?P<text>(?s:.*?))\n\n[^:\n<]{1,30}: *\n")
_TAG = re.compile(r"<(?:p|div|br|span)\b")


class _Submission(NamedTuple):
    assignment: tuple[str, ...]
    name: str
    id: str | None


def is_receipt(file: File, head: str) -> bool:
    """Whether the program wrote the file itself, around whatever the student typed."""
    if (found := _CANVAS.match(file.name)) and found["page"]:
        return bool(_HEADING.search(head))
    found = _BLACKBOARD.match(file.name)
    return bool(found and found["receipt"] and _FIELDS.match(head))


def typed_answer(name: str, receipt: str) -> str | None:
    """What the student typed into the program itself, as HTML. None if they typed nothing."""
    if (found := _CANVAS.match(name)) and found["page"]:
        return _HEADING.sub("<body>", receipt, count=1) if found["page"] == "text" else None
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
    ids, classes = defaultdict(set), defaultdict(set)
    for each in submissions.values():
        ids[each.assignment, each.name].add(each.id)
        classes[each.assignment].add(each.name)
    for path, (assignment, name, id) in submissions.items():
        if len(ids[assignment, name]) == 1:
            names[path] = (name,)
        else:  # What a whole class is called, such as "Participant", is nobody's name.
            names[path] = (f"{name} ({id})", name)[: 1 + (len(classes[assignment]) > 1)]
    return names


def _canvas(files: list[File]) -> Iterator[tuple[str, _Submission]]:
    """Canvas's file names could be anyone's, so they must fill a zip or Canvas's usual folder."""
    folders = defaultdict(list)
    for file in files:
        # A student's own zip counts as a folder.
        matches = ((depth, _CANVAS.match(part)) for depth, part in enumerate(file.parts))
        depth, found = next((each for each in matches if each[1]), (-1, None))
        if found and found["anonymous"]:
            yield file.path, _Submission((), f"anon ({found['anonymous']})", None)
        else:
            folders[file.parts[:depth]].append((file, found))
    for folder, inside in folders.items():
        named = [(file, found) for file, found in inside if found]
        is_packed = "submissions" in "".join(folder[-1:]) or any(
            ".zip/" in file.path.lower() for file, _ in named
        )
        several = min(len({found[key] for _, found in named}) for key in ("name", "id")) > 1
        if is_packed and several and len(named) == len(inside):
            for file, found in named:  # a student's id is the same in every assignment
                yield file.path, _Submission((), found["name"], found["id"])
