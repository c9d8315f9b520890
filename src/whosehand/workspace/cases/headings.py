"""A report's title, and its examiner's name and statement, from the arguments that give them."""

import os
import re
from pathlib import Path

from whosehand.casework.case import Heading
from whosehand.casework.statement import LONGEST, Statement
from whosehand.errors import UsageError
from whosehand.output import expanded
from whosehand.readers.sources.files import explained

ExaminerArgument = str | os.PathLike[str] | Statement | None

_LONGEST_LINE = 200
_LARGEST_FILE = 8 * LONGEST  # bytes
_FILE_NAME = re.compile(r"\.(toml|txt|md|json|ya?ml|docx?|pdf)\Z", re.IGNORECASE)


def heading_of(title: str | None, examiner: ExaminerArgument) -> Heading:
    """A string is the examiner's name, unless it ends as a file's name does."""
    if isinstance(examiner, Statement):
        statement = examiner
    elif isinstance(examiner, os.PathLike) or (examiner and _FILE_NAME.search(examiner)):
        statement = _read(expanded(examiner))
    else:
        return Heading(_line("title", title), _line("examiner", examiner))
    says_more = statement != Statement(statement.name)
    return Heading(
        _line("title", title), _line("examiner", statement.name), statement if says_more else None
    )


def _read(path: Path) -> Statement:
    from whosehand.readers.decoding import decode

    with explained(str(path)), path.open("rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    if len(content) > _LARGEST_FILE:
        raise UsageError(f"{path} is too long for a statement of {LONGEST:,} characters at most.")
    return Statement.parse(decode(content, str(path), "utf-8"), str(path))


def _line(argument: str, text: str | None) -> str | None:
    line = " ".join((text or "").split())
    if len(line) > _LONGEST_LINE or re.search("[\0\ud800-\udfff]", line):
        raise UsageError(f"`{argument}` takes plain text of at most {_LONGEST_LINE} characters.")
    return line or None
