"""What screening has left out of a case, and the words in which it says so."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from whosehand.casework.cleaning.works import REPEATED, CaseWork, Part
from whosehand.casework.request import Exhibit, Role
from whosehand.corpus.copies import redundant
from whosehand.corpus.omissions import BEYOND_SAMPLE
from whosehand.errors import first_few
from whosehand.readers.guesses import loss_warnings

ROLES: dict[Role, str] = {
    "questioned": "questioned texts",
    "known": "known texts",
    "reference": "reference",
}


@dataclass
class Notes:
    """`parts` are by place, in their latest state."""

    warnings: list[str] = field(default_factory=list)
    parts: dict[int, Part] = field(default_factory=dict)
    _dropped: dict[str, tuple[int, list[int], list[str]]] = field(default_factory=dict)

    def record(self, parts: Iterable[Part]) -> None:
        self.parts.update((part.place, part) for part in parts)

    def say_sampled(self, exhibits: Iterable[Exhibit]) -> None:
        """A reference is sampled as a matter of course, which only the accounts tell."""
        self.warnings += [
            f"The {ROLES[exhibit.role]} are too many to weigh whole. A sample was drawn, which "
            f"leaves out {words:,} words."
            for exhibit in exhibits
            if (words := exhibit.left_out.get(BEYOND_SAMPLE)) and exhibit.role != "reference"
        ]

    def record_cleaned(self, parts: Sequence[Part]) -> None:
        """Repeats get a warning, and so does a guess that takes most of a text."""
        self.record(parts)
        weighed = (part for part in parts if part.exhibit.role != "reference")
        self.warnings += loss_warnings(
            (part.exhibit.path, part.account.left_out, part.account.used)
            for part in weighed
            if REPEATED not in part.account.left_out
        )
        repeats = defaultdict(list)
        for part in parts:
            if REPEATED in part.account.left_out:
                repeats[part.exhibit.role].append(part)
        for same_role in repeats.values():
            self._say_dropped(same_role, "a copy of another of them")

    def drop(
        self,
        works: Sequence[CaseWork],
        unfit: Callable[[CaseWork], bool],
        reason: str,
        why: str | None = None,
    ) -> list[CaseWork]:
        """The works that are fit. `reason` is for the accounts, and `why` for a warning."""
        gone = dict.fromkeys(filter(unfit, works))
        dropped = [part for work in gone for part in work.parts]
        self.record(part.dropped(reason) for part in dropped)
        if dropped and why:
            self._say_dropped(dropped, why)
        return [work for work in works if work not in gone]

    def drop_copies(self, works: Sequence[CaseWork]) -> list[CaseWork]:
        shingles, wordings = [work.shingles for work in works], [work.wording for work in works]
        copies = {works[at] for at in redundant(shingles, wordings, [w.author for w in works])}
        return self.drop(works, copies.__contains__, REPEATED, "a copy of another of them")

    def _say_dropped(self, parts: Sequence[Part], why: str) -> None:
        """One warning serves for all the authors, who may be thousands."""
        opening = f"Dropped from the {ROLES[parts[0].exhibit.role]}, as {why}"
        at, places, names = self._dropped.setdefault(opening, (len(self.warnings), [], []))
        for part in parts:  # kept in order, since sorting anew for each author would be quadratic
            places.insert(index := bisect(places, part.place), part.place)
            names.insert(index, part.exhibit.path)
        self.warnings[at : at + 1] = [f"{opening}: {first_few(names)}."]


def paths(parts: Iterable[Part]) -> str:
    return first_few([part.exhibit.path for part in sorted(parts, key=lambda part: part.place)])


def absent_authors(parts: Iterable[Part]) -> dict[str, str]:
    """The reference authors of whom nothing was used, each with what most of their words were."""
    reasons, present = defaultdict[str, Counter[str]](Counter), set()
    for part in parts:
        if part.exhibit.role == "reference" and (author := part.exhibit.author):
            if part.account.used:
                present.add(author)
            else:
                reasons[author].update(part.account.left_out)
                del reasons[author][BEYOND_SAMPLE]
    return {
        author: max(lost, key=lost.__getitem__, default="no text")
        for author, lost in sorted(reasons.items())
        if author not in present
    }
