"""Who is named, given a ranking and each candidate's ratio against writers at large."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whosehand.calibration.verdicts import Reason
from whosehand.casework.contest import ContestResult, Entrant, Round
from whosehand.casework.findings import Evidence, Finding
from whosehand.casework.naming import attributed
from whosehand.casework.positions import starting_words
from whosehand.casework.rank_records import RankValidation
from whosehand.corpus.forms import NOTHING
from whosehand.style.weighing import Weight

TRIALS = RankValidation(2, 20, 20, 500, 1.0, 1.0, 0.0, bound=2.0)


def decide(first, second, lead=None, *, closed=False, doubts=()):
    """Ann is ranked before Bob, who has the `doubts`. Without a `lead`, there were no trials."""

    def evidence(name, ratio):
        verdict = "same" if ratio >= 1 else "different" if ratio <= -1 else "inconclusive"
        return Evidence(name, 0.5, ratio, (ratio, ratio), verdict)

    def entry(odds, ratio, doubts):
        return Entrant(odds, Weight(0, ratio, 0, True, doubts, NOTHING, None))

    odds = np.log(10) * (first - second if lead is None else lead)
    entries = {"ann": entry(odds, first, ()), "bob": entry(0, second, doubts)}
    only = Round(entries, True, None if lead is None else TRIALS)
    finding = Finding(
        "q", 500, None, [evidence("ann", first), evidence("bob", second)], closed=closed
    )
    return attributed(finding, ContestResult(dict.fromkeys(entries, NOTHING), {NOTHING: only}))


@pytest.mark.parametrize(
    ("first", "second", "lead", "closed", "best"),
    [
        (1.5, 0.0, 1.5, False, "ann"),
        (0.6, -2.0, 2.0, False, None),  # far ahead of Bob, but a stranger might be too
        (0.6, -2.0, 2.0, True, "ann"),
        (1.5, 1.4, 0.2, False, None),
        (1.5, 1.4, 0.2, True, None),
        (1.5, 0.0, None, False, "ann"),
        (0.2, 0.0, None, True, None),
    ],
)
def test_the_first_is_named_only_with_support(first, second, lead, closed, best):
    assert decide(first, second, lead, closed=closed).best == best


def test_a_rival_in_another_genre_is_not_outrun_for_that():
    assert decide(0.2, -2.0, 2.0, closed=True, doubts=[Reason.OTHER_GENRE]).best is None
    assert decide(1.2, -2.0, 2.0, closed=True, doubts=[Reason.OTHER_GENRE]).best == "ann"


def test_doubts_are_said():
    assert "fits more than one candidate" in decide(1.5, 1.4, 0.2).warnings[0]
    assert "unlike every candidate" in decide(-1.5, -2.0, 1.5, closed=True).warnings[0]


@given(st.floats(-3, 3), st.floats(-3, 3), st.none() | st.floats(0, 2))
def test_the_headline_agrees_with_the_table(first, second, lead):
    finding = decide(first, second, lead)
    said = finding.conclusion("attribute")
    supported = [each for each in finding.candidates if "for the same author" in each.label]
    assert ("points to ann" in said) == (finding.best == "ann")
    assert finding.best is None or finding.candidates[0].verdict == "same"
    assert not supported or ("No candidate" not in said and "none of" not in said)


def test_passages_are_found_in_the_original_past_what_was_left_out():
    original = "One -- two three.\n> four five\n> six\nSeven eight. Nine"
    assert starting_words(["One—two three.", "Seven eight.", "Nine"], original) == [0, 9, 11, 12]
