"""A run of `casework` fits few references, and none holds a problem's own texts."""

from itertools import combinations_with_replacement

import pytest

from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.style.writers import Writers
from whosehand.verifiers import casework
from whosehand.verifiers.contract.samples import writer_in

WORKS = 3


def scored(monkeypatch, authors, pairs, labelled=True):
    """Each pair of authors makes a problem, of the very texts that the pool has by them.

    Gives the number of fits, and for each problem the number of texts in its reference.
    """
    library, write = CountCache(), writer_in("Greek")
    writers = {*range(authors), *(author for pair in pairs for author in pair)}
    texts = {(a, work): library.add(write(a, work, 120)) for a in writers for work in range(WORKS)}
    members = [(author, work) for author, work in texts if author < authors]
    labels = tuple((str(author),) * labelled for author, _ in members)
    pool = Pool(tuple(map(texts.get, members)), labels)
    trials = [Trial(texts[q, 0], (texts[k, 1],), (str(k),) * labelled) for q, k in pairs]
    fits, used = [], []
    fit, weigher = Writers.of_reference, casework.Weigher

    def counted(*arguments):
        fits.append(arguments)
        return fit(*arguments)

    def watched(populations, known):
        used.append({library.add(text) for works in populations.reference for text in works})
        return weigher(populations, known)

    monkeypatch.setattr(Writers, "of_reference", counted)
    monkeypatch.setattr(casework, "Weigher", watched)
    scorer, exclusions = casework.Casework().fit(pool, library, 0), Exclusions(pool, library)
    for trial in trials:
        scorer.score(Batch.of([trial], library, exclusions))
    for (_, known), trial, reference in zip(pairs, trials, used, strict=True):
        by_known = {texts[known, work] for work in range(WORKS) if labelled}
        assert reference <= {*pool.texts} - {*trial.texts, *by_known}
    return len(fits), [len(reference) for reference in used]


def test_a_pool_of_other_authors_is_fitted_once_and_whole(monkeypatch):
    pairs = list(combinations_with_replacement(range(20, 24), 2))
    assert scored(monkeypatch, 12, pairs) == (1, [12 * WORKS] * len(pairs))


@pytest.mark.parametrize(("labelled", "size"), [(True, 4 * WORKS), (False, 12)])
def test_a_pool_of_the_problems_own_texts_needs_three_fits(monkeypatch, labelled, size):
    pairs = list(combinations_with_replacement(range(12), 2))[::3]
    assert scored(monkeypatch, 12, pairs, labelled) == (3, [size] * len(pairs))


def test_a_pool_too_small_to_deal_gives_what_is_left_of_it(monkeypatch):
    assert scored(monkeypatch, 6, [(0, 1)]) == (1, [5 * WORKS - 1])
