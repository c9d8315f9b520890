"""One writer on a side. Senders and author columns tell writers apart; folders only suggest."""

from collections import Counter
from collections.abc import Sequence

from whosehand.errors import WhosehandError
from whosehand.readers.records import Document
from whosehand.studies.cases.records import Role

Names = Sequence[str]

_MOST_SHOWN = 10


def writer_of(document: Document) -> str | None:
    """The writer that the text's own source names."""
    return (document.author or document.aliases[0]) if document.aliases else None


def picked(documents: Sequence[Document], names: Names, role: Role) -> Sequence[Document]:
    """The texts by these names, and the loose files beside them, which name nobody."""
    if not names:
        return documents
    writers = {(each.author, each.aliases): each for each in documents if each.text}
    for name in names:
        if not any(document.is_by(name) for document in writers.values()):
            found = _roll([each for each in documents if each.aliases or each.author])
            raise WhosehandError(
                f"None of the {role} texts is by '{name}'. "
                + (f"They are by {found}." if found else f"They name no writer: omit `{role}_by`.")
            )
    chosen = {writer for writer, document in writers.items() if any(map(document.is_by, names))}
    by_folder = not all(aliases for _, aliases in chosen)
    signed = _signed_sources(documents)
    return [
        document
        for document in documents
        if (document.author, document.aliases) in chosen
        or not (_source(document) in signed or (by_folder and document.author))
    ]


def by_one_writer(documents: Sequence[Document], role: Role) -> Sequence[Document]:
    signed = _signed_sources(documents)
    named = [each for each in documents if each.text and _source(each) in signed]
    if (writers := len(set(map(_identity, named)))) > 1:
        raise WhosehandError(
            f"The {role} texts are by {writers:,} writers: {_roll(named)}. Pick one with "
            f"`{role}_by`, and repeat it for each name or address that this person has."
        )
    return documents


def _signed_sources(documents: Sequence[Document]) -> set[str]:
    """Where some messages have a sender, one without may be anybody's."""
    return {_source(document) for document in documents if document.aliases}


def _source(document: Document) -> str:
    source, _, number = document.path.rpartition("#")
    return source if number.isdigit() else document.path


def _identity(document: Document) -> str:
    return next(iter(document.aliases), document.author or "").casefold()


def _roll(documents: Sequence[Document]) -> str:
    """Each writer with their number of texts, the most prolific first."""
    labels = {_identity(document): _label(document) for document in documents}
    counts = Counter(map(_identity, documents)).most_common()
    shown = ", ".join(f"{labels[writer]} ({texts:,})" for writer, texts in counts[:_MOST_SHOWN])
    return shown + f" and {len(counts) - _MOST_SHOWN:,} more" * (len(counts) > _MOST_SHOWN)


def _label(document: Document) -> str:
    first, *others = document.aliases or (document.author or "no name",)
    name = next((each for each in (document.author, *others) if each and each != first), None)
    return f"{name} <{first}>" if name else first
