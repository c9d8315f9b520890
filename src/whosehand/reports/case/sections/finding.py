"""The sections about one questioned text."""

from collections.abc import Iterator, Mapping, Sequence

from whosehand.casework.case import Case
from whosehand.casework.findings import Evidence, Finding, Rolling, Segment
from whosehand.casework.habits.records import Explanation
from whosehand.reports.case import charts, wording
from whosehand.reports.case.content import (
    Block,
    Column,
    Figure,
    Heading,
    Items,
    Paragraph,
    Row,
    Table,
    Text,
    joined,
    own,
    section,
)
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import counted
from whosehand.reports.case.habits import differing, shared
from whosehand.reports.case.sections import error_rates, habits, material, parallels, statement

_SHOWN = 8  # rows stand in the finding, and a longer table is repeated whole in the appendix


class FindingSections:
    def __init__(
        self, case: Case, exhibits: Exhibits, finding: Finding, explanation: Explanation
    ) -> None:
        self._case, self._exhibits, self._kind = case, exhibits, case.request.kind
        self._finding, self._first, self._explanation = finding, finding.candidates[0], explanation
        self._label, self._alone = exhibits.questioned(finding), len(case.findings) == 1
        self._mixed = bool(finding.rolling and finding.rolling.joints)

    @property
    def warnings(self) -> Sequence[str]:
        """Those that stand under the answer."""
        return self._case.cautions if self._alone else self._finding.warnings

    def body(self) -> Iterator[Block]:
        case, finding, explanation = self._case, self._finding, self._explanation
        verdict = self._first.verdict if self._kind == "verify" else "same" * bool(finding.best)
        yield section(f"answer {verdict}", *self._answer())
        if finding.rolling:
            yield section("whole", Heading("Along the text"), *self._along(finding.rolling))
        yield from parallels.sections(finding.parallels, self._exhibits)
        yield from material.notices(self.warnings, self._exhibits)
        if self._alone:
            yield from statement.instructions(case)
        yield section("whole", Heading("The question"), *self._question())
        if self._alone:
            yield material.examined(case, self._exhibits)
        if self._kind == "attribute":
            yield section("", *self._ranking())
        if finding.description:
            yield section("whole description", *self._description())
        yield from error_rates.sections(case, finding, explanation)
        if explanation.population:
            candidate = self._first.author if self._kind == "attribute" else None
            yield habits.likeness(explanation, candidate, finding.log10_lr_over_next is not None)
            yield habits.for_and_against(explanation, candidate, self._exhibits)
        elif self._first.log10_lr is not None and not explanation.text:
            yield habits.NONE_SHOWN

    def appendix(self) -> Iterator[Block]:
        finding, explanation, label = self._finding, self._explanation, self._label
        whose = f" for {label}" * (not self._alone)
        if finding.weighed[_SHOWN:]:
            table = self._candidates(finding.weighed, Explanation(""))
            yield section("record", Heading(f"All the candidates for {label}"), table)
        if finding.rolling and finding.rolling.segments[_SHOWN:]:
            table = self._segments(finding.rolling.segments)
            yield section("record", Heading(f"All the segments of {label}"), table)
        yield from error_rates.appendix(finding, explanation, whose)
        if explanation.habits:
            listed = shared(explanation.habits) + differing(explanation.habits)
            sides = label, "the known texts"
            places = habits.concordance(listed, sides, self._exhibits, self._alone)
            yield section("record", Heading(f"The concordance of the habits{whose}"), places)
        if explanation.text:
            yield habits.marked_text(explanation, label, self._alone)

    def _answer(self) -> Iterator[Block]:
        case, finding, first = self._case, self._finding, self._first
        words = counted(finding.words, "word")
        yield Paragraph(f"The finding on {self._label} ({finding.questioned}), {words}", "quiet")
        yield Heading(finding.conclusion(self._kind), 1)
        leads = [
            wording.lead(finding) if wording.is_ranked(case, finding) else "",
            "" if finding.closed else wording.meaning(case, finding),
            wording.unnamed(finding),
        ]
        yield from (Paragraph(each, "lead") for each in leads if each and not self._mixed)
        cautions = [
            *(self._exhibits.labelled(each, "questioned") for each in first.reasons),
            wording.outsider(case, finding),
            wording.DISGUISE * wording.needs_disguise_warning(finding),
        ]
        yield from (Paragraph(each, "reason") for each in cautions if each)
        if first.log10_lr is not None and not first.reasons and not finding.closed:
            yield Figure(charts.scale(finding))
            yield Paragraph(
                joined([*wording.uncertainty(finding), wording.NOT_A_PROBABILITY]), "note"
            )
        elif finding.log10_lr_over_next is not None:
            yield Paragraph(wording.NOT_A_PROBABILITY, "note")

    def _along(self, rolling: Rolling) -> Iterator[Block]:
        more = "The appendix has every segment." * bool(rolling.segments[_SHOWN:])
        yield Paragraph(joined([*wording.change_points(rolling)[:_SHOWN], more]))
        if rolling.segments:
            key = (
                f"Each bar weighs about {rolling.window:,} words, and rises where they favour the "
                "candidate. A candidate's segments are shaded blue."
            )
            key += self._mixed * (
                " An orange band shows where each change may lie. The segments were chosen for "
                "their contrast, so their ratios overstate the evidence."
            )
            yield Figure(charts.segments(rolling), key)
            if self._mixed:
                yield self._segments(rolling.segments[:_SHOWN])

    def _question(self) -> Iterator[Block]:
        case, writer = self._case, f"The writer of {self._label}"
        rival = f"{writer} is {wording.rival(case)}."
        if self._finding.closed:
            yield Paragraph(
                f"Each candidate was set against the others. {writer} was taken to be one of "
                "them. That was assumed and not tested: if somebody else wrote it, one candidate "
                "still comes first."
            )
        elif self._kind == "verify":
            yield Paragraph("Two hypotheses were compared.")
            yield Items([f"{writer} is the author of {self._exhibits.of('known')}.", rival], True)
        else:
            yield Paragraph(
                "The candidates were set against each other, and for each of them two hypotheses "
                "were compared."
            )
            rival += " This report calls that writer an outsider."
            yield Items([f"{writer} is that candidate.", rival], True)
        if self._alone:
            if "Q2" in self._exhibits.labels:
                yield Paragraph(
                    "The questioned texts were taken to be by one hand, and weighed as one. That "
                    "was assumed and not tested."
                )
            yield from statement.question(case)

    def _ranking(self) -> Iterator[Block]:
        finding = self._finding
        yield Heading("The candidates" + ", for the text as a whole" * self._mixed)
        yield self._candidates(finding.weighed[:_SHOWN], self._explanation)
        notes = ["The nearest comes first."]
        if finding.first_pass:
            notes.append(wording.first_pass(finding.first_pass))
        if finding.weighed[_SHOWN:]:
            notes.append(f"The appendix has all {len(finding.weighed):,}.")
        if not finding.closed and finding.log10_lr_over_next is not None:
            notes.append(
                "The two ratios answer different questions. To be named, a candidate must stand "
                "out from the other candidates and from outsiders too."
            )
        yield Paragraph(joined(notes), "quiet")

    def _candidates(self, candidates: Sequence[Evidence], explanation: Explanation) -> Table:
        rows = [wording.candidate_row(self._finding, each) for each in candidates]
        return _table(rows, "candidates", [self._about(each, explanation) for each in candidates])

    def _about(self, candidate: Evidence, explanation: Explanation) -> Text:
        """Their texts, any reason that is theirs alone, and their leading habits."""
        exhibits, name = self._exhibits, candidate.author
        length = "" if (words := exhibits.words(name)) is None else f", {counted(words, 'word')}"
        said = [f"{exhibits.of('known', name)}{length}."]
        reasons = (each for each in candidate.reasons if each not in self._first.reasons)
        said += [exhibits.labelled(each, "questioned") for each in reasons]
        found = explanation.by_candidate.get(name, [])
        for opening, pick in (("Shares with the text", shared), ("Differs in", differing)):
            if leading := pick(found)[:2]:
                said.append(f"{opening}: {'; '.join(each.description for each in leading)}.")
        return joined(said)

    def _segments(self, segments: Sequence[Segment]) -> Table:
        rows = [wording.segment_row(self._kind, self._finding, each) for each in segments]
        return _table(rows, "segments", [""] * len(rows))

    def _description(self) -> Iterator[Block]:
        yield Heading("The texts, described")
        yield Paragraph(wording.ONLY_A_DESCRIPTION)
        yield Table(
            [Column("", width=3), Column("Questioned", "figure"), Column("Known", "figure")],
            [Row([t.name, str(t.questioned), str(t.known)]) for t in self._finding.description],
        )


def _table(rows: Sequence[Mapping[str, str]], name: str, more: Sequence[Text]) -> Table:
    """Of the rows that the terminal shows too."""
    cells = ([own(cell) for cell in row.values()] for row in rows)
    return Table(
        [Column(key.capitalize()) for key in rows[0]],
        [Row(each, more=under) for each, under in zip(cells, more, strict=True)],
        name,
    )
