"""Which words a case is judged on."""

import random
import tracemalloc

from support import EXAMPLES, prose

from whosehand.casework.cleaning.questions import dispute_of
from whosehand.casework.request import Exhibit
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold

LETTER = (EXAMPLES / "case" / "letter.txt").read_text()
FRENCH = (
    "Je vous écris au sujet des vélos qui encombrent notre entrée depuis le printemps, et que "
    "personne ne semble vouloir ranger dans la remise, dont la clé aurait été perdue l'an dernier. "
) * 4
KNOWN = [("ann", prose("ann", seed, 400)) for seed in range(2)]
OTHERS = [(f"w{author}", prose(author, seed, 200)) for author in range(6) for seed in range(2)]


def cleaned(questioned, known=KNOWN, reference=OTHERS, together=False, **more):
    rows = [("questioned", None, text) for text in questioned]
    rows += [("known", *each) for each in known] + [("reference", *each) for each in reference]
    exhibits = [
        Exhibit(role, f"{role}#{place}", author, text_digest(text), "", **more)
        for place, (role, author, text) in enumerate(rows)
    ]
    return dispute_of(exhibits, {text_digest(text): text for *_, text in rows}, together)


def texts(works):
    return [work.text for work in works]


def material(each):
    sides = [{name: texts(own) for name, own in s.items()} for s in (each.known, each.reference)]
    return each.language, texts(each.questioned), sides, each.fault


def test_a_shared_passage_is_cut_from_both_sides_and_counted():
    own, known = prose("bo", 0, 200), KNOWN[0][1].split()
    result = cleaned([f"{own} {' '.join(known[:150])}"])
    (question,) = result.questions
    assert (texts(question.questioned), question.fault) == ([own], None)
    assert " ".join(known[150:]) in texts(question.known["ann"])
    for account in result.accounts[:2]:
        assert account.left_out == {"passages on both sides": 150}
        assert account.used == account.words - 150


def test_a_writer_is_left_with_the_same_words_as_reference_and_as_rival():
    own, quoted = prose("bo", 0, 200), OTHERS[0][1].split()
    asked = f"{own} {' '.join(quoted[:30])}"
    others = [*OTHERS, ("w1", OTHERS[2][1][:700]), ("w2", FRENCH), ("w3", f"> Hers.\n\n{LETTER}")]
    (beside,), (among,) = (
        cleaned([asked], *sides).questions for sides in ((KNOWN, others), (KNOWN + others, []))
    )
    assert texts(beside.questioned) == texts(among.questioned) == [own]
    assert " ".join(quoted[30:]) in texts(beside.reference["w0"])
    known, reference = material(beside)[2]
    assert known | reference == material(among)[2][0]
    assert "cut from reference#3 and from questioned#0 (30 words)" in " ".join(beside.warnings)


def test_the_questioned_texts_copy_in_the_reference_takes_nothing_from_it():
    (question,) = cleaned([OTHERS[0][1]]).questions
    assert (texts(question.questioned), question.fault) == ([OTHERS[0][1]], None)
    assert texts(question.reference["w0"]) == [OTHERS[1][1]]


def test_a_patchwork_of_the_reference_is_not_called_a_copy_of_a_known_text():
    patchwork = " ".join(word for _, text in OTHERS for word in text.split()[:20])
    assert "copy of known or reference texts" in cleaned([patchwork]).questions[0].fault


def test_a_copy_with_a_change_every_ten_words_is_still_a_copy():
    words = KNOWN[0][1].split()
    words[::11] = ["indeed"] * len(words[::11])
    assert "copy of a known text" in cleaned([" ".join(words)]).questions[0].fault


def test_one_of_several_that_is_a_copy_is_dropped():
    (question,) = cleaned([LETTER, KNOWN[0][1]], together=True).questions
    assert (texts(question.questioned), question.fault) == ([fold(LETTER)], None)


def test_no_questioned_text_changes_what_another_is_judged_on():
    known = [*KNOWN, ("bo", FRENCH)]
    batch = [LETTER, KNOWN[0][1][:900], OTHERS[0][1], *(f"{n} {FRENCH}" for n in range(3))]
    together = cleaned(batch, known).questions
    for text, question in zip(batch, together, strict=True):
        alone = cleaned([text], known).questions[0]
        assert material(question)[:3] == material(alone)[:3]
    assert [each.language for each in together] == ["english"] * 3 + ["french"] * 3
    assert together[0].reference is together[1].reference


def test_a_chats_short_lines_are_joined_and_none_is_dropped():
    draw = random.Random(0)
    words = LETTER.split()
    lines = [" ".join(draw.choices(words, k=3)) for _ in range(600)] + ["ok merci ciao"] * 20
    result = cleaned([prose("ann", 9)], [("ann", line) for line in lines])
    assert len(result.questions[0].known["ann"]) == 4
    assert all(account.used == account.words for account in result.accounts)
    again = cleaned(lines[100:300], [("ann", line) for line in lines], together=True)
    assert "copy of a known text" in again.questions[0].fault


def test_texts_that_share_a_work_are_one():
    (question,) = cleaned([LETTER, prose("bo", 0)], work="book").questions
    assert [len(works) for works in (question.questioned, question.known["ann"])] == [1, 1]


def test_each_missing_reference_author_has_a_reason():
    more = [("Ann", prose("ann", 5)), ("alias", KNOWN[0][1]), ("luc", FRENCH), ("fwd", "> Hers.")]
    assert cleaned([LETTER], reference=OTHERS + more).absent == {
        "Ann": "the candidate's texts",
        "alias": "texts that may be the candidate's",
        "fwd": "quotations",
        "luc": "texts in another language",
    }


def test_a_formula_of_the_reference_goes_from_the_questioned_text():
    notice = "This message is meant for its addressee alone, and may hold privileged information."
    reference = [
        (author, f"{text} Yours, {n}. {notice}") for n, (author, text) in enumerate(OTHERS)
    ]
    (question,) = cleaned([f"{LETTER}\n{notice}"], reference=reference).questions
    assert texts(question.questioned) == [fold(LETTER)]


def test_thousands_of_messages_take_little_memory():
    words, draw = [f"w{number}" for number in range(999)], random.Random(0)
    known, reference = (
        [(name, " ".join(draw.choices(words, k=9))) for _ in range(4000)] for name in "ab"
    )
    tracemalloc.start()
    result = cleaned([LETTER], known, reference, language="english")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6  # a table of all pairs would take 128 MB
    assert sum(bool(account.used) for account in result.accounts) == 8001


def test_of_two_drafts_of_a_message_one_is_kept_whole():
    shared = prose("ann", 7, 60)
    drafts = [f"{prose('ann', 8, 5)} {shared}", f"{prose('ann', 9, 9)} {shared}"]
    (question,) = cleaned([LETTER], [*KNOWN, *(("ann", each) for each in drafts)]).questions
    assert set(texts(question.known["ann"])) == {drafts[1], *(text for _, text in KNOWN)}
