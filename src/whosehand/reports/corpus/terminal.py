"""A corpus's results as printed. The terminal has short names; the other formats have paths."""

from itertools import groupby
from pathlib import Path

from whosehand.exploration.records import (
    Clusters,
    Contrast,
    Distances,
    Exploration,
    Map,
    Marker,
    Row,
)
from whosehand.reports.cells import Figure
from whosehand.reports.corpus import wording
from whosehand.reports.tables import show

_NEAREST = 3
_ASTRAY = 20
_CONTEXT = 17  # characters on either side, so that a row fits a narrow terminal


def show_distances(distances: Distances, format: str, nearest: int | None, matrix: bool) -> None:
    if matrix:
        show(distances.square(), format, title=distances.method)
    elif format != "table":
        show(distances.nearest(nearest) if nearest else list(distances), format)
    else:
        labels = {text.name: text.label for text in distances.texts}
        rows = [
            {"text": labels[r["text"]], "nearest": labels[r["other"]], "distance": r["distance"]}
            for r in distances.nearest(nearest or _NEAREST)
        ]
        notes = ["--matrix or --format csv gives every pair."]
        show(rows, format, title=distances.method, notes=notes)


def show_clusters(clusters: Clusters, format: str) -> None:
    if format != "table":
        return show(list(clusters), format)
    rows, groups = list[Row](), clusters.groups
    for at in clusters.tree.order():
        rows.append({"cluster": groups[at], "text": clusters.texts[at].label})
        if clusters.support is not None:
            share = clusters.support.get(groups[at])
            rows[-1]["support"] = None if share is None else Figure(f"{share:.0%}")
    total = f"{len(rows):,} texts in {wording.counted(max(groups), 'group')}."
    return show(rows, format, title=clusters.method, notes=[total])


def show_map(chart: Map, format: str, loadings: bool) -> None:
    if loadings or format != "table":
        return show(chart.loadings if loadings else list(chart), format, title=chart.method)
    points = zip(chart.texts, chart.points.tolist(), strict=True)
    notes = []
    for axis, share in zip("xy", chart.explained, strict=True):
        notes.append(f"{axis} shows {share:.0%} of the variation.")
        for sign, end in ((1, "High"), (-1, "Low")):
            if features := wording.pulling(chart, axis, sign):
                notes.append(f"  {end} {axis}: {', '.join(features)}")
    rows = [{"text": text.label, "x": x, "y": y} for text, (x, y) in points]
    return show(rows, format, title=chart.method, notes=notes)


def show_contrast(contrast: Contrast, format: str) -> None:
    if format != "table":
        return show(contrast.markers, format)
    for (side, kind), markers in groupby(contrast.markers, lambda m: (m.favours, m.kind)):
        show(list(map(_marker, markers)), format, title=f"{kind.capitalize()}s of {side}")
        print()
    nothing = ["Nothing separates the two sides."] * (not contrast.markers)
    legend = "G2 is the log-likelihood. Each unit of the log ratio doubles the rate."
    return show([], format, notes=[*nothing, f"{contrast.method}.", legend])


def _marker(marker: Marker) -> Row:
    line = marker.lines[0]
    before, after = line.before[-_CONTEXT:], line.after[:_CONTEXT]
    before = before.partition(" ")[2] if " " in before and before != line.before else before
    after = after.rpartition(" ")[0] if " " in after and after != line.after else after
    return {
        marker.kind: marker.feature,
        **({} if marker.zeta is None else {"zeta": Figure(f"{marker.zeta:.2f}")}),
        "G2": Figure(f"{marker.log_likelihood:.0f}"),
        "log ratio": Figure(f"{marker.log_ratio:.1f}"),
        "works": Figure(f"{marker.works}/{marker.of_works}"),
        "in context": f"{before}[{line.match}]{after}",
    }


def show_exploration(exploration: Exploration, format: str, report: Path | None) -> None:
    written = [f"Wrote {report}." if report else "--report FILE.html draws all of it on a page."]
    if format != "table":
        return show(list(exploration), format, notes=written[: bool(report)])
    show([], format, notes=wording.summary(exploration))
    texts, astray = exploration.texts, wording.astray(exploration)
    rows = [
        {
            "text": texts[at].label,
            "nearest": texts[place.nearest or 0].label,
            "own rank": place.own_rank,
        }
        for at in astray[:_ASTRAY]
        for place in [exploration.placements[at]]
    ]
    more = [f"There are {len(astray) - len(rows):,} more."] * (len(astray) > len(rows))
    title = "Texts that sit with another author" * bool(rows)
    return show(rows, format, title=title, notes=more + written)
