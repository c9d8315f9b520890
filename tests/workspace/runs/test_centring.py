"""Untrained scores divide a balanced group, even where a few authors wrote the whole pool."""

import random

import numpy as np
import pytest
from support import prose

import whosehand
from whosehand import Document, Problem
from whosehand.calibration.centring import Centred
from whosehand.corpus.trials import Pool, Trial
from whosehand.verifiers.chance import chance_trials


def passage(author, work, number):
    """A work has habits of its own, so its passages are nearer than the author's other works."""
    return f"{prose(author, (work, number), 200)} {prose((author, work), number, 120)}"


def problems(authors, labelled):
    """The two sides never share a work."""
    chance = random.Random(authors)
    for number in range(60):
        known, other = chance.sample(range(authors), 2)
        questioned, works = (known, other)[number % 2], chance.sample(range(3), 2)
        label = f"writer {known}" if labelled else None
        yield Problem(
            f"P{number}",
            Document(passage(questioned, works[0], number)),
            [Document(passage(known, works[1], -number - 1), author=label)],
            truth=questioned == known,
        )


@pytest.mark.parametrize("authors", [2, 3])
@pytest.mark.parametrize("labelled", [False, True])
def test_gi_in_a_pool_by_few_authors(authors, labelled):
    with whosehand.open(":memory:") as workspace:
        workspace.add_problems(problems(authors, labelled), "few")
        results = workspace.results(workspace.run("few", "gi").run)
    same = np.array([result.score > 0.5 for result in results])
    assert 0.15 <= same.mean() <= 0.85
    assert np.mean(same == [result.truth for result in results]) >= 0.65
    assert (np.diff([raw for _, raw in sorted((r.score, r.raw) for r in results)]) >= 0).all()


def test_the_problems_can_lower_the_threshold_but_never_raise_it():
    chance = np.arange(101.0)
    thresholds = [
        Centred.fit(chance, own).threshold for own in (chance - 9, chance + 9, chance[:5])
    ]
    assert thresholds == [71, 80, 80]


def test_crossed_problems_are_new_unrelated_and_independent_of_order():
    own = [Trial(f"q{n}", (f"k{n}", f"k{n}b"), (f"writer {n % 3}",) * (n < 9)) for n in range(20)]
    author = {text: trial.authors for trial in own for text in trial.known}
    crossed = chance_trials(Pool(), own, 100, 0)
    assert len(set(crossed) - set(own)) == 100 and crossed == chance_trials(
        Pool(), own[::-1], 100, 0
    )
    assert not any(set(trial.authors) & set(author.get(trial.questioned, ())) for trial in crossed)


def test_one_suspects_problems_are_not_their_own_measure_of_chance():
    own = [Trial(f"q{n}", ("suspect",)) for n in range(100)]
    pool = Pool(tuple(trial.questioned for trial in own), ((),) * 100)
    assert chance_trials(pool, own, 60, 0) == pool.random_pairs(60, 0)
