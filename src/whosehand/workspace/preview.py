"""What is read of some texts, file by file, before anything is weighed."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from whosehand.errors import WhosehandError
from whosehand.features.words import count_words
from whosehand.readers.records import Document
from whosehand.readers.sources.uploads import Upload
from whosehand.tabular import plain
from whosehand.workspace.cases.sources import Texts, documents_of, listed
from whosehand.workspace.context import Context

_TEXTS_A_FILE = 1000
_CHARACTERS = 30_000_000  # of all the texts that are shown


@dataclass(frozen=True)
class ReadText:
    """`passages` make up the text. One that is left out has its reason, and the others None."""

    path: str
    author: str | None
    language: str
    words: int
    passages: Sequence[tuple[str | None, str]]


@dataclass
class ReadFile:
    """Its figures count all its texts, but of a large source only the first are `shown`."""

    path: str
    fault: str | None = None
    texts: int = 0
    words: int = 0
    authors: Counter[str] = field(default_factory=Counter)
    """The texts of each."""
    left_out: Counter[str] = field(default_factory=Counter)
    """The words, by reason."""
    shown: list[ReadText] = field(default_factory=list)


class Sender(NamedTuple):
    """A writer whom the files themselves name. `known_by` and `questioned_by` take the `key`."""

    key: str
    name: str
    texts: int


@dataclass(frozen=True)
class Preview:
    """The `fault` is one that lies with no single file. The most prolific sender comes first."""

    files: Sequence[ReadFile]
    senders: Sequence[Sender] = ()
    fault: str | None = None

    def as_json(self) -> Any:
        return plain(vars(self) | {"senders": [each._asdict() for each in self.senders]})


def preview(context: Context, texts: Texts, *, keep_all: bool = False) -> Preview:
    """Each text with its writer, language and words, and the passages that are left out.

    A file of an Upload that cannot be read is listed with its fault, and the others are read.
    """
    sources = listed(texts)
    try:
        return _read(context, sources, keep_all)
    except WhosehandError as error:
        upload = next((each for each in sources if isinstance(each, Upload)), None)
        if not upload or not (faults := _faults(context, upload, keep_all)):
            return Preview([], fault=str(error))
    bad = [ReadFile(path, fault) for path, fault in faults.items()]
    readable = replace(upload, without={*upload.without, *faults})
    rest = preview(context, [readable if s is upload else s for s in sources], keep_all=keep_all)
    return Preview([*bad, *rest.files], rest.senders)


def _read(context: Context, texts: Texts, keep_all: bool) -> Preview:
    from whosehand.readers.guesses import announced
    from whosehand.readers.languages import detect_languages, language_name
    from whosehand.workspace.display import passages_of, with_own_words

    def followed(documents: Iterator[Document]) -> Iterator[Document]:
        for done, document in enumerate(documents):
            context.progress("Reading", done, None)
            yield document

    read = followed(documents_of(context, texts, keep_all=keep_all))
    files, room, shown = dict[str, ReadFile](), _CHARACTERS, list[tuple[ReadFile, Document, int]]()
    sent, names = Counter[str](), dict[str, str]()
    for each in read if keep_all else announced(with_own_words(read, in_place=True)):
        source, _, number = each.path.rpartition("#")
        path = source if source and number.isdigit() else each.path
        file = files.get(path) or files.setdefault(path, ReadFile(path))
        file.texts += 1
        file.words += (words := count_words(each.text))
        if each.author:
            file.authors[each.author] += 1
        for reason, lost, _ in each.left_out:
            file.left_out[reason] += count_words(lost)
        if each.aliases and each.text:
            sent[key := each.aliases[0]] += 1
            names[key] = next((n for n in (each.author, *each.aliases) if n and n != key), key)
        size = len(each.text) + sum(len(omission.text) for omission in each.left_out)
        if file.texts <= _TEXTS_A_FILE and size <= room:
            room -= size
            shown.append((file, each, words))
    languages = detect_languages([each for _, each, _ in shown])
    for (file, each, words), detected in zip(shown, languages, strict=True):
        language = language_name(each.metadata.get("language") or detected)
        file.shown.append(ReadText(each.path, each.author, language, words, [*passages_of(each)]))
    return Preview([*files.values()], [Sender(k, names[k], n) for k, n in sent.most_common()])


def _faults(context: Context, upload: Upload, keep_all: bool) -> dict[str, str]:
    """By path. Each file is tried by itself, first as an archive and then as a text."""
    from whosehand.readers.companions import without_companions
    from whosehand.readers.formats import read_file
    from whosehand.readers.kinds import kind_of
    from whosehand.readers.sources.listing import open_source
    from whosehand.readers.tables.rows import Columns
    from whosehand.readers.texts import TABLE_NAMES

    faults, columns = dict[str, str](), Columns(upload.text_column, upload.author_column)

    @contextmanager
    def noting(path: str) -> Iterator[None]:
        context.progress("Looking for the files that cannot be read", len(faults), None)
        try:
            yield
        except WhosehandError as error:
            faults[path] = str(error)

    with ExitStack() as stack:
        files = []
        for each in upload.files:
            with noting(each.name):
                found = stack.enter_context(open_source(replace(upload, files=[each])))
                for file in found:
                    with noting(file.path), file.open() as stream:
                        stream.read(1)
                files += [file for file in found if file.path not in faults]
        with suppress(WhosehandError):  # the file at fault is found below
            files = without_companions(files)
        for file in (file for file in files if file.name.lower() not in TABLE_NAMES):
            with noting(file.path):
                deque(read_file(file, kind_of(file, columns), columns, guess=not keep_all), 0)
    return faults
