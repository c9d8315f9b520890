import numpy as np
import pytest
from support import write_pan


def rows_by_exhibit(outcome):
    return {exhibit["name"]: exhibit["rows"] for exhibit in outcome.json}


def test_vebav_experiments_agree_with_runs_made_alone(cli, tmp_path):
    write_pan(tmp_path / "pan", range(10), words=120)
    cli("ingest", "pan", "pan", "--name", "c")
    found = rows_by_exhibit(cli("reproduce", "vebav", "c", "--plots", "out", "--format", "json"))
    figures = {f"Figure {number}" for number in range(1, 5)}
    assert set(found) == figures | {f"Table {number}" for number in (3, 4, 5, 6, 7, "7b", 8)}
    assert len(list((tmp_path / "out").glob("figure-?.png"))) == 4

    def scores(*options):
        run = cli("run", "c", "--method", "vebav", *options, "--format", "json").json["run"]
        return np.array(cli("export", run).out.split()[1::2], float)

    def right(scores):
        return np.where(np.arange(10) % 2 == 0, scores > 0.5, scores < 0.5)

    general, default = found["Table 6"][0], scores()
    assert general["accuracy"] == right(default)[8:].mean()
    assert general["ρ·c@1"] == pytest.approx(default[8:].mean() * general["accuracy"])
    assert (general["paper accuracy"], general["paper ρ·c@1"]) == (0.65, 0.3147625)
    for vote in found["Table 4"]:
        voted = scores("--vote", "features=" + vote["vote"].replace(" ", ","))
        assert vote["accuracy"] == right(voted)[:8].mean()
    choice = found["Table 5"][0]
    features, power = choice["choice"].split(", ")
    chosen = right(scores("--set", f"features={features}", "--set", f"power={power}"))
    assert choice["accuracy"] == chosen[:8].mean() >= choice["ours there"]
    assert found["Table 7"][0]["accuracy"] == chosen[8:].mean()


def test_asgalf_beside_the_paper_only_where_it_has_the_group(cli, tmp_path):
    write_pan(tmp_path / "pan" / "essays", range(8))
    write_pan(tmp_path / "pan" / "letters", range(8, 16), genre="letters")
    cli("ingest", "pan", "pan", "--name", "c")
    found = rows_by_exhibit(cli("reproduce", "asgalf", "c", "--format", "json"))
    cli("run", "c", "--method", "asgalf", "--name", "r")
    alone = cli("evaluate", "r", "--format", "json").json[:2]
    assert [row["final"] for row in found["Table 2"]] == [row["final"] for row in alone]
    assert [row["paper AUC"] for row in found["Table 2"]] == [0.5285, None]
    assert all(row["seconds"] > 0 for row in found["Table 2b"])
    for format, mark in ("table", "Table 2. "), ("csv", "Table 2,"), ("latex", "% Table 2. "):
        assert mark in cli("reproduce", "asgalf", "c", "--format", format).out
    assert "nothing in dutch" in cli("reproduce", "asgalf", "c", "--pos", "nl=model").err
