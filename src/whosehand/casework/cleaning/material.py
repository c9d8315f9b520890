"""The cleaning that all texts get, in five steps.

1. Other people's words, formulas and marks that nobody wrote are left out.
2. What is left is folded.
3. A writer's chapters and short messages are joined into works.
4. Of a writer's copies, one is kept.
5. Works in another language are dropped.

Shared wording is cut afterwards. For many writers, `material_of` cuts what any two works share. For
a dispute, questions.py cuts what a questioned text shares with the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from whosehand.casework.cleaning.copied import copied_among
from whosehand.casework.cleaning.notes import Notes
from whosehand.casework.cleaning.overlap import cut_among
from whosehand.casework.cleaning.works import (
    REPEATED,
    CaseWork,
    Part,
    own_parts,
    whole_parts,
    works_of,
)
from whosehand.casework.findings import Outcome, Parallel
from whosehand.casework.request import Exhibit, Role
from whosehand.corpus.copies import CopyIndex
from whosehand.corpus.formulas import NO_FORMULAS, Formulas
from whosehand.progress import Progress, unheard
from whosehand.readers.languages import UNKNOWN

CLEANING = "Leaving out other people's words and copies"
HELD_BACK = "texts that are held back"

_A_COPY = "largely a copy of another text"


class Cleaned(NamedTuple):
    """`formulas` are those that recur in the texts."""

    works: list[CaseWork]
    formulas: Formulas


class Material(NamedTuple):
    """`works` are those that are left. `notes` has what became of every exhibit.

    `parallels` pairs the works that copy each other or run parallel, whether or not they are left.
    """

    language: str
    works: Sequence[CaseWork]
    notes: Notes
    parallels: Sequence[Parallel] = ()

    def outcome(self, *warnings: str) -> Outcome:
        """An outcome that has the accounts and warnings, but no findings yet."""
        accounts = [part.account for part in self.notes.parts.values()]
        used = [place for place, account in enumerate(accounts) if account.used]
        said = list(dict.fromkeys([*self.notes.warnings, *warnings]))
        return Outcome(self.language, (), said, used, accounts, parallels=self.parallels)


def clean(
    parts: Sequence[Part],
    notes: Notes,
    formulas: Formulas = NO_FORMULAS,
    *,
    one_hand: bool = False,
    progress: Progress = unheard,
) -> Cleaned:
    """Steps 1 to 4. These `formulas` are cut as well as those that are found in the parts.

    With `one_hand`, all the texts that have no author are taken to be by one writer.
    """
    parts, found = own_parts(parts, formulas)
    notes.record_cleaned(parts)
    writers, works = defaultdict(list), []
    for work in works_of(parts, one_hand):
        writers[work.role, work.author or one_hand or work].append(work)
    for done, own in enumerate(writers.values()):
        progress(CLEANING, done, len(writers))
        works += notes.drop_copies(own)
    return Cleaned(sorted(works, key=lambda work: (work.wording, work.author)), found)


def in_language(works: Sequence[CaseWork], language: str, notes: Notes) -> list[CaseWork]:
    """Step 5. It stands apart, since each questioned text of a case may have its own language."""
    return notes.drop(
        works,
        lambda work: UNKNOWN not in (language, work.language) and work.language != language,
        "texts in another language",
        f"not in {language.title()}, the language of the case",
    )


def languages_of(works: Iterable[CaseWork]) -> Counter[str]:
    """The words in each language that can be told, the most first."""
    words = Counter[str]()
    for work in works:
        words[work.language] += work.used
    del words[UNKNOWN]
    return Counter(dict(words.most_common()))


def in_role(works: Iterable[CaseWork], role: Role) -> list[CaseWork]:
    return [work for work in works if work.role == role]


def uncut_material(
    exhibits: Sequence[Exhibit], texts: Mapping[str, str], progress: Progress = unheard
) -> Material:
    """All five steps, in the language of most of the words.

    New texts that are copies are dropped before step 1.
    """
    progress(CLEANING, 0, None)
    notes = Notes.of(parts := whole_parts(exhibits, texts))
    copies, parallels = copied_among(parts)
    notes.drop(copies, lambda _: True, REPEATED, _A_COPY)
    gone = {work.parts[0].place for work in copies}
    works = clean([p for p in parts if p.place not in gone], notes, progress=progress).works
    language = next(iter(languages_of([*works, *copies])), UNKNOWN)
    return Material(language, in_language(works, language, notes), notes, parallels)


def material_of(
    exhibits: Sequence[Exhibit], texts: Mapping[str, str], progress: Progress
) -> Material:
    language, works, notes, copies = uncut_material(exhibits, texts, progress)
    drafts = _drafts(in_role(works, "known"), in_role(works, "questioned"))
    cut = cut_among(works, drafts)
    works = notes.drop(works, drafts.__contains__, REPEATED, "a copy of its author's new text")
    notes.record_cut(cut)
    works = notes.drop_reworded(works, cut)
    works = notes.drop(works, cut.copies.__contains__, REPEATED, _A_COPY)
    works = notes.drop(works, lambda work: work.parts[0].exhibit.held_back, HELD_BACK)
    # A copy with a change every few words has no long passage to cut.
    works = sorted(notes.drop_copies(works), key=lambda work: (work.wording, work.author))
    return Material(language, works, notes, [*copies, *cut.parallels])


def _drafts(known: Sequence[CaseWork], questioned: Sequence[CaseWork]) -> set[CaseWork]:
    """A writer's earlier texts may hold the new one too, or a draft of it."""
    index = CopyIndex([work.shingles for work in known])
    pairs = ((known[at], work) for work in questioned for at in index.copies_of(work.shingles))
    return {copy for copy, work in pairs if copy.author == work.author}
