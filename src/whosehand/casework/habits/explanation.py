"""What a report adds to the findings: the trials' ratios, and what the case's own was made of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from whosehand.calibration.model import shipped
from whosehand.casework.cleaning.works import CaseWork
from whosehand.casework.examination import Weighed
from whosehand.casework.habits.choice import LONGEST, Specimen, habits_of, with_places
from whosehand.casework.habits.forms import Form, Forms, Rarity
from whosehand.casework.habits.records import Explanation, Source
from whosehand.corpus.forms import Aspect
from whosehand.corpus.passages import joined
from whosehand.features.arrays import Floats
from whosehand.style import counting
from whosehand.style.contributions import contributions
from whosehand.style.populations import Populations
from whosehand.style.sides import Side
from whosehand.style.views import MASKED, PHRASES
from whosehand.style.weighing import Weigher, calibrated

Works = Sequence[CaseWork]  # by one writer

_CANDIDATES, _CANDIDATES_OF_MANY = 8, 2  # whose habits are shown: for one text, or each of several
_OTHERS, _OF_EACH = 40, 20_000  # other writers, and characters by each, that are searched
_LETTERS = 40
_RAREST_PHRASE = 5e-5  # for a rarer one, a background falls back on the word list


def explain(weighed: Sequence[Weighed]) -> list[Explanation]:
    """One for each finding."""
    explainer, most = Explainer(), _CANDIDATES_OF_MANY if weighed[1:] else _CANDIDATES
    return [_with_trials(_of_finding(explainer, each, most), each) for each in weighed]


def _of_finding(explainer: "Explainer", weighed: Weighed, most: int) -> Explanation:
    finding, question, contest, result = weighed
    names = [each.author for each in finding.candidates if each.log10_lr is not None][:most]
    # A text by several hands has no habits of its own.
    if not (names and contest and result) or (finding.rolling and finding.rolling.joints):
        parts = sorted(part for work in question.questioned for part in work.parts)
        return Explanation(" ".join(part.text for part in parts if part.text)[:LONGEST])
    questioned = Side.questioned(joined(question.questioned), contest.populations.word_list)
    found: dict[str, Explanation] = {}
    for name in names:
        rivals = (works for rival, works in question.known.items() if rival != name and works)
        found[name] = explainer(
            contest.weighers[name],
            (questioned, contest.sides[name], result.own[name]),
            question.questioned,
            question.known[name],
            [*question.reference.values(), *rivals],
            quoted=not found,
        )
    return replace(found[names[0]], by_candidate={name: e.habits for name, e in found.items()})


def _with_trials(explanation: Explanation, weighed: Weighed) -> Explanation:
    if weighed.result is None or weighed.finding.validation is None:
        return explanation
    weight = weighed.result.entry(weighed.finding.candidates[0].author).weight
    assert weight
    same = weight.tested.trials.same
    ratios = weight.tested.trials.ratios.clip(*weighed.finding.validation.bounds)
    return replace(
        explanation, same_scores=ratios[same].tolist(), different_scores=ratios[~same].tolist()
    )


class Explainer:
    """Explains comparisons one by one, and reads once the texts that they have in common."""

    def __init__(self) -> None:
        self._forms: dict[str, Forms] = {}
        self._specimen = lru_cache(maxsize=4 * _OTHERS)(Specimen)

    def __call__(
        self,
        weigher: Weigher,
        sides: tuple[Side, Side, Aspect],
        questioned: Works,
        known: Works,
        others: Sequence[Works],
        quoted: bool = True,
    ) -> Explanation:
        """`sides` are the works as they were weighed. `others` are only counted, never quoted."""
        populations, aside = weigher.populations, sides[2]
        if populations.language not in self._forms:
            texts = [joined(works)[:_OF_EACH] for works in (questioned, known, *others[:_OTHERS])]
            self._forms[populations.language] = Forms(populations, texts)
        forms, found = self._forms[populations.language], contributions(weigher, *sides)
        two = self._specimen(tuple(questioned), forms), self._specimen(tuple(known), forms)
        theirs = [self._specimen(tuple(works), forms, _OF_EACH) for works in others[:_OTHERS]]

        population, blend = populations.without(aside), weigher.blend(aside)
        usual = blend.usual if blend else population.at_large
        assert usual
        rarity, letters = Rarity(population, usual), _letters(two[1].text)
        tokens = sum(each.tokens for each in two) / sum(each.words for each in two)
        fitted = calibrated(found.comparison, populations.language, shipped()).fitted

        def rate(form: Form) -> float | None:
            """A word list knows neither which words go together, nor a language's own marks."""
            each = tokens * rarity(form, letters)
            if form.kind == "phrase":
                return each if fitted and each > _RAREST_PHRASE else None
            return each if each or fitted or form.kind != "mark" else None

        habits = habits_of(two, [e.effects(found, populations, aside) for e in two], rate, theirs)
        return Explanation(
            two[0].text.replace("\n", " "),
            habits=[with_places(*each, two) if quoted else each[1] for each in habits.items()],
            likeness=_by_kind(found.likeness),
            population=_sources(populations, aside),
            writers=len(theirs),
            sampled=not all(each.whole for each in two),
        )


def _letters(text: str) -> str:
    counts = Counter(filter(str.islower, text[:_OF_EACH]))
    return "".join(letter for letter, _ in counts.most_common(_LETTERS))


def _sources(populations: Populations, aside: Aspect) -> list[Source]:
    writers = populations.without(aside).writers
    present: dict[Source, object] = {
        "word list": populations.word_list,
        "background": any(each is populations.background for each in writers),
        "other writers": populations.reference,
    }
    return [source for source, is_there in present.items() if is_there]


def _by_kind(likeness: Floats) -> dict[str, float]:
    """In a reader's few kinds, the largest first."""
    totals: dict[str, float] = {}
    for kind in likeness.nonzero()[0]:
        name = _kind_name(
            counting.VIEWS[counting.VIEW_OF_KIND[kind]], counting.TRAITS_OF_KIND[kind]
        )
        totals[name] = totals.get(name, 0) + float(likeness[kind])
    return dict(sorted(totals.items(), key=lambda each: -each[1]))


def _kind_name(view: str, traits: int) -> str:
    if traits & counting.UNCOMMON:
        return "Less common words, among them those of the subject"
    if traits & counting.MARK:
        return "Punctuation and its spacing"
    if traits & counting.CAPITAL:
        return "Capitals, among them those of names"
    return "Common words and phrases" if view in (PHRASES, MASKED) else "Runs of letters"
