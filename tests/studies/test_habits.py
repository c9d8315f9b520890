"""The habits that a report shows."""

import re
from random import Random

import pytest
from support import EXAMPLES

import whosehand
from whosehand import Document
from whosehand.features.count_cache import CountCache
from whosehand.features.text import Text
from whosehand.style.contributions import contributions
from whosehand.style.model import StyleModel
from whosehand.style.views import PHRASES, collection_views

CASE = EXAMPLES / "case"
LETTER = (CASE / "letter.txt").read_text()
KNOWN = [path.read_text() for path in sorted((CASE / "known").iterdir())]


def explained(questioned, known, **options):
    with whosehand.open(":memory:") as workspace:
        known = [Document(text) for text in known]
        return workspace.verify(Document(questioned), known, explain=True, **options)


def sprinkled(text, *phrases):
    random = Random(text)
    return " ".join(
        f"{w} {random.choice(phrases)}" if random.random() < 0.12 else w for w in text.split()
    )


@pytest.mark.parametrize("reference", [None, CASE / "others"])
def test_a_reader_who_counts_gets_the_same_figures(reference):
    case = explained(LETTER, KNOWN, reference=reference)
    habits, texts = case.explanations[0].habits, [LETTER, *KNOWN]
    assert {habit.weight > 0 for habit in habits} == {True, False}
    for habit in habits:
        edges = (
            rf"\b{item}\b" if item[0].isalpha() else re.escape(item)
            for item in habit.feature.split()
        )
        pattern = re.compile(r"\s*".join(edges), re.I)
        counts = [len(pattern.findall(text)) for text in texts]
        assert habit.times == (counts[0], sum(counts[1:])), habit.feature
        assert habit.in_questioned == pytest.approx(1000 * counts[0] / case.findings[0].words)
        assert len(habit.quotations) == sum(map(bool, habit.times))
        for place, *pieces in habit.quotations:
            assert "".join(pieces) in Text(texts[place]).folded.string


def test_contractions_stay_whole_and_names_and_topics_stay_out():
    planted = "we've", "didn't", "Beijing", "tariffs", "May", "US"
    case = explained(sprinkled(LETTER, *planted), [sprinkled(text, *planted) for text in KNOWN])
    features = [habit.feature for habit in case.explanations[0].habits]
    assert "we've" in features or "didn't" in features
    words = {word for feature in features for word in feature.split()}
    assert not words & {"ve", "t", "didn", "'", "beijing", "tariffs", "may", "us"}


def test_the_parts_of_a_likeness_add_up_to_it():
    library = CountCache()
    texts = [library.add(text) for text in (LETTER, *KNOWN)]
    view = StyleModel.fit(texts, library, collection_views)[0].views[PHRASES]
    counts = [view.features.count(Text(text)) for text in (LETTER, KNOWN[0])]
    one, other = view.place(counts)
    assert contributions(view, *counts).parts.sum() == pytest.approx(one @ other, abs=1e-5)
