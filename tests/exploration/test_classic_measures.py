"""The Deltas, PCA, Zeta and trees beside plain versions written from their definitions."""

import re
from collections import Counter
from itertools import combinations
from math import log2, sqrt
from statistics import mean, stdev

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2_contingency
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score
from support import prose

import whosehand
from whosehand import Document
from whosehand.exploration.streams import PlainWords
from whosehand.exploration.trees import cut, grow, silhouette
from whosehand.features.sets import FeatureSet
from whosehand.features.text import Text

EXTRAS = "Don't re-read 12 Élans.", "Zebra zebra zebra, x86!", "Well-known don't.", ""
TEXTS = [
    Document(f"{prose(author, at, 150 + 60 * at)} {EXTRAS[at] * (author + 1)}", author=f"a{author}")
    for author in range(3)
    for at in range(4)
]


@pytest.fixture
def workspace():
    with whosehand.open(":memory:") as opened:
        yield opened


def split(text, compounds=False):
    return re.findall(r"[^\W\d_]+" + r"(?:['-][^\W\d_]+)*" * compounds, text.lower())


def table(words, culling=0, characters=0, word_ngrams=1, compounds=False, without=()):
    """The chosen features, and each text's shares of them."""
    counts = []
    for document in TEXTS:
        units, n, glue = split(document.text, compounds), word_ngrams, " "
        if characters:
            units, n, glue = " ".join(units), characters, ""
        counts.append(Counter(glue.join(units[at : at + n]) for at in range(len(units) - n + 1)))
    totals = sum(counts, Counter())
    ranked = sorted(totals.keys() - without, key=lambda word: (-totals[word], word))
    kept = [w for w in ranked if 100 * sum(w in c for c in counts) >= culling * len(counts)][:words]
    return kept, [[count[word] / count.total() for word in kept] for count in counts]


def standardised(rows):
    columns = [(mean(column), stdev(column)) for column in zip(*rows, strict=True)]
    return [[(x - m) / s for x, (m, s) in zip(row, columns, strict=True)] for row in rows]


def plain_distance(measure, one, other):
    pairs, n = list(zip(one, other, strict=True)), len(one)
    if measure == "burrows":
        return mean(abs(x - y) for x, y in pairs)
    if measure == "eder":
        return sum(abs(x - y) * (n - rank + 2) / n for rank, (x, y) in enumerate(pairs, 1))
    if measure == "minmax":
        return 1 - sum(map(min, pairs)) / sum(map(max, pairs))
    lengths = sqrt(sum(x * x for x in one) * sum(y * y for y in other))
    return 1 - sum(x * y for x, y in pairs) / lengths


@pytest.mark.parametrize("measure", ["burrows", "cosine", "eder", "minmax"])
@pytest.mark.parametrize(
    "options",
    [
        {"words": 30},
        {"words": 500},
        {"words": 55, "culling": 75},
        {"words": 80, "characters": 3},
        {"words": 40, "word_ngrams": 2},
        {"words": 500, "compounds": True, "without": ["the", "don't"]},
    ],
    ids=str,
)
def test_a_delta_agrees_with_its_definition(workspace, measure, options):
    rows = table(**options)[1]
    rows = rows if measure == "minmax" else standardised(rows)
    expected = [plain_distance(measure, *pair) for pair in combinations(rows, 2)]
    found = workspace.distances(TEXTS, measure, **options)
    assert [row["distance"] for row in found] == pytest.approx(expected)


@pytest.mark.parametrize("words", [8, 40])
def test_pca_agrees_with_scikit_learn(workspace, words):
    features, rows = table(words)
    scores = standardised(rows)
    pca, chart = PCA(2).fit(scores), workspace.map(TEXTS, words=words)
    assert chart.points == pytest.approx(pca.transform(scores))
    assert chart.explained == pytest.approx(pca.explained_variance_ratio_)
    assert [each.feature for each in chart.loadings] == features
    assert np.array([(e.x, e.y) for e in chart.loadings]) == pytest.approx(pca.components_.T)


def test_mds_keeps_distances_that_fit_a_plane():
    from whosehand.exploration.maps import scaled

    pairs = pdist(np.random.default_rng(0).normal(size=(9, 2)))
    chart = scaled(whosehand.Distances([], squareform(pairs), ""))
    assert pdist(chart.points) == pytest.approx(pairs)
    assert sum(chart.explained) == pytest.approx(1)


