"""The characters that the fonts Symbol and Wingdings draw in the place of letters."""

_SYMBOL = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
    "\xa3\xa5\xab\xac\xad\xae\xaf\xb3\xb4\xb7\xb8\xb9\xbb\xbc\xbe\xd6\xdb\xdc\xde\\",
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ≤∞↔←↑→↓≥×•÷≠≈…—√⇔⇐⇒∴",
)
# Those that Word's AutoCorrect types, and the usual bullets and ticks.
_WINGDINGS = dict(
    zip(
        "JKLCD\xdf\xe0\xe1\xe2\xe7\xe8\xf3\xfb\xfc\xfd\xfe\xa7ln",
        "☺😐☹👍👎←→↑↓⇐⇒⇔✗✓☒☑▪●■",
        strict=True,
    )
)


def in_font(text: str, font: str) -> str:
    """What `text` shows in `font`. A picture that has no character still parts two words."""
    font = font.lower()
    if font != "symbol" and not font.startswith(("wingdings", "webdings")):
        return text
    codes = "".join(
        chr(ord(each) - 0xF000) if "\uf020" <= each <= "\uf0ff" else each for each in text
    )
    if font == "symbol":
        return codes.translate(_SYMBOL)
    known = _WINGDINGS if font == "wingdings" else {}
    return "".join(known.get(each, " " if each <= "\xff" else each) for each in codes)
