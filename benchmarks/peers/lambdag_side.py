"""The PyPI package lambdag on token streams that benchmarks/lambdag.py sends as JSON."""

import json
import math
import sys
import time

from lambdag import LambdaGMethod
from lambdag.language_models import KneserNeyLanguageModel


def log_probabilities(training, text, order, discount):
    model = KneserNeyLanguageModel(order, discount)
    for sentence in training:
        model.fit(sentence)
    return [math.log10(chance) for sentence in text for chance in model.probabilities(sentence)]


def main():
    job = json.load(sys.stdin)
    method = LambdaGMethod(
        basis="tokens",
        order=job["order"],
        smoothing="kneser_ney",
        lowercasing=False,
        sentenize=True,
        num_references=job["repetitions"],
        random_seed=0,
    )
    pool = list(map(tuple, job["pool"]))
    seconds, tables = 0.0, []
    for problem in job["problems"]:
        known, questioned = (list(map(tuple, problem[side])) for side in ("known", "questioned"))
        reference = [pool[sentence] for sentence in problem["allowed"]]
        started = time.perf_counter()
        # The package's step for one problem, so that its tokeniser is not on the clock.
        method._lambdag_score(known, questioned, reference)
        seconds += time.perf_counter() - started
        trainings = [known, *([pool[each] for each in sample] for sample in problem["samples"])]
        tables.append(
            [log_probabilities(t, questioned, job["order"], job["discount"]) for t in trainings]
        )
    json.dump({"seconds": seconds, "log_probabilities": tables}, sys.stdout)


if __name__ == "__main__":
    main()
