"""The public API, and the only layer that joins the store, the readers and the methods."""

from whosehand.workspace.auditing import Auditing
from whosehand.workspace.casework import Casework
from whosehand.workspace.catalogue import Catalogue
from whosehand.workspace.evaluation import Evaluating
from whosehand.workspace.housekeeping import Housekeeping
from whosehand.workspace.impostors import Impostors
from whosehand.workspace.ingesting import Ingesting
from whosehand.workspace.making import Making
from whosehand.workspace.reproducing import Reproducing
from whosehand.workspace.running import Running


class Workspace(
    Casework,
    Evaluating,
    Auditing,
    Reproducing,
    Running,
    Making,
    Impostors,
    Ingesting,
    Catalogue,
    Housekeeping,
):
    """A database and everything that can be done with it. Get one from `whosehand.open`."""
