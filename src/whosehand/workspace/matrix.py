"""One measure of many runs, with methods as rows, and corpora or groups as columns."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from whosehand.errors import UsageError, WhosehandError
from whosehand.metrics.bootstrap import Interval, Support, bounds
from whosehand.metrics.measures import LOWER_IS_BETTER
from whosehand.store import runs
from whosehand.store.runs import StoredRun
from whosehand.tabular import Record, Table
from whosehand.workspace.conditions import Conditions, generated_stem
from whosehand.workspace.context import Context
from whosehand.workspace.evaluation import Evaluation, Evaluator
from whosehand.workspace.score_matrix import identity, measure_name, of_same_problems, with_truth

_log = logging.getLogger(__name__)

_PRINTED_DIGITS = 3  # figures that print alike are equally the best


class MatrixCell(Record):
    """A run's figure in one group of one corpus. `method` names its row, and no other row."""

    method: str
    run: str
    corpus: str
    group: str
    measure: str
    value: float | None
    interval: Interval | None
    best: bool
    problems: int
    support: Support
    conditions: Conditions

    def row(self) -> dict[str, Any]:
        own = {k: vars(self)[k] for k in ("method", "run", "corpus", "group", "measure", "value")}
        rest = {"best": self.best, "problems": self.problems}
        return own | bounds(self.interval) | rest | self.support.row() | self.conditions.row()


class _Measured(NamedTuple):
    """A run, and its evaluations by column: a corpus and a group."""

    run: StoredRun
    columns: Mapping[tuple[str, str], Evaluation]

    @property
    def setup(self) -> tuple[object, ...]:
        """What runs must share to be one method under one kind of conditions."""
        had, options = next(iter(self.columns.values())).conditions, self.run.options
        kinds = [bool(options[key]) for key in ("train", "cross_validate", "impostors")]
        return self.run.method, self.run.settings, self.run.seed, had.outside, kinds


def matrix(
    context: Context, *names: str, measure: str = "auc", by: str | None = None
) -> Table[MatrixCell]:
    """The cells of a table of methods, row by row, with intervals and each column's best.

    Runs of one corpus get a column for each group. Runs of several get a column for each corpus,
    with its macro figure, unless they are split `by` "group" or another field.
    """
    measure = measure_name(measure)
    if not names:
        raise UsageError("A matrix needs at least one run.")
    with context.database.reading() as transaction:
        stored = [runs.find_run(transaction, name) for name in dict.fromkeys(names)]
    corpora = list(dict.fromkeys(run.corpus for run in stored))
    evaluator = Evaluator(context, [measure], cllr_min=False)
    measured: list[_Measured] = []
    for corpus in corpora:
        own = [run for run in stored if run.corpus == corpus]
        measured += _measured(context, evaluator, own, by, macro_only=len(corpora) > 1 and not by)
    figures: dict[tuple[str, str], list[float]] = defaultdict(list)
    for column, found in (pair for each in measured for pair in each.columns.items()):
        figures[column] += [_merit(found, measure)] * (found.measures[measure] is not None)
    rows = _rows(sorted(measured, key=lambda each: stored.index(each.run)))
    return Table(
        MatrixCell(
            method,
            found.run,
            *column,
            measure,
            found.measures[measure],
            (found.intervals or {})[measure],
            len(figures[column]) > 1 and _merit(found, measure) == max(figures[column]),
            found.measures.problems,
            found.support,
            found.conditions,
        )
        for method, row in zip(_names(rows), rows, strict=True)
        for each in row
        for column, found in each.columns.items()
        if found.support
    )


def _merit(found: Evaluation, measure: str) -> float:
    if (figure := found.measures[measure]) is None:
        return float("-inf")
    return float(round(-figure if measure in LOWER_IS_BETTER else figure, _PRINTED_DIGITS))


def _measured(
    context: Context,
    evaluator: Evaluator,
    stored: Sequence[StoredRun],
    by: str | None,
    macro_only: bool,
) -> Iterator[_Measured]:
    """Runs of one corpus. All the figures in a column are of the same problems."""
    with context.database.reading() as transaction:
        answered = [{identity(p): p for p in with_truth(transaction, run.name)} for run in stored]
    covered = [{each.group for each in own.values()} for own in answered]
    runs_of_group = Counter(group for groups in covered for group in groups)
    times = Counter(key for own in answered for key in own)
    for run, own, groups in zip(stored, answered, covered, strict=True):
        common = [p for key, p in sorted(own.items()) if times[key] == runs_of_group[p.group]]
        if not common:
            raise WhosehandError(
                f"The runs of '{run.corpus}' have no problem in common. Run them on it again."
            )
        if len(common) < len(own):
            _log.warning(
                "Of %s, only the %d problems that the others answered are used.",
                run.name,
                len(common),
            )
        lacking = ", ".join(sorted(runs_of_group.keys() - groups))
        if lacking and (macro_only or by not in (None, "group")):
            raise WhosehandError(
                f"{run.name} has no answers in {lacking}, so its figures are not of the same "
                'problems as the others\'. Give `by="group"`, or leave it out.'
            )
        with context.database.reading() as transaction:
            answers = of_same_problems(transaction, [run.name], common)
        *parts, macro, micro = evaluator.rows(run, answers, by)
        if macro_only:
            parts = [macro]
        elif len(parts) > 1 and not lacking:
            parts += [macro, micro]
        yield _Measured(run, {(run.corpus, each.group): each for each in parts})


def _rows(measured: Sequence[_Measured]) -> list[list[_Measured]]:
    """Runs share a row if they have one setup and no column in common.

    Those with the very same training corpus and pool are joined first.
    """
    rows = [[each] for each in measured]
    for options in ("train", "impostors"), ():
        joined: list[list[_Measured]] = []
        for row in rows:
            if home := next((other for other in joined if _fits(row, other, options)), None):
                home += row
            else:
                joined.append(row)
        rows = joined
    return rows


def _fits(row: Sequence[_Measured], other: Sequence[_Measured], options: Sequence[str]) -> bool:
    return all(
        one.setup == two.setup
        and one.columns.keys().isdisjoint(two.columns)
        and all(one.run.options[key] == two.run.options[key] for key in options)
        for one in row
        for two in other
    )


def _names(rows: Sequence[Sequence[_Measured]]) -> list[str]:
    """A lone run's own name, if it was given one. Else the method, and what sets the row apart."""
    first, names = [row[0].run for row in rows], []
    for run, row in zip(first, rows, strict=True):
        if len(row) == 1 and not run.name.startswith(
            generated_stem(run.corpus, run.method, run.key)
        ):
            names.append(run.name)
            continue
        kin = [each.settings for each in first if each.method == run.method and each.settings]
        varied = [f"{k}={v}" for k, v in run.settings.items() if any(s.get(k) != v for s in kin)]
        names.append(" ".join([run.method, *varied]))
    return [
        f"{name} ({names[: at + 1].count(name)})" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]
