"""Classifies a labelled corpus. Nothing is stored."""

from whosehand.exploration.records import Classification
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
    from whosehand.casework.cleaning.material import uncut_material
    from whosehand.casework.cleaning.works import by_author
    from whosehand.exploration import classification

    intake = Intake(context, text_column, author_column, keep_all)
    intake.candidates(candidates_in(texts))
    _, works, notes, _ = uncut_material(intake.exhibits, intake.texts, context.progress)
    authors = by_author(notes.drop_copies(works))
    return classification.classify(authors, notes.warnings, context.progress)
