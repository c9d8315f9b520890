"""The reference figures on the PAN training corpora."""

import pytest

import whosehand


def test_pan14(corpora, tmp_path):
    with whosehand.open(tmp_path / "pan.db") as workspace:
        assert workspace.ingest_pan(corpora / "pan14-train", "pan14").added == 696
        measures = {}
        for method in ("vebav", "gi", "asgalf"):
            workspace.run("pan14", method, name=method)
            measures[method] = [row.measures for row in workspace.evaluate(method)]
        results = {method: workspace.results(method) for method in measures}

    firsts = [round(r.score, 6) for r in results["vebav"] if r.problem.endswith("001")]
    assert firsts == [0.518327, 0.592457, 0.508903, 0.527182, 0.514201, 0.455851]
    vebav = measures["vebav"][:6]
    assert [round(m.accuracy, 3) for m in vebav] == [0.646, 0.48, 0.51, 0.66, 0.47, 0.61]
    assert [round(m.auc, 3) for m in vebav] == [0.703, 0.51, 0.459, 0.76, 0.51, 0.734]

    reference = [0.940, 0.637, 0.582, 0.922, 0.652, 0.919]
    assert all(m.auc >= auc - 0.04 for m, auc in zip(measures["asgalf"], reference, strict=False))
    assert measures["gi"][6].auc >= 0.72
    for method in ("gi", "asgalf"):
        assert measures[method][6].accuracy >= 0.66
        for group in {result.group for result in results[method]}:
            same = [result.score > 0.5 for result in results[method] if result.group == group]
            assert 0.15 <= sum(same) / len(same) <= 0.85


@pytest.mark.parametrize("method", ["vebav", "gi"])
def test_other_layouts(corpora, tmp_path, method):
    with whosehand.open(tmp_path / "pan.db") as workspace:
        scores = {}
        for name in ("pan13-train", "pan15-train/english", "pan15-english-pairs"):
            workspace.ingest_pan(corpora / name, name)
            run = workspace.run(name, method).run
            scores[name] = [(r.problem, r.group, r.truth, r.score) for r in workspace.results(run)]
    assert {group for _, group, _, _ in scores["pan13-train"]} == {"english", "greek", "spanish"}
    assert len(scores["pan15-english-pairs"]) == 100
    assert scores["pan15-english-pairs"] == scores["pan15-train/english"]
