"""One group's harvest: search, download, and keep the pages that can serve as impostors."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

import httpx

from whosehand.corpus.copies import SHINGLES
from whosehand.errors import WhosehandError
from whosehand.features.text import Text
from whosehand.features.words import word_edges
from whosehand.readers.languages import detect_language
from whosehand.readers.records import Document
from whosehand.readers.sources.files import digest
from whosehand.readers.sources.locations import describe
from whosehand.readers.web.fetcher import Disallowed, Fetcher
from whosehand.readers.web.guard import PrivateAddress
from whosehand.readers.web.pages import main_text
from whosehand.readers.web.search import Search
from whosehand.research.impostors import CopyFilter
from whosehand.results import StoredText
from whosehand.workspace.impostors.sets import HarvestOptions


@dataclass
class Harvester:
    """`stored` is what the group has from earlier harvests; `copies` has seen it already."""

    fetcher: Fetcher
    search: Search
    options: HarvestOptions
    language: str
    stored: Sequence[StoredText]
    copies: CopyFilter
    deadline: float

    def __post_init__(self) -> None:
        self.dropped: Counter[str] = Counter()
        self._service = describe(str(self.fetcher.service))
        self._found_by = {text.path: (text.details or {}).get("query") for text in self.stored}
        self._tried = set(self._found_by)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    def pages(self, queries: Sequence[str]) -> Iterator[Document]:
        """New impostors, as they are found."""
        for query in queries[self._resume_at(queries) :]:
            for address in islice(self._addresses(query), self.options.per_query):
                if self.out_of_time:
                    return
                if address in self._tried:
                    continue
                self._tried.add(address)
                page = self._impostor(address, query)
                if isinstance(page, str):
                    self.dropped[page] += 1
                else:
                    self._found_by[address] = query
                    yield page

    def _resume_at(self, queries: Sequence[str]) -> int:
        """The last query that gave a stored page; it may not have been finished."""
        origins = [text.details or {} for text in self.stored]
        done = {each.get("query") for each in origins if each.get("service") == self._service}
        return max((index for index, query in enumerate(queries) if query in done), default=0)

    def _addresses(self, query: str) -> Iterator[str]:
        """Results that no earlier query has stored, best first.

        Few pages have all of five random words, so when results run out the last word goes.
        """
        words, given = query.split(), set()
        while words and not self.out_of_time:
            for link in self.search(self.fetcher, " ".join(words), self.language):
                address = _without_login(link)
                if address not in given and self._found_by.get(address, query) == query:
                    given.add(address)
                    yield address
            words.pop()

    def _impostor(self, address: str, query: str) -> Document | str:
        """The page as an impostor, or the reason why it is none."""
        try:
            page = self.fetcher.page(address)
            whole = Text(main_text(page))
        except PrivateAddress:
            return "private address"
        except Disallowed:
            return "robots.txt"
        except WhosehandError:
            return "unreadable"
        edges = word_edges(whole.string)
        if (words := len(edges) - 1) < self.options.min_words:
            return "too short"
        text = whole.string[: edges[min(words, self.options.words)]].strip()
        if detect_language(text) != self.language:
            return "other language"
        # The whole page is checked, since one that quotes the corpus may be by its author.
        if self.copies.is_copy(SHINGLES.count(whole)):
            return "copy of the corpus"
        if not self.copies.admits(SHINGLES.count(Text(text))):
            return "duplicate"
        retrieved = datetime.now(UTC).isoformat(timespec="seconds")
        details = {"retrieved": retrieved, "query": query, "service": self._service}
        return Document(text, address, digest(page.content), metadata=details)


def _without_login(link: str) -> str:
    try:
        return str(httpx.URL(link).copy_with(userinfo=b"", fragment=None))
    except (httpx.InvalidURL, ValueError):
        return link  # fetching it fails, and is counted
