"""Casework: verify, attribute and replay."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from whosehand.errors import UsageError
from whosehand.workspace.base import Base

if TYPE_CHECKING:
    from whosehand.studies.cases.records import Case, Replay

Source = str | os.PathLike[str]


class Casework(Base):
    """A case is stored on a server only if `whosehand.open` was given the server's URL.

    A `reference` or `candidates` is a folder, an archive or the name of a stored corpus.
    `explain` also works out what a report shows: features, views and other methods' opinions.
    """

    def verify(
        self,
        questioned: Source,
        known: Source | Sequence[Source],
        *,
        reference: Source | None = None,
        rolling: bool = False,
        window: int | None = None,
        explain: bool = False,
    ) -> "Case":
        """Weigh whether the author of the known texts wrote the questioned one.

        `rolling` follows the evidence along the text, `window` words at a time.
        """
        from whosehand.studies.cases.records import SMALLEST_WINDOW, Request
        from whosehand.workspace.cases.filing import Clerk

        if window is not None and window < SMALLEST_WINDOW:
            raise UsageError(f"A window needs at least {SMALLEST_WINDOW} words.")
        with Clerk(self) as clerk:
            clerk.intake.one_questioned(os.fspath(questioned))
            clerk.intake.known(_listed(known))
            clerk.intake.reference(reference)
            return clerk.open(Request("verify", window or (0 if rolling else None)), explain)

    def attribute(
        self,
        questioned: Source | Sequence[Source],
        candidates: Source,
        *,
        reference: Source | None = None,
        explain: bool = False,
    ) -> "Case":
        """Rank the candidates for each questioned text."""
        from whosehand.studies.cases.records import Request
        from whosehand.workspace.cases.filing import Clerk

        with Clerk(self) as clerk:
            clerk.intake.questioned(_listed(questioned))
            clerk.intake.candidates(os.fspath(candidates))
            clerk.intake.reference(reference)
            return clerk.open(Request("attribute"), explain)

    def replay(self, case: str, *, explain: bool = False) -> "Replay":
        """Work a stored case out again from its stored texts, with no cache, and compare."""
        from whosehand.workspace.cases.filing import Clerk

        with Clerk(self) as clerk:
            return clerk.replay(case, explain)


def _listed(sources: Source | Sequence[Source]) -> list[str]:
    several = [sources] if isinstance(sources, str | os.PathLike) else sources
    if not several:
        raise UsageError("Name at least one file or folder.")
    return [os.fspath(source) for source in several]
