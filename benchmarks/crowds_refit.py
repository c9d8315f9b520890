"""Remakes the weights that join a pair's own ratio with its standing among many writers.

    python benchmarks/crowds_refit.py CORPORA --cache FOLDER

Run it after calibration_refit.py. The trials take about eight minutes, and are kept in the cache.
They use none of the authors on whom crowds.py reports, and of its corpora only the blogs.
"""

from itertools import islice
from random import Random

import crowd_draws
from corpora import language_of

from whosehand.corpus.passages import joined
from whosehand.features.digests import text_digest
from whosehand.studies.cases.material import by_author
from whosehand.studies.cases.records import Exhibit
from whosehand.studies.cases.search import Search
from whosehand.studies.crowds.links import Linker
from whosehand.studies.crowds.material import material_of
from whosehand.style.populations import Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list

# Corpus, candidates, questioned words and questions. A third of the questions are by outsiders.
SEARCHES = [
    ("english-blogs", 3000, 500, 90),
    ("english-blogs", 800, 500, 120),
    ("english-blogs", 200, 150, 60),
    ("english-blogs", 60, 1000, 45),
    ("english-tweets", 700, 250, 75),
    ("english-usenet", 200, 250, 60),
    ("english-reviews", 80, 200, 60),
    ("german-speeches", 500, 500, 75),
    ("spanish-speeches", 100, 300, 60),
    ("spanish-tweets", 400, 200, 60),
    ("spanish-mail", 60, 300, 45),
    ("portuguese-news", 60, 800, 45),
]
# Corpus, accounts, hidden pairs and words.
FORUMS = [
    ("english-blogs", 1000, 60, 1200),
    ("english-blogs", 200, 40, 500),
    ("english-blogs", 40, 12, 1500),
    ("english-blogs", 12, 4, 1000),
    ("english-tweets", 300, 40, 800),
    ("english-usenet", 150, 30, 1200),
    ("english-reviews", 100, 25, 800),
    ("english-chat", 100, 25, 800),
    ("german-speeches", 300, 40, 1200),
    ("german-forum", 60, 20, 1200),
    ("spanish-speeches", 150, 30, 1200),
    ("spanish-speeches", 20, 7, 600),
    ("spanish-tweets", 300, 40, 800),
    ("spanish-mail", 60, 20, 1000),
    ("spanish-mail", 12, 4, 1000),
    ("portuguese-news", 60, 20, 1200),
]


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
    leads = list(islice(linker.leads(), 2 * hidden + 20))
    compared = [[linker.weigher.compare(*each) for each in linker.sides(lead)] for lead in leads]
    same, standings = [lead[:2] in true for lead in leads], [lead.standing for lead in leads]
    return len(writers), len(true), same, standings, compared
