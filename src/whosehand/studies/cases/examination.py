"""A case from its texts to its findings: screen them, weigh them, and judge the ratios."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from whosehand.corpus.copies import variety
from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work, joined
from whosehand.features.words import count_words
from whosehand.progress import Progress
from whosehand.studies.cases.description import describe
from whosehand.studies.cases.evidence import BRING, evidence_of, validation_of
from whosehand.studies.cases.notes import paths
from whosehand.studies.cases.records import DECISIVE, Evidence, Exhibit, Finding, Outcome, Request
from whosehand.studies.cases.rivals import FEWEST_WORDS, Rivals, attributed, rivals_of
from whosehand.studies.cases.rolling import Windows, rolled
from whosehand.studies.cases.screening import Comparison, Works, screen
from whosehand.style.background import Background
from whosehand.style.ratios import FEWEST_AUTHORS, MOST_AUTHORS, Candidates, RatioModel
from whosehand.style.weight import Weight

Backgrounds = Callable[[str], Background | None]  # by language

_MOST_CHECKED = 12  # known works that are each set against the rest
_SHORTEST_CHECKED = 100
_SAMPLE = 20_000  # characters


class Weighed(NamedTuple):
    """A finding, and what it was worked out from. `weights` has the candidates who were weighed."""

    finding: Finding
    comparison: Comparison
    model: RatioModel | None = None
    candidates: Candidates | None = None
    weights: Mapping[str, Weight] = {}


def examine(
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    backgrounds: Backgrounds,
    progress: Progress,
) -> tuple[Outcome, list[Weighed]]:
    screened = screen(exhibits, texts, request.together or request.kind == "verify")
    models, comparisons = _Models(request, backgrounds), screened.comparisons
    by_place: dict[int, Weighed] = {}
    for place, rivals in rivals_of(comparisons):
        progress("Weighing the texts", len(by_place), len(comparisons))
        by_place[place] = _weigh(request, comparisons[place], models, rivals, texts)
    weighed = [by_place[place] for place in range(len(comparisons))]
    findings = [each.finding for each in weighed]
    outcome = Outcome(
        screened.language,
        findings,
        list(dict.fromkeys(warning for each in findings for warning in each.warnings)),
        [place for place, account in enumerate(screened.accounts) if account.used],
        screened.accounts,
        screened.absent,
    )
    return outcome, weighed


class _Models:
    """What screening left unchanged is one object in all comparisons, and is fitted once."""

    def __init__(self, request: Request, backgrounds: Backgrounds) -> None:
        self._request, self._backgrounds = request, backgrounds
        self._models: dict[object, RatioModel] = {}
        self._candidates: dict[object, Candidates] = {}
        self._sizes: dict[int, dict[str, int]] = {}
        self._doubts: dict[int, list[str]] = {}

    def sizes(self, known: Works) -> Mapping[str, int]:
        """Each candidate's words that do not merely repeat."""
        if id(known) not in self._sizes:
            self._sizes[id(known)] = {name: variety(joined(own)) for name, own in known.items()}
        return self._sizes[id(known)]

    def doubts(self, works: Sequence[Work]) -> list[str]:
        if id(works) not in self._doubts:
            self._doubts[id(works)] = _repetitions("The known texts are", joined(works))
        return self._doubts[id(works)]

    def of(self, comparison: Comparison, known: Works) -> tuple[RatioModel, Candidates]:
        others: dict[str, Sequence[Work]] = dict(comparison.reference)
        lends = self._request.kind == "attribute" and len(others) < FEWEST_AUTHORS
        if lends:
            others |= known
        if len(others) < FEWEST_AUTHORS:
            others |= {work.wording: [work] for work in comparison.nameless}
        key = comparison.language, id(comparison.reference), lends and id(comparison.known)
        if key not in self._models:
            self._models[key] = RatioModel(self._backgrounds(comparison.language), others)
        if (both := (key, id(comparison.known))) not in self._candidates:
            self._candidates[both] = self._models[key].against(known)
        return self._models[key], self._candidates[both]


