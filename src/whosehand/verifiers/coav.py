"""COAV: Halvani, Winter and Graner 2017. Texts of one author compress well together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import sqrt
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.features.folding import fold
from whosehand.verifiers.base import Scorer, Verifier

_HELD_BYTES = 4  # what the range coder has yet to write


class Coav(Verifier, frozen=True):
    """How much is saved by compressing the questioned text together with the known ones."""

    name = "coav"
    uses_pool = False
    uses_seed = False
    chance_pairs = 60
    most_characters = 10_000_000
    order: Annotated[int, Meta(ge=2, le=16, description="Bytes of context that PPMd sees")] = 6

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        return _Scorer(self.order)


@dataclass
class _Scorer(Scorer):
    order: int

    def score(self, batch: Batch) -> Scores:
        texts = {text: fold(batch.library.texts[text]).encode() for text in batch.texts}

        @cache
        def alone(text: str) -> int:
            return compressed_lengths([texts[text]], self.order)[0]

        def cosine(trial: Trial) -> float:
            parts = [b" ".join(texts[text] for text in trial.known), b" " + texts[trial.questioned]]
            known, together = compressed_lengths(parts, self.order)
            questioned = alone(trial.questioned)
            return (known + questioned - together) / sqrt(known * questioned)

        return Scores.plain(np.array(list(map(cosine, batch.trials))))


def compressed_lengths(parts: Sequence[bytes], order: int) -> list[int]:
    """In bytes, under PPMd variant I: of the first part, of the first two, and so on."""
    from pyppmd import Ppmd8Encoder

    # A model that fills its memory starts afresh, and would forget the known texts.
    encoder = Ppmd8Encoder(order, min(2**20 + 16 * order * sum(map(len, parts)), 2**31 - 1))
    return [
        _HELD_BYTES + total for total in accumulate(len(encoder.encode(each)) for each in parts)
    ]
