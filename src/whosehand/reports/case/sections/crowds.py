"""The sections of a screen and of links."""

from collections.abc import Iterator

from whosehand.casework.crowd_cases import Links, Screen
from whosehand.casework.findings import Claim, Pair
from whosehand.reports.case import crowds, wording
from whosehand.reports.case.content import (
    Block,
    Break,
    Column,
    Folded,
    Heading,
    Items,
    Link,
    Paragraph,
    Row,
    Section,
    Span,
    Table,
    Text,
    joined,
    own,
    section,
)
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import counted, times
from whosehand.reports.case.habits import differing, shared
from whosehand.reports.case.sections import habits

_CLAIMS = (
    Column("Author", "path", 1.8),
    Column("Text", "path", 2),
    Column("Words", "figure"),
    Column("Known words", "figure"),
    Column("Ratio", width=2.2, ranked=1),
    Column("Flagged"),
    Column("Nearer", "path", 1.5),
)
_PAIRS = (
    Column("First", "path", 2),
    Column("Second", "path", 2),
    Column("Ratio", width=2, ranked=-1),
    Column("Chance", ranked=-1),
    Column("Linked"),
)
_MOST_PRINTED = 3  # links; of more, the habits' places are folded away
_SHARED_ON_PAGE = 3
_MOST_LISTED = 100  # texts


def answer(case: Screen | Links, exhibits: Exhibits) -> Iterator[Block]:
    yield section(
        "answer",
        Heading(crowds.headline(case), 1),
        Paragraph(crowds.expectation(case), "lead"),
        *map(Paragraph, crowds.in_class(case) if isinstance(case, Screen) else ()),
        Paragraph(crowds.NO_PROOF if isinstance(case, Screen) else crowds.A_LEAD, "reason"),
    )
    yield from _claims(case) if isinstance(case, Screen) else _links(case, exhibits)
    yield from (Paragraph(note, "quiet") for note in crowds.notes(case))
    yield from _common_hands(case) if isinstance(case, Screen) else ()


def question(case: Screen | Links) -> Paragraph:
    if isinstance(case, Links):
        return Paragraph(
            "For each pair of authors, two hypotheses were compared: that one person wrote the "
            "texts of both, and that two people did."
        )
    return Paragraph(
        "For each text, two hypotheses were compared: that it is by the author who claims it, and "
        f"that it is by {wording.rival(case)}."
    )


def claim_page(case: Screen, exhibits: Exhibits, claim: Claim, new_page: bool = True) -> Section:
    """One screened text. It names no other author, so that it can be shown to its own."""
    verdict = "answer different" if claim.flagged else "answer"
    blocks: list[Block] = [section(verdict, *_claim(case, claim))]
    is_explained = claim.flagged and case.explanations
    found = case.explanations[case.flagged.index(claim)] if is_explained else None
    if found and found.population:
        against, alike = differing(found.habits), shared(found.habits)[:_SHARED_ON_PAGE]
        sides = "This text", "Other writing"
        key = (
            "Q marks this text, and K the other writing. The comparison rests on thousands of "
            "features, and any two texts differ in some habits, and share some. "
        ) + habits.key(found)
        blocks.append(
            section(
                "habits",
                Heading("Habits that differ"),
                habits.table(against, found, sides, exhibits),
                Heading("Habits that are shared", 3),
                habits.table(alike, found, sides, exhibits),
                Paragraph(key, "quiet"),
            )
        )
        if found.habits:
            sides = "this text", "the other writing"
            places = habits.concordance(against + alike, sides, exhibits, printed=False)
            blocks.append(section("record", Heading("Every place of each habit"), places))
    elif claim.flagged:
        blocks.append(habits.NONE_SHOWN)
    return Section("one-of-many", blocks, article=True, new_page=new_page)


def concordances(case: Links, exhibits: Exhibits) -> Iterator[Block]:
    sides, printed = ("the first's texts", "the second's"), len(case.links) <= _MOST_PRINTED
    for pair, explanation in zip(case.links, case.explanations, strict=False):
        if explanation.habits:
            places = habits.concordance(shared(explanation.habits), sides, exhibits, printed)
            yield section("record", Heading(["The concordance of ", _names(pair)]), places)


def left_out(case: Screen | Links, exhibits: Exhibits) -> Iterator[Block]:
    """A warning names only the first few."""
    lost = {at: why for at in range(len(case.exhibits)) if (why := exhibits.left_out(at))}
    if lost:
        columns = Column("Exhibit", "label"), Column("Text", "path", 3), Column("Left out", "", 4)
        rows = [Row([exhibits.labels[at], case.exhibits[at].path, why]) for at, why in lost.items()]
        title = Span("strong", f"What was left out of {counted(len(rows), 'text')}")
        yield section("record", Folded(title, [Table(columns, rows)], len(rows) <= _MOST_LISTED))


