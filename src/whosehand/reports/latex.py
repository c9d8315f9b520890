"""Tables in LaTeX that need no package, and fit an article's page where they can."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import wrap
from typing import NamedTuple

from whosehand.reports.cells import Estimate, Row, holds_figures, readable
from whosehand.reports.escaping import for_latex, printable

# The characters that fit the article class's line, and those that a column's margins take.
_LINE, _MARGINS = 66, 2.4
_SMALL_LINE, _SMALL_MARGINS = 84, 1.5
_WIDEST_TEXT, _NARROWEST_HEADING = 16, 9
_MOST_LABELS = 2
# LaTeX knows these letters and marks, but its default font encoding lacks them.
_NEED_T1 = set("ĄąĘęĮįǪǫŲųÐðÞþĐđŊŋ«»‹›‚„")


class _Column(NamedTuple):
    """`cells` begin with the heading. `folded` are the same on several short lines."""

    figures: bool
    cells: list[str]
    width: int
    folded: list[str]
    folded_width: int


def as_latex(rows: Sequence[Row], names: Sequence[str], whole: bool = False) -> str:
    """A wide table is set in small type, and then, unless it must stay `whole`, in parts."""
    columns = [_column(rows, name) for name in names]
    small = sum(each.width + _MARGINS for each in columns) > _LINE
    parts = _parts(columns) if small and not whole else [columns]
    body = "\n\n\\medskip\\noindent\n".join(_tabular(part, small) for part in parts)
    setup = [r"\noindent\scriptsize\setlength{\tabcolsep}{3pt}%"] * small + [*_characters(body)]
    return "\n".join(["{%", *setup, body + "}"]) if setup else body


def _column(rows: Sequence[Row], name: str) -> _Column:
    values, figures = [name, *(row.get(name) for row in rows)], holds_figures(rows, name)
    lines = [_lines(value) for value in values[1:]]
    width = max((len(line) for cell in lines for line in cell), default=1)
    lines.insert(0, wrap(name, max(width, _NARROWEST_HEADING), break_long_words=False) or [""])
    flat = [
        [f"{v.figure} {v.interval}".strip() if isinstance(v, Estimate) else readable(v)]
        for v in values
    ]
    side = "r" if figures else "l"
    cells, folded = (
        [
            _cell(own, side, isinstance(v, Estimate) and v.best)
            for own, v in zip(form, values, strict=True)
        ]
        for form in (flat, lines)
    )
    return _Column(figures, cells, _width(flat), folded, _width(lines))


def _lines(value: object) -> list[str]:
    if isinstance(value, Estimate):
        # Without its leading zeros, an interval is little wider than the figure above it.
        return [value.figure, *filter(None, [re.sub(r"\b0\.", ".", value.interval)])]
    return wrap(printable(readable(value)), _WIDEST_TEXT, break_long_words=False) or [""]


def _width(cells: Sequence[Sequence[str]]) -> int:
    """In digits. Punctuation is half as wide."""
    return max(len(line) - sum(map(line.count, "[]., ")) // 2 for cell in cells for line in cell)


def _cell(lines: Sequence[str], side: str, best: bool) -> str:
    first, *rest = map(for_latex, lines)
    if best:
        figure, space, interval = first.partition(" ")
        first = rf"\textbf{{{figure}}}{space}{interval}"
    stacked = r"\\".join([first, *rest])
    return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}" if rest else first


def _parts(columns: list[_Column]) -> list[list[_Column]]:
    """Each is led by the columns that name a row."""
    labels = list(takewhile(lambda each: not each.figures, columns[:_MOST_LABELS])) or columns[:1]
    parts = [list(labels)]
    for column in columns[len(labels) :]:
        needed = sum(each.folded_width + _SMALL_MARGINS for each in (*parts[-1], column))
        if needed > _SMALL_LINE and len(parts[-1]) > len(labels):
            parts.append(list(labels))
        parts[-1].append(column)
    return parts


def _tabular(columns: Sequence[_Column], small: bool) -> str:
    cells = zip(*(each.folded if small else each.cells for each in columns), strict=True)
    heading, *body = (" & ".join(row) + r" \\" for row in cells)
    alignment = "".join("r" if each.figures else "l" for each in columns)
    rule = r"\hline"
    lines = [rf"\begin{{tabular}}{{{alignment}}}", rule, heading, rule, *body, rule]
    return "\n".join([*lines, r"\end{tabular}"])


def _characters(text: str) -> Iterator[str]:
    """pdfLaTeX stops at a character that nothing has set up, so each such one prints its code."""
    if not _NEED_T1.isdisjoint(text):
        yield r"\ifdefined\Umathchar\else\fontencoding{T1}\selectfont\fi"
    for mark in sorted({mark for mark in text if ord(mark) > 0xFF}):
        name = rf"\csname u8:\detokenize{{{mark}}}\endcsname"
        yield rf"\expandafter\providecommand{name}{{[U+{ord(mark):04X}]}}%"
