"""whosehand audit"""

from typing import Annotated

from typer import Argument, Typer

from whosehand.cli.options import Corpus, Db, Format
from whosehand.cli.session import opened
from whosehand.reports.tables import show

app = Typer()


@app.command()
def audit(
    corpus: Corpus,
    other: Annotated[
        str | None, Argument(metavar="[CORPUS]", help="Check this too, and the overlap.")
    ] = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Say what is wrong with a corpus: shared texts, copies, skewed truth, shortcuts and more."""
    with opened(db) as workspace:
        findings = workspace.audit(corpus, other)
    if format != "table" or not findings:
        show([vars(each) for each in findings], format, notes=[] if findings else ["No findings."])
        return
    for name in dict.fromkeys(each.corpus for each in findings):
        rows = [each for each in findings if each.corpus == name]
        show(rows, format, title=name, columns=["group", "check", "finding"])
        print()
    print("With --format json, each finding lists its problems or files.")
