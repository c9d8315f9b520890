"""The kernel of some writers' short pieces, in which any other text can be placed.

Many short pieces show how one writer's text varies, between dialogue and narration for example,
and a regression on them learns to look past that.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import run_starts
from whosehand.features.tables import CountTable
from whosehand.features.threads import in_threads
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.collection import Kernel
from whosehand.style.counting import SPARE_BITS, VIEW_OF_KIND, VIEWS, Columns, FeatureTable
from whosehand.style.model import Placed, mixed
from whosehand.style.views import SHARES, View, collection_views, to_directions

_SIZES = dict(zip(SHARES, (8000, 10_000, 5000, 800), strict=True))  # features in each view
_VIEW_BITS = np.uint64(3)
_FEW_WORKS = 20


class PieceKernel:
    """`works` numbers each piece's work, in order. Nothing here knows who wrote which."""

    def __init__(
        self, tables: Sequence[FeatureTable], works: Integers, writers: int, kept: Vocabulary
    ) -> None:
        vocabularies = _most_widespread(tables)
        self.columns = Columns(np.concatenate([each.keys for each in vocabularies]))
        self._edges = np.cumsum([*map(len, vocabularies)])[:-1]
        # Among few works, or with only one by each writer, a subject cannot be told from a style.
        strength = (works[-1] + 1 - writers) / (works[-1] + 1 + _FEW_WORKS)
        specs = list(collection_views(kept).values())

        def fitted(at: int) -> tuple[View, Floats]:
            view, pieces = View.fit(specs[at], vocabularies[at], counts[at])
            return _without_subjects(view, pieces, works, strength), pieces

        counts = self._counts(tables)
        self._views, placed = zip(*in_threads(fitted, range(len(specs))), strict=True)
        self.placed: Placed = list(placed)
        self.cosines = mixed(self.placed, self.placed)
        self.kernel = Kernel.of_short_texts(self.cosines)

    def place(self, *tables: FeatureTable) -> Placed:
        pairs = zip(self._views, self._counts(tables), strict=True)
        return [view.directions(counts)[0] for view, counts in pairs]

    def _counts(self, tables: Sequence[FeatureTable]) -> list[CountTable]:
        lengths = np.concatenate([table.lengths for table in tables])
        by_view = np.split(self.columns.dense(tables), self._edges, axis=1)
        return [CountTable(counts, lengths) for counts in by_view]


def _most_widespread(tables: Sequence[FeatureTable]) -> list[Vocabulary]:
    """In each view, the features that the most pieces have."""
    # With its view and its number of pieces in a key's spare bits, one plain sort groups all three.
    packed = np.concatenate(
        [
            table.keys
            | (table.document_frequencies() << 3 | VIEW_OF_KIND.take(table.kinds)).view(np.uint64)
            for table in tables
        ]
    )
    packed.sort()
    spare = (packed & (np.uint64(1) << SPARE_BITS) - np.uint64(1)).view(np.int64)
    packed >>= SPARE_BITS
    starts = run_starts(packed)[:-1]
    pieces = np.add.reduceat(spare >> int(_VIEW_BITS), starts)
    keys, views = packed.take(starts) << SPARE_BITS, spare.take(starts) & 7
    chosen = (views == VIEWS.index(name) for name in _SIZES)
    return [
        Vocabulary.heaviest(keys[own & (pieces > 1)], pieces[own & (pieces > 1)], size)
        for own, size in zip(chosen, _SIZES.values(), strict=True)
    ]


def _without_subjects(view: View, pieces: Floats, works: Integers, strength: float) -> View:
    """The view with less weight on features that cluster in single works, as a subject does.

    `pieces` is reweighted in place to match.
    """
    edges = run_starts(works.astype(np.uint64))
    sizes, squares = np.diff(edges), np.einsum("pf,pf->f", pieces, pieces)
    together = sum(np.square(pieces[start:stop].sum(axis=0)) for start, stop in pairwise(edges))
    covariances = (together - squares) / max(sizes @ (sizes - 1), 1)
    correlations = covariances / np.maximum(squares / len(pieces), 1e-12)
    factors = (1 - strength * correlations.clip(0, 1)).astype(np.float32)
    to_directions(pieces, factors)
    return replace(view, weights=view.weights * factors)
