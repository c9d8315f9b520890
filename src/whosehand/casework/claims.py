"""Sets each text against the author who claims it, with the other authors as rivals.

This is attribution, read for one candidate. Many authors are weighed in groups, so that the time
grows only with the number of texts.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil, inf

from whosehand.casework.cleaning.material import Material, material_of
from whosehand.casework.cleaning.questions import Question, Works
from whosehand.casework.cleaning.works import CaseWork, by_author
from whosehand.casework.common_hands import common_hands
from whosehand.casework.crowd_cases import sources_of
from whosehand.casework.evidence import evidence_of, validation_of
from whosehand.casework.examination import Backgrounds, Examination, Weighed
from whosehand.casework.findings import WEAK, Claim, Outcome, Pair, Parallel
from whosehand.casework.habits.records import Explanation
from whosehand.casework.request import Exhibit, Request
from whosehand.casework.search.shortlists import Search
from whosehand.casework.unweighed import Unweighed
from whosehand.features.digests import text_digest
from whosehand.progress import Progress
from whosehand.style.weighing import MOST_WRITERS

_GROUP = 25  # authors, where they are too many for one panel
_FOLDS = 5  # in which an author's works are left out, where there are no known texts
_OUTSIDER_TRIALS = 400
_SEARCHED = 10  # texts that fit worst, which are searched for in a crowd though not flagged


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
    submitted = [work for work in material.works if work.role == "questioned"]
    has_known = any(each.role == "known" for each in exhibits)
    unweighed, passed = Unweighed(request, material), list[bool]()
    claims, explanations, expected = dict[CaseWork, Claim](), dict[CaseWork, Explanation](), 0.0
    for questioned, known in _rounds(submitted, material.works, has_known):
        questions = []
        for work in questioned:
            if claim := unweighed.claim(work, known.get(work.author, ())):
                claims[work] = claim
            else:
                questions.append(_question(work, language, known))
        flagged = {}
        for _, weighed in examination.weighed(questions):
            (work,) = weighed.question.questioned
            claims[work] = _claim(work, weighed)
            ratio = weighed.ratio(work.author)
            expected += found.false_different if ratio and (found := validation_of(ratio)) else 0
            passed += _passes(work, weighed, ceil(_OUTSIDER_TRIALS / len(submitted)))
            if claims[work].flagged and explain:
                flagged[work] = weighed
            progress("Weighing the texts", len(claims), len(submitted))
        explanations |= _explained(flagged)
    claims = dict(sorted(claims.items(), key=lambda each: _worst_first(each[1])))
    doubted = [work for work, claim in claims.items() if (claim.log10_lr or 0) <= -WEAK]
    doubted = [work for at, work in enumerate(doubted) if at < _SEARCHED or claims[work].flagged]
    for work, nearer in _nearer_in_crowd(doubted, material, has_known, examination, progress):
        claims[work] = replace(claims[work], nearer=nearer)
    population = examination.population(language)
    asked, pairs = common_hands(claims, by_author(material.works), population, progress)
    claims |= {work: _with_partners(claims[work], pairs) for work in asked}
    sources = sources_of(material.parallels, exhibits)
    rows = [_with_sources(each, sources) for each in (*claims.values(), *unweighed.lost(submitted))]
    outcome = replace(
        material.outcome(),
        claims=sorted(rows, key=lambda claim: (not claim.copied, *_worst_first(claim))),
        expected_errors=round(expected, 2),
        missing=list(unweighed.missing()),
        outsiders=(sum(passed), len(passed)),
        common_hands=pairs,
    )
    by_places = {tuple(claims[work].exhibits): each for work, each in explanations.items()}
    return outcome, [by_places[tuple(c.exhibits)] for c in outcome.claims if c.flagged and explain]


def _rounds(
    submitted: Sequence[CaseWork], works: Sequence[CaseWork], has_known: bool
) -> Iterator[tuple[list[CaseWork], Works]]:
    """Batches of texts to weigh, each with the works that its group of authors is known by."""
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
        sum(each.used for each in weighed.question.known[work.author]),
        evidence.bounded,
        evidence.reasons,
        evidence.reason_codes,
        evidence.set_aside,
        exhibits=sorted(part.place for part in work.parts),
    )


def _passes(work: CaseWork, weighed: Weighed, most: int) -> list[bool]:
    """Tries the text under a few other authors' names: whether it goes unflagged under each."""
    if not weighed.writers or work.author not in (names := list(weighed.writers.known)):
        return []
    at = names.index(work.author)
    ratios = weighed.writers.weigh(weighed.questioned, [*names[at + 1 :], *names[:at]][:most])
    return [evidence_of(name, r).verdict != "different" for name, r in ratios.items() if r]


def _with_sources(claim: Claim, sources: Mapping[int, Sequence[Parallel]]) -> Claim:
    own = [each for place in claim.exhibits for each in sources.get(place, ())]
    others = {each.other_author for each in own} - {claim.author}
    return replace(claim, copied=bool(own), copied_with=sorted(filter(None, others)))


def _with_partners(claim: Claim, pairs: Sequence[Pair]) -> Claim:
    own = (p for p in pairs if p.linked and claim.author in (p.first, p.second))
    names = {name for pair in own for name in (pair.first, pair.second) if name != claim.author}
    return replace(claim, one_hand_with=sorted(names))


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


def _worst_first(claim: Claim) -> tuple[float, str]:
    return inf if claim.log10_lr is None else claim.log10_lr, claim.text
