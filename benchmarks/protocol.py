"""The cases on which casework is measured, drawn from corpora of labelled authors.

This file needs nothing of whosehand, so that any release can be measured on the same cases.
"""

import json
import lzma
import re
import zlib
from collections import defaultdict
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
CORPORA = [f"{language}-{genre}" for language, own in _GENRES.items() for genre in own.split()]
ENGLISH = [name for name in CORPORA if name.startswith("english")]
OTHERS = [name for name in CORPORA if name not in ENGLISH]
MANY_AUTHORS = 100
FOLDS = 2
NEAR_AMONG = 80
# A word, or in Japanese about a word's worth of characters.
WORD = re.compile(r"[\u3000-\u9fff]{1,2}\s*|[^\s\u3000-\u9fff]+\s*")


class Draw(NamedTuple):
    """One author's known texts, and questioned texts: two of their own and three strangers'."""

    author: str
    known: list
    same: list
    random: list
    near: list


def read(corpora, genre):
    """By author, their works. Short messages are joined to 100 words or more."""
    works = defaultdict(lambda: defaultdict(list))
    with lzma.open(corpora / "authors" / f"{genre}.jsonl.xz") as lines:
        for row in map(json.loads, lines):
            works[row["author"]][row["work"]].append(row["text"])
    return {author: _joined(map("\n".join, each.values())) for author, each in works.items()}


def _joined(texts):
    works, open_work = [], []
    for text in texts:
        open_work.append(text)
        if len(WORD.findall("\n".join(open_work)[:2000])) >= 100:
            works.append("\n".join(open_work))
            open_work = []
    return works + ["\n".join(open_work)] * bool(open_work)


def reported(authors, fold=0):
    """The authors to report on, whom nothing may be fitted on.

    Of many, they are a quarter, from 80 to 1,000. Few authors take turns, in folds that keep
    those who share a subject together.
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


def nearest(authors, names):
    """For each author, the one nearest in subject among a group of up to 80."""
    near = {}
    for group in np.array_split(names, -(-len(names) // NEAR_AMONG)):
        subjects = _subjects(authors, group)
        cosines = (subjects @ subjects.T).toarray() - 2 * np.eye(len(group))
        near |= dict(zip(group.tolist(), group[cosines.argmax(axis=1)].tolist(), strict=True))
    return near


def take(works, words, chance):
    """So many words from the works, which are used up as they are taken. None if too few."""
    pieces = []
    while words and works:
        found = WORD.findall(works.pop())
        start = chance.randrange(len(found) - words + 1) if len(found) > words else 0
        pieces.append("".join(found[start : start + words]).strip())
        words -= min(words, len(found))
    return None if words else pieces


def draws(authors, names, number, questioned=250, known=1000, seed=0):
    """Up to `number` draws, of five cases each. The authors take turns."""
    chance, near, found = Random(seed), nearest(authors, names), []

    def shuffled(name):
        return chance.sample(authors[name], len(authors[name]))

    def passage(works):
        pieces = take(works, questioned, chance)
        return pieces and "\n".join(pieces)

    for name in (names * 40)[: 20 * number]:
        works = shuffled(name)
        own = take(works, known, chance)
        stranger = chance.choice([other for other in names if other != name])
        same = [passage(chance.sample(works, len(works))) for _ in range(2)]
        others = [passage(shuffled(other)) for other in (stranger, near[name], near[name])]
        if own and all(same) and all(others):
            found.append(Draw(name, own, same, others[:1], others[1:]))
        if len(found) == number:
            break
    return found


def reference(authors, names, size, seed):
    """Some of the named authors, with up to twelve works each."""
    chance = Random(seed)
    chosen = chance.sample(sorted(names), min(size, len(names)))
    return {name: chance.sample(authors[name], min(12, len(authors[name]))) for name in chosen}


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


def with_references(authors, names, number, size=12, each=10):
    """Draws in groups, each group with a reference of authors who are not reported on."""
    cases, others = draws(authors, names, number), set(authors) - set(names)
    return [
        (reference(authors, others, size, seed=start), cases[start : start + each])
        for start in range(0, len(cases), each)
    ]
