"""What cleaning has left out of a case, and the words in which it says so."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from whosehand.casework.cleaning.overlap import IN_OTHERS, ON_BOTH_SIDES, PARALLEL, PROMPTS, Cut
from whosehand.casework.cleaning.works import REPEATED, CaseWork, Part
from whosehand.casework.request import Role
from whosehand.corpus.copies import redundant
from whosehand.corpus.formulas import LONG_PHRASES
from whosehand.corpus.omissions import BEYOND_SAMPLE
from whosehand.errors import first_few
from whosehand.readers.guesses import loss_warnings

ROLES: dict[Role, str] = {
    "questioned": "questioned texts",
    "known": "known texts",
    "reference": "reference",
}

_LONG = f"Runs of {LONG_PHRASES.words} or more words that"
_QUOTED = "a quotation or a set formula is no evidence of style"
_CUTS = {
    ON_BOTH_SIDES: (f"{_LONG} are on both sides", _QUOTED),
    IN_OTHERS: (f"{_LONG} two texts share", _QUOTED),
    PROMPTS: (
        "Phrases that two texts have in the same order",
        "a questionnaire's prompts or a form's wording are no evidence of style",
    ),
    PARALLEL: ("Passages that run parallel in two texts", "they seem to have one source"),
}


@dataclass
class Notes:
    """`parts` are by place, in their latest state."""

    warnings: list[str] = field(default_factory=list)
    parts: dict[int, Part] = field(default_factory=dict)
    _dropped: dict[str, tuple[int, list[int], list[str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, parts: Sequence[Part]) -> Self:
        """Starts with a warning for each role that was sampled. For a reference that is normal."""
        warnings = [
            f"The {ROLES[exhibit.role]} are too many to weigh whole. A sample was drawn, which "
            f"leaves out {words:,} words."
            for _, exhibit, _, _ in parts
            if (words := exhibit.left_out.get(BEYOND_SAMPLE)) and exhibit.role != "reference"
        ]
        return cls(warnings, {part.place: part for part in parts})

    def record(self, parts: Iterable[Part]) -> None:
        self.parts.update((part.place, part) for part in parts)

    def record_cleaned(self, parts: Sequence[Part]) -> None:
        """Repeats get a warning, and so does a guess that takes most of a text."""
        self.record(parts)
        weighed = (part for part in parts if part.exhibit.role != "reference")
        self.warnings += loss_warnings(
            (part.exhibit.path, part.account.left_out, part.account.used)
            for part in weighed
            if REPEATED not in part.account.left_out
        )
        repeats = (part for part in parts if REPEATED in part.account.left_out)
        self._say_dropped(repeats, "a copy of another of them")

    def record_cut(self, cut: Cut) -> None:
        """A warning for each kind of wording that was cut.

        Reworded works are passed over here, since they get a warning when they are dropped.
        """
        self.record(cut.parts)
        going = {part.place for work in cut.reworded for part in work.parts}
        parts = [part for part in cut.parts if part.place not in going]
        for reason, (what, why) in _CUTS.items():
            lost = [part for part in parts if reason in part.account.left_out]
            asked = [part for part in lost if part.exhibit.role == "questioned"]
            others = [part for part in lost if part.exhibit.role != "questioned"]
            words = sum(part.account.left_out[reason] for part in asked)
            places = [paths(others)] * bool(others)
            places += [f"{paths(asked)} ({words:,} words)"] * bool(asked)
            if places:
                self.warnings.append(f"{what} were cut from {' and from '.join(places)}: {why}.")

    def drop_reworded(self, works: Sequence[CaseWork], cut: Cut) -> list[CaseWork]:
        """What is left of the works, without those that run parallel to others throughout."""
        why = "parallel to another text throughout"
        return self.drop(cut.rests(works), cut.reworded.__contains__, PARALLEL, why)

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
        if why:
            self._say_dropped(dropped, why)
        return [work for work in works if work not in gone]

    def drop_copies(self, works: Sequence[CaseWork]) -> list[CaseWork]:
        if len(works) < 2:
            return list(works)
        shingles, wordings = [work.shingles for work in works], [work.wording for work in works]
        copies = {works[at] for at in redundant(shingles, wordings, [w.author for w in works])}
        return self.drop(works, copies.__contains__, REPEATED, "a copy of another of them")

    def _say_dropped(self, parts: Iterable[Part], why: str) -> None:
        """One warning serves for all the authors of a role, who may be thousands."""
        for part in parts:  # kept in order, since sorting anew for each author would be quadratic
            opening = f"Dropped from the {ROLES[part.exhibit.role]}, as {why}"
            at, places, names = self._dropped.setdefault(opening, (len(self.warnings), [], []))
            places.insert(index := bisect(places, part.place), part.place)
            names.insert(index, part.exhibit.path)
            self.warnings[at : at + 1] = [f"{opening}: {first_few(names)}."]


def paths(parts: Iterable[Part]) -> str:
    return first_few([part.exhibit.path for part in sorted(parts, key=lambda part: part.place)])


def absent_authors(parts: Iterable[Part]) -> dict[str, str]:
    """The reference authors of whom nothing was used, each with the main reason."""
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
