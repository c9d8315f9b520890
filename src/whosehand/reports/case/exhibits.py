"""A case's documents under their labels: in sentences, and in the list that a report ends with."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple, get_args

from whosehand.casework.case import Case
from whosehand.casework.findings import Finding
from whosehand.casework.request import Role
from whosehand.reports.case.figures import counted

_LISTED = {"questioned": 24, "known": 24, "reference": 0}  # beyond so many, they go by author
_MOST_GROUPS = 36


class ExhibitRow(NamedTuple):
    """One exhibit, or several with a hash of their hashes. `words` is None if it is not known."""

    labels: str
    name: str
    words: int | None
    used: bool
    hash: str
    text_hash: str | None
    size: int


class Exhibits:
    def __init__(self, case: Case) -> None:
        self._case, self.labels = case, case.labels
        self._several = case.request.kind == "attribute"
        self._by_path = defaultdict[str, list[int]](list)
        for place, exhibit in enumerate(case.exhibits):
            self._by_path[exhibit.path].append(place)

    def of(self, role: Role, author: str | None = None) -> str:
        return self._range(self._places(role, author))

    def words(self, author: str) -> int | None:
        """Of a candidate's known texts."""
        return self._words(self._places("known", author))

    def questioned(self, finding: Finding) -> str:
        if len(self._case.findings) == 1:
            return self.of("questioned")
        path, _, more = finding.questioned.partition(" and ")
        if places := self._by_path.get(finding.questioned):
            return self.labels[places[0]]
        places = self._by_path.get(path)
        return f"{self.labels[places[0]]} and {more}" if places else finding.questioned

    def labelled(self, sentence: str, about: Role | None = None) -> str:
        """With a label before each file that it names.

        A name that files of several roles bear gets none, unless the sentence is `about` one role.
        """

        def label(found: re.Match[str]) -> str:
            roles = defaultdict[Role, list[int]](list)
            for place in self._by_path[found[0]]:
                roles[self._case.exhibits[place].role].append(place)
            meant = [places for role, places in roles.items() if role == about or len(roles) == 1]
            return f"{self._range(meant[0])} ({found[0]})" if meant else found[0]

        # A bare word may be a file's name, but is more likely a word.
        named = [path for path in self._by_path if path in sentence and not path.isalpha()]
        named = [path for path in named if not path.isdigit()]
        paths = "|".join(map(re.escape, sorted(named, key=len, reverse=True))) or "(?!)"
        return re.sub(rf"(?<!\S)(?:{paths})(?=[.,:;]?(?:\s|$))", label, sentence)

    def entries(self) -> Iterator[ExhibitRow]:
        for role in get_args(Role):
            places, groups = self._places(role), defaultdict[str | None, list[int]](list)
            for place in places:
                groups[self._case.exhibits[place].author].append(place)
            if len(places) <= _LISTED[role]:
                yield from (self._entry([place]) for place in places)
            else:
                yield from map(
                    self._entry, groups.values() if len(groups) <= _MOST_GROUPS else [places]
                )

    def rows(self) -> list[dict[str, object]]:
        """Every exhibit by itself."""
        return [
            {"label": self.labels[place], "path": each.path, "author": each.author or each.writer}
            | {"words": self._words([place]), "sha256": each.original, "text_sha256": each.digest}
            | {"left_out": self.left_out(place)}
            for place, each in enumerate(self._case.exhibits)
        ]

    def left_out(self, place: int) -> str:
        accounts = self._case.outcome.accounts
        lost = accounts[place].left_out.items() if accounts else ()
        return "; ".join(f"{counted(words, 'word')} of {why}" for why, words in lost)

    def _entry(self, places: Sequence[int]) -> ExhibitRow:
        own = [self._case.exhibits[place] for place in places]
        about = self._words(places), not set(places).isdisjoint(self._case.outcome.used)
        authors = sorted({each.author for each in own if each.author})
        by = counted(len(authors), "author") if authors[1:] else "".join(authors)
        if not own[1:]:
            (one,) = own
            name = f"{one.path}, by {by}" if self._several and by not in one.path else one.path
            text_hash = one.digest if one.digest != one.original else None
            return ExhibitRow(self._range(places), name, *about, one.original, text_hash, 1)
        lines = "".join(sorted(f"{each.original}\n" for each in own))
        name = counted(len(own), "text") + f" by {by}" * bool(by)
        together = sha256(lines.encode()).hexdigest()
        return ExhibitRow(self._range(places), name, *about, together, None, len(own))

    def _places(self, role: Role, author: str | None = None) -> list[int]:
        return [
            place
            for place, each in enumerate(self._case.exhibits)
            if each.role == role and author in (None, each.author)
        ]

    def _words(self, places: Sequence[int]) -> int | None:
        accounts = self._case.outcome.accounts
        return sum(accounts[place].used for place in places) if accounts else None

    def _range(self, places: Sequence[int]) -> str:
        labels = [self.labels[place] for place in places]
        if len(labels) < 3:
            return " and ".join(labels)
        if places[-1] - places[0] < len(places):
            return f"{labels[0]} to {labels[-1]}"
        return f"{labels[0]} and {len(labels) - 1:,} more"
