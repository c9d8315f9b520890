"""The one calibration: everything that was fitted to turn scores into ratios, in any language.

It is kept in calibration.npz, with the record of its trials. `make refit` remakes it.
"""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple, Self

import msgspec
import numpy as np

from whosehand.calibration.network import Network, PairScores
from whosehand.calibration.regression import MEMBERS, Inputs, Regression
from whosehand.calibration.trials import Tested, TrialRecord
from whosehand.calibration.verdicts import SearchErrors
from whosehand.features.archives import Arrays, json_array, pack, unpack
from whosehand.features.arrays import Floats

FILE = files(__package__) / "calibration.npz"
MANIFEST = files(__package__) / "manifest.json"


class Alone(NamedTuple):
    """The figures for pairs of texts that need no other writer. Each array's last axis is pairs.

    `ratios` has each member's log10 ratio. `same_kind` is the log10 ratio for the two texts' being
    of one genre. `strangeness` is above 1 if the texts are more unusual than nearly all those of
    the calibration's trials.
    """

    ratios: Floats
    same_kind: Floats
    strangeness: Floats


class Networks(NamedTuple):
    """The networks that judge a pair of texts without other writers.

    `strangest` has two values of strangeness that nearly all trials stayed under. The first is for
    texts as they were written, and the second for texts with something set aside.
    """

    at_large: Network
    with_background: Network
    same_kind: Network
    strangest: Floats

    def __call__(self, scores: PairScores, is_reduced: bool) -> Alone:
        inputs = self.at_large.standardised(scores)
        strangeness = self.at_large.strangeness(inputs) / self.strangest[int(is_reduced)]
        if scores.facts.shape[1] > self.at_large.facts:
            ratios = self.with_background.odds(self.with_background.standardised(scores))
        else:
            ratios = self.at_large.odds(inputs)
        same_kind = self.same_kind.odds(self.same_kind.standardised(scores)).mean(axis=0)
        return Alone(ratios, same_kind, strangeness)


class Searches(NamedTuple):
    """The bounds and errors of trials that searched a crowd.

    A search meets far more strangers than other trials do, so it can support larger ratios.
    """

    bounds: tuple[float, float]
    errors: SearchErrors


@dataclass(frozen=True)
class Calibration:
    """All the fitted models, and the record of their trials.

    `listed` is the regression for a language with a word list, and `unlisted` for one without.
    `scale` turns a candidate's lead in the ranking into odds.
    """

    networks: Networks
    listed: Regression
    unlisted: Regression
    scale: Floats
    record: TrialRecord
    searches: Searches

    def __call__(self, alone: Alone | None, inputs: Inputs | None) -> tuple[Floats, Floats]:
        """The log10 ratios, and for each pair the chance that the other writers are of its kind.

        Each pair has a row of ratios. The first is the answer. The rest show its spread: each comes
        from one member of the model, with its own resample of the other writers.
        """
        own = None
        if alone:
            members = alone.ratios.T.astype(float)
            own = np.column_stack([members.mean(axis=1), members])
        if inputs is None:
            assert own is not None
            return own, np.zeros(len(own))
        ratios, fit = self.unlisted(inputs) if own is None else self.listed(inputs, own.ravel())
        ratios = ratios.reshape(MEMBERS, -1, 1 + MEMBERS)
        by_member = ratios[..., 1:].diagonal(axis1=0, axis2=2)
        return np.column_stack([ratios[..., 0].mean(axis=0), by_member]), fit[:: 1 + MEMBERS]

    def tested(self, language: str, fitted: bool, words: tuple[int, int], crowd: bool) -> Tested:
        return self.record.like(language, fitted, words, self.searches.bounds if crowd else None)

    def packed(self) -> bytes:
        arrays = {"strangest": self.networks.strangest, "scale": self.scale}
        parts = self.networks._asdict() | {"listed": self.listed, "unlisted": self.unlisted}
        del parts["strangest"]
        for name, part in parts.items():
            arrays |= {f"{name}.{key}": each.astype("f4") for key, each in part._asdict().items()}
        return pack({**arrays, **self.record.arrays(), "searches": json_array(self.searches)})

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        def network(name: str) -> Network:
            return Network._make(arrays[f"{name}.{key}"] for key in Network._fields)

        def regression(name: str) -> Regression:
            return Regression._make(arrays[f"{name}.{key}"] for key in Regression._fields)

        at_large, with_background, same_kind = map(network, Networks._fields[:3])
        return cls(
            Networks(at_large, with_background, same_kind, arrays["strangest"]),
            regression("listed"),
            regression("unlisted"),
            arrays["scale"],
            TrialRecord.from_arrays(arrays),
            msgspec.json.decode(arrays["searches"].tobytes(), type=Searches),
        )


@cache
def fingerprint() -> str:
    """The hash of the manifest, which lists the hash of every fitted file and of its corpora."""
    return sha256(MANIFEST.read_bytes()).hexdigest()[:32]


@cache
def shipped() -> Calibration:
    return Calibration.from_arrays(unpack(FILE.read_bytes()))
