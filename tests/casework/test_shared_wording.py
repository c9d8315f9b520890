"""Wording that texts share in order: prompts are cut, and one source gives no ratio."""

import random
from functools import cache
from itertools import accumulate

import pytest
from support import EXAMPLES

import whosehand
from whosehand import Document
from whosehand.casework.cleaning.material import material_of
from whosehand.casework.cleaning.questions import dispute_of
from whosehand.casework.request import Exhibit
from whosehand.corpus import alignment
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold
from whosehand.progress import unheard

LETTER = (EXAMPLES / "case" / "letter.txt").read_text()
# Letters, a word's fewest and most, the space, the full stop and the question mark.
SCRIPTS = {
    "latin": ("abcdefghiklmnoprstuvwy", 2, 8, " ", ".", "?"),
    "arabic": ("ابتثجحخدذرزسشصضطعغفقكلمنهوي", 2, 6, " ", ".", "؟"),
    "chinese": ([chr(0x4E00 + step) for step in range(1500)], 2, 2, "", "。", "？"),
    "thai": ("กขคงจชดตทนบปผพมยรลวสหอา", 3, 5, "", " ", "?"),
}
ZIPF = list(accumulate(1 / rank for rank in range(1, 3001)))


@cache
def vocabulary(script):
    letters, fewest, most, *_ = SCRIPTS[script]
    chance = random.Random(script)
    return ["".join(chance.choices(letters, k=chance.randint(fewest, most))) for _ in ZIPF]


def drawn(chance, words, script="latin"):
    return chance.choices(vocabulary(script), cum_weights=ZIPF, k=words)


def written(words, script="latin"):
    *_, space, stop, _ = SCRIPTS[script]
    sentences = (words[at : at + 13] for at in range(0, len(words), 13))
    return space.join(space.join(each).capitalize() + stop for each in sentences)


def text(chance, words=300, script="latin"):
    return written(drawn(chance, words, script), script)


def reworded(chance, words, script="latin"):
    """Half of the words are kept. Each of the others gives way to none, one or two."""
    new = (
        [w] if chance.random() < 0.5 else drawn(chance, chance.randrange(3), script) for w in words
    )
    return [word for own in new for word in own]


def prompts_of(chance, number, script="latin"):
    *_, space, _, mark = SCRIPTS[script]
    words = (drawn(chance, chance.randint(2, 9), script) for _ in range(number))
    return [space.join(each).capitalize() + mark for each in words]


