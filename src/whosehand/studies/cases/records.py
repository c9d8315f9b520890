"""What a case is made of and what it finds, as plain data."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import Any, Literal, NamedTuple, get_args

from whosehand.calibration.crowds import SearchErrors
from whosehand.calibration.verdicts import DECISIVE, Reason, Verdict
from whosehand.readers.records import Division
from whosehand.studies.attribution.records import RankValidation, Shortlist
from whosehand.studies.cases.statement import Statement
from whosehand.tabular import Tabular, flat, plain

Kind = Literal["verify", "attribute", "screen", "link"]
Role = Literal["questioned", "known", "reference"]
Source = Literal["word list", "background", "other writers"]
HabitKind = Literal["spelling", "spacing", "punctuation", "word", "phrase", "mark"]
Obstacle = Literal["texts", "rivals", "outsider", "crowd", "untested"]

# These are ways of writing. The other kinds are only likings for what everybody writes.
ODDITIES: Sequence[HabitKind] = "spelling", "spacing", "punctuation"

# Raise this whenever the same documents would give other figures.
METHOD_VERSION = 5
WEAK = 0.3
CALIBRATION = "the calibration's trials"
SMALLEST_WINDOW = 150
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
    None: "is not named",  # an earlier version did not record why
}


@dataclass(frozen=True)
class Exhibit:
    """A document as it was handed in. `digest` is of its text, `original` of its file's bytes."""

    role: Role
    path: str
    author: str | None
    digest: str
    original: str
    language: str | None = None
    """As a metadata table or a stored corpus gives it."""
    work: str | None = None
    writer: str | None = None
    """As the source itself names them: a sender, or a table's author."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """The words that were left out when the file was read, by reason."""
    keep_all: bool = False
    """Whether the guesses at what is not the writer's own are switched off."""
    divisions: Sequence[Division] = ()
    """The acts, scenes or chapters that a questioned file's markup shows."""


@dataclass(frozen=True)
class SourceFile:
    """A file that was read for a case. Its `size` is in bytes."""

    path: str
    size: int
    sha256: str


class Account(NamedTuple):
    """An exhibit's `words`, how many of them were `used`, and the words left out by reason.

    `left_out` includes what the file's reader left out, which is not among the `words`.
    """

    words: int
    used: int
    left_out: Mapping[str, int]


@dataclass(frozen=True)
class RoleAccount:
    """`used` counts the texts of which any word was used, and `words` those words."""

    role: Role
    texts: int
    used: int
    words: int
    authors: Sequence[str]
    left_out: Mapping[str, int]


@dataclass(frozen=True)
class Request:
    """`window` is the words in each window of a rolling analysis; 0 lets the text decide."""

    kind: Kind
    window: int | None = None
    together: bool = False
    """Whether the questioned texts are by one hand, and weighed as one."""
    background: str | None = None
    """The path of a background's file, or "none"; else the one that is shipped, if any."""
    closed: bool = False
    """Whether the writer is taken to be one of the candidates."""
    files: Sequence[SourceFile] = ()
    top: int | None = None
    """The most candidates, or pairs, to list."""
    shortlists: Sequence[Shortlist] = ()
    """One for each finding, where the candidates were too many to weigh them all."""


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
class FirstPass:
    """Of so many `candidates`, so many were `shortlisted`. `errors` are those of such searches."""

    candidates: int
    shortlisted: int
    errors: SearchErrors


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

    `nearer` is another author whom the evidence supports. The last four are as in `Evidence`.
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


@dataclass(frozen=True)
class Pair:
    """Two authors. `log10_lr` is for one hand against two; the last three are as in `Evidence`.

    `probability` and `linked` also allow for how many pairs there are, and how many seem true.
    """

    first: str
    second: str
    log10_lr: float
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


class Quotation(NamedTuple):
    """A habit in its context, from the exhibit at `place` among the case's."""

    place: int
    before: str
    habit: str
    after: str


