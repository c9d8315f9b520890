"""What the terminal and the page both say about a corpus."""

from collections.abc import Sequence

from whosehand.exploration.records import Exploration, Map

_PULLING = 6


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def summary(exploration: Exploration) -> list[str]:
    texts, placements = exploration.texts, exploration.placements
    named = authors(exploration)
    by = f" by {counted(named, 'named author')}" * bool(named)
    words, groups = sum(each.words for each in placements), max(exploration.clusters.groups)
    sentences = [
        f"The {len(texts):,} texts{by} have {words:,} words, "
        f"and fall by their style into {counted(groups, 'group')}."
    ]
    ranks = [each.own_rank for each in placements if each.own_rank]
    if ranks and named > 1:
        sentences.append(
            f"Of the {len(ranks):,} whose author has another work here, {ranks.count(1):,} "
            "lie nearest to a text by that author."
        )
    return sentences


def authors(exploration: Exploration) -> int:
    return len({text.author for text in exploration.texts} - {None})


def nameless(exploration: Exploration) -> list[int]:
    """The texts with no author, in a corpus where others have one."""
    unnamed = [at for at, text in enumerate(exploration.texts) if not text.author]
    return unnamed if authors(exploration) else []


def astray(exploration: Exploration) -> list[int]:
    """The texts that lie nearest to another author, the farthest from their own first."""
    ranks = {at: each.own_rank or 0 for at, each in enumerate(exploration.placements)}
    return sorted((at for at, rank in ranks.items() if rank > 1), key=lambda at: -ranks[at])


def pulling(chart: Map, axis: str, sign: int) -> Sequence[str]:
    """The features that pull a text hardest towards one end of an axis."""
    strongest = sorted(chart.loadings, key=lambda each: -sign * each[axis])[:_PULLING]
    return [visible(each.feature) for each in strongest if sign * each[axis] > 0]


def visible(feature: str) -> str:
    """A character n-gram's outer spaces would not show."""
    return feature if feature == feature.strip() else feature.replace(" ", "_")
