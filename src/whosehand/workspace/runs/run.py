"""Running a verifier, a vote or a whole grid of them over a corpus."""

import time
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Unpack

from whosehand.errors import UsageError
from whosehand.store import runs
from whosehand.store.engines import Access
from whosehand.tabular import Record
from whosehand.verifiers.base import SupervisedVerifier, Verifier
from whosehand.verifiers.registry import DEFAULT_METHOD, make_verifier
from whosehand.workspace.context import Context, check_name, check_numbers
from whosehand.workspace.runs.answers import Calibrator, is_centred, with_folds, workloads
from whosehand.workspace.runs.groups import Group, plan
from whosehand.workspace.runs.options import CheckedOptions, RunOptions
from whosehand.workspace.runs.records import Cell, Identity, finished_as, store
from whosehand.workspace.runs.scoring import Scoring
from whosehand.workspace.ties import known_authors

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


def run(
    context: Context,
    /,
    corpus: str,
    method: str | Verifier = DEFAULT_METHOD,
    settings: Mapping[str, object] | None = None,
    *,
    vote: Mapping[str, Sequence[object]] | None = None,
    name: str | None = None,
    replace: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Unpack[RunOptions],
) -> RunSummary:
    """Score a corpus's problems with a named method or your own verifier, and store the results.

    `vote` gives several values for some settings: each combination has a vote. Batches run in
    `jobs` processes, or on the Dask `scheduler`. The other `options` are these:

    - `groups`: score only these groups.
    - `impostors`: the pool; else each group's own texts. It is sampled down to `pool_size`,
      by default 1,000.
    - `train`: fit the calibration, or a supervised method, on this corpus's groups of the same
      name, else of the same language. `cross_validate`: or fit it on the other folds.
    - `seed`: seeds every random draw; by default 0.
    """
    cell = Cell(grid_of(method, settings or {}, vote or {}), name)
    return run_cells(context, corpus, [cell], CheckedOptions(**options), replace, jobs, scheduler)[
        0
    ]


def run_cells(
    context: Context,
    corpus: str,
    cells: Sequence[Cell],
    options: CheckedOptions,
    replace: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[RunSummary]:
    """Make several runs of one method, sharing all the work that they have in common."""
    if jobs < 1:
        raise UsageError("`jobs` must be at least 1.")
    started = time.perf_counter()
    scoring = Scoring(context, options.seed)
    everyone = [member for cell in cells for member in cell.members]
    if isinstance(everyone[0], SupervisedVerifier) and not (
        options.train or options.cross_validate
    ):
        raise UsageError(
            f"{everyone[0].name} learns from answered problems. Give `train` or `cross_validate`."
        )
    code = scoring.code(type(everyone[0]))
    pooled = any(member.uses_pool or is_centred(member, options) for member in everyone)
    with context.database.reading() as transaction:
        groups = plan(transaction, corpus, options, pooled)
        folded = [each for group in groups for each in group.problems if options.cross_validate]
        authors = known_authors(transaction, folded)
        identities = [Identity.of(corpus, cell, options, groups, code, authors) for cell in cells]
        names = [
            finished_as(transaction, identity, cell.name and check_name(cell.name), replace)
            for cell, identity in zip(cells, identities, strict=True)
        ]
    unfinished = [index for index, name in enumerate(names) if name is None]
    members = list(dict.fromkeys(each for at in unfinished for each in cells[at].members))
    if members:
        groups = [with_folds(context, group, options) for group in groups]
        needed = [load for group in groups for load in workloads(group, members, options)]
        scoring.run(needed, jobs, scheduler)
        calibrator = Calibrator(scoring, options)
        answers = {m: [calibrator.answers(m, group) for group in groups] for m in members}
        seconds = (time.perf_counter() - started) / len(unfinished)
        with context.database.writing(Access.NAME) as transaction:
            for index in unfinished:
                cell, identity = cells[index], identities[index]
                # Another process may have finished the same run meanwhile.
                names[index] = finished_as(transaction, identity, cell.name, replace) or store(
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


def grid_of(
    method: str | Verifier, settings: Mapping[str, object], grid: Mapping[str, Sequence[object]]
) -> list[Verifier]:
    """A verifier for each combination of the grid's values, the last key varying fastest."""
    if not 0 < prod(map(len, grid.values())) <= _LARGEST_GRID:
        raise UsageError(f"A grid needs from 1 to {_LARGEST_GRID:,} combinations.")
    combinations = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    verifiers = [make_verifier(method, {**settings, **varied}) for varied in combinations]
    for verifier in verifiers:
        check_numbers(verifier.settings)
    return verifiers


def _freshly_scored(cell: Cell, groups: Sequence[Group], scoring: Scoring) -> int:
    fresh = set[str]().union(*(scoring.fresh_for[member] for member in cell.members))
    return sum(key in fresh for group in groups for key in group.keys)
