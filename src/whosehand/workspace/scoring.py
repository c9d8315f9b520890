"""Raw scores for trials: from the store where it has them, else in batches, each kept at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from whosehand.errors import WhosehandError
from whosehand.features.copies import SHINGLES
from whosehand.features.library import Harvest, Library
from whosehand.methods.calibration import Scores
from whosehand.methods.trials import Bar, Batch, Pool, Trial, distinct_texts
from whosehand.methods.verifier import Scorer, Verifier
from whosehand.store import documents, scores
from whosehand.store.engines import Access
from whosehand.store.scores import RawScore
from whosehand.store.statements import slices
from whosehand.workspace.base import Base
from whosehand.workspace.executors import results

_BATCH_TEXTS = 1024
_BATCH_CHARACTERS = 8_000_000
_FITS_AT_ONCE = 8  # a fit to a pool holds tens of megabytes


@dataclass
class Workload:
    """Trials, by key, that some verifiers are to score against one pool.

    `names` has those trials that must be answered, with what to call them in a message.
    """

    verifiers: Sequence[Verifier]
    pool: Pool
    trials: Mapping[str, Trial]
    characters: Mapping[str, int]
    names: Mapping[str, str]


class _Task(NamedTuple):
    """All that a worker needs: it reads no file and no database."""

    scorers: Mapping[str, Scorer]
    wanted: Mapping[str, Sequence[str]]  # trial keys, by scorer key
    trials: Mapping[str, Trial]
    names: Mapping[str, str]
    bar: Bar | None
    library: Library


class _Done(NamedTuple):
    scores: dict[str, dict[str, RawScore]]
    texts: list[str]
    harvest: Harvest


@dataclass
class Scoring:
    """One command's scores, and how much work they took."""

    workspace: Base
    seed: int
    found: dict[str, dict[str, RawScore]] = field(default_factory=dict)
    fresh: set[tuple[str, str]] = field(default_factory=set)  # scorer and trial keys
    counted: set[str] = field(default_factory=set)

    def run(self, workloads: Sequence[Workload], jobs: int, scheduler: str | None) -> None:
        missing = [self._missing(workload) for workload in workloads]
        total = sum(len(trials) for wanted in missing for trials in wanted.values())
        if not total:
            return
        self.workspace.progress("Scoring", 0, total)
        tasks = (
            task for pair in zip(workloads, missing, strict=True) for task in self._tasks(*pair)
        )
        finished = 0
        for done in results(_score, tasks, jobs, scheduler):
            with self.workspace.database.writing(Access.CACHE) as transaction:
                documents.require_documents(transaction, done.texts)
                documents.add_harvest(transaction, done.harvest)
                scores.add_scores(transaction, done.scores)
            self.counted |= done.harvest.documents
            for scorer, by_trial in done.scores.items():
                self.found[scorer].update(by_trial)
                finished += len(by_trial)
            self.workspace.progress("Scoring", finished, total)

    def scores(self, verifier: Verifier, pool: Pool, trials: Sequence[str]) -> Scores:
        by_trial = self.found[verifier.scorer_key(pool, self.seed)]
        found = [by_trial[trial] for trial in trials]
        width = max(len(each.details) for each in found) // 8
        absent = np.full(width, np.nan, "<f8").tobytes()
        details = np.frombuffer(b"".join(each.details or absent for each in found), "<f8")
        return Scores(np.array([each.raw for each in found]), details.reshape(len(found), width))

    def _missing(self, workload: Workload) -> dict[str, list[str]]:
        """The trials that each scorer lacks, and that no earlier workload will score."""
        keys = {verifier.scorer_key(workload.pool, self.seed) for verifier in workload.verifiers}
        with self.workspace.database.reading() as transaction:
            stored = scores.cached_scores(transaction, keys, workload.trials)
        missing = {}
        for key in keys:
            self.found.setdefault(key, {}).update(stored[key])
            absent = (trial for trial in workload.trials if trial not in stored[key])
            if lacking := [trial for trial in absent if (key, trial) not in self.fresh]:
                missing[key] = lacking
                self.fresh.update((key, trial) for trial in lacking)
        return missing

    def _tasks(self, workload: Workload, missing: Mapping[str, list[str]]) -> Iterator[_Task]:
        by_key = {each.scorer_key(workload.pool, self.seed): each for each in workload.verifiers}
        verifiers = {key: verifier for key, verifier in by_key.items() if key in missing}
        if not verifiers:
            return
        pooled = any(verifier.uses_pool for verifier in verifiers.values())
        pool = workload.pool if pooled else Pool()
        shared = self.workspace._library(pool.texts)
        bar = Bar(pool, shared) if pooled else None
        for keys in slices(verifiers, _FITS_AT_ONCE if pooled else len(verifiers)):
            scorers = {key: verifiers[key].fit(pool, shared, self.seed) for key in keys}
            self._register({key: verifiers[key] for key in keys}, pool, shared)
            lacking = {key: set(missing[key]) for key in keys}
            for trials in _batches(workload, set[str]().union(*lacking.values())):
                texts = distinct_texts(trials.values())
                at_hand = {digest: shared.texts[digest] for digest in texts.keys() & shared.texts}
                library = shared.branch(at_hand | self.workspace._texts(texts - at_hand.keys()))
                wanted = {key: [each for each in trials if each in lacking[key]] for key in keys}
                for key, scorer in scorers.items():
                    scorer.fetch([trials[each] for each in wanted[key]], library)
                if bar:
                    library.fetch(SHINGLES, texts)
                names = {key: workload.names[key] for key in trials if key in workload.names}
                yield _Task(scorers, wanted, trials, names, bar, library)

    def _register(self, verifiers: Mapping[str, Verifier], pool: Pool, library: Library) -> None:
        harvest = library.harvest()
        self.counted |= harvest.documents
        with self.workspace.database.writing(Access.CACHE) as transaction:
            documents.require_documents(transaction, pool.texts)
            documents.add_harvest(transaction, harvest)
            if pool:
                scores.add_pool(transaction, pool.fingerprint, pool.texts, pool.authors)
            drawn_from = pool.fingerprint if pool else None
            scores.add_scorers(transaction, [(k, v.name, drawn_from) for k, v in verifiers.items()])


