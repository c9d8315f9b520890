"""A group's raw scores become scores: trained, out of fold, by the method's rule, or centred."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple

import msgspec
import numpy as np

from whosehand.calibration.maps import Calibration, Scores
from whosehand.errors import Advice, WhosehandError
from whosehand.features.arrays import Flags, Floats
from whosehand.metrics.clusters import folds
from whosehand.verifiers.base import SupervisedVerifier, Verifier
from whosehand.verifiers.scoring import calibrated, centred
from whosehand.workspace.context import Context
from whosehand.workspace.runs.groups import Group
from whosehand.workspace.runs.options import CheckedOptions
from whosehand.workspace.runs.scoring import Scoring, Workload
from whosehand.workspace.runs.training import training_sets
from whosehand.workspace.ties import ties_among

_log = logging.getLogger(__name__)

_ANY_LANGUAGE = "xx"  # as spaCy names its multilingual models


class Answers(NamedTuple):
    """One verifier's answers to a group, and how it came by them."""

    raw: Floats
    scores: Floats
    details: Sequence[Mapping[str, Any] | None]
    fitted_on: str
    parameters: list[Mapping[str, Any]]


def is_centred(verifier: Verifier, options: CheckedOptions) -> bool:
    return not (options.train or options.cross_validate) and verifier.untrained() is None


def with_folds(context: Context, group: Group, options: CheckedOptions) -> Group:
    if not options.cross_validate or group.refusal:
        return group
    ties = ties_among(context, group.problems)
    return replace(group, folds=folds(ties, options.cross_validate, options.seed))


def workloads(
    group: Group, verifiers: Sequence[Verifier], options: CheckedOptions
) -> list[Workload]:
    """Every raw score that answering the group takes."""
    if group.refusal:
        return []
    for code in {verifier.language for verifier in verifiers} - {None, _ANY_LANGUAGE}:
        _require_language(group, str(code))
    needed, method = [], verifiers[0]
    for each in [*group.training, group]:
        _require_length(each, method)
    if isinstance(method, SupervisedVerifier):
        return _supervised_workloads(group, verifiers)
    for each in [*group.training, group]:
        for centring in (True, False):
            if alike := [v for v in verifiers if is_centred(v, options) == centring]:
                trials = each.trials | (each.chance(method, options.seed) if centring else {})
                required = {} if group.stray else each.names
                needed.append(Workload(alike, each.pool, trials, each.characters, required))
    return needed


def _supervised_workloads(group: Group, verifiers: Sequence[Verifier]) -> list[Workload]:
    needed = []
    try:
        for rows, training in training_sets(group):
            trials = {key: group.trials[key] for key in compress(group.keys, rows)}
            required = {} if group.stray else {key: group.names[key] for key in trials}
            needed.append(
                Workload(verifiers, group.pool, trials, group.characters, required, training)
            )
    except WhosehandError:
        if not group.stray:
            raise
    return needed


class Part(NamedTuple):
    """Some of a group's problems, the scores that it has of them, and their calibration."""

    rows: Flags
    found: Scores
    calibration: Calibration


