"""Which name a run goes by, and what happens to a run that has that name already."""

import logging
from itertools import count
from typing import NamedTuple

from whosehand.errors import WhosehandError
from whosehand.store import runs
from whosehand.store.database import Transaction

_log = logging.getLogger(__name__)


class Identity(NamedTuple):
    """`request` stands for what was asked; `key` also for the data and versions that it met."""

    corpus: str
    method: str
    request: str
    key: str


def finished_as(
    transaction: Transaction, run: Identity, name: str | None, replace: bool
) -> str | None:
    """The name under which this very run is stored, if any. Refuses a name that is taken."""
    stored = runs.lookup_run(transaction, name) if name else runs.run_with_key(transaction, run.key)
    if stored and stored.request != run.request and not replace:
        raise WhosehandError(
            f"There is already a run '{name}' with other settings. "
            "Choose another `name`, or give `replace=True`."
        )
    return stored.name if stored and stored.key == run.key else None


def claim(transaction: Transaction, run: Identity, name: str | None) -> str:
    """A free name for the run. A run that had it is kept under a generated one."""
    if name and (old := runs.lookup_run(transaction, name)):
        moved = _generated(transaction, Identity(old.corpus, old.method, old.request, old.key))
        runs.rename_run(transaction, old, moved)
        cause = "corpus, pool or version" if old.request == run.request else "settings"
        _log.warning(
            "The name '%s' moves to this run, which differs in its %s. The old run is now '%s'.",
            *(name, cause, moved),
        )
    return name or _generated(transaction, run)


def _generated(transaction: Transaction, run: Identity) -> str:
    stem = f"{run.corpus}-{run.method}-{run.key[:6]}"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if runs.lookup_run(transaction, name) is None)
