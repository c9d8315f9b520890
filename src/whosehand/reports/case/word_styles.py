"""An empty Word file with the report's styles, by which an examiner can change its whole look."""

from typing import NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, Mm, Pt, RGBColor

from whosehand.reports.case.drawing import GRID, INK, QUIET
from whosehand.reports.case.plot import INCHES

TABLE = "Report Table"

_SANS, _SERIF, _MONO = "Calibri", "Cambria", "Courier New"
_COMPLEX = "Arial"  # for Arabic and Hebrew, which Word sets in a font of their own
_PAGE = Mm(210), Mm(297)
_UNUSED_PARTS = "thumbnail", "stylesWithEffects"
_WORD_2013 = "15"


class _Look(NamedTuple):
    """Sizes are in points."""

    size: float
    before: float = 0
    after: float = 6
    colour: str = INK
    font: str = _SANS
    bold: bool = False
    shade: str | None = None
    indent: float | None = None


_PARAGRAPHS = {
    "Normal": _Look(10.5),
    "Title": _Look(20, after=4, font=_SERIF, bold=True),
    "Subtitle": _Look(14, after=4, font=_SERIF),
    "Heading 1": _Look(17, 8, font=_SERIF, bold=True),
    "Heading 2": _Look(13, 14, 4, font=_SERIF, bold=True),
    "Heading 3": _Look(10.5, 8, 3, bold=True),
    "Lead": _Look(12, font=_SERIF),
    "Notice": _Look(10.5, shade="FDF6DD"),
    "Note": _Look(9, 3, colour=QUIET),
    "Caption": _Look(9, colour=QUIET),
    "Own Words": _Look(10.5, font=_SERIF, indent=18),
    "Quote": _Look(10, font=_SERIF, indent=18),
    "List Bullet": _Look(10.5, after=3),
    "List Number": _Look(10.5, after=3),
    "Place": _Look(9, after=0),
    "Table Text": _Look(9, 2, 2),
    "Table Heading": _Look(8.5, 2, 2, QUIET, bold=True),
    "Hash": _Look(7, 2, 2, font=_MONO),
    "Footer": _Look(8.5, after=0, colour=QUIET),
}
_DEFAULTS = "Default Paragraph Font", "Normal Table", "No List"


def element(tag: str, *children: BaseOxmlElement, **attributes: str) -> BaseOxmlElement:
    """Of WordprocessingML, for what python-docx has no call for."""
    made: BaseOxmlElement = OxmlElement(
        f"w:{tag}", {qn(f"w:{k}"): v for k, v in attributes.items()}
    )
    made.extend(children)
    return made


def shading(colour: str) -> BaseOxmlElement:
    return element("shd", val="clear", color="auto", fill=colour)


def blank() -> Document:
    document = docx.Document()
    styles = document.styles
    # The template's other styles would only slow each look-up, and its own have other fonts.
    for style in list(styles):
        if style.name not in ("Normal", "List Bullet", "List Number", *_DEFAULTS):
            style.delete()
    for name, look in _PARAGRAPHS.items():
        _add_style(document, name, look)
    table = styles.add_style(TABLE, WD_STYLE_TYPE.TABLE)
    table.base_style = styles["Normal Table"]
    rules = (element(side, val="single", sz="4", color=GRID[1:]) for side in ("bottom", "insideH"))
    table.element.append(element("tblPr", element("tblBorders", *rules)))

    page = document.sections[0]
    page.page_width, page.page_height = _PAGE
    page.left_margin = page.right_margin = Inches((_PAGE[0].inches - INCHES) / 2)
    page.top_margin = page.bottom_margin = Mm(20)
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), _WORD_2013)
    for links in (document.part.package.rels, document.part.rels):
        for key in [key for key, to in links.items() if to.reltype.endswith(_UNUSED_PARTS)]:
            del links[key]
    return document


def _add_style(document: Document, name: str, look: _Look) -> None:
    styles = document.styles
    if name not in styles:
        is_words = name.startswith(("Heading", "Title", "Subtitle", "Caption", "Quote", "Footer"))
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, is_words).base_style = styles["Normal"]
    style = styles[name]
    font, layout, style.quick_style = style.font, style.paragraph_format, True
    if look.shade:  # first, since python-docx puts what it adds in the schema's order
        style.element.get_or_add_pPr().append(shading(look.shade))
    font.name, font.size, font.bold, font.cs_bold = look.font, Pt(look.size), look.bold, look.bold
    font.color.rgb = RGBColor.from_string(look.colour[1:].upper())
    style.element.rPr.rFonts.set(qn("w:cs"), _COMPLEX)
    style.element.rPr.sz.addnext(element("szCs", val=str(round(2 * look.size))))
    layout.space_before, layout.space_after = Pt(look.before), Pt(look.after)
    layout.line_spacing = 1.05
    if look.indent:
        layout.left_indent = layout.right_indent = Pt(look.indent)
    if name.startswith("Heading"):
        layout.keep_with_next, style.next_paragraph_style = True, styles["Normal"]
        style.element.pPr.append(element("outlineLvl", val=str(int(name[-1]) - 1)))
