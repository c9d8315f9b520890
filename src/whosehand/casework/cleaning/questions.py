"""Decides which words a case is judged on, and says what was left out.

The known texts and the reference are screened once. Each questioned text then meets them alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from whosehand.casework.cleaning.exclusions import (
    Reference,
    without_namesakes,
    without_suspects,
)
from whosehand.casework.cleaning.notes import Notes, absent_authors, paths
from whosehand.casework.cleaning.overlap import SHARED, KnownPhrases
from whosehand.casework.cleaning.works import (
    REPEATED,
    CaseWork,
    Part,
    by_author,
    name_of,
    own_parts,
    whole_parts,
    works_of,
)
from whosehand.casework.rank_records import Shortlist
from whosehand.casework.request import Account, Exhibit
from whosehand.corpus.formulas import LONG_PHRASES
from whosehand.progress import Progress, unheard
from whosehand.readers.languages import UNKNOWN

Works = Mapping[str, Sequence[CaseWork]]

_CLEANING = "Leaving out other people's words and copies"


class Question(NamedTuple):
    """What one questioned text, or several by one hand, is to be weighed on.

    `known` has every candidate. `nameless` are the reference's works that have no author. With a
    `fault` nothing can be weighed. What screening did not change is one object in all comparisons.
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

    def shortlisted(self, shortlist: Shortlist) -> "Question":
        """With no other candidates than these."""
        known = {name: self.known[name] for name in shortlist.standings if name in self.known}
        return self._replace(known=known, shortlist=shortlist)

    @property
    def words(self) -> int:
        """The questioned words that are left, as the accounts count them."""
        return sum(work.used for work in self.questioned)


class Screening(NamedTuple):
    """`accounts` are by exhibit. `absent` says why a reference author is missing.

    Where comparisons differ, an account is of the one that used the most.
    """

    language: str
    questions: Sequence[Question]
    warnings: Sequence[str]
    accounts: Sequence[Account]
    absent: Mapping[str, str]


class _Others(NamedTuple):
    """The known and reference works in one language."""

    known: Works
    phrases: KnownPhrases
    reference: Reference
    notes: Notes


def screen(
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    together: bool,
    progress: Progress = unheard,
) -> Screening:
    """`texts` are by digest. `together` makes one comparison of all the questioned texts."""
    progress(_CLEANING, 0, None)
    parts, notes = whole_parts(exhibits, texts), Notes()
    notes.record(parts)
    notes.say_sampled(exhibits)
    others = [part for part in parts if part.exhibit.role != "questioned"]
    cleaned, formulas = own_parts(without_namesakes(others, notes))
    notes.record_cleaned(cleaned)
    known, reference = (
        works_of(part for part in cleaned if part.exhibit.role == role)
        for role in ("known", "reference")
    )
    reference = notes.drop_copies(without_suspects(reference, known, notes))
    known = notes.drop_copies(known)
    named = (each.author or "" for each in exhibits if each.role == "known")
    candidates = dict.fromkeys([*(work.author for work in known), *named])
    languages = languages_of(known)
    others_in = cache(partial(_others, known, reference, tuple(candidates)))

    questions, states = [], []
    for done, group in enumerate(questioned_groups(parts, together), 1):
        progress(_CLEANING, done, None)
        own = Notes(list(notes.warnings))
        own.record_cleaned(own_words := own_parts(group, formulas)[0])
        works = own.drop_copies(works_of(own_words))
        written_in = languages_of(works)
        language = max(languages or written_in or [UNKNOWN], key=written_in.__getitem__)
        questions.append(_compared(group, works, language, others_in(language), own))
        states.append((own.parts, others_in(language).notes.parts))
    final = _most_used(notes.parts, states)
    return Screening(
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


def languages_of(works: Iterable[CaseWork]) -> Counter[str]:
    """The words in each language that can be told, the most first."""
    words = Counter[str]()
    for work in works:
        words[work.language] += work.used
    del words[UNKNOWN]
    return Counter(dict(words.most_common()))


def in_language(works: Sequence[CaseWork], language: str, notes: Notes) -> list[CaseWork]:
    return notes.drop(
        works,
        lambda work: not work.is_in(language),
        "texts in another language",
        f"not in {language.title()}, the language of the case",
    )


def _others(
    known: Sequence[CaseWork],
    reference: Sequence[CaseWork],
    candidates: Sequence[str],
    language: str,
) -> _Others:
    notes = Notes()
    known, reference = (in_language(works, language, notes) for works in (known, reference))
    by_candidate = {name: list[CaseWork]() for name in candidates} | by_author(known)
    return _Others(by_candidate, KnownPhrases(known), Reference(reference), notes)


def _compared(
    group: Sequence[Part], works: Sequence[CaseWork], language: str, others: _Others, notes: Notes
) -> Question:
    name, fault = name_of(group), None
    notes.warnings += others.notes.warnings
    if not works:
        fault = f"{name} has no words of its writer's own."
    elif (written_in := languages_of(works)) and language not in written_in:
        fault = (
            f"{name} is in {next(iter(written_in)).title()} and the known texts are in "
            f"{language.title()}. Style cannot be compared across languages."
        )
    else:
        works = in_language(works, language, notes)
    reference = others.reference.apart_from(works, notes)
    questioned, known = _without_shared(works, others, notes)
    if works and not questioned:
        fault = (
            f"{name} is largely a copy of a known text, and copied words say nothing of who wrote "
            "it. If it is among the known texts by mistake, take it out of them."
        )
    elif not any(known.values()):
        fault = (
            fault or "No known text is left once copies and quotations are dropped. Bring others."
        )
    return Question(name, language, questioned, known, *reference, fault, notes.warnings)


def _without_shared(
    questioned: Sequence[CaseWork], others: _Others, notes: Notes
) -> tuple[list[CaseWork], Works]:
    left, copies = others.phrases.cut_shared(questioned)
    known, parts = others.known, [part for work in left.values() for part in work.parts]
    if left:
        notes.record(parts)
        known = {
            name: [rest for work in works if (rest := left.get(work, work)).text]
            for name, works in known.items()
        }
        cut = [part for part in parts if SHARED in part.account.left_out]
        quoting = [part for part in cut if part.exhibit.role == "questioned"]
        notes.warnings.append(
            f"Runs of {LONG_PHRASES.words} or more words that are on both sides were cut from "
            f"{paths(part for part in cut if part.exhibit.role == 'known')} and from "
            f"{paths(quoting)} ({sum(part.account.left_out[SHARED] for part in quoting):,} words): "
            "a quotation or a set formula is no evidence of style."
        )
    rests = [left.get(work, work) for work in questioned]
    return notes.drop(rests, copies.__contains__, REPEATED, "a copy of a known text"), known


def _most_used(
    common: Mapping[int, Part], states: Sequence[tuple[Mapping[int, Part], Mapping[int, Part]]]
) -> list[Part]:
    """`states` hold what each comparison changed, and what its language did."""
    parts = dict(common)
    for own, _ in states:
        parts |= {place: part for place, part in own.items() if part.exhibit.role == "questioned"}
    # Any other part counts as changed only if it is in every comparison, and so in the first.
    for place in states[0][0].keys() | states[0][1].keys():
        if parts[place].exhibit.role != "questioned":
            each = (own.get(place) or shared.get(place) or common[place] for own, shared in states)
            parts[place] = max(each, key=lambda part: part.account.used)
    return list(parts.values())
