"""Every verifier keeps the contract, and the contract catches those that do not."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from whosehand import WhosehandError
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.count_cache import CountCache
from whosehand.verifiers import Scorer, Scores
from whosehand.verifiers.contract import CHECKS, check_verifier
from whosehand.verifiers.contract.samples import SyntheticCorpus, prose
from whosehand.verifiers.delta import Delta
from whosehand.verifiers.registry import VERIFIERS, make_verifier
from whosehand.verifiers.scoring import answer, exclusions_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=VERIFIERS)
def verifier(request):
    return make_verifier(request.param)


@pytest.mark.parametrize("check", CHECKS)
def test_the_contract(verifier, check):
    check(verifier)


@dataclass
class Spoilt(Scorer):
    sound: Scorer
    spoil: object
    seed: int

    def score(self, batch):
        return Scores.plain(self.spoil(self.sound.score(batch).raw, self.seed))


def spoilt(spoil, claims_seed=False):
    class Bad(Delta):
        """Delta, with something done to its scores."""

        name, uses_seed = "bad", claims_seed

        def fit(self, pool, library, seed):
            return Spoilt(super().fit(pool, library, seed), spoil, seed)

    return Bad()


def failures(verifier):
    with pytest.raises(AssertionError) as failure:
        check_verifier(verifier)
    return str(failure.value).splitlines()[1:]


def test_a_sound_verifier_of_ones_own_passes():
    check_verifier(spoilt(lambda raw, seed: raw + seed, claims_seed=True))


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_no_check_of_scores_passes_without_any(value):
    assert len(failures(spoilt(lambda raw, seed: raw * value))) == len(CHECKS) - 1


@pytest.mark.parametrize(
    ("spoil", "claims_seed", "fault"),
    [
        (lambda raw, seed: raw, True, "changes no score. Set uses_seed = False"),
        (lambda raw, seed: raw + seed, False, "changes the scores. Set uses_seed = True"),
        (lambda raw, seed: raw - raw.mean(), False, "the rest of its batch"),
        (lambda raw, seed: raw + np.random.default_rng().random(), True, "A second fit"),
        (lambda raw, seed: -raw, False, "Higher must mean more alike"),
        (lambda raw, seed: raw * 0, False, "AUC is 0.50"),
    ],
)
def test_the_contract_names_the_fault(spoil, claims_seed, fault):
    assert any(fault in line for line in failures(spoilt(spoil, claims_seed)))


def test_a_wrong_number_of_scores_is_refused():
    with pytest.raises(WhosehandError, match="one number for each trial"):
        SyntheticCorpus().scores(spoilt(lambda raw, seed: raw[1:]))


def test_very_short_texts_go_unanswered(verifier):
    sample, scraps = SyntheticCorpus(impostors=12), ["a", "?", "It was quite a green garden.", "好"]
    trials = [sample.trial(scrap, prose(0, 0)) for scrap in scraps]
    trials += [sample.trial(prose(0, 0), scrap) for scrap in scraps]
    found = answer(verifier, [*trials, sample.trials[0]], sample.pool, sample.library, 0, 30)
    assert np.isnan(found[:-1]).all() and found[-1] > 0.5


@pytest.mark.parametrize("method", [m for m in VERIFIERS if "size" in VERIFIERS[m]().settings])
def test_a_vocabulary_smaller_than_asked_for(method):
    sample = SyntheticCorpus()
    ample, vast = (make_verifier(method, {"size": size}) for size in (10**6, 10**9))
    assert sample.scores(ample).raw.tolist() == sample.scores(vast).raw.tolist()
    assert sample.auc(vast) >= 0.8


# Delta's pool gives it statistics but no impostors.
@pytest.mark.parametrize(
    "method", [m for m, v in VERIFIERS.items() if v().uses_pool and m not in ("delta", "casework")]
)
def test_barred_texts_are_no_impostors(method):
    """Two barred texts change places, so they fall in other draws, and no statistic changes."""
    sample, verifier = SyntheticCorpus(), make_verifier(method)
    add, others = sample.library.add, sample.pool
    twins = tuple(add(prose(0, f"twin {number}", 250 + 90 * number)) for number in range(4))
    stranger, trial = add(prose("stranger", 0)), sample.trials[0]

    def raw(texts, barring):
        sample.pool = Pool(others.texts + texts, others.authors + (("own",),) * len(texts))
        return sample.scores(verifier, [trial._replace(authors=barring)]).raw[0]

    barred = raw((*twins, stranger), ("own",))
    assert raw((stranger, *twins), ("own",)) == pytest.approx(barred, rel=1e-3)
    assert raw((*twins, stranger), ()) < barred - 1e-2 * abs(barred)


def test_fetch_names_every_count_that_score_reads(verifier):
    sample = SyntheticCorpus()
    allowed = exclusions_of(sample.pool, sample.library).allowed(sample.trials, sample.library)
    first = CountCache(sample.library.texts)
    verifier.fit(sample.pool, first, 0).score(Batch(sample.trials, first, allowed))
    stored = first.take_new().blobs

    def cache(recipe, digests):
        return {
            digest: blob for digest, blob in stored.get(recipe, {}).items() if digest in digests
        }

    parent, sent = CountCache(first.texts, cache), CountCache(first.texts, cache)
    scorer = verifier.fit(sample.pool, parent, 1)
    scorer.fetch(sample.trials, sent)
    worker = pickle.loads(pickle.dumps(sent))
    scorer.score(Batch(sample.trials, worker, allowed))
    assert not parent.take_new().blobs
    assert not worker.take_new().blobs


@pytest.mark.parametrize("method", ["asgalf", "lambdag"])
@pytest.mark.parametrize("words", ["de het een en van in dat die niet", "zzz", "# !"])
def test_a_word_list_that_matches_almost_nothing_is_refused(method, words):
    with pytest.raises(WhosehandError, match="function words matches only"):
        SyntheticCorpus().fitted(make_verifier(method, {"function_words": words.split()}))
