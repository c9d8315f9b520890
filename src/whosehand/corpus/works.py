"""Which texts make one work: the parts of a book, or a run of short messages."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

# A shorter text says too little of its language or its style to stand alone.
SHORTEST_WORK = 100
_USUAL_WORK = 500


def group_works(
    sizes: Sequence[int], authors: Sequence[Hashable], labels: Sequence[str | None]
) -> list[list[int]]:
    """The places of each work's texts, given each text's words, author and `work` label.

    An author's texts with one label are one work. Those of an author's works that are short
    are joined, in order, into works of about 500 words. Texts with no author are never joined.
    """
    labelled = defaultdict(list)
    for place, (author, label) in enumerate(zip(authors, labels, strict=True)):
        labelled[author, label or place].append(place)
    works, short = [], defaultdict(list)
    for (author, _), places in labelled.items():
        if author and (size := sum(sizes[place] for place in places)) < SHORTEST_WORK:
            short[author].append((size, places))
        else:
            works.append(places)
    for messages in short.values():
        works += _joined(messages)
    return sorted(works)


def _joined(messages: Sequence[tuple[int, list[int]]]) -> list[list[int]]:
    total = sum(size for size, _ in messages)
    # Two works show how a hand varies, which one cannot.
    number = max(round(total / _USUAL_WORK), 2 if total >= 3 * SHORTEST_WORK else 1)
    works, before = defaultdict[int, list[int]](list), 0
    for size, places in messages:
        works[(before + size // 2) * number // (total + 1)] += places
        before += size
    return list(works.values())
