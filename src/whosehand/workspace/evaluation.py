"""A run's results, and how good they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whosehand.errors import WhosehandError
from whosehand.metrics.measures import Measures, macro, measure
from whosehand.store import runs
from whosehand.store.runs import StoredResult
from whosehand.workspace.base import Base


@dataclass(frozen=True)
class Evaluation:
    run: str
    group: str
    measures: Measures


class Evaluating(Base):
    def results(self, run: str) -> list[StoredResult]:
        """A run's answers, in the natural order of the problems' names."""
        from whosehand.readers.files import natural

        with self.database.reading() as transaction:
            results = runs.results_of(transaction, runs.find_run(transaction, run))
        return sorted(results, key=lambda result: natural(result.problem))

    def evaluate(self, *names: str) -> list[Evaluation]:
        """For each run: one row per group, then macro and micro."""
        rows = []
        for run in names:
            results = [result for result in self.results(run) if result.truth is not None]
            if not results:
                raise WhosehandError(f"'{run}' has no truth. Add it with 'whosehand ingest truth'.")
            groups = sorted({result.group for result in results})
            measures = {g: _measure([r for r in results if r.group == g]) for g in groups}
            measures |= {"macro": macro(list(measures.values())), "micro": _measure(results)}
            rows += [Evaluation(run, group, each) for group, each in measures.items()]
        return rows


def _measure(results: Sequence[StoredResult]) -> Measures:
    return measure(np.array([r.truth for r in results]), np.array([r.score for r in results]))
