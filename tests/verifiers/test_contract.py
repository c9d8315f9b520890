"""What every verifier in the registry must do."""

import pickle
import random
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from support import prose

from whosehand.calibration.centring import Centred
from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.features.library import Library
from whosehand.verifiers.registry import VERIFIERS, describe_settings, make_verifier
from whosehand.verifiers.scoring import checked_scores

pytestmark = pytest.mark.filterwarnings("error")

# Delta's pool gives it statistics but no impostors.
WITH_IMPOSTORS = [name for name in VERIFIERS if VERIFIERS[name]().uses_pool and name != "delta"]
SCRIPTS = {
    "greek": ("αβγδέζηθίκλμνξόπρστύφχψώς", " ", ",", "."),
    "cyrillic": ("абвгдеёжзийклмнопрстуыя", " ", ",", "."),
    "arabic": ("ابتثجحخدذرزسشصضطعغفقكلمنهوي", " ", "،", "."),
    "hindi": (["का", "खि", "गी", "घु", "चे", "जो", "तं", "दै", "न्", "प", "म", "र"], " ", ",", "।"),
    "chinese": ([chr(0x4E00 + 37 * step) for step in range(90)], "", "，", "。"),
    "japanese": ("あいうえおかきくけこさしすせそのはをにアイウカキ山川日本人", "", "、", "。"),
}


class World:
    """A pool, and sixteen trials with one to three known texts. The even ones are by one author."""

    def __init__(self, write=prose, impostors=36):
        self.library = Library()

        def add(author, text):
            return self.library.add(write(author, text, 450))

        texts = [add(f"impostor {number}", 0) for number in range(impostors)]
        self.pool = Pool(tuple(texts), tuple((f"impostor {n}",) for n in range(impostors)))
        self.trials = [
            Trial(
                add(f"other {author}" if author % 2 else author, "questioned"),
                tuple(add(author, text) for text in range(1 + author % 3)),
            )
            for author in range(16)
        ]
        self.truth = np.arange(16) % 2 == 0

    def trial(self, questioned, *known):
        return Trial(self.library.add(questioned), tuple(map(self.library.add, known)))

    def batch(self, trials=None, pool=None, library=None):
        trials = trials or self.trials
        allowed = Exclusions(pool or self.pool, self.library).allowed(trials, self.library)
        return Batch(trials, library or self.library, allowed)

    def scores(self, verifier, trials=None, pool=None):
        scorer = verifier.fit(pool or self.pool, self.library, 0)
        return checked_scores(scorer, self.batch(trials, pool))

    def auc(self, verifier):
        return roc_auc_score(self.truth, self.scores(verifier).raw)


@pytest.fixture(scope="module")
def world():
    return World()


@pytest.fixture(params=VERIFIERS)
def verifier(request):
    return make_verifier(request.param)


def bits(scores, rows=slice(None)):
    return scores.raw[rows].tobytes(), scores.details[rows].tobytes()


def test_a_score_does_not_depend_on_its_batch(verifier, world):
    scorer = verifier.fit(world.pool, world.library, 0)
    trials = [*world.trials, world.trial(prose(0, "questioned"), "Ünsèen § marks ¶! " * 20)]
    whole = scorer.score(world.batch(trials))
    assert len(set(whole.raw[:16])) > 1
    for rows in ([0], [5], [2, 9, 10], random.Random(1).sample(range(17), 17), [3, 3]):
        assert bits(scorer.score(world.batch([trials[row] for row in rows]))) == bits(whole, rows)


def test_a_second_fit_and_a_pickled_copy_score_alike(verifier, world):
    scorer, afresh = verifier.fit(world.pool, world.library, 0), World()
    first = bits(scorer.score(world.batch()))
    assert bits(afresh.scores(pickle.loads(pickle.dumps(verifier)))) == first
    assert bits(pickle.loads(pickle.dumps(scorer)).score(afresh.batch())) == first


def test_the_seed_matters_just_where_it_is_said_to(verifier, world):
    other = verifier.fit(world.pool, world.library, 1).score(world.batch())
    if not verifier.uses_seed:
        assert bits(other) == bits(world.scores(verifier))
    keys = {verifier.scorer_key(world.pool, seed) for seed in (0, 1)}
    assert len(keys) == 1 + verifier.uses_seed


def test_authors_with_distinct_habits_are_told_apart(verifier, world):
    assert world.auc(verifier) >= 0.8


