"""Verifiers from other packages, which name them in the entry-point group whosehand.verifiers."""

from typing import TYPE_CHECKING

from whosehand.errors import WhosehandError
from whosehand.verifiers.base import Verifier

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "whosehand.verifiers"


def installed() -> "dict[str, EntryPoint]":
    """By method name. Nothing is imported, so a broken plug-in harms only those who ask for it."""
    from importlib.metadata import entry_points

    return {point.name.lower(): point for point in entry_points(group=GROUP)}


def load(point: "EntryPoint") -> type[Verifier]:
    try:
        verifier = point.load()
        if not isinstance(verifier, type) or not issubclass(verifier, Verifier):
            raise TypeError("it is not a subclass of whosehand.verifiers.Verifier")
        if getattr(verifier, "name", None) != point.name.lower():
            raise ValueError(f"its class needs the line: name = {point.name.lower()!r}")
    except (Exception, SystemExit) as error:
        raise WhosehandError(
            f"The plug-in '{point.name}' ({point.value}) cannot be loaded. "
            f"{type(error).__name__}: {error}. Mend or uninstall its package."
        ) from error
    return verifier
