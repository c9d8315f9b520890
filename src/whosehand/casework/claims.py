"""Sets each text against the author who claims it, with the other authors as rivals.

This is attribution, read for one candidate. Many authors are weighed in groups, so that the time
grows only with the number of texts.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil, inf

from whosehand.calibration.verdicts import Reason
from whosehand.casework.cleaning.material import Material, material_of
from whosehand.casework.cleaning.overlap import PARALLEL
from whosehand.casework.cleaning.parallels import one_source
from whosehand.casework.cleaning.questions import Question, Works
from whosehand.casework.cleaning.works import CaseWork, by_author
from whosehand.casework.evidence import validation_of
from whosehand.casework.examination import FEWEST_WORDS, Backgrounds, Examination, Weighed
from whosehand.casework.findings import Claim, Outcome
from whosehand.casework.habits.records import Explanation
from whosehand.casework.request import Exhibit, Request
from whosehand.casework.search.shortlists import Search
from whosehand.errors import first_few
from whosehand.features.digests import text_digest
from whosehand.progress import Progress
from whosehand.style.weighing import MOST_WRITERS

_GROUP = 25  # authors, where they are too many for one panel
_FOLDS = 5  # in which an author's works are left out, where there are no known texts

_NO_AUTHOR = "The text has no author."
_UNMATCHED = "No known text bears the author's name."
_TOO_SHORT = f"The text has fewer than {FEWEST_WORDS} words of its own."
_TOO_LITTLE = f"The author has fewer than {FEWEST_WORDS} words of other writing."


def screen_claims(
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    backgrounds: Backgrounds,
    progress: Progress,
    explain: bool,
) -> tuple[Outcome, list[Explanation]]:
    """If they are asked for, there is an explanation for each flagged text."""
    material = material_of(exhibits, texts, progress)
    language, examination = material.language, Examination(request, texts, backgrounds)
    submitted = [work for work in material.works if work.parts[0].exhibit.role == "questioned"]
    earlier = {each.author for each in exhibits if each.role == "known"}
    claims, explanations, expected = dict[CaseWork, Claim](), dict[CaseWork, Explanation](), 0.0
    for questioned, known in _rounds(submitted, material.works, bool(earlier)):
        questions = []
        for work in questioned:
            if fault := _fault(work, known, earlier):
                claims[work] = _unweighed(work.name, work.author, work.used, fault)
            else:
                questions.append(_question(work, language, known))
        flagged = {}
        for _, weighed in examination.weighed(questions):
            (work,) = weighed.question.questioned
            claims[work] = _claim(work, weighed)
            ratio = weighed.ratio(work.author)
            expected += found.false_different if ratio and (found := validation_of(ratio)) else 0
            if claims[work].flagged and explain:
                flagged[work] = weighed
            progress("Weighing the texts", len(claims), len(submitted))
        explanations |= _explained(flagged)
    doubted = [work for work, claim in claims.items() if (claim.log10_lr or 0) < 0]
    for work, nearer in _nearer_in_crowd(doubted, material, bool(earlier), examination, progress):
        claims[work] = replace(claims[work], nearer=nearer)
    order = sorted(claims, key=lambda work: _worst_first(claims[work]))
    rows = sorted([*map(claims.__getitem__, order), *_lost(material, submitted)], key=_worst_first)
    idle = sorted(map(str, earlier - {each.author for each in exhibits if each.role != "known"}))
    warnings = [f"No text to screen bears these known authors' names: {first_few(idle)}."]
    outcome = material.outcome(*warnings * bool(idle))
    outcome = replace(outcome, claims=rows, expected_errors=round(expected, 2))
    return outcome, [explanations[work] for work in order if work in explanations]


def _rounds(
    submitted: Sequence[CaseWork], works: Sequence[CaseWork], has_known: bool
) -> Iterator[tuple[list[CaseWork], Works]]:
    """Some texts, and the other works of their authors' group."""
    everyone, questioned = by_author(works), set(submitted)
    yield everyone.pop("", []), {}
    names = sorted(everyone, key=text_digest)
    groups = 1 if len(names) <= MOST_WRITERS else ceil(len(names) / _GROUP)
    for group in (names[first::groups] for first in range(groups)):
        for fold in range(1 if has_known else _FOLDS):
            left_out = (
                everyone[name] if has_known else everyone[name][fold::_FOLDS] for name in group
            )
            out = dict.fromkeys(work for own in left_out for work in own if work in questioned)
            known = {name: [work for work in everyone[name] if work not in out] for name in group}
            yield list(out), {name: own for name, own in known.items() if own}


