"""The report as one HTML file that runs nothing and loads nothing, or as a part of a page."""

from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup, escape

from whosehand.casework.case import Case
from whosehand.casework.classes import Term
from whosehand.casework.findings import Claim
from whosehand.output import REPORT
from whosehand.reports.case import drawing
from whosehand.reports.case.content import (
    Bar,
    Blanks,
    Block,
    Break,
    Figure,
    Folded,
    Heading,
    Items,
    Link,
    Paragraph,
    Part,
    Report,
    Section,
    Span,
    Table,
    Terms,
    Text,
    words_of,
)
from whosehand.reports.case.directions import is_right_to_left, stretches
from whosehand.reports.case.sections import terms
from whosehand.reports.case.sections.outline import report_of
from whosehand.reports.escaping import printable

STYLE = files(__package__) / "templates" / "report.css"

Address = Callable[[Part], str]

_PAGE = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
{mark}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Authorship report: {title}</title>
<style>
{style}
</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
""")
_SPANS = {"label": "b", "strong": "b", "italic": "i", "quiet": "span"}
_SPANS |= {"code": "code", "for": "mark", "against": "mark"}


class Body(NamedTuple):
    """What stands in a page's `main`, to be styled by `STYLE`. Its links lead to its `parts`."""

    html: Markup
    parts: Sequence[Part]


def render(case: Case | Term, *, only: Claim | None = None, link: Address | None = None) -> str:
    """The page that `write_report` writes, or `only` the part about one text of a screen.

    `link` gives the address to which a habit, or a screened text, is to lead.
    """
    report = report_of(case, only)
    page = _PAGE.format(
        mark=Markup(REPORT.mark),
        title=printable(report.title or report.name),
        style=Markup(STYLE.read_text(encoding="utf-8")),
        body=_Writer(link).report(report),
    )
    return str(page)


def body(case: Case | Term, *, only: Claim | None = None, address: str | None = None) -> Body:
    """For a page that is not the report's own. `address`, as in "?part={}", makes a link of each
    habit and screened text, and is given that one's place among the `parts`."""
    parts = list[Part]()

    def link(part: Part) -> str:
        parts.append(part)
        return str(address).format(len(parts) - 1)

    return Body(_Writer(link if address else None).report(report_of(case, only)), parts)


def overview(term: Term) -> Markup:
    """The opening of a class's report, for a page that is not the report's own."""
    return _Writer(None).report(report_of(term)._replace(blocks=list(terms.overview(term))))


def _tag(name: str, inside: Markup, classes: str = "", **attributes: str) -> Markup:
    attributes |= {"class": classes} if classes else {}
    said = "".join(f' {key.replace("_", "-")}="{escape(each)}"' for key, each in attributes.items())
    return Markup(f"<{name}{said}>{inside}</{name}>")


def _way(text: Text) -> str:
    """By most letters. A browser would go by the first, which in a tweet is often a name's."""
    return "rtl" if is_right_to_left(words_of(text)) else "ltr"


def _lines(elements: Iterable[Markup]) -> Markup:
    return Markup("\n").join(elements)


class _Writer:
    def __init__(self, link: Address | None) -> None:
        self._link = link

    def report(self, report: Report) -> Markup:
        lines = [_tag("p", Markup("Authorship report"), "brand")]
        if report.title:
            lines.append(_tag("p", self._text(report.title, True), "title", dir=_way(report.title)))
        lines += [_tag("p", self._text(line), "quiet") for line in report.byline]
        return _lines([_tag("header", _lines(lines)), self._blocks(report.blocks)])

    def _blocks(self, blocks: Iterable[Block]) -> Markup:
        return _lines(map(self._block, blocks))

    def _block(self, block: Block) -> Markup:
        match block:
            case Section(name, blocks, article, new_page):
                classes = f"{name} new-page".strip() if new_page else name
                return _tag("article" if article else "section", self._blocks(blocks), classes)
            case Heading(text, level):
                return _tag(f"h{level}", self._text(text))
            case Paragraph(text, "quotation"):
                return _tag("blockquote", self._text(text, True), dir=_way(text))
            case Paragraph(text, "own"):
                return _tag("p", self._text(text, True), "own", dir=_way(text))
            case Paragraph(text, style):
                return _tag("p", self._text(text), style)
            case Items(items, numbered, style):
                listed = _lines(_tag("li", self._text(each)) for each in items)
                return _tag("ol" if numbered else "ul", listed, style)
            case Terms(named):
                pairs = (_tag("dt", escape(k)) + _tag("dd", self._text(v)) for k, v in named)
                return _tag("dl", _lines(pairs))
            case Table():
                return self._table(block)
            case Figure(picture, caption):
                said = _tag("figcaption", self._text(caption), "quiet") if caption else Markup()
                return _tag("figure", drawing.svg(picture) + said)
            case Blanks(labels):
                return _tag("p", _lines(_tag("span", self._text(t)) for t in labels), "blanks")
            case Folded(title, blocks, is_open):
                said = self._block(title) if isinstance(title, Heading) else self._text(title)
                inside = _lines([_tag("summary", said), self._blocks(blocks)])
                return _tag("details", inside, open="") if is_open else _tag("details", inside)
        raise AssertionError(block)

    def _table(self, table: Table) -> Markup:
        columns = table.columns
        head = _lines(_tag("th", self._text(each.name), each.style) for each in columns)
        rows = [_tag("thead", _tag("tr", head))]
        for rank, (cells, style, more) in enumerate(table.rows, 1):
            said = (
                _tag("td", self._text(cell), each.style, data_sort=str(rank * each.ranked))
                if each.ranked
                else _tag("td", self._text(cell), each.style)
                for cell, each in zip(cells, columns, strict=True)
            )
            rows.append(_tag("tr", _lines(said), style))
            if more:
                under = _tag("td", self._text(more), "quiet more", colspan=str(len(columns)))
                rows[-1] = _tag("tbody", rows[-1] + _tag("tr", under))
        return _tag("table", _lines(rows), table.name)

    def _text(self, text: Text, isolated: bool = False) -> Markup:
        """Escaping keeps markup out, and `printable` the controls that reorder or hide text."""
        match text:
            case str() if isolated:
                return escape(printable(text))
            case str():
                pieces = ((escape(each), right) for each, right in stretches(printable(text)))
                return Markup().join(_tag("bdi", each) if right else each for each, right in pieces)
            case Span("own", inside):
                return _tag("bdi", self._text(inside, True), dir=_way(inside))
            case Span(style, inside):
                classes = style if style in ("label", "quiet", "for", "against") else ""
                return _tag(_SPANS[style], self._text(inside, isolated), classes)
            case Link(inside, part):
                said = self._text(inside, isolated)
                return _tag("a", said, href=self._link(part)) if self._link else said
            case Bar(share):
                return Markup(
                    '<svg viewBox="0 0 300 10" aria-hidden="true">'
                    '<rect width="{:.1f}" height="10" fill="{}" opacity=".6"/></svg>'
                ).format(300 * abs(share), drawing.FOR if share > 0 else drawing.AGAINST)
            case Break():
                return Markup("<br>")
            case _:
                return Markup().join(self._text(each, isolated) for each in text)
