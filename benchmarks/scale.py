"""100,000 texts, a second job, and PostgreSQL: each beside the smaller or plainer case."""

import json
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from timing import Row, command, command_with_memory, on_one_core, row

from whosehand.readers.texts import read_texts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from postgres import Server, find_binaries

PASSAGE = 2000  # characters


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    works = defaultdict(list)
    for novel in read_texts([corpora / "british-fiction"]):
        works[novel.author].append(novel.text)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pairs = {
            number: write_pairs(folder / str(number), list(works.values()), first, number)
            for first, number in [(0, 5000), (0, 10_000), (0, 50_000), (50_000, 100), (60_000, 500)]
        }
        pool = "ingest", "pan", pairs[500], "--name", "pool"
        return [
            *_growth(folder, pairs),
            _more_problems(folder / "more.db", pairs, pool),
            _second_job(folder, pairs[10_000]),
            _server(folder, corpora / "pan14-train"),
        ]


def write_pairs(folder: Path, authors: list[list[str]], first: int, number: int) -> Path:
    """Pairs of passages from the novels, in PAN 2020's layout; every other pair by one author."""
    folder.mkdir()
    with (folder / "pairs.jsonl").open("w") as pairs, (folder / "truth.jsonl").open("w") as truth:
        for index in range(first, first + number):
            chance, same = random.Random(index), index % 2 == 0
            one, other = chance.sample(authors, 2)
            novels = chance.choice(one), chance.choice(one if same else other)
            starts = [chance.randrange(len(novel) - PASSAGE) for novel in novels]
            texts = [novel[at : at + PASSAGE] for novel, at in zip(novels, starts, strict=True)]
            print(json.dumps({"id": f"P{index}", "pair": texts}), file=pairs)
            print(json.dumps({"id": f"P{index}", "same": same}), file=truth)
    return folder


def _growth(folder: Path, pairs: dict[int, Path]) -> list[Row]:
    totals = {}
    for number in (5000, 50_000):
        database = folder / f"{number}.db"
        lines = ("ingest", "pan", pairs[number], "--name", "pairs"), ("run", "pairs")
        times, peaks = zip(*(command_with_memory(database, *line) for line in lines), strict=True)
        totals[number] = sum(times), max(peaks)
        database.unlink()
    job = f"Ingest, run and evaluate 100,000 texts ({totals[50_000][1]:.0f} MB)"
    return [row(job, totals[50_000][0], "10,000 texts", totals[5000][0])]


def _more_problems(database: Path, pairs: dict[int, Path], pool: tuple[object, ...]) -> Row:
    command(database, *pool)
    times = []
    for number in (50_000, 100):
        command(database, "ingest", "pan", pairs[number], "--name", "pairs")
        times.append(command(database, "run", "pairs", "--impostors", "pool", "--name", "run"))
    database.unlink()
    return row("100 more problems, with a named pool", times[1], "the first 50,000", times[0])


def _second_job(folder: Path, pairs: Path) -> Row:
    times = []
    for jobs, limit in [(1, on_one_core), (2, None)]:
        command(database := folder / f"jobs-{jobs}.db", "ingest", "pan", pairs, "--name", "pairs")
        times.append(command(database, "run", "pairs", "--jobs", jobs, preexec_fn=limit))
    return row("Fusion on 20,000 texts, two jobs", times[1], "one job on one core", times[0])


def _server(folder: Path, pan14: Path) -> Row:
    lines = [("ingest", "pan", pan14, "--name", "pan14")]
    lines += [("run", "pan14", "--method", each) for each in ("vebav", "gi", "asgalf", "fusion")]
    server = Server(find_binaries(), durable=True)
    try:
        remote, local = (
            sum(command(database, *line) for line in lines)
            for database in (server.new_database(), folder / "local.db")
        )
    finally:
        server.close()
    return row("Ingest pan14 and run four methods, PostgreSQL", remote, "SQLite", local)
