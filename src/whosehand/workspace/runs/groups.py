"""What a run has to work with: each group's problems, its pool and its training problems."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from whosehand.corpus.trials import Pool, Trial
from whosehand.errors import Advice, UsageError, WhosehandError, nearest
from whosehand.features.arrays import Flags
from whosehand.features.digests import fingerprint
from whosehand.metrics.clusters import Folds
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
    training: "Sequence[Group]" = ()
    folds: Folds | None = None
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
    def names(self) -> dict[str, str]:
        """What to call each trial in a message."""
        return {each.trial: f"{each.name} of '{self.corpus}'" for each in self.problems}

    @cached_property
    def held_out(self) -> list[Flags]:
        """The rows that are answered together: each fold's, or else all."""
        fold = self.folds.assignment if self.folds else np.zeros(len(self.problems))
        return [fold == number for number in sorted(set(fold.tolist()))]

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

    @property
    def other_training(self) -> list[str]:
        """The names of its training groups, if they were matched by language."""
        return [each.name for each in self.training if each.name != self.name]


def plan(
    transaction: Transaction, corpus: str, options: CheckedOptions, pooled: bool
) -> list[Group]:
    """The groups to score, by name. Without `pooled` their pools are empty."""
    if options.train == corpus:
        raise UsageError(
            Advice(
                f"Training on '{corpus}' would report on what was fitted.",
                "Use `cross_validate=5`.",
                "Give a number of “Folds” instead.",
            )
        )
    by_group = problems_by_group(transaction, corpus)
    for name in options.groups:
        if name not in by_group:
            raise UsageError(f"'{corpus}' has no group '{name}'. {nearest(name, by_group)}")
    training = problems_by_group(transaction, options.train) if options.train else {}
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
            fitted_on = []
            if train := options.train:
                fitted_on = [group(train, each) for each in _training(train, training, members)]
            groups.append(replace(group(corpus, members), training=fitted_on, stray=stray))
        except WhosehandError as refusal:
            if not stray:
                raise
            groups.append(Group(corpus, name, members, Pool(), {}, stray=True, refusal=refusal))
    return groups


def problems_by_group(transaction: Transaction, name: str) -> dict[str, list[StoredProblem]]:
    by_group = defaultdict(list)
    for problem in problems.problems_in(transaction, corpora.find_corpus(transaction, name)):
        by_group[problem.group].append(problem)
    if not by_group:
        raise WhosehandError(
            Advice(
                f"'{name}' holds texts but no problems.",
                "Build some with `make_problems()`.",
                "Choose a PAN corpus.",
            )
        )
    return dict(by_group)


def _candidates(source: str, texts: Sequence[StoredText], like: StoredProblem) -> list[StoredText]:
    """The texts of the problem's group, else of its language."""
    found = [text for text in texts if text.group == like.group]
    found = found or [text for text in texts if text.language == like.language]
    if not found:
        languages = ", ".join(sorted({text.language for text in texts}))
        raise WhosehandError(
            Advice(
                f"The pool '{source}' is in another language ({languages}) than the group "
                f"{like.group}. Add {like.language} texts to it, or",
                "pick groups with `groups`.",
                "name the others under “Groups”.",
            )
        )
    return found


def _training(
    corpus: str, by_group: Mapping[str, list[StoredProblem]], tested: Sequence[StoredProblem]
) -> list[list[StoredProblem]]:
    """The problems with truth in the group of the same name, else in each of the same language."""
    name, language = tested[0].group, tested[0].language
    alike = [group for group in sorted(by_group) if by_group[group][0].language == language]
    if not alike:
        raise WhosehandError(
            Advice(
                f"The training corpus '{corpus}' has nothing in {language}, only "
                f"{', '.join(sorted(by_group))}. Leave {name} out by naming the others",
                "with `groups`, or train on another corpus.",
                "under “Groups”, or calibrate on another corpus.",
            )
        )
    used = [name] if name in by_group else alike
    labelled = [[each for each in by_group[group] if each.truth is not None] for group in used]
    if len({each.truth for group in labelled for each in group}) < 2:
        raise WhosehandError(
            Advice(
                "Training needs both same-author and different-author problems, and "
                f"{' with '.join(used)} in '{corpus}' lacks them.",
                "Add truth with `ingest_truth()`.",
                "Choose a corpus that has truth.",
            )
        )
    measured = set(map(texts_in, tested))
    if shared := sum(texts_in(each) in measured for group in labelled for each in group):
        _log.warning(
            "%d problems of %s are in the training corpus too, so its figures will flatter, "
            "except those of a supervised method, which is not given them.",
            *(shared, name),
        )
    return [group for group in labelled if group]


def texts_in(problem: StoredProblem) -> frozenset[str]:
    """Problems with the same texts have the same answer, whatever their names and order."""
    return frozenset(problem.wordings)
