"""The vectorised counting agrees with plain Python."""

import unicodedata
from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whosehand.errors import WhosehandError
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import Counts
from whosehand.features.function_words import LOWER_CASE_WORDS, listed_words
from whosehand.features.named import named_features
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Characters, Shapes, Tokens
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.views import feature_sets

texts = st.text("ab cAB.,'\n1éςΣ你好कि😀", max_size=120)


def is_letter(character):
    return unicodedata.category(character)[0] in "LM"


def words(text):
    return ["".join(run) for letters, run in groupby(text, is_letter) if letters]


def grams(symbols, n, separator=""):
    return [separator.join(symbols[at : at + n]) for at in range(len(symbols) - n + 1)]


def spelt(features, text):
    counts = features.count(Text(text))
    names = features.occurrences(Text(text)).spell_all(counts.keys)
    assert len(set(names)) == len(names)
    return dict(zip(names, counts.values.tolist(), strict=True))


PLAIN = {
    "F1": lambda text, n, k: text,
    "F2": lambda text, n, k: filter(is_letter, text),
    "F3": lambda text, n, k: [c for c in text if unicodedata.category(c)[0] == "P"],
    "F4": lambda text, n, k: [word[:k] for word in words(text) if len(word) >= k],
    "F5": lambda text, n, k: [word[-k:] for word in words(text) if len(word) >= k],
    "F6": lambda text, n, k: grams(text, n),
    "F7": lambda text, n, k: grams("".join(words(text)), n),
    "F8": lambda text, n, k: text.split(),
    "F9": lambda text, n, k: words(text),
    "F10": lambda text, n, k: grams(text.split(), n, " "),
    "F11": lambda text, n, k: grams(words(text), n, " "),
}


@pytest.mark.parametrize("name", PLAIN)
@given(text=texts, n=st.integers(1, 4), k=st.integers(1, 3))
def test_named_sets_count_as_the_paper_says(name, text, n, k):
    assert spelt(named_features(name, n, k)[name], text) == Counter(PLAIN[name](text, n, k))


@given(st.text("ab ", max_size=200), st.text("ab ", max_size=200), st.integers(2, 5))
def test_pruned_counting_loses_nothing(pool_text, text, threshold):
    def everything(of):
        return Counter(gram for n in range(1, 11) for gram in grams(of, n))

    frequent = FeatureSet(Characters(), 1, 10, at_least=threshold)
    expected = {gram: n for gram, n in everything(pool_text).items() if n >= threshold}
    assert spelt(frequent, pool_text) == expected

    within = FeatureSet(
        Characters(), 1, 10, within=Vocabulary(frequent.count(Text(pool_text)).keys)
    )
    assert spelt(within, text) == {g: n for g, n in everything(text).items() if g in expected}


@pytest.mark.parametrize("features", [LOWER_CASE_WORDS, *feature_sets(listed_words("a")).values()])
@given(some=st.lists(texts, min_size=1, max_size=6))
def test_a_library_gives_each_text_the_counts_that_it_has_alone(features, some):
    library = CountCache()
    together = library.counts(features, [library.add(text) for text in some])
    assert [each.pack() for each in together] == [features.count(Text(t)).pack() for t in some]


def test_shapes_and_tokens():
    assert spelt(FeatureSet(Shapes()), "School 2014, x86") == {"Cccccc": 1, "NNNN": 1, "cNN": 1}
    assert spelt(FeatureSet(Tokens()), "The the, 你好") == {"the": 2, ",": 1, "你": 1, "好": 1}
    assert FeatureSet(Tokens()).count(Text("ΛΌΓΟΣ λόγος")).values.tolist() == [2]


@given(st.dictionaries(st.integers(0, 2**48 - 1), st.integers(1, 2**32 - 1)), st.integers(0, 2**31))
def test_packed_counts_come_back(table, length):
    keys = np.array(sorted(table), np.uint64)
    counts = Counts(keys, np.array([table[key] for key in sorted(table)], np.uint32), length)
    back = Counts.unpack(counts.pack())
    assert dict(zip(back.keys.tolist(), back.values.tolist(), strict=True)) == table
    assert back.length == length


def test_a_damaged_blob_is_refused():
    blob = FeatureSet(Characters()).count(Text("abc")).pack()
    with pytest.raises(WhosehandError, match="prune"):
        Counts.unpack(blob[:-1] + b"\x07")


@given(st.lists(texts, min_size=1, max_size=5), st.integers(1, 30))
def test_vocabularies_keep_the_top_and_lay_out_counts(some, size):
    counts = [FeatureSet(Characters(), 2, 2).count(Text(text)) for text in some]
    tables = [dict(zip(c.keys.tolist(), c.values.tolist(), strict=True)) for c in counts]
    for vocabulary, weights in [
        (Vocabulary.most_frequent(counts, size), sum(map(Counter, tables), Counter())),
        (Vocabulary.most_widespread(counts, size), Counter(k for table in tables for k in table)),
    ]:
        keys = sorted(sorted(weights, key=lambda key: (-weights[key], key))[:size])
        assert vocabulary.keys.tolist() == keys
        expected = [[table.get(key, 0) for key in keys] for table in tables]
        assert vocabulary.matrix(counts, shares=False).tolist() == expected


def test_the_counts_of_a_plug_ins_own_stream_are_neither_fetched_nor_stored():
    class Own(Characters, frozen=True):
        pass

    asked = []
    library = CountCache(stored=lambda recipe, digests: asked.append(recipe) or {})
    ours, digest = FeatureSet(Characters()), library.add("abc")
    library.prepare([FeatureSet(Own()), ours], [digest])
    assert asked == list(library.take_new().blobs) == [ours]


def test_released_counts_still_reach_the_store_and_come_back_the_same():
    features = FeatureSet(Tokens(), folded=True)
    library = CountCache(stored=lambda recipe, digests: {})
    digests = [library.add(text) for text in ("one two two", "three")]
    packed = [each.pack() for each in library.counts(features, digests)]
    library.release(features)
    assert library.counts(features, digests[:1])[0].pack() == packed[0]
    assert library.take_new().blobs == {features: dict(zip(digests, packed, strict=True))}
