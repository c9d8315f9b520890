"""What a likeness is made of, the habits for and against it, and the places of each."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from whosehand.casework.habits.records import Explanation, Habit, Quotation
from whosehand.reports.case import habits
from whosehand.reports.case.content import (
    Bar,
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
    SpanStyle,
    Table,
    Text,
    joined,
    own,
    section,
)
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import counted

Sides = tuple[str, str]  # what the two are called

NONE_SHOWN = Paragraph(
    "This copy of the report shows no habits and quotes no text. That changes none of its figures.",
    "quiet",
)

_PRINTED = 150  # places; a longer concordance is folded away
_SHOWN_CHARACTERS = 5_000  # of a questioned text


def likeness(explanation: Explanation, candidate: str | None, is_ranked: bool) -> Section:
    to: Text = [" to ", own(candidate)] if candidate else ""
    shares = habits.shares(explanation)
    notes = [
        "Even two strangers' texts have some likeness, and the ratio says whether there is more "
        "than that. These shares say where it lies, as the method weighs it. They are approximate, "
        "since the kinds overlap.",
        "A share below 0 took from the likeness." * any(part < 0 for _, part in shares),
        "They and the habits are of the comparison with this candidate alone, before the "
        "candidates were ranked." * is_ranked,
    ]
    return section(
        "likeness whole",
        Heading(["What the likeness", to, " is made of"]),
        Table(
            [Column("Kind of feature", width=6), Column("Share", "figure"), Column("", width=5)],
            [Row([name, f"{round(100 * part)}%", Bar(part)]) for name, part in shares],
        ),
        Paragraph(joined(notes), "quiet"),
    )


def for_and_against(explanation: Explanation, candidate: str | None, exhibits: Exhibits) -> Section:
    found, sides = explanation.habits, ("Questioned", "Known")
    return section(
        "habits",
        Heading(joined(["Habits for and against", own(candidate) if candidate else ""])),
        Paragraph(
            "Of the spellings, spacing, punctuation and common words that a reader can count, "
            "these added most to the ratio or took most from it. They do not add up to it, since "
            "it rests on thousands of features, and none proves anything alone. Any two texts have "
            "some of each kind. Names and words of the subject are not listed."
            + " The appendix has every place where each occurs."
            * bool(found)
        ),
        Heading("For one author: both sides do this more than is usual", 3),
        table(habits.shared(found), explanation, sides, exhibits),
        Heading("Against one author: one side does this much more than the other", 3),
        table(habits.differing(found), explanation, sides, exhibits),
        *[Paragraph(key(explanation), "quiet")] * bool(found),
    )


def table(
    listed: Sequence[Habit], explanation: Explanation, sides: Sides, exhibits: Exhibits
) -> Block:
    if not listed:
        return Paragraph("No habit of this kind stands out.")
    columns = [Column("Habit", width=1.4), *(Column(side, "figure", 1.35) for side in sides)]
    columns += [Column("How usual", "usual", 2), Column("In context", "example", 3.8)]
    return Table(columns, [Row(list(_cells(each, explanation, exhibits))) for each in listed])


def key(explanation: Explanation, writers: str = "other writers in this comparison") -> str:
    said = [
        "Each figure is a count, with the rate in 1,000 words in brackets.",
        habits.population(explanation),
    ]
    if explanation.writers:
        said.append(
            f"Under each rate is the number of {writers} who have the habit anywhere in their "
            "texts. A short text may lack it by chance."
        )
    if explanation.sampled:
        said.append("The two sides are long, so their habits were counted in each text's opening.")
    return " ".join(said)


def concordance(
    listed: Sequence[Habit], sides: Sides, exhibits: Exhibits, printed: bool = True
) -> Section:
    def folded(habit: Habit) -> Folded:
        one, other = habit.times
        counts = f": {counted(one, 'place')} in {sides[0]}, {other:,} in {sides[1]}"
        lists = [
            Items([_quoted(habit, each, exhibits) for each in places], style="places")
            for places in habit.places
        ]
        title: Text = [Span("strong", habit.description), counts]
        return Folded(title, lists, printed and one + other <= _PRINTED)

    return section("concordance", *map(folded, listed))


def marked_text(explanation: Explanation, label: str, printed: bool) -> Folded:
    """Where habits overlap, the heavier shows."""
    text = explanation.text
    if is_cut := len(text) > _SHOWN_CHARACTERS:
        text = text[:_SHOWN_CHARACTERS].rsplit(" ", 1)[0] + " …"
    sides: list[SpanStyle | None] = [None] * len(text)
    for habit in sorted(explanation.habits, key=lambda habit: abs(habit.weight)):
        for start, stop in habit.spans:
            sides[start:stop] = [_side(habit)] * (stop - start)
    pieces = list[Text]()
    for side, run in groupby(zip(sides, text, strict=False), key=lambda pair: pair[0]):
        piece = "".join(character for _, character in run)
        pieces.append(Span(side, piece) if side else piece)
    note: list[Text] = [
        "Line breaks and the shapes of quotation marks and dashes are left out, since they are no "
        "evidence."
    ]
    if explanation.habits:
        note += [" Habits ", Span("for", "for one author"), " and ", Span("against", "against")]
        note.append(" are marked.")
    title = Heading(f"{label}, as read" + ": the beginning" * is_cut)
    return Folded(title, [Paragraph(note, "quiet"), Paragraph(pieces, "quotation")], printed)


def _cells(habit: Habit, explanation: Explanation, exhibits: Exhibits) -> Iterator[Text]:
    yield Link(habit.description, habit)
    for times, rate in zip(habit.times, (habit.in_questioned, habit.in_known), strict=True):
        yield [f"{times:,} ", Span("quiet", f"({rate:.1f})")]
    usual: list[Text] = [habits.rarity(habit)]
    if habit.in_population >= 0.05:
        usual += [" ", Span("quiet", f"({habit.in_population:.1f})")]
    if explanation.writers:
        users = f"{habit.users:,} of {counted(explanation.writers, 'other writer')}"
        usual += [Break(), Span("quiet", users)]
    yield usual
    yield joined((_quoted(habit, each, exhibits, "…") for each in habit.quotations), Break())


def _quoted(habit: Habit, place: Quotation, exhibits: Exhibits, dots: str = "") -> Text:
    words: Text = [dots + place.before, Span(_side(habit), place.habit), place.after + dots]
    return [Link(Span("label", exhibits.labels[place.place]), place), " ", Span("own", words)]


def _side(habit: Habit) -> SpanStyle:
    return "for" if habit.weight > 0 else "against"
