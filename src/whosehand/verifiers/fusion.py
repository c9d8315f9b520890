"""Fusion, the default: five views of style, each read in three ways against the pool, combined."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.copies import SHINGLES
from whosehand.corpus.trials import Batch, Pool
from whosehand.errors import Advice, UsageError
from whosehand.features.arrays import Flags, Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.tables import CountTable
from whosehand.style.cohort import LARGEST_POOL, Cohort, kind_gap
from whosehand.style.model import StyleModel, compare
from whosehand.style.novelty import Novelty
from whosehand.style.views import FUSION_VIEWS, PHRASES, PUNCTUATION, STEP, cosines, fusion_views
from whosehand.verifiers.base import Scorer, Verifier
from whosehand.verifiers.fusion_weights import Combination, ViewScores, Weights, built_in

# Past these, a score counts less and less: a shared quotation should not settle a case.
_DIRECT_KNEE, _NEIGHBOURS_KNEE = 3.0, 0.5
# The most likeness that the margin expects. Known texts may be chapters of one work, which are more
# alike than the author's other works would be.
_MOST_EXPECTED = 2.0
_REPEATED = 0.75  # known texts with such a cosine are one text twice
_HALF_TRUSTED_TOKENS = 100
_PUNCTUATION = FUSION_VIEWS.index(PUNCTUATION)

Band = Annotated[float, msgspec.Meta(ge=0, lt=0.5)]


class Fusion(Verifier, frozen=True):
    """Five views of style, each weighed against the pool, in one calibrated score."""

    name = "fusion"
    version = 7
    uses_seed = False
    calibration_settings = ("band",)
    band: Annotated[
        Band | None,
        msgspec.Meta(description="Unanswered this near to 0.5; else fitted, or 0.03 untrained"),
    ] = None

    def fit(self, pool: Pool, library: CountCache, seed: int) -> "FusionScorer":
        if len(pool) > LARGEST_POOL:
            raise UsageError(
                Advice(
                    f"fusion takes up to {LARGEST_POOL:,} pool texts.",
                    "Lower `pool_size`.",
                    "Lower “Pool size”.",
                )
            )
        return FusionScorer(pool, library)

    def untrained(self) -> Combination:
        return self._banded(built_in())

    def train(self, scores: Scores, truth: Flags) -> Combination:
        return self._banded(Weights.fit(ViewScores.of(scores), truth))

    def explain(self, scores: Scores, calibration: Calibration) -> Mapping[str, Floats]:
        assert isinstance(calibration, Combination)
        return dict(
            zip(FUSION_VIEWS, calibration.contributions(ViewScores.of(scores)).T, strict=True)
        )

    def _banded(self, weights: Combination) -> Combination:
        return weights if self.band is None else msgspec.structs.replace(weights, band=self.band)


class FusionScorer(Scorer):
    # A text's vectors take 160 kB, and every batch reads all the pool's, however small it is.
    most_texts, first_batch = 512, 1_000_000

    def __init__(self, pool: Pool, library: CountCache) -> None:
        # The exclusion of copies needs the shingles next, and so shares this pass over the pool.
        library.prepare([LOWER_CASE_WORDS, SHINGLES], pool.texts)
        self.model, self._pool = StyleModel.fit(pool.texts, library, fusion_views)
        self.feature_sets = self.model.feature_sets
        self._row_of = {text: row for row, text in enumerate(pool.texts)}
        self._among_pool = compare(self._pool, self._pool)
        self._cohort = Cohort(self._among_pool)
        phrases = self._phrases(pool.texts, library)
        self._novelty = Novelty.fit(self.model.views[PHRASES].vocabulary, phrases)
        self._pool_novelty = self._novelty(phrases)
        self._log_tokens = np.log1p(phrases.lengths)

    def __getstate__(self) -> dict[str, Any]:
        """The pool's vectors are whole numbers of steps, which travel in half the bytes."""
        return vars(self) | {"_pool": [(view / STEP).astype(np.int16) for view in self._pool]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _pool=[view * np.float32(STEP) for view in state["_pool"]])

    def score(self, batch: Batch) -> Scores:
        tokens, impostors = self._tokens(batch.texts, batch.library), batch.allowed.sum(axis=1)
        vectors, to_pool, novelty = self._place(batch)
        read = self._read(batch, vectors, to_pool, np.log1p(tokens))
        scores, agreed, gaps = map(np.array, zip(*read, strict=True))
        known_novelty = batch.mean_over_known(novelty[batch.pair_known])
        return ViewScores(
            scores,
            confidence=_confidence(batch, tokens, impostors),
            impostors=impostors,
            agreement=_agreement(agreed),
            # The stranger side counts. Otherwise a text could lose by growing more like its
            # partner.
            novelty=np.maximum(novelty[batch.questioned], known_novelty),
            kind_gap=gaps,
        ).scores()

    def _place(self, batch: Batch) -> tuple[list[list[Floats]], Floats, Floats]:
        """Each text's vectors and cosines to the pool, by view, and its novelty.

        Those of the pool's own texts are not made again.
        """
        outside = [text for text in batch.texts if text not in self._row_of]
        placed = self.model.place(outside, batch.library)
        row_of = self._row_of | {text: len(self._row_of) + at for at, text in enumerate(outside)}
        rows = [row_of[text] for text in batch.texts]
        cosines_of = [*self._among_pool.swapaxes(0, 1), *compare(placed, self._pool).swapaxes(0, 1)]
        to_pool = np.stack([cosines_of[row] for row in rows], axis=1)
        vectors = [[*old, *new] for old, new in zip(self._pool, placed, strict=True)]
        novelty = np.append(
            self._pool_novelty, self._novelty(self._phrases(outside, batch.library))
        )
        return [[view[row] for row in rows] for view in vectors], to_pool, novelty[rows]

    def _read(
        self, batch: Batch, placed: list[list[Floats]], to_pool: Floats, log_tokens: Floats
    ) -> Iterator[tuple[Floats, Floats, float]]:
        """For each trial: views by scores, the views' agreement on neighbours, the kind gap."""
        weights, known = self._cohort.regress(to_pool), batch.known_by_trial()
        columns = np.array([self._row_of.get(text, -1) for text in batch.texts])
        for questioned, others, allowed in zip(batch.questioned, known, batch.allowed, strict=True):
            own = [questioned, *others]
            near, in_pool = to_pool.take(own, axis=1), columns[own]
            if in_pool.min() >= 0:
                among = near.take(in_pool, axis=2)
            else:
                vectors = (np.array([view[text] for text in own]) for view in placed)
                among = np.array([cosines(each, each) for each in vectors])
            direct = self._cohort.direct(among, near, weights.take(own, axis=1), allowed)
            neighbours, agreed = self._cohort.neighbours(near, allowed)
            lengths = log_tokens[own], self._log_tokens[allowed]
            gap = kind_gap(near.compress(allowed, axis=2), *lengths)
            yield _scores(direct, neighbours, among), agreed, gap

    def _phrases(self, texts: Sequence[str], library: CountCache) -> CountTable:
        view = self.model.views[PHRASES]
        return CountTable.of(view.vocabulary, library.counts(view.features, texts))

    def _tokens(self, texts: Sequence[str], library: CountCache) -> Floats:
        counts = library.counts(self.model.views[PHRASES].features, texts)
        return np.array([text.length for text in counts], float)


