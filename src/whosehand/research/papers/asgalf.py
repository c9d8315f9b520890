"""The training-corpus tables of Khonji and Iraqi 2014."""

from collections.abc import Mapping
from typing import NamedTuple

from whosehand.metrics.measures import Measures
from whosehand.research.papers.tables import PAPER_CORPUS, PaperTable, published_for

# The paper's figures, in the order of PAN14_GROUPS.
_FEATURES = (19_883, 3_312, 70_738, 43_931, 72_944, 39_099)
_IMPOSTORS = (2_728, 2_073, 8_614, 1_257, 3_104, 5_347)
_AUC = (0.94076, 0.7258, 0.5285, 0.9716, 0.5596, 0.8992)
_C_AT_1 = (0.875, 0.67, 0.545, 0.87, 0.5959, 0.87)
_FINAL = (0.82316, 0.48629, 0.28803, 0.84529, 0.33347, 0.7823)
_SECONDS = (3_098, 760, 34_168, 3_723, 13_396, 17_685)


class GroupRun(NamedTuple):
    """One group's run. `seconds` is None unless all its problems were scored just now."""

    run: str
    pos: str
    features: int
    impostors: int
    seconds: float | None
    centred: Measures
    with_paper_offset: Measures | None


def tables(runs: Mapping[str, GroupRun]) -> list[PaperTable]:
    sizes = [
        {
            "group": group,
            "features": ours.features,
            "paper features": published_for(group, _FEATURES),
            "impostors": ours.impostors,
            "paper impostors": published_for(group, _IMPOSTORS),
            "POS": ours.pos or "off",
        }
        for group, ours in runs.items()
    ]
    figures = [
        {
            "group": group,
            "AUC": ours.centred.auc,
            "paper AUC": published_for(group, _AUC),
            "c@1": ours.centred.c_at_1,
            "paper c@1": published_for(group, _C_AT_1),
            "final": ours.centred.final,
            "paper final": published_for(group, _FINAL),
            "c@1 at their offset": ours.with_paper_offset and ours.with_paper_offset.c_at_1,
        }
        for group, ours in runs.items()
    ]
    times = [
        {
            "group": group,
            "seconds": ours.seconds,
            "paper": published_for(group, _SECONDS),
            "run": ours.run,
        }
        for group, ours in runs.items()
    ]
    differences = "The paper took its impostors from a search engine, and tagged parts of speech."
    offsets = (
        "Our scores are centred on the pool, without truth. The paper tuned its offsets on these "
        "very problems, and they suit only its own impostors."
    )
    stored = "A dash: scores were already stored. Stored counts shorten our times too."
    return [
        PaperTable("Table 1", "Features and impostors", sizes, [PAPER_CORPUS, differences]),
        PaperTable("Table 2", "Results on the training corpus", figures, [offsets]),
        PaperTable("Table 2b", "Run times", times, [stored]),
    ]
