"""Puts a clean text into forms that are not its writer's, as functions of (text, random).

FITTED holds the spellings that corpus/marks.py and corpus/forms.py were developed on, and UNSEEN
others. Both are by kind and then by name. An old spelling's name is its language's code. Old
spellings are imitations by rule, and fewer and more regular than a real edition's.
"""

import re
import string
import textwrap
import unicodedata
from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random

Form = Callable[[str, Random], str]
Cut = Callable[[str], list[str]]


def sentences(text: str) -> list[str]:
    return [piece for piece in re.split(r"(?<=[.!?؟])\s+|(?<=[。！？])\s*", text.strip()) if piece]


def paragraphs(text: str) -> list[str]:
    pieces = sentences(text)
    return [" ".join(pieces[at : at + 3]) for at in range(0, len(pieces), 3)]


def lines(text: str) -> list[str]:
    return textwrap.wrap(text, 70, break_on_hyphens=False)


def pages(text: str) -> list[str]:
    return textwrap.wrap(text, 400, break_on_hyphens=False)


def each_word(change: Callable[[str, Random], str]) -> Form:
    return lambda text, random: re.sub(r"\S+", lambda word: change(word[0], random), text)


def unaccented(text: str) -> str:
    apart = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u0302]", "", apart))


def dictated(kept: str = "", deleted: str = "'’", lower: bool = True, stray: bool = False) -> Form:
    """Marks that are neither kept nor deleted become spaces."""

    def form(text: str, random: Random) -> str:
        marks = {mark for mark in text if unicodedata.category(mark)[0] == "P"} - set(kept)
        words = text.translate(
            {ord(mark): "" if mark in deleted else " " for mark in marks}
        ).split()
        if stray and words:
            words[random.randrange(len(words))] += "."
        return " ".join(words).lower() if lower else " ".join(words)

    return form


def stamped(layout: str, cut: Cut = sentences, joint: str = "\n", pace: int = 9) -> Form:
    """In `layout`, `t` and `u` are a piece's start and end, and `m` and `s` the time elapsed."""

    def form(text: str, random: Random) -> str:
        start = datetime(2021, 3, 14, random.randrange(20))
        elapsed, pieces = random.randrange(300), []
        for n, piece in enumerate(cut(text), 1):
            t, (m, s) = start + timedelta(seconds=elapsed), divmod(elapsed, 60)
            elapsed += random.randint(2, pace)
            u, ms = start + timedelta(seconds=elapsed), random.randrange(1000)
            pieces.append(layout.format(piece, n=n, t=t, u=u, m=m, s=s, ms=ms))
        return joint.join(pieces)

    return form


