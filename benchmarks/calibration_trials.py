"""The trials that the calibration is fitted on: comparisons whose answer is known.

Whatever can mislead a ratio is here as a kind of trial: strangers on the same subject, swapped
topic words, speech against narration, forms that hide capitals, and references of the wrong genre.
"""

import re
from collections import Counter
from random import Random
from typing import NamedTuple

import numpy as np
import protocol
import reforming
from corpora import LONGEST_WORK, cleaned, language_of, screened

from whosehand.calibration.trials import NEAR, RANDOM, SAME
from whosehand.casework.background.genres import combined
from whosehand.features.function_words import listed_words
from whosehand.features.masks import topical
from whosehand.features.text import Text
from whosehand.features.words import count_words
from whosehand.readers.languages import language_name
from whosehand.style.populations import Populations
from whosehand.style.sides import LONGEST_KNOWN, LONGEST_QUESTIONED, Side
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list

OTHER_CORPUS = 3  # a kind of trial that only teaches how genres differ
BATCHES, BATCH = 8, 22  # in each fold of a corpus; a batch's draws share their populations
SHORTEST = 30
QUOTED = re.compile(r'["“«„「]([^"“”«»„「」]{10,900})["”»“」]|^ ?[—–-]+ ?(.{10,900})$', re.M)


class Draw(NamedTuple):
    """`cases` are (kind, writer, questioned text, known works). `altered` names what was done."""

    author: str
    cases: list
    altered: str


def topic_swapped(text, model, language, chance):
    """With a share of its uncommon words swapped for ones that the model text repeats."""
    common, share = listed_words(word_list(language).lexicon.words[:500]), chance.uniform(0.05, 0.4)

    def uncommon(string):
        read = Text(string)
        return list(zip(*read.tokens.where(topical(read, common)), strict=True))

    repeated = Counter(model[start:stop] for start, stop in uncommon(model))
    words = [word for word, times in repeated.items() for _ in range(times * times - times)]
    pieces, position = [], 0
    for start, stop in uncommon(text) if words else ():
        if chance.random() < share:
            pieces += text[position:start], chance.choice(words)
            position = stop
    return "".join([*pieces, text[position:]])


def register(work, speech):
    spoken = ['"' + (match[1] or match[2]) + '"' for match in QUOTED.finditer(work)]
    return " ".join(spoken) if speech else QUOTED.sub(" ", work)


def length(longest, usual, chance):
    """On a log scale, and most often at the `usual` share of the way."""
    share = chance.choice([chance.random(), *[chance.triangular(0, 1, usual)] * 2])
    return round(40 * (longest / 40) ** share)


def kin_of(name):
    return [o for o in protocol.CORPORA if o != name and language_of(o) == language_of(name)]