@dataclass
class Calibrator:
    scoring: Scoring
    options: CheckedOptions

    def answers(self, verifier: Verifier, group: Group) -> Answers:
        try:
            if group.refusal:
                raise group.refusal
            return self._answers(verifier, group)
        except WhosehandError as refusal:
            if not group.stray:
                raise
            size = len(group.problems)
            _log.warning("Left unanswered: %s (%d problems). %s", group.name, size, refusal)
            return Answers(np.full(size, np.nan), np.full(size, 0.5), [None] * size, "none", [])

    def _answers(self, verifier: Verifier, group: Group) -> Answers:
        supervised = isinstance(verifier, SupervisedVerifier)
        parts = list((self._learnt if supervised else self._calibrated)(verifier, group))
        raw, final = np.full(len(group.keys), np.nan), np.full(len(group.keys), 0.5)
        details: list[Mapping[str, Any] | None] = [None] * len(raw)
        for rows, found, calibration in parts:
            raw[rows] = found.raw
            answered = np.flatnonzero(rows)[~np.isnan(found.raw)]
            if not len(answered):
                continue
            scores = verifier.graded(found).where(~np.isnan(found.raw))
            final[answered] = calibrated(calibration, scores)
            if named := verifier.explain(scores, calibration):
                for index, row in enumerate(answered):
                    details[row] = {name: values[index].tolist() for name, values in named.items()}
        parameters = [msgspec.to_builtins(part.calibration) for part in parts]
        fitted_on = self._fitted_on(group) or parts[0].calibration.label
        return Answers(raw, final, details, fitted_on, parameters)

    def _fitted_on(self, group: Group) -> str | None:
        if group.folds:
            recur = "; texts recur across folds" * group.folds.texts_recur
            return f"out-of-fold, from {self.options.cross_validate} folds{recur}"
        used = f" ({', '.join(group.other_training)})" * bool(group.other_training)
        return self.options.train and f"fitted on '{self.options.train}'{used}"

    def _learnt(self, verifier: Verifier, group: Group) -> Iterator[Part]:
        for rows, training in training_sets(group):
            found = self.scoring.scores(
                verifier, group.pool, [*compress(group.keys, rows)], training
            )
            calibration = verifier.untrained() or Calibration()
            if calibration == Calibration() and (abs(found.raw - 0.5) > 0.5).any():
                raise WhosehandError(
                    f"{verifier.name} is supervised, so its scores must be chances from 0 to 1, "
                    "such as those of predict_proba."
                )
            yield Part(rows, found, calibration)

    def _calibrated(self, verifier: Verifier, group: Group) -> Iterator[Part]:
        found = self.scoring.scores(verifier, group.pool, group.keys)
        scores = verifier.graded(found)
        for rows in group.held_out:
            if group.folds:
                calibration = _train(verifier, [scores], [group], ~rows)
            else:
                calibration = self._calibration(verifier, group, scores)
            yield Part(rows, found.where(rows), calibration)

    def _calibration(self, verifier: Verifier, group: Group, own: Scores) -> Calibration:
        if group.training:
            found = (self.scoring.scores(verifier, each.pool, each.keys) for each in group.training)
            return _train(verifier, [*map(verifier.graded, found)], group.training)
        if (fixed := verifier.untrained()) is not None:
            return fixed
        trials = list(group.chance(verifier, self.options.seed))
        chance = verifier.graded(self.scoring.scores(verifier, group.pool, trials))
        return centred(chance, own if group.own_pool else None, f"The pool of {group.name}")


def _require_length(group: Group, method: Verifier) -> None:
    for problem in group.problems:
        if sum(problem.characters) > method.most_characters:
            raise WhosehandError(
                f"{group.names[problem.trial]} has {sum(problem.characters):,} characters, and "
                f"{method.name} takes {method.most_characters:,} in one problem. "
                "Shorten its texts, or use another method."
            )


def _require_language(group: Group, code: str) -> None:
    from whosehand.readers.languages import language_name

    if language_name(code) != group.problems[0].language:
        raise WhosehandError(
            Advice(
                f"The tagger is for {language_name(code)}, and cannot tag {group.name}.",
                "Pick groups with `groups`, and give each language its own model.",
                "Name one language's groups under “Groups”, and give it its own model.",
            )
        )


def _train(
    verifier: Verifier, scores: Sequence[Scores], groups: Sequence[Group], rows: Flags | bool = True
) -> Calibration:
    """On the answered problems with truth, among these `rows` of the groups together."""
    raw = np.concatenate([each.raw for each in scores])
    truth = np.concatenate([each.truth for each in groups])
    usable = rows & np.concatenate([each.labelled for each in groups]) & ~np.isnan(raw)
    if len(set(truth[usable])) < 2:
        raise WhosehandError(
            "Fitting needs answered problems of both kinds, same author and not, and "
            f"{groups[0].name} in '{groups[0].corpus}' has too few. "
            "Add problems, or truth for them."
        )
    # A group with no answer at all has no details either.
    details = np.concatenate(
        [s.details[~np.isnan(s.raw)] for s in scores if not np.isnan(s.raw).all()]
    )
    details = details[usable[~np.isnan(raw)]]
    # In an order drawn from content, so that sums do not depend on the order of ingest.
    order = np.argsort(np.concatenate([each.keys for each in groups])[usable], kind="stable")
    return verifier.train(Scores(raw[usable][order], details[order]), truth[usable][order])
