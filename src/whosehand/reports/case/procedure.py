"""Which parts of today's method a case went through, so that a report says only what is true."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from whosehand.calibration.model import fingerprint, shipped
from whosehand.calibration.network import Network
from whosehand.casework.case import Case
from whosehand.casework.examination import FEWEST_WORDS
from whosehand.casework.findings import Claim, Evidence, Pair
from whosehand.reports.case.figures import listed
from whosehand.style.sides import MOST_WORDS
from whosehand.style.weighing import MOST_WRITERS
from whosehand.style.word_lists import word_list


class Model(NamedTuple):
    """`weights` are those of each member."""

    name: str
    job: str
    members: int
    weights: int


class Procedure:
    """Its texts are phrases, which are empty for what the case did not have."""

    def __init__(self, case: Case) -> None:
        self._case, self.kind, outcome = case, case.request.kind, case.outcome
        rows: list[Evidence | Claim | Pair] = [*outcome.claims, *outcome.pairs]
        rows += [each for finding in case.findings for each in finding.candidates]
        self._rated = [row for row in rows if row.log10_lr is not None]
        self._words = dict[tuple[str, str | None], int]()  # by role and author
        for exhibit, account in zip(case.exhibits, outcome.accounts, strict=False):
            is_one_side = self.kind == "verify" and exhibit.role != "reference"
            key = exhibit.role, None if is_one_side else exhibit.author
            self._words[key] = self._words.get(key, 0) + account.used
        self.is_rated, self.kept_all = bool(self._rated), case.exhibits[0].keep_all
        self.is_ranked = any(
            sum(each.score is not None for each in finding.candidates) > 1
            or finding.log10_lr_over_next is not None
            for finding in case.findings
        )
        self.names_nearer = any(each.nearer for each in outcome.claims)
        self.outsider_trials, self.pairs_tried = outcome.outsiders[1], len(outcome.common_hands)
        sizes = sorted(each.rolling.window for each in case.findings if each.rolling)
        self.windows = listed(f"{size:,}" for size in sizes)
        self.aside = listed(each for row in self._rated for each in row.set_aside)

    @property
    def features(self) -> str:
        bare = all("punctuation" in row.set_aside for row in self._rated) and self.is_rated
        kinds = ["runs of up to four characters", "words", "short phrases"]
        return listed(kinds + ["patterns of punctuation"] * (not bare))

    @property
    def is_sampled(self) -> bool:
        lengths = [words for (role, _), words in self._words.items() if role != "questioned"]
        lengths += [each.words for each in self._case.findings]
        lengths += [each.words for each in self._case.outcome.claims]
        return max(lengths, default=0) > MOST_WORDS

    @property
    def is_searched(self) -> bool:
        authors = {author for role, author in self._words if role != "reference"}
        is_crowd = not self._case.findings and len(authors) > MOST_WRITERS
        return is_crowd or any(each.first_pass for each in self._case.findings)

    @cached_property
    def population(self) -> str:
        """What said how usual each feature is."""
        language = self._case.outcome.language.title()
        whose = "the examiner's own" if self._case.request.background else "the program's"
        sources = [f"a list of word frequencies in {language}"] * self._has_list
        sources += [f"{whose} background, a stock of many authors' habits"] * self._has_background
        return " and in ".join(sources) * self.is_rated

    @cached_property
    def others(self) -> str:
        """The other writers."""
        roles = [role for (role, _), words in self._words.items() if words >= FEWEST_WORDS]
        if not self._case.findings:
            authors = {author for (_, author), words in self._words.items() if author and words}
            return "the other authors" * (len(authors) > (2 if self.kind == "link" else 1))
        rivals = ["the other candidates"] * (roles.count("known") > 1)
        return listed(rivals + ["the reference's writers"] * ("reference" in roles))

    @property
    def trials(self) -> str:
        """What the models were fitted on."""
        said = "trials whose authors are known"
        if not self._is_shipped:
            return said
        corpora = shipped().record.corpora
        languages = {name.partition("-")[0] for name in corpora}
        return f"{said}, from {len(corpora)} corpora in {len(languages)} languages"

    @cached_property
    def models(self) -> list[Model]:
        """None if the case was found with another calibration than today's."""
        return list(self._models()) if self._is_shipped else []

    def _models(self) -> Iterator[Model]:
        calibration = shipped()
        networks, job = calibration.networks, "Compared the two sides with "
        if self.population:
            if self._has_background:
                yield _network(job + "the background", networks.with_background)
            if not all(map(self._used_background, self._rated)):
                yield _network(job + "the language at large", networks.at_large)
            job = "Checked whether the texts are of one kind"
            yield _network(job, networks.same_kind)
        if self.others and self.is_rated:
            regression = calibration.listed if self.population else calibration.unlisted
            weights, job = regression.weights, "Gave the ratio beside the other writers' trials"
            yield Model("Logistic regression", job, len(weights), weights[0].size)
            job = "Checked whether the other writers are of the texts' kind"
            yield Model("Logistic regression", job, 1, regression.fit.size)
        if self.is_ranked:
            job = "Turned a lead among the candidates into a ratio"
            yield Model("Scale", job, 1, calibration.scale.size)

    @property
    def _is_shipped(self) -> bool:
        return self._case.versions.get("calibration") == fingerprint()

    @cached_property
    def _has_list(self) -> bool:
        return word_list(self._case.outcome.language) is not None

    @property
    def _has_background(self) -> bool:
        return any(map(self._used_background, self._rated))

    def _used_background(self, row: Evidence | Claim | Pair) -> bool:
        """It is not used if anything was set aside and the language has a word list."""
        return "background" in self._case.versions and not (row.set_aside and self._has_list)


def _network(job: str, network: Network) -> Model:
    weights = sum(each[0].size for each in (network.mixtures, network.inner, network.outer))
    members, _, units = network.inner.shape  # two units are not hidden ones
    return Model(f"Neural network, with {units - 2} hidden units", job, members, weights)