def _fault(work: CaseWork, known: Works, earlier: set[str | None]) -> str | None:
    if not work.author:
        return _NO_AUTHOR
    if earlier and work.author not in earlier:
        return _UNMATCHED
    if work.used < FEWEST_WORDS:
        return _TOO_SHORT
    return _TOO_LITTLE if _words(known.get(work.author, ())) < FEWEST_WORDS else None


def _question(work: CaseWork, language: str, known: Works) -> Question:
    return Question(work.name, language, [work], known, {}, (), None, ())


def _claim(work: CaseWork, weighed: Weighed) -> Claim:
    evidence = weighed.evidence(work.author)
    best = weighed.best if (evidence.log10_lr or 0) < 0 else None
    return Claim(
        work.name,
        work.author,
        evidence.log10_lr,
        evidence.verdict == "different",
        best if best != work.author else None,
        work.used,
        _words(weighed.question.known[work.author]),
        evidence.bounded,
        evidence.reasons,
        evidence.reason_codes,
        evidence.set_aside,
    )


def _explained(flagged: Mapping[CaseWork, Weighed]) -> dict[CaseWork, Explanation]:
    """The habits are those of the claimed author alone."""
    if not flagged:
        return {}
    from whosehand.casework.habits.explanation import Explainer

    explainer = Explainer()
    return {work: explainer.of(weighed, [work.author]) for work, weighed in flagged.items()}


def _nearer_in_crowd(
    doubted: Sequence[CaseWork],
    material: Material,
    has_known: bool,
    examination: Examination,
    progress: Progress,
) -> Iterator[tuple[CaseWork, str | None]]:
    """Where authors were weighed in groups, these texts are searched for among them all."""
    if len({work.author for work in material.works} - {""}) <= MOST_WRITERS:
        return
    role, out = "known" if has_known else "questioned", set(doubted)
    kept = (w for w in material.works if w.author and w.parts[0].exhibit.role == role)
    known = by_author(work for work in kept if work not in out)
    if len(known) < 2:
        return
    search = Search(
        list(known),
        lambda form: [form.sketch([work.text for work in own]) for own in known.values()],
        lambda _: (),  # no passage is shared any more
    )
    for done, work in enumerate(doubted):
        progress("Looking for nearer authors", done, len(doubted))
        shortlist = search.shortlist([work], material.language, listed=0)
        question = _question(work, material.language, known).shortlisted(shortlist)
        ((_, weighed),) = examination.weighed([question])
        yield work, weighed.best if weighed.best != work.author else None


def _lost(material: Material, submitted: Sequence[CaseWork]) -> Iterator[Claim]:
    """The texts of which nothing is left. A stray short message is only counted in the accounts."""
    present = {work.author for work in submitted}
    for _, exhibit, text, (words, _, left_out) in material.notes.parts.values():
        is_missed = words >= FEWEST_WORDS or exhibit.author not in present
        if exhibit.role != "questioned" or text or not is_missed:
            continue
        if PARALLEL in left_out:
            fault = one_source("The text")  # its author may be shown this, so it names no other
            yield _unweighed(exhibit.path, exhibit.author, 0, fault, Reason.ONE_SOURCE)
        else:
            why = [f", once {why} are left out" for why, _ in Counter(left_out).most_common(1)]
            fault = f"Nothing is left of the text{''.join(why)}."
            yield _unweighed(exhibit.path, exhibit.author, 0, fault)


def _unweighed(
    text: str, author: str | None, words: int, why: str, code: Reason = Reason.UNFIT_TEXT
) -> Claim:
    return Claim(text, author or None, words=words, reasons=[why], reason_codes=[code.value])


def _worst_first(claim: Claim) -> tuple[float, str]:
    return inf if claim.log10_lr is None else claim.log10_lr, claim.text


def _words(works: Sequence[CaseWork]) -> int:
    return sum(work.used for work in works)
