"""The runs of words that texts share, found among any number of texts in one pass."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers, Keys
from whosehand.features.counts import extend
from whosehand.features.phrases import words_of
from whosehand.features.spans import SpanHasher, Spans
from whosehand.features.tables import blocks
from whosehand.features.text import UPPER, CodePointTable, Text

NO_END, BEFORE_CAPITAL, STOP, ASKING = range(4)  # how plainly a word ends a sentence

_STEM = 5  # letters, so that most endings make no difference
_LONG = 4  # letters
_SEED = 3  # words, from which a run is looked for among many texts
_MOST_TIMES = 3  # how often a phrase counts in one text, so that its repeats are not all paired
_NEIGHBOURS = 3  # of the places that have a phrase, each is paired with only this many of the next
_REACH = 16  # symbols by which a match grows either way; a longer run is several that overlap
_ONE, _PLACE_BITS = np.uint64(1), np.uint64(28)
_END = 0  # the key of the symbol that follows each text

_ENDS = dict.fromkeys(".!。！।۔።။", STOP) | dict.fromkeys("?:？：؟", ASKING)
_ends = CodePointTable(lambda mark: 1 + _ENDS.get(mark, NO_END), np.uint8)


class _Columns(NamedTuple):
    keys: Keys
    quarters: Integers
    starts: Integers
    ends: Integers
    opens: Flags
    closes: Integers


class Wording:
    """The words of some folded texts in one row. A word of an unspaced script is several symbols.

    For each symbol there is its key, its text and span, whether it `opens` a sentence, and how it
    `closes` one. `places` counts the words before it.
    """

    def __init__(self, columns: _Columns, edges: Integers) -> None:
        self._columns, self.edges = columns, edges
        self.keys, quarters, self.starts, self.ends, self.opens, self.closes = columns
        self.texts = np.repeat(np.arange(len(edges) - 1, dtype=np.int32), np.diff(edges))
        self._quarters = np.append(0, quarters.cumsum(dtype=np.int64))

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        read = [_read([texts[at] for at in block]) for block in blocks(texts)]
        columns = _Columns._make(map(np.concatenate, zip(*(own for own, _ in read), strict=True)))
        sizes = np.concatenate([[0], *(sizes for _, sizes in read)], dtype=np.int64)
        return cls(columns, sizes.cumsum())

    def one(self, text: int) -> "Wording":
        start, stop = self.edges[text : text + 2]
        columns = _Columns._make(column[start:stop] for column in self._columns)
        return Wording(columns, np.array([0, stop - start]))

    def places(self, symbols: Integers) -> Floats:
        places: Floats = self._quarters.take(symbols) / 4
        return places

    def words(self, runs: "Runs") -> Floats:
        """The length of each run that is `here` in this wording."""
        return self.places(runs.here + runs.size) - self.places(runs.here)

    @cached_property
    def sizes(self) -> Floats:
        """Each text's words."""
        return np.diff(self.places(self.edges))

    @cached_property
    def hashes(self) -> SpanHasher:
        return SpanHasher(self.keys)

    @cached_property
    def seeds(self) -> "Index":
        return self._index(_SEED, first_few=True)

    @cached_property
    def rare(self) -> tuple["Index", "Index"]:
        """The words, and the pairs of words, that their text has only a few times."""
        return self._index(1, first_few=False), self._index(2, first_few=False)

    def _index(self, words: int, first_few: bool) -> "Index":
        # With the place in a key's low bits, one plain sort orders both.
        packed = self._phrases(words) >> _PLACE_BITS << _PLACE_BITS
        packed |= np.arange(len(packed), dtype=np.uint64)
        packed = np.sort(packed[self.keys != _END])
        keys, symbols = (
            packed >> _PLACE_BITS,
            (packed & (_ONE << _PLACE_BITS) - _ONE).view(np.int64),
        )
        texts, step = self.texts.take(symbols), _MOST_TIMES
        beyond = np.zeros(len(keys), bool)
        beyond[step:] = (keys[step:] == keys[:-step]) & (texts[step:] == texts[:-step])
        for _ in range(0 if first_few else step):
            beyond[:-1] |= beyond[1:] & (keys[:-1] == keys[1:])
        return Index(keys[~beyond], symbols[~beyond])

    def _phrases(self, words: int) -> Keys:
        """The phrase at each symbol.

        A phrase ends early after two long words, which are as rare as three of any length. It also
        ends at a mark that asks for an answer, as in the prompt "Age:".
        """
        keys, goes_on = self.keys.copy(), np.ones(len(self.keys), bool)
        is_long = are_long = (self.ends - self.starts >= _LONG) | (self._columns.quarters < 4)
        for step in range(1, min(4 * words, len(keys))):
            quarters = self._quarters[step:-1] - self._quarters[: -step - 1]
            asks = (self.closes[step - 1 : -1] == ASKING) & (quarters >= 4)
            are_long = are_long[: len(quarters)] & is_long[step - 1 : -1]
            goes_on = goes_on[:-1] & (quarters < 4 * words) & ~asks & ~(are_long & (quarters >= 8))
            if not goes_on.any():
                break
            np.copyto(keys[:-step], extend(keys[:-step] >> _ONE, self.keys[step:]), where=goes_on)
        return keys


