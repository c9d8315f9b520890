"""A case with its validation, from an empty database and with its reference cached."""

import shutil
import tempfile
from pathlib import Path

from timing import IMPORTS, Row, command, python, row

UNIT = "importing the libraries"


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    candidate, *others = sorted((corpora / "reuters").iterdir())
    articles, unit = sorted(candidate.iterdir()), python(IMPORTS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Articles average 500 words: these make about 70,000 and 600,000.
        for size, authors, each in [("small", others[:12], 12), ("large", others, 50)]:
            for author in authors:
                (folder / size / author.name).mkdir(parents=True)
                for article in sorted(author.iterdir())[:each]:
                    shutil.copy(article, folder / size / author.name)

        def case(size: str, questioned: int) -> float:
            texts = articles[questioned], *articles[10:14]
            return command(folder / f"{size}.db", "verify", *texts, "--reference", folder / size)

        cold, cached, large = case("small", 0), case("small", 1), case("large", 0)
    return [
        row("A case with a 70,000-word reference", cold, UNIT, unit),
        row("Another case, the reference cached", cached, UNIT, unit),
        row("A case with a 600,000-word reference", large, "the first case", cold),
    ]
