"""How alike a questioned and a known text are, beside how alike each one's own parts are.

A genre or a subject that both texts share raises all three. Only a shared hand makes the two
texts as alike as their parts, so the parts are the yardstick.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from whosehand.corpus.cuts import cut
from whosehand.features.arrays import Floats, Integers
from whosehand.features.tables import Bundle, CountTable
from whosehand.features.threads import in_threads
from whosehand.features.words import count_words
from whosehand.style.model import Placed, StyleModel, compare
from whosehand.style.novelty import Novelty
from whosehand.style.views import PHRASES, to_directions

QUESTIONED_PARTS, KNOWN_PARTS = 2, 4

_AT_ONCE = 12  # texts, whose tables then stay in the processor's cache


class Profiles(NamedTuple):
    """Some texts in one space. Each array's first axes are views and texts.

    A text has rows: first the whole, then its parts. `among` is rows by rows, and `anchored` is
    rows by the space's anchors. `sizes` says how far out each text lay.
    """

    wholes: Placed
    sizes: Floats
    among: Floats
    anchored: Floats
    words: Integers
    novelty: Floats

    def take(self, texts: Integers) -> "Profiles":
        """Without the wholes, which are large: take their products first."""
        sizes, among, anchored = (each[:, texts] for each in self[1:4])
        return Profiles([], sizes, among, anchored, self.words[texts], self.novelty[texts])


class Metric(NamedTuple):
    """Takes out of every product what the anchors explain. Each array's first axis is views.

    Texts are centred on the mean of the anchors that `centre` weighs, whose products with the
    anchors are `centre_anchored`. Then x.y becomes x.y - (x.anchors) damping (y.anchors).
    """

    damping: Floats
    centre: Floats
    centre_anchored: Floats

    @classmethod
    def without(cls, products: Floats, directions: Floats, ridge: float, centre: Floats) -> Self:
        """Damp `directions`, each a weighted sum of the anchors, which have these `products`."""
        among = directions @ products @ directions.T + ridge * np.eye(len(directions))
        damping = directions.T @ np.linalg.solve(among, directions[None])
        return cls(damping, centre, products @ centre)


class Likeness(NamedTuple):
    """Cosines, by view: `between` is questioned by known texts, and each side has its own figures.

    `unlike` is how far apart the two lie in what the anchors explain: in genre and register.
    """

    between: Floats
    questioned: "Within"
    known: "Within"
    unlike: Floats


class Within(NamedTuple):
    """Views by texts: the mean cosine of a text's parts, and the share of it that is left."""

    within: Floats
    left: Floats


@dataclass(frozen=True)
class Space:
    """A style model, and anchors to which every text is related.

    A `projection` has, for each view, some columns and a matrix. It gives one more view.
    """

    model: StyleModel
    novelty: Novelty
    anchors: Placed
    projection: Sequence[tuple[Integers, Floats]] = ()

    def place(self, texts: Sequence[str], parts: int = 0) -> tuple[Placed, Floats, Floats]:
        """Folded texts, each followed by its parts: their directions, sizes and novelty."""
        bundle = Bundle([part for text in texts for part in _parts(text, parts or 1)])
        placed, sizes = [], []
        for name, view in self.model.views.items():
            table = bundle.ngrams(view.features).table(view.vocabulary)
            table = _with_wholes(table, parts) if parts else table
            if name == PHRASES:
                novelty = self.novelty(CountTable._make(each[:: parts + 1] for each in table))
            directions, size = view.directions(table)
            placed.append(directions)
            sizes.append(size)
        if self.projection:
            by_view = zip(placed, self.projection, strict=True)
            placed.append(
                np.sum([view.take(at, axis=1) @ by for view, (at, by) in by_view], axis=0)
            )
            sizes.append(to_directions(placed[-1]))
        return placed, np.array(sizes)[:, :: parts + 1], novelty

    def with_anchors(self, texts: Sequence[str]) -> "Space":
        """The space with these texts as further anchors."""
        first = len(self.anchors[0])
        anchors = [
            np.empty((first + len(texts), view.shape[1]), np.float32) for view in self.anchors
        ]

        def fill(start: int) -> None:
            placed = self.place(texts[start : start + 2 * _AT_ONCE])[0]
            for view, rows in zip(anchors, placed, strict=True):
                view[first + start :][: len(rows)] = rows

        for view, old in zip(anchors, self.anchors, strict=True):
            view[:first] = old
        in_threads(fill, range(0, len(texts), 2 * _AT_ONCE))
        return replace(self, anchors=anchors)

    def profiles(self, texts: Sequence[str], parts: int) -> Profiles:
        blocks = in_threads(lambda block: self._profiles(block, parts), _blocks(texts))
        wholes, sizes, among, anchored, novelty = zip(*blocks, strict=True)
        return Profiles(
            [np.concatenate(view) for view in zip(*wholes, strict=True)],
            np.concatenate(sizes, axis=1),
            np.concatenate(among, axis=1),
            np.concatenate(anchored, axis=1),
            np.array([count_words(text) for text in texts]),
            np.concatenate(novelty),
        )

    def _profiles(
        self, texts: Sequence[str], parts: int
    ) -> tuple[Placed, Floats, Floats, Floats, Floats]:
        placed, sizes, novelty = self.place(texts, parts)
        by_text = [view.reshape(len(texts), parts + 1, -1) for view in placed]
        among = np.array([view @ view.swapaxes(1, 2) for view in by_text], float)
        anchored = compare(placed, self.anchors).reshape(*among.shape[:3], -1)
        return [view[:, 0] for view in by_text], sizes, among, anchored, novelty


