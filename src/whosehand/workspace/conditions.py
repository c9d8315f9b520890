"""A run's training and its pool. A comparison is fair only between runs that are alike in both."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from whosehand.store import runs
from whosehand.store.database import Transaction
from whosehand.store.problems import StoredProblem
from whosehand.store.runs import StoredRun

# Keys of a stored run's options.
OUTSIDE, TRAINING_GROUPS = "outside", "training_groups"

NONE, NOT_STATED, OWN_TEXTS = "none", "not stated", "own texts"
# How the scores of the methods that come fitted are labelled.
_BUILT_IN = "built-in parameters", "the method's own likelihood ratio"


@dataclass(frozen=True)
class Conditions:
    """`own_pool` says whether the pool held texts of the measured problems.

    Answers from `outside` have the conditions that were stated for them, so it may be None.
    `training_groups` are those of the training corpus, where they were matched by language.
    """

    trained_on: str
    training_groups: tuple[str, ...]
    pool: str
    own_pool: bool | None
    outside: bool

    def row(self) -> dict[str, Any]:
        return vars(self) | {"training_groups": ", ".join(self.training_groups) or None}


class RunConditions:
    """A run's conditions, in any of its groups."""

    def __init__(
        self, transaction: Transaction, run: StoredRun, problems: Sequence[StoredProblem]
    ) -> None:
        self._run = run
        measured = {wording for each in problems for wording in each.wordings}
        pools = {c.group_name: c.impostor_set for c, _ in runs.calibrations_of(transaction, run)}
        own = {
            pool: not measured.isdisjoint(runs.pool_wordings(transaction, pool))
            for pool in set(filter(None, pools.values()))
        }
        self._own_pool = {group: own[pool] for group, pool in pools.items() if pool}

    def among(self, groups: Collection[str]) -> Conditions:
        options = self._run.options
        if stated := options.get(OUTSIDE):
            trained_on, pool = (stated[key] or NOT_STATED for key in ("trained_on", "pool"))
            return Conditions(trained_on, (), pool, {OWN_TEXTS: True, NONE: False}.get(pool), True)
        matched = options.get(TRAINING_GROUPS, {})
        used = {name for group in groups for name in matched.get(group, [group])}
        named = tuple(sorted(used)) if used != set(groups) else ()
        pools = [self._own_pool[group] for group in groups if group in self._own_pool]
        if not pools:
            pool = NONE
        elif options["impostors"] in (None, self._run.corpus):
            pool, pools = OWN_TEXTS, [True]
        else:
            pool = options["impostors"] + f" (has {OWN_TEXTS})" * any(pools)
        return Conditions(_trained_on(self._run), named, pool, any(pools), False)


def generated_stem(corpus: str, method: str, key: str) -> str:
    """How the name begins of a run that was given none."""
    return f"{corpus}-{method}-{key[:6]}"


def _trained_on(run: StoredRun) -> str:
    if folds := run.options["cross_validate"]:
        return f"own problems, {folds} folds"
    return run.options["train"] or ("built-in" if run.calibration in _BUILT_IN else NONE)
