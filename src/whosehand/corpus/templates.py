"""Short templates, such as those that an app fills in for everyone who uses it."""

import numpy as np

from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.text import Text

_PHRASES = FeatureSet(Tokens(), 4, 4)
_CHARACTERS = 100_000
_LEAST_RATE, _LEAST_TIMES = 0.002, 3
_HARMLESS = 0.05  # the share of a questioned text that an author's catchphrases may take up


class Templates:
    """The phrases that a folded text repeats far more than prose does."""

    def __init__(self, known: str) -> None:
        keys, times, length = _PHRASES.count(Text(known[:_CHARACTERS]))
        self._keys = keys[times >= max(_LEAST_RATE * length, _LEAST_TIMES)]

    def kept(self, questioned: str) -> float:
        """The share of the evidence for one author that is left, given how much of a text they are.

        They are too short to be cut as formulas, and may as well be two strangers' as one writer's.
        """
        if not len(self._keys):
            return 1.0
        keys, times, length = _PHRASES.count(Text(questioned[:_CHARACTERS]))
        share = times[np.isin(keys, self._keys)].sum() / max(length, 1)
        return float((_HARMLESS / max(share, _HARMLESS)) ** 0.5)
