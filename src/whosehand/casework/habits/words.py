"""The words and marks that may be shown as habits, because they say nothing of a subject."""

# Function words, and spellings that writers choose between. "He" and "she" follow the subject.
_ENGLISH = """
a an the this that these those some any each every either neither no all both few many much more
most less least several such another other enough own same
i me my mine myself we us our ours ourselves you your yours yourself
it its itself they them their theirs themselves who whom whose which what whatever whoever
someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
about above across after against along amid amidst among amongst around as at before behind below
beside besides between beyond by despite down during except for from in inside into near of off on
onto out outside over per since than through throughout till to toward towards under until unto up
upon versus via with within without
and but or nor so yet because although though while whilst whereas if unless whether when whenever
where wherever why how lest
am is are was were be been being have has had having do does did doing can cannot could may might
must shall should will would ought
not never ever always often sometimes usually already still again also too very quite rather fairly
really just only even almost nearly somewhat here there then now thus hence therefore however
moreover furthermore nevertheless nonetheless meanwhile otherwise instead indeed anyway anyways
perhaps maybe probably actually basically certainly simply else thereby therein thereof whereby
yes yeah yep yup nope ok okay oh ah um hey please pls plz etc
im ive dont doesnt didnt cant wont isnt wasnt arent havent hasnt couldnt wouldnt shouldnt thats
theres youre theyre alot u ur ya cos coz cuz thru tho til gonna wanna gotta kinda dunno lol haha btw
"""
ENGLISH = frozenset(_ENGLISH.split())
# What English contractions are made of, besides function words.
ENGLISH_STEMS = frozenset(
    {"ain", "aren", "couldn", "didn", "doesn", "don", "hadn", "hasn", "haven", "isn", "let"}
    | {"mustn", "shan", "shouldn", "wasn", "weren", "won", "wouldn"}
)
ENGLISH_ENDINGS = frozenset({"d", "ll", "m", "re", "s", "t", "ve"})
# Words in their own right, which look like contractions without their apostrophes.
ENGLISH_LOOKALIKES = frozenset({"hell", "id", "ill", "lets", "shed", "shell", "wed"})

MARKS = {
    mark: name
    for marks, name in {
        ",،、，": "a comma",
        ";؛；": "a semicolon",
        ":：": "a colon",
        "?؟？": "a question mark",
        "!！": "an exclamation mark",
        "(（": "an opening bracket",
        "—": "a dash",
        "&": "an ampersand",
        "~～": "a tilde",
        "¿": "an opening question mark",
        "¡": "an opening exclamation mark",
    }.items()
    for mark in marks
}

# French print has a space before these, and its word list, whose marks are borrowed, does not.
SPACED_IN_FRENCH = ";:!?"

# Letters that are written for one another, in any language that has both.
STAND_INS = (("ss", "ß"), ("ß", "ss"), ("ae", "ä"), ("oe", "ö"), ("ue", "ü"), ("oe", "œ"))
