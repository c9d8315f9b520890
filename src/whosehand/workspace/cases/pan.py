"""Lets a PAN attribution problem stand for its candidates, or for its unknown texts."""

from collections.abc import Iterator

from whosehand.errors import UsageError
from whosehand.workspace.cases.sources import CorpusName, Listed, Texts, listed


def candidates_in(texts: Texts) -> Texts:
    return list(_opened(texts, candidates=True))


def questioned_in(texts: Texts) -> Texts:
    return list(_opened(texts, candidates=False))


def own_candidates(questioned: Texts) -> Texts:
    sources, opened = listed(questioned), list(_opened(questioned, candidates=True))
    if len(sources) > 1 or opened == sources:
        raise UsageError("Give the known texts as `candidates`, with a subfolder an author.")
    return opened


def _opened(texts: Texts, *, candidates: bool) -> Iterator[Listed]:
    from whosehand.readers.pan.candidates import problem_folders

    for source in listed(texts):
        is_path = isinstance(source, str) and not isinstance(source, CorpusName)
        if is_path and (problem := problem_folders(str(source))):
            yield from problem.candidates if candidates else [problem.unknown]
        else:
            yield source
