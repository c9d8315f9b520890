"""A background's sources, and how it did on its own trials."""

import numpy as np

from whosehand.calibration.trials import NEAR
from whosehand.metrics.measures import cllr
from whosehand.studies.background.records import BackgroundSummary, GenreSummary
from whosehand.studies.cases.records import DECISIVE
from whosehand.style.background import Background

_WORDS = np.array([250, 1000])


def summarise(background: Background) -> BackgroundSummary:
    genres = []
    for genre, source in enumerate(background.sources):
        trials = background.trials_like(genre, _WORDS)[0]
        ratios, same = trials.ratios.clip(*trials.bounds()), trials.same
        figures = (
            cllr(same, 1 / (1 + 10**-ratios)),
            (ratios[same] >= DECISIVE).mean(),
            (ratios[trials.kinds == NEAR] >= DECISIVE).mean(),
            (ratios[same] <= -DECISIVE).mean(),
        )
        genres.append(GenreSummary(*source, *(round(float(each), 3) for each in figures)))
    features = sum(len(view.vocabulary) for view in background.space.model.views.values())
    return BackgroundSummary(background.language, background.fingerprint, features, genres)
