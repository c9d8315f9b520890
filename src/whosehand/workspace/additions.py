"""Adding problems and texts that are in memory to a corpus. Each call is all or nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Literal, TypeVar

from whosehand.corpus.trials import Trial
from whosehand.errors import Advice, UsageError, WhosehandError, first_few
from whosehand.features.digests import text_digest
from whosehand.readers.records import Document, Problem
from whosehand.store import corpora, documents, erasure, problems
from whosehand.store.corpora import NewSource, StoredCorpus
from whosehand.store.database import Transaction
from whosehand.store.engines import Access
from whosehand.store.problems import NewProblem
from whosehand.tabular import Record
from whosehand.workspace.context import Context, check_name

T = TypeVar("T")

_CHARACTERS_AT_ONCE = 8_000_000
_ITEMS_AT_ONCE = 20_000


class Ingested(Record):
    """Counts of problems, or of texts. A changed problem has new texts, truth or fields."""

    corpus: str
    added: int
    unchanged: int
    changed: int = 0


def add_problems(
    context: Context, new: Iterable[Problem], name: str, *, replace: bool = False
) -> Ingested:
    """Store problems that are already in memory, or that a generator yields."""
    check_name(name)
    outcomes: Counter[str] = Counter()
    batches = in_batches(
        _each(new, Problem), lambda p: sum(len(d.text) for d in (p.questioned, *p.known))
    )
    with _storing(context, replace) as transaction:
        corpus = corpora.ensure_corpus(transaction, name, "problems")
        for batch in batches:
            outcomes.update(_store_problems(transaction, corpus, batch, replace))
            context.progress("Ingesting problems", outcomes.total(), None)
    return Ingested(name, outcomes["added"], outcomes["unchanged"], outcomes["changed"])


def add_texts(
    context: Context,
    new: Iterable[Document],
    name: str,
    kind: Literal["texts", "impostors"] = "texts",
    *,
    language: str | None = None,
    genre: str | None = None,
    replace: bool = False,
) -> Ingested:
    """Store texts that are already in memory, or that a generator yields."""
    from whosehand.readers.languages import detect_languages, language_name

    def with_sources(batch: Sequence[Document]) -> list[tuple[Document, NewSource]]:
        named = [language or each.metadata.get("language") for each in batch]
        unnamed = [each for each, given in zip(batch, named, strict=True) if not given]
        detected = iter(detect_languages(unnamed))
        spoken = (language_name(given) if given else next(detected) for given in named)
        return [
            (each, _source(each, its_language, genre or each.metadata.get("genre")))
            for each, its_language in zip(batch, spoken, strict=True)
        ]

    check_name(name)
    language = language and language_name(language)
    batches, seen = in_batches(_each(new, Document), lambda document: len(document.text)), 0
    with _storing(context, replace) as transaction:
        corpus = corpora.ensure_corpus(transaction, name, kind)
        if replace:
            corpora.clear_sources(transaction, corpus)
        before = corpora.count_sources(transaction, corpus)
        for batch in batches:
            _store_texts(transaction, corpus, with_sources(batch))
            seen += len(batch)
            context.progress("Ingesting texts", seen, None)
        added = corpora.count_sources(transaction, corpus) - before
    return Ingested(name, added, seen - added)


@contextmanager
def _storing(context: Context, replace: bool) -> Iterator[Transaction]:
    """One transaction, which also erases whatever was replaced."""
    access = Access.ALONE if replace else Access.INGEST
    with context.database.writing(access, create=True) as transaction:
        yield transaction
        if replace:
            erasure.erase_unused(transaction)
    if replace:
        context.database.compact()


def _store_problems(
    transaction: Transaction, corpus: StoredCorpus, batch: Sequence[Problem], replace: bool
) -> list[str]:
    """Gives what became of each problem."""
    names = Counter(problem.name for problem in batch)
    if repeated := [name for name, times in names.items() if times > 1]:
        raise UsageError(f"Each problem needs a name of its own, unlike {first_few(repeated)}.")
    stored = problems.states_of(transaction, corpus, names)
    outcomes, new, texts, retired, truth, fields = [], [], [], [], {}, {}
    for problem in batch:
        row, members = _rows(problem)
        old = stored.get(problem.name)
        if old and (old.trial, old.group) == (row.trial, row.group_name):
            if row.truth is not None and row.truth != old.truth:
                truth[old.id] = row.truth
            if (merged := old.with_fields(row.fields)) != old.fields:
                fields[old.id] = merged
            outcomes.append("changed" if old.id in truth or old.id in fields else "unchanged")
            continue
        if old and not replace:
            raise WhosehandError(
                Advice(
                    f"{problem.questioned.path}: '{corpus.name}' already has a problem "
                    f"{problem.name}, with other texts or in another group. Nothing was stored.",
                    "Give `replace=True`, or another name.",
                    "Give another name.",
                )
            )
        retired += [old.id] if old else []
        outcomes.append("changed" if old else "added")
        new.append(row)
        texts += members
    problems.retire_problems(transaction, corpus, retired)
    _store_texts(transaction, corpus, texts)
    problems.add_problems(transaction, corpus, new)
    problems.set_truth(transaction, truth)
    problems.set_fields(transaction, fields)
    return outcomes


def _rows(problem: Problem) -> tuple[NewProblem, list[tuple[Document, NewSource]]]:
    from whosehand.readers.languages import detect_language, language_name

    members = [problem.questioned, *problem.known]
    named = problem.language and language_name(problem.language)
    language = named or detect_language("\n".join(each.text for each in members))
    sources = [_source(document, language, problem.genre) for document in members]
    texts = tuple(source.document for source in sources)
    author = problem.known[0].author
    trial = Trial.of(texts, author).key
    group, fields = sources[0].group_name, problem.fields or None
    row = NewProblem(problem.name, group, language, author, problem.truth, trial, fields, texts)
    return row, list(zip(members, sources, strict=True))


def _source(document: Document, language: str, genre: str | None) -> NewSource:
    group = "-".join([language, *(genre or "").lower().split()])
    origin = (
        document.path,
        document.original,
        {k: str(v) for k, v in document.metadata.items()} or None,
    )
    return NewSource(text_digest(document.text), group, language, document.author, *origin)


def _store_texts(
    transaction: Transaction, corpus: StoredCorpus, texts: Sequence[tuple[Document, NewSource]]
) -> None:
    documents.add_documents(transaction, {source.document: each.text for each, source in texts})
    corpora.add_sources(transaction, corpus, [source for _, source in texts])


def _each(given: T | Iterable[T], kind: type[T]) -> Iterator[T]:
    for item in given if isinstance(given, Iterable) else [given]:
        if not isinstance(item, kind):
            raise UsageError(
                f"Give each as a whosehand.{kind.__name__}, not {type(item).__name__}."
            )
        yield item


def in_batches(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """The first batch is read at once, so that most bad input fails before the store is touched."""

    def fill() -> Iterator[list[T]]:
        batch: list[T] = []
        characters = 0
        for item in items:
            batch.append(item)
            characters += size(item)
            if characters >= _CHARACTERS_AT_ONCE or len(batch) >= _ITEMS_AT_ONCE:
                yield batch
                batch, characters = [], 0
        yield batch

    batches = fill()
    return chain([next(batches)], batches)
