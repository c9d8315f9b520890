"""What a run has to work with: each group's problems, its pool and its training problems."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from whosehand.corpus.trials import Pool, Trial
from whosehand.errors import UsageError, WhosehandError, nearest
from whosehand.features.arrays import Flags
from whosehand.features.digests import fingerprint
from whosehand.results import StoredText
from whosehand.store import corpora, problems
from whosehand.store.database import Transaction
from whosehand.store.problems import StoredProblem

_log = logging.getLogger(__name__)

POOL_SIZE = 1000
_LARGEST_POOL = 20_000
_STRAY_SHARE = 0.01


class RunOptions(msgspec.Struct, frozen=True, kw_only=True):
    """All that shapes a run's scores besides the method. `Workspace.run` describes each."""

    impostors: str | None = None
    train: str | None = None
    cross_validate: int | None = None
    groups: tuple[str, ...] = ()
    pool_size: int = POOL_SIZE
    seed: int = 0

    def __post_init__(self) -> None:
        if self.train and self.cross_validate is not None:
            raise UsageError("Give `train` or `cross_validate`, not both.")
        if self.cross_validate is not None and not 2 <= self.cross_validate <= 1000:
            raise UsageError("`cross_validate` needs from 2 to 1,000 folds.")
        if not 0 <= self.seed < 2**32:
            raise UsageError("`seed` must be from 0 to 4,294,967,295.")
        if not 1 <= self.pool_size <= _LARGEST_POOL:
            raise UsageError(f"`pool_size` must be from 1 to {_LARGEST_POOL:,}.")


@dataclass(frozen=True)
class Group:
    """One group of one corpus, with the pool that it is scored against.

    A `stray` group, such as the odd French pair in an English corpus, is too small to be worth
    stopping the run for. If it cannot be scored, as `refusal` may already say, it goes unanswered.
    """

    corpus: str
    name: str
    problems: Sequence[StoredProblem]
    pool: Pool
    pool_characters: Mapping[str, int]
    training: "Group | None" = None
    stray: bool = False
    refusal: WhosehandError | None = None

    @cached_property
    def keys(self) -> list[str]:
        return [problem.trial for problem in self.problems]

    @cached_property
    def trials(self) -> dict[str, Trial]:
        return {each.trial: Trial.of(each.texts, each.known_author) for each in self.problems}

    @cached_property
    def labelled(self) -> Flags:
        return np.array([problem.truth is not None for problem in self.problems])

    @cached_property
    def truth(self) -> Flags:
        return np.array([bool(problem.truth) for problem in self.problems])

    @cached_property
    def content(self) -> str:
        """Stands for the problems and the pool, but not for the truth."""
        return fingerprint([(each.id, each.trial) for each in self.problems], self.pool)

    @cached_property
    def lesson(self) -> str:
        """Stands for all that can be learnt from this group."""
        truths = ((each.trial, each.truth) for each in self.problems if each.truth is not None)
        return fingerprint(sorted(truths), self.pool)


def plan(transaction: Transaction, corpus: str, options: RunOptions, pooled: bool) -> list[Group]:
    """The groups to score, by name. Without `pooled` their pools are empty."""
    if options.train == corpus:
        raise UsageError(
            f"Training on '{corpus}' would report on what was fitted. Use `cross_validate=5`."
        )
    by_group = _problems_by_group(transaction, corpus)
    for name in options.groups:
        if name not in by_group:
            raise UsageError(f"'{corpus}' has no group '{name}'. {nearest(name, by_group)}")
    training = _problems_by_group(transaction, options.train) if options.train else {}
    if options.impostors:
        corpora.find_corpus(transaction, options.impostors)
    sources = {options.impostors or each for each in (corpus, options.train) if each and pooled}
    texts = {s: corpora.texts_in(transaction, corpora.find_corpus(transaction, s)) for s in sources}

    def group(of: str, members: Sequence[StoredProblem]) -> Group:
        source = options.impostors or of
        candidates = _candidates(source, texts[source], members[0]) if pooled else []
        pool = Pool.sample(((t.wording, t.digest, t.author) for t in candidates), options.pool_size)
        characters = {text.digest: text.characters for text in candidates}
        return Group(of, members[0].group, members, pool, characters)

    groups, chosen = [], {name: by_group[name] for name in sorted(options.groups or by_group)}
    for name, members in chosen.items():
        stray = len(members) < _STRAY_SHARE * sum(map(len, chosen.values()))
        try:
            train = options.train
            taught_by = group(train, _teachers(train, training, members)) if train else None
            groups.append(replace(group(corpus, members), training=taught_by, stray=stray))
        except WhosehandError as refusal:
            if not stray:
                raise
            groups.append(Group(corpus, name, members, Pool(), {}, stray=True, refusal=refusal))
    return groups


def _problems_by_group(transaction: Transaction, name: str) -> dict[str, list[StoredProblem]]:
    by_group = defaultdict(list)
    for problem in problems.problems_in(transaction, corpora.find_corpus(transaction, name)):
        by_group[problem.group].append(problem)
    if not by_group:
        raise WhosehandError(
            f"'{name}' holds texts but no problems. Build some with `make_problems()`."
        )
    return dict(by_group)


def _candidates(source: str, texts: Sequence[StoredText], like: StoredProblem) -> list[StoredText]:
    """The texts of the problem's group, else of its language."""
    found = [text for text in texts if text.group == like.group]
    found = found or [text for text in texts if text.language == like.language]
    if not found:
        languages = ", ".join(sorted({text.language for text in texts}))
        raise WhosehandError(
            f"The pool '{source}' is in another language ({languages}) than the group "
            f"{like.group}. Add {like.language} texts to it, or pick groups with `groups`."
        )
    return found


def _teachers(
    corpus: str, by_group: Mapping[str, list[StoredProblem]], taught: Sequence[StoredProblem]
) -> list[StoredProblem]:
    """The training corpus's problems of the same group, that have truth."""
    name = taught[0].group
    if name not in by_group:
        raise WhosehandError(
            f"The training corpus '{corpus}' has no group {name}, only "
            f"{', '.join(sorted(by_group))}. Pick groups with `groups`, or train on another corpus."
        )
    teachers = [problem for problem in by_group[name] if problem.truth is not None]
    if len({problem.truth for problem in teachers}) < 2:
        raise WhosehandError(
            f"Training needs both same-author and different-author problems, and {name} in "
            f"'{corpus}' lacks them. Add truth with `ingest_truth()`."
        )
    if shared := {each.trial for each in teachers} & {each.trial for each in taught}:
        _log.warning(
            "%d problems of %s are in the training corpus too, so its figures will flatter.",
            len(shared),
            name,
        )
    return teachers
