"""Plain measures of two texts, for a case in which nothing can calibrate a ratio."""

import re
from collections import Counter

from whosehand.casework.findings import Trait
from whosehand.features.words import split_words

_CHARACTERS = 200_000
_COMMONEST = 8
_SENTENCE_END = re.compile(r"[.!?。！？؟।]+")
_MARKS = {"Commas": ",、，،", "Semicolons and colons": ";:；：؛", "Dashes and brackets": "—(（"}
_EDGES = re.compile(r"^\W+|\W+$")


def describe(questioned: str, known: str) -> list[Trait]:
    texts = questioned[:_CHARACTERS], known[:_CHARACTERS]
    words = [Counter(_EDGES.sub("", word).lower() for word in split_words(each)) for each in texts]
    shared = [word for word, _ in (words[0] + words[1]).most_common(_COMMONEST + 1) if word]

    def measures(text: str, counts: Counter[str]) -> dict[str, float]:
        total = counts.total()
        rates = {name: sum(map(text.count, marks)) for name, marks in _MARKS.items()}
        rates |= {f'"{word}"': counts[word] for word in shared[:_COMMONEST]}
        return {
            "Words a sentence": total / max(len(_SENTENCE_END.findall(text)), 1),
            "Letters a word": sum(len(word) * times for word, times in counts.items()) / total,
            **{f"{name} in 1,000 words": 1000 * times / total for name, times in rates.items()},
        }

    of_questioned, of_known = map(measures, texts, words)
    return [Trait(name, round(v, 1), round(of_known[name], 1)) for name, v in of_questioned.items()]
