"""Generated texts by authors with distinct habits, and trials made of them."""

import random
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.arrays import Flags
from whosehand.features.count_cache import CountCache
from whosehand.verifiers.base import Scorer, SupervisedVerifier, Verifier
from whosehand.verifiers.scoring import checked_scores, exclusions_of, training_of

Writer = Callable[[object, object, int], str]  # from an author, a seed and a number of words

# Letters, then the space, the comma and the full stop.
SCRIPTS: dict[str, tuple[Sequence[str], str, str, str]] = {
    "Greek": ("αβγδέζηθίκλμνξόπρστύφχψώς", " ", ",", "."),
    "Cyrillic": ("абвгдеёжзийклмнопрстуыя", " ", ",", "."),
    "Arabic": ("ابتثجحخدذرزسشصضطعغفقكلمنهوي", " ", "،", "."),
    "Hindi": (["का", "खि", "गी", "घु", "चे", "जो", "तं", "दै", "न्", "प", "म", "र"], " ", ",", "।"),
    "Chinese": ([chr(0x4E00 + 37 * step) for step in range(90)], "", "，", "。"),
    "Japanese": ("あいうえおかきくけこさしすせそのはをにアイウカキ山川日本人", "", "、", "。"),
}


@lru_cache(maxsize=512)
def prose(author: object, seed: object, words: int = 250) -> str:
    """Random sentences in which each author has habits of their own."""
    habits, chance = random.Random(f"author {author}"), random.Random(f"text {author} {seed}")
    common = """the of and to in that it was for with but as on not by at from which when there
    however because while upon very quite rather so then also would could this they we had"""
    topics = """house river market letter garden window morning road winter table paper engine
    harbour school forest candle bridge dinner walked opened carried noticed waited green old"""
    vocabulary = common.split() + topics.split()
    weights = [habits.lognormvariate(0, 0.8) for _ in vocabulary]
    commas, length = habits.uniform(0.02, 0.2), habits.randint(7, 20)
    sentences = []
    while words > 0:
        drawn = chance.choices(vocabulary, weights, k=max(3, int(chance.gauss(length, 3))))
        body = [word + "," * (chance.random() < commas) for word in drawn[:-1]]
        sentences.append(" ".join([*body, drawn[-1]]).capitalize() + ".")
        words -= len(drawn)
    return " ".join(sentences)


@cache
def writer_in(script: str) -> Writer:
    """The same habits, with each word spelt in another script."""
    letters, space, comma, stop = SCRIPTS[script]

    @cache
    def spell(word: str) -> str:
        bare = word.strip(",.").lower()
        spelt = "".join(random.Random(bare).choices(letters, k=len(bare) if space else 2))
        return spelt + comma * word.endswith(",") + stop * word.endswith(".")

    return lambda author, seed, words: space.join(map(spell, prose(author, seed, words).split()))


class SyntheticCorpus:
    """A pool, and sixteen trials with one to three known texts. The even ones are by one author."""

    def __init__(self, write: Writer = prose, impostors: int = 36) -> None:
        self.library, self._write = CountCache(), write
        names = [f"impostor {number}" for number in range(impostors)]
        self.pool = Pool(
            tuple(self._add(name, 0) for name in names), tuple((name,) for name in names)
        )
        self.trials, self.truth = self._problems(range(16))

    def _add(self, author: object, text: object) -> str:
        return self.library.add(self._write(author, text, 450))

    def _problems(self, authors: range) -> tuple[list[Trial], Flags]:
        trials = [
            Trial(
                self._add(f"other {author}" if author % 2 else author, "questioned"),
                tuple(self._add(author, text) for text in range(1 + author % 3)),
            )
            for author in authors
        ]
        return trials, np.array(authors) % 2 == 0

    def trial(self, questioned: str, *known: str) -> Trial:
        return Trial(self.library.add(questioned), tuple(map(self.library.add, known)))

    def fitted(self, verifier: Verifier, seed: int = 0) -> Scorer:
        """A supervised verifier learns from sixty trials by other authors."""
        pool = self.pool if verifier.uses_pool else Pool()
        if isinstance(verifier, SupervisedVerifier):
            training = training_of(*self._problems(range(16, 76)), pool, self.library)
            return verifier.learn(training, pool, self.library, seed)
        return verifier.fit(pool, self.library, seed)

    def scores(
        self, verifier: Verifier, trials: Sequence[Trial] = (), scorer: Scorer | None = None
    ) -> Scores:
        """As a run would get them."""
        exclusions = exclusions_of(self.pool, self.library) if verifier.uses_pool else None
        batch = Batch.of(trials or self.trials, self.library, exclusions)
        return checked_scores(scorer or self.fitted(verifier), batch)

    def auc(self, verifier: Verifier, trials: Sequence[Trial] = ()) -> float:
        """NaN if any trial goes unanswered."""
        raw = verifier.graded(self.scores(verifier, trials)).raw
        return float(1 + np.sign(raw[self.truth, None] - raw[~self.truth]).mean()) / 2
