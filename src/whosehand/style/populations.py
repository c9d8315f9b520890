"""Whom a case is set against: a language's word list, a background and a reference."""

from whosehand.corpus.forms import Aspect, reduced
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.tables import Bundle
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.population import Population
from whosehand.style.word_lists import KEPT_WORDS, WordList
from whosehand.style.writers import Authors, Writers, passages_of

MOST_AUTHORS = 24  # of a reference
FEWEST_AUTHORS = 2
FEWEST_ALONE = 4  # where the reference is all that there is

_MOST_SAMPLED, _SAMPLE = 200, 12  # authors, and passages by each, that show the common words


class Populations:
    """There is one for each set of aspects that a comparison sets aside."""

    def __init__(
        self,
        language: str,
        word_list: WordList | None,
        background: Writers | None,
        reference: Authors = (),
        fewest_alone: int = FEWEST_ALONE,
    ) -> None:
        self.language, self.word_list, self.background = language, word_list, background
        # Authors who can show how a hand varies between works come first.
        self.brought = sorted(reference, key=lambda works: len(works) < 2)[:MOST_AUTHORS]
        fewest = FEWEST_AUTHORS if word_list or background else fewest_alone
        self.reference = self.brought if len(self.brought) >= fewest else []
        self._made: dict[Aspect, Population] = {}

    def __bool__(self) -> bool:
        """Whether there is anything to set texts against."""
        return bool(self.word_list or self.background or self.reference)

    def lent(self, others: Authors) -> "Populations":
        """With more authors in the reference, such as a candidate's rivals."""
        reference = [*others, *self.brought]
        return Populations(
            self.language, self.word_list, self.background, reference, FEWEST_AUTHORS
        )

    def without(self, aside: Aspect) -> Population:
        if aside not in self._made:
            self._made[aside] = self._make(aside)
        return self._made[aside]

    def _make(self, aside: Aspect) -> Population:
        """A background was learnt from whole texts, so with anything aside it is a last resort."""
        word_list, background = self.word_list, self.background
        writers = (
            [background] if background and not (aside and (word_list or self.reference)) else []
        )
        if self.reference:
            lexicon, spelt = (word_list.lexicon, word_list.spelt) if word_list else (None, str)
            first = word_list or next(iter(writers), None)
            kept = first.kept if first else common_words(self.reference)
            writers.append(
                Writers.of_reference(
                    self.reference, kept, lambda text: reduced(spelt(text), aside, lexicon)
                )
            )
        return Population(word_list, writers)


def common_words(authors: Authors) -> Vocabulary:
    """The function words of a language that has no list, as the most passages hold them.

    Over half the authors must use one, and in lower case, lest a name be kept.
    """
    some = authors[:: 1 + len(authors) // _MOST_SAMPLED]
    cuts = [[text for _, text in passages_of(works, _SAMPLE)] for works in some]
    passages = Bundle([text for own in cuts for text in own]).ngrams(LOWER_CASE_WORDS)
    outputs = (
        " ".join(word for word in " ".join(own).split() if word == word.lower()) for own in cuts
    )
    users = Bundle(list(outputs)).ngrams(LOWER_CASE_WORDS).document_frequencies()
    keys, frequencies, _ = passages.document_frequencies()
    shared = Vocabulary(users.keys[2 * users.values > len(some)]).contains(keys)
    return Vocabulary.heaviest(keys[shared], frequencies[shared], KEPT_WORDS)
