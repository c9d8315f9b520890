"""What a case finds, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from whosehand.calibration.verdicts import DECISIVE, Reason, SearchErrors, Verdict
from whosehand.casework.request import Account, Kind

Obstacle = Literal["texts", "rivals", "outsider", "crowd", "untested", "disagreement"]
WEAK = 0.3
THROUGHOUT = 1 / 3  # of a text that runs parallel to another, as for a copy
CALIBRATION = "the calibration's trials"
_STRENGTHS = ((3.0, "strong"), (2.0, "moderately strong"), (DECISIVE, "moderate"), (WEAK, "weak"))
_CONCLUSIONS: dict[Verdict, str] = {
    "same": "The style points to the same author",
    "different": "The style points to a different author",
    "inconclusive": "The comparison is inconclusive",
}
_OBSTACLES: dict[Obstacle | None, str] = {
    "texts": "these texts allow no verdict",
    "rivals": "is not far enough ahead of the other candidates to be named",
    "outsider": "an outsider is not ruled out",
    "crowd": "among so many candidates one may fit this well by chance",
    "untested": "the lead could not be tested",
    "disagreement": "another candidate has the higher ratio against an outsider",
    None: "is not named",  # an earlier version did not record why
}


@dataclass(frozen=True)
class Evidence:
    """How one questioned text bears on one candidate.

    `score` is a likeness from 0 to 1 that only compares within one case; it is no
    probability. `interval` holds nine in ten of the ratios from resampled authors.
    """

    author: str
    score: float | None = None
    log10_lr: float | None = None
    interval: tuple[float, float] | None = None
    verdict: Verdict = "inconclusive"
    reasons: Sequence[str] = ()
    """Why there is no verdict, where the material rather than the ratio is the cause."""
    bounded: bool = False
    """Whether the ratio was held at the most that the trials support, and so is "at least"."""
    log10_lr_behind: float | None = None
    """The log10 ratio of an attribution's first candidate to this one."""
    reason_codes: Sequence[str] = ()
    """The `reasons`, each as a word that programs can rely on."""
    set_aside: Sequence[str] = ()
    """What was not compared, of "capitals", "punctuation" and "spelling"."""

    @property
    def label(self) -> str:
        if self.log10_lr is None:
            return "no ratio"
        if self.reasons:
            return "not to be relied on"
        side = "the same author" if self.log10_lr > 0 else "different authors"
        strength = next((word for least, word in _STRENGTHS if abs(self.log10_lr) >= least), None)
        return f"{strength} support for {side}" if strength else "no support for either side"

    @property
    def figures(self) -> dict[str, object]:
        """As JSON and CSV give them."""
        names = "verdict", "score", "log10_lr", "interval", "label", "bounded", "reason_codes"
        return {name: getattr(self, name) for name in (*names, "set_aside")}


@dataclass(frozen=True)
class Validation:
    """How the method did on trials like the case, each calibrated without its own corpus.

    Rates are shares of the trials of one kind. `false_same` and `false_different` are wrong
    verdicts; the `misleading` rates count every ratio on the wrong side of 1.
    """

    authors: int
    same_trials: int
    different_trials: int
    questioned_words: int
    known_words: int
    known_texts: int
    across_works: bool
    cllr: float
    auc: float
    false_same: float
    false_different: float
    misleading_same: float
    misleading_different: float
    inconclusive: float
    bounds: tuple[float, float]
    population: str = "the reference"
    """Whose writing the trials were made of."""
    errors: "Errors | None" = None
    corpora: Sequence[str] = ()
    """Each as language-genre."""
    borrowed: bool = False
    """Whether they are all in other languages, because no corpus of the case's was tried."""


@dataclass(frozen=True)
class Tally:
    """Of so many `trials` on so many known `authors`, the `wrong` verdicts.

    With 95% confidence the true rate is `at_most` this, counting each author as one observation.
    """

    wrong: int
    trials: int
    authors: int
    at_most: float


@dataclass(frozen=True)
class Errors:
    """Wrong verdicts on all strangers, on those nearest in subject, and on true authors."""

    strangers: Tally
    near_strangers: Tally
    same_author: Tally
    found: int
    """The same-author trials that were rightly called the same."""


@dataclass(frozen=True)
class Trait:
    """A plain measure of both sides. It describes them, and is no evidence by itself."""

    name: str
    questioned: float
    known: float


