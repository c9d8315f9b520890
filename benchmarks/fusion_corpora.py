"""The problems on which fusion's built-in parameters are fitted, and those that test them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import whosehand
from whosehand.calibration.maps import Scores
from whosehand.readers.texts import read_texts
from whosehand.verifiers.fusion import Fusion
from whosehand.workspace.facade import Workspace
from whosehand.workspace.runs.answers import workloads
from whosehand.workspace.runs.groups import Group, plan
from whosehand.workspace.runs.options import RunOptions
from whosehand.workspace.runs.scoring import Scoring

# These authors took no part in any choice or fit. Keep it so.
UNSEEN = {
    "reuters": {
        *("AlexanderSmith", "DarrenSchuettler", "HeatherScoffield", "JoWinterbottom"),
        *("KevinDrawbaugh", "LydiaZajc", "MatthewBunce", "PatriciaCommins", "SarahDavison"),
        "TheresePoletti",
    },
    "british-fiction": {"CBronte", "Eliot", "Fielding", "Trollope"},
}
PAN = "pan14-train", "pan15-train"
# This group of pan15-train is left out. Its same-author problems cross genres more often than
# the others, so a fit would learn that unlike texts share an author.
CROSS_GENRE = "dutch"


@contextmanager
def ingested(corpora: Path) -> Iterator[Workspace]:
    """A scratch workspace with the PAN corpora, and NAME-seen and NAME-unseen for the others."""
    with TemporaryDirectory() as folder, whosehand.open(Path(folder, "fusion.db")) as workspace:
        for name in PAN:
            workspace.ingest_pan(corpora / name, name)
        for name, unseen in UNSEEN.items():
            texts = list(read_texts([corpora / name]))
            workspace.add_texts([t for t in texts if t.author not in unseen], f"{name}-seen")
            workspace.add_texts([t for t in texts if t.author in unseen], f"{name}-unseen")
        yield workspace


def scored(
    workspace: Workspace, corpus: str, impostors: str | None = None
) -> Iterator[tuple[Group, Scores]]:
    """Each group with fusion's scores before calibration, made just as a run makes them."""
    options, fusion = RunOptions(impostors=impostors), Fusion()
    with workspace.context.database.reading() as transaction:
        groups = plan(transaction, corpus, options, pooled=True)
    for group in groups:
        scoring = Scoring(workspace.context, options.seed)
        scoring.run(workloads(group, [fusion], options), jobs=1, scheduler=None)
        yield group, scoring.scores(fusion, group.pool, group.keys)
