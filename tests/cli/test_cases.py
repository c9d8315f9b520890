"""verify and attribute, on the example case and on made-up authors."""

import random
import re
import shutil
import textwrap
from pathlib import Path

import docx
import pytest
from fpdf import FPDF
from support import EXAMPLES, prose, write_texts

import whosehand
from whosehand.reports.case.summary import print_case

CASE = EXAMPLES / "case"
LETTER = (CASE / "letter.txt").read_text()
FRENCH = (
    "Je vous écris au sujet des vélos qui encombrent notre entrée depuis le printemps, et que "
    "personne ne semble vouloir ranger dans la remise, dont la clé aurait été perdue l'an dernier. "
)


@pytest.fixture
def verify(cli):
    """Verifies a copy of the example case, which the test may have changed."""
    shutil.copytree(CASE, ".", dirs_exist_ok=True)

    def call(questioned="letter.txt", known="known", *more, reference="others"):
        more += ("--reference", reference) if reference else ()
        return cli("verify", questioned, known, *more, "--format", "json").json

    return call


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return path


def said(result, words):
    return any(words in warning for warning in result["warnings"])


def test_the_candidates_letter_is_theirs_and_anothers_is_not(verify):
    result = verify()
    assert (result["verdict"], result["warnings"]) == ("same", [])
    low, high = result["interval"]
    assert 0 < low <= result["log10_lr"] <= high <= result["validation"]["bounds"][1]
    assert not result["validation"]["borrowed"] and result["reason_codes"] == []
    shutil.move("others/writer-03", "stranger")
    assert verify("stranger/boiler.txt")["log10_lr"] < -0.3


def test_a_small_case_gets_a_ratio_from_trials_like_it(verify):
    write_texts(Path("eight"), range(8), each=2, words=520)
    known = write("one.txt", prose(50, 0, 500))
    asked = write("q.txt", prose(50, 1, 200))
    result = verify(asked, known, "--background", "none", reference="eight")
    assert result["log10_lr"] > 0.3
    trials = result["validation"]
    longer = verify(
        write("long.txt", prose(50, 1, 1500)), known, "--background", "none", reference="eight"
    )
    assert 100 < trials["questioned_words"] < 300 < 600 < longer["validation"]["questioned_words"]
    assert 0 < trials["errors"]["near_strangers"]["trials"] < trials["different_trials"]


