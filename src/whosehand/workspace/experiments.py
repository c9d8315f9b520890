"""Each paper's experiments in one call, with our figures beside the published ones."""

import time
from collections.abc import Mapping

from whosehand.corpus.trials import Trial, distinct_texts
from whosehand.errors import UsageError, nearest
from whosehand.metrics.measures import measure
from whosehand.readers.languages import language_name
from whosehand.research.papers import asgalf, vebav, vebav_times
from whosehand.research.papers.tables import PaperTable
from whosehand.research.papers.vebav_published import FEATURES
from whosehand.verifiers.asgalf import PAPER_OFFSETS
from whosehand.verifiers.registry import make_verifier
from whosehand.workspace.context import Context
from whosehand.workspace.evaluation import results
from whosehand.workspace.runs.groups import Group, plan
from whosehand.workspace.runs.options import CheckedOptions
from whosehand.workspace.runs.sweep import run_labelled
from whosehand.workspace.score_matrix import ScoreMatrix, require_truth


def reproduce_vebav(context: Context, corpus: str, *, jobs: int = 1) -> list[PaperTable]:
    """Experiments I to IV of Halvani and Steinebach 2014: Figures 1 to 4, Tables 3 to 8."""
    from whosehand.readers.sources.files import natural

    grid = [make_verifier("vebav", {"features": f, "power": power}) for f, power in vebav.GRID]
    _, answers = run_labelled(context, corpus, grid, CheckedOptions(), jobs)
    order = sorted(range(len(answers.problems)), key=lambda at: natural(answers.problems[at].name))
    return [
        *vebav.Experiments(answers.scopes, answers.scores, order).tables(),
        *vebav_times.tables(_cold_times(context, answers)),
    ]


def reproduce_asgalf(
    context: Context,
    corpus: str,
    *,
    impostors: str | None = None,
    pos: Mapping[str, str] | None = None,
    seed: int = 0,
    jobs: int = 1,
) -> list[PaperTable]:
    """The training-corpus tables of Khonji and Iraqi 2014.

    `pos` gives a spaCy model for each language that is to have POS features.
    """

    with context.database.reading() as transaction:
        groups = plan(transaction, corpus, CheckedOptions(impostors=impostors, seed=seed), True)
    require_truth(corpus, [problem for group in groups for problem in group.problems])
    models = {language_name(language): model for language, model in (pos or {}).items()}
    spoken = {group.problems[0].language for group in groups}
    for language in models.keys() - spoken:
        raise UsageError(f"'{corpus}' has nothing in {language}. {nearest(language, spoken)}")
    runs = {}
    for group in filter(lambda group: group.labelled.any(), groups):
        options = CheckedOptions(impostors=impostors, groups=(group.name,), seed=seed)
        model = models.get(group.problems[0].language, "")
        runs[group.name] = _asgalf_run(context, group, model, options, jobs)
    return asgalf.tables(runs)


def _asgalf_run(
    context: Context, group: Group, pos: str, options: CheckedOptions, jobs: int
) -> asgalf.GroupRun:

    offsets = ["pool", group.name] if group.name in PAPER_OFFSETS else ["pool"]
    verifiers = [make_verifier("asgalf", {"pos": pos, "offset": each}) for each in offsets]
    started = time.perf_counter()
    (summary, *_), answers = run_labelled(context, group.corpus, verifiers, options, jobs)
    seconds = None if summary.reused else time.perf_counter() - started
    answered = (each.details for each in results(context, summary.run) if each.details)
    features = int(next(answered, {"features": 0})["features"])
    centred, *shifted = (measure(answers.truth, run) for run in answers.scores)
    offset = shifted[0] if shifted else None
    return asgalf.GroupRun(summary.run, pos, features, len(group.pool), seconds, centred, offset)


def _cold_times(context: Context, answers: ScoreMatrix) -> dict[str, dict[str, float]]:
    """Milliseconds by feature set and group."""

    times: dict[str, dict[str, float]] = {features: {} for features in FEATURES}
    scopes = answers.scopes
    for done, (group, rows) in enumerate(zip(scopes.groups, scopes.members, strict=True)):
        context.progress("Timing from a cold cache", done, len(scopes.groups))
        trials = [Trial.of(answers.problems[row].texts, None) for row in rows]
        texts = context.texts(distinct_texts(trials))
        for features in FEATURES:
            times[features][group] = vebav_times.cold_milliseconds(features, trials, texts)
    return times
