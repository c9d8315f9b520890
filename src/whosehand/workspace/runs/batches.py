"""Scoring one batch. This is all that a worker does: it reads no file and no database."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.corpus.trials import Batch, Exclusions, Trial, distinct_texts
from whosehand.errors import WhosehandError
from whosehand.features.library import Library, NewCounts
from whosehand.store.scores import RawScore
from whosehand.verifiers.base import Scorer
from whosehand.verifiers.scoring import checked_scores


class Fit(NamedTuple):
    """Scorers of one pool, by key. Those that use no pool have no exclusions."""

    scorers: Mapping[str, Scorer]
    exclusions: Exclusions | None


class Task(NamedTuple):
    """`wanted` has each scorer's trials, by key; `names` has the trials that must be answered."""

    wanted: Mapping[str, Sequence[str]]
    trials: Mapping[str, Trial]
    names: Mapping[str, str]
    library: Library


class Done(NamedTuple):
    """`scores` are by scorer, then by trial."""

    scores: dict[str, dict[str, RawScore]]
    texts: list[str]
    new_counts: NewCounts


def score_task(fit: Fit, task: Task) -> Done:
    batches: dict[tuple[str, ...], tuple[list[str], Batch | None]] = {}
    found = {}
    for key, scorer in fit.scorers.items():
        if not (wanted := tuple(task.wanted[key])):
            continue
        if wanted not in batches:
            batches[wanted] = _batch(fit.exclusions, task, wanted)
        scorable, batch = batches[wanted]
        found[key] = dict.fromkeys(wanted, RawScore(np.nan, b""))
        if batch:
            raw, details = checked_scores(scorer, batch)
            rows = (row.tobytes() for row in details.astype("<f8"))
            found[key].update(zip(scorable, map(RawScore, raw.tolist(), rows), strict=True))
    return Done(found, list(distinct_texts(task.trials.values())), task.library.take_new())


def _batch(
    exclusions: Exclusions | None, task: Task, keys: Sequence[str]
) -> tuple[list[str], Batch | None]:
    """The trials that have any impostor, as keys and as a batch."""
    trials = [task.trials[key] for key in keys]
    if exclusions is None:
        return list(keys), Batch(trials, task.library, np.empty((len(trials), 0), bool))
    allowed = exclusions.allowed(trials, task.library)
    able = np.count_nonzero(allowed, axis=1) > 0
    for key, possible in zip(keys, able, strict=True):
        if key in task.names and not possible:
            raise WhosehandError(
                f"Nothing is left in the pool for {task.names[key]} without its own texts, their "
                "copies and its author's. Ingest texts by others, and name them with `impostors`."
            )
    scorable = [key for key, possible in zip(keys, able, strict=True) if possible]
    batch = [task.trials[key] for key in scorable]
    return scorable, Batch(batch, task.library, allowed[able]) if batch else None