def _batches(workload: Workload, keys: set[str]) -> Iterator[dict[str, Trial]]:
    """As many trials at once as memory allows, since a text is then worked on only once."""
    batch: dict[str, Trial] = {}
    texts: set[str] = set()
    characters = 0
    for key, trial in workload.trials.items():
        if key not in keys:
            continue
        new = set(trial.texts) - texts
        if new and (len(texts) >= _BATCH_TEXTS or characters >= _BATCH_CHARACTERS):
            yield batch
            batch, texts, characters, new = {}, set(), 0, set(trial.texts)
        batch[key] = trial
        texts |= new
        characters += sum(workload.characters[digest] for digest in new)
    yield batch


def _score(task: _Task) -> _Done:
    batches: dict[tuple[str, ...], tuple[list[str], Batch | None]] = {}
    found = {}
    for key, scorer in task.scorers.items():
        if not (wanted := tuple(task.wanted[key])):
            continue
        if wanted not in batches:
            batches[wanted] = _batch(task, wanted)
        scorable, batch = batches[wanted]
        found[key] = dict.fromkeys(wanted, RawScore(np.nan, b""))
        if batch:
            raw, details = scorer.score(batch)
            rows = (row.tobytes() for row in details.astype("<f8"))
            found[key].update(zip(scorable, map(RawScore, raw.tolist(), rows), strict=True))
    return _Done(found, list(distinct_texts(task.trials.values())), task.library.harvest())


def _batch(task: _Task, keys: Sequence[str]) -> tuple[list[str], Batch | None]:
    """The trials that have any impostor, as keys and as a batch."""
    trials = [task.trials[key] for key in keys]
    if task.bar is None:
        return list(keys), Batch(trials, task.library, np.empty((len(trials), 0), bool))
    allowed = task.bar.allowed(trials, task.library)
    able = np.count_nonzero(allowed, axis=1) > 0
    for key, possible in zip(keys, able, strict=True):
        if key in task.names and not possible:
            raise WhosehandError(
                f"Nothing is left in the pool for {task.names[key]} without its own texts, their "
                "copies and its author's. Ingest texts by others, and name them with --impostors."
            )
    scorable = [key for key, possible in zip(keys, able, strict=True) if possible]
    batch = [task.trials[key] for key in scorable]
    return scorable, Batch(batch, task.library, allowed[able]) if batch else None
