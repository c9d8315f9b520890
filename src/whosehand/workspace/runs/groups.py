"""What a run has to work with: each group's problems, its pool and its training problems."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from whosehand.corpus.trials import Pool, Trial
from whosehand.errors import UsageError, WhosehandError, nearest
from whosehand.features.arrays import Flags
from whosehand.features.digests import fingerprint
from whosehand.results import StoredText
from whosehand.store import corpora, problems
from whosehand.store.database import Transaction
from whosehand.store.problems import StoredProblem
from whosehand.verifiers.base import Verifier
from whosehand.verifiers.chance import chance_trials
from whosehand.workspace.runs.options import CheckedOptions

_log = logging.getLogger(__name__)

_STRAY_SHARE = 0.01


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
    own_pool: bool = True
    training: "Group | None" = None
    stray: bool = False
    refusal: WhosehandError | None = None
    _chance: dict[int, dict[str, Trial]] = field(default_factory=dict, init=False)

    @cached_property
    def keys(self) -> list[str]:
        return [problem.trial for problem in self.problems]

    @cached_property
    def trials(self) -> dict[str, Trial]:
        return {each.trial: Trial.of(each.texts, each.known_author) for each in self.problems}

    @cached_property
    def characters(self) -> dict[str, int]:
        """Of each text, in the problems or in the pool."""
        own = (zip(each.texts, each.characters, strict=True) for each in self.problems)
        return {**self.pool_characters, **dict(pair for pairs in own for pair in pairs)}

    def chance(self, verifier: Verifier, seed: int) -> dict[str, Trial]:
        """The trials that centre its scores. With a named pool, no other problem affects them."""
        if (number := verifier.chance_pairs) not in self._chance:
            own = self.trials.values() if self.own_pool else ()
            self._chance[number] = {
                trial.key: trial
                for trial in chance_trials(self.pool, own, number, seed)
                if sum(self.characters[text] for text in trial.texts) <= verifier.most_characters
            }
        return self._chance[number]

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
    def training_key(self) -> str:
        """Stands for all that can be learnt from this group."""
        truths = ((each.trial, each.truth) for each in self.problems if each.truth is not None)
        return fingerprint(sorted(truths), self.pool)


def plan(
    transaction: Transaction, corpus: str, options: CheckedOptions, pooled: bool
) -> list[Group]:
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
        return Group(of, members[0].group, members, pool, characters, source == of)

    groups, chosen = [], {name: by_group[name] for name in sorted(options.groups or by_group)}
    for name, members in chosen.items():
        stray = len(members) < _STRAY_SHARE * sum(map(len, chosen.values()))
        try:
            train = options.train
            fitted_on = (
                group(train, _training_problems(train, training, members)) if train else None
            )
            groups.append(replace(group(corpus, members), training=fitted_on, stray=stray))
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


def _training_problems(
    corpus: str, by_group: Mapping[str, list[StoredProblem]], tested: Sequence[StoredProblem]
) -> list[StoredProblem]:
    """The training corpus's problems of the same group, that have truth."""
    name = tested[0].group
    if name not in by_group:
        raise WhosehandError(
            f"The training corpus '{corpus}' has no group {name}, only "
            f"{', '.join(sorted(by_group))}. Pick groups with `groups`, or train on another corpus."
        )
    labelled = [problem for problem in by_group[name] if problem.truth is not None]
    if len({problem.truth for problem in labelled}) < 2:
        raise WhosehandError(
            f"Training needs both same-author and different-author problems, and {name} in "
            f"'{corpus}' lacks them. Add truth with `ingest_truth()`."
        )
    if shared := {each.trial for each in labelled} & {each.trial for each in tested}:
        _log.warning(
            "%d problems of %s are in the training corpus too, so its figures will flatter.",
            len(shared),
            name,
        )
    return labelled
