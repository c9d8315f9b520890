"""COAV: Halvani, Winter and Graner 2017. Texts of one author compress well together."""

from dataclasses import dataclass
from functools import cache
from math import sqrt
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.folding import fold
from whosehand.features.library import Library
from whosehand.verifiers.base import Scorer, Verifier


class Coav(Verifier, frozen=True):
    """How much is saved by compressing the questioned text together with the known ones."""

    name = "coav"
    uses_pool = False
    uses_seed = False
    order: Annotated[int, Meta(ge=2, le=16, description="Bytes of context that PPMd sees")] = 6

    def fit(self, pool: Pool, library: Library, seed: int) -> Scorer:
        return _Scorer(self.order)


@dataclass
class _Scorer(Scorer):
    order: int

    def score(self, batch: Batch) -> Scores:
        texts = {text: fold(batch.library.texts[text]).encode() for text in batch.texts}

        @cache
        def length(*joined: str) -> int:
            return compressed_length(b" ".join(texts[text] for text in joined), self.order)

        def cosine(trial: Trial) -> float:
            known, questioned = length(*trial.known), length(trial.questioned)
            together = length(*trial.known, trial.questioned)
            return (known + questioned - together) / sqrt(known * questioned)

        return Scores.plain(np.array(list(map(cosine, batch.trials))))


def compressed_length(data: bytes, order: int) -> int:
    """In bytes, under PPMd variant I."""
    import pyppmd

    # A model that fills its memory starts afresh, and would forget the known texts.
    memory = min(2**20 + 16 * order * len(data), 2**31 - 1)
    return len(pyppmd.compress(data, max_order=order, mem_size=memory, variant="I"))
