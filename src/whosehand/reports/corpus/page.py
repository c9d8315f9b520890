"""A corpus on one HTML page that runs nothing and loads nothing, or as a part of a page."""

from collections.abc import Mapping

from lxml import etree
from markupsafe import Markup

from whosehand import __version__
from whosehand.exploration.records import Exploration
from whosehand.output import CORPUS_REPORT, Place
from whosehand.progress import take_step
from whosehand.reports.corpus import wording
from whosehand.reports.corpus.plots import heatmap
from whosehand.reports.corpus.scatter import LINK, map_plot
from whosehand.reports.corpus.sheets import Plot
from whosehand.reports.corpus.tree import MOST_LEAVES, tree_plot
from whosehand.reports.escaping import printable
from whosehand.reports.pages import environment

_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"


def write_page(exploration: Exploration, path: Place, title: str = "") -> None:
    """Write everything that `explore` found on one page, which only its owner can read."""
    CORPUS_REPORT.check(path)
    CORPUS_REPORT.write(path, render_page(exploration, title))


def render_page(exploration: Exploration, title: str = "") -> str:
    """The page that `write_page` writes."""
    return CorpusPage(exploration, title).whole()


class CorpusPage:
    """Its `plots`, by name, are drawn once for all its forms."""

    def __init__(self, exploration: Exploration, title: str = "") -> None:
        self._exploration, self._title, clusters = exploration, title, exploration.clusters
        self.plots = {
            "tree": tree_plot(clusters, consensus=False),
            "distances": heatmap(clusters.distances, clusters.tree),
            "map": map_plot(exploration.map, clusters.groups),
        }
        drawn = self.plots | {"map": map_plot(exploration.map, clusters.groups, linked=True)}
        tooltips = {LINK.format(at): each.label for at, each in enumerate(exploration.texts)}
        self._drawings = {name: _element(plot, tooltips) for name, plot in drawn.items()}

    def whole(self) -> str:
        page = environment(__package__ or "").get_template("page.html")
        return page.render(title=self._title, body=self.body())

    def body(self, downloads: str | None = None) -> Markup:
        """What stands in a page's `main`. `downloads` is the address under which the plots lie."""
        exploration = self._exploration
        body = environment(__package__ or "").get_template("corpus.html")
        return Markup(
            body.render(
                title=self._title,
                exploration=exploration,
                texts=exploration.texts,
                places=exploration.placements,
                clusters=exploration.clusters,
                wording=wording,
                version=__version__,
                trimmed=len(exploration.texts) > MOST_LEAVES,
                drawings=self._drawings,
                downloads=downloads,
            )
        )


def _element(plot: Plot, tooltips: Mapping[str, str]) -> Markup:
    """For a page, which has a style sheet of its own. `tooltips` are by a link's address."""
    take_step()
    svg = etree.fromstring(plot.content("svg"), etree.XMLParser(huge_tree=True))
    etree.strip_elements(svg, f"{_SVG}style", f"{_SVG}metadata")
    for link in svg.iter(f"{_SVG}a"):
        address = str(link.get(_LINK))
        link.attrib.clear()
        link.set("href", address)
        link.insert(0, title := etree.Element(f"{_SVG}title"))
        title.text = printable(tooltips[address])
    return Markup(etree.tostring(svg, encoding="unicode"))
