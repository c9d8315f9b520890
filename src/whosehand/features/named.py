"""The feature sets of the VEBAV paper, by their names there."""

from typing import Literal

from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Affixes, Characters, SpacedTokens, Words

FeatureName = Literal[
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12", "F13", "F14"
]

_MIXES = {"F12": ("F1", "F3", "F6"), "F13": ("F1", "F2", "F5"), "F14": ("F3", "F4", "F5", "F8")}


def named_features(name: FeatureName, n: int, k: int) -> dict[str, FeatureSet]:
    """The parts of a set, which stay distinct. `n` is the n-gram order, `k` the affix length."""
    single = {
        "F1": FeatureSet(Characters()),
        "F2": FeatureSet(Characters("letters")),
        "F3": FeatureSet(Characters("punctuation")),
        "F4": FeatureSet(Affixes("prefix", k)),
        "F5": FeatureSet(Affixes("suffix", k)),
        "F6": FeatureSet(Characters(), n, n),
        "F7": FeatureSet(Characters("letters"), n, n),
        "F8": FeatureSet(SpacedTokens()),
        "F9": FeatureSet(Words()),
        "F10": FeatureSet(SpacedTokens(), n, n),
        "F11": FeatureSet(Words(), n, n),
    }
    return {part: single[part] for part in _MIXES.get(name, (name,))}
