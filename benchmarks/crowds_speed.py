"""A class, a forum and a search, as whole commands."""

import json
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import crowd_draws
from corpora import Corpora
from crowds import a_class, documents
from timing import IMPORTS, Row, command_with_memory, python, row

import whosehand

CANDIDATES = 1000, 10_000


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    with TemporaryDirectory() as folder:
        return list(_rows(Corpora(corpora, Path(folder, "cache")), Path(folder)))


def _rows(corpora, folder):
    def table(name, texts):
        rows = ({"author": each.author, "text": each.text} for each in documents(texts))
        (path := folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return path

    def timed(job, database, *arguments):
        taken, peak = command_with_memory(folder / f"{database}.db", *arguments)
        return row(f"{job} ({peak:.0f} MB)", taken, "the unit", python(IMPORTS))

    for name in ("spanish-essays", "english-blogs", "english-forum"):
        new, earlier, _ = a_class(corpora, name, 0, outsiders=1)
        sources = table("new", new), "--known", table("earlier", earlier)
        yield timed(f"A class of 30 from {name}", name, "screen", *sources)
    authors = corpora.authors("english-blogs")[0]
    accounts, _ = crowd_draws.forum(authors, authors, 1000, 30, Random(0))
    yield timed("`link` on 1,000 accounts", "link", "link", table("accounts", accounts))
    drawn = list(crowd_draws.writers(authors, authors, len(authors), Random(0)).items())
    for number in CANDIDATES:
        with whosehand.open(folder / f"{number}.db") as workspace:
            known = {name: own for name, (_, own) in drawn[:number]}
            workspace.add_texts(documents(known), "crowd")
        for job, (_, (text, _)) in zip(("first", "later"), drawn, strict=False):
            (question := folder / "question.txt").write_text(text)
            arguments = "attribute", question, "--candidates", "crowd"
            yield timed(f"A {job} question to {len(known):,} stored writers", number, *arguments)
