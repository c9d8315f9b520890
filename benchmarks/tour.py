"""Every feature through the command line, the API and the server, on small and large inputs."""

import shlex
import shutil
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path

from browser import answer, served
from timing import WHOSEHAND, Row, call, command, python, row, seconds

import whosehand
from whosehand.verifiers.registry import VERIFIERS
from whosehand.workspace.facade import Workspace

EXAMPLES = Path(__file__).parents[1] / "examples"
SIZES = "--questioned-words 200 --known-words 400 --known-texts 2"

# In order: each step may use what the earlier ones stored.
STEPS: dict[str, Callable[[Workspace], object]] = {
    "ingest pan pan --name pan": lambda w: w.ingest_pan("pan", "pan"),
    "ingest texts others --name texts": lambda w: w.ingest_texts("others", "texts"),
    "ingest impostors known --name mine": lambda w: w.ingest_impostors("known", "mine"),
    **{
        f"run pan --method {name} --name {name}": lambda w, name=name: w.run("pan", name, name=name)
        for name in VERIFIERS
        if name != "casework"  # it is `verify`, once for each problem
    },
    "sweep pan --method vebav --grid power=1,2,3": lambda w: w.sweep(
        "pan", "vebav", {"power": [1, 2, 3]}
    ),
    "evaluate gi fusion --intervals": lambda w: w.evaluate("gi", "fusion", intervals=True),
    "compare gi fusion": lambda w: w.compare("gi", "fusion"),
    "export gi": lambda w: w.results("gi"),
    "ingest answers answers.txt --corpus pan --name theirs": lambda w: w.ingest_answers(
        "answers.txt", "pan", "theirs"
    ),
    "evaluate gi fusion theirs --matrix final": lambda w: w.matrix(
        "gi", "fusion", "theirs", measure="final"
    ),
    "evaluate gi fusion --by known_texts": lambda w: w.evaluate("gi", "fusion", by="known_texts"),
    "audit pan": lambda w: w.audit("pan"),
    f"problems make texts --name made {SIZES}": lambda w: w.make_problems(
        "texts", "made", questioned_words=200, known_words=400, known_texts=2
    ),
    "impostors select mine --from texts --name near --size 9": lambda w: w.select_impostors(
        "mine", "texts", "near", size=9
    ),
    "verify letter.txt known --reference others": lambda w: w.verify(
        "letter.txt", "known", reference="others"
    ),
    "verify letter.txt known": lambda w: w.verify("letter.txt", "known"),
    "attribute letter.txt --candidates others": lambda w: w.attribute("letter.txt", "others"),
    "screen others": lambda w: w.screen("others"),
    "link others": lambda w: w.link("others"),
    "classify others": lambda w: w.classify("others"),
    "distances others": lambda w: w.distances("others"),
    "cluster others": lambda w: w.cluster("others"),
    "map others": lambda w: w.map("others"),
    "contrast others first": lambda w: w.contrast("others", "first"),
    "explore others --report corpus.html": lambda w: w.explore("others"),
    "features letter.txt": lambda w: w.features("letter.txt"),
    "db check": lambda w: w.check(),
    "db copy copy.db": lambda w: w.copy("api-copy.db"),
    "remove corpus pan --with-runs": lambda w: w.remove("corpus", "pan", with_runs=True),
}

# The steps that the server has: its kind of job, its options, and what is uploaded in each role.
CASE = {"questioned": "letter.txt", "known": "known.zip"}
JOBS = {
    "ingest pan": ("ingest_pan", {"name": "pan"}, {"source": "pan.zip"}),
    "ingest texts": ("ingest_texts", {"name": "texts"}, {"texts": "others.zip"}),
    **{
        f"run {name}": ("run", {"corpus": "pan", "method": name, "name": name}, {})
        for name in ("fusion", "gi")
    },
    "evaluate": ("evaluate", {"runs": ["gi", "fusion"], "intervals": True}, {}),
    "verify, with a reference": ("verify", {}, CASE | {"reference": "others.zip"}),
    "verify": ("verify", {}, CASE),
    "attribute": ("attribute", {}, {"questioned": "letter.txt", "candidates": "others.zip"}),
    **{kind: (kind, {}, {"texts": "others.zip"}) for kind in ("screen", "link", "explore")},
}


def compare(corpora: Path, peer_python: Path) -> list[Row]:
    ours = seconds(lambda: call(WHOSEHAND, "--help"), 15)
    return [row("--help", ours, "importing Typer and Rich", python("import typer, rich"))]


def table(corpora: Path) -> list[Row]:
    """Each step's time, in seconds."""
    rows: dict[str, Row] = {line: {"step": _label(line)} for line in STEPS}
    for size, lay_out in [("small", _small), ("large", _large)]:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            lay_out(corpora)
            min(Path("others").iterdir()).rename("others/first")
            truths = sorted(Path("pan").rglob("truth.txt"))
            answers = (each.read_text(encoding="utf-8-sig") for each in truths)
            Path("answers.txt").write_text("\n".join(answers))
            for name in ("pan", "known", "others"):
                shutil.make_archive(name, "zip", base_dir=name)
            with whosehand.open("api.db") as workspace, served() as client:
                for line, step in STEPS.items():
                    own = rows[line]
                    own[f"{size}, command"] = command("cli.db", *shlex.split(line))
                    own[f"{size}, API"] = seconds(partial(step, workspace))
                    if own["step"] in JOBS:
                        kind, options, roles = JOBS[own["step"]]
                        uploads = {role: [Path(name)] for role, name in roles.items()}
                        job = partial(answer, client, kind, options, **uploads)
                        own[f"{size}, server"] = seconds(job)
    return list(rows.values())


def _label(line: str) -> str:
    first, second, *rest = line.split()
    if first == "verify":
        return "verify, with a reference" if "--reference" in rest else "verify"
    if first == "evaluate" and "--intervals" not in rest:
        return f"evaluate {rest[-2]}"
    if first == "run":
        return f"run {rest[1]}"
    return f"{first} {second}" if first in ("ingest", "db", "problems", "impostors") else first


def _small(corpora: Path) -> None:
    shutil.copytree(EXAMPLES / "case", ".", dirs_exist_ok=True)
    shutil.copytree(EXAMPLES / "pan", "pan")


def _large(corpora: Path) -> None:
    shutil.copytree(corpora / "pan15-train", "pan")
    shutil.copytree(corpora / "reuters", "others")
    min(Path("others").iterdir()).rename("known")
    min(Path("known").iterdir()).rename("letter.txt")
