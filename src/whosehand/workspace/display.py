"""The words that are analysed of any source, and those that are left out."""

import os
import re
from dataclasses import replace
from pathlib import Path

from whosehand.errors import WhosehandError
from whosehand.readers.records import Document
from whosehand.store import documents
from whosehand.workspace.context import Context

_DIGEST_PREFIX = re.compile(r"[0-9a-f]{6,64}")


def show_text(
    context: Context,
    text: str | Path | Document,
    *,
    left_out: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
) -> str:
    """Exactly what is analysed of a source, or of a stored document named by its digest.

    Several texts come each under its label. `left_out` marks what was dropped, and why.
    """
    found = analysed(context, text, left_out, text_column, author_column)
    shown = [_marked(each) if left_out else each.text for each in found]
    if len(found) == 1:
        return shown[0]
    labels = (f"{each.path} ({each.author})" if each.author else each.path for each in found)
    return "\n".join(
        f"=== {label} ===\n{words.rstrip()}\n" for label, words in zip(labels, shown, strict=True)
    )


def analysed(
    context: Context,
    text: str | Path | Document,
    left_out: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
) -> list[Document]:
    """As a case takes them. A stored document stays whole, as runs score it, unless `left_out`."""
    from whosehand.corpus.omissions import own_words
    from whosehand.readers.texts import read_texts

    if isinstance(text, str) and _DIGEST_PREFIX.fullmatch(text) and not os.path.lexists(text):
        found = [Document(_stored(context, text), text)]
        if not left_out:
            return found
    else:
        read = read_texts(
            [text], text_column=text_column, author_column=author_column, keep_empty=left_out
        )
        found = [each if left_out else replace(each, left_out=()) for each in read]
    own = own_words([each.text for each in found], [each.author for each in found])
    return [
        each.without(words.omissions) if left_out else replace(each, text=words.text)
        for each, words in zip(found, own, strict=True)
    ]


def _stored(context: Context, prefix: str) -> str:
    with context.database.reading() as transaction:
        found = documents.digests_starting(transaction, prefix)
    if len(found) != 1:
        how_many = "More than one" if found else "No file and no"
        raise WhosehandError(f"{how_many} stored document goes by '{prefix}'.")
    return context.texts(found)[found[0]]


def _marked(document: Document) -> str:
    pieces, at = list[str](), 0
    for reason, words, place in document.left_out:
        edge = "\n" if "\n" in words.strip() else ""
        pieces += document.text[at:place], f"{edge}⟦left out, {reason}: {words.strip()}⟧{edge}"
        at = max(at, place)
    return "".join([*pieces, document.text[at:]])
