"""A group's raw scores become scores: trained, out of fold, by the method's rule, or centred."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
import numpy as np

from whosehand.calibration.maps import Calibration, Scores
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Flags, Floats
from whosehand.metrics.clusters import Folds, folds
from whosehand.verifiers.base import Verifier
from whosehand.verifiers.scoring import calibrated, centred
from whosehand.workspace.runs.groups import Group
from whosehand.workspace.runs.options import CheckedOptions
from whosehand.workspace.runs.scoring import Scoring, Workload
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


def workloads(
    group: Group, verifiers: Sequence[Verifier], options: CheckedOptions
) -> list[Workload]:
    """Every raw score that answering the group takes."""
    if group.refusal:
        return []
    for code in {verifier.language for verifier in verifiers} - {None, _ANY_LANGUAGE}:
        _require_language(group, str(code))
    needed, method = [], verifiers[0]
    for each in filter(None, [group.training, group]):
        names = {p.trial: f"{p.name} of '{each.corpus}'" for p in each.problems}
        for problem in each.problems:
            if sum(problem.characters) > method.most_characters:
                raise WhosehandError(
                    f"{names[problem.trial]} has {sum(problem.characters):,} characters, and "
                    f"{method.name} takes {method.most_characters:,} in one problem. "
                    "Shorten its texts, or use another method."
                )
        for centring in (True, False):
            if alike := [v for v in verifiers if is_centred(v, options) == centring]:
                trials = each.trials | (each.chance(method, options.seed) if centring else {})
                required = {} if group.stray else names
                needed.append(Workload(alike, each.pool, trials, each.characters, required))
    return needed


@dataclass
class Calibrator:
    scoring: Scoring
    options: CheckedOptions
    _folds: dict[str, Folds] = field(default_factory=dict)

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
        found = self.scoring.scores(verifier, group.pool, group.keys)
        scores = verifier.graded(found)
        if self.options.cross_validate:
            fitted_on, parts = self._out_of_fold(verifier, group, scores)
        else:
            fitted_on, calibration = self._calibration(verifier, group, scores)
            parts = [(np.ones(len(scores.raw), bool), calibration)]
        final = np.full(len(scores.raw), 0.5)
        details: list[Mapping[str, Any] | None] = [None] * len(scores.raw)
        for rows, calibration in parts:
            answered = rows & ~np.isnan(scores.raw)
            if not answered.any():
                continue
            final[answered] = calibrated(calibration, scores.where(answered))
            if named := verifier.explain(scores.where(answered), calibration):
                for index, row in enumerate(np.flatnonzero(answered)):
                    details[row] = {name: values[index].tolist() for name, values in named.items()}
        parameters = [msgspec.to_builtins(calibration) for _, calibration in parts]
        return Answers(found.raw, final, details, fitted_on, parameters)

    def _calibration(
        self, verifier: Verifier, group: Group, own: Scores
    ) -> tuple[str, Calibration]:
        if training := group.training:
            scores = verifier.graded(self.scoring.scores(verifier, training.pool, training.keys))
            trained = _train(verifier, scores, training, training.labelled)
            return f"fitted on '{training.corpus}'", trained
        if (fixed := verifier.untrained()) is not None:
            return fixed.label, fixed
        trials = list(group.chance(verifier, self.options.seed))
        chance = verifier.graded(self.scoring.scores(verifier, group.pool, trials))
        calibration = centred(chance, own if group.own_pool else None, f"The pool of {group.name}")
        return calibration.label, calibration

    def _out_of_fold(
        self, verifier: Verifier, group: Group, scores: Scores
    ) -> tuple[str, list[tuple[Flags, Calibration]]]:
        number = self.options.cross_validate or 0
        if group.name not in self._folds:
            ties = ties_among(self.scoring.context, group.problems)
            self._folds[group.name] = folds(ties, number, self.options.seed)
        dealt = self._folds[group.name]
        held_out = [dealt.assignment == fold for fold in np.unique(dealt.assignment)]
        parts = [
            (rows, _train(verifier, scores, group, group.labelled & ~rows)) for rows in held_out
        ]
        recur = "; texts recur across folds" if dealt.texts_recur else ""
        return f"out-of-fold, from {number} folds{recur}", parts


def _require_language(group: Group, code: str) -> None:
    from whosehand.readers.languages import language_name

    if language_name(code) != group.problems[0].language:
        raise WhosehandError(
            f"The tagger is for {language_name(code)}, and cannot tag {group.name}. "
            "Pick groups with `groups`, and give each language its own model."
        )


def _train(verifier: Verifier, scores: Scores, group: Group, rows: Flags) -> Calibration:
    usable = rows & ~np.isnan(scores.raw)
    if len(set(group.truth[usable])) < 2:
        raise WhosehandError(
            f"Fitting needs answered problems of both kinds, same author and not, and {group.name} "
            f"in '{group.corpus}' has too few. Add problems, or truth for them."
        )
    # In an order drawn from content, so that sums do not depend on the order of ingest.
    order = np.flatnonzero(usable)[np.argsort(np.array(group.keys)[usable], kind="stable")]
    return verifier.train(Scores(scores.raw[order], scores.details[order]), group.truth[order])
