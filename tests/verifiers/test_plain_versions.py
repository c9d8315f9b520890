"""RBI, BDI, Delta, tracing, COAV and LambdaG against plain, slow versions of their definitions."""

import re
from collections import Counter, defaultdict
from math import log10, sqrt
from statistics import mean

import numpy as np
import pyppmd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import prose

from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Characters
from whosehand.features.text import Text
from whosehand.verifiers.kernels.kneser_ney import FIRST_TOKEN, Query, Sentences
from whosehand.verifiers.registry import make_verifier

EVERY_FEATURE = 10**6
few = settings(max_examples=12)


class Case:
    """One trial, and a pool of which some texts are barred."""

    def __init__(self, seed, known, allowed):
        self.questioned = prose(seed % 3, f"q{seed}", 40)
        self.known = [prose(0, f"k{seed} {text}", 30 + 10 * text) for text in range(known)]
        self.pool = [prose(text, f"p{seed}", 40) for text in range(len(allowed))]
        self.allowed, self.seed = allowed, seed

    def score(self, method, **chosen):
        library = CountCache()
        pool = Pool(tuple(map(library.add, self.pool)), ((),) * len(self.pool))
        self.trial = Trial(library.add(self.questioned), tuple(map(library.add, self.known)))
        self.scorer = make_verifier(method, chosen).fit(pool, library, self.seed)
        return self.scorer.score(Batch([self.trial], library, np.array([self.allowed])))

    def vectors(self, split, order=lambda feature: feature):
        """Each text's relative frequencies over their standard deviations in the pool."""
        features = sorted({feature for text in self.pool for feature in split(text)}, key=order)

        def shares(text):
            counts = Counter(split(text))
            return np.array([counts[feature] / counts.total() for feature in features])

        spread = np.std([shares(text) for text in self.pool], axis=0)
        texts = [self.questioned, *self.known, *self.pool]
        return {text: shares(text) / np.where(spread > 1e-12, spread, np.inf) for text in texts}

    def rounds(self, n):
        """Vectors of character n-grams, and each round's features and order of the pool."""
        features, (block,) = FeatureSet(Characters(), n, n), self.scorer.resampler.blocks()
        vectors = self.vectors(lambda t: ngrams(t, n), lambda g: features.count(Text(g)).keys[0])
        return vectors, list(zip(block.features, block.order.T, strict=True))


cases = st.builds(
    Case,
    st.integers(0, 999),
    st.integers(1, 4),
    st.lists(st.booleans(), min_size=3, max_size=9).filter(any),
)


def ngrams(sequence, n):
    return [sequence[start : start + n] for start in range(len(sequence) - n + 1)]


def tokens(text):
    return tuple(re.findall(r"\w+|\S", text))


def minmax(x, y, drawn=slice(None)):
    return np.minimum(x, y)[drawn].sum() / np.maximum(x, y)[drawn].sum()


@few
@given(cases, st.integers(1, 9), st.integers(1, 5))
def test_rbi(case, nearest, impostors):
    chosen = {"n": 3, "size": EVERY_FEATURE, "rounds": 8, "impostors": impostors}
    found = case.score("rbi", nearest=nearest, **chosen)
    vectors, rounds = case.rounds(3)
    reciprocals, questioned = [], vectors[case.questioned]
    for known in map(vectors.get, case.known):
        allowed = [text for text, may in enumerate(case.allowed) if may]
        allowed.sort(key=lambda text: -minmax(known, vectors[case.pool[text]]))
        for drawn, order in rounds:
            rivals = [case.pool[text] for text in order if text in allowed[:nearest]][:impostors]
            own = minmax(questioned, known, drawn)
            ahead = sum(minmax(questioned, vectors[rival], drawn) >= own for rival in rivals)
            reciprocals.append(1 / (1 + ahead))
    assert found.raw[0] == pytest.approx(mean(reciprocals))


@few
@given(cases, st.integers(1, 5))
def test_bdi(case, impostors):
    found = case.score("bdi", n=3, size=EVERY_FEATURE, rounds=8, impostors=impostors)
    vectors, rounds = case.rounds(3)
    gaps, questioned = [], vectors[case.questioned]
    for drawn, order in rounds:
        rivals = [case.pool[text] for text in order if case.allowed[text]][:impostors]
        to_known, to_rivals = (
            sorted(1 - minmax(questioned, vectors[text], drawn) for text in side)
            for side in (case.known, rivals)
        )
        ranked = list(zip([1, 1 / 2, 1 / 3], to_rivals, to_known, strict=False))
        gaps.append(sum(w * (far - near) for w, far, near in ranked) / sum(w for w, *_ in ranked))
    assert make_verifier("bdi").explain(found, None)["gaps"][0] == pytest.approx(gaps, abs=1e-4)
    assert found.raw[0] == np.mean(np.array(gaps) > 0)


@few
@given(cases)
def test_delta(case):
    vectors = case.vectors(lambda text: tokens(text.lower()))
    centre = np.mean([vectors[text] for text in case.pool], axis=0)
    q, *known = (vectors[text] - centre for text in (case.questioned, *case.known))
    cosine = mean(q @ k / np.linalg.norm(q) / np.linalg.norm(k) for k in known)
    burrows = mean(np.abs(q - k).mean() for k in known)
    assert case.score("delta").raw[0] == pytest.approx(cosine, abs=1e-4)
    assert case.score("delta", distance="manhattan").raw[0] == pytest.approx(-burrows, rel=1e-4)


