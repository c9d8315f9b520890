"""From labelled texts to a background.

The authors of a large genre are split: some teach the features, and others calibrate. A small genre
only calibrates, which also shows how the features do on writing that they never met.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from whosehand.calibration.genres import Genres
from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.network import Network, length_terms
from whosehand.calibration.trials import Trials
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.progress import Progress
from whosehand.studies.background.habits import PASSAGE, Authors, learn_space
from whosehand.studies.background.trials import Round, anchors_of, groups_of, rounds
from whosehand.style.background import (
    CAUTION,
    UNLEARNT,
    Background,
    Readings,
    Record,
    Source,
    metric_of,
    readings,
)
from whosehand.style.likeness import Space
from whosehand.style.model import compare

FEWEST_AUTHORS = 12  # with two works or more, to calibrate on
MOST_GENRES = 24

_MANY_AUTHORS = 100
_MOST_LEARNING = 10_000
_MOST_CALIBRATING = 1200
_MEMBERS = 10


def train(language: str, genres: Mapping[str, Authors], progress: Progress) -> Background:
    learning, calibrating = split(genres)
    return calibrate(language, learn_space(learning, progress), learning, calibrating, progress)


def split(genres: Mapping[str, Authors]) -> tuple[dict[str, Authors], dict[str, Authors]]:
    """The authors to learn from and those to calibrate on, in an order drawn from their texts."""
    learning: dict[str, Authors] = {}
    calibrating: dict[str, Authors] = {}
    any_large = any(len(authors) >= _MANY_AUTHORS for authors in genres.values())
    for name in sorted(genres):
        authors = [sorted(own, key=lambda work: work.wording) for own in genres[name]]
        authors = [own for own in authors if sum(work.words for work in own) >= PASSAGE]
        authors.sort(key=lambda works: works[0].wording)
        if len(genres[name]) >= _MANY_AUTHORS or not any_large:
            number = min(len(authors) // 2, _MOST_CALIBRATING)
            learning[name], authors = authors[number:][:_MOST_LEARNING], authors[:number]
        if sum(len(works) > 1 for works in authors) >= FEWEST_AUTHORS // (2 if any_large else 1):
            calibrating[name] = authors
    if not calibrating:
        raise WhosehandError(
            f"A background needs at least {2 * FEWEST_AUTHORS} authors of one genre, each with two "
            f"or more works and {PASSAGE} words. With fewer, give them as a case's `reference`."
        )
    if len(calibrating) > MOST_GENRES:
        raise WhosehandError(f"A background holds up to {MOST_GENRES} genres. Merge some of them.")
    return {name: authors for name, authors in learning.items() if authors[1:]}, calibrating


def calibrate(
    language: str,
    space: Space,
    learning: Mapping[str, Authors],
    genres: Mapping[str, Authors],
    progress: Progress,
) -> Background:
    groups = [groups_of(authors) for authors in genres.values()]
    halves = [[[a for group in own[half::2] for a in group] for own in groups] for half in (1, 0)]
    spaces = [replace(space, anchors=anchors_of(space, others)) for others in halves]
    tried: list[Round] = []
    for genre, own in enumerate(groups):
        progress("Making trials", genre, len(groups))
        tried += rounds(spaces, genre, own)
    if len({each.genre for each in tried}) < len(genres) or len({e.half for e in tried}) < 2:
        raise WhosehandError(
            "In some genre too few authors have two works, so no trials can be made of it. "
            "Add works, or leave that genre out."
        )
    progress("Calibrating", 0, None)
    sources = [
        Source(
            name, len(learning.get(name, ())), len(authors), sum(w.words for a in every for w in a)
        )
        for name, authors in genres.items()
        for every in [[*authors, *learning.get(name, ())]]
    ]
    anchored = replace(space, anchors=anchors_of(space, list(genres.values())))
    products = [compare(each.anchors, each.anchors) for each in spaces]
    return _Calibration(tried, products).background(language, sources, anchored)


class _Calibration:
    """Every trial is read twice: with its genre's anchors, and as if that had not been learnt."""

    def __init__(self, tried: Sequence[Round], products: Sequence[Floats]) -> None:
        sizes = [len(each.pairs) for each in tried]
        self._genres = np.repeat([each.genre for each in tried], sizes)
        self._halves = np.repeat([each.half for each in tried], sizes)
        kinds, known, asked = np.vstack([each.pairs for each in tried]).T[2:]
        first = self._genres * _MOST_CALIBRATING
        self._trials = Trials(kinds, first + known, first + asked, np.zeros(len(kinds)))
        self._weights = np.zeros(len(kinds))
        for rows in self._each_genre():
            self._weights[rows] = self._trials.where(rows).weights()
        self._learnt, self._unlearnt = (_read(tried, products, side) for side in (True, False))
        self._shifted = _shifted(self._unlearnt.values, len(tried[0].products))
        texts = [side.novelty for each in tried for side in (each.questioned, each.known)]
        self._novel = float(np.quantile(np.concatenate(texts), 0.998))

    def background(self, language: str, sources: Sequence[Source], space: Space) -> Background:
        learnt, same = self._learnt, self._trials.same
        ratios = np.zeros((len(same), 1))
        for half in (0, 1):
            rows = self._halves == half
            ratios[rows] = self._ratios(self._network(~rows, 2), learnt, rows)
        terms, unlike = length_terms(learnt.lengths[same]), np.log(learnt.unlike[same])
        registers = np.linalg.lstsq(terms, unlike)[0]
        registers[0] += np.quantile(unlike - terms @ registers, 0.985)
        every = np.ones(len(same), bool)
        background = Background(
            language,
            sources,
            space,
            self._network(every, _MEMBERS),
            Genres.fit(learnt.traits, learnt.lengths[:, 1], self._genres),
            self._lines(ratios, every),
            registers,
            self._novel,
            Record(self._trials, self._genres, learnt.lengths),
        )
        return replace(background, record=self._record(background, ratios))

    def _record(self, background: Background, ratios: Floats) -> Record:
        """Each trial's ratio from a calibration without its half; then without its genre."""
        found: Floats = np.zeros(len(ratios))
        for half in (0, 1):
            rows = self._halves == half
            other = replace(background, lines=self._lines(ratios, ~rows))
            found[rows] = other.calibrated(self._learnt, ratios).ratios[rows, 0]
        record = Record(self._trials._replace(ratios=found), self._genres, self._learnt.lengths)
        if len(genres := self._each_genre()) == 1:
            return record
        for rows in genres:
            ratios[rows] = self._ratios(self._network(~rows, 2), self._unlearnt, rows)
        cautious = replace(background, lines=np.tile([CAUTION, 0], (len(genres), 1)))
        found = cautious.calibrated(self._unlearnt, ratios).ratios[:, 0]
        both = zip(record.trials, self._trials._replace(ratios=found), strict=True)
        return Record(
            Trials._make(map(np.concatenate, both)),
            np.append(record.genres, np.full(len(found), UNLEARNT)),
            np.vstack([record.lengths] * 2),
        )

    def _network(self, rows: Flags, members: int) -> Network:
        return Network.fit(
            np.vstack([self._learnt.values[rows], self._shifted[rows]]),
            np.vstack([self._learnt.lengths[rows]] * 2),
            np.tile(self._trials.same[rows], 2),
            np.append(self._weights[rows], self._weights[rows] / 2),
            np.tile(self._trials.known_authors[rows], 2),
            members,
        )

    def _ratios(self, network: Network, found: Readings, rows: Flags) -> Floats:
        by_member = network(found.values[rows], found.lengths[rows])
        return np.asarray(by_member.mean(axis=1, keepdims=True))

    def _lines(self, ratios: Floats, among: Flags) -> Floats:
        """A genre's line leaves the network's as far as its number of authors allows."""
        lines = np.tile([1.0, 0], (self._genres.max() + 1, 1))
        for genre in np.unique(self._genres[among]):
            rows = among & (self._genres == genre)
            trials = self._trials.where(rows)
            inputs = np.log(10) * np.column_stack([ratios[rows], np.ones(rows.sum())])
            weights = trials.weights()[None] * 4 * len(np.unique(trials.known_authors))
            prior = lines[genre], np.diag([6.0, 30])
            lines[genre] = fit_weighted(inputs, trials.same, weights, *prior)[0]
        return lines

    def _each_genre(self) -> Flags:
        return np.asarray(self._genres == np.unique(self._genres)[:, None])


