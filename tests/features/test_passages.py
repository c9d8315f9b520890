import random
from collections import Counter
from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from whosehand.corpus.passages import Lengths, Oeuvre, Work, balanced


def work(author, number, words):
    """Each word says where it stands."""
    text = " ".join(f"a{author}w{number}n{place}" for place in range(words))
    return Work(f"author {author}", f"work {number}", text)


def oeuvres(sizes, lengths, seed=0):
    return [
        Oeuvre([work(author, *each) for each in enumerate(own)], lengths, seed)
        for author, own in enumerate(sizes)
    ]


def texts(samples):
    return [[each.text for each in (s.questioned, *s.known)] for s in samples]


shelves = st.lists(st.lists(st.integers(1, 150), min_size=1, max_size=7), min_size=2, max_size=5)
lengths = st.builds(Lengths, st.integers(1, 40), st.integers(4, 70), st.integers(1, 4))


@given(shelves, lengths)
def test_problems_are_balanced_exact_and_across_works(sizes, lengths):
    samples = list(balanced(oeuvres(sizes, lengths), 0))
    assert [sample.same_author for sample in samples] == [True, False] * (len(samples) // 2)
    sides = {True: Counter(), False: Counter()}
    for sample in samples:
        asked, known = sample.questioned.text.split(), [k.text.split() for k in sample.known]
        assert len(asked) == lengths.questioned
        assert (len(known), sum(map(len, known))) == (lengths.known_texts, lengths.known)
        assert max(map(len, known)) - min(map(len, known)) <= 1
        known = [word for text in known for word in text]
        assert {w.split("n")[0] for w in asked}.isdisjoint(w.split("n")[0] for w in known)
        assert len({word.split("w")[0] for word in asked + known}) == 2 - sample.same_author
        sides[sample.same_author].update([*asked, *known])
    assert sides[True] == sides[False]
    assert set(sides[True].values()) <= {1}


@given(st.integers(1, 60), st.integers(1, 60), lengths)
def test_two_works_are_used_whenever_they_suffice(one, other, lengths):
    (oeuvre,) = oeuvres([[one, other]], lengths)
    enough = all(map(int.__ge__, sorted([one, other]), sorted(lengths[:2])))
    assert oeuvre.can_draw == enough == (oeuvre.draw() is not None)


def test_draws_follow_the_seed_and_the_wording_alone():
    works = [[work(author, number, 200) for number in range(3)] for author in range(5)]
    renamed = [
        [Work(f"writer {9 - author}", "x", each.text) for each in random.Random(0).sample(own, 3)]
        for author, own in enumerate(works)
    ]

    def drawn(shelves, seed):
        return texts(balanced([Oeuvre(own, Lengths(20, 40, 2), seed) for own in shelves], seed))

    assert drawn(works, 0) == drawn(renamed[::-1], 0) != drawn(works, 1)


def test_authors_take_turns():
    drawn = islice(balanced(oeuvres([[900, 900]] * 3 + [[60, 60]], Lengths(10, 20, 1)), 0), 16)
    assert set(Counter(sample.questioned.works[0].author for sample in drawn).values()) == {4}


def test_a_preface_that_two_works_share_is_never_on_both_sides():
    preface = work(9, 9, 100).text
    shelves = [
        [Work(str(author), "", f"{preface} {work(author, n, 400).text}") for n in range(2)]
        for author in range(12)
    ]
    samples = texts(balanced([Oeuvre(own, Lengths(100, 100, 1), 0) for own in shelves], 0))
    assert any(preface in sample for sample in samples)
    assert [preface, preface] not in samples


def test_unspaced_scripts_are_measured_in_estimated_words():
    own = [Work("a", "", "".join(map(chr, range(at, at + 90)))) for at in (0x4E00, 0x5E00)]
    sample = Oeuvre(own, Lengths(30, 45, 1), 0).draw()
    assert (len(sample.questioned.text), len(sample.known[0].text)) == (60, 90)
