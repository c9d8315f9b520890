"""Impostors from the web: the queries, and the harvest that sends them."""

import logging
import time
from collections import Counter
from contextlib import closing
from itertools import islice
from typing import Literal

from whosehand.errors import UsageError, WhosehandError, nearest
from whosehand.research.impostors import CopyFilter
from whosehand.tabular import Table
from whosehand.workspace.additions import add_texts
from whosehand.workspace.catalogue import list_texts
from whosehand.workspace.context import Context
from whosehand.workspace.impostors.sets import (
    Collected,
    HarvestOptions,
    collected,
    distinct,
    in_groups,
    members_of,
    placed,
    shingles_of,
)

_log = logging.getLogger(__name__)


def harvest_queries(
    context: Context, corpus: str, options: HarvestOptions | None = None
) -> dict[str, list[str]]:
    """By group, every query that a harvest could send. Sends nothing."""
    from whosehand.readers.web.queries import make_queries

    options = options or HarvestOptions()
    queries = {}
    for group, members in in_groups(list_texts(context, corpus), corpus, options.groups).items():
        digests = distinct(members)[: options.queries]
        texts = context.texts(digests)
        queries[group] = make_queries(
            [texts[each] for each in digests],
            options.queries,
            options.query_words,
            options.seed,
        )
    return queries


def harvest_impostors(
    context: Context,
    corpus: str,
    name: str,
    service: Literal["searxng", "mediawiki"],
    address: str,
    options: HarvestOptions | None = None,
) -> Table[Collected]:
    """Search the service at `address` for words of `corpus`, and store the pages as `name`.

    Each page is stored as it comes, so the same call resumes a harvest that was stopped.
    """
    from whosehand.readers.web.fetcher import Fetcher
    from whosehand.readers.web.search import SERVICES
    from whosehand.workspace.impostors.harvester import Harvester

    if service not in SERVICES:
        raise UsageError(f"Unknown service '{service}'. {nearest(service, SERVICES)}")
    options = options or HarvestOptions()
    own, before = list_texts(context, corpus), members_of(context, name)
    queries = harvest_queries(context, corpus, options)
    copies = CopyFilter(shingles_of(context, own))
    deadline = time.monotonic() + 60 * options.minutes
    dropped = {}
    with closing(Fetcher(address, options.delay, contact=options.contact)) as fetcher:
        for group, (like, *_) in in_groups(own, corpus, options.groups).items():
            stored = [text for text in before if text.group == group]
            copies.restart(shingles_of(context, stored))
            harvester = Harvester(
                fetcher, SERVICES[service], options, like.language, stored, copies, deadline
            )
            pages = islice(harvester.pages(queries[group]), max(options.size - len(stored), 0))
            for count, page in enumerate(pages, len(stored) + 1):
                add_texts(context, [placed(page, like)], name, "impostors")
                context.progress(f"Harvesting {group}", count, options.size)
            dropped[group] = harvester.dropped
    if harvester.out_of_time:
        _log.warning("Stopped after %g minutes. Repeat the command to go on.", options.minutes)
    groups = collected(context, name, before, dropped)
    if not any(group.texts for group in groups):
        reasons = ", ".join(f"{why}: {n}" for why, n in sum(dropped.values(), Counter()).items())
        raise WhosehandError(
            f"No page could be used ({reasons or 'no results'}). "
            "Try another service, more `queries` or a smaller `min_words`."
        )
    return groups
