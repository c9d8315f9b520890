"""A case's writers, of whom some are its candidates, by name."""

from collections.abc import Mapping, Sequence

from whosehand.casework.naming import Order
from whosehand.casework.ranking import Ranker, Ranking
from whosehand.corpus.forms import Aspect
from whosehand.style.sides import Side
from whosehand.style.weighing import Ratio, Weigher


class CaseWriters:
    """`known` has the candidates. Each one's rivals and the reference are the other writers."""

    def __init__(self, weigher: Weigher, known: Mapping[str, Side]) -> None:
        self.weigher, self.known = weigher, known
        self._rankers: dict[Aspect, Ranker] = {}

    def expect(self, texts: Sequence[Side]) -> None:
        """Compare texts ahead of their weighing, with the least set aside that can be."""
        least = min((side.lacking for side in self.known.values()), key=len)
        for aside in {text.lacking | least for text in texts}:
            self.weigher.compare_each([t for t in texts if t.lacking | least == aside], aside)

    def weigh(self, questioned: Side, names: Sequence[str]) -> dict[str, Ratio | None]:
        ratios = self.weigher.weigh_each(questioned, [self.known[name] for name in names])
        return {name: ratios.get(self.known[name]) for name in names}

    def order(self, questioned: Side) -> Order:
        def rank(aside: Aspect) -> Ranking:
            return self.ranker(aside).rank(self.weigher.compare(questioned, aside))

        return Order.of({n: k.lacking | questioned.lacking for n, k in self.known.items()}, rank)

    def ranker(self, aside: Aspect) -> Ranker:
        """Ranks the candidates who lack no more than these aspects. There must be two or more."""
        if aside not in self._rankers:
            able = [side for side in self.known.values() if side.lacking in aside]
            self._rankers[aside] = Ranker(self.weigher.counted(aside), able)
        return self._rankers[aside]

    def forget(self) -> None:
        """Let go of the kernels, which can be made again."""
        self._rankers = {}
        self.weigher.forget()
