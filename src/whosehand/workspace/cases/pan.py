"""Lets a PAN attribution problem stand for its candidates, or for its unknown texts."""

from collections.abc import Iterator

from whosehand.errors import UsageError
from whosehand.readers.records import Document
from whosehand.workspace.cases.sources import Texts, listed


def candidates_in(texts: Texts) -> Texts:
    return list(_opened(texts, candidates=True))


def questioned_in(texts: Texts) -> Texts:
    return list(_opened(texts, candidates=False))


def own_candidates(questioned: Texts) -> Texts:
    sources, opened = listed(questioned), list(_opened(questioned, candidates=True))
    if len(sources) > 1 or opened == sources:
        raise UsageError("Give the known texts as `candidates`, with a subfolder an author.")
    return opened


def _opened(texts: Texts, *, candidates: bool) -> Iterator[str | Document]:
    from whosehand.readers.candidates import problem_folders

    for source in listed(texts):
        if isinstance(source, str) and (problem := problem_folders(source)):
            yield from problem.candidates if candidates else [problem.unknown]
        else:
            yield source
