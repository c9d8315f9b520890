"""Measures the rule on wording that texts share in order, and the folding of marks and forms.

    python benchmarks/shared_wording.py CORPORA --cache FOLDER [--only PART...]

The rule's thresholds were chosen on half of the authors and subjects, and on prompts of their own.
This reports on the other half, unless TUNING=1 is set. `ordinary` writes the wording that it finds
to ordinary.txt in the cache, for reading.
"""

import json
import logging
import lzma
import os
import time
import tomllib
import unicodedata
import zlib
from collections import Counter, defaultdict
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import protocol
from cases_weighed import documents, references
from corpora import parsed

import whosehand
from whosehand.casework.cleaning import overlap
from whosehand.casework.cleaning.material import material_of
from whosehand.casework.cleaning.questions import dispute_of
from whosehand.casework.request import Exhibit
from whosehand.features.digests import text_digest
from whosehand.progress import unheard
from whosehand.reports.tables import show

TUNING = bool(os.environ.get("TUNING"))
ANSWERS = {"english": "english-blogs", "spanish": "spanish-blogs", "chinese": "chinese-blogs"}
FORMS, ANSWERED = 60, 320  # pairs of each kind in a language, and the words of their answers
DRAWS = {"none": 6, "right": 1}  # for each corpus and pair of lengths
KINDS = {"same": -0.5, "random": 0.25, "near": 0.25}  # each one's weight in Cllr, and its sign


def half(names):
    return [name for name in sorted(names) if zlib.crc32(name.encode()) % 2 != TUNING]


def rule(is_on):
    off = dict.fromkeys(["aligned_with", "aligned_among", "_wording"], lambda *_: ())
    return nullcontext() if is_on else patch.multiple(overlap, **off)


def weigh(questioned, known, language, reference=None):
    """The evidence on each questioned text."""
    sides = {"q": questioned}, {"k": known}, reference or {}
    asked, candidate, others = (documents(side, language) for side in sides)
    with whosehand.open(":memory:") as workspace:
        case = workspace.attribute(asked, candidate, reference=others or None)
    return [finding.candidates[0] for finding in case.findings]


def same(found):
    return f"{sum(each.verdict == 'same' for each in found)} of {len(found)}"


def mean(found):
    return float(np.mean([each.log10_lr or 0 for each in found]))


def withheld(found):
    return sum("one-source" in each.reason_codes for each in found)


def exhibits_of(rows, language):
    """From each text's role and author."""
    exhibits = [
        Exhibit(role, str(at), author, text_digest(text), "", language)
        for at, (role, author, text) in enumerate(rows)
    ]
    return exhibits, {text_digest(text): str(text) for *_, text in rows}


def filled(prompts, text, layout):
    """The text as the answers to the prompts. They begin and end anywhere in a sentence."""
    answers = np.array_split(protocol.WORD.findall(text), len(prompts))
    items = enumerate(zip(prompts, answers, strict=True), 1)
    return "".join(layout.format(n, prompt, "".join(words).strip()) for n, (prompt, words) in items)


def questionnaires(corpora):
    sets = tomllib.loads(Path(__file__).with_name("prompts.toml").read_text(encoding="utf-8"))
    for language, corpus in ANSWERS.items():
        authors, chance, found = corpora.authors(corpus)[0], Random(corpus), defaultdict(list)
        names = [n for n in half(authors) if protocol.has_enough(authors[n], ANSWERED, ANSWERED)]
        prompts = sets["tuning" if TUNING else "reported"][language]
        while len(found["alone"]) < FORMS:
            author, stranger = (authors[name] for name in chance.sample(names, 2))
            known, rest = protocol.split(author, ANSWERED, ANSWERED, chance)
            asked = [protocol.passage(works, ANSWERED, chance) for works in (rest, stranger)]
            if not known or not all(asked):
                continue
            texts, own = [*asked, "\n".join(known)], chance.sample(prompts, chance.randint(4, 20))
            layout = chance.choice(
                ["{1}\n{2}\n\n", "{0}. {1} {2}\n", "Q: {1}\nA: {2}\n", "{1} {2} "]
            )
            forms = [filled(own, text, layout) for text in texts]
            found["alone"].append(weigh(texts[:2], texts[2:], language))
            for is_on in (True, False):
                with rule(is_on):
                    found[is_on].append(weigh(forms[:2], forms[2:], language))
        for key, label in (
            (False, "without the rule"),
            (True, "with it"),
            ("alone", "answers alone"),
        ):
            authors, strangers = zip(*found[key], strict=True)
            yield {
                "language": language,
                "texts": label,
                "strangers same": same(strangers),
                "authors same": same(authors),
                "strangers' mean log10": mean(strangers),
                "authors' mean log10": mean(authors),
                "one source": withheld(authors + strangers),
            }


