"""The cases on which casework is measured, drawn from corpora of labelled authors.

This file needs nothing of whosehand, so that any release can be measured on the same cases.
"""

import json
import lzma
import re
import zlib
from collections import defaultdict
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from sklearn.feature_extraction.text import TfidfVectorizer

_GENRES = {
    "english": "blogs tweets usenet reviews sms mail news novels chat forum crossgenre tales",
    "arabic": "books tweets",
    "chinese": "blogs sms",
    "dutch": "tweets",
    "french": "speeches",
    "german": "forum speeches",
    "japanese": "prose",
    "polish": "novels speeches",
    "portuguese": "news novels",
    "spanish": "blogs essays mail novels speeches tweets",
}
EXCERPTS = [f"{language}-{genre}" for language, own in _GENRES.items() for genre in own.split()]
ENGLISH = [name for name in EXCERPTS if name.startswith("english")]  # the background's genres
OTHERS = [name for name in EXCERPTS if name not in ENGLISH]
SCHOOLS = [f"english-{g}" for g in ("delegates", "ecco", "opinions", "justices-spoken", "students")]
_WITH_BOOKS = "french german italian polish portuguese romanian slovenian spanish"
BOOKS = [f"{language}-books-long" for language in _WITH_BOOKS.split()]
CORPORA = [*EXCERPTS, *SCHOOLS, *BOOKS, "latin-prose"]
# Their texts were written on set assignments.
CLASSES = "english-students", "spanish-essays"
# They list many people under several numbers, so the nearest "stranger" is often the author.
MISLABELLED = "english-tweets", "spanish-tweets"

# Questioned and known words. The bands divide cases by their questioned words.
LENGTHS = (100, 500), (250, 1000), (500, 8000), (1000, 3000), (2000, 20_000), (4000, 10_000)
LENGTHS += ((20_000, 40_000),)
BANDS = 500, 2000, 4000, 20_000
MANY_AUTHORS = 100
FOLDS = 2
NEAR_AMONG = 80
REFERENCE = 12
# A word, or in Japanese about a word's worth of characters.
WORD = re.compile(r"[\u3000-\u9fff]{1,2}\s*|[^\s\u3000-\u9fff]+\s*")


class Work(str):
    topic = None

    @cached_property
    def size(self):
        return len(WORD.findall(self))


class Draw(NamedTuple):
    """One author's known texts, and questioned texts: their own, and two kinds of strangers'."""

    author: str
    known: list
    same: list
    random: list
    near: list


def language_of(name):
    return name.partition("-")[0]


def family_of(name):
    """Corpora of one family may share authors, or have one genre."""
    if re.search("novels|books|tales", name):
        return f"{language_of(name)}-fiction"
    return name.replace("justices-spoken", "opinions")


def is_informal(name):
    return bool(re.search("blogs|tweets|usenet|reviews|sms|mail|chat|forum", name))


def kin_of(name):
    """The corpora from which a wrong reference is drawn."""
    own = (other for other in CORPORA if language_of(other) == language_of(name))
    return [other for other in own if family_of(other) != family_of(name)]


def read(corpora, genre):
    """By author, their works. Short messages are joined to 100 words or more."""
    rows = defaultdict(lambda: defaultdict(list))
    with lzma.open(corpora / "authors" / f"{genre}.jsonl.xz") as lines:
        for row in map(json.loads, lines):
            rows[row["author"]][row["work"]].append(row)
    return {author: list(_joined(each.values())) for author, each in rows.items()}


def _joined(works):
    texts = []
    for at, rows in enumerate(works, 1):
        texts += [row["text"] for row in rows]
        work = Work("\n".join(texts))
        if len(WORD.findall(work[:2000])) >= 100 or at == len(works):
            work.topic, texts = rows[0].get("topic"), []
            yield work


def size(works):
    return sum(work.size for work in works)


