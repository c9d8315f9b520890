"""What `screen` and `link` give: cases whose answer is one table, and which have no findings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import comb
from typing import Any

from whosehand.casework.case import Case
from whosehand.casework.findings import Claim, Pair, Parallel
from whosehand.tabular import flat, plain


class Screen(Case):
    """Its `explanations` go with the `flagged` texts."""

    @property
    def claims(self) -> Sequence[Claim]:
        """One for each text, worst fit first. Those that could not be weighed come last."""
        return self.outcome.claims

    @property
    def flagged(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.flagged]

    @property
    def expected_flags(self) -> float:
        """How many of so many texts would be flagged, if all were by their claimed authors."""
        return self.outcome.expected_errors

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        return (flat(vars(claim)) for claim in self.claims)

    def as_json(self) -> Any:
        about = {"case": self.name, "expected_flags": self.expected_flags}
        parallels = _both_ways(self.outcome.parallels, lambda each: each.text)
        return [plain(vars(c) | {"parallels": parallels[c.text]}) | about for c in self.claims]


class Links(Case):
    """Its `explanations` go with the first `links`."""

    @property
    def pairs(self) -> Sequence[Pair]:
        """Those that were weighed, strongest first; then those whose texts have one source."""
        return self.outcome.pairs

    @property
    def links(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.linked]

    @property
    def expected_false(self) -> float:
        """How many of the `links` are likely to be false."""
        return self.outcome.expected_errors

    @property
    def authors(self) -> int:
        """How many were compared."""
        return len({each.author for each in self.exhibits}) - len(self.outcome.absent)

    @property
    def possible_pairs(self) -> int:
        return comb(self.authors, 2)

    @property
    def groups(self) -> list[list[str]]:
        """The authors whom links join, directly or through others. The strongest comes first."""
        group_of: dict[str, frozenset[str]] = {}
        for pair in self.links:
            one, other = (group_of.get(name, {name}) for name in (pair.first, pair.second))
            group_of |= dict.fromkeys(members := frozenset({*one, *other}), members)
        return list(map(sorted, dict.fromkeys(group_of[pair.first] for pair in self.links)))

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        return (flat(vars(pair)) for pair in self.pairs)

    def as_json(self) -> Any:
        about = {"case": self.name, "expected_false": self.expected_false}
        parallels = _both_ways(self.outcome.parallels, lambda p: (p.author, p.other_author))
        rows = (vars(p) | {"parallels": parallels[p.first, p.second]} for p in self.pairs)
        return [plain(row) | about for row in rows]


def _both_ways(
    parallels: Sequence[Parallel], key: Callable[[Parallel], object]
) -> Mapping[object, list[Parallel]]:
    """Each as it is seen from either text, by a key."""
    found = defaultdict(list)
    for each in (*parallels, *map(Parallel.reversed, parallels)):
        found[key(each)].append(each)
    return found
