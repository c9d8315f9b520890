"""Another system's answers to a stored corpus, kept as a run."""

import logging
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import msgspec

from whosehand.errors import UsageError, WhosehandError, first_few
from whosehand.features.digests import fingerprint
from whosehand.metrics.measures import UNANSWERED
from whosehand.readers.pan.answers import Answers
from whosehand.readers.sources.uploads import Upload
from whosehand.results import GroupCalibration
from whosehand.store import runs
from whosehand.store.engines import Access
from whosehand.store.runs import NewResult
from whosehand.tabular import Record, plain
from whosehand.workspace.conditions import OUTSIDE
from whosehand.workspace.context import Context, check_name, versions
from whosehand.workspace.runs.groups import problems_by_group
from whosehand.workspace.runs.options import CheckedOptions
from whosehand.workspace.runs.records import Identity, claim, finished_as

_log = logging.getLogger(__name__)


class IngestedAnswers(Record):
    """`problems` are those of the run. Its row counts the names that its JSON lists.

    `missing` problems count as unanswered, and `unknown` ones are left out. So are the
    `groups_left_out`, which have no answer at all.
    """

    run: str
    corpus: str
    problems: int
    missing: Sequence[str]
    unknown: Sequence[str]
    repeated: Sequence[str]
    groups_left_out: Sequence[str]

    def row(self) -> dict[str, Any]:
        return {key: len(v) if isinstance(v, list) else v for key, v in vars(self).items()}

    def as_json(self) -> Any:
        return plain(vars(self))


def ingest_answers(
    context: Context,
    answers: str | Path | Upload | Mapping[str, float],
    corpus: str,
    name: str,
    *,
    method: str | None = None,
    trained_on: str | None = None,
    pool: str | None = None,
    replace: bool = False,
) -> IngestedAnswers:
    """Store a file of answers, or scores by problem, as the run `name`.

    `method` names the system, so that its runs on several corpora share a row of a `matrix`.
    `trained_on` and `pool` are your own words for what it learnt from and compared with.
    """
    for words in (name, *filter(None, [method, trained_on, pool])):
        check_name(words)
    given = _in_memory(answers) if isinstance(answers, Mapping) else Answers.read(answers)
    stated = {"file": given.file, "trained_on": trained_on, "pool": pool}
    with context.database.writing(Access.NAME) as transaction:
        by_group = problems_by_group(transaction, corpus)
        every = {each.name: each for group in sorted(by_group) for each in by_group[group]}
        groups = sorted({every[each].group for each in given.scores if each in every})
        if not groups:
            raise WhosehandError(
                f"{given.file} answers none of the problems in '{corpus}', which are "
                f"{first_few([*every])}. Check that the two belong together."
            )
        problems = [each for group in groups for each in by_group[group]]
        request = fingerprint(corpus, method, trained_on, pool, sorted(given.scores.items()))
        key = fingerprint(request, [(each.id, each.trial) for each in problems])
        identity = Identity(corpus, method or name, request, key, {})
        if not finished_as(transaction, identity, name, replace, "answers"):
            origin = f"answers from outside, in {given.file}"
            columns = {
                **identity.columns(claim(transaction, identity, name, "answers")),
                "settings": {},
                "seed": 0,
                "options": msgspec.to_builtins(CheckedOptions()) | {OUTSIDE: stated},
                "versions": versions(),
                "calibration": origin,
                "seconds": 0,
            }
            results = [
                NewResult(
                    each, given.scores.get(each.name), given.scores.get(each.name, UNANSWERED), None
                )
                for each in problems
            ]
            calibrations = [GroupCalibration(group, None, origin, []) for group in groups]
            runs.add_run(transaction, columns, calibrations, results)
    missing = [each.name for each in problems if each.name not in given.scores]
    unknown = [each for each in given.scores if each not in every]
    left_out = sorted(by_group.keys() - groups)
    for names, remark in (
        (missing, "Missing from the answers, so counted as 0.5"),
        (unknown, f"Unknown in '{corpus}', so left out"),
        (given.repeated, "Repeated with the same answer, so counted once"),
        (left_out, "Groups that are missing from the answers, so left out of the run"),
    ):
        if names:
            _log.warning("%s: %s.", remark, first_few(names))
    return IngestedAnswers(name, corpus, len(problems), missing, unknown, given.repeated, left_out)


def _in_memory(scores: Mapping[str, float]) -> Answers:
    for problem, score in scores.items():
        if not (isinstance(score, Real) and 0 <= float(score) <= 1):
            raise UsageError(f"The answer to {problem} must be a score in [0, 1], not {score!r}.")
    return Answers({str(name): float(score) for name, score in scores.items()}, [], "a dictionary")
