import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import prose

from whosehand.casework.classifier import Classifier
from whosehand.casework.ranking import NAMING, Ranker, over_rest
from whosehand.casework.samples import sample
from whosehand.casework.scale import leads
from whosehand.corpus.passages import Work
from whosehand.errors import WhosehandError
from whosehand.features.sharing import dealt


def works(author, number, words=400):
    return [Work(str(author), str(seed), prose(author, seed, words)) for seed in range(number)]


def asked(author, seed="asked", words=400):
    return [Work("", "", prose(author, seed, words))]


def rank(ranker, *text, **size):
    return ranker.rank([asked(*text, **size)])[0]


def lead(ranking):
    """The first candidate's log10 ratio to all the others, as far as the trials bear it out."""
    return min(over_rest(leads(ranking.slope * ranking.scores)), ranking.validation.bound)


@pytest.fixture(scope="module")
def ranker():
    return Ranker({name: works(name, 4) for name in "abcdef"})


def test_the_writer_comes_first_with_a_bounded_ratio(ranker):
    ranking = rank(ranker, "c")
    assert ranker.candidates[ranking.scores.argmax()] == "c" and lead(ranking) >= NAMING
    assert (ranking.validation.works, ranking.validation.accuracy) == (24, 1)


def test_a_stranger_stands_lower_than_a_candidate(ranker):
    def highest(author):
        return rank(ranker, author).scores.max()

    assert max(highest(f"stranger {n}") for n in range(10)) < min(map(highest, "abcdef"))


def test_a_ranking_ignores_the_other_texts(ranker):
    among = ranker.rank([asked("a", words=90), asked("b")])[1]
    alone = rank(Ranker({n: works(n, 4) for n in "abcdef"}), "b")
    assert (among.scores == alone.scores).all() and among[1:] == alone[1:]


def test_leaving_a_work_out_equals_solving_without_it():
    classifier = Classifier.of({name: works(name, 3) for name in "abc"})
    passages = sample(classifier.works, classifier.authors, 400, 100)
    trials = classifier.trials(passages)
    kernel = np.linalg.inv(classifier._regression._kernel.inverse)
    for row, likeness in enumerate(classifier._to_pieces(passages.texts) + 1):
        kept = classifier._work_of != passages.works[row]
        names = classifier._names[kept]
        plain = likeness[kept] @ np.linalg.solve(kernel[np.ix_(kept, kept)], names)
        assert trials.scores[row] == pytest.approx(plain - names.mean(axis=0), abs=1e-8)


def test_one_writer_under_two_names_is_not_told_apart():
    named = 0
    for writer in range(8):
        own = works(writer, 12)
        ranker = Ranker({"one": own[:6], "other": own[6:]})
        named += sum(lead(rank(ranker, writer, -1 - n)) >= NAMING for n in range(5))
    assert named <= 1


def test_the_candidate_with_most_text_is_not_favoured():
    ranker = Ranker({"much": works("much", 24), "little": works("little", 3)})
    rankings = (rank(ranker, "little", -1 - seed, words=100) for seed in range(10))
    assert {ranker.candidates[ranking.scores.argmax()] for ranking in rankings} == {"little"}


def test_a_single_work_each_ranks_but_gives_no_ratio():
    ranking = rank(Ranker({name: works(name, 1, words=3000) for name in "ab"}), "b")
    assert ranking.scores.argmax() == 1 and not ranking.slope and ranking.validation is None


def test_four_notes_cannot_support_a_verdict():
    ranking = rank(Ranker({name: works(name, 2, words=200) for name in "ab"}), "a")
    assert lead(ranking) <= 0.7 < NAMING


def test_too_many_candidates_are_refused():
    with pytest.raises(WhosehandError, match="at most 1,000"):
        Ranker({str(number): [Work("", "", "text")] for number in range(1001)})


@given(st.lists(st.integers(0, 50), min_size=1, max_size=12), st.integers(0, 200))
def test_a_limit_is_shared_fairly(wanted, total):
    shares = dealt(np.array(wanted), total)
    assert (shares <= wanted).all() and shares.sum() == min(total, sum(wanted))
    assert all(share >= shares.max() - 1 for share in shares[shares < wanted])
