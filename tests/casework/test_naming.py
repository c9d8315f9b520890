"""Who is named, given the candidates' order and each one's ratio against an outsider."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whosehand.casework.findings import Evidence, Finding, RankValidation
from whosehand.casework.naming import Order, named
from whosehand.casework.positions import starting_words

TRIALS = RankValidation(2, 20, 20, 500, 1.0, 1.0, 0.0, bound=2.0)


def decide(first, second, lead=None, *, closed=False):
    """Ann is ranked before Bob. Without a `lead`, there were no trials."""

    def evidence(name, ratio):
        verdict = "same" if ratio >= 1 else "different" if ratio <= -1 else "inconclusive"
        return Evidence(name, 0.5, ratio, (ratio, ratio), verdict)

    order = Order(
        {"ann": 0, "bob": 1.5 if lead is None else lead}, None if lead is None else TRIALS
    )
    both = [evidence("ann", first), evidence("bob", second)]
    about = {"crowd": None, "is_tested": lead is not None, "is_mixed": False}
    candidates, obstacle, _, warnings = named("q", both, order, closed=closed, **about)
    best = None if obstacle else "ann"
    return Finding("q", 500, best, candidates, warnings=warnings, closed=closed, obstacle=obstacle)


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


def test_where_the_order_and_the_ratios_disagree_only_a_closed_set_names_anyone():
    open_set, closed = (decide(1.2, 1.8, 2.0, closed=closed) for closed in (False, True))
    assert (open_set.best, open_set.obstacle, closed.best) == (None, "disagreement", "ann")
    for finding in (open_set, closed):
        assert [each.log10_lr for each in finding.candidates] == [1.2, 1.8]
        assert "The order and the ratios disagree" in finding.warnings[0]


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
