"""What `screen` and `link` give: cases whose answer is one table, and which have no findings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from math import comb
from typing import Any

from whosehand.casework.case import Case
from whosehand.casework.findings import THROUGHOUT, Claim, Pair, Parallel
from whosehand.casework.request import Exhibit
from whosehand.tabular import flat, plain

_FEWEST_TRIALS = 20


class Screen(Case):
    """Its `explanations` go with the `flagged` texts."""

    @property
    def claims(self) -> Sequence[Claim]:
        """One for each text: the copies, then the worst fit first, then those with no ratio.

        In a class, each student who has no new text comes last.
        """
        return self.rows if self.request.class_name else self.outcome.claims

    @property
    def rows(self) -> list[Claim]:
        """The `claims`, and one for each author of earlier texts who has no new one."""
        return [*self.outcome.claims, *self.outcome.missing]

    @property
    def flagged(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.flagged]

    @property
    def copied(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.copied]

    @property
    def common_hands(self) -> list[Pair]:
        """The pairs of authors whose ill-fitting texts seem to be by one hand."""
        return [pair for pair in self.outcome.common_hands if pair.linked]

    @property
    def expected_flags(self) -> float:
        """How many of so many texts would be flagged, if all were by their claimed authors."""
        return self.outcome.expected_errors

    @property
    def outsiders_passing(self) -> float | None:
        """The share of outsiders' texts that would not be flagged. None if the trials are few."""
        passed, trials = self.outcome.outsiders
        return round(passed / trials, 4) if trials >= _FEWEST_TRIALS else None

    def sources(self, claim: Claim) -> list[Parallel]:
        """What a text copies or rewords, each as it is seen from that text."""
        return [each for place in claim.exhibits for each in self._sources.get(place, ())]

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        return (flat(_figures(claim)) for claim in self.claims)

    def as_json(self) -> Any:
        about: dict[str, object] = {"case": self.name, "expected_flags": self.expected_flags}
        about["outsiders_passing"] = self.outsiders_passing
        parallels = _both_ways(self.outcome.parallels, lambda each: each.exhibits[0])
        return [
            plain(_figures(c) | {"parallels": [p for at in c.exhibits for p in parallels[at]]})
            | about
            for c in self.claims
        ]

    @cached_property
    def _sources(self) -> Mapping[int, Sequence[Parallel]]:
        return sources_of(self.outcome.parallels, self.exhibits)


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


def sources_of(
    parallels: Sequence[Parallel], exhibits: Sequence[Exhibit]
) -> dict[int, list[Parallel]]:
    """Each new text's sources, by its place.

    A source makes up a third of the new text, or is another author's and lies mostly within it.

    One who hands in a draft beside the final text has not copied. Nor is a file its own source.
    """
    found = defaultdict(list)
    for each in (*parallels, *map(Parallel.reversed, parallels)):
        new, other = (exhibits[place] for place in each.exhibits)
        is_itself = (new.path, new.digest) == (other.path, other.digest) or new.role == other.role
        if new.role != "questioned" or (is_itself and new.author == other.author):
            continue
        has_most = each.other_share > 0.5 and new.author != other.author
        if has_most or each.share >= round(THROUGHOUT, 2):  # shares are rounded too
            found[each.exhibits[0]].append(each)
    return dict(found)


def _figures(claim: Claim) -> dict[str, object]:
    return {key: value for key, value in vars(claim).items() if key != "exhibits"}


def _both_ways(
    parallels: Sequence[Parallel], key: Callable[[Parallel], object]
) -> Mapping[object, list[Parallel]]:
    """Each as it is seen from either text, by a key."""
    found = defaultdict(list)
    for each in (*parallels, *map(Parallel.reversed, parallels)):
        found[key(each)].append(each)
    return found
