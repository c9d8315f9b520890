"""A tree with its root on the left, a line for each text, and a band behind every second group."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from whosehand.exploration.records import Clusters, Fork, Tree
from whosehand.exploration.trees import cut
from whosehand.reports.corpus.palette import INK, QUIET, Mark, marks
from whosehand.reports.corpus.sheets import WIDTH, Plot, heading, inches, panel
from whosehand.reports.escaping import printable

MOST_LEAVES = 600
TRIMMED_LEAVES = 150

_TOP, _BOTTOM, _SIDE = 0.55, 0.5, 0.3  # inches
_SHOWN_SUPPORT = 0.5


class _Leaf(NamedTuple):
    label: str
    mark: Mark
    group: int


def tree_plot(clusters: Clusters, consensus: bool = True) -> Plot:
    """A corpus too large for a line a text is drawn by its main branches."""
    texts, tree, groups = clusters.texts, clusters.tree, clusters.groups
    title = f"{clusters.distances.method}; {clusters.linkage}"
    key = marks([text.author for text in texts])
    if len(texts) > MOST_LEAVES:
        tree, leaves = _trimmed(clusters, key)
        title = f"The {len(leaves)} main branches. {title}"
    else:
        if consensus and clusters.consensus:
            tree, title, groups = clusters.consensus, clusters.method, [0] * len(texts)
        leaves = [_Leaf(t.label, key[t.author], g) for t, g in zip(texts, groups, strict=True)]
    leaves = [leaves[at]._replace(label=printable(leaves[at].label)) for at in tree.order()]
    line, size = (0.26, 9.5) if len(leaves) <= 40 else (0.17, 8.5)
    room = min(max(inches(leaf.label, size) for leaf in leaves) + 0.9, 0.7 * WIDTH)

    def draw(figure: Figure) -> None:
        heading(figure, title)
        axes = panel(figure, _SIDE, room, _TOP, _BOTTOM)
        _draw_branches(axes, tree, scaled=tree is not clusters.consensus)
        _draw_leaves(axes, leaves, size, room)

    return Plot(draw, WIDTH, _TOP + line * len(leaves) + _BOTTOM)


def _draw_branches(axes: Axes, tree: Tree, scaled: bool) -> None:
    """Only a plain tree is `scaled`: the heights of a consensus mean nothing."""
    heights = [fork.height for fork in tree.forks]
    high, span = max(heights), max(heights) - min(heights) or 1
    # Long twigs would leave no room for the forks, so the axis need not reach 0.
    low = max(min(heights) - 0.08 * span, 0) * scaled
    places = {leaf: (low, float(row)) for row, leaf in enumerate(tree.order())}
    lifted = offset_copy(axes.transData, axes.get_figure(root=True), -2, 1.5, "points")
    lines, figures = [], list[tuple[float, float]]()
    wide = 1.1 * inches("100", 7) / axes.bbox.width * axes.figure.dpi * (high - low)
    for node, (children, x, support) in enumerate(tree.forks, tree.leaves):
        ends = [places[child] for child in children]
        places[node] = x, (ends[0][1] + ends[-1][1]) / 2
        lines += [[(x, ends[0][1]), (x, ends[-1][1])], *([(x, end[1]), end] for end in ends)]
        if support and support > _SHOWN_SUPPORT and node < tree.leaves + len(tree.forks) - 1:
            y = places[node][1]
            if all(abs(x - a) > wide or abs(y - b) > 0.75 for a, b in figures):
                figures.append((x, y))
                axes.text(
                    x, y, f"{100 * support:.0f}", ha="right", size=7, c=QUIET, transform=lifted
                )
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=0.8, capstyle="projecting"))
    axes.set(xlim=(high + 0.01 * span, low), ylim=(tree.leaves - 0.5, -0.5), facecolor="none")
    axes.set(xlabel="Distance at which branches join", yticks=[])
    axes.spines["left"].set_visible(False)
    if not scaled:
        axes.xaxis.set_visible(False)
        axes.spines["bottom"].set_visible(False)


def _draw_leaves(axes: Axes, leaves: Sequence[_Leaf], size: float, room: float) -> None:
    """From top to bottom, in so many inches of `room` beside the branches."""
    inch = 1 / (WIDTH - _SIDE - room)
    across = axes.get_yaxis_transform()  # x in widths of the axes, y in rows
    for mark in dict.fromkeys(leaf.mark for leaf in leaves):
        rows = [row for row, leaf in enumerate(leaves) if leaf.mark == mark]
        (dots,) = axes.plot([1 + 0.1 * inch] * len(rows), rows, linestyle="", transform=across)
        dots.set(color=mark.colour, marker=mark.shape, markersize=0.6 * size, clip_on=False)
    for row, leaf in enumerate(leaves):
        axes.text(1 + 0.22 * inch, row, leaf.label, va="center", size=size, transform=across)
    edge = 1 + (room - 0.1) * inch
    for group, run in groupby(range(len(leaves)), lambda row: leaves[row].group):
        first, last = (rows := list(run))[0] - 0.5, rows[-1] + 0.5
        if group % 2:
            axes.axhspan(first, last, 0, edge, color="#eef0f3", lw=0, clip_on=False, zorder=0)
        if group:
            number = axes.text(edge - 0.05 * inch, (first + last) / 2, str(group), transform=across)
            number.set(ha="right", va="center", size=size, color=QUIET)


def _trimmed(clusters: Clusters, key: Mapping[str | None, Mark]) -> tuple[Tree, list[_Leaf]]:
    """The top of the tree, with a leaf for each branch that is cut off."""
    tree, texts = clusters.tree, clusters.texts
    branches = cut(tree, TRIMMED_LEAVES) - 1
    first = len(tree.forks) - TRIMMED_LEAVES + 1
    nodes = branches.tolist()
    nodes += [0] * first + list(range(TRIMMED_LEAVES, 2 * TRIMMED_LEAVES - 1))
    for node, fork in enumerate(tree.forks[:first], tree.leaves):
        nodes[node] = nodes[fork.children[0]]
    forks = [Fork(tuple(nodes[c] for c in f.children), *f[1:]) for f in tree.forks[first:]]
    leaves = []
    for branch in range(TRIMMED_LEAVES):
        members = [texts[at] for at in (branches == branch).nonzero()[0]]
        ((author, number),) = Counter(text.author for text in members).most_common(1)
        if len(members) == 1:
            label = members[0].label
        elif author:
            label = f"{len(members)} texts, {number} by {author[:40]}"
        else:
            label = f"{members[0].label} and {len(members) - 1} more"
        leaves.append(_Leaf(label, key[author], 0))
    return Tree(TRIMMED_LEAVES, forks), leaves