@few
@given(cases, st.sampled_from([("characters", 9), ("characters", 4), ("tokens", 2)]))
def test_tracing(case, grams):
    unit, n = grams

    def found_in(*texts):
        split = (text if unit == "characters" else tokens(text.lower()) for text in texts)
        return {gram for sequence in split for gram in ngrams(sequence, n)}

    def share(known):
        return len(asked & known) / len(asked)

    def phi(known):
        universe = asked | known | found_in(*case.pool)
        return np.corrcoef([[gram in side for gram in universe] for side in (asked, known)])[0, 1]

    asked = found_in(case.questioned)
    for coefficient in (share, phi):
        chosen = {"unit": unit, "n": n, "coefficient": coefficient.__name__}
        each = mean(coefficient(found_in(text)) for text in case.known)
        joined = coefficient(found_in(*case.known))
        assert case.score("tracing", **chosen).raw[0] == pytest.approx(each)
        assert case.score("tracing", known="joined", **chosen).raw[0] == pytest.approx(joined)


@few
@given(cases, st.integers(2, 16))
def test_coav(case, order):
    def length(texts):
        encoder = pyppmd.Ppmd8Encoder(order, 2**24)
        return len(encoder.encode(" ".join(texts).encode()) + encoder.flush(endmark=False))

    sides = case.known, [case.questioned], [*case.known, case.questioned]
    known, questioned, together = map(length, sides)
    expected = (known + questioned - together) / sqrt(known * questioned)
    assert case.score("coav", order=order).raw[0] == pytest.approx(expected)


def test_coav_remembers_the_start_of_a_long_known_text():
    noise = np.random.default_rng(0).integers(97, 123, 1_500_000, np.uint8).tobytes().decode()
    case = Case(0, 1, [True])
    case.known = [case.questioned + noise]
    remembered = case.score("coav").raw[0]
    case.known = [noise]
    assert remembered > case.score("coav").raw[0] + 0.002


def kneser_ney(training, text, order, discount):
    """The log-probability of each token and sentence end of `text`."""

    def windows(sentences):
        padded = (("<s>",) * (order - 1) + (*sentence, "</s>") for sentence in sentences)
        return [gram for sentence in padded for gram in ngrams(sentence, order)]

    after, counts = defaultdict(Counter), Counter(windows(training))
    for _ in range(order):
        for gram, count in counts.items():
            after[gram[:-1]][gram[-1]] = count
        counts = Counter(gram[1:] for gram in counts)

    def chance(gram):
        if not gram:
            return 1 / (len(after[()]) + 1)
        if not (followers := after.get(gram[:-1])):
            return chance(gram[1:])
        own = max(followers[gram[-1]] - discount, 0)
        return (own + discount * len(followers) * chance(gram[1:])) / followers.total()

    return [log10(chance(gram)) for gram in windows(text)]


def packed(sentences):
    flat = np.array([token for sentence in sentences for token in sentence], int)
    return Sentences.of(flat, np.array(list(map(len, sentences))))


sentences = st.lists(
    st.lists(st.integers(FIRST_TOKEN, 5), min_size=1, max_size=14), min_size=1, max_size=8
)


@given(sentences, sentences, st.integers(1, 12), st.floats(0.01, 1), st.sampled_from([6, 400_000]))
def test_kneser_ney(training, text, order, discount, alphabet):
    samples = np.random.default_rng(order).integers(len(training), size=(3, 5))
    query = Query(packed(text), order, alphabet)
    found = query.log_probabilities(packed(training), samples, discount)
    for row, sample in zip(found, samples, strict=True):
        plain = kneser_ney([training[each] for each in sample], text, order, discount)
        assert row == pytest.approx(plain, abs=1e-12)


@few
@given(cases, st.integers(1, 10))
def test_lambdag(case, order):
    kept = ("the", "of", "and", "to", "in", "that", "it", "was", "for", "with")

    def mask(token):
        if token.lower() in kept or not token.isalpha():
            return token.lower()
        return "Word" if token.istitle() else "word"

    def masked(*texts):
        split = (sentence for text in texts for sentence in re.findall(r"[^.]+\.", text))
        return [tuple(map(mask, tokens(sentence))) for sentence in split]

    found = case.score("lambdag", order=order, repetitions=4, function_words=kept)
    questioned, known, reference = masked(case.questioned), masked(*case.known), masked(*case.pool)
    open_to_draw = [
        may for text, may in zip(case.pool, case.allowed, strict=True) for _ in masked(text)
    ]
    (own,), others = case.scorer.draw(case.trial, len(known), np.array(case.allowed))
    assert len(others) == 4
    assert {len(set(sample)) for sample in (own, *others)} == {min(len(known), sum(open_to_draw))}
    assert all(open_to_draw[sentence] for sentence in others.flat)
    by_author = kneser_ney([known[each] for each in own], questioned, order, 0.75)
    ratios = [
        sum(by_author) - sum(kneser_ney([reference[s] for s in sample], questioned, order, 0.75))
        for sample in others
    ]
    assert found.raw[0] == pytest.approx(mean(ratios) / sqrt(len(by_author)))
