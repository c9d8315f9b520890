"""Times whosehand beside its peers and baselines, in one run, and prints Markdown tables."""

import argparse
import compileall
import importlib
import os
import sys
import venv
from pathlib import Path

import tour
from timing import call

import whosehand
from whosehand.reports.cells import Figure
from whosehand.reports.tables import show

ROOT = Path(__file__).parents[1]
PARTS = (
    *("impostors", "lambdag", "counting", "exploration", "attribution_speed"),
    *("cases", "crowds_speed", "browser", "tour", "scale"),
)
PEERS = "bitig==0.3.1", "lambdag==0.2.0"


def peers_python(folder: Path) -> Path:
    """The peers live in an environment of their own, made on first use."""
    python = folder / "bin/python"
    if not python.exists():
        venv.create(folder, with_pip=True)
        call(python, "-m", "pip", "install", *PEERS)
    return python


def figure(value: float) -> Figure:
    return Figure(f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip("."))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds pan14-train and the rest")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--peers", type=Path, default=ROOT / "build/peers")
    parser.add_argument("--texts", type=int, default=100_000, help="how many the part scale runs")
    arguments = parser.parse_args()
    corpora, python = arguments.corpora.absolute(), peers_python(arguments.peers.absolute())
    os.environ.pop("WHOSEHAND_DB", None)
    compileall.compile_dir(Path(whosehand.__file__).parent, quiet=1)
    rows = []
    for part in arguments.only:
        size = {"texts": arguments.texts} if part == "scale" else {}
        for row in importlib.import_module(part).compare(corpora, python, **size):
            ours, theirs = row["ours"], row["theirs"]
            ratio = f"1/{figure(theirs / ours)}" if theirs > 2 * ours else figure(ours / theirs)
            rows.append(
                row | {"ours": figure(ours), "theirs": figure(theirs), "ratio": Figure(ratio)}
            )
            print(*rows[-1].values(), sep=" | ", file=sys.stderr)
    show(rows, "markdown")
    if "tour" in arguments.only:
        print()
        steps = tour.table(corpora)
        cells = [{k: v if k == "step" else Figure(f"{v:.2f}") for k, v in s.items()} for s in steps]
        show(cells, "markdown")


if __name__ == "__main__":
    main()
