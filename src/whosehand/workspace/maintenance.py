"""Maintenance: removing, pruning, checking, copying and upgrading."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal, get_args

from whosehand.corpus.trials import Trial
from whosehand.errors import UsageError, WhosehandError, first_few, nearest
from whosehand.features.blobs import is_intact
from whosehand.results import TableSize
from whosehand.store import cases, classes, corpora, erasure, inspection, problems, transfer
from whosehand.store.database import REVISIONS, Database, Transaction
from whosehand.store.engines import Access
from whosehand.tabular import Table
from whosehand.workspace.context import Context

Removable = Literal["corpus", "impostors", "run", "case", "class"]


@dataclass(frozen=True)
class Removal:
    """Of the removed thing's texts, those `kept` are still used by what `used_by` names."""

    removed: Sequence[str]
    erased: int
    kept: int
    used_by: Sequence[str]


@dataclass(frozen=True)
class DatabaseInfo:
    location: str
    engine: str
    schema: str
    bytes: int
    tables: Table[TableSize]


def remove(
    context: Context,
    kind: Removable,
    *names: str,
    with_runs: bool = False,
    expected: Sequence[str] | None = None,
) -> Removal:
    """Remove things, and erase each of their texts that nothing else uses.

    A run keeps the texts that it used, and a class goes with its screens. `with_runs` also removes
    the runs on a corpus, or those against an impostor set. With `expected`, nothing is removed
    unless it lists all that would be.
    """
    with context.database.writing(Access.ALONE) as transaction:
        targets = _targets(transaction, kind, names, with_runs)
        if expected is not None and (more := [t for t in labels(targets) if t not in expected]):
            raise WhosehandError(
                f"Nothing was erased, since {first_few(more)} would now go too. Ask for it again."
            )
        foreseen = _foreseen(transaction, targets)
        for done, each in enumerate(targets):
            context.progress("Erasing", done, len(targets))
            erasure.remove(transaction, *each)
        erased = erasure.erase_unused(transaction)
        context.progress("Erasing", len(targets), len(targets))
    context.database.compact()
    return replace(foreseen, erased=len(erased))


def removal(context: Context, kind: Removable, *names: str, with_runs: bool = False) -> Removal:
    """What `remove` would take and leave. Nothing is changed."""
    with context.database.reading() as transaction:
        return _foreseen(transaction, _targets(transaction, kind, names, with_runs))


def info(context: Context) -> DatabaseInfo:
    """Where the space goes."""
    backend = context.database.backend
    with context.database.reading() as transaction:
        size, tables = backend.size(transaction), inspection.table_sizes(transaction)
        schema = str(context.database.revision_in(transaction))
    return DatabaseInfo(backend.shown, backend.name, schema, size, Table(tables))


def upgrade(context: Context) -> tuple[str | None, str]:
    """Create the schema or bring it up to date. Gives its revision before and after."""
    return context.database.upgrade(), REVISIONS[-1]


def check(context: Context) -> list[str]:
    """Verify the file, every reference and every hash. Gives the faults found."""
    with context.database.reading() as transaction:
        upgraded = context.database.revision_in(transaction) != REVISIONS[0]
        return [*inspection.faults(transaction, upgraded), *_content_faults(transaction)]


def prune(context: Context) -> int:
    """Free the cached counts and raw scores; runs and cases stay. Gives the bytes freed."""
    before = sum(table.bytes for table in info(context).tables)
    with context.database.writing(Access.ALONE) as transaction:
        erasure.drop_caches(transaction)
        erasure.erase_unused(transaction)
    context.database.compact()
    return before - sum(table.bytes for table in info(context).tables)


def copy(context: Context, target: str | os.PathLike[str]) -> None:
    """Copy everything into an empty database of either engine, all or nothing."""
    with closing(Database(os.fspath(target))) as other:
        transfer.copy(context.database, other, context.progress)


def _targets(
    transaction: Transaction, kind: Removable, names: Sequence[str], with_runs: bool
) -> list[tuple[str, str]]:
    """The kind and name of each thing that is to go."""
    if kind not in get_args(Removable):
        raise UsageError(f"Cannot remove a '{kind}'. {nearest(kind, get_args(Removable))}")
    if not names:
        raise UsageError(f"Name the {kind} to remove.")
    _require(transaction, kind, names)
    owner = "corpus" if kind in ("impostors", "class") else kind
    registers = classes.registers(transaction, names) if owner == "corpus" else {}
    targets: list[tuple[str, str]] = [("class" if n in registers else owner, n) for n in names]
    screens = [case for each in registers.values() for _, case in each["screens"]]
    targets += [("case", name) for name in cases.headings(transaction, screens)]
    if with_runs and owner == "corpus":
        runs_of = erasure.runs_against if kind == "impostors" else erasure.runs_on
        targets += [("run", run) for name in names for run in runs_of(transaction, name)]
    return list(dict.fromkeys(targets))


def _foreseen(transaction: Transaction, targets: Sequence[tuple[str, str]]) -> Removal:
    texts = set[str]().union(*(erasure.texts_used_by(transaction, *each) for each in targets))
    kept, users = erasure.used_elsewhere(transaction, texts, set(targets))
    return Removal(labels(targets), len(texts - kept), len(kept), labels(users))


def _require(transaction: Transaction, kind: Removable, names: Sequence[str]) -> None:
    """An impostor set is a kind of corpus, but not every corpus is an impostor set."""
    if kind == "impostors":
        noun, stored = "impostor set", corpora.impostor_sets(transaction)
    else:
        noun, stored = kind, erasure.names_of(transaction, kind)
    for name in names:
        if name in stored:
            continue
        if kind == "impostors" and (other := corpora.lookup_corpus(transaction, name)):
            raise WhosehandError(
                f"'{name}' is a corpus of {other.kind}, not an impostor set, so nothing was "
                "removed. To remove it, say 'corpus' instead of 'impostors'."
            )
        raise WhosehandError(f"There is no {noun} '{name}'. {nearest(name, stored)}")


def _content_faults(transaction: Transaction) -> Iterator[str]:
    whole = problems.all_problems(transaction)
    for problem in whole:
        if Trial.of(problem.texts, problem.known_author).key != problem.trial:
            yield f"problem {problem.name} does not match its hash"
    if empty := problems.count_problems(transaction) - len(whole):
        yield f"{empty} problems have lost their texts"
    for digest, blob in inspection.cached_blobs(transaction):
        if not is_intact(blob):
            yield f"cached counts of {digest} are damaged; `prune()` drops them"


def labels(things: Sequence[tuple[str, str]]) -> list[str]:
    return [f"{kind} {name}" for kind, name in things]