def _weigh(
    request: Request,
    comparison: Comparison,
    models: _Models,
    rivals: Rivals | None,
    originals: Mapping[str, str],
) -> Weighed:
    text, name = joined(comparison.questioned), comparison.name
    sizes = models.sizes(comparison.known)
    known = {a: works for a, works in comparison.known.items() if sizes[a] >= FEWEST_WORDS}
    reasons = {author: _lacking(request, author, size) for author, size in sizes.items()}
    finding = Finding(
        name, comparison.words, None, [], warnings=comparison.warnings, closed=request.closed
    )
    fault = comparison.fault
    if not fault and (size := variety(text)) < FEWEST_WORDS:
        fault = _too_little(name, size)
    if fault or not known:
        found = [Evidence(author, reasons=[fault or why]) for author, why in reasons.items()]
        return Weighed(replace(finding, candidates=found), comparison)

    model, candidates = models.of(comparison, known)
    weights = dict(zip(known, candidates.weigh(text), strict=False))
    unweighed = (
        f"There is no background for {comparison.language.title()} in this case, and without other "
        f"writing to compare, a likeness means nothing. {BRING}"
    )
    doubts = _repetitions("The questioned text is", text)
    found = [
        evidence_of(author, weights[author], [*doubts, *models.doubts(known[author])])
        if author in weights
        else Evidence(author, reasons=[unweighed if author in known else reasons[author]])
        for author in comparison.known
    ]
    finding = attributed(replace(finding, candidates=found), rivals and rivals.ranking)
    first = finding.candidates[0]
    warnings = [*finding.warnings, *_cautions(comparison, model, weights.get(first.author))]
    if request.kind == "verify" and first.log10_lr is not None:
        warnings += _misfits(comparison, model, candidates)
    finding = replace(
        finding,
        # The trials are of the likeness alone. A ratio that the ranking joined has no interval.
        validation=validation_of(weights[first.author]) if first.interval else None,
        warnings=warnings,
        description=describe(text, joined(known[first.author]))
        if first.log10_lr is None and request.kind == "verify"
        else (),
    )
    if request.window is not None and first.score is not None:
        windows = Windows(comparison, originals, request.window)
        finding = rolled(finding, windows, rivals.ranker if rivals else candidates)
    return Weighed(finding, comparison, model, candidates, weights)


def _cautions(comparison: Comparison, model: RatioModel, weight: Weight | None) -> Iterator[str]:
    if comparison.nameless and len(comparison.reference) >= FEWEST_AUTHORS:
        yield f"{len(comparison.nameless)} reference texts have no author and went unused."
    if len(comparison.reference) > MOST_AUTHORS:
        yield f"Of the reference's {len(comparison.reference):,} authors, {MOST_AUTHORS} were used."
    if weight is None or weight.tested is None:
        return
    if weight.tested.genre is None and not weight.tested.across_works:
        yield (
            "Too few reference authors have two texts, so same-author trials compare halves of one "
            "text. They are easier than this case, and the error rates flatter it."
        )
    if weight.tested.genre is not None and weight.unlike_reference:
        yield (
            "The reference is of another kind than the case's texts, so it went unused, and the "
            "ratio is the background's."
        )
    elif weight.tested.genre is not None and comparison.reference:
        yield (
            "The reference is too small for trials of its own. It served to check the background's "
            "ratio, and the error rates are the background's."
        )


def _misfits(comparison: Comparison, model: RatioModel, candidates: Candidates) -> Iterator[str]:
    """The known work, if there is one, that the others speak against while they agree."""
    ((author, works),) = comparison.known.items()
    checked = [work for work in works if work.words >= _SHORTEST_CHECKED]
    checked = sorted(checked, key=lambda work: -work.words)[:_MOST_CHECKED]
    if len(checked) < 3:
        return
    samples = [Work(author, "", " ".join(passages(work.text, 250, 3))) for work in checked]
    alone = RatioModel(model.background, {}) if model.background else model
    like, weights = candidates.lengths(comparison.words), []
    for sample in samples:
        rest = alone.against({author: [other for other in samples if other is not sample]})
        weights += rest.weigh(sample.text, like)
    ratios = [weight.ratio or 0 for weight in weights]
    lowest, *others = sorted(range(len(ratios)), key=ratios.__getitem__)
    unfit = ratios[lowest] <= -DECISIVE or (ratios[lowest] < 0 and weights[lowest].other_register)
    if unfit and ratios[others[len(others) // 2]] > 0:
        yield (
            f"{paths(checked[lowest].parts)} does not fit the other known texts. It was used all "
            "the same: check that it is the candidate's own, and of the same kind."
        )


def _repetitions(side: str, text: str) -> list[str]:
    if 2 * variety(text[:_SAMPLE]) >= count_words(text[:_SAMPLE]):
        return []
    return [f"{side} mostly the same words over again, which is too little text for a verdict."]


def _lacking(request: Request, author: str, words: int) -> str:
    if not words:
        return f"No known text by {author} is left once copies and other languages are dropped."
    return _too_little("The known texts" + f" by {author}" * (request.kind == "attribute"), words)


def _too_little(what: str, size: int) -> str:
    return f"{what}: too little text. It comes to {size} words, and a ratio needs {FEWEST_WORDS}."
