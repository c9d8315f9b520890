"""The run times of Halvani and Steinebach 2014: Table 8 and Figure 4."""

import time
from collections.abc import Mapping, Sequence
from math import ceil
from statistics import median

import numpy as np

from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.research.papers import vebav_published as paper
from whosehand.research.papers.tables import PaperTable, published_for
from whosehand.verifiers.registry import make_verifier


def cold_milliseconds(features: str, trials: Sequence[Trial], texts: Mapping[str, str]) -> float:
    verifier = make_verifier("vebav", {"features": features})
    started = time.perf_counter()
    library = CountCache(texts)  # with no cache behind it, it has to count everything
    batch = Batch(trials, library, np.empty((len(trials), 0), bool))
    verifier.fit(Pool(), library, 0).score(batch)
    return 1000 * (time.perf_counter() - started)


def tables(milliseconds: Mapping[str, Mapping[str, float]]) -> list[PaperTable]:
    """From our times by feature set and group."""
    table: list[dict[str, object]] = []
    for features, ours in milliseconds.items():
        theirs = {group: published_for(group, paper.TABLE_8[features]) for group in ours}
        table += [
            {
                "features": features,
                "by": "us",
                **{group: round(spent) for group, spent in ours.items()},
                "median": round(median(ours.values())),
            },
            {
                "features": features,
                "by": "paper",
                **theirs,
                "median": ceil(median(paper.TABLE_8[features])),
            },
        ]
    totals = [
        {"features": name, "ours": round(sum(ours.values())), "paper": sum(paper.TABLE_8[name])}
        for name, ours in milliseconds.items()
    ]
    how = (
        "Ours: chunking, counting and scoring texts in memory, with no stored count or score. "
        "The paper's are from a laptop of its day, so the two are not a like-for-like race."
    )
    return [
        PaperTable("Table 8", "Run time in milliseconds, from a cold cache", table, [how]),
        PaperTable("Figure 4", "Run time in milliseconds: the sums of Table 8", totals),
    ]
