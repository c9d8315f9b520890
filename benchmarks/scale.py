"""Many texts, a second job, and PostgreSQL: each beside the smaller or plainer case."""

import json
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from timing import Row, command, command_with_memory, on_one_core, row

from whosehand.readers.texts import read_texts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from postgres import Server, find_binaries

PASSAGE = 2000  # characters


def compare(corpora: Path, peer_python: Path, texts: int = 100_000) -> list[Row]:
    works = defaultdict(list)
    for novel in read_texts([corpora / "british-fiction"]):
        works[novel.author].append(novel.text)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        authors = list(works.values())
        sizes = {"many": texts // 2, "a tenth": texts // 20, "more": 100, "pool": 500}
        pairs = {
            name: write_pairs(folder / name, authors, place * texts, number)
            for place, (name, number) in enumerate(sizes.items())
        }
        return [*_scale(folder, pairs, texts), _server(folder, corpora / "pan14-train")]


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


def _scale(folder: Path, pairs: dict[str, Path], texts: int) -> list[Row]:
    """Every run is of fusion with one named pool, so that the long one serves two rows."""
    run = "run", "pairs", "--impostors", "pool", "--name", "run"

    def filled(database: Path, part: str) -> tuple[float, float]:
        command(database, "ingest", "pan", pairs["pool"], "--name", "pool")
        return command_with_memory(database, "ingest", "pan", pairs[part], "--name", "pairs")

    def second_job(database: Path, number: int) -> Row:
        copy = folder / "copy.db"
        alone = command(shutil.copy(database, copy), *run, preexec_fn=on_one_core)
        together = command(shutil.copy(database, copy), *run, "--jobs", 2)
        return row(f"Fusion on {number:,} texts, two jobs", together, "one job on one core", alone)

    ingest_few, _ = filled(small := folder / "small.db", "a tenth")
    jobs = [second_job(small, texts // 10)]
    few = command(small, *run)
    ingest_many, ingest_peak = filled(large := folder / "large.db", "many")
    jobs.append(second_job(large, texts))
    many, peak = command_with_memory(large, *run)
    command(large, "ingest", "pan", pairs["more"], "--name", "pairs")
    job = f"Ingest, run and evaluate {texts:,} texts ({max(ingest_peak, peak):.0f} MB)"
    return [
        row(job, ingest_many + many, f"{texts // 10:,} texts", ingest_few + few),
        row("100 more problems", command(large, *run), f"the first {texts // 2:,}", many),
        *jobs,
    ]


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
