"""A tree with its root on the left, a line for each text, and a band behind every second group."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from whosehand.reports.corpus.palette import INK, OTHER, QUIET, Mark, marks
from whosehand.reports.corpus.sheets import WIDTH, Plot, heading, inches, panel
from whosehand.reports.escaping import printable
from whosehand.studies.exploration.records import Clusters, Fork, Tree
from whosehand.studies.exploration.trees import cut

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
    texts, tree = clusters.texts, clusters.tree
    if len(texts) > MOST_LEAVES:
        tree, leaves = _trimmed(clusters)
        title = f"The {len(leaves)} main branches. {clusters.distances.method}; {clusters.linkage}"
    else:
        key = marks([text.author for text in texts])
        key[None] = key[None] if len(key) > 1 else OTHER
        pairs = zip(texts, clusters.groups, strict=True)
        leaves = [_Leaf(text.label, key[text.author], group) for text, group in pairs]
        title = f"{clusters.distances.method}; {clusters.linkage}"
        if consensus and clusters.consensus:
            tree, title = clusters.consensus, clusters.method
    line = 0.26 if len(leaves) <= 40 else 0.17
    plain = tree is not clusters.consensus

    def draw(figure: Figure) -> None:
        heading(figure, title)
        _draw(figure, tree, leaves, plain, 9.5 if len(leaves) <= 40 else 8.5)

    return Plot(draw, WIDTH, _TOP + line * len(leaves) + (_BOTTOM if plain else 0.15))


def _draw(figure: Figure, tree: Tree, leaves: list[_Leaf], plain: bool, size: float) -> None:
    labels = [printable(leaf.label) for leaf in leaves]
    room = min(max(inches(label, size) for label in labels) + 0.9, 0.6 * WIDTH)
    width = WIDTH - _SIDE - room
    axes = panel(figure, _SIDE, room, _TOP, _BOTTOM if plain else 0.15)
    heights = [fork.height for fork in tree.forks]
    # Long twigs would leave no room for the forks, so the axis need not reach 0.
    low = max(min(heights) - 0.08 * (max(heights) - min(heights) or 1), 0) * plain
    order = tree.order()
    places = {leaf: (low, float(row)) for row, leaf in enumerate(order)}
    lines = []
    for node, (children, x, support) in enumerate(tree.forks, tree.leaves):
        rows = [places[child][1] for child in children]
        places[node] = x, (rows[0] + rows[-1]) / 2
        lines += [
            [(x, rows[0]), (x, rows[-1])],
            *([(x, places[c][1]), places[c]] for c in children),
        ]
        if support and support > _SHOWN_SUPPORT and node < tree.leaves + len(tree.forks) - 1:
            offset = {"xytext": (-2, 1.5), "textcoords": "offset points"}
            axes.annotate(
                f"{100 * support:.0f}", places[node], ha="right", size=7, color=QUIET, **offset
            )
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=0.8, capstyle="projecting"))
    axes.set(
        xlim=(max(heights) + 0.01 * (max(heights) - low or 1), low), ylim=(len(order) - 0.5, -0.5)
    )
    axes.set(yticks=[], xlabel="Distance at which branches join" * plain, facecolor="none")
    axes.spines["left"].set_visible(False)
    axes.set_axis_on() if plain else axes.set_axis_off()
    across = axes.get_yaxis_transform()  # x in widths of the axes, y in rows
    for mark in dict.fromkeys(leaf.mark for leaf in leaves):
        rows = [places[at][1] for at, leaf in enumerate(leaves) if leaf.mark == mark]
        style = {"color": mark.colour, "marker": mark.shape, "clip_on": False, "transform": across}
        axes.plot([1 + 0.1 / width] * len(rows), rows, linestyle="", markersize=0.6 * size, **style)
    for row, leaf in enumerate(order):
        axes.text(1 + 0.22 / width, row, labels[leaf], va="center", size=size, transform=across)
    if not plain or not leaves[0].group:
        return
    edge = 1 + (room - 0.1) / width
    for group, run in groupby(range(len(order)), lambda row: leaves[order[row]].group):
        rows = list(run)
        band = {"color": "#eef0f3", "linewidth": 0, "clip_on": False, "zorder": 0}
        if group % 2:
            axes.axhspan(rows[0] - 0.5, rows[-1] + 0.5, 0, edge, **band)
        middle, number = (rows[0] + rows[-1]) / 2, {"size": size, "color": QUIET, "va": "center"}
        axes.text(edge - 0.05 / width, middle, str(group), ha="right", transform=across, **number)


def _trimmed(clusters: Clusters) -> tuple[Tree, list[_Leaf]]:
    """The top of the tree, with a leaf for each branch that is cut off."""
    tree, texts = clusters.tree, clusters.texts
    branches = cut(tree, TRIMMED_LEAVES) - 1
    first = len(tree.forks) - TRIMMED_LEAVES + 1
    nodes = branches.tolist()
    nodes += [0] * first + list(range(TRIMMED_LEAVES, 2 * TRIMMED_LEAVES - 1))
    for node, fork in enumerate(tree.forks[:first], tree.leaves):
        nodes[node] = nodes[fork.children[0]]
    forks = [Fork(tuple(nodes[c] for c in f.children), *f[1:]) for f in tree.forks[first:]]
    key, leaves = marks([text.author for text in texts]), []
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
