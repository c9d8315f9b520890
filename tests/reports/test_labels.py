"""No two labels of a plot overlap, and a label keeps its writer's name."""

from itertools import combinations

import pytest
from matplotlib.text import Text
from support import prose

import whosehand
from whosehand.reports.canvas import sheet
from whosehand.reports.corpus.plots import heatmap
from whosehand.reports.corpus.scatter import map_plot
from whosehand.reports.corpus.tree import tree_plot


def explored(writers, each, path):
    texts = [
        whosehand.Document(prose(w, n), path.format(w=w, n=n), author=f"Student Number {w}")
        for w in range(writers)
        for n in range(each)
    ]
    with whosehand.open(":memory:") as workspace:
        return workspace.explore(texts)


def labels_of(plot):
    """Each with the box that it takes when it is drawn."""
    with sheet(plot.width, plot.height) as figure:
        plot.draw(figure)
        figure.draw_without_rendering()
        texts = [t for axes in figure.axes for t in axes.texts]
        texts += [t for axes in figure.axes if axes.images for t in axes.get_yticklabels()]
        return [(t.get_text(), Text.get_window_extent(t)) for t in texts]


@pytest.mark.parametrize(("writers", "each"), [(12, 4), (15, 4)])
def test_no_two_labels_overlap(writers, each):
    found = explored(writers, each, "essays/Student Number {w}/WEEKLY HOMEWORK {n}.txt")
    clusters = found.clusters
    plots = map_plot(found.map), tree_plot(clusters), heatmap(clusters.distances, clusters.tree)
    for labels in map(labels_of, plots):
        assert [
            (a, b) for (a, one), (b, other) in combinations(labels, 2) if one.overlaps(other)
        ] == []
        if len(found.texts) <= 50:
            assert {text.label for text in found.texts} <= {label for label, _ in labels}


def test_a_label_from_a_course_keeps_the_students_name():
    path = (
        "ENG101-Assignment {n}-48213.zip/Student Number {w}_90{w}_assignsubmission_file_/essay.docx"
    )
    found = explored(3, 2, path)
    assert all(text.label.startswith(text.author) for text in found.texts)
    assert len({text.label for text in found.texts}) == 6
