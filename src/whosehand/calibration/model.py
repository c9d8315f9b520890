"""The one calibration: from a comparison's scores to a likelihood ratio, in any language.

It was fitted once, on trials from many corpora, and is kept in calibration.npz with their record.
"""

from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.network import Network, PairScores
from whosehand.calibration.trials import TrialRecord
from whosehand.features.archives import pack, unpack
from whosehand.features.arrays import Floats

FILE = files(__package__) / "calibration.npz"


class Calibrated(NamedTuple):
    """Each array's last axis is comparisons. `ratios` has a log10 from each resample of authors.

    `fit` is the probability that the population has writers of the texts' kind. `same_kind` is the
    log10 ratio for the two texts' being of one genre. `strangeness` passes 1 where few trials did.
    """

    ratios: Floats
    fit: Floats
    same_kind: Floats
    strangeness: Floats


class Networks(NamedTuple):
    """The first two read scores against the language at large, and the others against a blend."""

    at_large: Network
    same_kind: Network
    blended: Network
    fit: Network


@dataclass(frozen=True)
class RatioCalibration:
    """Few trials pass the strangeness `strangest`: of whole texts, and with something set aside.

    Even a blend that does not fit has some use, and `least_share` is its share of the ratio then.
    """

    networks: Networks
    strangest: tuple[float, float]
    least_share: float
    record: TrialRecord

    def __call__(
        self, at_large: PairScores | None, blended: PairScores | None, reduced: bool = False
    ) -> Calibrated:
        """The better the blend fits, the more its ratio counts beside the word list's."""
        none: Floats = np.zeros(1)
        ratios, fit, same_kind, strangeness = none, none, none, none + np.inf
        if at_large:
            ratios = self.networks.at_large(at_large)
            same_kind = self.networks.same_kind(at_large).mean(axis=0)
            strangeness = self.networks.at_large.strangeness(at_large) / self.strangest[reduced]
        if blended:
            fit = sigmoid(np.log(10) * self.networks.fit(blended).mean(axis=0))
            share = self.least_share + (1 - self.least_share) * fit
            ratios = share * self.networks.blended(blended) + (1 - share) * ratios
        return Calibrated(ratios, fit, same_kind, strangeness)

    def packed(self) -> bytes:
        arrays = {"numbers": np.array([*self.strangest, self.least_share]), **self.record.arrays()}
        for name, network in self.networks._asdict().items():
            arrays |= {f"{name}.{key}": each.astype("f4") for key, each in vars(network).items()}
        return pack(arrays)

    @classmethod
    def unpacked(cls, content: bytes) -> Self:
        arrays = unpack(content)
        networks = Networks._make(
            Network(*(arrays[f"{name}.{field.name}"] for field in fields(Network)))
            for name in Networks._fields
        )
        whole, reduced, least_share = arrays["numbers"].tolist()
        return cls(networks, (whole, reduced), least_share, TrialRecord.from_arrays(arrays))


@cache
def shipped() -> RatioCalibration:
    return RatioCalibration.unpacked(FILE.read_bytes())
