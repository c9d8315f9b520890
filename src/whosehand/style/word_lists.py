"""What is shipped for each language: the rates that its word list gives, and its common words."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec

from whosehand.features.archives import Arrays, json_array, pack, unpack
from whosehand.features.lexicon import Lexicon
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.rates import Rates

FOLDER = files(__package__) / "languages"
KEPT_WORDS = 220  # the commonest: these are the function words, which masking leaves

_SHARED_LISTS = {
    **dict.fromkeys(("bosnian", "croatian", "serbian"), "serbo-croatian"),
    **dict.fromkeys(("mandarin chinese", "mandarin"), "chinese"),
    "filipino": "tagalog",
    "norwegian bokmål": "norwegian",
}


@dataclass(frozen=True)
class WordList:
    """`letters` turns other spellings into the list's, such as Cyrillic Serbian into Latin."""

    kept: Vocabulary
    rates: Rates
    lexicon: Lexicon
    letters: dict[int, str]

    def spelt(self, text: str) -> str:
        return text.translate(self.letters) if self.letters else text

    def packed(self) -> bytes:
        about: Arrays = {"kept": self.kept.keys, "letters": json_array(self.letters)}
        return pack({**about, **self.rates.arrays(), "words": json_array(self.lexicon.words)})

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "WordList":
        letters = msgspec.json.decode(arrays["letters"].tobytes(), type=dict[int, str])
        words = msgspec.json.decode(arrays["words"].tobytes(), type=list[str])
        return cls(Vocabulary(arrays["kept"]), Rates.from_arrays(arrays), Lexicon(words), letters)


@cache
def languages() -> frozenset[str]:
    return frozenset(
        file.name.removesuffix(".npz") for file in FOLDER.iterdir() if ".npz" in file.name
    )


@cache
def word_list(language: str) -> WordList | None:
    name = _SHARED_LISTS.get(language, language)
    if name not in languages():
        return None
    return WordList.from_arrays(unpack((FOLDER / f"{name}.npz").read_bytes()))
