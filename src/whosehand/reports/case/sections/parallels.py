"""Texts that seem to have one source, with their matching passages side by side."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from whosehand.casework.findings import Parallel
from whosehand.reports.case.content import (
    Block,
    Column,
    Folded,
    Heading,
    Paragraph,
    Row,
    Span,
    Table,
    Text,
    section,
)
from whosehand.reports.case.exhibits import Exhibits
from whosehand.reports.case.figures import counted

_MOST_PRINTED = 20  # pairs
_LONGEST = 600  # characters of a passage
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|.", re.DOTALL)  # CJK has no spaces


def sections(parallels: Sequence[Parallel], exhibits: Exhibits) -> Iterator[Block]:
    if not parallels:
        return
    pairs = [section("whole", *_pair(each, exhibits)) for each in parallels]
    blocks: list[Block] = [*pairs[:_MOST_PRINTED]]
    if rest := pairs[_MOST_PRINTED:]:
        blocks.append(Folded(Span("strong", counted(len(rest), "more pair")), rest, open=False))
    key: list[Text] = [
        "Wording that two texts share shows that one drew on the other, or both on a third. It "
        "does not show which, and is no evidence of one hand. A few passages are shown, with ",
        Span("for", "the words that match"),
        " marked.",
    ]
    yield section(
        "parallels", Heading("Texts that seem to have one source"), Paragraph(key), *blocks
    )


def _pair(parallel: Parallel, exhibits: Exhibits) -> Iterator[Block]:
    one, other = (exhibits.labels[place] for place in parallel.exhibits)
    how = "are largely the same" if parallel.is_copy else "run parallel"
    yield Heading(f"{one} and {other} {how}", 3)
    yield Paragraph(
        f"That concerns {parallel.share:.0%} of {_named(one, parallel.text, parallel.author)} and "
        f"{parallel.other_share:.0%} of {_named(other, parallel.other, parallel.other_author)}."
    )
    if parallel.passages:
        rows = [Row(_marked(*map(_shortened, each))) for each in parallel.passages]
        yield Table([Column(one, "example"), Column(other, "example")], rows)


def _named(label: str, path: str, author: str | None) -> str:
    filed = f", among the texts of {author}" if author and author not in path else ""
    return f"{label} ({path}{filed})"


def _shortened(passage: str) -> str:
    return passage[:_LONGEST].rsplit(" ", 1)[0] + " …" if passage[_LONGEST:] else passage


def _marked(one: str, other: str) -> list[Text]:
    """Both passages, each with the runs of words that the other has in the same order."""
    sides = [_TOKEN.findall(each) for each in (one, other)]
    first, second = ([token.lower() for token in tokens] for tokens in sides)
    marked: tuple[list[Text], list[Text]] = [], []
    matcher = SequenceMatcher(lambda token: token.isspace(), first, second, autojunk=False)
    for how, *ends in matcher.get_opcodes():
        for pieces, tokens, start, stop in zip(marked, sides, ends[::2], ends[1::2], strict=True):
            piece = "".join(tokens[start:stop])
            is_match = how == "equal" and any(map(str.isalnum, piece))
            pieces.append(Span("for", piece) if is_match else piece)
    return [Span("own", pieces) for pieces in marked]
