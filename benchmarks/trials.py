"""The trials that the calibration is fitted on: comparisons whose answer is known.

Whatever can mislead a ratio is here as a kind of trial: strangers on the same subject or of the
same school, swapped topic words, speech against narration, forms that hide capitals, references
that are small or of the wrong genre, and crowds.
"""

import re
from functools import cache
from random import Random
from typing import NamedTuple

import alterations
import crowd_draws
import learning
import numpy as np
import protocol
from corpora import fold_of

from whosehand.calibration.trials import NEAR, RANDOM, SAME
from whosehand.casework.ranking import Ranker
from whosehand.casework.search.crowd import SHORTLIST, Crowd
from whosehand.casework.search.sketches import Sketcher
from whosehand.corpus.forms import NOTHING
from whosehand.features.folding import fold
from whosehand.style.population import Population
from whosehand.style.sides import MOST_WORDS, Side
from whosehand.style.weighing import Standing, Weigher
from whosehand.style.word_lists import word_list

SCHOOL, OTHER_CORPUS = 3, 4  # more kinds of questioned text; the last only shows how genres differ
PAIR_GROUPS, PANELS, WRONG_PANELS, CROWD_TEXTS = 56, 20, 6, 36  # in each corpus, or crowd
# Further panels with a wrong reference, for authors who have these long texts.
LONG_PANELS, LONG = 6, (2500, 5000)
SHORTEST = 30
PANEL_SIZES = 2, 2, 3, 4, 5, 7, 10, 13, 13, 13, 13, 20, 30
CROWD_SIZES = 60, 250, 250, 1000, 1000, 3000, 3000


class Case(NamedTuple):
    """A questioned text by a `writer`, made to be set against the `author`."""

    kind: int
    author: str
    writer: str
    text: str


