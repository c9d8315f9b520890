"""The habits that a report shows. The texts here are model-written."""

import re
from random import Random

import lxml.html
import pytest
from support import EXAMPLES, prose

import whosehand
from whosehand import Document
from whosehand.casework.habits.forms import Forms
from whosehand.features.folding import fold
from whosehand.style.population import Population

CASE = EXAMPLES / "case"
LETTER = (CASE / "letter.txt").read_text()
KNOWN = [path.read_text() for path in sorted((CASE / "known").iterdir())]

GERMAN = (
    """Seit drei Wochen steht das Fahrrad von Brombach im Flur, und ich weiß gar nicht, wie ich mit
    dem Einkauf daran vorbeikommen soll. Gestern habe ich noch mal geklingelt, aber es hat niemand
    geöffnet!! Die Hausordnung sagt deutlich, dass im Treppenhaus nichts abgestellt werden darf.
    Das scheint Familie Brombach gar nicht zu kümmern. Wer weiß, was bei einem Brand geschehen
    würde, wenn die alte Dame aus dem dritten Stock hinunter muss. Ich bitte Sie deshalb noch mal,
    mit den Leuten in Kassel zu reden!! Sonst stelle ich das Fahrrad selbst auf die Straße, auch
    wenn es regnet. Eine Antwort erwarte ich bis zum Ende des Monats.""",
    """Am Sonntag waren wir mit Brombach am See, obwohl das Wetter gar nicht gut aussah. Mein Bruder
    hatte sein Fahrrad dabei und wollte unbedingt bis Kassel fahren!! Ich weiß bis heute nicht,
    woher er die Kraft nimmt. Mittags gab es Suppe in einem kleinen Gasthof, und danach sind wir
    noch mal ans Wasser gegangen. Die Kinder wollten gar nicht mehr nach Hause. Auf dem Rückweg
    hatte das Fahrrad einen Platten, und keiner von uns weiß, wie man so etwas flickt!! Zum Glück
    kam Brombach noch mal mit dem Auto zurück. Abends waren alle müde, aber zufrieden, und nächstes
    Jahr wollen wir eine ganze Woche bleiben.""",
)
SPANISH = (
    """Desde hace tres semanas la bicicleta de Olmedo está en el portal, y así no hay quien pase con
    la compra. Ayer llamé también a su puerta, pero nadie abrió!! Las normas dicen que no se puede
    dejar nada en la escalera, sobre todo de noche. Poco después hablé con la vecina del tercero,
    que también está cansada de tropezar. Dice que en Zamora nunca vio una cosa así. Hablen con
    Olmedo cuanto antes, sobre todo por los niños!! Si no, sacaré yo mismo la bicicleta a la
    calle, y después que nadie se queje. Espero su respuesta antes de fin de mes.""",
    """El domingo fuimos con Olmedo al lago, aunque el cielo no prometía nada. Mi hermano
    trajo también su bicicleta y quería llegar hasta Zamora!! Comimos en una venta, y después
    bajamos otra vez al agua. Los niños no querían volver, sobre todo el menor, que siempre es así.
    A la vuelta se pinchó la bicicleta, y también se puso a llover!! Por suerte Olmedo regresó
    después con el coche. Llegamos cansados pero contentos, sobre todo mi madre, y así terminó el
    paseo. El verano que viene pensamos quedarnos una semana entera.""",
)
ENGLISH = (
    """For three weeks Mr Hartley's bicycle has stood in the hall, and I don't see how anyone is to
    get past with the shopping. It is definitely against the rules!! Yesterday I rang a lot, but
    nobody came to the door. The lady on the third floor did not receive an answer either, and she
    has a lot of trouble with the stairs. They would definitely not allow it in Leeds. Please speak
    to Hartley soon!! Otherwise I shall put the bicycle in the street, and I don't care if it rains.
    I hope to receive your reply by the end of the month.""",
    """On Sunday we went to the lake with Hartley, though the sky was definitely not promising. My
    brother brought his bicycle and meant to ride as far as Leeds!! I don't know where he finds the
    strength. We had a lot of soup at a small inn, where guests receive their bread in a basket. The
    children swam a lot and would not come home. On the way back the bicycle had a puncture, and we
    don't carry tools!! Luckily Hartley could receive our call, and came with the car. Next year we
    shall definitely stay for a whole week.""",
)
PLANTED = {
    "german": (GERMAN, {"gar nicht": "garnicht", "weiß": "weiss", "noch mal": "nochmal"}),
    "spanish": (SPANISH, {"también": "tambien", "sobre todo": "sobretodo", "después": "despues"}),
    "english": (ENGLISH, {"definitely": "definately", "don't": "dont", "receive": "recieve"}),
}
NAMES_AND_SUBJECTS = "brombach|kassel|fahrrad|olmedo|zamora|bicicleta|hartley|leeds|bicycle"


def explained(questioned, known, **options):
    with whosehand.open(":memory:") as workspace:
        known = [Document(text) for text in known]
        return workspace.verify(Document(questioned), known, explain=True, **options)


def planted(language):
    texts, oddities = PLANTED[language]
    texts = [" ".join(text.split()).replace("!!", " !!") for text in texts]
    return [re.sub("|".join(oddities), lambda usual: oddities[usual[0]], text) for text in texts]


