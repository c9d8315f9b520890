"""Making verification problems from a stored corpus of texts with authors."""

from collections.abc import Mapping
from math import isfinite

from whosehand.corpus.copies import SHINGLES
from whosehand.errors import UsageError, WhosehandError
from whosehand.features.digests import text_digest
from whosehand.store import corpora, problems
from whosehand.tabular import Record, Table
from whosehand.workspace.additions import add_problems
from whosehand.workspace.catalogue import list_texts
from whosehand.workspace.context import Context, check_name


class Made(Record):
    """One group of one new corpus. Half of its problems are by one author."""

    corpus: str
    group: str
    problems: int
    authors: int


def make_problems(
    context: Context,
    source: str,
    name: str,
    *,
    questioned_words: int = 1000,
    known_words: int = 3000,
    known_texts: int = 3,
    number: int | None = None,
    splits: Mapping[str, float] | None = None,
    seed: int = 0,
) -> Table[Made]:
    """Store balanced problems as the corpus `name`, or as NAME-SPLIT for each of `splits`.

    `known_words` is the total of the `known_texts`. `splits` gives each one's share of the
    authors. Each group of each corpus gets `number` problems, else up to 200.
    """
    from whosehand.corpus.passages import Lengths
    from whosehand.research.problems import Drawing, works_of

    if min(questioned_words, known_texts) < 1 or known_words < known_texts:
        raise UsageError("A problem needs at least one known text, and a word in every text.")
    if number is not None and (number < 2 or number % 2):
        raise UsageError("`number` must be an even number, so that half can be of each kind.")
    shares = {f"{name}-{split}": share for split, share in (splits or {}).items()} or {name: 1}
    if not all(isfinite(share) and share > 0 for share in shares.values()):
        raise UsageError("Each of `splits` needs a share above 0.")
    for corpus in (name, *shares):
        check_name(corpus)
    labelled = [text for text in list_texts(context, source) if text.author]
    if not labelled:
        raise WhosehandError(
            f"The texts of '{source}' have no authors. Ingest them with "
            '`authors="folder"`, `authors="prefix"` or `metadata`.'
        )
    library = context.library({text.digest for text in labelled})
    shingles = library.counts(SHINGLES, [text.digest for text in labelled])
    context.keep(library)
    lengths = Lengths(questioned_words, known_words, known_texts)
    drawing = Drawing(source, lengths, number, seed)
    drawn = drawing.corpora(works_of(labelled, library.texts, shingles), shares)
    made = Table[Made]()
    for corpus, groups in drawn.items():
        new = [problem for group in groups.values() for problem in group]
        texts = {tuple(text_digest(d.text) for d in (p.questioned, *p.known)) for p in new}
        _require_free(context, corpus, texts)
    for corpus, groups in drawn.items():
        add_problems(context, [problem for group in groups.values() for problem in group], corpus)
        for group, members in groups.items():
            authors = {problem.questioned.metadata["writer"] for problem in members}
            made.append(Made(corpus, group, len(members), len(authors)))
    return made


def _require_free(context: Context, name: str, texts: set[tuple[str, ...]]) -> None:
    """Adding to other problems would upset the balance, and mix the splits' authors."""
    with context.database.reading() as transaction:
        taken = corpora.lookup_corpus(transaction, name)
        if taken and texts != {each.texts for each in problems.problems_in(transaction, taken)}:
            raise WhosehandError(
                f"'{name}' already holds something else. Nothing was stored. Choose another "
                "`name`, or free this one with `remove()`."
            )
