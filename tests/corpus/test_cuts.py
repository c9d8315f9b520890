from hypothesis import given
from hypothesis import strategies as st

from whosehand.corpus.cuts import passages
from whosehand.features.words import count_words


def text_of(words):
    return " ".join(map(str, range(words)))


@given(st.integers(0, 300), st.integers(1, 80))
def test_passages_are_equal_and_cover_the_text(words, size):
    parts = passages(text_of(words), size)
    lengths = list(map(count_words, parts))
    assert " ".join(parts) == text_of(words)
    assert max(lengths) - min(lengths) <= 1
    assert min(words, size * 2 // 3) <= min(lengths) <= max(lengths) <= size * 1.5


def test_a_few_passages_come_from_all_over():
    assert passages(text_of(18), 2, most=3) == ["2 3", "8 9", "14 15"]
