"""Experiments I to IV of Halvani and Steinebach 2014, from the scores of one grid of runs."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from statistics import median

import numpy as np

from whosehand.errors import WhosehandError
from whosehand.metrics.measures import Floats, accuracy, c_at_1, defined, final
from whosehand.metrics.scopes import Scopes
from whosehand.research.papers import vebav_published as paper
from whosehand.research.papers.tables import PAPER_CORPUS, PaperTable, published_for

Choice = tuple[str, float]  # a feature set and a Minkowski power

GRID: list[Choice] = list(product(paper.FEATURES, paper.POWERS))
_MEAN_SCORE = "ρ·c@1 is the paper's AUC·c@1, whose AUC is the mean score. Final uses the ROC area."
_UNANSWERED = (
    "Unanswered counts as wrong. At high powers many gaps fall below epsilon, and in most problems "
    "no word 3-gram (F10, F11) is in every chunk and the unknown text."
)
_THEIR_CHOICES = "The paper's figures are for its own choices, which Table 7b tries."


class Experiments:
    """`scores` is the cells of GRID by problems; `order` lists the problems by name."""

    def __init__(self, scopes: Scopes, scores: Floats, order: Sequence[int]) -> None:
        self.truth = scopes.truth
        self.scores = dict(zip(GRID, scores, strict=True))
        rank = np.argsort(order)
        self.train, self.test = {}, {}
        for group, rows in zip(scopes.groups, scopes.members, strict=True):
            if len(rows) < 2:
                raise WhosehandError(f"{group} has one problem with truth, and a split needs two.")
            by_name = rows[np.argsort(rank[rows])]
            self.train[group], self.test[group] = np.split(by_name, [len(rows) * 4 // 5])
        self.all_train = np.concatenate(list(self.train.values()))
        self.best = {group: self._best_on(rows) for group, rows in self.train.items()}

    def tables(self) -> list[PaperTable]:
        general = dict.fromkeys(self.test, (paper.GENERAL_FEATURES, paper.GENERAL_POWER))
        theirs = {
            group: choice for group in self.test if (choice := published_for(group, paper.CHOICES))
        }
        title = "on the test part"
        return [
            self._split(),
            self._powers(),
            *self._feature_sets(),
            self._votes(),
            self._choices(),
            PaperTable(
                "Table 6",
                f"F12 and power 0.6 {title}",
                self._tested(general, paper.TABLE_6),
                [_MEAN_SCORE],
            ),
            PaperTable(
                "Table 7",
                f"Our choices {title}",
                self._tested(self.best, paper.TABLE_7),
                [_THEIR_CHOICES],
            ),
            PaperTable(
                "Table 7b", f"The paper's choices {title}", self._tested(theirs, paper.TABLE_7)
            ),
        ]

    def _split(self) -> PaperTable:
        rows = []
        for group, test in self.test.items():
            size, same = published_for(group, paper.TABLE_3) or (None, None)
            ours = {"problems": len(test), "paper problems": size}
            rows.append(
                {"group": group, **ours, "same": int(self.truth[test].sum()), "paper same": same}
            )
        title = "The test part: the last fifth of each group, by name"
        return PaperTable("Table 3", title, rows, [PAPER_CORPUS])

    def _powers(self) -> PaperTable:
        rows = [
            {
                "power": f"{power:g}",
                "accuracy": median(
                    self._accuracy(self.scores[features, power], self.all_train)
                    for features in paper.FEATURES
                ),
            }
            for power in paper.POWERS
        ]
        title = "Experiment I: training accuracy by power, median of the feature sets"
        note = "The paper prints no figures here. It finds 0.2 to 1 good, and 0.6 best."
        return PaperTable("Figure 1", title, rows, [note, _UNANSWERED])

    def _feature_sets(self) -> tuple[PaperTable, PaperTable]:
        found = {
            features: {
                group: self._accuracy(self.scores[features, paper.GENERAL_POWER], rows)
                for group, rows in self.train.items()
            }
            for features in paper.FEATURES
        }
        medians = {features: median(groups.values()) for features, groups in found.items()}
        top = sorted(medians, key=lambda features: -medians[features])[:3]
        return (
            PaperTable(
                "Figure 2",
                "Experiment II: training accuracy at power 0.6, median of the groups",
                [
                    {"features": name, "accuracy": figure, "paper": paper.FIGURE_2.get(name)}
                    for name, figure in medians.items()
                ],
                ["The paper states only three of its bars."],
            ),
            PaperTable(
                "Figure 3",
                "Experiment II: training accuracy of our best three feature sets",
                [{"group": g, **{name: found[name][g] for name in top}} for g in self.train],
            ),
        )

    def _votes(self) -> PaperTable:
        def voted(members: Sequence[str]) -> float:
            scores = np.median([self.scores[each, paper.GENERAL_POWER] for each in members], axis=0)
            return self._accuracy(scores, self.all_train)

        odd = [members for size in (1, 3, 5) for members in combinations(paper.VOTERS, size)]
        ranked = sorted(odd, key=lambda members: -voted(members))
        rows = [
            {
                "vote": " ".join(members),
                "rank": ranked.index(members) + 1 if members in ranked else None,
                "accuracy": voted(members),
                "paper": paper.TABLE_4.get(members),
            }
            for members in dict.fromkeys([*ranked[:5], *paper.TABLE_4])
        ]
        title = "Experiment III: our best five of the 32 votes, and the paper's"
        note = "Two of the paper's votes include F3, which is not among the six sets that it names."
        return PaperTable("Table 4", title, rows, [note])

    def _choices(self) -> PaperTable:
        rows = []
        for group, train in self.train.items():
            theirs = published_for(group, paper.CHOICES)
            rows.append(
                {
                    "group": group,
                    "choice": _label(self.best[group]),
                    "accuracy": self._accuracy(self.scores[self.best[group]], train),
                    "paper choice": theirs and _label(theirs),
                    "paper": published_for(group, paper.TABLE_5),
                    "ours there": theirs and self._accuracy(self.scores[theirs], train),
                }
            )
        note = f"Each is the best of {len(GRID)} on the same problems, so it flatters: see Table 7."
        return PaperTable("Table 5", "Experiment IV: the best cell in training", rows, [note])

    def _tested(
        self, choices: Mapping[str, Choice], published: Sequence[tuple[float, float]]
    ) -> list[dict[str, object]]:
        rows: list[dict[str, object]] = []
        for group, choice in choices.items():
            truth, scores = self.truth[self.test[group]], self.scores[choice][self.test[group]]
            their_accuracy, their_product = published_for(group, published) or (None, None)
            rows.append(
                {
                    "group": group,
                    "choice": _label(choice),
                    "accuracy": float(accuracy(truth, scores)),
                    "paper accuracy": their_accuracy,
                    "ρ·c@1": float(scores.mean() * c_at_1(truth, scores)),
                    "paper ρ·c@1": their_product,
                    "final": defined(final(truth, scores)),
                }
            )
        return rows

    def _best_on(self, rows: np.ndarray) -> Choice:
        return max(GRID, key=lambda choice: self._accuracy(self.scores[choice], rows))

    def _accuracy(self, scores: Floats, rows: np.ndarray) -> float:
        return float(accuracy(self.truth[rows], scores[rows]))


def _label(choice: Choice) -> str:
    return f"{choice[0]}, {choice[1]:g}"
