"""Any result as a plot: in a file, or as SVG for the page. The simpler plots are drawn here."""

import numpy as np
from matplotlib.figure import Figure

from whosehand.exploration.records import Clusters, Contrast, Distances, Map, Tree
from whosehand.exploration.trees import grow
from whosehand.output import PLOT, Place
from whosehand.reports.canvas import canvas
from whosehand.reports.corpus.palette import COLOURS, QUIET
from whosehand.reports.corpus.scatter import map_plot
from whosehand.reports.corpus.sheets import WIDTH, Plot, heading, inches, panel
from whosehand.reports.corpus.tree import tree_plot
from whosehand.reports.escaping import printable

_NAMED_ROWS = 60
_MOST_CELLS = 350  # across; beyond this, a cell is the mean of several pairs
_MOST_BARS = 40


def write_plot(result: Distances | Clusters | Map | Contrast, path: Place) -> None:
    """Draw a result in a .svg, .png or .pdf file."""
    file = PLOT.check(path)
    match result:
        case Distances():
            plot = heatmap(result, grow(result.matrix, "average"))
        case Clusters():
            plot = tree_plot(result)
        case Map():
            plot = map_plot(result)
        case Contrast():
            plot = bars(result)
    with canvas(file, plot.width, plot.height) as figure:
        plot.draw(figure)


def heatmap(distances: Distances, tree: Tree) -> Plot:
    """The texts in the tree's order, so that a group is a dark square."""
    order = tree.order()
    labels = [printable(distances.texts[at].label) for at in order] * (len(order) <= _NAMED_ROWS)
    size = 8.5 if len(order) <= 30 else 7
    room = min(max((inches(label, size) for label in labels), default=0.1) + 0.2, 3)
    side = min(WIDTH - room - 1.2, 0.45 * len(order) + 1)
    size = min(size, 0.8 * 72 * side / len(order))  # so that a row has room for its label

    def draw(figure: Figure) -> None:
        heading(figure, distances.method)
        cells = distances.matrix[np.ix_(order, order)].astype(np.float32)
        block = -(-len(order) // _MOST_CELLS)
        across = len(order) // block
        cells = cells[: across * block, : across * block].reshape(across, block, across, block)
        cells = cells.mean(axis=(1, 3))
        np.fill_diagonal(cells, np.nan)
        # A few extreme pairs would leave all the others one colour.
        low, high = np.nanpercentile(cells, [1, 80])
        left = (WIDTH - side - room - 1.2) / 2 + room
        axes = panel(figure, left, WIDTH - left - side, 0.5, room)
        image = axes.imshow(cells, "Blues_r", vmin=low, vmax=high, interpolation="none")
        image.set_cmap(image.get_cmap().with_extremes(bad="#d9dde3"))
        axes.set_xticks(range(len(labels)), labels, size=size, rotation=90)
        axes.set_yticks(range(len(labels)), labels, size=size)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        scale = panel(figure, left + side + 0.2, WIDTH - left - side - 0.35, 0.5, room + side / 2)
        figure.colorbar(image, scale, label="Distance", extend="both")

    return Plot(draw, WIDTH, 0.5 + side + room)


def bars(contrast: Contrast) -> Plot:
    """Each side's words in one panel, and its habits in another."""
    kinds = {
        "word": "zeta" if contrast.rank == "zeta" else "log_likelihood",
        "habit": "log_likelihood",
    }
    shown = {
        (kind, side): [m for m in contrast.markers if (m.kind, m.favours) == (kind, side)][
            :_MOST_BARS
        ]
        for kind in kinds
        for side in contrast.sides
    }
    rows = max(*map(len, shown.values()), 1)
    height = 0.2 * rows + 1

    def draw(figure: Figure) -> None:
        heading(figure, contrast.method)
        for (kind, side), markers in shown.items():
            right, lower, score = side != contrast.sides[0], kind == "habit", kinds[kind]
            left, top = 1.3 + WIDTH / 2 * right, 0.8 + height * lower
            axes = panel(
                figure, left, WIDTH / 2 * (not right) + 0.2, top, height * (not lower) + 0.6
            )
            places = range(len(markers))
            axes.barh(places, [each[score] for each in markers], 0.7, color=COLOURS[right])
            axes.set_yticks(places, [printable(each.feature[:20]) for each in markers])
            longest = max(
                (each[score] for each in contrast.markers if each.kind == kind), default=1
            )
            axes.set(ylim=(rows - 0.5, -0.5), xlim=(0, 1.02 * longest))
            axes.set_xlabel("Zeta" if score == "zeta" else "Log-likelihood", color=QUIET)
            axes.set_title(printable(f"{kind.capitalize()}s of {side[:34]}"), loc="left", size=10)
            axes.tick_params(axis="y", length=0)

    return Plot(draw, WIDTH, 2 * height + 0.4)
