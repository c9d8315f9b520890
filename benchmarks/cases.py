"""`verify` with no reference, and with several kinds of one, each time into a new database."""

import shutil
import tempfile
from pathlib import Path

import protocol
from timing import IMPORTS, Row, command, python, row

UNIT = "importing the libraries"
REFERENCES = {"12 authors of 20 articles": (12, 20), "1,200 reference articles": (24, 50)}
OUTSIDE_ENGLISH = {"12 Spanish bloggers": "spanish-blogs", "12 Polish novelists": "polish-novels"}


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, unit = Path(name), python(IMPORTS)
        cases = _english(corpora / "reuters", folder)
        for job, corpus in OUTSIDE_ENGLISH.items():
            cases[job] = _case(protocol.read(corpora, corpus), folder / corpus)

        def best(job: str) -> float:
            return min(command(folder / f"{job} {at}.db", "verify", *cases[job]) for at in range(3))

        return [row(f"`verify` with {job}", best(job), UNIT, unit) for job in cases]


def _english(reuters: Path, folder: Path) -> dict[str, list[object]]:
    candidate, *others = sorted(reuters.iterdir())
    articles = sorted(candidate.iterdir())
    cases: dict[str, list[object]] = {"no reference": [articles[0], *articles[10:14]]}
    for at, (job, (authors, each)) in enumerate(REFERENCES.items()):
        cases[job] = [*cases["no reference"], "--reference", folder / str(at)]
        for author in others[:authors]:
            (folder / str(at) / author.name).mkdir(parents=True)
            for article in sorted(author.iterdir())[:each]:
                shutil.copy(article, folder / str(at) / author.name)
    return cases


def _case(authors: dict[str, list[str]], folder: Path) -> list[object]:
    """Of the thirteen authors with the most works, the first is the candidate."""
    (questioned, *known), *others = sorted(authors.values(), key=len, reverse=True)[:13]
    places = {"questioned": [questioned], "known": known[:4]}
    places |= {f"reference/{at}": works[:20] for at, works in enumerate(others)}
    for place, works in places.items():
        (folder / place).mkdir(parents=True)
        for at, work in enumerate(works):
            (folder / place / f"{at}.txt").write_text(work, encoding="utf-8")
    return [folder / "questioned", folder / "known", "--reference", folder / "reference"]
