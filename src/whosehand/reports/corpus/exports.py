"""A tree for other programs: Newick for FigTree, iTOL and R, and a list of edges for Gephi."""

import csv
import io

from whosehand.exploration.records import Clusters
from whosehand.output import Output, Place
from whosehand.reports.escaping import for_spreadsheet, printable

NEWICK = Output("tree", mark="[whosehand]")
EDGES = Output("list of edges", mark="Source,Target,Weight,Type,whosehand_distance")


def newick(clusters: Clusters) -> str:
    """A plain tree has branch lengths. A consensus has each fork's support, in percent."""
    tree = clusters.consensus or clusters.tree
    nodes = ["'" + printable(text.label).replace("'", "''") + "'" for text in clusters.texts]
    heights = [0.0] * tree.leaves
    for children, height, support in tree.forks:
        if clusters.consensus:
            nodes.append(f"({','.join(nodes[child] for child in children)}){support:.0%}"[:-1])
        else:
            branches = (f"{nodes[child]}:{height - heights[child]:.6g}" for child in children)
            nodes.append(f"({','.join(branches)})")
        heights.append(height)
        for child in children:
            nodes[child] = ""  # or a tree that is one long chain would fill the memory
    return f"{nodes[-1]}{NEWICK.mark};\n"


def write_newick(clusters: Clusters, path: Place) -> None:
    """Write the tree, or the consensus if there is one, in the Newick format."""
    NEWICK.write(path, newick(clusters))


def write_edges(clusters: Clusters, path: Place) -> None:
    """Write the links from each text to its three nearest, as a CSV that Gephi imports."""
    labels, table = [for_spreadsheet(text.label) for text in clusters.texts], io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(
        [labels[a], labels[b], weight, "Undirected", f"{clusters.distances.matrix[a, b]:.6g}"]
        for (a, b), weight in sorted(clusters.edges.items())
    )
    EDGES.write(path, f"{EDGES.mark}\n{table.getvalue()}")
