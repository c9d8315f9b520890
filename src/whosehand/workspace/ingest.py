"""Reading problems, texts and truth from files into the store."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from whosehand.errors import WhosehandError, first_few
from whosehand.readers.records import Document
from whosehand.readers.sources.uploads import Upload
from whosehand.store import corpora, problems
from whosehand.store.engines import Access
from whosehand.workspace.additions import Ingested, add_problems, add_texts
from whosehand.workspace.context import Context

Location = str | Path
Source = Location | Document | Upload


def ingest_pan(
    context: Context,
    source: Location | Upload,
    name: str,
    *,
    language: str | None = None,
    replace: bool = False,
) -> Ingested:
    """Ingest every PAN dataset in a folder, a zip or at an address.

    `language` is that of the datasets which name none; else each problem's is detected.
    """
    from whosehand.readers.languages import language_name
    from whosehand.readers.pan.problems import read_problems

    given = language and language_name(language)
    found = (dataclasses.replace(p, language=p.language or given) for p in read_problems(source))
    return add_problems(context, found, name, replace=replace)


def ingest_texts(
    context: Context,
    sources: Source | Sequence[Source],
    name: str,
    *,
    authors: Literal["auto", "folder", "prefix", "none"] = "auto",
    metadata: Location | None = None,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
    language: str | None = None,
    genre: str | None = None,
    kind: Literal["texts", "impostors"] = "texts",
    replace: bool = False,
) -> Ingested:
    """Ingest loose texts. With `replace` they take the place of all that the name held.

    `keep_all` switches off the guesses at quotations, signatures and chats.
    """
    from whosehand.readers.guesses import announced
    from whosehand.readers.texts import read_texts

    read = read_texts(
        several(sources),
        authors,
        metadata,
        text_column=text_column,
        author_column=author_column,
        keep_empty=True,
        keep_all=keep_all,
    )
    texts = (each for each in announced(read) if each.text)
    return add_texts(context, texts, name, kind, language=language, genre=genre, replace=replace)


def ingest_impostors(
    context: Context,
    sources: Source | Sequence[Source],
    name: str,
    *,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
    language: str | None = None,
    genre: str | None = None,
    replace: bool = False,
) -> Ingested:
    """Ingest texts by other authors, as a pool for `run`."""
    return ingest_texts(
        context,
        sources,
        name,
        text_column=text_column,
        author_column=author_column,
        keep_all=keep_all,
        language=language,
        genre=genre,
        kind="impostors",
        replace=replace,
    )


def ingest_truth(context: Context, files: Location | Sequence[Location], corpus: str) -> Ingested:
    """Add or correct the truth of a corpus's problems. No score changes."""
    from whosehand.readers.pan.answers import Truth
    from whosehand.readers.sources.locations import describe

    read = Truth.read(several(files))
    truth = read.same
    with context.database.writing(Access.INGEST) as transaction:
        stored = problems.states_of(transaction, corpora.find_corpus(transaction, corpus), truth)
        if missing := [name for name in truth if name not in stored]:
            raise WhosehandError(
                f"{first_few([describe(file) for file in several(files)])} names problems that "
                f"'{corpus}' does not have: {first_few(missing)}. Ingest them first."
            )
        problems.set_truth(transaction, {stored[name].id: truth[name] for name in truth})
        fields = {
            stored[name].id: stored[name].with_fields(own) for name, own in read.fields.items()
        }
        problems.set_fields(transaction, fields)
    added = sum(problem.truth is None for problem in stored.values())
    unchanged = sum(problem.truth == truth[name] for name, problem in stored.items())
    return Ingested(corpus, added, unchanged, len(truth) - added - unchanged)


def several(given: Source | Sequence[Source]) -> Sequence[Any]:
    return [given] if isinstance(given, Source) else given
