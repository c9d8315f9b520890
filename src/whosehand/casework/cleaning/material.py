"""The texts of many writers as works, of which no two share a passage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.casework.cleaning.notes import Notes, paths
from whosehand.casework.cleaning.overlap import GAP
from whosehand.casework.cleaning.questions import in_language, languages_of
from whosehand.casework.cleaning.works import REPEATED, CaseWork, own_parts, whole_parts, works_of
from whosehand.casework.findings import Outcome
from whosehand.casework.request import Exhibit
from whosehand.corpus.copies import CopyIndex
from whosehand.corpus.formulas import LONG_PHRASES
from whosehand.features.phrases import PhraseTable
from whosehand.features.vocabulary import Vocabulary
from whosehand.progress import Progress
from whosehand.readers.languages import UNKNOWN

SHARED = "passages that other texts have too"


class Material(NamedTuple):
    """`works` are those that are left. `notes` has what became of every exhibit."""

    language: str
    works: Sequence[CaseWork]
    notes: Notes

    def outcome(self, *warnings: str) -> Outcome:
        """With nothing found yet."""
        accounts = [part.account for part in self.notes.parts.values()]
        used = [place for place, account in enumerate(accounts) if account.used]
        said = list(dict.fromkeys([*self.notes.warnings, *warnings]))
        return Outcome(self.language, (), said, used, accounts)


def material_of(
    exhibits: Sequence[Exhibit], texts: Mapping[str, str], progress: Progress
) -> Material:
    progress("Leaving out other people's words and copies", 0, None)
    parts, notes, writers = whole_parts(exhibits, texts), Notes(), defaultdict(list)
    notes.record(parts)
    notes.say_sampled(exhibits)
    notes.record_cleaned(parts := own_parts(parts)[0])
    for part in parts:
        # Texts that have no author are never joined.
        writers[part.exhibit.author or part.place].append(part)
    works = []
    for done, own in enumerate(writers.values()):
        progress("Leaving out other people's words and copies", done, len(writers))
        questioned, known = (
            notes.drop_copies(works_of(part for part in own if part.exhibit.role == role))
            for role in ("questioned", "known")
        )
        works += questioned + _without_drafts(known, questioned, notes)
    language = next(iter(languages_of(works)), UNKNOWN)
    works = _without_shared(in_language(works, language, notes), notes)
    # A copy with a change every few words has no long passage to cut.
    works = notes.drop_copies(works)
    return Material(language, sorted(works, key=lambda work: (work.wording, work.author)), notes)


def _without_drafts(
    known: list[CaseWork], questioned: Sequence[CaseWork], notes: Notes
) -> list[CaseWork]:
    """A writer's earlier texts may hold the new one too, or a draft of it."""
    if not (known and questioned):
        return known
    index = CopyIndex([work.shingles for work in known])
    drafts = {known[at] for work in questioned for at in index.copies_of(work.shingles)}
    return notes.drop(known, drafts.__contains__, REPEATED, "a copy of its author's new text")


def _without_shared(works: Sequence[CaseWork], notes: Notes) -> list[CaseWork]:
    table = PhraseTable.of([work.text for work in works], LONG_PHRASES)
    order = table.keys.argsort(kind="stable")
    keys, texts = table.keys[order], table.texts[order]
    shared = Vocabulary(np.unique(keys[1:][(keys[1:] == keys[:-1]) & (texts[1:] > texts[:-1])]))
    left, copies = list(works), set()
    for at, spans in table.where(shared.contains(table.keys)).stretches(GAP).items():
        left[at] = works[at].cut(spans, SHARED)
        notes.record(left[at].parts)
        if left[at].used < works[at].used / 3:
            copies.add(left[at])
    if cut := [part for work in left for part in work.parts if SHARED in part.account.left_out]:
        notes.warnings.append(
            f"Runs of {LONG_PHRASES.words} or more words that two texts share were cut from "
            f"{paths(cut)}: a quotation or a set formula is no evidence of style."
        )
    return notes.drop(left, copies.__contains__, REPEATED, "largely a copy of another text")
