"""Which habits stay put: a weight for every feature, and the mixtures of them that tell most.

1. A feature weighs as much as one author's works agree on it, less what they share with the
   works of the stranger who is nearest in subject.
2. Linear discriminant analysis of the weightiest features gives one more view.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work
from whosehand.corpus.subjects import subject_likeness
from whosehand.features.arrays import Floats, Integers
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.tables import Bundle
from whosehand.progress import Progress
from whosehand.style.likeness import Space
from whosehand.style.model import StyleModel
from whosehand.style.novelty import Novelty
from whosehand.style.views import PHRASES, View, case_outlines

Authors = Sequence[Sequence[Work]]

PASSAGE = 250
GROUP = 80  # authors among whom the nearest in subject is sought

_KEPT_WORDS = 300
_FEWEST_AUTHORS = 3  # what fewer have written is never listed, so it cannot be read back
_SAMPLE = 3000  # passages of a genre from which the features are chosen
_SUBJECT_WEIGHT = 1.3
_FAVOUR = 0.3
_PROJECTED = 10_000
_DIRECTIONS = 128
_RIDGE = 4.0
_SHARES = np.array([0.32, 0.2, 0.22, 0.16, 0.1], np.float32) ** 0.5


class _Group(NamedTuple):
    """Some authors' passages. `authors` and `works` number each one's origin, in order."""

    genre: int
    texts: list[str]
    authors: Integers
    works: Integers
    nearest: Integers


def learn_space(genres: Mapping[str, Authors], progress: Progress) -> Space:
    """A space that has no anchors yet."""
    groups = [group for at, each in enumerate(genres.values()) for group in _groups(at, each)]
    sizes = np.bincount([group.genre for group in groups for _ in group.texts])
    # A small genre counts for more than its size, but not for as much as a large one.
    emphasis = np.sqrt(sizes.max() / sizes).clip(max=6)
    model, novelty = _features(groups, sizes)
    model, worth = _weighted(model, groups, emphasis, progress)
    space = Space(model, novelty, [])
    return replace(space, projection=_projection(space, worth, groups, emphasis, progress))


def passages_of(works: Sequence[Work], most: int) -> list[tuple[int, str]]:
    """Up to so many passages, each with the number of its work. Short works count as one."""
    joined, texts, words = [], [], 0
    for work in works:
        texts.append(work.text)
        if (words := words + work.words) >= 0.8 * PASSAGE:
            joined.append(" ".join(texts))
            texts, words = [], 0
    chosen = joined[:: len(joined) // most or 1][:most]
    each = max(most // max(len(chosen), 1), 1)
    return [(at, text) for at, work in enumerate(chosen) for text in passages(work, PASSAGE, each)]


def _groups(genre: int, authors: Authors) -> Iterator[_Group]:
    most = max(8, 4000 // len(authors))
    able = [(works, cut) for works in authors if (cut := passages_of(works, min(most, 64)))]
    for rows in np.array_split(np.arange(len(able)), -(-len(able) // GROUP)):
        outputs, cuts = zip(*(able[row] for row in rows), strict=True)
        origins = [(author, work) for author, own in enumerate(cuts) for work, _ in own]
        yield _Group(
            genre,
            [text for own in cuts for _, text in own],
            np.array(origins)[:, 0],
            np.unique(origins, axis=0, return_inverse=True)[1].ravel(),
            subject_likeness(outputs).argmax(axis=1),
        )


def _features(groups: Sequence[_Group], sizes: Integers) -> tuple[StyleModel, Novelty]:
    """The features that most passages of a sample hold, with no weights yet."""
    texts, authors, random = [], [], Random(0)
    wanted = _SAMPLE * np.where(sizes == sizes.max(), 2, min(0.5, 2 / len(sizes)))
    for number, group in enumerate(groups):
        for text, author in zip(group.texts, group.authors, strict=True):
            if random.random() * sizes[group.genre] < wanted[group.genre]:
                texts.append(text)
                authors.append(number * GROUP + author)
    bundle, owners = Bundle(texts), np.array(authors)
    views = {}
    kept = bundle.ngrams(LOWER_CASE_WORDS).widespread(_KEPT_WORDS, owners, _FEWEST_AUTHORS)
    for name, outline in case_outlines(kept).items():
        ngrams = bundle.ngrams(outline.features)
        vocabulary = ngrams.widespread(outline.size, owners, _FEWEST_AUTHORS)
        table = ngrams.table(vocabulary)
        holders = np.count_nonzero(table.counts, axis=0)
        # With few distinct rates, texts are quicker to place.
        rates = 2 ** (np.rint(16 * np.log2(table.counts.sum(axis=0) / table.lengths.sum())) / 16)
        nothing = np.zeros(len(vocabulary), np.float32)
        views[name] = View(outline.features, vocabulary, holders, rates, nothing, nothing)
        if name == PHRASES:
            novelty = Novelty.fit(vocabulary, table)
    return StyleModel(views), novelty


def _weighted(
    model: StyleModel, groups: Sequence[_Group], emphasis: Floats, progress: Progress
) -> tuple[StyleModel, list[Floats]]:
    """Step 1. Also gives, by view, what each feature is worth."""
    sums = {name: np.zeros((4, len(view.vocabulary))) for name, view in model.views.items()}
    numbers = np.zeros((4, 1))
    for done, group in enumerate(groups):
        progress("Weighing the features", done, len(groups))
        bundle, weight = Bundle(group.texts), emphasis[group.genre]
        of_author, of_work = _members(group.authors), _members(group.works)
        each, in_work = of_author.sum(axis=1), of_work.sum(axis=1)
        pairs = each @ each - in_work @ in_work
        say = weight**2  # every genre has about the same say in the mean
        total = len(group.texts)
        numbers[:, 0] += (
            say * total,
            weight * total,
            weight * pairs,
            weight * each @ each[group.nearest],
        )
        for name, view in model.views.items():
            excess = view.excess(bundle.ngrams(view.features).table(view.vocabulary))
            sums[name][0] += say * excess.sum(axis=0)
            excess -= excess.mean(axis=0)
            authors, works = of_author @ excess, of_work @ excess
            sums[name][1] += weight * _dots(excess, excess)
            sums[name][2] += weight * (_dots(authors, authors) - _dots(works, works))
            sums[name][3] += weight * _dots(authors, authors[group.nearest])
    views, worth = {}, []
    for name, view in model.views.items():
        mean, variance, same, near = sums[name] / numbers.clip(min=1)
        variance = variance.clip(min=1e-12)
        # Few authors give a noisy estimate, so then no feature is ruled out.
        floor = 0.002 + 1 / numbers[2, 0] ** 0.5
        steady = ((same - _SUBJECT_WEIGHT * near) / variance).clip(min=0) + floor
        worth.append(steady * (view.holders / view.holders.max()) ** _FAVOUR)
        weights = np.sqrt(worth[-1] / variance)
        views[name] = replace(view, mean=mean.astype("f4"), weights=weights.astype("f4"))
    return StyleModel(views), worth


def _projection(
    space: Space,
    worth: Sequence[Floats],
    groups: Sequence[_Group],
    emphasis: Floats,
    progress: Progress,
) -> list[tuple[Integers, Floats]]:
    """Step 2: for each view, the chosen columns and their rows of the matrix, in whole numbers."""
    least = np.sort(np.concatenate(worth))[-_PROJECTED:][0]
    columns = [np.flatnonzero(view >= least) for view in worth]
    shares = np.repeat(_SHARES, [len(at) for at in columns])
    within = np.empty((sum(len(group.texts) for group in groups), len(shares)), np.float32)
    between, start = [], 0
    for done, group in enumerate(groups):
        progress("Learning what tells authors apart", done, len(groups))
        placed = space.place(group.texts)[0]
        rows = np.hstack([view.take(at, axis=1) for view, at in zip(placed, columns, strict=True)])
        rows = (rows - rows.mean(axis=0)) * shares * np.float32(emphasis[group.genre] ** 0.5)
        members = _members(group.authors)
        each = members.sum(axis=1, keepdims=True)
        means = members @ rows / each
        between.append(means * np.sqrt(each))
        within[start : (start := start + len(rows))] = rows - means[group.authors]
    scatter = within.T @ within
    del within
    scatter.flat[:: len(scatter) + 1] += _RIDGE * scatter.trace() / len(scatter) + 1e-9
    root = cholesky(scatter, lower=True, overwrite_a=True)
    whitened = solve_triangular(root, np.concatenate(between).T, lower=True).T
    leading = leading_directions(whitened, min(_DIRECTIONS, len(whitened) - 1))
    matrix = solve_triangular(root.T, leading.T) * shares[:, None]
    matrix = np.rint(matrix * (127 / np.abs(matrix).max()))
    by_view = np.split(matrix, np.cumsum([len(at) for at in columns])[:-1])
    return list(zip(columns, by_view, strict=True))


def leading_directions(rows: Floats, number: int) -> Floats:
    """The first right singular vectors, by subspace iteration (Halko et al. 2011)."""
    basis = np.random.default_rng(0).standard_normal((len(rows), number + 32), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(rows @ (rows.T @ basis))[0]
    directions: Floats = np.linalg.svd(basis.T @ rows, full_matrices=False)[2][:number]
    return directions


def _members(labels: Integers) -> Floats:
    members: Floats = (labels == np.arange(labels.max() + 1)[:, None]).astype(np.float32)
    return members


def _dots(some: Floats, others: Floats) -> Floats:
    return np.asarray(np.einsum("tf,tf->f", some, others))