def by_topic(corpora, name):
    topics = defaultdict(dict)
    with lzma.open(corpora.folder / "authors" / f"{name}.jsonl.xz") as lines:
        for row in map(json.loads, lines):
            topics[row["topic"]][row["author"]] = row["text"]
    return [topics[topic] for topic in half(topics)]


def one_source(corpora):
    chapters = by_topic(corpora, "english-translations")
    essays = [own for own in by_topic(corpora, "machine-essays-outfox") if len(own) == 6]
    translated = [pair for own in chapters for pair in combinations(own.values(), 2)]
    model = "gpt-3.5-turbo"
    reworded = [(own[f"{model}+dipper"], own[model]) for own in essays]

    def opening(pairs, words):
        return [(" ".join(first.split()[:words]), second) for first, second in pairs]

    kinds = {
        "two translations of a chapter": translated,
        "150 words of one, against the other": opening(translated, 150),
        "an essay and its paraphrase": reworded,
        "150 words of a paraphrase": opening(reworded, 150),
        "two models' essays on one subject": [(e["text-davinci-003"], e[model]) for e in essays],
    }
    for kind, pairs in kinds.items():
        found = {}
        for is_on in (True, False):
            with rule(is_on):
                found[is_on] = [weigh([first], [second], "english")[0] for first, second in pairs]
        figures = {"same, without the rule": same(found[False]), "same, with it": same(found[True])}
        yield {"pairs": kind, **figures, "one source": withheld(found[True])}


def ordinary_table(corpora, name, questioned, known, log):
    """For each case: its reference, its kind, and its ratios without the rule and with it.

    Only the cases whose cleaning the rule changes are weighed. The others have no ratios.
    """
    authors, language = corpora.authors(name)[0], protocol.language_of(name)
    names, others = protocol.cast(name, authors, half(authors), questioned, known)
    draws = protocol.draws(name, authors, names, DRAWS["none"], questioned, known) if names else []
    brought = references(corpora, name, others, questioned + known) if draws else {}
    for key, number in DRAWS.items():
        for draw in draws[:number]:
            asked = [(kind, text) for kind in KINDS for text in getattr(draw, kind)]
            rows = [("questioned", None, text) for _, text in asked]
            rows += [("known", "k", text) for text in draw.known]
            rows += [("reference", n, text) for n, own in brought[key].items() for text in own]
            questions = dispute_of(*exhibits_of(rows, language), False).questions
            for (kind, text), question in zip(asked, questions, strict=True):
                ratios = []
                if told := [w for w in question.warnings if "parallel" in w or "same order" in w]:
                    for is_on in (False, True):
                        with rule(is_on):
                            ratios += weigh([text], draw.known, language, brought[key])
                    left = " ".join(work.text for work in question.questioned)
                    about = name, questioned, key, kind, [each.log10_lr for each in ratios], told
                    print(json.dumps([*about, text, left, repr(question.parallels)]), file=log)
                yield key, kind, ratios


def ordinary(corpora):
    counts, moves = defaultdict(Counter), defaultdict(list)

    def cost(evidence, kind):
        ratio = evidence.log10_lr or 0
        ratio = np.clip(ratio, -0.999, 0.999) if evidence.verdict == "inconclusive" else ratio
        return abs(KINDS[kind]) * np.log2(1 + 10 ** (ratio * np.sign(KINDS[kind])))

    with (corpora.cache / "ordinary.txt").open("w", encoding="utf-8") as log:
        for name in protocol.CORPORA:
            for lengths in protocol.LENGTHS:
                changes = defaultdict(lambda: defaultdict(list))
                for key, kind, ratios in ordinary_table(corpora, name, *lengths, log):
                    is_lost = [each.log10_lr is None for each in ratios] == [False, True]
                    counts[key].update(cases=1, touched=bool(ratios), withheld=is_lost)
                    before, after = [cost(each, kind) for each in ratios] or (0, 0)
                    changes[key][kind].append(after - before)
                for key, by_kind in changes.items():
                    moves[key].append(sum(map(np.mean, by_kind.values())))
    for key, own in counts.items():
        yield {"reference": key, **own, "mean Cllr moves by": f"{np.mean(moves[key]):+.5f}"}