def reported(authors, fold=0):
    """The authors to report on, whom nothing may be fitted on.

    In a large corpus they are a quarter of the authors, but from 80 to 1,000. A small corpus is
    split into folds that are reported on in turn, and authors who share a subject stay in one fold.
    """
    if len(authors) >= MANY_AUTHORS:
        by_lot = sorted(authors, key=lambda name: zlib.crc32(name.encode()))
        return by_lot[: np.clip(len(authors) // 4, NEAR_AMONG, 1000)]
    names = sorted(authors)
    order = leaves_list(linkage(_subjects(authors, names).toarray(), "average", "cosine"))
    return [names[at] for at in np.array_split(order, FOLDS)[fold]]


def _subjects(authors, names):
    outputs = [" ".join(authors[name]) for name in names]
    unspaced = len(outputs[0]) > 30 * len(outputs[0].split())
    words = {"analyzer": "char", "ngram_range": (2, 2)} if unspaced else {}
    commonest = TfidfVectorizer(max_features=200, **words).fit(outputs).vocabulary_
    every = TfidfVectorizer(**words).fit(outputs).vocabulary_
    topical = sorted(set(every) - set(commonest))
    return TfidfVectorizer(vocabulary=topical, **words).fit_transform(outputs)


def by_nearness(authors, names):
    """For each author, the others in a group of up to 80, the nearest in subject first."""
    near = {}
    for group in np.array_split(names, -(-len(names) // NEAR_AMONG)):
        subjects = _subjects(authors, group)
        order = np.argsort(2 * np.eye(len(group)) - (subjects @ subjects.T).toarray())
        near |= dict(zip(group.tolist(), group[order[:, :-1]].tolist(), strict=True))
    return near


def take(works, words, chance, most=np.inf, least=1.0):
    """So many words from the works, which are used up as they are taken.

    A work gives at most `most`, unless it is the last.

    The result is None if the works have less than the share `least` of those words.
    """
    pieces, wanted = [], words
    while words and works:
        found = WORD.findall(work := works.pop())
        taken = min(words, len(found), most if works else words)
        start = chance.randrange(len(found) - taken + 1) if len(found) > taken else 0
        pieces.append(Work("".join(found[start : start + taken]).strip()))
        pieces[-1].topic, words = getattr(work, "topic", None), words - taken
    return pieces if wanted - words >= least * wanted else None


def passage(works, words, chance):
    """A questioned text. The works are taken in a random order."""
    pieces = take(chance.sample(works, len(works)), words, chance, least=0.4)
    return pieces and "\n".join(pieces)


def split(works, questioned, known, chance):
    """Known texts, from two works or more if there are so many; and the works that are left."""
    works, spare = chance.sample(works, len(works)), []
    while works[1:] and size(spare) < questioned:
        spare.append(works.pop())
    return take(works, known, chance, max(500, known // 2), least=0.3), spare + works


def has_enough(works, questioned, known):
    rest = size(works) - max(work.size for work in works)
    return size(works) >= 0.8 * (questioned + known) and rest >= 0.4 * questioned


def near_works(corpus, authors, nearest, known, chance):
    """The stranger nearest in subject, of those given in order, and the works of theirs to use.

    In a class, those are on an assignment of the known texts.
    """
    if corpus in MISLABELLED:
        return (name := chance.choice(nearest)), authors[name]
    topics = {work.topic for work in known} if corpus in CLASSES else ()
    for name in nearest:
        if works := [work for work in authors[name] if work.topic in topics]:
            return name, works
    return nearest[0], authors[nearest[0]]


def draws(corpus, authors, names, number, questioned=250, known=1000, each=3):
    """Up to `number` draws, with `each` cases of each kind. The authors take turns."""
    chance, found = Random(f"{corpus} {questioned} {known}"), []
    nearest = by_nearness(authors, names)
    for name in (names * 4)[: 4 * number]:
        own, rest = split(authors[name], questioned, known, chance)
        if own and len(found) < number:
            near = near_works(corpus, authors, nearest[name], own, chance)[1]
            strangers = [authors[other] for other in chance.choices(nearest[name], k=each)]
            sources = [rest] * each, strangers, [near] * each
            texts = [[passage(works, questioned, chance) for works in kind] for kind in sources]
            texts = [list(dict.fromkeys(filter(None, kind))) for kind in texts]
            found += [Draw(name, own, *texts)] * all(texts)
    return found


def cast(corpus, authors, names, questioned, known):
    """Those of `names` who can be in cases of these lengths, and the authors of their reference.

    Where the corpus has too few others, up to half of the named ones go to the reference.
    """
    chance = Random(f"{corpus} {questioned} {known}")
    able = [name for name in sorted(names) if has_enough(authors[name], questioned, known)]
    able, others = chance.sample(able, len(able)), sorted(set(authors) - set(able))
    others = [name for name in others if size(authors[name]) >= 0.4 * (questioned + known)]
    others = chance.sample(others, len(others))
    full = [name for name in others if has_enough(authors[name], questioned, known)]
    lent = min(max(REFERENCE - len(full), 0), len(able) // 2)
    reference = list(dict.fromkeys([*full, *able[:lent], *others]))[:REFERENCE]
    return (able[lent:][:NEAR_AMONG] if len(able) >= 8 else []), reference


def wrong_reference(authors, words, chance, number=REFERENCE):
    """Authors of another corpus: of those with two works, the longest, counting up to `words`."""
    names = [name for name in sorted(authors) if authors[name][1:]]
    names = chance.sample(names, min(len(names), 300))
    return sorted(names, key=lambda name: -min(size(authors[name]), words))[:number]


def figures(same, random, near):
    """From the log10 ratios of each kind of case. Cllr weighs the two kinds of stranger alike."""

    def cost(ratios):
        return float(np.log2(1 + 10 ** np.asarray(ratios, float)).mean())

    same, random, near = map(np.asarray, (same, random, near))
    return {
        "Cllr": cost(-same) / 2 + (cost(random) + cost(near)) / 4,
        "found": float((same >= 1).mean()),
        "near same": float((near >= 1).mean()),
        "random same": float((random >= 1).mean()),
        "false different": float((same <= -1).mean()),
    }
