"""Time and memory to ingest or verify a mailbox and a table, each beside one a tenth as large.

python benchmarks/streaming.py CORPORA ingest|verify [MEGABYTES] [ROWS]
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import WHOSEHAND

MESSAGE = """From {sender} Fri May  3 10:15:00 2024
From: {sender}
To: Bo <bo@example.org>
Subject: Re: the news
Content-Type: text/plain; charset=utf-8

{own}

On 3 May 2024 at 10:00, Bo <bo@example.org> wrote:
> {quoted}

"""

Lines = Callable[[int], list[str]]


def write_mailbox(path: Path, lines: Lines, megabytes: int) -> None:
    """Replies without attachments, which would be much quicker to read than words."""
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < megabytes * 10**6:
            own, quoted = "\n".join(lines(23)), "\n> ".join(lines(11))
            sender = f"writer{random.randrange(200)}@example.org"
            file.write(MESSAGE.format(sender=sender, own=own, quoted=quoted))


def write_table(path: Path, lines: Lines, rows: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["author", "text"])
        table.writerows(
            [f"writer{random.randrange(1000)}@example.org", " ".join(lines(2))] for _ in range(rows)
        )


def measure(job: str, source: Path, questioned: Path) -> str:
    """In a case, the source is both the known texts and the reference."""
    arguments = {
        "ingest": ["texts", source, "--name", "texts"],
        "verify": [questioned, source, "--known-by", "writer7@example.org", "--reference", source],
    }
    command = [WHOSEHAND, "--db", f"{source}.db", job, *arguments[job]]
    _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"{job} failed on {source}.")
    return f"{used.ru_utime + used.ru_stime:.0f} s of CPU, {used.ru_maxrss / 1000:.0f} MB"


def main(corpora: str, job: str, megabytes: str = "1000", rows: str = "1000000") -> None:
    articles = sorted(Path(corpora, "reuters").glob("*/*.txt"))
    words = " ".join(article.read_text("utf-8") for article in articles).split()
    pool = [" ".join(words[start : start + 11]) for start in range(0, len(words), 11)]
    random.seed(0)
    for name, write, size in [("a.mbox", write_mailbox, megabytes), ("a.csv", write_table, rows)]:
        for amount in (int(size) // 10, int(size)):
            with tempfile.TemporaryDirectory() as folder:
                write(source := Path(folder, name), lambda k: random.choices(pool, k=k), amount)
                print(name, f"{amount:,}:", measure(job, source, articles[0]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
