"""How far a ratio moves when the texts arrive as a chat, a mailbox, a table, e-books or replies.

python benchmarks/wrapping.py CORPORA [CASES]
"""

import csv
import mailbox
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

import whosehand

ALLOWED = 0.3
START = datetime(2024, 12, 26, 14, 54, tzinfo=UTC)
TERMS = (
    "Anyone may copy this electronic book, lend it or give it away, on the terms of the licence "
    "that follows it. No warranty is given, and readers abroad should first consult the law of "
    "their own country. Donations to the foundation are gratefully received. "
)


class Side(NamedTuple):
    """One writer's texts. `other` is somebody else's, for them to chat with or to quote."""

    writer: str
    texts: Sequence[str]
    other: str


def plain(side: Side, path: Path) -> Path:
    path.mkdir()
    for number, text in enumerate(side.texts):
        (path / f"{number}.txt").write_text(text, "utf-8")
    return path


def chat(side: Side, path: Path) -> Path:
    """Each paragraph is a message, and gets an answer."""
    lines, answers = [], cycle(_paragraphs(side.other))
    for minute, message in enumerate(each for text in side.texts for each in _paragraphs(text)):
        stamp = f"{START + timedelta(minutes=minute):%d/%m/%Y, %H:%M}"
        lines += f"{stamp} - {side.writer}: {message}", f"{stamp} - Robin: {next(answers)}"
        if minute % 7 == 0:
            lines.append(f"{stamp} - {side.writer}: <Media omitted>")
    path.with_suffix(".txt").write_text("\n".join(lines), "utf-8")
    return path.with_suffix(".txt")


def mail(side: Side, path: Path) -> Path:
    """An mbox without an extension, with a message from somebody else."""
    box = mailbox.mbox(path)
    for writer, text in [*((side.writer, text) for text in side.texts), ("Robin", side.other)]:
        message = EmailMessage()
        message["From"], message["To"] = f"{writer} <{writer.lower()}@example.org>", "x@example.org"
        message["Subject"], message["Date"] = "Today's piece", format_datetime(START)
        message.set_content(f"{text}\n-- \n{writer}\nNews desk, third floor\n")
        box.add(message)
    box.close()
    return path


def table(side: Side, path: Path) -> Path:
    rows = [
        ("Author", "Text"),
        *((side.writer, text) for text in side.texts),
        ("Robin", side.other),
    ]
    with path.with_suffix(".csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path.with_suffix(".csv")


def books(side: Side, path: Path) -> Path:
    front = f"The Project Gutenberg eBook of News\n\n{textwrap.fill(TERMS)}\n\nTitle: News\n\n"
    start, end = (
        f"*** {at} OF THE PROJECT GUTENBERG EBOOK NEWS ***\n\n" for at in ("START", "END")
    )
    credits, licence = "Produced by a volunteer\n\n", textwrap.fill(TERMS * 20)
    texts = [f"{front}{start}{credits}{text}\n\n{end}{licence}" for text in side.texts]
    return plain(side._replace(texts=texts), path)


def replies(side: Side, path: Path) -> Path:
    quoted = textwrap.indent(textwrap.fill(side.other), "> ")
    opening = "On Thu, 26 Dec 2024 at 14:54, Robin <robin@example.org> wrote:"
    return plain(side._replace(texts=[f"{t}\n\n{opening}\n{quoted}\n" for t in side.texts]), path)


def _paragraphs(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def ratio(wrap, questioned: Side, known: Side, reference: Path) -> float | None:
    by = {"questioned_by": questioned.writer, "known_by": known.writer}
    with tempfile.TemporaryDirectory() as name, whosehand.open(":memory:") as workspace:
        texts = wrap(questioned, Path(name, "q")), wrap(known, Path(name, "k"))
        case = workspace.verify(
            *texts, reference=reference, **(by if wrap in (chat, mail, table) else {})
        )
    return case.evidence.log10_lr


def main(corpora: Path, cases: int) -> None:
    authors = [
        [path.read_text("utf-8") for path in sorted(folder.iterdir())]
        for folder in sorted((corpora / "reuters").iterdir())
    ]
    draw, moves = Random(0), {wrap: [] for wrap in (chat, mail, table, books, replies)}
    with tempfile.TemporaryDirectory() as name:
        for number, articles in enumerate(authors[:12]):
            plain(Side("", articles[::6], ""), Path(name, f"author-{number}"))
        for number in range(cases):
            candidate, stranger = draw.sample(authors[12:], 2)
            *known, asked, quoted = draw.sample(candidate, 6)
            other, theirs = draw.sample(stranger, 2)
            # Whoever wrote the questioned text quotes the suspect.
            sides = (
                Side("Sam", [theirs if number % 2 else asked], quoted),
                Side("Alex", known, other),
            )
            clean = ratio(plain, *sides, Path(name))
            for wrap, moved in moves.items():
                moved.append(abs((ratio(wrap, *sides, Path(name)) or 0) - (clean or 0)))
            print(
                f"case {number + 1}: {clean}",
                *(f"{m[-1]:.2f}" for m in moves.values()),
                file=sys.stderr,
            )
    print(f"| Wrapped as | Mean move | Largest | Cases past {ALLOWED} |\n|---|---:|---:|---:|")
    for wrap, moved in moves.items():
        past = sum(move > ALLOWED for move in moved)
        print(
            f"| {wrap.__name__} | {sum(moved) / cases:.2f} | {max(moved):.2f} | {past} of {cases} |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 20)
