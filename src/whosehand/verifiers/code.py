"""A fingerprint of a plug-in's files, under which its scores are cached.

When in doubt the fingerprint changes. Scoring again costs time, but a stale score would mislead.
"""

import sys
from collections.abc import Iterable, Iterator
from hashlib import file_digest
from pathlib import Path
from uuid import uuid4

from whosehand import __version__
from whosehand.features.digests import fingerprint
from whosehand.verifiers.base import IMPORTED_AT, Verifier


def code_fingerprint(verifier: type[Verifier]) -> str | None:
    """None for our own methods, which have versions instead."""
    theirs = [
        each
        for each in verifier.__mro__
        if issubclass(each, Verifier) and _package(each) != "whosehand"
    ]
    if not theirs:
        return None
    installed = sorted(each.name for path in sys.path for each in Path(path).glob("*.dist-info"))
    return fingerprint(__version__, installed, [_hashes(each) or uuid4() for each in theirs])[:12]


def _package(verifier: type) -> str:
    return verifier.__module__.partition(".")[0]


def _hashes(verifier: type) -> list[tuple[str, str]] | None:
    """None if a file changed while this process ran, which may hold the old code or the new."""
    hashes = []
    try:
        for path in _files_of(verifier):
            if max((status := path.stat()).st_mtime, status.st_ctime) > IMPORTED_AT:
                return None
            with path.open("rb") as file:
                hashes.append((path.name, file_digest(file, "sha256").hexdigest()))
    except OSError:
        return None
    return hashes


def _files_of(verifier: type) -> list[Path]:
    """The files of its package, and the modules beside that package, which it may import.

    A class that a notebook, a script or a function makes has none, since it may hold any value.
    """
    importable = getattr(sys.modules.get(verifier.__module__), verifier.__qualname__, None)
    if importable is not verifier or _package(verifier) == "__main__":
        return []
    package = sys.modules.get(_package(verifier))
    places = getattr(package, "__path__", [getattr(package, "__file__", None)])
    roots = [Path(place) for place in places if place and Path(place).exists()]
    return [*_within(roots), *_within(each for root in roots for each in root.parent.glob("*.py"))]


def _within(places: Iterable[Path]) -> Iterator[Path]:
    for place in sorted(places):
        if place.is_file():
            yield place
        elif place.is_dir():
            inside = (p for p in place.iterdir() if not p.name.startswith((".", "__pycache__")))
            yield from _within(inside)