def filled(chance, prompts, script="latin"):
    """A form, and its answers alone."""
    answers = [text(chance, 320 // len(prompts), script) for _ in prompts]
    return "\n".join(map("\n".join, zip(prompts, answers, strict=True))), "\n".join(answers)


def exhibits_of(rows):
    exhibits = [
        Exhibit(role, f"{role} {place}", author, text_digest(each), "", "english")
        for place, (role, author, each) in enumerate(rows)
    ]
    return exhibits, {text_digest(each): each for *_, each in rows}


def question(questioned, *known, reference=()):
    rows = [("questioned", None, questioned), *(("known", "ann", each) for each in known)]
    rows += [("reference", f"w{at}", each) for at, each in enumerate(reference)]
    return dispute_of(*exhibits_of(rows), True).questions[0]


@pytest.mark.parametrize("script", SCRIPTS)
def test_prompts_are_cut_and_the_answers_are_left(script):
    chance, exact = random.Random(1), 0
    for number in range(4, 21):
        prompts = prompts_of(chance, number, script)
        (form, answers), (other, _) = (filled(chance, prompts, script) for _ in range(2))
        found = question(form, other)
        left = " ".join(work.text for work in (*found.questioned, *found.known["ann"]))
        assert not found.fault and not found.parallels
        assert len(found.questioned[0].text) > 0.9 * len(fold(answers))
        exact += not any(fold(prompt) in left for prompt in prompts)
    assert exact >= 16


def test_a_form_that_a_text_holds_many_times_is_cut_wherever_it_comes():
    prompts = prompts_of(chance := random.Random(2), 6)
    diary = "\n".join(filled(chance, prompts)[0] for _ in range(7))
    (work,) = question(filled(chance, prompts)[0], diary).known["ann"]
    assert not any(prompt in work.text for prompt in prompts)


def test_pet_phrases_in_no_fixed_order_stay():
    chance, kept = random.Random(3), 0
    for _ in range(40):
        phrases = prompts_of(chance, 8)
        one, other = (filled(chance, chance.sample(phrases, 8))[0] for _ in range(2))
        kept += [work.text for work in question(one, other).questioned] == [fold(one)]
    assert kept >= 37


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_rewording_has_one_source_and_the_same_words_in_another_order_have_not(script):
    chance, codes = random.Random(4), []
    for _ in range(20):
        source = drawn(chance, 300, script)
        texts = reworded(chance, source, script), chance.sample(source, len(source))
        found = [question(written(each, script), written(source, script)) for each in texts]
        codes.append(tuple(each.fault and each.code for each in found))
    assert codes.count(("one-source", None)) >= 19


def test_a_reworded_part_is_cut_and_the_rest_is_weighed():
    source, own = drawn(chance := random.Random(5), 200), text(chance, 900)
    found = question(f"{own} {written(reworded(chance, source))}", written(source), text(chance))
    assert not found.fault and len(found.known["ann"]) == 1
    assert len(found.questioned[0].text) == pytest.approx(len(own), rel=0.05)
    assert found.parallels[0].share < 0.25 < 0.8 < found.parallels[0].other_share


def test_a_source_in_the_reference_goes_and_takes_nothing_along():
    source = drawn(chance := random.Random(6), 300)
    asked = written(reworded(chance, source))
    found = question(asked, text(chance), reference=[written(source), text(chance)])
    assert (found.fault, list(found.reference)) == (None, ["w1"])
    assert found.questioned[0].text == asked


def test_among_many_each_rewording_or_copy_is_paired_and_few_pairs_are_aligned(monkeypatch):
    chance, align, calls = random.Random(7), alignment._align, []
    monkeypatch.setattr(alignment, "_align", lambda *two: calls.append(1) or align(*two))
    sources, prompts = [drawn(chance, 200) for _ in range(200)], prompts_of(chance, 6)
    rows = [("known", f"w{at}", written(each)) for at, each in enumerate(sources)]
    rows += [("questioned", f"x{at}", written(reworded(chance, sources[at]))) for at in range(9)]
    rows += [("questioned", "x9", written(sources[9])), ("questioned", "w10", written(sources[10]))]
    rows += [("questioned", f"y{at}", filled(chance, prompts)[0]) for at in range(100)]
    material = material_of(*exhibits_of(rows), unheard)
    pairs = {(each.author, each.other_author, each.is_copy) for each in material.parallels}
    assert pairs == {(f"x{at}", f"w{at}", at == 9) for at in range(10)} | {("w10", "w10", True)}
    assert {f"w{at}" for at in range(9)} < {work.author for work in material.works}
    assert not any(prompt in work.text for work in material.works for prompt in prompts)
    assert len(calls) < 4 * len(rows)


@pytest.fixture
def memory():
    with whosehand.open(":memory:") as workspace:
        yield workspace


@pytest.fixture
def retold():
    """The letter with every third word changed."""
    words, chance = LETTER.split(), random.Random(8)
    words[::3] = chance.choices(["quite", "then", "also", "that", "very"], k=len(words[::3]))
    return Document(" ".join(words), "retold.txt", author="bo")


def test_a_case_keeps_the_matching_passages(memory, retold):
    case = memory.verify(retold, Document(LETTER, "letter.txt", author="ann"))
    found = case.as_json()
    assert (found["log10_lr"], found["reason_codes"]) == (None, ["one-source"])
    (parallel,) = found["parallels"]
    assert (parallel["text"], parallel["other"]) == ("retold.txt", "letter.txt")
    for ours, theirs in parallel["passages"]:
        assert ours in fold(retold.text) and theirs in fold(LETTER)
        assert len(set(ours.split()) & set(theirs.split())) > len(set(ours.split())) / 2
    assert memory.case(case.name).as_json() == found and memory.replay(case.name).same


@pytest.mark.parametrize("others", [2, 60])
def test_nobody_is_named_for_a_rewording_among_few_or_many(memory, retold, others):
    words = [
        w
        for path in (EXAMPLES / "case" / "others").rglob("*.txt")
        for w in path.read_text().split()
    ]
    chance = random.Random(9)
    crowd = [Document(written(chance.sample(words, 150)), author=f"w{n}") for n in range(others)]
    case = memory.attribute(retold, [Document(LETTER, author="ann"), *crowd], closed=True)
    (finding,) = case.findings
    assert finding.best is None and "one source" in finding.conclusion("attribute")
    assert [each.other_author for each in finding.parallels] == ["ann"]


def test_a_screen_and_links_give_the_reason_and_the_source(memory, retold):
    letter = Document(LETTER, "letter.txt", author="ann")
    (claim,) = memory.screen(retold, letter).as_json()
    (pair,) = (links := memory.link([retold, letter])).as_json()
    assert "No pair could be weighed" in whosehand.render(links)
    assert "letter.txt" not in " ".join(claim["reasons"])
    for row in (claim, pair):
        assert (row["log10_lr"], row["reason_codes"]) == (None, ["one-source"])
    assert [each["other"] for each in claim["parallels"]] == ["letter.txt"]
    assert [each["other"] for each in pair["parallels"]] == ["retold.txt"]
    assert not pair["linked"]
