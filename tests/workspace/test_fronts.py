"""What a front end needs of the API: JSON, uploads, a preview, progress and cancelling."""

import hashlib
import io
import json
import zipfile
from functools import partial
from pathlib import Path

import pytest
from support import EXAMPLES, SHARED_CORPORA, write_pan

import whosehand
from whosehand import Cancelled, Upload, UploadedFile

CASE = EXAMPLES / "case"


def uploaded(files, **choices):
    return Upload(
        [
            UploadedFile(n, len(data), hashlib.sha256(data).hexdigest(), partial(io.BytesIO, data))
            for n, data in files.items()
        ],
        **choices,
    )


def test_results_give_the_json_of_their_commands(cli):
    with whosehand.open() as workspace:
        workspace.ingest_pan(write_pan(Path("pan"), range(6), words=60), "pan")
        workspace.run("pan", "delta", name="a")
        for result, command in [
            (workspace.runs(), "list runs"),
            (workspace.corpora(), "list corpora"),
            (workspace.results("a"), "show results a"),
            (workspace.evaluate("a"), "evaluate a"),
            (workspace.run("pan", "delta", name="a"), "run pan --method delta --name a"),
        ]:
            expected = cli(*command.split(), "--format", "json").json
            assert result.as_json() == json.loads(json.dumps(result.as_json())) == expected


def test_a_case_can_be_cancelled_at_each_step_and_then_stores_nothing(workspace):
    steps, texts = [], (CASE / "letter.txt", CASE / "known")
    workspace.upgrade()

    def stop_at(step, task, done, total):
        if task == step:
            raise Cancelled

    with whosehand.open(":memory:", progress=lambda task, *_: steps.append(task)) as followed:
        followed.verify(*texts)
    assert len(set(steps)) >= 5
    for step in set(steps):
        with pytest.raises(Cancelled):
            workspace.with_progress(partial(stop_at, step)).verify(*texts)
    assert not any(table.rows for table in workspace.info().tables)


def test_a_preview_names_each_bad_file_and_reads_the_others():
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        packed.writestr("a.txt", "The first text, which is packed.")
        packed.writestr("b.doc", "An old document.")
    files = {"ann/in.zip": archive.getvalue(), "ann/torn.zip": b"PK", "ann/.DS_Store": b"\0"}
    files |= {"bo/c.txt": b"The second text.", "bo/d.txt": b"The third.", "bo/empty.txt": b""}
    preview = whosehand.Workspace().preview(uploaded(files, authors={"bo/d.txt": "cy", "bo": "di"}))
    faults = {each.path: each.fault for each in preview.files if each.fault}
    assert faults.keys() == {"ann/in.zip/b.doc", "ann/torn.zip", "bo/empty.txt"}
    assert all(fault.startswith(path) for path, fault in faults.items())
    assert [(t.path, t.author, t.words) for each in preview.files for t in each.shown] == [
        ("ann/in.zip/a.txt", "ann", 6),
        ("bo/c.txt", "di", 3),
        ("bo/d.txt", "cy", 2),
    ]


def test_an_upload_of_any_format_is_read_as_the_same_files_on_disk(corpora, monkeypatch):
    monkeypatch.chdir(SHARED_CORPORA.parent / "hard-files")
    workspace, read = whosehand.Workspace(":memory:"), 0
    for source in [*Path().iterdir(), *Path("exports").iterdir()]:
        paths = [path for path in source.rglob("*") if path.is_file()] or [source]
        on_disk = workspace.preview(source)
        sent = workspace.preview(uploaded({str(path): path.read_bytes() for path in paths}))
        if on_disk.fault:
            assert sent.fault or any(each.fault for each in sent.files), source
        else:
            assert sent.files == on_disk.files, source
            read += 1
    assert read > 30