@dataclass(frozen=True)
class Habit:
    """A form that a reader can count. It speaks for one author if its `weight` is above 0.

    That is what it added to the likeness, or took from the ratio, as a log10 ratio.
    Rates are per 1,000 words. `in_population` is 0 for a form that is too rare to have a rate.
    """

    feature: str
    kind: HabitKind
    description: str
    weight: float
    in_questioned: float
    in_known: float
    in_population: float
    users: int
    """How many of the explanation's other `writers` have it."""
    times: tuple[int, int]
    """In the questioned and in the known texts."""
    spans: Sequence[tuple[int, int]]
    """In the explanation's text."""
    places: tuple[Sequence[Quotation], Sequence[Quotation]] = ((), ())
    """Every place where it occurs, in the questioned and in the known texts."""

    @property
    def quotations(self) -> list[Quotation]:
        """One from each side that has it."""
        return [own[len(own) // 2] for own in self.places if own]


@dataclass(frozen=True)
class Explanation:
    """What a report adds to a finding, about its first candidate. It is not stored.

    The scores are the log10 ratios of trials like the case.
    """

    text: str
    same_scores: Sequence[float] = ()
    different_scores: Sequence[float] = ()
    habits: Sequence[Habit] = ()
    by_candidate: Mapping[str, Sequence[Habit]] = field(default_factory=dict)
    """The habits of each leading candidate."""
    likeness: Mapping[str, float] = field(default_factory=dict)
    """By kind of feature, the two sides' likeness as the calibration weighs it, in log10 ratios."""
    population: Sequence[Source] = ()
    """Where the habits' usual rates come from."""
    writers: int = 0
    """The other writers of the case, in whose texts the habits were also looked for."""
    sampled: bool = False
    """Whether the texts were so long that habits were counted only in the start of each."""


class Heading(NamedTuple):
    """What a report is headed with. It has no part in a case's result or name."""

    title: str | None = None
    examiner: str | None = None
    statement: Statement | None = None


@dataclass(frozen=True)
class Case(Tabular):
    name: str
    request: Request
    exhibits: Sequence[Exhibit]
    outcome: Outcome
    versions: Mapping[str, str]
    stored_in: str
    explanations: Sequence[Explanation] = ()
    """One for each finding, if they were asked for."""
    heading: Heading = field(default_factory=Heading)
    found_at: datetime | None = None
    """When a case that was read from the store had been worked out."""
    revised: bool = False
    """Whether this is a replay whose result is not the stored one."""

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        """A row for each questioned text and candidate."""
        for finding in self.findings:
            about = {"questioned": finding.questioned, "words": finding.words, "best": finding.best}
            about["log10_lr_over_next"] = finding.log10_lr_over_next
            about["conclusion"] = finding.conclusion(self.request.kind)
            for evidence in finding.candidates:
                row = about | vars(evidence) | {"label": evidence.label}
                low, high = evidence.interval or (None, None)
                yield flat(row | {"interval": {"low": low, "high": high}})

    def as_json(self) -> Any:
        """An object for `verify`, and for `attribute` a list with one for each questioned text."""
        about = {"read": self.read, "absent_authors": self.outcome.absent}
        about = plain(about | {"versions": self.versions})
        if self.request.kind == "verify":
            finding = self.findings[0]
            rolling = {"rolling": finding.rolling} if finding.rolling else {}
            return plain({**self.summary, **about, "description": finding.description, **rolling})
        return [plain(self._attribution(finding)) | about for finding in self.findings]

    def _attribution(self, finding: Finding) -> dict[str, object]:
        return {
            "questioned": finding.questioned,
            "best": finding.best,
            "conclusion": finding.conclusion("attribute"),
            "log10_lr_over_next": finding.log10_lr_over_next,
            "log10_lr_needed": finding.log10_lr_needed,
            "closed": self.request.closed,
            **({"rolling": finding.rolling} if finding.rolling else {}),
            "candidates": finding.ranking,
            "case": self.name,
            "validation": finding.validation,
            "rank_validation": finding.rank_validation,
            "first_pass": finding.first_pass,
            "warnings": [*finding.reasons, *finding.warnings],
        }

    @property
    def summary(self) -> dict[str, object]:
        """The answer of `verify`, as one row."""
        finding = self.findings[0]
        row = {"case": self.name, "questioned": finding.questioned, **self.evidence.figures}
        row["conclusion"] = finding.conclusion(self.request.kind)
        return row | {"validation": finding.validation, "warnings": self.warnings}

    @property
    def read(self) -> list[RoleAccount]:
        """One for each role that has texts. A case stored by version 0.1 has none."""
        found = []
        for role in get_args(Role):
            pairs = zip(self.exhibits, self.outcome.accounts, strict=False)
            if own := [(exhibit, account) for exhibit, account in pairs if exhibit.role == role]:
                left_out = Counter[str]()
                for _, account in own:
                    left_out.update(account.left_out)
                names = [each.author or each.writer for each, account in own if account.used]
                words, authors = sum(a.used for _, a in own), sorted(set(filter(None, names)))
                lost = dict(left_out.most_common())
                found.append(RoleAccount(role, len(own), len(names), words, authors, lost))
        return found

    @property
    def labels(self) -> list[str]:
        """For each exhibit: Q1, Q2 and so on if it is questioned, K1 if known, R1 if reference."""
        numbers = {role: count(1) for role in get_args(Role)}
        return [f"{each.role[0].upper()}{next(numbers[each.role])}" for each in self.exhibits]

    @property
    def findings(self) -> Sequence[Finding]:
        return self.outcome.findings

    @property
    def evidence(self) -> Evidence:
        """The answer of `verify`."""
        return self.findings[0].candidates[0]

    @property
    def warnings(self) -> list[str]:
        """Each reason for withholding a verdict, then what was mended or needs care."""
        reasons = (reason for each in self.findings for reason in each.reasons)
        return list(dict.fromkeys([*reasons, *self.outcome.warnings]))


@dataclass(frozen=True)
class Replay:
    """`changes` are in the result. `notes` are about files and versions that have changed."""

    case: Case
    changes: Sequence[str]
    notes: Sequence[str]
    stored: Case
    """The case as it was found."""

    @property
    def same(self) -> bool:
        return not self.changes

    def as_json(self) -> Any:
        about = {"case": self.case.name, "same": self.same}
        return about | {"changes": list(self.changes), "notes": list(self.notes)}
