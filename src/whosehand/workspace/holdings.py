"""Whether stored things are still as they were, for whoever holds something made from them."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

from whosehand.errors import NoDatabaseError
from whosehand.workspace.context import Context

Thing = tuple[str, str]
"""A kind and a name, as `remove` takes them."""


class Held(NamedTuple):
    """No other thing of its kind will have this `identity`, even under the same name.

    The `state` of a case is its heading. That of a corpus changes when its texts do.
    """

    identity: int
    state: Any = None


def holdings(context: Context, things: Collection[Thing]) -> dict[Thing, Held]:
    """Those of these cases, classes, corpora and runs that are stored now."""
    import msgspec

    from whosehand.casework.case import Heading
    from whosehand.store import cases, corpora, erasure
    from whosehand.workspace.cases.filing import home_of

    held = dict[Thing, Held]()
    named = {
        kind: {n for k, n in things if k == kind} for kind in ("case", "class", "corpus", "run")
    }
    if named["corpus"] or named["run"]:
        with suppress(NoDatabaseError), context.database.reading() as transaction:
            for name, key in erasure.identities(transaction, "corpus", named["corpus"]).items():
                held["corpus", name] = Held(key, corpora.content_of(transaction, key))
            for name, key in erasure.identities(transaction, "run", named["run"]).items():
                held["run", name] = Held(key)
    if named["case"]:
        with suppress(NoDatabaseError), home_of(context) as home, home.database.reading() as read:
            headings = cases.headings(read, named["case"])
            for name, key in erasure.identities(read, "case", named["case"]).items():
                held["case", name] = Held(key, msgspec.convert(headings[name], Heading))
    if named["class"]:
        with suppress(NoDatabaseError), home_of(context) as home, home.database.reading() as read:
            for name, key in erasure.identities(read, "class", named["class"]).items():
                held["class", name] = Held(key)
    return held
