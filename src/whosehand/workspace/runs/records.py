"""A run as it is stored: what identifies it, the name that it goes by, and its results."""

import logging
from collections.abc import Mapping, Sequence
from itertools import count
from math import isnan
from typing import NamedTuple

import msgspec
import numpy as np

from whosehand.corpus.trials import Pool
from whosehand.errors import Advice, WhosehandError
from whosehand.features.digests import fingerprint
from whosehand.results import GroupCalibration
from whosehand.store import runs, scores
from whosehand.store.database import Transaction
from whosehand.store.runs import NewResult
from whosehand.verifiers.base import Verifier
from whosehand.workspace.conditions import TRAINING_GROUPS, generated_stem
from whosehand.workspace.context import versions
from whosehand.workspace.runs.answers import Answers
from whosehand.workspace.runs.groups import Group
from whosehand.workspace.runs.options import CheckedOptions

_log = logging.getLogger(__name__)


class Cell(NamedTuple):
    """One run to make: a verifier, or several of one method whose median score is their vote."""

    members: Sequence[Verifier]
    name: str | None = None


class Identity(NamedTuple):
    """`request` stands for what was asked; `key` also for the data and versions that it met."""

    corpus: str
    method: str
    request: str
    key: str
    software: dict[str, str]

    @classmethod
    def of(
        cls,
        corpus: str,
        cell: Cell,
        options: CheckedOptions,
        groups: Sequence[Group],
        code: str | None,
        authors: Mapping[int, str],
    ) -> "Identity":
        """`code` stands for a plug-in's code. `authors` are those that shape the folds."""
        method = cell.members[0]
        settings = sorted(fingerprint(member.settings) for member in cell.members)
        request = fingerprint(corpus, method.name, settings, options)
        scorers = [(each.scorer_key(Pool(), 0), each.untrained()) for each in cell.members]
        fitted_on = ([group] if options.cross_validate else group.training for group in groups)
        learnt = [" ".join(each.training_key for each in some) or None for some in fitted_on]
        data = (
            [each.content for each in groups],
            learnt,
            *([sorted(authors.items())] if authors else []),
        )
        software = {method.name: str(method.version), **method.resources}
        software |= {"code": code} if code else {}
        return cls(
            corpus, method.name, request, fingerprint(request, scorers, code, data), software
        )

    def columns(self, name: str) -> dict[str, str]:
        own = {key: getattr(self, key) for key in ("corpus", "method", "request", "key")}
        return own | {"name": name}


def finished_as(
    transaction: Transaction,
    run: Identity,
    name: str | None,
    replace: bool,
    asked: str = "settings",
) -> str | None:
    """The name under which this very run is stored, if any. Refuses a name that is taken."""
    stored = runs.lookup_run(transaction, name) if name else runs.run_with_key(transaction, run.key)
    if stored and stored.request != run.request and not replace:
        raise WhosehandError(
            Advice(
                f"There is already a run '{name}' with other {asked}.",
                "Choose another `name`, or give `replace=True`.",
                "Choose another name, or erase that run first.",
            )
        )
    return stored.name if stored and stored.key == run.key else None


def store(
    transaction: Transaction,
    identity: Identity,
    cell: Cell,
    options: CheckedOptions,
    groups: Sequence[Group],
    answers: Mapping[Verifier, Sequence[Answers]],
    seconds: float,
) -> str:
    calibrations, results = [], []
    for index, group in enumerate(groups):
        votes = [answers[member][index] for member in cell.members]
        pool = group.pool
        if pool:
            scores.add_pool(transaction, pool.fingerprint, pool.texts, pool.authors)
        parameters = [fitted for vote in votes for fitted in vote.parameters]
        used = pool.fingerprint if pool else None
        calibrations.append(GroupCalibration(group.name, used, votes[0].fitted_on, parameters))
        results += _results(group, votes)
    matched = {each.name: each.other_training for each in groups if each.other_training}
    calibration = max((each.fitted_on for each in calibrations), key=len)
    if matched:
        pairs = (f"{group} on {' and '.join(used)}" for group, used in matched.items())
        calibration = f"fitted on '{options.train}', by language: {'; '.join(pairs)}"
    name = claim(transaction, identity, cell.name)
    columns = {
        **identity.columns(name),
        "settings": _settings(cell),
        "seed": options.seed,
        "options": msgspec.to_builtins(options) | ({TRAINING_GROUPS: matched} if matched else {}),
        "versions": versions() | identity.software,
        "calibration": calibration,
        "seconds": seconds,
    }
    runs.add_run(transaction, columns, calibrations, results)
    return name


def _results(group: Group, votes: Sequence[Answers]) -> list[NewResult]:
    raw, score, details = votes[0][:3]
    if len(votes) > 1:
        raw = np.median([np.nan_to_num(vote.raw, nan=0.5) for vote in votes], axis=0)
        score, details = np.median([vote.scores for vote in votes], axis=0), [None] * len(raw)
    return [
        NewResult(problem, None if isnan(own) else own, final, kept)
        for problem, own, final, kept in zip(
            group.problems, raw.tolist(), score.tolist(), details, strict=True
        )
    ]


def _settings(cell: Cell) -> dict[str, object]:
    """Each setting's value or, where the members of a vote differ, all their values."""
    values = {
        name: list(dict.fromkeys(member.settings[name] for member in cell.members))
        for name in cell.members[0].settings
    }
    return {name: some[0] if len(some) == 1 else {"vote": some} for name, some in values.items()}


def claim(
    transaction: Transaction, run: Identity, name: str | None, asked: str = "settings"
) -> str:
    """A free name for the run. A run that had it is kept under a generated one."""
    if name and (old := runs.lookup_run(transaction, name)):
        moved = _generated(transaction, old.corpus, old.method, old.key)
        runs.rename_run(transaction, old, moved)
        cause = "corpus, pool, version or code" if old.request == run.request else asked
        _log.warning(
            "The name '%s' moves to this run, which differs in its %s. The old run is now '%s'.",
            *(name, cause, moved),
        )
    return name or _generated(transaction, run.corpus, run.method, run.key)


def _generated(transaction: Transaction, corpus: str, method: str, key: str) -> str:
    stem = generated_stem(corpus, method, key)
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if runs.lookup_run(transaction, name) is None)
