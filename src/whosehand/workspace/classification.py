"""Classifies a labelled corpus. Nothing is stored."""

from whosehand.casework.rank_records import Classification
from whosehand.workspace.cases.intake import Intake
from whosehand.workspace.cases.pan import candidates_in
from whosehand.workspace.cases.sources import Texts
from whosehand.workspace.context import Context


def classify(
    context: Context,
    texts: Texts,
    *,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_all: bool = False,
) -> Classification:
    """Leave out each work of a labelled corpus in turn, and see which author it is given to.

    The texts are read, cleaned and ranked as the candidates of `attribute` are.
    """
    from whosehand.casework.cleaning import works as material
    from whosehand.casework.cleaning.notes import Notes
    from whosehand.exploration import classification

    intake = Intake(context, text_column, author_column, keep_all)
    intake.candidates(candidates_in(texts))
    context.progress("Leaving out other people's words and copies", 0, None)
    parts, _ = material.own_parts(material.whole_parts(intake.exhibits, intake.texts))
    (notes := Notes()).say_sampled(intake.exhibits)
    notes.record_cleaned(parts)
    works = notes.drop_copies(material.works_of(parts))
    return classification.classify(material.by_author(works), notes.warnings, context.progress)
