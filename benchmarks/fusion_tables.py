"""Prints the tables of docs/fusion.md: python benchmarks/fusion_tables.py CORPORA_FOLDER"""

import logging
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from fusion_corpora import PAN, pan_groups
from fusion_refit import CROSS_GENRE, fit, scored

from whosehand.metrics.clusters import folds
from whosehand.metrics.measures import cllr, final
from whosehand.reports.tables import show
from whosehand.style.views import FUSION_VIEWS
from whosehand.verifiers.fusion_weights import ViewScores, Weights
from whosehand.verifiers.scoring import calibrated

SIZES = 2, 4, 10
SAMPLED_PROBLEMS = 1000  # at each size
DEALS = 5


def without_source(results, source):
    return fit([each for each in results if each.source != source])


def pan_left_out(results, groups):
    """Untrained, with each group left out of the fit."""
    for group in groups:
        built_in = without_source(results, group.source)
        row = {"group": group.source}
        for size in SIZES:
            samples, truths = zip(*group.samples(size, SAMPLED_PROBLEMS // size), strict=True)
            answers = np.concatenate([calibrated(built_in, scores) for scores in samples])
            row[f"Cllr of {size}"] = float(cllr(np.concatenate(truths), answers))
        scores, truth = group.scored()
        answers = calibrated(built_in, scores)
        yield row | {"Cllr": float(cllr(truth, answers)), "final": float(final(truth, answers))}


def genres_left_out(results):
    """Untrained, with each genre left out of the fit."""
    cut = [each for each in results if not each.source.startswith(PAN)]
    fits = {source: without_source(results, source) for source in {each.source for each in cut}}
    by_design = defaultdict(dict)
    for source, design, scores, truth in cut:
        by_design[design][source] = float(cllr(truth, calibrated(fits[source], scores)))
    for design, costs in by_design.items():
        worst = max(costs, key=costs.get)
        yield {
            "design": design,
            "genres": len(costs),
            "mean Cllr": float(np.mean(list(costs.values()))),
            "above 1": sum(cost > 1 for cost in costs.values()),
            "worst": f"{costs[worst]:.2f}, {worst}",
        }


def trained(views, truth, rows, part=np.s_[:0], band=None, **options):
    """Every row's score after fitting on `rows`, without `part` of the scores."""
    scores = views.values.copy()
    scores[part] = 0
    views = views._replace(values=scores)
    weights = Weights.fit(ViewScores(*(each[rows] for each in views)), truth[rows], **options)
    return (weights if band is None else msgspec.structs.replace(weights, band=band)).answer(views)


VARIANTS = {
    "nothing": trained,
    "direct reading and margin": partial(trained, part=np.s_[:, :, ::2]),
    "neighbours reading": partial(trained, part=np.s_[:, :, 1]),
    "margin": partial(trained, part=np.s_[:, :, 2]),
    **{name: partial(trained, part=np.s_[:, view]) for view, name in enumerate(FUSION_VIEWS)},
    "fitted weights": partial(trained, shrinkage=1e4),
    "unanswered band": partial(trained, band=0),
}


def five_fold_final(variant, ties, scores, truth):
    finals = []
    for seed in range(DEALS):
        dealt = folds(ties, 5, seed).assignment
        answers = np.empty(len(dealt))
        for held_out in (dealt == fold for fold in np.unique(dealt)):
            answers[held_out] = variant(ViewScores.of(scores), truth, ~held_out)[held_out]
        finals.append(final(truth, answers))
    return np.mean(finals)


def ablation(groups):
    columns = defaultdict(list)
    for group in groups:
        if not group.source.startswith(CROSS_GENRE):
            ties = [trial.texts for trial in group.trials(group.problems)]
            columns[group.source.split()[0]].append((ties, *group.scored()))
    for name, variant in VARIANTS.items():
        yield {"without": name} | {
            corpus: float(np.mean([five_fold_final(variant, *each) for each in members]))
            for corpus, members in columns.items()
        }


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    corpora = Path(sys.argv[1])
    every, pan = list(scored(corpora)), pan_groups(corpora)
    for table in genres_left_out(every), ablation(pan), pan_left_out(every, pan):
        show(list(table), "markdown")
        print()