def draws(corpora, name, fold):
    """Batches of draws. The last batch's texts are put in a form that hides something."""
    language, chance, names = (
        language_of(name),
        Random(f"{name} {fold}"),
        corpora.split(name, fold)[0],
    )

    def stretches(works):
        starts = (chance.randrange(max(len(work) - LONGEST_WORK, 1)) for work in works[:40])
        return [
            work[start : start + LONGEST_WORK] for work, start in zip(works, starts, strict=False)
        ]

    authors = {each: stretches(corpora.authors(name)[0][each]) for each in names}
    near = protocol.nearest({each: [w[:8000] for w in own] for each, own in authors.items()}, names)
    strangers = [
        stretches(corpora.authors(other)[0][each])
        for other in kin_of(name)
        for each in corpora.split(other, fold)[0][:14]
    ]
    forms = [*reforming.FITTED["capitals"].values(), *reforming.FITTED["dictation"].values()]
    old = [
        form
        for code, form in reforming.FITTED["old spelling"].items()
        if language_name(code[:2]) == language
    ]
    fiction = re.search("novels|tales|prose", name)

    def draw(author, form):
        sizes = length(LONGEST_QUESTIONED, 0.5, chance), length(LONGEST_KNOWN, 0.85, chance)
        words, known_words = (250, 1000) if chance.random() < 0.25 else sizes
        altered = chance.choices(["", "topic", "register"], [8, 1.5, 2 * bool(fiction)])[0]
        speech, works = chance.random() < 0.5, chance.sample(authors[author], len(authors[author]))

        def taken(own, number, speech):
            if altered == "register":
                own[:] = [register(work, speech) for work in own]
            return protocol.take(own, number, chance)

        before = list(works)
        if not (known := taken(works, known_words, speech)):
            return None
        writers = {SAME: author, RANDOM: chance.choice(names), NEAR: near[author]}
        sources = [before[: len(works)], *(list(authors[writers[kind]]) for kind in (RANDOM, NEAR))]
        sources += [list(chance.choice(strangers))] if strangers else []
        asked = [taken(chance.sample(own, len(own)), words, not speech) for own in sources]
        if writers[RANDOM] == author or not all(asked[:3]):
            return None
        asked = ["\n".join(pieces) for pieces in asked if pieces]
        if altered == "topic":
            asked = [topic_swapped(text, " ".join(known), language, chance) for text in asked]
        # People also put several works in one file, and one work in several.
        if (lot := chance.random()) < 0.12:
            known = ["\n".join(known)]
        elif lot < 0.17 and len(known) == 1:
            known = [known[0][: len(known[0]) // 2], known[0][len(known[0]) // 2 :]]
        which = chance.choice(["questioned", "known", "questioned and known"]) if form else ""
        asked = [form(text, chance) if "questioned" in which else text for text in asked]
        known = [form(text, chance) if "known" in which else text for text in known]
        cases = [
            (kind, writers.get(kind, author), *case)
            for kind, case in enumerate(screened(known, asked, language))
            if case and min(count_words(case[0]), count_words(" ".join(case[1]))) >= SHORTEST
        ]
        return Draw(author, cases, altered) if [c[0] for c in cases[:3]] == [0, 1, 2] else None

    batches, turns = [], iter(names * 10_000)
    for number in range(BATCHES):
        batch = []
        while len(batch) < BATCH:
            form = chance.choice(forms + old * 3) if number == BATCHES - 1 else None
            batch += filter(None, [draw(next(turns), form)])
        batches.append(batch)
    return batches


def populations(corpora, name, fold, number):
    """Those that one batch is weighed against, each with whether it has writers of its kind."""
    language, chance, kin = language_of(name), Random(f"{name} {fold} {number}"), kin_of(name)
    listed = word_list(language)

    def reference(source, size=None):
        names = corpora.split(source, fold)[1]
        size = size or chance.choice([2, 3, 4, 6, 8, 12, 12, 16, 24])
        chosen = protocol.reference(corpora.authors(source)[0], names, size, chance.random())
        return list(filter(None, map(cleaned, chosen.values())))

    def own_background(source):
        return combined([corpora.learnt(source, fold, 18 if fold else 100)], listed.kept)

    def made(fits, background=None, others=(), word_list=listed):
        return Populations(language, word_list, background, others), fits

    wrong = chance.choice(kin) if kin else None
    if language != "english":
        can_learn = [each for each in (name, wrong) if each and corpora.split(each, fold)[1][13:]]
        second = [
            lambda: made(True, None, reference(name)),
            lambda: made(True, None, reference(name, chance.choice([4, 8, 12])), None),
            lambda: made(True, own_background(name)),
            lambda: made(False, None, reference(wrong)),
            lambda: made(False, None, reference(wrong, 12), None),
            lambda: made(False, own_background(can_learn[-1])),
            lambda: made(False, None, reference(wrong, 12)),
            lambda: made(False, None, reference(wrong, 12)),
        ][number if wrong else number % 3]
        # As in a language that has no word list, but a background of its user's.
        third = {1: name, 5: can_learn[-1]}.get(number)
        more = [made(third == name, own_background(third), (), None)] if third else []
        return [made(True, None, reference(name, 12)), second(), *more]
    learnt, unlearnt = corpora.background(fold), corpora.background(without=name)
    third = [
        lambda: made(True, learnt, reference(name, 12)),
        lambda: made(True, learnt, reference(name)),
        lambda: made(True, unlearnt, reference(name, 12)),
        lambda: made(True, unlearnt, reference(name)),
        lambda: made(True, learnt, reference(wrong)),
        lambda: made(False, unlearnt, reference(wrong, 12)),
        lambda: made(True, None, reference(name, 12), listed if fold else None),
        lambda: made(True, learnt, reference(name, 12)),
    ][number]
    return [made(True, learnt), made(False, unlearnt), third()]


def trials(corpora, name):
    """Two tables of columns: comparisons against the word list, and against each blend.

    A row of the second has the `row` of the first that compares the same texts.
    """
    at_large, blended, listed = [], [], word_list(language_of(name))
    alone = Populations(language_of(name), listed, None)
    for fold in range(2):
        batches = corpora.kept(f"draws-{name}-{fold}", lambda f=fold: draws(corpora, name, f))
        for number, batch in enumerate(batches):
            others = populations(corpora, name, fold, number)
            for draw in batch:
                known = {works: Side.known(works, listed) for *_, works in draw.cases}
                first = next(iter(known.values()))
                weighers = [(Weigher(each, [first]), fits) for each, fits in others if each]
                for kind, writer, text, works in draw.cases:
                    sides = Side.questioned(text, listed), known[works]
                    plain = Weigher(alone, []).compare(*sides)
                    about = kind, draw.author, writer, draw.altered, plain.words
                    at_large.append((*about, *(each[0] for each in plain.at_large)))
                    # Each form needs its own fit of a reference, so one batch serves for them all.
                    wanted = kind != OTHER_CORPUS and (not plain.aside or number == BATCHES - 1)
                    for weigher, fits in weighers if wanted else ():
                        if (found := weigher.compare(*sides)).blended:
                            has = len(at_large) - 1, fits, bool(found.at_large)
                            blended.append((*has, *(each[0] for each in found.blended)))
    names = "kind author writer altered words products facts", "row fits listed products facts"
    return [
        dict(zip(columns.split(), map(np.array, zip(*rows, strict=True)), strict=True))
        for columns, rows in zip(names, (at_large, blended), strict=True)
    ]
