"""The problems on which fusion's built-in parameters are fitted and tested.

They are the PAN training groups, and groups cut in several designs from corpora of authors.
"""

import re
from collections import defaultdict
from random import Random
from typing import NamedTuple

import numpy as np
from protocol import ENGLISH, OTHERS, WORD, read, take
from sklearn.feature_extraction.text import TfidfVectorizer

from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial, distinct_texts
from whosehand.features.count_cache import CountCache
from whosehand.readers.pan.problems import read_problems
from whosehand.verifiers.fusion import Fusion
from whosehand.verifiers.scoring import checked_scores

PAN = "pan14-train", "pan15-train"
GENRES = [*ENGLISH, *OTHERS, "german-novels", "portuguese-novels", "spanish-novels"]
PROLIFIC = 14_000  # characters an author; below this, texts are cut half as long
SPEECH = re.compile('[?!"“”«»„—]')


class Problem(NamedTuple):
    questioned: str
    known: list
    truth: bool


class Design(NamedTuple):
    """Words are for each text. `near` is the share of strangers picked for their subject."""

    authors: int
    questioned_words: int
    known_words: int
    most_known: int = 1
    near: float = 0
    problems: int = 80
    cut: str = "works"


DESIGNS = {
    "few authors": Design(8, 700, 700, most_known=3, near=0.5),
    "many authors": Design(80, 600, 600, most_known=4, near=1),
    "short texts": Design(25, 180, 240),
    "one known text": Design(20, 500, 600, near=0.5),
    "unequal lengths": Design(15, 250, 1000),
    "many texts each": Design(10, 400, 400, problems=120),
}
FOR_NOVELS = {
    "known chapters": Design(15, 600, 600, most_known=3, cut="chapters"),
    "speech and narration": Design(30, 150, 600, most_known=3, cut="registers"),
}


class Group:
    def __init__(self, source, design, problems):
        self.source, self.design, self.problems = source, design, problems
        self.library = CountCache()

    def scored(self, problems=None, impostors=None):
        """Scores and truth. The pool is the problems' own texts, or those of other problems."""
        problems = problems or self.problems
        texts = sorted(distinct_texts(self.trials(impostors or problems)))
        pool = Pool(tuple(texts), ((),) * len(texts))
        scorer = Fusion().fit(pool, self.library, 0)
        batch = Batch.of(self.trials(problems), self.library, Exclusions(pool, self.library))
        return checked_scores(scorer, batch), np.array([each.truth for each in problems])

    def samples(self, size, number):
        """Scores and truth of many small corpora, each with its own pool."""
        chance = Random(size)
        return [self.scored(chance.sample(self.problems, size)) for _ in range(number)]

    def trials(self, problems):
        add = self.library.add
        return [Trial(add(each.questioned), tuple(map(add, each.known))) for each in problems]


def pan_groups(corpora, names=PAN):
    by_group = defaultdict(list)
    for name in names:
        for each in read_problems(corpora / name):
            known = [text.text for text in each.known]
            source = " ".join(filter(None, [name, each.language, each.genre]))
            by_group[source].append(Problem(each.questioned.text, known, each.truth))
    return [Group(source, "PAN", problems) for source, problems in by_group.items()]


def author_groups(corpora, genre):
    authors = read(corpora, genre)
    designs = DESIGNS | (FOR_NOVELS if genre.endswith("novels") else {})
    scale = 1 if np.median([sum(map(len, works)) for works in authors.values()]) > PROLIFIC else 0.5
    return {
        name: Group(genre, name, _problems(authors, design, scale, Random(f"{genre} {name}")))
        for name, design in designs.items()
    }


def _problems(authors, design, scale, chance):
    """Every case is one author's. Half of them then exchange their questioned texts."""
    names, cases = [], []
    for name in chance.sample(sorted(authors), len(authors)):
        if len(names) < design.authors and (case := _case(authors[name], design, scale, chance)):
            names.append(name)
            cases.append((name, *case))
    for name in names * 40:
        if len(cases) < design.problems and (case := _case(authors[name], design, scale, chance)):
            cases.append((name, *case))
    likeness = _subject_likeness(cases)
    strangers = chance.sample(range(len(cases)), len(cases) // 2)
    problems = [Problem(*case[1:], True) for at, case in enumerate(cases) if at not in strangers]
    free = list(strangers)
    for at in strangers:
        name, _, known = cases[at]
        if others := [other for other in free if cases[other][0] != name]:
            near = chance.random() < design.near
            other = max(others, key=likeness[at].item) if near else chance.choice(others)
            free.remove(other)
            problems.append(Problem(cases[other][1], known, False))
    return problems


def _case(works, design, scale, chance):
    """A questioned text, and known texts from other works. None if there is too little."""
    if len(works) < 2:
        return None
    first, *rest = chance.sample(works, len(works))
    questioned, known = design.questioned_words, design.known_words
    if design.cut == "chapters":
        words = WORD.findall(rest[0])
        rest = ["".join(part) for part in np.array_split(words, design.most_known)]
    elif design.cut == "registers":
        # Speech comes in short texts, narration in long ones. Most problems have one of each.
        side = chance.randrange(2)
        other = side if chance.random() < 0.25 else 1 - side
        first, rest = _registers(first)[side], [_registers(work)[other] for work in rest]
        questioned, known = (known, questioned)[side], (known, questioned)[other]
    unused = [*rest, first]

    def text(words):
        return "\n".join(
            take(unused, int(scale * words * 2 ** chance.uniform(-0.5, 0.5)), chance) or ()
        )

    asked, own = (
        text(questioned),
        [text(known) for _ in range(chance.randint(1, design.most_known))],
    )
    return (asked, list(filter(None, own))) if asked and any(own) else None


def _registers(work):
    """The thirds of a work with the fewest and the most marks of speech."""
    words = WORD.findall(work)
    pieces = ["".join(words[start : start + 50]) for start in range(0, len(words), 50)]
    pieces.sort(key=lambda piece: len(SPEECH.findall(piece)))
    third = len(pieces) // 3
    return "".join(pieces[:third]), "".join(pieces[-third:])


def _subject_likeness(cases):
    """Known sides by questioned texts."""
    asked, known = [case[1] for case in cases], [" ".join(case[2]) for case in cases]
    terms = TfidfVectorizer(analyzer=WORD.findall, max_df=0.3, sublinear_tf=True).fit(asked + known)
    return (terms.transform(known) @ terms.transform(asked).T).toarray()
