"""The first pass over many writers: who is nearest to a text, and which of them to each other.

1. The views are fitted to the writers' sketches, so that the writers are their own population.
2. In a very large crowd, one product for each writer picks those who are worth a closer look.
3. The kernel leaves out what the other writers explain, such as a genre or a common subject.
4. What is left is given as a standing: in standard deviations above the usual writer.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from whosehand.casework.search.sketches import WIDTHS, Sketch, Sketcher, tables
from whosehand.features.arrays import Floats, Integers
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.collection import Kernel
from whosehand.style.model import Placed, mixed
from whosehand.style.views import SHARES, View

SHORTLIST = 16  # the nearest writers, who are weighed

# Up to so many writers share one kernel. Of more, each text gets a kernel of its nearest.
_ALL_MEMBERS, _NEAREST = 1200, 300
_RIDGE = 1.0
_FLAT = 1e-9


class Crowd:
    """The writers' sketches, ready to be searched. No search depends on an earlier one."""

    def __init__(self, sketches: Sequence[Sketch], form: Sketcher) -> None:
        self._sketches, self._form = sketches, form

    def nearest(self, text: Sketch) -> tuple[Integers, Floats]:
        """Every writer's place, nearest first; and the standings of the kernel's members."""
        if len(self._sketches) <= _ALL_MEMBERS:
            order, members = np.arange(len(self._sketches)), self._everyone
        else:
            order = np.argsort(-self._likenesses(text), kind="stable")
            members = _Members([self._sketches[at] for at in order[:_NEAREST]], self._form)
        weights = members.kernel.weights(mixed(members.place(text), members.placed))[0]
        ranks = np.argsort(-weights, kind="stable")
        order[: len(ranks)] = order[ranks]
        return order, _standardised(weights)[ranks]

    def pairs(self) -> Floats:
        """Writers by writers: a row has every other writer's standing for that writer's texts."""
        inverse = _Members(self._sketches, self._form).kernel.inverse
        weights = np.divide(inverse, -inverse.diagonal().copy()[:, None], out=inverse)
        np.fill_diagonal(weights, 0)
        return _standardised(weights)

    @cached_property
    def _everyone(self) -> "_Members":
        return _Members(self._sketches, self._form)

    @cached_property
    def _sample(self) -> "_Members":
        places = np.linspace(0, len(self._sketches) - 1, _NEAREST).astype(int)
        return _Members([self._sketches[at] for at in places], self._form)

    def _likenesses(self, text: Sketch) -> Floats:
        """Step 2. What a writer's length alone would give is taken out of the product."""
        parts = zip(SHARES.values(), self._sample.views, self._sample.place(text), strict=True)
        weights = np.concatenate(
            [
                share * view.weights * own[0] / max(np.linalg.norm(view.weights), _FLAT)
                for share, view, own in parts
            ]
        ).astype(np.float32)
        products = [weights.take(each.columns) @ each.roots for each in self._sketches]
        sizes = np.sqrt([each.lengths[0] + 1.0 for each in self._sketches])
        terms = np.vander(sizes / sizes.mean(), 4)
        return np.asarray((products - terms @ np.linalg.lstsq(terms, products)[0]) / sizes**0.5)


class _Members:
    def __init__(self, sketches: Sequence[Sketch], form: Sketcher) -> None:
        self.views, self.placed = list[View](), Placed()
        for (name, spec), table in zip(form.views.items(), tables(sketches), strict=True):
            columns = Vocabulary(np.arange(WIDTHS[name], dtype=np.uint64))
            view, own = View.fit(spec, columns, table)
            self.views.append(view)
            self.placed.append(own)

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel.of(mixed(self.placed, self.placed), _RIDGE)

    def place(self, text: Sketch) -> Placed:
        pairs = zip(self.views, tables([text]), strict=True)
        return [view.directions(table)[0] for view, table in pairs]


def _standardised(values: Floats) -> Floats:
    """Along the last axis. The spread is a mean deviation, which a true match hardly widens."""
    apart = values - np.median(values, axis=-1, keepdims=True)
    spread = np.sqrt(np.pi / 2) * np.abs(apart).mean(axis=-1, keepdims=True)
    return np.asarray(apart / np.maximum(spread, _FLAT))
