"""A corpus on one HTML page that runs nothing and loads nothing."""

import re

from markupsafe import Markup, escape

from whosehand import __version__
from whosehand.exploration.records import Exploration
from whosehand.output import CORPUS_REPORT, Place
from whosehand.reports.corpus import wording
from whosehand.reports.corpus.plots import as_svg, heatmap
from whosehand.reports.corpus.scatter import LINK, map_plot
from whosehand.reports.corpus.tree import MOST_LEAVES, tree_plot
from whosehand.reports.escaping import printable
from whosehand.reports.pages import environment

_LINKED_POINT = re.compile(rf'<a xlink:href="{LINK.format(r"([0-9]+)")}"[^>]*>')


def write_page(exploration: Exploration, path: Place, title: str = "") -> None:
    """Write everything that `explore` found on one page, which only its owner can read."""
    CORPUS_REPORT.check(path)
    CORPUS_REPORT.write(path, render_page(exploration, title))


def render_page(exploration: Exploration, title: str = "") -> str:
    """The page that `write_page` writes."""
    clusters, texts = exploration.clusters, exploration.texts

    def with_tooltip(point: re.Match[str]) -> str:
        label = escape(printable(texts[int(point[1])].label))
        return f'<a href="{LINK.format(point[1])}"><title>{label}</title>'

    chart = as_svg(map_plot(exploration.map, clusters.groups, linked=True))
    return (
        environment(__package__ or "")
        .get_template("corpus.html")
        .render(
            title=title,
            exploration=exploration,
            texts=texts,
            places=exploration.placements,
            clusters=clusters,
            wording=wording,
            version=__version__,
            trimmed=len(texts) > MOST_LEAVES,
            tree=Markup(as_svg(tree_plot(clusters, consensus=False))),
            heatmap=Markup(as_svg(heatmap(clusters.distances, clusters.tree))),
            map=Markup(_LINKED_POINT.sub(with_tooltip, chart)),
        )
    )
