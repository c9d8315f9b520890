"""The short version of a case, for the terminal and for scripts."""

from collections.abc import Sequence
from dataclasses import asdict
from shutil import get_terminal_size
from textwrap import fill

from whosehand.reports.case import reading, wording
from whosehand.reports.cells import Row
from whosehand.reports.escaping import printable
from whosehand.reports.tables import show, show_one, tell
from whosehand.studies.cases.records import Case, Evidence, Finding, Replay, Rolling


def print_case(case: Case, format: str) -> None:
    if format == "table":
        _say(*reading.sentences(case), "")
    elif format != "json":
        tell(list(reading.sentences(case)))
    (_print_verification if case.request.kind == "verify" else _print_attribution)(case, format)
    tell([f"Warning: {warning}" for warning in case.warnings if warning not in _said(case, format)])


def print_replay(replay: Replay, format: str) -> None:
    if format != "table":
        row = {"case": replay.case.name, "same": replay.same}
        show_one(row | {"changes": replay.changes, "notes": replay.notes}, format)
        return
    state = "is the same" if replay.same else "has changed"
    _say(f"{replay.case.name}: the result {state}.", *replay.changes, *replay.notes)


def _print_verification(case: Case, format: str) -> None:
    finding, evidence = case.findings[0], case.evidence
    if format != "table":
        row = {"case": case.name, "questioned": finding.questioned, **_figures(evidence)}
        row |= {"validation": finding.validation, "warnings": case.warnings}
        row |= _read(case) if format == "json" else {}
        show_one(row | ({"rolling": finding.rolling} if finding.rolling else {}), format)
        return
    _say(f"Verdict: {evidence.verdict}. {wording.headline('verify', finding)}.", "")
    _say(wording.meaning("verify", evidence), *evidence.reasons)
    if evidence.log10_lr is not None and evidence.interval and finding.validation:
        low, high = evidence.interval
        _say(wording.NOT_A_PROBABILITY, "", wording.track_record(finding.validation), "")
        _say(f"log10 ratio {evidence.log10_lr:+.2f}, 90% interval {low:+.2f} to {high:+.2f}.")
    if finding.rolling:
        _print_rolling(finding.rolling)
    _say(_where(case))


def _print_rolling(rolling: Rolling) -> None:
    _say("")
    show([asdict(window) for window in rolling.windows], "table", title="Along the text, in words")
    if rolling.joints:
        _say(*(f"The evidence changes sides near word {word:,}." for word in rolling.joints))
    elif rolling.windows[0].log10_lr is not None:
        _say("No change of hand was found.")


def _print_attribution(case: Case, format: str) -> None:
    if format == "json":
        read = _read(case)
        show([{**_ranking(case, finding), **read} for finding in case.findings], format)
    elif format != "table":
        rows = [
            {"case": case.name, "questioned": finding.questioned, "best": finding.best} | row
            for finding in case.findings
            for row in _candidates(finding)
        ]
        show(rows, format)
    else:
        for finding in case.findings:
            _say(f"{finding.questioned}: {wording.headline('attribute', finding)}.")
            show(_candidates(finding), format, columns=["author", "score", "log10_lr", "label"])
            _say(*([wording.track_record(finding.validation)] if finding.validation else []), "")
        _say(wording.NOT_A_PROBABILITY, _where(case))


def _ranking(case: Case, finding: Finding) -> Row:
    reasons = dict.fromkeys(reason for each in finding.candidates for reason in each.reasons)
    return {
        "questioned": finding.questioned,
        "best": finding.best,
        "candidates": _candidates(finding),
        "case": case.name,
        "validation": finding.validation,
        "warnings": [*reasons, *case.outcome.warnings],
    }


def _candidates(finding: Finding) -> list[dict[str, object]]:
    return [{"author": each.author, **_figures(each)} for each in finding.candidates]


def _figures(evidence: Evidence) -> dict[str, object]:
    names = "verdict", "score", "log10_lr", "interval", "label"
    return {name: getattr(evidence, name) for name in names}


def _read(case: Case) -> dict[str, object]:
    return {"read": reading.readings(case), "absent_authors": case.outcome.absent}


def _where(case: Case) -> str:
    if case.stored_in == ":memory:":
        return "The case was not stored, since the database is in memory."
    return f"Stored as {case.name} in {case.stored_in}."


def _said(case: Case, format: str) -> Sequence[str]:
    return case.evidence.reasons if (case.request.kind, format) == ("verify", "table") else ()


def _say(*paragraphs: str) -> None:
    width = min(get_terminal_size().columns, 100)
    for paragraph in paragraphs:
        print(fill(printable(paragraph), width, break_long_words=False, break_on_hyphens=False))
