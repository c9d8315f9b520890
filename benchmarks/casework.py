"""Measures the ratio on corpora and authors that nothing was fitted on, with protocol.py's cases.

    python benchmarks/casework.py CORPORA --cache FOLDER

It needs the calibrations and backgrounds that `make refit` leaves in the same cache. If
cases_weighed.py was run there with another release, that one's figures are given too.
"""

from collections import defaultdict

import numpy as np
import protocol
from cases_weighed import DRAWS, weighed
from corpora import fold_of, in_processes, parsed

from whosehand.calibration import model
from whosehand.reports.tables import show

KINDS = "same", "random", "near"


def leave_out(corpora, name):
    """Use the calibration that was fitted without this corpus, instead of the shipped one."""
    model.FILE = corpora.cache / f"calibration-{fold_of(name)}.npz"
    model.shipped.cache_clear()


def band_of(case):
    return next(band for band in protocol.BANDS if case.words <= band)


def grouped(cases, key):
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return dict(sorted(groups.items()))


def figures(cases):
    """Each corpus and pair of lengths weighs alike. An inconclusive ratio is held under 10."""
    rows = []
    for own in grouped(cases, lambda case: (case.corpus, case.words)).values():
        ratios = [[held(case) for case in own if case.kind == kind] for kind in KINDS]
        strangers = np.array([case.ratio for case in own if case.kind != "same"])
        reached = {f"reach {10**power}": (strangers >= power).mean() for power in (1, 2, 3)}
        rows.append(protocol.figures(*ratios) | reached)
    means = {key: float(np.mean([row[key] for row in rows])) for key in rows[0]}
    return {"tables": len(rows), "cases": len(cases)} | means


def held(case):
    return np.clip(case.ratio, -0.999, 0.999) if case.verdict == "inconclusive" else case.ratio


def tables(cases):
    by_band = grouped(cases, lambda case: (case.reference, band_of(case)))
    yield [{"reference": r, "words": band, **figures(own)} for (r, band), own in by_band.items()]

    wrong = {(case.corpus, case.words) for case in cases if case.reference == "wrong"}
    both = [c for c in cases if (c.corpus, c.words) in wrong and c.draw < DRAWS["wrong"]]
    by_reference = grouped(both, lambda case: case.reference)
    yield [{"same cases": key, **figures(own)} for key, own in by_reference.items()]

    short = [c for c in cases if protocol.is_informal(c.corpus) and c.words == 250]
    by_reference = grouped(short, lambda case: case.reference)
    yield [{"informal, 250 words": key, **figures(own)} for key, own in by_reference.items()]

    by_corpus = grouped(cases, lambda case: (case.corpus, case.reference))
    rows = [{"corpus": n, "reference": r, **figures(own)} for (n, r), own in by_corpus.items()]
    for rate in ("near same", "false different"):
        yield sorted(rows, key=lambda row: -row[rate])[:5]


def main(corpora):
    jobs = [(corpora, name, "current", leave_out) for name in protocol.CORPORA]
    found = {"current": in_processes(weighed, jobs)}
    if all((corpora.cache / f"cases-released-{n}.pickle").exists() for n in protocol.CORPORA):
        found["released"] = [weighed(corpora, name, "released") for name in protocol.CORPORA]
    for label, each in found.items():
        print(f"\n{label}\n")
        for table in tables([case for own in each for case in own]):
            show(table, "markdown")
            print()


if __name__ == "__main__":
    main(parsed(__doc__)[0])
