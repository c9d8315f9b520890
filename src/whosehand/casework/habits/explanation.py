"""What a report adds to the findings: the trials' ratios, and what the case's own was made of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from whosehand.casework.cleaning.works import CaseWork
from whosehand.casework.examination import Weighed
from whosehand.casework.habits.choice import LONGEST, Specimen, habits_of, with_places
from whosehand.casework.habits.forms import Form, Forms, Rarity
from whosehand.casework.habits.other_writers import OtherWriter
from whosehand.casework.habits.records import Explanation, Source
from whosehand.corpus.passages import joined
from whosehand.features.arrays import Floats
from whosehand.progress import Progress, followed
from whosehand.style import counting
from whosehand.style.contributions import contributions
from whosehand.style.population import Usual
from whosehand.style.rates import Rates
from whosehand.style.sides import Side
from whosehand.style.views import MASKED, PHRASES
from whosehand.style.weighing import Counted, Weigher

Works = Sequence[CaseWork]  # by one writer

_CANDIDATES, _CANDIDATES_OF_MANY = 8, 2  # whose habits are shown: for one text, or each of several
_OTHERS, _OF_EACH = 40, 20_000  # other writers, and characters by each, that show what is usual
_LETTERS = 40
_RAREST_PHRASE = 5e-5  # a rarer one may be missing from the rates by chance


def explain(weighed: Sequence[Weighed], progress: Progress) -> list[Explanation]:
    """One for each finding."""
    explainer, most, found = Explainer(), _CANDIDATES_OF_MANY if weighed[1:] else _CANDIDATES, []
    for at, each in enumerate(followed(weighed, "Finding the habits", progress)):
        finding = each.finding
        names = [one.author for one in finding.candidates if one.log10_lr is not None][:most]
        # A text by several hands has no habits of its own.
        if names and not (finding.rolling and finding.rolling.joints):
            found.append(explainer.of(each, names))
        else:
            parts = sorted(part for work in each.question.questioned for part in work.parts)
            found.append(Explanation(" ".join(part.text for part in parts if part.text)[:LONGEST]))
        if finding.validation and (ratio := each.ratio(finding.candidates[0].author)):
            ratios, same = (
                ratio.tested.trials.ratios.clip(*ratio.tested.bounds),
                ratio.tested.trials.same,
            )
            scores = {
                "same_scores": ratios[same].tolist(),
                "different_scores": ratios[~same].tolist(),
            }
            found[-1] = replace(found[-1], **scores)
        if each.writers and all(each.writers is not later.writers for later in weighed[at + 1 :]):
            each.writers.forget()
    return found


class Explainer:
    """Explains comparisons one by one, and reads once the texts that they have in common."""

    def __init__(self) -> None:
        self._forms: dict[str, Forms] = {}
        self._specimen = lru_cache(maxsize=4 * _OTHERS)(Specimen)
        self._writer = cache(OtherWriter)

    def of(self, weighed: Weighed, names: Sequence[str]) -> Explanation:
        """About the first of these candidates, with the habits of each."""
        question, writers, found = weighed.question, weighed.writers, dict[str, Explanation]()
        assert writers
        for name in names:
            rivals = (works for rival, works in question.known.items() if rival != name and works)
            found[name] = self(
                writers.weigher,
                (weighed.questioned, writers.known[name]),
                (question.questioned, question.known[name]),
                [*question.reference.values(), *rivals],
                quoted=not found,
            )
        return replace(found[names[0]], by_candidate={name: e.habits for name, e in found.items()})

    def __call__(
        self,
        weigher: Weigher,
        sides: tuple[Side, Side],
        works: tuple[Works, Works],
        others: Sequence[Works],
        quoted: bool = True,
    ) -> Explanation:
        """`sides` are the `works` as they were weighed. `others` are only counted, never quoted."""
        comparison = weigher.compare(sides[0], sides[0].lacking | sides[1].lacking)
        counted, language = comparison.counted, weigher.population.language
        if language not in self._forms:
            texts = [joined(own)[:_OF_EACH] for own in (*works, *others[:_OTHERS])]
            self._forms[language] = Forms(weigher.population, weigher.kept, texts)
        forms, found = self._forms[language], contributions(comparison, sides[1])
        two = self._specimen(tuple(works[0]), forms), self._specimen(tuple(works[1]), forms)
        theirs = [self._specimen(tuple(own), forms, _OF_EACH) for own in others[:_OTHERS]]

        ratio = weigher.weigh(*sides)
        rates = _rates(counted, sides[1], bool(ratio and ratio.fitted))
        rarity, letters = Rarity(_usual(list(rates.values())), weigher.kept), _letters(two[1].text)
        tokens = sum(each.tokens for each in two) / sum(each.words for each in two)
        has_writers = bool(rates.keys() - {"word list"})

        def rate(form: Form) -> float | None:
            """A word list knows neither which words go together, nor a language's own marks."""
            each = tokens * rarity(form, letters)
            if form.kind == "phrase":
                return each if has_writers and each > _RAREST_PHRASE else None
            return each if each or has_writers or form.kind != "mark" else None

        effects = [each.effects(found, counted) for each in two]
        writers = [self._writer(tuple(own), forms) for own in others]
        habits = habits_of(two, effects, rate, theirs, writers)
        return Explanation(
            two[0].text.replace("\n", " "),
            habits=[with_places(*each, two) if quoted else each[1] for each in habits.items()],
            likeness=_by_kind(found.likeness),
            population=list(rates),
            writers=len(writers),
            sampled=not all(each.whole for each in two),
        )


def _rates(counted: Counted, known: Side, fitted: bool) -> dict[Source, Rates]:
    """One row of rates from each source that describes the known texts' kind of writing."""
    population, rates = counted.population, dict[Source, Rates]()
    if population.word_list:
        rates["word list"] = population.word_list.rates
    if (writers := population.writers(counted.aside)) and (learnt := counted.profile(known).learnt):
        genres = learnt.blend[:-1] / learnt.blend[:-1].sum()
        rates["background"] = writers.rates._replace(values=(genres @ writers.rates.values)[None])
    if fitted or not rates:
        others = (counted.pieces(side).texts for side in counted.sides if side is not known)
        texts = [" ".join(own)[:_OF_EACH] for own in others]
        rates["other writers"] = Rates.of(counting.count(texts, counted.kept))
    return rates


def _usual(sources: Sequence[Rates]) -> Usual:
    """The mean of the later sources. The first is the most general, and only fills their gaps."""
    rates = Rates.stacked(sources)
    listing = np.count_nonzero(rates.values[1:], axis=0)
    mean = np.where(listing, rates.values[1:].sum(axis=0) / listing.clip(min=1), rates.values[0])
    return Usual(rates._replace(values=mean[None]))


def _letters(text: str) -> str:
    counts = Counter(filter(str.islower, text[:_OF_EACH]))
    return "".join(letter for letter, _ in counts.most_common(_LETTERS))


def _by_kind(likeness: Floats) -> dict[str, float]:
    """The likeness, summed in a few kinds of feature that a reader knows, the largest first."""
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
