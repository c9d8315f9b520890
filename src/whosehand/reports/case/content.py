"""What a report is made of, as plain data. `sections/` says what stands in it, and `page.py` and
`word.py` each set that in their own form. No text here is markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from whosehand.casework.findings import Claim
from whosehand.casework.habits.records import Habit, Quotation
from whosehand.reports.case.drawing import Drawing

Part: TypeAlias = Habit | Claim | Quotation  # what a browser can show on a page of its own
SpanStyle = Literal["own", "label", "strong", "italic", "quiet", "code", "for", "against"]
ParagraphStyle = Literal["", "lead", "reason", "note", "quiet", "own", "quotation"]
ColumnStyle = Literal["", "figure", "label", "path", "hash", "usual", "example"]


@dataclass(frozen=True)
class Span:
    """Text in the style "own" is a user's, and keeps its own direction of writing."""

    style: SpanStyle
    text: "Text"


@dataclass(frozen=True)
class Link:
    text: "Text"
    part: Part


@dataclass(frozen=True)
class Bar:
    """A share from -1 to 1, drawn beside its figure."""

    share: float


class Break:
    """The start of a new line."""


Text: TypeAlias = "str | Span | Link | Bar | Break | Sequence[Text]"


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: Text
    style: ParagraphStyle = ""


@dataclass(frozen=True)
class Items:
    items: Sequence[Text]
    numbered: bool = False
    style: Literal["", "own", "groups", "places"] = ""


@dataclass(frozen=True)
class Terms:
    """Names, each with its value."""

    terms: Sequence[tuple[str, Text]]


class Column(NamedTuple):
    """`width` counts against the other columns'. A `ranked` column sorts as the rows first stood,
    or with -1 the other way, since its words would sort wrongly."""

    name: Text
    style: ColumnStyle = ""
    width: float = 1
    ranked: int = 0


class Row(NamedTuple):
    """`more` stands under the cells, across the whole table."""

    cells: Sequence[Text]
    style: Literal["", "flagged", "linked"] = ""
    more: Text = ""


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    name: str = ""
    """Its classes in the style sheet."""


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    caption: Text = ""


@dataclass(frozen=True)
class Blanks:
    """Lines to write on, each with its label."""

    labels: Sequence[Text]


@dataclass(frozen=True)
class Folded:
    """A long list. Unless it is `open`, a printed page and a Word file have only its title."""

    title: "Text | Heading"
    blocks: Sequence["Block"]
    open: bool


@dataclass(frozen=True)
class Section:
    """`name` has its classes in the style sheet. An `article` is all about one text."""

    name: str
    blocks: Sequence["Block"]
    article: bool = False
    new_page: bool = False


Block: TypeAlias = Heading | Paragraph | Items | Terms | Table | Figure | Blanks | Folded | Section


class Report(NamedTuple):
    """`byline` has the lines under the title."""

    name: str
    title: str | None
    examiner: str | None
    byline: Sequence[Text]
    blocks: Sequence[Block]


def words_of(text: Text) -> str:
    """Without its styles."""
    match text:
        case str():
            return text
        case Span(_, inside) | Link(inside):
            return words_of(inside)
        case Bar() | Break():
            return " "
        case _:
            return "".join(map(words_of, text))


def section(name: str, *blocks: Block) -> Section:
    return Section(name, blocks)


def own(text: str) -> Span:
    return Span("own", text)


def joined(texts: Iterable[Text], between: Text = " ") -> list[Text]:
    """Without those that are empty."""
    return [piece for text in texts if text for piece in (between, text)][1:]
