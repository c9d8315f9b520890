"""How a class fares over a term, with outsiders, copies and ghost-writers planted in it.

    python benchmarks/classes.py CORPORA --cache FOLDER [--only term machines speed]

The first assignment makes each class, and the next two are weighed. Nothing is accepted between
them. With TUNING=1 the classes and their assignments are others, on which settings were chosen.
"""

import json
import logging
import lzma
import os
import time
from collections import Counter, defaultdict
from random import Random

from corpora import parsed

import whosehand
from whosehand import Document
from whosehand.reports.tables import show

TUNING = bool(os.environ.get("TUNING"))
CLASSES, STUDENTS = 10, 25
ASSIGNMENTS = ("a3", "a4", "a5") if TUNING else ("a1", "a2", "a3")
MODELS = "gpt-3.5-turbo", "text-davinci-003", "flan-t5-xxl"
GHOSTS = "ghost-written, two assignments", "ghost-written, halves of an essay"
REWORDED = "gpt-3.5-turbo+dipper"


def table(corpora, name, first, second):
    """A corpus's texts, by two of its fields."""
    found = defaultdict(dict)
    with lzma.open(corpora.folder / "authors" / f"{name}.jsonl.xz") as lines:
        for row in map(json.loads, lines):
            found[row[first]][row[second]] = row["text"]
    return found


def drawn(essays, seed):
    """A class's students, and the other writers, in an order that the seed gives."""
    chance = Random(f"{seed} {TUNING}")
    able = sorted(name for name, own in essays.items() if own.keys() >= set(ASSIGNMENTS))
    students = chance.sample(able, STUDENTS)
    others = [name for name in sorted(essays) if name not in students]
    return students, chance.sample(others, len(others)), chance


def handed_in(texts, assignment):
    return [Document(text, f"{assignment}/{name}.txt", author=name) for name, text in texts.items()]


def reworded(text, chance):
    """As by a student with a thesaurus: one word in four is changed or dropped, so that hardly
    any six stay together."""
    words = text.split(" ")
    for at in range(chance.randrange(4), len(words), 4):
        words[at] = chance.choice([*chance.sample(words, 2), ""])
    return " ".join(filter(None, words))


