"""Gives a place in a text by its act, scene or chapter."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from whosehand.casework.findings import Location
from whosehand.casework.request import Exhibit
from whosehand.features.words import word_edges
from whosehand.readers.records import Division

# From the largest division to the smallest.
_KEYWORDS = (
    "volume band tome tomo tom том",
    "book part buch teil livre partie libro livro parte boek deel księga część книга часть liber",
    "act actus akt aufzug acte acto ato atto jornada bedrijf действие акт chapter canto kapitel"
    " chapitre capítulo capitulo capitolo hoofdstuk rozdział глава caput الفصل",
    "scene scena scaena scœna szene auftritt scène escena cena toneel tooneel явление сцена المشهد",
)
_DEPTHS = {word: depth for depth, words in enumerate(_KEYWORDS) for word in words.split()}
_DEPTHS |= {"卷": 0, "巻": 0, "部": 1, "章": 2, "回": 2, "幕": 2, "場": 3, "场": 3}
_OF_CHAPTER = _DEPTHS["chapter"]
_KEYWORD = rf"(?i:{'|'.join(' '.join(_KEYWORDS).split())})"
_NUMERAL = r"(?:\d{1,3}|[IVXLC]{1,8}|[ivxl]{1,6})\b"
_HEADING = re.compile(
    rf"[\W_]*?(?P<name>(?P<numbered>{_KEYWORD}) {_NUMERAL}(?=$|\W\W|[.:_]| [^a-z])"
    rf"|(?P<first>{_KEYWORD}) (?i:the )?[\w-]+(?=[.:]|$)"  # Scène première
    rf"|(?:\d{{1,3}}\.|\w+) (?P<last>{_KEYWORD})(?=\.?$)"  # Erster Akt
    r"|第[\d一二三四五六七八九十百零〇]+(?P<unspaced>[卷巻部章回幕場场]))"
)
_BARE_NUMERAL = re.compile(r"[IVXL]{1,8}(?=\.?$)")
_SHORT_LINE = re.compile(r"^[ \t]*(\S.{0,99}?)[ \t]*$", re.MULTILINE)
_FEWEST = 2  # of one depth: a heading that stands alone is a title, or a sentence


class Divisions:
    """Of some exhibits' texts, one after another. Without markup, the headings show them."""

    def __init__(self, exhibits: Sequence[Exhibit], texts: Sequence[str]) -> None:
        self._starts, self._names, offset = list[int](), list[dict[int, str]](), 0
        for exhibit, text in zip(exhibits, texts, strict=True):
            edges = word_edges(text)
            own = _recurring(exhibit.divisions) or _recurring(list(_headings(text)))
            within = {-1: exhibit.path} if texts[1:] else {}
            self._starts.append(offset)
            self._names.append(within)
            for at, depth, name in own:
                if within.get(depth) == name:  # as when each scene's heading repeats its act
                    continue
                within = {d: outer for d, outer in within.items() if d < depth} | {depth: name}
                self._starts.append(offset + int(edges.searchsorted(at)))
                self._names.append(within)
            offset += len(edges) - 1

    def __bool__(self) -> bool:
        return any(depth >= 0 for names in self._names for depth in names)

    def locate(self, word: int, first: int, last: int) -> Location:
        """A hand is likeliest to change with the largest division that begins in the range."""
        inside = [at for at, start in enumerate(self._starts) if first < start <= last]
        largest = min(
            inside,
            key=lambda at: (max(self._names[at]), abs(self._starts[at] - word)),
            default=None,
        )
        opening = None if largest is None else ", ".join(self._names[largest].values())
        return Location(self._name(word), self._name(first), self._name(last), opening)

    def _name(self, word: int) -> str | None:
        return ", ".join(self._names[bisect_right(self._starts, word) - 1].values()) or None


def _headings(text: str) -> Iterator[Division]:
    """One line may have several, as "ACT II. SCENE 1." does."""
    for line in _SHORT_LINE.finditer(text):
        if numeral := _BARE_NUMERAL.match(line[1]):
            yield Division(line.start(1), _OF_CHAPTER + 2, numeral[0])
        follows_blank, at = not text[max(line.start() - 2, 0) : line.start()].strip(), 0
        while (found := _HEADING.match(line[1], at)) and not found["name"][0].islower():
            # Without a numeral, the last words of a sentence could pass for one.
            if not (found["numbered"] or found["unspaced"] or follows_blank):
                break
            keyword = next(filter(None, found.group("numbered", "first", "last", "unspaced")))
            yield Division(line.start(1), _DEPTHS.get(keyword.lower(), _OF_CHAPTER), found["name"])
            at = found.end()


def _recurring(divisions: Sequence[Division]) -> list[Division]:
    depths = Counter(each.depth for each in divisions)
    return [each for each in divisions if depths[each.depth] >= _FEWEST]
