"""Authorship verification: did the author of these known texts write this questioned one?"""

import os
from typing import TYPE_CHECKING

from whosehand.errors import UsageError, WhosehandError

if TYPE_CHECKING:
    from whosehand.progress import Progress
    from whosehand.workspace.facade import Workspace

__all__ = ["UsageError", "WhosehandError", "open"]
__version__ = "0.1.0"


def open(
    location: str | os.PathLike[str] | None = None, *, progress: "Progress | None" = None
) -> "Workspace":
    """Open a SQLite path or a PostgreSQL URL; by default WHOSEHAND_DB, else ./whosehand.db.

    Nothing is created until the first write. `progress` is called during long work with what
    is being done, how much is done, and of how much, if that is known.
    """
    from whosehand.workspace.facade import Workspace

    return Workspace(location, progress=progress)
