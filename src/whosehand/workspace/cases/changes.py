"""What a replay finds changed: in the result, the stored texts, the files and the software."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import file_digest
from pathlib import Path

import msgspec

from whosehand.casework.case import Case
from whosehand.casework.findings import Outcome
from whosehand.casework.request import Exhibit
from whosehand.features.digests import text_digest

# Another machine's arithmetic may move a figure by less than this.
_TOLERANCE = 1e-3


def differences(stored: object, outcome: Outcome) -> list[str]:
    return list(_differences("", stored, msgspec.json.decode(msgspec.json.encode(outcome))))


def altered_texts(exhibits: Sequence[Exhibit], texts: Mapping[str, str]) -> list[str]:
    return [
        f"The stored text of {exhibit.path} no longer matches its hash."
        for exhibit in exhibits
        if text_digest(texts[exhibit.digest]) != exhibit.digest
    ]


def changed_versions(then: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    """The method first, and then what was fitted, since those are meant to change a result."""
    for name in dict.fromkeys(["casework", "calibration", "background", *now]):
        if (was := then.get(name)) == (current := now.get(name)):
            continue
        if name == "casework":
            yield (
                f"The method has changed since this case was found: it was version {was} and is "
                f"version {current}. The figures of the two cannot be expected to agree."
            )
        elif name in ("calibration", "background"):
            yield (
                f"The {name} has changed since: the case was found with {was or 'none'}, and "
                f"the replay used {current or 'none'}."
            )
        else:
            yield f"{name} was at version {was} and is at {current}."


def changed_files(case: Case) -> Iterator[str]:
    """Of the files that are still where they were."""
    hashes = {exhibit.path: exhibit.original for exhibit in case.exhibits}
    for name, sha256 in (hashes | {file.path: file.sha256 for file in case.request.files}).items():
        if (path := Path(name)).is_file():
            with path.open("rb") as file:
                if file_digest(file, "sha256").hexdigest() != sha256:
                    yield f"{path} has changed since. The replay used the text as it was stored."


def _differences(where: str, then: object, now: object) -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:  # a figure that only a later version reports is no change
            yield from _differences(f"{where}.{key}".lstrip("."), then.get(key), now.get(key))
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from _differences(f"{where}[{place}]", *pair)
    elif isinstance(then, float) and isinstance(now, float):
        if abs(then - now) > _TOLERANCE:
            yield f"{where} was {then} and is {now}."
    elif then != now:
        yield f"{where} was {then} and is {now}."
