"""The method as it went in this case, and what no report can say."""

from collections.abc import Iterator

from whosehand.calibration.verdicts import DECISIVE
from whosehand.casework.case import Case
from whosehand.reports.case import wording
from whosehand.reports.case.content import Block, Heading, Items, Paragraph, section
from whosehand.reports.case.figures import odds
from whosehand.reports.case.procedure import Procedure
from whosehand.style.sides import MOST_WORDS

_LIMITS = (
    "It cannot say who wrote a text, or how probable that is. A ratio only says how far the "
    "wording should move a belief that rests on the other evidence. If a thousand people could "
    "have written the text, some of them will fit by chance.",
    "It takes the known texts to be their author's own unaided work. It does not test for "
    "imitation, disguise, editing, dictation, translation or the help of a machine.",
    "Subject and kind of text are never wholly separate from style. A shared subject makes texts "
    "more alike, and a change of audience or years in between makes them less so.",
    "The error rates hold only as far as the trials' writers are like those who could have "
    "written this text. Relatives and close colleagues may write more alike than the strangers in "
    "the trials.",
)


def sections(case: Case) -> Iterator[Block]:
    if wording.is_earlier(case):
        version = case.versions["whosehand"]
        said: Block = Paragraph(
            f"This case was found by version {case.versions['casework']} of the method, which the "
            f"manual of whosehand {version} describes. Today's method differs."
        )
    else:
        said = Items(list(_steps(Procedure(case))), numbered=True)
    yield section("method", Heading("The method"), said)
    yield section("method whole", Heading("What this report cannot say"), Items(_LIMITS))


def _steps(done: Procedure) -> Iterator[str]:
    yield _leaving_out(done)
    if not done.is_rated and not done.is_ranked:
        yield "It then stopped, for the reasons given above. No fitted model was used."
        return
    yield (
        f"It counted thousands of small features: {done.features}. Words of the subject are among "
        "them."
        + f" Of a side with more than {MOST_WORDS:,} words, passages from all over it were counted."
        * done.is_sampled
    )
    if done.population:
        yield (
            "It measured how far the two sides depart in the same ways from what is usual in "
            f"{done.population}, and set that beside how alike each side's own halves are. Small "
            f"neural networks turned these measures into a {'first ' * bool(done.others)}"
            "likelihood ratio, and checked whether the texts are of one kind."
        )
    if done.others and done.is_rated:
        yield (
            "This language has no word list, and no background was used, so the ratio rests on the "
            "other writers alone. "
            * (not done.population)
            + f"It took away what the texts of {done.others} account for, and measured the "
            "likeness of what is left. Those writers then stood trial in the same way, at the "
            "case's lengths. A logistic regression turned all this into the ratio, and another "
            "checked whether those writers are of the texts' kind."
        )
    if done.is_searched:
        yield (
            "The writers were too many to weigh all together, so each comparison was made among "
            "the nearest of them, or in a group."
        )
    if done.is_ranked:
        yield (
            "A ridge regression learnt from short pieces of the candidates' texts what tells them "
            "apart. It alone gives their order and the first one's lead. No ratio is altered to "
            "agree with that order."
        )
    if done.windows:
        yield (
            f"It also scored the text in windows of about {done.windows} words, and looked for "
            "places at which the scores change for good."
        )
    if done.names_nearer:
        yield "A ridge regression, which learnt what tells the authors apart, gave the nearer one."
    if done.outsider_trials:
        yield (
            "To see how often an outsider would pass, it also weighed the texts under the names of "
            "authors who did not claim them."
        )
    if done.pairs_tried:
        yield "It weighed the texts that fit worst against each other, in the same way."
    if done.kind == "link" or done.pairs_tried:
        yield "A pair's ratio is the mean of its two directions, on a logarithmic scale."
    if done.is_rated:
        sizes = " The appendix gives their sizes." * bool(done.models)
        yield (
            f"The models that give the ratio were fitted beforehand, on {done.trials} (on this "
            f"approach, see Ishihara, 2021).{sizes} No ratio goes beyond what those trials can "
            "vouch for (after Vergeer and others, 2016)."
        )
        yield (
            "Like the European guideline for forensic reports (ENFSI, 2015), this report weighs "
            "the evidence under two hypotheses. It calls support weak from 2 to 1, moderate from "
            "10, moderately strong from 100 and strong from 1,000. A verdict needs "
            f"{odds(DECISIVE)} either way."
        )


def _leaving_out(done: Procedure) -> str:
    said = (
        "The program left out passages that the two sides share or that run parallel. At the "
        "examiner's request, it kept quotations, signatures and recurring formulas."
        if done.kept_all
        else "The program left out what it recognised as not the writer's own, such as quoted "
        "mail, time stamps, and passages that the two sides share or that run parallel."
    )
    return said + bool(done.aside) * (
        f" Where a side could not show its writer's {done.aside}, it set that aside on both."
    )
