"""The options of a run, which a sweep shares."""

from collections.abc import Sequence
from typing import TypedDict

import msgspec

from whosehand.errors import Advice, UsageError

_LARGEST_POOL = 20_000


class RunOptions(TypedDict, total=False):
    """All that shapes a run's scores besides the method. `Workspace.run` describes each."""

    impostors: str | None
    train: str | None
    cross_validate: int | None
    groups: Sequence[str]
    pool_size: int
    seed: int


class CheckedOptions(msgspec.Struct, frozen=True, kw_only=True):
    """RunOptions with their defaults."""

    impostors: str | None = None
    train: str | None = None
    cross_validate: int | None = None
    groups: Sequence[str] = ()
    pool_size: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "groups", group_names(self.groups or ()))
        if self.train and self.cross_validate is not None:
            raise UsageError(
                Advice(
                    "",
                    "Give `train` or `cross_validate`, not both.",
                    "Give “Calibrate on” or “Folds”, not both.",
                )
            )
        if self.cross_validate is not None and not 2 <= self.cross_validate <= 1000:
            raise UsageError(
                Advice(
                    "",
                    "`cross_validate` needs from 2 to 1,000 folds.",
                    "“Folds” runs from 2 to 1,000.",
                )
            )
        if not 0 <= self.seed < 2**32:
            raise UsageError(
                Advice(
                    "",
                    "`seed` must be from 0 to 4,294,967,295.",
                    "“Seed” runs from 0 to 4,294,967,295.",
                )
            )
        if not 1 <= self.pool_size <= _LARGEST_POOL:
            raise UsageError(
                Advice(
                    "",
                    f"`pool_size` must be from 1 to {_LARGEST_POOL:,}.",
                    f"“Pool size” runs from 1 to {_LARGEST_POOL:,}.",
                )
            )


def group_names(groups: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        sorted({name.lower() for name in ([groups] if isinstance(groups, str) else groups)})
    )