class Index(NamedTuple):
    """Phrases in the order of their keys, and the symbol at which each starts."""

    keys: Keys
    symbols: Integers

    def matches(self, other: "Index") -> tuple[Integers, Integers]:
        firsts, stops = (other.keys.searchsorted(self.keys, end) for end in ("left", "right"))
        own, theirs = ranges(firsts, stops)
        return self.symbols[own], other.symbols[theirs]


class Runs(NamedTuple):
    """Each starts at `here` in one wording and at `there` in another, and has `size` symbols."""

    here: Integers
    there: Integers
    size: Integers

    def where(self, keep: Flags | Integers) -> "Runs":
        return Runs(self.here[keep], self.there[keep], self.size[keep])


def runs_between(one: Wording, other: Wording, rare: bool = False) -> Runs:
    """Those of three words, or two long ones. With `rare`, also those of a rare word or pair."""
    indexes = [(one.seeds, other.seeds), *(zip(one.rare, other.rare, strict=True) if rare else ())]
    matches = (own.matches(theirs) for own, theirs in indexes)
    return _grown(one, other, *map(np.concatenate, zip(*matches, strict=True)))


def runs_among(wording: Wording) -> Runs:
    """The runs that different texts share, with the earlier text as `here`.

    Where many texts share a run, only some of their pairs are given.
    """
    keys, symbols = wording.seeds
    alike = [np.flatnonzero(keys[step:] == keys[:-step]) for step in range(1, _NEIGHBOURS + 1)]
    here = np.concatenate([symbols[each] for each in alike])
    there = np.concatenate([symbols[each + step] for step, each in enumerate(alike, 1)])
    apart = wording.texts[here] != wording.texts[there]
    return _grown(wording, wording, here[apart], there[apart])


def ranges(starts: Integers, stops: Integers) -> tuple[Integers, Integers]:
    """Every member of each range: the range's number, and the member."""
    sizes = stops - starts
    numbers = np.repeat(np.arange(len(sizes)), sizes)
    return numbers, (stops - sizes.cumsum())[numbers] + np.arange(len(numbers))


def traced(before: Sequence[int], last: int, taken: Flags | None = None) -> list[int]:
    """The chain that ends at `last`. `before` has each link's forerunner, or -1."""
    chain = []
    while last >= 0 and (taken is None or not taken[last]):
        chain.append(last)
        last = before[last]
    return chain[::-1]


def _read(texts: Sequence[str]) -> tuple[_Columns, Integers]:
    """The symbols of a few texts, and how many each has."""
    text = Text("".join(f"{each} 0 " for each in texts))  # each 0 becomes its text's end
    (starts, ends), quarters = words_of(text)
    keys = extend(_ONE, text.caseless(Spans(starts, np.minimum(ends, starts + _STEM))))
    offsets = np.cumsum([0, *(len(each) + 3 for each in texts)])
    edges = starts.searchsorted(offsets)
    keys[edges[1:] - 1] = _END
    is_capital = text.has(UPPER).take(starts)
    # A quotation mark or a space may stand before the mark that ends a sentence.
    after = (np.minimum(ends + step, len(text.codes) - 1) for step in range(2))
    closes = np.maximum(*(_ends(text.codes.take(places)) for places in after)) - 1
    closes[:-1] *= ends[:-1] < starts[1:]
    opens = is_capital | np.roll(closes >= STOP, 1) | np.roll(keys == _END, 1)
    closes[(closes == NO_END) & np.roll(is_capital, -1)] = BEFORE_CAPITAL
    own = np.repeat(offsets[:-1], np.diff(edges))
    starts, ends = (starts - own).astype(np.int32), (ends - own).astype(np.int32)
    return _Columns(keys, quarters, starts, ends, opens, closes), np.diff(edges)


def _grown(one: Wording, other: Wording, here: Integers, there: Integers) -> Runs:
    """The runs in which these pairs of symbols lie, each once."""
    order = np.argsort((there - here) * len(one.keys) + here)
    here, there = here[order], there[order]
    starts = here - _agreeing(one, other, here, there, -1)
    stops = here + _agreeing(one, other, here, there, 1) + 1
    shifts, edges = there - here, np.ones(len(here) + 1, bool)
    edges[1:-1] = (shifts[1:] != shifts[:-1]) | (starts[1:] >= stops[:-1])
    starts, shifts, stops = starts[edges[:-1]], shifts[edges[:-1]], stops[edges[1:]]
    return Runs(starts, starts + shifts, stops - starts)


def _agreeing(one: Wording, other: Wording, here: Integers, there: Integers, way: int) -> Integers:
    """How many of the symbols before or after each pair are alike too."""
    agreeing, going = np.zeros(len(here), np.int8), np.arange(len(here))
    while len(going) and agreeing[going[0]] < _REACH:
        here, there = here + way, there + way
        keys = one.keys.take(here, mode="wrap")
        alike = (keys == other.keys.take(there, mode="wrap")) & (keys != _END)
        going, here, there = going[alike], here[alike], there[alike]
        agreeing[going] += 1
    return agreeing
