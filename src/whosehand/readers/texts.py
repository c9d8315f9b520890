"""Every text of some sources, each with its author where anything names one."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import get_args

from whosehand.errors import Advice, UsageError, WhosehandError, cause_of, first_few, nearest
from whosehand.readers.companions import is_ours, without_companions
from whosehand.readers.formats import MESSAGES, read_document, read_file
from whosehand.readers.guesses import GUESSES, with_guesses_undone
from whosehand.readers.kinds import kind_of
from whosehand.readers.mail.senders import AddressBook
from whosehand.readers.naming import Naming
from whosehand.readers.records import ENCRYPTED, UNREAD, Document
from whosehand.readers.sources.files import File, natural
from whosehand.readers.sources.layout import Authors, layout_authors, named_by_layout
from whosehand.readers.sources.listing import open_file, open_source
from whosehand.readers.sources.locations import describe
from whosehand.readers.sources.uploads import Upload
from whosehand.readers.tables.metadata import read_metadata
from whosehand.readers.tables.rows import Columns

log = logging.getLogger(__name__)

Source = str | Path | Document | Upload

TABLE_NAMES = ("metadata.csv", "metadata.tsv")


def read_texts(
    sources: Sequence[Source],
    authors: Authors = "auto",
    metadata: str | Path | None = None,
    *,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_empty: bool = False,
    keep_all: bool = False,
    keep_unread: bool = False,
    opened: Callable[[File], object] = id,
) -> Iterator[Document]:
    """Every text below `sources`, one at a time: files in natural order, then any Documents.

    A metadata table's authors come first, then the senders and author columns of the files
    themselves, then the layout; an `authors` other than "auto" overrules the files. Without
    `metadata`, a metadata.csv or metadata.tsv among the texts is the table. With `keep_empty`,
    a message of which everything was left out comes too, with an empty text. `keep_all` switches
    the guesses off. `opened` is told of each file that is read. With `keep_unread`, a file that
    cannot be read comes with an empty text and its fault, so long as any other can be.
    """
    if authors not in get_args(Authors):
        raise UsageError(
            f"Unknown way to find authors '{authors}'. {nearest(authors, get_args(Authors))}"
        )
    given = [source for source in sources if isinstance(source, Document)]
    paths = sorted({str(each) for each in sources if isinstance(each, str | PathLike)}, key=natural)
    uploads = [source for source in sources if isinstance(source, Upload)]
    if uploads[1:]:
        raise UsageError("Put the files that are to be read together into one Upload.")
    upload = uploads[0] if uploads else Upload(())
    yield from upload.earlier_documents()
    if upload.earlier.documents and all(each.name in upload.without for each in upload.files):
        uploads = []

    def columns(file: File) -> Columns:
        text, author = upload.columns_of(file.path)
        return Columns(text or text_column, author or author_column)

    with ExitStack() as stack:
        groups, tables = _list_files(stack, [*paths, *uploads], metadata)
        files = [file for group in groups.values() for file in group]
        for each in (*files, *tables, *{side for file in files for side in file.beside.values()}):
            opened(each)
        kinds, faults = dict[str, str](), dict[str, WhosehandError]()

        @contextmanager
        def noting(file: File) -> Iterator[None]:
            try:
                yield
            except WhosehandError as fault:
                faults[file.path] = fault
                if not keep_unread or len(faults) == len(files):
                    raise next(iter(faults.values())) from None

        for file in files:
            with noting(file):
                kinds[file.path] = kind_of(file, columns(file))
        layout = layout_authors(list(groups.values()), authors)
        if uploads and not paths:
            layout = upload.layout(files, authors)
        messages = _single_messages(files, kinds, layout) if authors == "auto" else {}
        senders = {file: each.author for file, each in messages.items() if file.path in layout}
        filed = named_by_layout(layout, senders)
        rows = read_metadata(tables, files, upload.author_column or author_column)
        naming = Naming(authors, files, layout, rows, filed, upload.right_author)

        def read(file: File) -> Iterator[Document]:
            if file.path in kinds:
                with noting(file):
                    found: Iterable[Document] = (
                        [messages.pop(file)]
                        if file in messages
                        else read_file(file, kinds[file.path], columns(file), guess=not keep_all)
                    )
                    yield from map(with_guesses_undone, found) if keep_all else found
            if fault := faults.get(file.path):
                yield Document("", file.path, metadata={UNREAD: cause_of(str(fault))})

        yield from _with_words(
            (
                (path, naming.apply(each, file))
                for path in groups
                for file in groups[path]
                for each in read(file)
            ),
            list(groups),
            keep_empty,
        )
        naming.report()
    for document in given:
        if not document.text.strip():
            raise WhosehandError(f"The Document '{document.path}' is empty. Give it a text.")
        yield document


def _single_messages(
    files: list[File], kinds: dict[str, str], layout: dict[str, str]
) -> dict[File, Document]:
    """Those that are read ahead, since each one's author depends on the others' senders."""
    mail = [file for file in files if kinds.get(file.path) in MESSAGES]
    has_outlook = "outlook" in kinds.values()
    messages = {
        file: next(read_file(file, kinds[file.path], Columns()))
        for file in mail
        if has_outlook or file.path in layout
    }
    book = AddressBook(messages.values())
    return {file: book.completed(message) for file, message in messages.items()}


def _with_words(
    found: Iterable[tuple[str, Document]], paths: list[str], keep_empty: bool
) -> Iterator[Document]:
    """A message may be all quotation, but every source must have some words."""
    wordless, sealed = dict[str, set[str] | None].fromkeys(paths), []
    for path, document in found:
        reasons = {omission.reason for omission in document.left_out}
        if ENCRYPTED in reasons:
            sealed.append(document.path)
        if document.text or UNREAD in document.metadata:
            wordless.pop(path, None)
        elif path in wordless:
            wordless[path] = reasons
        if document.text or keep_empty:
            yield document
    for path, last in wordless.items():
        raise WhosehandError(_why_wordless(describe(path), last))
    if sealed:
        log.warning("Encrypted mail cannot be read, and was passed over: %s.", first_few(sealed))


def _why_wordless(name: str, reasons: set[str] | None) -> str:
    """`reasons` are why the words of its last text were left out, if it has any text."""
    if reasons is None:
        return f"{name} holds no texts. Check it, or remove it."
    if ENCRYPTED in reasons:
        return f"{name} is encrypted. Open it in a mail program and save its text, or remove it."
    if guessed := " and ".join(sorted(reasons & GUESSES)):
        return Advice(
            f"{name} has no words of its sender's own, only {guessed}.",
            "Give `keep_all=True` to keep that, or remove it.",
            "Tick “Keep everything” to keep that, or remove it.",
        )
    return f"{name} has no words of its sender's own. Check it, or remove it."


def _list_files(
    stack: ExitStack, sources: list[str | Upload], metadata: str | Path | None
) -> tuple[dict[str, list[File]], list[File]]:
    """Each source's files of texts, and the metadata tables."""
    table = stack.enter_context(open_file(metadata)) if metadata else None
    groups, tables = {}, [table] if table else []
    for source in sources:
        path, texts = str(source), []
        files = stack.enter_context(open_source(source))
        if len(files) == 1 and len(files[0].parts) == 1 and is_ours(files[0]):
            continue  # as when a shell has expanded *
        for file in without_companions(files):
            if table is None and file.name.lower() in TABLE_NAMES:
                tables.append(file)
            elif not (file.name.lower() in TABLE_NAMES or (table and file.name == table.name)):
                texts.append(file)
        if not texts:
            raise WhosehandError(f"{describe(path)} holds no texts. Check the path.")
        groups[path] = texts
    if sources and not groups:
        raise WhosehandError(
            f"{describe(str(sources[0]))} is a database or report of whosehand's own. "
            "Name a text instead."
        )
    return groups, tables


def read_word_list(path: str | Path) -> tuple[str, ...]:
    """The file's words, lower-cased, in no order of its own. A # starts a comment."""
    with open_file(path) as file:
        return word_list(read_document(file).text)


def word_list(text: str) -> tuple[str, ...]:
    lines = text.lower().splitlines()
    return tuple(sorted({word for line in lines for word in line.partition("#")[0].split()}))