@dataclass(frozen=True)
class Window:
    """Words `start` up to `stop` of the questioned text, counted from 0.

    `scores` follow each candidate, and are above 0 where the window favours them.
    """

    start: int
    stop: int
    score: float | None
    log10_lr: float | None
    scores: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Segment:
    """A stretch by one hand. `nearest` is None where `verify` finds it unlike the candidate.

    `verify` gives its ratio against writers at large, and `attribute` that over the next candidate.
    """

    start: int
    stop: int
    nearest: str | None
    log10_lr: float | None
    log10_lr_over_next: float | None


@dataclass(frozen=True)
class Location:
    """The divisions, such as "ACT II, SCENE 3", in which a change point and its range's ends lie.

    One is None before the first heading. `opening` is a division that begins within the range.
    """

    likeliest: str | None
    earliest: str | None
    latest: str | None
    opening: str | None


@dataclass(frozen=True)
class Rolling:
    """`joints` are the change points: the likeliest words at which the hand changes.

    Each lies in one of `ranges`, and has one of `divisions` if the text has acts or chapters.
    """

    window: int
    windows: Sequence[Window]
    joints: Sequence[int]
    ranges: Sequence[tuple[int, int]] = ()
    segments: Sequence[Segment] = ()
    divisions: Sequence[Location] = ()


@dataclass(frozen=True)
class RankValidation:
    """How the ranking did on passages of the candidates' own works, each work left out in turn.

    Rates are shares of the passages, with candidates counting alike. `named` reached a verdict
    among these candidates and `misnamed` a wrong one. `bound` is the largest log10 ratio to report.
    """

    candidates: int
    works: int
    passages: int
    words: int
    accuracy: float
    named: float
    misnamed: float
    bound: float


@dataclass(frozen=True)
class OwnTrials:
    """The log10 ratios of the trials among the case's own `writers`, at about these lengths.

    Each is worked out without its own two writers, and from the other writers' texts alone.
    """

    writers: int
    questioned_words: int
    known_words: int
    same: Sequence[float]
    different: Sequence[float]


@dataclass(frozen=True)
class FirstPass:
    """Of so many `candidates`, so many were `shortlisted`. `errors` are those of such searches."""

    candidates: int
    shortlisted: int
    errors: SearchErrors


@dataclass(frozen=True)
class Parallel:
    """A `text` and an `other` that seem to have one source. A questioned text comes first.

    With `is_copy` they share a third of the shorter one's phrases; else they only run parallel.
    The shares are how much of each is concerned. `passages` are a few that match, in folded form.
    """

    text: str
    author: str | None
    other: str
    other_author: str | None
    is_copy: bool
    share: float
    other_share: float
    passages: Sequence[tuple[str, str]]
    exhibits: tuple[int, int]
    """Their places among the case's exhibits. Of a work in several parts, that of the first."""

    def reversed(self) -> "Parallel":
        names = self.other, self.other_author, self.text, self.author
        passages = [(second, first) for first, second in self.passages]
        shares = self.other_share, self.share
        return Parallel(*names, self.is_copy, *shares, passages, self.exhibits[::-1])


