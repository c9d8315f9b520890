"""What is read of some texts, file by file, before anything is weighed."""

from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from whosehand.errors import WhosehandError
from whosehand.features.words import count_words
from whosehand.readers.records import Document
from whosehand.readers.sources.files import File
from whosehand.readers.sources.uploads import Upload, file_of
from whosehand.tabular import plain
from whosehand.workspace.cases.sources import Texts, documents_of, listed
from whosehand.workspace.context import Context

_TEXTS_A_FILE = 1000
_CHARACTERS = 30_000_000  # of all the texts that are shown
_TABLES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson"}


@dataclass(frozen=True)
class ReadText:
    """`passages` make up the text. One that is left out has its reason, and the others None."""

    path: str
    author: str | None
    language: str
    words: int
    passages: Sequence[tuple[str | None, str]]


@dataclass(frozen=True)
class TableColumns:
    """A table's `headings`, and those of them that give its texts and their authors."""

    headings: Sequence[str]
    text: str | None
    author: str | None


class Selection(NamedTuple):
    """So many texts of one file from the `start`th on, counting from 0; or those by `writers`."""

    file: str
    start: int
    number: int
    writers: Collection[str] = ()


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
    columns: TableColumns | None = None
    folder: str | None = None
    """Where it names its own writers: the folder that may be one person's."""

    def selected(self, only: Selection) -> list[ReadText] | None:
        """None if some of them are not among those that are `shown`."""
        theirs = [each for each in self.shown if not only.writers or each.author in only.writers]
        found = theirs[only.start : only.start + only.number]
        return found if len(found) == only.number or len(self.shown) == self.texts else None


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

    @property
    def names(self) -> list[str]:
        """All that a person may go by here: the folders, and then the writers."""
        folders = sorted({each.folder for each in self.files if each.folder})
        writers = sorted({name for each in self.files for name in each.authors}, key=str.casefold)
        return list(dict.fromkeys([*folders, *writers]))

    def as_json(self) -> Any:
        return plain(vars(self) | {"senders": [each._asdict() for each in self.senders]})


def preview(
    context: Context, texts: Texts, *, keep_all: bool = False, only: Selection | None = None
) -> Preview:
    """Each text with its writer, language and words, and the passages that are left out.

    A file of an Upload that cannot be read is listed with its fault, and the others are read.
    With `only`, no other texts are shown or counted.
    """
    sources = listed(texts)
    upload = next((each for each in sources if isinstance(each, Upload)), None)
    try:
        return _read(context, sources, upload, keep_all, only)
    except WhosehandError as error:
        if not upload or not (bad := _faults(context, upload, keep_all)):
            return Preview([], fault=str(error))
    readable = replace(upload, without={*upload.without, *(each.path for each in bad)})
    sources = [readable if each is upload else each for each in sources]
    rest = preview(context, sources, keep_all=keep_all, only=only)
    return Preview([*bad, *rest.files], rest.senders)


def _read(
    context: Context, texts: Texts, upload: Upload | None, keep_all: bool, only: Selection | None
) -> Preview:
    from whosehand.readers.guesses import announced
    from whosehand.readers.languages import detect_languages, language_name
    from whosehand.workspace.display import passages_of, with_own_words

    def followed(documents: Iterator[Document]) -> Iterator[Document]:
        for done, document in enumerate(documents):
            context.progress("Reading", done, None)
            yield document

    tables = dict[str, TableColumns | None]()

    def opened(file: File) -> None:
        if upload and not only:
            tables[file.path] = _table_columns(file, upload)

    read = followed(documents_of(context, texts, keep_all=keep_all, opened=opened))
    if not keep_all:
        read = announced(with_own_words(read, in_place=True))
    if only:
        read = (each for each in read if file_of(each.path) == only.file)
        read = (each for each in read if not only.writers or each.author in only.writers)
        read = islice(read, only.start, only.start + only.number)
    files, room, shown = dict[str, ReadFile](), _CHARACTERS, list[tuple[ReadFile, Document, int]]()
    sent, names = Counter[str](), dict[str, str]()
    for each in read:
        path = file_of(each.path)
        file = files.get(path) or files.setdefault(path, ReadFile(path, columns=tables.get(path)))
        file.texts, file.folder = file.texts + 1, file.folder or each.folder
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


def _table_columns(file: File, upload: Upload) -> TableColumns | None:
    """None for a file that is no table, such as a chat's export as JSON."""
    from whosehand.readers.formats import read_file
    from whosehand.readers.kinds import kind_of
    from whosehand.readers.tables.cells import column_positions
    from whosehand.readers.tables.rows import Columns, NoTextColumn
    from whosehand.readers.texts import TABLE_NAMES

    if file.suffix not in _TABLES or file.name.lower() in TABLE_NAMES:
        return None
    columns = Columns(*upload.columns_of(file.path))
    try:  # a reader that misses its column says which there are
        next(read_file(file, kind_of(file, columns), Columns("\0")), None)
    except NoTextColumn as error:
        header = error.header
        found = {key: header[at] for key, at in column_positions(header, columns.headings).items()}
        return TableColumns(list(filter(None, header)), found.get("text"), found.get("author"))
    except WhosehandError:
        pass  # the reading itself tells of it
    return None


def _faults(context: Context, upload: Upload, keep_all: bool) -> list[ReadFile]:
    """Each file is tried by itself, first as an archive and then as a text."""
    from whosehand.readers.companions import without_companions
    from whosehand.readers.formats import read_file
    from whosehand.readers.kinds import kind_of
    from whosehand.readers.sources.listing import open_source
    from whosehand.readers.tables.rows import Columns
    from whosehand.readers.texts import TABLE_NAMES

    faults = dict[str, ReadFile]()

    @contextmanager
    def noting(path: str) -> Iterator[None]:
        context.progress("Looking for the files that cannot be read", len(faults), None)
        try:
            yield
        except WhosehandError as error:
            faults[path] = ReadFile(path, str(error))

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
            columns = Columns(*upload.columns_of(file.path))
            with noting(file.path):
                deque(read_file(file, kind_of(file, columns), columns, guess=not keep_all), 0)
            if file.path in faults:
                faults[file.path].columns = _table_columns(file, upload)
    return list(faults.values())
