"""No reference of `casework` holds a problem's own texts, and a refit makes its scores stale."""

from itertools import combinations_with_replacement

import pytest

from whosehand.calibration.model import fingerprint
from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.verifiers import casework
from whosehand.verifiers.contract.samples import writer_in

WORKS = 3


def scored(monkeypatch, authors, pairs, labelled=True):
    """Each pair of authors makes a problem, of the very texts that the pool has by them.

    Gives the number of sides that were read, and for each problem the texts in its reference.
    """
    library, write = CountCache(), writer_in("Greek")
    writers = {*range(authors), *(author for pair in pairs for author in pair)}
    texts = {(a, work): library.add(write(a, work, 120)) for a in writers for work in range(WORKS)}
    members = [(author, work) for author, work in texts if author < authors]
    labels = tuple((str(author),) * labelled for author, _ in members)
    pool = Pool(tuple(map(texts.get, members)), labels)
    trials = [Trial(texts[q, 0], (texts[k, 1],), (str(k),) * labelled) for q, k in pairs]
    used, works_of, side, weigher = [], {}, casework.Side, casework.Weigher

    def read(works, word_list):
        works_of[made := side(works, word_list)] = works
        return made

    def watched(population, writers):
        used.append(writers[1:])
        return weigher(population, writers)

    monkeypatch.setattr(casework, "Side", read)
    monkeypatch.setattr(casework, "Weigher", watched)
    scorer, exclusions = casework.Casework().fit(pool, library, 0), Exclusions(pool, library)
    for trial in trials:
        scorer.score(Batch.of([trial], library, exclusions))
    references = [{library.add(text) for own in sides for text in works_of[own]} for sides in used]
    for (_, known), trial, reference in zip(pairs, trials, references, strict=True):
        by_known = {texts[known, work] for work in range(WORKS) if labelled}
        assert reference <= {*pool.texts} - {*trial.texts, *by_known}
    return len({own for sides in used for own in sides}), list(map(len, references))


def test_a_pool_of_other_authors_is_read_once_and_whole(monkeypatch):
    pairs = list(combinations_with_replacement(range(20, 24), 2))
    assert scored(monkeypatch, 12, pairs) == (12, [12 * WORKS] * len(pairs))


@pytest.mark.parametrize(("labelled", "size"), [(True, 5 * WORKS - 1), (False, 12)])
def test_a_pool_of_the_problems_own_texts_gives_what_is_left_of_it(monkeypatch, labelled, size):
    assert scored(monkeypatch, 6, [(0, 1), (4, 2)], labelled)[1] == [size, size]


def test_the_fitted_files_are_part_of_the_cache_key():
    assert casework.Casework().resources == {"calibration": fingerprint()}
