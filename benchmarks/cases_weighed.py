"""Weighs the protocol's cases through the API, and keeps each ratio and verdict in the cache.

    python benchmarks/cases_weighed.py CORPORA --cache FOLDER

It calls only what every release has, so that another can be measured on the same cases.
"""

import logging
from random import Random
from typing import NamedTuple

import protocol
from corpora import fold_of, in_processes, parsed

import whosehand
from whosehand import Document
from whosehand.style import background

DRAWS = {"none": 8, "right": 8, "wrong": 4}  # for each corpus and pair of lengths
MOST_WORDS = 50_000  # a reference author has three times the case's words, but no more than this


class Weighed(NamedTuple):
    corpus: str
    words: int
    reference: str
    draw: int
    kind: str
    ratio: float
    verdict: str


def use_background(corpora, half=0, without=None):
    """Use a background that learning.py made, instead of the shipped one."""
    background.SHIPPED["english"] = corpora.cache / f"background-{half}-{without}.npz"
    background.shipped.cache_clear()


def documents(texts, language):
    """From texts by author."""
    return [
        Document(str(text), f"{name}/{at}", author=name, metadata={"language": language})
        for name, own in texts.items()
        for at, text in enumerate(own)
    ]


def references(corpora, name, others, words):
    chance, authors = Random(f"{name} {words}"), corpora.authors(name)[0]
    found = {"none": {}, "right": {each: authors[each] for each in others}}
    if kin := protocol.kin_of(name):
        strangers = corpora.authors(chance.choice(kin))[0]
        wrong = {f"x{n}": strangers[n] for n in protocol.wrong_reference(strangers, words, chance)}
        own = [(each, authors[each]) for each in others[: chance.choice([0, 0, 1])]]
        found["wrong"] = dict([*own, *wrong.items()][: protocol.REFERENCE])
    most = min(3 * words, MOST_WORDS)

    def some(works):
        return protocol.take(chance.sample(works, len(works)), most, chance, most // 2, least=0)

    return {key: {n: some(works) for n, works in own.items()} for key, own in found.items()}


def table(corpora, name, questioned, known):
    """Each of the background's genres is measured on authors whom it has not met."""
    (authors, halves), language = corpora.authors(name), protocol.language_of(name)
    held_out = halves[0] if name in protocol.ENGLISH or not halves[1:] else authors
    names, others = protocol.cast(name, authors, held_out, questioned, known)
    use_background(corpora)
    if not names and name in protocol.ENGLISH and halves[1:]:
        names, others = protocol.cast(name, authors, authors, questioned, known)
        use_background(corpora, without=fold_of(name))
    if not names:
        return
    draws = protocol.draws(name, authors, names, max(DRAWS.values()), questioned, known)
    for key, reference in references(corpora, name, others, questioned + known).items():
        for at, draw in enumerate(draws[: DRAWS[key]]):
            asked = {kind: getattr(draw, kind) for kind in ("same", "random", "near")}
            with whosehand.open(":memory:") as workspace:
                case = workspace.attribute(
                    documents(asked, language),
                    documents({"the candidate": draw.known}, language),
                    reference=documents(reference, language) or None,
                )
            for finding in case.findings:
                found, kind = finding.candidates[0], finding.questioned.partition("/")[0]
                yield Weighed(name, questioned, key, at, kind, found.log10_lr or 0, found.verdict)


def weighed(corpora, name, label, prepare=None):
    def make():
        logging.disable()
        if prepare:
            prepare(corpora, name)
        return [tuple(row) for q, k in protocol.LENGTHS for row in table(corpora, name, q, k)]

    return list(map(Weighed._make, corpora.kept(f"cases-{label}-{name}", make)))


if __name__ == "__main__":
    corpora = parsed(__doc__)[0]
    in_processes(weighed, [(corpora, name, "released") for name in protocol.CORPORA])
