"""Short templates, such as those that an app fills in for everyone who uses it."""

from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.text import Text

_PHRASES = FeatureSet(Tokens(), 4, 4)
_CHARACTERS = 100_000
_LEAST_RATE, _LEAST_TIMES = 0.002, 3


class Templates:
    """The phrases that a folded text repeats far more than prose does."""

    def __init__(self, text: str) -> None:
        self._phrases = keys, times, length = _PHRASES.count(Text(text[:_CHARACTERS]))
        self._keys = keys[times >= max(_LEAST_RATE * length, _LEAST_TIMES)]

    def share(self, questioned: "Templates") -> float:
        """How much of another text they make up.

        They are too short to be cut as formulas, and may as well be two strangers' as one writer's.
        """
        keys, times, length = questioned._phrases
        firsts, stops = keys.searchsorted(self._keys), keys.searchsorted(self._keys, "right")
        return sum(times.take(firsts[firsts < stops]).tolist()) / max(length, 1)