class Source:
    """One corpus's authors, from whom known and questioned texts are drawn."""

    def __init__(self, corpora, name):
        self.corpora, self.name, self.language = corpora, name, protocol.language_of(name)
        self.authors, self.chance = learning.tried(corpora, name), Random(name)
        names = sorted(self.authors)
        self.nearest = corpora.kept(
            f"near-{name}", lambda: protocol.by_nearness(self.authors, names)
        )
        self.is_formal = not protocol.is_informal(name)
        self.has_speech = False
        if re.search("novels|tales|prose|books-long", name):
            sample = " ".join(works[0][:5000] for works in self.authors.values())
            self.has_speech = len(alterations.register(sample, True)) > len(sample) / 20

    def setting(self):
        """A population, and the authors whom its background was not learnt from."""
        names, half = sorted(self.authors), self.chance.randrange(2)
        if self.language != "english":
            return population(self.language), names
        own = sorted({*self.corpora.split(self.name, half)[0]} & {*names})
        if self.name in protocol.ENGLISH and self.chance.random() < 0.6:
            return population("english", self.corpora, half), own
        return population("english", self.corpora, 0, fold_of(self.name)), names

    def lengths(self, names, least=0):
        """Questioned and known words on a log scale, and the authors who have so many."""
        fewest = min(6, len(self.able(names, 100, 400)) * 2 // 3)
        while True:
            share = max(self.chance.random() for _ in range(self.chance.choice([1, 1, 3])))
            questioned = round(40 * 750**share)
            known = int(np.clip(questioned * 2 ** self.chance.uniform(-1.5, 5), 150, 45_000))
            able = self.able(names, questioned, known)
            if len(able) >= fewest and questioned >= least:
                return questioned, known, self.chance.sample(able, len(able))

    def able(self, names, *lengths):
        return [name for name in names if protocol.has_enough(self.authors[name], *lengths)]

    def draw(self, author, strangers, questioned, known, each=1):
        """An author's known works, and cases against them. The near one is of `strangers`."""
        chance, known = self.chance, round(known * chance_of_size(self.chance))
        works, rest = protocol.split(self.authors[author], questioned, known, chance)
        nearest = [name for name in self.nearest[author] if name in strangers]
        if not (works and nearest):
            return None, []
        near = protocol.near_works(self.name, self.authors, nearest, works, chance)
        cases = [
            Case(kind, author, writer, text)
            for kind, (writer, own) in [(SAME, (author, rest)), (NEAR, near)] * each
            if (text := protocol.passage(own, questioned, chance))
        ]
        return works, list(dict.fromkeys(cases))

    def filler(self, name, words):
        works = self.chance.sample(self.authors[name], len(self.authors[name]))
        return protocol.take(works, min(words, MOST_WORDS), self.chance, max(words // 2, 300), 0)

    def altered(self, known, cases, alteration):
        """The known works by author, and the cases, with something done to them."""
        chance = self.chance
        if alteration == "topic":
            for at, case in enumerate(cases):
                model = " ".join(known[case.author])
                swapped = alterations.topic_swapped(case.text, model, self.language, chance)
                cases[at] = case._replace(text=swapped)
        elif alteration:
            asked = form = lambda text: fold(chosen(text, chance))
            chosen, speech = (
                chance.choice(alterations.forms_of(self.language)),
                chance.random() < 0.5,
            )
            if alteration == "register":
                asked, form = (
                    lambda text, own=own: fold(alterations.register(text, own))
                    for own in (speech, not speech)
                )
            elif chance.random() < 0.5:
                form = str
            known = {name: list(map(form, works)) for name, works in known.items()}
            cases = [case._replace(text=asked(case.text)) for case in cases]
        known = {name: works for name, works in known.items() if is_enough(" ".join(works))}
        return known, [case for case in cases if case.author in known and is_enough(case.text)]

    def alteration(self, words):
        listed = bool(word_list(self.language))  # a word list tells the topic words
        chances = 8, 1.2 * listed, 4 * self.has_speech, 1.2 if words < 8000 else 0.2
        return self.chance.choices(["", "topic", "register", "form"], chances)[0]


@cache
def population(language, corpora=None, half=0, without=None):
    return Population(language, corpora and learning.background(corpora, half, without))


@cache
def source(corpora, name):
    return Source(corpora, name)


def chance_of_size(chance):
    return 2 ** chance.uniform(-0.7, 0.3)


def is_enough(text):
    return len(protocol.WORD.findall(text[:2000])) >= SHORTEST


def side_of(works, people):
    return Side([fold(work) for work in works], people.word_list)


def columns(rows):
    return {key: np.array([row[key] for row in rows]) for key in rows[0]} if rows else {}


def pairs(corpora, name, turn=0):
    """Two tables of comparisons: with the language at large, and with a background too.

    Each `turn` draws other texts.
    """
    if not word_list(protocol.language_of(name)):
        return {}, {}
    own, plain, learnt = Source(corpora, name), [], []
    chance, kin = own.chance, protocol.kin_of(name)
    chance.seed(name + "+" * turn)
    for group in range(PAIR_GROUPS * (2 if name in protocol.SCHOOLS else 1)):
        people, names = own.setting()
        if own.language != "english" and group % 4 == 0 and len(corpora.split(name, 0)[1]) > 13:
            people = learning.own_population(corpora, name, listed=group % 8 > 0)
            names = sorted({*corpora.split(name, 0)[0]} & {*names})
        questioned, words, able = own.lengths(names)
        known, cases = {}, []
        for author in able[: 4 if questioned > 5000 else 7]:
            works, drawn = own.draw(author, names, questioned, words)
            if len(drawn) < 2:
                continue
            known[author], stranger = alterations.refiled(works, chance), chance.choice(able)
            text = protocol.passage(own.authors[stranger], questioned, chance)
            cases += [*drawn, *[Case(RANDOM, author, stranger, text)] * (stranger != author)]
            if own.is_formal and text and stranger != author:
                mixed = alterations.of_one_school(drawn[0].text, text, chance)
                cases.append(Case(SCHOOL, author, stranger, mixed))
            if kin and chance.random() < 0.5:
                others = learning.tried(corpora, chance.choice(kin)) if group % 2 else {}
                for works in chance.sample(list(others.values()), bool(others)):
                    text = protocol.passage(works, questioned, chance)
                    cases.append(Case(OTHER_CORPUS, author, "", text))
        alteration = own.alteration(questioned)
        known, cases = own.altered(known, [case for case in cases if case.text], alteration)
        for author, works in known.items():
            side = side_of(works, people)
            weigher = Weigher(people, [side], calibration=object())
            for case in (case for case in cases if case.author == author):
                asked = side_of([case.text], people)
                products, facts = weigher.compare(
                    asked, aside := asked.lacking | side.lacking
                ).pairs
                row = {"kind": case.kind, "author": author, "writer": case.writer}
                row |= {"altered": alteration, "reduced": bool(aside), "formal": own.is_formal}
                row |= {"words": (asked.words, side.words), "products": products[0]}
                if people.word_list:
                    plain.append(row | {"facts": facts[0, :PLAIN_FACTS]})
                if facts.shape[1] > PLAIN_FACTS:
                    learnt.append(row | {"facts": facts[0]})
    return columns(plain), columns(learnt)


PLAIN_FACTS = 10


def scored(weigher, asked, side, **about):
    """One row of what the regression reads, or None where the two have no other writer."""
    comparison = weigher.compare(asked, asked.lacking | side.lacking)
    if (inputs := comparison.inputs(side)) is None:
        return None
    alone = comparison.alone_of(side)
    figures = {"scores": inputs.scores[0], "conditions": inputs.conditions[0]}
    figures |= {
        "alone": alone.ratios.mean() if alone else 0,
        "listed": bool(alone),
        "others": len(comparison.counted.sides) - 1,
    }
    return figures | {"words": (asked.words, side.words)} | about


def ranked(rankers, weigher, asked, writer):
    """The terms of a text's ranking, and its writer's place among them."""
    counted = weigher.counted(aside := asked.lacking | writer.lacking)
    if not counted.panel:
        return []
    rankers.setdefault(counted, Ranker(counted, counted.sides))
    return [(rankers[counted].terms(weigher.compare(asked, aside)), counted.sides.index(writer))]


def panels(corpora, name, calibration, long=False):
    """A table of comparisons beside other writers, and the rankings among those writers.

    With `long`, there are only long texts beside wrong references, which random draws seldom give.
    """
    own, rows, rankings = Source(corpora, name), [], []
    chance, kin = own.chance, protocol.kin_of(name)
    chance.seed(f"{'long ' * long}panels {name}")

    def weigh(people, known, cases, fillers, right, alteration=""):
        """`right` is the share of the other writers who are of the corpus."""
        known, cases = own.altered(known, cases, alteration)
        if chance.random() < 0.12:  # one file each
            known = {author: ["\n".join(works)] for author, works in known.items()}
            fillers = [side_of([side.text], people) for side in fillers]
        sides, rankers = {author: side_of(works, people) for author, works in known.items()}, {}
        weigher = Weigher(people, [*sides.values(), *fillers], calibration=calibration)
        for case in cases:
            asked = side_of([case.text], people)
            others = [author for author in sides if author not in (case.author, case.writer)]
            for author in [case.author, *chance.sample(others, min(len(others), 3))]:
                about = {"kind": case.kind if author == case.author else RANDOM, "right": right}
                about |= {"author": author, "writer": case.writer, "altered": alteration}
                about |= {"panel": len(rankings) + 1000 * group, "among": case.writer in sides}
                rows.append(scored(weigher, asked, sides[author], **about))
            if case.kind == SAME and right == 1:
                rankings.extend(ranked(rankers, weigher, asked, sides[case.author]))

    for group in range(PANELS * long, PANELS + (LONG_PANELS if long else WRONG_PANELS) * bool(kin)):
        people, names = own.setting()
        if long and len(own.able(names, *LONG)) < 6:
            continue
        questioned, words, able = own.lengths(names, 0.8 * LONG[0] * long)
        size, most = (
            chance.choice(PANEL_SIZES),
            round((questioned + words) * chance.uniform(0.6, 4)),
        )
        size, is_long = min(size, len(own.authors) * 2 // 3), questioned + words > 20_000
        size = min(size, 13) if is_long else size
        if group < PANELS:
            number = min(size if chance.random() < 0.3 else 5, size, 10, len(able) * 2 // 3)
            rest = [each for each in sorted(own.authors) if each not in able[:number]]
            rest = [each for each in rest if each not in {own.nearest[a][0] for a in able[:number]}]
            rest = sorted(chance.sample(rest, len(rest)), key=lambda each: each not in able)
            rest = rest[: size - number]
            strangers, known, cases = {*names} - {*able[:number], *rest}, {}, []
            for author in able[:number]:
                works, drawn = own.draw(author, strangers, questioned, words, 2 - is_long)
                known |= {author: works} if works else {}
                cases += drawn
            fillers = [side_of(own.filler(each, most), people) for each in rest]
            weigh(people, known, cases, fillers, 1, own.alteration(questioned))
            continue
        wrong, right = source(corpora, chance.choice(kin)), chance.choice([0, 0, 1]) * (size > 4)
        chosen = protocol.wrong_reference(wrong.authors, most, chance, min(size, 13) - 1 - right)
        fillers = [side_of(wrong.filler(each, most), people) for each in chosen]
        fillers += [side_of(own.filler(each, most), people) for each in able[:right]]
        for author in able[right:][: 3 if is_long else 5]:
            works, cases = own.draw(author, {*names} - {*able[:right]}, questioned, words, 3)
            for stranger in {*chance.choices(able[right:], k=3)} - {author}:
                text = protocol.passage(own.authors[stranger], questioned, chance)
                cases += [Case(RANDOM, author, stranger, text)] * bool(text)
            if works:
                weigh(people, {author: works}, cases, fillers, right / len(fillers))
    return columns(list(filter(None, rows))), rankings


def crowds(corpora, name, calibration):
    """The same as `panels`, for searches. Two texts in three are by a member of the crowd."""
    (authors, halves), language = corpora.authors(name), protocol.language_of(name)
    names = set(authors) - set(halves[0] if name in protocol.ENGLISH else ())
    people = population(language, *((corpora, 0, fold_of(name)) if language == "english" else ()))
    chance, form, rows, rankings = Random(name), Sketcher(language, NOTHING), [], []
    for size in (size for size in CROWD_SIZES if size <= len(names)):
        lengths = chance.choice([(150, 600), (500, 2000), (500, 2000), (1200, 1200), (1500, 4000)])
        drawn = crowd_draws.writers(authors, names, size + CROWD_TEXTS // 3, chance, *lengths)
        texts = learning.cleaned(name, {n: [text, *works] for n, (text, works) in drawn.items()})
        firsts = {n: next((w for w in own if w.place == 0), None) for n, own in texts.items()}
        known = {n: [w for w in own if w.place] for n, own in texts.items()}
        asked = [n for n in texts if firsts[n] and is_enough(firsts[n]) and known[n]][:CROWD_TEXTS]
        members = [n for n in known if n not in asked[::3] and is_enough(" ".join(known[n]))]
        if len(members) <= 50:
            continue
        crowd = Crowd([form.sketch(known[each]) for each in members], form)
        side = cache(lambda each, known=known: side_of(known[each], people))
        for writer in asked:
            order, standings = crowd.nearest(form.sketch([firsts[writer]]))
            sides = {members[at]: side(members[at]) for at in order[:SHORTLIST]}
            standing = Standing(dict(zip(sides.values(), standings, strict=False)), len(members))
            weigher = Weigher(people, list(sides.values()), standing, calibration)
            text = side_of([firsts[writer]], people)
            for author, own in sides.items():
                about = {"kind": SAME if author == writer else RANDOM, "crowd": len(members)}
                about |= {"author": author, "writer": writer, "among": writer in members}
                rows.append(scored(weigher, text, own, **about, panel=len(rows) // SHORTLIST))
            if writer in sides:
                rankings += ranked({}, weigher, text, sides[writer])
            for own in sides.values():
                own.forget()
    return columns(list(filter(None, rows))), rankings
