"""The public API, and the only layer that joins the store, the readers and the methods."""

from whosehand.workspace.catalogue import Catalogue
from whosehand.workspace.evaluation import Evaluating
from whosehand.workspace.housekeeping import Housekeeping
from whosehand.workspace.impostors import Impostors
from whosehand.workspace.ingesting import Ingesting
from whosehand.workspace.running import Running


class Workspace(
    Evaluating,
    Running,
    Impostors,
    Ingesting,
    Catalogue,
    Housekeeping,
):
    """A database and everything that can be done with it. Get one from `whosehand.open`."""
