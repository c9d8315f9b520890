"""What was examined, and what needs care in it."""

from collections.abc import Iterator, Sequence

from whosehand.casework.case import Case
from whosehand.reports.case import reading
from whosehand.reports.case.content import Heading, Items, Paragraph, Section, section
from whosehand.reports.case.exhibits import Exhibits


def notices(warnings: Sequence[str], exhibits: Exhibits) -> Iterator[Section]:
    if warnings:
        said = [exhibits.labelled(each) for each in warnings]
        yield section("notices", Heading("Please note"), Items(said))


def examined(case: Case, exhibits: Exhibits) -> Section:
    said = list(reading.sentences(case, labelled=True))
    if not said:  # version 0.1 kept no accounts
        reference = exhibits.of("reference")
        said = [
            f"The questioned texts are {exhibits.of('questioned')}, and the known texts "
            f"{exhibits.of('known')}. "
            + f"The reference, which is other people's writing, is {reference}. " * bool(reference)
            + "The appendix lists them."
        ]
    said += [
        f"A correction to the {role} texts. {correction}"
        for role, corrections in case.request.corrections.items()
        for correction in corrections
    ]
    return section("material", Heading("What was examined"), *map(Paragraph, said))