def test_every_format_and_layout_gives_the_same_answer(verify):
    paragraphs = LETTER.strip().split("\n\n")
    word, pdf = docx.Document(), FPDF()
    pdf.add_page()
    pdf.set_font("Times", size=12)
    for paragraph in paragraphs:
        word.add_paragraph(paragraph.replace("'", "’"))
        pdf.multi_cell(0, 6, paragraph, new_x="LMARGIN")
    word.save("q.docx")
    pdf.output("q.pdf")
    write("q.html", "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs))
    write("q.txt", textwrap.fill(LETTER, 40))
    plain = verify()
    for path in Path("others").glob("*/*.txt"):
        path.write_text(textwrap.fill(path.read_text(), 60).replace("'", "’"))
    for path in Path("others").iterdir():
        path.rename(path.with_name(path.name[::-1]))
    for suffix in ("txt", "docx", "html", "pdf"):
        result = verify(f"q.{suffix}")
        assert (result["verdict"], result["log10_lr"]) == (plain["verdict"], plain["log10_lr"])


@pytest.mark.parametrize(
    ("source", "copy", "words"),
    [
        ("letter.txt", "others/writer-01/draft.txt", "a copy of the questioned text"),
        ("known/train.txt", "known/again.txt", "a copy of another"),
        ("known/train.txt", "others/mystery/train.txt", "perhaps the candidate"),
        ("others/writer-01/boiler.txt", "others/writer-01/again.txt", "a copy of another"),
    ],
)
def test_near_copies_are_dropped_and_named(verify, source, copy, words):
    clean = verify()
    write(copy, Path(source).read_text().replace(" and ", " & ", 2)[:-40])
    result = verify()
    assert result["log10_lr"] == clean["log10_lr"]
    assert said(result, words)
    assert said(result, copy)


def test_the_candidate_is_found_in_the_reference_by_name(verify):
    shutil.move("others/writer-01/boiler.txt", "q.txt")
    Path("Writer-01").mkdir()
    shutil.move("others/writer-01/dinner.txt", "Writer-01")
    result = verify("q.txt", "Writer-01")
    assert said(result, "Left writer-01 out")
    assert len(result["read"][2]["authors"]) == 9


def test_a_quotation_is_no_evidence(verify):
    shutil.move("others/writer-03", "stranger")
    write(
        "q.txt", Path("stranger/boiler.txt").read_text() + Path("known/train.txt").read_text()[:350]
    )
    result = verify("q.txt")
    assert said(result, "were cut from known/train.txt")
    assert result["verdict"] != "same"


@pytest.mark.parametrize(
    ("questioned", "known", "reason"),
    [
        (LETTER[:120], None, "too little text"),
        ("Yes.", None, "too little text"),
        (LETTER[:300] * 10, None, "too little text"),
        (LETTER, (CASE / "known/train.txt").read_text()[:120], "too little text"),
        (FRENCH * 9, None, "across languages"),
        (LETTER, FRENCH * 20, "across languages"),
        (LETTER, LETTER.upper(), "a copy of a known text"),
    ],
    ids=["short", "a word", "repeated", "short known", "French", "French known", "its own copy"],
)
def test_unfit_texts_never_get_a_confident_answer(verify, questioned, known, reason):
    result = verify(write("q.txt", questioned), write("k.txt", known) if known else "known")
    assert result["verdict"] == "inconclusive"
    assert abs(result["log10_lr"] or 0) <= 0.5
    assert said(result, reason)


@pytest.mark.parametrize("reference", [None, "two", "french"])
def test_with_little_or_no_reference_the_background_gives_the_verdict(verify, reference):
    for folder in sorted(Path("others").iterdir())[:2]:
        shutil.copytree(folder, Path("two", folder.name))
    write("french/a/one.txt", FRENCH * 9)
    result = verify(reference=reference)
    assert result["log10_lr"] > 0.5
    assert "english-blogs" in result["validation"]["corpora"] and "background" in result["versions"]
    for tally in list(result["validation"]["errors"].values())[:3]:
        assert tally["wrong"] / tally["trials"] < tally["at_most"] < 0.3


def test_fifty_words_get_a_weaker_ratio_than_the_whole_letter(verify):
    whole = verify(reference=None)["log10_lr"]
    words = LETTER.split()
    parts = (write("q.txt", " ".join(words[at : at + 50])) for at in range(0, 250, 50))
    short = [verify(part, reference=None)["log10_lr"] for part in parts]
    assert 0 < sum(short) / 5 < 0.7 * whole


def in_welsh(*paths):
    """The texts are declared to be in a language that has no word list, and was never tried."""
    return [
        whosehand.Document(path.read_text(), author=path.parent.name, metadata={"language": "cy"})
        for path in paths
    ]


@pytest.mark.parametrize("authors", [0, 1, 2])
def test_where_nothing_can_calibrate_it_says_what_to_bring_and_describes(authors, capsys):
    sides = in_welsh(CASE / "letter.txt"), in_welsh(*(CASE / "known").iterdir())
    reference = in_welsh(*sorted(CASE.glob("others/*/*"))[: 3 * authors]) or None
    case = whosehand.open(":memory:").verify(*sides, reference=reference)
    assert (case.evidence.verdict, case.evidence.log10_lr) == ("inconclusive", None)
    assert (
        case.evidence.reason_codes == ["no-population"] and "Bring a reference" in case.warnings[0]
    )
    print_case(case, "table")
    assert "Commas in 1,000 words" in capsys.readouterr().out


def test_a_language_with_no_word_list_is_weighed_on_its_reference_with_borrowed_errors(capsys):
    sides = in_welsh(CASE / "letter.txt"), in_welsh(*(CASE / "known").iterdir())
    case = whosehand.open(":memory:").verify(*sides, reference=in_welsh(*CASE.glob("others/*/*")))
    assert case.evidence.verdict == "same" and case.findings[0].validation.borrowed
    print_case(case, "table")
    assert "No corpus in Welsh was tried" in " ".join(capsys.readouterr().out.split())


def test_with_no_background_english_rests_on_its_word_list(verify):
    result = verify("letter.txt", "known", "--background", "none", reference=None)
    assert result["verdict"] == "same" and "background" not in result["versions"]


def test_a_good_reference_can_strengthen_a_ratio(verify):
    write_texts(Path("peers"), range(1, 9), each=3, words=300)
    own, strangers = [], []
    for author in range(50, 56):
        known = write("k.txt", prose(author, 0, 900))
        for writer, results in ((author, own), (author + 100, strangers)):
            texts = write("q.txt", prose(writer, "asked", 400)), known
            alone, helped = (verify(*texts, reference=each) for each in (None, "peers"))
            assert alone["verdict"] == "inconclusive"
            assert abs(helped["log10_lr"]) > abs(alone["log10_lr"])
            results.append(helped)
    assert [each["verdict"] for each in own].count("same") >= 5
    assert all(each["log10_lr"] < 0 for each in strangers)
    assert "different" in {each["verdict"] for each in strangers}


def test_texts_unlike_anything_learnt_get_no_strong_ratio(verify):
    def listing(seed):
        chance = random.Random(seed)
        return " ".join(
            f"if (rate_{chance.randrange(99)} > {chance.randrange(999)}) {{ return the_total[i]; }}"
            for _ in range(90)
        )

    result = verify(write("q.txt", listing(1)), write("k.txt", listing(2)), reference=None)
    assert result["verdict"] == "inconclusive" and abs(result["log10_lr"] or 0) <= 0.5
    assert result["validation"] is None


def test_a_known_text_that_does_not_fit_the_rest_is_named(verify):
    assert not said(verify(reference=None), "does not fit")
    odd = (
        "omg sooo tired lol!! cant beleive its only tuesday... gonna go see {} w/ my bff 2nite :) "
    )
    chance = random.Random(0)
    words = [
        word
        for name in ["pizza", "amy", "tom", "jess", "films", "mum"]
        for word in odd.format(name).split()
    ]
    write("known/odd.txt", " ".join(chance.choices(words, k=280)))
    assert said(verify(reference=None), "known/odd.txt does not fit")


def test_speech_against_narration_is_not_taken_for_another_hand(verify, corpora):
    def parts(title):
        text = (corpora / "british-fiction" / f"{title}.txt").read_text()[20_000:200_000]
        pieces = re.split(r'"([^"]{20,900}[,.?!])"', text)
        return " ".join(pieces[1::2]).split(), " ".join(pieces[::2]).split()

    pairs = ("Austen_Emma", "Austen_Pride"), ("Austen_Sense", "Austen_Emma")
    for (speech, _), (_, narration) in (map(parts, pair) for pair in pairs):
        for at in (0, 3000, 6000):
            asked = write("q.txt", " ".join(speech[at : at + 600]))
            known = write("k.txt", " ".join(narration[at : at + 2500]))
            assert verify(asked, known, reference=None)["log10_lr"] > -0.7


def test_one_text_an_author_is_enough_for_a_reference(verify):
    write_texts(Path("singles"), range(10), words=1600)
    own, strangers = [], []
    for author in range(51, 57):
        known = write("k.txt", prose(author, 0, 800))
        for writer, results in ((author, own), (author + 1, strangers)):
            asked = write("q.txt", prose(writer, 1, 400))
            results.append(verify(asked, known, reference="singles"))
    assert [each["verdict"] for each in own].count("same") >= 4
    assert "same" not in {each["verdict"] for each in strangers}
    assert sum(each["log10_lr"] < 0 for each in strangers) >= 4


@pytest.fixture
def publius(corpora):
    """Two strangers who wrote on one subject, under one name."""
    papers = corpora / "federalist" / "known"
    return papers / "hamilton" / "01.txt", papers / "madison" / "10.txt"


def test_a_reference_of_another_kind_counts_for_little(verify, corpora, publius):
    for author in sorted((corpora / "reuters").iterdir())[:8]:
        for article in sorted(author.iterdir())[:6]:
            write(f"news/{author.name}/{article.name}", article.read_text())
    for options in (["--background", "none"], []):
        result, alone = (verify(*publius, *options, reference=each) for each in ("news", None))
        assert said(result, "counts for little")
        assert result["log10_lr"] == pytest.approx(alone["log10_lr"], abs=0.3)


def test_writers_of_one_school_are_not_taken_for_one_hand(verify, publius):
    assert verify(*publius, reference=None)["verdict"] != "same"


def test_a_book_can_meet_a_letter_either_way_round(verify):
    write_texts(Path("few"), range(8), each=3, words=400)
    texts = write("book.txt", prose(50, 0, 60_000)), write("note.txt", prose(50, 1, 400))
    for pair in (texts, texts[::-1]):
        result = verify(*pair, "--background", "none", reference="few")
        assert result["log10_lr"] > 0.5


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("verify letter.txt known --reference nowhere", 1, "no folder, file or stored corpus"),
        ("verify letter.txt known --window 5", 2, "at least 150"),
        ("verify letter.txt known --report letter.txt", 2, "letter.html"),
        ("verify letter.txt known --report no/case.html", 2, "no folder"),
        ("verify letter.txt empty.txt", 1, "empty.txt"),
        ("attribute letter.txt --candidates known", 1, "No author"),
        ("replay case-1", 1, "Nothing is stored"),
    ],
)
def test_a_mistake_gets_one_message_and_stores_nothing(cli, verify, arguments, status, words):
    write("empty.txt", "")
    outcome = cli(*arguments.split())
    assert (outcome.status, outcome.out) == (status, "")
    assert words in outcome.err
    assert not Path("whosehand.db").exists()
