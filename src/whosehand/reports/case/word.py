"""The report as a Word file, with real headings, lists and tables, for an examiner to edit."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_UNDERLINE
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.parfmt import ParagraphFormat

from whosehand.output import WORD_MARK, WORD_MARKED
from whosehand.reports.case import plot
from whosehand.reports.case.content import (
    Bar,
    Blanks,
    Block,
    Break,
    Column,
    Figure,
    Folded,
    Heading,
    Items,
    Link,
    Paragraph,
    Report,
    Row,
    Section,
    Span,
    Table,
    Terms,
    Text,
    own,
    words_of,
)
from whosehand.reports.case.directions import is_right_to_left, stretches
from whosehand.reports.case.drawing import AGAINST, FOR, QUIET
from whosehand.reports.case.word_styles import TABLE, blank, element, shading
from whosehand.reports.escaping import printable

_PARAGRAPHS = {"": "Normal", "lead": "Lead", "reason": "Notice", "note": "Note", "quiet": "Note"}
_PARAGRAPHS |= {"own": "Own Words", "quotation": "Quote"}
_SHADES = {"for": "DCEBF9", "against": "FDE7D2", "flagged": "FDE7D2"}
_COLOURS = {"quiet": QUIET, "bar for": FOR, "bar against": AGAINST}
_LONGEST_BAR = 24  # characters
_LONGEST_PROPERTY = 255
_FOLDED = " (Only the HTML report shows this in full.)"
_NOT_XML = re.compile("[\ufffe\uffff]")
_LEFT_MARK, _RIGHT_MARK = "\u200e", "\u200f"
_PROPERTIES = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<Properties xmlns="http://schemas.'
    f'openxmlformats.org/officeDocument/2006/extended-properties">{WORD_MARK}</Properties>'
)


class _Run(NamedTuple):
    text: str
    styles: tuple[str, ...]
    right_to_left: bool


def document(report: Report) -> bytes:
    writer = _Writer()
    writer.report(report)
    writer.document.save(saved := io.BytesIO())
    # We recognise our own reports by this member, which comes first and is not compressed. Saving
    # from Word changes that, so an edited report is never overwritten.
    with ZipFile(saved) as parts, ZipFile(marked := io.BytesIO(), "w", ZIP_DEFLATED) as package:
        package.writestr(WORD_MARKED, _PROPERTIES, ZIP_STORED)
        for name in (name for name in parts.namelist() if name != WORD_MARKED):
            package.writestr(name, parts.read(name))
    return marked.getvalue()


class _Writer:
    def __init__(self) -> None:
        self.document, self._figures, self._new_page = blank(), count(1), False
        self._styles = {each.name: each.style_id for each in self.document.styles}
        # python-docx searches the whole body for its end at each addition. This marks the end.
        self._end = self.document.add_paragraph()

    def report(self, report: Report) -> None:
        self._paragraph("Authorship report", "Title")
        if report.title:
            self._paragraph(own(report.title), "Subtitle")
        for line in report.byline:
            self._paragraph(line, "Note")
        self._blocks(report.blocks)

        footer = self.document.sections[0].footer.paragraphs[0]
        self._fill(footer, f"{report.name} · page ", "Footer")
        footer._p.append(_field("PAGE", 1))
        about = self.document.core_properties
        about.title = _plain(report.title or report.name)[:_LONGEST_PROPERTY]
        about.author = about.last_modified_by = _plain(report.examiner or "")[:_LONGEST_PROPERTY]
        about.comments, about.created = "", datetime.now(UTC)
        about.modified = about.created

    def _blocks(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            self._block(block)

    def _block(self, block: Block) -> None:
        match block:
            case Section(_, blocks, _, new_page):
                self._new_page |= new_page
                self._blocks(blocks)
            case Heading(text, level):
                self._paragraph(text, f"Heading {level}")
            case Paragraph(text, style):
                is_own = style in ("own", "quotation")
                self._paragraph(Span("own", text) if is_own else text, _PARAGRAPHS[style])
            case Items():
                self._items(block)
            case Terms(terms):
                rows = [Row([Span("quiet", name), value]) for name, value in terms]
                self._table([Column(""), Column("", width=6)], rows)
            case Table(columns, rows):
                self._table(columns, rows)
            case Figure():
                self._figure(block)
            case Blanks(labels):
                for label in labels:
                    line = self._paragraph(["_" * 48, Break(), label], "Note").paragraph_format
                    line.space_before, line.keep_together = Pt(26), True
            case Folded(title, blocks, is_open):
                if isinstance(title, Heading):
                    self._block(title)
                    self._blocks(blocks if is_open else [Paragraph(_FOLDED.strip(), "quiet")])
                else:
                    said = self._paragraph(
                        [title, Span("quiet", _FOLDED * (not is_open))], "Normal"
                    )
                    said.paragraph_format.keep_with_next = is_open
                    said.paragraph_format.space_before = Pt(6)
                    self._blocks(blocks if is_open else ())

    def _paragraph(self, text: Text, style: str) -> WordParagraph:
        paragraph = self._end.insert_paragraph_before()
        self._fill(paragraph, text, style)
        if self._new_page:
            paragraph.paragraph_format.page_break_before, self._new_page = True, False
        return paragraph

    def _items(self, items: Items) -> None:
        style = "List Number" if items.numbered else "List Bullet"
        style = "Place" if items.style == "places" else style
        number = self._new_count() if items.numbered else None
        for each in items.items:
            paragraph = self._paragraph(each, style)
            if number:
                numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
                numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = 0, number

    def _new_count(self) -> int:
        """So that a list starts again at 1."""
        lists = self.document.part.numbering_part.element
        usual = lists.num_having_numId(
            self.document.styles["List Number"].element.pPr.numPr.numId.val
        )
        new = lists.add_num(usual.abstractNumId.val)
        new.add_lvlOverride(0).add_startOverride(1)
        return int(new.numId)

    def _table(self, columns: Sequence[Column], rows: Sequence[Row]) -> None:
        table = self.document.add_table(0, len(columns), TABLE)
        self._end._p.addprevious(table._tbl)
        table.autofit, whole = False, sum(each.width for each in columns)
        for made, column in zip(table.columns, columns, strict=True):
            made.width = Inches(plot.INCHES * column.width / whole)

        def add(*marks: str) -> Sequence[_Cell]:
            row = table.add_row()
            row._tr.get_or_add_trPr().extend(map(element, marks))
            return list(row.cells)

        if any(column.name for column in columns):
            for cell, column in zip(add("cantSplit", "tblHeader"), columns, strict=True):
                self._cell(cell, column.name, column, "Table Heading").keep_with_next = True
        for cells, style, more in rows:
            for cell, text, column in zip(add("cantSplit"), cells, columns, strict=True):
                look = "Hash" if column.style == "hash" else "Table Text"
                is_bold = style or column.style == "label" or (more and column is columns[0])
                layout = self._cell(cell, Span("strong", text) if is_bold else text, column, look)
                if more:
                    layout.keep_with_next = True
                    _without_rule(cell, "bottom")
                if style in _SHADES:
                    cell._tc.get_or_add_tcPr().append(shading(_SHADES[style]))
            if more:
                first, *others = add("cantSplit")
                for other in others:
                    other._tc.getparent().remove(other._tc)
                first._tc.grid_span, first.width = len(columns), Inches(plot.INCHES)
                _without_rule(first, "top")
                self._fill(first.paragraphs[0], Span("quiet", more), "Table Text")
        # Word joins two tables that nothing parts, and leaves no room under one.
        self._paragraph("", "Place").paragraph_format.line_spacing = Pt(4)

    def _cell(self, cell: _Cell, text: Text, column: Column, style: str) -> ParagraphFormat:
        self._fill(paragraph := cell.paragraphs[0], text, style)
        if column.style == "figure":
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        elif column.style != "example" and paragraph._p.xpath("w:pPr/w:bidi"):
            # Align a right-to-left name with its heading, on the left, which Word here calls
            # "right".
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        layout: ParagraphFormat = paragraph.paragraph_format
        return layout

    def _figure(self, figure: Figure) -> None:
        paragraph = self._paragraph("", "Normal")
        picture = paragraph.add_run().add_picture(plot.png(figure.drawing), Inches(plot.INCHES))
        picture._inline.docPr.set("descr", figure.drawing.title)
        if figure.caption:
            paragraph.paragraph_format.keep_with_next = True
            caption = self._paragraph("Figure ", "Caption")
            caption._p.append(_field(r"SEQ Figure \* ARABIC", next(self._figures)))
            _add_runs(caption, _runs([". ", figure.caption]))

    def _fill(self, paragraph: WordParagraph, text: Text, style: str) -> None:
        """A paragraph that is all a user's, but for a label, runs in that text's direction."""
        runs, properties = list(_runs(text)), paragraph._p.get_or_add_pPr()
        properties.style = self._styles[style]
        ours = "".join(run.text for run in runs if {"own", "label"}.isdisjoint(run.styles))
        theirs = "".join(run.text for run in runs if "own" in run.styles)
        if not any(map(str.isalpha, ours)) and is_right_to_left(theirs):
            properties.append(element("bidi"))
            runs = list(_runs(text, right_to_left=True))
        _add_runs(paragraph, runs)


def _without_rule(cell: _Cell, side: str) -> None:
    cell._tc.get_or_add_tcPr().append(element("tcBorders", element(side, val="nil")))


def _field(instruction: str, value: int) -> BaseOxmlElement:
    """A number that Word keeps up to date."""
    shown = element("t")
    shown.text = str(value)
    return element("fldSimple", element("r", shown), instr=instruction)


def _plain(text: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], printable(text))


def _runs(text: Text, styles: tuple[str, ...] = (), right_to_left: bool = False) -> Iterator[_Run]:
    """Word cannot isolate a stretch's direction.

    Invisible marks keep the neighbouring figures and punctuation from joining a stretch that runs
    the other way.
    """
    match text:
        case str() if right_to_left:
            for piece, is_right in stretches(_plain(text)):
                yield from _within_right_to_left(piece, styles, is_right)
        case str():
            for piece, is_right in stretches(_plain(text)):
                yield _Run(piece, styles, is_right)
                if is_right:
                    yield _Run(_LEFT_MARK, styles, False)
        case Span("own", inside) if not right_to_left and is_right_to_left(words_of(inside)):
            mark = _Run(_RIGHT_MARK, (*styles, "own"), True)
            yield from (mark, *_runs(inside, mark.styles, True), mark)
            yield _Run(_LEFT_MARK, styles, False)
        case Span(style, inside):
            yield from _runs(inside, (*styles, style), right_to_left)
        case Link(inside):
            yield from _runs(inside, styles, right_to_left)
        case Bar(share):
            side = "bar for" if share > 0 else "bar against"
            yield _Run("█" * round(_LONGEST_BAR * abs(share)), (side,), False)
        case Break():
            yield _Run("\n", styles, right_to_left)
        case _:
            for each in text:
                yield from _runs(each, styles, right_to_left)


def _within_right_to_left(piece: str, styles: tuple[str, ...], is_right: bool) -> Iterator[_Run]:
    """Only words of another script run from the left, and not the spaces and marks around them."""
    if is_right or not any(map(str.isalpha, piece)):
        yield _Run(piece, styles, True)
    else:
        before, words, after = re.split(r"(\w(?:.*\w)?)", piece, maxsplit=1)
        yield from (_Run(before, styles, True), _Run(words, styles, False))
        yield _Run(after + _RIGHT_MARK, styles, True)


def _add_runs(paragraph: WordParagraph, runs: Iterable[_Run]) -> None:
    for text, styles, right_to_left in (run for run in runs if run.text):
        run = paragraph.add_run(text)
        font = run.font
        for style in styles:
            if style in ("label", "strong"):
                font.bold = font.cs_bold = True
            elif style == "italic":
                font.italic = True
            elif style == "code":
                font.name = "Courier New"
            elif style in _COLOURS:
                font.color.rgb = RGBColor.from_string(_COLOURS[style][1:].upper())
            elif style in _SHADES:
                # Underlines tell the two apart in black and white.
                font.underline = WD_UNDERLINE.SINGLE if style == "for" else WD_UNDERLINE.DOTTED
                run._r.get_or_add_rPr().append(shading(_SHADES[style]))
        if right_to_left:
            font.rtl = True
