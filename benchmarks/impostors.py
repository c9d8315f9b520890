"""General Impostors beside bitig's, and whole jobs in units of bitig's time for one group."""

import tempfile
from pathlib import Path

import numpy as np
from timing import IMPORTS, Row, command, command_with_memory, peer, python, row, seconds

import whosehand
from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial, distinct_texts
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import WeightedCharacters
from whosehand.readers.pan.problems import read_problems
from whosehand.verifiers.gi import GeneralImpostors, ImpostorScorer
from whosehand.verifiers.kernels.resampling import Resampler
from whosehand.verifiers.kernels.space import Row as SparseRow
from whosehand.verifiers.kernels.space import ScaledSpace

BITIG = "bitig's GI on the essays"


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        kernel = _one_sided(corpora / "pan14-train/english-essays", Path(folder), peer_python)
        return [*kernel, *_whole_jobs(corpora / "pan14-train", Path(folder), kernel[0]["theirs"])]


def _one_sided(essays: Path, folder: Path, peer_python: Path) -> list[Row]:
    library = CountCache()
    trials = [
        Trial(library.add(each.questioned.text), tuple(library.add(k.text) for k in each.known))
        for each in read_problems(essays)
    ]
    places = distinct_texts(trials)
    pool = Pool(tuple(places), ((),) * len(places))
    batch = Batch(trials, library, Exclusions(pool, library).allowed(trials, library))
    space = ScaledSpace(FeatureSet(WeightedCharacters(), 4, 4), 10_000, pool, library)
    vectors = space.vectors(pool.texts, library)

    def from_vectors() -> np.ndarray:
        columns = [np.flatnonzero(vector > 0) for vector in vectors]
        space.pool = dict(
            zip(pool.texts, map(SparseRow, columns, map(np.take, vectors, columns)), strict=True)
        )
        scorer = ImpostorScorer(space, Resampler(space, 100, 30, 0.5, seed=0), two_sided=False)
        return scorer.score_vectors(batch, vectors.copy()).raw

    def from_counts() -> np.ndarray:
        cold = Batch(trials, library.branch(library.texts), batch.allowed)
        return GeneralImpostors(sides="one").fit(pool, cold.library, 0).score(cold).raw

    known = np.zeros_like(batch.allowed)
    known[batch.pair_trial, batch.pair_known] = True
    problems = {"questioned": batch.questioned, "known": known, "allowed": batch.allowed}
    np.savez(folder / "essays.npz", vectors=vectors, **problems)
    bitig = peer(peer_python, "bitig_gi.py", folder / "essays.npz")
    if (agreement := np.corrcoef(from_vectors(), bitig["scores"])[0, 1]) < 0.95:
        raise SystemExit(f"The scores correlate with bitig's at only {agreement:.3f}.")
    return [
        row("One-sided GI, from bitig's input", seconds(from_vectors, 5), BITIG, bitig["seconds"]),
        row("One-sided GI, from raw counts", seconds(from_counts, 5), BITIG, bitig["seconds"]),
    ]


def _whole_jobs(pan14: Path, folder: Path, bitig: float) -> list[Row]:
    database, ingest = folder / "five.db", ("ingest", "pan", pan14, "--name", "pan14")
    methods = "vebav", "gi", "asgalf"
    five = [ingest, *(("run", "pan14", "--method", m, "--name", m) for m in methods)]
    times, peaks = zip(
        *(command_with_memory(database, *line) for line in [*five, ("evaluate", *methods)]),
        strict=True,
    )
    command(database, "run", "pan14")
    with whosehand.open(database) as workspace:
        about = workspace.info()
        texts = sum(len(workspace.text(each.digest).encode()) for each in workspace.texts("pan14"))
    unchanged = min(command(database, *five[2]) for _ in range(5))
    essays = "run", "pan14", "--method", "gi", "--group", "english-essays", "--seed"
    new_seed = min(command(database, *essays, seed) for seed in range(1, 6))
    new_seed -= min(command(database, *essays, 1) for _ in range(5))
    default = command(folder / "default.db", *ingest) + command(
        folder / "default.db", "run", "pan14"
    )
    return [
        row("Two-sided GI with a new seed, less a re-run", new_seed, BITIG, bitig),
        row(
            f"Ingest pan14, three methods, evaluate ({max(peaks):.0f} MB)", sum(times), BITIG, bitig
        ),
        row("Ingest pan14 and run fusion", default, BITIG, bitig),
        row("An unchanged re-run on pan14", unchanged, "importing the libraries", python(IMPORTS)),
        row("Database after four methods, MB", about.bytes / 1e6, "its texts", texts / 1e6),
    ]
