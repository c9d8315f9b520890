"""`verify` with no reference, a usual one and a large one, each into a new database."""

import shutil
import tempfile
from pathlib import Path

from timing import IMPORTS, Row, command, python, row

UNIT = "importing the libraries"
REFERENCES = {"12 authors of 20 articles": (12, 20), "1,200 reference articles": (24, 50)}


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    candidate, *others = sorted((corpora / "reuters").iterdir())
    articles, unit = sorted(candidate.iterdir()), python(IMPORTS)
    with tempfile.TemporaryDirectory() as name:
        folder, options = Path(name), {"no reference": []}
        for at, (job, (authors, each)) in enumerate(REFERENCES.items()):
            options[job] = ["--reference", folder / str(at)]
            for author in others[:authors]:
                (folder / str(at) / author.name).mkdir(parents=True)
                for article in sorted(author.iterdir())[:each]:
                    shutil.copy(article, folder / str(at) / author.name)

        def best(job: str) -> float:
            arguments = "verify", articles[0], *articles[10:14], *options[job]
            return min(command(folder / f"{job} {at}.db", *arguments) for at in range(3))

        return [row(f"`verify` with {job}", best(job), UNIT, unit) for job in options]
