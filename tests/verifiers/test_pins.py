"""No score changes unnoticed. pins.py says what to do when one is meant to."""

import json
import runpy
from pathlib import Path

import pytest

import whosehand
from whosehand.verifiers.registry import VERIFIERS

pins = runpy.run_path(str(Path(__file__).with_name("pins.py")))
PINNED = json.loads(pins["PINS"].read_text())


@pytest.fixture(scope="module", params=pins["CORPORA"])
def ingested(request):
    if request.param != "examples":
        request.getfixturevalue("corpora")
    with whosehand.open(":memory:") as workspace:
        workspace.ingest_pan(pins["CORPORA"][request.param], request.param)
        yield workspace, request.param


@pytest.mark.parametrize("method", VERIFIERS)
def test_the_scores_are_the_pinned_ones(ingested, method):
    workspace, corpus = ingested
    found, pinned = pins["measured"](workspace, corpus, method), PINNED[f"{method} {corpus}"]
    assert found["version"] == pinned["version"]
    # Processors round sums differently, by an amount that does not shrink with a score near 0.
    rounding = 1e-5 * max(map(abs, pinned["raw"]))
    assert found["raw"] == pytest.approx(pinned["raw"], rel=2e-4, abs=rounding)
    assert found["scores"] == pytest.approx(pinned["scores"], abs=2e-4)
