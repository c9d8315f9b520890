"""What an examiner adds to a report in their own words. The program supplies none of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from whosehand.errors import Advice, UsageError, nearest

LONGEST = 20_000  # characters, of the whole


@dataclass(frozen=True)
class Statement:
    """`same_author` and `different_author` are the two propositions. Every part may be left out."""

    name: str = ""
    same_author: str = ""
    different_author: str = ""
    assumed: Sequence[str] = ()
    """The information that was taken as given, item by item."""
    declaration: str = ""
    case_reference: str = ""
    """The number or name under which a court, a client or a school knows the case."""
    instructions: str = ""
    """Who asked for the examination, and what they asked."""
    qualifications: str = ""

    def __post_init__(self) -> None:
        assumed = [self.assumed] if isinstance(self.assumed, str) else self.assumed
        if not isinstance(assumed, list | tuple) or not all(isinstance(a, str) for a in assumed):
            raise UsageError("'assumed' takes text in quotation marks, or a list of such texts.")
        texts = {key: text for key, text in vars(self).items() if key != "assumed"}
        for key, text in texts.items():
            if not isinstance(text, str):
                raise UsageError(f"'{key}' takes text in quotation marks.")
            object.__setattr__(self, key, text.strip())
        object.__setattr__(self, "assumed", tuple(filter(None, map(str.strip, assumed))))
        whole = "".join([*texts.values(), *assumed])
        if len(whole) > LONGEST or re.search("[\0\ud800-\udfff]", whole):
            raise UsageError(f"A statement takes plain text of at most {LONGEST:,} characters.")
        if bool(self.same_author) != bool(self.different_author):
            raise UsageError(
                Advice(
                    "A ratio compares two propositions:",
                    "give both 'same_author' and 'different_author', or neither.",
                    "fill in both, or neither.",
                )
            )

    @classmethod
    def parse(cls, text: str, source: str = "The examiner's statement") -> Self:
        """From TOML. `source` is what to call it in a message."""
        import tomllib

        keys = [field.name for field in fields(cls)]
        try:
            given = tomllib.loads(text)
            for key in (key for key in given if key not in keys):
                raise UsageError(f"There is no key '{key}'. {nearest(key, keys)}")
            if (statement := cls(**given)) == cls():
                raise UsageError(f"It says nothing. Its keys are {', '.join(keys)}.")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UsageError(
                f'{source} is not TOML: {error}. Write each part as key = "text", with three '
                "quotation marks at each end of a text of several lines."
            ) from None
        except UsageError as error:
            raise UsageError(f"{source}: {error}") from None
        return statement
