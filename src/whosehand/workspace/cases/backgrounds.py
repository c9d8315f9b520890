"""Making a background from labelled texts, and finding the one that a case is to use."""

import io
import logging
import os
from collections import defaultdict
from typing import TYPE_CHECKING

from whosehand.casework.background.records import BackgroundSummary, GenreSummary
from whosehand.errors import Advice, UsageError, WhosehandError
from whosehand.output import Output, expanded
from whosehand.readers.records import Document
from whosehand.readers.sources.locations import describe
from whosehand.workspace.cases.sources import Listed, Texts, listed, read_documents
from whosehand.workspace.context import Context

if TYPE_CHECKING:
    from whosehand.style.background import Background

_log = logging.getLogger(__name__)

NONE = "none"
BACKGROUND = Output("background", "whosehand-background", private=True)


def train_background(
    context: Context,
    texts: Texts,
    to: str | os.PathLike[str],
    *,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
) -> BackgroundSummary:
    """Learn from many authors which habits are stable, and write that to a file.

    Each file or folder is a genre, unless its texts have a `genre` of their own. `keep_all`
    switches off the guesses at quotations, signatures and chats.
    """
    from whosehand.casework.background.authors import authors_by_genre
    from whosehand.casework.background.training import train
    from whosehand.style.background import pack

    BACKGROUND.check(to)
    genres = defaultdict[str, list[Document]](list)
    sources = defaultdict[str, list[Listed]](list)
    for source in listed(texts):
        name = expanded(source).absolute().name if isinstance(source, str) else "texts"
        sources[name.partition(".")[0]].append(source)
    for done, (name, own) in enumerate(sources.items()):
        context.progress("Reading", done, len(sources))
        read = read_documents(
            context, own, text_column=text_column, author_column=author_column, keep_all=keep_all
        )
        for document in read:
            genres[document.metadata.get("genre") or name].append(document)
    language, authors = authors_by_genre(genres, context.progress, keep_all=keep_all)
    del genres
    BACKGROUND.write(to, pack(train(language, authors, context.progress)))
    return show_background(context, to)


def show_background(
    context: Context, file: str | os.PathLike[str] | None = None
) -> BackgroundSummary:
    """What a background was learnt from, and its errors. By default, the shipped English one."""
    from whosehand.style.background import shipped

    background = shipped("english") if file is None else read_background(file)
    assert background
    genres = [GenreSummary(*source) for source in background.sources]
    features = len(background.writers.rates.keys)
    return BackgroundSummary(background.language, background.fingerprint, features, genres)


def read_background(file: str | os.PathLike[str], content: bytes | None = None) -> "Background":
    """With its `content`, `file` is only a name."""
    from whosehand.style.background import FORMAT, LARGEST, unpack

    name = describe(os.fspath(file))
    try:
        with expanded(file).open("rb") if content is None else io.BytesIO(content) as stream:
            background = unpack(stream.read(LARGEST + 1), name)
    except OSError as error:
        raise WhosehandError(f"Cannot read the background {name}: {error.strerror}.") from None
    if background.format < FORMAT:
        _log.warning(
            Advice(
                f"{name} was made by whosehand 0.2.0. It still serves, but such a file may give "
                "away names and wording from its texts, so do not share it.",
                "Make it again with `train_background()`.",
            )
        )
    return background


class Backgrounds:
    """Gives the background for a case's language, and notes the fingerprint of each one used."""

    def __init__(self, choice: str | None, content: bytes | None = None) -> None:
        self._shipped = choice is None
        is_own = content is not None or choice not in (None, NONE)
        self._own = read_background(str(choice), content) if is_own else None
        self.used: dict[str, str] = {}

    def __call__(self, language: str) -> "Background | None":
        from whosehand.readers.languages import UNKNOWN
        from whosehand.style.background import shipped

        background = shipped(language) if self._shipped else self._own
        if background and language not in (background.language, UNKNOWN):
            raise UsageError(
                Advice(
                    f"That background is for {background.language.title()}, and the case is in "
                    f"{language.title()}.",
                    "Choose another `background`, or leave it out.",
                    "Choose another under “Background”.",
                )
            )
        if background:
            self.used["background"] = background.fingerprint
        return background
