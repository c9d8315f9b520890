import json
import shutil

import pytest
from support import EXAMPLES, prose, write_pan

KEYS = {"problems", "unanswered", "accuracy", "auc", "c_at_1", "final", "f1", "f05u", "brier"}
KEYS |= {"overall", "cllr", "cllr_min"}
CONDITIONS = {"trained_on", "training_groups", "pool", "own_pool", "outside"}
PNG = b"\x89PNG"


@pytest.fixture
def ran(cli, tmp_path):
    """Two groups, with a run that works and one that answers nothing."""
    write_pan(tmp_path / "pan" / "essays", range(24))
    write_pan(tmp_path / "pan" / "letters", range(24, 36), genre="letters")
    cli("ingest", "pan", "pan", "--name", "c")
    cli("run", "c", "--method", "vebav", "--name", "good", "--set", "features=F9")
    cli("run", "c", "--method", "vebav", "--name", "_mute $x^$", "--set", "epsilon=1e9")
    return cli


def test_evaluate_gives_groups_then_macro_and_micro(database, ran):
    outcome = ran("evaluate", "good", "--format", "json")
    essays, letters, macro, micro = outcome.json
    assert [set(row) for row in outcome.json] == [KEYS | CONDITIONS | {"run", "group"}] * 4
    assert (macro["group"], micro["group"], micro["problems"]) == ("macro", "micro", 36)
    assert macro["final"] == pytest.approx((essays["final"] + letters["final"]) / 2)
    assert micro["brier"] == pytest.approx((2 * essays["brier"] + letters["brier"]) / 3)
    assert "uncalibrated" in outcome.err


