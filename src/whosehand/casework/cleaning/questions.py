"""The cleaning of a dispute, in which each questioned text is set against the rest.

The known texts and the reference are cleaned once, in the same way. The reference also loses
whatever may be by the case's own writers. Each questioned text is then compared with them
separately.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import PurePath
from typing import NamedTuple

from whosehand.calibration.verdicts import Reason
from whosehand.casework.cleaning.material import CLEANING, clean, in_language, in_role, languages_of
from whosehand.casework.cleaning.notes import Notes, absent_authors, paths
from whosehand.casework.cleaning.overlap import KnownPhrases
from whosehand.casework.cleaning.parallels import one_source
from whosehand.casework.cleaning.works import (
    REPEATED,
    CaseWork,
    Part,
    by_author,
    name_of,
    whole_parts,
)
from whosehand.casework.findings import Parallel
from whosehand.casework.request import Account, Exhibit, Shortlist
from whosehand.corpus.copies import CopyIndex
from whosehand.corpus.works import SHORTEST_WORK
from whosehand.errors import first_few
from whosehand.progress import Progress, unheard
from whosehand.readers.languages import UNKNOWN

Works = Mapping[str, Sequence[CaseWork]]


class Question(NamedTuple):
    """What one questioned text, or several by one hand, is to be weighed on.

    `known` has every candidate. `nameless` are the reference's works that have no author. With a
    `fault` nothing can be weighed. Works that cleaning did not change are the same objects in every
    question, so results for them can be cached.
    """

    name: str
    language: str
    questioned: Sequence[CaseWork]
    known: Works
    reference: Works
    nameless: Sequence[CaseWork]
    fault: str | None
    warnings: Sequence[str]
    shortlist: Shortlist | None = None
    code: Reason = Reason.UNFIT_TEXT
    """Of the `fault`."""
    parallels: Sequence[Parallel] = ()

    def shortlisted(self, shortlist: Shortlist) -> "Question":
        """With no other candidates than these."""
        known = {name: self.known[name] for name in shortlist.standings if name in self.known}
        return self._replace(known=known, shortlist=shortlist)

    @property
    def words(self) -> int:
        """The questioned words that are left, as the accounts count them."""
        return sum(work.used for work in self.questioned)


class Dispute(NamedTuple):
    """`accounts` are by exhibit. `absent` says why a reference author is missing.

    Where comparisons differ, an account is of the one that used the most.
    """

    language: str
    questions: Sequence[Question]
    warnings: Sequence[str]
    accounts: Sequence[Account]
    absent: Mapping[str, str]


def dispute_of(
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    together: bool,
    progress: Progress = unheard,
) -> Dispute:
    """`texts` are by digest. `together` makes one comparison of all the questioned texts."""
    progress(CLEANING, 0, None)
    notes = Notes.of(parts := whole_parts(exhibits, texts))
    others = [part for part in parts if part.exhibit.role != "questioned"]
    works, formulas = clean(_without_namesakes(others, notes), notes, progress=progress)
    known = in_role(works, "known")
    reference = notes.drop_copies(_without_suspects(in_role(works, "reference"), known, notes))
    known = notes.drop_copies(known)
    named = (each.author or "" for each in exhibits if each.role == "known")
    candidates = dict.fromkeys([*(work.author for work in known), *named])
    languages = languages_of(known)
    others_in = cache(partial(_Others, known, reference, tuple(candidates)))

    questions, states = [], []
    for done, group in enumerate(questioned_groups(parts, together), 1):
        progress(CLEANING, done, None)
        own = Notes(list(notes.warnings))
        works = clean(group, own, formulas, one_hand=True).works
        written_in = languages_of(works)
        language = max(languages or written_in or [UNKNOWN], key=written_in.__getitem__)
        questions.append(others_in(language).question(name_of(group), works, own))
        states.append((own.parts, others_in(language).notes.parts))
    final = _most_used(notes.parts, states)
    return Dispute(
        Counter(each.language for each in questions).most_common(1)[0][0],
        questions,
        list(dict.fromkeys(warning for each in questions for warning in each.warnings)),
        [part.account for part in final],
        absent_authors(final),
    )


def questioned_groups(parts: Sequence[Part], together: bool) -> Iterable[list[Part]]:
    groups = defaultdict[object, list[Part]](list)
    for part in parts:
        if (exhibit := part.exhibit).role == "questioned":
            work = (exhibit.writer, exhibit.work) if exhibit.work else part.place
            groups[None if together else work].append(part)
    return groups.values()


class _Others:
    """The known and reference works in one language, ready for any number of questioned texts."""

    def __init__(
        self,
        known: Sequence[CaseWork],
        reference: Sequence[CaseWork],
        candidates: Sequence[str],
        language: str,
    ) -> None:
        self.notes, self._language, self._candidates = Notes(), language, candidates
        self._known = in_language(known, language, self.notes)
        self._reference = in_language(reference, language, self.notes)
        self._phrases = KnownPhrases(self._known, self._reference)
        self._copies = CopyIndex([work.shingles for work in self._reference])
        # Usually nothing is cut from a side, and then the cache gives every question the same
        # object.
        self._by_candidate, self._by_author = cache(self._new_known), cache(_new_reference)
        self._authors = {work.author for work in self._reference} - {""}

    def question(self, name: str, works: Sequence[CaseWork], notes: Notes) -> Question:
        language, fault = self._language, None
        notes.warnings += self.notes.warnings
        if not works:
            fault = f"{name} has no words of its writer's own."
        elif (written_in := languages_of(works)) and language not in written_in:
            fault = (
                f"{name} is in {next(iter(written_in)).title()} and the known texts are in "
                f"{language.title()}. Style cannot be compared across languages."
            )
        else:
            works = in_language(works, language, notes)
        reference = self._apart_from(works, notes)
        apart = set(self._reference).difference(reference)
        cut = self._phrases.cut_shared(works, apart)
        notes.record_cut(cut)
        in_reference = any(part.exhibit.role == "reference" for part in cut.parts)
        source = "known or reference texts" if in_reference else "a known text"
        questioned = notes.drop_reworded(works, cut)
        why = f"a copy of {source}"
        questioned = notes.drop(questioned, cut.copies.__contains__, REPEATED, why)
        known = self._by_candidate(tuple(notes.drop_reworded(self._known, cut)))
        others = self._by_author(tuple(notes.drop_reworded(reference, cut)))
        left = {"questioned": bool(questioned), "known": any(known.values()), "reference": True}
        code = Reason.UNFIT_TEXT
        if not all(left[work.role] for work in cut.reworded):
            fault = one_source(name, (each.other for each in cut.parallels))
            code = Reason.ONE_SOURCE
        elif works and not questioned:
            fault = (
                f"{name} is largely a copy of {source}, and copied words say nothing of who wrote "
                "it. If it is among those texts by mistake, take it out of them."
            )
        elif not fault and not any(known.values()):
            fault = "No known text is left once copies and quotations are dropped. Bring others."
        question = Question(name, language, questioned, known, *others, fault, notes.warnings)
        return question._replace(code=code, parallels=cut.parallels)

    def _new_known(self, works: Sequence[CaseWork]) -> Works:
        left = by_author(work for work in works if work.text)
        return {name: left.get(name, []) for name in self._candidates}

    def _apart_from(self, questioned: Sequence[CaseWork], notes: Notes) -> list[CaseWork]:
        """The reference without the questioned texts' copies, and without their writer."""
        found = (at for work in questioned for at in self._copies.copies_of(work.shingles))
        copies = {self._reference[at] for at in found}
        writers = {(part.exhibit.writer or "").casefold() for w in questioned for part in w.parts}
        if named := sorted(author for author in self._authors if author.casefold() in writers):
            notes.warnings.append(
                f"Left {first_few(named)} out of the reference, as the questioned texts' writer."
            )
        reference = notes.drop(
            self._reference, lambda work: work.author in named, "the questioned writer's texts"
        )
        return notes.drop(reference, copies.__contains__, REPEATED, "a copy of the questioned text")


