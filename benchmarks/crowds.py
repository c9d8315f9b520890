"""How well `screen`, `link` and `attribute` deal with many writers.

    python benchmarks/crowds.py CORPORA --cache FOLDER [--only classes groups forums search all]

It takes about ten minutes. English is measured with a background that has never met the
authors: the shipped one on those whom it holds out, or else one without the whole corpus.
"""

from collections import Counter
from itertools import product
from random import Random
from statistics import fmean

import crowd_draws
import numpy as np
from corpora import parsed

import whosehand
from whosehand import Document
from whosehand.reports.tables import show

CLASS, OUTSIDERS = 30, 10
SCHOOLS = "delegates", "ecco", "opinions", "justices-spoken", "students"
GROUPS = 3, 5, 8, 12, 20, 30  # accounts


def documents(texts):
    """From texts by author."""
    return [
        Document(text, f"{name}/{at}", author=name)
        for name, own in texts.items()
        for at, text in enumerate(own)
        if text
    ]


def held_out(corpora, name):
    authors, folds = corpora.authors(name)
    # These have enough authors who are not in the calibration's trials.
    if name == "spanish-essays":
        return authors, set(authors).difference(*(corpora.split(name, at)[0] for at in range(2)))
    return authors, folds[0] if name.startswith("english") else list(authors)


def a_class(corpora, name, seed, outsiders=OUTSIDERS):
    """New and earlier texts by author, and the authors for whom an outsider wrote."""
    drawn = crowd_draws.writers(*held_out(corpora, name), CLASS + outsiders, Random(seed))
    students, others = list(drawn)[:CLASS], list(drawn)[CLASS:]
    writers = dict(zip(students, [*others, *students[outsiders:]], strict=True))
    new = {student: [drawn[writer][0]] for student, writer in writers.items()}
    return new, {student: drawn[student][1] for student in students}, students[:outsiders]


def classes(corpora, workspace, number=10):
    for name in ("spanish-essays", "english-blogs", "english-forum"):
        seen, expected = Counter(), 0
        for seed in range(number):
            new, earlier, ghosted = a_class(corpora, name, seed)
            screen = workspace.screen(documents(new), documents(earlier))
            expected += screen.expected_flags / CLASS / number
            for claim in screen.claims:
                seen[claim.author in ghosted, claim.flagged] += 1
                seen["nearer"] += claim.nearer is not None
        yield {
            "corpus": name,
            "honest flagged": seen[False, True] / (number * (CLASS - OUTSIDERS)),
            "expected": expected,
            "outsiders flagged": seen[True, True] / (number * OUTSIDERS),
            "wrong nearer": seen["nearer"] / (number * CLASS),
        }


def groups(corpora, workspace):
    """Writers of one school or class, with no hidden pair and with one."""
    seen, chances = Counter(), []
    for name in (*(f"english-{each}" for each in SCHOOLS), "spanish-essays"):
        authors, names = held_out(corpora, name)
        names = authors if len(corpora.authors(name)[1]) > 1 else names
        for size, hidden in product(GROUPS, (0, 1)):
            chance = Random(f"{name} {size} {hidden}")
            words = chance.choice([600, 1200, 4000])
            accounts, true = crowd_draws.forum(authors, names, size, hidden, chance, words)
            found = workspace.link(documents(accounts))
            links = {(pair.first, pair.second) for pair in found.links}
            seen.update({("groups", hidden): 1, ("false", hidden): bool(links - true)})
            seen["found"] += len(links & true)
            chances += [(p.probability, (p.first, p.second) in true) for p in found.pairs]
    row = {"groups": seen["groups", 0], "with a link": seen["false", 0] / seen["groups", 0]}
    row["hidden pair found"] = seen["found"] / seen["groups", 1]
    chances = np.array(chances)
    for third in range(3):
        own = chances[np.minimum(3 * chances[:, 0] // 1, 2) == third]
        chance, true = own.mean(axis=0) if len(own) else (np.nan, np.nan)
        row[f"third {third + 1}"] = f"{chance:.0%} said, {true:.0%} true of {len(own)}"
    yield row


def forums(corpora, workspace, number=2):
    for name in ("english-blogs", "english-forum", "spanish-blogs", "arabic-tweets"):
        authors, names = held_out(corpora, name)
        # Too few of the forum's writers are held out, so it goes without a background.
        names, background = (authors, "none") if name == "english-forum" else (names, None)
        seen = Counter()
        for seed in range(number):
            accounts, true = crowd_draws.forum(authors, names, 300, 30, Random(seed))
            found = workspace.link(documents(accounts), background=background)
            seen["first"] += sum((pair.first, pair.second) in true for pair in found.pairs[:30])
            seen["right"] += sum((pair.first, pair.second) in true for pair in found.links)
            seen.update(links=len(found.links), expected=found.expected_false)
            accounts, _ = crowd_draws.forum(authors, names, 300, 0, Random(f"none {seed}"))
            seen["none"] += len(workspace.link(documents(accounts), background=background).links)
        yield {
            "corpus": name,
            "true in first 30": seen["first"] / number,
            "links": seen["links"],
            "false": seen["links"] - seen["right"],
            "expected false": seen["expected"],
            "pairs linked": seen["right"] / (30 * number),
            "links with none hidden": seen["none"] / number,
        }


def searched(workspace, drawn, asked, background=None):
    """Every fifth of the writers who are `asked` about is no candidate."""
    known = {name: own for name, (_, own) in drawn.items() if name not in asked[::5]}
    questioned = [Document(drawn[name][0], name) for name in asked]
    findings = workspace.attribute(
        questioned, documents(known), background=background, top=2
    ).findings
    inside = [each for each in findings if each.questioned in known]
    right = sum(each.best == each.questioned for each in findings)
    return {
        "candidates": len(known),
        "texts": len(findings),
        "first": fmean(each.candidates[0].author == each.questioned for each in inside),
        "names": (names := sum(each.best is not None for each in findings)),
        "right": right / max(names, 1),
        "writers named": right / len(inside),
    }


def search(corpora, workspace):
    authors, names = held_out(corpora, "english-blogs")
    drawn = crowd_draws.writers(authors, names, len(names), Random(0))
    yield searched(workspace, drawn, list(drawn)[:400])
    # Among ten, no first pass is needed. Two of every twelve writers are outsiders here.
    tens = [list(drawn)[start : start + 12] for start in range(0, 240, 12)]
    rows = [searched(workspace, {name: drawn[name] for name in ten}, ten[:10]) for ten in tens]
    names = sum(row["names"] for row in rows)
    right = sum(row["right"] * row["names"] for row in rows) / names
    means = {key: fmean(row[key] for row in rows) for key in rows[0]}
    yield means | {"candidates": 10, "texts": 200, "names": names, "right": right}


def everyone(corpora, workspace):
    authors, names = held_out(corpora, "english-blogs")
    drawn = crowd_draws.writers(authors, authors, len(authors), Random(0))
    yield searched(workspace, drawn, [name for name in names if name in drawn][:200], "none")


PARTS = {"classes": classes, "groups": groups, "forums": forums, "search": search, "all": everyone}

if __name__ == "__main__":
    corpora, parts = parsed(__doc__, PARTS)
    for part in parts:
        with whosehand.open(":memory:") as opened:
            show(list(PARTS[part](corpora, opened)), "markdown")