def as_from_pdf(text, chance):
    """Each Arabic letter in one of its presentation forms, and lam with alef as a ligature."""
    forms = defaultdict(list)
    for form in map(chr, range(0xFE80, 0xFEFD)):
        forms[unicodedata.normalize("NFKC", form)].append(form)
    text = text.replace("لا", forms["لا"][0])
    return "".join(chance.choice(forms.get(letter, letter)) for letter in text)


def forms(corpora):
    def typed(wide, narrow):
        return lambda text, _: text.translate(str.maketrans(wide, narrow))

    changes = [
        ("chinese-blogs", "，？！：； in ASCII", typed("，？！：；", ",?!:;")),
        ("chinese-blogs", "also 。（）", typed("，？！：；。（）", ",?!:;.()")),
        ("japanese-prose", "、。？！ in ASCII", typed("、。？！", ",.?!")),
        ("arabic-books", "presentation forms", as_from_pdf),
    ]
    for name, label, change in changes:
        authors, chance, moves = corpora.authors(name)[0], Random(name), []
        names = [n for n in sorted(authors) if protocol.has_enough(authors[n], 500, 1000)]
        for draw in protocol.draws(name, authors, names, 20, 500, 1000, each=1):
            for text in (*draw.same, *draw.random):
                two = weigh([text, change(text, chance)], draw.known, protocol.language_of(name))
                moves.append(abs((two[0].log10_lr or 0) - (two[1].log10_lr or 0)))
        figures = {"cases": len(moves), "mean move": np.mean(moves), "largest": max(moves)}
        yield {"corpus": name, "the questioned text has": label, **figures}


def speed(corpora):
    """Processor time within one process, so without start-up: the best of three, taking turns."""
    news, blogs = (corpora.authors(f"english-{name}")[0] for name in ("news", "blogs"))
    first, *others = sorted(news)
    bloggers = [name for name in sorted(blogs) if blogs[name][3:]]

    def some(authors, names, start, stop):
        return documents({name: authors[name][start:stop] for name in names}, "english")

    def cleaning(number):
        rows = [("known", name, text) for name in bloggers[:number] for text in blogs[name][:4]]
        return lambda _: material_of(*exhibits_of(rows, "english"), unheard)

    pair = some(news, [first], 0, 1), some(news, [first], 10, 14)
    jobs = {
        "`verify`": lambda w: w.verify(*pair),
        "`verify`, 12 authors of 20 articles": lambda w: w.verify(
            *pair, reference=some(news, others[:12], 0, 20)
        ),
        "`verify`, 1,200 reference articles": lambda w: w.verify(
            *pair, reference=some(news, others, 0, 50)
        ),
        "`attribute`, 24 texts among 12": lambda w: w.attribute(
            some(news, others[:12], 60, 62), some(news, others[:12], 0, 10)
        ),
        "`screen`, 40 authors": lambda w: w.screen(
            some(blogs, bloggers[:40], 0, 1), some(blogs, bloggers[:40], 1, 4)
        ),
        "`link`, 100 authors": lambda w: w.link(some(blogs, bloggers[:100], 0, 4)),
        "cleaning alone, 1,000 texts": cleaning(250),
        "cleaning alone, 4,000 texts": cleaning(1000),
    }
    for job, work in jobs.items():
        seconds = defaultdict(list)
        for is_on in (False, True) * 3:
            with rule(is_on), whosehand.open(":memory:") as workspace:
                started = time.process_time()
                work(workspace)
                seconds[is_on].append(time.process_time() - started)
        before, after = min(seconds[False]), min(seconds[True])
        yield {
            "job": job,
            "seconds without": before,
            "with the rule": after,
            "ratio": after / before,
        }


PARTS = {part.__name__: part for part in (questionnaires, one_source, ordinary, forms, speed)}

if __name__ == "__main__":
    logging.disable()
    corpora, only = parsed(__doc__, PARTS)
    for part in only:
        show(list(PARTS[part](corpora)), "markdown")
        print()
