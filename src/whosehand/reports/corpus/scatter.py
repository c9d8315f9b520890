"""A map: the texts as points, with labels wherever they fit, and the loadings beneath."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from whosehand.exploration.collection import shortened
from whosehand.exploration.records import Map
from whosehand.features.arrays import Floats
from whosehand.reports.corpus.palette import INK, OTHER, QUIET, UNNAMED, Mark, marks
from whosehand.reports.corpus.sheets import WIDTH, Plot, heading, inches, panel
from whosehand.reports.corpus.wording import visible
from whosehand.reports.escaping import printable

LINK = "#text-{}"  # the page turns each point's link into its tooltip

_LABELLED = 50  # with more texts than this, the authors are labelled instead
_CENTRED = 12
_LOADINGS = 60
_HEIGHT, _LOADINGS_HEIGHT, _KEY_LINE = 6.4, 4.4, 0.2  # inches
_ROOM = 0.075  # of height, for each inch of the labels' width
_SIZE = 8  # points
# Where a label may stand, from the best place on: in which direction, and how many inches away.
_TURNS = np.pi / 12 * np.array([0, 12, 6, 18, 2, 22, 10, 14, 4, 20, 8, 16, *range(1, 24, 2)])
_GAPS = 0.06, 0.16, 0.3, 0.45, 0.6, 0.8, 1, 1.2, 1.5, 1.8, 2.1, 2.5, 3


def map_plot(chart: Map, groups: Sequence[int] = (), linked: bool = False) -> Plot:
    """The points are marked by author, or else by `groups`."""
    names = [text.author and shortened(text.author, 30) for text in chart.texts]
    if groups and not any(names):
        names = [f"Group {group}" for group in groups]
    key = marks(names)
    listed = {name: mark for name, mark in key.items() if name and mark != OTHER}
    listed |= {"other names": OTHER} if OTHER in key.values() else {}
    listed |= {"no author named": UNNAMED} if listed and None in names else {}
    longest = max((inches(printable(name), _SIZE) for name in listed), default=0)
    across = max(int((WIDTH - 0.8) // (longest + 0.5)), 1)
    key_height = ceil(len(listed) / across) * _KEY_LINE
    under = key_height + _LOADINGS_HEIGHT * bool(chart.loadings)
    widths = (inches(printable(text.label), _SIZE) for text in chart.texts)
    height = max(_HEIGHT, _ROOM * sum(widths)) if len(names) <= _LABELLED else _HEIGHT

    def draw(figure: Figure) -> None:
        heading(figure, chart.method)
        axes = panel(figure, 0.75, 0.2, 0.45, under + 0.65)
        shares = zip(("First", "Second"), chart.explained, strict=True)
        x, y = (f"{name} axis: {share:.0%} of the variation" for name, share in shares)
        axes.set(xlabel=x, ylabel=y)
        drawn = _draw_points(axes, chart.points, [key[name] for name in names], linked)
        _label_points(axes, chart, names, list(listed))
        if listed:
            # A legend leaves out a label that starts with an underscore.
            labels = [f" {printable(name)}" for name in listed]
            figure.legend(
                [drawn[mark] for mark in listed.values()],
                labels,
                loc="upper center",
                bbox_to_anchor=(0.52, (under + 0.15) / figure.get_figheight()),
                ncols=across,
                fontsize=_SIZE,
                handletextpad=0,
                columnspacing=1,
            )
        if chart.loadings:
            _draw_loadings(panel(figure, 0.75, 0.2, height + key_height + 0.35, 0.5), chart)

    return Plot(draw, WIDTH, height + under)


def _draw_points(
    axes: Axes, points: Floats, marked: Sequence[Mark], linked: bool
) -> dict[Mark, PathCollection]:
    drawn, size = {}, 36 if len(points) <= 100 else 24 if len(points) <= 600 else 9
    for mark in sorted(set(marked), key=lambda mark: (mark != OTHER, mark)):
        rows = [at for at, each in enumerate(marked) if each == mark]
        x, y = points[rows].T
        drawn[mark] = axes.scatter(x, y, size, mark.colour, marker=mark.shape, alpha=0.85)
        drawn[mark].set_linewidth(1.2 * (mark == UNNAMED))
        if linked:
            drawn[mark].set_urls([LINK.format(at) for at in rows])
    _frame(axes, points)
    return drawn


def _label_points(
    axes: Axes, chart: Map, names: Sequence[str | None], listed: Sequence[str]
) -> None:
    """Each text, or in a large corpus the middle of each of the largest authors."""
    if len(names) <= _LABELLED:
        _label(axes, chart.points, [text.label for text in chart.texts], chart.points)
    elif centred := [n for n, _ in Counter(names).most_common() if n and n in listed][:_CENTRED]:
        labels = np.array([name or "" for name in names])
        centres = [np.median(chart.points[labels == name], axis=0) for name in centred]
        _label(axes, np.array(centres), centred)


def _draw_loadings(axes: Axes, chart: Map) -> None:
    strongest = sorted(chart.loadings, key=lambda each: -np.hypot(each.x, each.y))[:_LOADINGS]
    points = np.array([(each.x, each.y) for each in strongest])
    axes.set(xlabel="Loading on the first axis", ylabel="Loading on the second axis")
    axes.set_title("A text lies towards the features that it uses most", loc="left", size=9)
    axes.scatter(points[:, 0], points[:, 1], 6, QUIET, linewidth=0)
    _frame(axes, points)
    _label(axes, points, [visible(each.feature) for each in strongest], points)


def _frame(axes: Axes, points: Floats) -> None:
    low, high = points.min(axis=0).clip(max=0), points.max(axis=0).clip(min=0)
    margins = np.maximum(0.07 * (high - low), 1e-6)
    xlim, ylim = zip(low - margins, high + margins, strict=True)
    axes.set(xlim=xlim, ylim=ylim)
    for line in (axes.axhline, axes.axvline):
        line(0, color="#d9dde3", linewidth=0.8, zorder=0)


def _label(axes: Axes, points: Floats, labels: Sequence[str], dots: Floats | None = None) -> None:
    """Each label takes the nearest free place, with a line to its point if that is not close.

    No two overlap: one that finds no room is left out, and its point keeps its mark.
    Without `dots` to keep clear of, the labels lie on the points, each on a white ground.
    """
    to_inches = axes.transData + axes.figure.dpi_scale_trans.inverted()
    frame = np.array([axes.get_xlim(), axes.get_ylim()]).T
    low, high = to_inches.transform(frame)
    marked = np.empty((0, 2)) if dots is None else to_inches.transform(dots)
    taken = np.empty((0, 4))  # each label's centre, and half its width and height
    gaps = np.repeat(_GAPS, len(_TURNS))[:, None]
    ways = np.tile(np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (len(_GAPS), 1))
    for point, at, label in zip(
        points, to_inches.transform(points), map(printable, labels), strict=True
    ):
        half = np.array([inches(label, _SIZE) / 2 + 0.02, 0.68 * _SIZE / 72])
        anchors = at + ways * gaps
        centres = anchors + (2 * ways).clip(-1, 1) * half
        if dots is None:
            anchors, centres = np.vstack([at, anchors]), np.vstack([at, centres])
        apart = np.abs(centres[:, None] - taken[:, :2]) >= half + taken[:, 2:]
        inside = ((centres - half >= low) & (centres + half <= high)).all(axis=1)
        if not (free := inside & apart.any(axis=2).all(axis=1)).any():
            continue
        covered = (np.abs(centres[:, None] - marked) < half + 0.04).all(axis=2).sum(axis=1)
        best = np.where(free, covered, np.inf).argmin()
        taken = np.vstack([taken, (*centres[best], *half)])
        # A label is set by its end next to the point, since a browser's font may be narrower.
        side = int(((centres[best] - anchors[best])[0] / half[0]).round())
        end = centres[best] - (side * half[0], 0)
        (x, y), anchor = to_inches.inverted().transform([end, anchors[best]])
        text = axes.text(x, y, label, size=_SIZE, va="center", color=INK)
        text.set(ha=("center", "left", "right")[side])
        if dots is None:
            text.set_bbox({"facecolor": "white", "alpha": 0.65, "linewidth": 0, "pad": 0.6})
        if best >= len(_TURNS) + (dots is None):
            axes.plot(*zip(point, anchor, strict=True), color=QUIET, linewidth=0.4)
