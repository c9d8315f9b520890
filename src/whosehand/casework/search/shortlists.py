"""Makes a questioned text's shortlist, from the sketches of any number of candidates."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from whosehand.casework.cleaning.material import clean
from whosehand.casework.cleaning.notes import Notes
from whosehand.casework.cleaning.overlap import KnownPhrases
from whosehand.casework.cleaning.works import CaseWork, whole_parts
from whosehand.casework.request import Exhibit, Shortlist
from whosehand.casework.search.crowd import SHORTLIST, Crowd
from whosehand.casework.search.sketches import Sketch, Sketcher, excerpts
from whosehand.corpus.passages import joined
from whosehand.features.digests import text_digest
from whosehand.style.sides import Side
from whosehand.style.word_lists import word_list

LISTED = 1000  # candidates in a finding, unless more are asked for

_MOST_PASSES = 4


class Search:
    """`sketches` gives one for each name. `works` gives some candidates' cleaned works."""

    def __init__(
        self,
        names: Sequence[str],
        sketches: Callable[[Sketcher], Sequence[Sketch]],
        works: Callable[[Sequence[str]], Sequence[CaseWork]],
    ) -> None:
        self._names, self._works = names, works
        self._crowd = cache(lambda form: Crowd(sketches(form), form))

    def shortlist(
        self, questioned: Sequence[CaseWork], language: str, listed: int = LISTED
    ) -> Shortlist:
        """Wording that is shared with a candidate is cut, or it would bring its source to the top.

        The pass is then made again. The source stays on the shortlist, where the case will find
        the shared wording and tell of it.
        """
        form = Sketcher(language, Side([joined(questioned)], word_list(language)).lacking)
        sources = list[str]()
        for _ in range(_MOST_PASSES):
            sketch = form.sketch([work.text for work in questioned])
            order, found = self._crowd(form).nearest(sketch)
            names = [self._names[at] for at in order.tolist()]
            chosen = list(dict.fromkeys([*names[:SHORTLIST], *sources]))
            cut = KnownPhrases(self._works(chosen)).cut_shared(questioned)
            if not cut.left or cut.copies or not cut.reworded.isdisjoint(cut.rests(questioned)):
                break
            sources += [work.author for work in cut.left if work not in questioned]
            questioned = cut.rests(questioned)
        standings = defaultdict(float, zip(names, found.round(4).tolist(), strict=False))
        others = [name for name in names[:listed] if name not in chosen]
        return Shortlist(len(names), {name: standings[name] for name in chosen}, others)


def sketch_of(texts: Mapping[str, str], form: Sketcher, keep_all: bool) -> Sketch:
    """The sketch of one writer's own words. It depends on their texts alone, given by digest."""
    taken = excerpts([texts[digest] for digest in sorted(texts)])
    read = {text_digest(text): text for text in taken}
    exhibits = [Exhibit("known", "", "", digest, "", keep_all=keep_all) for digest in read]
    works = clean(whole_parts(exhibits, read), Notes(), one_hand=True).works
    return form.sketch([work.text for work in works])
