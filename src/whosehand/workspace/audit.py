"""What is wrong with a corpus, to be known before a figure on it is trusted."""

from collections.abc import Mapping

from whosehand.errors import UsageError
from whosehand.readers.languages import detect_language
from whosehand.research.audit import Contents, Fault, faults
from whosehand.store.statements import slices
from whosehand.tabular import Table
from whosehand.workspace.catalogue import list_problems, list_texts
from whosehand.workspace.context import TEXTS_AT_ONCE, Context
from whosehand.workspace.ties import copies_among


def audit(context: Context, corpus: str, other: str | None = None) -> Table[Fault]:
    """Check a corpus group by group; given another, check that too, and their overlap."""
    if other == corpus:
        raise UsageError(f"'{corpus}' is named twice. Name it once, or name another corpus.")
    audited = [_contents(context, name) for name in (corpus, other) if name is not None]
    digest_of = {text.wording: text.digest for each in audited for text in each.texts}
    return Table(faults(audited, _languages(context, digest_of), copies_among(context, digest_of)))


def _contents(context: Context, name: str) -> Contents:
    from whosehand.readers.sources.files import natural

    problems = sorted(list_problems(context, name), key=lambda problem: natural(problem.name))
    return Contents(name, list_texts(context, name), problems)


def _languages(context: Context, digest_of: Mapping[str, str]) -> dict[str, str]:
    """By wording, the language that each text reads as."""
    languages: dict[str, str] = {}
    for part in slices(digest_of, TEXTS_AT_ONCE):
        texts = context.texts([digest_of[wording] for wording in part])
        languages |= {wording: detect_language(texts[digest_of[wording]]) for wording in part}
        context.progress("Detecting languages", len(languages), len(digest_of))
    return languages