@dataclass(frozen=True)
class Finding:
    """All about one questioned text. Candidates come best first; `best` is None for none."""

    questioned: str
    words: int
    best: str | None
    candidates: Sequence[Evidence]
    validation: Validation | None = None
    rolling: Rolling | None = None
    warnings: Sequence[str] = ()
    """What was mended or needs care, for this text."""
    description: Sequence[Trait] = ()
    """Given where no ratio can be."""
    log10_lr_over_next: float | None = None
    """The log10 ratio of an attribution's first candidate to its second."""
    closed: bool = False
    rank_validation: RankValidation | None = None
    first_pass: FirstPass | None = None
    obstacle: Obstacle | None = None
    """What keeps an attribution's first candidate from being named."""
    log10_lr_needed: float | None = None
    """The ratio against an outsider that a name needs, among so many candidates."""
    own_trials: OwnTrials | None = None
    """Given where the first candidate is set beside eight other writers or more."""
    parallels: Sequence[Parallel] = ()
    """The known and reference texts that this one copies, or runs parallel to."""

    @property
    def weighed(self) -> list[Evidence]:
        """The candidates, without those who missed a shortlist."""
        return [each for each in self.candidates if Reason.NOT_SHORTLISTED not in each.reason_codes]

    def conclusion(self, kind: Kind) -> str:
        """The finding in one sentence, which every format gives in these same words.

        It claims no more than the candidates' figures show, and denies nothing that they show.
        """
        first = self.candidates[0]
        if self.rolling and self.rolling.joints:
            return "The text may be by more than one hand"
        if all(Reason.ONE_SOURCE in each.reason_codes for each in self.weighed):
            return "The texts seem to have one source, which is no evidence of one hand"
        if kind == "verify" or first.score is None:
            return _CONCLUSIONS[first.verdict]
        if self.best is not None:
            opening = "Of these candidates, the" if self.closed else "The"
            return f"{opening} style points to {self.best}"
        ratios = [each.log10_lr for each in self.weighed]
        if not self.closed and all(each.verdict == "different" for each in self.weighed):
            return "The style points to none of the candidates"
        if not self.closed and all(ratio is not None and ratio < WEAK for ratio in ratios):
            return "No candidate is supported"
        return f"{first.author} is nearest, but {_OBSTACLES[self.obstacle]}"

    @property
    def reasons(self) -> list[str]:
        """Why the first candidate has no verdict, and why any other could not be weighed."""
        first, *others = self.candidates
        unweighed = (why for each in others if each.log10_lr is None for why in each.reasons)
        return list(dict.fromkeys([*first.reasons, *unweighed]))

    @property
    def ranking(self) -> list[dict[str, object]]:
        """Each candidate's figures."""
        return [
            {"author": each.author, **each.figures, "log10_lr_behind": each.log10_lr_behind}
            for each in self.candidates
        ]


@dataclass(frozen=True)
class Claim:
    """How a screened text fits the `author` who claims it, against another writer.

    `nearer` is another author whom the evidence supports. From `bounded` to `set_aside`, the
    fields are as in `Evidence`. Without a ratio, the words are those that there were to compare.
    """

    text: str
    author: str | None
    log10_lr: float | None = None
    flagged: bool = False
    nearer: str | None = None
    words: int = 0
    known_words: int = 0
    bounded: bool = False
    reasons: Sequence[str] = ()
    reason_codes: Sequence[str] = ()
    set_aside: Sequence[str] = ()
    copied: bool = False
    """Whether it copies or rewords another text, which may be the author's own earlier one."""
    copied_with: Sequence[str] = ()
    """The other authors who have most of the same text."""
    one_hand_with: Sequence[str] = ()
    """The other authors whose new texts seem to be by this text's writer."""
    exhibits: Sequence[int] = ()
    """Its places among the case's exhibits."""


@dataclass(frozen=True)
class Pair:
    """Two authors. `log10_lr` is for one hand against two; the last three are as in `Evidence`.

    `probability` and `linked` also allow for how many pairs there are, and how many seem true.
    There is no ratio where an author has nothing but texts that run parallel to the other's.
    """

    first: str
    second: str
    log10_lr: float | None
    linked: bool
    probability: float
    bounded: bool
    reason_codes: Sequence[str]
    set_aside: Sequence[str]


@dataclass(frozen=True)
class Outcome:
    language: str
    findings: Sequence[Finding]
    warnings: Sequence[str]
    used: Sequence[int]
    """The places, among the case's exhibits, of those that were used."""
    accounts: Sequence[Account] = ()
    """One for each exhibit."""
    absent: Mapping[str, str] = field(default_factory=dict)
    """The reference authors of whom nothing was used, each with what their texts were."""
    claims: Sequence[Claim] = ()
    pairs: Sequence[Pair] = ()
    expected_errors: float = 0.0
    """Of a screen, the flags on so many honest texts; and of links, the false ones."""
    parallels: Sequence[Parallel] = ()
    """Of a screen or of links, the texts that copy each other or run parallel, each pair once."""
    missing: Sequence[Claim] = ()
    """Of a screen, a row for each author of earlier texts who has no new one."""
    outsiders: tuple[int, int] = (0, 0)
    """Of a screen, how often a text passed when it was tried as another author's; and the tries."""
    common_hands: Sequence[Pair] = ()
    """Of a screen, the pairs among the texts that fit worst, strongest first."""
