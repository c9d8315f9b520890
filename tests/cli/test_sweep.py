import csv
import io

import pytest
from support import write_pan

GRID = ["--method", "vebav", "--grid", "features=F1,F9", "--grid", "power=0.6,2"]


@pytest.fixture
def ingested(cli, tmp_path):
    write_pan(tmp_path / "pan")
    cli("ingest", "pan", "pan", "--name", "c")
    return cli


@pytest.mark.parametrize(
    "grid",
    [
        GRID,
        ["--method", "gi", "--grid", "rounds=5,9", "--grid", "share=0.2,0.5"],
        ["--method", "asgalf", "--grid", "longest=1,2", "--cross-validate", "3"],
    ],
)
def test_a_cell_equals_the_same_run_made_alone(ingested, grid):
    cells = ingested("sweep", "c", *grid, "--format", "json").json["cells"]
    exports = [ingested("export", cell["run"]).out for cell in cells]
    assert len(set(exports)) == len(cells)
    for number, (cell, export) in enumerate(zip(cells, exports, strict=True)):
        alone = ["--db", f"alone-{number}.db"]
        settings = [f"--set={key}={value}" for key, value in cell["settings"].items()]
        options = grid[:2] + (grid[-2:] if "--cross-validate" in grid else [])
        ingested("ingest", "pan", "pan", "--name", "c", *alone)
        ingested("run", "c", *options, *settings, "--name", "r", *alone)
        assert ingested("export", "r", *alone).out == export
        figures = ingested("evaluate", "r", "--format", "json", *alone).json
        assert cell["figures"] == {row["group"]: row["final"] for row in figures}


def test_a_wider_grid_scores_only_what_is_new(database, ingested):
    ingested("sweep", "c", *GRID)
    wider = ingested("sweep", "c", *GRID[:-1], "power=0.6,1,2", "--format", "json").json
    assert [cell["scored"] for cell in wider["cells"]] == [0, 24, 0] * 2
    best = wider["best"][0]
    assert best["figure"] == max(cell["figures"]["macro"] for cell in wider["cells"])
    assert (best["settings"]["features"], best["texts_recur"]) == ("F9", False)
    assert best["held_out"] > 0.5


def test_the_grid_is_coloured_on_a_terminal_and_drawn_to_a_file(ingested, tmp_path, monkeypatch):
    plain = ingested("sweep", "c", *GRID, "--heat-map", "map.png").out
    assert ["features", "0.6", "2"] in [line.split() for line in plain.splitlines()]
    assert "\x1b" not in plain
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    for name, value in {"FORCE_COLOR": "1", "COLORTERM": "truecolor", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = ingested("sweep", "c", *GRID).out
    assert "48;2;8;48;107" in coloured
    assert "48;2;247;251;255" in coloured


def test_csv_has_a_row_for_each_cell(ingested):
    outcome = ingested("sweep", "c", *GRID, "--measure", "accuracy", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(outcome.out)))
    assert [row["features"] + row["power"] for row in rows] == ["F10.6", "F12", "F90.6", "F92"]
    assert "held out" in outcome.err


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("measure", ["auc", "accuracy"])
def test_one_cell_and_one_class(cli, tmp_path, measure):
    write_pan(tmp_path / "pan", [0, 2])
    cli("ingest", "pan", "pan", "--name", "c")
    grid = ["--method", "vebav", "--grid", "power=1", "--heat-map", "map.svg"]
    outcome = cli("sweep", "c", *grid, "--measure", measure)
    assert (outcome.status, "power=1" in outcome.out) == (0, measure == "accuracy")


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--grid", "wieght=1"], "Did you mean 'weight'?"),
        (["--set", "power=1"], "both fixed and in the grid"),
        (["--measure", "finale"], "Did you mean 'final'?"),
        (["--heat-map", "map.doc"], ".png"),
    ],
)
def test_a_mistake_is_refused_before_any_work(ingested, extra, message):
    outcome = ingested("sweep", "c", *GRID, *extra)
    assert outcome.status == 2
    assert message in outcome.err
    assert ingested("list", "runs", "--format", "json").json == []


def test_a_corpus_without_truth_is_refused_before_any_work(cli, tmp_path):
    write_pan(tmp_path / "pan", range(4), truth=False)
    cli("ingest", "pan", "pan", "--name", "c")
    assert "has no truth" in cli("sweep", "c", *GRID).err
    assert cli("list", "runs", "--format", "json").json == []
