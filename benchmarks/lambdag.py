"""LambdaG beside the PyPI package lambdag 0.2.0: the time it takes, and its log-probabilities.

    python benchmarks/lambdag.py CORPORA PEER_PYTHON

Both score the first English essay problems of PAN 2014 at order 10 with 30 reference models, on
the same masked sentences. Reading the pool, done once for any number of problems, is timed for
neither; masking a problem's own texts is timed for whosehand alone.
"""

import json
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.features.folding import wording_digest
from whosehand.readers.pan.problems import read_problems
from whosehand.verifiers.kernels.kneser_ney import FIRST_TOKEN, Query, Sentences
from whosehand.verifiers.lambdag import GrammarScorer, LambdaG, sentences_of

PROBLEMS = 2
CHECKED_REFERENCES = 3
TOLERANCE = 1e-9


def compare(corpora: Path, peer_python: Path) -> list[dict]:
    """Seconds on each side. Raises AssertionError if any log-probability differs."""
    library, method = CountCache(), LambdaG()
    trials = [
        Trial.of([library.add(text.text) for text in (problem.questioned, *problem.known)], None)
        for problem in read_problems(corpora / "pan14-train" / "english-essays")
    ][:PROBLEMS]
    rows = ((wording_digest(text), digest, None) for digest, text in library.texts.items())
    pool = Pool.sample(rows, len(library.texts))
    scorer = method.fit(pool, library, seed=0)
    batch = Batch(trials, library, Exclusions(pool, library).allowed(trials, library))

    started = time.perf_counter()
    scorer.score(batch)
    seconds = time.perf_counter() - started

    problems, ours = zip(*(_problem(scorer, batch, row) for row in range(PROBLEMS)), strict=True)
    job = {**method.settings, "pool": _spelt(scorer.reference), "problems": problems}
    script = Path(__file__).parent / "peers" / "lambdag_side.py"
    peer = subprocess.run(
        [peer_python, script], input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True
    )
    theirs = json.loads(peer.stdout)
    for own, other in zip(ours, theirs["log_probabilities"], strict=True):
        np.testing.assert_allclose(own, other, rtol=0, atol=TOLERANCE)
    label = f"LambdaG, {PROBLEMS} English essay problems"
    return [
        {"job": label, "ours": seconds, "against": "lambdag 0.2.0", "theirs": theirs["seconds"]}
    ]


def _problem(scorer: GrammarScorer, batch: Batch, row: int) -> tuple[dict, np.ndarray]:
    """A problem for the peer, and our log-probabilities: the author's model, then some others."""
    trial, allowed, settings = batch.trials[row], batch.allowed[row], scorer.settings
    alphabet = dict(scorer.alphabet)
    questioned, *parts = (
        sentences_of(batch.library.texts[text], scorer.mask, alphabet) for text in trial.texts
    )
    known = Sentences.join(parts)
    own, others = scorer.draw(trial, known.number, allowed)
    query = Query(questioned, settings.order, FIRST_TOKEN + len(alphabet))
    table = [
        query.log_probabilities(known, own, settings.discount),
        query.log_probabilities(scorer.reference, others[:CHECKED_REFERENCES], settings.discount),
    ]
    problem = {
        "questioned": _spelt(questioned),
        "known": _spelt(known),
        "allowed": np.flatnonzero(np.repeat(allowed, scorer.sentences_per_text)).tolist(),
        "samples": others[:CHECKED_REFERENCES].tolist(),
    }
    return problem, np.vstack(table)


def _spelt(sentences: Sentences) -> list[list[str]]:
    tokens = list(map(str, sentences.symbols.tolist()))
    return [tokens[start + 1 : stop - 1] for start, stop in pairwise(sentences.edges.tolist())]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    for found in compare(Path(sys.argv[1]), Path(sys.argv[2])):
        ratio = found["theirs"] / found["ours"]
        print(
            "{job}: {ours:.3f} s; {against}: {theirs:.1f} s".format(**found), f"({ratio:.0f} times)"
        )
