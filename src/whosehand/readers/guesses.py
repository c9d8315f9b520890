"""Omissions that rest on a guess: how to put them back, and when to warn of them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from whosehand.errors import first_few
from whosehand.features.words import count_words
from whosehand.readers.mail.gateways import REASON as WARNINGS
from whosehand.readers.records import Document

log = logging.getLogger(__name__)

Account = tuple[str, Mapping[str, int], int]
"""A text's path, the words that it lost by reason, and the words that are left."""

GUESSES = frozenset(
    {
        *("quoted mail", "quotations", "mail headers", "signatures", WARNINGS),
        *("front and back matter", "Project Gutenberg's front and back matter"),
        "recurring formulas",
    }
)
_FEWEST_WORDS = 10  # "Sent from my iPhone" may well outweigh an answer


def with_guesses_undone(document: Document) -> Document:
    """With what its reader only guessed to be somebody else's back in its place."""
    pieces, others, at, added = list[str](), [], 0, 0
    for omission in document.left_out:
        if omission.reason in GUESSES:
            pieces += document.text[at : omission.at], f"\n{omission.text}\n"
            at, added = omission.at, added + len(pieces[-1])
        else:
            others.append(omission._replace(at=omission.at + added))
    if not pieces:
        return document
    text = "".join([*pieces, document.text[at:]])
    return replace(document, text=text, left_out=tuple(others), divisions=())


def loss_warnings(accounts: Iterable[Account]) -> list[str]:
    """Of the texts from which guesses took more words than they left."""
    losses = _Losses()
    for account in accounts:
        losses.add(*account)
    return losses.warnings()


def announced(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents, and after the last a warning of those that lost most of their words."""
    losses = _Losses()
    for each in documents:
        guessed = [omission for omission in each.left_out if omission.reason in GUESSES]
        if 2 * sum(len(omission.text) for omission in guessed) > len(each.text):  # worth counting
            left_out = Counter[str]()
            for reason, text, _ in guessed:
                left_out[reason] += count_words(text)
            losses.add(each.path, left_out, count_words(each.text))
        yield each
    for warning in losses.warnings():
        log.warning("%s", warning)


class _Losses:
    def __init__(self) -> None:
        self._paths = defaultdict[str, list[str]](list)  # by the chief reason

    def add(self, path: str, left_out: Mapping[str, int], kept: int) -> None:
        guessed = {reason: words for reason, words in left_out.items() if reason in GUESSES}
        if sum(guessed.values()) > max(kept, _FEWEST_WORDS):
            self._paths[max(guessed, key=guessed.__getitem__)].append(path)

    def warnings(self) -> list[str]:
        return [
            f"Most of {first_few(paths)} was left out as {reason}. If those words are the writer's "
            "own, switch the guesses off with the option to keep all."
            for reason, paths in sorted(self._paths.items())
        ]
