"""Looking at what is stored: corpora, runs, texts and their features."""

from itertools import groupby
from pathlib import Path
from typing import cast, get_args

import numpy as np

from whosehand.errors import UsageError, nearest
from whosehand.features.counts import LONGEST_NGRAM
from whosehand.features.named import FeatureName, named_features
from whosehand.features.text import Text
from whosehand.readers.records import Document
from whosehand.results import (
    CaseSummary,
    CorpusProblem,
    CorpusSummary,
    Feature,
    GroupSummary,
    Run,
    RunRecord,
    StoredText,
)
from whosehand.store import cases, corpora, problems, runs
from whosehand.store.database import Transaction
from whosehand.tabular import Table
from whosehand.workspace.context import Context
from whosehand.workspace.display import analysed


def list_corpora(context: Context) -> Table[CorpusSummary]:
    """Every corpus and impostor set."""
    summaries = Table[CorpusSummary]()
    for (name, kind), members in groupby(
        list_groups(context), lambda each: (each.corpus, each.kind)
    ):
        sizes = [(1, group.problems, group.texts, group.words) for group in members]
        summaries.append(CorpusSummary(name, kind, *map(sum, zip(*sizes, strict=True))))
    return summaries


def list_groups(context: Context, corpus: str | None = None) -> Table[GroupSummary]:
    """Every group of every corpus and impostor set, or those of one."""
    with context.database.reading() as transaction:
        if corpus is not None:
            corpora.find_corpus(transaction, corpus)
        summaries = corpora.summarise_groups(transaction)
    return Table(summary for summary in summaries if corpus in (None, summary.corpus))


def list_runs(context: Context) -> Table[Run]:
    """Every finished run, oldest first."""
    with context.database.reading() as transaction:
        return Table(map(Run.of, runs.all_runs(transaction)))


def list_cases(context: Context) -> Table[CaseSummary]:
    """Every stored case, oldest first."""
    with context.database.reading() as transaction:
        return Table(
            CaseSummary(name, kind, time, title, **(summary or _summary(transaction, name)))
            for name, kind, time, summary, title in cases.all_cases(transaction)
        )


def run_record(context: Context, name: str) -> RunRecord:
    """How a run was made: its settings, versions, pools and calibration."""
    with context.database.reading() as transaction:
        run = runs.find_run(transaction, name)
        calibrations, sizes = zip(*runs.calibrations_of(transaction, run), strict=True)
    return RunRecord(Run.of(run), calibrations, sizes)


def list_texts(context: Context, corpus: str) -> Table[StoredText]:
    """The texts of a corpus or an impostor set, and where they came from."""
    with context.database.reading() as transaction:
        return Table(corpora.texts_in(transaction, corpora.find_corpus(transaction, corpus)))


def list_problems(context: Context, corpus: str) -> Table[CorpusProblem]:
    """A corpus's problems, with their truth."""
    with context.database.reading() as transaction:
        stored = problems.problems_in(transaction, corpora.find_corpus(transaction, corpus))
    return Table(map(CorpusProblem.of, stored))


def list_features(
    context: Context,
    text: str | Path | Document,
    features: str = "F6",
    *,
    top: int = 20,
    n: int = 3,
    k: int = 3,
) -> Table[Feature]:
    """The most frequent features of a file or stored document, in one of VEBAV's sets."""
    if (name := features.upper()) not in get_args(FeatureName):
        raise UsageError(f"No feature set '{features}'. {nearest(name, get_args(FeatureName))}")
    if top < 1 or k < 1 or not 1 <= n <= LONGEST_NGRAM:
        raise UsageError(f"`top` and `k` must be at least 1, and `n` from 1 to {LONGEST_NGRAM}.")
    read, found = Text("\n\n".join(each.text for each in analysed(context, text))), []
    for part, declared in named_features(cast(FeatureName, name), n, k).items():
        counts = declared.count(read)
        best = np.argsort(-counts.values.astype(int), kind="stable")[:top]
        spelt = declared.occurrences(read).spell_all(counts.keys[best])
        figures = counts.values[best].tolist(), counts.shares()[best].tolist()
        found += [Feature(s, part, *rest) for s, *rest in zip(spelt, *figures, strict=True)]
    return Table(sorted(found, key=lambda feature: (-feature.count, feature.feature))[:top])


def _summary(transaction: Transaction, name: str) -> dict[str, str]:
    """Of a case that an earlier release stored without one."""
    from whosehand.workspace.cases.filing import as_found, summary_of

    return summary_of(as_found(name, cases.find_case(transaction, name), ""))