def _scores(direct: Floats, neighbours: Floats, among: Floats) -> Floats:
    """Views by scores. The third is the margin of the first over the known texts' own."""
    to_known = _DIRECT_KNEE * np.arcsinh(direct[:, 0, 1:].mean(axis=1) / _DIRECT_KNEE)
    shared = _NEIGHBOURS_KNEE * np.arcsinh(neighbours / _NEIGHBOURS_KNEE)
    margin, distinct = np.zeros_like(to_known), among[0, 1:, 1:] < _REPEATED
    np.fill_diagonal(distinct, False)
    if distinct.any():
        usual = direct[:, 1:, 1:][:, distinct].mean(axis=1).clip(min=0)
        margin = to_known - _MOST_EXPECTED * np.tanh(usual / _MOST_EXPECTED)
    return np.column_stack([to_known, shared, margin])


def _agreement(agreed: Floats) -> Floats:
    """How far punctuation and the other views agree on a trial's neighbours.

    That shows more texts by its authors in the pool, since a subject does not affect punctuation.
    """
    both_ways = agreed[:, _PUNCTUATION] + agreed[:, :, _PUNCTUATION]
    return np.asarray(np.delete(both_ways, _PUNCTUATION, axis=1).mean(axis=1) / 2)


def _confidence(batch: Batch, tokens: Floats, impostors: Floats) -> Floats:
    """From 0 to 1, and low with little text on either side or with few impostors."""
    questioned = tokens[batch.questioned]
    known = np.add.reduceat(tokens[batch.pair_known], batch.first_pairs)
    length = questioned * known / np.maximum(questioned + known, 1)
    enough = np.maximum(impostors - 2, 0) / (impostors + 2)
    confidence: Floats = enough * length / (length + _HALF_TRUSTED_TOKENS)
    return confidence
