"""Users' text stays text, wherever it is printed."""

import re

# Control codes, line separators, direction overrides, and the surrogates of undecodable file names.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore inside a word starts no emphasis.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "#$%&_{}"}
    # After a row's closing \\, a bare [ or * would be read as its argument.
    | {mark: "{" + mark + "}" for mark in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def printable(text: str, keep: str = "") -> str:
    r"""Spell out what would steer a terminal, as in \x1b or \n, except the characters in `keep`."""
    return _UNPRINTABLE.sub(
        lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text
    )


def for_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def for_latex(text: str) -> str:
    return printable(text).translate(_LATEX)


def for_spreadsheet(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = printable(text, keep="\n\t")
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
