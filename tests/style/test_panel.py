"""Remainders and own trials, beside plain versions."""

import numpy as np
import pytest
from support import prose

from whosehand.corpus.forms import NOTHING
from whosehand.features.folding import fold
from whosehand.style.own_trials import OwnTrials, questioned_texts
from whosehand.style.panel import Panel
from whosehand.style.sides import MOST_WORDS, Side
from whosehand.style.word_lists import word_list

ENGLISH = word_list("english")


def side(author, works=3, words=450):
    return Side([fold(prose(author, work, words)) for work in range(works)], ENGLISH)


@pytest.fixture(scope="module")
def panel():
    return Panel([side(author) for author in range(6)], NOTHING, ENGLISH.kept)


@pytest.mark.parametrize("writer", range(6))
def test_one_inverse_gives_what_solving_without_the_writer_would(panel, writer):
    pieces = side(writer + 1, 1).pieces(NOTHING, ENGLISH.kept, panel.size)
    texts, kernel = panel.place([pieces.table], pieces.halves), panel.model.kernel
    whole = np.linalg.inv(kernel.inverse)
    to_pieces, own = texts.weights[0].mean(axis=0) @ whole, panel.writers == writer
    accounted = np.linalg.solve(whole[np.ix_(~own, ~own)], whole[np.ix_(~own, own)])
    left, halves = to_pieces[own] - to_pieces[~own] @ accounted, panel.pieces[writer].halves
    plain = np.mean([left[halves == half].mean() for half in range(2)])
    assert panel.whole(writer).products(texts)[0, 0, 0] == pytest.approx(plain, abs=1e-6)


@pytest.mark.parametrize("words", [100, 400])
def test_trials_have_the_cases_lengths_and_tell_these_writers_apart(panel, words):
    trials = OwnTrials(panel, questioned_texts(panel, words), 900)
    assert np.median(trials.words, axis=1) == pytest.approx([words, 900], rel=0.3)
    assert (trials.same == (trials.writers[0] == trials.writers[1])).all()
    assert {*trials.writers[0, trials.same]} == {*range(6)}
    likeness = trials.products[0]
    assert np.quantile(likeness[trials.same], 0.2) > np.quantile(likeness[~trials.same], 0.8)


def test_a_trials_known_text_has_nothing_of_its_questioned_work(panel):
    _, writers, _, barred = questioned_texts(panel, 200)
    for writer, pieces in zip(writers, barred, strict=True):
        rest = np.setdiff1d(np.flatnonzero(panel.writers == writer), pieces)
        assert len(rest) and not {*panel.works[rest]} & {*panel.works[pieces]}


def test_whole_texts_count_up_to_the_limit():
    assert side(0, 2, 20_000).words == pytest.approx(40_000, rel=0.02)
    assert side(0, 3, 30_000).words == pytest.approx(MOST_WORDS, rel=0.05)