def _new_reference(works: Sequence[CaseWork]) -> tuple[Works, Sequence[CaseWork]]:
    """Works by author, and those with no author."""
    authors = by_author(work for work in works if work.text)
    return authors, authors.pop("", [])


def _without_namesakes(parts: Sequence[Part], notes: Notes) -> list[Part]:
    """Drops any reference author who has a candidate's name, and so may be the candidate."""
    known = (part.exhibit for part in parts if part.exhibit.role == "known")
    names = {name.casefold() for exhibit in known for name in _names(exhibit)}
    namesakes = {
        part.place: part
        for part in parts
        if part.exhibit.role == "reference" and (part.exhibit.author or "").casefold() in names
    }
    if namesakes:
        named = first_few(sorted({str(part.exhibit.author) for part in namesakes.values()}))
        notes.warnings.append(f"Left {named} out of the reference: the known texts bear that name.")
        notes.record(part.dropped("the candidate's texts") for part in namesakes.values())
    return [part for part in parts if part.place not in namesakes]


def _without_suspects(
    reference: Sequence[CaseWork], known: Sequence[CaseWork], notes: Notes
) -> list[CaseWork]:
    """A reference author who holds a copy of a known work may be the candidate."""
    index = CopyIndex([work.shingles for work in reference])
    pairs = [(reference[at], work) for work in known for at in index.copies_of(work.shingles)]
    # A copy of a short text casts no suspicion, since anyone may quote a note.
    long = {
        copy for copy, work in pairs if copy.author and min(copy.used, work.used) >= SHORTEST_WORK
    }
    if suspects := sorted({copy.author for copy in long}):
        notes.warnings.append(
            f"Left {first_few(suspects)} out of the reference, as perhaps the candidate: copies of "
            f"known texts are filed there ({paths(part for w in long for part in w.parts)})."
        )
    reference = notes.drop(
        reference, lambda work: work.author in suspects, "texts that may be the candidate's"
    )
    copies = {copy for copy, _ in pairs}
    return notes.drop(reference, copies.__contains__, REPEATED, "a copy of a known text")


def _names(known: Exhibit) -> Iterable[str]:
    """What a known text's author may be called: its label, its folder or its name's prefix."""
    if known.writer:
        return known.writer, known.author or known.writer
    path = PurePath(known.path)
    prefix = path.stem.partition("_")[0] * ("_" in path.stem)
    return filter(None, [known.author, path.parent.name, prefix])


def _most_used(
    common: Mapping[int, Part], states: Sequence[tuple[Mapping[int, Part], Mapping[int, Part]]]
) -> list[Part]:
    """Each part as it was in the comparison that used most of it.

    For each comparison, `states` has the parts that it changed, and those that its language
    dropped.
    """
    parts = dict(common)
    for own, _ in states:
        parts |= {place: part for place, part in own.items() if part.exhibit.role == "questioned"}
    # Any other part counts as changed only if it is in every comparison, and so in the first.
    for place in states[0][0].keys() | states[0][1].keys():
        if parts[place].exhibit.role != "questioned":
            each = (own.get(place) or shared.get(place) or common[place] for own, shared in states)
            parts[place] = max(each, key=lambda part: part.account.used)
    return list(parts.values())
