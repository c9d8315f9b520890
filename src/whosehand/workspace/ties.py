"""Which problems share a text. A near copy or an excerpt ties them as the text itself would."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from whosehand.corpus.copies import SHINGLES, near_copies
from whosehand.metrics.clusters import Copies, ties
from whosehand.store.problems import StoredProblem
from whosehand.workspace.context import Context


def copies_among(context: Context, digest_of: Mapping[str, str]) -> Copies:
    """The near copies among stored texts, given a digest for each wording."""
    wordings, shingles = sorted(digest_of), []
    for batch in context.counts(SHINGLES, [digest_of[wording] for wording in wordings]):
        shingles += batch
        context.progress("Looking for copies", len(shingles), len(wordings))
    copies = defaultdict(set)
    for first, second in near_copies(shingles):
        copies[wordings[first]].add(wordings[second])
        copies[wordings[second]].add(wordings[first])
    return dict(copies)


def ties_among(context: Context, problems: Sequence[StoredProblem]) -> list[list[str]]:
    digest_of = {w: d for each in problems for w, d in zip(each.wordings, each.texts, strict=True)}
    return ties((each.wordings for each in problems), copies_among(context, digest_of))