def planted(essays, machines, students, others, number, chance):
    """One assignment's texts by student, the kind of each that is not honest, and the sources.

    A real ghost-writer would write twice on the set subject, which nobody in the corpus did. So
    there are two stand-ins. One hands in their essays from two assignments, which is harder to
    detect. The other hands in the halves of one essay, which is easier.
    """
    topic, first = ASSIGNMENTS[number], ASSIGNMENTS[0]
    texts, kinds, sources = {name: essays[name][topic] for name in students}, {}, {}
    free = chance.sample(students, len(students))

    def writer(fewest=1):
        name = next(n for n in others if topic in essays[n] and len(essays[n]) >= fewest)
        others.remove(name)
        return essays[name]

    def plant(kind, text, source=None):
        texts[name := free.pop()], kinds[name] = text, kind
        if source:
            sources[name] = source
        return name

    for _ in range(2):
        plant("outsider", writer()[topic])
    ghost = writer(fewest=3)
    plant(GHOSTS[0], ghost[topic])
    plant(GHOSTS[0], ghost[chance.choice(sorted(ghost.keys() - {topic}))])
    words = writer()[topic].split(" ")
    plant(GHOSTS[1], " ".join(words[: len(words) // 2]))
    plant(GHOSTS[1], " ".join(words[len(words) // 2 :]))
    for kind, change in (("copy", str), ("reworded copy", lambda text: reworded(text, chance))):
        kinds[lender := free.pop()] = "source"
        plant(f"{kind} of a new text", change(texts[lender]), lender)
        owner = chance.choice(free[:-1])
        plant(f"{kind} of an earlier text", change(essays[owner][first]), owner)
    plant("own earlier text", essays[free[-1]][first], free[-1])
    own = machines.pop()
    lender = plant("source", own[MODELS[0]])
    plant("paraphrase by a model", own[REWORDED], lender)
    return texts, kinds, sources


def term(corpora):
    essays = table(corpora, "english-students", "author", "topic")
    machines = table(corpora, "machine-essays-outfox", "topic", "author")
    machines = [own for _, own in sorted(machines.items()) if REWORDED in own][TUNING::2]
    seen, totals = defaultdict(Counter), Counter()
    for seed in range(CLASSES):
        students, others, chance = drawn(essays, seed)
        with whosehand.open(":memory:") as workspace:
            first = {name: essays[name][ASSIGNMENTS[0]] for name in students}
            begun = workspace.screen(handed_in(first, "first"), class_name="class")
            seen["honest, in the first assignment"].update(texts=STUDENTS, copied=len(begun.copied))
            for number in (1, 2):
                texts, kinds, sources = planted(essays, machines, students, others, number, chance)
                screen = workspace.screen(handed_in(texts, number), class_name="class")
                for claim in screen.claims:
                    kind = kinds.get(claim.author, "honest")
                    paired = {each.other_author for each in screen.sources(claim)}
                    seen[kind].update(texts=1, flagged=claim.flagged, copied=claim.copied)
                    seen[kind].update(weighed=claim.log10_lr is not None)
                    seen[kind].update(paired=sources.get(claim.author) in paired)
                    if kind == "honest" and claim.log10_lr is not None:
                        totals["expected"] += screen.expected_flags / sum(
                            each.log10_lr is not None for each in screen.claims
                        )
                for pair in screen.common_hands:
                    kind = kinds.get(pair.first)
                    totals[
                        kind if kind in GHOSTS and kind == kinds.get(pair.second) else False
                    ] += 1
                totals.update(screens=1, stated=screen.outsiders_passing)
    columns = "texts", "weighed", "flagged", "copied", "paired"
    yield [
        {"kind": kind} | {key: own[key] for key in columns} for kind, own in sorted(seen.items())
    ]
    yield [
        {
            "honest flags expected": totals["expected"],
            "outsiders passing, stated": totals["stated"] / totals["screens"],
            "measured": 1 - seen["outsider"]["flagged"] / seen["outsider"]["texts"],
        }
    ]
    pairs = [
        {"pairs": each, "planted": totals["screens"], "named": totals[each]} for each in GHOSTS
    ]
    yield [*pairs, {"pairs": "false", "planted": 0, "named": totals[False]}]


def machines(corpora):
    """Sixteen students of each class hand in an essay from OUTFOX. Its subjects are not the
    class's, so its essays by pupils show what a change of task and of writer does by itself."""
    essays = table(corpora, "english-students", "author", "topic")
    written = table(corpora, "machine-essays-outfox", "topic", "author")
    topics = [own for _, own in sorted(written.items()) if own.keys() >= {*MODELS, "human"}]
    seen = defaultdict(Counter)
    for seed in range(CLASSES):
        students, _, chance = drawn(essays, seed)
        known = [
            text
            for topic in ASSIGNMENTS[:2]
            for text in handed_in({name: essays[name][topic] for name in students}, topic)
        ]
        writers = dict(zip(students, [*MODELS, "human"] * 4, strict=False))
        subjects = dict(zip(students, chance.sample(topics, STUDENTS), strict=True))
        texts = {name: essays[name][ASSIGNMENTS[2]] for name in students}
        texts |= {name: subjects[name][writer] for name, writer in writers.items()}
        with whosehand.open(":memory:") as workspace:
            for claim in workspace.screen(handed_in(texts, "new"), known).claims:
                writer = writers.get(claim.author, "the student")
                seen[writer].update(texts=1, flagged=claim.flagged)
    yield [
        {"writer": writer, **own, "share": own["flagged"] / own["texts"]}
        for writer, own in sorted(seen.items())
    ]


def speed(corpora):
    """Processor time for a class of 200. No corpus has ten essays by so many, so each blogger's
    posts are cut into ten texts of 300 words. The third to the eighth join the class unweighed."""
    authors = corpora.authors("english-blogs")[0]
    words = {name: " ".join(works).split() for name, works in authors.items()}
    names = sorted(words, key=lambda name: -len(words[name]))[:200]

    def texts(number):
        own = {name: " ".join(words[name][300 * (number - 1) :][:300]) for name in names}
        return handed_in(own, number)

    seconds, between = {}, [text for number in range(3, 9) for text in texts(number)]
    with whosehand.open(":memory:") as workspace:
        for number in (1, 2, 9, 10):
            started = time.process_time()
            workspace.screen(texts(number), between if number == 9 else None, class_name="class")
            seconds[number] = time.process_time() - started
    yield [{"second": seconds[2], "tenth": seconds[10], "ratio": seconds[10] / seconds[2]}]


PARTS = {part.__name__: part for part in (term, machines, speed)}

if __name__ == "__main__":
    logging.disable()
    corpora, only = parsed(__doc__, PARTS)
    for part in only:
        for rows in PARTS[part](corpora):
            show(rows, "markdown")
            print()
