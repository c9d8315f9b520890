"""What fusion promises beyond the contract of every verifier."""

import textwrap

import numpy as np
import pytest
from scipy.stats import poisson
from support import prose, write_pan

from whosehand.calibration.logistic import sigmoid
from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.errors import UsageError
from whosehand.features.count_cache import CountCache
from whosehand.style.cohort import LARGEST_POOL, Cohort
from whosehand.style.views import FUSION_VIEWS, expected_root
from whosehand.verifiers.fusion import Fusion
from whosehand.verifiers.fusion_weights import ViewScores, Weights, best_band, built_in

pytestmark = pytest.mark.filterwarnings("error")


class Bench:
    def __init__(self, texts):
        self.library = CountCache()
        self.pool = Pool(tuple(map(self.library.add, texts)), ((),) * len(texts))
        self.scorer = Fusion().fit(self.pool, self.library, 0)

    def scores(self, problems):
        add = self.library.add
        trials = [Trial(add(questioned), tuple(map(add, known))) for questioned, *known in problems]
        allowed = Exclusions(self.pool, self.library).allowed(trials, self.library)
        return self.scorer.score(Batch(trials, self.library, allowed))

    def log_odds(self, problems):
        return sum(Fusion().explain(self.scores(problems), built_in()).values())


def with_speech(author, seed, words=400):
    """Prose in which every third sentence is quoted and broken by a dash."""
    sentences = prose(author, seed, words).split(". ")
    for at in range(0, len(sentences), 3):
        sentences[at] = '"{}"'.format(sentences[at].replace(" ", "--well-read, isn't ", 1))
    return ". ".join(sentences) + ".."


@pytest.fixture(scope="module")
def bench():
    return Bench([with_speech(f"impostor {n // 2}", n) for n in range(40)])