def _read(tried: Sequence[Round], products: Sequence[Floats], learnt: bool) -> Readings:
    found = []
    for each in tried:
        metric = metric_of(products[each.half], UNLEARNT if learnt else each.genre)
        pairs: Integers = each.pairs.T[:2]
        found.append(readings(each.questioned, each.known, each.products, metric, *pairs))
    return Readings(*map(np.concatenate, zip(*found, strict=True)))


def _shifted(values: Floats, views: int) -> Floats:
    """As the readings might be in other genres, so that the network is not misled by those.

    What a whole genre shares raises all three cosines, and what one long work shares raises those
    within a text. A genre's oddness changes both texts' sizes.
    """
    random, number = np.random.default_rng(0), len(values)
    shifted = values.copy()
    between, questioned, known, *sizes = (shifted[:, at * views :][:, :views] for at in range(5))

    def rise(chance: float) -> Floats:
        most = 0.1 * random.random((number, 1)) * (random.random((number, 1)) < chance)
        return np.asarray(most * np.exp(0.4 * random.standard_normal((number, views))))

    for cosines, by in ((between, questioned, known), rise(0.6)), ((questioned, known), rise(0.3)):
        for cosine in cosines:
            cosine += by * (1 - cosine)
    oddness = 0.07 * (random.standard_normal((number, views)) + random.standard_normal((number, 1)))
    for size in sizes:
        size += oddness
    return shifted
