"""A whole case, and its replay, with the rows and JSON that every front end shows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from typing import Any, NamedTuple, Self, get_args

from whosehand.casework.error_rates import own_errors
from whosehand.casework.findings import Evidence, Finding, Outcome
from whosehand.casework.habits.records import Explanation
from whosehand.casework.request import Exhibit, Request, Role, RoleAccount
from whosehand.casework.statement import Statement
from whosehand.tabular import Tabular, flat, plain

# Raise this whenever the same documents would give other figures.
METHOD_VERSION = 6


class Heading(NamedTuple):
    """What a report is headed with. It has no part in a case's result."""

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
            more = {"description": finding.description, **_own_trials(finding)}
            more["parallels"] = finding.parallels
            return plain({**self.summary, **about, **more, **rolling})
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
            **_own_trials(finding),
            "rank_validation": finding.rank_validation,
            "first_pass": finding.first_pass,
            "parallels": finding.parallels,
            "warnings": [*finding.reasons, *self.request.warnings, *finding.warnings],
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

    def headed(self, heading: Heading) -> Self:
        """With this heading. A `revised` case loses the declaration, which was of other figures."""
        if self.revised and heading.statement:
            heading = heading._replace(statement=replace(heading.statement, declaration=""))
        return replace(self, heading=heading)

    @property
    def finding_in_brief(self) -> str:
        """For a list of cases."""
        if claims := self.outcome.claims:
            flagged, copied = sum(c.flagged for c in claims), sum(c.copied for c in claims)
            said = f"Flagged: {flagged:,} of {len(claims):,} texts"
            return said + f". Copied: {copied:,}" * bool(copied)
        if not self.findings:
            return f"Links found: {sum(each.linked for each in self.outcome.pairs):,}"
        conclusions = Counter(each.conclusion(self.request.kind) for each in self.findings)
        (commonest, times), number = conclusions.most_common(1)[0], len(self.findings)
        return commonest + f", for {times:,} of {number:,} texts" * (number > 1)

    @property
    def evidence(self) -> Evidence:
        """The answer of `verify`."""
        return self.findings[0].candidates[0]

    @property
    def warnings(self) -> list[str]:
        """Each reason for withholding a verdict, then what was mended or needs care."""
        reasons = (reason for each in self.findings for reason in each.reasons)
        return list(dict.fromkeys([*reasons, *self.cautions]))

    @property
    def cautions(self) -> list[str]:
        """What was mended or needs care, from the reading of the files onwards."""
        return list(dict.fromkeys([*self.request.warnings, *self.outcome.warnings]))


def _own_trials(finding: Finding) -> dict[str, object]:
    trials = finding.own_trials
    return {"own_trials": trials, "own_errors": trials and own_errors(trials)}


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