def roman(number: int) -> str:
    units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
    tens = units[number // 10 % 10].translate(str.maketrans("IVX", "XLC"))
    return "C" * (number // 100) + tens + units[number % 10]


def digits(ten: str) -> Callable[[int], str]:
    return lambda number: str(number).translate(str.maketrans(string.digits, ten))


def numbered(
    layout: str, cut: Cut = sentences, joint: str = " ", numeral: Callable[[int], str] = str
) -> Form:
    def form(text: str, random: Random) -> str:
        pieces = enumerate(cut(text), random.choice([1, 1, random.randrange(2, 40)]))
        return joint.join(layout.format(piece, n=numeral(n)) for n, piece in pieces)

    return form


def redacted(*marks: str | Callable[[str], str], share: float = 0.05) -> Form:
    """A share of the longer words are replaced."""

    def form(text: str, random: Random) -> str:
        def replace(word: re.Match[str]) -> str:
            if random.random() >= share:
                return word[0]
            mark = random.choice(marks)
            return mark if isinstance(mark, str) else mark(word[0])

        return re.sub(r"\b[^\W\d_]{4,}\b", replace, text)

    return form


def respelt(rules: str, share: float = 1.0) -> Form:
    """`rules` are pattern>replacement, each of which is applied to a share of the words."""
    pairs = [(re.compile(old), new) for old, new in (rule.split(">") for rule in rules.split())]

    def form(text: str, random: Random) -> str:
        def replace(word: re.Match[str]) -> str:
            spelt = word[0].lower()
            for pattern, new in pairs:
                if pattern.search(spelt) and random.random() < share:
                    spelt = pattern.sub(new, spelt)
            if spelt == word[0].lower():
                return word[0]
            return spelt.capitalize() if word[0][0].isupper() else spelt

        return re.sub(r"[^\W\d_]+", replace, text)

    return form


FITTED: dict[str, dict[str, Form]] = {
    "capitals": {
        "throughout": lambda text, random: text.upper(),
        "nearly": each_word(lambda word, random: word.upper() if random.random() < 0.95 else word),
        "every word": lambda text, random: text.title(),
    },
    "dictation": {
        "bare": dictated(),
        "apostrophes and hyphens": dictated(kept="'’-"),
        "a stray mark": dictated(kept="'’", stray=True),
    },
    "stamps": {
        "[00:01:23]": stamped("[00:{m:02}:{s:02}] {}", joint=" "),
        "(12:03)": stamped("({m}:{s:02}) {}", joint=" "),
        "subtitles": stamped("{t:%X}.{ms:03} --> {u:%X}.{ms:03}\n{}", lines, "\n\n"),
        "10:32 AM -": stamped("{t:%I:%M %p} - {}", pace=200),
        "ISO": stamped("{t:%Y-%m-%dT%X}Z {}"),
        "1m23s": stamped("{m}m{s:02}s {}", joint=" "),
        "<00:12>": stamped("<{m:02}:{s:02}> {}", lines, " "),
        "captions run together": stamped("{m}:{s:02} {}", lines, " "),
    },
    "numbering": {
        "1.": numbered("{n}. {}"),
        "(1)": numbered("({n}) {}"),
        "[12]": numbered("[{n}] {}", paragraphs, "\n\n"),
        "1)": numbered("{n}) {}", joint="\n"),
        "§3": numbered("§{n} {}"),
        "¶ 4": numbered("¶ {n} {}", paragraphs),
        "{12}": numbered("{{{n}}} {}"),
        "3:16": numbered("{n} {}", numeral=lambda n: f"{3 + n // 20}:{1 + n % 20}"),
        "1.2.3": numbered("{n} {}", numeral=lambda n: f"1.{1 + n // 4}.{1 + n % 4}"),
        "bare": numbered("{n} {}"),
        "lines run together": numbered("{n} {}", lines),
        "roman": numbered("{n}. {}", numeral=roman),
        "Page 3 of 9": numbered("{}\nPage {n} of 90", pages, "\n"),
        "Arabic digits": numbered("{n}. {}", numeral=digits("٠١٢٣٤٥٦٧٨٩")),
    },
    "redaction": {
        "[REDACTED]": redacted("[REDACTED]"),
        "labels": redacted("[NAME]", "<PERSON>", "[PLACE]"),
        "blocks": redacted(lambda word: "█" * len(word)),
        "XXXXX": redacted("XXXXX"),
        "*****": redacted(lambda word: "*" * len(word)),
        "____": redacted("____"),
        "[...]": redacted("[...]"),
        "[inaudible]": redacted("[inaudible]", "[geschwärzt]"),
        "(b)(6)": redacted("(b)(6)", "(b)(7)(C)"),
    },
    "old spelling": {
        "en": respelt(
            r"(?<=[aeiou])v(?=[aeiou])>u ^u>v ^j>i ^(do|go|he|she|we|me|be)$>\1e"
            r" (lf|[aeo][aeo][kpmnrl]|[nr][dk]|wn|ss)$>\1e (?<=..[^aeou])y$>ie",
            0.8,
        ),
        "de": respelt(
            r"^(s|b|zw|dr|fr)ei(n?)$>\1ey\2 bei$>bey ^t(?=ür|un|at|eil|al|or|ier|rän|ät)>th"
            r" (?<=..)teil>theil ^(ro|no|mu|ra|wer|wu)t>\1th ier(?=t|en)>ir ^gib>gieb nis$>niß"
        ),
        "fr": respelt(
            r"(?<=..)ai(t|ent)$>oi\1 (?<=[^mfr])ais$>ois (conn|par)a[iî]>\1oi ^faib>foib"
            r" (?<=..[ae]n)ts$>s ^temps$>tems"
        ),
        "es": respelt(
            r"^cua>qua (?<=..)aba(n?)$>ava\1 ^(di|de|ba)j>\1x ^(ha|de|di|ve)c(?=[ei])>\1z"
            r" ^había>avía ^así$>assí ^es([aeo]s?)$>ess\1 ^mujer>muger ^a$>á"
        ),
        "pt": respelt(
            r"^(d?|n|aqu)el([ae]s?)$>\1ell\2 ^ano>anno ^um(a?)$>hum\1 ^fal(?=[aeo])>fall"
            r" ^quase$>quasi ^mãe$>mãi (?<=..)ais$>aes ^at([ei]n)>att\1 ^ef>eff ^ali$>alli"
        ),
    },
}

UNSEEN: dict[str, dict[str, Form]] = {
    "capitals": {
        "without accents": lambda text, random: unaccented(text).upper(),
        "ASCII only": lambda text, random: re.sub("[a-z]+", lambda run: run[0].upper(), text),
        "headline": each_word(lambda word, random: word.capitalize() if len(word) > 3 else word),
        "caps lock": lambda text, random: text.swapcase(),
    },
    "dictation": {
        "capitals kept": dictated(kept="'’", lower=False),
        "marks deleted": dictated(deleted=string.punctuation + "’“”"),
        "apostrophes as spaces": dictated(deleted=""),
        "telegram": lambda text, random: dictated()(text, random).upper(),
    },
    "stamps": {
        "SubRip": stamped("{n}\n{t:%X},{ms:03} --> {u:%X},{ms:03}\n{}", lines, "\n\n"),
        "chat export": stamped("{t:%d/%m/%Y, %H:%M} - {}", pace=200),
        "system log": stamped("{t:%b %d %X} {}"),
        "lyrics": stamped("[{m:02}:{s:02}.{ms:03}]{}", lines),
        "interview": stamped("{} #00:{m:02}:{s:02}-4#", joint=" "),
        "10h32": stamped("{t:%Hh%M} : {}", pace=200),
        "10.32 Uhr": stamped("{t:%H.%M} Uhr {}", pace=200),
        "range": stamped("[{t:%M:%S} - {u:%M:%S}] {}", joint=" "),
        "bold": stamped("**{m}:{s:02}** {}", paragraphs),
        "seconds": stamped("[{s}.{ms:03}s] {}", joint=" "),
    },
    "numbering": {
        "#1": numbered("#{n} {}"),
        "1.-": numbered("{n}.- {}", joint="\n"),
        "1 |": numbered("{n} | {}", lines, "\n"),
        "[0001]": numbered("[{n:0>4}] {}", paragraphs),
        "superscript": numbered("{n}{}", numeral=digits("⁰¹²³⁴⁵⁶⁷⁸⁹")),
        "(iv)": numbered("({n}) {}", numeral=lambda n: roman(n).lower()),
        "- 3 -": numbered("{}\n\n- {n} -", pages, "\n\n"),
        "[p. 3]": numbered("[p. {n}] {}", pages),
        "Seite 3/9": numbered("{}\nSeite {n}/90", pages, "\n"),
        "fifth lines": numbered("{} {n}", pages, "\n", lambda n: str(5 * n)),
        "S1:": numbered("S{n}: {}"),
        "full width": numbered("（{n}）{}", numeral=digits("０１２３４５６７８９")),
    },
    "redaction": {
        "[PERSON_1]": redacted("[PERSON_1]", "[PERSON_2]", "[ORG_1]"),
        "{{name}}": redacted("{{name}}", "{{place}}"),
        "<unk>": redacted("<unk>"),
        "(unintelligible)": redacted("(unintelligible)"),
        "[nom supprimé]": redacted("[nom supprimé]", "[adresse supprimée]"),
        "■■■": redacted(lambda word: "■" * len(word)),
        "xxxxx": redacted(lambda word: "x" * len(word)),
        "#####": redacted("#####"),
        "[***]": redacted("[***]"),
        "(…)": redacted("(…)"),
        "-----": redacted("-----"),
    },
    "old spelling": {
        "en": respelt(
            r"(?<=[^aeiou])i(?=[nmtdl])>y (?<=[aeu])l$>ll ness$>nes (?<=..)ed$>yd"
            r" an(?=[cd].)>aun ^(w|sh|c)ould$>\1old ^their$>theyr ^(had|not|which)$>\1e",
            0.7,
        ),
        "de": respelt(r"^und$>vnd ^u(?=[nm])>v ^auf>auff (?<=[nr])k>ck ei>ey (?<=[nr])z>tz", 0.8),
        "fr": respelt(
            r"^ê>es (?<=.)ê>es ^ét>est ô>os (?<=[ou])i$>y ^un>vn (?<=[aeiou])v(?=[aeiou])>u"
            r" ^fait>faict ^sav>sçav",
            0.8,
        ),
        "es": respelt(
            r"(?<=[aeiou])[vb](?=[aeiou])>u ^un>vn z(?=[aou])>ç ^h(?=a[bcsy])> ^mismo>mesmo"
            r" (?<=[aeou])i>y ísim>íssim",
            0.8,
        ),
        "pt": respelt(
            r"ão$>aõ ^é$>he (?<=[eo])i>y (?<=[aeiou])s(?=[aeiou])>z (?<=..)eu$>eo (?<=..)iu$>io"
            r" ^f(?=il[oó]s|ís|arm)>ph",
            0.8,
        ),
        "nl": respelt(r"^zo$>zoo ^(men|tus|vi)s>\1sch ij>y ^(gr|l|h)o(?=[tpg]e)>\1oo aa>ae", 0.8),
        "pl": respelt(r"(?<=[^aeiouy])j(?=[aeię])>y (?<=..)([yi])m(i?)$>em\2 ó>o ^jest$>iest"),
    },
}
