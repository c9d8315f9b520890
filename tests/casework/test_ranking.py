import numpy as np
import pytest
from support import prose

from whosehand.casework.ranking import NAMING, over_rest
from whosehand.casework.writers import CaseWriters
from whosehand.features.folding import fold
from whosehand.style.population import Population
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher

ENGLISH = Population("english", None)


def works(author, number, words=400):
    return [fold(prose(author, seed, words)) for seed in range(number)]


def writers_of(candidates):
    sides = {name: Side(own, ENGLISH.word_list) for name, own in candidates.items()}
    return CaseWriters(Weigher(ENGLISH, list(sides.values())), sides)


def order(writers, author, seed="asked", words=400):
    return writers.order(Side([fold(prose(author, seed, words))], ENGLISH.word_list))


def first(found):
    return next(iter(found.behind))


def lead(found):
    """The first candidate's log10 ratio to all the others, as far as the trials bear it out."""
    return min(over_rest(np.array(list(found.behind.values()))), found.validation.bound)


@pytest.fixture(scope="module")
def writers():
    return writers_of({name: works(name, 4) for name in "abcdef"})


@pytest.mark.parametrize("name", "abcdef")
def test_the_writer_comes_first_with_a_bounded_ratio(writers, name):
    found = order(writers, name)
    assert first(found) == name and lead(found) >= NAMING
    assert (found.validation.works, found.validation.accuracy) == (24, 1)


def test_an_order_ignores_the_other_texts(writers):
    order(writers, "a", words=90)
    assert order(writers, "b") == order(writers_of({n: works(n, 4) for n in "fedcba"}), "b")


def test_one_writer_under_two_names_is_not_told_apart():
    named = 0
    for writer in range(8):
        own = works(writer, 12)
        twins = writers_of({"one": own[:6], "other": own[6:]})
        named += sum(lead(order(twins, writer, -1 - n)) >= NAMING for n in range(5))
    assert named <= 1


def test_the_candidate_with_most_text_is_not_favoured():
    uneven = writers_of({"much": works("much", 24), "little": works("little", 3)})
    assert {first(order(uneven, "little", -1 - seed, 100)) for seed in range(10)} == {"little"}


def test_a_single_work_each_is_ordered_but_not_tested():
    found = order(writers_of({name: works(name, 1, words=3000) for name in "ab"}), "b")
    assert first(found) == "b" and found.validation is None


def test_four_notes_cannot_support_a_verdict():
    assert lead(order(writers_of({n: works(n, 2, words=200) for n in "ab"}), "a")) <= 0.7 < NAMING
