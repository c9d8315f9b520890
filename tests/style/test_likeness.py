"""The array work of a case, against plain versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import prose

from whosehand.corpus.draws import draw, feasible
from whosehand.corpus.passages import Lengths, Work
from whosehand.corpus.subjects import subject_likeness
from whosehand.features.folding import fold
from whosehand.features.tables import Bundle, CountTable
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.background_file import shipped
from whosehand.style.likeness import Metric, likeness
from whosehand.style.model import compare
from whosehand.style.reference import folds_of
from whosehand.style.views import case_outlines

NOTHING = Vocabulary(np.empty(0, np.uint64))


def works(author, number=3, words=400):
    return [Work(str(author), "", fold(prose(author, seed, words))) for seed in range(number)]


@given(st.lists(st.text("ab A.,1'日 ", max_size=30).map(fold), min_size=1, max_size=6))
def test_texts_counted_together_have_the_counts_that_each_has_alone(texts):
    for outline in case_outlines(NOTHING).values():
        features = outline.features
        ngrams = Bundle(texts).ngrams(features)
        alone = [
            type(features)(features.stream, features.shortest, features.longest).count(
                Text(f"{t} ")
            )
            for t in texts
        ]
        vocabulary = Vocabulary.union(alone)
        table, plain = ngrams.table(vocabulary), CountTable.of(vocabulary, alone)
        assert np.array_equal(table.counts, plain.counts)
        assert np.array_equal(table.lengths, plain.lengths)
        assert np.array_equal(ngrams.holders().values, np.count_nonzero(plain.counts, axis=0))


def test_a_metric_on_products_equals_centring_and_damping_the_vectors():
    space = shipped("english").space
    anchors, random = [view.astype(float) for view in space.anchors], np.random.default_rng(0)
    number = len(anchors[0])
    directions, centre = random.normal(size=(5, number)), random.dirichlet(np.ones(number))
    metric = Metric.without(compare(space.anchors, space.anchors), directions, 0.3, centre)
    texts = [fold(prose(1, 0, 200))], [fold(prose(2, 0, 600))]
    asked, held = space.profiles(texts[0], 2), space.profiles(texts[1], 4)
    found = likeness(asked, held, compare(asked.wholes, held.wholes), metric)
    placed = zip(space.place(texts[0], 2)[0], space.place(texts[1], 4)[0], anchors, strict=True)
    for view, (questioned, known, own) in enumerate(placed):
        rows, damped = np.vstack([questioned, known]) - centre @ own, directions @ own
        along = rows @ damped.T
        left = rows @ rows.T - along @ np.linalg.solve(damped @ damped.T + 0.3 * np.eye(5), along.T)
        cosines = left / np.sqrt(np.outer(left.diagonal(), left.diagonal()))
        assert found.between[view, 0, 0] == pytest.approx(cosines[0, 3])
        assert found.questioned.within[view, 0] == pytest.approx(cosines[1, 2])
        assert found.known.within[view, 0] == pytest.approx((cosines[4:, 4:].sum() - 4) / 12)


def test_a_fold_has_not_met_the_authors_that_it_leaves_out():
    authors = [works(author) for author in range(8)]
    nearest = np.roll(np.arange(8), 1)
    (before, *_) = folds = folds_of(authors, nearest, None)
    assert np.array([fold.left_out for fold in folds]).any(axis=0).all()
    for author, near in enumerate(nearest):
        assert any(fold.left_out[[author, near]].all() for fold in folds)
    for author in np.flatnonzero(before.left_out):
        authors[author] = works(100 + author)
    after = folds_of(authors, nearest, None)[0]
    for name in ("character 4-grams", "words and pairs", "punctuation"):
        one, other = (each.space.model.views[name] for each in (before, after))
        assert one.vocabulary == other.vocabulary
        assert np.array_equal(one.weights, other.weights)


def test_the_two_sides_of_a_trial_share_no_work_and_have_the_lengths_asked_for():
    for seed in range(20):
        found = draw(works(1, 5), Lengths(150, 700, 2), seed)
        assert found.questioned_works.isdisjoint(found.known_works)
        assert (len(found.questioned.split()), len(found.known.split())) == (150, 700)
    shorter = feasible([works(author, 2) for author in range(4)], Lengths(256, 1024, 1), 4)
    assert shorter.questioned == 256 and 300 < shorter.known <= 420


def test_the_nearest_in_subject_is_found_by_topic_words_and_not_by_grammar():
    filler = " ".join(f"word{number}" for number in range(200)) * 5
    topics = "tariff steel export", "violin sonata bow", "steel tariff quota", "sonata cello violin"
    authors = [[Work("", "", f"{filler} {topic}")] for topic in topics]
    assert subject_likeness(authors).argmax(axis=1).tolist() == [2, 3, 0, 1]
