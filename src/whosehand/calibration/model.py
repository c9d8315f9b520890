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
    """What a pair shows with no other writer. Each array's last axis is pairs.

    `ratios` has a log10 from each member. `same_kind` is the log10 ratio for the two texts' being
    of one genre. `strangeness` passes 1 where few trials did.
    """

    ratios: Floats
    same_kind: Floats
    strangeness: Floats


class Networks(NamedTuple):
    """Few trials pass the strangeness `strangest`: of whole texts, and with something set aside."""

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
    """What the trials among crowds showed. They bear out larger ratios than other trials do."""

    bounds: tuple[float, float]
    errors: SearchErrors


@dataclass(frozen=True)
class Calibration:
    """`unlisted` is for a language with no word list. `scale` turns a lead in rank into odds."""

    networks: Networks
    listed: Regression
    unlisted: Regression
    scale: Floats
    record: TrialRecord
    searches: Searches

    def __call__(self, alone: Alone | None, inputs: Inputs | None) -> tuple[Floats, Floats]:
        """A row for each pair: its log10 ratio, then each member's on its resample of the others.

        With them comes, by pair, the chance that those other writers are of the texts' kind.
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
    """Of the manifest, which has the hash of every fitted file and of what it was fitted on."""
    return sha256(MANIFEST.read_bytes()).hexdigest()[:32]


@cache
def shipped() -> Calibration:
    return Calibration.from_arrays(unpack(FILE.read_bytes()))
