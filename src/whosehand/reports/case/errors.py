"""How often the method errs, and whom those figures stand for, in plain words."""

from whosehand.casework.case import Case
from whosehand.casework.error_rates import own_errors
from whosehand.casework.findings import (
    Finding,
    FirstPass,
    OwnTrials,
    RankValidation,
    Tally,
    Validation,
)
from whosehand.reports.case.figures import at_most, counted, listed, odds, share

OF_REFERENCE = "the reference"
_FEWEST_IN_REFERENCE = 4
_OF_BACKGROUND = "the background's "
_GENRES = {"sms": "text messages", "usenet": "newsgroup posts", "mail": "e-mail"}
_GENRES |= {"forum": "forum posts", "crossgenre": "technical proposals", "prose": "literary prose"}
_GENRES |= {"books-long": "novels", "ecco": "18th-century books", "students": "students' essays"}
_GENRES |= {"opinions": "judges' opinions", "justices-spoken": "judges' remarks in court"}
_GENRES |= {"delegates": "18th-century politicians' letters"}


def fitting(finding: Finding) -> Validation | None:
    """The trials, if they are like the case and are of the method that gave its ratio."""
    first = finding.candidates[0]
    return finding.validation if first.interval and not (first.reasons or finding.closed) else None


def search_record(first_pass: FirstPass) -> str:
    found = first_pass.errors
    return (
        f"Such searches were tried on other corpora. Of {found.by_candidates:,} texts by a "
        f"candidate, the writer was named for {found.found:,} and somebody else for "
        f"{found.misnamed:,}. Of {found.by_outsiders:,} by an outsider, a candidate was named for "
        f"{found.outsiders_named:,}."
    )


def population(case: Case, validation: Validation) -> str:
    authors = f"{counted(validation.authors, 'author')} in all"
    if not validation.corpora:
        return _earlier_population(case, validation, authors)
    languages, genres = zip(*(name.split("-", 1) for name in validation.corpora), strict=True)
    kinds = listed(_GENRES.get(genre, genre) for genre in genres)
    named = listed(map(str.title, languages))
    opening = (
        f"No corpus in {case.outcome.language.title()} was tried, so the error rates are borrowed "
        f"from other languages: {named}."
        if validation.borrowed
        else f"The error rates are from trials in {named}."
    )
    return (
        f"{opening} They stand for writers of {kinds}, and may not carry over to other kinds of "
        f"text. The trials had {authors}."
    )


def corpora(validation: Validation) -> str:
    """By the names under which the manual gives their sources."""
    if not validation.corpora:
        return ""
    named = "Their corpora are" if validation.corpora[1:] else "Their corpus is"
    return f"{named} {listed(validation.corpora)}, as the manual's page on refitting lists them."


def _earlier_population(case: Case, validation: Validation, authors: str) -> str:
    """Of a stored case whose trials were made of its reference or its background."""
    if validation.population.startswith(_OF_BACKGROUND):
        genre = validation.population.removeprefix(_OF_BACKGROUND)
        return (
            f"The error rates stand for writers of {_GENRES.get(genre, genre)}. Of the kinds of "
            "text in the background, which is the method's stock of other people's writing, that "
            f"is the nearest to the known texts. The trials had {authors}."
        )
    if validation.population != OF_REFERENCE:
        return (
            "The case's texts are of no kind that the method has learnt. The error rates stand for "
            "trials in which it met a kind of text for the first time, and may not carry over to "
            f"this kind. The trials had {authors}."
        )
    used = (case.exhibits[place] for place in case.outcome.used)
    brought = {each.author or each.digest for each in used if each.role == "reference"}
    if case.request.kind == "attribute" and len(brought) < _FEWEST_IN_REFERENCE:
        whose = "the candidates and the reference" if brought else "the candidates"
        return f"The error rates stand for writers like {whose}. The trials had {authors}."
    return (
        "The error rates stand for writers like those of the reference, which is the other "
        f"people's writing that was brought to this case. The trials had {authors}."
    )


def own_record(trials: OwnTrials) -> str:
    errors = own_errors(trials)
    return (
        f"Among this case's own {trials.writers:,} writers, strangers were wrongly called the same "
        f"{_told(errors.strangers)}. True authors were wrongly called different "
        f"{_told(errors.same_author)}."
    )


def track_record(case: Case, validation: Validation) -> list[str]:
    if (errors := validation.errors) is None:
        return [
            f"In trials on {counted(validation.authors, 'author')}, the method of that time "
            f"wrongly called {share(validation.false_same)} of strangers the same, and "
            f"{share(validation.false_different)} of true authors different. These are weighted "
            "shares: it stored no counts of errors, and no margin for them."
        ]
    near = errors.near_strangers
    nearest = f", and those nearest in subject {_told(near)}" if near.trials else ""
    return [
        "In earlier trials like this case, strangers were wrongly called the same "
        f"{_told(errors.strangers)}{nearest}. True authors were wrongly called different "
        f"{_told(errors.same_author)}.",
        population(case, validation),
    ]


def _told(tally: Tally) -> str:
    return (
        f"in {tally.wrong:,} of {counted(tally.trials, 'trial')} "
        f"(the true rate may be up to {at_most(tally.at_most)})"
    )


def rank_record(validation: RankValidation) -> str:
    return (
        f"Each of {counted(validation.works, 'known work')} was left out in turn and treated as "
        f"questioned, in {counted(validation.passages, 'passage')} of about {validation.words:,} "
        "words. Averaged over the candidates, the right one came first "
        f"{share(validation.accuracy)} of the time. The lead was enough to name someone "
        f"{share(validation.named)} of the time, and named the wrong one "
        f"{share(validation.misnamed)} of the time. Passages of one work "
        f"are not independent tests, so these trials support at most {odds(validation.bound)}. "
        "They say nothing of a text by someone who is no candidate."
    )
