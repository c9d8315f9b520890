"""Trials like a case, among the authors of its reference."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from whosehand.calibration.trials import NEAR, RANDOM, SAME, Trials
from whosehand.corpus.draws import Draw, draw
from whosehand.corpus.passages import Lengths, Work
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.threads import in_threads
from whosehand.features.words import count_words
from whosehand.style.background import Background
from whosehand.style.likeness import KNOWN_PARTS, QUESTIONED_PARTS, Profiles, Space
from whosehand.style.model import compare
from whosehand.style.reference import READINGS, Fold

_DRAWS = 60
_DRAWN_WORDS = 50_000


class Tried(NamedTuple):
    """`readings` is trials by the folds' readings. The trials' `ratios` are the background's.

    Either is 0 where there are no folds, or no background. `novelty` is of the trials' texts.
    """

    trials: Trials
    readings: Floats
    novelty: Floats


class _Sides(NamedTuple):
    questioned: Profiles
    known: Profiles
    products: Floats


def try_out(
    authors: Sequence[Sequence[Work]],
    alike: Flags,
    nearest: Integers,
    lengths: Lengths,
    folds: Sequence[Fold],
    background: Background | None,
) -> Tried:
    """Every questioned text meets every known one, but not one from the same work.

    `alike` are the authors who give same-author trials. A pair's readings are its mean in the
    folds that left both authors out, and a pair that has no such fold is not tried.
    """
    writers, draws = _draws(authors, lengths)
    apart = [[k.known_works.isdisjoint(q.questioned_works) for k in draws] for q in draws]
    fair = (writers[:, None] != writers) | (apart & alike[writers])
    fair &= [count_words(each.known) > 1 for each in draws]
    ratios, sums, times = (np.zeros((*fair.shape, *more)) for more in ((), (READINGS,), (1,)))
    if background:
        shared = _sides(folds[0].space if folds else background.space, draws)
        ratios = background.read(*shared).ratios.mean(axis=2)

    def read(fold: Fold) -> tuple[Integers, Floats, Floats]:
        rows = np.flatnonzero(fold.left_out[writers])
        if background:
            asked, held = shared.questioned.take(rows), shared.known.take(rows)
            products = shared.products[:, rows][:, :, rows]
        else:
            asked, held, products = _sides(fold.space, [draws[row] for row in rows])
        return rows, fold.read(asked, held, products), np.append(asked.novelty, held.novelty)

    novelty: list[Floats] = [np.zeros(1)]
    for rows, readings, own in in_threads(read, [f for f in folds if f.left_out[writers].any()]):
        sums[np.ix_(rows, rows)] += readings
        times[np.ix_(rows, rows)] += 1
        novelty.append(own)
    asked, held = pairs = np.nonzero(fair & (times[..., 0] > 0) if folds else fair)
    asker, holder = writers[asked], writers[held]
    kinds = np.select([asker == holder, asker == nearest[holder]], [SAME, NEAR], RANDOM)
    trials = Trials(kinds, holder, asker, ratios[pairs])
    return Tried(trials, sums[pairs] / times[pairs].clip(min=1), np.concatenate(novelty))


def _sides(space: Space, draws: Sequence[Draw]) -> _Sides:
    asked = space.profiles([each.questioned for each in draws], QUESTIONED_PARTS)
    held = space.profiles([each.known for each in draws], KNOWN_PARTS)
    return _Sides(asked, held, compare(asked.wholes, held.wholes))


def _draws(authors: Sequence[Sequence[Work]], lengths: Lengths) -> tuple[Integers, list[Draw]]:
    """Enough to use each word about twice, and not so many that long trials take long."""
    size = lengths.questioned + lengths.known
    most = max(min(_DRAWS, _DRAWN_WORDS // size) // len(authors), 2)
    drawn: dict[Draw, int] = {}
    # One who has too little for both sides can still be a stranger.
    shapes = lengths, Lengths(lengths.questioned, 1, 1)
    for author, works in enumerate(authors):
        for seed in range(min(ceil(2 * sum(work.words for work in works) / size), most, 12)):
            if found := next(filter(None, (draw(works, shape, seed) for shape in shapes)), None):
                drawn[found] = author
    return np.array(list(drawn.values())), list(drawn)
