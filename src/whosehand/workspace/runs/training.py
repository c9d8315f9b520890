"""The answered problems that a supervised method may learn from, for each part of a group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from whosehand.corpus.trials import Pool, Trial, distinct_texts
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Flags
from whosehand.features.digests import fingerprint
from whosehand.store.problems import StoredProblem
from whosehand.verifiers.base import Training
from whosehand.verifiers.scoring import training_of
from whosehand.workspace.context import Context
from whosehand.workspace.runs.groups import Group, texts_in


@dataclass(frozen=True)
class TrainingSet:
    """Problems with truth, in an order drawn from content, and the pool that goes with them."""

    problems: Sequence[StoredProblem]
    pool: Pool

    @classmethod
    def of(cls, groups: Sequence[Group], measured: Sequence[StoredProblem]) -> "TrainingSet":
        """From these groups, without any problem that has the texts of a measured one."""
        barred = set(map(texts_in, measured))
        labelled = (each for group in groups for each in group.problems if each.truth is not None)
        problems = [each for each in labelled if texts_in(each) not in barred]
        if not problems:
            raise WhosehandError(
                f"{groups[0].name} in '{groups[0].corpus}' has no problem with truth but those "
                "that are measured. Add problems, or truth for them."
            )
        pools = (zip(group.pool.texts, group.pool.authors, strict=True) for group in groups)
        authors = dict(pair for pool in pools for pair in pool)
        pool = Pool(tuple(authors), tuple(authors.values()))
        pool = pool.without_authors_of({each.texts[0] for each in measured})
        return cls(sorted(problems, key=lambda each: (each.trial, each.truth)), pool)

    @cached_property
    def key(self) -> str:
        return fingerprint([(each.trial, each.truth) for each in self.problems], self.pool)

    def read(self, context: Context, pooled: bool) -> Training:
        trials = [Trial.of(each.texts, each.known_author) for each in self.problems]
        pool = self.pool if pooled else Pool()
        library = context.library({*distinct_texts(trials), *pool.texts})
        return training_of(trials, np.array([each.truth for each in self.problems]), pool, library)


def training_sets(group: Group) -> list[tuple[Flags, TrainingSet]]:
    """For each fold, or for the whole group: its rows, and what may be learnt for them."""
    return [
        (rows, TrainingSet.of(group.training or [group], [*compress(group.problems, rows)]))
        for rows in group.held_out
    ]
