"""Prints the tables of docs/fusion.md: python benchmarks/fusion_tables.py CORPORA_FOLDER"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from fusion_corpora import CROSS_GENRE, PAN, UNSEEN, ingested, scored

from whosehand.calibration.maps import Scores
from whosehand.features.arrays import Flags, Floats
from whosehand.metrics.clusters import folds
from whosehand.metrics.measures import final
from whosehand.reports.tables import Row, show
from whosehand.style.views import VIEW_NAMES
from whosehand.verifiers.fusion import Weights, unpack
from whosehand.workspace.facade import Workspace
from whosehand.workspace.ties import ties_among

DEALS = 5

# From readings, confidence, truth and the rows to fit on, to every row's score.
Variant = Callable[[Floats, Floats, Flags, Flags], Floats]


def fusion(readings: Floats, confidence: Floats, truth: Flags, rows: Flags) -> Floats:
    return Weights.fit(readings[rows], confidence[rows], truth[rows]).answer(readings, confidence)


def without(part: object, readings: Floats, *rest: Floats) -> Floats:
    readings = readings.copy()
    readings[part] = 0
    return fusion(readings, *rest)


def unfitted(readings: Floats, confidence: Floats, truth: Flags, rows: Flags) -> Floats:
    weights = Weights.fit(readings[rows], confidence[rows], truth[rows], shrinkage=1e4)
    return weights.answer(readings, confidence)


def unbanded(readings: Floats, confidence: Floats, truth: Flags, rows: Flags) -> Floats:
    weights = Weights.fit(readings[rows], confidence[rows], truth[rows])
    return msgspec.structs.replace(weights, band=0).answer(readings, confidence)


def unscaled(readings: Floats, confidence: Floats, truth: Flags, rows: Flags) -> Floats:
    return fusion(readings, np.ones_like(confidence), truth, rows)


VARIANTS: dict[str, Variant] = {
    "nothing": fusion,
    "direct reading": partial(without, np.s_[:, :, 0]),
    "neighbours reading": partial(without, np.s_[:, :, 1]),
    **{name: partial(without, np.s_[:, view]) for view, name in enumerate(VIEW_NAMES)},
    "fitted weights": unfitted,
    "confidence": unscaled,
    "unanswered band": unbanded,
}


def five_fold_final(variant: Variant, ties: list[list[str]], truth: Flags, scores: Scores) -> float:
    finals = []
    for seed in range(DEALS):
        dealt = folds(ties, 5, seed).assignment
        answers = np.empty(len(dealt))
        for held_out in (dealt == fold for fold in np.unique(dealt)):
            answers[held_out] = variant(*unpack(scores), truth, ~held_out)[held_out]
        finals.append(final(truth, answers))
    return float(np.mean(finals))


def ablation(workspace: Workspace) -> Iterator[Row]:
    def groups_of(corpus: str) -> list[tuple[list[list[str]], Flags, Scores]]:
        return [
            (ties_among(workspace.context, group.problems), group.truth, scores)
            for group, scores in scored(workspace, corpus)
            if group.name != CROSS_GENRE
        ]

    columns = {corpus: groups_of(corpus) for corpus in PAN}
    short = {"questioned_words": 400, "known_words": 400, "known_texts": 1}
    for source in UNSEEN:
        workspace.make_problems(f"{source}-seen", f"{source}-short", **short)
        columns[source] = groups_of(f"{source}-short")
    for name, variant in VARIANTS.items():
        yield {"without": name} | {
            column: float(np.mean([five_fold_final(variant, *each) for each in groups]))
            for column, groups in columns.items()
        }


def unseen_authors(workspace: Workspace) -> Iterator[Row]:
    for source in UNSEEN:
        workspace.make_problems(f"{source}-seen", f"{source}-others")
    for source in UNSEEN:
        made = workspace.make_problems(f"{source}-unseen", f"{source}-test")[0]
        genre = (UNSEEN.keys() - {source}).pop()
        pools = {"own texts": None, "other authors": f"{source}-others"}
        for pool, impostors in (pools | {"another genre": f"{genre}-others"}).items():
            run = workspace.run(made.corpus, "fusion", impostors=impostors).run
            measures = workspace.evaluate(run)[0].measures
            sizes = {"corpus": source, "authors": made.authors, "problems": made.problems}
            yield sizes | {"pool": pool, "auc": measures.auc, "cllr": measures.cllr}


if __name__ == "__main__":
    with ingested(Path(sys.argv[1])) as opened:
        for table in unseen_authors, ablation:
            show(list(table(opened)), "markdown")
            print()
