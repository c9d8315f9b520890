"""Words that a line's end has broken."""

import re
from collections import Counter

from whosehand.readers.documents.markup import OMITTED

BREAK = "\ufffe"  # a hyphen that ends a line, as PDFium writes it
_BROKEN_WORD = re.compile(rf"\b(\w++){BREAK}({OMITTED}*)(\w+)")


def mend_hyphens(text: str, *, typeset: bool) -> str:
    """Tell the typesetter's "author-ship" from the author's "well-known" by the other words.

    Where they do not tell, a `typeset` text loses the hyphen, and another follows its own habit.
    """
    if BREAK not in text:
        return text
    rest = _BROKEN_WORD.sub(" ", text).lower()
    words = set(re.findall(r"\w+", rest))
    compounds = set(re.findall(r"\b(?=(\w+-\w+))", rest))

    def is_compound(match: re.Match[str]) -> bool | None:
        left, right = match[1].lower(), match[3].lower()
        if f"{left}-{right}" in compounds or (match[3].istitle() or match[3].isdigit()):
            return True
        if left + right in words:
            return False
        return True if left in words and right in words and min(len(left), len(right)) > 3 else None

    # Most word processors never break a word, and then every hyphen is the author's.
    votes = Counter(map(is_compound, _BROKEN_WORD.finditer(text)))
    usually = not typeset and votes[True] >= votes[False]

    def mend(match: re.Match[str]) -> str:
        verdict = is_compound(match)
        hyphen = "-" if (usually if verdict is None else verdict) else ""
        return match[1] + hyphen + match[2] + match[3]

    return _BROKEN_WORD.sub(mend, text).replace(BREAK, "-")
