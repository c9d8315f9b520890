"""The record by which a case can be checked, and what a scholar needs to publish it."""

from collections.abc import Iterator

from whosehand.casework.case import Case
from whosehand.reports.case import citing, wording
from whosehand.reports.case.content import (
    Block,
    Break,
    Column,
    Folded,
    Heading,
    Items,
    Paragraph,
    Row,
    Section,
    Span,
    Table,
    Terms,
    Text,
    joined,
    section,
)
from whosehand.reports.case.exhibits import ExhibitRow, Exhibits
from whosehand.reports.case.figures import counted
from whosehand.reports.case.procedure import Procedure

_MOST_PRINTED = 500  # files
_HASH = Column("SHA-256", "hash", 3.2)  # in Word, half a hash fills a line
_SOURCES = (
    (
        "Brümmer, N., and du Preez, J. (2006). Application-independent evaluation of speaker "
        "detection. ",
        "Computer Speech and Language",
        " 20, 230–275. It defines Cllr.",
    ),
    (
        "ENFSI, the European Network of Forensic Science Institutes (2015). ",
        "Guideline for Evaluative Reporting in Forensic Science.",
        "",
    ),
    (
        "Ishihara, S. (2021). Score-based likelihood ratios for linguistic text evidence with a "
        "bag-of-words model. ",
        "Forensic Science International",
        " 327, 110980.",
    ),
    (
        "Vergeer, P., van Es, A., de Jongh, A., Alberink, I., and Stoel, R. (2016). Numerical "
        "likelihood ratios outputted by LR systems are often based on extrapolation: when to stop "
        "extrapolating? ",
        "Science and Justice",
        " 56, 482–491.",
    ),
)


def record(case: Case, exhibits: Exhibits) -> Section:
    return section(
        "record",
        Heading("Appendix: the record"),
        Terms(list(_terms(case))),
        *_models(case),
        *_exhibits(case, list(exhibits.entries())),
        *_files(case),
    )


def for_publication(case: Case) -> Iterator[Block]:
    yield section(
        "record citing whole",
        Heading("For a publication"),
        Heading("A paragraph of method", 3),
        Paragraph(citing.method_paragraph(case)),
        Heading("A citation", 3),
        Paragraph(citing.citation(case)),
    )
    if not wording.is_earlier(case):
        yield section(
            "record whole",
            Heading("Sources"),
            Items([[before, Span("italic", work), after] for before, work, after in _SOURCES]),
            Paragraph(
                "These describe the ideas that the method builds on. None of them tested this "
                "program.",
                "quiet",
            ),
        )


def _terms(case: Case) -> Iterator[tuple[str, Text]]:
    versions = dict(case.versions)
    if _is_stored(case):
        replay = Span("code", f"whosehand replay {case.name}")
        yield "Case", [f"{case.name}. With its database, ", replay, " works it out again."]
    else:
        yield "Case", f"{case.name}. It was not stored."
    yield "Language", case.outcome.language.title()
    fixed = "Its random draws are fixed, so the same texts give the same result."
    yield "Method", f"Version {versions.pop('casework')}. {fixed}"
    if fitted := versions.pop("calibration", None):
        yield "Calibration", ["The fitted models have the fingerprint ", Span("code", fitted)]
    if background := versions.pop("background", None):
        whose = "The one that comes with the program"
        whose = "The examiner's own" if case.request.background else whose
        yield "Background", [f"{whose}, with the fingerprint ", Span("code", background)]
    else:
        yield "Background", "None"
    if case.exhibits[0].keep_all:
        kept = "quotations, signatures and recurring formulas were left in"
        yield "Reading", f"At the examiner's request, {kept}."
    yield "Software", ", ".join(f"{name} {version}" for name, version in versions.items())


def _models(case: Case) -> Iterator[Block]:
    if wording.is_earlier(case):
        return
    done = Procedure(case)
    if done.models:
        columns = [Column("Fitted model", width=2.4), Column("What it did", width=4)]
        columns += [Column("Members", "figure"), Column("Weights in each", "figure", 1.3)]
        rows = [Row([m.name, m.job, f"{m.members:,}", f"{m.weights:,}"]) for m in done.models]
        yield Table(columns, rows, "models")
        yield Paragraph(
            "Each member of a model was fitted on its own resample of the trials. The model's "
            "answer is their mean, and their spread goes into a ratio's interval.",
            "quiet",
        )
    elif done.is_rated:
        yield Paragraph(
            "The fitted models are not those of the program that wrote this report, so it cannot "
            "give their sizes.",
            "quiet",
        )


def _exhibits(case: Case, entries: list[ExhibitRow]) -> Iterator[Block]:
    def row(entry: ExhibitRow) -> Row:
        words = "none" if not entry.used else "" if entry.words is None else f"{entry.words:,}"
        hashes = joined([entry.hash, entry.text_hash or ""], Break())
        return Row([entry.labels, entry.name, words, hashes])

    columns = [Column("Exhibit", "label", 1.4), Column("Document", "path", 3.6)]
    yield Table([*columns, Column("Words used", "figure"), _HASH], list(map(row, entries)))
    notes: list[Text] = ["A SHA-256 hash is a fingerprint that changes if a file does."]
    if any(each.text_hash for each in entries):
        notes.append("Where there are two, the second is of the text that was read from the file.")
    if any(each.size > 1 for each in entries):
        notes.append(
            "A row of several texts has the hash of their files' hashes, sorted and one to a line."
        )
        if _is_stored(case):
            command = Span("code", f"whosehand show case {case.name} --exhibits")
            notes += [command, "lists every one."]
    yield Paragraph(joined(notes), "quiet")


def _files(case: Case) -> Iterator[Block]:
    if files := case.request.files:
        title = f"The {counted(len(files), 'file')} that {'were' if files[1:] else 'was'} read"
        columns = Column("File", "path", 5), Column("Bytes", "figure"), _HASH
        rows = [Row([each.path, f"{each.size:,}", each.sha256]) for each in files]
        table = Table(columns, rows, "files")
        yield Folded(Span("strong", title), [table], len(files) <= _MOST_PRINTED)


def _is_stored(case: Case) -> bool:
    return case.stored_in != ":memory:"