@pytest.mark.parametrize("rank", ["zeta", "likelihood"])
def test_zeta_and_log_likelihood_agree_with_their_definitions(workspace, rank):
    sides = {s: [split(d.text, True) for d in TEXTS if d.author == s] for s in ("a0", "a2")}

    def share(side, word):
        segments = [t[at - 40 : at] for t in sides[side] for at in range(40, len(t) + 1, 40)]
        return mean(word in segment for segment in segments)

    contrast = workspace.contrast(TEXTS, "a0", "A2", segment=40, top=4, rank=rank)
    for side, other in (("a0", "a2"), ("a2", "a0")):
        markers = [m for m in contrast if (m.favours, m.kind) == (side, "word")]
        ours, theirs = (Counter(w for text in sides[s] for w in text) for s in (side, other))
        scores = {}
        for word in ours:
            cells = [[count[word], count.total() - count[word]] for count in (ours, theirs)]
            g2 = chi2_contingency(cells, False, "log-likelihood").statistic
            ratio = log2(ours[word] / ours.total() / ((theirs[word] or 0.5) / theirs.total()))
            scores[word] = share(side, word) - share(other, word), g2 * (ratio > 0), ratio
        for m in markers:
            assert (m.zeta, m.log_likelihood, m.log_ratio) == pytest.approx(scores[m.feature])
            assert m.works == sum(m.feature in text for text in sides[side])
            assert [line.match.lower() for line in m.lines] == [m.feature] * min(m.works, 2)
        by = rank == "likelihood"
        best = sorted((each[by] for each in scores.values()), reverse=True)[:4]
        assert [scores[m.feature][by] for m in markers] == pytest.approx(best)


@pytest.mark.parametrize("linkage", ["average", "complete", "single", "ward", "ward2"])
@pytest.mark.parametrize("seed", range(3))
def test_a_tree_agrees_with_scipy(linkage, seed):
    pairs = pdist(np.random.default_rng(seed).normal(size=(40, 5)))
    power = 2 if linkage == "ward" else 1
    merges = hierarchy.linkage(pairs ** (1 / power), linkage.removesuffix("2"))
    tree = grow(matrix := squareform(pairs), linkage)
    assert [fork.children for fork in tree.forks] == list(map(tuple, merges[:, :2]))
    assert [fork.height for fork in tree.forks] == pytest.approx(merges[:, 2] ** power)
    groups = cut(tree, 7)
    assert adjusted_rand_score(groups, hierarchy.fcluster(merges, 7, "maxclust")) == 1
    expected = silhouette_score(matrix, groups, metric="precomputed")
    assert silhouette(matrix, groups) == pytest.approx(expected)


@given(
    st.lists(st.integers(0, 2), min_size=21, max_size=21),
    st.sampled_from(["average", "single", "ward"]),
    st.integers(1, 7),
)
def test_tied_distances_still_give_a_tree_and_the_number_of_groups(pairs, linkage, number):
    tree = grow(squareform(pairs), linkage)
    assert sorted(tree.order()) == list(range(7))
    assert set(cut(tree, number)) == set(range(1, number + 1))


def test_a_consensus_has_the_groups_of_most_trees(workspace):
    def clades(tree):
        nodes = [frozenset([leaf]) for leaf in range(tree.leaves)]
        for fork in tree.forks:
            nodes.append(frozenset().union(*(nodes[child] for child in fork.children)))
        return dict(zip(nodes[tree.leaves :], (fork.support for fork in tree.forks), strict=True))

    trees = [workspace.cluster(TEXTS, "eder", words=words) for words in range(5, 51, 5)]
    times = Counter(clade for each in trees for clade in clades(each.tree))
    found = workspace.cluster(TEXTS, "eder", words=50, consensus=True)
    assert clades(found.consensus) == {c: n / 10 for c, n in times.items() if n > 5}
    assert min(times.values()) <= 5
    assert found.edges == sum((each.edges for each in trees), Counter())
    assert sum(found.edges.values()) == (3 + 2 + 1) * len(TEXTS) * len(trees)


def test_a_text_of_many_blocks_has_the_words_of_its_parts():
    text = TEXTS[0].text
    once, often = (FeatureSet(PlainWords()).count(Text(f"{text}\n" * n)) for n in (1, 300))
    assert (often.keys == once.keys).all()
    assert (often.values == 300 * once.values).all()