def _claims(case: Screen) -> Iterator[Block]:
    def row(claim: Claim) -> Row:
        author: Text = own(claim.author or "")
        author = Link(author, claim) if claim.author and claim.text else author
        texts = crowds.short_name(claim), f"{claim.words:,}" * bool(claim.exhibits or claim.words)
        copied = [f"copied: it matches {each}" for each in crowds.sources(case, claim)]
        ratio = [crowds.ratio(claim)] * (claim.log10_lr is not None or not copied)
        found = joined([*ratio, *copied], Break()), "yes" * claim.flagged, own(claim.nearer or "")
        cells: list[Text] = [author, *texts, f"{claim.known_words:,}", *found]
        return Row(cells, "flagged" if claim.flagged or claim.copied else "")

    key = (
        f"{crowds.key(case)} Copies come first, and then the worst fit. “Nearer” is another of "
        "these authors whom the evidence supports."
    )
    key += bool(case.flagged) * (
        " Each flagged text has a page at the end that names nobody else. Print that page alone to "
        "show it to its author."
    )
    table = Table(_CLAIMS, list(map(row, case.rows)), "crowd claims sortable")
    key += bool(case.copied) * " Of two new texts that match, either may be the source."
    yield section("", table, Paragraph(key, "quiet"))


def _common_hands(case: Screen) -> Iterator[Block]:
    if said := list(map(Paragraph, crowds.common_hands(case))):
        lead = [Paragraph(crowds.A_PAIR, "quiet")] * bool(case.common_hands)
        yield section("", Heading("One writer for several authors?"), *said, *lead)


def _claim(case: Screen, claim: Claim) -> Iterator[Block]:
    author = own(claim.author or "nobody")
    yield Paragraph(f"{crowds.file_name(claim)}, {counted(claim.words, 'word')}", "quiet")
    if claim.log10_lr is None:
        yield Heading(["This text of ", author, "'s could not be weighed"], 1)
    else:
        if claim.flagged:
            yield Heading(["This text is unlike ", author, "'s other writing"], 1)
        else:
            yield Heading(["This text of ", author, "'s is not flagged"], 1)
        yield Paragraph(
            f"It was compared with {counted(claim.known_words, 'word')} of "
            f"{'that' if claim.flagged else 'their other'} writing. Its style is "
            f"{'at least' if claim.bounded else 'about'} {times(claim.log10_lr)} times as likely "
            f"if {'another' if claim.log10_lr < 0 else 'the same'} writer wrote it.",
            "lead",
        )
    reasons = [crowds.NO_PROOF] if claim.flagged else claim.reasons
    yield from (Paragraph(each, "reason") for each in reasons)
    causes = (
        f"{crowds.false_flags(case)} A new kind of task, help with the language, or time between "
        "the texts can each cause a flag."
    )
    notes = [
        causes if claim.flagged else crowds.key(case),
        wording.NOT_A_PROBABILITY,
        "New information may change this finding.",
        f"Not compared: {', '.join(claim.set_aside)}." * bool(claim.set_aside),
    ]
    yield Paragraph(joined(notes), "note")


def _links(case: Links, exhibits: Exhibits) -> Iterator[Block]:
    def row(pair: Pair) -> Row:
        figures = crowds.ratio(pair), crowds.chance(pair), "yes" * pair.linked
        return Row([own(pair.first), own(pair.second), *figures], "linked" if pair.linked else "")

    if case.links:
        yield section(
            "",
            Heading(counted(len(case.groups), "group")),
            Paragraph(
                "Each group may be one hand. In a group of three or more, one false link is enough "
                "to bring in a stranger."
            ),
            Items([joined(map(own, group), ", ") for group in case.groups], True, "groups"),
        )
    yield section(
        "",
        Heading("The strongest pairs"),
        Table(_PAIRS, list(map(row, crowds.shown_pairs(case))), "crowd sortable"),
        Paragraph(
            f"{crowds.key(case)} Passages that two texts share were left out, and so was what the "
            "other authors explain, such as a common subject. A subject that only two of them have "
            "can still draw those two together.",
            "quiet",
        ),
    )
    explained = len(case.explanations)
    for at, (pair, found) in enumerate(zip(case.links, case.explanations, strict=False)):
        key = (
            "Both have these habits more than is usual. A link rests on thousands of features, and "
            f"any two writers share some habits. {habits.key(found, 'the writers in no link')}"
            + f" They are shown for the first {explained} links."
            * bool(case.links[explained:])
        )
        table = habits.table(shared(found.habits), found, ("First", "Second"), exhibits)
        opening = [] if at else [Paragraph(key, "quiet")]
        yield section("habits whole", Heading(_names(pair)), *opening, table)


def _names(pair: Pair) -> Text:
    return [own(pair.first), " and ", own(pair.second)]
