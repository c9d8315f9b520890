"""PAN's attribution problems of 2018 and 2019: a folder a candidate, and one of unknown texts."""

import os
from pathlib import Path
from typing import NamedTuple

from whosehand.errors import WhosehandError
from whosehand.output import expanded
from whosehand.readers import limits
from whosehand.readers.decoding import decode
from whosehand.readers.sources.lines import json_object
from whosehand.readers.sources.listing import open_file

_INFO = "problem-info.json"


class ProblemFolders(NamedTuple):
    unknown: str
    candidates: list[str]


def problem_folders(source: str) -> ProblemFolders | None:
    """The folders that a problem's problem-info.json names; None for any other source."""
    path = expanded(source) / _INFO
    if not os.path.lexists(path):
        return None
    with open_file(path) as file:
        info = json_object(decode(file.read(limits.TABLE_BYTES), file.path), file.path)
    listed = info.get("candidate-authors")
    entries = listed if isinstance(listed, list) and listed else [None]
    names = [entry.get("author-name") if isinstance(entry, dict) else None for entry in entries]
    present = [each.name for each in path.parent.iterdir() if each.is_dir()]
    for name in (unknown := info.get("unknown-folder"), *names):
        if name not in present:
            raise WhosehandError(
                f"{path} names the folder '{name}', which is not beside it. Restore the folder."
                if isinstance(name, str)
                else f"{path} needs an unknown-folder and a list of candidate-authors. Mend it."
            )
    folders = [str(Path(source, str(name))) for name in (unknown, *names)]
    return ProblemFolders(folders[0], folders[1:])
