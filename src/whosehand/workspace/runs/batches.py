"""Scoring one batch. This is all that a worker does: it reads no file and no database."""

import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from whosehand.corpus.trials import Batch, Exclusions, Trial, distinct_texts
from whosehand.errors import Advice, WhosehandError
from whosehand.features.count_cache import CountCache, NewCounts
from whosehand.store.scores import RawScore
from whosehand.verifiers.base import Scorer
from whosehand.verifiers.scoring import checked_scores


class Fit(NamedTuple):
    """Scorers of one pool, by key. Those that use no pool have no exclusions."""

    scorers: Mapping[str, Scorer]
    exclusions: Exclusions | None


class BatchTask(NamedTuple):
    """`wanted` has each scorer's trials, by key; `names` has the trials that must be answered."""

    wanted: Mapping[str, Sequence[str]]
    trials: Mapping[str, Trial]
    names: Mapping[str, str]
    library: CountCache


class Done(NamedTuple):
    """`scores` are by scorer, then by trial. `speed` is the trials' characters per second."""

    scores: dict[str, dict[str, RawScore]]
    texts: list[str]
    new_counts: NewCounts
    speed: float


def score_task(fit: Fit, task: BatchTask) -> Done:
    started, trials = time.perf_counter(), task.trials.values()

    @cache
    def batch_of(*keys: str) -> Batch:
        batch = Batch.of([task.trials[key] for key in keys], task.library, fit.exclusions)
        for key, allowed in zip(keys, batch.allowed, strict=True):
            if fit.exclusions and key in task.names and not allowed.any():
                raise WhosehandError(
                    Advice(
                        f"Nothing is left in the pool for {task.names[key]} without its own "
                        "texts, their copies and its author's.",
                        "Ingest texts by others, and name them with `impostors`.",
                        "Store texts by others, and choose them under “Impostors”.",
                    )
                )
        return batch

    found = {}
    for key, scorer in fit.scorers.items():
        if wanted := task.wanted[key]:
            raw, details = checked_scores(scorer, batch_of(*wanted))
            rows = (row.tobytes() for row in details.astype("<f8"))
            found[key] = dict(zip(wanted, map(RawScore, raw.tolist(), rows), strict=True))
    characters = sum(len(task.library.texts[text]) for trial in trials for text in trial.texts)
    speed = characters / (time.perf_counter() - started)
    return Done(found, list(distinct_texts(trials)), task.library.take_new(), speed)
