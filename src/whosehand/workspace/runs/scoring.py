"""Raw scores for trials: from the store where it has them, else in batches, each kept at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from whosehand.calibration.maps import Scores
from whosehand.corpus.copies import SHINGLES
from whosehand.corpus.trials import Pool, Trial, distinct_texts
from whosehand.errors import WhosehandError
from whosehand.features.digests import fingerprint
from whosehand.store import documents, scores
from whosehand.store.engines import Access
from whosehand.store.scores import RawScore
from whosehand.store.statements import slices
from whosehand.verifiers.base import Scorer, SupervisedVerifier, Verifier
from whosehand.verifiers.code import code_fingerprint
from whosehand.verifiers.scoring import exclusions_of
from whosehand.workspace.context import Context
from whosehand.workspace.runs.batches import BatchTask, Done, Fit, score_task
from whosehand.workspace.runs.executors import results
from whosehand.workspace.runs.pool_cache import SECONDS_BETWEEN_SAVES, PoolCache
from whosehand.workspace.runs.training import TrainingSet

_BATCH_TEXTS = 1024
_BATCH_TRIALS = 4096
_BATCH_CHARACTERS = 8_000_000
_FITS_AT_ONCE = 8  # a fit to a pool holds tens of megabytes


@dataclass
class Workload:
    """Trials, by key, that some verifiers are to score against one pool.

    `names` has those trials that must be answered, with what to call them in a message.
    Supervised verifiers have a `training` set.
    """

    verifiers: Sequence[Verifier]
    pool: Pool
    trials: Mapping[str, Trial]
    characters: Mapping[str, int]
    names: Mapping[str, str]
    training: TrainingSet | None = None


class Scoring:
    """One command's scores, and how much work they took."""

    def __init__(self, context: Context, seed: int) -> None:
        self.context, self.seed = context, seed
        self.code = cache(code_fingerprint)  # a plug-in may be edited between commands
        self.fresh: set[tuple[str, str]] = set()  # scorer and trial keys
        self.fresh_for: defaultdict[Verifier, set[str]] = defaultdict(set)  # trial keys
        self.counted: set[str] = set()
        self._found: dict[str, dict[str, RawScore]] = {}
        self._scorers: dict[str, tuple[str, Pool]] = {}  # method and pool, by key
        self._refusals: dict[str, WhosehandError] = {}
        self._speed = 0.0

    def key(self, verifier: Verifier, pool: Pool, training: TrainingSet | None = None) -> str:
        learnt = [training.key] if training else []
        return fingerprint(verifier.scorer_key(pool, self.seed), self.code(type(verifier)), *learnt)

    def run(self, workloads: Sequence[Workload], jobs: int, scheduler: str | None) -> None:
        missing = [self._missing(workload) for workload in workloads]
        total = sum(len(trials) for wanted in missing for trials in wanted.values())
        if not total:
            return
        self.context.progress("Scoring", 0, total)
        tasks = (
            task for pair in zip(workloads, missing, strict=True) for task in self._tasks(*pair)
        )
        finished = 0
        for done in results(score_task, tasks, jobs, scheduler):
            self._save(done)
            self.counted |= done.new_counts.documents
            self._speed = max(self._speed, done.speed)
            for scorer, by_trial in done.scores.items():
                self._found[scorer].update(by_trial)
                finished += len(by_trial)
            self.context.progress("Scoring", finished, total)

    def scores(
        self,
        verifier: Verifier,
        pool: Pool,
        trials: Sequence[str],
        training: TrainingSet | None = None,
    ) -> Scores:
        if (key := self.key(verifier, pool, training)) in self._refusals:
            raise self._refusals[key]
        found = [self._found[key][trial] for trial in trials]
        width = max((len(each.details) for each in found), default=0) // 8
        absent = np.full(width, np.nan, "<f8").tobytes()
        details = np.frombuffer(b"".join(each.details or absent for each in found), "<f8")
        return Scores(np.array([each.raw for each in found]), details.reshape(len(found), width))

    def _missing(self, workload: Workload) -> dict[str, list[str]]:
        """The trials that each scorer lacks, and that no earlier workload will score."""
        key_of = {v: self.key(v, workload.pool, workload.training) for v in workload.verifiers}
        keys = set(key_of.values())
        with self.context.database.reading() as transaction:
            stored = scores.cached_scores(transaction, keys, workload.trials)
        missing = {}
        for key in keys:
            self._found.setdefault(key, {}).update(stored[key])
            absent = (trial for trial in workload.trials if trial not in stored[key])
            if lacking := [trial for trial in absent if (key, trial) not in self.fresh]:
                missing[key] = lacking
                self.fresh.update((key, trial) for trial in lacking)
        for verifier, key in key_of.items():
            self.fresh_for[verifier].update(missing.get(key, ()))
        return missing

    def _tasks(
        self, workload: Workload, missing: Mapping[str, list[str]]
    ) -> Iterator[tuple[Fit, BatchTask]]:
        by_key = {self.key(v, workload.pool, workload.training): v for v in workload.verifiers}
        verifiers = {key: verifier for key, verifier in by_key.items() if key in missing}
        if not verifiers:
            return
        pooled = any(verifier.uses_pool for verifier in verifiers.values())
        pool = workload.pool if pooled else Pool()
        shared = PoolCache(self.context, pool.texts, self.counted)
        for keys in slices(verifiers, _FITS_AT_ONCE if pooled else len(verifiers)):
            try:
                scorers = {key: self._fit(verifiers[key], workload, pool, shared) for key in keys}
            except WhosehandError as refusal:
                if workload.names:
                    raise
                self._refusals |= dict.fromkeys(keys, refusal)
                continue
            # After the fits, which may count its shingles while they have the texts tokenised.
            fit = Fit(scorers, exclusions_of(pool, shared))
            shared.save()
            self._scorers |= {key: (verifiers[key].name, pool) for key in keys}
            lacking = {key: set(missing[key]) for key in keys}
            for trials in self._batches(workload, set[str]().union(*lacking.values()), fit):
                texts = distinct_texts(trials.values())
                at_hand = {digest: shared.texts[digest] for digest in texts.keys() & shared.texts}
                library = shared.branch(at_hand | self.context.texts(texts - at_hand.keys()))
                wanted = {key: [each for each in trials if each in lacking[key]] for key in keys}
                for key, scorer in fit.scorers.items():
                    scorer.fetch([trials[each] for each in wanted[key]], library)
                if fit.exclusions:
                    library.fetch(SHINGLES, texts)
                names = {key: workload.names[key] for key in trials if key in workload.names}
                yield fit, BatchTask(wanted, trials, names, library)

    def _fit(self, verifier: Verifier, workload: Workload, pool: Pool, shared: PoolCache) -> Scorer:
        if self.code(type(verifier)):
            # The author of a questioned text is its problem's answer, which no plug-in may have.
            asked = {workload.trials[key].questioned for key in workload.names}
            pool = pool.without_authors_of(asked)
        if workload.training and isinstance(verifier, SupervisedVerifier):
            training = workload.training.read(self.context, verifier.uses_pool)
            scorer = verifier.learn(training, pool, shared, self.seed)
            self.counted |= self.context.keep(training.batch.library)
            return scorer
        return verifier.fit(pool, shared, self.seed)

    def _batches(self, workload: Workload, keys: set[str], fit: Fit) -> Iterator[dict[str, Trial]]:
        """As many trials at once as memory allows, and as take a few seconds."""
        most_texts = min(_BATCH_TEXTS, *(each.most_texts for each in fit.scorers.values()))
        first_batch = min(each.first_batch for each in fit.scorers.values())
        batch: dict[str, Trial] = {}
        texts: set[str] = set()
        size = work = 0  # the characters of the distinct texts, and of all the trials
        for key, trial in workload.trials.items():
            if key not in keys:
                continue
            new = set(trial.texts) - texts
            if (
                (new and (len(texts) >= most_texts or size >= _BATCH_CHARACTERS))
                or work >= max(first_batch, self._speed * SECONDS_BETWEEN_SAVES)
                or len(batch) >= _BATCH_TRIALS
            ):
                yield batch
                batch, texts, size, work, new = {}, set(), 0, 0, set(trial.texts)
            batch[key] = trial
            texts |= new
            size += sum(workload.characters[digest] for digest in new)
            work += sum(workload.characters[digest] for digest in trial.texts)
        yield batch

    def _save(self, done: Done) -> None:
        # Scorers and pools go in with every batch, since another user may prune them meanwhile.
        scorers = {key: self._scorers[key] for key in done.scores}
        pools = {pool for _, pool in scorers.values() if pool}
        with self.context.database.writing(Access.CACHE) as transaction:
            texts = {*done.texts, *(digest for pool in pools for digest in pool.texts)}
            documents.require_documents(transaction, texts)
            documents.add_new_counts(transaction, done.new_counts)
            for pool in pools:
                scores.add_pool(transaction, pool.fingerprint, pool.texts, pool.authors)
            for key, (method, pool) in sorted(scorers.items()):
                drawn_from = pool.fingerprint if pool else None
                scores.add_scores(transaction, key, method, drawn_from, done.scores[key])