def likeness(questioned: Profiles, known: Profiles, products: Floats, metric: Metric) -> Likeness:
    """`products` are those of the wholes: views by questioned by known texts."""
    (asked, of_asked), (held, of_held) = (_centred(each, metric) for each in (questioned, known))
    explained = asked.damped @ held.anchored.swapaxes(1, 2)
    left = products - asked.shift[:, :, None] - held.shift[:, None] - explained
    between = left / np.sqrt(of_asked.left[:, :, None] * of_held.left[:, None])
    unlike = asked.explained[:, :, None] + held.explained[:, None] - 2 * explained
    return Likeness(between, of_asked, of_held, unlike)


class _Whole(NamedTuple):
    anchored: Floats
    damped: Floats
    shift: Floats
    explained: Floats


def _centred(texts: Profiles, metric: Metric) -> tuple[_Whole, Within]:
    # Anchors beyond the metric's own are for another to use.
    anchored = texts.anchored[..., : len(metric.centre)]
    middle = (metric.centre_anchored @ metric.centre)[:, None, None]
    shift = anchored @ metric.centre - middle / 2
    anchored = anchored - metric.centre_anchored[:, None, None]
    damped = (anchored.reshape(len(anchored), -1, len(metric.centre)) @ metric.damping).reshape(
        anchored.shape
    )
    explained = damped @ anchored.swapaxes(2, 3)
    left = texts.among - shift[..., None] - shift[..., None, :] - explained
    squares = left.diagonal(axis1=2, axis2=3).clip(min=1e-3)
    cosines = left / np.sqrt(squares[..., None] * squares[..., None, :])
    first, second = np.triu_indices(left.shape[-1] - 1, 1)
    within = cosines[..., first + 1, second + 1].mean(axis=-1)
    whole = _Whole(anchored[:, :, 0], damped[:, :, 0], shift[..., 0], explained[..., 0, 0])
    return whole, Within(within, squares[..., 0])


def _blocks(texts: Sequence[str]) -> list[Sequence[str]]:
    return [texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE)]


def _parts(text: str, number: int) -> list[str]:
    if number == 1:
        return [text]
    edges = np.arange(number + 1) * count_words(text) // number
    return cut(text, pairwise(edges.tolist()))


def _with_wholes(table: CountTable, parts: int) -> CountTable:
    def led_by_sum(rows: NDArray[Any]) -> NDArray[Any]:
        by_text = rows.reshape(-1, parts, *rows.shape[1:])
        together = np.concatenate([by_text.sum(axis=1, keepdims=True), by_text], axis=1)
        return together.reshape(-1, *rows.shape[1:])

    return CountTable(led_by_sum(table.counts), led_by_sum(table.lengths))
