"""GI and ASGALF agree with a plain loop over rounds, and keep a trial's own texts out."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import prose
from threadpoolctl import threadpool_limits

from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.verifiers.asgalf import Asgalf
from whosehand.verifiers.contract.samples import SyntheticCorpus
from whosehand.verifiers.gi import GeneralImpostors
from whosehand.verifiers.kernels import minima, resampling
from whosehand.verifiers.kernels.resampling import Resampler
from whosehand.verifiers.kernels.space import Row
from whosehand.verifiers.registry import make_verifier


def minmax(x, y):
    return np.minimum(x, y).sum() / (np.maximum(x, y).sum() or 1)


def rounds_of(resampler, allowed):
    """Each round's features and impostors."""
    for block in resampler.blocks():
        for features, order in zip(block.features, block.order.T, strict=True):
            yield features, [text for text in order if allowed[text]][: resampler.impostors]


def space_of(pool):
    rows = {at: Row(text.nonzero()[0], text[text > 0]) for at, text in enumerate(pool)}
    return SimpleNamespace(pool=rows, width=pool.shape[1])


@given(
    st.integers(0, 10**6),
    st.integers(1, 12),
    st.integers(1, 70),
    st.integers(1, 8),
    st.integers(1, 10),
)
@settings(max_examples=30)
def test_the_kernel_finds_the_nearest_drawn_impostor(seed, pool_size, texts, impostors, rounds):
    random = np.random.default_rng(seed)
    pool, vectors = (
        (random.random((rows, 400)) * (random.random((rows, 400)) < 0.4)).astype(np.float32)
        for rows in (pool_size, texts)
    )
    allowed = random.random((texts, pool_size)) < 0.7
    allowed[:, 0] = True
    pool[0, 0] = 1 + 99 * (seed % 2)  # an outlier rules out narrow numbers
    resampler = Resampler(space_of(pool), rounds, impostors, 0.5, seed)
    (compared,) = resampler.compare(vectors.copy())
    found = compared.nearest_and_mean(np.arange(texts), compared.draw(allowed))
    similarities = [
        [[minmax(x[f], pool[i][f]) for i in drawn] for f, drawn in rounds_of(resampler, may)]
        for x, may in zip(vectors, allowed, strict=True)
    ]
    expected = [[np.max(each, axis=1), np.mean(each, axis=1)] for each in similarities]
    assert compared.block.features.sum(axis=1).tolist() == [200] * rounds
    np.testing.assert_allclose(found.T, expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "verifier",
    [
        GeneralImpostors(rounds=12, impostors=4),
        GeneralImpostors(rounds=12, impostors=4, sides="one"),
        Asgalf(rounds=12, impostors=4),
    ],
    ids=["two-sided", "one-sided", "asgalf"],
)
def test_scores_follow_the_definitions(verifier, seed, monkeypatch):
    monkeypatch.setattr(resampling, "_BLOCK_ROUNDS", 5)
    library = CountCache()
    texts = [library.add(prose(n // 3, (n, seed), 60)) for n in range(15)]
    pool = Pool(tuple(texts), ((),) * 15)
    trials = [Trial(texts[0], (texts[1], texts[2])), Trial(texts[3], (texts[7],))]
    scorer = verifier.fit(pool, library, seed)
    batch = Batch(trials, library, Exclusions(pool, library).allowed(trials, library))
    if verifier.name == "asgalf":
        vectors = scorer.space.vectors(texts, library)
    else:
        counts = library.counts(scorer.space.feature_sets[0], texts)
        shares = scorer.space.vocabulary.matrix(counts).astype(float)
        vectors = shares / shares.std(axis=0)

    expected = []
    for trial, allowed in zip(trials, batch.allowed, strict=True):
        outcomes = []
        for features, drawn in rounds_of(scorer.resampler, allowed):
            q, *known = (vectors[texts.index(text)][features] for text in trial.texts)
            rivals = vectors[drawn][:, features]
            q_best, *k_best = (max(minmax(x, rival) for rival in rivals) for x in (q, *known))
            together = np.array([minmax(q, k) for k in known])
            ratios = together**2 / (q_best * np.array(k_best))
            if verifier.name == "asgalf":
                outcomes.append(ratios.mean())
            else:
                one_sided = verifier.sides == "one"
                outcomes.append(together.max() > q_best if one_sided else (ratios > 1).mean())
        expected.append(np.mean(outcomes))
    assert scorer.score(batch).raw == pytest.approx(expected, abs=1e-4)


def test_threads_and_tiles_change_no_bit(monkeypatch):
    vectors = np.random.default_rng(0).random((150, 900), np.float32) ** 8
    resampler, rows = Resampler(space_of(vectors), 20, 10, 0.5, 0), np.arange(150)

    def similarities():
        (texts,) = resampler.compare(vectors.copy())
        rivals = texts.nearest_and_mean(rows, texts.draw(~np.eye(150, dtype=bool)))
        return [*rivals.swapaxes(0, 1), texts.between(rows, rows[::-1])]

    with threadpool_limits(1):
        alone = similarities()
    monkeypatch.setattr(minima, "_CACHED_BYTES", 20_000)
    with threadpool_limits(3):
        np.testing.assert_array_equal(similarities(), alone)


@pytest.mark.parametrize("method", ["gi", "asgalf", "rbi", "bdi"])
def test_memory_does_not_grow_with_the_rounds(method):
    sample = SyntheticCorpus(impostors=12)

    def peak(rounds):
        tracemalloc.start()
        sample.scores(make_verifier(method, {"rounds": rounds}))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    sample.scores(make_verifier(method))
    assert peak(1200) < 1.3 * peak(300)


def test_own_texts_copies_excerpts_and_the_authors_texts_are_barred():
    library = CountCache()
    questioned, known = prose(1, 0, 600), prose(2, 0, 600)
    candidates = {
        "the questioned text": (questioned, ()),
        "a rewrapped copy": (known.replace(". ", ".\n").upper(), ()),
        "an excerpt": (known[500:1200], ()),
        "a text that holds it": (prose(3, 0, 2000) + questioned, ()),
        "by the known author": (prose(2, 1), ("Known",)),
        "unlabelled, though by the known author": (prose(2, 2), ()),
        "by another": (prose(4, 0), ("Other",)),
    }
    pool = Pool(*zip(*((library.add(text), by) for text, by in candidates.values()), strict=True))
    trial = Trial(library.add(questioned), (library.add(known),), ("Known",))
    allowed = Exclusions(pool, library).allowed([trial], library)[0]
    assert allowed.tolist() == [False] * 5 + [True] * 2
