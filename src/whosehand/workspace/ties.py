"""Which problems share a text. A near copy or an excerpt ties them as the text itself would.

So does a known author, where the problems' field `authors` names them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from whosehand.corpus.copies import SHINGLES, near_copies
from whosehand.metrics.clusters import Copies, ties
from whosehand.store.database import Transaction
from whosehand.store.problems import StoredProblem, fields_of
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
    tied = ties((each.wordings for each in problems), copies_among(context, digest_of))
    with context.database.reading() as transaction:
        authors = known_authors(transaction, problems)
    return [
        [*texts, f"author {authors[each.id]}"] if each.id in authors else texts
        for each, texts in zip(problems, tied, strict=True)
    ]


def known_authors(transaction: Transaction, problems: Sequence[StoredProblem]) -> dict[int, str]:
    """By the problem's id. With questioned authors too, a whole corpus would be one cluster."""
    return {
        each.id: fields["authors"][0]
        for each, fields in zip(problems, fields_of(transaction, problems), strict=True)
        if isinstance(fields.get("authors"), list)
    }
