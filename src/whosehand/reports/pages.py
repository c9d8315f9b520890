"""Templates in which users' text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from whosehand.reports.escaping import printable


def environment(package: str) -> Environment:
    """For the templates folder of this package."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_inert,
    )


def _inert(value: object) -> object:
    """Escaping keeps markup out; this also keeps out controls that reorder or hide text."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