def test_training_puts_the_threshold_between_the_classes(verifier, world):
    scores = world.scores(verifier)
    calibration = verifier.train(scores, world.truth)
    calibrated = calibration(scores)
    assert ((calibrated >= 0) & (calibrated <= 1)).all()
    assert calibrated[~world.truth].mean() < 0.5 < calibrated[world.truth].mean()
    assert all(len(kept) == 16 for kept in verifier.explain(scores, calibration).values())


def test_one_known_text_is_enough(verifier, world):
    trials = [trial._replace(known=trial.known[:1]) for trial in world.trials]
    assert roc_auc_score(world.truth, world.scores(verifier, trials).raw) >= 0.75


def test_a_pool_smaller_than_the_impostors_asked_for(verifier):
    assert World(impostors=6).auc(verifier) >= 0.75


def test_a_pool_of_one_text_is_no_crash(verifier):
    assert not np.isinf(World(impostors=1).scores(verifier).raw).any()


@pytest.mark.parametrize("method", [m for m in VERIFIERS if "size" in VERIFIERS[m]().settings])
def test_a_vocabulary_smaller_than_asked_for(method, world):
    ample, vast = (make_verifier(method, {"size": size}) for size in (10**6, 10**9))
    assert bits(world.scores(ample)) == bits(world.scores(vast))
    assert world.auc(vast) >= 0.8


def test_very_short_texts_get_no_confident_answer(verifier, world):
    scraps = ["a", "?", "Yes.", "Of the house.", "It was quite a green garden.", "好", "7"]
    trials = [world.trial(scrap, prose(0, 0)) for scrap in scraps]
    trials += [world.trial(prose(0, 0), scrap) for scrap in scraps]
    trials += [world.trial(scrap, f"{scrap} {scrap}") for scrap in scraps]
    calibration = verifier.untrained()
    if calibration is None:
        calibration = Centred.fit(world.scores(verifier, world.pool.random_pairs(60, 0)).raw)
    assert np.abs(calibration(world.scores(verifier, trials)) - 0.5).max() <= 0.25


@cache
def world_in(script):
    """The same habits, with each word spelt in another script."""
    letters, space, comma, stop = SCRIPTS[script]

    def spell(word):
        bare = word.strip(",.").lower()
        spelt = "".join(random.Random(bare).choices(letters, k=len(bare) if space else 2))
        return spelt + comma * word.endswith(",") + stop * word.endswith(".")

    spell = cache(spell)
    return World(lambda *text: space.join(map(spell, prose(*text).split())), impostors=12)


@pytest.mark.parametrize("script", SCRIPTS)
def test_other_scripts(verifier, script):
    assert world_in(script).auc(verifier) >= 0.75


def test_a_long_text_against_a_short_one(verifier, world):
    long, own, other = prose(0, "long", 20_000), prose(0, "short", 300), prose(1, "short", 300)
    sides = [(own, long), (other, long), (long, own), (long, other)]
    raw = world.scores(verifier, [world.trial(*pair) for pair in sides]).raw
    assert raw[0] > raw[1]
    assert raw[2] > raw[3]


@pytest.mark.parametrize("method", WITH_IMPOSTORS)
def test_barred_texts_are_no_impostors(method, world):
    """Two barred texts change places, so they fall in other draws, and no statistic changes."""
    verifier, add = make_verifier(method), world.library.add
    twins = tuple(add(prose(0, f"twin {number}", 250 + 90 * number)) for number in range(4))
    stranger, trial = add(prose("stranger", 0)), world.trials[0]

    def raw(texts, barring):
        pool = Pool(world.pool.texts + texts, world.pool.authors + (("own",),) * len(texts))
        return world.scores(verifier, [trial._replace(authors=barring)], pool).raw[0]

    barred = raw((*twins, stranger), ("own",))
    assert raw((stranger, *twins), ("own",)) == pytest.approx(barred, rel=1e-3)
    assert raw((*twins, stranger), ()) < barred - 1e-2 * abs(barred)


def test_fetch_names_every_count_that_score_reads(verifier, world):
    first = Library(world.library.texts)
    verifier.fit(world.pool, first, 0).score(world.batch(library=first))
    stored = first.take_new().blobs

    def cache(recipe, digests):
        return {
            digest: blob for digest, blob in stored.get(recipe, {}).items() if digest in digests
        }

    parent, sent = Library(world.library.texts, cache), Library(world.library.texts, cache)
    scorer = verifier.fit(world.pool, parent, 1)
    scorer.fetch(world.trials, sent)
    worker = pickle.loads(pickle.dumps(sent))
    scorer.score(world.batch(library=worker))
    assert not parent.take_new().blobs
    assert not worker.take_new().blobs


def test_every_setting_is_described(verifier):
    assert verifier.__doc__
    assert all(setting.description for setting in describe_settings(verifier.name))
