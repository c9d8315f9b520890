"""The share of real texts' words that the guesses remove, and the largest losses.

python benchmarks/guesses.py CORPORA

Each text of CORPORA/authors is read as a plain file by itself, so no formula can recur.
"""

import io
import json
import lzma
import sys
from collections import Counter
from functools import partial
from heapq import nlargest
from pathlib import Path

from whosehand.corpus.gutenberg import gutenberg_matter
from whosehand.errors import WhosehandError
from whosehand.features.words import count_words
from whosehand.readers.formats import read_file
from whosehand.readers.kinds import kind_of
from whosehand.readers.mail.quotations import quoted_spans
from whosehand.readers.sources.files import File
from whosehand.readers.tables.rows import Columns


def left_out(text: str) -> list[tuple[str, str]]:
    """The reason and the words of each omission. A refusal counts as the loss of all."""
    data = text.encode(errors="replace")
    file = File("a.txt", ("a.txt",), len(data), partial(io.BytesIO, data), "utf-8")
    try:
        documents = list(read_file(file, kind_of(file), Columns()))
    except WhosehandError as error:
        return [(f"refused: {str(error)[6:40]}", text)]
    lost = [(reason, words) for each in documents for reason, words, _ in each.left_out]
    for each in documents:
        cut = each.text
        spans = [*gutenberg_matter(cut), *quoted_spans(cut)]
        lost += [(reason, cut[start:stop]) for start, stop, reason in spans]
    return lost


def main(corpora: Path) -> None:
    totals, reasons, losses = Counter[str](), Counter[str](), []
    for corpus in sorted((corpora / "authors").glob("*.jsonl.xz")):
        with lzma.open(corpus, "rt", encoding="utf-8") as rows:
            for line, row in enumerate(rows, 1):
                words = count_words(text := json.loads(row)["text"])
                lost = left_out(text) if words else []
                gone = Counter[str]()
                for reason, passage in lost:
                    gone[reason] += count_words(passage)
                reasons += gone
                totals.update(texts=1, words=words, touched=bool(lost), lost=gone.total())
                if lost:
                    longest = max(lost, key=lambda each: len(each[1]))
                    losses.append((gone.total(), words, f"{corpus.name}:{line}", *longest))
    print(dict(totals), f"{totals['lost'] / totals['words']:.4%}", *reasons.most_common(), sep="\n")
    for lost, words, where, reason, passage in nlargest(20, losses):
        print(f"\n{where}: {lost:,} of {words:,} words, {reason}\n    {passage[:300]!r}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
