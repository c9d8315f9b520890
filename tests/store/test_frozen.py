"""A filled database of every released schema must open whole, in every later release.

Never regenerate the files in frozen/. For a new schema, add one with
`PYTHONPATH=tests python tests/store/test_frozen.py`.
"""

import json
import lzma
import tempfile
from contextlib import chdir
from operator import attrgetter
from pathlib import Path

import msgspec
import pytest
from support import prose, write_pan, write_texts

import whosehand
from whosehand.store.database import REVISIONS

FROZEN = Path(__file__).parent / "frozen"
LATER_TABLES = {"classes", "class_documents"}


def contents(workspace):
    """All that a user stored, as plain data."""
    answer = attrgetter("problem", "group", "truth", "raw", "score", "decision", "details")
    corpora = {
        corpus.name: {
            "texts": sorted(
                [t.path, t.author or "", t.digest] for t in workspace.texts(corpus.name)
            ),
            "problems": [[p.name, p.truth, p.texts] for p in workspace.problems(corpus.name)],
        }
        for corpus in workspace.corpora()
    }
    runs = {
        run.name: [
            run.settings,
            workspace.run_record(run.name).pool_sizes,
            [answer(result) for result in workspace.results(run.name)],
        ]
        for run in workspace.runs()
    }
    cases = [case.name for case in workspace.cases()]
    return msgspec.json.decode(msgspec.json.encode([corpora, runs, cases]))


@pytest.fixture(params=sorted(each.stem for each in FROZEN.glob("*.json")))
def thawed(request):
    Path("old.db").write_bytes(lzma.decompress((FROZEN / f"{request.param}.db.xz").read_bytes()))
    with whosehand.open("old.db") as workspace:
        workspace.upgrade()
        yield workspace, json.loads((FROZEN / f"{request.param}.json").read_text())


def test_it_opens_whole_on_both_engines(thawed, postgres):
    workspace, expected = thawed
    assert {table.table for table in workspace.info().tables if not table.rows} <= LATER_TABLES
    workspace.copy(url := postgres.new_database())
    with whosehand.open(url) as copy:
        for opened in (workspace, copy):
            assert opened.check() == []
            assert contents(opened) == expected
            assert opened.replay(expected[2][0]).case.exhibits


def test_its_caches_never_give_a_stale_score(thawed):
    """If this fails, counting or scoring changed without a rise in its version."""
    workspace, _ = thawed

    def scores(name):
        runs = [workspace.run("pan", m, name=f"{name} {m}").run for m in ("vebav", "gi", "fusion")]
        return [result.raw for run in runs for result in workspace.results(run)]

    cached = scores("cached")
    workspace.prune()
    assert scores("fresh") == pytest.approx(cached, abs=1e-3)


def freeze():
    with tempfile.TemporaryDirectory() as folder, chdir(folder), whosehand.open("new.db") as new:
        new.ingest_pan(write_pan(Path("pan"), range(6), words=40), "pan")
        new.ingest_impostors(write_texts(Path("others"), range(100, 108), 2, 60), "others")
        new.run("pan", "gi", impostors="others", cross_validate=2, name="before a change")
        Path("pan/P000/unknown.txt").write_text(prose(0, "changed", 40))
        new.ingest_pan("pan", "pan", replace=True)
        for method in ("vebav", "gi", "fusion"):
            new.run("pan", method, name=method)
        new.verify("pan/P002/unknown.txt", "pan/P002/known01.txt", reference="others")
        stem = FROZEN / REVISIONS[-1]
        stem.with_suffix(".json").write_text(json.dumps(contents(new)) + "\n")
        stem.with_suffix(".db.xz").write_bytes(lzma.compress(Path("new.db").read_bytes()))


if __name__ == "__main__":
    freeze()
