"""The short version of a case, for the terminal and for scripts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from shutil import get_terminal_size
from textwrap import fill

from whosehand.casework.case import Case, Replay
from whosehand.casework.classes import Term
from whosehand.casework.crowd_cases import Links, Screen
from whosehand.casework.findings import Finding, Rolling, Window
from whosehand.casework.request import Kind
from whosehand.reports.case import charts, crowds, errors, reading, terms, wording
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import counted, odds
from whosehand.reports.cells import Row
from whosehand.reports.escaping import printable
from whosehand.reports.tables import FOR_PAPERS, print_json, show, show_one, tell

_MOST_WINDOWS = 24
_MOST_CHANGES = 5


def print_case(case: Case, format: str) -> None:
    if isinstance(case, Screen | Links):
        _print_crowd(case, format)
        return
    if format == "table":
        title, examiner, _ = case.heading
        _say(*filter(None, [title, examiner and f"Examiner: {examiner}"]))
        _say(*([wording.EARLIER] if wording.is_earlier(case) else reading.sentences(case)), "")
    elif format != "json":
        tell(list(reading.sentences(case)))
    if format == "json":
        print_json(case.as_json())
    elif format in FOR_PAPERS and case.request.kind == "attribute":
        found = [f"{each.questioned}: {each.conclusion('attribute')}." for each in case.findings]
        show(list(_paper_rows(case)), format, notes=found, whole=True)
    elif format != "table":
        show(case_rows(case), format)
    else:
        (_print_verification if case.request.kind == "verify" else _print_attribution)(case)
    _warn(case, case.evidence.reasons if (case.request.kind, format) == ("verify", "table") else ())


def case_rows(case: Case) -> list[Row]:
    """As CSV has them."""
    if isinstance(case, Screen | Links):
        return list(case)
    if case.request.kind == "attribute":
        return [row for finding in case.findings for row in _rows(case, finding)]
    rolling = case.findings[0].rolling
    return [case.summary | ({"rolling": rolling} if rolling else {})]


def print_term(term: Term, format: str) -> None:
    if format != "table":
        show(list(term), format)
        return
    _say(f"{term.name}: {terms.headline(term)}.", "")
    show(list(terms.assignment_rows(term)), format)
    rows, weighed = list[Row](), terms.weighed(term)
    for student, texts in terms.in_order(term).items():
        row = {"student": student, "pattern": terms.PATTERNS[texts[0].pattern]}
        for each in weighed:
            ratios = "; ".join(terms.ratio(t) for t in texts if t.assignment == each.name)
            row[each.name + " " * (each.name in row)] = ratios or "no text"
        rows.append(row)
    _say("")
    show(rows, format)
    _say(*[terms.KEY] * bool(weighed), *terms.merged(term))
    if held := [f"{t.author} ({t.assignment}, {terms.why_held(t)})" for t in term.held_back]:
        _say(f"Held back: {', '.join(held)}. {terms.HELD_BACK} See 'whosehand class accept'.")


def print_exhibits(case: Case, format: str) -> None:
    show(Exhibits(case).rows(), format, columns=["label", "path", "words", "left_out", "sha256"])


def print_citation(case: Case, format: str) -> None:
    """Each on one line, to be pasted."""
    from whosehand.reports.case import citing

    said = {"method": citing.method_paragraph(case), "citation": citing.citation(case)}
    if format == "table":
        print(*map(printable, said.values()), sep="\n\n")
    else:
        show_one(said, format)


def print_replay(replay: Replay, format: str) -> None:
    if format != "table":
        show_one(replay.as_json(), format)
        return
    state = "is the same" if replay.same else "has changed"
    _say(f"{replay.case.name}: the result {state}.", *replay.notes)
    if replay.same:
        return
    for when, case in (("As it was found", replay.stored), ("Now", replay.case)):
        _say("", f"{when}:", *(_in_brief(case, finding) for finding in case.findings))
        if isinstance(case, Screen | Links):
            _say(f"{crowds.headline(case)}.")
    _say("", *replay.changes[:_MOST_CHANGES])
    if more := len(replay.changes[_MOST_CHANGES:]):
        _say(f"--format json lists {counted(more, 'more change')}.")


def _print_crowd(case: Screen | Links, format: str) -> None:
    opening = [f"{crowds.headline(case)}. {crowds.expectation(case)}".strip()]
    opening += [wording.EARLIER] * wording.is_earlier(case)
    closing = [*crowds.notes(case), crowds.A_LEAD]
    if isinstance(case, Screen):
        closing = [
            *crowds.common_hands(case),
            *closing[:-1],
            crowds.NO_PROOF,
            *crowds.in_class(case),
        ]
    if format != "table":
        show(case.as_json() if format == "json" else list(case), format, notes=opening + closing)
    else:
        if isinstance(case, Screen):
            rows = [crowds.claim_row(case, each) for each in crowds.shown_claims(case)]
            every = len(case.rows)
        else:
            rows, every = [*map(crowds.pair_row, crowds.shown_pairs(case))], len(case.pairs)
        _say(*opening)
        show(rows, format)
        where = "The report" if case.outcome.missing else "--format csv"
        more = f" {where} lists {every - len(rows):,} more." * (every > len(rows))
        _say(crowds.key(case) + more, *closing, _where(case))
    _warn(case)
    if any(re.search(r"and [\d,]+ more", each) for each in case.outcome.warnings):
        tell(
            [f"'whosehand show case {case.name} --exhibits' lists what was left out of each text."]
        )


def _in_brief(case: Case, finding: Finding) -> str:
    ratio = "" if finding.closed else f" ({wording.ratio(finding, finding.candidates[0])})"
    return f"{finding.questioned}: {finding.conclusion(case.request.kind)}{ratio}."


def _print_verification(case: Case) -> None:
    finding, evidence = case.findings[0], case.evidence
    _say(f"Verdict: {evidence.verdict}. {finding.conclusion('verify')}.", "")
    if finding.rolling:
        _print_rolling(finding, finding.rolling, "verify")
    _say(wording.meaning(case, finding), *evidence.reasons)
    if wording.needs_disguise_warning(finding):
        _say(wording.DISGUISE)
    if evidence.log10_lr is not None and not evidence.reasons:
        _say(" ".join([*wording.uncertainty(finding), wording.NOT_A_PROBABILITY]))
    if records := list(_track_records(case, finding)):
        _say("", *records)
    if finding.description:
        _say("", wording.ONLY_A_DESCRIPTION)
        rows = [
            {"measure": each.name, "questioned": str(each.questioned), "known": str(each.known)}
            for each in finding.description
        ]
        show(rows, "table")
    _say("", _where(case))


def _print_rolling(finding: Finding, rolling: Rolling, kind: Kind) -> None:
    """The segments, which are the answer, and then the windows if they are few."""
    _say(*wording.change_points(rolling))
    if segments := [wording.segment_row(kind, finding, each) for each in rolling.segments]:
        show(segments, "table", title="Segments")
    if len(rolling.windows) > _MOST_WINDOWS:
        _say(f"The report draws its {len(rolling.windows)} windows, and --format json lists them.")
    else:
        _say("")
        show([_window(rolling, each, kind) for each in rolling.windows], "table", title="Windows")
    _say("", "The text as a whole:")


def _window(rolling: Rolling, window: Window, kind: Kind) -> Row:
    row: dict[str, object] = {"words": wording.span(window)}
    if kind == "attribute":
        return row | {name: window.scores[name] for name in charts.leading(rolling)}
    ratio = {} if window.log10_lr is None else {"ratio": odds(window.log10_lr)}
    return row | {"score": window.score} | ratio


def _print_attribution(case: Case) -> None:
    for finding in case.findings:
        _print_candidates(case, finding)
    records = (record for finding in case.findings for record in _track_records(case, finding))
    _say(*dict.fromkeys(records), wording.NOT_A_PROBABILITY, _where(case))


def _print_candidates(case: Case, finding: Finding) -> None:
    _say(f"{finding.questioned}: {finding.conclusion('attribute')}.")
    if finding.rolling:
        _print_rolling(finding, finding.rolling, "attribute")
    if wording.is_ranked(case, finding):
        _say(wording.lead(finding))
    if why := wording.unnamed(finding):
        _say(*[wording.meaning(case, finding)] * (not finding.closed), why)
    if caution := wording.outsider(case, finding):
        _say(caution)
    if wording.needs_disguise_warning(finding):
        _say(wording.DISGUISE)
    show([wording.candidate_row(finding, each) for each in finding.weighed], "table")
    _say("")


def _track_records(case: Case, finding: Finding) -> Iterator[str]:
    if finding.first_pass:
        yield from (
            wording.first_pass(finding.first_pass),
            errors.search_record(finding.first_pass),
        )
    if finding.rank_validation:
        yield errors.rank_record(finding.rank_validation)
    if validation := errors.fitting(finding):
        if finding.own_trials:
            yield errors.own_record(finding.own_trials)
        yield from errors.track_record(case, validation)


def _rows(case: Case, finding: Finding) -> list[Row]:
    """One for each candidate, or else for each segment."""
    about = {"case": case.name, "questioned": finding.questioned, "best": finding.best}
    closing = {"conclusion": finding.conclusion("attribute")}
    if case.request.window is None:
        lead = {"log10_lr_over_next": finding.log10_lr_over_next}
        return [about | row | lead | closing for row in finding.ranking]
    rolling = finding.rolling or Rolling(0, [], [])
    divisions = dict(enumerate((each.likeliest for each in rolling.divisions), 1))
    starts = [
        {"earliest_start": first, "latest_start": last, "division": divisions.get(at)}
        for at, (first, last) in enumerate([(0, 0), *rolling.ranges])
    ]
    segments = zip(rolling.segments, starts, strict=False)
    return [about | vars(segment) | start | closing for segment, start in segments] or [
        about | closing
    ]


def _paper_rows(case: Case) -> Iterator[Row]:
    """The terminal's rows, each under as little of its text's path as tells the texts apart."""
    paths = [PurePath(finding.questioned).parts for finding in case.findings]
    depths = range(1, max(map(len, paths)) + 1)
    depth = next((n for n in depths if len({path[-n:] for path in paths}) == len(paths)), 1)
    for finding, path in zip(case.findings, paths, strict=True):
        if segments := finding.rolling and finding.rolling.segments:
            rows: Sequence[Row] = [wording.segment_row("attribute", finding, s) for s in segments]
        else:
            rows = [
                wording.candidate_row(finding, each) | {"named": each.author == finding.best}
                for each in finding.weighed
            ]
        for row in rows:
            yield {"Text": "/".join(path[-depth:]), **{k.capitalize(): row[k] for k in row}}


def _where(case: Case) -> str:
    if case.stored_in == ":memory:":
        return "The case was not stored, since the database is in memory."
    return f"Stored as {case.name} in {case.stored_in}."


def _warn(case: Case, said: Sequence[str] = ()) -> None:
    """The readers have just given their own warnings, unless the case comes from the store."""
    told = {*said, *(() if case.found_at else case.request.warnings)}
    tell([f"Warning: {warning}" for warning in case.warnings if warning not in told])


def _say(*paragraphs: str) -> None:
    width = min(get_terminal_size().columns, 100)
    for paragraph in paragraphs:
        print(fill(printable(paragraph), width, break_long_words=False, break_on_hyphens=False))
