"""Whether a set of labels can be learnt from, and which of them the candidates miss."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ko_samrank.candidates.finder import Candidates
from ko_samrank.documents import Document, as_documents
from ko_samrank.errors import KoSamrankError
from ko_samrank.text.keys import phrase_key
from ko_samrank.tuning.evaluation import NO_LABELS
from ko_samrank.tuning.metrics import Gold
from ko_samrank.tuning.presence import present_labels

LEAST_DOCUMENTS = 10
_SUGGESTIONS = 20


@dataclass(frozen=True)
class LabelCoverage:
    """`missed` labels are in the text but are no candidates. The commonest are suggested as user words."""

    labels: int
    in_text: int
    missed: int
    suggested_user_words: list[str]


def usable_documents(documents: Iterable[Document]) -> tuple[list[Document], int]:
    """The labelled documents, and how many were left out. A repeated text would be tested on itself, so it goes."""
    everything = list(as_documents(documents))
    labelled = [document for document in everything if Gold.of(document).keys]
    if not labelled:
        raise KoSamrankError(NO_LABELS if everything else "There are no documents to search on: check the file.")
    by_text: dict[str, Document] = {}
    for document in labelled:
        by_text.setdefault(phrase_key(document.text) or phrase_key(document.title), document)
    usable = list(by_text.values())
    check_enough(len(usable))
    if not any(map(present_labels, usable)):
        raise KoSamrankError(
            f"None of the labels occurs in its document (the first is {usable[0].keyphrases[0][:60]!r}), and the "
            "search learns only from those that do: check --label-field, and how the labels are separated."
        )
    return usable, len(everything) - len(usable)


def check_enough(documents: int) -> None:
    if documents < LEAST_DOCUMENTS:
        raise KoSamrankError(
            f"The search needs at least {LEAST_DOCUMENTS} different labelled documents with nouns in them, but has "
            f"{documents}: label more (30 to 100 is usual)."
        )


def label_coverage(documents: Sequence[Document], candidates: Sequence[Candidates]) -> LabelCoverage:
    labels = in_text = 0
    misses: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for document, found in zip(documents, candidates, strict=True):
        gold = Gold.of(document)
        present = {gold.key_of(label): label for label in present_labels(document)}
        labels += len(gold.keys)
        in_text += len(present)
        offered = set(map(gold.key_of, found.texts))
        misses.update(key for key in present if key not in offered)
        spellings = present | spellings
    suggestions = [spellings[key] for key, _ in misses.most_common(_SUGGESTIONS)]
    return LabelCoverage(labels, in_text, misses.total(), suggestions)
