"""The words that are analysed of any source, and those that are left out."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from whosehand.errors import WhosehandError
from whosehand.readers.records import Document
from whosehand.store import documents
from whosehand.workspace.additions import in_batches
from whosehand.workspace.context import Context

_DIGEST_PREFIX = re.compile(r"[0-9a-f]{6,64}")


def show_text(
    context: Context,
    text: str | Path | Document,
    *,
    left_out: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
) -> str:
    """Exactly what is analysed of a source, or of a stored document named by its digest.

    Several texts come each under its label. `left_out` marks what was dropped, and why.
    `keep_all` switches off the guesses at what is not the writer's own.
    """
    columns = {"text_column": text_column, "author_column": author_column}
    return "".join(text_parts(context, text, left_out=left_out, keep_all=keep_all, **columns))


def text_parts(
    context: Context,
    text: str | Path | Document,
    *,
    left_out: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
) -> Iterator[str]:
    """The same as `text`, a text at a time, for a source that is too large to hold."""
    found = _all_texts(context, text, left_out, text_column, author_column, keep_all)
    first = list(islice(found, 2))
    shown = (each for each in chain(first, found) if each.text or left_out)
    for number, each in enumerate(shown):
        words = _marked(each) if left_out else each.text
        if len(first) == 1:
            yield words
        else:
            label = f"{each.path} ({each.author})" if each.author else each.path
            yield "\n" * bool(number) + f"=== {label} ===\n{words.rstrip()}\n"


def analysed(context: Context, text: str | Path | Document) -> Iterator[Document]:
    """As a case takes them."""
    return (each for each in _all_texts(context, text) if each.text)


def _all_texts(
    context: Context,
    text: str | Path | Document,
    left_out: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
) -> Iterator[Document]:
    """Empty messages too. A stored document stays whole, as runs score it, unless `left_out`."""
    from whosehand.readers.guesses import announced
    from whosehand.readers.texts import read_texts

    if isinstance(text, str) and _DIGEST_PREFIX.fullmatch(text) and not os.path.lexists(text):
        text = Document(_stored(context, text), text)
        if not left_out:
            return iter([text])
    read = read_texts(
        [text],
        text_column=text_column,
        author_column=author_column,
        keep_empty=True,
        keep_all=keep_all,
    )
    return read if keep_all else announced(with_own_words(read, left_out))


def with_own_words(read: Iterator[Document], in_place: bool) -> Iterator[Document]:
    """Less quotations and formulas. With `in_place`, each omission knows where it stood."""
    from whosehand.corpus.omissions import own_words

    for batch in in_batches(read, lambda each: len(each.text)):
        own = own_words([each.text for each in batch], [each.author for each in batch])
        for each, words in zip(batch, own, strict=True):
            cut = each.without(words.omissions)
            yield cut if in_place or not words.omissions else replace(cut, text=words.text)


def _stored(context: Context, prefix: str) -> str:
    with context.database.reading() as transaction:
        found = documents.digests_starting(transaction, prefix)
    if len(found) != 1:
        how_many = "More than one" if found else "No file and no"
        raise WhosehandError(f"{how_many} stored document goes by '{prefix}'.")
    return context.texts(found)[found[0]]


def _marked(document: Document) -> str:
    def shown(reason: str | None, words: str) -> str:
        edge = "\n" if "\n" in words.strip() else ""
        return f"{edge}⟦left out, {reason}: {words.strip()}⟧{edge}" if reason else words

    return "".join(shown(*passage) for passage in passages_of(document))


def passages_of(document: Document) -> Iterator[tuple[str | None, str]]:
    """The text with what was left out in its place, each of those passages with its reason."""
    at = 0
    for reason, words, place in document.left_out:
        yield None, document.text[at:place]
        yield reason, words
        at = max(at, place)
    yield None, document.text[at:]
