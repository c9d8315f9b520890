"""PAN's corpora: a folder a problem (2013 to 2015), or pairs in JSON Lines (2020 on)."""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from whosehand.errors import WhosehandError, first_few
from whosehand.readers import limits
from whosehand.readers.decoding import canonical, decode
from whosehand.readers.formats import read_document
from whosehand.readers.languages import language_name
from whosehand.readers.pan.answers import Truth
from whosehand.readers.pan.pairs import holds_pairs, read_pairs
from whosehand.readers.records import Document, Problem
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import json_object
from whosehand.readers.sources.listing import open_source
from whosehand.readers.sources.locations import describe, is_address
from whosehand.readers.sources.uploads import Upload

log = logging.getLogger(__name__)

Folder = tuple[str, ...]

_ROLE = re.compile(r"(un)?known(?![a-z])", re.IGNORECASE)
_TRUTH = re.compile(r"(.*[-_. ])?truth\.(txt|jsonl?|csv|tsv)", re.IGNORECASE)


def read_problems(source: str | Path | Upload) -> Iterator[Problem]:
    """Every problem of every PAN dataset below `source`, one at a time."""
    seen: dict[str, tuple[int, str]] = {}
    with ExitStack() as stack:
        files = list(stack.enter_context(open_source(source)))
        for path in [] if isinstance(source, Upload) else _truth_beside(source):
            files += stack.enter_context(open_source(path))
        for problem in _problems(files):
            texts = (problem.questioned, *problem.known)
            content = hash((problem.truth, *(document.text for document in texts)))
            if problem.name not in seen:
                seen[problem.name] = content, problem.questioned.path
                yield problem
            elif seen[problem.name][0] != content:
                raise WhosehandError(
                    f"Two different problems are named {problem.name}: {seen[problem.name][1]} "
                    f"and {problem.questioned.path}. Ingest them as two corpora, or rename one."
                )
    if not seen:
        raise WhosehandError(
            f"{describe(str(source))} holds no PAN problems. Expected folders with unknown.txt and "
            "known01.txt, or a pairs.jsonl. For other texts, use 'ingest texts'."
        )


def _truth_beside(source: str | Path) -> list[Path]:
    """A pairs file that is named by itself still has its truth."""
    path = Path(source)
    if is_address(source) or path.suffix.lower() != ".jsonl":
        return []
    names = (f"{path.stem}-truth.jsonl", "truth.jsonl")
    return [path.with_name(name) for name in names if path.with_name(name).is_file()][:1]


@dataclass
class _Dataset:
    """What one folder holds."""

    problems: dict[str, list[File]] = field(default_factory=lambda: defaultdict(list))
    pairs: list[File] = field(default_factory=list)
    truth_files: list[File] = field(default_factory=list)
    contents: File | None = None


def _problems(files: list[File]) -> Iterator[Problem]:
    datasets = _datasets(files)
    truths: dict[Folder, Truth] = defaultdict(Truth)
    for folder, dataset in datasets.items():
        for file in dataset.truth_files:
            truths[folder].add(file)
    found: dict[Folder, set[str]] = defaultdict(set)
    for folder, dataset in datasets.items():
        above = [folder[:depth] for depth in range(len(folder) + 1) if folder[:depth] in truths]
        language, genre = _contents(dataset)
        for problem in _texts(dataset):
            name = problem.name
            # The nearest truth file that names the problem decides.
            truth = next((truths[at] for at in reversed(above) if name in truths[at].same), Truth())
            for at in above:
                found[at].add(name)
            fields = {**problem.fields, **truth.fields.get(name, {})}
            same = truth.same.get(name)
            yield replace(problem, language=language, genre=genre, truth=same, fields=fields)
    for folder, truth in truths.items():
        path = datasets[folder].truth_files[0].path
        if found[folder]:
            _require(truth.same, found[folder], path)
        elif any(dataset.problems or dataset.pairs for dataset in datasets.values()):
            log.warning("%s has no problems beside it. Add it with 'ingest truth'.", path)


def _datasets(files: list[File]) -> dict[Folder, _Dataset]:
    problems = {
        file.parts[:-1]
        for file in files
        if len(file.parts) > 1 and _ROLE.match(file.name) and file.suffix != ".jsonl"
    }
    datasets: dict[Folder, _Dataset] = defaultdict(_Dataset)
    answers, strays = [], []
    for file in files:
        folder, name = file.parts[:-1], file.name.lower()
        if _TRUTH.fullmatch(name):
            datasets[folder[:-1] if folder in problems else folder].truth_files.append(file)
        elif folder in problems:
            datasets[folder[:-1]].problems[folder[-1]].append(file)
        elif name == "contents.json":
            datasets[folder].contents = file
        elif name == "answers.txt":
            answers.append(file)
        elif file.suffix == ".jsonl" and holds_pairs(file):
            datasets[folder].pairs.append(file)
        elif not re.match(r"readme|licen[cs]e", name):
            strays.append(file)
    for file in answers:  # PAN 2013's name for the truth; in later years, a system's answers
        dataset = datasets[file.parts[:-1]]
        dataset.truth_files = dataset.truth_files or [file]
    if strays and any(dataset.problems or dataset.pairs for dataset in datasets.values()):
        log.warning("Left out %s: part of no problem.", first_few([file.path for file in strays]))
    return datasets


def _contents(dataset: _Dataset) -> tuple[str | None, str | None]:
    """The language and genre that contents.json gives."""
    if not (file := dataset.contents):
        return None, None
    contents = json_object(decode(file.read(limits.TABLE_BYTES), file.path), file.path)
    listed = contents.get("problems")
    names = map(str, listed) if dataset.problems and isinstance(listed, list) else ()
    if missing := [name for name in names if name not in dataset.problems]:
        log.warning("%s lists %s, but there is no such folder.", file.path, first_few(missing))
    language, genre = (
        canonical(str(contents.get(key) or ""), file.path).strip().lower()
        for key in ("language", "genre")
    )
    return language_name(language) or None, genre or None


def _require(named: Collection[str], present: Collection[str], path: str) -> None:
    if missing := [name for name in named if name not in present]:
        raise WhosehandError(
            f"{path} names {first_few(missing)}, but there is no such problem. "
            "Add its texts, or remove its line."
        )


def _texts(dataset: _Dataset) -> Iterator[Problem]:
    for name, files in dataset.problems.items():
        yield Problem(name, *_folder_texts(files))
    for file in dataset.pairs:
        yield from read_pairs(file)


def _folder_texts(files: list[File]) -> tuple[Document, tuple[Document, ...]]:
    folder = files[0].path[: -len(files[0].name) - 1]
    known: list[File] = []
    unknown: list[File] = []
    for file in files:
        if not (role := _ROLE.match(file.name)):
            raise WhosehandError(
                f"{file.path} is neither a known nor an unknown text. "
                "Start its name with 'known', or move it out of the problem's folder."
            )
        (unknown if role[1] else known).append(file)
    if len(unknown) != 1:
        raise WhosehandError(
            f"{folder} has {len(unknown) or 'no'} unknown texts. A problem needs one, unknown.txt."
        )
    if not known:
        raise WhosehandError(f"{folder} has no known text. Add one, such as known01.txt.")
    return read_document(unknown[0]), tuple(map(read_document, known))
