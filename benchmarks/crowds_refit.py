"""Remakes the weights that join a pair's own ratio with its standing among many writers.

    python benchmarks/crowds_refit.py CORPORA --cache FOLDER

Run it after calibration_refit.py. The trials take about eight minutes, and are kept in the cache.
They use none of the authors on whom crowds.py reports, and of its corpora only the blogs and,
for links, the essays. The English and Spanish tweets are left out, since many of their writers
have several numbers there.
"""

from collections import Counter
from itertools import islice
from math import comb
from pathlib import Path
from random import Random
from typing import NamedTuple

import crowd_draws
import msgspec
import numpy as np
from calibration_refit import parsed
from corpora import language_of

from whosehand.calibration import crowds, model
from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.trials import furthest
from whosehand.casework.cleaning.material import material_of
from whosehand.casework.cleaning.works import by_author
from whosehand.casework.links import Linker, both_ways
from whosehand.casework.naming import needed_to_name
from whosehand.casework.ranking import NAMING, over_rest
from whosehand.casework.request import Exhibit
from whosehand.casework.scale import leads
from whosehand.casework.search.shortlists import Search
from whosehand.corpus.passages import joined
from whosehand.features.digests import text_digest
from whosehand.style.populations import Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher, calibrated
from whosehand.style.word_lists import word_list

# Corpus, candidates, questioned words and questions. A third of the questions are by outsiders.
SEARCHES = [
    ("english-blogs", 3000, 500, 90),
    ("english-blogs", 800, 500, 120),
    ("english-blogs", 200, 150, 60),
    ("english-blogs", 60, 1000, 45),
    ("english-usenet", 200, 250, 60),
    ("english-reviews", 80, 200, 60),
    ("german-speeches", 500, 500, 75),
    ("spanish-speeches", 100, 300, 60),
    ("spanish-mail", 60, 300, 45),
    ("portuguese-news", 60, 800, 45),
]
# Corpus, accounts, hidden pairs and words.
FORUMS = [
    ("english-blogs", 1000, 60, 1200),
    ("english-blogs", 200, 40, 500),
    ("english-blogs", 40, 12, 1500),
    ("english-blogs", 12, 4, 1000),
    ("english-blogs", 300, 40, 1000),
    ("english-usenet", 150, 30, 1200),
    ("english-reviews", 100, 25, 800),
    ("english-chat", 100, 25, 800),
    ("german-speeches", 300, 40, 1200),
    ("german-forum", 60, 20, 1200),
    ("spanish-speeches", 150, 30, 1200),
    ("spanish-speeches", 20, 7, 600),
    ("spanish-essays", 300, 40, 700),
    ("dutch-tweets", 40, 10, 700),
    ("spanish-mail", 60, 20, 1000),
    ("spanish-mail", 12, 4, 1000),
    ("portuguese-news", 60, 20, 1200),
]


class Group(NamedTuple):
    """The pairs that were weighed in one search or forum, of so many `true` and `false` in all.

    `prior` is the log10 odds that a pair is true.
    """

    corpus: str
    inputs: np.ndarray
    same: np.ndarray
    prior: float
    true: int
    false: int


def quiet(*_):
    pass


def setting(corpora, name, chance):
    """A corpus's authors, those who may be fitted on, and a population that has met none."""
    (authors, folds), language = corpora.authors(name), language_of(name)
    names = set(authors) - set(folds[0] if name == "english-blogs" else ())
    background = None
    if language == "english" and chance.random() < 0.75:
        background = corpora.background(without=name)
    return authors, names, Populations(language, word_list(language), background)


def cleaned(authors, language):
    exhibits = [
        Exhibit("known", "", name, text_digest(text), "", language)
        for name, own in authors.items()
        for text in own
    ]
    texts = {text_digest(text): text for own in authors.values() for text in own}
    return by_author(material_of(exhibits, texts, quiet).works)


def searches(corpora, name, candidates, words, questions):
    """For each text: whether a candidate wrote it, and for each on its shortlist whether they did,
    their standing and their comparison."""
    chance = Random(f"{name} {candidates}")
    authors, names, populations = setting(corpora, name, chance)
    language, listed, outsiders = populations.language, populations.word_list, questions // 3
    drawn = crowd_draws.writers(authors, names, candidates + outsiders, chance, words)
    asked = cleaned({each: [drawn[each][0]] for each in list(drawn)[:questions]}, language)
    known = cleaned({each: drawn[each][1] for each in list(drawn)[outsiders:]}, language)
    texts = {each: [work.text for work in works] for each, works in known.items()}
    search = Search(
        list(known),
        lambda form: list(map(form.sketch, texts.values())),
        lambda chosen: [work for each in chosen for work in known[each]],
    )
    found, sides = [], {}
    for writer, works in asked.items():
        if (questioned := Side.questioned(joined(works), listed)).lacking:
            continue
        standings = search.shortlist(works, language).standings
        own = [sides.setdefault(each, Side.known(texts[each], listed)) for each in standings]
        weigher = Weigher(populations, own)
        compared = [weigher.compare(questioned, side) for side in own]
        same = [each == writer for each in standings]
        found.append((len(known), writer in known, same, [*standings.values()], compared))
        for side in own:
            side.forget()
    return found