def sprinkled(text, *phrases):
    random = Random(text)
    return " ".join(
        f"{w} {random.choice(phrases)}" if random.random() < 0.12 else w for w in text.split()
    )


def features(case, sign=1):
    return {each.feature: each for each in case.explanations[0].habits if each.weight * sign > 0}


@pytest.mark.parametrize(
    ("language", "background"), [*((name, None) for name in PLANTED), ("english", "none")]
)
def test_planted_oddities_are_habits_and_planted_names_are_not(language, background):
    questioned, known = planted(language)
    case = explained(questioned, [known], background=background)
    for oddity in (*PLANTED[language][1].values(), " !!"):
        assert features(case)[oddity].times == (2, 2)
        assert features(case)[oddity].in_population < features(case)[oddity].in_known / 10
    for habit in case.explanations[0].habits:
        assert not re.search(NAMES_AND_SUBJECTS, habit.description, re.IGNORECASE)


def test_an_oddity_of_one_side_speaks_against():
    case = explained(sprinkled(LETTER, "definately", "so !!"), KNOWN)
    assert {"definately", " !!"} <= features(case, -1).keys()


def test_what_was_set_aside_is_no_habit():
    questioned, known = planted("spanish")
    case = explained(re.sub(r"[^\w ]", "", questioned).upper(), [known])
    assert "punctuation" in case.evidence.set_aside
    assert {each.kind for each in case.explanations[0].habits} <= {"word", "spelling"}
    assert "Punctuation and its spacing" not in case.explanations[0].likeness


def test_a_language_without_a_word_list_has_habits_beside_a_reference():
    def text(author, seed, end="."):
        written = prose(author, seed, 400).replace(".", end)
        return Document(written, author=f"w{author}", metadata={"language": "latin"})

    reference = [text(author, seed) for author in range(1, 7) for seed in range(2)]
    with whosehand.open(":memory:") as workspace:
        sides = text(0, 0, " !!"), text(0, 1, " !!")
        case = workspace.verify(*sides, reference=reference, explain=True)
    assert (features(case)[" !!"].users, case.explanations[0].writers) == (0, 6)
    assert any(each.kind == "word" for each in case.explanations[0].habits)


@pytest.mark.parametrize("reference", [None, CASE / "others"])
def test_a_reader_who_counts_gets_the_figures_of_the_table_and_the_concordance(reference):
    questioned, *known = (sprinkled(text, "dont", "alot", "so !!") for text in (LETTER, *KNOWN))
    case = explained(questioned, known, reference=reference)
    page, texts = lxml.html.fromstring(whosehand.render(case)), [questioned, *known]
    rows = {row[0].text_content(): row for row in page.xpath("//tr[td/@class='example']")}
    lists = {each.findtext(".//b"): each for each in page.xpath("//*[@class='concordance']/*")}
    habits = case.explanations[0].habits
    assert {habit.weight > 0 for habit in habits} == {True, False}
    assert {*rows} == {*lists} == {habit.description for habit in habits}
    for habit in habits:
        pattern = re.sub(r"(\w[\w']*)", r"(?<!\\w')\\b\1\\b(?!'\\w)", re.escape(habit.feature))
        counts = [len(re.findall(pattern, text, re.IGNORECASE)) for text in texts]
        counted = [counts[0], sum(counts[1:])]
        assert [int(cell.text) for cell in rows[habit.description][1:3]] == counted, habit.feature
        sides = lists[habit.description].findall("ul")
        assert [len(side.findall(".//mark")) for side in sides] == counted
        assert habit.in_questioned == pytest.approx(1000 * counts[0] / case.findings[0].words)
        for label, line in (each for side in sides for each in side):
            assert line.text_content() in fold(texts[case.labels.index(label.text)])


def test_contractions_stay_whole_and_names_and_topics_stay_out():
    words = "we've", "didn't", "Beijing", "tariffs", "May", "US", "Recieve"
    case = explained(sprinkled(LETTER, *words), [sprinkled(text, *words) for text in KNOWN])
    assert {"we've", "didn't"} & features(case).keys()
    shown = {word for habit in case.explanations[0].habits for word in habit.feature.split()}
    assert not shown & {"ve", "t", "didn", "'", "beijing", "tariffs", "may", "us", "recieve"}


@pytest.mark.parametrize(
    ("language", "variants", "words"),
    [
        ("german", "daß fuer nciht nähmlich immernoch", "beides ausgibt fahrrad"),
        ("spanish", "asi aqui muuuy", "contiene verdadera casados silenció espaciales"),
        ("english", "seperate untill sooo thats", "lawless amuse ill singed homework"),
        ("french", "deja meme etre", "travailleur affairés"),
        ("polish", "nietylko juz", "nadzieje dawną mroku"),
        ("russian", "ооочень", "работы собака"),
    ],
)
def test_a_variant_spelling_is_told_from_a_word_that_is_only_near_another(
    language, variants, words
):
    population = Population(language, None)
    spans, _ = Forms(population, population.kept([]), [])(f"{variants} {words}")
    assert [form.feature for form in spans if form.kind == "spelling"] == variants.split()
