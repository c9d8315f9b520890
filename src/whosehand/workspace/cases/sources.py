"""Turns any argument that stands for texts into documents."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from whosehand.errors import NoDatabaseError, UsageError, WhosehandError, nearest
from whosehand.output import expanded
from whosehand.readers.records import Document
from whosehand.readers.sources.files import File
from whosehand.readers.sources.layout import Authors
from whosehand.readers.sources.locations import describe, is_address
from whosehand.readers.sources.uploads import Upload
from whosehand.results import StoredText
from whosehand.workspace.context import Context

Source = str | os.PathLike[str] | Document | Upload
Texts = Source | Sequence[Source]
Listed = str | Document | Upload

MOST_TEXTS = 250_000
MOST_CHARACTERS = 150_000_000

_CHECK = "Check the path."


class CorpusName(str):
    """The name of a stored corpus, which is never taken for a path, whatever files there are."""


def read_documents(
    context: Context,
    texts: Texts,
    *,
    authors: Authors = "auto",
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
) -> list[Document]:
    """All the documents at once, up to a limit."""
    from whosehand.readers.guesses import announced

    documents, characters = [], 0
    read = documents_of(context, texts, authors, text_column, author_column, keep_all=keep_all)
    for each in (each for each in announced(read) if each.text):
        documents.append(replace(each, left_out=()) if each.left_out else each)
        characters += len(each.text)
        check_size(len(documents), characters)
    return documents


def documents_of(
    context: Context,
    texts: Texts,
    authors: Authors = "auto",
    text_column: str | None = None,
    author_column: str | None = None,
    *,
    keep_all: bool = False,
    keep_unread: bool = False,
    opened: Callable[[File], object] = id,
) -> Iterator[Document]:
    """The documents of files, folders, mailboxes, tables and stored corpora, and those given.

    A file comes before a stored corpus of the same name. The database is only read.
    A message of which everything was left out comes too, with an empty text.
    """
    from whosehand.readers.texts import read_texts

    sources = listed(texts)
    names = [str(source) for source in sources if is_corpus_name(source)]
    stored = [_listing(context, name) for name in names]
    rest = [_signed(s) if isinstance(s, Document) else s for s in sources if s not in names]
    yield from read_texts(
        rest,
        authors,
        text_column=text_column,
        author_column=author_column,
        keep_empty=True,
        keep_all=keep_all,
        keep_unread=keep_unread,
        opened=opened,
    )
    for listing in stored:
        yield from stored_documents(context, listing)


def check_size(texts: int, characters: int) -> None:
    if texts > MOST_TEXTS or characters > MOST_CHARACTERS:
        raise WhosehandError(
            f"These texts are past the limit of {MOST_TEXTS:,} texts or {MOST_CHARACTERS:,} "
            "characters that can be studied at once. Give a part of them."
        )


def listed(texts: Texts) -> list[Listed]:
    several = [texts] if isinstance(texts, str | os.PathLike | Document | Upload) else list(texts)
    if not several:
        raise UsageError("Name at least one file or folder.")
    sources: list[Listed] = []
    for source in several:
        if not isinstance(source, str | os.PathLike | Document | Upload):
            raise UsageError(f"Texts are paths or Documents, not {type(source).__name__}.")
        if isinstance(source, str) and is_address(source):
            raise UsageError(
                f"Cases and studies contact no server, so they do not fetch {describe(source)}. "
                "Download it, or ingest it as a corpus, first."
            )
        sources.append(source if isinstance(source, Document | Upload) else os.fspath(source))
    return sources


def is_corpus_name(source: Listed) -> bool:
    """Whether a source can only be a stored corpus, since no file has its name."""
    if isinstance(source, CorpusName):
        return True
    is_name = isinstance(source, str) and describe(source) == source
    return is_name and not os.path.lexists(expanded(str(source)))


def _listing(context: Context, name: str) -> list[StoredText]:
    """The name is looked for here, so that a server does not learn of a mistyped file."""
    from whosehand.store import corpora, erasure

    missing = f"There is no folder, file or stored corpus '{name}'."
    try:
        with context.database.reading() as transaction:
            if name not in (names := erasure.names_of(transaction, "corpus")):
                raise WhosehandError(f"{missing} {nearest(name, names) if names else _CHECK}")
            return corpora.texts_in(transaction, corpora.find_corpus(transaction, name))
    except NoDatabaseError:
        raise WhosehandError(f"{missing} {_CHECK}") from None


def stored_documents(context: Context, listing: Sequence[StoredText]) -> Iterator[Document]:
    from whosehand.store.statements import slices

    for part in slices(listing, 500):
        texts = context.texts({text.digest for text in part})
        for text in part:
            metadata = {**(text.details or {}), "language": text.language}
            yield _signed(
                Document(texts[text.digest], text.path, text.original, text.author, metadata)
            )


def _signed(document: Document) -> Document:
    """Marks an author who was stored, or given with a text, as certain rather than guessed."""
    if document.aliases or not document.author:
        return document
    return replace(document, aliases=(document.author,))