def forums(corpora, name, accounts, hidden, words):
    """The number of accounts and of true pairs; and for the pairs that stand highest, whether they
    are true, their standing and their comparisons."""
    chance = Random(f"{name} {accounts}")
    authors, names, populations = setting(corpora, name, chance)
    drawn, true = crowd_draws.forum(authors, names, accounts, hidden, chance, words)
    linker = Linker(writers := cleaned(drawn, populations.language), populations, quiet)
    best = list(islice(linker.leads(), 2 * hidden + 20))
    compared = [[linker.weigher.compare(*each) for each in linker.sides(lead)] for lead in best]
    same, standings = [lead[:2] in true for lead in best], [lead.standing for lead in best]
    return len(writers), len(true), same, standings, compared


def trials(corpora):
    """The searches and the forums, as groups of rows."""

    def made(make, plan):
        name = "-".join(map(str, (make.__name__, *plan)))
        return corpora.kept(name, lambda: make(corpora, *plan))

    def weight(comparison, name):
        return calibrated(comparison, language_of(name), model.shipped())

    searched, linked = [], []
    for plan in SEARCHES:
        for number, inside, same, standings, compared in made(searches, plan):
            ratios = np.array([weight(each, plan[0]).ratio for each in compared])
            inputs = crowds.search_inputs(np.array(standings), ratios, number)
            prior = np.log10(2 / 3 / number)
            searched.append(Group(plan[0], inputs, np.array(same), prior, inside, number - inside))
    for plan in FORUMS:
        number, true, same, standings, compared = made(forums, plan)
        ratios = [both_ways([weight(each, plan[0]) for each in two]).ratio for two in compared]
        inputs = crowds.link_inputs(np.array(standings), np.array(ratios), number)
        false = comb(number, 2) - true
        linked.append(Group(plan[0], inputs, np.array(same), np.log10(true / false), true, false))
    return searched, linked


def fitted(groups):
    """The rows were picked by their inputs alone, so a logistic regression on them gives the odds
    in the whole crowd. What is left beside the prior odds is the ratio."""
    inputs, same = np.vstack([g.inputs for g in groups]), np.concatenate([g.same for g in groups])
    priors = np.concatenate([np.full(len(group.same), group.prior) for group in groups])
    fixed = np.append(np.zeros(inputs.shape[1]), 1)
    terms = np.log(10) * np.column_stack([inputs, priors])
    weights = fit_weighted(terms, same, np.ones((1, len(same))), fixed, np.diag(0.1 + 1e9 * fixed))
    ratios = inputs @ (weights := weights[0, :-1])
    true, false = sum(group.true for group in groups), sum(group.false for group in groups)
    lowest = -furthest(-ratios[same], np.full(same.sum(), 1 / true), true)
    highest = furthest(ratios[~same], np.full((~same).sum(), 1 / false), min(false, 800_000))
    return crowds.Formula(weights.round(4).tolist(), (lowest, highest))


def left_out(groups):
    """Each group with its ratios, from a fit without its corpus."""
    for name in dict.fromkeys(group.corpus for group in groups):
        line = fitted([group for group in groups if group.corpus != name])
        yield from ((g, line(g.inputs).clip(*line.bounds)) for g in groups if g.corpus == name)


def search_errors(groups):
    named = Counter()
    for group, ratios in left_out(groups):
        ahead = over_rest(leads(np.log(10) * ratios)) >= NAMING
        if ahead and ratios.max() >= needed_to_name(group.true + group.false):
            named[bool(group.true), bool(group.same[ratios.argmax()])] += 1
    inside = sum(group.true for group in groups)
    counts = inside, named[True, True], named[True, False], len(groups) - inside
    return crowds.SearchErrors(*counts, named[False, False])


def main(corpora):
    searched, linked = trials(corpora)
    made = crowds.Crowds(fitted(searched), fitted(linked), search_errors(searched))
    Path(str(crowds.FILE)).write_bytes(msgspec.json.format(msgspec.json.encode(made)) + b"\n")
    print(made)


if __name__ == "__main__":
    main(parsed(__doc__)[0])