LAYOUTS = {
    "wrapped": lambda text: textwrap.fill(text, 23).replace("\n", "\r\n"),
    "paragraphs": lambda text: text.replace(". ", ".\n\n\t"),
    "curly": lambda text: text.replace(' "', " “").replace('"', "”").replace("'", "’"),
    "single quotes": lambda text: text.replace('"', "'"),
    "guillemets": lambda text: text.replace(' "', " «\u00a0").replace('"', "\u00a0»"),
    "typeset": lambda text: text.replace("--", " – ").replace("...", "…"),
    "tokenised": lambda text: text.replace(",", " ,").replace(". ", " . "),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_changes_no_bit(bench, layout):
    questioned, known, relaid = with_speech(1, 0), with_speech(1, 1), LAYOUTS[layout]
    assert relaid(questioned) != questioned
    problems = [(questioned, known), (relaid(questioned), known), (questioned, relaid(known))]
    assert len({row.tobytes() for row in bench.scores(problems).details}) == 1


def test_wrapping_chinese_changes_no_bit():
    def chinese(author, seed):
        return "".join(chr(0x4E00 + sum(word.encode())) for word in prose(author, seed).split())

    bench = Bench([chinese(author, 0) for author in range(16)])
    questioned, known = chinese(20, 0), chinese(20, 1)
    plain, wrapped = bench.scores([(questioned, known), (textwrap.fill(questioned, 7), known)]).raw
    assert plain == wrapped > bench.scores([(questioned, chinese(21, 1))]).raw[0]


@pytest.mark.parametrize("author", range(4))
def test_the_score_rises_as_the_questioned_text_becomes_the_known_one(bench, author):
    other, known = prose("other", author, 600).split(), prose(author, 0, 600).split()
    blends = [" ".join(known[:own] + other[own:]) for own in range(0, 601, 200)]
    problems = [(blend, " ".join(known)) for blend in blends]
    assert (np.diff(bench.scores(problems).raw) > 0).all()
    # Near a full copy the scores level off, and the blend of built-in weights may shift.
    *rises, last = np.diff(bench.log_odds(problems))
    assert min(rises) > 0 and last > -0.05


def test_no_weight_is_negative_even_where_the_training_problems_ask_for_it():
    random = np.random.default_rng(0)
    truth = np.arange(200) % 2 == 0
    scores = random.normal(size=(200, len(FUSION_VIEWS), 3))
    scores[truth, 0] -= 2
    scores[truth, 1] += 1
    weights = np.array(Weights.fit(ViewScores(scores, *np.ones((5, 200))), truth).weights)
    assert 0 < weights[0].max() < 0.1 < weights[1].min()
    assert min(*built_in().without_neighbours[:-1], *built_in().with_neighbours[:-1]) > 0


def test_short_texts_are_not_alike_for_being_short():
    """Every text has the same source, so that only length could tell pairs apart."""
    bench = Bench([prose(0, f"pool {n}", 900 if n % 2 else 40) for n in range(60)])
    short = [(prose(0, f"q{n}", 40), prose(0, f"k{n}", 40)) for n in range(40)]
    mixed = [(prose(0, f"q{n}", 40), prose(0, f"k{n}", 900)) for n in range(40)]
    alike, unlike = bench.scores(short).raw, bench.scores(mixed).raw
    assert abs(alike.mean() - unlike.mean()) < alike.std() / 2


def test_length_scales_the_odds_and_never_turns_them(bench):
    scores = bench.scores([(prose(n, 0, words), prose(1, 1)) for n in (1, 2) for words in (9, 300)])
    views = ViewScores.of(scores)
    assert (views.confidence[::2] < views.confidence[1::2] / 2).all()
    sure = views._replace(confidence=np.ones(4), kind_gap=np.zeros(4))
    scaled, full = (built_in().contributions(each).sum(axis=1) for each in (views, sure))
    assert (np.sign(scaled) == np.sign(full)).all()
    assert (np.abs(scaled) < np.abs(full)).all()


def test_being_in_the_pool_shifts_scores_little():
    others = [prose(f"impostor {n}", 0) for n in range(60)]
    problems = [(prose(n if n % 2 else f"other {n}", 0), prose(n, 1)) for n in range(6)]
    outside = Bench(others).log_odds(problems)
    inside = np.array([Bench([*others, *problem]).log_odds([problem])[0] for problem in problems])
    assert np.abs(inside - outside).max() < (outside[1::2].mean() - outside[::2].mean()) / 4


def test_a_score_is_the_same_in_any_batch_for_texts_in_and_out_of_the_pool(bench):
    inside = [bench.library.texts[digest] for digest in bench.pool.texts]
    problems = [(inside[0], inside[1]), (prose(1, 0), inside[2], prose(1, 1)), (inside[2], "Hm.")]
    alone = np.vstack([bench.scores([problem]).details for problem in problems])
    assert alone.tobytes() == bench.scores(problems).details.tobytes()


def random_cosines():
    vectors = np.random.default_rng(1).normal(size=(30, 50))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors @ vectors.T


def read(cosines, pool, allowed):
    """Both scores of texts 0 and 1."""
    views = np.array([np.eye(30), cosines])
    cohort, to_pool = Cohort(views[:, pool, pool]), views[:, :2, pool]
    direct = cohort.direct(views[:, :2, :2], to_pool, cohort.regress(to_pool), allowed)
    return direct[1, 0, 1], cohort.neighbours(to_pool, allowed)[0][1]


def test_barring_texts_is_the_same_as_never_having_had_them():
    barred = read(random_cosines(), np.s_[:], np.arange(30) >= 7)
    assert barred == pytest.approx(read(random_cosines(), np.s_[7:], np.ones(23, bool)), abs=1e-4)


def test_the_direct_reading_is_a_standardised_partial_correlation():
    covariance = random_cosines() + 1 + np.eye(30)

    def partial_correlations(texts):
        """Of the first text with each other one, given the rest."""
        precision = np.linalg.inv(covariance[np.ix_(texts, texts)])
        return -precision[0, 1:] / np.sqrt(precision[0, 0] * precision.diagonal()[1:])

    together = partial_correlations(range(30))[0]
    chance = [partial_correlations([text, *range(2, 30)]) for text in (0, 1)]
    expected = np.mean([(together - each.mean()) / each.std() for each in chance])
    direct, _ = read(random_cosines(), np.s_[2:], np.ones(28, bool))
    assert direct == pytest.approx(expected, abs=1e-4)


def test_the_expected_root_agrees_with_the_poisson_distribution():
    means, counts = np.geomspace(1e-3, 300, 80), np.arange(600)
    exact = poisson.pmf(counts, means[:, None]) @ np.sqrt(counts)
    assert expected_root(means) == pytest.approx(exact, rel=0.005)


def test_the_band_is_wider_where_the_other_answers_are_surer():
    hard = np.linspace(0.3, 0.7, 50)
    assert best_band(hard) == 0.05
    assert best_band(np.append(hard, np.full(400, 0.99))) > 0.13


def test_contributions_add_up_to_the_score_and_the_band_is_a_setting(bench):
    scores = bench.scores([(prose(author, 0, 60), prose(1, 1)) for author in range(1, 9)])
    weights = Fusion(band=0).untrained()
    by_view, chances = Fusion().explain(scores, weights), weights(scores)
    assert tuple(by_view) == FUSION_VIEWS
    assert sum(by_view.values()) == pytest.approx(np.log(chances / (1 - chances)))
    distances = np.abs(chances - 0.5)
    banded = Fusion(band=np.median(distances)).untrained()(scores)
    assert set(np.flatnonzero(banded == 0.5)) == set(distances.argsort()[:4])


def in_another_genre(author, seed):
    """Every third word gives way to one of a jargon that the pool does not know."""
    words = with_speech(author, seed).split()
    words[::3] = [f"({sum(word.encode()) % 40})" for word in words[::3]]
    return " ".join(words)


def without_novelty(scores):
    return ViewScores.of(scores)._replace(novelty=np.zeros(len(scores.raw)))


def test_texts_are_not_one_hand_for_being_both_unlike_the_pool(bench, caplog):
    scores = bench.scores([(in_another_genre(n, 0), in_another_genre(-n, 1)) for n in range(1, 9)])
    assert (built_in().answer(without_novelty(scores)) > 0.85).all()
    assert (built_in()(scores) == 0.5).all()
    assert "unlike the texts of 8 of 8 problems" in caplog.text


def test_a_pool_that_suits_the_texts_is_trusted(bench, caplog):
    scores = bench.scores([(with_speech(n, 0), with_speech(n, 1)) for n in range(9)])
    trusted = np.median(built_in().answer(without_novelty(scores)))
    assert np.median(built_in()(scores)) > max(trusted - 0.03, 0.8)
    assert not caplog.text


def test_training_answers_with_a_pool_of_another_genre(bench):
    truth = np.arange(24) % 2 == 0
    known = [in_another_genre(n if same else -n - 1, 1) for n, same in enumerate(truth)]
    scores = bench.scores([(in_another_genre(n, 0), text) for n, text in enumerate(known)])
    first = np.arange(24) < 12
    answers = Fusion().train(scores.where(first), truth[first])(scores.where(~first))
    assert (np.sign(answers - 0.5) == np.where(truth[~first], 1, -1)).mean() > 0.8


@pytest.mark.parametrize("words", [40, 200, 2000])
def test_length_alone_makes_no_text_strange(words):
    bench = Bench([prose(0, f"pool {n}") for n in range(60)])
    scores = bench.scores([(prose(0, f"q{n}", words), prose(0, f"k{n}", words)) for n in range(12)])
    assert np.median(ViewScores.of(scores).novelty) < 0.5


def test_three_impostors_are_too_few_for_an_untrained_answer():
    bench = Bench([prose(7, 0), prose(8, 0), prose(9, 0)])
    assert built_in()(bench.scores([(prose(1, 0), prose(1, 1))])) == [0.5]


def test_a_corpus_of_two_problems_gets_no_sure_answer(caplog):
    """Beside one other writer's texts, any two strangers look alike."""
    for seed in range(6):
        strangers = [prose(f"a{seed}", 0), *(prose(f"b{seed}", n) for n in range(3))]
        one_hand = [with_speech(f"c{seed}", n) for n in range(5)]
        problems = [strangers, one_hand]
        answers = built_in()(Bench(strangers + one_hand).scores(problems))
        assert (np.abs(answers - 0.5) < 0.2).all()
    assert "fewer than 8 impostors for 2 of 2 problems" in caplog.text


def random_view_scores(number=2000):
    random = np.random.default_rng(0)
    scores = random.normal(size=(number, 1, 3)) * random.exponential(3, (number, 5, 3))
    impostors = np.rint(3 * 1000 ** random.random(number))
    return ViewScores(scores, random.random(number), impostors, *random.random((3, number)))


def test_the_odds_never_pass_a_third_of_the_number_of_impostors():
    views = random_view_scores()
    odds = np.exp(np.abs(built_in().contributions(views).sum(axis=1)))
    assert 0.99 < (odds / (views.impostors / 3)).max() < 1 + 1e-6


@pytest.mark.parametrize(
    ("sign", "change", "sides"),
    [("impostors", 0.5, (1, -1)), ("novelty", 2, (1,)), ("kind_gap", 2, (-1,))],
)
def test_a_doubt_weakens_its_side_and_turns_no_answer(sign, change, sides):
    views = random_view_scores()
    doubted = views._replace(**{sign: getattr(views, sign) * change})
    before, after = (built_in().contributions(each).sum(axis=1) for each in (views, doubted))
    touched = np.isin(np.sign(before), sides)
    assert (before * after >= 0).all() and (np.abs(after) <= np.abs(before) + 1e-12).all()
    assert (np.abs(after) < np.abs(before))[touched].mean() > 0.7
    assert (after == before)[~touched].all()


def test_a_stronger_reading_never_lowers_the_score():
    views = random_view_scores()
    stronger = views._replace(values=views.values + 0.1)
    assert (built_in().answer(stronger) >= built_in().answer(views)).all()


def test_a_change_of_genre_is_no_change_of_author(caplog):
    def note(author):
        return " ".join(in_another_genre(author, 1).split()[:100])

    essays = [with_speech(f"essayist {n}", 0) for n in range(30)]
    bench = Bench([*essays, *(note(f"impostor {n}") for n in range(30))])
    scores = bench.scores([(note(-n), with_speech(n, 0)) for n in range(1, 9)])
    views = ViewScores.of(scores)
    unwary = built_in().contributions(views._replace(kind_gap=np.zeros(8))).sum(axis=1)
    assert np.median(sigmoid(unwary)) < 0.45
    assert np.median(built_in()(scores)) == 0.5
    assert "seem to be of different kinds" in caplog.text


def test_a_text_that_is_only_shorter_is_of_the_same_kind():
    bench = Bench([prose(f"impostor {n}", 0, 100 if n % 2 else 400) for n in range(60)])
    scores = bench.scores([(prose(-n, 0, 100), prose(n, 1, 400)) for n in range(1, 13)])
    assert np.median(ViewScores.of(scores).kind_gap) < 0.05


def test_the_margin_is_measured_against_distinct_known_texts(bench):
    questioned, first, second = (with_speech(1, seed) for seed in range(3))
    knowns = [first], [first, first + " So."], [first, second], [first, with_speech(2, 0)]
    scores = ViewScores.of(bench.scores([(questioned, *each) for each in knowns])).values
    assert not scores[:2, :, 2].any()
    alike, mixed = scores[2:, :, 0] - scores[2:, :, 2]
    assert 0 <= mixed.mean() < alike.mean() / 2 and alike.max() <= 2


def test_agreement_on_neighbours_shows_whether_the_pool_holds_the_authors():
    problems = [(prose(n, 0), prose(n, 1)) for n in range(8)]
    neighbours = Bench([prose(n % 8, n) for n in range(8, 56)]).scores(problems)
    strangers = Bench([prose(f"impostor {n}", 0) for n in range(48)]).scores(problems)
    more, less = (ViewScores.of(each).agreement.mean() for each in (neighbours, strangers))
    assert more > less + 0.4


def test_an_outsize_pool_is_refused_before_any_counting():
    with pytest.raises(UsageError, match="pool_size"):
        Fusion().fit(Pool(("digest",) * (LARGEST_POOL + 1)), CountCache(), 0)


def test_runs_say_which_parameters_they_used(cli, tmp_path):
    cli("ingest", "pan", write_pan(tmp_path / "new"), "--name", "new")
    cli("ingest", "pan", write_pan(tmp_path / "old", range(50, 74)), "--name", "old")
    assert "built-in parameters" in cli("run", "new").out
    assert "fitted on 'old'" in cli("run", "new", "--train", "old").out
