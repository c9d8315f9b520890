"""The short version of a case, for the terminal and for scripts."""

from collections.abc import Iterator, Sequence
from shutil import get_terminal_size
from textwrap import fill

from whosehand.reports.case import reading, wording
from whosehand.reports.case.segments import leading
from whosehand.reports.cells import Row
from whosehand.reports.escaping import printable
from whosehand.reports.tables import show, show_one, tell
from whosehand.studies.cases.records import (
    Case,
    Evidence,
    Finding,
    Kind,
    Replay,
    Rolling,
    Segment,
    Window,
)

_MOST_WINDOWS = 24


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
        _print_rolling(finding.rolling, "verify")
    _say(_where(case))


def _print_rolling(rolling: Rolling, kind: Kind) -> None:
    """The segments, which are the answer, and then the windows if they are few."""
    _say("", *wording.joints(rolling))
    ratio = "log10_lr" if kind == "verify" else "log10_lr_over_next"
    segments = [
        {"words": _words(each), "nearest": each.nearest or "someone else", ratio: vars(each)[ratio]}
        for each in rolling.segments
    ]
    show(segments, "table", title="Segments" if segments else "")
    if len(rolling.windows) > _MOST_WINDOWS:
        _say(f"The report draws its {len(rolling.windows)} windows, and --format json lists them.")
        return
    windows = [
        {"words": _words(each), "score": each.score, "log10_lr": each.log10_lr}
        if kind == "verify"
        else {"words": _words(each), **{name: each.scores[name] for name in leading(rolling)}}
        for each in rolling.windows
    ]
    _say("")
    show(windows, "table", title="Windows")


def _words(span: Segment | Window) -> str:
    return f"{span.start + 1:,} to {span.stop:,}"


def _print_attribution(case: Case, format: str) -> None:
    if format == "json":
        read = _read(case)
        show([{**_ranking(case, finding), **read} for finding in case.findings], format)
    elif format != "table":
        show([row for finding in case.findings for row in _rows(case, finding)], format)
    else:
        for finding in case.findings:
            _print_candidates(finding)
        records = (record for finding in case.findings for record in _track_records(finding))
        _say(*dict.fromkeys(records), wording.NOT_A_PROBABILITY, _where(case))


def _print_candidates(finding: Finding) -> None:
    _say(f"{finding.questioned}: {wording.headline('attribute', finding)}.")
    if finding.rolling:
        _print_rolling(finding.rolling, "attribute")
        _say("", "The text as a whole:")
    if sum(each.score is not None for each in finding.candidates) > 1:
        _say(wording.lead(finding))
    # Once the writer is taken to be a candidate, how strangers would compare is beside the point.
    ratios = ["log10_lr_behind"] if finding.closed else ["log10_lr", "label"]
    show(_candidates(finding), "table", columns=["author", "score", *ratios])
    _say("")


def _track_records(finding: Finding) -> Iterator[str]:
    if finding.rank_validation:
        yield wording.rank_record(finding.rank_validation)
    if finding.validation and not finding.closed:
        yield wording.track_record(finding.validation)


def _rows(case: Case, finding: Finding) -> list[Row]:
    """One for each candidate, or else for each segment."""
    about = {"case": case.name, "questioned": finding.questioned, "best": finding.best}
    if case.request.window is None:
        lead = {"log10_lr_over_next": finding.log10_lr_over_next}
        return [about | row | lead for row in _candidates(finding)]
    rolling = finding.rolling or Rolling(0, [], [])
    return [
        about | vars(segment) | {"earliest_start": first, "latest_start": last}
        for segment, (first, last) in zip(rolling.segments, [(0, 0), *rolling.ranges], strict=False)
    ] or [about]


def _ranking(case: Case, finding: Finding) -> Row:
    reasons = dict.fromkeys(reason for each in finding.candidates for reason in each.reasons)
    return {
        "questioned": finding.questioned,
        "best": finding.best,
        "log10_lr_over_next": finding.log10_lr_over_next,
        "closed": case.request.closed,
        **({"rolling": finding.rolling} if finding.rolling else {}),
        "candidates": _candidates(finding),
        "case": case.name,
        "validation": finding.validation,
        "rank_validation": finding.rank_validation,
        "warnings": [*reasons, *finding.warnings],
    }


def _candidates(finding: Finding) -> list[dict[str, object]]:
    return [
        {"author": each.author, **_figures(each), "log10_lr_behind": each.log10_lr_behind}
        for each in finding.candidates
    ]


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