def test_the_table_fits_and_shows_every_measure(ran, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for extra in [], ["--intervals"]:
        out = ran("evaluate", "good", "_mute $x^$", *extra).out
        assert max(map(len, out.splitlines())) <= 80
        assert {"AUC", "c@1", "final", "F0.5u", "Cllr-min", "undefined"} <= set(out.split())


def test_an_export_scores_as_its_run_does(ran, tmp_path):
    (tmp_path / "answers.txt").write_text(ran("export", "good").out)
    essays = ran("evaluate", "good", "--format", "json").json[0]
    scored = ran("score", "answers.txt", "pan/essays/truth.txt", "--format", "json")
    assert scored.json == pytest.approx({key: essays[key] for key in KEYS})
    assert "left out: P024" in scored.err


def test_intervals_hold_their_figure_and_few_clusters_are_named(ran):
    outcome = ran("evaluate", "good", "--intervals", "--format", "json")
    assert all(row["brier_low"] < row["brier"] < row["brier_high"] for row in outcome.json)
    assert [row["too_few_clusters"] for row in outcome.json] == [False, True, False, False]
    assert "Too few clusters" in outcome.err


def test_plots_are_written_whatever_a_run_is_called(ran, tmp_path):
    assert ran("evaluate", "good", "_mute $x^$", "--plots", "new/plots").status == 0
    written = {path.name: path.read_bytes()[:4] for path in (tmp_path / "new/plots").iterdir()}
    assert written == {"roc.png": PNG, "scores.png": PNG, "calibration.png": PNG}


def test_compare_gives_the_difference_of_the_evaluations(database, ran):
    good = ran("evaluate", "good", "--format", "json").json
    rows = ran("compare", "_mute $x^$", "good", "--format", "json").json
    assert [row["difference"] for row in rows] == pytest.approx([0.5 - r["auc"] for r in good])
    assert [row["verdict"] for row in rows] == ["worse", "too few clusters", "worse", "worse"]


def test_compare_keeps_to_the_problems_in_common(ran):
    ran("run", "c", "--method", "vebav", "--group", "english-letters", "--name", "part")
    ran("run", "c", "--method", "vebav", "--group", "english-essays", "--name", "rest")
    outcome = ran("compare", "good", "part", "--measure", "c@1")
    assert "Only the 12 problems" in outcome.err
    assert "c@1 of good minus part" in outcome.out
    assert "essays" not in outcome.out
    assert "no problem in common" in ran("compare", "part", "rest").err


def test_near_copies_join_problems_into_one_cluster(cli, tmp_path):
    pan = write_pan(tmp_path / "pan", range(6))
    (pan / "P001/unknown.txt").write_text((pan / "P000/known01.txt").read_text() + " The end.")
    cli("ingest", "pan", "pan", "--name", "c")
    cli("run", "c", "--method", "vebav", "--name", "r")
    assert cli("evaluate", "r", "--intervals", "--format", "json").json[0]["clusters"] == 5


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["evaluate", "goo"], 1, "Did you mean 'good'?"),
        (["evaluate", "good", "--plots", "pan/essays/truth.txt"], 2, "no folder"),
        (["compare", "good", "good"], 2, "two different runs"),
        (["compare", "good", "_mute $x^$", "--measure", "aux"], 2, "Did you mean 'auc'?"),
        (["compare", "good", "_mute $x^$", "--group", "english-essay"], 2, "english-essays"),
        (["score", "pan/essays/truth.txt", "pan/letters/truth.txt"], 1, "answers none"),
    ],
)
def test_mistakes_get_one_message(ran, arguments, status, message):
    outcome = ran(*arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_without_truth_or_with_one_class(cli, tmp_path):
    shutil.copytree(EXAMPLES / "pan", "pan", ignore=shutil.ignore_patterns("truth.txt"))
    cli("ingest", "pan", "pan", "--name", "c")
    cli("run", "c", "--method", "vebav", "--name", "r")
    assert "ingest truth" in cli("evaluate", "r").err
    (tmp_path / "truth.txt").write_text("EL001 Y\nEL002 Y\n")
    cli("ingest", "truth", "truth.txt", "--corpus", "c")
    rows = cli("evaluate", "r", "--intervals", "--plots", "plots", "--format", "json").json
    assert {(row["problems"], row["auc"], row["auc_low"]) for row in rows} == {(2, None, None)}


def test_score_counts_a_missing_answer_as_none_and_makes_no_database(cli, tmp_path):
    (tmp_path / "truth.txt").write_text("A Y\nB N\nC Y\n")
    (tmp_path / "answers.txt").write_text("A 0.9\nB 0.2\n")
    outcome = cli("score", "answers.txt", "truth.txt", "--format", "json")
    assert (outcome.json["unanswered"], outcome.json["c_at_1"]) == (1, pytest.approx(8 / 9))
    assert "counted as 0.5: C" in outcome.err
    assert not list(tmp_path.glob("*.db*"))


def test_on_pan_2014_seeds_do_not_differ_and_methods_do(cli, corpora):
    cli("ingest", "pan", corpora / "pan14-train" / "dutch-essays", "--name", "c")
    for name, method, seed in ("a", "gi", 0), ("b", "gi", 1), ("c", "asgalf", 0), ("d", "vebav", 0):
        cli("run", "c", "--method", method, "--seed", seed, "--name", name)
    assert cli("compare", "a", "b", "--format", "json").json[0]["verdict"] == "no clear difference"
    assert cli("compare", "c", "d", "--format", "json").json[0]["verdict"] == "better"


@pytest.mark.parametrize("form", [[], ["--jsonl"]])
def test_odd_names_survive_export_and_score(cli, tmp_path, form):
    names = ["Smith, J,", 'the "big" one', '"quoted"', "{1} Y"]
    pairs = [{"id": name, "pair": [prose(0, n), prose(n, "q")]} for n, name in enumerate(names)]
    truth = [{"id": name, "same": n == 0} for n, name in enumerate(names)]
    (tmp_path / "pan").mkdir()
    for name, records in (("pairs", pairs), ("truth", truth)):
        (tmp_path / f"pan/{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    cli("ingest", "pan", "pan", "--name", "odd")
    cli("run", "odd", "--method", "vebav", "--name", "run")
    micro = cli("evaluate", "run", "--format", "json").json[-1]
    exported = cli("export", "run", *form).out
    (tmp_path / "answers").write_text(exported)
    scored = cli("score", "answers", "pan/truth.jsonl", "--format", "json")
    assert scored.err == "" and scored.json["brier"] == pytest.approx(micro["brier"])
    if form:
        assert {json.loads(line)["id"] for line in exported.splitlines()} == set(names)
        assert json.loads(exported.splitlines()[0]).keys() == {"id", "value"}


def test_only_the_table_of_a_run_leaves_out_cllr_min(cli, tmp_path):
    cli("ingest", "pan", write_pan(tmp_path / "few", range(8)), "--name", "few")
    run = "run", "few", "--method", "vebav", "--name", "few"
    assert "Cllr" in cli(*run).out and "Cllr-min" not in cli(*run).out
    assert "Cllr-min" in cli("evaluate", "few").out
    assert cli(*run, "--format", "csv").out == cli("evaluate", "few", "--format", "csv").out
