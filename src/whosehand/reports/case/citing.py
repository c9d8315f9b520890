"""A paragraph of method and a citation, for a scholar to paste."""

from collections.abc import Iterator

from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.case import Case
from whosehand.reports.case import wording
from whosehand.reports.case.figures import counted, listed, odds
from whosehand.reports.case.procedure import Procedure

_TASKS = {
    "verify": "Authorship was tested",
    "attribute": "The candidates were compared",
    "screen": "Each text was set against its claimed author",
    "link": "Pairs of authors were tested for a common hand",
}


def citation(case: Case) -> str:
    versions = case.versions
    fitted = f", calibration {versions['calibration']}" if "calibration" in versions else ""
    return (
        f"whosehand: a workbench for authorship verification. Version {versions['whosehand']}, "
        f"method {versions['casework']}{fitted}. Computer software."
    )


def method_paragraph(case: Case) -> str:
    said = [
        f"{_TASKS[case.request.kind]} with whosehand {case.versions['whosehand']}, by version "
        f"{case.versions['casework']} of its method."
    ]
    if material := [
        f"{counted(each.used, f'{each.role} text')} ({counted(each.words, 'word')})"
        for each in case.read
    ]:
        said.append(f"The material was {listed(material)}.")
    if wording.is_earlier(case):
        return " ".join([*said, "The manual of that release describes the method."])
    return " ".join([*said, *_procedure(case, Procedure(case))])


def _procedure(case: Case, done: Procedure) -> Iterator[str]:
    if not done.is_rated and not done.is_ranked:
        yield "The material allowed no likelihood ratio."
        return
    left_out = "Shared passages" if done.kept_all else "Quotations and shared passages"
    aside = f", and {done.aside} set aside where a text could not show them" * bool(done.aside)
    yield f"{left_out} were removed{aside}. The features were {done.features}."
    if done.population:
        yield (
            f"The texts' shared departures from the rates in {done.population}"
            f"{',' * (',' in done.population)} were scored by an ensemble of small neural networks."
        )
    if done.others and done.is_rated:
        yield (
            f"What the texts of {done.others} account for was removed, and the remaining likeness "
            "was calibrated by logistic regression against same-author and different-author "
            "trials among those writers, at the lengths of the case."
        )
    if done.is_ranked:
        yield "The candidates were ranked by kernel ridge regression."
    if case.request.closed:
        yield "The author was assumed to be one of them."
    if done.windows:
        yield f"Changes of hand were sought in windows of about {done.windows} words."
    if done.is_rated:
        yield (
            f"The models were fitted beforehand on {done.trials}. Likelihood ratios are for the "
            f"same author against {wording.rival(case)}. They are bounded by what those trials "
            f"support (after Vergeer et al. 2016), and a verdict needs {odds(DECISIVE)}."
        )
