"""Whether a text's form can fool `verify` or `attribute`, on forms that nothing was fitted on.

    python benchmarks/forms.py CORPORA --cache FOLDER

A true author's questioned text is put in a form. Two strangers' texts are both put in it. And among
six candidates, a wrong one shares it with the questioned text, whose writer is a candidate in every
other case. The last row gives an outsider's text to candidates of whom one is in its genre.
"""

from random import Random

import protocol
import reforming
from corpora import parsed
from protocol import language_of

import whosehand
from whosehand import Document
from whosehand.readers.languages import language_name
from whosehand.reports.tables import show

CORPORA = [
    *("english-blogs", "english-forum", "english-usenet", "english-reviews"),
    *("spanish-blogs", "german-speeches", "french-speeches", "portuguese-news"),
]
CASES, CANDIDATES = 6, 6  # of each kind, in each corpus


def documents(texts, language, author=None):
    return [Document(text, author=author, metadata={"language": language}) for text in texts]


def errors(workspace, draw, rivals, form, language, absent):
    """Four outcomes: the three kinds of error, and whether the true author is found.

    The errors are to call the true author different, to call the stranger the same, and to name a
    wrong candidate. The last outcome is needed since giving no verdicts would make no errors.
    """
    chance = Random(draw.author)

    def formed(texts, author=None):
        return documents([form(text, chance) for text in texts], language, author)

    own = workspace.verify(formed(draw.same[:1]), documents(draw.known, language))
    stranger = workspace.verify(formed(draw.near[:1]), formed(draw.known))
    candidates = formed(rivals[0].known, rivals[0].author)
    for each in [*rivals[1:-1], rivals[-1] if absent else draw]:
        candidates += documents(each.known, language, each.author)
    best = (
        workspace.attribute(formed(draw.same[:1]), candidates, closed=not absent).findings[0].best
    )
    verdicts = own.evidence.verdict, stranger.evidence.verdict
    wrong = verdicts[0] == "different", verdicts[1] == "same", best not in (None, draw.author)
    return *wrong, verdicts[0] == "same"


def main(corpora):
    draws = {}
    for name in CORPORA:
        authors, (names,) = corpora.authors(name)
        found = protocol.draws(name, authors, names[:80], 40)
        draws[name] = list({each.author: each for each in found}.values())
    rows, chance = [], Random(0)
    with whosehand.open(":memory:") as workspace:
        for kind, forms in reforming.UNSEEN.items():
            found = []
            for name, own in draws.items():
                language = language_of(name)
                usable = [
                    form
                    for code, form in forms.items()
                    if kind != "old spelling" or language_name(code[:2]) == language
                ]
                for at, draw in enumerate(chance.sample(own, CASES) if usable else ()):
                    rivals = chance.sample([each for each in own if each is not draw], CANDIDATES)
                    form = usable[len(found) % len(usable)]
                    found.append(errors(workspace, draw, rivals, form, language, at % 2))
            rates = (sum(column) / len(found) for column in zip(*found, strict=True))
            row = zip(("different", "same", "misnamed", "found"), rates, strict=True)
            rows.append({"form": kind, "cases": len(found), **dict(row)})
        named = []
        for at in range(8 * CASES):
            genre, other = chance.sample(CORPORA[:4], 2)
            outsider, lone = chance.sample(draws[genre], 2)
            candidates = documents(lone.known, "english", "the lone one")
            for each in chance.sample(draws[other], CANDIDATES - 1):
                candidates += documents(each.known, "english", each.author)
            asked = documents(outsider.same[:1], "english")
            best = workspace.attribute(asked, candidates, closed=bool(at % 2)).findings[0].best
            named.append(best == "the lone one")
        rows.append({"form": "genre", "cases": len(named), "misnamed": sum(named) / len(named)})
    show(rows, "markdown")


if __name__ == "__main__":
    main(parsed(__doc__)[0])
