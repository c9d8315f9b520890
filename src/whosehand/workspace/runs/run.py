"""Running a verifier, a vote or a whole grid of them over a corpus."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import isnan, prod

import msgspec
import numpy as np

from whosehand.errors import UsageError
from whosehand.features.digests import fingerprint
from whosehand.results import GroupCalibration
from whosehand.store import runs, scores
from whosehand.store.database import Transaction
from whosehand.store.engines import Access
from whosehand.store.runs import NewResult
from whosehand.tabular import Record
from whosehand.verifiers.base import Verifier
from whosehand.verifiers.registry import DEFAULT_METHOD, make_verifier
from whosehand.workspace.context import Context, check_name, versions
from whosehand.workspace.runs.calibrating import Answers, Calibrating, is_centred, workloads
from whosehand.workspace.runs.naming import Identity, claim, finished_as
from whosehand.workspace.runs.planning import POOL_SIZE, Group, RunOptions, plan
from whosehand.workspace.runs.scoring import Scoring

_LARGEST_GRID = 10_000


class RunSummary(Record):
    """`reused` problems were answered from stored scores; the others were `scored` now."""

    run: str
    problems: int
    scored: int
    reused: int
    documents_counted: int
    with_truth: int
    calibration: str


@dataclass(frozen=True)
class Cell:
    """One run to make: a verifier, or several of one method whose median score is their vote."""

    members: Sequence[Verifier]
    name: str | None = None


def run(
    context: Context,
    corpus: str,
    method: str = DEFAULT_METHOD,
    settings: Mapping[str, object] | None = None,
    *,
    vote: Mapping[str, Sequence[object]] | None = None,
    impostors: str | None = None,
    train: str | None = None,
    cross_validate: int | None = None,
    groups: Sequence[str] = (),
    pool_size: int = POOL_SIZE,
    seed: int = 0,
    name: str | None = None,
    replace: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> RunSummary:
    """Score a corpus's problems, or those of some `groups`, and store the results.

    The pool is `impostors`, else each group's own texts, sampled down to `pool_size`.
    Calibration is fitted on the corpus `train`, or on the other `cross_validate` folds.
    `vote` gives several values for some settings: each combination has a vote.
    Batches run in `jobs` processes, or on the Dask `scheduler`.
    """
    options = RunOptions(
        impostors=impostors,
        train=train,
        cross_validate=cross_validate,
        groups=group_names(groups),
        pool_size=pool_size,
        seed=seed,
    )
    cell = Cell(grid_of(method, settings or {}, vote or {}), name)
    return run_cells(context, corpus, [cell], options, replace, jobs, scheduler)[0]


def run_cells(
    context: Context,
    corpus: str,
    cells: Sequence[Cell],
    options: RunOptions,
    replace: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[RunSummary]:
    """Make several runs of one method, sharing all the work that they have in common."""
    if jobs < 1:
        raise UsageError("`jobs` must be at least 1.")
    started = time.perf_counter()
    everyone = [member for cell in cells for member in cell.members]
    pooled = any(member.uses_pool or is_centred(member, options) for member in everyone)
    with context.database.reading() as transaction:
        groups = plan(transaction, corpus, options, pooled)
        identities = [_identity(corpus, cell, options, groups) for cell in cells]
        names = [
            finished_as(transaction, identity, cell.name and check_name(cell.name), replace)
            for cell, identity in zip(cells, identities, strict=True)
        ]
    unfinished = [index for index, name in enumerate(names) if name is None]
    members = list(dict.fromkeys(each for at in unfinished for each in cells[at].members))
    scoring = Scoring(context, options.seed)
    if members:
        needed = [load for group in groups for load in workloads(group, members, options)]
        scoring.run(needed, jobs, scheduler)
        calibrating = Calibrating(scoring, options)
        answers = {m: [calibrating.answers(m, group) for group in groups] for m in members}
        seconds = (time.perf_counter() - started) / len(unfinished)
        with context.database.writing(Access.NAME) as transaction:
            for index in unfinished:
                cell, identity = cells[index], identities[index]
                # Another process may have finished the same run meanwhile.
                names[index] = finished_as(transaction, identity, cell.name, replace) or _store(
                    transaction, identity, cell, options, groups, answers, seconds
                )
    with context.database.reading() as transaction:
        stored = [runs.find_run(transaction, str(name)) for name in names]
    problems = sum(len(group.problems) for group in groups)
    scorable = sum(len(group.problems) for group in groups if not group.refusal)
    scored = [_freshly_scored(cell, groups, scoring) for cell in cells]
    totals = len(scoring.counted), sum(int(group.labelled.sum()) for group in groups)
    return [
        RunSummary(run.name, problems, new, scorable - new, *totals, run.calibration)
        for run, new in zip(stored, scored, strict=True)
    ]


def group_names(groups: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        sorted({name.lower() for name in ([groups] if isinstance(groups, str) else groups)})
    )


def grid_of(
    method: str, settings: Mapping[str, object], grid: Mapping[str, Sequence[object]]
) -> list[Verifier]:
    """A verifier for each combination of the grid's values, the last key varying fastest."""
    if not 0 < prod(map(len, grid.values())) <= _LARGEST_GRID:
        raise UsageError(f"A grid needs from 1 to {_LARGEST_GRID:,} combinations.")
    combinations = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    return [make_verifier(method, {**settings, **varied}) for varied in combinations]


def _identity(corpus: str, cell: Cell, options: RunOptions, groups: Sequence[Group]) -> Identity:
    method = cell.members[0]
    settings = sorted(fingerprint(member.settings) for member in cell.members)
    request = fingerprint(corpus, method.name, settings, options)
    lessons = [
        group.lesson if options.cross_validate else group.training and group.training.lesson
        for group in groups
    ]
    software = method.version, [(member.resources, member.untrained()) for member in cell.members]
    data = [group.content for group in groups], lessons
    return Identity(corpus, method.name, request, fingerprint(request, software, data))


def _store(
    transaction: Transaction,
    identity: Identity,
    cell: Cell,
    options: RunOptions,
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
    name, first = claim(transaction, identity, cell.name), cell.members[0]
    columns = {
        **identity._asdict(),
        "name": name,
        "settings": _settings(cell),
        "seed": options.seed,
        "options": msgspec.to_builtins(options),
        "versions": {**versions(), first.name: str(first.version), **first.resources},
        "calibration": max((each.fitted_on for each in calibrations), key=len),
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


def _freshly_scored(cell: Cell, groups: Sequence[Group], scoring: Scoring) -> int:
    if not scoring.fresh:
        return 0
    fresh = 0
    for group in groups:
        scorers = [member.scorer_key(group.pool, scoring.seed) for member in cell.members]
        fresh += sum(any((s, key) in scoring.fresh for s in scorers) for key in group.keys)
    return fresh
